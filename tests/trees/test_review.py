"""A tree on later rows, and a pruned one, against scikit-learn, SciPy and Weka."""

import pickle
import sqlite3
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, ks_2samp
from sklearn import metrics
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    SizeSearch,
    plot_tree,
    to_weka,
)
from tests.support import IRIS, weka_distributions, weka_load
from tests.trees.distilling.loan_tables import loans
from tests.trees.distilling.test_constraints import TREND, patients, worst_step_against
from tests.trees.exported import awkward_table

KINDS = {
    "raw": lambda: J48Classifier(min_num_obj=10),
    "binned": lambda: J48Classifier("cami", discretizer=LPDiscretizer(), mode="static"),
    "distilled": DistilledJ48,
    "costs": lambda: DistilledJ48(costs={"bad": 4}),
}
every_kind = pytest.mark.parametrize("kind", KINDS)


@cache
def fitted(kind):
    return KINDS[kind]().fit(*loans(0))


@every_kind
def test_the_rules_count_the_rows_that_apply_gives_them(kind):
    tree = fitted(kind)
    X, y = loans(1, 150)
    rules, leaves = tree.rules(X, y), tree.apply(X)
    assert rules["rule"][leaves].tolist() == tree.explain(X).tolist()
    assert rules[["rule", "predicted", "p(bad)"]].equals(
        tree.rules()[["rule", "predicted", "p(bad)"]]
    )
    for leaf, rule in rules.iterrows():
        own = y[leaves == leaf]
        assert (rule["count"], rule["errors"]) == (len(own), (own != rule["predicted"]).sum())
        if len(own):
            low, high = binomtest((own == "bad").sum(), len(own)).proportion_ci(method="wilson")
            assert rule[["observed", "low", "high"]].tolist() == pytest.approx(
                [(own == "bad").mean(), low, high]
            )
            assert (rule["verdict"] == "held") == (low <= rule["p(bad)"] <= high)


