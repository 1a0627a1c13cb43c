import sys
import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pyweka_lpdisc import DataWarning, InputError, csv_to_arff, read_dataset
from tests.support import BREAST_CANCER, INPUTS


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
@pytest.mark.parametrize("source", [BREAST_CANCER, INPUTS / "hard-labels.csv"])
def test_a_table_comes_back(source, suffix, lpdisc, tmp_path):
    lpdisc("convert", source, "-o", path := tmp_path / f"table{suffix}")
    expected = read_dataset(source).frame.astype(object)
    assert read_dataset(path).frame.astype(object).equals(expected)
    theirs = pd.read_parquet(path) if suffix == ".parquet" else pd.read_excel(path)
    assert theirs.iloc[:, 0].tolist() == expected.iloc[:, 0].tolist()


def test_parquet_keeps_its_types_whole_and_in_chunks(tmp_path):
    rng, path, out = np.random.default_rng(0), tmp_path / "in.parquet", tmp_path / "out.parquet"
    y = np.sort(rng.integers(0, 3, 500))[::-1]
    table = pd.DataFrame(
        {
            "id": 2**60 + np.arange(500),
            "x": (y + rng.normal(size=500)).round(1).astype("float32"),
            "code": np.where(y, "007", "7"),
            "size": pd.Categorical(rng.choice(["s", "l"], 500), categories=["s", "m", "l"]),
            "flag": y > 0,
            "day": pd.Timestamp("2024-03-01 10:00:00.5"),
            "y": y,
        },
        index=rng.permutation(500),
    )
    table.to_parquet(path)
    header = read_dataset(path, ignore="id").header
    assert [each.labels or each.kind for each in header.attributes] == [
        "numeric",
        ("007", "7"),
        ("s", "m", "l"),
        ("False", "True"),
        "date",
        ("0", "1", "2"),
    ]
    written = []
    for chunk_rows in (None, 64):
        cuts = csv_to_arff(path, out, keep="id", chunk_rows=chunk_rows)
        written.append(pd.read_parquet(out))
        assert cuts["x"] == tuple(np.round(cuts["x"], 2)) != ()
    pd.testing.assert_frame_equal(*written)
    assert [written[0][name].tolist() for name in ("id", "day")] == [
        table[name].tolist() for name in ("id", "day")
    ]
    csv_to_arff(path, tmp_path / "out.arff", ignore="id")
    assert read_dataset(tmp_path / "out.arff").X["day"].tolist() == table["day"].tolist()
    with pytest.raises(InputError, match="'id' has more digits"):
        read_dataset(path)


def test_a_sheet_with_a_title_and_blank_rows(lpdisc, tmp_path):
    rows = [
        ["Trial"],
        [],
        ["dose", "day", "cured"],
        [0.1, datetime(2024, 3, 1), "no"],
        [],
        [2, None, "yes"],
    ]
    path = workbook(
        tmp_path / "book.xlsx", notes=[["none"]], trial=rows, bad=[*rows, ["#DIV/0!", None, "no"]]
    )
    with pytest.warns(DataWarning, match="above line 3 is skipped"):
        data = read_dataset(path, sheet="trial")
    assert (data.X["dose"].tolist(), data.X["day"][0], data.y.tolist()) == (
        [0.1, 2],
        "2024-03-01",
        ["no", "yes"],
    )
    assert "line 7, column 'dose'" in lpdisc("bins", path, "--sheet", 3, status=1).err
    assert "'notes', 'trial', 'bad'" in lpdisc("bins", path, "--sheet", "other", status=1).err


