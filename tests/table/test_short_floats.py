"""No cut lies between a 32-bit training value as it prints and the same value widened."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from pyweka_lpdisc import (
    ClassicDiscretizer,
    DistilledJ48,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    WekaClassifier,
    read_dataset,
)
from tests.support import CRITERIA, J48

TENTHS = np.tile(np.arange(1, 10) / 10, 30)
MODELS = [
    *map(J48Classifier, CRITERIA),
    J48Classifier(binary_splits=True),
    J48Classifier(actual_split_points=False),
    J48Classifier(discretizer=LPDiscretizer(resolution=0.1)),
    WekaClassifier(J48),
    WekaClassifier("weka.classifiers.rules.PART"),
    WekaClassifier(f"weka.classifiers.meta.Bagging -W {J48}"),
    WekaClassifier(f"weka.classifiers.meta.AdaBoostM1 -W {J48}"),
    DistilledJ48(),
    Scorecard(resolution=0.1),
    LPDiscretizer(),
    LPDiscretizer(resolution=0.1),
    LPDiscretizer(forced_cuts=[0.1, 0.7]),
    ClassicDiscretizer("equal_width"),
    ClassicDiscretizer("equal_frequency"),
]


def results(model, values):
    use = getattr(model, "predict_proba", None) or model.transform
    return np.asarray(use(pd.DataFrame({"x": values})))


def assert_one_result(model, short):
    printed = short.astype(str).astype(float)
    for spelling in (short.astype(float), printed):
        assert np.array_equal(results(model, spelling), results(model, short))


@pytest.mark.filterwarnings("ignore:.*looks like a leak")
@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("given_as", [np.float32, np.float64])
def test_every_spelling_of_a_training_value_gets_one_result(model, given_as):
    short = TENTHS.astype(np.float32)
    y = (TENTHS < 0.15) | (TENTHS > 0.75)  # Widened, 0.1 rises and 0.7 falls.
    fitted = clone(model).fit(pd.DataFrame({"x": short.astype(given_as)}), y)
    assert_one_result(fitted, short)
    assert len(np.unique(results(fitted, short), axis=0)) > 1


def test_a_special_value_has_both_spellings():
    short = TENTHS.astype(np.float32)
    cutter = LPDiscretizer(special_values=[0.1]).fit(pd.DataFrame({"x": short}), TENTHS < 0.5)
    assert_one_result(cutter, short)


def test_a_tree_with_models_in_its_leaves():
    short = TENTHS.astype(np.float32)[:, None]
    y = (TENTHS < 0.15) | (TENTHS > 0.75)
    tree = WekaClassifier("weka.classifiers.trees.LMT").fit(short, y)
    predicted = tree.predict(short)
    assert len(set(predicted)) == 2 and np.array_equal(tree.predict(short.astype(float)), predicted)


def test_four_rows():
    short = np.array([0.1, 0.1, 0.7, 0.7], np.float32)
    tree = J48Classifier().fit(short[:, None], list("aabb"))
    assert tree.predict(short.astype(float)[:, None]).tolist() == list("aabb")


def test_true_doubles_keep_their_threshold():
    tree = J48Classifier().fit([[0.1], [0.1], [0.7], [0.7]], list("aabb"))
    assert tree.predict([[0.1], [np.nextafter(0.1, 1)]]).tolist() == ["a", "b"]


def test_parquet_and_dask(tmp_path):
    rows = pd.DataFrame({"x": TENTHS.astype(np.float32), "y": np.where(TENTHS < 0.15, "a", "b")})
    rows.to_parquet(tmp_path / "rows.parquet")
    data = read_dataset(tmp_path / "rows.parquet")
    assert_one_result(J48Classifier().fit(data.X, data.y), rows.x.to_numpy())
    cutter = LPDiscretizer(forced_cuts=[0.1]).fit(dd.from_pandas(rows[["x"]], 3), rows.y)
    assert_one_result(cutter, rows.x.to_numpy())
