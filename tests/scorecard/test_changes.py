"""A reviewer's changes: no reversals, points by hand, and another event rate."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import brier_score_loss

from pyweka_lpdisc import InputError, Scorecard, ScorecardRegressor
from tests.databases import plain_rows
from tests.scorecard.loans import LATER, OPTIONS, RISK, X, Y, crowded, rows_of

CROWDED, EVENTS = crowded()


def reversed_attributes(card):
    """Those with any two bins whose points and rates are in opposite orders."""
    table = card.table()[1:].query("count > 0")
    is_points = "points" in table
    names = set()
    for name, rows in table.groupby("attribute"):
        risks = rows.iloc[:, -1].to_numpy() * (-1 if is_points else 1)
        rates = rows["event_rate" if is_points else "mean"].to_numpy()
        if ((risks[:, None] > risks) & (rates[:, None] < rates - 1e-9)).any():
            names.add(name)
    return names


def test_an_attribute_that_only_corrects_others_is_left_out():
    assert "proxy" in reversed_attributes(Scorecard().fit(CROWDED, EVENTS))
    card = Scorecard(allow_reversals=False).fit(CROWDED, EVENTS)
    assert not reversed_attributes(card)
    assert card.dropped_["proxy"] == "it runs against its own rates"
    without = Scorecard().fit(CROWDED.drop(columns="proxy"), EVENTS)
    later, y = crowded(seed=1)
    assert card.evaluate(later, y)["log_loss"] == pytest.approx(
        without.evaluate(later.drop(columns="proxy"), y)["log_loss"], abs=0.003
    )


@pytest.mark.parametrize("seed", range(12))
def test_no_bin_is_out_of_order_whatever_else_is_asked(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(600, 5)) + rng.normal(size=(600, 1)) * 1.5
    score = values @ rng.normal(size=5) / 2 + np.sin(values[:, 0])
    table = pd.DataFrame(values, columns=list("abcde")).mask(rng.random((600, 5)) < 0.04)
    table["d"] = table["d"].round().astype("category")
    table.loc[::15, "a"] = -9
    kind, y = [
        (Scorecard, rng.logistic(score) > 0),
        (ScorecardRegressor, rng.normal(score)),
        (ScorecardRegressor, rng.poisson(np.exp(score.clip(-3, 3) - 1))),
    ][seed % 3]
    options = [
        {},
        {"max_attributes": 3, "max_bins": 3},
        {"fixed_bins": {"b": [-2, -1, -0.8, 0, 1, 50]}},
        {"forced_cuts": {"c": [0, 0.1]}},
    ][seed % 4]
    card = kind(allow_reversals=False, special_values={"a": -9}, trend={"b": "monotone"}, **options)
    card.fit(table, y)
    assert card.bins_ and not reversed_attributes(card)
    steps = np.diff(rows_of(card, "b").iloc[:-1, -1])
    assert (steps >= 0).all() or (steps <= 0).all()


def test_points_by_hand_stay_and_the_rest_are_fitted_around_them():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.integers(0, 2, 20_000)})
    table["b"] = np.where(rng.random(20_000) < 0.8, table["a"], 1 - table["a"])
    y = rng.logistic(table["a"] + table["b"] - 2.5) > 0
    edits = {"fixed_bins": {"a": [0.5]}, "fixed_points": {"a": [70, 10, -5]}}
    card = Scorecard(**edits).fit(table, y)
    assert rows_of(card, "a")["points"].tolist() == [70, 10, -5]

    # With b's two values as the only parameters, each is one equation in one unknown.
    per_log_odds = 20 / np.log(2)
    offsets = np.where(table["a"], -10, -70) / per_log_odds
    grid = np.linspace(-3, 3, 1201)[:, None]
    best = []
    for is_in in (table["b"] == 0, table["b"] == 1):
        expected = (1 / (1 + np.exp(-grid - offsets[is_in]))).sum(axis=1)
        best.append(grid[np.abs(expected - y[is_in].sum()).argmin(), 0])
    gap = -np.diff(rows_of(card, "b")["points"][:2])[0]
    assert gap == pytest.approx((best[1] - best[0]) * per_log_odds, abs=1.5)
    assert gap < -np.diff(rows_of(Scorecard().fit(table, y), "b")["points"][:2])[0] - 10
    assert card.predict_proba(table)[:, 1].mean() == pytest.approx(y.mean(), rel=0.02)


@pytest.mark.parametrize(
    ("kind", "y"), [(Scorecard, Y), (ScorecardRegressor, RISK), (ScorecardRegressor, RISK.clip(0))]
)
def test_a_cards_own_points_change_nothing_and_others_keep_its_bins(kind, y):
    card = kind(**OPTIONS).fit(X, y)
    points = {name: rows_of(card, name).iloc[:, -1].tolist() for name in card.bins_}
    same = kind(**OPTIONS, fixed_bins=card.bins_, fixed_points=points).fit(X, y)
    assert same.table().equals(card.table())
    points["age"][0] += 3
    for edits in (points, {"age": points["age"]}):
        edited = kind(**OPTIONS, fixed_bins=card.bins_, fixed_points=edits).fit(X, y)
        assert edited.bins_ == card.bins_
        assert rows_of(edited, "age").iloc[:, -1].tolist() == points["age"]


def test_a_rule_that_refuses_a_few_rows_outright_leaves_the_rest_of_the_card():
    edits = {"fixed_bins": {"age": [18.5]}, "fixed_points": {"age": [-9999, 0, 0]}}
    card = Scorecard(**edits).fit(X, Y)
    assert card.points(X)[X["age"] == 18].max() < -9000
    assert card.evaluate(X[X["age"] > 18], Y[X["age"] > 18])["auc"] > 0.68


def test_recalibrating_moves_only_the_base():
    card = Scorecard().fit(X, Y)
    before = card.table()
    rare = card.recalibrated(0.03)
    assert card.table().equals(before) and card.event_rate is None
    assert rare.table()[1:].equals(before[1:])
    assert set(rare.points(LATER) - card.points(LATER)) == {rare.base_ - card.base_}

    def mean_chance(extra):
        return (1 / (1 + 50 * 2 ** ((rare.points(X) + extra - 600) / 20))).mean()

    assert mean_chance(0.5) <= 0.03 <= mean_chance(-0.5)
    figures = rare.evaluate(X, Y)
    assert figures["psi"] == 0 and rare.cutoffs().equals(rare.cutoffs(X, Y))
    brier = brier_score_loss(Y == "bad", rare.predict_proba(X)[:, 0])
    assert rare._card.training.squared_errors.sum() / len(X) == pytest.approx(brier)
    assert clone(rare).fit(X, Y).table().equals(rare.table())
    assert rare.recalibrated((Y == "bad").mean()).table().equals(before)


@pytest.mark.parametrize("rate", [0, 1, -0.1, 3, np.nan, "0.03", None])
def test_a_rate_outside_0_to_1_is_refused(rate):
    with pytest.raises(InputError, match="the event rate must be"):
        Scorecard().fit(X[:300], Y[:300]).recalibrated(rate)


def test_every_option_is_a_flag_is_saved_and_holds_in_sql(lpdisc, write, tmp_path, database):
    options = {
        "max_attributes": 3,
        "max_bins": 3,
        "allow_reversals": False,
        "fixed_bins": {"third": [0]},
        "fixed_points": {"third": [12, -9, -30]},
        "event_rate": 0.03,
    }
    card = Scorecard(**options).fit(CROWDED, EVENTS)
    CROWDED.assign(y=EVENTS).to_csv(source := tmp_path / "in.csv", index=False)
    flags = ["--max-attributes", 3, "--max-bins", 3, "--no-allow-reversals", "--event-rate", 0.03]
    for name in ("fixed_bins", "fixed_points"):
        flags += ["--" + name.replace("_", "-"), write(json.dumps(options[name]), f"{name}.json")]
    printed = lpdisc("scorecard", source, *flags, "--save", saved := tmp_path / "card.json")
    assert "recalibrated for an event rate of 0.03" in printed.out
    loaded = Scorecard.load(saved)
    assert loaded.get_params() == card.get_params() and loaded.table().equals(card.table())
    pd.testing.assert_frame_equal(loaded.summary(), card.summary())

    rows = CROWDED[:50].assign(third=[np.nan, *CROWDED["third"][1:50]])
    types = {"id": "INT"} | dict.fromkeys(rows, "DOUBLE")
    database.load("t", types, plain_rows(rows.reset_index()))
    _, selected = database.select(loaded.to_sql("t", database.dialect, keep="id") + " ORDER BY 1")
    assert [row[1] for row in selected] == card.points(rows).tolist()


@pytest.mark.parametrize(
    ("points", "flags", "message"),
    [
        ({"age": [1, 2]}, [], "needs 3 --fixed-points and has 2"),
        ({"age": [1, 2.5, 0]}, [], "whole numbers"),
        ({"age": [1, None, 0]}, [], "finite number"),
        ({"age": 3}, [], "needs a list of numbers"),
        ([1, 2, 3], [], "must give an attribute's name its points"),
        ({"income": [1, 2]}, [], "names 'income', which is not in --fixed-bins"),
        ({"age": [9, -9, 0]}, ["--no-allow-reversals"], "which --no-allow-reversals forbids"),
        ({"age": [9, -9, 0]}, ["--trend", "age=decreasing"], "break its trend"),
        ({"age": [9, -9, 0]}, ["--event-rate", 3], "--event-rate must be above 0 and below 1"),
        ({"age": [9, -9, 0]}, ["--max-bins", 1], "--max-bins must be"),
    ],
)
def test_bad_changes_are_refused_and_no_file_is_touched(points, flags, message, lpdisc, write):
    source = write(X.assign(y=Y).to_csv(index=False))
    saved = write("earlier", "card.json")
    edits = ["--fixed-bins", write('{"age": [25]}', "bins.json")]
    edits += ["--fixed-points", write(json.dumps(points), "points.json")]
    printed = lpdisc("scorecard", source, *edits, *flags, "--save", saved, status=1)
    assert message in printed.err and saved.read_text() == "earlier"
