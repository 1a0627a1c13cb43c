"""A target turns rows into sums that add up. All that follows works on those sums alone.

It is `Classes`, `Amounts` under squared error, or `Rates` under Poisson's deviance.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.constraints import TIE_SHARE
from pyweka_lpdisc.solver.measures import size_prices
from pyweka_lpdisc.table.labels import label_key, label_numbers, label_text
from pyweka_lpdisc.text import listing

Term = tuple[Ints | int, Floats | None]
"""Which of the sums each row adds to, and how much. None is 1."""

WEIGHT, SUM, SQUARES, ROWS, Y_LN_Y = range(5)
_TINY = float(np.finfo(float).tiny)


class Target(ABC):
    """The kind of thing that is predicted, and its sums.

    In an array of sums, the last axis holds the `width` sums of one value or interval.
    """

    is_numeric: ClassVar[bool] = False
    present: tuple[int, ...] = ()
    """The numbers of the classes that have rows, if it has classes."""

    @property
    def present_labels(self) -> list[str]:
        return []

    @property
    def in_sorted_order(self) -> list[int]:
        """The classes of `present`, in the order in which a user's function gets them."""
        return []

    @classmethod
    @abstractmethod
    def of(cls, labels: Sequence[str], y: Values) -> Self:
        """Return the target for a column with these labels, of which `y` is some or all."""

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def is_known(self, y: Values) -> Flags: ...

    @abstractmethod
    def terms(self, y: Values, weights: Floats | None) -> list[Term]: ...

    @abstractmethod
    def weight(self, sums: Floats) -> Floats:
        """Return the number of rows, as a minimum size counts them."""

    @abstractmethod
    def rate(self, sums: Floats) -> tuple[Floats, Floats]:
        """Return the numerator and the denominator of the rate that a trend is about."""

    @abstractmethod
    def description_lengths(self, tables: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
        """Return what `auto` minimises, by column and size.

        The tables are padded with empty intervals.
        """

    def with_totals(
        self, totals: Floats, pos_label: Hashable, unweighted: Floats | None = None
    ) -> Self:
        """Return the same target, once the sums of all rows are known, weighted and not."""
        return self

    def nats(self, tables: Floats) -> Floats:
        """Return how badly the intervals along the last axis but one fit, as a log-likelihood."""
        return np.asarray(measures.entropy_cost(tables).sum(axis=-1))

    def means(self, sums: Floats) -> Floats:
        """Return the rate in the user's own units. NaN where there are no rows."""
        events, weights = self.rate(sums)
        return np.asarray(events / np.where(weights > 0, weights, np.nan))

    def cost_scale(self, totals: Floats) -> Floats:
        """Return about the largest cost that an interval can have. Ties are judged against it."""
        return self.weight(totals)

    def are_alike(self, lower: Floats, upper: Floats) -> Flags:
        """Return whether two neighbours are so alike that a concave cost never cuts them apart."""
        return np.zeros(lower.shape[:-1], dtype=bool)

    @property
    def has_rate(self) -> bool:
        return True

    def label_order(self, sums: Floats) -> Floats:
        """Return a number for each label, by which to sort them.

        All the rows together would get 0.
        """
        events, weights = self.rate(sums)
        return np.asarray(events / weights - events.sum() / weights.sum())


@dataclass(frozen=True)
class Classes(Target):
    """The sums are the weight of each class. A row's `y` is its class number, or -1."""

    labels: tuple[str, ...]
    present: tuple[int, ...] = ()
    """The numbers of those that have rows, sorted by label. But of two, the event is the last."""

    @classmethod
    def of(cls, labels: Sequence[str], y: Values) -> Self:
        return cls(tuple(labels))

    @property
    def present_labels(self) -> list[str]:
        return [self.labels[number] for number in self.present]

    @property
    def in_sorted_order(self) -> list[int]:
        return self._sorted(self.present)

    def _sorted(self, numbers: Sequence[int]) -> list[int]:
        """Return the classes sorted by their labels, which count as numbers if all of them are."""
        by_text = sorted(numbers, key=self.labels.__getitem__)
        with suppress(ValueError):
            return sorted(by_text, key=lambda number: float(self.labels[number]))
        return by_text

    @property
    def width(self) -> int:
        return len(self.labels)

    def is_known(self, y: Values) -> Flags:
        return np.asarray(y >= 0)

    def terms(self, y: Values, weights: Floats | None) -> list[Term]:
        return [(y, weights)]

    def weight(self, sums: Floats) -> Floats:
        return np.asarray(np.einsum("...s->...", sums))

    def rate(self, sums: Floats) -> tuple[Floats, Floats]:
        return sums[..., self.present[-1] if self.present else 0], self.weight(sums)

    def description_lengths(self, tables: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
        return measures.modl_scores(tables, sizes, n_labels)

    def with_totals(
        self, totals: Floats, pos_label: Hashable, unweighted: Floats | None = None
    ) -> Self:
        labels = self.labels
        present = self._sorted(np.flatnonzero(totals).tolist())
        if pos_label is not None:
            event = int(label_numbers(labels, [label_text(pos_label)])[0])
            if event < 0:
                raise InputError(f"pos_label must be one of {listing(labels)}, not {pos_label!r}")
            if len(present) > 2:
                raise InputError(f"pos_label needs two classes, and there are {len(present)}")
        elif len(present) == 2:
            event = self._default_event(present[0], present[1], totals, unweighted)
        else:
            return replace(self, present=tuple(present))
        return replace(self, present=(*(number for number in present if number != event), event))

    def _default_event(
        self, first: int, last: int, totals: Floats, unweighted: Floats | None
    ) -> int:
        """Return the class whose name says so, or else the rarer.

        If the weights tie, the rows decide.
        """
        keys = {number: label_key(self.labels[number]) for number in (first, last)}
        # The key of true is 1.
        event_keys = ["bad"] if set(keys.values()) == {"bad", "good"} else [1, "yes"]
        named = [number for number, key in keys.items() if key in event_keys]
        if len(named) == 1:
            return named[0]
        for sizes in (totals, unweighted):
            if sizes is not None and not math.isclose(sizes[first], sizes[last]):
                return first if sizes[first] < sizes[last] else last
        return last

    def are_alike(self, lower: Floats, upper: Floats) -> Flags:
        """Return whether both hold just one class, the same."""
        return np.asarray(np.einsum("...s->...", (lower > 0) | (upper > 0), dtype=np.int16) == 1)

    @property
    def has_rate(self) -> bool:
        return len(self.present) <= 2

    def label_order(self, sums: Floats) -> Floats:
        """Return the labels' order.

        For more than two classes, it is along the first principal component of the class shares.

        That is the order of Coppersmith, Hong and Hosking (1999).
        """
        if self.has_rate:
            return super().label_order(sums)
        weights = sums[:, list(self.present)]
        sizes = weights.sum(axis=1)
        shares = weights / sizes[:, None] - weights.sum(axis=0) / sizes.sum()
        # Sorting keeps the order of the labels from changing any bit.
        rows = np.lexsort([sizes, *shares.T])
        spread = (shares[rows].T * (sizes[rows] / sizes.sum())) @ shares[rows]
        component = np.linalg.eigh(spread)[1][:, -1]
        sign = np.sign(component[np.abs(component).round(9).argmax()])
        return np.asarray(shares @ (component * sign))


def squared_error(sums: Floats) -> Floats:
    """Return the squared error less the sum of squares, which no partition changes."""
    return np.asarray(
        -(sums[..., SUM] ** 2) / np.where(sums[..., WEIGHT] > 0, sums[..., WEIGHT], 1)
    )


def poisson_deviance(sums: Floats) -> Floats:
    """Return the deviance less twice the sum of y ln y, which no partition changes."""
    total = sums[..., SUM]
    weight = sums[..., WEIGHT]
    is_filled = (total > 0) & (weight > 0)
    return np.asarray(
        -2 * total * np.log(np.where(is_filled, total, 1) / np.where(is_filled, weight, 1))
    )


def residual_squares(sums: Floats) -> Floats:
    return np.asarray(np.maximum(sums[..., SQUARES] + squared_error(sums), 0))


def _deviance(sums: Floats) -> Floats:
    return np.asarray(np.maximum(2 * sums[..., Y_LN_Y] + poisson_deviance(sums), 0))


def _loss(sums: Floats) -> Floats:
    return _deviance(sums) if sums.shape[-1] > Y_LN_Y else residual_squares(sums)


def explained_per_cost(totals: Floats) -> float:
    """Return what a unit of loss adds to the explained share. It is 0 for a constant target."""
    whole = float(_loss(totals))
    return 0.0 if whole <= TIE_SHARE * totals[SQUARES] else -1 / whole


def explained(table: Floats) -> float:
    """Return the share of the variance, or of a rate's deviance, that the intervals explain."""
    totals = table.sum(axis=0)
    if not explained_per_cost(totals):
        return 0.0
    return max(0.0, 1 - float(_loss(table).sum()) / float(_loss(totals)))


@dataclass(frozen=True)
class Amounts(Target):
    """The sums are of (y - shift) / scale, or a target such as 1e9 plus noise would lose it all."""

    shift: float = 0.0
    scale: float = 1.0
    is_numeric: ClassVar[bool] = True

    @classmethod
    def of(cls, labels: Sequence[str], y: Values) -> Self:
        known = np.asarray(y, dtype=np.float64)
        known = known[np.isfinite(known)]
        if not len(known):
            return cls()
        shift = float(np.partition(known, len(known) // 2)[len(known) // 2])
        return cls(shift, _power_of_two(np.abs(known - shift).max()))

    @property
    def width(self) -> int:
        return 3

    def with_totals(
        self, totals: Floats, pos_label: Hashable, unweighted: Floats | None = None
    ) -> Self:
        if pos_label is not None:
            raise InputError("pos_label names a class, and the target is a number")
        return self

    def is_known(self, y: Values) -> Flags:
        if np.isinf(y).any():
            raise InputError("the target has an infinite value; make it missing, or finite")
        return np.asarray(~np.isnan(y))

    def terms(self, y: Values, weights: Floats | None) -> list[Term]:
        scaled = (y - self.shift) / self.scale
        weighted = scaled if weights is None else scaled * weights
        return [(WEIGHT, weights), (SUM, weighted), (SQUARES, weighted * scaled)]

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
        """Return whether their means are equal, but for rounding."""
        left = lower[..., SUM] * upper[..., WEIGHT]
        right = upper[..., SUM] * lower[..., WEIGHT]
        return np.asarray(np.abs(left - right) <= 1e-14 * np.abs(left))

    def nats(self, tables: Floats) -> Floats:
        whole = tables.sum(axis=-2)
        # Residuals below this floor are only rounding.
        floor = TIE_SHARE * whole[..., SQUARES] + _TINY
        residuals = np.maximum(residual_squares(tables).sum(axis=-1), floor)
        return np.asarray(whole[..., WEIGHT] / 2 * np.log(residuals))

    def description_lengths(self, tables: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
        rows = self.weight(tables).sum(axis=2).max(axis=1)
        return self.nats(tables) + size_prices(rows, sizes, n_labels)


@dataclass(frozen=True)
class Rates(Amounts):
    """The weight is exposure and not a number of rows, so rows are counted apart."""

    weights_count_rows: bool = False
    """Whether the weight is a number of rows all the same, each with an exposure of 1."""

    @classmethod
    def of(cls, labels: Sequence[str], y: Values) -> Self:
        known = np.asarray(y, dtype=np.float64)
        return cls(0.0, _power_of_two(known[np.isfinite(known)].max(initial=0)))

    @property
    def width(self) -> int:
        return 5

    def is_known(self, y: Values) -> Flags:
        if (y < 0).any():
            raise InputError(
                "a rate cannot be negative; correct it, or use objective='squared_error'"
            )
        return super().is_known(y)

    def terms(self, y: Values, weights: Floats | None) -> list[Term]:
        terms = super().terms(y, weights)
        scaled = y / self.scale
        return [
            *terms,
            (ROWS, weights if self.weights_count_rows else None),
            (Y_LN_Y, terms[SUM][1] * np.log(np.where(scaled > 0, scaled, 1))),
        ]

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
    """Return a power of two near this number. Dividing by one changes no digit."""
    return math.ldexp(1, min(math.frexp(about)[1], 1023))
