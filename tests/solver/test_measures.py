import math

import numpy as np
import pytest

from pyweka_lpdisc import LPDiscretizer, optimal_partitions
from pyweka_lpdisc.solver import measures
from tests.oracles import entropy, information


def chosen_size(x, y, rule):
    return len(LPDiscretizer(n_intervals=rule).fit(np.c_[x], y).cuts_["x0"]) + 1


def modl_by_counting(table):
    rows, (size, n_classes) = int(table.sum()), table.shape
    ways = math.comb(rows + size - 1, size - 1)
    for interval in table.astype(int).tolist():
        ways *= math.comb(sum(interval) + n_classes - 1, n_classes - 1)
        ways *= math.factorial(sum(interval)) // math.prod(map(math.factorial, interval))
    return math.log(ways)


def test_measures_follow_their_definitions():
    rng = np.random.default_rng(0)
    for _ in range(50):
        table = rng.integers(1, 20, rng.integers(2, 6, 2)).astype(float)
        gain = information(table)
        ceiling = min(math.log2(len(table)), entropy(table.sum(axis=0)))
        assert measures.cami(table) == pytest.approx(gain)
        assert measures.gain_ratio(table) == pytest.approx(gain / entropy(table.sum(axis=1)))
        assert measures.cair(table) == pytest.approx(gain / entropy(table))
        assert measures.effcami_ratio(table) == pytest.approx(gain / ceiling)
        assert measures.modl(table) == pytest.approx(modl_by_counting(table))


def test_auto_takes_the_lowest_modl_score(iris):
    for name in iris.X:
        best = optimal_partitions(iris.X[name], iris.y)
        lowest = min(best, key=lambda size: modl_by_counting(best[size].class_counts().to_numpy()))
        assert chosen_size(iris.X[name], iris.y, "auto") == lowest == 3


def test_auto_leaves_noise_whole():
    rng = np.random.default_rng(0)
    assert chosen_size(rng.normal(size=500), rng.integers(0, 2, 500), "auto") == 1


@pytest.mark.parametrize(("labels", "size"), [("aabbcc", 3), ("aabbccdd", 2)])
def test_effcami_takes_the_best_ratio_and_the_smaller_size_on_a_tie(labels, size):
    assert chosen_size(range(len(labels)), list(labels), "effcami") == size


def test_more_intervals_than_the_data_can_fill_gives_as_many_as_it_can():
    assert chosen_size(range(6), list("aabbaa"), 5) == 3
