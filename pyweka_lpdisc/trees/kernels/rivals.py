"""What it would cost to ask another question at the top of a subtree."""

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Floats2D, Floats3D, Ints1D, Ints2D, inlined, kernel
from pyweka_lpdisc.trees.kernels.subtrees import (
    COLUMN,
    LEAVES,
    SIZE,
    Examples,
    Price,
    Subtree,
    add_row,
    decision,
    goes_left,
    leaf_of,
    price_nodes,
    sum_and_squares,
)


@kernel()
def find_savings(
    examples: Examples,
    rows: Ints1D,
    price: Price,
    tree: Subtree,
    losses: Floats2D,
    leaves: Ints2D,
    savings: Floats1D,
    by_bin: Floats2D,
) -> None:
    """Find each row's leaf under either child, and what the row saves by going left.

    `by_bin` gets the sums of those savings by column and bin. `losses` is only room.
    """
    for node in range(len(tree.nodes)):
        if tree.nodes[node, COLUMN] < 0:
            _class_losses(tree.sums[node, :-1], price, losses[node])
    for at in range(len(rows)):
        row = rows[at]
        left = leaf_of(examples, row, tree.nodes, 1)
        right = leaf_of(examples, row, tree.nodes, 1 + tree.nodes[1, SIZE])
        saving = 0.0
        for entry in range(examples.starts[row], examples.starts[row + 1]):
            label = examples.classes[entry]
            saving += examples.weights[entry] * (losses[right, label] - losses[left, label])
        leaves[at, 0] = left
        leaves[at, 1] = right
        savings[at] = saving
        for column in range(np.uint64(len(by_bin))):
            by_bin[column, examples.bins[np.uint64(row), column]] += saving


@inlined
def _class_losses(weights: Floats1D, price: Price, losses: Floats1D) -> None:
    """Fill in what one row of each class loses at a leaf."""
    predicted = decision(weights, price)[0]
    for label in range(len(weights)):
        if len(price.of_errors):
            losses[label] = price.of_errors[label, predicted]
        else:
            losses[label] = 0.0 if label == predicted else 1.0
    # A leaf's impurity is the squared error of its probabilities, added up over its rows.
    for term in range(len(price.of_impurity)):
        factors = price.of_impurity[term]
        total, squares = sum_and_squares(weights, factors)
        for label in range(len(weights)):
            share = weights[label] * factors[label] / total
            losses[label] += factors[label] * (1 - 2 * share + squares / (total * total))


@kernel()
def price_parts(
    examples: Examples,
    rows: Ints1D,
    price: Price,
    n_levels: int,
    leaves: Ints2D,
    questions: Ints2D,
    room: Subtree,
    sums: Floats3D,
    outcomes: Ints2D,
    prices: Floats3D,
) -> None:
    """Price the rows on each side of each question under the tree, its left child and its right.

    `room` has the tree's nodes. `prices` gets the cost and the leaves of those three, for the
    question's left side and then its right. Each may have `n_levels` of splits. A side that is too
    small is left as it is. Rows are not moved out of dropped branches, so a cost may be off.
    """
    nodes = room.nodes
    right = 1 + nodes[1, SIZE]
    for number in range(len(questions)):
        # The first axis is by the side of the question, and then by that of the tree's own.
        sums[:] = 0
        for at in range(len(rows)):
            row = rows[at]
            group = 3 - 2 * goes_left(examples, row, questions[number])
            group -= goes_left(examples, row, nodes[0])
            add_row(examples, row, sums[np.uint64(group), np.uint64(leaves[at, 0])])
            add_row(examples, row, sums[np.uint64(group), np.uint64(leaves[at, 1])])
        for side in range(2):
            to_left = sums[2 * side]
            to_right = sums[2 * side + 1]
            for node in range(len(nodes)):
                for label in range(sums.shape[2]):
                    own = to_left[node, label] if node < right else to_right[node, label]
                    room.sums[node, label] = own
            price_nodes(room, 0, price, examples.least_size, n_levels, outcomes)
            if room.sums[0, -1] < examples.least_size:
                continue
            _note_price(room, 0, outcomes, prices[2 * number + side, 0])

            for node in range(len(nodes)):
                for label in range(sums.shape[2]):
                    room.sums[node, label] = to_left[node, label] + to_right[node, label]
            for child in range(2):
                first = right if child else 1
                price_nodes(room, first, price, examples.least_size, n_levels, outcomes)
                _note_price(room, first, outcomes, prices[2 * number + side, 1 + child])


@inlined
def _note_price(tree: Subtree, node: int, outcomes: Ints2D, cost_and_leaves: Floats1D) -> None:
    cost_and_leaves[0] = tree.costs[node, 0]
    cost_and_leaves[1] = outcomes[node, LEAVES]
