"""Under costs a tree predicts the cheapest class on every route, and a comparison counts them."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier

from pyweka_lpdisc import DistilledJ48, InputError, compare, read_dataset, study, to_weka
from pyweka_lpdisc.table.sklearn_input import as_dataset
from tests.support import (
    BREAST_CANCER,
    FILTERED,
    IRIS,
    J48,
    java,
    run_java,
    weka_load,
    weka_object,
)
from tests.trees.exported import tree_and_rows

DEAR = {"malignant": 10}
BEHIND_COSTS = f'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 10 0]" -W {J48}'


def rising_risk(seed, n):
    """The first column is the true risk."""
    random = np.random.default_rng(seed)
    X = random.random((n, 3))
    return X, np.where(random.random(n) < X[:, 0], "yes", "no")


@pytest.mark.parametrize("max_leaves", [2, None])
@pytest.mark.parametrize("cost", [10, 3, 0.25])
def test_the_cut_lies_where_the_decision_changes(cost, max_leaves):
    tree = DistilledJ48(costs={"yes": cost}, max_leaves=max_leaves).fit(*rising_risk(0, 6000))
    X, _ = rising_risk(1, 20_000)
    assert (tree.predict(X) == "no").mean() == pytest.approx(1 / (1 + cost), abs=0.03)


def test_the_probabilities_stay_true():
    tree = DistilledJ48(costs={"yes": 10}).fit(*rising_risk(0, 6000))
    X, _ = rising_risk(1, 20_000)
    risks = tree.predict_proba(X)[:, 1]
    assert np.abs(risks - X[:, 0]).mean() < 0.06
    assert np.array_equal(tree.predict(X) == "yes", risks > 1 / 11)
    assert tree.to_text().endswith("least expected cost.\n")


def test_a_frame_is_read_by_its_labels_and_holds_for_shared_rows_too():
    tree, rows = tree_and_rows("costs")
    expected = tree.predict_proba(rows) @ tree.costs.loc[tree.classes_, tree.classes_].to_numpy()
    assert tree.predict(rows).tolist() == tree.classes_[expected.argmin(axis=1)].tolist()


def test_the_forms_of_costs_agree_and_are_saved(tmp_path):
    X, y = rising_risk(0, 300)
    y = (y == "yes").astype(int)
    frame = pd.DataFrame([[0, 4], [1, 0]], index=[1, 0], columns=[1, 0])
    trees = [DistilledJ48(costs=costs).fit(X, y) for costs in ({1: 4}, {"1": {0: 4.0}}, frame)]
    trees[2].save(tmp_path / "tree.json")
    trees += [DistilledJ48.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(trees[0]))]
    trees.append(DistilledJ48(costs=trees[3].costs).fit(X, y))
    assert len({tree.to_text() for tree in trees}) == 1


def test_costs_that_are_set_after_the_fit_do_not_reach_a_saved_tree(tmp_path):
    X, y = rising_risk(0, 300)
    tree = DistilledJ48().fit(X, y).set_params(costs={"yes": 50})
    tree.save(tmp_path / "tree.json")
    assert DistilledJ48.load(tmp_path / "tree.json").predict(X).tolist() == tree.predict(X).tolist()


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"yes": -1}, "'yes' must be finite numbers that are not negative, not -1"),
        ({"yes": np.nan}, "not negative"),
        ({"yes": "10"}, "not negative"),
        ({"maybe": 2}, "names 'maybe', but the classes are 'no', 'yes'"),
        ({"yes": {"maybe": 2}}, "names 'maybe'"),
        ({"yes": 2, "YES": 3}, "names a class twice"),
        (pd.DataFrame([[0, 1], [10, 0]]), "names '0', '1'"),
        (pd.DataFrame([[0, 1], [-1, 0]], ["no", "yes"], ["no", "yes"]), "not negative"),
        ([[0, 1], [10, 0]], "a row for each true class"),
    ],
)
def test_wrong_costs_are_refused(costs, message):
    X, y = rising_risk(0, 50)
    with pytest.raises(InputError, match=message):
        DistilledJ48(costs=costs).fit(X, y)
    with pytest.raises(InputError, match=message):
        compare(X, y, costs=costs)


@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
def test_weka_predicts_the_same_classes_with_gaps_and_with_a_tie():
    tree, rows = tree_and_rows("costs")
    tie = DistilledJ48(costs={"b": 6}).fit(np.zeros((7, 1)), ["a"] * 6 + ["b"])
    for model, X in ((tree, rows), (tie, np.zeros((2, 1)))):
        predicted = model.predict(X)
        later = to_weka(as_dataset(X, pd.Categorical(predicted, model.classes_), None)[0]).jobject
        evaluation = java("weka.classifiers.Evaluation")(later)
        evaluation.evaluateModel(to_weka(model).jobject, later)
        assert evaluation.pctCorrect() == 100


def assert_judges_the_risks(text, is_event, risks):
    mean_error = float(re.search(r"Mean absolute error +(\S+)", text)[1])
    roc_area = float(re.search(r"(\S+) +\S+ +malignant\n\s*Weighted", text)[1])
    assert mean_error == pytest.approx(np.abs(risks - is_event).mean(), abs=1e-4)
    assert roc_area == pytest.approx(roc_auc_score(is_event, risks), abs=1e-3)


def test_the_command_and_plain_weka_count_the_same_cost(breast_cancer, lpdisc, tmp_path):
    tree = DistilledJ48(costs=DEAR, max_leaves=3).fit(breast_cancer.X, breast_cancer.y)
    is_wrong = tree.predict(breast_cancer.X) != breast_cancer.y
    total = np.where(breast_cancer.y == "malignant", 10, 1)[is_wrong].sum()
    flags = ["--distill", "--max-leaves", 3, "--test", BREAST_CANCER]
    model = tmp_path / "tree.model"
    ours = lpdisc(
        "tree", BREAST_CANCER, *flags, "--costs", "malignant=10", "--save-model", model
    ).out
    assert re.search(rf"Total Cost +{total}\s", ours)
    risks = tree.predict_proba(breast_cancer.X)[:, 1]
    assert_judges_the_risks(ours, breast_cancer.y == "malignant", risks)
    theirs = run_java(FILTERED, "-l", model, "-T", BREAST_CANCER)
    assert ours.split("Confusion Matrix")[1].split() == theirs.split("Confusion Matrix")[1].split()

    (tmp_path / "costs.json").write_text(json.dumps({"malignant": {"benign": 10}}))
    assert lpdisc("tree", BREAST_CANCER, *flags, "--costs", tmp_path / "costs.json").out == ours


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--costs Iris-setosa=2", "only with --distill"),
        ("--distill --costs 10", "takes CLASS=number"),
        ("--distill --costs Iris-setosa=2,rose=3", "names 'rose'"),
        ("--distill --costs Iris-setosa=-2", "not negative"),
    ],
)
def test_a_wrong_flag_is_refused(flags, message, lpdisc):
    assert message in lpdisc("tree", IRIS, *flags.split(), status=1).err


@pytest.fixture(scope="module")
def compared(breast_cancer):
    return compare(breast_cancer, costs=DEAR, folds=4)


def test_the_baseline_costs_what_weka_says_of_j48_behind_its_costs(compared):
    rows = weka_load(BREAST_CANCER)
    matrix = java("weka.classifiers.CostMatrix").parseMatlab("[0 1; 10 0]")
    evaluation = java("weka.classifiers.Evaluation")(rows, matrix)
    evaluation.crossValidateModel(weka_object(BEHIND_COSTS), rows, 4, java("java.util.Random")(1))
    assert compared.metric == "cost"
    assert compared.summary.loc["stock", "cost"] == pytest.approx(evaluation.avgCost())
    assert compared.summary.loc["stock", "tree_size"] > 1


def test_each_method_is_judged_by_the_classes_that_it_predicts(compared):
    for method in ("distilled", "cami"):
        rows = compared.predictions(method)
        costs = np.where(rows.actual == "malignant", 10, 1) * (rows.actual != rows.predicted)
        assert compared.summary.loc[method, "cost"] == pytest.approx(costs.mean())
        assert re.search(rf"Total Cost +{costs.sum()}\s", compared.evaluation_text(method))
    rows = compared.predictions("distilled")
    assert (rows.predicted == "malignant").equals(rows["p(malignant)"] > 1 / 11)
    text = compared.evaluation_text("distilled")
    assert_judges_the_risks(text, rows.actual == "malignant", rows["p(malignant)"])
    assert "Mean cost" in compared.to_latex()


def test_a_method_gets_the_costs_unless_it_has_its_own():
    X, y = rising_risk(0, 900)
    methods = {
        "told": DistilledJ48(),
        "own": DistilledJ48(costs={"yes": 10}),
        "blind": DistilledJ48(costs={}),
        "regression": LogisticRegression(),
        "threshold": FixedThresholdClassifier(LogisticRegression(), threshold=0.9),
    }
    result = compare(X, y, methods, costs={"yes": 10}, folds=5, baseline="told")
    costs = result.summary["cost"]
    assert costs["told"] == costs["own"] == pytest.approx(costs["regression"], abs=0.05)
    assert costs["told"] < costs["blind"] / 2 < costs["threshold"] / 2
    assert result.summary.loc["blind", "versus_told"] == "loss"
    plain = compare(X, y, {"own": methods["own"]}, folds=5).summary
    assert plain.loc["own", "accuracy"] == result.summary.loc["own", "accuracy"]
    assert "cost" not in plain


def test_a_study_keeps_its_folds_apart_by_their_costs(breast_cancer, compared, tmp_path):
    sets = {"cancer": breast_cancer, "iris": read_dataset(IRIS)}

    def studied(cost):
        costs = {"cancer": {"malignant": cost}, "iris": {"Iris-virginica": 2}}
        return study(sets, [J48, DistilledJ48()], ["raw"], costs=costs, folds=4, folder=tmp_path)

    first, other, again = studied(10), studied(2), studied(10)
    for learner, method in (("J48", "stock"), ("DistilledJ48", "distilled")):
        expected = compared.summary.loc[method, "cost"]
        assert first[learner].summary.loc[("cancer", "raw"), "cost"] == expected
    assert first.results.equals(again.results)
    assert (other.table() < first.table()).all(axis=None)
    first.report(tmp_path)
    assert "CostSensitiveClassifier" in (tmp_path / "study-methods.tex").read_text("utf-8")


def test_the_commands_compare_under_costs(compared, lpdisc, tmp_path):
    flags = ["--costs", "malignant=10", "--folds", 4]
    rows = json.loads(lpdisc("compare", BREAST_CANCER, *flags, "--format", "json").out)
    assert [row["cost"] for row in rows] == pytest.approx(compared.summary["cost"].tolist())
    flags += ["--learner", J48, "--discretizer", "raw", "-o", tmp_path]
    assert f"{rows[0]['cost']:.4f}" in lpdisc("study", BREAST_CANCER, *flags).out
    assert "needs --costs" in lpdisc("compare", IRIS, "--metric", "cost", status=1).err
