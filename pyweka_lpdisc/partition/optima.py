"""The best partition of one column for every size."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.cuts import Cuts
from pyweka_lpdisc.partition.objectives import Objective


@dataclass(frozen=True)
class Optima:
    """Its arrays have a row for each of `sizes`, padded to the largest."""

    sizes: list[int]
    tables: Floats
    """The weight of each class in each interval."""
    neighbours: Floats
    """The values below and above each cut. For a forced cut, both are the cut."""
    outside: Floats
    """As in `ValueCounts`."""
    constraints: Constraints
    ceilings: Mapping[int, Floats] | None = None
    """If the partitions may not be the best: by size, the optimal tables of a looser problem."""
    provable: bool = True
    """Whether a partition that equals its ceiling counts as proven."""
    keys: Floats | None = None
    """For groups of labels: each label's place in the order that was cut."""
    seen: Flags | None = None
    """For groups of labels: whether a label has rows."""
    modl: list[float] | None = None
    """The MODL score of each size, if it is known already."""

    def gap(self, rule: str | int, size: int, objective: Objective) -> float | None:
        """How far the best score that the rule allows may lie from this one. None if it is this."""
        if self.ceilings is None:
            return None
        most = rule if isinstance(rule, int) else size
        looser = (table for own, table in self.ceilings.items() if own <= most)
        best = min(looser, key=lambda table: objective.cost(table).sum())
        gap = abs(objective.score(best) - objective.score(self.table(size)))
        return None if gap < 1e-12 and self.provable else gap

    def groups(self, size: int) -> tuple[int, ...]:
        """For groups of labels, each label's group."""
        if self.keys is None:
            return ()
        cuts = midpoints(self.neighbours[self.sizes.index(size), : size - 1])
        return tuple(cuts.searchsorted(self.keys).tolist())

    def table(self, size: int) -> Floats:
        return self.tables[self.sizes.index(size), :size]

    def cuts(self, size: int) -> Cuts:
        if size == 1:
            return ()
        pairs = self.neighbours[self.sizes.index(size), : size - 1].tolist()
        return tuple(a if a == b else self.constraints.cut_between(a, b) for a, b in pairs)


def midpoints(neighbours: Floats) -> Floats:
    """Quicker than `Optima.cuts`, and the same for the values that were counted."""
    below, above = neighbours[..., 0], neighbours[..., 1]
    middle = below / 2 + above / 2
    return np.asarray(np.where(middle < above, middle, below))
