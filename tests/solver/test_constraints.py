from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from pyweka_lpdisc import InputError, LPDiscretizer, optimal_partitions
from pyweka_lpdisc.solver.constraints import Constraints
from tests import oracles
from tests.solver.test_network import SHAPES, random_counts
from tests.support import IRIS, network_distances, positions_of

objectives = pytest.mark.parametrize("objective", ["cami", "inconsistency"])

pytestmark = pytest.mark.filterwarnings("ignore:the weights count as")


@objectives
@pytest.mark.parametrize(("sized", "forced", "stepped"), list(product([0, 1], repeat=3))[1:])
def test_both_solvers_agree_with_enumeration(sized, forced, stepped, objective):
    rng = np.random.default_rng(4 * sized + 2 * forced + stepped)
    refused, reach = 0, 1 if sized else 4
    for _ in range(30):
        x = rng.choice(rng.integers(-9, 12, 8) / 10, 24)
        y = np.where(rng.random(24) < 0.3, rng.integers(0, 3, 24), (x > 0) + 0)  # with pure runs
        weights = rng.choice([0.5, 1, 2.25], 24) if rng.random() < 0.5 else np.ones(24)
        size = rng.choice([2, 3, 5, 0.125, 0.25]) if sized else 0
        least = size * weights.sum() if size < 1 else size
        cuts = (
            {int(n) * 3 / 10 for n in rng.integers(-reach, reach + 1, rng.integers(1, 3))}
            if forced
            else set()
        )
        free = [n * 3 / 10 for n in range(-4, 5)] if stepped else oracles.midpoints(x)

        def allowed(chosen, table, cuts=cuts, least=least):
            return cuts <= set(chosen) and table.sum(axis=1).min() >= least

        expected = {
            g: oracles.best_by_enumeration(
                x, y, g, objective, weights, sorted({*free, *cuts}), allowed
            )
            for g in range(1, 5)
        }
        expected = {g: score for g, score in expected.items() if score is not None}
        options = {"objective": objective, "max_intervals": 4, "sample_weight": weights}
        options |= {
            "relative_weights": False,
            "min_interval_size": size,
            "forced_cuts": cuts,
            "resolution": 0.3 if stepped else None,
        }
        if not expected:
            refused += 1
            with pytest.raises(InputError, match="the forced interval"):
                optimal_partitions(x, y, **options)
            continue
        found = optimal_partitions(x, y, **options)
        assert found == optimal_partitions(x, y, solver="highs", **options)
        assert not sized or set(found) == set(expected)
        for g, score in expected.items():
            best = found[min(g, max(found))]  # without a minimum, larger sizes would gain nothing
            table = oracles.class_table(x, y, best.cuts, weights)
            assert allowed(best.cuts, table)
            assert not stepped or set(best.cuts) <= set(free)
            assert best.class_counts().to_numpy().tolist() == table.tolist()
            assert [best.score, oracles.score(table, objective)] == pytest.approx(
                [score] * 2, abs=1e-12
            )
    assert refused < 20


@objectives
@pytest.mark.parametrize("shape", SHAPES)
def test_pruning_under_constraints_loses_nothing(shape, objective):
    rng = np.random.default_rng(SHAPES.index(shape))
    for _ in range(10):
        counts = random_counts(rng, shape)
        share = rng.choice([0, 0.005, 0.03, 0.08]) * 1.001
        forced = np.unique(rng.choice(counts.values, rng.integers(0, 3)))
        positions = positions_of(counts, Constraints(share, tuple(forced)), not share)
        stops = [np.searchsorted(positions.offsets, (counts.values <= cut).sum()) for cut in forced]
        least = share * positions.cumulative[-1].sum()
        expected = oracles.quadratic_distances(positions.cumulative, objective, 11, least, stops)
        found = network_distances(positions, objective, 11)
        np.testing.assert_allclose(found, expected, rtol=0, atol=positions.tolerances[0] / 10)


def test_a_minimum_size_can_need_a_cut_inside_a_pure_run():
    best = optimal_partitions(range(10), list("abbbbbbbbb"), min_interval_size=3)
    assert (best[2].cuts, list(best)) == ((2.5,), [1, 2, 3])


def test_a_fraction_is_not_rounded_up_by_float_noise():
    best = optimal_partitions(range(100), [0] * 7 + [1] * 93, min_interval_size=0.07)
    assert best[2].cuts == (6.5,)


@pytest.mark.parametrize("step", ["0.1", "0.07", "0.001", "2.5", "1000"])
def test_values_snap_to_the_decimal_multiple_at_or_above_them(step):
    multiples = np.array([float(n * Fraction(step)) for n in range(-3000, 3000)])
    snap = Constraints.of({"resolution": float(step)}).snap
    assert np.array_equal(snap(multiples), multiples)
    assert np.array_equal(snap(np.nextafter(multiples, -np.inf)), multiples)
    assert np.array_equal(snap(np.nextafter(multiples, np.inf))[:-1], multiples[1:])


def test_constraints_by_attribute_from_python_and_the_command(iris, lpdisc, tmp_path):
    options = {"forced_cuts": {"petalwidth": [1]}, "resolution": {"*": 0.5, "sepalwidth": 0.2}}
    fitted = LPDiscretizer(min_interval_size=20, **options).fit(iris.X, iris.y)
    assert fitted.cuts_["petalwidth"] == (1, 1.5)
    own = optimal_partitions(iris.X["sepalwidth"], iris.y, resolution=0.2, min_interval_size=20)
    assert fitted.cuts_["sepalwidth"] == own[2].cuts
    flags = "--min-interval-size 20 --forced-cuts petalwidth=1 "
    flags += "--resolution 0.5 --resolution sepalwidth=0.2"
    lpdisc(
        "discretize",
        IRIS,
        "-o",
        tmp_path / "o.arff",
        "--save-cuts",
        tmp_path / "c.json",
        *flags.split(),
    )
    loaded = LPDiscretizer.load(tmp_path / "c.json")
    assert loaded.cuts_ == fitted.cuts_ == loaded.fit(iris.X, iris.y).cuts_
    assert "petalwidth <= 1" in lpdisc("tree", IRIS, "--ignore", "1,2,3", *flags.split()[:4]).out
    assert "(1-1.5]" in lpdisc("explore", IRIS, "--attribute", "petalwidth", *flags.split()).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_interval_size": 151}, "151 rows in each interval, but the whole column has 150"),
        ({"min_interval_size": 40, "n_intervals": 4}, "4 intervals of at least 40 rows"),
        ({"min_interval_size": 9, "forced_cuts": [4.4]}, r"\(-inf-4.4\] has 4"),
        ({"forced_cuts": [5, 6], "n_intervals": 2}, "make 3 intervals, but at most 2"),
        ({"forced_cuts": [5.2], "resolution": 0.5}, "5.2 is not a multiple"),
        ({"forced_cuts": [np.nan]}, "finite number"),
        ({"resolution": 0}, "above zero"),
        ({"resolution": 1e-300}, "cannot be exact"),
        ({"min_interval_size": -1}, "negative"),
        ({"min_interval_size": "5"}, "finite number"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(options, message, iris):
    with pytest.raises(InputError, match=f"attribute 'sepallength': .*{message}"):
        LPDiscretizer(**options).fit(iris.X, iris.y)
