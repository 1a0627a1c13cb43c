"""Look for the tree of least cost: its loss on the examples, plus the price of its size."""

from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.trees.distilling.examples import (
    ExampleTable,
    Savings,
    above,
    children,
    cost_of,
    is_first,
    is_leaf,
    n_leaves,
    question,
)
from pyweka_lpdisc.trees.distilling.growing import Grower
from pyweka_lpdisc.trees.kernels import rivals, subtrees
from pyweka_lpdisc.trees.kernels.subtrees import (
    COLUMN,
    IS_SETTLED,
    N_OUTCOMES,
    SIZE,
    TIE,
    TREND,
    Price,
    Subtree,
)

_MOST_PASSES = 3
_LIFTED_LEVELS = 2
_RIVALS_COUNTED = 2
# Every row answers yes to it, so it leaves one child alone.
_ALWAYS = question(0, np.iinfo(np.int32).max, 0, True)


class Search:
    def __init__(self, table: ExampleTable, price: Price, grower: Grower | None = None) -> None:
        """Set up the search. Without a grower, it never adds a leaf."""
        self._table = table
        self._price = price
        self._grower = grower

    def settled(self, nodes: Ints) -> Subtree:
        """Improve a tree in passes over all of it, until one saves next to nothing."""
        rows = self._table.all_rows
        best = self._table.counted(nodes, rows, self._price)
        for _ in range(_MOST_PASSES):
            before = cost_of(best)
            best = self._improved(best, rows, 0)
            if before - cost_of(best) < self._price.of_leaf / 10:
                break
        return best

    def _improved(self, tree: Subtree, rows: Ints, depth: int) -> Subtree:
        """Return a cheaper subtree, or else mark this one so that later passes skip it."""
        if not tree.nodes[0, IS_SETTLED]:
            rival = self._searched(tree, rows, depth)
            if is_cheaper(rival, tree):
                return rival
            tree.nodes[0, IS_SETTLED] = 1
        return tree

    def _searched(self, tree: Subtree, rows: Ints, depth: int) -> Subtree:
        """Put the cheapest rival in the subtree's place, and then improve what is below it."""
        if is_leaf(tree):
            if self._grower is None:
                return tree
            return self._table.counted(self._grower.nodes(rows, depth), rows, self._price, depth)
        best = self._best_rival(tree, rows, depth)
        if is_leaf(best):
            return best
        sides = self._table.sides(best.nodes[0], rows)
        left, right = (
            self._improved(child, side, depth + 1)
            for child, side in zip(children(best), sides, strict=True)
        )
        return _joined(best, left, right)

    def _best_rival(self, tree: Subtree, rows: Ints, depth: int) -> Subtree:
        """Return the first rival that proves cheaper when it is counted, or else the tree."""
        for nodes in (
            [self._recut(tree, rows)] if is_first(tree) else self._rivals(tree, rows, depth)
        ):
            rival = self._table.counted(nodes, rows, self._price, depth)
            if is_cheaper(rival, tree) and n_leaves(rival) <= self._most_leaves(tree):
                return rival
        return tree

    def _most_leaves(self, tree: Subtree) -> float:
        return np.inf if self._grower else n_leaves(tree)

    def _recut(self, tree: Subtree, rows: Ints) -> Ints:
        """Return the only rival of a split that the user asked for: another cut of its column."""
        savings = self._table.savings(tree, rows, self._price)
        nodes = tree.nodes.copy()
        nodes[0, :TREND] = self._best_feed(int(nodes[0, COLUMN]), rows, savings)[:TREND]
        return nodes

    def _rivals(self, tree: Subtree, rows: Ints, depth: int) -> Iterator[Ints]:
        """Yield the nodes of the few rivals that promise most.

        A rival asks another question first: the one that best feeds the two children, one from
        further down, or none. Each of its sides gets the whole tree, or one of the children.
        """
        savings = self._table.savings(tree, rows, self._price)
        refitted = self._best_feed(self._best_column(savings), rows, savings)
        others = [_ALWAYS, refitted, *_questions_below(tree.nodes, 0, _LIFTED_LEVELS)]
        by_text = {other[:SIZE].tobytes(): other for other in others}
        by_text.pop(tree.nodes[0, :SIZE].tobytes(), None)
        questions = np.array(list(by_text.values()))

        prices = self._prices(tree, rows, depth, savings, questions)
        prices[0, 1] = 0  # No row says no to the first question.
        both = prices[:, 0, :, None] + prices[:, 1, None, :]
        costs = both[..., 0]
        costs[both[..., 1] > self._most_leaves(tree)] = np.inf
        least = costs.min(axis=(1, 2))

        parts = [tree.nodes, *(child.nodes for child in children(tree))]
        for at in np.argsort(least, kind="stable")[:_RIVALS_COUNTED]:
            if least[at] < cost_of(tree) - 1000 * TIE:
                left, right = divmod(int(costs[at].argmin()), len(parts))
                asks_nothing = at == 0
                if asks_nothing:
                    yield parts[left]
                else:
                    yield above(questions[at], parts[left], parts[right])

    def _prices(
        self, tree: Subtree, rows: Ints, depth: int, savings: Savings, questions: Ints
    ) -> Floats:
        """Return the cost and the leaves by question, by its side, and by part of the tree."""
        room = self._table.blank(tree.nodes)
        prices = np.full((2 * len(questions), 3, 2), np.inf)
        rivals.price_parts(
            self._table.examples,
            rows,
            self._price,
            self._table.max_depth - depth - 1,
            savings.leaves,
            questions,
            room,
            np.empty((4, *room.sums.shape)),
            np.zeros((len(tree.nodes), N_OUTCOMES), np.int64),
            prices,
        )
        return prices.reshape(-1, 2, 3, 2)

    def _best_column(self, savings: Savings) -> int:
        """Return the column in which one of the LP's cuts, or a set of labels, saves most."""
        known = savings.by_bin[:, 1:]
        by_groups = known.clip(0).sum(axis=1)
        by_cut = known.cumsum(axis=1).max(axis=1)
        are_nominal = self._table.columns.bin_ends[:, 1] < 0
        best = savings.by_bin[:, 0].clip(0) + np.where(are_nominal, by_groups, by_cut)
        return int(best.argmax())

    def _best_feed(self, column: int, rows: Ints, savings: Savings) -> Ints:
        """Return the column's question that saves most, with the two children as they are.

        Its cut need not be one of the LP's.
        """
        table = self._table
        takes_missing = savings.by_bin[column, 0] > 0
        if table.is_nominal(column):
            taken = np.flatnonzero(savings.by_bin[column, 1:] > 0).tolist()
            return question(column, -1, sum(1 << group for group in taken), takes_missing)
        by_cut = table.by_level(column, rows, savings.by_row)[1:].cumsum()
        if table.has_least_size:
            sizes = table.sizes_by_level(column, rows)
            on_left = sizes[1:].cumsum() + takes_missing * sizes[0]
            by_cut[np.minimum(on_left, sizes.sum() - on_left) < table.examples.least_size] = -np.inf
        return question(
            column, int(by_cut.argmax()), 0, takes_missing, table.columns.trends[column]
        )

    def without_idle_questions(self, tree: Subtree, rows: Ints) -> Subtree:
        """Drop each question without which all its real rows get their true class."""
        if is_leaf(tree):
            return tree
        sides = self._table.sides(tree.nodes[0], rows)
        left, right = map(self.without_idle_questions, children(tree), sides)
        if is_first(tree):
            return _joined(tree, left, right)
        for child in (left, right):
            if self._fits_real_rows(child, rows):
                alone = self._table.counted(child.nodes, rows, self._price)
                if self._fits_real_rows(alone, rows):
                    return alone
        return _joined(tree, left, right)

    def _fits_real_rows(self, tree: Subtree, rows: Ints) -> bool:
        return subtrees.fits_real_rows(self._table.examples, rows, self._price, tree)


def _joined(top: Subtree, left: Subtree, right: Subtree) -> Subtree:
    """Return the first question of `top` with other children, which have the same rows."""
    tree = Subtree(
        above(top.nodes[0], left.nodes, right.nodes),
        np.concatenate([top.sums[:1], left.sums, right.sums]),
        np.concatenate([top.costs[:1], left.costs, right.costs]),
    )
    tree.nodes[0, SIZE] = len(tree.nodes)
    tree.costs[0, 0] = cost_of(left) + cost_of(right)
    return tree


def is_cheaper(rival: Subtree, holder: Subtree) -> bool:
    return cost_of(rival) < cost_of(holder) * (1 - TIE)


def _questions_below(nodes: Ints, node: int, n_levels: int) -> Iterator[Ints]:
    """Yield the questions of a node's descendants, down to `n_levels` below it."""
    left = node + 1
    for child in (left, left + nodes[left, SIZE]):
        if n_levels and nodes[child, COLUMN] >= 0:
            yield nodes[child]
            yield from _questions_below(nodes, child, n_levels - 1)
