"""A study's figures are current, repeatable, and no better than the data bear."""

import sys
import threading
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from pyweka_lpdisc import InputError, J48Classifier, WekaClassifier, compare, study
from pyweka_lpdisc.comparison.ranks import overall_p_values, rank_table
from tests.support import BAYES, BREAST_CANCER, IRIS, J48, run

SHARE = 0.5
CALLS = []


def at_global_share(x, y):
    CALLS.append(len(x))
    return [np.quantile(x, SHARE)]


def accuracies(data, function, folder=None):
    found = study(data, [GaussianNB()], {"mine": function}, folds=5, folder=folder)
    return found.results["accuracy"].tolist()


def test_stored_folds_are_checked_by_one_and_all_run_again_if_a_global_changed(
    iris, tmp_path, monkeypatch
):
    first = accuracies(iris, at_global_share, tmp_path)
    CALLS.clear()
    assert accuracies(iris, at_global_share, tmp_path) == first
    assert len(CALLS) == 4  # One fold, with four attributes.
    monkeypatch.setattr(sys.modules[__name__], "SHARE", 0.2)
    assert accuracies(iris, at_global_share, tmp_path) == accuracies(iris, at_global_share) != first


@pytest.mark.parametrize("can_be_pickled", [True, False])
def test_a_function_that_reads_a_file(can_be_pickled, iris, write, tmp_path):
    path, held = write("0.5", "share.txt"), None if can_be_pickled else threading.Lock()

    def from_file(x, y, held=held):
        return [np.quantile(x, float(path.read_text()))]

    first = accuracies(iris, from_file, tmp_path)
    write("0.2", "share.txt")
    assert accuracies(iris, from_file, tmp_path) == accuracies(iris, from_file) != first


OWN_CLASS = """
import sys
from sklearn.naive_bayes import GaussianNB
from pyweka_lpdisc import read_dataset, study

class Mine(GaussianNB):
    def fit(self, X, y):
        print("fit")
        return super().fit(X, y)

study(read_dataset(sys.argv[1]), [Mine()], ["raw"], folds=5, folder=sys.argv[2])
"""


def test_a_scripts_own_class_resumes_in_another_process(write, tmp_path):
    script = write(OWN_CLASS, "script.py")
    fits = [run(sys.executable, script, IRIS, tmp_path).stdout.count("fit") for _ in range(2)]
    assert fits == [5, 1]


def folds_of(result, method, dataset=None):
    fold = result.predictions(method, dataset)["fold"].to_numpy()
    return [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in np.unique(fold)]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("learner", [RidgeClassifier(), SVC()])
def test_auc_comes_from_the_decision_function(n_classes, learner, tmp_path):
    X, y = make_classification(240, n_informative=4, n_classes=n_classes, random_state=0)
    for _ in ("run", "resumed"):
        result = study((X, y), {"own": learner}, ["raw"], folds=3, folder=tmp_path)["own"]
        folds, row = folds_of(result, "raw", "data"), result.summary.iloc[0]
        scores = cross_val_predict(learner, X, y, cv=folds, method="decision_function")
        by_class = np.c_[-scores, scores] if n_classes == 2 else scores
        expected = roc_auc_score(np.eye(n_classes)[y], by_class, average="weighted")
        assert row["auc"] == pytest.approx(expected, abs=1e-3)
        assert row["accuracy"] == (cross_val_predict(learner, X, y, cv=folds) == y).mean()
        assert np.isnan(row["log_loss"])


class Witness(ClassifierMixin, BaseEstimator):
    def __init__(self, kind="i"):
        self.kind = kind

    def fit(self, X, y):
        assert np.asarray(y).dtype.kind == self.kind
        assert sklearn.get_config()["working_memory"] == 77
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.full(len(X), self.classes_[1])


@pytest.mark.parametrize("classes", [[2, 10], [False, True], [0.0, 1.0]])
def test_a_learner_gets_the_users_classes_and_configuration(classes):
    X, y = np.arange(80.0).reshape(40, 2), np.array(classes)[[0, 1, 1, 1] * 10]
    learner = Witness(y.dtype.kind)
    with sklearn.config_context(working_memory=77):
        table = study((X, y), [learner], ["raw", "auto", "weka_mdl"], folds=2, n_jobs=2).table()
        summary = compare(X, y, {"own": learner}, folds=2, n_jobs=2).summary
    assert table["Witness"].tolist() == [75] * 3
    assert summary.loc["own", "accuracy"] == 0.75


def test_a_learner_without_a_seed_gets_the_studys(breast_cancer):
    def losses(learner):
        found = study(breast_cancer, {"own": learner}, ["raw"], folds=2, seed=7, n_jobs=2)
        return found.results["log_loss"].tolist()

    forest = RandomForestClassifier(3)
    assert losses(make_pipeline(forest)) == losses(RandomForestClassifier(3, random_state=7))
    assert losses(forest) != losses(RandomForestClassifier(3, random_state=0))
    search = GridSearchCV(forest, {"max_depth": [3, 4, 5, 6]}, cv=KFold(2, shuffle=True))
    assert losses(search) == losses(search)
    assert forest.random_state is None and search.cv.random_state is None


