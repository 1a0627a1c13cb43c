"""Find the cuts of every numeric attribute of a table."""

import math
from collections.abc import Mapping

from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.optimal import Partition, solve_counts
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.table.counting import Counter
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Settings, Size
from pyweka_lpdisc.table.threads import on_threads

Optima = dict[str, dict[int, Partition]]


def fit_cuts(header: Header, counts: Counter, settings: Settings) -> Discretization:
    chosen = fit_partitions(header, counts, settings)
    return Discretization(
        header,
        settings,
        cuts={name: best.cuts for name, best in chosen.items()},
        scores={name: best.score for name, best in chosen.items()},
    )


def fit_partitions(header: Header, counts: Counter, settings: Settings) -> dict[str, Partition]:
    optima = solve_attributes(header, counts, settings)
    return choose_partitions(optima, settings.size_rules(header.numeric_names))


def note_nothing_to_cut(source: object, header: Header) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            "separate; name the real class with --class (class_column=)"
        )
    elif not header.numeric_names:
        notify(f"{source} has no numeric attribute to discretize")


def choose_partitions(optima: Optima, rules: Mapping[str, Size]) -> dict[str, Partition]:
    return {name: optima[name][choose_size(optima[name], rule)] for name, rule in rules.items()}


def solve_attributes(header: Header, counts: Counter, settings: Settings) -> Optima:
    """Each numeric attribute's optimal partitions, for every size that its rule could pick."""
    names = header.numeric_names
    rules = settings.size_rules(names)
    constraints = settings.constraints(names)
    classes = header.class_attribute.labels

    def solve(name: str, advance: Advance) -> dict[int, Partition]:
        rule = rules[name]
        largest = rule if isinstance(rule, int) else settings.max_intervals
        own = constraints[name]
        with about(f"attribute {name!r}"):
            table = counts(name, own)
            if isinstance(rule, int) and own.min_size:
                _require_rows(rule, own, float(table.weights.sum()))
            return solve_counts(
                table, classes, settings.objective, settings.solver, largest, own, advance
            )

    return dict(zip(names, on_threads("Finding cuts", solve, names, settings.n_jobs), strict=True))


def _require_rows(size: int, constraints: Constraints, total: float) -> None:
    least = constraints.least_weight(total)
    if 0 < total < size * least and not math.isclose(total, size * least):
        raise InputError(
            f"{size} intervals of at least {least:g} rows need more than its {total:g} rows; "
            "lower the number of intervals or min_interval_size"
        )
