"""Targets that are numbers: amounts under squared error, and rates under Poisson's deviance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.constraints import TIE_SHARE
from pyweka_lpdisc.partition.measures import size_prices
from pyweka_lpdisc.partition.targets import Target, Term

WEIGHT, SUM, SQUARES, ROWS, Y_LN_Y = range(5)
_TINY = float(np.finfo(float).tiny)


def squared_error(sums: Floats) -> Floats:
    """Less the sum of squares, which is the same for every partition."""
    return np.asarray(
        -(sums[..., SUM] ** 2) / np.where(sums[..., WEIGHT] > 0, sums[..., WEIGHT], 1)
    )


def poisson_deviance(sums: Floats) -> Floats:
    """Less twice the sum of y ln y, which is the same for every partition."""
    total, weight = sums[..., SUM], sums[..., WEIGHT]
    is_filled = (total > 0) & (weight > 0)
    return np.asarray(
        -2 * total * np.log(np.where(is_filled, total, 1) / np.where(is_filled, weight, 1))
    )


def residual_squares(sums: Floats) -> Floats:
    return np.asarray(np.maximum(sums[..., SQUARES] + squared_error(sums), 0))


def _deviance(sums: Floats) -> Floats:
    return np.asarray(np.maximum(2 * sums[..., Y_LN_Y] + poisson_deviance(sums), 0))


def explained(table: Floats) -> float:
    """The share of the variance, or of a rate's deviance, that the intervals explain."""
    loss = _deviance if table.shape[1] > Y_LN_Y else residual_squares
    whole = float(loss(table.sum(axis=0)))
    is_constant = whole <= TIE_SHARE * table[:, SQUARES].sum()
    return 0.0 if is_constant else max(0.0, 1 - float(loss(table).sum()) / whole)


@dataclass(frozen=True)
class Amounts(Target):
    """The sums are of (y - shift) / scale, or a target such as 1e9 plus noise would lose it all."""

    shift: float = 0.0
    scale: float = 1.0
    is_numeric: ClassVar[bool] = True

    @classmethod
    def of(cls, labels: Sequence[str], y: Any) -> Self:
        known = np.asarray(y, dtype=np.float64)
        known = known[np.isfinite(known)]
        if not len(known):
            return cls()
        shift = float(np.partition(known, len(known) // 2)[len(known) // 2])
        return cls(shift, _power_of_two(np.abs(known - shift).max()))

    @property
    def width(self) -> int:
        return 3

    def with_totals(self, totals: Floats, pos_label: Any, unweighted: Floats | None = None) -> Self:
        if pos_label is not None:
            raise InputError("pos_label names a class, and the target is a number")
        return self

    def is_known(self, y: Any) -> Flags:
        if np.isinf(y).any():
            raise InputError("the target has an infinite value; make it missing, or finite")
        return np.asarray(~np.isnan(y))

    def terms(self, y: Any, weights: Floats | None) -> list[Term]:
        own = (y - self.shift) / self.scale
        weighted = own if weights is None else own * weights
        return [(WEIGHT, weights), (SUM, weighted), (SQUARES, weighted * own)]

    def weight(self, sums: Floats) -> Floats:
        return sums[..., WEIGHT]

    def rate(self, sums: Floats) -> tuple[Floats, Floats]:
        return sums[..., SUM], sums[..., WEIGHT]

    def means(self, sums: Floats) -> Floats:
        return self.shift + self.scale * super().means(sums)

    def standard_errors(self, sums: Floats) -> Floats:
        rows = self.weight(sums)
        return self.scale * np.sqrt(
            residual_squares(sums) / np.where(rows > 1, (rows - 1) * sums[..., WEIGHT], np.nan)
        )

    def cost_scale(self, totals: Floats) -> Floats:
        return totals[..., SQUARES]

    def are_alike(self, lower: Floats, upper: Floats) -> Flags:
        """Their means are equal, but for rounding."""
        left, right = lower[..., SUM] * upper[..., WEIGHT], upper[..., SUM] * lower[..., WEIGHT]
        return np.asarray(np.abs(left - right) <= 1e-14 * np.abs(left))

    def nats(self, tables: Floats) -> Floats:
        whole = tables.sum(axis=-2)
        floor = TIE_SHARE * whole[..., SQUARES] + _TINY  # below it, residuals are only rounding
        residuals = np.maximum(residual_squares(tables).sum(axis=-1), floor)
        return np.asarray(whole[..., WEIGHT] / 2 * np.log(residuals))

    def description_lengths(self, tables: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
        rows = self.weight(tables).sum(axis=2).max(axis=1)
        return self.nats(tables) + size_prices(rows, sizes, n_labels)


@dataclass(frozen=True)
class Rates(Amounts):
    """The weight is exposure and not a number of rows, so rows are counted apart."""

    @classmethod
    def of(cls, labels: Sequence[str], y: Any) -> Self:
        known = np.asarray(y, dtype=np.float64)
        return cls(0.0, _power_of_two(known[np.isfinite(known)].max(initial=0)))

    @property
    def width(self) -> int:
        return 5

    def is_known(self, y: Any) -> Flags:
        if (y < 0).any():
            raise InputError(
                "a rate cannot be negative; correct it, or use objective='squared_error'"
            )
        return super().is_known(y)

    def terms(self, y: Any, weights: Floats | None) -> list[Term]:
        terms, own = super().terms(y, weights), y / self.scale
        return [*terms, (ROWS, None), (Y_LN_Y, terms[SUM][1] * np.log(np.where(own > 0, own, 1)))]

    def weight(self, sums: Floats) -> Floats:
        return sums[..., ROWS]

    def cost_scale(self, totals: Floats) -> Floats:
        return 2 * totals[..., SUM] + np.abs(poisson_deviance(totals))

    def nats(self, tables: Floats) -> Floats:
        whole = tables.sum(axis=-2)
        spread = residual_squares(whole) * whole[..., WEIGHT] / np.maximum(whole[..., SUM], _TINY)
        dispersion = np.maximum(1, self.scale * spread / np.maximum(whole[..., ROWS] - 1, 1))
        return np.asarray(self.scale * _deviance(tables).sum(axis=-1) / (2 * dispersion))


def _power_of_two(about: float) -> float:
    """Dividing by one changes no digit."""
    return math.ldexp(1, min(math.frexp(about)[1], 1023))
