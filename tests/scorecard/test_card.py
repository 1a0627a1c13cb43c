import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn import metrics
from threadpoolctl import threadpool_limits

from pyweka_lpdisc import InputError, LPDiscretizer, Scorecard, ScorecardRegressor, compare, study
from tests.databases import plain_rows
from tests.scorecard.loans import LATER, LATER_RISK, LATER_Y, ODD, OPTIONS, RISK, X, Y
from tests.support import FIXTURES, run_python


@pytest.fixture(scope="module")
def card():
    return Scorecard(pos_label="bad", **OPTIONS).fit(X, Y)


@pytest.fixture(scope="module")
def regressor():
    return ScorecardRegressor(**OPTIONS).fit(X, 1000 * RISK)


def by_hand(table, row):
    """Each attribute's points, from the printed table alone."""

    def fits(label, value):
        if pd.isna(value) or value == -9:
            return label == ("Missing" if pd.isna(value) else "not asked")
        if ends := re.fullmatch(r"\((-inf|[\d.]+)-(inf|[\d.]+)[\])]", label):
            return float(ends[1]) < value <= float(ends[2])
        return value in label.split("|")

    found = dict.fromkeys(table["attribute"][1:], 0)
    return found | {
        line[1]: line[-1] for line in table[1:].itertuples() if fits(line.label, row[line[1]])
    }


def test_the_printed_table_is_the_model(card):
    table, rows = card.table(), LATER[:300]
    parts = pd.DataFrame([by_hand(table, row) for _, row in rows.iterrows()])
    totals = table["points"][0] + parts.sum(axis="columns")
    assert card.points(rows).tolist() == totals.tolist()
    odds = 50 * 2 ** ((totals.to_numpy() - 600) / 20)
    assert card.predict_proba(rows) == pytest.approx(np.c_[1 / (1 + odds), odds / (1 + odds)])
    lost = table[table["count"] > 0][1:].groupby("attribute", sort=False)["points"].max() - parts
    expected = [
        list(row[row > 0].sort_values(ascending=False, kind="stable").index[:2])
        for _, row in lost.iterrows()
    ]
    assert [list(filter(None, row)) for row in card.reasons(rows, 2).to_numpy()] == expected


def test_it_finds_the_truth(card, regressor):
    best = metrics.roc_auc_score(LATER_Y == "bad", LATER_RISK)
    assert card.evaluate(LATER, LATER_Y)["auc"] > best - 0.025
    assert regressor.score(LATER, 1000 * LATER_RISK) > 0.93
    assert card.dropped_ == {"flat": "it has one value"}
    ages = card.table().query("attribute == 'age'")["points"][:-1].tolist()
    assert ages[0] < max(ages) > ages[-1]


