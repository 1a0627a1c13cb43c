from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, optimal_partitions
from tests import oracles
from tests.support import FIXTURES

OPTIMA = pd.read_csv(FIXTURES / "optima.csv")
solvers = pytest.mark.parametrize("solver", ["network", "highs"])
objectives = pytest.mark.parametrize("objective", ["cami", "inconsistency"])

pytestmark = pytest.mark.filterwarnings("ignore:the weights count as")


def small_column(rng):
    rows = rng.integers(2, 25)
    x = rng.integers(0, 9, rows).astype(float)
    x[1:][rng.random(rows - 1) < 0.1] = np.nan
    return x, rng.integers(0, rng.integers(2, 5), rows)


def cuts_by_size(*arguments, **options):
    return {size: best.cuts for size, best in optimal_partitions(*arguments, **options).items()}


@solvers
@pytest.mark.parametrize(("dataset", "attribute"), OPTIMA.groupby(["dataset", "attribute"]).groups)
def test_reference_optima(dataset, attribute, solver, iris, breast_cancer):
    rows = OPTIMA[(OPTIMA.dataset == dataset) & (OPTIMA.attribute == attribute)]
    data = iris if dataset == "iris" else breast_cancer
    attributes = list(OPTIMA[OPTIMA.dataset == dataset].attribute.unique())
    x = data.X.iloc[:, attributes.index(attribute)]
    options = {"max_intervals": 6, "solver": solver}
    cami = optimal_partitions(x, data.y, **options)
    rate = optimal_partitions(x, data.y, objective="inconsistency", **options)
    for row in rows.itertuples():
        assert x.count() == row.known_rows
        assert cami[row.intervals].score == pytest.approx(row.highest_cami_bits, abs=1e-9)
        inconsistent = rate[row.intervals].score * row.known_rows
        assert inconsistent == pytest.approx(row.fewest_inconsistent_rows)


@solvers
@objectives
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_enumeration(solver, objective, weighted):
    rng = np.random.default_rng(1)
    for _ in range(40):
        x, y = small_column(rng)
        weights = rng.uniform(0.1, 3, len(x)) if weighted else None
        found = optimal_partitions(
            x, y, objective=objective, solver=solver, max_intervals=4, sample_weight=weights
        )
        for size in range(1, min(4, len(oracles.midpoints(x)) + 1) + 1):
            best = found[min(size, max(found))]
            expected = oracles.best_by_enumeration(x, y, size, objective, weights)
            reached = oracles.score(oracles.class_table(x, y, best.cuts, weights), objective)
            assert [best.score, reached] == pytest.approx([expected, expected], abs=1e-12)


@objectives
def test_solvers_break_ties_alike(objective):
    rng = np.random.default_rng(2)
    for _ in range(60):
        x, y = small_column(rng)
        network = cuts_by_size(x, y, objective=objective)
        assert network == cuts_by_size(x, y, objective=objective, solver="highs")


@solvers
@objectives
def test_a_tie_goes_to_the_lowest_last_cut_then_the_lowest_before_it(solver, objective):
    x, y = np.arange(8.0), np.arange(8) % 2
    for size, cuts in cuts_by_size(x, y, objective=objective, solver=solver).items():
        best = oracles.best_by_enumeration(x, y, size, objective)
        tied = [
            each
            for each in combinations(oracles.midpoints(x), size - 1)
            if abs(oracles.score(oracles.class_table(x, y, each), objective) - best) < 1e-12
        ]
        assert cuts == min(tied, key=lambda each: each[::-1])


@solvers
@objectives
def test_a_weight_equals_repeated_rows(solver, objective):
    rng = np.random.default_rng(3)
    for _ in range(20):
        x, y = small_column(rng)
        times = np.r_[1, rng.integers(0, 4, len(x) - 1)]
        options = {"objective": objective, "solver": solver}
        weighted = cuts_by_size(x, y, sample_weight=times, **options)
        assert weighted == cuts_by_size(x.repeat(times), y.repeat(times), **options)


@objectives
@pytest.mark.parametrize("scale", [1e-200, 1e-9, 0.1, 1e15, 1e200])
def test_the_unit_of_weight_changes_nothing(objective, scale, iris):
    x, weights = iris.X["sepalwidth"], np.full(150, scale)
    scaled = cuts_by_size(
        x, iris.y, objective=objective, sample_weight=weights, relative_weights=True
    )
    assert scaled == cuts_by_size(x, iris.y, objective=objective)


@objectives
def test_row_order_changes_nothing(objective):
    rng = np.random.default_rng(4)
    for _ in range(30):
        x, y = small_column(rng)
        weights, order = rng.choice([0.1, 0.2, 0.3], len(x)), rng.permutation(len(x))
        assert optimal_partitions(
            x, y, objective=objective, sample_weight=weights
        ) == optimal_partitions(
            x[order], y[order], objective=objective, sample_weight=weights[order]
        )


def test_rows_with_a_missing_value_or_class_take_no_part():
    best = optimal_partitions([1, 2, None, 4.5, 8, 9], ["a", "a", "a", None, "b", "b"])
    assert (best[2].cuts, best[2].score) == ((5.0,), 1.0)
    assert best[2].class_counts().to_dict("list") == {"a": [2, 0], "b": [0, 2]}


@pytest.mark.parametrize("x", [[3, 3, 3, 3], [np.nan] * 4])
def test_a_column_that_cannot_be_cut_has_one_interval(x):
    assert cuts_by_size(x, list("abab")) == {1: ()}


def test_highs_refuses_a_large_problem_and_names_the_other_solver():
    with pytest.raises(InputError, match="'network' solver"):
        optimal_partitions(np.arange(5000), np.arange(5000) % 2, solver="highs")


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, np.inf], "ab", {}, "infinite"),
        (["one", "two"], "ab", {}, "must hold numbers"),
        ([1, 2, 3], "ab", {}, "2 values for 3 rows"),
        ([1, 2], [None, None], {}, "no known value"),
        ([1, 2], [0.25, 0.31], {}, "looks continuous"),
        ([1, 2], "ab", {"objective": "gini"}, "'cami', 'inconsistency'"),
        ([1, 2], "ab", {"max_intervals": 0}, "from 1 to 1,000"),
        ([1, 2], "ab", {"max_intervals": 10**9}, "from 1 to 1,000"),
        ([1, 2], "ab", {"sample_weight": [1, -1]}, "not negative"),
        (range(1001), map(str, range(1001)), {}, "limit is 1,000"),
    ],
)
def test_bad_input_is_explained(x, y, options, message):
    with pytest.raises(InputError, match=message):
        optimal_partitions(list(x), list(y), **options)
