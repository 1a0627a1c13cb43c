"""Any classifier may teach, and none sees the rows on which the tree is tested."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import DistilledJ48, InputError, WekaClassifier, compare, study
from tests.support import BAYES, IRIS
from tests.trees.distilling.loan_tables import loan_tree, loans


def test_the_default_teacher_takes_raw_rows_and_beats_its_tree():
    X, _ = loans(0)
    tree = loan_tree()
    assert tree.fidelity_ == pytest.approx((tree.predict(X) == tree.teacher_.predict(X)).mean())
    assert tree.teacher_.classes_.tolist() == tree.classes_.tolist()
    later = loans(1, 5000)
    assert tree.teacher_.score(*later) > tree.score(*later)


@pytest.mark.parametrize(
    "teacher",
    [
        RandomForestClassifier(20),
        HistGradientBoostingClassifier(max_iter=20),
        GridSearchCV(LogisticRegression(), {"fit_intercept": [True, False]}, cv=2),
        WekaClassifier(BAYES),
    ],
)
def test_any_classifier_can_teach_on_labels_and_gaps(teacher):
    X, y = loans(0, 500)
    tree = DistilledJ48(teacher=teacher).fit(X, y)
    assert not hasattr(teacher, "classes_")
    assert tree.fidelity_ == pytest.approx((tree.predict(X) == tree.teacher_.predict(X)).mean())
    assert tree.score(*loans(1)) > 0.7


@pytest.mark.parametrize("wrap", [lambda teacher: teacher, FrozenEstimator])
def test_one_trees_teacher_can_teach_another(wrap):
    tree = DistilledJ48(teacher=wrap(loan_tree().teacher_), max_leaves=6).fit(*loans(2, 300))
    assert tree.score(*loans(1)) > 0.7


def test_a_teacher_without_a_seed_gets_the_trees(iris):
    trees = [DistilledJ48(teacher=RandomForestClassifier(5), seed=7) for _ in range(2)]
    first, second = (tree.fit(iris.X, iris.y) for tree in trees)
    assert first.teacher_.random_state == 7
    assert first.rules().equals(second.rules())


def test_a_pipeline_gets_the_users_own_columns_and_types():
    X, y = loans(0, 500)
    X = X.assign(children=pd.Categorical(X.children), flag=X.ratio > 0)
    encoder = OneHotEncoder(categories=[list(range(6)), [False, True]])
    teacher = make_pipeline(
        make_column_transformer((encoder, ["children", "flag"])), LogisticRegression()
    )
    tree = DistilledJ48(teacher=teacher).fit(X, y)
    assert tree.feature_importances_[[0, -1]].all()
    assert tree.fidelity_ == 1


def test_a_fitted_teacher_is_fitted_anew_and_a_frozen_one_is_followed():
    X = pd.DataFrame({"x": np.arange(100)})
    fitted = DecisionTreeClassifier().fit(X, X.x > 20)
    anew, frozen = (
        DistilledJ48(teacher=teacher).fit(X, X.x > 70)
        for teacher in (fitted, FrozenEstimator(fitted))
    )
    assert anew.rules()["rule"][0] == "x <= 70"
    assert frozen.rules()["rule"][0] == "x <= 20"
    assert fitted.predict(X).sum() == 79


def test_a_teacher_that_only_knows_its_rows_by_heart_teaches_nothing():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(400, 5)), random.integers(0, 2, 400)
    assert DistilledJ48(teacher=KNeighborsClassifier(1)).fit(X, y).n_leaves_ == 1


class Spy(ClassifierMixin, BaseEstimator):
    seen = []  # noqa: RUF012

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.seen.append(set(X["row"]))
        return self

    def predict_proba(self, X):
        return np.full((len(X), 2), 0.5)


def test_in_a_comparison_the_teacher_sees_only_the_training_rows():
    X = pd.DataFrame({"row": np.arange(40) / 7})
    y = np.arange(40) % 2
    teacher = Spy().fit(X, y)
    Spy.seen.clear()
    compare(X, y, {"distilled": DistilledJ48(teacher=teacher)}, folds=2)
    # Each fit of the tree fits its teacher once on all its rows, and on three inner folds.
    whole, first, second = Spy.seen[::4]
    assert (len(whole), first | second, first & second) == (40, whole, set())
    assert all(rows <= Spy.seen[at // 4 * 4] for at, rows in enumerate(Spy.seen))


@pytest.mark.parametrize("wrap", [lambda frozen: frozen, CalibratedClassifierCV])
def test_a_cross_validation_refuses_a_frozen_teacher(wrap, iris):
    frozen = FrozenEstimator(DecisionTreeClassifier().fit(iris.X, iris.y))
    tree = DistilledJ48(teacher=wrap(frozen))
    with pytest.raises(InputError, match="may have seen the rows that are tested"):
        study(iris, {"tree": make_pipeline(tree)}, ["raw"])
    with pytest.warns(UserWarning, match="may have seen the rows"):
        summary = compare(iris, methods={"tree": tree}, folds=2).summary
    assert np.isnan(summary.loc["tree", "accuracy"])


def test_a_comparison_a_study_and_the_commands_agree(iris, lpdisc, tmp_path):
    ours = compare(iris, methods={"ours": DistilledJ48()}, folds=2).summary.loc["ours"]
    printed = lpdisc("compare", IRIS, "--distill", "--folds", 2, "--format", "json").out
    row = json.loads(printed)[-1]
    assert row["method"] == "distilled"
    assert (row["accuracy"], row["tree_size"]) == (ours["accuracy"], ours["tree_size"])

    studied = study(iris, [DistilledJ48()], ["raw", "auto"], folds=2).results
    raw = studied[studied["discretizer"] == "raw"]
    assert raw["accuracy"].mean() == pytest.approx(ours["accuracy"])
    assert studied["error"].isna().all()
    flags = ["--learner", "DistilledJ48", "--discretizer", "raw", "--folds", 2, "-o", tmp_path]
    assert f"{100 * ours['accuracy']:.2f}" in lpdisc("study", IRIS, *flags).out


class Odd:
    def __init__(self, classes, answer):
        self.classes_ = classes
        self.answer = answer

    def predict_proba(self, X):
        return np.tile(self.answer, (len(X), 1))


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        (LinearSVC(), "has predict_proba"),
        (LogisticRegression, "has predict_proba"),
        ("forest", "has predict_proba"),
        (KNeighborsClassifier(1), "weights, which KNeighborsClassifier does not take"),
        (Odd([0, 7], [0.5, 0.5]), "the class '7', which y lacks"),
        (Odd([0, 1], [np.nan, 1]), "must give each class a probability"),
        (Odd([0, 1], [1.0]), "must give each class a probability"),
    ],
)
def test_a_teacher_that_cannot_teach_is_refused(teacher, message):
    with pytest.raises(InputError, match=message):
        DistilledJ48(teacher=teacher).fit(np.c_[:8], [0, 1] * 4, np.linspace(1, 2, 8))
