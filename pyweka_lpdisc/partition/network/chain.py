"""The columns of a stack laid end to end, so that one call to a kernel serves them all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.positions import Stack

Choices = NDArray[np.int32]
"""By position, where the last interval starts, or -1 if none can end there."""
Layer = tuple[Floats, Choices]
"""By position, the least cost of so many intervals, and the choices that attain it."""


@dataclass(frozen=True)
class Chain:
    cumulative: Floats
    """By position and class. It starts from zero again in each column."""
    last_start: Ints
    spans: Ints
    """The pairs of neighbouring positions that every partition has. No arc leaves its span."""
    tolerances: Floats
    """By span."""
    firsts: Ints
    lasts: Ints
    """By column, its positions 0 and m."""
    stack: Stack

    @classmethod
    def of(cls, stack: Stack) -> Self:
        n_classes, length, n_columns = stack.cumulative.shape
        firsts = np.arange(n_columns) * length
        required = np.array([firsts, *(firsts + cut for cut in stack.forced), firsts + stack.last])
        return cls(
            np.ascontiguousarray(stack.cumulative.T).reshape(-1, n_classes),
            (stack.last_start + firsts).T.ravel(),
            np.stack([required[:-1].T.ravel(), required[1:].T.ravel()], axis=1),
            stack.tolerance.repeat(len(required) - 1),
            firsts,
            required[-1],
            stack,
        )

    def empty_layer(self) -> Layer:
        size = len(self.last_start)
        return np.full(size, np.inf), np.full(size, -1, dtype=np.int32)

    def layer_zero(self) -> Floats:
        distances = np.full(len(self.last_start), np.inf)
        distances[self.firsts] = 0
        return distances

    def paths(self, choices: list[Choices]) -> Ints:
        """Walk back from m, for all columns and sizes together."""
        largest = len(choices)
        paths = np.empty((largest + 1, largest, len(self.lasts)), dtype=np.int64)
        paths[:] = self.lasts
        for layer in range(largest, 0, -1):
            ends = paths[layer, layer - 1 :]
            paths[layer - 1, layer - 1 :] = np.where(ends < 0, -1, choices[layer - 1][ends])
        return np.asarray(np.maximum(paths - self.firsts, -1).T)
