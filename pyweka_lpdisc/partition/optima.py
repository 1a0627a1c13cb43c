"""The best partition of a column for every size, and the rules that choose among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.options import Size
from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.constraints import TIE_SHARE, Constraints
from pyweka_lpdisc.partition.cuts import Cuts
from pyweka_lpdisc.partition.objectives import Objective


@dataclass
class Optima:
    """Its arrays have a row for each size from 1, possible or not, padded to the largest."""

    sizes: list[int]
    """Those that are possible."""
    tables: Floats
    """The sums of each interval."""
    neighbours: Floats
    """The values below and above each cut. For a forced cut, both are the cut."""
    outside: Floats
    """As in `ValueSums`."""
    constraints: Constraints
    auto_size: int
    """What `auto` picks, if that is the rule of the constraints."""
    ceilings: Mapping[int, Floats] | None = None
    """If the partitions may not be the best: by size, the optimal tables of a looser problem."""
    provable: bool = True
    """Whether a partition that equals its ceiling counts as proven."""
    keys: Floats | None = None
    """For groups of labels: each label's place in the order that was cut."""
    label_rows: Floats | None = None
    """For groups of labels: the weight of each label."""
    pooled: tuple[int, ...] = ()
    """For groups of labels: the numbers of the rare ones, if they are too many to list."""

    def size_by(self, rule: Size) -> int:
        """The size that the rule picks, the smaller on a tie. A number gives the nearest size."""
        if isinstance(rule, int):
            return max((size for size in self.sizes if size <= rule), default=self.sizes[0])
        if rule == "auto":
            return self.auto_size
        sizes = [size for size in self.sizes if size > 1] or self.sizes
        losses = [-measures.effcami_ratio(self.table(size)) for size in sizes]
        return sizes[int(first_lowest(np.array(losses)))]

    def gap(self, rule: Size, size: int, objective: Objective) -> float | None:
        """How far the best score that the rule allows may lie from this one. None if it is this."""
        if self.ceilings is None:
            return None
        most = rule if isinstance(rule, int) else size
        looser = (table for own, table in self.ceilings.items() if own <= most)
        best = min(looser, key=lambda table: objective.cost(table).sum())
        gap = abs(objective.score(best) - objective.score(self.table(size)))
        return None if gap < TIE_SHARE and self.provable else gap

    def groups(self, size: int) -> tuple[int, ...]:
        """For groups of labels, each label's group."""
        if self.keys is None:
            return ()
        cuts = midpoints(self.neighbours[size - 1, : size - 1])
        return tuple(cuts.searchsorted(self.keys).tolist())

    def table(self, size: int) -> Floats:
        return self.tables[size - 1, :size]

    def cuts(self, size: int) -> Cuts:
        if size == 1 or self.keys is not None:
            return ()
        pairs = self.neighbours[size - 1, : size - 1].tolist()
        return tuple(a if a == b else self.constraints.cut_between(a, b) for a, b in pairs)


def first_lowest(losses: Floats, tie: float = TIE_SHARE) -> Any:
    """Along the last axis, the first place that ties with the lowest loss."""
    lowest = losses.min(axis=-1, keepdims=True)
    return (losses <= lowest + tie * np.maximum(1, np.abs(lowest))).argmax(axis=-1)


def midpoints(neighbours: Floats) -> Floats:
    """Quicker than `Optima.cuts`, and the same for the values that were counted."""
    below, above = neighbours[..., 0], neighbours[..., 1]
    middle = below / 2 + above / 2
    return np.asarray(np.where(middle < above, middle, below))
