"""The optimal partitions of every attribute of a table, for every size that its rule could pick."""

import math
from collections.abc import Mapping

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima, find_optima
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.counting import Counter
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Plan, Settings
from pyweka_lpdisc.table.threads import on_threads


def solve_attributes(header: Header, counts: Counter, settings: Settings) -> dict[str, Optima]:
    plans = settings.plans(header)
    with progress_bar("Finding cuts", len(plans)) as show:
        return solve_plans(plans, counts, settings, show)


def solve_plans(
    plans: Mapping[str, Plan], counts: Counter, settings: Settings, show: Advance
) -> dict[str, Optima]:
    """Reports a progress of 1 for each attribute."""
    objective = OBJECTIVES[settings.objective]

    def solve(name: str, advance: Advance) -> Optima:
        plan = plans[name]
        with about(f"attribute {name!r}"):
            table = counts(name, plan.constraints)
            _require_rows(plan, table)
            return find_optima(
                table, objective, settings.solver, plan.largest, plan.constraints, advance
            )

    return dict(zip(plans, on_threads(solve, list(plans), settings.n_jobs, show), strict=True))


def _require_rows(plan: Plan, counts: ValueCounts) -> None:
    size, own = plan.rule, plan.constraints
    if isinstance(size, int) and own.min_size and not own.lenient:
        total = float(counts.weights.sum())
        least = own.least_weight(total)
        if 0 < total < size * least and not math.isclose(total, size * least):
            raise InputError(
                f"{size} intervals of at least {least:g} rows need more than its {total:g} rows; "
                "lower the number of intervals or min_interval_size"
            )
