"""Row weights that are only relative, as in boosting, and how to make them count as rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.errors import notify


@dataclass(frozen=True)
class WeightSums:
    """In units of the largest weight, so that nothing overflows and equal weights stay equal."""

    largest: float = 0.0
    total: float = 0.0
    squares: float = 0.0
    fractional: bool = False

    @classmethod
    def of(cls, weights: Floats | None, has_target: Flags) -> Self:
        """Of the rows that have a target. Sorting makes the sums independent of row order."""
        used = np.empty(0) if weights is None else np.sort(weights[has_target])
        if not used.any():
            return cls()
        units = used / used[-1]
        return cls(used[-1], units.sum(), np.square(units).sum(), bool((used % 1).any()))

    @classmethod
    def added(cls, parts: Iterable["WeightSums"]) -> Self:
        filled = [part for part in parts if part.largest]
        largest = max((part.largest for part in filled), default=0.0)
        total = sum(part.total * (part.largest / largest) for part in filled)
        squares = sum(part.squares * (part.largest / largest) ** 2 for part in filled)
        return cls(largest, total, squares, any(part.fractional for part in filled))

    def scaled(self, weights: Floats | None) -> Floats | None:
        """So that all the rows add up to Kish's effective sample size."""
        if weights is None or not self.largest:
            return weights
        return weights / self.largest * (self.total / self.squares)

    def note_if_relative(self) -> None:
        if self.fractional:
            total, effective = self.total * self.largest, self.total**2 / self.squares
            if not effective / 2 <= total <= effective * 2:
                notify(
                    f"the weights count as {total:.4g} rows, but their effective sample size is "
                    f"{effective:.4g}; if they are only relative, pass relative_weights=True"
                )


def usable_weights(weights: Floats | None, has_target: Flags, relative: bool) -> Floats | None:
    """Scaled if they are relative. If not, and they seem to be, the user is told."""
    sums = WeightSums.of(weights, has_target)
    if relative:
        return sums.scaled(weights)
    sums.note_if_relative()
    return weights
