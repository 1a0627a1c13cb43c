"""Columns that only name a table's rows: by what they are called, or by texts that all differ."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ALL_DATES
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import FIRST_UNNAMED, Attribute, Header
from pyweka_lpdisc.table.times import are_dates
from pyweka_lpdisc.text import listing

# The word must be the first or the last. In the middle it is likelier a term, as in pipe_ID_mm.
_ID_WORD = re.compile(
    r"^[\W_]*(?:(?i:id)(?![^\W\d_])|(?:id|ID)[A-Z][a-z])"
    r"|(?:(?<![^\W\d_])(?i:id)|(?<=[a-z])I[Dd])[\W\d_]*$"
)
# What pandas and R call an index that they wrote, or that they read back.
_INDEX = re.compile(r"index|level_0|Unnamed: 0(\.\d+)?|__index_level_\d+__|row[._]?names|\.\.\.1")
_INDEX_IN_R = "X"

# In a small table, the labels of an ordinary attribute may all differ.
_FEWEST_TEXTS = 30
_NEARLY_ALL = 0.9


def names_rows(name: str) -> bool:
    """Return whether a column of this name is likely to identify the rows.

    >>> [names_rows(name) for name in ("loan_id", "LoanID", "Unnamed: 0", "paid", "VALID")]
    [True, True, True, False, False]
    """
    return bool(_ID_WORD.search(name) or _INDEX.fullmatch(name))


def suspects(names: Sequence[str]) -> list[str]:
    """The attributes whose names say that they identify the rows."""
    suspected = [name for name in names if names_rows(name)]
    # A file without a header has numbered names throughout.
    has_header = not all(re.fullmatch(r"column\d+", name) for name in names)
    if len(names) > 1 and has_header and names[0] in ("", FIRST_UNNAMED, _INDEX_IN_R):
        suspected.insert(0, names[0])
    return suspected


def find_identifiers(
    names: Sequence[str],
    read: Callable[[str], pd.Series],
    named: Collection[str] = (),
    index: Collection[str] = (),
) -> list[str]:
    """Among the attributes `names`, but for those that an option has `named`.

    `index` has any that the file itself calls its index.
    """
    candidates = {*suspects(names), *index}.difference(named)
    identifiers = [name for name in names if name in candidates and _are_distinct(name, read(name))]
    if identifiers and len(identifiers) == len(names):
        raise _nothing_else(identifiers, "rename it, or in a file name it with use=")
    return identifiers


def _are_distinct(name: str, column: pd.Series) -> bool:
    known = column.dropna()
    if len(known) < 2 or 2 * len(known) < len(column) or known.astype(object).duplicated().any():
        return False
    # Fractions are a measurement, such as a price index.
    if known.dtype.kind == "f" and not (known % 1 == 0).all():
        return False
    if name == _INDEX_IN_R:  # X may as well be a coordinate, unless it counts the rows.
        return known.dtype.kind in "iuf" and np.array_equal(known, np.arange(len(known)) + 1)
    return True


def about_identifiers(identifiers: Sequence[str], cure: str) -> str:
    return (
        f"{listing(identifiers)} is left out as a row identifier, since its name says so and "
        f"no value repeats; to learn from it, {cure}"
    )


def find_unique_texts(
    header: Header, chunks: Callable[[], Iterable[Dataset]], named: Collection[str]
) -> list[str]:
    """The columns of text whose values nearly all differ, but for those that an option names."""
    names = [
        attribute.name
        for attribute in header.features
        if has_many_texts(attribute)
        and attribute.name not in named
        and _nearly_all_differ(attribute, chunks())
        and not (ALL_DATES in named and are_dates(attribute.labels))
    ]
    if names and len(names) == len(header.features):
        raise _nothing_else(names, "name it with use= when you read its file")
    return names


def has_many_texts(attribute: Attribute) -> bool:
    return attribute.kind == "string" or len(attribute.labels) >= _FEWEST_TEXTS


def _nearly_all_differ(attribute: Attribute, chunks: Iterable[Dataset]) -> bool:
    distinct: set[object] = set()
    n_known = 0
    for rows in chunks:
        known = rows.with_gaps(attribute.name).dropna()
        n_known += len(known)
        if attribute.labels and len(attribute.labels) < _NEARLY_ALL * n_known:
            return False  # An ordinary attribute stops here, in its first rows.
        distinct.update(known)
    return len(distinct) >= max(_FEWEST_TEXTS, _NEARLY_ALL * n_known)


def about_unique_texts(header: Header, names: Sequence[str], cure: str) -> str:
    has_dates = any(are_dates(header.by_name[name].labels) for name in names)
    return (
        f"{listing(names)} is left out as a row identifier, since its texts nearly all differ; to "
        f"learn from it, {'read dates as times with cut_dates=, or ' if has_dates else ''}{cure}"
    )


def _nothing_else(identifiers: Sequence[str], cure: str) -> InputError:
    return InputError(
        f"{listing(identifiers)} only identifies the rows, and there is no other attribute; "
        f"to learn from it all the same, {cure}"
    )
