"""Where a cut lies between two values, and how cuts and intervals are spelled."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from itertools import pairwise
from numbers import Real

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.solver.kernels.columns import FEW_CUTS, count_cuts_below
from pyweka_lpdisc.text import number_text

Cuts = tuple[float, ...]

# These are enough digits for the sum of any two doubles as they are typed.
_EXACT = Context(prec=700)
_HALF = Decimal("0.5")

_WORTH_A_KERNEL = 1_000


def checked_cuts(name: str, stated: object) -> Cuts:
    """Check and return cuts that come from outside: a saved file, or a user's hand."""
    listed = stated.tolist() if isinstance(stated, np.ndarray) else stated
    if isinstance(listed, list | tuple) and all(map(_is_number, listed)):
        cuts = [float(cut) for cut in listed]
        if cuts == sorted(set(cuts)) and all(map(math.isfinite, cuts)):
            return tuple(cuts)
    raise InputError(f"the cuts of {name!r} must be a list of finite numbers that ascend")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def cut_between(lower: float, upper: float) -> float:
    """Return the midpoint without float noise, always with lower <= cut < upper."""
    lower = float(lower)
    upper = float(upper)
    midpoint = float(_EXACT.multiply(_EXACT.add(Decimal(repr(lower)), Decimal(repr(upper))), _HALF))
    rounded = float(f"{midpoint:.15g}")
    if lower <= rounded < upper and abs(rounded - midpoint) < (upper / 2 - lower / 2) / 1000:
        return rounded
    return midpoint if midpoint < upper else lower


def interval_labels(cuts: Sequence[float | str], to: str = "-") -> list[str]:
    """Return the labels as Weka spells them: (-inf-5.55], (5.55-6.15], (6.15-inf), or All."""
    if not cuts:
        return ["All"]
    ends = ["-inf", *(cut if isinstance(cut, str) else number_text(cut) for cut in cuts)]
    return [f"({lower}{to}{upper}]" for lower, upper in pairwise(ends)] + [f"({ends[-1]}{to}inf)"]


def interval_numbers(values: Floats, cuts: Sequence[float], missing: int = -1) -> Ints:
    """Return each value's interval, from 0. A value equal to a cut goes below it."""
    ends = np.array(cuts, dtype=np.float64)
    if values.ndim == 1 and len(values) > _WORTH_A_KERNEL and len(ends) <= FEW_CUTS:
        numbers = np.empty(len(values), dtype=np.int64)
        count_cuts_below(np.require(values, np.float64, ["C", "A", "W"]), ends, missing, numbers)
    else:
        numbers = ends.searchsorted(values)
        numbers[np.isnan(values)] = missing
    return numbers
