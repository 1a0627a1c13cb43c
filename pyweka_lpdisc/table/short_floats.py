"""A 32-bit float has two spellings as a double: 0.1 as it prints, and 0.10000000149 widened.

We read it as it prints. A database may well widen it, so no cut may lie between the two.
"""

from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats, Values

DOUBLE = 8
_SINGLE = 4
# Up to here a whole number is the same in both spellings.
_EXACT_SINGLES = 2**24


def float_size(dtype: Any) -> int:
    """Return the bytes of a float that is shorter than a double, or else those of a double."""
    size = getattr(dtype, "itemsize", DOUBLE) if dtype.kind == "f" else DOUBLE
    return min(size, DOUBLE)


def as_printed(short_values: Values) -> Floats:
    """Return the doubles that print as these floats do."""
    distinct, places = np.unique(short_values, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]


def other_spellings(column: Floats, size: int) -> Floats:
    """Return each value in its other spelling, or as it is if the column holds true doubles.

    `size` is the `float_size` that the column came in. Doubles may have been widened before that.
    """
    if size < DOUBLE:
        return _shortened(column, size).astype(np.float64)
    are_small_and_whole = not ((np.floor(column) < column) | (abs(column) > _EXACT_SINGLES)).any()
    if not are_widened(column) or are_small_and_whole:
        return column
    return as_printed(_shortened(column, _SINGLE))


def are_widened(column: Floats) -> bool:
    """Return whether every one of these doubles is exactly a 32-bit float."""
    return np.array_equal(_shortened(column, _SINGLE), column, equal_nan=True)


def value_at(cut: float, size: int) -> float | None:
    """Return the value of such a column whose two spellings span this number, if any can."""
    short = _shortened(np.array([cut]), min(size, _SINGLE))[0]
    printed = float(str(short))
    widened = float(short)
    if printed == widened or not min(printed, widened) <= cut <= max(printed, widened):
        return None
    return printed if size < DOUBLE else widened


def moved_clear(cuts: tuple[float, ...], twins: dict[float, float]) -> tuple[float, ...]:
    """Return the cuts, moved just so far that each value's twin falls on the value's side."""
    moved = []
    for cut in cuts:
        for value, twin in twins.items():
            if value <= cut < twin:
                cut = twin
            elif twin <= cut < value:
                cut = float(np.nextafter(twin, -np.inf))
        moved.append(cut)
    return tuple(moved) if len(set(moved)) == len(cuts) else cuts


def _shortened(values: Floats, size: int) -> Values:
    with np.errstate(over="ignore"):
        return values.astype(f"f{size}")
