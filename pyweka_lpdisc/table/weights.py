"""Whether row weights are counts of rows or only relative, and how to make them count as rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Values

WEIGHT_COLUMN = "(row weight)"
"""Where we write row weights in a format that has none. No ordinary column has this name."""


class MarkedWeights(np.ndarray[Any, Any]):
    """An array whose type says where it came from. Its slices do too, but not results of sums."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain


class WekaWeights(MarkedWeights):
    """Those of an ARFF file or of Weka's own rows, which a Weka learner gets as they are."""


class RowCounts(MarkedWeights):
    """Weights that already count as rows, so that no later step judges them again."""


@dataclass(frozen=True)
class WeightSums:
    """In units of the largest weight, so that nothing overflows and equal weights stay equal."""

    largest: float = 0.0
    total: float = 0.0
    squares: float = 0.0
    fractional: bool = False
    class_weights: frozenset[tuple[int, float]] = frozenset()
    """Each class with its lowest weight, and with its highest."""

    @classmethod
    def of(cls, weights: Floats | None, y: Values, is_known: Flags) -> Self:
        """Of the rows that take part. A numeric target counts as one class."""
        if weights is None or not (is_used := is_known & (weights > 0)).any():
            return cls()
        used = np.asarray(weights)[is_used]
        if y.dtype.kind == "i":
            classes = y[is_used]
        else:
            classes = np.zeros(len(used), dtype=np.int64)
        order = used.argsort()  # Sorting makes the sums independent of row order.
        used = used[order]
        classes = classes[order]
        lowest = np.unique(classes, return_index=True)[1]
        highest = len(used) - 1 - np.unique(classes[::-1], return_index=True)[1]
        ends = frozenset((int(classes[at]), float(used[at])) for at in (*lowest, *highest))
        units = used / used[-1]
        return cls(used[-1], units.sum(), np.square(units).sum(), bool((used % 1).any()), ends)

    @classmethod
    def added(cls, parts: Iterable["WeightSums"]) -> Self:
        filled = [part for part in parts if part.largest]
        largest = max((part.largest for part in filled), default=0.0)
        total = sum(part.total * (part.largest / largest) for part in filled)
        squares = sum(part.squares * (part.largest / largest) ** 2 for part in filled)
        ends = frozenset(pair for part in filled for pair in part.class_weights)
        return cls(largest, total, squares, any(part.fractional for part in filled), ends)

    @property
    def are_relative(self) -> bool:
        """Counts of rows are whole numbers, and they vary within a class."""
        n_classes = len({number for number, _ in self.class_weights})
        return self.fractional or len(self.class_weights) == n_classes

    def as_counts(self, weights: Floats, relative: bool | None) -> Floats:
        """Relative weights are scaled so that all rows add up to Kish's effective sample size."""
        if relative is None:
            relative = self.are_relative
        if not relative or not self.largest:
            return weights
        return weights / self.largest * (self.total / self.squares)


def usable_weights(
    weights: Floats | None, y: Values, is_known: Flags, relative: bool | None
) -> Floats | None:
    """The weights as counts of rows. With None, the weights show whether they are relative."""
    if weights is None or (relative is None and isinstance(weights, RowCounts)):
        return weights
    return WeightSums.of(weights, y, is_known).as_counts(weights, relative).view(RowCounts)
