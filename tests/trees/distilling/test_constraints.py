"""Limits, trends and first splits, each checked on the finished tree by its public methods."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from pyweka_lpdisc import DistilledJ48, InputError, Scorecard
from pyweka_lpdisc.trees.distilling import steps
from pyweka_lpdisc.trees.trends import _isotonic

GRADES = ["low", "fair", "good", "high", "top"]
TREND = {"age": "increasing", "dose": "decreasing", "grade": "increasing"}


def patients(seed, n=1200, has_gaps=False):
    """The risk goes partly against every trend, and differently for each sex."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.integers(4, 18, n) * 5.0,
            "dose": random.integers(0, 8, n) / 2,
            "grade": pd.Categorical(random.choice(GRADES, n), GRADES, ordered=True),
            "sex": random.choice(["f", "m"], n),
            "site": random.choice(list("abcd"), n),
        }
    )
    X["dose"] = np.where(X.age > 55, X.dose.clip(upper=random.integers(0, 4, n)), X.dose)
    risk = X.age / 15 + 1.5 * np.sin(X.age / 6) - X.dose * np.where(X.sex == "f", 1, -0.4)
    risk += np.array([0, 2, 0.5, 3, 1.5])[X.grade.cat.codes] + 1.5 * X.site.isin(["a", "c"])
    y = np.where(random.logistic(risk) > 6, "yes", "no")
    for name in ("age", "site") if has_gaps else ():
        X[name] = X[name].mask(random.random(n) < np.where(y == "yes", 0.25, 0.08))
    return X, y


VALUES = {
    "age": [*np.arange(15, 95, 5.0), np.nan],
    "dose": [*np.arange(0, 4, 0.5), np.nan],
    "grade": [*GRADES, None],
    "sex": ["f", "m", None],
    "site": [*"abcd", None],
}
EVERY_ROW = pd.DataFrame(product(*VALUES.values()), columns=list(VALUES))


def worst_step_against(tree, trend):
    """Over every possible row, with and without each of its other values."""
    risks = tree.predict_proba(EVERY_ROW)[:, 1].reshape([len(own) for own in VALUES.values()])
    worst = 0
    for name, word in trend.items():
        known = np.moveaxis(risks, list(VALUES).index(name), 0)[:-1]
        worst = max(worst, (np.diff(known, axis=0) * (-1 if word == "increasing" else 1)).max())
    return worst


def paths(tree):
    """For each leaf, the printed branches that lead to it."""
    path = []
    for line in tree.to_text().split("\n\n")[1].splitlines():
        path[line.count("|   ") :] = [line.replace("|   ", "").partition(":")[0]]
        if ":" in line:
            yield list(path)


def leaf_sizes(tree, X, weights=None):
    return pd.Series(1 if weights is None else weights, X.index).groupby(tree.explain(X)).sum()


def assert_grades_in_order(tree):
    leaves = tree.explain(EVERY_ROW.dropna())
    for _, grades in EVERY_ROW.dropna()["grade"].map(GRADES.index).groupby(leaves):
        assert grades.nunique() == grades.max() - grades.min() + 1


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_constraints_holds(seed):
    random = np.random.default_rng(seed)
    X, y = patients(seed, has_gaps=seed % 2)
    firsts = [{}, {"sex": None}, {"sex": None, "age": 62}, {"dose": None, "grade": "good"}]
    choices = {
        "max_depth": [None, 2, 3, 5],
        "min_leaf_size": [None, 12, 60, 0.07],
        "max_leaves": [None, 4, 7],
        "costs": [None, {"yes": 5}],
        "trend": [None, TREND, TREND, {"age": "decreasing"}],
        "first_splits": firsts,
    }
    options = {name: values[random.integers(len(values))] for name, values in choices.items()}
    tree = DistilledJ48(**options).fit(X, y)

    assert 1 < tree.n_leaves_ <= (options["max_leaves"] or np.inf)
    least = options["min_leaf_size"] or 1
    assert leaf_sizes(tree, X).min() >= (least * len(X) if least < 1 else least)
    assert leaf_sizes(tree, X).size == tree.n_leaves_
    for path in paths(tree):
        assert len(path) <= (options["max_depth"] or np.inf)
        assert len(path) >= len(options["first_splits"])
        for branch, (name, cut) in zip(path, options["first_splits"].items(), strict=False):
            assert branch.split()[0] == name
            assert cut != 62 or branch.split()[2] == "62"
    assert worst_step_against(tree, options["trend"] or {}) < 1e-15
    assert_grades_in_order(tree)


