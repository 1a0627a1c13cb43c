import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, WekaError
from tests.support import (
    BREAST_CANCER,
    CRITERION_J48,
    J48,
    weka_distributions,
    weka_load,
    weka_train,
)


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"unpruned": True}, "-U"),
        ({"confidence_factor": 0.02}, "-C 0.02"),
        ({"min_num_obj": 10}, "-M 10"),
        ({"binary_splits": True}, "-B"),
        ({"use_laplace": True}, "-A"),
        ({"subtree_raising": False}, "-S"),
        ({"unpruned": True, "collapse_tree": False}, "-U -O"),
        ({"use_mdl_correction": False}, "-J"),
        ({"actual_split_points": False}, "-doNotMakeSplitPointActualValue"),
        ({"reduced_error_pruning": True, "num_folds": 4, "seed": 7}, "-R -N 4 -Q 7"),
    ],
)
def test_keywords_are_j48s_options(keywords, flags, breast_cancer):
    rows = weka_load(BREAST_CANCER)
    # Stock J48 fails under -R in Weka 3.9.7.
    expected = weka_train(CRITERION_J48 if "-R" in flags else J48, flags, rows)
    tree = J48Classifier(**keywords).fit(breast_cancer.X, breast_cancer.y)
    assert tree.to_text() == expected.toString()
    assert tree.tree_size_ == expected.measureTreeSize()
    assert np.array_equal(tree.predict_proba(breast_cancer.X), weka_distributions(expected, rows))


def test_probabilities_follow_classes_whatever_the_declared_order():
    y = pd.Categorical(list("zzaa"), categories=["z", "a"])
    tree = J48Classifier().fit([[1], [2], [8], [9]], y)
    assert tree.classes_.tolist() == ["a", "z"]
    assert tree.predict_proba([[0]]).tolist() == [[0, 1]]
    assert tree.predict([[0]]).tolist() == ["z"]


def test_labels_come_back_in_their_own_type():
    assert J48Classifier().fit([[1], [2], [8], [9]], [10, 10, 2, 2]).predict([[0]]).tolist() == [10]


def test_a_weight_counts_as_rows():
    tree = J48Classifier().fit([[1], [1], [1]], list("aab"), sample_weight=[1, 1, 6])
    assert tree.predict_proba([[1]]).tolist() == [[0.25, 0.75]]


def test_the_given_discretizer_is_left_unfitted(iris):
    discretizer = LPDiscretizer()
    tree = J48Classifier(discretizer=discretizer).fit(iris.X, iris.y)
    assert tree.discretizer_.cuts_["petalwidth"] == (0.8, 1.75)
    assert not hasattr(discretizer, "cuts_")


def test_predict_finds_columns_and_labels_by_name():
    X = pd.DataFrame({"noise": [1.0] * 20, "site": ["east", "west"] * 10})
    tree = J48Classifier().fit(X, list("ab") * 10)
    later = pd.DataFrame({"site": pd.Categorical(["west"]), "extra": [0], "noise": [1]})
    assert tree.predict(later).tolist() == ["b"]
    with pytest.raises(InputError, match="lacks 'site'"):
        tree.predict(later.drop(columns="site"))
    with pytest.raises(InputError, match="unseen in training: 'north'"):
        tree.set_params(unseen="error").predict(later.assign(site="north"))
    tree.set_params(unseen=None)
    with pytest.warns(UserWarning, match="no value matches"):
        assert tree.predict_proba(later.assign(site="north")).tolist() == [[0.5, 0.5]]


def test_wekas_refusal_becomes_a_python_error(iris):
    with pytest.raises(WekaError, match="Weka refused: Unpruned tree and reduced error pruning"):
        J48Classifier(unpruned=True, reduced_error_pruning=True).fit(iris.X, iris.y)


@pytest.mark.parametrize(
    "keywords",
    [{"criterion": "twoing"}, {"mode": "x"}, {"min_num_obj": 0}, {"confidence_factor": 0.9}],
)
def test_a_wrong_keyword_is_named(keywords, iris):
    with pytest.raises(InputError, match=next(iter(keywords))):
        J48Classifier(**keywords).fit(iris.X, iris.y)


def test_a_single_class_is_explained():
    with pytest.raises(InputError, match="only one class"):
        J48Classifier().fit([[1], [2]], ["a", "a"])
