"""Eight doubles that the processor handles as one value, so that eight layers advance together.

`+`, `-` and `*` act on each lane, and a plain number counts for all lanes. A mask is an integer
with a bit for each lane. `compiler.py` gives each function here as a single instruction.
"""

from typing import Any

import numpy as np

WIDTH = 8
Lanes = Any

_BITS = 1 << np.arange(WIDTH)


def spread(number: Any) -> Lanes:
    return np.full(WIDTH, float(number))


def load(table: Any, row: Any, column: int) -> Lanes:
    return table[row, column : column + WIDTH].copy()


def store(table: Any, row: Any, column: int, values: Lanes) -> None:
    table[row, column : column + WIDTH] = values


def where(mask: Any, chosen: Lanes, other: Lanes) -> Lanes:
    return np.where(_BITS & mask, chosen, other)


def minimum(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a < b, a, b)


def maximum(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a > b, a, b)


def below(a: Lanes, b: Lanes) -> Any:
    """The mask of the lanes in which a < b."""
    return np.int64(_BITS @ (a < b))
