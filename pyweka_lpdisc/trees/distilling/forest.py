"""A random forest that is quick enough to label many imagined rows."""

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.machine import Singles2D
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.trees.kernels import forests
from pyweka_lpdisc.trees.kernels.forests import ForestTree, Growth, Work

_MOST_DRAWS = 30_000


class Forest:
    def __init__(self, n_trees: int, growth: Growth, n_screened: int) -> None:
        """Set up a forest.

        Each tree gets only the `n_screened` columns that say most about its rows.
        """
        self._n_trees = n_trees
        self._growth = growth
        self._n_screened = n_screened
        self._trees: list[ForestTree] = []

    def fit(
        self, X: Singles2D, y: Ints, weights: Floats, random: np.random.Generator, advance: Advance
    ) -> Floats:
        """Grow the trees, and return each row's probabilities by those that did not draw it."""
        n_rows = len(y)
        self._n_classes = int(y.max()) + 1
        by_column = np.ascontiguousarray(X.T)
        # A row that every tree draws is left with the shares of the classes.
        sums = np.tile(np.bincount(y, weights) / weights.sum() * 1e-9, (n_rows, 1))
        for _ in range(self._n_trees):
            draws = random.integers(0, n_rows, min(n_rows, _MOST_DRAWS))
            drawn = weights * np.bincount(draws, minlength=n_rows)
            tree = self._grown(by_column, y, drawn, int(random.integers(2**31)))
            self._trees.append(tree)
            _add_answers(tree, X, np.flatnonzero(drawn == 0), sums)
            advance(1 / self._n_trees)
        return np.asarray(sums / sums.sum(axis=1, keepdims=True))

    def answers(self, X: Singles2D) -> Floats:
        sums = np.zeros((len(X), self._n_classes))
        rows = np.arange(len(X))
        for tree in self._trees:
            _add_answers(tree, X, rows, sums)
        return np.asarray(sums / sums.sum(axis=1, keepdims=True))

    def _grown(self, by_column: Singles2D, y: Ints, drawn: Floats, seed: int) -> ForestTree:
        rows = np.flatnonzero(drawn)
        n_classes = self._n_classes
        work = Work(
            places=np.zeros(len(rows), np.int64),
            weights=np.zeros(len(rows)),
            values=np.zeros(len(rows)),
            place_of_class=np.full(n_classes, -1),
            totals=np.zeros(n_classes),
            left=np.zeros(n_classes),
            buckets=np.zeros((self._growth.n_thresholds + 1, n_classes + 1)),
        )
        tree = ForestTree(
            nodes=np.zeros((2 * len(rows), 3), np.int32),
            thresholds=np.zeros(2 * len(rows), np.float32),
            classes=np.zeros(len(rows) + n_classes, np.int32),
            shares=np.zeros(len(rows), np.float32),
        )
        columns = self._screened(by_column, y, drawn)
        n_nodes, n_entries = forests.grow(
            by_column, y, drawn, rows, columns, self._growth, seed, work, tree
        )
        return ForestTree(
            tree.nodes[:n_nodes].copy(),
            tree.thresholds[:n_nodes].copy(),
            tree.classes[:n_entries].copy(),
            tree.shares[:n_entries].copy(),
        )

    def _screened(self, by_column: Singles2D, y: Ints, drawn: Floats) -> Ints:
        """Return the columns whose means differ most by class among the drawn rows."""
        if self._n_screened >= len(by_column):
            return np.arange(len(by_column))
        by_class = np.eye(self._n_classes, dtype=np.float32)[y] * drawn[:, None].astype(np.float32)
        sizes = by_class.sum(axis=0).clip(1e-30)
        sums = np.einsum("cr,kr->ck", by_column, np.ascontiguousarray(by_class.T))
        overall = sums.sum(axis=1, keepdims=True) / sizes.sum()
        between = (sizes * (sums / sizes - overall) ** 2).sum(axis=1)
        order = np.argsort(-between / by_column.var(axis=1).clip(1e-9), kind="stable")
        return order[: self._n_screened]


def _add_answers(tree: ForestTree, X: Singles2D, rows: Ints, sums: Floats) -> None:
    forests.add_answers(tree, X, rows, np.zeros((2, forests.ROWS_AT_ONCE), np.int32), sums)
