"""What a partition of one column must satisfy, besides being best."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import OPTIONS, Size
from pyweka_lpdisc.solver.cuts import Cuts, cut_between, interval_labels
from pyweka_lpdisc.text import number_text

# Two costs are tied when they differ by less than this share of the largest possible cost. It is
# some hundred times the rounding error of a cost.
TIE_SHARE = 1e-12
_EXACT_INTEGERS = 2**52
_TIME_UNITS = (86_400_000, 3_600_000, 60_000, 1_000, 1, 2**-3)


@dataclass(frozen=True)
class SpecialBins:
    names: tuple[str, ...] = ()
    members: tuple[tuple[float, ...], ...] = ()
    """The values of each bin. For a nominal attribute they are label numbers."""

    @classmethod
    def of(cls, bins: Mapping[str, Iterable[float]]) -> Self:
        return cls(tuple(bins), tuple(map(tuple, bins.values())))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def pairs(self) -> list[tuple[float, int]]:
        """Each value, with the number of its bin among these."""
        return [(value, at) for at, values in enumerate(self.members) for value in values]

    def numbers(self, values: Values) -> Ints:
        """Return each value's special bin, or -1."""
        numbers = np.full(values.shape, -1)
        for value, at in self.pairs:
            numbers[values == value] = at
        return numbers


@dataclass(frozen=True, eq=False)
class Constraints:
    """The settings, worked out for one attribute. Attributes that are treated alike share them."""

    min_size: float | None = None
    forced: Cuts = ()
    step: Fraction | None = None
    trend: str | None = None
    size: Size = "auto"
    """A size rule, or a number of intervals."""
    largest: int = 10
    special: SpecialBins = field(default_factory=SpecialBins)
    missing_bin: bool | str = False
    min_label_size: float | None = None
    label_keys: tuple[float, ...] | None = None
    """The order in which to cut the labels, if that is given and not to be learned."""
    pooled: tuple[int, ...] = ()
    """The labels that given groups cover only as the other ones."""
    is_time: bool = False
    """Whether the values are milliseconds, so that cuts should fall on whole days or hours."""
    rough: bool = False
    """Whether a quick answer under a trend will do, as in an inner fold."""
    lenient: bool = False
    """Whether a minimum size that cannot be met gives way, instead of being an error."""

    @classmethod
    def of(cls, options: Mapping[str, object]) -> Self:
        """Return the constraints for one attribute's options by name.

        The others have their defaults.
        """
        checked = {
            name: declared.checked(name, options.get(name, declared.default))
            for name, declared in OPTIONS.items()
        }
        size = checked["n_intervals"]
        step = checked["resolution"]
        made = cls(
            min_size=checked["min_interval_size"],
            forced=checked["forced_cuts"] or (),
            step=step and Fraction(f"{step:.12g}"),
            trend=checked["trend"],
            size=size,
            largest=checked["max_intervals"] if isinstance(size, str) else size,
            special=SpecialBins.of(checked["special_values"] or {}),
            missing_bin=checked["missing_bin"],
            min_label_size=checked["min_label_size"],
        )
        for cut, snapped in zip(made.forced, made.snap(np.array(made.forced)), strict=True):
            if cut != snapped:
                raise InputError(
                    f"the forced cut {number_text(cut)} is not a multiple of the resolution "
                    f"{number_text(step)}; change one of them"
                )
        return made

    def fixed_at(self, cuts: Cuts) -> Self:
        """Return the constraints with just these cuts, and no rule that they could break."""
        size = len(cuts) + 1
        return replace(
            self, forced=cuts, size=size, largest=size, min_size=None, step=None, trend=None
        )

    def least_weight(self, total: float) -> float:
        least = self.min_size or 0.0
        return least * total if least < 1 else least

    def within_reach(self, held: Floats) -> Self:
        """Return the constraints with a minimum size that every forced interval meets.

        `held` is the weight of each.
        """
        total = held.sum()
        labels = interval_labels(self.forced)
        least = self.least_weight(total)
        fewest = int(held.argmin())
        if least > held[fewest] and self.lenient:
            return replace(self, min_size=math.floor(held[fewest]))
        if total and least > held[fewest] + TIE_SHARE * total:
            if self.forced:
                where = f"the forced interval {labels[fewest]}"
            else:
                where = "the whole column"
            raise InputError(
                f"min_interval_size asks for {least:g} rows in each interval, but {where} has "
                f"{held[fewest]:g}"
            )
        return self

    def require_rows(self, total: float) -> None:
        """Refuse a fixed number of intervals that the rows cannot fill."""
        size = self.size
        least = self.least_weight(total)
        if not isinstance(size, int) or self.lenient or self.trend:
            return
        if 0 < total < size * least and not math.isclose(total, size * least):
            raise InputError(
                f"{size} intervals of at least {least:g} rows need more than its {total:g} rows; "
                "lower the number of intervals or min_interval_size"
            )

    def snap(self, values: Floats) -> Floats:
        """Return each value raised to a multiple of the step.

        No allowed cut tells the two apart.
        """
        if self.step is None:
            return values
        top, bottom = self.step.as_integer_ratio()
        largest = float(np.abs(values[np.isfinite(values)]).max(initial=0))
        if max(top, bottom) >= _EXACT_INTEGERS or largest * bottom >= _EXACT_INTEGERS:
            raise InputError(
                f"multiples of the resolution {float(self.step):g} cannot be exact for values up "
                f"to {largest:g}; use a rounder or larger resolution"
            )
        # Whole numbers divided once give the double that the decimal stands for: 0.3, not 3 x 0.1.
        steps = np.ceil(values * bottom / top)
        steps -= (steps - 1) * top / bottom >= values
        steps += steps * top / bottom < values
        return np.asarray(steps * top / bottom)

    def cut_between(self, lower: float, upper: float) -> float:
        """Return the cut between two neighbouring values, which are snapped if there is a step."""
        if self.step is None:
            middle = cut_between(lower, upper)
            rounder = (middle // unit * unit for unit in _TIME_UNITS if self.is_time)
            return next((cut for cut in rounder if cut >= lower), middle)
        first, beyond = (round(Fraction(value) / self.step) for value in (lower, upper))
        return float((first + beyond - 1) // 2 * self.step)
