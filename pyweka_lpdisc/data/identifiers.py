"""Columns that only name the rows. Nothing is learned from them."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import InputError, listing

_ID_WORD = re.compile(
    r"(?<![^\W\d_])(?i:id)(?![^\W\d_])|(?<=[a-z])I[Dd](?![a-z])|^(?:id|ID)[A-Z][a-z]"
)
# What pandas and R call an index that they wrote, or that they read back.
_INDEX = re.compile(r"index|level_0|Unnamed: 0(\.\d+)?|__index_level_\d+__|row[._]?names|\.\.\.1")
_INDEX_IN_R, _FIRST_UNNAMED = "X", "column1"


def names_rows(name: str) -> bool:
    """
    >>> [names_rows(name) for name in ("loan_id", "LoanID", "Unnamed: 0", "paid", "VALID")]
    [True, True, True, False, False]
    """
    return bool(_ID_WORD.search(name) or _INDEX.fullmatch(name))


def suspects(names: Sequence[str]) -> list[str]:
    """The attributes whose names say that they identify the rows."""
    found = [name for name in names if names_rows(name)]
    # A file without a header has numbered names throughout.
    has_header = not all(re.fullmatch(r"column\d+", name) for name in names)
    if len(names) > 1 and has_header and names[0] in ("", _FIRST_UNNAMED, _INDEX_IN_R):
        found.insert(0, names[0])
    return found


def find_identifiers(
    names: Sequence[str],
    read: Callable[[str], "pd.Series[Any]"],
    named: Collection[str] = (),
    index: Collection[str] = (),
) -> list[str]:
    """Among the attributes `names`, but for those that an option has `named`.

    `index` has any that the file itself calls its index.
    """
    candidates = {*suspects(names), *index}.difference(named)
    found = [name for name in names if name in candidates and _are_distinct(name, read(name))]
    if found and len(found) == len(names):
        raise InputError(
            f"{listing(found)} only identifies the rows, and there is no other attribute; to learn "
            "from it all the same, rename it, or in a file name it with use="
        )
    return found


def _are_distinct(name: str, column: "pd.Series[Any]") -> bool:
    known = column.dropna()
    if len(known) < 2 or 2 * len(known) < len(column) or known.astype(object).duplicated().any():
        return False
    if known.dtype.kind == "f" and not (known % 1 == 0).all():  # such as a price index
        return False
    if name == _INDEX_IN_R:  # it may as well be a coordinate, unless it counts the rows
        return known.dtype.kind in "iuf" and np.array_equal(known, np.arange(len(known)) + 1)
    return True


def about_identifiers(found: Sequence[str], cure: str) -> str:
    return (
        f"{listing(found)} is left out as a row identifier, since its name says so and no value "
        f"repeats; to learn from it, {cure}"
    )
