"""Columns that only name a table's rows: by what they are called, or by texts that all differ."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import InputError, notify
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

Chunks = Callable[[], Iterable[Dataset]]


class Advice(NamedTuple):
    """What a message needs: how to learn from an identifier all the same, and its file."""

    cure: str
    where: str = ""


def names_rows(name: str) -> bool:
    """Return whether a column of this name is likely to identify the rows.

    >>> [names_rows(name) for name in ("loan_id", "LoanID", "Unnamed: 0", "paid", "VALID")]
    [True, True, True, False, False]
    """
    has_word = "id" in name.lower() and _ID_WORD.search(name)  # The first test is far quicker.
    return bool(has_word or _INDEX.fullmatch(name))


def named_like_identifiers(names: Sequence[str]) -> list[str]:
    """Return the attributes whose names say that they identify the rows."""
    suspected = [name for name in names if names_rows(name)]
    # A file without a header has numbered names throughout.
    has_header = not all(re.fullmatch(r"column\d+", name) for name in names)
    if len(names) > 1 and has_header and names[0] in ("", FIRST_UNNAMED, _INDEX_IN_R):
        suspected.insert(0, names[0])
    return suspected


def find_identifiers(
    header: Header,
    chunks: Chunks,
    named: Collection[str],
    advice: Advice,
    index: Collection[str] = (),
) -> list[str]:
    """Return the identifiers of both kinds, with a notice.

    Those that an option has `named` are none. `index` has any that a file itself calls its index.
    """

    def read(name: str) -> pd.Series:
        return pd.concat([rows.with_gaps(name) for rows in chunks()], ignore_index=True)

    names = [attribute.name for attribute in header.features]
    by_name = find_by_name(names, read, named, advice, index)
    return by_name + find_by_texts(header.without(by_name), chunks, named, advice)


def find_by_name(
    names: Sequence[str],
    read: Callable[[str], pd.Series],
    named: Collection[str],
    advice: Advice,
    index: Collection[str] = (),
) -> list[str]:
    """Return the columns whose name says that they identify the rows, if no value repeats."""
    candidates = {*named_like_identifiers(names), *index}.difference(named)
    found = [name for name in names if name in candidates and _are_distinct(name, read(name))]
    return _announced(found, len(names), "its name says so and no value repeats", advice)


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


def find_by_texts(
    header: Header, chunks: Chunks, named: Collection[str], advice: Advice
) -> list[str]:
    """Return the columns of text whose values nearly all differ."""
    found = [
        attribute.name
        for attribute in header.features
        if has_many_texts(attribute)
        and attribute.name not in named
        and _nearly_all_differ(attribute, chunks())
        and not (ALL_DATES in named and are_dates(attribute.labels))
    ]
    if any(are_dates(header.by_name[name].labels) for name in found):
        advice = advice._replace(cure=f"read dates as times with cut_dates=, or {advice.cure}")
    return _announced(found, len(header.features), "its texts nearly all differ", advice)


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


def _announced(found: list[str], n_attributes: int, reason: str, advice: Advice) -> list[str]:
    if found and len(found) == n_attributes:
        raise InputError(
            f"{advice.where}{listing(found)} only identifies the rows, and there is no other "
            f"attribute; to learn from it all the same, {advice.cure}"
        )
    if found:
        notify(
            f"{advice.where}{listing(found)} is left out as a row identifier, since {reason}; "
            f"to learn from it, {advice.cure}"
        )
    return found
