"""Score rows with a tree, which is first laid out as a few arrays."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.machine import packed_once
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.short_floats import as_printed
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.trees.kernels import scoring
from pyweka_lpdisc.trees.kernels.scoring import (
    COLUMN,
    FIRST,
    LAST,
    MISSING,
    NEXT,
    Load,
    Path,
    Spans,
)
from pyweka_lpdisc.trees.structure import Node, Tree

# So many values stay in the processor's cache between being copied and being tested.
_CELLS_AT_ONCE = 40_000
_NO_LOAD = packed_once(Load(np.empty(0), np.empty(0)))


class Columns(NamedTuple):
    """The rows to score."""

    values: Sequence[Values]
    """For each of the tree's `attributes`, numbers or the numbers of labels. Missing is NaN."""
    n_rows: int


def numbers_of(tree: Tree, rows: Dataset) -> dict[str, Values]:
    """Return the rows' column for each of the tree's attributes that they have, as numbers."""
    columns = under_header(rows, rows.header.replacing(tree.attributes)).columns
    numbers = {}
    for attribute in tree.attributes:
        if (column := columns.get(attribute.name)) is not None:
            is_nominal = attribute.kind == "nominal"
            numbers[attribute.name] = np.where(column < 0, np.nan, column) if is_nominal else column
    return numbers


def columns_of(tree: Tree, rows: Dataset) -> Columns:
    return Columns(list(numbers_of(tree, rows).values()), rows.n_rows)


def spans_of(node: Node) -> list[tuple[float, int]]:
    """Return a split as the highest value of each span of numbers, and the branch that takes it."""
    conditions = [step.condition for step, _ in node.branches]
    ends: dict[float, int] = {}
    for branch, condition in enumerate(conditions):
        ends |= dict.fromkeys(condition.labels or [up_to for _, up_to in condition.ranges], branch)
    for branch, condition in enumerate(conditions):
        for value in (value for value, is_taken in condition.special.items() if is_taken):
            around = ends[min(end for end in ends if end >= value)]
            ends.setdefault(math.nextafter(value, -math.inf), around)
            ends[value] = branch
    spans = sorted(ends.items())
    # Of neighbours that take one branch, only the last is needed.
    kept = [span for span, after in pairwise(spans) if span[1] != after[1]]
    return [*kept, (math.inf, spans[-1][1])]


def missing_branch(node: Node) -> int:
    """Return the branch of a split that takes missing values, or -1 if they are shared."""
    takers = (at for at, (step, _) in enumerate(node.branches) if step.condition.takes_missing)
    return next(takers, -1)


