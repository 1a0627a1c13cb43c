"""Dates and durations as milliseconds, so that they can be cut like any other numbers."""

import re
from dataclasses import replace
from datetime import time
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.dates import ISO_FORMAT, as_times
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.data.labels import ISO_DATE, MISSING_ANYWHERE, MISSING_NUMBERS, number_text
from pyweka_lpdisc.errors import InputError

_DURATION = r"(-?\d+ days?,? \+?)?\d+:\d\d:\d\d(\.\d+)?|-?\d+ days?"
_MILLISECOND = pd.Timedelta(1, "ms")
_GAPS = (*MISSING_ANYWHERE, *MISSING_NUMBERS, "NaT")


def unit_of(attribute: Attribute) -> Any:
    """Whether it holds dates or durations, in its type or in all its labels. Empty if neither."""
    if attribute.kind != "nominal":
        return "date" if attribute.kind == "date" else attribute.unit
    for unit, pattern in (("date", ISO_DATE), ("duration", _DURATION)):
        matches = (re.fullmatch(pattern, each) for each in attribute.labels if each not in _GAPS)
        if next(matches, None) and all(matches):
            return unit
    return ""


def with_time_units(header: Header) -> Header:
    return header.replacing(
        Attribute(
            each.name, date_format=each.date_format or ISO_FORMAT * (unit == "date"), unit=unit
        )
        for each in header.features
        if (unit := unit_of(each))
    )


def under_header(data: Dataset, header: Header) -> Dataset:
    """The rows under a header that has the same columns, but perhaps more units and labels."""
    if data.header is header:
        return data
    columns = dict(data.columns)
    for new in header.features:
        if new.unit and not (old := data.header.by_name[new.name]).unit:
            column = data.columns[new.name]
            if old.kind == "date":
                columns[new.name] = milliseconds(as_times(column, old), new)
            else:
                columns[new.name] = np.append(milliseconds(old.labels, new), np.nan)[column]
    return replace(data, header=header, columns=columns)


def milliseconds(values: Any, attribute: Attribute) -> Floats:
    """From times, or from their texts. A time with a zone counts in UTC."""
    given = pd.Series(values)
    try:
        if given.dtype.kind not in "mM":
            given = given.astype(object).where(given.notna() & ~given.isin(_GAPS), None)
            if not (is_time := given.map(lambda v: not isinstance(v, int | float))).all():
                raise ValueError(f"{given[~is_time].iloc[0]!r} is a number")
        if attribute.unit == "duration":
            if given.dtype.kind == "O":  # a time of day is the time since midnight
                given = given.map(lambda each: str(each) if isinstance(each, time) else each)
            return np.asarray(pd.to_timedelta(given) / _MILLISECOND, dtype=np.float64)
        times = pd.to_datetime(given, utc=True, format="ISO8601").dt.tz_localize(None)
        return np.asarray(
            (times.to_numpy("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        )
    except (ValueError, TypeError, OverflowError) as error:
        example = "2024-03-01 10:30:00" if attribute.unit == "date" else "2 days 10:30:00"
        raise InputError(
            f"column {attribute.name!r} needs values such as {example} "
            f"({str(error).splitlines()[0]:.90})"
        ) from None


def value_text(value: float, attribute: Attribute) -> str:
    """A cut as a person reads it, and as `milliseconds` reads it back."""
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
