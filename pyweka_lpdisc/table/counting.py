"""Value-by-class counts of a table's attributes. Those of its parts add up to the whole's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.partition.counts import ValueCounts, add_counts, count_values
from pyweka_lpdisc.partition.weights import WeightSums
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Plan, Settings


@dataclass(frozen=True)
class Counter:
    of: Callable[[str, Plan], ValueCounts]
    """Gives an attribute's counts by name. Asking late keeps few tables in memory."""
    class_weights: Floats
    rows: Dataset | None = None
    """What is counted, if it is in memory."""


@dataclass(frozen=True)
class Tally:
    """All the counts of some rows."""

    attributes: dict[str, ValueCounts]
    class_weights: Floats

    def counter(self) -> Counter:
        return Counter(lambda name, plan: self.attributes[name], self.class_weights)

    @property
    def length(self) -> int:
        return sum(len(counts.values) for counts in self.attributes.values())


def counter(data: Dataset) -> Counter:
    n_classes, classes = len(data.header.class_attribute.labels), data.classes

    def count(name: str, plan: Plan) -> ValueCounts:
        column = data.columns[name]
        if plan.n_labels is not None:
            column = np.where(column < 0, np.nan, column)
        return count_values(
            column, classes, n_classes, data.weights, plan.special, plan.constraints.snap
        )

    return Counter(
        count,
        np.bincount(classes + 1, data.weights, n_classes + 1)[1:].astype(np.float64),
        data,
    )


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
    counts, attributes = counter(replace(data, weights=scale.scaled(data.weights))), {}
    for name, plan in plans.items():
        with about(f"attribute {name!r}"):
            attributes[name] = counts.of(name, plan)
    return Tally(attributes, counts.class_weights)


def add_tallies(tallies: Sequence[Tally]) -> Tally:
    return Tally(
        {
            name: add_counts([each.attributes[name] for each in tallies])
            for name in tallies[0].attributes
        },
        np.sum([each.class_weights for each in tallies], axis=0),
    )


def running_total(tallies: Iterable[Tally]) -> Tally:
    """Adding only when as much is waiting as is summed keeps both time and memory near linear."""
    held: list[Tally] = []
    summed = waiting = 0
    for tally in tallies:
        held.append(tally)
        waiting += tally.length
        if waiting >= summed:
            held = [add_tallies(held)]
            summed, waiting = held[0].length, 0
    return add_tallies(held)
