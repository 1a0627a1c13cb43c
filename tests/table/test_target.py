"""Which class is the event, which texts are classes, and which numbers are."""

import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    csv_to_arff,
    read_dataset,
)
from tests.support import INPUTS

RNG = np.random.default_rng(0)
X = pd.DataFrame({"x": RNG.normal(size=600).round(2)})
IS_RARE = RNG.logistic(X["x"] - 1.5) > 0


@pytest.mark.parametrize(
    ("rare", "common", "event"),
    [
        ("bad", "good", "bad"),
        ("Good", "BAD", "BAD"),
        ("no", "YES", "YES"),
        (0, 1, 1),
        (-1.0, 1.0, 1.0),
        (False, True, True),
        ("false", "True", "True"),
        ("default", "paid", "default"),
        ("stayed", "left", "stayed"),
        ("fine", "bad", "fine"),
    ],
)
def test_the_event(rare, common, event):
    y = np.where(IS_RARE, rare, common)
    card = Scorecard().fit(X, y)
    assert card.pos_label_ == event
    assert card.classes_.tolist() == sorted([rare, common])
    assert card.points(X)[y == event].mean() < card.points(X)[y != event].mean()
    shares = card.predict_proba(X).mean(axis=0)
    assert shares == pytest.approx([np.mean(y == each) for each in card.classes_], abs=0.01)
    for rows in (X, dd.from_pandas(X, 3)):
        assert LPDiscretizer().fit(rows, y).pos_label_ == card.table().attrs["event"]


def test_balanced_weights_leave_the_rarer_class_the_event():
    y = np.where(IS_RARE, "default", "paid")
    weights = np.where(IS_RARE, 1 / IS_RARE.sum(), 1 / (~IS_RARE).sum())
    assert Scorecard().fit(X, y, weights).pos_label_ == "default"


def test_every_command_says_which_event_it_took(lpdisc, tmp_path):
    source, out = INPUTS / "good-bad.csv", tmp_path / "out.arff"
    for command in (
        ["scorecard", source, "--save", tmp_path / "card.json"],
        ["scorecard", source, "--format", "csv"],
        ["bins", source],
        ["bins", source, "--format", "json"],
        ["discretize", source, "-o", out, "--encode", "woe"],
        ["tree", source, "--trend", "decreasing"],
    ):
        assert "event is 'bad'" in "".join(lpdisc(*command))
    assert "% The event is 'bad'." in out.read_text()
    few, many = Scorecard.load(tmp_path / "card.json").points(pd.DataFrame({"months": [2, 45]}))
    assert few < many


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
@pytest.mark.filterwarnings("ignore:.*is missing in 2 of the rows")
def test_a_class_spelled_twice_and_a_missing_one_in_every_format(suffix, tmp_path):
    y = ["No", "no", "no", "NA", "n/a", "yes", "YES", "yes"]
    table, path = pd.DataFrame({"x": [1, 2, 3, 9, 1, 7, 8, 9], "y": y}), tmp_path / f"in{suffix}"
    getattr(table, {".csv": "to_csv", ".xlsx": "to_excel"}.get(suffix, "to_parquet"))(
        path, index=False
    )
    with pytest.warns(DataWarning, match="one class each|is read as missing"):
        found = read_dataset(path).y
        assert csv_to_arff(path, tmp_path / "out.arff", n_intervals=2) == {"x": (5,)}
    assert found.cat.codes.tolist() == [0, 0, 0, -1, -1, 1, 1, 1]
    assert list(found.cat.categories) == ["no", "yes"]
    assert len(read_dataset(path, nominal="y").y.cat.categories) == 6


def test_declared_classes_that_are_spelled_twice(write):
    rows = "1,no\n2,No\n3,No\n7,yes\n8,yes\n9,Yes\n"
    header = "@relation r\n@attribute x real\n@attribute y {no,No,yes,Yes}\n@data\n"
    path = write(header + rows, "twice.arff")
    with pytest.warns(DataWarning, match="one class each"):
        assert list(read_dataset(path).y.cat.categories) == ["No", "yes"]


def test_a_number_spelled_twice_is_one_class(write):
    with pytest.warns(DataWarning, match="one class each"):
        assert read_dataset(write("x,y\n1,0\n5,1\n6,1.0\n7,1\n")).y.tolist() == ["0", "1", "1", "1"]


