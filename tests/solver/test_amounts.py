"""Numeric targets, against enumeration and against the solver that tries every arc."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import xlogy

from pyweka_lpdisc import InputError, LPDiscretizer, optimal_partitions
from pyweka_lpdisc.solver import optima
from pyweka_lpdisc.solver.kernels import means
from pyweka_lpdisc.solver.shortest_path import solve_plain
from tests import oracles

pytestmark = pytest.mark.filterwarnings("ignore:the weights count as")
GOALS = ["squared_error", "poisson"]
SHAPES = {"increasing": ["", "+"], "peak": ["", "+", "-", "+-"], None: None}


def loss(objective, x, y, weights, cuts, least=0, trend=None):
    bins = np.searchsorted(cuts, x)
    sizes = np.bincount(bins, weights)
    level = np.bincount(bins, weights * y) / sizes
    steps = "".join("+" if step > 0 else "-" for step in np.diff(level).round(9) if step)
    shape = "".join(sign for at, sign in enumerate(steps) if steps[at - 1 : at] != sign)
    rows = np.bincount(bins) if objective == "poisson" else sizes
    if rows.min() < least or (trend and shape not in SHAPES[trend]):
        return np.inf
    if objective == "poisson":
        return 2 * weights @ (xlogy(y, y) - xlogy(y, level[bins]))
    return weights @ (y - level[bins]) ** 2


@pytest.mark.parametrize("objective", GOALS)
@pytest.mark.parametrize("trend", SHAPES)
@pytest.mark.parametrize(("least", "forced"), [(0, ()), (3, ()), (0, (4.5,))])
def test_every_size_is_the_best_that_enumeration_finds(objective, trend, least, forced):
    rng = np.random.default_rng(0)
    for _ in range(6):
        x, weights = rng.permutation(20) // 2 * 1.0, rng.uniform(0.5, 2, 20)
        y = rng.poisson(0.2 + x / 3 * weights) / weights
        options = {"min_interval_size": least, "forced_cuts": forced, "trend": trend}
        options["relative_weights"] = False
        best = optimal_partitions(
            x, y, objective=objective, max_intervals=4, sample_weight=weights, **options
        )
        for size, found in best.items():
            sizes = range(size) if trend else [size - 1]
            allowed = (
                c for n in sizes for c in combinations(oracles.midpoints(x), n) if {*forced} <= {*c}
            )
            least_loss = min(loss(objective, x, y, weights, c, least, trend) for c in allowed)
            assert loss(objective, x, y, weights, found.cuts, least, trend) == pytest.approx(
                least_loss
            )
            assert found.score == pytest.approx(1 - least_loss / loss(objective, x, y, weights, []))


@pytest.mark.parametrize("objective", GOALS)
@pytest.mark.parametrize("shape", ["noise", "wave", "line", "steps", "mirror", "rare", "cycle"])
def test_pruning_loses_nothing(objective, shape, monkeypatch):
    rng, x = np.random.default_rng(0), np.arange(900.0)
    y = {
        "noise": rng.lognormal(0, 2, 900),
        "wave": rng.poisson(3 + 2 * np.sin(x / 50)),
        "line": x,
        "steps": x // 130 % 3,
        "mirror": np.r_[half := rng.poisson(2, 450), half[::-1]],
        "rare": rng.random(900) < 0.01,
        "cycle": x % 3,
    }[shape] * 1.0
    for more in [
        {},
        {"min_interval_size": 30, "forced_cuts": [400.5]},
        {"sample_weight": rng.uniform(0.1, 3, 900)},
    ]:
        fast = optimal_partitions(x, y, objective=objective, **more)
        with monkeypatch.context() as patch:
            patch.setattr(optima, "solve_shortest_path", solve_plain)
            slow = optimal_partitions(x, y, objective=objective, **more)
        assert {g: each.cuts for g, each in fast.items()} == {
            g: each.cuts for g, each in slow.items()
        }


def test_a_huge_offset_changes_no_cut():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3000, 3)), rng.integers(-512, 512, 3000) / 256
    y += X[:, 0].round()
    near, far = (LPDiscretizer("squared_error", 6).fit(X, y + shift) for shift in (0, 1e9))
    assert near.cuts_ == far.cuts_
    assert far.table("x0")["standard_error"].tolist() == pytest.approx(
        near.table("x0")["standard_error"]
    )


@pytest.mark.parametrize(
    ("objective", "draw"), [("squared_error", "normal"), ("poisson", "poisson")]
)
def test_auto_seldom_cuts_noise(objective, draw):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(500, 300)), getattr(rng, draw)(0.5, size=500)
    X[:, 0] += y
    cuts = LPDiscretizer(objective).fit(X, y).cuts_
    assert cuts.pop("x0") and np.mean([*map(bool, cuts.values())]) <= 0.05


@pytest.mark.parametrize("objective", GOALS)
@pytest.mark.parametrize("value", [0, 0.1])
def test_a_constant_target_gives_one_interval(objective, value):
    bins = LPDiscretizer(objective, encode="mean").fit(np.arange(50)[:, None], [value] * 50)
    assert (bins.cuts_, bins.transform([[3]]).item()) == ({"x0": ()}, pytest.approx(value))


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"objective": "poisson"}, [1, -1], "cannot be negative"),
        ({}, [1, np.inf], "infinity"),
        ({}, ["a", "b"], "must hold numbers"),
        ({"n_intervals": "joint"}, [1, 2], "needs classes"),
        ({"encode": "woe"}, [1, 2], "needs two classes"),
        ({"pos_label": 1}, [1, 2], "names a class"),
    ],
)
def test_what_makes_no_sense_is_refused(options, y, message):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(**{"objective": "squared_error"} | options).fit([[1], [2]], y)


def test_work_past_the_limit_is_refused_with_its_cure(monkeypatch):
    monkeypatch.setattr(means, "_MOST_WORK", 1e6)
    x = np.arange(50_000.0)
    with pytest.raises(InputError, match="resolution="):
        optimal_partitions(x, x, objective="squared_error")
    assert optimal_partitions(x, x, objective="squared_error", resolution=100)[2].cuts == (25_000,)