def test_a_rule_says_which_way_it_missed_or_that_no_row_came():
    X = pd.DataFrame({"x": np.arange(400) // 100})
    y = np.arange(400) % 100 < np.array([10, 80, 20, 90])[X.x]
    tree = J48Classifier().fit(X, y)
    later = np.arange(300) % 100 < np.array([40, 80, 2])[X.x[:300]]
    rules = tree.rules(X[:300], later)
    assert rules["verdict"].tolist() == ["higher", "held", "lower", "no rows"]
    assert rules.loc[3, "count"] == 0 and rules.loc[3, ["observed", "low", "high"]].isna().all()


def test_of_more_classes_the_interval_is_of_the_predicted_one(iris):
    rules = J48Classifier().fit(iris.X, iris.y).rules(iris.X, iris.y)
    assert rules["observed"].tolist() == pytest.approx(
        (1 - rules["errors"] / rules["count"]).tolist()
    )
    assert set(rules["verdict"]) == {"held"}


def test_without_outcomes_rows_are_only_counted():
    tree = fitted("distilled")
    X, y = loans(1)
    assert tree.rules(X)["count"].equals(tree.rules(X, y)["count"])
    assert tree.rules(X)[["errors", "observed", "low"]].isna().all(axis=None)
    assert tree.evaluate(X).dropna().to_dict() == {"psi": tree.evaluate(X, y)["psi"]}
    with pytest.raises(InputError, match="give X too"):
        tree.rules(y=y)
    with pytest.raises(InputError, match="has a label other than training's"):
        tree.rules(X, np.where(y == "bad", "worse", y))


def test_rows_without_an_outcome_are_left_out():
    tree = fitted("raw")
    X, y = loans(1)
    assert tree.rules(X, [*y[:600], *[None] * 300]).equals(tree.rules(X[:600], y[:600]))


def test_weights_count_as_in_a_cards_table():
    tree, card = fitted("distilled"), Scorecard().fit(*loans(0))
    X, y = loans(1)
    counts = np.random.default_rng(0).integers(0, 4, len(X))
    repeated = X.loc[X.index.repeat(counts)], y.repeat(counts)
    pd.testing.assert_frame_equal(tree.rules(X, y, counts), tree.rules(*repeated))
    pd.testing.assert_series_equal(tree.evaluate(X, y, counts), tree.evaluate(*repeated))

    survey = np.random.default_rng(0).uniform(100, 900, len(X))
    rules, table = tree.rules(X, y, survey), card.table(X, y, survey)
    assert rules["count"].sum() == pytest.approx(table["count"][0])
    assert rules.attrs["counts"] == table.attrs["counts"] == "weights"
    assert rules["low"].tolist() == pytest.approx(tree.rules(X, y, survey / 1e6)["low"].tolist())
    widths = [(own["high"] - own["low"]).mean() for own in (tree.rules(X, y), rules)]
    assert 1 < widths[1] / widths[0] < 1.2

    with pytest.raises(InputError, match="relative_weights"):
        tree.rules(X, y, counts * 50)
    told = pickle.loads(pickle.dumps(tree)).set_params(relative_weights=False)
    assert told.rules(X, y, counts * 50).attrs["counts"] == "rows"


@every_kind
def test_the_figures_are_scikit_learns(kind):
    tree = fitted(kind)
    X, y = loans(1)
    risks, is_bad = tree.predict_proba(X)[:, 0], y == "bad"
    is_wrong = tree.predict(X) != y
    expected = {
        "auc": metrics.roc_auc_score(is_bad, risks),
        "ks": ks_2samp(risks[is_bad], risks[~is_bad]).statistic,
        "brier": metrics.brier_score_loss(is_bad, risks),
        "log_loss": metrics.log_loss(y, tree.predict_proba(X)),
        "accuracy": 1 - is_wrong.mean(),
    }
    if kind == "costs":
        expected["cost"] = (is_wrong * np.where(is_bad, 4, 1)).mean()
    figures = tree.evaluate(X, y)
    assert figures[list(expected)].to_dict() == pytest.approx(expected)
    assert figures.index[:6].equals(Scorecard().fit(X, y).evaluate(X, y).index)


def test_the_figures_of_three_classes():
    tree = J48Classifier(min_num_obj=15).fit(*awkward_table(0))
    X, y = awkward_table(1, 500)
    shares = tree.predict_proba(X)
    expected = {
        "auc": metrics.roc_auc_score(y, shares, multi_class="ovr", average="weighted"),
        "brier": ((shares - (y[:, None] == tree.classes_)) ** 2).sum(axis=1).mean(),
        "log_loss": metrics.log_loss(y, shares),
    }
    assert tree.evaluate(X, y)[list(expected)].to_dict() == pytest.approx(expected)


@every_kind
def test_the_training_rows_have_not_shifted_although_some_are_shared(kind):
    tree = fitted(kind)
    X, _ = loans(0)
    assert tree.evaluate(X)["psi"] < 1e-3
    assert tree.evaluate(X.assign(ratio=X.ratio + 1))["psi"] > 0.25


def test_the_stability_index_is_that_of_the_leaves_shares():
    tree = fitted("distilled")
    X, _ = loans(1, 5000)
    old, new = tree.rules()["count"] / 900, np.bincount(tree.apply(X)) / 5000
    assert tree.evaluate(X)["psi"] == pytest.approx((new - old) @ np.log(new / old))


def test_behind_a_discretizer_and_after_a_search(iris, tmp_path):
    cutter, tree = make_pipeline(LPDiscretizer(), J48Classifier()).fit(iris.X, iris.y)
    assert tree.pruned(2).rules(cutter.transform(iris.X), iris.y)["count"].tolist() == [50, 100]
    search = SizeSearch(budget=2).fit(iris.X, iris.y)
    assert search.evaluate(iris.X, iris.y)["accuracy"] == search.score(iris.X, iris.y)
    assert search.pruned([0]).n_leaves_ == 1


def printed_branches(tree):
    return [line.partition(":")[0] for line in tree.to_text().split("\n\n")[1].splitlines()]


@every_kind
def test_pruning_takes_out_just_the_lines_below_those_nodes(kind):
    tree = fitted(kind)
    lines = printed_branches(tree)
    depths = [line.count("|   ") for line in lines]
    tops = [at for at in range(len(lines) - 1) if depths[at] == 1 and depths[at + 1] == 2][:2]
    ends = [
        next(at for at, depth in enumerate([*depths, 0]) if at > top and depth <= 1) for top in tops
    ]
    kept = [
        line
        for at, line in enumerate(lines)
        if not any(top < at < end for top, end in zip(tops, ends, strict=True))
    ]
    smaller = tree.pruned([top + 1 for top in tops])
    assert printed_branches(smaller) == kept and len(kept) < len(lines)
    assert printed_branches(tree) == lines
    assert smaller.tree_size_ == len(kept) + 1
    assert smaller.rules()["count"].sum() == pytest.approx(900)


@every_kind
@pytest.mark.parametrize("suffix", [".json", ".model"])
def test_a_pruned_tree_is_like_any_other(kind, suffix, tmp_path):
    tree = fitted(kind).pruned([1])
    X, _ = loans(1)
    expected = tree.predict_proba(X)
    assert not np.allclose(expected, fitted(kind).predict_proba(X))
    tree.save(path := tmp_path / f"tree{suffix}")
    for other in (type(tree).load(path), pickle.loads(pickle.dumps(tree))):
        assert other.to_text() == tree.to_text()
        np.testing.assert_array_equal(other.predict_proba(X), expected)
    X.to_sql("loans", database := sqlite3.connect(":memory:"))
    np.testing.assert_allclose(pd.read_sql(tree.to_sql("loans"), database).iloc[:, 1:], expected)
    database.close()


@pytest.mark.parametrize("tree", [J48Classifier(), KINDS["binned"](), DistilledJ48()])
def test_weka_gets_the_pruned_tree(tree, iris):
    tree = tree.fit(iris.X, iris.y)
    tree = tree.pruned(range(1, tree.tree_size_))
    in_weka = weka_distributions(to_weka(tree).jobject, weka_load(IRIS))
    np.testing.assert_allclose(in_weka, tree.predict_proba(iris.X))


def test_a_new_leaf_of_j48_has_the_shares_of_its_rows(iris):
    rules = J48Classifier().fit(iris.X, iris.y).pruned([3]).rules()
    assert rules.loc[1, ["count", "errors"]].tolist() == [54, 5]
    assert rules.loc[1, "p(Iris-virginica)"] == pytest.approx(5 / 54)


def test_pruning_keeps_a_trend():
    tree = DistilledJ48(trend=TREND).fit(*patients(0, 4000))
    for node in range(tree.tree_size_):
        assert worst_step_against(tree.pruned(node), TREND) < 1e-15


def test_a_pruned_tree_forgets_the_labels_that_it_no_longer_tests(tmp_path):
    X, y = loans(0)
    X["region"] = "secret " + X["region"]
    for tree in (J48Classifier().fit(X, y), DistilledJ48().fit(X, y)):
        tree.pruned(0).save(tmp_path / "tree.model")
        assert "secret" in tree.to_text()
        assert b"secret" not in (tmp_path / "tree.model").read_bytes()


@pytest.mark.parametrize("node", [-1, 10_000, 1.5, "1"])
def test_only_a_node_can_be_pruned(node):
    with pytest.raises(InputError, match="a node must be a whole number from 0 to"):
        fitted("raw").pruned([node])


def test_the_picture_shows_the_numbers_on_request(iris):
    tree = J48Classifier().fit(iris.X, iris.y).pruned([3])
    texts = [text.get_text().split("\n")[0] for text in plot_tree(tree, node_ids=True).texts]
    numbers = ["node 0", "node 1, leaf 0", "node 2", "node 3, leaf 1", "node 4, leaf 2"]
    assert [text for text in texts if text.startswith("node")] == numbers
    assert not any("node" in text.get_text() for text in plot_tree(tree).texts)
