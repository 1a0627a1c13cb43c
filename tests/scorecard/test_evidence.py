"""The tables that a card gives as evidence, against counting with pandas."""

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, Scorecard, ScorecardRegressor
from pyweka_lpdisc.evidence.figures import auc_interval
from pyweka_lpdisc.scorecard.performance import later_groups
from tests.databases import plain_rows
from tests.scorecard.loans import LATER, LATER_Y, ODD, OPTIONS, RISK, X, Y, crowded, rows_of
from tests.support import FIXTURES

WEIGHTS = 1 + np.arange(len(LATER)) % 3


@pytest.fixture(scope="module")
def card():
    return Scorecard(**OPTIONS).fit(X, Y)


@pytest.mark.parametrize("is_later", [False, True])
def test_events_and_weights_of_evidence(card, is_later):
    rows, y, weights = (LATER, LATER_Y, WEIGHTS) if is_later else (X, Y, np.ones(len(X), int))
    table = card.table(rows, y, weights) if is_later else card.table()
    bins = pd.cut(rows["income"], [-np.inf, *card.bins_["income"], np.inf], labels=False).fillna(99)
    counts = pd.crosstab(bins, y, weights, aggfunc="sum")
    income = table[table["attribute"] == "income"]
    assert income["count"].tolist() == counts.sum(axis="columns").tolist()
    assert income["events"].tolist() == counts["bad"].tolist()
    shares = counts / counts.sum()
    assert income["woe"].tolist() == pytest.approx(np.log(shares["good"] / shares["bad"]).tolist())
    assert set(table.groupby("attribute")["count"].sum()) == {weights.sum()}
    assert set(table.groupby("attribute")["events"].sum()) == {weights[y == "bad"].sum()}


def test_other_rows_are_counted_in_the_same_bins(card):
    assert card.table(X, Y).equals(card.table())
    later = card.table(LATER)
    assert later[["events", "event_rate", "woe"]].isna().all(axis=None)
    is_unseen = later["label"] == "(unseen)"
    assert later[is_unseen][["attribute", "count", "points"]].to_numpy().tolist() == [[ODD, 1, 0]]
    assert later[~is_unseen]["points"].tolist() == card.table()["points"].tolist()
    with pytest.raises(InputError, match="give X too"):
        card.table(y=Y)


def test_the_summary_has_every_column():
    table, y = crowded()
    table = table.assign(loan_id=range(len(y)), opened=pd.Timestamp("2024-01-01"), flat=1)
    with pytest.warns(UserWarning, match="identifier"):
        card = Scorecard(max_attributes=3).fit(table, y)
    summary = card.summary()
    assert summary.index.tolist() == list(table)
    assert summary[~summary["kept"]]["reason"].to_dict() == card.dropped_
    spreads = card.contributions(table).std(ddof=0).reindex(table.columns, fill_value=0)
    assert summary["importance"].tolist() == pytest.approx((spreads / spreads.sum()).tolist())
    for name in card.bins_:
        rows = rows_of(card, name)
        others = rows["count"] - rows["events"]
        gaps = others / others.sum() - rows["events"] / rows["events"].sum()
        assert summary["iv"][name] == pytest.approx(gaps @ rows["woe"])
    shares = pd.crosstab(pd.qcut(table["proxy"], 10), y, normalize="columns")
    by_tenths = (shares[0] - shares[1]) @ np.log(shares[0] / shares[1])
    assert summary["iv"]["proxy"] == pytest.approx(by_tenths, rel=0.1)
    assert summary["closest"]["proxy"] == "second" and summary["closest"]["copy"] == "strong"
    assert summary["correlation"]["proxy"] == pytest.approx(
        table.corr(numeric_only=True)["second"]["proxy"], abs=0.06
    )
    assert summary["closest"][["loan_id", "opened", "flat"]].isna().all()


