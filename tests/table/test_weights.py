"""Weights that are only relative."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.class_weight import compute_sample_weight

from pyweka_lpdisc import (
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    compare,
    csv_to_arff,
    explore,
    optimal_partitions,
)

SHARES = np.full(150, 1 / 150)
WAYS = {
    "discretizer": lambda X, y, w, **o: LPDiscretizer(**o).fit(X, y, w).cuts_,
    "tree": lambda X, y, w, **o: J48Classifier(**o).fit(X, y, w).to_text(),
    "both": lambda X, y, w, **o: (
        J48Classifier(discretizer=LPDiscretizer(), **o).fit(X, y, w).to_text()
    ),
    "search": lambda X, y, w, **o: (
        SizeSearch(budget=2, **o).fit(X, y, w).results_.round(9).to_csv()
    ),
    "explore": lambda X, y, w, **o: explore(X, y, sample_weight=w, **o).to_csv(),
    "compare": lambda X, y, w, **o: (
        compare(X, y, {}, sample_weight=w, **o).summary["accuracy"].round(9).tolist()
    ),
    "column": lambda X, y, w, **o: (
        optimal_partitions(X.iloc[:, 0], y, sample_weight=w, **o)[3].class_counts().to_dict()
    ),
    "dask": lambda X, y, w, **o: LPDiscretizer(**o).fit(dd.from_pandas(X, 4), y, w).cuts_,
}


@pytest.mark.parametrize("way", WAYS)
def test_equal_shares_count_as_no_weights(way, iris):
    fit = WAYS[way]
    plain = fit(iris.X, iris.y, None)
    assert (
        fit(iris.X, iris.y, SHARES) == fit(iris.X, iris.y, SHARES, relative_weights=True) == plain
    )
    assert fit(iris.X, iris.y, SHARES, relative_weights=False) != plain


@pytest.mark.parametrize("chunk_rows", [None, 100])
def test_files_are_scaled_to_the_effective_size_and_keep_their_weights(chunk_rows, tmp_path):
    rng = np.random.default_rng(0)
    y, w = rng.integers(0, 2, 1500), rng.lognormal(size=1500) / 1000
    X, source, out = pd.DataFrame({"x": rng.normal(y)}), tmp_path / "in.csv", tmp_path / "out.arff"
    X.assign(w=w, y=y).to_csv(source, index=False)
    expected = LPDiscretizer().fit(X, y, w * w.sum() / (w @ w)).cuts_
    options = {"weights": "w", "chunk_rows": chunk_rows}
    assert csv_to_arff(source, out, **options) == expected != {"x": ()}
    assert out.read_text().endswith(f"{{{float(w[-1])!r}}}\n")
    assert csv_to_arff(source, out, relative_weights=False, **options) == {"x": ()}


def test_balanced_classes_do_not_make_noise_look_like_signal():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 10)), np.arange(2000) < 41
    cutter = LPDiscretizer(relative_weights=True).fit(X, y, compute_sample_weight("balanced", y))
    assert sum(map(bool, cutter.cuts_.values())) <= 2


def test_boosting(iris):
    tree = J48Classifier(discretizer=LPDiscretizer(), relative_weights=True)
    boosted = AdaBoostClassifier(tree, n_estimators=3).fit(iris.X.to_numpy(), iris.y)
    assert boosted.score(iris.X.to_numpy(), iris.y) > 0.95


def test_a_pipeline_in_compare_gets_the_weights_at_every_step(iris):
    methods = {
        "steps": make_pipeline(LPDiscretizer(n_intervals=2), "passthrough", J48Classifier()),
        "tree": J48Classifier(discretizer=LPDiscretizer(n_intervals=2)),
    }
    weights = np.where(iris.y == "Iris-virginica", 9, 1)
    accuracy = compare(iris.X, iris.y, methods, sample_weight=weights).summary["accuracy"]
    assert accuracy["steps"] == accuracy["tree"]
