import csv
import gzip
import io
import warnings

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import DataWarning, InputError, csv_to_arff, read_dataset
from tests.support import INPUTS, weka_load

CLEAN = (INPUTS / "clean.csv").read_text()
ROWS = CLEAN.partition("\n")[2]
ignoring_notices = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def assert_is_clean(data):
    assert data.X.to_dict("list") == {"dose": [1.5, 2.5, 3.5, 6.5, 7.5, 8.5]}
    assert (data.y.name, data.y.tolist()) == ("cured", ["no"] * 3 + ["yes"] * 3)
    assert data.y.cat.categories.tolist() == ["no", "yes"]


def column_file(cells, delimiter=","):
    return f"x{delimiter}c\n" + "".join(f"{cell}{delimiter}a\n" for cell in cells)


@ignoring_notices
@pytest.mark.parametrize("path", [INPUTS / "clean.csv", *sorted(INPUTS.glob("same-*"))], ids=str)
def test_the_sample_files_give_the_clean_result(path, tmp_path):
    assert_is_clean(read_dataset(path))
    assert csv_to_arff(path, tmp_path / "out.arff", n_intervals=2) == {"dose": (5,)}
    assert "@attribute dose {(-inf-5],(5-inf)}" in (tmp_path / "out.arff").read_text()


@ignoring_notices
@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", " ,\t"),
        CLEAN.replace(",", "\xa0, "),
        CLEAN.replace(",", ",,"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("no\n", "no,,\n"),
        CLEAN.replace("cured", "cured,"),
        '"' + CLEAN.replace(",", '" , "').replace("\n", '"\n"')[:-1],
        '"' + CLEAN.replace(",", '","').replace("\n", '"\n"').replace(".", ",")[:-1],
        "\n\n# exported, by hand\n#\n" + CLEAN,
        "Ward,North\nYear,n/a\n\n" + CLEAN,
        '"Results,\nMarch"\n' + CLEAN,
        "Trial, first part\nMarch, 2024\n" + CLEAN.replace(",", ";").replace(".", ","),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "dose,cured\n\n" + ROWS,
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "   ").replace(".", ","),
        CLEAN.replace(",", " | ").replace(".", ","),
        "Results of the trial\n\n" + CLEAN.replace(",", "    "),
        "'" + CLEAN.replace(",", "','").replace("\n", "'\n'")[:-1],
        "dose;cured\n"
        + "".join(f"{n};{row.replace(',', ';')}\n" for n, row in enumerate(ROWS.split(), 1)),
    ],
)
def test_other_ways_to_save_it_give_the_clean_result(text, write):
    assert_is_clean(read_dataset(write(text)))


def test_gzip_and_named_encodings(write):
    assert_is_clean(read_dataset(write(gzip.compress(CLEAN.encode()), "data.CSV.gz")))
    assert_is_clean(read_dataset(write(CLEAN.encode("utf-16")), encoding="utf-16"))
    assert "guéri" in read_dataset(INPUTS / "windows-1252.csv", encoding="cp1252").y.tolist()


def test_missing_markers(tmp_path):
    path = INPUTS / "missing-markers.csv"
    assert read_dataset(path).X["dose"].isna().sum() == 5
    with pytest.warns(DataWarning, match="'cured' is missing in 1 of the rows"):
        assert csv_to_arff(path, tmp_path / "out.arff", n_intervals=2) == {"dose": (5,)}
    rows = weka_load(tmp_path / "out.arff")
    assert (rows.size(), rows.lastInstance().classIsMissing()) == (12, True)


def test_hard_labels_reach_weka(tmp_path):
    csv_to_arff(INPUTS / "hard-labels.csv", tmp_path / "out.arff")
    rows = weka_load(tmp_path / "out.arff")
    assert [rows.attribute(at).name() for at in (0, 1)] == ["patient's dose", "site, ward"]
    sites = ["D'Arc", "{north}", "50% off", 'say "hi"', "two\nlines", "None"]
    assert [row.stringValue(1) for row in rows] == sites
    assert rows.classAttribute().isNominal()


