"""The optimal partitions of every attribute of a table, for every size that its rule could pick."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.partition import problem
from pyweka_lpdisc.partition.block import solve_block
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.grouping import find_groups
from pyweka_lpdisc.partition.inputs import event_last
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.counting import Counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Plan, Settings
from pyweka_lpdisc.table.threads import on_threads

# Columns of fewer rows are solved in blocks. Alone, their work would be mostly Python's.
_SHORT = 6_000
_CELLS_IN_A_BLOCK = 150_000
_WORTH_A_THREAD = 4_000


@dataclass(frozen=True)
class Task:
    """The settings, worked out for one table."""

    header: Header
    settings: Settings
    plans: Mapping[str, Plan]
    classes: tuple[int, ...]
    """The numbers of those that occur. Of two, the last is the event."""
    needs_every_size: bool = True
    """False if only the size that each rule picks will be used."""

    @classmethod
    def of(cls, header: Header, counts: Counter, settings: Settings) -> Self:
        classes = event_last(
            header.class_attribute.labels, counts.class_weights, settings.pos_label
        )
        return cls(header, settings, settings.plans(header), classes)

    def solve(self, counts: Counter, show: Advance | None = None) -> dict[str, Optima]:
        """Reports a progress of 1 for each attribute, on a bar of its own unless given `show`."""
        if show is None:
            with progress_bar("Finding cuts", len(self.plans)) as own:
                return self.solve(counts, own)
        rows = counts.rows
        optima = self._in_blocks(rows, show) if rows and rows.n_rows < _SHORT else {}
        rest = [name for name in self.plans if name not in optima]
        n_jobs = 1 if rows and rows.n_rows < _WORTH_A_THREAD else self.settings.n_jobs
        found = on_threads(partial(self._alone, counts), rest, n_jobs, show)
        optima.update(zip(rest, found, strict=True))
        return {name: optima[name] for name in self.plans}

    def _alone(self, counter: Counter, name: str, advance: Advance) -> Optima:
        objective, solver = OBJECTIVES[self.settings.objective], self.settings.solver
        plan = self.plans[name]
        with about(f"attribute {name!r}"):
            counts, own = counter.of(name, plan), plan.constraints.for_classes(self.classes)
            _require_rows(plan, counts)
            if plan.n_labels is not None:
                return find_groups(
                    counts,
                    plan.n_labels,
                    self.classes,
                    objective,
                    solver,
                    plan.largest,
                    own,
                    advance,
                )
            posed = problem.Problem.of(counts, objective, plan.largest, own)
            if plan.rule == "auto" and solver == "network" and not self.needs_every_size:
                return problem.solve_for_auto(posed, objective, advance)
            return problem.solve(posed, objective, solver, advance)

    def _in_blocks(self, data: Dataset, show: Advance) -> dict[str, Optima]:
        """Those attributes that share a simple plan. What goes wrong here is left to `_alone`."""
        used = np.flatnonzero((data.classes >= 0) & (data.row_weights > 0))
        used = used[data.row_weights[used].argsort()]  # so that sums do not depend on row order
        n_classes = len(data.header.class_attribute.labels)
        if not len(used) or self.settings.solver != "network":
            return {}
        rows = (data.classes[used] == np.arange(n_classes)[:, None]) * data.row_weights[used]
        objective = OBJECTIVES[self.settings.objective]

        def solve(names: list[str], advance: Advance) -> dict[str, Optima]:
            plan = self.plans[names[0]]
            block = np.array([data.columns[name] for name in names]).take(used, axis=1)
            found = solve_block(block, rows, objective, plan.largest, plan.constraints, advance)
            return {name: best for name, best in zip(names, found, strict=True) if best}

        blocks = list(_blocks(self.plans, len(used), n_classes))
        solved = on_threads(solve, blocks, self.settings.n_jobs, show)
        return {name: best for block in solved for name, best in block.items()}


def _blocks(plans: Mapping[str, Plan], n_rows: int, n_classes: int) -> Iterator[list[str]]:
    alike: dict[Plan, list[str]] = {}
    for name, plan in plans.items():
        alike.setdefault(plan, []).append(name)
    for plan, names in alike.items():
        width = _CELLS_IN_A_BLOCK // (n_classes * (n_rows + 2 * plan.largest**2))
        if width > 1 and _is_simple(plan):
            n_blocks = math.ceil(len(names) / width)
            yield from (names[at::n_blocks] for at in range(n_blocks))


def _is_simple(plan: Plan) -> bool:
    own = plan.constraints
    must_check_rows = isinstance(plan.rule, int) and own.min_size
    return (
        not (own.forced or own.step or own.trend or plan.special or must_check_rows)
        and plan.n_labels is None
    )


def _require_rows(plan: Plan, counts: ValueCounts) -> None:
    size, own = plan.rule, plan.constraints
    if isinstance(size, int) and own.min_size and not own.lenient and not own.trend:
        total = float(counts.weights.sum())
        least = own.least_weight(total)
        if 0 < total < size * least and not math.isclose(total, size * least):
            raise InputError(
                f"{size} intervals of at least {least:g} rows need more than its {total:g} rows; "
                "lower the number of intervals or min_interval_size"
            )