class Scorer:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._n_levels = max(node.depth for node in tree.nodes)
        numbers = {node: number for number, node in enumerate(tree.nodes)}
        columns = {attribute.name: at for at, attribute in enumerate(tree.attributes)}
        self._nodes = np.full((len(tree.nodes), 5), -1)
        self._shares = np.ones(len(tree.nodes))
        for number, leaf in enumerate(tree.leaves):
            self._nodes[numbers[leaf], FIRST] = number

        ends: list[float] = []
        targets: list[int] = []
        for node in (node for node in tree.nodes if node.branches):
            children = [numbers[child] for _, child in node.branches]
            spans = spans_of(node)
            own = self._nodes[numbers[node]]
            own[COLUMN] = columns[node.attribute.name]
            own[FIRST] = len(ends)
            own[LAST] = len(ends) + len(spans) - 1
            own[MISSING] = [*children, -1][missing_branch(node)]
            self._nodes[children[:-1], NEXT] = children[1:]
            self._shares[children] = [step.share for step, _ in node.branches]
            ends += [end for end, _ in spans]
            targets += [children[branch] for _, branch in spans]
        self._spans = packed_once(Spans(np.array(ends, np.float64), np.array(targets, np.int64)))

        self._last_short: tuple[tuple[bool, ...], Spans] = ((), self._spans)

        by_leaf = np.array([leaf.probabilities for leaf in tree.leaves])
        self._decisions = tree.decisions(by_leaf)
        self._by_leaf = np.ascontiguousarray(by_leaf[:, tree.shown])

    def probabilities(self, columns: Columns) -> Floats:
        """Return a column for each class that is shown."""
        return self._scores(columns)[1]

    def distributions(self, columns: Columns) -> Floats:
        """Return a column for each class of the header."""
        return self._widened(self.probabilities(columns))

    def leaves(self, columns: Columns) -> Ints:
        """Return the number of the leaf that gets most of each row, or of the first of several."""
        return self._scores(columns)[0]

    def decisions(self, columns: Columns) -> Ints:
        """Return the number of each row's predicted class."""
        leaves, probabilities, shared = self._scores(columns)
        decisions = self._decisions.take(leaves)
        for rows in shared:
            decisions[rows] = self._tree.decisions(self._widened(probabilities[rows]))
        return decisions

    def with_loads(self, columns: Columns, weights: Floats) -> tuple[Ints, Floats, Floats]:
        """Return the leaves, the distributions, and the weight that reaches each leaf.

        In the last, a shared row counts in several leaves by its parts.
        """
        leaves, probabilities, shared = self._scores(columns)
        totals = np.zeros(len(self._by_leaf))
        unshared = weights.copy()
        for rows in shared:
            values = np.array([column[rows] for column in columns.values], np.float64)
            room = np.empty((len(rows), self._by_leaf.shape[1]))
            load = Load(unshared[rows], totals)
            self._share(self._spans_for(columns), values, np.full(len(rows), -1), room, load)
            unshared[rows] = 0
        totals += np.bincount(leaves, unshared, len(totals))
        return leaves, self._widened(probabilities), totals

    def _widened(self, probabilities: Floats) -> Floats:
        wide = np.zeros((len(probabilities), len(self._tree.labels)))
        wide[:, self._tree.shown] = probabilities
        return wide

    def _scores(self, columns: Columns) -> tuple[Ints, Floats, list[Ints]]:
        """Return the leaves, the probabilities, and in parts the rows that were shared."""
        spans = self._spans_for(columns)
        leaves = np.empty(columns.n_rows, np.int64)
        probabilities = np.empty((columns.n_rows, self._by_leaf.shape[1]))
        shared = []
        step = max(100, _CELLS_AT_ONCE // (len(columns.values) or 1))
        for first in range(0, columns.n_rows, step):
            part = slice(first, first + step)
            values = np.array([column[part] for column in columns.values], np.float64, ndmin=2)
            found = leaves[part]
            n_shared = scoring.find_leaves(self._nodes, spans, values, np.empty_like(found), found)
            self._by_leaf.take(found, 0, probabilities[part], "clip")
            if n_shared:
                shared.append(first + np.flatnonzero(found < 0))
                self._share(spans, values, found, probabilities[part])
        if self._tree.needs_rescaling:
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        return leaves, probabilities, shared

    def _share(
        self,
        spans: Spans,
        values: Floats,
        leaves: Ints,
        probabilities: Floats,
        load: Load = _NO_LOAD,
    ) -> None:
        room = self._n_levels + 1
        path = Path(
            np.zeros(room, np.int64), np.zeros(room), np.zeros((room, probabilities.shape[1]))
        )
        scoring.share_rows(
            self._nodes,
            spans,
            self._shares,
            self._by_leaf,
            values,
            path,
            leaves,
            probabilities,
            load,
        )

    def _spans_for(self, columns: Columns) -> Spans:
        """Return the spans for columns of these types.

        A 32-bit float counts as it prints. Moving the ends is quicker than printing the rows.
        """
        are_short = tuple(column.dtype.char == "f" for column in columns.values)
        if not any(are_short):
            return self._spans
        last_kinds, spans = self._last_short
        if are_short != last_kinds:
            splits = self._nodes[self._nodes[:, COLUMN] >= 0]
            is_short = np.array(are_short)[splits[:, COLUMN]]
            of_spans = is_short.repeat(splits[:, LAST] - splits[:, FIRST] + 1)
            ends = np.where(of_spans, _short_ends(self._spans.ends), self._spans.ends)
            spans = self._spans._replace(ends=ends)
            self._last_short = (are_short, spans)
        return spans


def _short_ends(ends: Floats) -> Floats:
    """Return, for each end, the highest 32-bit float that prints as no more than it."""
    with np.errstate(over="ignore"):
        nearest = ends.astype(np.float32)
    lower = np.nextafter(nearest, np.float32(-np.inf))
    return np.where(as_printed(nearest) > ends, lower, nearest).astype(np.float64)
