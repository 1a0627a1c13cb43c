"""Weka's own CSV, amounts, and later batches."""

import csv

import pandas as pd
import pytest

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    LPDiscretizer,
    apply_cuts,
    csv_to_arff,
    read_dataset,
)
from tests.support import INPUTS, IRIS, java, weka_load

ignoring_notices = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


def data_lines(path):
    return path.read_text().partition("@data\n")[2].splitlines()


def assert_labels_survive_wekas_csv(path, folder):
    rows, saver = weka_load(path), java("weka.core.converters.CSVSaver")()
    saver.setInstances(rows)
    saver.setFile(java("java.io.File")(str(folder / "weka.csv")))
    saver.writeBatch()
    expected = read_dataset(path)
    nominal = [each for each in expected.header.attributes if each.kind == "nominal"]
    # CSV has no way to say that a column of digits, or of nothing, is labels.
    unclear = [
        each.name for each in nominal if all(map(str.isdigit, expected.frame[each.name].dropna()))
    ]
    found = read_dataset(folder / "weka.csv", nominal=unclear)
    assert found.header.names == expected.header.names
    for each in nominal:
        assert cells(found.frame[each.name]) == cells(expected.frame[each.name])


@ignoring_notices
@pytest.mark.long
def test_wekas_csv_of_the_corpus(corpus_file, tmp_path):
    assert_labels_survive_wekas_csv(corpus_file, tmp_path)


@ignoring_notices
def test_wekas_csv_of_hard_labels(write, tmp_path):
    labels = [
        r"'it\'s'",
        "'a,b'",
        "'?'",
        "' padded '",
        r"'two\nlines'",
        "'5\\%'",
        "'say \"x\"'",
        r"'a\\b'",
        "'{}'",
    ]
    rows = "".join(f"1,{label}\n" for label in labels)
    text = (
        f"@relation r\n@attribute 'x, y' real\n@attribute c {{{','.join(labels)}}}\n@data\n{rows}"
    )
    assert_labels_survive_wekas_csv(write(text, "hard.arff"), tmp_path)


def test_the_samples_with_apostrophes():
    site = read_dataset(INPUTS / "saved-by-weka.csv").X["trial site"]
    assert cells(site) == ["north, upper", "St. John's", "south", None]
    assert read_dataset(INPUTS / "quoted-signs.csv").y.cat.categories.tolist() == ["-1", "1"]


def test_apostrophes_that_are_letters_and_those_that_we_wrote(write, lpdisc, tmp_path):
    path = write("era,band,c\nnow,x,a\n'90s,the Smiths',b\n\"'a'\",x,b\nnow,x,a\n")
    lpdisc("convert", path, "-o", tmp_path / "again.csv")
    for each in (path, tmp_path / "again.csv"):
        assert read_dataset(each).X.to_numpy().tolist()[1:3] == [
            ["'90s", "the Smiths'"],
            ["'a'", "x"],
        ]


def test_aligned_columns_may_hold_single_spaces(write):
    path = write(
        "home town   dose  c\nNew York     1.5  a\nOslo        12.5  b\nSan Jose     1.5  b\n"
    )
    assert read_dataset(path).X.to_dict("list") == {
        "home town": ["New York", "Oslo", "San Jose"],
        "dose": [1.5, 12.5, 1.5],
    }


def test_amounts_and_percentages(write):
    with pytest.warns(DataWarning) as notices:
        found = read_dataset(INPUTS / "amounts.csv").X.to_dict("list")
    assert found == {
        "price": [1200.5, 2000, 8000, 9100],
        "share": [0.12, 0.155, 0.4, 0.41],
        "change": [-5, -1, 2, 7],
    }
    assert len(notices) == 3
    with pytest.warns(DataWarning, match="amounts in €|percentages"):
        found = read_dataset(write("a;b;c\n1.200,50 €;1,1 %;x\n-3 €;NA;y\n")).X
    assert [cells(found[name]) for name in "ab"] == [[1200.5, -3], [0.011, None]]


def test_one_column(write, lpdisc, tmp_path):
    lpdisc("convert", INPUTS / "one-column.arff", "-o", tmp_path / "one.csv")
    assert (tmp_path / "one.csv").read_text() == "name\na\nb\n"
    lpdisc("convert", write("home town\nNew York\nSan Jose\n"), "-o", tmp_path / "one.arff")
    assert data_lines(tmp_path / "one.arff") == ["'New York'", "'San Jose'"]
    refusal = lpdisc("discretize", INPUTS / "one-column.arff", "-o", tmp_path / "o", status=1).err
    assert "an attribute beside the class" in refusal


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet", ".xlsx"])
def test_a_later_batch_in_another_letter_case(suffix, lpdisc, tmp_path):
    out, cuts, later = tmp_path / "out.arff", tmp_path / "cuts.json", tmp_path / f"later{suffix}"
    csv_to_arff(INPUTS / "clean.csv", out, save_cuts=cuts)
    lpdisc("convert", INPUTS / "later-other-case.csv", "-o", later)
    assert lpdisc("apply", cuts, later, "-o", out).err.count("letter case") == 2
    assert data_lines(out) == ["(-inf-5],no", "(5-inf),yes"]


@ignoring_notices
@pytest.mark.parametrize(
    ("later", "message"),
    [("Dose,DOSE,site\n1,2,ab\n", "differ only in letter case"), ("dose,site\n1,Ab\n", "unseen")],
)
def test_letter_case_that_is_ambiguous(later, message, write, tmp_path):
    out, cuts = tmp_path / "out.arff", tmp_path / "cuts.json"
    csv_to_arff(write("dose,site,c\n1,ab,x\n2,AB,y\n"), out, save_cuts=cuts)
    with pytest.raises(InputError, match=message):
        apply_cuts(cuts, write(later), out)


