"""Dates and durations, as people write them, in milliseconds that can be cut like any numbers."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import time
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import ISO_DATE, ISO_FORMAT, as_times
from pyweka_lpdisc.table.header import Attribute, DateOrder, Header
from pyweka_lpdisc.table.labels import (
    MISSING,
    MISSING_ANYWHERE,
    NULL_TEXTS,
    OTHER,
    decoded,
)
from pyweka_lpdisc.text import number_text

_DURATION = re.compile(r"(-?\d+ days?,? \+?)?\d+:\d\d:\d\d(\.\d+)?|-?\d+ days?")
_YEAR_AND_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")
_AS_IN_SQL = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?)?")
_MILLISECOND = pd.Timedelta(1, "ms")
GAPS = (*MISSING_ANYWHERE, *NULL_TEXTS, "NaT")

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


def are_durations(labels: Iterable[str]) -> bool:
    matches = (_DURATION.fullmatch(label.strip()) for label in labels if label not in GAPS)
    return next(matches, None) is not None and all(matches)


def durations_in_text(name: str) -> Attribute:
    return Attribute(name, unit="duration", respelling=None)


def are_dates(labels: Iterable[str]) -> bool:
    """Return whether most of the labels are dates, or all are a year with its month."""
    texts = [label.strip() for label in labels if label not in GAPS]
    are_months = bool(texts) and all(map(_YEAR_AND_MONTH.fullmatch, texts))
    return are_months or 2 * sum(map(is_date, texts)) > len(texts)


def with_durations(header: Header, as_labels: Collection[str] = ()) -> Header:
    """Return the header with its durations as numbers.

    As labels, every later duration would be unseen, so they are always numbers.
    """
    features = (attribute for attribute in header.features if attribute.name not in as_labels)
    durations = [
        durations_in_text(attribute.name)
        for attribute in features
        if are_durations(attribute.labels)
    ]
    return header.replacing(durations) if durations else header


def with_time_units(header: Header) -> Header:
    """Return the header with its dates as numbers too."""
    header = with_durations(header)
    return header.replacing(filter(None, map(_as_dates, header.features)))


def _as_dates(attribute: Attribute) -> Attribute | None:
    name = attribute.name
    if attribute.kind == "date":
        return Attribute(name, date_format=attribute.date_format, unit="date")
    if not are_dates(attribute.labels):
        return None
    texts = [label.strip() for label in attribute.labels if label not in GAPS]
    with about(f"column {name!r}"):
        stray = [text for text in texts if not (is_date(text) or _YEAR_AND_MONTH.fullmatch(text))]
        if stray:
            raise InputError(
                f"{stray[0]!r} is not a date, as most others are; correct it, or make it missing "
                "with missing="
            )
        order = find_order(texts)
    respelling = () if all(map(_AS_IN_SQL.fullmatch, texts)) else None
    return Attribute(
        name, date_format=ISO_FORMAT, unit="date", date_order=order, respelling=respelling
    )


def under_header(data: Dataset, header: Header) -> Dataset:
    """Return the rows under a header with the same columns, but perhaps units or other labels."""
    if data.header is header:
        return data
    columns = dict(data.columns)
    for new in header.features:
        old = data.header.by_name[new.name]
        column = data.columns[new.name]
        if new.has_other and not old.has_other:
            listed = {label: number for number, label in enumerate(new.labels)}
            numbers = [listed.get(label, listed[OTHER]) for label in old.labels]
            columns[new.name] = np.array([*numbers, MISSING])[column]
        elif new.unit and not old.unit:
            if old.kind == "date":
                columns[new.name] = milliseconds(as_times(column, old), new)
            else:
                columns[new.name] = np.append(milliseconds(old.labels, new), np.nan)[column]
    return replace(data, header=header, columns=columns)


def milliseconds(values: Any, attribute: Attribute) -> Floats:
    """Return times, or their texts, in milliseconds. A time with a zone counts in UTC."""
    column = pd.Series(values)
    try:
        if column.dtype.kind not in "mM":
            column = column.astype(object).map(decoded)
            column = column.astype(object).where(column.notna() & ~column.isin(GAPS), None)
            is_time = column.map(lambda v: not isinstance(v, int | float))
            if not is_time.all():
                raise ValueError(f"{column[~is_time].iloc[0]!r} is a number")
        if attribute.unit == "duration":
            if column.dtype.kind == "O":  # A time of day is the time since midnight.
                column = column.map(lambda cell: str(cell) if isinstance(cell, time) else cell)
            return np.asarray(pd.to_timedelta(column) / _MILLISECOND, dtype=np.float64)
        times = _times(column, attribute).dt.tz_localize(None)
        return np.asarray(
            (times.to_numpy("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        )
    except InputError as error:
        raise InputError(f"column {attribute.name!r}: {error}") from None
    except (ValueError, TypeError, OverflowError) as error:
        if attribute.unit == "date":
            example = "2024-03-01 10:30:00"
        else:
            example = "2 days 10:30:00"
        raise InputError(
            f"column {attribute.name!r} needs values such as {example} "
            f"({str(error).splitlines()[0]:.90})"
        ) from None


def _times(column: pd.Series, attribute: Attribute) -> pd.Series:
    distinct = column.unique() if column.dtype.kind == "O" else ()
    texts = {cell: cell.strip() for cell in distinct if isinstance(cell, str)}
    written = {
        cell: text
        for cell, text in texts.items()
        if not re.fullmatch(ISO_DATE, text) and is_date(text)
    }
    if written:
        order = find_order(written.values(), attribute.date_order)
        spelled = [month_first(text, order) for text in written.values()]
        times = dict(zip(written, pd.to_datetime(spelled, utc=True, format="mixed"), strict=True))
        column = column.map(lambda cell: times[cell].isoformat() if cell in times else cell)
    return pd.to_datetime(column, utc=True, format="ISO8601")


def value_text(value: float, attribute: Attribute) -> str:
    """Return a cut as a person reads it, and as `milliseconds` reads it back."""
    if not attribute.unit:
        return number_text(value)
    microseconds = round(value * 1000)
    if attribute.unit == "duration":
        return str(pd.Timedelta(microseconds, "us")).removesuffix(" 00:00:00")
    return (
        str(np.datetime64(microseconds, "us"))
        .replace("T", " ")
        .removesuffix(".000000")
        .removesuffix(" 00:00:00")
    )


def is_date(text: str) -> bool:
    return bool(_CLEAR.fullmatch(text) or _YEAR_LAST.fullmatch(text))


def find_order(texts: Collection[str], known: DateOrder = "") -> DateOrder:
    """Return the order that the dates show. They must not show both, nor need one and show none."""
    dates = [match for text in texts if (match := _YEAR_LAST.fullmatch(text))]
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
    """Return a date with its month first, as pandas reads it by default.

    Its own `dayfirst` would turn ISO dates round too.
    """
    date = _YEAR_LAST.fullmatch(text)
    if not date:
        return text
    month, day = (date[3], date[1]) if order == "day" else (date[1], date[3])
    return f"{month}/{day}/{date[4][1:]}"
