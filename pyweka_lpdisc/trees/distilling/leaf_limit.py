"""Look for the tree of least cost among those of at most so many leaves."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.trees.distilling.examples import (
    LEAF,
    ExampleTable,
    children,
    is_leaf,
    n_leaves,
)
from pyweka_lpdisc.trees.distilling.growing import Grower
from pyweka_lpdisc.trees.distilling.search import Search, is_cheaper
from pyweka_lpdisc.trees.kernels.subtrees import Price, Subtree

_PRICE_STEP = 1.6
_MOST_REGROWTHS = 3


@dataclass(frozen=True)
class _Pruning:
    cost: float
    top: Ints
    below: tuple["_Pruning", ...] = ()

    def nodes(self) -> Ints:
        return np.concatenate([self.top[None], *(child.nodes() for child in self.below)])


@dataclass(frozen=True)
class LeafLimit:
    table: ExampleTable
    price: Price
    grower: Grower
    max_leaves: int

    def applied(self, free: Subtree) -> Subtree:
        """Return the best tree that is found within the limit, starting from one without any.

        A higher price reshapes a tree as it shrinks it, so each size on the way is a fresh start.
        """
        if n_leaves(free) <= self.max_leaves:
            return free
        best = self._cut_and_regrown(free)
        start = free
        raised = self.price
        while n_leaves(start) > self.max_leaves:
            raised = raised._replace(of_leaf=raised.of_leaf * _PRICE_STEP)
            smaller = Search(self.table, raised).settled(start.nodes)
            if n_leaves(smaller) < n_leaves(start):
                rival = self._cut_and_regrown(self._counted(smaller.nodes))
                best = rival if is_cheaper(rival, best) else best
            start = smaller
        return best

    def _cut_and_regrown(self, start: Subtree) -> Subtree:
        """Grow and cut the tree a few times, which moves its leaves to where they save most."""
        search = Search(self.table, self.price)
        best = search.settled(self._cut(start))
        for _ in range(_MOST_REGROWTHS):
            larger = self._counted(self.grower.extended(best, self.table.all_rows, 0))
            rival = self._counted(self._cut(larger))
            if not is_cheaper(rival, best):
                break
            best = search.settled(rival.nodes)
        return best

    def _counted(self, nodes: Ints) -> Subtree:
        return self.table.counted(nodes, self.table.all_rows, self.price)

    def _cut(self, tree: Subtree) -> Ints:
        return min(self._prunings(tree), key=lambda pruning: pruning.cost).nodes()

    def _prunings(self, tree: Subtree) -> list[_Pruning]:
        """Return the cheapest with one leaf, with two, and so on up to the limit."""
        best = [_Pruning(float(tree.costs[0, 1]), LEAF[0])]
        if is_leaf(tree):
            return best
        lefts, rights = map(self._prunings, children(tree))
        left_costs = np.array([pruning.cost for pruning in lefts])
        right_costs = np.array([pruning.cost for pruning in rights])
        for total in range(2, min(len(lefts) + len(rights), self.max_leaves) + 1):
            # These are all the ways to share so many leaves between the two sides.
            n_left = np.arange(max(1, total - len(rights)), min(total - 1, len(lefts)) + 1)
            n_right = total - n_left
            costs = left_costs[n_left - 1] + right_costs[n_right - 1]
            at = costs.argmin()
            below = (lefts[n_left[at] - 1], rights[n_right[at] - 1])
            best.append(_Pruning(float(costs[at]), tree.nodes[0], below))
        return best
