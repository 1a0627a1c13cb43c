"""Which rows of a file are data."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

from pyweka_lpdisc import DataWarning, InputError, LPDiscretizer, csv_to_arff, read_dataset
from tests.support import INPUTS

BODY = (
    "north,1,10.5,a\nsouth,2,12.5,a\nnorth,3,11,a\nsouth,7,30.5,b\nnorth,8,33,b\nsouth,9,31.5,b\n"
)
TABLE = "site,dose,cost,y\n" + BODY


def test_the_shared_file_with_totals():
    with pytest.warns(DataWarning, match="line 8 is left out as a row of totals"):
        data = read_dataset(INPUTS / "totals-row.csv")
    assert (data.n_rows, list(data.X["site"].cat.categories)) == (6, ["north", "south"])
    assert read_dataset(INPUTS / "totals-row.csv", skip_totals=False).n_rows == 7


@pytest.mark.parametrize(
    "foot",
    [
        "Total,30,129,\n",
        ",30,129,\n",
        "Gesamt,30,129,\n",
        "Grand total:,,129,\n\n",
        ",Total,129,\n",
        "Total,30,21.5,6\n",
        "Total,30,129,\nMean,5,21.5,\n",
    ],
)
def test_totals_give_the_clean_file(foot, write):
    with pytest.warns(DataWarning, match="totals"):
        found = read_dataset(write(TABLE + foot))
    assert found.frame.equals(read_dataset(write(TABLE)).frame)


@pytest.mark.parametrize(
    "last",
    ["Total,4,20,b\n", "north,30,129,b\n", "east,30,12,b\n", "north,5,21,average\n", ",9,,b\n"],
)
def test_an_ordinary_last_row_stays(last, write):
    assert read_dataset(write(TABLE + last)).n_rows == 7


def test_totals_that_do_not_add_up_are_refused(write):
    with pytest.raises(InputError, match=r"line 8 looks like a row of totals.*skip_totals=False"):
        read_dataset(write(TABLE + "Total,300,1290,\n"))


@pytest.mark.parametrize("n_rows", [40, 999, 1000, 1200])
@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_totals_in_every_format_and_in_chunks(n_rows, suffix, tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / f"in{suffix}"
    x = rng.normal(size=n_rows).round(2)
    table = pd.DataFrame({"site": rng.choice(["n", "s"], n_rows), "x": x, "y": 50 + 9 * (x > 0)})
    options = {"objective": "squared_error", "n_intervals": 2}
    expected = LPDiscretizer(**options).fit(table[["x"]], table["y"]).cuts_
    table.loc[n_rows] = ["Total", x.sum(), table["y"].sum()]
    getattr(table, {".csv": "to_csv", ".xlsx": "to_excel"}.get(suffix, "to_parquet"))(
        path, index=False
    )
    for chunk_rows in [None, 100][: 1 if suffix == ".xlsx" else 2]:
        with pytest.warns(DataWarning, match="row of totals"):
            assert (
                csv_to_arff(path, tmp_path / "o.arff", chunk_rows=chunk_rows, **options) == expected
            )
        assert "Total" not in (tmp_path / "o.arff").read_text()


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "A11 6 A34 1169 1\nA12 48 A32 5951 2\nA14 12 A34 2096 1\nA11 42 A32 7882 1\n",
        "1,22.08,11.46,2,0\n0,22.67,7,2,0\n0,29.58,1.75,1,0\n1,21.67,11.5,1,1\n",
        "5.1,3.5,1.4,0.2,a\n4.9,3,1.4,0.2,a\n7,3.2,4.7,1.4,b\n6.4,3.2,4.5,1.5,b\n",
        "x,s,n,p\nx,s,y,e\nb,s,n,e\nx,y,n,p\n",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text, write):
    with pytest.warns(DataWarning, match="line 1 looks like data"):
        found = read_dataset(write(text))
    assert found.frame.equals(read_dataset(write(text), header=False).frame)
    assert found.n_rows == text.count("\n")


@pytest.mark.parametrize("names", ["2019,2020,2021,2022,y", "0,1,2,3,4", "0,1,2,3,y", "a,b,c,1,y"])
def test_a_header_of_numbers_stays_one(names, write):
    rows = np.column_stack([np.random.default_rng(0).random((30, 4)).round(2), np.arange(30) % 2])
    text = names + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    assert ",".join(read_dataset(write(text)).frame) == names


def test_years_among_numbers_of_their_size_are_names(write):
    rows = "".join(f"{1900 + 7 * at},{2100 - 9 * at},{'ab'[at % 2]}\n" for at in range(20))
    assert list(read_dataset(write("2019,2020,y\n" + rows)).X) == ["2019", "2020"]


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
def test_a_public_file_keeps_its_rows_with_a_header_and_without(corpus_file, tmp_path):
    table, path = read_dataset(corpus_file).frame, tmp_path / "in.csv"
    for header in (True, False):
        table.to_csv(path, index=False, header=header)
        assert read_dataset(path).frame.shape == table.shape


def test_a_first_row_that_could_be_either_is_refused(write, lpdisc):
    path = write("4,20,rare\n" + "".join(line[6:] + "\n" for line in BODY.split()))
    assert "--header if it names the columns, or --no-header" in lpdisc("bins", path, status=1).err
    assert [read_dataset(path, header=each).n_rows for each in (True, False)] == [6, 7]


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_our_own_weights_come_back_as_weights(suffix, write, lpdisc, tmp_path):
    source = write("w,weight,y\n2,60,a\n1,70,a\n3,80,b\n1,90,b\n")
    lpdisc("convert", source, "--weights", "w", "-o", path := tmp_path / f"out{suffix}")
    data = read_dataset(path)
    assert (list(data.X), data.weights.tolist()) == (["weight"], [2, 1, 3, 1])
    table = getattr(pd, {".csv": "read_csv", ".xlsx": "read_excel"}.get(suffix, "read_parquet"))(
        path
    )
    bins = LPDiscretizer(n_intervals=2).fit(table.drop(columns="y"), table["y"])
    assert (bins.cuts_, bins.table("weight")["count"].tolist()) == ({"weight": (75,)}, [3, 4])


def sheet_with(path, last_cell, stored=None, n_rows=300):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *([at, "ab"[at % 2]] for at in range(n_rows)), [last_cell, "a"]]:
        book.active.append(row)
    book.save(path)
    if stored:  # as the program that computed the formula would have saved it
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in parts.items():
                archive.writestr(
                    name, stored(text.replace("<v></v>", "<v/>").replace("<v />", "<v/>"))
                )
    return path


def test_a_formula_must_have_been_computed_wherever_it_is(tmp_path):
    def saved(value, kind=""):
        return lambda text: (
            text.replace(' fullCalcOnLoad="1"', "")
            .replace("><f>", f"{kind}><f>")
            .replace("<v/>", f"<v>{value}</v>")
        )

    path = tmp_path / "book.xlsx"
    for stored in (None, lambda text: text.replace("<v/>", "<v>0</v>"), saved("")):
        with pytest.raises(InputError, match="cell A302 was never computed"):
            read_dataset(sheet_with(path, "=A3+4", stored))
    assert read_dataset(sheet_with(path, "=A3+4", saved(5))).X["x"].iloc[-1] == 5
    assert read_dataset(sheet_with(path, "=A2", saved(0))).X["x"].iloc[-1] == 0
    assert np.isnan(read_dataset(sheet_with(path, '=""', saved("", ' t="str"'))).X["x"].iloc[-1])


def test_a_hidden_sheet_is_read_only_if_it_is_named(tmp_path):
    book = openpyxl.load_workbook(sheet_with(path := tmp_path / "book.xlsx", 1, n_rows=4))
    hidden = book.create_sheet("lists", 0)
    hidden.sheet_state, book.active = "hidden", 1
    for row in (["code", "text"], [1, "one"]):
        hidden.append(row)
    book.save(path)
    assert (list(read_dataset(path).X), list(read_dataset(path, sheet=0).X)) == (["x"], ["code"])


def test_a_parquet_folder_has_the_rows_that_pyarrow_finds(tmp_path):
    names = [
        "part-0",
        "part-1.parquet",
        "more/000_0",
        "_temporary/0/part-2.parquet",
        ".old/a.parquet",
    ]
    for at, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"x": [at, at], "y": ["a", "b"]}).to_parquet(tmp_path / name)
    (tmp_path / "_SUCCESS").touch()
    found = sorted(read_dataset(tmp_path).X["x"])
    assert found == sorted(pq.read_table(tmp_path)["x"].to_pylist()) == [0, 0, 1, 1, 2, 2]


def test_parquet_keeps_its_time_zone(lpdisc, tmp_path):
    seen = pd.Series(pd.date_range("2024-03-01", periods=2, tz="Asia/Tokyo"))
    source, cuts, out = (tmp_path / name for name in ("in.parquet", "cuts.json", "out.parquet"))
    pd.DataFrame({"seen": seen, "x": [1, 2], "y": ["a", "b"]}).to_parquet(source)
    for command in (["convert"], ["discretize", "--save-cuts", cuts], ["apply", cuts]):
        lpdisc(*command, source, "-o", out)
        assert pd.read_parquet(out)["seen"].astype(str).equals(seen.astype(str))
