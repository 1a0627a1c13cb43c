"""A Dataset's rows as text, for both writers."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.partition.cuts import number_text
from pyweka_lpdisc.table.dataset import Dataset

_CELLS_AT_ONCE = 1_000_000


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
            codes, values = (
                (column, attribute.labels) if attribute.kind == "nominal" else pd.factorize(column)
            )
            texts = map(number_text if attribute.kind == "numeric" else spell, list[Any](values))
            columns.append(np.array([*texts, missing], dtype=object)[codes].tolist())
        yield span, zip(*columns, strict=True)
