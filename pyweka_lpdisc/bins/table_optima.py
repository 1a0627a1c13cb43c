"""The optimal partitions of every attribute of a table, for every size that its rule could pick."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

import numpy as np

from pyweka_lpdisc.bins.attribute_options import constraints_by_name
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import TableSums, column_sums, target_of
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import Settings, Size
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.grouping import find_groups
from pyweka_lpdisc.solver.objectives import objective_of
from pyweka_lpdisc.solver.optima import Optima, find_optima, first_lowest, require_within_limit
from pyweka_lpdisc.solver.sums import RowTerms, ValueSums
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header

# Columns of fewer rows are solved in blocks. Alone, their work would be mostly Python's.
_SHORT = 6_000
_CELLS_IN_A_BLOCK = 400_000
_CELLS_WORTH_THREADS = 30_000

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class TableOptima:
    header: Header
    settings: Settings
    target: Target
    optima: dict[str, Optima]

    def bins(self, rules: Mapping[str, Size] | None = None) -> Discretization:
        """Return the bins of the size that each attribute's own rule picks, or that of `rules`."""
        bins = {}
        for name, best in self.optima.items():
            rule = best.constraints.size if rules is None else rules[name]
            bins[name] = self._binning(name, best.size_by(rule))
        return Discretization(self.header, self.settings.without_functions(), bins, self.target)

    def _binning(self, name: str, size: int) -> Binning:
        objective = objective_of(self.settings.objective, self.target)
        best = self.optima[name]
        constraints = best.constraints
        table = best.table(size)
        groups = best.groups(size)
        missing = best.outside[-1]
        has_missing = any(missing.tolist())
        if groups and constraints.special:
            special = constraints.special.numbers(np.arange(len(groups)))
            groups = tuple(np.where(special < 0, groups, size + special).tolist())
        if constraints.missing_bin is True:
            outside = best.outside
        else:
            outside = best.outside[:-1]
        counts = np.concatenate([table, outside]) if len(outside) else table.copy()
        nearest = None
        if constraints.missing_bin == "nearest":
            rises = objective.cost(table + missing) - objective.cost(table)
            nearest = int(first_lowest(rises if has_missing else -self.target.weight(table)))
            counts[nearest] += missing
        return Binning(
            self.header.by_name[name],
            best.cuts(size),
            groups,
            constraints.special,
            constraints.missing_bin is True,
            counts,
            objective.score(table),
            best.gap(constraints.size, size, objective),
            is_redundant=constraints.size == "joint" and size == 1 and self._auto_would_cut(best),
            missing_in=nearest,
            missing_rows=float(self.target.weight(missing)) if has_missing else 0.0,
            pooled=best.pooled,
        )

    def _auto_would_cut(self, best: Optima) -> bool:
        """Return whether `auto` would cut it."""
        if best.label_rows is None:
            n_labels = 0
        else:
            n_labels = int(np.count_nonzero(best.label_rows))
        tables = best.tables[None, np.array(best.sizes) - 1]
        return bool(self.target.description_lengths(tables, best.sizes, n_labels).argmin())


