"""A live card on later rows."""

import io

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import LPDiscretizer, Scorecard, reading
from tests.scorecard.loans import LATER, LATER_Y, ODD, OPTIONS, X, Y

SHIFTED = LATER.assign(income=LATER["income"] * 0.6, **{ODD: LATER[ODD].replace("home", "boat")})


@pytest.fixture(scope="module")
def card():
    return Scorecard(**OPTIONS).fit(X, Y)


def test_stability_and_the_points_that_each_shift_has_cost(card):
    weights = 1 + np.arange(len(SHIFTED)) % 3
    table = card.stability(SHIFTED, weights)
    assert table.index.tolist() == ["(score)", *card.bins_]
    later = card.contributions(SHIFTED).loc[SHIFTED.index.repeat(weights)]
    changes = later.mean() - card.contributions(X).mean()
    assert table["points_change"].tolist() == pytest.approx([changes.sum(), *changes])
    assert table["points_change"]["income"] < -5
    assert table["psi"]["(score)"] == pytest.approx(card.evaluate(SHIFTED, None, weights)["psi"])
    old = card.contributions(X)["income"].value_counts(normalize=True)
    new = later["income"].value_counts(normalize=True)
    assert table["psi"]["income"] == pytest.approx((new - old) @ np.log(new / old))
    assert table["unseen"][ODD] == pytest.approx(
        np.average(SHIFTED[ODD] == "boat", weights=weights)
    )
    assert not card.stability(X)[["psi", "points_change"]].any(axis=None)


def test_the_command_streams_and_needs_no_outcomes(card, lpdisc, tmp_path, monkeypatch):
    card.save(saved := tmp_path / "card.json")
    SHIFTED.to_csv(later := tmp_path / "later.csv", index=False)
    monkeypatch.setattr(reading, "_CELLS_AT_ONCE", 500)

    def printed_table(*flags):
        return pd.read_csv(io.StringIO(lpdisc("bins", saved, *flags, "--format", "csv").out))

    stability = printed_table("--on", later).set_index("attribute")
    pd.testing.assert_frame_equal(stability, card.stability(SHIFTED), check_index_type=False)
    printed = lpdisc("bins", saved, "--on", later, "--plot", tmp_path / "drift.png")
    assert "(unseen)" in printed.out and "event_rate" not in printed.out and not printed.err
    assert (tmp_path / "drift.png").stat().st_size > 10_000

    SHIFTED.assign(outcome=LATER_Y).to_csv(later, index=False)
    ages = card.table(SHIFTED, LATER_Y).query("attribute == 'age'")
    assert printed_table("--on", later, "--attribute", "age")["events"].tolist() == [
        *ages["events"]
    ]
    assert printed_table()["kept"].tolist() == card.summary()["kept"].tolist()
    assert "'flat' is not on the card" in lpdisc("bins", saved, "--attribute", "flat", status=1).err
    assert "already fitted" in lpdisc("bins", saved, "--intervals", 3, status=1).err
    lpdisc("bins", saved, "--save-cuts", tmp_path / "cuts.json")
    assert LPDiscretizer.load(tmp_path / "cuts.json").bins_ == card.bins_


def test_dask_gives_the_same(card):
    rows = dd.from_pandas(SHIFTED, 4)
    pd.testing.assert_frame_equal(card.stability(rows), card.stability(SHIFTED))
    assert card.table(rows, dd.from_pandas(LATER_Y, 4)).equals(card.table(SHIFTED, LATER_Y))


def test_a_card_without_attributes():
    card = Scorecard().fit(X[["flat"]], Y)
    assert card.stability(LATER[["flat"]])[["psi", "points_change"]].to_numpy().tolist() == [[0, 0]]
    assert card.table(LATER[["flat"]], LATER_Y)["events"].tolist() == [(LATER_Y == "bad").sum()]
    assert card.contributions(LATER[["flat"]]).shape == (len(LATER), 0)
