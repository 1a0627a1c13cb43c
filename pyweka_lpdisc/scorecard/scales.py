"""What the numbers on a card mean: amounts, points, or the factors of a tariff."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pyweka_lpdisc.arrays import Floats


class Scale:
    """Amounts, which add up to the prediction. The other scales say how they differ."""

    unit: ClassVar[str] = "amount"
    """What a table calls the numbers."""
    plural: ClassVar[str] = "amounts"
    rate: ClassVar[str] = "mean"
    """What a table calls the target's mean."""
    outputs: ClassVar[tuple[str, ...]] = ("prediction",)
    """The names of the total, and of the prediction if that is another number."""
    neutral: ClassVar[float] = 0.0
    """It leaves the total as it is."""
    combine: ClassVar[np.ufunc] = np.add
    """How an attribute's number enters the total."""
    direction: ClassVar[int] = 1
    """1 if the prediction rises with the total, and -1 if it falls."""

    def totals(self, base: float, parts: Iterable[Floats], n_rows: int) -> Floats:
        totals = np.full(n_rows, float(base))
        for part in parts:
            self.combine(totals, part, out=totals)
        return totals

    def additive(self, numbers: Floats) -> Floats:
        """Return the numbers in a form that adds up."""
        return numbers

    def from_additive(self, sums: Floats) -> Floats:
        return sums

    def predictions(self, totals: Floats) -> Floats:
        return totals

    def part_name(self, attribute: str) -> str:
        """Return the name of the column that holds an attribute's contribution."""
        return f"{self.unit}({attribute})"


class Factors(Scale):
    """The base rate times a factor for each attribute is the predicted rate."""

    unit = "factor"
    plural = "factors"
    neutral = 1.0
    combine = np.multiply

    def additive(self, numbers: Floats) -> Floats:
        return np.log(numbers)

    def from_additive(self, sums: Floats) -> Floats:
        return np.exp(sums)


@dataclass(frozen=True)
class Points(Scale):
    """The log-odds against the event are (total - even) times the slope."""

    even: float
    slope: float

    unit = "points"
    plural = "points"
    rate = "event_rate"
    outputs = ("points", "probability")
    direction = -1

    @classmethod
    def of(cls, options: Mapping[str, float]) -> Self:
        slope = math.log(2) / float(options["pdo"])
        return cls(float(options["base_points"]) - math.log(options["base_odds"]) / slope, slope)

    def log_odds(self, totals: Floats) -> Floats:
        return (totals - self.even) * self.slope

    def predictions(self, totals: Floats) -> Floats:
        with np.errstate(over="ignore"):  # Infinite odds against give a probability of 0.
            return np.asarray(1 / (1 + np.exp(self.log_odds(totals))))

    def shift_for(self, event_rate: float, totals: Floats, weights: Floats) -> float:
        """Return the points to add to every total, for a mean probability of that rate."""
        from scipy.optimize import brentq  # SciPy is slow to import, and scoring needs none.

        scores, places = np.unique(totals, return_inverse=True)
        shares = np.bincount(places, weights) / weights.sum()
        at_rate = self.even + (math.log1p(-event_rate) - math.log(event_rate)) / self.slope

        def excess(shift: float) -> float:
            return float(shares @ self.predictions(scores + shift) - event_rate)

        # The lowest shift puts every row above the rate, and the highest puts every row below it.
        margin = 1 / self.slope
        return float(brentq(excess, at_rate - scores[-1] - margin, at_rate - scores[0] + margin))


def scale_of(objective: str, options: Mapping[str, float]) -> Scale:
    if objective == "poisson":
        return Factors()
    if objective == "squared_error":
        return Scale()
    return Points.of(options)
