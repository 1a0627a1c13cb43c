"""Cells from text and to text, for all the formats."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import as_texts
from pyweka_lpdisc.table.header import Attribute, unused_name
from pyweka_lpdisc.table.weights import WEIGHT_COLUMN
from pyweka_lpdisc.text import number_text

_CELLS_AT_ONCE = 1_000_000
# From pandas 3.1 on this is the default, and asking for it is deprecated.
_IS_OLD_PANDAS = [int(part) for part in pd.__version__.split(".")[:2]] < [3, 1]
_EVERY_DIGIT: dict[str, Any] = {"float_precision": "round_trip"} if _IS_OLD_PANDAS else {}


def parse_text(text: str, **options: Any) -> pd.DataFrame:
    """Parse with pandas, with every digit kept and nothing skipped or missing unasked."""
    strict: Any = {"skip_blank_lines": False, "keep_default_na": False, "low_memory": False}
    table: pd.DataFrame = pd.read_csv(io.BytesIO(text.encode()), **strict | _EVERY_DIGIT | options)
    return table


def text_rows(
    data: Dataset, spell: Callable[[str], str], missing: str
) -> Iterator[tuple[slice, Iterator[tuple[str, ...]]]]:
    """Yield blocks of rows, each with its span."""
    step = max(1, _CELLS_AT_ONCE // len(data.header.attributes))
    for start in range(0, data.n_rows, step):
        span = slice(start, start + step)
        columns = [
            _text_column(data.columns[attribute.name][span], attribute, spell, missing)
            for attribute in data.header.attributes
        ]
        yield span, zip(*columns, strict=True)


def _text_column(
    column: Values, attribute: Attribute, spell: Callable[[str], str], missing: str
) -> list[str]:
    """Return a column's cells as text. Every distinct value is spelled only once."""
    if column.dtype.kind == "M":
        column = as_texts(column, attribute)
    if attribute.kind == "nominal":
        codes = column
        texts = list(map(spell, attribute.labels))
    elif attribute.kind == "numeric":
        codes, numbers = pd.factorize(column)
        texts = list(map(number_text, numbers))
    else:
        codes, values = pd.factorize(column)
        texts = [spell(str(value)) for value in values]
    # The code of a missing value is -1, which picks the last text.
    cells: list[str] = np.array([*texts, missing], dtype=object)[codes].tolist()
    return cells


def with_weight_column(chunks: Iterable[Dataset]) -> Iterator[Dataset]:
    """Yield the rows with their weights as a column, for formats that have no row weights.

    It comes first, so the last column stays the last.
    """
    for data in chunks:
        if data.weights is not None:
            name = unused_name(WEIGHT_COLUMN, data.header.names)
            header = replace(data.header, attributes=(Attribute(name), *data.header.attributes))
            data = Dataset(header, data.columns | {name: data.row_weights})
        yield data
