"""Files that are unusual only to a program, and outputs that must not lose anything."""

import sys
import uuid
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pyweka_lpdisc import DataWarning, InputError, csv_to_arff, read_dataset
from tests.support import INPUTS, run

TRIAL = pd.DataFrame({"dose": np.arange(24.0), "cured": ["no"] * 12 + ["yes"] * 12})


def test_digits_among_lettered_codes(write):
    tickets = [*range(1000, 1020), "PC 17599", "A/5 21171", "STON/O2. 3101282", 1000]
    with pytest.warns(DataWarning, match="'ticket' is read as labels"):
        data = read_dataset(
            write(TRIAL.assign(dose=tickets).to_csv(index=False).replace("dose", "ticket"))
        )
    assert data.X["ticket"].tolist() == list(map(str, tickets))


def test_two_columns_of_one_name(tmp_path):
    with pytest.warns(DataWarning) as notices:
        cuts = csv_to_arff(INPUTS / "twice-named.csv", tmp_path / "out.arff", n_intervals=2)
    assert cuts == {"dose": (3.5,), "dose_": (35,)}
    assert "repeat a name" in str(notices[0].message)


def test_a_workbook_with_decimal_commas_in_text_cells(tmp_path):
    pd.DataFrame({"x": ["1,5", 2.25, "3,75"], "c": list("aab")}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    assert read_dataset(tmp_path / "a.xlsx").X["x"].tolist() == [1.5, 2.25, 3.75]
    TRIAL[["dose"]].to_excel(tmp_path / "a.xlsx", index=False)
    with pytest.raises(InputError, match=r"has only 'dose'$"):
        read_dataset(tmp_path / "a.xlsx")


@pytest.mark.parametrize("chunk_rows", [None, 5])
def test_a_folder_of_parquet_parts(chunk_rows, tmp_path):
    (folder := tmp_path / "parts" / "year=2024").mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    for at in range(12):
        TRIAL[2 * at : 2 * at + 2].to_parquet(folder / f"part.{at}.parquet", index=False)
    cuts = csv_to_arff(folder.parent, tmp_path / "out.arff", chunk_rows=chunk_rows)
    assert cuts == {"year": (), "dose": (11.5,)}
    assert read_dataset(folder.parent).X["dose"].tolist() == TRIAL["dose"].tolist()


def test_uuids_and_periods_are_labels(tmp_path):
    ids = [uuid.UUID(int=at % 2) for at in range(24)]
    table = pa.Table.from_pandas(
        TRIAL.assign(dose=pd.period_range("2024-01", periods=24, freq="M"))
    )
    kind = getattr(pa, "uuid", lambda: pa.binary(16))()
    table = table.add_column(0, "id", pa.array([each.bytes for each in ids], kind))
    pq.write_table(table, tmp_path / "in.parquet")
    assert read_dataset(tmp_path / "in.parquet").X.iloc[1].tolist() == [str(ids[1]), "2024-02"]
    csv_to_arff(
        tmp_path / "in.parquet",
        tmp_path / "out.arff",
        keep="id",
        n_jobs=1,
        nominal="dose",
        group_labels=True,
    )
    assert str(ids[1]) in (tmp_path / "out.arff").read_text()


@pytest.mark.parametrize("chunk_rows", [None, 4])
def test_kept_columns_keep_their_type(chunk_rows, tmp_path):
    values = {
        pa.int32(): 7,
        pa.uint64(): 2**64 - 1,
        pa.timestamp("ms", "Asia/Tokyo"): datetime(2024, 1, 1, tzinfo=UTC),
        pa.decimal128(9, 2): Decimal("1.50"),
        pa.list_(pa.int8()): [1, 2],
    }
    kept = {
        f"k{at}": pa.array([None] * 9 + [v] * 15, kind)
        for at, (kind, v) in enumerate(values.items())
    }
    pq.write_table(pa.table(kept | dict(TRIAL)), tmp_path / "in.parquet")
    csv_to_arff(
        tmp_path / "in.parquet", tmp_path / "out.parquet", keep=list(kept), chunk_rows=chunk_rows
    )
    written = pq.read_table(tmp_path / "out.parquet")
    assert [written[name].to_pylist() for name in kept] == [
        each.to_pylist() for each in kept.values()
    ]
    assert written.schema.types[:4] == list(values)[:4]


def test_a_dash_is_standard_output(lpdisc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = lpdisc("discretize", INPUTS / "clean.csv", "-o", "-", "--intervals", 2)
    assert printed.out.startswith("@relation") and printed.out.endswith("(5-inf),yes\n")
    assert "The class is" in printed.err
    assert not list(tmp_path.iterdir())


@pytest.mark.posix
def test_a_workbook_that_cannot_be_written(write, tmp_path):
    source = write("x,c\n" + "1.5,a\n" * 3000)
    lpdisc = f"{sys.executable} -B -m pyweka_lpdisc"
    command = f"ulimit -f 8; trap '' XFSZ; {lpdisc} convert {source} -o o.xlsx"
    error = run("bash", "-c", command, status=1, cwd=tmp_path).stderr
    assert error.startswith("lpdisc: error: cannot write o.xlsx") and error.count("\n") == 1
