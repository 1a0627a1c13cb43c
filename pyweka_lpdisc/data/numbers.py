"""How people spell numbers."""

import re
from decimal import Decimal

from pyweka_lpdisc.data.labels import EXACT_INTEGERS, MISSING_ANYWHERE, MISSING_NUMBERS

LITERAL = "\ufdd0"
"""No text holds this character. Around a CSV cell it means: a label, exactly as it stands."""

_MISSING_UPPER = {marker.upper() for marker in (*MISSING_ANYWHERE, *MISSING_NUMBERS)}
_SPACERS = " '\u2019\xa0\u202f"
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[+\u2212-]?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?P<group>[{other}{_SPACERS}])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*+"
        rf"|[0-9]*+)(?:[{mark}](?P<fraction>[0-9]*+))?(?P<power>[eE][+-]?[0-9]++)?"
    )
    for mark, other in (".,", ",.")
}
_INFINITY = re.compile(r"[+-]?inf(?:inity)?", re.IGNORECASE)
_GROUPS = rf"(?:[.,{_SPACERS}]\d{{2,3}})*[.,{_SPACERS}]\d{{3}}(?!\d)"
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
WHOLE_WITH_UNIT = re.compile(rf"[+-]?\d++(?:{_UNIT})")


def is_missing_number(text: str) -> bool:
    return text.strip(LITERAL).upper() in _MISSING_UPPER


def resembles_number(text: str) -> bool:
    """Whether a person would take this for a quantity, even if we cannot read it as one."""
    patterns = (*_NUMBER.values(), _INFINITY, _DECORATED)
    return any(pattern.fullmatch(text) for pattern in patterns)


def split_unit(text: str) -> tuple[str, str]:
    """An amount or a percentage as its number and its unit. Any other text has the unit ""."""
    parts = _AMOUNT.fullmatch(text)
    if not parts or bool(parts["before"]) == bool(parts["after"]):
        return text, ""
    if len(parts["open"] + parts["inner"]) != len(parts["close"]):
        return text, ""
    in_brackets = "-" * len(parts["close"])  # accountants' (5) is -5
    return in_brackets + parts["sign"] + parts["number"], parts["before"] + parts["after"]


def plain_number(text: str, decimal: str) -> str | None:
    """The number as Python spells it, or None if the text is no number under this mark."""
    if parts := _NUMBER[decimal].fullmatch(text):
        whole = parts["whole"].replace(parts["group"] or " ", "")
        fraction = "" if parts["fraction"] is None else f".{parts['fraction']}"
        return parts["sign"].replace("\u2212", "-") + whole + fraction + (parts["power"] or "")
    return text if _INFINITY.fullmatch(text) else None


def loses_digits(plain: str) -> bool:
    """Whether this is a whole number that a double cannot tell from its neighbours."""
    value = float(plain)
    is_long = abs(value) >= EXACT_INTEGERS and plain.lstrip("+-").isdecimal()
    return is_long and Decimal(plain) not in (Decimal(value), Decimal(repr(value)))


def reads_both_ways(text: str) -> bool:
    """1,234 and 1.234 are each about one under one mark, and above a thousand under the other."""
    return bool(re.fullmatch(r"[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}", text))