def test_the_figures_are_those_of_scikit_learn_and_scipy(card, regressor):
    weights, event = 1 + np.arange(1500) % 3, LATER_Y == "bad"
    chance, points = card.predict_proba(LATER)[:, 0], card.points(LATER)
    auc = metrics.roc_auc_score(event, chance, sample_weight=weights)
    ks = ks_2samp(*(points[rows].repeat(weights[rows]) for rows in (event, ~event))).statistic
    losses = [
        f(event, chance, sample_weight=weights)
        for f in (metrics.brier_score_loss, metrics.log_loss)
    ]
    edges = np.unique(np.quantile(card.points(X), np.arange(1, 10) / 10, method="inverted_cdf"))
    old = np.bincount(edges.searchsorted(card.points(X))) / 3000
    new = np.bincount(edges.searchsorted(points), weights) / 3000
    expected = [auc, 2 * auc - 1, ks, *losses, (new - old) @ np.log(new / old)]
    assert card.evaluate(LATER, LATER_Y, weights).tolist() == pytest.approx(expected)
    assert card.evaluate(LATER).dropna().index.tolist() == ["psi"]
    pair = 1000 * LATER_RISK, regressor.predict(LATER)
    expected = [
        f(*pair)
        for f in (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    ]
    assert regressor.evaluate(LATER, pair[0])[:3].tolist() == pytest.approx(expected)


def test_sql(card, regressor, database):
    types = {"id": "INT"} | dict.fromkeys(X, "DOUBLE") | {ODD: "TEXT"}
    database.load("loans", types, plain_rows(LATER[:200].reset_index()))
    names, rows = database.select(card.to_sql("loans", database.dialect, keep="id") + " ORDER BY 1")
    assert (names, [row[1] for row in rows]) == (
        ["id", "points", "probability"],
        card.points(LATER[:200]).tolist(),
    )
    assert [row[2] for row in rows] == pytest.approx(
        card.predict_proba(LATER[:200])[:, 0], rel=1e-12
    )
    _, rows = database.select(
        regressor.to_sql("loans", database.dialect, keep="id") + " ORDER BY 1"
    )
    assert [row[1] for row in rows] == pytest.approx(regressor.predict(LATER[:200]), rel=1e-12)


def test_large_amounts_add_up_in_sql(database):
    flags = pd.DataFrame({"a": [0, 0, 1, 1] * 25, "b": [0, 1] * 50})
    large = ScorecardRegressor().fit(flags, 3e9 * (flags["a"] + flags["b"] - 1))
    database.load("flags", dict.fromkeys(flags, "INT"), plain_rows(flags[:4]))
    _, rows = database.select(large.to_sql("flags", database.dialect) + " ORDER BY 1")
    assert [row[0] for row in rows] == sorted(large.predict(flags[:4]))


def test_a_card_and_cuts_are_not_called_damaged_when_mixed_up():
    with pytest.raises(InputError, match="holds a scorecard, and not saved cuts"):
        LPDiscretizer.load(FIXTURES / "scorecard-version-1.json")
    with pytest.raises(InputError, match="holds saved cuts, and not a scorecard"):
        Scorecard.load(FIXTURES / "cuts-version-3.json")


def test_a_saved_card_is_the_same_card(card, regressor, tmp_path):
    for own in (card, regressor):
        own.save(path := tmp_path / "card.json")
        loaded = type(own).load(path)
        assert loaded.table().equals(own.table()) and loaded.get_params() == own.get_params()
        assert loaded.predict(LATER).tolist() == own.predict(LATER).tolist()
        assert loaded.evaluate(LATER).equals(own.evaluate(LATER))
    with pytest.raises(InputError, match=r"use ScorecardRegressor\.load"):
        Scorecard.load(path)


def test_version_1_loads_for_good():
    rows = pd.DataFrame({"dose": [1, 8, -9, None], "site": ["north", "south", "west", None]})
    card = Scorecard.load(FIXTURES / "scorecard-version-1.json")
    assert card.points(rows).tolist() == [461, 593, 529, 515]
    assert (card.pos_label_, card.classes_.tolist()) == (0, [0, 1])


@pytest.mark.parametrize(
    "change", [{"base": 0.5}, {"points": {"dose": [1]}}, {"training": []}, {"options": {}}]
)
def test_a_damaged_card_is_refused(change, write):
    content = json.loads((FIXTURES / "scorecard-version-1.json").read_text()) | change
    with pytest.raises(InputError, match="is damaged"):
        Scorecard.load(write(json.dumps(content), "card.json"))


def test_row_order_threads_and_weights_for_repeats_change_nothing(card, regressor):
    order, repeats = np.random.default_rng(0).permutation(3000), np.arange(3000) % 3
    with threadpool_limits(1):
        assert (
            Scorecard(**card.get_params()).fit(X.iloc[order], Y[order]).table().equals(card.table())
        )
        again = ScorecardRegressor(**OPTIONS).fit(X.iloc[order], 1000 * RISK[order])
    assert again.table()["amount"].equals(regressor.table()["amount"])
    weighted, rows = Scorecard().fit(X, Y, repeats), X.index.repeat(repeats)
    assert weighted.table().equals(Scorecard().fit(X.loc[rows], Y[rows]).table())


@pytest.mark.parametrize("trend", ["increasing", "decreasing", "peak"])
@pytest.mark.parametrize(
    "stated", [{}, {"fixed_bins": {"age": [30, 50, 70]}}, {"forced_cuts": {"age": [45]}}]
)
def test_a_trend_holds_in_the_points_whatever_is_stated(trend, stated):
    card = Scorecard(pos_label="bad", trend={"age": trend}, **stated).fit(X, Y)
    risk = -np.diff(card.table().query("attribute == 'age'")["points"][:-1])
    signs = "".join("+" if step > 0 else "-" for step in risk if step)
    assert re.fullmatch(
        {"increasing": r"\++", "decreasing": "-+", "peak": r"\++-*|-+"}[trend], signs
    )
    assert {*next(iter(stated.values()), {"age": []})["age"]} <= {*card.bins_["age"]}


def test_the_analyst_can_overrule_it(card):
    fixed = card.bins_ | {"income": [20_000], "flat": []}
    again = Scorecard(pos_label="bad", fixed_bins=fixed, **OPTIONS).fit(X, Y)
    assert again.bins_ == fixed
    rounder = Scorecard(resolution={"age": 5}, min_interval_size=0.1, bin_cost=2).fit(X, Y)
    assert not np.any(np.array(rounder.bins_["age"]) % 5) and len(rounder.table()) < len(
        card.table()
    )
    assert rounder.table().query("attribute == 'age'")["count"][:-1].min() >= 300


@pytest.mark.filterwarnings("ignore:.*looks like a leak")
def test_hard_cases():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(10_000, 3))
    separable = Scorecard().fit(x[:500], x[:500, 0] > 0)
    assert separable.score(x, x[:, 0] > 0) > 0.99 and list(separable.bins_) == ["x0"]
    assert Scorecard().fit(x[:30], x[:30, 0] > 0).score(x, x[:, 0] > 0) > 0.85
    rare = np.argsort(np.argsort(x[:, 1] + x[:, 0])) < 20
    card = Scorecard().fit(x[:, 1:], rare)
    assert card.predict_proba(x[:, 1:])[:, 1].mean() == pytest.approx(0.002, rel=0.03)
    assert card.evaluate(x[:, 1:], rare)["auc"] > 0.9
    y = rng.logistic(x[:2000, 0]) > 0
    odd = pd.DataFrame(
        {
            "a": x[:2000, 0],
            "twin": x[:2000, 0],
            "name": [f"row {at % 1500}" for at in range(2000)],
            "gap": np.nan,
        }
    )
    twins, alone = Scorecard().fit(odd, y), Scorecard().fit(odd[["a"]], y)
    assert twins.predict_proba(odd) == pytest.approx(alone.predict_proba(odd[["a"]]), abs=0.12)
    assert twins.dropped_ == {"name": "its labels hardly repeat", "gap": "it has one value"}
    assert ScorecardRegressor().fit(x, np.full(10_000, 0.1)).predict(x[:1]) == pytest.approx(0.1)


