"""A column of many labels that say nothing costs a tree little, under each of our criteria."""

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer

OURS = ["conditional_entropy", "cami", "cair", "effcami"]


def table(n, n_labels, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=n)
    codes = [f"c{number}" for number in random.integers(0, n_labels, n)]
    return pd.DataFrame({"code": codes, "x": x}), x + random.normal(size=n) > 0


@pytest.mark.filterwarnings("ignore:.*row identifier")
@pytest.mark.parametrize("criterion", OURS)
@pytest.mark.parametrize("cuts", [None, LPDiscretizer()])
@pytest.mark.parametrize(("n", "n_labels"), [(1500, 900), (1500, 200), (1500, 30), (200, 120)])
def test_it_costs_at_most_three_points(criterion, cuts, n, n_labels):
    X, y = table(n, n_labels, 0)
    later, later_y = table(4000, n_labels, 1)
    scores = [
        J48Classifier(criterion, discretizer=cuts).fit(X[names], y).score(later[names], later_y)
        for names in (["x"], ["code", "x"])
    ]
    assert scores[0] > 0.7 and scores[1] > scores[0] - 0.03


@pytest.mark.parametrize("criterion", OURS)
def test_many_labels_that_do_tell_the_class_are_still_split(criterion):
    X, _ = table(1500, 200, 0)
    tree = J48Classifier(criterion).fit(X, X.code.str[1:].astype(int) % 2)
    assert tree.n_leaves_ == X.code.nunique()
