"""The stated limits, and checks of a value that a user gave.

Input beyond a limit is refused before the expensive work starts. A check takes the option's name
and its value, and most return that value in a plain form.
"""

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from numbers import Real
from typing import SupportsIndex, TypeGuard

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.text import listing, number_text

MAX_CLASSES = 1_000
MAX_INTERVALS = 1_000
MAX_LP_VARIABLES = 500_000
# For a user's objective: the distinct values squared, times the classes or the intervals.
MAX_PLAIN_STEPS = 4_000_000_000
# Distinct values times classes, or times intervals, for one attribute. Solving holds about three
# tables of that many doubles: 12 GB at the limit.
MAX_TABLE_CELLS = 500_000_000
# Rows times columns of a file that can be far smaller than its table: 4 GB of doubles.
MAX_FILE_CELLS = 500_000_000
MAX_SPARSE_COLUMNS = 1_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
# A workbook may unpack to so many times its size. Real ones reach about 20.
MAX_UNPACKING = 100
MAX_LINE_LENGTH = 10_000_000
# A scorecard's fit holds a few square tables with a row for each cell of each attribute.
MAX_CARD_ATTRIBUTES = 500
MAX_CARD_CELLS = 8_000
# A distilled tree weighs each of its imagined rows in every class.
MAX_DISTILLED_CLASSES = 200
MAX_DISTILLED_ATTRIBUTES = 10_000
MAX_POINTS = 1_000_000
MAX_REPEATS = 100_000
MAX_JAVA_INT = 2**31 - 1


def require_cells(n_rows: int, n_columns: int, most: int = MAX_FILE_CELLS) -> None:
    if n_rows * n_columns > most:
        raise InputError(
            f"{n_rows:,} or more rows of {n_columns:,} columns are past the limit of {most:,} "
            "cells; use fewer rows or columns"
        )


def require_choice(option: str, value: object, choices: Iterable[str], or_else: str = "") -> None:
    allowed = list(choices)
    if not isinstance(value, str) or value not in allowed:
        wanted = listing(allowed) + (f", or {or_else}" if or_else else "")
        raise InputError(f"{option} must be one of {wanted}, not {value!r}")


def require_count(option: str, value: object, lowest: int, highest: int = sys.maxsize) -> int:
    """Return `value` as an int if it is a whole number in range."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count: int = value.__index__()
        if lowest <= count <= highest:
            return count
        if count.bit_length() > 63:
            raise InputError(f"{option} is far too large")
    if highest < sys.maxsize:
        span = f"from {lowest} to {highest:,}"
    else:
        span = f"from {lowest} up"
    raise InputError(f"{option} must be a whole number {span}, not {value!r}")


def require_jobs(n_jobs: object) -> None:
    is_count = isinstance(n_jobs, SupportsIndex) and 0 < abs(n_jobs.__index__()) < 2**31
    if n_jobs is not None and not is_count:
        raise InputError("n_jobs must be a number of threads, or -1 for all cores")


def require_flag(option: str, value: object) -> bool:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise InputError(f"{option} must be True or False, not {value!r}")
    return bool(value)


def finite(name: str, value: object) -> float:
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError(f"{name} is far too large")
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        # A float32 0.3 means 0.3, and not the double that it would widen to.
        return float(str(value) if hasattr(value, "dtype") else value)
    raise InputError(f"{name} must be a finite number, not {value!r}")


def not_negative(name: str, value: object) -> float:
    number = finite(name, value)
    if number < 0:
        raise InputError(f"{name} must not be negative, and is {value!r}")
    return number


def above_zero(name: str, value: object) -> float:
    number = finite(name, value)
    if number <= 0:
        raise InputError(f"{name} must be above zero, and is {value!r}")
    return number


def share(name: str, value: object) -> float:
    number = finite(name, value)
    if not 0 < number < 1:
        raise InputError(f"{name} must be above 0 and below 1, such as 0.03, and is {value!r}")
    return number


def number_in(lowest: int, highest: int) -> Callable[[str, object], float]:
    def checked(name: str, value: object) -> float:
        number = finite(name, value)
        if not lowest <= number <= highest:
            raise InputError(f"{name} must be from {lowest:,} to {highest:,}, and is {value!r}")
        return number

    return checked


def is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def one_or_several(value: object) -> list[object]:
    return list(value) if is_list(value) else [value]


def ascending_numbers(what: str, value: object) -> tuple[float, ...]:
    """Return one number or several, in ascending order and without repeats."""
    return tuple(sorted({finite(what, number) + 0.0 for number in one_or_several(value)}))


def cut_list(name: str, value: object) -> tuple[float, ...]:
    return ascending_numbers("a forced cut", value)


def special_bins(name: str, value: object) -> dict[str, tuple[float, ...]]:
    """Return the special values by the label of their bin."""
    what = "a special value"
    if not isinstance(value, Mapping):
        return {f"Special {number_text(code)}": (code,) for code in ascending_numbers(what, value)}
    bins = {str(label): ascending_numbers(what, codes) for label, codes in value.items()}
    all_codes = [code for codes in bins.values() for code in codes]
    if len(set(all_codes)) < len(all_codes) or not all(bins.values()):
        raise InputError("each special bin needs a value, and no value may be in two of them")
    return bins


def flag_or_nearest(name: str, value: object) -> bool | str:
    if isinstance(value, str) and value == "nearest":
        return value
    return require_flag(f"{name}, if not 'nearest',", value)


def bins_by_name(name: str, value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError(
            f"{name} must give each attribute's name its cuts or groups, not {value!r}"
        )
    return value


def cuts_by_name(name: str, value: object) -> dict[str, object]:
    """Return the stated cuts by attribute. Names that come alone, or as a list, get no cut."""
    if isinstance(value, Mapping):
        return {str(column): cut for column, cut in value.items()}
    if not isinstance(value, str | list | tuple):
        raise InputError(f"{name} must be a dict such as {{'sex': None, 'age': 65}}, not {value!r}")
    return dict.fromkeys(map(str, one_or_several(value)))


def count_in(lowest: int, highest: int = MAX_JAVA_INT) -> Callable[[str, object], int]:
    return partial(require_count, lowest=lowest, highest=highest)


def flag_or_names(name: str, value: object) -> object:
    if isinstance(value, Iterable):
        return value
    return require_flag(name, value)


def confidence(name: str, value: object) -> float:
    # Above 0.5 J48 prints a warning at every node and estimates no error at all.
    if not isinstance(value, Real) or not 0 < float(value) <= 0.5:
        raise InputError(f"{name} must be above 0 and at most 0.5")
    return float(value)
