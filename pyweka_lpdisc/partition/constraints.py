"""What a partition of one column must satisfy, besides being best."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Real
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.choices import TRENDS
from pyweka_lpdisc.errors import InputError, require_choice
from pyweka_lpdisc.partition.cuts import Cuts, cut_between, number_text

_EXACT_INTEGERS = 2**52


@dataclass(frozen=True)
class Constraints:
    min_size: float | None = None
    forced: Cuts = ()
    step: Fraction | None = None
    trend: str | None = None
    event: int = 0
    """The class whose rate has the trend."""
    rough: bool = False
    """Whether a quick answer under a trend will do, as in an inner fold."""
    lenient: bool = False
    """Whether a minimum size that cannot be met gives way, instead of being an error."""

    @classmethod
    def checked(
        cls, min_interval_size: Any, forced_cuts: Any, resolution: Any, trend: Any = None
    ) -> Self:
        if trend is not None:
            require_choice("trend", trend, TRENDS)
        min_size = (
            None if min_interval_size is None else _finite("min_interval_size", min_interval_size)
        )
        if min_size and min_size < 0:
            raise InputError(
                f"min_interval_size must not be negative, and is {min_interval_size!r}"
            )
        forced = finite_numbers("a forced cut", forced_cuts)
        if resolution is None:
            return cls(min_size, forced, None, trend)
        if (step := _finite("resolution", resolution)) <= 0:
            raise InputError(f"resolution must be above zero, and is {resolution!r}")
        constraints = cls(min_size, forced, Fraction(f"{step:.12g}"), trend)
        for cut, snapped in zip(forced, constraints.snap(np.array(forced)), strict=True):
            if cut != snapped:
                raise InputError(
                    f"the forced cut {number_text(cut)} is not a multiple of the resolution "
                    f"{number_text(resolution)}; change one of them"
                )
        return constraints

    def for_classes(self, classes: Sequence[int]) -> Self:
        """`classes` are those that occur, with the event last."""
        if self.trend and len(classes) > 2:
            raise InputError(f"a trend needs two classes, and there are {len(classes)}")
        return replace(self, event=classes[-1]) if self.trend and classes else self

    def least_weight(self, total: float) -> float:
        least = self.min_size or 0.0
        return least * total if least < 1 else least

    def snap(self, values: Floats) -> Floats:
        """Each value raised to a multiple of the step. No allowed cut tells the two apart."""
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
        """The cut between two neighbouring values, which are snapped if there is a step."""
        if self.step is None:
            return cut_between(lower, upper)
        first, beyond = (round(Fraction(value) / self.step) for value in (lower, upper))
        return float((first + beyond - 1) // 2 * self.step)


def finite_numbers(what: str, given: Any) -> tuple[float, ...]:
    """From none, one or several, in ascending order."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    numbers = () if given is None else given if is_several else [given]
    return tuple(sorted({_finite(what, each) + 0.0 for each in numbers}))


def _finite(option: str, value: Any) -> float:
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError(f"{option} is far too large")
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(str(value) if isinstance(value, np.floating) else value)
    raise InputError(f"{option} must be a finite number, not {value!r}")
