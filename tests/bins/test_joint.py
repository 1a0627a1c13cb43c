"""The joint size rule."""

import math
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from pyweka_lpdisc import InputError, LPDiscretizer, csv_to_arff, optimal_partitions
from pyweka_lpdisc.bins.joint import in_fixed_order
from pyweka_lpdisc.table.sklearn_input import as_dataset
from tests import oracles
from tests.support import IRIS


def joint(X, y, weights=None, **options):
    return LPDiscretizer(**{"n_intervals": "joint"} | options).fit(X, y, weights).cuts_


def mixed_table(seed, rows=240):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 3, rows)
    signal = rng.normal(y)
    X = pd.DataFrame({"a": signal, "echo": signal + rng.normal(size=rows) / 3})
    X["gappy"] = np.where(rng.random(rows) < 0.2, np.nan, rng.normal(y % 2))
    X["noise"] = rng.normal(size=rows)
    X["site"] = np.array(list("pqr"))[np.where(rng.random(rows) < 0.5, y, rng.integers(0, 3, rows))]
    return X, y


def sizes_by_the_definition(X, y):
    """The method as the manual gives it, row by row. Only the rows' order is the product's."""

    def optima(rows, name):
        least = math.isqrt(len(rows.y))
        return optimal_partitions(rows.X[name], rows.y, min_interval_size=least, max_intervals=5)

    def vote(table, number):
        return 0 if number is None else np.log((table[number] + 1) / (table.sum(0) + len(table)))

    rows = in_fixed_order(as_dataset(X, y, None)[0])
    names, held_out = list(X.select_dtypes("number")), []
    for fold in range(5):
        is_held = np.arange(rows.n_rows) % 5 == fold
        train, test = rows.take(np.flatnonzero(~is_held)), rows.take(np.flatnonzero(is_held))
        best = {name: optima(train, name) for name in names}
        sites = pd.crosstab(train.X["site"], train.y)
        tables = {
            (n, g): each.class_counts().to_numpy() for n in names for g, each in best[n].items()
        }
        for (_, row), label in zip(test.X.iterrows(), test.classes, strict=True):
            votes = {
                (name, size): vote(
                    table,
                    None
                    if np.isnan(row[name])
                    else sum(row[name] > np.array(best[name][size].cuts)),
                )
                for (name, size), table in tables.items()
            }
            fixed = np.log(np.bincount(train.classes) + 1) + vote(
                sites.to_numpy(), "pqr".index(row["site"])
            )
            held_out.append((fixed, votes, np.eye(3)[label]))

    def start(best):
        tables = {size: each.class_counts().to_numpy() for size, each in best.items()}
        nats = {
            g: sum(r.sum() * oracles.entropy(r) for r in t) * math.log(2) for g, t in tables.items()
        }
        return min(nats, key=lambda size: nats[size] + 2 * size)

    def loss(sizes):
        errors = (
            softmax(fixed + sum(votes[each] for each in sizes.items())) - truth
            for fixed, votes, truth in held_out
        )
        return sum(error @ error for error in errors) + 0.1 * sum(sizes.values())

    sizes = {name: start(optima(rows, name)) for name in names}
    for name in names * 3:
        sizes[name] = min(range(1, 6), key=lambda size: loss(sizes | {name: size}))
    return {name: optima(rows, name)[size].cuts for name, size in sizes.items()}


@pytest.mark.parametrize("seed", range(3))
def test_it_follows_its_definition(seed):
    X, y = mixed_table(seed)
    assert joint(X, y, max_intervals=5) == sizes_by_the_definition(X, y)


@pytest.mark.parametrize("kind", ["none", "whole", "fractional"])
def test_row_order_label_order_and_threads_change_nothing(kind):
    X, y = mixed_table(0)
    X, rng = X.round(1), np.random.default_rng(0)
    weights = {
        "none": None,
        "whole": rng.integers(0, 4, 240),
        "fractional": rng.uniform(0.5, 2, 240),
    }[kind]
    order = rng.permutation(240)
    shuffled = X.iloc[order].astype({"site": pd.CategoricalDtype(list("rpq"))})
    classes = pd.Categorical(y[order], categories=[2, 9, 0, 1])
    again = joint(shuffled, classes, None if weights is None else weights[order], n_jobs=2)
    assert again == joint(X, y, weights)


def test_a_weight_counts_as_rows():
    X, y = mixed_table(1)
    weights = np.random.default_rng(0).integers(0, 6, 240)
    assert joint(X, y, weights) == joint(X.loc[X.index.repeat(weights)], y.repeat(weights))


def test_constraints_and_fixed_sizes_hold():
    X, y = mixed_table(2)
    own = {"min_interval_size": {"a": 70}, "forced_cuts": {"noise": [2.5]}, "resolution": 0.5}
    cuts = joint(X, y, n_intervals={"*": "joint", "echo": 7}, **own)
    assert len(cuts["echo"]) == 6
    assert 2.5 in cuts["noise"]
    assert oracles.class_table(X["a"], y, cuts["a"]).sum(axis=1).min() >= 70
    assert all(cut % 0.5 == 0 for each in cuts.values() for cut in each)
    with pytest.raises(InputError, match="min_interval_size asks for 300"):
        joint(X, y, min_interval_size=300)


@pytest.mark.parametrize(
    ("x", "y", "cuts"),
    [
        ([1], "a", ()),
        ([1, 2], "ab", ()),
        ([1, 2, 3], "aaa", ()),
        ([np.nan] * 4, "aabb", ()),
        ([1, 2, 3, 4, 5, 11, 12, 13, 14, 15, 16], "aaaaabbbbbc", (8,)),
    ],
)
def test_tiny_tables_and_classes_of_one_row(x, y, cuts):
    assert joint(np.c_[x], list(y)) == {"x0": cuts}


def test_memory_is_far_below_a_vote_for_every_attribute_size_row_and_class():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 30, (8000, 30)), rng.integers(0, 20, 8000)
    joint(X[:, :1], y)
    tracemalloc.start()
    joint(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 10 * 8000 * 20 * 8 / 10


def test_parts_of_a_table_are_refused(iris, tmp_path):
    with pytest.raises(InputError, match="fit it on a sample"):
        joint(dd.from_pandas(iris.X, 2), iris.y)
    with pytest.raises(InputError, match="fit it on a sample"):
        csv_to_arff(IRIS.with_suffix(".csv"), tmp_path / "o", n_intervals="joint", chunk_rows=10)


def test_how_accents_are_stored_changes_nothing():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 90)
    X, is_far = pd.DataFrame(rng.normal(y[:, None] / 2, size=(90, 12))), rng.random(90) < 0.5
    composed, apart = (
        LPDiscretizer(n_intervals="joint")
        .fit(X.assign(site=np.where(is_far, far, "Bern")), y)
        .cuts_
        for far in ("Z\u00fcrich", "Zu\u0308rich")
    )
    assert composed == apart
