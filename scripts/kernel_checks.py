"""Check every function of the kernels' libraries against its own Python."""

import ctypes
import sys
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.machine import Kernel, KernelError
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.cuts import interval_numbers
from pyweka_lpdisc.solver.kernels import columns, cross_tables, merging, no_cut, short_columns
from pyweka_lpdisc.solver.network import find_positions
from pyweka_lpdisc.solver.objectives import OBJECTIVES, Objective
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import RowTerms, sum_values
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.trees.distilling.examples import ClassWeights, Column, ExampleTable, LeafSizes
from pyweka_lpdisc.trees.distilling.forest import Forest
from pyweka_lpdisc.trees.distilling.growing import Grower
from pyweka_lpdisc.trees.distilling.prices import price_for
from pyweka_lpdisc.trees.distilling.search import Search
from pyweka_lpdisc.trees.kernels import scoring
from pyweka_lpdisc.trees.kernels.forests import Growth

# With so many rows, the solvers prune starts both in blocks and one by one.
_ROWS = 400


class Call(NamedTuple):
    """A kernel's arguments, and what its Python has made of them."""

    kernel: Kernel[..., object]
    arguments: tuple[object, ...]
    result: object
    arguments_afterwards: tuple[object, ...]


def calls_in_python(use_them: Callable[[], None]) -> list[Call]:
    """Run `use_them` with every kernel as plain Python, and return the calls that it made."""
    calls = []

    def recorded_call(kernel: Kernel[..., object], *arguments: object) -> object:
        before = deepcopy(arguments)
        with np.errstate(all="ignore"):
            result = kernel.python(*arguments)
        calls.append(Call(kernel, before, result, deepcopy(arguments)))
        return result

    with patch.object(Kernel, "__call__", recorded_call):
        use_them()
    return calls


def check_libraries(paths: Mapping[str, Path], symbols: Collection[str], calls: list[Call]) -> None:
    """Raise unless the calls cover every symbol, and each level's library agrees with them."""
    for level, path in paths.items():
        library = ctypes.CDLL(str(path))
        try:
            for call in calls:
                _check_call(call, library, level)
        finally:
            if sys.platform == "win32":  # There a file cannot be moved or deleted while loaded.
                ctypes.windll.kernel32.FreeLibrary(ctypes.c_void_p(library._handle))
    unchecked = set(symbols) - {call.kernel.symbol(call.arguments) for call in calls}
    if unchecked:
        raise KernelError(f"no check has run {', '.join(sorted(unchecked))}")


def _check_call(call: Call, library: ctypes.CDLL, level: str) -> None:
    """Raise unless the library gives the same result, and leaves all arrays the same."""
    arguments = deepcopy(call.arguments)
    result = call.kernel.run_in(library, arguments)
    if not _agree((call.result, call.arguments_afterwards), (result, arguments)):
        raise KernelError(f"the kernel {call.kernel.name} differs from its Python on {level}")


def _agree(expected: object, actual: object) -> bool:
    """Return whether two results are the same.

    Whole numbers must be equal. A logarithm may differ from Python's in its last bit.
    """
    if isinstance(expected, tuple) and isinstance(actual, tuple):
        return len(expected) == len(actual) and all(map(_agree, expected, actual))
    expected_array = np.asarray(expected)
    actual_array = np.asarray(actual)
    if expected_array.dtype.kind != "f":
        return np.array_equal(expected_array, actual_array)
    with np.errstate(all="ignore"):
        return np.allclose(actual_array, expected_array, rtol=1e-13, atol=1e-12, equal_nan=True)


