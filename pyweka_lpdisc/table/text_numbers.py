"""Numbers as people spell them. A CSV file and a DataFrame are both read by these rules."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.table.labels import EXACT_INTEGERS, MISSING_ANYWHERE, MISSING_NUMBERS, NUMBER

LITERAL = "\ufdd0"
"""No text holds this character. Around a CSV cell it means: a label, exactly as it stands."""

_MISSING_UPPER = {marker.upper() for marker in (*MISSING_ANYWHERE, *MISSING_NUMBERS)}
SPACERS = " '\u2019\xa0\u202f"
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[+\u2212-]?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?P<group>[{other}{SPACERS}])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*+"
        rf"|[0-9]*+)(?:[{mark}](?P<fraction>[0-9]*+))?(?P<power>[eE][+-]?[0-9]++)?"
    )
    for mark, other in (".,", ",.")
}
_INFINITY = re.compile(r"[+-]?inf(?:inity)?", re.IGNORECASE)
_GROUPS = rf"(?:[.,{SPACERS}]\d{{2,3}})*[.,{SPACERS}]\d{{3}}(?!\d)"
_DIGITS = rf"(?:\d++(?:{_GROUPS})?(?:[.,]\d*+)?|[.,]\d++)"
_CODES = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|KRW|RUB|zł|Kč|kr"
# A sign such as ₩ or R$, or a code. That needs a space, since CAD1 is likelier a label.
_MONEY = rf"(?:[A-Z]{{0,2}}\$|[¢-¥฿\u20a0-\u20c0]|(?:{_CODES})(?=\s)|(?<=\s)(?:{_CODES}))"
_UNIT = r"\s?[^\W\d_]{1,7}(?:/\w{1,4})?|\s?°\w?"
# Amounts, percentages, accountants' negatives and measurements with their unit.
_DECORATED = re.compile(
    rf"[(+\u2212-]?(?:{_MONEY}\s?)?[(-]?{_DIGITS}\s?(?:%|{_MONEY})?[)-]?"
    rf"|[+-]?\d++[.,]\d++(?:{_UNIT})"
)
_AMOUNT = re.compile(
    rf"(?P<open>\(?)(?P<sign>[+\u2212-]?)(?P<before>{_MONEY}?)\s?(?P<inner>\(?)"
    rf"(?P<number>[+\u2212-]?{_DIGITS})\s?(?P<after>%|{_MONEY}|)(?P<close>\)?)"
)
_WHOLE_WITH_UNIT = re.compile(rf"[+-]?\d++(?:{_UNIT})")

# Up to so many different numbers may well be labels, such as grades or counts.
FEW_NUMBERS = 20
# A word that occurs only once is likelier a slip, so fewer numbers beside it are many.
_FEW_BESIDE_ONE_WORD = 5
_NUMBERS_PER_WORD = 3
# Beside fractions, words are stray if the numbers have so many times their rows.
_FRACTIONS_PER_WORD = 10
_LETTERED_CODE = re.compile(r"(?=.*[A-Z]).*[0-9]")
_FEWEST_CODES = 3
_PLAIN = re.compile(NUMBER)
_WHOLE = re.compile(r"[+-]?[0-9]{1,400}")
PADDED = re.compile(r"[+-]?0[0-9]+")
CODE = re.compile(r"0[0-9]+(\.[0-9]+)?|\+[0-9]{7,}")
"""Digits that a number would not keep as they are: a postcode, a diagnosis, a telephone number."""
_OTHER_MARK = {".": ",", ",": "."}
IN_A_FILE = "declare the column with nominal="
IN_A_FRAME = "make the column a category, or in a file declare it with nominal="


def is_missing_number(text: str) -> bool:
    return text.strip(LITERAL).upper() in _MISSING_UPPER


def resembles_number(text: str) -> bool:
    """Return whether a person would take this for a quantity, even if we cannot read it as one."""
    if text.isascii() and text.replace(".", "", 1).isdigit():  # Most are, and this is quicker.
        return True
    patterns = (*_NUMBER.values(), _INFINITY, _DECORATED)
    return any(pattern.fullmatch(text) for pattern in patterns)


def split_unit(text: str) -> tuple[str, str]:
    """Return an amount or a percentage as its number and its unit.

    Any other text has the unit "".
    """
    parts = _AMOUNT.fullmatch(text)
    if not parts or bool(parts["before"]) == bool(parts["after"]):
        return text, ""
    if len(parts["open"] + parts["inner"]) != len(parts["close"]):
        return text, ""
    in_brackets = "-" * len(parts["close"])  # Accountants' (5) is -5.
    return in_brackets + parts["sign"] + parts["number"], parts["before"] + parts["after"]


def plain_number(text: str, decimal: str) -> str | None:
    """Return the number as Python spells it, or None if the text is no number under this mark."""
    parts = _NUMBER[decimal].fullmatch(text)
    if parts:
        whole = parts["whole"].replace(parts["group"] or " ", "")
        fraction = "" if parts["fraction"] is None else f".{parts['fraction']}"
        return parts["sign"].replace("\u2212", "-") + whole + fraction + (parts["power"] or "")
    return text if _INFINITY.fullmatch(text) else None


def loses_digits(plain: str) -> bool:
    """Return whether this is a whole number that a double cannot tell from its neighbours."""
    value = float(plain)
    is_long = abs(value) >= EXACT_INTEGERS and plain.lstrip("+-").isdecimal()
    return is_long and Decimal(plain) not in (Decimal(value), Decimal(repr(value)))


def reads_both_ways(text: str) -> bool:
    """Return whether the text is a different number under each decimal mark.

    1,234 and 1.234 are each about one under one mark, and above a thousand under the other.
    """
    return bool(re.fullmatch(r"[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}", text))


def has_unit(text: str) -> bool:
    """Return whether this is a quantity that we cannot read, such as 5 mg, 1935- or (5)."""
    is_quantity = resembles_number(text) or bool(_WHOLE_WITH_UNIT.fullmatch(text))
    return is_quantity and not _is_readable(text)


def _is_readable(text: str) -> bool:
    number = split_unit(text)[0]
    return any(plain_number(number, mark) for mark in ".,")


def holds_numbers(rows_by_text: Mapping[str, int], plain_rows: int = 0) -> bool:
    """Return whether a column with these texts is numeric, so that any other text is an error.

    `plain_rows` are further rows that are known to hold numbers.
    """
    known = [text for text in rows_by_text if not is_missing_number(text)]
    if all(_PLAIN.fullmatch(text) or _is_readable(text) for text in known):
        return not padded_twins(known)
    words = [text for text in known if not resembles_number(text)]
    if _are_measurements(words):
        return True
    if _are_codes(known, words):
        return False
    numbers = list(set(known).difference(words))
    in_numbers = sum(rows_by_text[text] for text in numbers) + plain_rows
    return _are_stray(words, sum(rows_by_text[word] for word in words), numbers, in_numbers)


def _are_stray(words: list[str], in_words: int, numbers: list[str], in_numbers: int) -> bool:
    """Return whether the words stand among measurements. The counts are of their rows."""
    is_lone = in_words == 1
    are_few = is_lone or _NUMBERS_PER_WORD * len(words) < len(numbers)
    are_rare = _FRACTIONS_PER_WORD * in_words < in_numbers
    mark_gaps = 0 < len(words) < len(numbers) and not any(map(str.isalnum, "".join(words)))

    are_many_numbers = len(numbers) > (_FEW_BESIDE_ONE_WORD if is_lone else FEW_NUMBERS)
    hardly_repeat = 2 * len(numbers) > in_numbers
    return (
        mark_gaps
        or (are_few and (are_many_numbers or hardly_repeat))
        or (are_rare and any(number_or_nan(text) % 1 > 0 for text in numbers))
    )


def _are_measurements(words: list[str]) -> bool:
    """Return whether these are many whole numbers with one unit, such as 5 mg."""
    if len(words) <= FEW_NUMBERS or not all(map(_WHOLE_WITH_UNIT.fullmatch, words)):
        return False
    return len({word.lstrip("+-0123456789 ") for word in words}) == 1


def _are_codes(known: list[str], words: list[str]) -> bool:
    """Return whether whole numbers stand among so many texts like PC 17599 that all are codes."""
    lettered = sum(bool(_LETTERED_CODE.match(word)) for word in words)
    return lettered >= _FEWEST_CODES and sum(map(str.isdecimal, known)) + len(words) == len(known)


def padded_twins(texts: Iterable[str]) -> tuple[str, ...]:
    """Return two codes such as 01 and 1, in a column of whole numbers.

    As numbers they would be one.
    """
    known = [text for text in texts if not is_missing_number(text)]
    if not any(map(PADDED.fullmatch, known)) or not all(map(_WHOLE.fullmatch, known)):
        return ()
    seen: dict[int, str] = {}
    for text in known:
        first = seen.setdefault(int(text), text)
        if first != text and (PADDED.fullmatch(first) or PADDED.fullmatch(text)):
            return first, text
    return ()


class NumberReader:
    """Reads one column's texts. It remembers their unit, which must not change."""

    def __init__(
        self,
        where: str,
        decimal: str,
        say: Callable[[str], None],
        marked: Collection[float] = (),
        as_labels: str = IN_A_FILE,
    ) -> None:
        self._where = where
        self._decimal = decimal
        self._say = say
        self._marked = marked
        self._as_labels = as_labels
        self._unit: str | None = None
        self._has_said_mark = False
        self._long_numbers: dict[float, str] = {}

    def number(self, text: str | None) -> float:
        if text is None or is_missing_number(text):
            return np.nan
        number, unit = split_unit(text)
        plain = plain_number(number, self._decimal)
        if plain is None:
            raise InputError(self._why_no_number(text))
        if float(plain) in self._marked:
            return np.nan
        self.require_unit(unit, repr(text))
        if np.isinf(float(plain)):
            raise InputError(f"{text!r} is infinite; correct it, or make it missing with missing=")
        if loses_digits(plain) or self._meets_another(plain):
            raise InputError(
                f"{text!r} has more digits than a number in Weka can hold; leave the column out "
                f"with ignore=, or if these are labels, {self._as_labels}"
            )
        is_in_doubt = reads_both_ways(number) and self._decimal not in text
        if is_in_doubt and not self._has_said_mark:
            self._has_said_mark = True
            self._say(
                f"{self._where}: {text!r} is read as {plain}, because the decimal mark is "
                f"{self._decimal!r}"
            )
        return float(Decimal(plain).scaleb(-2) if unit == "%" else plain)

    def require_unit(self, unit: str, what: str) -> None:
        if self._unit is None:
            self._unit = unit
            if unit:
                if unit == "%":
                    reading = "percentages, so 12% is 0.12"
                else:
                    reading = f"amounts in {unit}"
                self._say(f"{self._where} is read as {reading}")
        elif unit != self._unit:
            others = f"amounts in {self._unit}" if self._unit else "plain numbers"
            raise InputError(
                f"{what} is among {others}; use one currency or unit throughout, or "
                f"{self._as_labels}"
            )

    def _meets_another(self, plain: str) -> bool:
        """Return whether an earlier whole number differs from this one, but is the same double."""
        if abs(float(plain)) < EXACT_INTEGERS or "e" in plain.lower():
            return False
        return Decimal(self._long_numbers.setdefault(float(plain), plain)) != Decimal(plain)

    def _why_no_number(self, text: str) -> str:
        other = _OTHER_MARK[self._decimal]
        if plain_number(split_unit(text)[0], other):
            cure = f"use one decimal mark throughout, or name it with decimal={other!r}"
        elif has_unit(text):
            cure = "write it as a plain number, without units or signs other than a leading minus"
        else:
            cure = (
                "correct it, delete the line if it is not data, or make this text missing with "
                "missing="
            )
        return (
            f"{text!r} is not a number, and the column is numeric; {cure}. If these are labels, "
            f"{self._as_labels}"
        )


