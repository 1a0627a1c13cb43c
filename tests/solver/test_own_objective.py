"""A user's cost of an interval, against enumeration and HiGHS."""

import json
import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    compare,
    csv_to_arff,
    optimal_partitions,
    study,
    to_weka,
)
from tests import oracles, own_rules
from tests.own_rules import entropy_cost, gini_cost, quartiles, wavy
from tests.support import BAYES, IRIS, java, weka_load

CONSTRAINTS = [
    {},
    {"min_interval_size": 4},
    {"forced_cuts": [3.5]},
    {"forced_cuts": [3.5, 50]},
    {"resolution": 2},
    {"trend": "increasing"},
    {"trend": "peak", "min_interval_size": 2},
]


def is_allowed(cuts, table, options):
    sizes = table.sum(axis=1)
    if sizes.min() < options.get("min_interval_size", 0):
        return False
    if "trend" not in options:
        return set(options.get("forced_cuts", ())) <= set(cuts)
    steps = np.diff(table[:, 1] / sizes).round(12)
    n_rising = len(steps) if options["trend"] == "increasing" else np.argmax([*(steps < 0), True])
    return (steps[:n_rising] >= 0).all() and (steps[n_rising:] <= 0).all()


def least_costs(x, y, weights, cost, options):
    places = [0, 2, 4, 6, 8] if "resolution" in options else oracles.midpoints(x)
    places = sorted({*places, *options.get("forced_cuts", ())})
    least = {}
    for size in range(1, 5):
        tables = {
            cuts: oracles.class_table(x, y, cuts, weights)
            for cuts in combinations(places, size - 1)
        }
        totals = [
            cost(table[table.any(axis=1)]).sum()
            for cuts, table in tables.items()
            if is_allowed(cuts, table, options)
        ]
        if "trend" in options and least:  # A size then means at most so many.
            totals.append(least[size - 1])
        if totals:
            least[size] = min(totals)
    return least


@pytest.mark.parametrize("unit", [1, 1e-15, 1e12])
@pytest.mark.parametrize("options", CONSTRAINTS, ids=str)
def test_any_cost_is_solved_exactly_at_every_size(options, unit):
    def cost(counts):
        assert counts.sum(axis=-1).min() > 0
        return unit * wavy(counts)

    rng = np.random.default_rng(0)
    for _ in range(6):
        x = rng.permutation(20) // 2 * 1.0
        y = (x + rng.normal(0, 1.5, 20) > 4).astype(int)  # It has long runs of one class.
        weights = rng.uniform(0.5, 2, 20)
        least = least_costs(x, y, weights, cost, options)
        for solver in ["network"] if "trend" in options else ["network", "highs"]:
            best = optimal_partitions(
                x,
                y,
                objective=cost,
                max_intervals=4,
                sample_weight=weights,
                relative_weights=False,
                solver=solver,
                **options,
            )
            scores = {size: partition.score / unit for size, partition in best.items()}
            assert scores == pytest.approx({size: least[size] / unit for size in least})
            assert all(partition.exact for partition in best.values())


def test_entropy_as_a_function_gives_the_cuts_of_cami(iris):
    for sizes in (4, "auto", "joint"):
        ours = LPDiscretizer(n_intervals=sizes).fit(iris.X, iris.y)
        assert LPDiscretizer(entropy_cost, sizes).fit(iris.X, iris.y).cuts_ == ours.cuts_


def test_the_classes_come_in_sorted_order():
    seen = []
    y = pd.Categorical(list("bbbbba"), categories=["z", "b", "a"])
    optimal_partitions(range(6), y, objective=lambda c: seen.append(c.max(axis=0)) or c[:, 0])
    assert np.max(seen, axis=0).tolist() == [1, 5]


def test_groups_of_labels_are_not_called_exact():
    X = pd.DataFrame({"kind": list("abcd") * 10})
    cutter = LPDiscretizer(wavy, 2, group_labels=True).fit(X, [0, 1, 1, 0, 1] * 8)
    assert not cutter.summary()["exact"].any()


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (lambda counts: counts, r"a number for each interval.*float64 of shape \(\d+, 3\)"),
        (lambda counts: None, "it returned None"),
        (lambda counts: np.where(counts[:, 0] > 0, 1, np.nan), r"NaN .* class weights \[0"),
        (lambda counts: np.where(counts[:, 0] > 0, 1, np.inf), "infinite cost"),
    ],
)
def test_a_wrong_result_is_named(cost, message, iris):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(cost).fit(iris.X, iris.y)


