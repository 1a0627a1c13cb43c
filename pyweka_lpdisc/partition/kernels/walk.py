"""The state of a walk over a binary tree of end positions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.kernels.costs import Network
from pyweka_lpdisc.partition.kernels.lanes import WIDTH
from pyweka_lpdisc.partition.positions import Positions

Choices = NDArray[np.int32]
"""By position, where the last interval starts, or -1 if none can end there."""
Layer = tuple[Floats, Choices]
"""By position, the least cost of so many intervals, and the choices that attain it."""

BLOCK = 32
"""The starts in a block, and the ends in a leaf."""


class Walk(NamedTuple):
    """The state of one walk over the ends origin + 1 .. last."""

    origin: int
    last: int
    tolerance: float
    layers: int
    """A mask of the lanes in use."""
    distances: Floats
    """By position. Lane k reads column k and writes column k + 1."""
    choices: Choices
    """By position and lane, the start of the last interval."""
    block_distances: Floats
    """By block and lane."""
    starts: Ints
    live: NDArray[np.uint8]
    """The starts of the nodes from the root down, each with the lanes in which it survives."""
    terms: Floats
    """For each start of the current leaf, its `class_terms` up to the current end."""
    bounds: Ints
    """The node of height h has starts[bounds[h + 1] : bounds[h]]."""
    codes: Floats
    """By class and lane: the code length l of `bounds`. Two more rows are scratch."""
    strays: Floats
    """By class: how far its weight strays above and below the node's chord; the chord's slope."""


def empty_layer(positions: Positions) -> Layer:
    return np.full(positions.last + 1, np.inf), np.full(positions.last + 1, -1, dtype=np.int32)


def layer_zero(positions: Positions) -> Floats:
    distances = np.full(positions.last + 1, np.inf)
    distances[positions.required[:, 0]] = 0
    return distances


def new_walk(net: Network, table: Floats, choices: Choices, width: int) -> Walk:
    """With room for the longest span. The first three fields are set for each span."""
    n_ends, n_classes = int(np.diff(net.spans).max()), net.cumulative.shape[1]
    levels = ((n_ends - 1) // BLOCK).bit_length() + 1
    return Walk(
        origin=0,
        last=0,
        tolerance=0.0,
        layers=(1 << width) - 1,
        distances=table,
        choices=choices,
        block_distances=np.empty((n_ends // BLOCK + 1, WIDTH)),
        # Room for the worst case. Only what is used takes memory.
        starts=np.empty((levels + 1) * n_ends, dtype=np.int64),
        live=np.empty(levels * n_ends, dtype=np.uint8),
        terms=np.empty(n_ends),
        bounds=np.zeros(levels + 2, dtype=np.int64),
        codes=np.zeros((n_classes + 2, WIDTH)),
        strays=np.zeros((n_classes, 3)),
    )