@pytest.mark.parametrize(
    "classes",
    [
        ["no", "no.", "yes"],
        ["no", "\uff4e\uff4f", "yes"],
        ["y", "Y", "n"],
        ["NA", "EU", "APAC"],
    ],
)
def test_classes_that_may_or_may_not_be_slips_are_asked_about(classes, write, lpdisc, tmp_path):
    path = write("x,y\n" + "".join(f"{at}.5,{label}\n" for at, label in enumerate(classes)))
    with pytest.raises(InputError, match=r"may be .*nominal="):
        read_dataset(path)
    with warnings.catch_warnings(action="ignore"):
        assert read_dataset(path, nominal="y").y.tolist() == classes
    lpdisc("convert", path, "-o", tmp_path / "out.arff")
    assert read_dataset(tmp_path / "out.arff").y.tolist() == classes


@pytest.mark.parametrize("classes", [["YES", "NO"], ["TRUE", "FALSE"], ["MALE", "FEMALE"]])
def test_na_among_words_in_capitals_is_a_missing_class(classes, write):
    with pytest.warns(DataWarning, match="is read as missing"):
        y = read_dataset(write("x,y\n1,{}\n2,{}\n3,NA\n".format(*classes))).y
    assert y.cat.codes.tolist() == [0, 1, -1]


def test_the_shared_file_with_a_class_spelled_twice():
    with pytest.warns(DataWarning, match="'no', 'No'; 'yes', 'Yes'"):
        y = read_dataset(INPUTS / "class-spelled-twice.csv").y
    assert y.tolist() == ["no"] * 3 + ["yes"] * 3


@pytest.mark.parametrize(
    "classes",
    [
        ["hid", "hId", "hEd", "hed", "hAd", "had"],
        ["AA", "Aa", "aa"],
        [*"abcdefghijklmABCDEFGHIJKLM"],
        ["01", "1", "2"],
        ["None", "some", "all"],
    ],
)
@pytest.mark.filterwarnings("ignore:.*it has both of")
def test_classes_that_only_look_alike_stay(classes, write):
    y = classes * 3
    path = write("x,y\n" + "".join(f"{at}.5,{label}\n" for at, label in enumerate(y)))
    assert read_dataset(path).y.tolist() == y
    assert J48Classifier().fit(X[: len(y)], y).classes_.tolist() == sorted(classes)


def test_a_class_na_survives_our_own_csv(write, lpdisc, tmp_path):
    source = write(
        "@relation r\n@attribute x real\n@attribute y {NA,b}\n@data\n1,NA\n2,b\n", "a.arff"
    )
    lpdisc("convert", source, "-o", tmp_path / "out.csv")
    assert read_dataset(tmp_path / "out.csv").y.tolist() == ["NA", "b"]


@pytest.mark.parametrize("spelling", ["{}", "${}"])
@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_price_in_whole_numbers_is_an_amount(spelling, suffix, lpdisc, tmp_path):
    price = (500 + 35 * X["x"]).round().astype(int).map(spelling.format)
    table = X.assign(price=price if "$" in spelling else price.astype(int))
    path, out = tmp_path / f"in{suffix}", tmp_path / "out.arff"
    (table.to_csv if suffix == ".csv" else table.to_parquet)(path, index=False)
    assert 2 * price.nunique() < len(price)
    assert "r2" in lpdisc("scorecard", path).out
    for command in (
        ["discretize", "-o", out],
        ["discretize", "-o", out, "--chunk-rows", 99],
        ["tree"],
    ):
        assert "--nominal" in lpdisc(*command, path, status=1).err
    lpdisc("discretize", path, "-o", out, "--nominal", "price")
    with pytest.raises(InputError, match="looks continuous"):
        LPDiscretizer().fit(X, table["price"])


@pytest.mark.filterwarnings("ignore:.*are taken as")
@pytest.mark.parametrize(
    "classes", [range(10), range(1, 21), [10, 20, 404], range(65, 91), range(100)]
)
def test_classes_that_are_numbers_keep_working(classes, lpdisc, tmp_path):
    y = np.resize(list(classes), len(X))
    assert len(LPDiscretizer().fit(X, y).table("x").columns) == 3 + len(classes)
    X.assign(y=y).to_csv(path := tmp_path / "in.csv", index=False)
    assert len(read_dataset(path).y.cat.categories) == len(classes)
    if len(classes) > 20:
        assert "r2" in lpdisc("scorecard", path).out
