"""What must be replaced in a column's texts so that a database reads the numbers that we read."""

import re
from collections.abc import Iterable

from pyweka_lpdisc.table.header import Respelling
from pyweka_lpdisc.table.labels import NUMBER
from pyweka_lpdisc.table.text_numbers import SPACERS, number_or_nan, split_unit

_PLAIN = re.compile(rf"[ \t\r\n]*{NUMBER}[ \t\r\n]*")


def respelling_of(texts: Iterable[str], decimal: str) -> Respelling:
    """Return the replacements that make plain numbers of these texts, or None if none would.

    A text that is a plain number already is left as it is.

    >>> respelling_of(["$1,720.50", "($5)", "NA"], ".")
    (('$', ''), ('(', '-'), (')', ''), (',', ''))
    """
    # Under a decimal comma, 1.720 looks plain and is not.
    odd = [text for text in texts if not _PLAIN.fullmatch(text) or (decimal != "." and "." in text)]
    values = {text: value for text in odd if (value := number_or_nan(text, decimal)) == value}
    units = sorted({split_unit(text.strip())[1] for text in values} - {""})
    # With an exponent, 12% becomes exactly the double that 0.12 is.
    offered = [(unit, "e-2" if unit == "%" else "") for unit in units]
    offered += [("(", "-"), (")", ""), ("\u2212", "-"), *((spacer, "") for spacer in SPACERS)]
    offered += [(",", "")] if decimal == "." else [(".", "")]
    all_texts = "".join(values)
    needed = [(old, new) for old, new in offered if old in all_texts]
    if decimal == ",":
        needed.append((",", "."))
    if any(
        _PLAIN.fullmatch(text) or not _PLAIN.fullmatch(_replaced(text, needed)) for text in values
    ):
        return None
    return tuple(needed)


def _replaced(text: str, replacements: Iterable[tuple[str, str]]) -> str:
    for old, new in replacements:
        text = text.replace(old, new)
    return text