def test_many_labels_show_their_information_and_not_their_chance():
    rng = np.random.default_rng(0)
    street = rng.integers(0, 100, 5000)
    table = pd.DataFrame({"street": street, "town": street // 25, "desk": rng.permutation(street)})
    y = rng.logistic(table["town"] - 2) > 0
    summary = Scorecard(max_attributes=1).fit(table.astype("category"), y).summary()
    assert summary["kept"].tolist() == [False, True, False] and summary["iv"]["desk"] == 0
    assert summary["iv"]["street"] == pytest.approx(summary["iv"]["town"], rel=0.15)
    assert summary["closest"]["street"] == "town"


def test_contributions_add_up_on_every_route(card, database, lpdisc, tmp_path):
    rows = LATER[:200].set_axis(range(1000, 1200))
    parts = card.contributions(rows)
    assert parts.index.equals(rows.index) and list(parts) == list(card.bins_)
    assert (card.base_ + parts.sum(axis="columns")).tolist() == card.points(rows).tolist()
    names = [f"points({name})" for name in parts]

    types = {"id": "INT"} | dict.fromkeys(X, "DOUBLE") | {ODD: "TEXT"}
    database.load("loans", types, plain_rows(rows.reset_index()))
    query = card.to_sql("loans", database.dialect, keep="id", contributions=True)
    columns, selected = database.select(query + " ORDER BY 1")
    assert columns == ["id", "points", "probability", *names]
    assert [list(row[3:]) for row in selected] == parts.to_numpy().tolist()

    card.save(saved := tmp_path / "card.json")
    rows.to_csv(source := tmp_path / "later.csv", index=False)
    lpdisc("predict", saved, source, "--contributions", "-o", out := tmp_path / "out.csv")
    assert pd.read_csv(out)[names].to_numpy().tolist() == parts.to_numpy().tolist()
    flags = ["--table", "loans", "--dialect", database.dialect, "--keep", "id", "--contributions"]
    assert lpdisc("sql", saved, *flags).out.strip() == query


def test_only_a_card_has_contributions(lpdisc, write, tmp_path):
    model = FIXTURES / "iris-version-1.model"
    printed = lpdisc("sql", model, "--table", "t", "--contributions", status=1)
    assert "--contributions needs a scorecard" in printed.err
    flags = ["--contributions", "-o", tmp_path / "out.csv"]
    assert "needs a scorecard" in lpdisc("predict", model, write("a\n1\n"), *flags, status=1).err


def test_amounts_add_up_too():
    card = ScorecardRegressor().fit(X, RISK)
    assert (card.base_ + card.contributions(LATER).sum(axis="columns")).tolist() == pytest.approx(
        card.predict(LATER).tolist(), rel=1e-12
    )
    assert card.summary()["explained"].idxmax() == "age"


def test_cutoffs(card):
    points = card.points(LATER)
    is_bad = (LATER_Y == "bad").to_numpy()
    table = card.cutoffs(LATER, LATER_Y, WEIGHTS)
    assert table["points"].tolist() == sorted(set(points))
    for row in table[1:].itertuples():
        is_in = points >= row.points
        expected = [
            np.average(is_in, weights=WEIGHTS),
            np.average(is_bad[is_in], weights=WEIGHTS[is_in]),
            np.average(is_bad[~is_in], weights=WEIGHTS[~is_in]),
        ]
        assert list(row[2:]) == pytest.approx(expected)
    assert table["accepted"][0] == 1 and np.isnan(table["rejected_event_rate"][0])
    assert card.cutoffs().equals(card.cutoffs(X, Y))


@pytest.mark.parametrize("event_weight", [None, 30.5])
def test_the_interval_of_the_auc_is_delongs(card, event_weight):
    """Weights by class change neither the AUC nor how well it is known."""
    points = card.points(LATER)
    is_bad = (LATER_Y == "bad").to_numpy()
    wins = (np.sign(points[~is_bad] - points[is_bad, None]) + 1) / 2
    auc = wins.mean()
    error = np.sqrt(sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)))
    log_odds = np.log(auc / (1 - auc)) + np.array([-1.96, 1.96]) * error / (auc * (1 - auc))
    weights = event_weight and np.where(is_bad, event_weight, 1)
    groups = later_groups(card._card, card._rows(LATER, LATER_Y, weights))
    assert auc_interval(groups) == pytest.approx(1 / (1 + np.exp(-log_odds)), abs=1e-5)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_card_gives_the_evidence_that_it_has(version, tmp_path):
    card = Scorecard.load(FIXTURES / f"scorecard-version-{version}.json")
    summary = card.summary()
    assert summary["importance"].sum() == pytest.approx(1) and summary["closest"].isna().all()
    assert (summary["iv"][summary["kept"]] > 0).all() and card.max_attributes is None
    assert card.cutoffs()["accepted_event_rate"][0] == card.table()["event_rate"][0]
    card.recalibrated(0.01).save(tmp_path / "card.json")
    assert Scorecard.load(tmp_path / "card.json").base_ > card.base_
