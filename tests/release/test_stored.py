"""The stored files of this release, with all that is new in them."""

import pandas as pd
import pytest

from pyweka_lpdisc import (
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    read_dataset,
    to_weka,
)
from tests.databases import plain_rows
from tests.support import FIXTURES

ROWS = pd.DataFrame(
    {
        "loan_id": [1, 2, 3],
        "region": [None, "NA", "EU"],
        "note": ["new", "late", "late"],
        "opened": ["02/11/2023", "11/02/2023", "02/11/2023"],
    }
)
POLICIES = pd.DataFrame({"age": [20, 50, None], "region": ["city", "coast", "moon"], "power": 1})


def test_saved_cuts_4():
    bins = LPDiscretizer.load(FIXTURES / "cuts-version-4.json")
    assert bins.feature_names_in_.tolist() == list(ROWS)
    assert plain_rows(bins.transform(ROWS)) == [
        ["NA", "(other)|paid", "(2023-06-15 to inf)"],
        ["NA", "late", "(-inf to 2023-06-15]"],
        ["EU", "late", "(2023-06-15 to inf)"],
    ]


def test_scorecard_2():
    card = Scorecard.load(FIXTURES / "scorecard-version-2.json")
    assert (card.pos_label_, card.dropped_) == ("bad", {"loan_id": "it is a row identifier"})
    assert card.points(ROWS).tolist() == [541, 462, 487]


def test_scorecard_2_with_edits_and_evidence():
    card = Scorecard.load(FIXTURES / "short-scorecard-version-2.json")
    assert card.points(POLICIES).tolist() == [560, 608, 592]
    assert (card.event_rate, card.fixed_points) == (0.03, {"region": [-10, 10, 0]})
    assert card.summary()["iv"]["power"] > 0


def test_scorecard_2_as_a_tariff():
    tariff = ScorecardRegressor.load(FIXTURES / "tariff-version-2.json")
    factors = [2.07 * 1.374, 0.8206 * 0.7095, 1]
    assert tariff.predict(POLICIES) / 0.72263 == pytest.approx(factors)
    assert tariff.objective_ == "poisson"


def test_model_4():
    tree = J48Classifier.load(FIXTURES / "loans-version-4.model")
    assert tree.predict(ROWS.assign(note="late")).tolist() == ["bad", "bad", "good"]


def test_model_4_with_the_filter_that_can_fit_again():
    tree = J48Classifier.load(FIXTURES / "ages-version-4.model")
    ages = pd.DataFrame({"age": [20, 35, -9, None], "seen": pd.Timestamp("2024-01-01")})
    assert tree.predict(ages).tolist() == ["no", "yes", "unsure", "yes"]
    assert "|   age = -9: unsure" in tree.to_text()
    model = to_weka(tree).jobject
    model.buildClassifier(to_weka(read_dataset(FIXTURES / "ages.arff")).jobject)
    assert "age <= 35 and != -9 or missing: no" in str(model)
