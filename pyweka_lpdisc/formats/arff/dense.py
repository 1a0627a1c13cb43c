"""Ordinary dense rows are close enough to CSV for pandas, which is many times quicker."""

import csv
from collections.abc import Callable

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.data.header import Attribute
from pyweka_lpdisc.formats.arff.syntax import tokens
from pyweka_lpdisc.formats.cells import parse_text


def decode_dense(
    text: str, attributes: tuple[Attribute, ...], decode: Callable[[Attribute, str], float]
) -> list[Floats] | None:
    """The columns as numbers, or None at the least doubt: the slow reader then decides."""
    if "{" in text or any(each.kind not in ("numeric", "nominal") for each in attributes):
        return None
    labelled = {at: object for at, each in enumerate(attributes) if each.kind == "nominal"}
    options = {
        "header": None,
        "na_values": ["?"],
        "skipinitialspace": True,
        "quoting": csv.QUOTE_NONE,
    }
    try:
        table = parse_text(text, dtype=labelled, **options)
        columns = zip(attributes, (column for _, column in table.items()), strict=True)
        return [
            _labels(column, each, decode) if each.kind == "nominal" else _numbers(column)
            for each, column in columns
        ]
    except ValueError:
        return None


def _numbers(column: "pd.Series[float]") -> Floats:
    if column.dtype.kind not in "if" or np.isinf(values := column.to_numpy(np.float64)).any():
        raise ValueError
    return np.array(values)


def _labels(
    column: "pd.Series[str]", attribute: Attribute, decode: Callable[[Attribute, str], float]
) -> Floats:
    codes, cells = pd.factorize(column)
    # With a comma after it, a cell whose quote is still open does not come out as itself.
    if any(tokens(f"{cell},") != [cell.strip(" \t")] for cell in cells):
        raise ValueError
    return np.array([*(decode(attribute, cell.strip(" \t")) for cell in cells), np.nan]).take(codes)