@pytest.mark.parametrize(
    ("name", "size", "cuts"),
    [("tiny-values.csv", 4, (1.5e-9, 2.5e-9, 3.5e-9)), ("timestamps.csv", 2, (1700000001.5,))],
)
def test_tiny_and_large_values(name, size, cuts, tmp_path):
    (found,) = csv_to_arff(INPUTS / name, tmp_path / "out.arff", n_intervals=size).values()
    assert found == cuts
    assert len({row.stringValue(0) for row in weka_load(tmp_path / "out.arff")}) == size


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stray-text.csv", r"line 6, column 'dose': 'about 7.5'.*nominal="),
        ("units-row.csv", "line 2, column 'dose': 'mg'"),
        ("ragged.csv", "line 4: 3 cells"),
        ("windows-1252.csv", "utf-8 encoding.*encoding="),
    ],
)
def test_the_sample_faults_are_named(name, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_dataset(INPUTS / name)


@ignoring_notices
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("dose,cured\n,\n", "no data rows"),
        (CLEAN.replace("3.5,no", "3.5"), "line 4: 1 cells"),
        ("a,b\n" + ROWS.replace(",", ",1,"), "line 2: 3 cells"),
        (CLEAN.replace(".", ","), "line 2: 3 cells"),
        (CLEAN.replace("3.5,no", '3.5,"no'), "line 4: a quote"),
        (CLEAN.replace("3.5,no", '3.5,"no" way'), "line 4: a quote"),
        (CLEAN.replace("1.5,no", '1.5,"n\no"').replace("6.5", "x"), "line 6, column 'dose'"),
        (CLEAN + CLEAN, "line 8, column 'dose': 'dose'"),
        (CLEAN.replace(",", ":"), "delimiter="),
        (CLEAN.replace("6.5", "-inf"), "line 5, column 'dose': '-inf' is infinite"),
        (CLEAN.replace("6.5", "1e999"), "line 5.*infinite"),
        (CLEAN.replace("6.5", "#DIV/0!"), "line 5.*missing="),
        (CLEAN.replace("6.5", "True"), "line 5"),
        (CLEAN.replace("6.5", '"6,5"'), "line 5.*decimal mark"),
        (column_file(["$5", "€6"]), "line 3.*'€6' is among amounts in \\$"),
        (column_file(["5", "6%"]), "line 3.*among plain numbers"),
        (column_file(["5%"] * 1000 + [6]), "line 1002.*among amounts in %"),
        (column_file(["(5)", "($6"]), "line 2.*plain number"),
        (column_file(["5.5 mg", "6.5 mg"]), "line 2.*plain number"),
        (column_file(["1", "9007199254740993"]), "line 3.*more digits"),
        (column_file(["1.234", "12"], ";"), "line 2, column 'x': '1.234'.*decimal="),
        (column_file(["7", '"1,234"']), "line 3, column 'x': '1,234'.*decimal="),
        (column_file(["-"] * 9 + [1, 2, 3, 4]), "line 2.*missing="),
        (column_file([1.5] * 3000 + ["x"]), "line 3002, column 'x'"),
        (column_file([1.5] * 3000 + ["inf"]), "line 3002.*infinite"),
        (column_file([1.5] * 1000 + ["True"] * 9), "line 1002"),
        ("x,c\n" + "1" * 10_000_001, "line 2: longer than the limit"),
        (CLEAN.encode("utf-16-le"), "encoding="),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_place(text, message, write):
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        read_dataset(write(text))


@pytest.mark.parametrize("filler", [0, 1500])
@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1.234,5", "2 000", "\u22123,5"], {}, [1234.5, 2000, -3.5]),
        (["1,234.5", "1,234,567", ".5e1"], {}, [1234.5, 1234567, 5]),
        (["1,234", "12"], {"decimal": ","}, [1.234, 12]),
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        ([" NA ", "na", "nan", "? ", "1"], {}, [np.nan] * 4 + [1]),
        (["-999.0", "none", "inf", "3"], {"missing": [-999, "none", "inf"]}, [np.nan] * 3 + [3]),
        (["1e23", "9007199254740992"], {}, [1e23, 2**53]),
    ],
)
def test_spellings_of_numbers(cells, options, values, filler, write):
    data = read_dataset(write(column_file([7] * filler + cells, ";")), **options)
    assert data.X["x"].tolist()[filler:] == pytest.approx(values, rel=0, abs=0, nan_ok=True)


@pytest.mark.parametrize("mark", ".,")
def test_numbers_keep_every_digit(mark, write):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=5000) * 10.0 ** rng.integers(-300, 12, 5000)).tolist()
    cells = [repr(value).replace(".", mark) for value in values]
    assert read_dataset(write(column_file(cells, ";"))).X["x"].tolist() == values


@pytest.mark.parametrize(
    "labels",
    [
        ["ab", "AB", "None", "01", "1", "z"],
        ["True", "FALSE", "true"],
        ["10-19", "20-29"],
        ["2024-03-01", "2024-03-02"],
        ["01.03.2024", "02.03.24"],
        ["+", "-"],
        ["O'Brien", "'90s", "rock 'n' roll", "the Smiths'", "'tis"],
        ['5" pipe', "a;b", "#1"],
        ["01", "1"] * 600 + ["a", "b"] * 900,
    ],
    ids=lambda labels: labels[0],
)
@ignoring_notices
def test_labels_are_kept_as_typed(labels, write):
    assert read_dataset(write(column_file(labels))).X["x"].tolist() == labels


