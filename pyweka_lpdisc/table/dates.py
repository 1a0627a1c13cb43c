"""ARFF dates. A file's dates stay text, and become times only where a number is needed."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.header import Attribute

ISO_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"

_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
# Two-digit years and zone names are left out: Java and Python read them differently.
_DIRECTIVES = {
    "y|yyy+": "%Y",
    "MM?": "%m",
    "MMM": "%b",
    "MMMM+": "%B",
    "d+": "%d",
    "E{1,3}": "%a",
    "EEEE+": "%A",
    "H+": "%H",
    "h+": "%I",
    "a+": "%p",
    "m+": "%M",
    "s+": "%S",
    "SSS": "%f",
    "Z+|X+": "%z",
    "%": "%%",
}


def strptime_format(java_format: str) -> str:
    """Translate a pattern of Java's SimpleDateFormat."""

    def translate(field: re.Match[str]) -> str:
        if field[1] is not None:
            return field[1].replace("%", "%%") or "'"
        for pattern, directive in _DIRECTIVES.items():
            if re.fullmatch(pattern, field[0]):
                return directive
        raise InputError(f"{field[0]!r} in the date format {java_format!r} is not supported")

    return _JAVA_FIELD.sub(translate, java_format)


def as_times(column: Any, attribute: Attribute) -> NDArray[np.datetime64]:
    """The column as times in UTC, without a zone."""
    try:
        pattern = None if column.dtype.kind == "M" else strptime_format(attribute.date_format)
        times = pd.to_datetime(pd.Series(column), format=pattern, utc=True)
        return np.asarray(times.dt.tz_localize(None))
    except ValueError as error:
        cause = str(error).split(". You might")[0]
        raise InputError(
            f"the dates in {attribute.name!r} cannot be used ({cause}); leave the column out "
            "with ignore="
        ) from None
