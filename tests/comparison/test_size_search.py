import pickle

import numpy as np
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer, SizeSearch, compare
from pyweka_lpdisc.bins import table_optima
from pyweka_lpdisc.solver.optima import find_optima
from tests.support import IRIS


@pytest.fixture(scope="module")
def search(breast_cancer):
    return SizeSearch(J48Classifier("cair"), n_jobs=2).fit(breast_cancer.X, breast_cancer.y)


def test_each_row_is_an_ordinary_cross_validation_of_the_changes_kept(breast_cancer):
    X, y = breast_cancer.X.iloc[:, :3], breast_cancer.y
    results = SizeSearch(budget=16).fit(X, y).results_
    kept, best = {}, 0
    for row in results.itertuples():
        name, _, rule = row.Index.partition(": ")
        sizes = kept | ({name: rule} if rule else {})
        if all(each in ("1", "2", "max") for each in sizes.values()):
            numbers = {name: 10 if each == "max" else int(each) for name, each in sizes.items()}
            tree = J48Classifier(discretizer=LPDiscretizer(n_intervals=numbers))
            expected = compare(X, y, {"tree": tree}, folds=5).summary.loc["tree"]
            assert (row.accuracy, row.mean_tree_size) == (
                expected.accuracy,
                expected.mean_tree_size,
            )
            assert row.standard_error == pytest.approx(expected.accuracy_std / 5**0.5)
        if row.accuracy > best:
            kept, best, kept_sizes = sizes, row.accuracy, row.sizes
        assert sum(a != b for a, b in zip(row.sizes, kept_sizes, strict=True)) <= 1
    assert kept


def test_the_most_accurate_combination_is_fitted_on_all_rows(search, breast_cancer):
    (chosen,) = search.results_[search.results_["chosen"]].itertuples()
    assert chosen.accuracy == search.results_["accuracy"].max()
    tree = J48Classifier("cair", discretizer=LPDiscretizer(n_intervals=chosen.sizes))
    assert search.to_text() == tree.fit(breast_cancer.X, breast_cancer.y).to_text()
    copy = pickle.loads(pickle.dumps(search))
    assert np.array_equal(copy.predict_proba(breast_cancer.X), tree.predict_proba(breast_cancer.X))


def test_one_se_takes_the_smallest_tree_near_the_best(breast_cancer):
    results = SizeSearch(select="one_se").fit(breast_cancer.X, breast_cancer.y).results_
    best = results.loc[results["accuracy"].idxmax()]
    near = results[results["accuracy"] >= best["accuracy"] - best["standard_error"]]
    chosen = results.loc[results["chosen"], "mean_tree_size"].item()
    assert chosen == near["mean_tree_size"].min() < best["mean_tree_size"]


@pytest.mark.parametrize("budget", [2, 12])
def test_each_attribute_is_solved_once_per_fold_whatever_the_budget(budget, iris, monkeypatch):
    solves, solve = [], find_optima
    monkeypatch.setattr(
        table_optima, "find_optima", lambda *given: solves.append(1) or solve(*given)
    )
    search = SizeSearch(budget=budget, folds=3).fit(iris.X, iris.y)
    assert len(search.results_) == budget
    # On all rows: once for the table, and for the final tree once for each of its sizes.
    assert len(solves) == 3 + 1 + len(set(search.best_sizes_.values()))


def test_the_command_shows_the_trade_off_and_the_tree(lpdisc):
    printed = lpdisc("tree", IRIS, "--search", "--budget", 3, "--one-se").out
    assert [line.split("  ")[0] for line in printed.splitlines()[2:5]] == [
        "auto",
        "sepallength: auto+2",
        "sepalwidth: auto+2",
    ]
    assert "J48 pruned tree" in printed
    assert "only with --search" in lpdisc("tree", IRIS, "--one-se", status=1).err