def solve_table(
    source: Dataset | TableSums,
    settings: Settings,
    constraints: Mapping[str, Constraints] | None = None,
    target: Target | None = None,
    show: Advance | None = None,
    every_size: bool = True,
) -> TableOptima:
    """Sum each attribute's rows by value, and find its best partition of every size.

    `constraints` and `target` take the place of those that the settings and the rows give. It
    reports a progress of 1 for each attribute, on a bar of its own unless given `show`.
    """
    header = source.header
    if isinstance(source, Dataset):
        bare_target = target or target_of(header, settings, source.classes)
        rows = RowTerms.of(bare_target, source.classes, source.weights)
        n_rows = source.n_rows
        totals = rows.totals
        target = target or bare_target.with_totals(totals, settings.pos_label, rows.unweighted)
    else:
        n_rows = _SHORT  # Sums come a column at a time, and so are solved like long columns.
        totals = source.totals
        target = source.target.with_totals(totals, settings.pos_label, source.unweighted)
    if constraints is None:
        constraints = constraints_by_name(settings, header)
    if target.is_numeric:
        constraints = _with_minimum(constraints, math.isqrt(round(float(target.weight(totals)))))

    def sums_of(names: list[str]) -> ValueSums:
        if isinstance(source, Dataset):
            return column_sums(source, names, rows, constraints[names[0]])
        return source.attributes[names[0]]

    objective = objective_of(settings.objective, target)
    if objective.kernel is None:  # No column is solved before a later one is refused.
        for name, wanted in constraints.items():
            with about(f"attribute {name!r}"):
                require_within_limit(int(sums_of([name]).lengths[0]), target, wanted)

    def solve_together(names: list[str], advance: Advance) -> list[Optima]:
        shared = constraints[names[0]]
        labels = header.by_name[names[0]].labels
        sums = sums_of(names)
        if header.by_name[names[0]].kind == "nominal":
            return [
                find_groups(sums, len(labels), target, objective, shared, settings.solver, advance)
            ]
        return find_optima(sums, target, objective, shared, settings.solver, advance, every_size)

    def solve(names: list[str], advance: Advance) -> list[Optima]:
        try:
            with about(f"attribute {names[0]!r}"):
                return solve_together(names, advance)
        except InputError:
            if len(names) == 1:
                raise
        # Alone, a column can be named in its error, or be given a minimum size of its own.
        return [best for name in names for best in solve([name], advance)]

    blocks = list(_blocks(header, constraints, n_rows, target.width))
    is_worth_threads = n_rows * len(constraints) >= _CELLS_WORTH_THREADS
    progress = nullcontext(show) if show else progress_bar("Finding cuts", len(constraints))
    with progress as advance:
        solved = on_threads(solve, blocks, settings.n_jobs if is_worth_threads else 1, advance)
    optima = dict(zip(chain(*blocks), chain(*solved), strict=True))
    return TableOptima(header, settings, target, {name: optima[name] for name in constraints})


def _with_minimum(constraints: Mapping[str, Constraints], least: int) -> dict[str, Constraints]:
    """Return the constraints with a minimum size wherever `auto` has none.

    Without one, `auto` would cut around every outlier of a numeric target.
    """
    changed = {
        wanted: replace(wanted, min_size=least, lenient=True)
        for wanted in set(constraints.values())
        if wanted.size == "auto" and wanted.min_size is None
    }
    return {name: changed.get(wanted, wanted) for name, wanted in constraints.items()}


def _blocks(
    header: Header, constraints: Mapping[str, Constraints], n_rows: int, width: int
) -> Iterator[list[str]]:
    alike: dict[Constraints, list[str]] = {}
    for name, wanted in constraints.items():
        alike.setdefault(wanted, []).append(name)
    for wanted, names in alike.items():
        goes_alone = n_rows >= _SHORT or wanted.forced or header.by_name[names[0]].kind == "nominal"
        if goes_alone:
            together = 1
        else:
            together = _CELLS_IN_A_BLOCK // (width * (n_rows + 2 * wanted.largest**2))
        n_blocks = math.ceil(len(names) / max(1, together))
        yield from (names[at::n_blocks] for at in range(n_blocks))


def on_threads(
    work: Callable[[S, Advance], T], pieces: Sequence[S], n_jobs: int | None, show: Advance
) -> list[T]:
    """Return the work's result for each piece, on several threads if `n_jobs` allows.

    After an error or Ctrl-C, each piece ends when it next reports its progress.
    """
    if n_jobs is None or n_jobs == 1 or len(pieces) < 2:
        return [work(piece, show) for piece in pieces]
    from joblib import cpu_count

    stopped = threading.Event()

    def advance(amount: float) -> None:
        if stopped.is_set():
            raise CancelledError
        show(amount)

    pool = ThreadPoolExecutor(n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs))
    try:
        futures = [pool.submit(work, piece, advance) for piece in pieces]
        for future in futures:
            while not future.done():  # Under a user's JVM, Ctrl-C does not end a plain wait.
                wait([future], 0.1)
            future.result()
        return [future.result() for future in futures]
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
