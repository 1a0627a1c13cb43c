"""ARFF dates, read as Java's SimpleDateFormat reads them, in UTC.

A file's dates stay text, and become times only where a number is needed.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.table.header import Attribute

ISO_DATE = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?"
ISO_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
_ISO_UNITS: dict[str, Any] = {ISO_FORMAT: "s", f"{ISO_FORMAT}.SSS": "ms"}

_PIECE = re.compile(r"'((?:[^']|'')*)'|(([A-Za-z])\3*)|.", re.DOTALL)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE = r"(?:GMT)?[+-]\d\d?(?::?\d\d)?|[A-Za-z]+"
_WORDS = {"E": "[A-Za-z]+", "a": "[AaPp][Mm]", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_START_OF_1970 = dict(zip("yMdDHkKhmsS", [1970, 1, 1, 1, 0, 24, 0, 12, 0, 0, 0], strict=True))
# Hours ahead of UTC. Names that mean different zones in different places are left out.
_ZONES = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
    "HST": -10,
}
_FIRST_GREGORIAN_DAY = date(1582, 10, 15)


def as_times(column: Any, attribute: Attribute) -> NDArray[np.datetime64]:
    """Return the column as times in UTC, without a zone."""
    if column.dtype.kind == "M":
        return np.asarray(pd.to_datetime(pd.Series(column), utc=True).dt.tz_localize(None))
    codes, texts = pd.factorize(column)
    try:
        expression, fields = _expression(attribute.date_format)
        times = [_time(str(text), expression, fields) for text in texts]
        for text in texts:
            require_nothing_after(str(text), attribute.date_format)
    except ValueError as error:
        raise InputError(
            f"the dates in {attribute.name!r} cannot be read as {attribute.date_format!r} "
            f"({error}); leave the column out with ignore="
        ) from None
    return np.asarray(np.array([*times, "NaT"], dtype="datetime64[ms]")[codes], "datetime64[us]")


def require_nothing_after(text: str, pattern: str) -> None:
    """Refuse text after a date.

    Weka would ignore the rest, and so take 03:00 PM for three in the morning.
    """
    try:
        match = _expression(pattern)[0].match(text)
    except ValueError:  # A date that we cannot read is refused where its time is needed.
        return
    if match and (rest := text[match.end() :].strip()):
        raise InputError(
            f"{text!r} has {rest!r} after its date, which the format {pattern!r} does not cover; "
            "add it to the format (a for AM or PM, X for a zone), or delete it"
        )


def as_texts(times: NDArray[np.datetime64], attribute: Attribute) -> Values:
    """Return times in one of the ISO formats.

    That suits those that came without text, as from Parquet.
    """
    if attribute.date_format not in _ISO_UNITS:
        raise InputError(
            f"the dates in {attribute.name!r} must be text in {attribute.date_format!r}"
        )
    unit = _ISO_UNITS[attribute.date_format]
    if (times > times.astype(f"datetime64[{unit}]")).any():
        notify(
            f"the times in {attribute.name!r} are finer than {attribute.date_format!r}, "
            "and are rounded down"
        )
    texts = np.datetime_as_string(times, unit)
    return np.where(np.isnat(times), np.array(None), texts.astype(object))


def _iso_moment(text: str) -> datetime | None:
    """Return the time that an ISO text stands for. One with a zone is given in UTC."""
    if re.fullmatch(ISO_DATE, text):
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(text)
            return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    return None


def respelled(texts: Values, attribute: Attribute) -> Values:
    """Return the dates in the attribute's own format.

    Under an ISO format any ISO spelling will do, such as a day alone. Others stay as given.
    """
    if attribute.date_format not in _ISO_UNITS:
        return texts
    # Only to the digit: Java would drop a zone, and take ".5" for 5 milliseconds.
    digits = re.sub("[yMdHmsS]", r"\\d", re.escape(attribute.date_format.replace("'", "")))
    fits = re.compile(digits).fullmatch
    new = {}
    for text in dict.fromkeys(texts.tolist()):
        if not fits(str(text)) and (moment := _iso_moment(str(text).strip())):
            new[text] = moment
    if not new:
        return texts
    moments = np.array(list(new.values()), dtype="datetime64[us]")
    spellings = dict(zip(new, as_texts(moments, attribute), strict=True))
    return np.array([spellings.get(text, text) for text in texts], dtype=object)


def start_of_1970(pattern: str) -> str:
    """Return what a date that a sparse row leaves out would say."""

    def spell(piece: re.Match[str]) -> str:
        field = piece[2]
        if not field:
            return _literal(piece)
        if field[0] in _WORDS or field.startswith("MMM"):
            return {"M": "Jan", "E": "Thu", "a": "AM", "X": "Z"}.get(field[0], "+0000")
        if field == "yy":
            return "70"
        return str(_START_OF_1970.get(field[0], 1)).zfill(len(field))

    return _PIECE.sub(spell, pattern)


def _literal(piece: re.Match[str]) -> str:
    if piece[1] is None:
        return piece[0]
    return piece[1].replace("''", "'") or "'"


@lru_cache
def _expression(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    pieces = list(_PIECE.finditer(pattern))
    parts = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        field = piece[2]
        if not field:
            parts.append(re.escape(_literal(piece)))
        elif field[0] in _WORDS or field.startswith("MMM"):
            parts.append(f" *({_WORDS.get(field[0], '[A-Za-z]+')})")
        elif field[0] not in _START_OF_1970:
            raise ValueError(f"{field!r} is not supported")
        else:  # A number has a fixed width only where another follows at once.
            abuts = following and following[3] in _START_OF_1970 and following[0][:3] != "MMM"
            parts.append(rf" *(\d{{1,{len(field) if abuts else 9}}})")
    return re.compile("".join(parts)), [piece[2] for piece in pieces if piece[2]]


def _time(text: str, expression: re.Pattern[str], fields: list[str]) -> int:
    """Return a date in milliseconds from 1970, which is also the year of one that has none."""
    match = expression.match(text)
    if not match:
        raise ValueError(f"{text!r} does not fit")
    words = {field[0]: word for field, word in zip(fields, match.groups(), strict=True)}
    numbers = {letter: int(word) for letter, word in words.items() if word.isdecimal()}
    year = numbers.get("y", 1970)
    month = numbers.get("M", 1)
    day = numbers.get("d", 1)
    if words.get("M", "").isalpha():
        month = _MONTHS.index(words["M"][:3].lower()) + 1
    if len(words.get("y", "")) == 2 and {"y", "yy"}.intersection(fields):
        # Java puts such a year within the 80 before today, or the 20 after.
        today = datetime.now(UTC)
        year = today.year - 80 + (year - today.year + 80) % 100
        year += 100 * ((year, month, day) < (today.year - 80, today.month, today.day))
    on_dial = numbers.get("h", numbers.get("K", 0)) % 12 + 12 * (words.get("a", "").upper() == "PM")
    hour = numbers.get("H", numbers["k"] % 24 if "k" in numbers else on_dial)
    clock = time(hour, numbers.get("m", 0), numbers.get("s", 0), 1000 * numbers.get("S", 0))
    days = _day_number(year, month, day) + numbers.get("D", 1) - 1
    zone = words.get("z") or words.get("Z") or words.get("X") or "UTC"
    minutes = (24 * days + hour) * 60 + clock.minute - _minutes_ahead(zone)
    return (60 * minutes + clock.second) * 1000 + clock.microsecond // 1000


def _day_number(year: int, month: int, day: int) -> int:
    days = (date(year, month, day) - date(1970, 1, 1)).days
    if date(year, month, day) < _FIRST_GREGORIAN_DAY:  # Java's calendar is Julian until then.
        centuries = (year - (month < 3)) // 100
        days += centuries - centuries // 4 - 2
    return days


def _minutes_ahead(zone: str) -> int:
    offset = re.fullmatch(r"(?:GMT)?([+-])(\d\d?):?(\d\d)?", zone)
    if offset:
        return int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3] or 0))
    if zone.upper() not in _ZONES:
        raise ValueError(f"the zone {zone!r} is ambiguous or unknown; write it as +0530 is")
    return 60 * _ZONES[zone.upper()]