def test_text_never_becomes_a_formula_and_numbers_keep_every_digit(write, lpdisc, tmp_path):
    labels = ["=1+1", "#REF!", "'=x", "'a'", "+A1"]
    rows = "".join(f'{0.1 + 0.2},"{label}"\n' for label in labels)
    declared = ",".join(f'"{label}"' for label in labels)
    source = write(
        f"@relation r\n@attribute =x real\n@attribute c {{{declared}}}\n@data\n{rows}", "a.arff"
    )
    lpdisc("convert", source, "-o", path := tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert {cell.data_type for cell in (sheet["A1"], *sheet["B"])} == {"s"}
    assert read_dataset(path).frame.to_dict("list") == {"=x": [0.1 + 0.2] * 5, "c": labels}


def test_sheets_that_were_passed_over_are_named_unless_they_are_empty(lpdisc, tmp_path):
    rows = [["x", "c"], [1, "a"], [2, "b"]]
    path = workbook(tmp_path / "book.xlsx", first=rows, blank=[], later=rows)
    assert "'first', is read; for 'later', use --sheet" in lpdisc("bins", path).err
    assert "sheet" not in lpdisc("bins", path, "--sheet", "first").err.replace(str(path), "")


def test_numbers_typed_with_a_decimal_comma_stand_beside_real_ones(tmp_path):
    rows = [["x", "c"], ["1,5", "a"], [-2.125, "b"], [1e-7, "a"], [3, "b"]]
    path = workbook(tmp_path / "book.xlsx", only=rows)
    assert read_dataset(path, decimal=",").X["x"].tolist() == [1.5, -2.125, 1e-7, 3]


def test_a_small_workbook_of_a_huge_sheet_is_refused(tmp_path):
    path = workbook(tmp_path / "book.xlsx", only=[["x", "c"], [1, "a"]])
    book = openpyxl.load_workbook(path)
    book.active["XFD90000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="past the limit of 50,000,000 cells"):
        read_dataset(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", " " * 20_000_000)
    with pytest.raises(InputError, match="unpacks to 20,0"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("suffix", "module", "extra"),
    [(".parquet", "pyarrow", "parquet"), (".xlsx", "openpyxl", "excel")],
)
def test_a_damaged_file_and_a_missing_extra_are_named(suffix, module, extra, write, monkeypatch):
    path = write("x,c\n1,a\n", f"data{suffix}")
    with pytest.raises(InputError, match="is damaged, or is not"):
        read_dataset(path)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"\[{extra}\]"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("suffix", "nearest"), [(".xls", ".xlsx"), (".feather", ".parquet"), (".csv.zip", ".csv.gz")]
)
def test_a_format_that_we_lack_is_named_but_text_under_its_name_is_read(suffix, nearest, write):
    path = write(bytes.fromhex("d0cf11e0a1b11ae1"), f"table{suffix}")
    with pytest.raises(InputError, match=f"format that cannot be read; save it as {nearest},"):
        read_dataset(path)
    text = write((INPUTS / "clean.csv").read_bytes(), f"text{suffix}")
    with pytest.warns(DataWarning, match=f"will hold ARFF.*{nearest}$"):
        assert csv_to_arff(text, path, n_intervals=2) == {"dose": (5,)}


def test_a_named_pandas_index_is_not_taken_for_the_class(tmp_path):
    table = pd.DataFrame({"x": [1.5, 2.5], "c": ["a", "b"]}, pd.Index(["p", "q"], name="key"))
    table.to_parquet(path := tmp_path / "table.parquet")
    with pytest.warns(DataWarning, match="'key' is left out as a row identifier"):
        assert read_dataset(path).frame.to_numpy().tolist() == [[1.5, "a"], [2.5, "b"]]
    assert read_dataset(path, use="key").frame.to_numpy().tolist()[0] == ["p", 1.5, "a"]


def test_formulas_that_were_never_computed_are_not_passed_off_as_missing(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[["x", "z", "c"], [1, "=A2", "a"], [5, "=A3", "b"]])
    with pytest.raises(InputError, match="cell B2 was never computed"):
        read_dataset(path)


def test_a_duration_stays_one_cell(tmp_path):
    rows = [["d", "c"], [timedelta(hours=30), "a"], [timedelta(hours=3), "b"]]
    found = read_dataset(workbook(tmp_path / "a.xlsx", data=rows)).X["d"]
    assert found.tolist() == [timedelta(hours=30), timedelta(hours=3)]
