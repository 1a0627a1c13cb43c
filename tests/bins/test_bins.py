"""Special and missing bins, groups of labels, encodings and tables."""

import json
import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, plot_bins
from pyweka_lpdisc.solver.measures import modl
from tests import oracles

X = pd.DataFrame({"months": [1, 2, 3, 4, 7, 8, 9, -9, -9, -9, None], "site": list("aabbccdaadd")})
Y = ["good"] * 4 + ["bad"] * 3 + ["good", "bad", "bad", "good"]
OPTIONS = {"n_intervals": 2, "special_values": [-9, -8], "missing_bin": True, "pos_label": "bad"}


def test_the_table_and_the_summary():
    bins = LPDiscretizer(**OPTIONS).fit(X, Y)
    table = bins.table("months")
    assert table[["label", "count", "good", "bad"]].to_numpy().tolist() == [
        ["(-inf-5.5]", 4, 4, 0],
        ["(5.5-inf)", 3, 0, 3],
        ["Special -9", 3, 1, 2],
        ["Special -8", 0, 0, 0],
        ["Missing", 1, 1, 0],
    ]
    good = (np.array([4, 0, 1, 6, 1]) + np.array([1, 1, 0, 0, 1]) * 6 / 11) / 6
    bad = (np.array([0, 3, 2, 5, 0]) + np.array([1, 1, 0, 0, 1]) * 5 / 11) / 5
    assert table["woe"].tolist() == pytest.approx(np.log(good / bad))
    assert table["share"].tolist() == pytest.approx(table["count"] / 11)
    assert table["event_rate"].tolist() == pytest.approx([0, 1, 2 / 3, np.nan, 0], nan_ok=True)
    iv, cami = (good - bad) @ np.log(good / bad), oracles.entropy([4, 3])
    assert bins.summary().loc["months"].tolist() == [
        5,
        pytest.approx(cami),
        pytest.approx(iv),
        "increasing",
        True,
        0,
    ]


@pytest.mark.parametrize(
    ("labels", "event"), [(["b", "a"], "b"), ([2, 10], 10), ([True, False], True)]
)
def test_the_event_is_the_last_class_in_sorted_order(labels, event):
    y = pd.Categorical(np.repeat(labels, 2), categories=labels)
    rates = LPDiscretizer(n_intervals=2).fit([[1], [2], [8], [9]], y).table("x0")["event_rate"]
    assert rates.tolist() == [label == event for label in labels]


def test_one_hot_names():
    bins = LPDiscretizer(encode="onehot", **OPTIONS).set_output(transform="pandas")
    result = bins.fit_transform(X, Y)
    names = [f"months_{label}" for label in bins.table("months")["label"]]
    assert list(result) == list(bins.get_feature_names_out()) == [*names, "site"]
    assert result[names].sum().tolist() == [4, 3, 3, 0, 1]
    bins.fit(X[["months"]].to_numpy(), Y)
    assert bins.get_feature_names_out(["age"])[-1] == "age_Missing"


@pytest.mark.parametrize("objective", ["cami", "inconsistency"])
@pytest.mark.parametrize(("n_classes", "least"), [(2, 0), (2, 14), (3, 0)])
def test_groups_are_the_best_or_say_how_far_off_they_can_be(n_classes, least, objective):
    rng = np.random.default_rng(0)
    for _ in range(8):
        labels, y = rng.integers(0, 6, 60), rng.integers(0, n_classes, 60)
        counts = pd.crosstab(labels, y).to_numpy()
        tables = (np.eye(3)[:, groups] @ counts for groups in product(range(3), repeat=6))
        scores = [
            oracles.score(t, objective)
            for t in tables
            if t[t.any(axis=1)].sum(axis=1).min() >= least
        ]
        best = max(scores) if objective == "cami" else min(scores)
        bins = LPDiscretizer(objective, 3, group_labels=True, min_interval_size=least)
        row = bins.fit(pd.DataFrame({"x": pd.Categorical(labels)}), y).summary().loc["x"]
        assert abs(best - bins.scores_["x"]) <= row["gap"] + 1e-12
        assert row["exact"] == (n_classes == 2) or least
        assert bins.table("x")["count"].min() >= least