@pytest.mark.parametrize("rows", [100, 3000])
def test_noise_gives_few_attributes(rows):
    rng = np.random.default_rng(rows)
    X, y = rng.normal(size=(rows, 20)), rng.random(rows)
    assert len(Scorecard().fit(X, y < 0.3).bins_) <= 2 >= len(ScorecardRegressor().fit(X, y).bins_)


@pytest.mark.parametrize(
    ("options", "shape", "y", "message"),
    [
        ({}, (6, 1), [0, 1, 2] * 2, "needs two classes, and 'class' has 3"),
        ({}, (6, 1), [0] * 6, "has one class"),
        ({}, (6, 501), [0, 1] * 3, "at most 500 attributes"),
        ({"pdo": 0}, (6, 1), [0, 1] * 3, "pdo must be from 1 to 1,000,000"),
        ({"base_points": 1e30}, (6, 1), [0, 1] * 3, "base_points must be from -1,000,000 to"),
    ],
)
def test_what_makes_no_sense_is_refused(options, shape, y, message):
    with pytest.raises(InputError, match=message):
        Scorecard(**options).fit(np.zeros(shape), y)


@pytest.mark.parametrize("scale", [1e-300, 1e200])
def test_amounts_whose_squares_fit_no_double_are_refused(scale):
    with pytest.raises(InputError, match="rescale"):
        ScorecardRegressor().fit(X, RISK * scale)


def test_a_later_class_that_training_lacked_is_refused(card):
    with pytest.raises(InputError, match="a label other than training's 'bad', 'good'; correct"):
        card.evaluate(X[:3], ["bad", "late", "good"])


@pytest.mark.parametrize("own", [{"trend": {"age": "auto"}}, {"min_interval_size": {"age": 0.02}}])
def test_columns_that_a_dict_does_not_name_keep_the_default(own):
    assert Scorecard(**own).fit(X, Y).table().equals(Scorecard().fit(X, Y).table())


def test_it_stands_beside_wekas_learners_and_needs_no_jvm_itself():
    rows, logistic = (X[:900], Y[:900]), "weka.classifiers.functions.Logistic"
    folds = compare(*rows, methods={"logistic": logistic}, learner=Scorecard(), folds=3).folds
    compared = folds["auc"].groupby("method").mean()
    result = study(rows, [Scorecard(), logistic], ["raw"], folds=3, metric="auc")
    assert result.table().loc["raw"].tolist() == pytest.approx(
        compared[["raw", "logistic"]].tolist()
    )
    assert compared["raw"] > compared["logistic"] and result.results["model_size"].min() > 5
    code = """
        import sys, pyweka_lpdisc
        pyweka_lpdisc.Scorecard().fit([[1], [2]], [0, 1])
        print("jpype" in sys.modules)
    """
    assert run_python(code).stdout == "False\n"