def test_two_sets_are_never_rarer_than_one_in_six():
    scores = pd.DataFrame([[1, 2, 3], [4, 5, 6]], columns=list("abc"))
    assert overall_p_values(scores) == pytest.approx((1 / 6, 1 / 6))
    assert rank_table(scores, "a").loc["c", "p_value"] == pytest.approx(2 / 36)
    assert overall_p_values(pd.DataFrame([[1, 2, 3]] * 12))[1] == pytest.approx(6.0**-11)


@pytest.mark.parametrize("seed", range(4))
def test_few_sets_get_the_p_value_of_an_enumeration(seed):
    scores = np.random.default_rng(seed).integers(0, 4, (4, 3)) + np.arange(3)
    ranks = stats.rankdata(scores, axis=1)
    spreads = np.array(list(product(*map(permutations, ranks)))).sum(axis=1).var(axis=1)
    expected = (spreads >= ranks.sum(axis=0).var() - 1e-9).mean()
    friedman, iman_davenport = overall_p_values(pd.DataFrame(scores))
    assert iman_davenport == pytest.approx(expected) and friedman >= iman_davenport


def test_too_many_orders_are_drawn_with_a_seed():
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 5)) + np.arange(5) / 3)

    def spread(*columns, axis):
        return stats.rankdata(columns, axis=0).sum(axis=axis).var(axis=0)

    options = {"permutation_type": "samples", "alternative": "greater", "random_state": 0}
    expected = stats.permutation_test(scores.to_numpy().T, spread, **options).pvalue
    assert overall_p_values(scores)[1] == overall_p_values(scores)[1]
    assert overall_p_values(scores)[1] == pytest.approx(expected, abs=0.01)


def test_one_tree_under_two_names_is_ranked_once(iris, breast_cancer):
    sets = {"iris": iris, "cancer": breast_cancer}
    methods = {name: J48Classifier(name) for name in ("conditional_entropy", "cami", "cair")}
    both = compare(sets, methods=methods, folds=3)
    once = compare(sets, methods={name: methods[name] for name in ("cami", "cair")}, folds=3)
    assert both.ranks.equals(once.ranks) and len(both.summary) == 8
    other = methods | {"cami": J48Classifier("cami", unpruned=True)}
    assert len(compare(sets, methods=other, folds=3).ranks) == 4
    against = compare(sets, methods=methods, folds=3, baseline="conditional_entropy")
    assert list(against.ranks.index) == ["stock", "conditional_entropy", "cair"]


def test_both_counts_of_wins_say_which_they_are(iris, breast_cancer, lpdisc):
    methods = {"zero": "weka.classifiers.rules.ZeroR", "bayes": BAYES}
    result = compare({"iris": iris, "cancer": breast_cancer}, methods=methods, baseline="bayes")
    counts = result.ranks[["losses", "significant_losses", "significant_ties"]]
    assert counts.loc["zero"].tolist() == [2, 2, 0]
    assert counts.loc["stock"].tolist() == [1, 0, 2]
    words = lpdisc("compare", IRIS, BREAST_CANCER, "--folds", 2).out.split()
    assert {"significant_wins", "wins_by_any_margin"} <= set(words) and "wins" not in words


def test_trees_and_rules_get_their_intervals_in_order(iris, lpdisc, tmp_path):
    learners = {
        "tree": J48,
        "rules": "weka.classifiers.rules.PART",
        "bagged": "weka.classifiers.meta.Bagging -I 2",
        "object": WekaClassifier(J48),
        "told": WekaClassifier(J48, mode="static"),
        "bayes": BAYES,
    }
    result = study(iris, learners, ["equal_frequency"], folds=3)
    assert list(result.modes.values()) == ["dynamic"] * 4 + ["static"] * 2
    figures = result.table().iloc[0]
    assert figures["tree"] == figures["object"] != figures["told"]
    for name in ("tree", "told"):
        summary = compare(iris, learner=learners[name], folds=3).summary
        assert 100 * summary.loc["equal_frequency", "accuracy"] == figures[name]
    printed = lpdisc("study", IRIS, "--learner", J48, "--discretizer", "auto", "-o", tmp_path).out
    assert "J48 dynamic" in printed and "J48 dynamic" in (tmp_path / "index.html").read_text()
    assert lpdisc("compare", IRIS, "--learner", J48, "--folds", 2).out.count(" dynamic\n") == 5


def test_a_report_has_a_file_for_each_learner_and_removes_only_its_own(iris, tmp_path):
    def tables(*names):
        study(iris, dict.fromkeys(names, GaussianNB()), ["raw"], folds=2).report(tmp_path)
        return sorted(path.name for path in tmp_path.glob("accuracy-*.tex"))

    assert len(tables("tree", "tree+", "TREE", "木", "森")) == 6  # One is for all five together.
    (tmp_path / "accuracy-mine.tex").write_text("the user's")
    (tmp_path / "accuracy-tree.tex").write_text("edited")
    assert tables("new") == ["accuracy-mine.tex", "accuracy-new.tex", "accuracy-tree.tex"]
    with pytest.raises(InputError, match=r"would overwrite .*accuracy-mine\.tex"):
        tables("mine")
    assert (tmp_path / "accuracy-mine.tex").read_text() == "the user's"
