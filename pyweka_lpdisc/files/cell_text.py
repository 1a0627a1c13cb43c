"""Cells from text and to text, for all the formats."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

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
    """pandas' parser, with every digit kept and nothing skipped or taken as missing unasked."""
    strict: Any = {"skip_blank_lines": False, "keep_default_na": False, "low_memory": False}
    table: pd.DataFrame = pd.read_csv(io.BytesIO(text.encode()), **strict | _EVERY_DIGIT | options)
    return table


def text_rows(
    data: Dataset, spell: Callable[[str], str], missing: str
) -> Iterator[tuple[slice, Iterator[tuple[str, ...]]]]:
    """Blocks of rows, each with its span. Every distinct value is spelled once per block."""
    step = max(1, _CELLS_AT_ONCE // len(data.header.attributes))
    for start in range(0, data.n_rows, step):
        span = slice(start, start + step)
        columns = []
        for attribute in data.header.attributes:
            column = data.columns[attribute.name][span]
            column = as_texts(column, attribute) if column.dtype.kind == "M" else column
            codes, values = (
                (column, attribute.labels) if attribute.kind == "nominal" else pd.factorize(column)
            )
            texts = map(
                number_text if attribute.kind == "numeric" else lambda value: spell(str(value)),
                list[Any](values),
            )
            columns.append(np.array([*texts, missing], dtype=object)[codes].tolist())
        yield span, zip(*columns, strict=True)


def with_weight_column(chunks: Iterable[Dataset]) -> Iterator[Dataset]:
    """For formats that have no row weights. It comes first, so the last column stays the last."""
    for data in chunks:
        if data.weights is not None:
            name = unused_name(WEIGHT_COLUMN, data.header.names)
            header = replace(data.header, attributes=(Attribute(name), *data.header.attributes))
            data = Dataset(header, data.columns | {name: data.row_weights})
        yield data
