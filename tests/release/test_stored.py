"""The stored files of the last two releases, with all that was new in them."""

import pandas as pd
import pytest

from pyweka_lpdisc import (
    DistilledJ48,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    WekaClassifier,
    predict_file,
    read_dataset,
    to_weka,
)
from tests.databases import connect, plain_rows
from tests.support import FIXTURES, java

ROWS = pd.DataFrame(
    {
        "loan_id": [1, 2, 3],
        "region": [None, "NA", "EU"],
        "note": ["new", "late", "late"],
        "opened": ["02/11/2023", "11/02/2023", "02/11/2023"],
    }
)
POLICIES = pd.DataFrame({"age": [20, 50, None], "region": ["city", "coast", "moon"], "power": 1})
# In training, a bill was late just if the age was over 60 and the fee over $1,500. 62 of 400 were,
# with a weight of 1.5 against 0.5. The fees came as text, and the notes were all empty.
BILLS = pd.DataFrame(
    {
        "age": [30, 70, 70],
        "fee": [2500, 2500, 600],
        "sex": "f",
        "grade": ["low", "high", "mid"],
        "town": "Ayr",
        "note": "new",
    }
)
LATE = ["no", "yes", "no"]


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


def on_fees_as_text(query):
    """The first column that the query gives for the bills, with their fees as training had them."""
    rows = BILLS.assign(fee=BILLS.fee.map("${:,.2f}".format)).astype(str).to_numpy().tolist()
    with connect("sqlite") as database:
        database.load("bills", dict.fromkeys(BILLS, "TEXT"), rows)
        return [row[0] for row in database.select(query)[1]]


def test_saved_cuts_5():
    bins = LPDiscretizer.load(FIXTURES / "cuts-version-5.json")
    assert bins.cuts_ == {"age": (60.5,), "fee": (1525,), "note": ()}
    assert "gini_cost" in repr(bins.objective)
    assert bins.transform(BILLS)[["fee", "note"]].to_numpy().tolist() == [[1, 1], [1, 1], [0, 1]]
    assert bins.table("age")["yes"].tolist() == pytest.approx([0, 62 * 1.5, 0])


def test_scorecard_3():
    card = Scorecard.load(FIXTURES / "scorecard-version-3.json")
    assert card.points(BILLS).tolist() == on_fees_as_text(card.to_sql("bills")) == [574, 388, 594]
    assert card.table()["count"][0] == pytest.approx(62 * 1.5 + 338 * 0.5)


@pytest.mark.parametrize("name", ["tree-version-1.json", "tree-version-5.model"])
def test_tree_1_and_model_5_of_ones_own_criterion(name):
    tree = J48Classifier.load(FIXTURES / name)
    assert tree.predict(BILLS).tolist() == on_fees_as_text(tree.to_sql("bills")) == LATE
    assert tree.to_text().startswith("J48 pruned tree (function:gini)")
    assert "fee > 1525: yes (93.0)" in tree.to_text()
    assert tree.discretizer_.cuts_["age"] == (60.5,)


@pytest.mark.parametrize("name", ["distilled-tree-version-1.json", "distilled-version-5.model"])
def test_tree_1_and_model_5_distilled_under_constraints(name):
    tree = DistilledJ48.load(FIXTURES / name)
    assert tree.predict(BILLS).tolist() == LATE
    assert tree.predict_proba(BILLS)[:, 1].round(3).tolist() == [0, 0.973, 0.009]
    assert (tree.max_depth, tree.min_leaf_size, tree.pos_label) == (3, 10, "yes")
    assert (tree.trend, tree.first_splits) == ({"age": "increasing"}, {"grade": "mid"})
    assert tree.to_text().endswith("least expected cost.\n")


def test_model_5_of_another_learner():
    bayes = WekaClassifier.load(FIXTURES / "bayes-version-5.model")
    assert bayes.predict_proba(BILLS)[:, 1].round(3).tolist() == [0.007, 0.649, 0.029]


@pytest.mark.parametrize("learner", ["tree", "distilled", "bayes"])
def test_model_5_scores_a_file_and_opens_in_weka(learner, tmp_path):
    model = FIXTURES / f"{learner}-version-5.model"
    BILLS.to_csv(tmp_path / "bills.csv", index=False)
    predict_file(model, tmp_path / "bills.csv", tmp_path / "scores.csv")
    assert pd.read_csv(tmp_path / "scores.csv")["predicted"].tolist() == LATE
    _, header = java("weka.core.SerializationHelper").readAll(str(model))
    assert header.classAttribute().name() == "late"
