"""A Dataset's rows as text, for both writers."""

from collections.abc import Callable, Iterator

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
    for start in range(0, len(data.frame), step):
        span = slice(start, start + step)
        columns = []
        for attribute in data.header.attributes:
            codes, values = pd.factorize(data.frame[attribute.name].iloc[span])
            texts = map(number_text if attribute.kind == "numeric" else spell, values.tolist())
            columns.append(np.array([*texts, missing], dtype=object)[codes].tolist())
        yield span, zip(*columns, strict=True)
