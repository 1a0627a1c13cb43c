"""The finished search as a tree's nodes, with the teacher's probabilities and the real counts."""

from functools import cache

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.weights import as_given
from pyweka_lpdisc.trees.distilling.examples import LeafSizes, children, is_first, is_leaf
from pyweka_lpdisc.trees.distilling.finishing import Finisher
from pyweka_lpdisc.trees.distilling.first_splits import first_split_error
from pyweka_lpdisc.trees.kernels.subtrees import Subtree
from pyweka_lpdisc.trees.structure import Branch, Node, Step

# Each leaf gets so many rows in the shares of all rows, so that no class is impossible.
_SMOOTHING_ROWS = 0.05


def nodes_of(
    found: Subtree,
    finisher: Finisher,
    classes: Ints,
    data: Dataset,
    weight_unit: float | None,
    sizes: LeafSizes | None,
) -> list[Node]:
    """Return the nodes in their order. `classes` are the header's numbers for the search's."""
    weights = data.row_weights

    def counts_of(rows: Ints) -> Floats:
        n_classes = len(data.header.class_attribute.labels)
        return np.bincount(data.classes[rows], weights[rows], n_classes).astype(np.float64)

    @cache
    def has_gaps(name: str) -> bool:
        return bool(data.with_gaps(name).hasnans)

    all_rows = np.arange(data.n_rows)
    priors = counts_of(all_rows) / weights.sum()
    nodes = []

    def add(tree: Subtree, rows: Ints, depth: int) -> Node:
        sides = []
        if not is_leaf(tree):
            conditions = finisher.conditions(tree.nodes[0], has_gaps)
            name = conditions[0].attribute.name
            takers = [rows[condition.is_met(data.columns[name][rows])] for condition in conditions]
            sides = list(zip(conditions, takers, children(tree), strict=True))
            # In a large table the search has seen only a sample, and so may have misjudged a size.
            if sizes and min(held := [sizes.by_row[taken].sum() for taken in takers]) < sizes.least:
                if is_first(tree):
                    raise first_split_error(name)
                return add(children(tree)[np.argmax(held)], rows, depth)

        smoothed = _SMOOTHING_ROWS * priors
        smoothed[classes] += tree.sums[0, :-1]
        probabilities = smoothed / smoothed.sum() if depth else priors
        node = Node(depth, as_given(counts_of(rows), weight_unit), probabilities)
        nodes.append(node)
        for condition, taken, child in sides:
            share = float(weights[taken].sum() / weights[rows].sum())
            node.branches.append(Branch(Step(condition, share), add(child, taken, depth + 1)))
        return node

    add(found, all_rows, 0)
    return nodes
