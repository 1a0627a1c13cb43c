"""SQL that tests whether a column holds one of some labels, however it spells them."""

import string
import unicodedata
from collections.abc import Hashable, Iterable
from datetime import datetime

from pyweka_lpdisc.databases.dialect import Dialect
from pyweka_lpdisc.table.labels import label_key

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def is_label(sql: Dialect, column: str, exact: Iterable[str], loose: Iterable[str]) -> str:
    """Whether the column is spelled as one of `exact`, or has the key of one of `loose`."""
    text = sql.as_text(column)
    keys = {label: label_key(label) for label in loose}
    tests = [sql.is_among(text, exact)] if (exact := list(exact)) else []
    spellings = [spelling for label, key in keys.items() for spelling in _spellings(label, key)]
    if spellings:
        tests.append(sql.is_among(f"LOWER({sql.trimmed(text)})", spellings, is_trimmed=True))
    numbers = dict.fromkeys(key for key in keys.values() if isinstance(key, float))
    if numbers:
        tests.append(sql.is_in(sql.as_number_or_null(column), list(map(sql.number, numbers))))
    return " OR ".join(tests) or "1 = 0"


def _spellings(label: str, key: Hashable) -> list[str]:
    """In lower case. SQL has no function for the key, so the likely spellings are listed."""
    if isinstance(key, float):
        return {0.0: ["false"], 1.0: ["true"]}.get(key, [])
    if isinstance(key, int):
        return [label.strip().lower(), str(key), f"{key}.0"]
    if isinstance(key, datetime):
        full = key.isoformat(" ")
        forms = [label.strip(), full, full.replace(" ", "T"), f"{full}+00", f"{full}+00:00"]
        forms += [key.isoformat(" ", precision) for precision in ("milliseconds", "microseconds")]
        forms += [full.removesuffix(" 00:00:00"), full.rstrip("0") if key.microsecond else full]
        return [form.lower() for form in forms if form == label.strip() or label_key(form) == key]
    # Some databases lower only the letters of ASCII.
    cases = (label.strip(), label.strip().lower(), label.strip().upper(), label.strip().title())
    forms = [unicodedata.normalize(form, cased) for form in ("NFC", "NFD") for cased in cases]
    lowered = (
        new
        for variant in (cases[0], *forms)
        for new in (variant.lower(), variant.translate(_ASCII_LOWER))
    )
    return [spelling for spelling in lowered if label_key(spelling) == key]
