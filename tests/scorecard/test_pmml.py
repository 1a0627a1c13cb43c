"""A reader of PMML that we did not write gives what the card gives."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypmml import Model

from pyweka_lpdisc import InputError, Scorecard, ScorecardRegressor
from tests.databases import plain_rows
from tests.pmml_reader import read_back, stop_the_readers_jvm  # noqa: F401
from tests.scorecard.loans import LATER, ODD, OPTIONS, RISK, X, Y
from tests.support import FIXTURES

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")]


def answers(card, rows, path):
    return pd.DataFrame(read_back(card, rows, path))


def assert_same_reasons(card, rows, results):
    """pypmml fills the places that are left with its last reason."""
    ours = card.reasons(rows, 4)
    theirs = [list(dict.fromkeys(filter(None, row))) for row in plain_rows(results[list(ours)])]
    assert theirs == [list(filter(None, row)) for row in plain_rows(ours)]


def awkward_rows(card):
    """Missing values, special ones, unseen labels, other spellings, and values on every cut."""
    rows = LATER[:120].copy()
    rows.loc[3:9, ODD] = [" CAR ", "?", "", "NA", "(unseen)", "<b>o'k</b>", "Home"]
    rows.loc[10:11, "months"] = [-9, np.nan]
    rows.loc[12 : 11 + len(card.bins_["age"]), "age"] = card.bins_["age"]
    # This row is in the best bin of every attribute, and so has no reason.
    for name, points in card.contributions(X).items():
        rows.loc[119, name] = X[name][points.idxmax()]
    return rows


def test_points_probabilities_and_reasons(tmp_path):
    edits = {"fixed_bins": {ODD: [["car", "<b>o'k</b>"], ["(other)"]]}}
    with_missing = X.assign(**{ODD: X[ODD].mask((Y == "bad") & (X.index % 9 == 0))})
    for card in (
        Scorecard(**OPTIONS).fit(with_missing, Y),
        Scorecard(**OPTIONS, **edits, max_bins=3, event_rate=0.02).fit(X, Y),
    ):
        rows = awkward_rows(card)
        results = answers(card, rows, tmp_path / "card.pmml")
        assert results["points"].tolist() == card.points(rows).tolist()
        assert results["probability"].tolist() == pytest.approx(card.predict_proba(rows)[:, 0])
        assert_same_reasons(card, rows, results)


@pytest.mark.parametrize("y", [RISK, RISK.clip(0)])
def test_amounts_and_a_tariff(y, tmp_path):
    card = ScorecardRegressor(**OPTIONS).fit(X, y)
    rows = awkward_rows(card)
    results = answers(card, rows, tmp_path / "card.pmml")
    assert results["prediction"].tolist() == pytest.approx(card.predict(rows), rel=1e-12)
    assert_same_reasons(card, rows, results)


def test_pooled_labels_a_null_label_dates_and_marks(tmp_path):
    card = Scorecard.load(FIXTURES / "scorecard-version-2.json")
    rows = pd.DataFrame(
        {
            "loan_id": [1, 2, 3, 4],
            "region": [None, "NA", "EU", "Mars"],
            "note": ["new", "late", None, "paid"],
            "opened": pd.to_datetime(["2023-11-02", "2023-02-11", "2023-06-15", None]),
        }
    )
    assert answers(card, rows, tmp_path / "card.pmml")["points"].tolist() == [*card.points(rows)]


def test_columns_with_the_names_of_our_fields_and_a_card_without_attributes(tmp_path):
    rows = X[["age", "income"]].set_axis(["score", "points"], axis="columns")
    with pytest.raises(InputError, match="column 'points' has the name of one of the PMML's"):
        Scorecard().fit(rows, Y).to_pmml(tmp_path / "a.pmml")
    rows = rows.rename(columns={"points": "income"})
    card = Scorecard().fit(rows, Y)
    assert answers(card, rows[:20], tmp_path / "a.pmml")["points"].tolist() == [
        *card.points(rows[:20])
    ]
    empty = Scorecard().fit(X[["flat"]], Y)
    empty.to_pmml(tmp_path / "b.pmml")
    assert Model.load(str(tmp_path / "b.pmml")).predict({})["points"] == empty.base_


def test_the_command_writes_a_scorecard(lpdisc, tmp_path):
    path = FIXTURES / "scorecard-version-1.json"
    lpdisc("pmml", path, "-o", out := tmp_path / "command.pmml")
    Scorecard.load(path).to_pmml(tmp_path / "python.pmml")
    assert out.read_bytes() == (tmp_path / "python.pmml").read_bytes()
    characteristics = ElementTree.parse(out).findall("{*}Scorecard//{*}Characteristic")
    assert [element.get("reasonCode") for element in characteristics] == ["dose", "site"]
    cuts = FIXTURES / "cuts-version-3.json"
    assert "not a saved tree or card" in lpdisc("pmml", cuts, "-o", out, status=1).err