@pytest.mark.parametrize("has_gaps", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_large_tree_keeps_trends_that_a_free_one_breaks(seed, has_gaps):
    X, y = patients(seed, 4000, has_gaps)
    free, kept = DistilledJ48().fit(X, y), DistilledJ48(trend=TREND).fit(X, y)
    assert worst_step_against(free, TREND) > 0.1
    assert worst_step_against(kept, TREND) < 1e-15
    assert kept.n_leaves_ > 15
    assert kept.predict_proba(X)[:, 1].mean() == pytest.approx((y == "yes").mean(), abs=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_pooling_is_the_least_squares_fit_under_the_order(seed):
    random = np.random.default_rng(seed)
    risks, weights = random.random(12), random.uniform(0.01, 1, 12)
    pairs = np.unique(np.sort([random.choice(12, 2, replace=False) for _ in range(20)]), axis=0)
    ours = _isotonic(risks, weights, pairs)
    assert (ours[pairs[:, 0]] <= ours[pairs[:, 1]]).all()
    in_order = {"type": "ineq", "fun": lambda p: p[pairs[:, 1]] - p[pairs[:, 0]]}
    best = minimize(lambda p: weights @ (p - risks) ** 2, risks, constraints=in_order, tol=1e-14)
    assert ours == pytest.approx(best.x, abs=1e-5)


def test_a_trend_against_the_data_leaves_the_depth_to_other_columns():
    X, y = patients(0, 3000)
    tree = DistilledJ48(max_depth=1, trend={"age": "decreasing"}).fit(X, y)
    assert next(paths(DistilledJ48(max_depth=1).fit(X, y)))[0].startswith("age")
    assert [path[0].split()[0] != "age" for path in paths(tree)] == [True, True]


def test_one_word_is_the_trend_of_every_column_that_has_an_order():
    X, y = patients(1)
    tree = DistilledJ48(trend={"*": "increasing", "dose": None}).fit(X, y)
    assert worst_step_against(tree, {"age": "increasing", "grade": "increasing"}) < 1e-15
    assert worst_step_against(tree, {"dose": "increasing"}) > 0.05


@pytest.mark.parametrize("pos_label", [None, "well"])
def test_the_event_is_the_scorecards_under_weights_that_balance_the_classes(pos_label, tmp_path):
    X, y = patients(2)
    y = pd.Series(np.where(y == "yes", "ill", "well"))
    weights = 1 / y.map(y.value_counts())
    event = Scorecard(pos_label=pos_label).fit(X, y, weights).table().attrs["event"]
    tree = DistilledJ48(trend={"age": "increasing"}, pos_label=pos_label).fit(X, y, weights)
    tree.save(tmp_path / "tree.json")
    assert f"p({event})" in DistilledJ48.load(tmp_path / "tree.json").to_text()
    assert (
        worst_step_against(tree, {"age": "increasing" if event == "well" else "decreasing"}) < 1e-15
    )


def test_an_order_is_kept_only_if_the_category_has_one():
    X, y = patients(3, 3000)
    assert_grades_in_order(DistilledJ48().fit(X, y))
    with pytest.raises(AssertionError):
        assert_grades_in_order(DistilledJ48().fit(X.assign(grade=X.grade.cat.as_unordered()), y))


def test_weights_that_count_rows_count_towards_a_leafs_size():
    X, y = patients(4, 600)
    weights = np.random.default_rng(0).integers(1, 5, len(X))
    tree = DistilledJ48(min_leaf_size=90).fit(X, y, weights)
    repeated = DistilledJ48(min_leaf_size=90).fit(X.loc[X.index.repeat(weights)], y.repeat(weights))
    assert tree.to_text() == repeated.to_text()
    assert leaf_sizes(tree, X).min() < 90 <= leaf_sizes(tree, X, weights).min()


def test_under_relative_weights_a_number_is_of_rows_and_a_share_of_weight():
    X, y = patients(5)
    weights = np.where(y == "yes", 7.5, 0.5)
    assert leaf_sizes(DistilledJ48(min_leaf_size=80).fit(X, y, weights), X).min() >= 80
    by_share = DistilledJ48(min_leaf_size=0.1).fit(X, y, weights)
    assert leaf_sizes(by_share, X, weights).min() >= 0.1 * weights.sum()


@pytest.mark.parametrize("seed", range(6))
def test_the_size_holds_for_all_rows_if_the_search_sees_a_sample(seed, monkeypatch):
    monkeypatch.setattr(steps, "_MOST_REAL_ROWS", 500)
    X, y = patients(seed, 5000)
    sizes = leaf_sizes(DistilledJ48(min_leaf_size=300).fit(X, y), X)
    assert 300 <= sizes.min() < 600


def test_first_splits_are_asked_even_if_nothing_can_be_learned():
    X, _ = patients(6)
    y = np.random.default_rng(0).integers(0, 2, len(X))
    tree = DistilledJ48(first_splits={"site": ["a", "d"], "age": 62.5}).fit(X, y)
    assert tree.rules()["rule"].tolist() == [
        f"site in {{{sites}}} and age {sign} 62.5"
        for sites in ("a, d", "b, c")
        for sign in ("<=", ">")
    ]


@pytest.mark.parametrize("word", ["increasing", "decreasing"])
def test_first_splits_with_a_trend_survive_rates_that_are_exactly_equal(word):
    X = pd.DataFrame(product(range(6), range(6), range(3)), columns=["a", "b", "c"])
    tree = DistilledJ48(first_splits=["a", "b"], trend=word).fit(X[["a", "b"]], X.c == 0)
    assert [len(path) for path in paths(tree)] == [2] * 4


def test_a_free_cut_gives_way_to_the_splits_below_it():
    x = np.arange(400.0)
    X = pd.DataFrame({"x": x, "z": np.where(x < 60, 0, x % 2)})
    tree = DistilledJ48(first_splits=["x", "z"], min_leaf_size=30).fit(X, x < 50)
    assert [path[1].split()[0] for path in paths(tree)] == ["z"] * tree.n_leaves_
    assert leaf_sizes(tree, X).min() >= 30


def test_two_free_cuts_find_four_nearly_equal_leaves():
    X, y = patients(0)
    tree = DistilledJ48(first_splits=["age", "dose"], min_leaf_size=0.2).fit(X, y)
    assert leaf_sizes(tree, X).between(240, 480).tolist() == [True] * 4


def test_a_cut_stops_where_its_leaf_is_just_large_enough():
    x = np.arange(1.0, 401)
    tree = DistilledJ48(min_leaf_size=100).fit(x[:, None], x <= 30)
    assert tree.rules()["rule"].tolist() == ["x0 <= 100", "x0 > 100"]


def test_a_date_takes_a_cut_and_a_trend():
    days = pd.date_range("2020-01-01", periods=400)
    X = pd.DataFrame({"day": days, "x": np.arange(400) % 7})
    tree = DistilledJ48(first_splits={"day": "2020-06-30"}, trend={"day": "increasing"})
    tree.fit(X, (days.month > 9) | (days.month == 3))
    assert next(paths(tree))[0] == "day <= 2020-06-30"
    assert (np.diff(tree.predict_proba(X.assign(x=1))[:, 1]) >= 0).all()


def test_a_first_split_may_be_on_the_least_telling_column_of_a_wide_table():
    X = np.random.default_rng(0).normal(size=(200, 300))
    X[:, 299] = np.arange(200) % 2
    tree = DistilledJ48(first_splits="x299").fit(X, X[:, 0] > 0)
    assert next(paths(tree))[0] == "x299 <= 0"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_depth": 0}, "max_depth must be a whole number"),
        ({"min_leaf_size": -1}, "min_leaf_size must not be negative"),
        ({"min_leaf_size": 401}, "asks for 401 rows in a leaf, and there are 400"),
        ({"trend": {"agee": "increasing"}}, "trend names 'agee', but the attributes are 'age'"),
        ({"trend": {"site": "increasing"}}, "labels have no order"),
        ({"trend": {"age": "peak"}}, "'increasing', 'decreasing', not 'peak'"),
        ({"trend": ["age"]}, "a tree's trend must be one of"),
        ({"pos_label": "maybe"}, "pos_label must be one of"),
        ({"first_splits": 3}, "first_splits must be a dict"),
        ({"first_splits": {"Sex": None}}, "first_splits names 'Sex'"),
        ({"first_splits": {"age": 200}}, "no row has 'age' > 200"),
        ({"first_splits": {"age": "old"}}, "the cut of 'age' in first_splits must be a finite"),
        ({"first_splits": {"site": "z"}}, "its labels are 'a', 'b'"),
        ({"first_splits": {"grade": ["low", "top"]}}, "just the label to cut after"),
        ({"first_splits": ["sex", "age"], "max_depth": 1}, "need max_depth to be 2 or more"),
        ({"first_splits": ["sex", "age"], "max_leaves": 3}, "need max_leaves to be 4 or more"),
        ({"first_splits": ["sex", "age"], "min_leaf_size": 0.3}, "each of the 4 leaves"),
        ({"first_splits": {"age": 20}, "min_leaf_size": 100}, "no split on 'age' was found"),
        ({"first_splits": ["sex", "pregnant"]}, "no split on 'pregnant'"),
        ({"first_splits": ["same"]}, "no split on 'same'"),
    ],
)
def test_constraints_that_cannot_be_met(options, message):
    X, y = patients(0, 400)
    X = X.assign(pregnant=(X.sex == "f") & (X.age < 40), same=1)
    with pytest.raises(InputError, match=message):
        DistilledJ48(**options).fit(X, y)


def test_a_trend_needs_two_classes():
    X, _ = patients(0, 400)
    with pytest.raises(InputError, match="needs two classes"):
        DistilledJ48(trend="increasing").fit(X, X.pop("site"))
