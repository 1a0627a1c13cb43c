"""Send rows down a fitted tree."""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Floats2D, Ints1D, Ints2D, inlined, kernel

# The fields of a node. A leaf has the column -1, and its number as FIRST. A split has spans from
# FIRST to LAST, and gives a missing value to the child MISSING, or shares it if that is -1.
# The node's next sibling is NEXT, or -1.
COLUMN, FIRST, LAST, MISSING, NEXT = range(5)

# Two shares of a row are equal if they differ by less than this part. They are rounded products.
SAME_SHARE = 1e-12


class Spans(NamedTuple):
    """A split cuts the line of numbers into spans, in ascending order."""

    ends: Floats1D
    """The highest value of each."""
    children: Ints1D


@kernel()
def find_leaves(
    nodes: Ints2D, spans: Spans, values: Floats2D, walking: Ints1D, leaves: Ints1D
) -> int:
    """Fill in each row's leaf, or -1 for a row that is shared. Return how many of those there are.

    `values` are by column and row, and `walking` is room for the rows. They all take a step in
    turn, so that the processor need not wait for any one of them.
    """
    for row in range(len(leaves)):
        leaves[row] = 0
        walking[row] = row
    n_walking = len(leaves) if nodes[0, COLUMN] >= 0 else 0
    while n_walking:
        n_kept = np.uint64(0)
        for turn in range(np.uint64(n_walking)):
            own = np.uint64(walking[turn])
            node = nodes[np.uint64(leaves[own])]
            child = _child(node, spans, values[np.uint64(node[COLUMN]), own])
            leaves[own] = child
            walking[n_kept] = own
            n_kept += np.uint64(child >= 0 and nodes[np.uint64(child), COLUMN] >= 0)
        n_walking = int(n_kept)
    n_shared = 0
    for row in range(len(leaves)):
        if leaves[row] < 0:
            n_shared += 1
        else:
            leaves[row] = nodes[leaves[row], FIRST]
    return n_shared


@inlined
def _last_node(nodes: Ints2D, spans: Spans, values: Floats2D, row: int, node: int) -> int:
    """Return the leaf that a row reaches from this node, or the split that shares it."""
    while nodes[np.uint64(node), COLUMN] >= 0:
        value = values[np.uint64(nodes[np.uint64(node), COLUMN]), np.uint64(row)]
        child = _child(nodes[np.uint64(node)], spans, value)
        if child < 0:
            break
        node = child
    return node


@inlined
def _child(node: Ints1D, spans: Spans, value: float) -> int:
    if value != value:
        return int(node[MISSING])
    first = node[FIRST]
    last = node[LAST]
    while last - first > 1:
        middle = (first + last) >> 1
        if value <= spans.ends[np.uint64(middle)]:
            last = middle
        else:
            first = middle + 1
    return int(spans.children[np.uint64(first + (value > spans.ends[np.uint64(first)]))])


class Path(NamedTuple):
    """Room for the splits that have shared a row, from the top down, after the row itself."""

    children: Ints1D
    """The next to visit, or -1."""
    weights: Floats1D
    sums: Floats2D


class Load(NamedTuple):
    """The weight of the shared rows. Both are empty if that is not wanted."""

    by_row: Floats1D
    by_leaf: Floats1D


@kernel()
def share_rows(
    nodes: Ints2D,
    spans: Spans,
    shares: Floats1D,
    by_leaf: Floats2D,
    values: Floats2D,
    path: Path,
    leaves: Ints1D,
    probabilities: Floats2D,
    load: Load,
) -> None:
    """Add up the probabilities of each row of the leaf -1, and find the leaf with most of it.

    `shares` are by node. Each split adds up its own children first, which rounds as J48 does.
    """
    for row in range(len(leaves)):
        if leaves[row] >= 0:
            continue
        most = 0.0
        level = 0
        _enter(path, 0, 0, 1.0)
        while level or path.children[0] >= 0:
            node = path.children[level]
            if node < 0:
                level -= 1
                for label in range(by_leaf.shape[1]):
                    path.sums[level, label] += path.sums[level + 1, label]
                continue
            path.children[level] = nodes[node, NEXT]
            weight = shares[node] * path.weights[level]
            node = _last_node(nodes, spans, values, row, node)
            if nodes[node, COLUMN] >= 0:
                level += 1
                _enter(path, level, node + 1, weight)
                continue
            for label in range(by_leaf.shape[1]):
                path.sums[level, label] += weight * by_leaf[nodes[node, FIRST], label]
            if len(load.by_row):
                load.by_leaf[nodes[node, FIRST]] += weight * load.by_row[row]
            if weight > most * (1 + SAME_SHARE):
                most = weight
                leaves[row] = nodes[node, FIRST]
        for label in range(by_leaf.shape[1]):
            probabilities[row, label] = path.sums[0, label]


@inlined
def _enter(path: Path, level: int, child: int, weight: float) -> None:
    path.children[level] = child
    path.weights[level] = weight
    path.sums[level] = 0
