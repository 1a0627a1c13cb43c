"""A card of a set length."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, Scorecard, ScorecardRegressor
from pyweka_lpdisc.scorecard.fitting.selection import SubsetSearch
from tests.scorecard.loans import ODD, OPTIONS, RISK, X, Y, crowded, rows_of

CROWDED, EVENTS = crowded()
COPIES = {"strong", "copy", "other copy"}


def test_attributes_are_chosen_together():
    card = Scorecard(max_attributes=3).fit(CROWDED, EVENTS)
    assert len(COPIES & card.bins_.keys()) == 1 and card.bins_.keys() - COPIES == {
        "second",
        "third",
    }
    one_by_one = card.summary()["iv"].nlargest(3).index
    assert set(one_by_one) == COPIES
    later = crowded(seed=1)
    copies = Scorecard().fit(CROWDED[one_by_one], EVENTS)
    assert (
        card.evaluate(*later)["auc"] > copies.evaluate(later[0][one_by_one], later[1])["auc"] + 0.04
    )
    assert card.dropped_["fourth"] == "the card is full, and others add more"


def test_no_exchange_improves_the_choice():
    rng = np.random.default_rng(0)
    names = list("abcdefghi")
    for _ in range(30):
        columns = rng.normal(size=(200, 9)) @ rng.normal(size=(9, 9))
        columns = (columns - columns.mean(axis=0)) / columns.std(axis=0)
        score = columns @ rng.normal(size=9)
        search = SubsetSearch(names, columns.T @ columns / 200, columns.T @ score / 200)
        chosen = set(search.best(names, ["c"], 4))
        errors = {
            frozenset(subset): np.linalg.lstsq(
                columns[:, [names.index(name) for name in subset]], score, rcond=None
            )[1][0]
            for subset in combinations(names, 4)
            if "c" in subset and len(chosen.intersection(subset)) >= 3
        }
        assert errors[frozenset(chosen)] == pytest.approx(min(errors.values()), rel=1e-4)


@pytest.mark.parametrize("max_bins", [2, 3])
@pytest.mark.parametrize(
    ("kind", "y"), [(Scorecard, Y), (ScorecardRegressor, RISK), (ScorecardRegressor, RISK.clip(0))]
)
def test_the_limits_hold_and_do_not_count_special_or_missing_bins(kind, y, max_bins):
    card = kind(max_bins=max_bins, **OPTIONS).fit(X, y)
    assert len(card.bins_["age"]) == len(card.bins_["income"]) == max_bins - 1
    assert len(card.bins_[ODD]) <= max_bins
    assert rows_of(card, "months")["label"].tolist()[-2:] == ["not asked", "Missing"]
    assert len(kind(max_attributes=2, max_bins=max_bins).fit(X, y).bins_) == 2


def test_limits_that_are_not_reached_change_nothing():
    card = Scorecard().fit(X, Y)
    roomy = Scorecard(max_attributes=len(card.bins_), max_bins=20).fit(X, Y)
    assert roomy.table().equals(card.table())


def test_exact_copies_and_the_order_of_rows_leave_no_doubt():
    table = CROWDED.assign(twin=CROWDED["second"])
    order = np.random.default_rng(0).permutation(len(table))
    card = Scorecard(max_attributes=3, max_bins=4).fit(table, EVENTS)
    again = Scorecard(max_attributes=3, max_bins=4).fit(table.iloc[order], EVENTS[order])
    assert again.table().equals(card.table()) and not {"twin", "second"} <= card.bins_.keys()
    pd.testing.assert_frame_equal(again.summary(), card.summary())


def test_a_short_card_can_be_edited():
    limits = {"max_attributes": 3, "max_bins": 4}
    card = Scorecard(**limits).fit(CROWDED, EVENTS)

    def edited(**edits):
        return Scorecard(**limits, **edits).fit(CROWDED, EVENTS)

    assert edited(fixed_bins=card.bins_).table().equals(card.table())
    assert edited(fixed_bins={"third": [0]}).bins_ == card.bins_ | {"third": [0]}
    others = {name: cuts for name, cuts in card.bins_.items() if name != "third"}
    displaced = edited(fixed_bins={"noise": [0]})
    assert displaced.bins_ == others | {"noise": [0]}
    assert edited(fixed_bins=displaced.bins_).table().equals(displaced.table())
    by_hand = edited(fixed_bins={"noise": [0]}, fixed_points={"noise": [1, -1, 0]})
    assert by_hand.bins_ == displaced.bins_
    forced = edited(forced_cuts={"noise": [0]})
    assert 0 in forced.bins_["noise"] and len(forced.bins_) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_bins": 2, "fixed_bins": {"age": [30, 60]}}, "fixed_bins give 'age' 3 bins"),
        ({"max_bins": 2, "forced_cuts": {"age": [30, 60]}}, "forced_cuts give 'age' 3 bins"),
        ({"max_attributes": 1, "fixed_bins": {"age": [], "flat": []}}, "fixed_bins put 2 on"),
        ({"max_attributes": 0}, "max_attributes must be a whole number from 1"),
        ({"max_bins": 2.5}, "max_bins must be a whole number from 2"),
    ],
)
def test_limits_that_cannot_hold_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Scorecard(**options).fit(X, Y)
