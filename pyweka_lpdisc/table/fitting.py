"""Find the cuts of every numeric attribute of a table."""

from collections.abc import Callable, Mapping

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.counts import ValueCounts, count_values
from pyweka_lpdisc.partition.optimal import Partition, solve_counts
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Settings, Size
from pyweka_lpdisc.table.threads import on_threads

Counter = Callable[[str], ValueCounts]
"""Gives an attribute's counts by name. Asking late keeps one table per thread in memory."""
Optima = dict[str, dict[int, Partition]]


def counter(data: Dataset) -> Counter:
    classes = data.codes(data.header.class_name)
    n_classes = len(data.header.class_attribute.labels)
    columns = {name: data.frame[name].to_numpy() for name in data.header.numeric_names}
    return lambda name: count_values(columns[name], classes, n_classes, data.weights)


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


def choose_partitions(optima: Optima, rules: Mapping[str, Size]) -> dict[str, Partition]:
    return {name: optima[name][choose_size(optima[name], rule)] for name, rule in rules.items()}


def solve_attributes(header: Header, counts: Counter, settings: Settings) -> Optima:
    """Each numeric attribute's optimal partitions, for every size that its rule could pick."""
    names = header.numeric_names
    rules = settings.size_rules(names)
    classes = header.class_attribute.labels

    def solve(name: str, advance: Advance) -> dict[int, Partition]:
        rule = rules[name]
        largest = rule if isinstance(rule, int) else settings.max_intervals
        try:
            return solve_counts(
                counts(name), classes, settings.objective, settings.solver, largest, advance
            )
        except InputError as error:
            raise InputError(f"attribute {name!r}: {error}") from None

    return dict(zip(names, on_threads("Finding cuts", solve, names, settings.n_jobs), strict=True))