def test_groups_pay_for_the_ways_to_split_their_labels():
    table = np.array([[3.0, 1], [1, 4], [2, 2]])
    ways = {
        frozenset(frozenset(np.flatnonzero(np.equal(each, g))) for g in set(each))
        for each in product(range(3), repeat=6)
    }
    assert modl(table, 6) - modl(table) == pytest.approx(math.log(len(ways) / math.comb(15, 2)))


@pytest.mark.parametrize("rule", ["auto", "joint"])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_identifiers_end_as_one_group_and_a_real_signal_does_not(rule, n_classes):
    y = np.random.default_rng(0).integers(0, n_classes, 600)
    table = pd.DataFrame({"name": [f"n{at}" for at in range(600)]})
    table["kind"] = [f"k{2 * (at % 5) + (label == 0)}" for at, label in enumerate(y)]
    bins = LPDiscretizer(n_intervals=rule, group_labels=list(table), min_label_size=0).fit(table, y)
    assert bins.table("name")["label"].tolist() == ["All"]
    assert set(bins.table("kind")["label"]) == {"k0|k2|k4|k6|k8", "k1|k3|k5|k7|k9"}


def test_an_unseen_label_follows_unseen():
    bins = LPDiscretizer(group_labels=["site"], encode="interval", **OPTIONS)
    later = X[:1].assign(site="z")
    with pytest.raises(InputError, match="unseen in training"):
        bins.fit(X, Y).transform(later)
    with pytest.warns(UserWarning, match="no value matches"):
        assert bins.set_params(unseen="missing").transform(later)["site"].item() == "Missing"


def test_under_joint_the_special_and_missing_bins_vote():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 400)
    table = pd.DataFrame({"code": np.where(y, -9, np.nan), "weak": rng.normal(y)})
    fitted = (
        LPDiscretizer(n_intervals="joint", **each)
        for each in ({}, {"special_values": [-9], "missing_bin": True})
    )
    assert [bool(each.fit(table, y).cuts_["weak"]) for each in fitted] == [True, False]


def test_a_dynamic_tree_names_the_bins_that_lie_beyond_the_intervals():
    tree = J48Classifier(discretizer=LPDiscretizer(**OPTIONS), unpruned=True).fit(X[["months"]], Y)
    assert "months <= 5.5 and != -9 and != -8: good (4.0)" in tree.to_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encode": "woe"}, "needs two classes"),
        ({"pos_label": "Iris-setosa"}, "needs two classes"),
        ({"pos_label": "rose"}, "pos_label must be one of"),
        ({"group_labels": ["petalwidth"]}, "nominal attributes are none"),
        ({"special_values": [np.nan]}, "finite"),
        ({"trend": "up"}, "trend must be one of"),
        ({"missing_bin": "yes"}, "True or False"),
    ],
)
def test_what_makes_no_sense_is_refused(options, message, iris):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(**options).fit(iris.X, iris.y)


def test_the_picture():
    ax = plot_bins(LPDiscretizer(**OPTIONS).fit(X, Y), "months", ax=Figure().subplots())
    assert [bar.get_height() for bar in ax.patches] == [4, 0, 1, 0, 1, 0, 3, 2, 0, 0]
    assert ax.figure.axes[1].lines[0].get_ydata().tolist() == [0, 100]


def test_the_command_shows_the_same_from_rows_and_from_saved_cuts(lpdisc, tmp_path):
    rows, cuts = tmp_path / "loans.csv", tmp_path / "cuts.json"
    X.assign(y=Y).to_csv(rows, index=False)
    flags = "--intervals 2 --special-values months=-9,-8 --missing-bin --pos-label bad --group site"
    printed = lpdisc("bins", rows, *flags.split(), "--trend", "monotone", "--save-cuts", cuts).out
    assert printed == lpdisc("bins", cuts, "--plot", tmp_path / "bins.png").out
    assert "The event is 'bad'" in printed
    table = json.loads(lpdisc("bins", cuts, "--attribute", "site", "--format", "json").out)
    assert [row["members"] for row in table] == [["a", "b"], ["c", "d"], []]
