"""Dates as people write them, such as 05 Mar 2023 or 13/04/2023."""

import re
from collections.abc import Collection
from typing import Literal

from pyweka_lpdisc.errors import InputError

DateOrder = Literal["", "day", "month"]
"""Which comes first in a date of three numbers that ends in its year, if that is known."""

_CLOCK = r"(?:[ T,]+\d\d?:\d\d.*)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# With points the year must be whole, or a version such as 1.2.10 would be a date.
_YEAR_LAST = re.compile(rf"(\d\d?)([/.-])(\d\d?)(\2(?:\d{{4}}|(?<!\.)\d\d){_CLOCK})")
_IN_WORDS = (
    rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[ ./-]*{_MONTH}|{_MONTH}[ ./-]+{_DAY}[ ,/-])"
    rf"[ .,/-]*(?:\d{{4}}|\d\d){_CLOCK}"
)
_CLEAR = re.compile(
    rf"\d{{4}}[/.-](?:\d\d?|{_MONTH})[/.-]\d\d?{_CLOCK}|{_IN_WORDS}|{_MONTH}[ .,/-]+\d{{4}}"
)


def is_date(text: str) -> bool:
    return bool(_CLEAR.fullmatch(text) or _YEAR_LAST.fullmatch(text))


def find_order(texts: Collection[str], known: DateOrder = "") -> DateOrder:
    """The order that the dates show. They must not show both, nor need one and show none."""
    dates = [found for text in texts if (found := _YEAR_LAST.fullmatch(text))]
    shown = {"day": next((date[0] for date in dates if int(date[1]) > 12), None)}
    shown["month"] = next((date[0] for date in dates if int(date[3]) > 12), None)
    cure = "write the dates as 2023-04-03"
    if shown["day"] and shown["month"]:
        raise InputError(
            f"{shown['day']!r} starts with its day and {shown['month']!r} with its month; {cure}"
        )
    order: DateOrder = "day" if shown["day"] else "month" if shown["month"] else known
    if known and order != known:
        raise InputError(
            f"{shown[order]!r} starts with its {order}, unlike the dates of training; {cure}"
        )
    doubt = next((date[0] for date in dates if int(date[1]) != int(date[3])), None)
    if doubt and not order:
        raise InputError(f"nothing tells the day from the month in {doubt!r}; {cure}")
    return order


def month_first(text: str, order: DateOrder) -> str:
    """As pandas reads it by default. Its own `dayfirst` would turn ISO dates round too."""
    if not (date := _YEAR_LAST.fullmatch(text)):
        return text
    month, day = (date[3], date[1]) if order == "day" else (date[1], date[3])
    return f"{month}/{day}/{date[4][1:]}"
