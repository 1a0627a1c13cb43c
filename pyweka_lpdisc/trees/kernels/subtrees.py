"""What the search for a distilled tree works on, and how a subtree is counted and priced."""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import (
    Bytes2D,
    Floats1D,
    Floats2D,
    Ints1D,
    Ints2D,
    SmallInts1D,
    SmallInts2D,
    inlined,
    kernel,
)

# The fields of a node. The first four are its question, to which yes leads to the left: a column,
# or -1 at a leaf; the highest rank of a number, or -1 for labels; a bit for each group of labels;
# and whether a missing value goes left. TREND is 1 if the second class must be no rarer on the
# right, and -1 if it must be no commoner. IS_FIRST marks a split that the user asked for. SIZE is
# the number of nodes in its subtree.
COLUMN, HIGHEST, GROUPS, TAKES_MISSING, TREND, IS_FIRST, SIZE, IS_SETTLED = range(8)
N_FIELDS = 8

TIE = 1e-9

# What pricing leaves of a node.
_LEAF, _SPLIT, _ONLY_CHILD = range(3)
# What pricing notes for a node: one of those, its leaves, and the levels of splits left to it.
_KIND, LEAVES, _LEVELS = range(3)
N_OUTCOMES = 3


class Examples(NamedTuple):
    """The real rows and then the imagined ones, each with a weight in some of the classes."""

    levels: SmallInts2D
    """By row and column, the rank of a number or the group of a label. A missing value has -1."""
    bins: Bytes2D
    """The same for the LP's intervals, from 1. A missing value has 0."""
    starts: SmallInts1D
    classes: SmallInts1D
    weights: Floats1D
    """A row's entries in these two run from its start to the next row's."""
    n_real: int
    sizes: Floats1D
    """What each row adds to the size of its leaf, which is nothing if it is imagined."""
    least_size: float
    """Of a leaf. It is above 0."""


class Price(NamedTuple):
    """What a tree pays, in errors."""

    of_leaf: float
    of_impurity: Floats2D
    """It pays Gini's impurity once for each row of this, with the class weights so multiplied."""
    of_errors: Floats2D
    """By true and predicted class. It is empty if every error costs 1."""


class Subtree(NamedTuple):
    """A tree as arrays. Each node comes before its left subtree, and that before the right."""

    nodes: Ints2D
    sums: Floats2D
    """By node, the weight of each class, and last the size."""
    costs: Floats2D
    """By node, what it costs with all that is below it, and what it would cost as a leaf."""


@inlined
def goes_left(examples: Examples, row: int, question: Ints1D) -> int:
    """Return 1 or 0. It has no branch, so the processor has nothing to guess."""
    level = np.int64(examples.levels[np.uint64(row), np.uint64(question[COLUMN])])
    is_taken = int(level <= question[HIGHEST]) | (question[GROUPS] >> (level & 63)) & 1
    return int(question[TAKES_MISSING] if level < 0 else is_taken)


@inlined
def leaf_of(examples: Examples, row: int, nodes: Ints2D, node: int) -> int:
    while nodes[np.uint64(node), COLUMN] >= 0:
        goes_right = 1 - goes_left(examples, row, nodes[np.uint64(node)])
        node += 1 + goes_right * nodes[np.uint64(node + 1), SIZE]
    return node


@inlined
def add_row(examples: Examples, row: int, sums: Floats1D) -> None:
    for entry in range(np.uint32(examples.starts[row]), np.uint32(examples.starts[row + 1])):
        sums[np.uint32(examples.classes[entry])] += examples.weights[entry]
    sums[len(sums) - 1] += examples.sizes[row]


@inlined
def goes_against(trend: int, left: Floats1D, whole: Floats1D) -> bool:
    """Return whether a split breaks its trend, from the sums of its left side and of both."""
    if trend == 0:
        return False
    # Equal rates must pass in whatever order the sums were made.
    return bool(trend * (whole[0] * left[1] - whole[1] * left[0]) > TIE * whole[0] * whole[1])


@inlined
def decision(weights: Floats1D, price: Price) -> tuple[int, float]:
    """Return the class that a leaf of these class weights predicts, and what its errors cost."""
    best = 0
    least = np.inf
    total = weights.sum()
    for predicted in range(len(weights)):
        errors = total - weights[predicted]
        if len(price.of_errors):
            errors = 0.0
            for label in range(len(weights)):
                errors += weights[label] * price.of_errors[label, predicted]
        if errors < least - TIE:
            best = predicted
            least = errors
    return best, least


@inlined
def sum_and_squares(weights: Floats1D, factors: Floats1D) -> tuple[float, float]:
    """Return the sum of the multiplied class weights, which is never 0, and of their squares."""
    total = 1e-100
    squares = 0.0
    for label in range(len(weights)):
        weight = weights[label] * factors[label]
        total += weight
        squares += weight * weight
    return total, squares


@inlined
def leaf_loss(weights: Floats1D, price: Price) -> float:
    loss = decision(weights, price)[1]
    for term in range(len(price.of_impurity)):
        total, squares = sum_and_squares(weights, price.of_impurity[term])
        loss += total - squares / total
    return loss


