"""Eight doubles that the processor handles as one value, so that eight layers advance together.

`+`, `-` and `*` act on each lane, and a plain number counts for all lanes. A mask is an integer
with a bit for each lane. The build gives each function here as a single instruction.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats

WIDTH = 8
Lanes = Floats

_BITS = 1 << np.arange(WIDTH)


def spread(number: float) -> Lanes:
    return np.full(WIDTH, float(number))


def load(table: Floats, row: int, column: int) -> Lanes:
    return table[row, column : column + WIDTH].copy()


def store(table: Floats | NDArray[np.int32], row: int, column: int, values: Lanes) -> None:
    table[row, column : column + WIDTH] = values


def where(mask: int, chosen: Lanes, other: Lanes) -> Lanes:
    return np.where(_BITS & mask, chosen, other)


def minimum(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a < b, a, b)


def maximum(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a > b, a, b)


def below(a: Lanes | int, b: Lanes | int) -> Any:
    """Return the mask of the lanes in which a < b."""
    return np.int64(_BITS @ (a < b))
