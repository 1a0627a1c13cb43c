"""A column that training left empty, and labels that come as bytes."""

import os
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.io.arff import loadarff
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import (
    DistilledJ48,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    WekaClassifier,
    apply_cuts,
    compare,
    csv_to_arff,
    read_dataset,
    to_weka,
)
from tests.support import BAYES, weka_distributions, weka_load

Y = np.repeat(["no", "yes"], 20)
MODELS = [
    J48Classifier(),
    J48Classifier(discretizer=LPDiscretizer(group_labels=True), unseen="error"),
    WekaClassifier(BAYES, discretizer=LPDiscretizer()),
    DistilledJ48(),
    Scorecard(),
]
pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def with_note(value, kind):
    return pd.DataFrame({"x": np.arange(40.0), "note": pd.Series([value] * 40, dtype=kind)})


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(
    ("empty", "kind"), [(None, object), (None, "string"), ("", object), (np.nan, float)]
)
def test_a_later_label_in_an_empty_column_is_missing(model, empty, kind, tmp_path):
    model = clone(model).fit(X := with_note(empty, kind), Y)
    model.save(tmp_path / "saved")
    for same in (model, type(model).load(tmp_path / "saved")):
        assert np.array_equal(same.predict_proba(with_note("new", object)), model.predict_proba(X))


@pytest.mark.parametrize("table", [pd.DataFrame, pl.from_pandas, lambda X: dd.from_pandas(X, 2)])
def test_and_to_a_discretizer(table):
    cutter = LPDiscretizer().fit(table(with_note(None, "string")), Y)
    assert cutter.transform(with_note("new", object))["note"].isna().all()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_and_in_files_and_in_weka(suffix, tmp_path):
    first, later = tmp_path / f"first.{suffix}", tmp_path / f"later.{suffix}"
    for path, note in ((first, None), (later, "new")):
        getattr(with_note(note, "string").assign(y=Y), f"to_{suffix}")(path, index=False)
    csv_to_arff(first, tmp_path / "first.arff", save_cuts=tmp_path / "cuts.json")
    apply_cuts(tmp_path / "cuts.json", later, tmp_path / "later.arff")
    binned = [list(map(str, weka_load(tmp_path / f"{name}.arff"))) for name in ("first", "later")]
    assert binned[0] == binned[1]

    data = read_dataset(first)
    bayes = WekaClassifier(BAYES).fit(data.X, data.y)
    in_weka = weka_distributions(to_weka(bayes).jobject, to_weka(read_dataset(later)).jobject)
    assert np.array_equal(in_weka, bayes.predict_proba(data.X))


def test_and_in_sql(database):
    cutter = LPDiscretizer(missing_bin=True).fit(with_note(np.nan, float), Y)
    database.load("t", {"x": "DOUBLE", "note": "TEXT"}, [[1.0, "new"]])
    expected = cutter.transform(pd.DataFrame({"x": [1.0], "note": ["new"]}))
    assert database.select(cutter.to_sql("t", database.dialect))[1] == expected.to_numpy().tolist()


@pytest.mark.skipif("LPDISC_CORPUS" not in os.environ, reason="LPDISC_CORPUS is not set")
@pytest.mark.parametrize(
    "model", [J48Classifier(), make_pipeline(LPDiscretizer(unseen="missing"), J48Classifier())]
)
def test_anneal_as_object_columns_is_cross_validated(model):
    data = read_dataset(Path(os.environ["LPDISC_CORPUS"], "anneal.arff"))
    X = data.X.astype(dict.fromkeys(data.X.select_dtypes("category"), object))
    X.iloc[1:, 0] = None
    folds = KFold(10, shuffle=True, random_state=0)
    assert cross_val_score(model, X, data.y, cv=folds, error_score="raise").mean() > 0.9


@pytest.fixture
def from_scipy(write):
    lines = ["@relation r", "@attribute move {up,down}", "@attribute y {win,loss}", "@data"]
    lines += ["up,win", "down,loss", "?,win"] * 20
    rows = pd.DataFrame(loadarff(write("\n".join(lines), "moves.arff"))[0])
    assert rows.move[0] == b"up"
    return rows[["move"]], rows.y


@pytest.mark.parametrize(
    "tree", [J48Classifier(), DistilledJ48(), DistilledJ48(teacher=BernoulliNB())]
)
def test_bytes_print_as_their_text(tree, from_scipy, tmp_path):
    X, y = from_scipy
    tree.fit(X, y).save(tmp_path / "tree.model")
    printed = tree.to_text() + tree.rules().to_string() + tree.explain(X).to_string()
    assert "move = up" in printed and "b'" not in printed + tree.to_source("Tree")
    assert (tree.predict(X) == y).all()
    for same in (tree, type(tree).load(tmp_path / "tree.model")):
        as_text = pd.DataFrame({"move": ["up", "down", None]})
        assert np.array_equal(same.predict_proba(as_text), same.predict_proba(X[:3]))


def test_and_in_tables_and_cards(from_scipy):
    card = Scorecard().fit(*from_scipy)
    bins = LPDiscretizer(group_labels=True).fit(*from_scipy)
    printed = [card.table(), bins.table("move"), compare(*from_scipy, folds=2)]
    assert "up" in str(printed[0]) and "b'" not in "".join(map(str, printed))


def test_labels_as_an_earlier_release_saved_them_still_match(from_scipy):
    X, y = from_scipy
    tree = J48Classifier().fit(X.map(repr), y)
    assert "b'up'" in tree.to_text() and (tree.predict(X) == y).all()