def use_every_kernel() -> None:
    """Call each variant of each kernel, as the package does."""
    random = np.random.default_rng(0)
    fractional = random.uniform(0.5, 2, _ROWS)
    targets = [(2, None), (3, None), (4, None), (3, fractional)]
    for objective, (n_classes, weights) in product(OBJECTIVES.values(), targets):
        noise = random.integers(0, n_classes, _ROWS)
        steps = np.arange(_ROWS) // 70 % n_classes
        mixed = np.where(random.random(_ROWS) < 0.6, noise, steps)
        for y, constraints in ((mixed, Constraints(min_size=3)), (noise, Constraints())):
            y = y.astype(np.float64 if objective.target.is_numeric else np.int64)
            target = objective.target.of("abcd"[:n_classes], y)
            x = np.arange(_ROWS, dtype=np.float64)
            sums = sum_values(x[None], RowTerms.of(target, y, weights), constraints)
            if constraints.min_size:
                with patch.object(short_columns, "is_short", return_value=False):
                    find_optima(sums, target, objective, constraints)
                _solve_short_column(target, objective, y, weights)
            elif not target.is_numeric:
                positions = find_positions(sums, target, constraints, merge_runs=True)
                no_cut.is_proven(positions, constraints.largest, lambda share: None)

    # Only labels in a cycle, under a large minimum size, reach the test for midway starts.
    cycle = np.arange(2 * _ROWS) % 2
    target = OBJECTIVES["cami"].target.of("ab", cycle)
    constraints = Constraints(min_size=100)
    x = np.arange(2 * _ROWS, dtype=np.float64)
    sums = sum_values(x[None], RowTerms.of(target, cycle, None), constraints)
    find_optima(sums, target, OBJECTIVES["cami"], constraints)

    cumulative = random.integers(1, 9, (60, 3)).cumsum(axis=0).astype(np.float64)
    merging.merged(cumulative, merging.CHIMERGE, 4.6)
    merging.merged(cumulative, merging.FUSINTER, 0)
    cells = random.integers(0, 3, (3, _ROWS)) + 3 * np.arange(3)[:, None]
    cross_tables.cross_tables(cells.astype(np.uint16), fractional, 9)
    measures.cami(cumulative)
    values = np.where(fractional < 0.6, np.nan, fractional).repeat(3)
    cuts = np.array([0.7, 1.5])
    interval_numbers(values, cuts.tolist())
    table = columns.TableCuts(cuts, np.array([0, 2, 2]), np.array([np.nan, 1]))
    columns.replace_by_numbers(np.array([values, values]), table)
    _use_tree_kernels(random)


def _solve_short_column(
    target: Target, objective: Objective, y: Values, weights: Floats | None
) -> None:
    """Solve a column of so few distinct values that every arc is tried."""
    x = np.arange(_ROWS, dtype=np.float64) // 10
    constraints = Constraints(min_size=15)
    sums = sum_values(x[None], RowTerms.of(target, y, weights), constraints)
    find_optima(sums, target, objective, constraints)


def _use_tree_kernels(random: np.random.Generator) -> None:
    """Grow a forest, search for a tree with costs and without, and score rows with gaps."""
    n_rows = 60
    levels = random.integers(0, 5, (3, n_rows)).astype(np.int32)
    y = (levels[0] // 2 + levels[1] % 2 + (random.random(n_rows) < 0.2)).astype(np.int64) % 3
    forest = Forest(2, Growth(2, n_thresholds=4, fewest_rows=2), n_screened=3)
    forest.fit(levels.T.astype(np.float32, order="C"), y, np.ones(n_rows), random, lambda _: None)

    attributes = [Column(levels[at], np.arange(4), at == 1, trend=at // 2) for at in range(3)]
    starts = np.arange(n_rows + 1, dtype=np.int32)
    weights = ClassWeights(starts, y.astype(np.int32), random.uniform(1, 2, n_rows), 3)
    table = ExampleTable.of(attributes, weights, LeafSizes(np.ones(40), 2.0), max_depth=4)
    for costs in (None, random.uniform(1, 3, (3, 3)) * (1 - np.eye(3))):
        price = price_for(weights, 0.5, costs)._replace(of_leaf=2.0)
        grower = Grower(table, "cami", price)
        search = Search(table, price, grower)
        tree = search.settled(grower.nodes(table.all_rows, 0))
        search.without_idle_questions(tree, table.all_rows)

    nodes = np.array([[0, 0, 1, -1, -1], [-1, 0, -1, -1, 2], [-1, 1, -1, -1, -1]])
    spans = scoring.Spans(np.array([0.5, np.inf]), np.array([1, 2]))
    values = np.array([[0, 1, np.nan]])
    leaves = np.zeros(3, np.int64)
    scoring.find_leaves(nodes, spans, values, leaves.copy(), leaves)
    path = scoring.Path(np.zeros(2, np.int64), np.zeros(2), np.zeros((2, 2)))
    shares = np.array([1, 0.3, 0.7])
    load = scoring.Load(np.ones(3), np.zeros(2))
    scoring.share_rows(
        nodes, spans, shares, np.eye(2), values, path, leaves, np.zeros((3, 2)), load
    )