@inlined
def price_nodes(
    tree: Subtree, first: int, price: Price, least_size: float, n_levels: int, outcomes: Ints2D
) -> None:
    """Price the subtree at `first` from the sums of its leaves, each part pruned at its best.

    It keeps at most `n_levels` of splits. It costs infinity if one of the user's must go.
    """
    _add_up(tree, first)
    _share_levels(tree, first, least_size, n_levels, outcomes)
    for node in range(first + tree.nodes[first, SIZE] - 1, first - 1, -1):
        is_first = tree.nodes[node, IS_FIRST] > 0
        kind = _LEAF
        cost = np.inf
        n_leaves = 1
        if tree.nodes[node, COLUMN] >= 0:
            left = node + 1
            right = left + tree.nodes[left, SIZE]
            cost = tree.costs[left, 0] + tree.costs[right, 0]
            n_leaves = outcomes[left, LEAVES] + outcomes[right, LEAVES]
            if min(tree.sums[left, -1], tree.sums[right, -1]) >= least_size:
                kind = _SPLIT
                is_against = goes_against(tree.nodes[node, TREND], tree.sums[left], tree.sums[node])
                if is_against or outcomes[node, _LEVELS] <= 0:
                    cost = np.inf
            else:  # A branch that too few real rows take is dropped, and its question with it.
                kind = _ONLY_CHILD
                cost = np.inf if is_first else cost - price.of_leaf
                n_leaves -= 1
        as_leaf = np.inf if is_first else leaf_loss(tree.sums[node, :-1], price) + price.of_leaf
        if as_leaf <= cost + TIE or tree.sums[node, -1] < least_size:
            kind = _LEAF
            cost = as_leaf
            n_leaves = 1
        tree.costs[node, 0] = cost
        tree.costs[node, 1] = as_leaf
        outcomes[node, _KIND] = kind
        outcomes[node, LEAVES] = n_leaves


@inlined
def _add_up(tree: Subtree, first: int) -> None:
    """Give each split the sums of its children."""
    for node in range(first + tree.nodes[first, SIZE] - 1, first - 1, -1):
        if tree.nodes[node, COLUMN] >= 0:
            right = node + 1 + tree.nodes[node + 1, SIZE]
            for at in range(tree.sums.shape[1]):
                tree.sums[node, at] = tree.sums[node + 1, at] + tree.sums[right, at]


@inlined
def _share_levels(
    tree: Subtree, first: int, least_size: float, n_levels: int, outcomes: Ints2D
) -> None:
    """Note how many levels are left at each node. A question that is dropped uses none."""
    outcomes[first, _LEVELS] = n_levels
    for node in range(first, first + tree.nodes[first, SIZE]):
        if tree.nodes[node, COLUMN] >= 0:
            right = node + 1 + tree.nodes[node + 1, SIZE]
            is_asked = min(tree.sums[node + 1, -1], tree.sums[right, -1]) >= least_size
            outcomes[node + 1, _LEVELS] = outcomes[node, _LEVELS] - int(is_asked)
            outcomes[right, _LEVELS] = outcomes[node + 1, _LEVELS]


@kernel()
def recount(
    examples: Examples, rows: Ints1D, price: Price, n_levels: int, tree: Subtree, outcomes: Ints2D
) -> int:
    """Count the rows under the tree's questions, and prune it in place. Return its size."""
    nodes = tree.nodes
    for node in range(len(nodes) - 1, -1, -1):
        nodes[node, SIZE] = 1
        if nodes[node, COLUMN] >= 0:
            n_left = nodes[node + 1, SIZE]
            nodes[node, SIZE] += n_left + nodes[node + 1 + n_left, SIZE]
    _fill_leaves(examples, rows, tree)
    price_nodes(tree, 0, price, examples.least_size, n_levels, outcomes)

    size = 0
    node = 0
    while node < len(nodes):
        is_leaf = outcomes[node, _KIND] == _LEAF
        following = node + nodes[node, SIZE] if is_leaf else node + 1
        if outcomes[node, _KIND] != _ONLY_CHILD and tree.sums[node, -1]:
            for at in range(SIZE):
                nodes[size, at] = -1 if is_leaf else nodes[node, at]
            nodes[size, SIZE] = 2 * outcomes[node, LEAVES] - 1
            nodes[size, IS_SETTLED] = 0
            for at in range(tree.sums.shape[1]):
                tree.sums[size, at] = tree.sums[node, at]
            for at in range(2):
                tree.costs[size, at] = tree.costs[node, at]
            size += 1
        node = following
    return size


@inlined
def _fill_leaves(examples: Examples, rows: Ints1D, tree: Subtree) -> None:
    """Add each row to its leaf. Where a branch would be too small, all rows take the other."""
    nodes = tree.nodes
    sizes = tree.costs[:, 0]  # It is only room, until the nodes are priced.
    for row in rows:
        if row >= examples.n_real:
            break
        sizes[leaf_of(examples, row, nodes, 0)] += examples.sizes[row]
    for node in range(len(nodes) - 1, -1, -1):
        if nodes[node, COLUMN] >= 0:
            left = sizes[node + 1]
            right = sizes[node + 1 + nodes[node + 1, SIZE]]
            sizes[node] = left + right
            if min(left, right) < examples.least_size:  # Every row now gives the same answer.
                nodes[node, HIGHEST] = -1
                nodes[node, GROUPS] = -int(left >= right)
                nodes[node, TAKES_MISSING] = int(left >= right)
    for row in rows:
        add_row(examples, row, tree.sums[leaf_of(examples, row, nodes, 0)])


@kernel()
def partition(examples: Examples, rows: Ints1D, question: Ints1D, sides: Ints2D) -> int:
    """Write the rows of each side in their old order, and return how many go left."""
    n_left = 0
    for at in range(len(rows)):
        sides[0, n_left] = rows[at]
        sides[1, at - n_left] = rows[at]
        n_left += goes_left(examples, rows[at], question)
    return n_left


@kernel()
def fits_real_rows(examples: Examples, rows: Ints1D, price: Price, tree: Subtree) -> bool:
    """Return whether the tree predicts the true class of all the real ones among these rows."""
    for row in rows:
        if row >= examples.n_real:
            break
        weights = tree.sums[leaf_of(examples, row, tree.nodes, 0), :-1]
        if decision(weights, price)[0] != examples.classes[examples.starts[row]]:
            return False
    return True
