"""Find the bins of every attribute of a table."""

import math
from collections.abc import Mapping

from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima, find_optima
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.counting import Counter, counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Settings, Size
from pyweka_lpdisc.table.threads import on_threads


def fit_rows(data: Dataset, settings: Settings) -> Discretization:
    """It gives no notice about the weights, since it may run once for every fold."""
    data = data.with_usable_weights(True) if settings.relative_weights else data
    return fit_counts(data.header, counter(data), settings)


def fit_counts(header: Header, counts: Counter, settings: Settings) -> Discretization:
    optima = solve_attributes(header, counts, settings)
    return choose_bins(header, settings, optima, settings.size_rules(header.numeric_names))


def choose_bins(
    header: Header, settings: Settings, optima: Mapping[str, Optima], rules: Mapping[str, Size]
) -> Discretization:
    bins = {}
    for name, best in optima.items():
        size = choose_size(best, rules[name])
        table = best.table(size)
        bins[name] = Binning(best.cuts(size), OBJECTIVES[settings.objective].score(table), table)
    return Discretization(header, settings, bins)


def solve_attributes(header: Header, counts: Counter, settings: Settings) -> dict[str, Optima]:
    """Each numeric attribute's optimal partitions, for every size that its rule could pick."""
    names, objective = header.numeric_names, OBJECTIVES[settings.objective]
    rules, constraints = settings.size_rules(names), settings.constraints(names)

    def solve(name: str, advance: Advance) -> Optima:
        rule, own = rules[name], constraints[name]
        largest = rule if isinstance(rule, int) else settings.max_intervals
        with about(f"attribute {name!r}"):
            table = counts(name, own)
            if isinstance(rule, int) and own.min_size:
                _require_rows(rule, own, float(table.weights.sum()))
            return find_optima(table, objective, settings.solver, largest, own, advance)

    return dict(zip(names, on_threads("Finding cuts", solve, names, settings.n_jobs), strict=True))


def _require_rows(size: int, constraints: Constraints, total: float) -> None:
    least = constraints.least_weight(total)
    if 0 < total < size * least and not math.isclose(total, size * least):
        raise InputError(
            f"{size} intervals of at least {least:g} rows need more than its {total:g} rows; "
            "lower the number of intervals or min_interval_size"
        )


def note_nothing_to_cut(source: object, header: Header) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            "separate; name the real class with class_column="
        )
    elif not header.numeric_names:
        notify(f"{source} has no numeric attribute to discretize")
