from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np
import pytest

from pyweka_lpdisc import InputError, LPDiscretizer, optimal_partitions
from pyweka_lpdisc.solver import trend as trend_solver
from tests import oracles

SHAPES = {
    "increasing": ["+"],
    "decreasing": ["-"],
    "monotone": ["+", "-"],
    "peak": ["+-"],
    "valley": ["-+"],
}


def follows(table, trend):
    rates = [Fraction(row[1]) / Fraction(row.sum()) for row in table]
    moves = "".join(key for key, _ in groupby("+-"[b < a] for a, b in pairwise(rates) if a != b))
    return any(moves in shape for shape in SHAPES[trend])


@pytest.mark.parametrize("objective", ["cami", "inconsistency"])
@pytest.mark.parametrize("trend", SHAPES)
def test_it_agrees_with_enumeration(trend, objective):
    rng = np.random.default_rng(list(SHAPES).index(trend))
    for _ in range(12):
        x, y = np.r_[range(9), rng.integers(0, 9, 14)] * 1.0, rng.permutation(23) % 2
        weights = rng.integers(2, 9, 23) / 4 if rng.random() < 0.3 else None
        least, forced = rng.choice([0, 0, 3, 5]), [[], [], [4.5]][rng.integers(3)]

        def allowed(cuts, table, least=least, forced=forced):
            return (
                {*forced} <= {*cuts} and table.sum(axis=1).min() >= least and follows(table, trend)
            )

        scores = [
            oracles.best_by_enumeration(x, y, size, objective, weights, allowed=allowed)
            for size in range(1, 6)
        ]
        options = {"min_interval_size": least, "forced_cuts": forced, "sample_weight": weights}
        options["relative_weights"] = False
        if scores == [None] * 5:
            with pytest.raises(InputError, match="forced"):
                optimal_partitions(
                    x, y, objective=objective, trend=trend, max_intervals=5, **options
                )
            continue
        best = optimal_partitions(
            x, y, objective=objective, trend=trend, max_intervals=5, **options
        )
        for size in range(1, 6):
            reached = [score for score in scores[:size] if score is not None]
            assert (size in best) == bool(reached)
            if reached:
                assert best[size].score == pytest.approx(
                    (max if objective == "cami" else min)(reached), abs=1e-12
                )
                assert allowed(best[size].cuts, oracles.class_table(x, y, best[size].cuts, weights))
                assert best[size].exact
                assert len(best[size].cuts) < size


def column(rows):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    return x, (rng.random(rows) < 1 / (1 + np.exp(-x + 0.3 * x**2))).astype(int)


def test_a_trend_alone_is_exact_at_any_length_and_equals_the_full_search():
    assert optimal_partitions(*column(50_000), trend="monotone")[10].exact
    quick, full = (
        optimal_partitions(*column(600), trend="monotone", min_interval_size=n) for n in (0, 1)
    )
    assert [each.score for each in quick.values()] == pytest.approx(
        [each.score for each in full.values()]
    )


@pytest.mark.parametrize("trend", ["increasing", "peak"])
def test_a_long_column_says_how_far_off_it_can_be(trend, monkeypatch):
    x, y = column(2000)
    exact = optimal_partitions(x, y, trend=trend, min_interval_size=0.1, max_intervals=6)[6]
    monkeypatch.setattr(trend_solver, "_MOST_EXACT", 1999)
    monkeypatch.setattr(trend_solver, "_GRID", 12)
    rough = optimal_partitions(x, y, trend=trend, min_interval_size=0.1, max_intervals=6)[6]
    assert (exact.exact, rough.exact) == (True, False)
    assert rough.score < exact.score <= rough.score + rough.gap
    table = rough.class_counts().to_numpy().astype(float)
    assert follows(table, trend)
    assert table.sum(axis=1).min() >= 200


@pytest.mark.parametrize("rule", ["auto", "effcami", "joint", 4])
def test_every_size_rule_keeps_the_trend_of_the_chosen_event(rule):
    x, y = column(400)
    options = {"n_intervals": rule, "trend": "decreasing"}
    assert LPDiscretizer(**options).fit(x[:, None], y).summary()["trend"].item() in (
        "flat",
        "decreasing",
    )
    (cuts,) = LPDiscretizer(pos_label=0, **options).fit(x[:, None], y).cuts_.values()
    assert cuts
    assert follows(oracles.class_table(x, y, cuts), "increasing")


def test_three_classes_are_refused(iris):
    with pytest.raises(InputError, match="a trend needs two classes"):
        LPDiscretizer(trend="peak").fit(iris.X, iris.y)
