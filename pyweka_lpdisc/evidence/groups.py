"""Rows summed by their score. That is all that a card keeps of them, and all that figures need.

Of two classes, a low score is a high risk.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Floats

_BANDS = 10


@dataclass(frozen=True, eq=False)
class ScoreGroups:
    """Sums over the rows, in groups by their score.

    Each array has an entry for each group. Sums that need the target are NaN without one.
    """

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

    @classmethod
    def of(
        cls,
        totals: Floats,
        scores: Floats,
        predicted: Floats,
        actual: Floats,
        weights: Floats,
        rows: Floats,
    ) -> "ScoreGroups":
        """Add up rows whose own scores are `totals`, in groups that end at `scores`."""
        group_of_row = scores[:-1].searchsorted(totals)

        def by_group(amounts: Floats) -> Floats:
            return np.bincount(group_of_row, amounts, len(scores)).astype(np.float64)

        return cls(
            scores,
            weights=by_group(weights),
            actual=by_group(weights * actual),
            predicted=by_group(weights * predicted),
            squared_errors=by_group(weights * (actual - predicted) ** 2),
            absolute_errors=by_group(weights * np.abs(actual - predicted)),
            spreads=by_group(weights * (actual - np.average(actual, weights=weights)) ** 2),
            rows=by_group(rows),
        )

    @cached_property
    def band_edges(self) -> Floats:
        """The highest score of each tenth of the rows, but for the last."""
        shares = self.rows.cumsum() / self.rows.sum()
        places = np.unique(shares.searchsorted(np.arange(1, _BANDS) / _BANDS - 1e-9))
        return np.asarray(self.scores[places[places < len(shares) - 1]])

    def by_band(self, sums: Floats, edges: Floats) -> Floats:
        """Return one of these arrays, added up in each band of scores."""
        return sum_by_band(self.scores, sums, edges)


_NONE = np.empty(0)
NO_ROWS = ScoreGroups(_NONE, _NONE, _NONE, _NONE, _NONE, _NONE, _NONE, _NONE)


def sum_by_band(scores: Floats, amounts: Floats, edges: Floats) -> Floats:
    return np.bincount(edges.searchsorted(scores), amounts, len(edges) + 1).astype(np.float64)