@pytest.mark.parametrize(
    ("n_values", "options", "most"),
    [
        (20_001, {}, "20,000"),
        (7_000, {"n_intervals": 100}, "6,324"),
        (2_001, {"trend": "peak"}, "2,000"),
    ],
)
def test_a_long_column_is_refused_before_any_is_solved(n_values, options, most):
    X = pd.DataFrame({"short": np.arange(n_values) % 9, "long": np.arange(n_values) / 3})
    with pytest.raises(InputError, match=f"'long'.* at most {most} distinct"):
        LPDiscretizer(lambda counts: 1 / 0, **options).fit(X, np.arange(n_values) % 2)


def test_saved_cuts_hold_only_the_name(iris, tmp_path):
    cutter = LPDiscretizer(gini_cost, 3).fit(iris.X, iris.y)
    cutter.save(path := tmp_path / "cuts.json")
    assert json.loads(path.read_text())["settings"]["objective"] == "function:gini_cost"
    loaded = LPDiscretizer.load(path)
    assert (loaded.cuts_, loaded.scores_) == (cutter.cuts_, cutter.scores_)
    assert loaded.transform(iris.X).equals(cutter.transform(iris.X))
    with pytest.raises(InputError, match="only the name of the function 'gini_cost'"):
        loaded.fit(iris.X, iris.y)
    assert loaded.set_params(objective=gini_cost).fit(iris.X, iris.y).cuts_ == cutter.cuts_


def test_every_route_takes_it(iris, lpdisc, tmp_path):
    cutter = LPDiscretizer(wavy, 3)
    cuts = cutter.fit(iris.X, iris.y).cuts_
    for more in ({}, {"chunk_rows": 40}):
        csv = IRIS.with_suffix(".csv")
        assert csv_to_arff(csv, tmp_path / "a.arff", objective=wavy, n_intervals=3, **more) == cuts
    flags = ["--objective", f"{own_rules.__file__}:wavy", "--intervals", 3]
    lpdisc(
        "discretize", IRIS, "-o", tmp_path / "b.arff", *flags, "--save-cuts", tmp_path / "c.json"
    )
    assert LPDiscretizer.load(tmp_path / "c.json").cuts_ == cuts

    nameless = LPDiscretizer(lambda counts: wavy(counts), 3)
    result = study(iris, [J48Classifier()], {"mine": nameless}, folds=3)
    rows = compare(iris, methods={"mine": J48Classifier(discretizer=nameless)}, folds=3).folds
    assert result.results["accuracy"].tolist() == rows.loc["mine", "accuracy"].tolist()
    study(iris, [BAYES], {"mine": cutter}, folds=2).report(tmp_path / "paper")
    assert r"\texttt{wavy}" in (tmp_path / "paper" / "study-methods.tex").read_text()


@pytest.mark.parametrize("suffix", ["json", "model"])
@pytest.mark.parametrize(
    "cutter", [lambda x, y: quartiles(x, y), LPDiscretizer(lambda c: wavy(c), 3)]
)
def test_a_tree_behind_a_function_is_saved_without_it(cutter, suffix, iris, tmp_path):
    tree = J48Classifier("cami", discretizer=cutter).fit(iris.X, iris.y)
    tree.save(path := tmp_path / f"tree.{suffix}")
    for back in (J48Classifier.load(path), pickle.loads(pickle.dumps(tree))):
        assert back.predict_proba(iris.X).tolist() == tree.predict_proba(iris.X).tolist()
        with pytest.raises(InputError, match="only the name of the function 'lambda'"):
            back.fit(iris.X, iris.y)
    with pytest.raises(java("weka.core.WekaException"), match="only the name of the function"):
        to_weka(tree).jobject.buildClassifier(weka_load(IRIS))
    assert tree.fit(iris.X, iris.y).tree_size_ > 1


def test_a_tree_takes_a_function_that_returns_cuts_as_a_study_does(iris):
    tree = J48Classifier(discretizer=quartiles)
    assert tree.fit(iris.X, iris.y).discretizer_.cuts_["petalwidth"] == (0.3, 1.3, 1.8)
    in_study = study(iris, [J48Classifier()], [quartiles], folds=3).results["accuracy"]
    compared = compare(iris, methods={"tree": tree}, folds=3).folds.loc["tree", "accuracy"]
    assert compared.tolist() == in_study.tolist()
