"""The optimal partitions of every attribute of a table, for every size that its rule could pick."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.grouping import find_groups
from pyweka_lpdisc.partition.inputs import event_last
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima, find_optima
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.counting import Counter
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Plan, Settings
from pyweka_lpdisc.table.threads import on_threads


@dataclass(frozen=True)
class Task:
    """The settings, worked out for one table."""

    header: Header
    settings: Settings
    plans: Mapping[str, Plan]
    classes: tuple[int, ...]
    """The numbers of those that occur. Of two, the last is the event."""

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

        def solve(name: str, advance: Advance) -> Optima:
            with about(f"attribute {name!r}"):
                return self._solve(self.plans[name], counts.of(name, self.plans[name]), advance)

        found = on_threads(solve, list(self.plans), self.settings.n_jobs, show)
        return dict(zip(self.plans, found, strict=True))

    def _solve(self, plan: Plan, counts: ValueCounts, advance: Advance) -> Optima:
        _require_rows(plan, counts)
        objective, own = (
            OBJECTIVES[self.settings.objective],
            plan.constraints.for_classes(self.classes),
        )
        problem = objective, self.settings.solver, plan.largest, own, advance
        if plan.n_labels is None:
            return find_optima(counts, *problem)
        return find_groups(counts, plan.n_labels, self.classes, *problem)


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
