"""Value-by-class counts of a table's attributes. Those of its parts add up to the whole's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts, add_counts, count_values
from pyweka_lpdisc.partition.weights import WeightSums
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Plan, Settings

Counter = Callable[[str, Constraints], ValueCounts]
"""Gives an attribute's counts by name. Asking late keeps one table per thread in memory."""
Tally = dict[str, ValueCounts]


def counter(data: Dataset) -> Counter:
    n_classes = len(data.header.class_attribute.labels)
    return lambda name, constraints: count_values(
        constraints.snap(data.columns[name]), data.classes, n_classes, data.weights
    )


def counter_of(tally: Tally) -> Counter:
    return lambda name, constraints: tally[name]


def plans_for_parts(header: Header, settings: Settings) -> dict[str, Plan]:
    """Checked before the long pass over the rows."""
    plans = settings.plans(header)
    if any(plan.rule == "joint" for plan in plans.values()):
        raise InputError(
            "the joint rule needs all its rows in memory, so it works neither in chunks nor on "
            "Dask; fit it on a sample and apply the saved cuts to the rest, or use auto"
        )
    return plans


def tally_of(data: Dataset, plans: Mapping[str, Plan], scale: WeightSums) -> Tally:
    """Of one part of a table. `scale` is of the whole, or is empty if weights count as they are."""
    count, tally = counter(replace(data, weights=scale.scaled(data.weights))), {}
    for name in plans:
        with about(f"attribute {name!r}"):
            tally[name] = count(name, plans[name].constraints)
    return tally


def add_tallies(tallies: Sequence[Tally]) -> Tally:
    return {name: add_counts([tally[name] for tally in tallies]) for name in tallies[0]}


def running_total(tallies: Iterable[Tally]) -> Tally:
    """Adding only when as much is waiting as is summed keeps both time and memory near linear."""
    held: list[Tally] = []
    summed = waiting = 0
    for tally in tallies:
        held.append(tally)
        waiting += _length(tally)
        if waiting >= summed:
            held = [add_tallies(held)]
            summed, waiting = _length(held[0]), 0
    return add_tallies(held)


def _length(tally: Tally) -> int:
    return sum(len(counts.values) for counts in tally.values())
