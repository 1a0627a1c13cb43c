import pickle

import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from pyweka_lpdisc import (
    ClassicDiscretizer,
    DistilledJ48,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    WekaClassifier,
)
from tests.support import run_python


@estimator_checks.parametrize_with_checks(
    [
        LPDiscretizer(),
        *map(ClassicDiscretizer, ["caim", "ameva", "chimerge", "fusinter"]),
        LPDiscretizer("squared_error", encode="mean"),
        Scorecard(),
        ScorecardRegressor(),
        J48Classifier(),
        DistilledJ48(),
        J48Classifier("effcami", discretizer=LPDiscretizer()),
        LPDiscretizer(n_intervals="joint"),
        LPDiscretizer(encode="onehot", missing_bin=True),
        WekaClassifier("weka.classifiers.bayes.NaiveBayes"),
        WekaClassifier("weka.classifiers.bayes.NaiveBayes", discretizer=LPDiscretizer()),
    ]
)
@pytest.mark.filterwarnings("ignore:.*looks like a leak")
def test_check_estimator(estimator, check, monkeypatch):
    if isinstance(estimator, Scorecard) and "sample_weight_equivalence" in repr(check):
        # scikit-learn 1.6 makes two classes by the first row's, so its two fits get different ones.
        monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_y", lambda _, y: y > y.min())
    check(estimator)


@pytest.mark.long
def test_a_grid_search_in_two_processes_equals_one_in_this(iris):
    steps = make_pipeline(LPDiscretizer(), J48Classifier())
    grid = {"lpdiscretizer__n_intervals": [2, 4], "j48classifier__criterion": ["cami", "cair"]}
    serial, parallel = (
        GridSearchCV(steps, grid, cv=3, n_jobs=n, error_score="raise")
        .fit(iris.X, iris.y)
        .cv_results_
        for n in (1, 2)
    )
    assert serial["mean_test_score"].tolist() == parallel["mean_test_score"].tolist()
    assert len(set(serial["mean_test_score"])) > 1


@pytest.mark.parametrize("encode", ["ordinal", "interval"])
def test_set_output(encode, iris):
    discretizer = LPDiscretizer(encode=encode).set_output(transform="pandas")
    result = discretizer.fit_transform(iris.X.to_numpy(), iris.y)
    assert isinstance(result, pd.DataFrame)
    assert list(result) == ["x0", "x1", "x2", "x3"]
    assert result["x3"].iloc[0] == (0 if encode == "ordinal" else "(-inf-0.8]")


def test_a_pickle_predicts_the_same_in_a_fresh_process(iris, write):
    tree = J48Classifier("effcami", discretizer=LPDiscretizer(n_intervals=5)).fit(iris.X, iris.y)
    code = """
        import pickle, sys
        tree, X = pickle.load(open(sys.argv[1], "rb"))
        print(tree.predict_proba(X).tolist(), tree.discretizer_.transform(X).sum().tolist())
    """
    printed = run_python(code, write(pickle.dumps((tree, iris.X)), "tree.pickle")).stdout
    sums = tree.discretizer_.transform(iris.X).sum().tolist()
    assert printed == f"{tree.predict_proba(iris.X).tolist()} {sums}\n"
