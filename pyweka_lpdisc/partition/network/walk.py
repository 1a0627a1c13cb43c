"""The state of a walk over a binary tree of end positions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.network.chain import Choices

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
    """By class and lane: l. Two more rows are scratch."""
    strays: Floats
    """By class: how far its weight strays above and below the node's chord; the chord's slope."""
