"""SQL that tests whether a column holds one of some labels, however it spells them."""

import string
from collections.abc import Iterable

from pyweka_lpdisc.databases.dialect import Dialect
from pyweka_lpdisc.table.labels import label_key, spellings

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def is_label(sql: Dialect, column: str, exact: Iterable[str], loose: Iterable[str]) -> str:
    """Return the test that the column is spelled as one of `exact`, or means one of `loose`."""
    text = sql.as_text(column)
    keys = {label: label_key(label) for label in loose}
    tests = [sql.is_among(text, exact)] if (exact := list(exact)) else []
    lowered = [spelling for label in keys for spelling in _as_lowered(label)]
    if lowered:
        tests.append(sql.is_among(f"LOWER({sql.trimmed(text)})", lowered, is_trimmed=True))
    numbers = dict.fromkeys(key for key in keys.values() if isinstance(key, float))
    if numbers:
        value = sql.as_amount_or_null(column)
        tests.append(sql.is_in(value, list(map(sql.number, numbers))))
    return " OR ".join(tests) or "1 = 0"


def _as_lowered(label: str) -> list[str]:
    """Return what LOWER may make of the label's spellings, with either kind of line end.

    Some databases lower only the letters of ASCII, and some know no final sigma.
    """
    key = label_key(label)
    plain = spellings(label)
    if plain and not label.isascii():
        cases = [label.strip(), *(case(text) for text in plain for case in (str.upper, str.title))]
        for text in (text for text in cases if label_key(text) == key):
            plain += [text.translate(_ASCII_LOWER), "".join(map(str.lower, text))]
    return [*plain, *(text.replace("\n", "\r\n") for text in plain if "\n" in text)]