@ignoring_notices
def test_random_tables_come_back_as_pythons_csv_module_wrote_them(write):
    rng = np.random.default_rng(0)
    alphabet = list("ab,;\t\"'\n #é")
    for _ in range(150):
        width = rng.integers(1, 4)
        rows = [
            [rng.normal(), *(f"a{''.join(rng.choice(alphabet, 3))}b" for _ in range(width))]
            for _ in range(rng.integers(4, 9))
        ]
        text = io.StringIO()
        style = {"delimiter": rng.choice(list(",;\t")), "quoting": int(rng.integers(0, 3))}
        csv.writer(text, **style).writerows([["x", *"pqr"[:width]], *rows])
        assert read_dataset(write(text.getvalue())).frame.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (column_file(["NA", "EU", "EU"]), "'NA' is kept as a label.*missing="),
        (column_file(["North", "NORTH."]), "'North', 'NORTH.' are kept as different labels"),
        (column_file(["007", "12"]), "leading zero.*nominal="),
        (column_file(["5 mg", "7 mg"]), "remove the units"),
        (column_file(["0,5", "1.234"], ";"), "'1.234' is read as 1234"),
        ("Patient ID,x,c\n31,1,a\n7,1,b\n52,2,a\n", "row identifier"),
        (ROWS, "line 1 looks like data, and is read as such.*header=True"),
        ("sunny,no\nrainy,yes\nsunny,no\n", "looks like data"),
        ("Results\n" + CLEAN, "above line 2 is skipped"),
        (CLEAN + ",\n", r"skipped \(1, the first on line 8\)"),
        ("site,x,c\nn,1,a\nn,2,b\nTotal,3,\n", "line 4.*totals"),
        ("x,c\n1,0\n2,1\n3,NA\n", "'NA' is read as missing"),
        ("x,c\n1,0\n2,1\n3,oops\n", "labels, because of 'oops'"),
        ("a,,c\n1,2,x\n", "called 'column2'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_deserves_a_look_gets_one_notice(text, notice, write):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read_dataset(write(text))
    assert len(caught) == 1
    with pytest.warns(DataWarning, match=notice):
        read_dataset(write(text))


def test_the_options_for_what_cannot_be_guessed(write):
    path = write("7|a|01|2|0.5\n8|b|1|-|1\n9|b|1|4|2\n")
    data = read_dataset(
        path,
        header=False,
        delimiter="|",
        missing="-",
        nominal=2,
        ignore=["column1"],
        weights=-1,
        class_column=1,
    )
    assert data.X["column3"].tolist() == ["01", "1", "1"]
    assert data.X["column4"].isna().tolist() == [False, True, False]
    assert (data.X.shape, data.y.tolist(), data.weights.tolist()) == (
        (3, 2),
        list("abb"),
        [0.5, 1, 2],
    )


def test_the_command_takes_the_same_options_and_counts_from_one(write, lpdisc, tmp_path):
    path = write("7|a|01|2|0,5\n8|b|1|-|1\n9|b|1|4|2\n")
    options = "--no-header --delimiter | --decimal , --missing x,- --nominal 3 --ignore 1"
    lpdisc(
        "convert", path, "-o", tmp_path / "o.arff", *options.split(), "--weights", 5, "--class", 2
    )
    assert (tmp_path / "o.arff").read_text().endswith("a,01,2,{0.5}\nb,1,?\nb,1,4,{2}\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class_column": "cure"}, "no column 'cure'.*'dose', 'w', 'cured'"),
        ({"ignore": 7}, "no column 7"),
        ({"class_column": "w", "weights": "w"}, "cannot be ignored or be the weights"),
        ({"weights": "w"}, "line 3, column 'w': a row weight"),
        ({"delimiter": "::"}, "one ASCII character"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_a_wrong_option_is_explained(options, message, write):
    with pytest.raises(InputError, match=message):
        read_dataset(write("dose,w,cured\n1,1,a\n2,,b\n"), **options)


def test_a_class_that_looks_continuous_is_refused_until_it_is_declared(write, tmp_path):
    path = write("x,price\n1,0.25\n2,0.37\n2,1.99\n")
    assert pd.api.types.is_float_dtype(read_dataset(path).y)
    with pytest.raises(InputError, match=r"data.csv.*'price' looks continuous.*class_column="):
        csv_to_arff(path, tmp_path / "out.arff")
    assert csv_to_arff(path, tmp_path / "out.arff", nominal="price", n_intervals=2) == {"x": (1.5,)}


def test_a_single_class_gives_one_interval_and_a_notice(write, tmp_path):
    with pytest.warns(DataWarning, match="only one class"):
        assert csv_to_arff(write(column_file([1, 5])), tmp_path / "out.arff") == {"x": ()}


def test_labels_that_are_numbers_ascend_and_others_keep_their_order(write):
    data = read_dataset(write("site,c\nwest,10\neast,2\nwest,2\n"))
    assert [each.labels for each in data.header.attributes] == [("west", "east"), ("2", "10")]


def test_a_notice_points_at_the_callers_line(write):
    with pytest.warns(DataWarning) as caught:
        read_dataset(write("Results\n" + CLEAN))
    assert caught[0].filename == __file__


def test_the_command_spells_a_cure_as_its_flag(lpdisc, tmp_path):
    printed = lpdisc("convert", INPUTS / "stray-text.csv", "-o", tmp_path / "o.arff", status=1)
    assert printed.err.endswith(
        "with --missing. If these are labels, declare the column with --nominal\n"
    )
