"""The rows that a distilled tree learns from, and the plain steps on them that the search takes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.machine import SmallInts1D, packed_once
from pyweka_lpdisc.trees.kernels import rivals, subtrees
from pyweka_lpdisc.trees.kernels.offers import Columns
from pyweka_lpdisc.trees.kernels.subtrees import (
    COLUMN,
    IS_FIRST,
    N_FIELDS,
    N_OUTCOMES,
    SIZE,
    Examples,
    Price,
    Subtree,
)

LEAF = np.full((1, N_FIELDS), -1)
"""The nodes of a tree that asks nothing."""

# The search recurses once for each level, and Python allows only so many calls.
DEEPEST = 100


class Column(NamedTuple):
    """One attribute that the tree may ask about."""

    levels: SmallInts1D
    """By row, the rank of its number or the group of its label. Missing is `n_levels`."""
    bin_ends: Ints
    """The highest level of each of the LP's intervals, or of each group."""
    is_nominal: bool
    trend: int = 0
    """1 if the second class must not get rarer as the level rises, and -1 for the opposite."""

    @property
    def n_levels(self) -> int:
        return int(self.bin_ends[-1]) + 1


class ClassWeights(NamedTuple):
    """Each row's weights by class, laid out as `Examples` has them."""

    starts: SmallInts1D
    classes: SmallInts1D
    weights: Floats
    n_classes: int


class LeafSizes(NamedTuple):
    by_row: Floats
    """What each real row adds to the size of its leaf."""
    least: float
    is_stated: bool = True
    """Whether the user has asked for more than one real row."""


class Savings(NamedTuple):
    """What the rows of a split save by going to its left subtree, and not to its right."""

    leaves: Ints
    """By row, its leaf under either child."""
    by_row: Floats
    by_bin: Floats
    """By column and bin."""


@dataclass(frozen=True)
class ExampleTable:
    examples: Examples
    columns: Columns
    n_classes: int
    max_depth: int
    has_least_size: bool

    @classmethod
    def of(
        cls, columns: list[Column], weights: ClassWeights, sizes: LeafSizes, max_depth: int | None
    ) -> "ExampleTable":
        shape = (len(weights.starts) - 1, len(columns))
        levels = np.zeros(shape, np.int32)
        bins = np.zeros(shape, np.uint8)
        n_bins = max((len(column.bin_ends) for column in columns), default=1)
        bin_ends = np.full((len(columns), n_bins + 1), -1)
        for at, column in enumerate(columns):
            all_levels = np.arange(column.n_levels)
            levels[:, at] = np.append(all_levels, -1)[column.levels]
            bins[:, at] = np.append(column.bin_ends.searchsorted(all_levels) + 1, 0)[column.levels]
            if not column.is_nominal:
                bin_ends[at, 1:] = column.bin_ends[-1]
                bin_ends[at, 1 : 1 + len(column.bin_ends)] = column.bin_ends
        n_real = len(sizes.by_row)
        all_sizes = np.pad(sizes.by_row, (0, len(levels) - n_real))
        examples = Examples(levels, bins, *weights[:3], n_real, all_sizes, sizes.least)
        trends = np.array([column.trend for column in columns], np.int64)
        return cls(
            packed_once(examples),
            packed_once(Columns(bin_ends, trends)),
            weights.n_classes,
            min(max_depth or DEEPEST, DEEPEST),
            sizes.is_stated,
        )

    @property
    def all_rows(self) -> Ints:
        return np.arange(len(self.examples.levels))

    @property
    def trend_share(self) -> float:
        return np.count_nonzero(self.columns.trends) / max(1, len(self.columns.trends))

    def is_nominal(self, column: int) -> bool:
        return bool(self.columns.bin_ends[column, 1] < 0)

    def sides(self, question: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """Return the rows that go left and those that go right, each in their old order."""
        room = np.empty((2, len(rows)), np.int64)
        n_left = subtrees.partition(self.examples, rows, question, room)
        return room[0, :n_left].copy(), room[1, : len(rows) - n_left].copy()

    def blank(self, nodes: Ints) -> Subtree:
        """Return a subtree of these nodes that has counted no row."""
        sums = np.zeros((len(nodes), self.n_classes + 1))
        return Subtree(nodes.copy(), sums, np.zeros((len(nodes), 2)))

    def counted(self, nodes: Ints, rows: Ints, price: Price, depth: int = 0) -> Subtree:
        """Return the subtree that asks these questions of the rows, pruned to its least cost.

        At this depth it meets every limit, unless it costs infinity.
        """
        tree = self.blank(nodes)
        outcomes = np.zeros((len(nodes), N_OUTCOMES), np.int64)
        size = subtrees.recount(self.examples, rows, price, self.max_depth - depth, tree, outcomes)
        return part_of(tree, 0, size)

    def savings(self, tree: Subtree, rows: Ints, price: Price) -> Savings:
        found = Savings(
            np.empty((len(rows), 2), np.int64),
            np.empty(len(rows)),
            np.zeros(self.columns.bin_ends.shape),
        )
        room = np.zeros((len(tree.nodes), self.n_classes))
        rivals.find_savings(self.examples, rows, price, tree, room, *found)
        return found

    def sizes_by_level(self, column: int, rows: Ints) -> Floats:
        return self.by_level(column, rows, self.examples.sizes[rows])

    def by_level(self, column: int, rows: Ints, amounts: Floats) -> Floats:
        """Add up the rows' amounts: first those of missing values, and then those of each level."""
        sums = np.bincount(self.examples.levels[rows, column] + 1, amounts, minlength=2)
        return np.asarray(sums, np.float64)


def question(column: int, highest: int, groups: int, takes_missing: bool, trend: int = 0) -> Ints:
    """Return the node of a split. Counting fills in its other fields."""
    return np.array([column, highest, groups, takes_missing, trend, 0, 0, 0], np.int64)


def is_leaf(tree: Subtree) -> bool:
    return bool(tree.nodes[0, COLUMN] < 0)


def is_first(tree: Subtree) -> bool:
    """Return whether it starts with a split that the user asked for."""
    return bool(tree.nodes[0, IS_FIRST] > 0)


def n_leaves(tree: Subtree) -> int:
    return (len(tree.nodes) + 1) // 2


def cost_of(tree: Subtree) -> float:
    return float(tree.costs[0, 0])


def weight_of(tree: Subtree) -> float:
    return float(tree.sums[0, :-1].sum())


def part_of(tree: Subtree, first: int, stop: int) -> Subtree:
    return Subtree(tree.nodes[first:stop], tree.sums[first:stop], tree.costs[first:stop])


def children(tree: Subtree) -> tuple[Subtree, Subtree]:
    right = 1 + int(tree.nodes[1, SIZE])
    return part_of(tree, 1, right), part_of(tree, right, len(tree.nodes))


def above(split: Ints, left: Ints, right: Ints) -> Ints:
    """Return the nodes of a tree that asks this question, and then those of either side."""
    return np.concatenate([split[None], left, right])