def read_numbers(texts: Sequence[str], what: str) -> Floats:
    """Return the numbers in the distinct texts of a column that is not from a text file."""
    if all(map(_PLAIN.fullmatch, texts)):  # Most numbers are plain, and this way is far quicker.
        values = np.array(list(map(float, texts)))
        if (np.abs(values) < EXACT_INTEGERS).all():
            return values
    try:
        reader = NumberReader(what, decimal_mark(texts), notify, as_labels=IN_A_FRAME)
        return np.array(list(map(reader.number, texts)))
    except InputError as error:
        raise InputError(f"{what} must hold numbers: {error}") from None


def decimal_mark(texts: Sequence[str]) -> str:
    if all(map(_PLAIN.fullmatch, texts)):
        return "."
    bare = [split_unit(text)[0] for text in texts]
    with_point, with_comma = ({text for text in bare if plain_number(text, mark)} for mark in ".,")
    if with_point != with_comma:
        return "," if len(with_comma) > len(with_point) else "."
    doubt = next((text for text in bare if "," in text and text in with_point), None)
    if doubt:
        raise InputError(
            f"{doubt!r} has a decimal mark or a thousands separator, and nothing says which; "
            "convert the column to numbers"
        )
    return "."


def number_or_nan(text: str, decimal: str = ".") -> float:
    """Return the number in an amount or a plain text, or NaN."""
    return float(plain_number(split_unit(text.strip())[0], decimal) or "nan")
