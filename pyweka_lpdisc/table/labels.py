"""How labels are spelled, and when two of them are the same.

Weka, SQL, PMML and Java source each need code for that rule too. One table of cases, in
tests/test_label_matching.py, holds all five to it.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from datetime import datetime

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.text import number_text

MISSING_ANYWHERE = ("", "?")
MISSING_NUMBERS = ("NA", "N/A", "n/a", "NaN", "nan", "#N/A")
NULL_TEXTS = (*MISSING_NUMBERS, "NULL", "null", "None", "<NA>")
"""What pandas reads as null, and our CSV reader as a label."""
OTHER = "(other)"
"""The label that stands for all those that are not listed."""
EXACT_INTEGERS = 2**53
NUMBER = r"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?"
MISSING = -1
UNSEEN_LABEL = -2

WHITE_SPACE = "\t\n\v\f\r \xa0\u202f\u3000"
NO_PART_OF_A_LABEL = r"^[\t-\r \u00a0\u202f\u3000]+|[\t-\r \u00a0\u202f\u3000]+$|\r(\n)"
"""For Java's regular expressions: white space around a text, and the CR of a line break."""
_LONG_INTEGER = re.compile(r"(-?[1-9][0-9]{15,400})(?:\.0)?")
# What pandas, Parquet and the databases put after the seconds.
_TIME_ENDINGS = ("", ".000", ".000000", "z", "+00", "+00:00")
_ANY_ENDING = "|".join(map(re.escape, _TIME_ENDINGS))
TIME = (
    "([0-9]{4}-[0-9]{2}-[0-9]{2})"
    "(?:[ t]([0-9]{2}:[0-9]{2})(?::([0-9]{2})(?:" + _ANY_ENDING + "))?)?"
)
"""A day, its minute and its second, of which the last two may be absent."""
_BOOLEANS = {"true": 1.0, "false": 0.0}


def label_text(value: object) -> str:
    """Return a label as Weka sees it.

    pandas turns 1 into 1.0 beside a missing value; both give "1".
    """
    if isinstance(value, float | np.floating):
        return number_text(float(str(value)))
    return str(decoded(value))


def decoded(value: object) -> object:
    """Return bytes as text, since that is how SciPy's reader of ARFF gives labels.

    All else stays.
    """
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value


def label_key(text: str) -> Hashable:
    """Return what is left of a label without its spelling. Equal keys mean the same label.

    >>> [label_key(text) for text in ("1.0", "TRUE", " Yes", "9007199254740993.0")]
    [1.0, 1.0, 'yes', 9007199254740993]
    """
    text = folded(text.strip(WHITE_SPACE).replace("\r\n", "\n"))
    if re.fullmatch(NUMBER, text) and abs(float(text)) < EXACT_INTEGERS:
        return float(text)
    if digits := _LONG_INTEGER.fullmatch(text):
        return int(digits[1])
    if time := re.fullmatch(TIME, text):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{time[1]} {time[2] or '00:00'}:{time[3] or '00'}")
    return _BOOLEANS.get(text, text)


def spellings(label: str) -> list[str]:
    """Return the texts in lower case that have the label's key, for routes that need a list.

    They are trimmed, and their line breaks are LF. A double has too many, and must go by value.
    """
    key = label_key(label)
    if isinstance(key, float):
        return [word for word, value in _BOOLEANS.items() if value == key]
    if isinstance(key, int):
        return [str(key), f"{key}.0"]
    if isinstance(key, datetime):
        full = [key.isoformat(separator) for separator in " t"]
        texts = [time + ending for time in full for ending in _TIME_ENDINGS]
        shorter = [*(time[:-3] for time in full), full[0][:10]]
        return texts + [text for text in shorter if label_key(text) == key]
    return list(dict.fromkeys([unicodedata.normalize("NFC", str(key)), str(key)]))


def folded(text: str) -> str:
    """Return the text in lower case, with each accent apart from its letter, as macOS has it."""
    return unicodedata.normalize("NFD", text).lower()


def by_unique_key(labels: Sequence[str]) -> dict[Hashable, int]:
    """Return each label's number, or `UNSEEN_LABEL` for a key that two of them share."""
    numbers: dict[Hashable, int] = {}
    for number, key in enumerate(map(label_key, labels)):
        numbers[key] = UNSEEN_LABEL if key in numbers else number
    return numbers


def missing_texts(labels: Sequence[str], marks: Collection[str]) -> list[str]:
    """Return what stands for a missing value beside these labels.

    Among words, NA may be a region.
    """
    are_codes = not any(isinstance(label_key(label), str) for label in labels)
    texts = (*MISSING_ANYWHERE, *marks, *(MISSING_NUMBERS if are_codes else ()))
    return [text for text in texts if text not in labels]


def is_matched_exactly(missing_text: str) -> bool:
    """Return whether this mark of a missing value must match in letter case.

    None is a null, but none is an ordinary word.
    """
    return missing_text == "None"


def label_numbers(
    labels: Sequence[str],
    texts: Sequence[str | None],
    marks: Collection[str] = (),
    notify: Callable[[str], None] = lambda message: None,
) -> Ints:
    """Return each text's number among the labels, or `MISSING`, or `UNSEEN_LABEL`.

    Every route asks here.

    A text is the label that is spelled the same, or else the only one that has its key.
    """
    if not labels:
        return np.full(len(texts), MISSING, dtype=np.int64)
    exact: dict[str | None, int] = {label: at for at, label in enumerate(labels)}
    exact[None] = MISSING
    numbers = np.array([exact.get(text, UNSEEN_LABEL) for text in texts], dtype=np.int64)
    if (numbers == UNSEEN_LABEL).any():
        missing = missing_texts(labels, marks)
        loose = (text for text in missing if not is_matched_exactly(text))
        by_key = dict.fromkeys(map(label_key, loose), MISSING) | by_unique_key(labels)
        other_case = False
        for at in np.flatnonzero(numbers == UNSEEN_LABEL).tolist():
            text = str(texts[at])
            key = label_key(text)
            numbers[at] = number = MISSING if text in missing else by_key.get(key, UNSEEN_LABEL)
            other_case |= (
                number >= 0 and isinstance(key, str) and text.split() != labels[number].split()
            )
        if other_case:
            notify("labels are matched ignoring letter case and Unicode form")
    return numbers
