"""A table in memory has been read already, so nothing is guessed about its rows or classes."""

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
    compare,
    read_dataset,
)

X = pd.DataFrame({"x": np.arange(24.0)})


def test_a_last_row_that_equals_the_sums_stays():
    rows = np.array([[1, 2], [2, 1], [3, 5], [4, 4], [10, 12]], dtype=float)
    y = [0, 0, 1, 1, 2]
    assert LPDiscretizer().fit(rows, y).table("x0")["count"].sum() == 5
    assert J48Classifier().fit(rows, y).rules()["count"].sum() == 5
    titled = pd.DataFrame(rows, [*"abcd", "Total"], ["u", "v"])
    assert Scorecard().fit(titled, [0, 0, 1, 0, 1]).table()["count"][0] == 5


@pytest.mark.parametrize(
    "classes",
    [["3.1", "3.10"], ["Rr", "rr"], ["NA", "b"], ["no", "no."], ["1", "TRUE"], ["hId", "hid"]],
)
def test_classes_stay_as_they_are(classes):
    y = np.repeat(classes, 12)
    for model in (J48Classifier(), Scorecard()):
        assert model.fit(X, y).classes_.tolist() == classes
        assert model.predict(X).tolist() == y.tolist()
    assert LPDiscretizer().fit(dd.from_pandas(X, 3), y).cuts_ == {"x": (11.5,)}
    assert compare(X, y, {}, folds=2).summary["accuracy"].item() > 0.8


def test_a_likely_slip_gets_only_a_notice():
    y = pd.Series(np.repeat(["Yes", "no", "yes"], 8))
    with pytest.warns(DataWarning, match="'Yes', 'yes' are different classes"):
        assert J48Classifier().fit(X, y).classes_.tolist() == ["Yes", "no", "yes"]
    assert len(J48Classifier().fit(X, y.astype("category")).classes_) == 3


def test_an_empty_class_is_still_missing():
    y = np.repeat(["", "a", "?", "b"], 6)
    assert J48Classifier().fit(X, y).classes_.tolist() == ["a", "b"]


LABELS = {
    "experience": ["none", "some", 0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10] * 20,
    "open end": [*range(10), "10+"] * 20,
    "one engine": [3, 4, 5, 6, 8] * 18 + ["rotary"],
    "few doses": ["0.0cwt", "0.2cwt", "0.4cwt"] * 9,
    "tiny": ["none", "some", 1, 2, 3],
}
NUMBERS = {
    "many": [*range(30), "unknown"] * 5,
    "hardly repeated": [1.5, 2.5, 3.5, 6.5, 8.5, "low", "low"],
    "one slip": [*range(10)] * 50 + ["oops"],
    "fractions": [0.5, 1.5] * 100 + ["n.d."] * 3,
    "a dot for a gap": [1, 2, 3, 4, "."] * 20,
}


@pytest.mark.parametrize("name", [*LABELS, *NUMBERS])
@pytest.mark.filterwarnings("ignore:.*confirm with nominal")
def test_words_among_numbers_are_judged_alike_on_every_route(name, tmp_path):
    texts = list(map(str, (LABELS | NUMBERS)[name]))
    table = pd.DataFrame({"x": texts, "y": np.arange(len(texts)) % 2})
    table.to_csv(tmp_path / "in.csv", index=False)
    table.to_parquet(tmp_path / "in.parquet")
    routes = [
        lambda: LPDiscretizer().fit(table[["x"]], table["y"]).cuts_ == {},
        lambda: LPDiscretizer().fit(dd.from_pandas(table[["x"]], 3), table["y"]).cuts_ == {},
        lambda: read_dataset(tmp_path / "in.csv").X["x"].tolist() == texts,
        lambda: read_dataset(tmp_path / "in.parquet").X["x"].tolist() == texts,
    ]
    for is_labels in routes:
        if name in LABELS:
            assert is_labels()
        else:
            with pytest.raises(InputError, match="is not a number"):
                is_labels()
