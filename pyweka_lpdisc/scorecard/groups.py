"""Rows summed by their score. That is all that a card keeps of them, and all that figures need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Floats

_BANDS = 10


@dataclass(frozen=True, eq=False)
class ScoreGroups:
    """Each array has an entry for each group. Sums that need the target are NaN without one."""

    scores: Floats
    """The highest of each group, ascending. With points, each score is a group."""
    weights: Floats
    actual: Floats
    """This and the next four are weighted sums, here of the target."""
    predicted: Floats
    squared_errors: Floats
    absolute_errors: Floats
    spreads: Floats
    """Of the squared distance of the target from its mean."""
    rows: Floats
    """The same as the weights, unless those are exposure."""
    deviance: float = 0.0
    """Of a tariff, over all rows."""
    class_sizes: tuple[float, ...] = ()
    """With two classes, the effective numbers of non-events and of events."""
    weight_unit: float | None = None
    """As in `Discretization`."""

    @cached_property
    def band_edges(self) -> Floats:
        """The highest score of each tenth of the rows, but for the last."""
        shares = self.rows.cumsum() / self.rows.sum()
        places = np.unique(shares.searchsorted(np.arange(1, _BANDS) / _BANDS - 1e-9))
        return np.asarray(self.scores[places[places < len(shares) - 1]])

    def by_band(self, sums: Floats, edges: Floats) -> Floats:
        """One of these arrays, added up in each band of scores."""
        return sum_by_band(self.scores, sums, edges)


_NONE = np.empty(0)
NO_ROWS = ScoreGroups(_NONE, _NONE, _NONE, _NONE, _NONE, _NONE, _NONE, _NONE)


def sum_by_band(scores: Floats, amounts: Floats, edges: Floats) -> Floats:
    return np.bincount(edges.searchsorted(scores), amounts, len(edges) + 1).astype(np.float64)
