"""Whether row weights are counts of rows or only relative, and how to make them count as rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Values
from pyweka_lpdisc.errors import InputError

WEIGHT_COLUMN = "(row weight)"
"""Where we write row weights in a format that has none. No ordinary column has this name."""
ABOUT_GIVEN_WEIGHTS = "Counts are sums of the row weights, as they were given."

# A bootstrap gives the rows that it draws a mean weight of about 1.6.
_MOST_MEAN_COUNT = 4
_ROUNDING_ERROR = 1e-9


class MarkedWeights(np.ndarray[Any, Any]):
    """An array whose type says where it came from. Its slices do too, but not results of sums."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain


class WekaWeights(MarkedWeights):
    """Weights of an ARFF file or of Weka's own rows, which a Weka learner gets as they are."""


class RowCounts(MarkedWeights):
    """Weights that already count as rows, so that no later step judges them again."""


@dataclass(frozen=True)
class WeightSums:
    """The sums that show whether weights are counts. Those of a table's parts can be added."""

    largest: float = 0.0
    total: float = 0.0
    squares: float = 0.0
    """These two are in units of the largest weight, so that nothing overflows."""
    has_fractions: bool = False
    n_rows: int = 0
    class_weights: frozenset[tuple[int, float]] = frozenset()
    """Each class with its lowest weight, and with its highest. These two go by rounded weights."""
    are_from_weka: bool = False

    @classmethod
    def of(cls, weights: Floats | None, y: Values, is_known: Flags) -> Self:
        """Return the sums of the rows that take part. A numeric target counts as one class."""
        if weights is None or not (is_used := is_known & (weights > 0)).any():
            return cls()
        used = np.asarray(weights)[is_used]
        if y.dtype.kind == "i":
            classes = y[is_used]
        else:
            classes = np.zeros(len(used), dtype=np.int64)
        order = used.argsort()  # Sorting makes the sums independent of row order.
        used = used[order]
        units = used / used[-1]

        is_counted = used > 0.5
        whole = used[is_counted].round()
        classes = classes[order][is_counted]
        lowest = np.unique(classes, return_index=True)[1]
        highest = len(whole) - 1 - np.unique(classes[::-1], return_index=True)[1]
        return cls(
            used[-1],
            units.sum(),
            np.square(units).sum(),
            not _are_nearly_whole(used).all(),
            len(whole),
            frozenset((int(classes[at]), float(whole[at])) for at in (*lowest, *highest)),
            isinstance(weights, WekaWeights),
        )

    @classmethod
    def added(cls, parts: Iterable["WeightSums"]) -> Self:
        filled = [part for part in parts if part.largest]
        largest = max((part.largest for part in filled), default=0.0)
        return cls(
            largest,
            sum(part.total * (part.largest / largest) for part in filled),
            sum(part.squares * (part.largest / largest) ** 2 for part in filled),
            any(part.has_fractions for part in filled),
            sum(part.n_rows for part in filled),
            frozenset(pair for part in filled for pair in part.class_weights),
            any(part.are_from_weka for part in filled),
        )

    @property
    def are_whole(self) -> bool:
        return self.n_rows > 0 and not self.has_fractions

    @property
    def vary_within_a_class(self) -> bool:
        return len(self.class_weights) > len({number for number, _ in self.class_weights})

    @property
    def look_relative(self) -> bool | None:
        """Whether the weights are relative, or None if they could as well be counts."""
        are_equal = len({weight for _, weight in self.class_weights}) == 1
        if not self.are_whole or not (self.vary_within_a_class or are_equal):
            return True
        is_small = self.total / self.n_rows <= (_MOST_MEAN_COUNT + _ROUNDING_ERROR) / self.largest
        return False if is_small or self.are_from_weka else None

    def are_scaled(self, relative: bool | None) -> bool:
        """Return whether the fit takes the weights as relative. With None, they must show it."""
        if relative is None:
            relative = self.look_relative
        if relative is None:
            mean = self.largest * (self.total / self.n_rows)
            raise InputError(
                f"the weights are whole numbers that average {mean:,.6g}, so they may count rows, "
                "as in a table of frequencies, or be only relative, as in a survey; pass "
                "relative_weights=False for counts, or else relative_weights=True"
            )
        return relative and self.largest > 0

    def scaled(self, amounts: Floats, relative: bool | None) -> Floats:
        """Return weights or their sums as rows. Relative ones add up to Kish's effective size."""
        if not self.are_scaled(relative):
            return amounts
        return amounts / self.largest * (self.total / self.squares)

    def as_counts(self, weights: Floats, relative: bool | None) -> Floats:
        """Return the weights as counts of rows, without any rounding error that they came with."""
        if self.are_whole and not self.are_scaled(relative):
            return np.round(weights)
        return self.scaled(weights, relative)

    def unit(self, relative: bool | None) -> float | None:
        """Return the given weight that one row of the fit stands for, or None if it counts rows."""
        if not self.are_scaled(relative) or self.total == self.squares:  # Equal weights become 1.
            return None
        return float(self.largest * (self.squares / self.total))


def as_given(counts: Floats, unit: float | None) -> Floats:
    """Return counts of the fit in the units of the user's weights, which is how they are shown."""
    if unit is None:
        return counts
    given = counts * unit
    return np.where(_are_nearly_whole(given) & (given > 0.5), given.round(), given)


def what_is_counted(unit: float | None) -> str:
    return "rows" if unit is None else "weights"


def _are_nearly_whole(numbers: Floats) -> Flags:
    tolerance = _ROUNDING_ERROR * np.clip(numbers, 1, 1000)
    return np.asarray(np.abs(numbers - numbers.round()) <= tolerance)
