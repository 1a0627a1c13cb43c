"""Send rows down a fitted tree."""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Floats2D, Ints1D, Ints2D, inlined, kernel

# The fields of a node. A leaf has the column -1, and its number as FIRST. A split has spans from
# FIRST to LAST, and gives a missing value to the child MISSING, or shares it if that is -1.
# The node's next sibling is NEXT, or -1.
COLUMN, FIRST, LAST, MISSING, NEXT = range(5)


class Spans(NamedTuple):
    """A split cuts the line of numbers into spans, in ascending order."""

    ends: Floats1D
    """The highest value of each."""
    children: Ints1D


@kernel()
def find_leaves(nodes: Ints2D, spans: Spans, values: Floats2D, leaves: Ints1D) -> int:
    """Fill in each row's leaf, or -1 for a row that is shared. Return how many of those there are.

    `values` are by column and row.
    """
    n_shared = 0
    for row in range(np.uint64(len(leaves))):
        node = 0
        while node >= 0 and nodes[np.uint64(node), COLUMN] >= 0:
            value = values[np.uint64(nodes[np.uint64(node), COLUMN]), row]
            node = _child(nodes[np.uint64(node)], spans, value)
        leaves[row] = nodes[node, FIRST] if node >= 0 else -1
        n_shared += node < 0
    return n_shared


@inlined
def _child(node: Ints1D, spans: Spans, value: float) -> int:
    if value != value:
        return int(node[MISSING])
    first = node[FIRST]
    last = node[LAST]
    while first < last:
        middle = (first + last) >> 1
        if value <= spans.ends[np.uint64(middle)]:
            last = middle
        else:
            first = middle + 1
    return int(spans.children[np.uint64(first)])


@kernel()
def share_rows(
    nodes: Ints2D,
    spans: Spans,
    shares: Floats1D,
    by_leaf: Floats2D,
    values: Floats2D,
    waiting: Ints1D,
    weights: Floats1D,
    leaves: Ints1D,
    probabilities: Floats2D,
) -> None:
    """For each row of the leaf -1, add up its probabilities, and find the leaf with most of it.

    `shares` are by node, and `waiting` and `weights` are room for as many.
    """
    for row in range(len(leaves)):
        if leaves[row] >= 0:
            continue
        probabilities[row] = 0
        most = 0.0
        waiting[0] = 0
        weights[0] = 1
        n_waiting = 1
        while n_waiting:
            n_waiting -= 1
            node = waiting[n_waiting]
            weight = weights[n_waiting]
            if nodes[node, COLUMN] < 0:
                leaf = nodes[node, FIRST]
                for label in range(by_leaf.shape[1]):
                    probabilities[row, label] += weight * by_leaf[leaf, label]
                if weight > most or (weight == most and leaf < leaves[row]):
                    most = weight
                    leaves[row] = leaf
                continue
            only = _child(nodes[node], spans, values[nodes[node, COLUMN], row])
            child = only if only >= 0 else node + 1
            while child >= 0:
                waiting[n_waiting] = child
                weights[n_waiting] = weight if only >= 0 else weight * shares[child]
                n_waiting += int(weights[n_waiting] > 0)
                child = -1 if only >= 0 else nodes[child, NEXT]