@pytest.mark.parametrize("chunks", [[], ["--chunk-rows", 2]])
def test_kept_columns_come_through_unchanged(chunks, write, lpdisc, tmp_path):
    ids = ["007", "1.50", "NA", "12345678901234567890", "a, b", ""]
    path, out, cuts, model = write(""), *(tmp_path / name for name in ("o.csv", "c.json", "model"))
    pd.read_csv(INPUTS / "clean.csv").assign(id=ids).to_csv(path, index=False)
    lpdisc("tree", path, "--ignore", "id", "--save-model", model)
    for command in (
        ["discretize", "--save-cuts", cuts, *chunks],
        ["apply", cuts, *chunks],
        ["predict", model],
    ):
        lpdisc(*command, path, "-o", out, "--keep", "id")
        assert [row[0] for row in csv.reader(out.read_text().splitlines())] == ["id", *ids]
    lpdisc("apply", cuts, path, "-o", tmp_path / "o.arff", "--keep", "id")
    assert weka_load(tmp_path / "o.arff").get(0).stringValue(0) == "007"


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet", ".xlsx"])
def test_a_missing_mark_for_one_column(suffix, write, lpdisc, tmp_path):
    path, out, cuts = tmp_path / f"loans{suffix}", tmp_path / "out.arff", tmp_path / "cuts.json"
    lpdisc("convert", write("months,change,site,c\n-9,-9,x,a\n-8,1,none,b\n3,1,x,b\n"), "-o", path)
    marks = ["--missing", "months=-9,-8", "--missing", "site=none"]
    lpdisc("discretize", path, "-o", out, "--save-cuts", cuts, "--intervals", 1, *marks)
    assert data_lines(out) == ["?,All,x,a", "?,All,?,b", "All,All,x,b"]
    lpdisc("apply", cuts, path, "-o", out)
    assert data_lines(out) == ["?,All,x,a", "?,All,?,b", "All,All,x,b"]
    assert LPDiscretizer.load(cuts).transform(read_dataset(path).X).isna().sum().tolist() == [
        2,
        0,
        1,
    ]
    assert read_dataset(path, missing={"change": -9}).X.isna().sum().tolist() == [0, 1, 0]
    assert read_dataset(path, missing=-9).X.isna().sum().tolist() == [1, 1, 0]
    mistyped = lpdisc("convert", path, "-o", out, "--missing", "month=-9", status=1)
    assert "names 'month', but there is no column" in mistyped.err


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet"])
def test_predict_keeps_the_class_and_no_command_keeps_a_name_that_it_uses(suffix, lpdisc, tmp_path):
    source, out = tmp_path / f"in{suffix}", tmp_path / "out.csv"
    model, cuts = tmp_path / "tree.model", tmp_path / "cuts.json"
    lpdisc("convert", IRIS, "-o", source)
    lpdisc("tree", source, "--raw", "--save-model", model)
    lpdisc("predict", model, source, "-o", out, "--keep", "class")
    found = pd.read_csv(out)
    assert found["class"].tolist() == read_dataset(IRIS).y.tolist()
    assert (found["class"] == found["predicted"]).sum() == 147
    lpdisc("bins", source, "--save-cuts", cuts)
    for *command, name in [
        ("predict", model, source, "-o", out, "petalwidth"),
        ("apply", cuts, source, "-o", out, "class"),
        ("sql", cuts, "--table", "t", "petalwidth"),
    ]:
        assert f"{name!r} cannot be kept" in lpdisc(*command, "--keep", name, status=1).err


@pytest.mark.parametrize("amount", ["₩{}", "{} ₽", "R$ {}", "US${}", "EUR {}", "{} CHF", "{} zł"])
def test_other_currencies(amount, write):
    text = f"x,c\n{amount.format(5.5)},a\n{amount.format(-7)},b\n"
    with pytest.warns(DataWarning, match="amounts in"):
        assert read_dataset(write(text)).X["x"].tolist() == [5.5, -7]
        with pytest.raises(InputError, match="one currency"):
            read_dataset(write(text + "$3,a\n"))


def test_a_label_that_only_starts_like_a_currency_stays(write):
    assert read_dataset(write("x,c\nCAD1,a\nCAD2,b\n")).X["x"].tolist() == ["CAD1", "CAD2"]


@pytest.mark.parametrize("mark", ["\t", " ", ";"])
def test_row_names_that_r_wrote_without_quotes(mark, write):
    text = "x,c\nBRCA1,3.5,a\nTP53,5.5,b\nMYC,1,b\n"
    with pytest.warns(DataWarning, match="row names are left out"):
        found = read_dataset(write(text.replace(",", mark))).frame
    assert found.to_dict("list") == {"x": [3.5, 5.5, 1], "c": ["a", "b", "b"]}


def test_accents_that_a_later_file_stores_apart(write, tmp_path):
    out, cuts = tmp_path / "out.arff", tmp_path / "cuts.json"
    csv_to_arff(write("durée,site,c\n1,Zürich,x\n2,Bern,y\n"), out, save_cuts=cuts, n_intervals=2)
    with pytest.warns(DataWarning, match="Unicode form"):
        apply_cuts(cuts, write("dure\u0301e,site\n9,Zu\u0308rich\n"), out)
    assert read_dataset(out).X.to_numpy().tolist() == [["(1.5-inf)", "Zürich"]]
