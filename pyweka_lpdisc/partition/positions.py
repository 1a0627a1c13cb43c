"""The places where an interval may start or end: the nodes of the LP's network."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.counts import ValueCounts

# Two costs are tied when they differ by less than this share of the total weight. It is some
# hundred times the rounding error of a cost.
_TIE_SHARE = 1e-12


@dataclass(frozen=True)
class Positions:
    """Positions 0..m, with one segment of the sorted values between each pair."""

    offsets: Ints
    """The number of distinct values below each position."""
    cumulative: Floats
    """The weight of each class below each position."""

    @property
    def last(self) -> int:
        return len(self.offsets) - 1

    @property
    def tolerance(self) -> float:
        return _TIE_SHARE * float(self.cumulative[-1].sum())


def find_positions(counts: ValueCounts) -> Positions:
    """Merge each run of values that are pure in one class: no optimum needs a cut inside it."""
    present = counts.weights > 0
    pure_class = np.where(present.sum(axis=1) == 1, present.argmax(axis=1), -1)
    opens_segment = np.ones(len(pure_class) + 1, dtype=bool)
    opens_segment[1:-1] = (pure_class[1:] != pure_class[:-1]) | (pure_class[1:] < 0)
    offsets = np.flatnonzero(opens_segment)
    weights = counts.weights[:, present.any(axis=0)]
    cumulative = np.zeros((len(weights) + 1, weights.shape[1]))
    np.cumsum(weights, axis=0, out=cumulative[1:])
    return Positions(offsets, cumulative[offsets])
