"""Grow one tree of a teacher's forest, and ask it about many rows.

A split tries a few evenly spaced thresholds of each column, at a random offset. So it sorts
nothing, and the trees of a forest cut in different places, which makes their mean smooth.
"""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import (
    Floats1D,
    Floats2D,
    Ints1D,
    Singles1D,
    Singles2D,
    SmallInts1D,
    SmallInts2D,
    inlined,
    kernel,
)

# The fields of a node. A split's children are FIRST and the node after it. A leaf has the column
# -1, and its classes are the entries from FIRST up to STOP.
COLUMN, FIRST, STOP = range(3)

# These two are of Park and Miller's generator, whose numbers never overflow.
_MULTIPLIER = 48_271
_MODULUS = 2**31 - 1
# So many rows go down a tree together, and the processor need not wait for any one of them.
ROWS_AT_ONCE = 256


class ForestTree(NamedTuple):
    nodes: SmallInts2D
    thresholds: Singles1D
    classes: SmallInts1D
    shares: Singles1D
    """These two are the entries of the leaves."""


class Growth(NamedTuple):
    n_columns: int
    """How many columns a split tries, of those that vary in its rows."""
    n_thresholds: int
    fewest_rows: int
    """In a leaf."""


class Work(NamedTuple):
    """Room for a node's rows. A class has a place there only if one of those rows has it."""

    places: Ints1D
    weights: Floats1D
    values: Floats1D
    """These three are by row."""
    place_of_class: Ints1D
    totals: Floats1D
    left: Floats1D
    """These two are by place."""
    buckets: Floats2D
    """The weights between two thresholds by place, and last the number of rows."""


@kernel()
def grow(
    values: Singles2D,
    classes: Ints1D,
    weights: Floats1D,
    rows: Ints1D,
    columns: Ints1D,
    growth: Growth,
    seed: int,
    work: Work,
    tree: ForestTree,
) -> tuple[int, int]:
    """Fill in the tree, and return its numbers of nodes and entries. `values` are by column."""
    state = seed % (_MODULUS - 1) + 1
    # Until a node is visited, FIRST and STOP are those of its rows.
    tree.nodes[0, FIRST] = 0
    tree.nodes[0, STOP] = len(rows)
    n_nodes = 1
    n_entries = 0
    node = 0
    while node < n_nodes:
        first = int(tree.nodes[node, FIRST])
        stop = int(tree.nodes[node, STOP])
        own = rows[first:stop]
        n_places = _place_classes(own, classes, weights, work, tree.classes[n_entries:])
        column = -1
        if n_places > 1 and len(own) >= 2 * growth.fewest_rows:
            column, threshold, state = _best_split(
                values, own, columns, growth, n_places, state, work
            )
            tree.thresholds[node] = threshold
        tree.nodes[node, COLUMN] = column
        if column < 0:
            total = work.totals[:n_places].sum()
            for place in range(n_places):
                tree.shares[n_entries + place] = work.totals[place] / total
            tree.nodes[node, FIRST] = n_entries
            n_entries += n_places
            tree.nodes[node, STOP] = n_entries
        else:
            middle = first + _partition(values[column], own, tree.thresholds[node])
            tree.nodes[node, FIRST] = n_nodes
            tree.nodes[n_nodes, FIRST] = first
            tree.nodes[n_nodes, STOP] = middle
            tree.nodes[n_nodes + 1, FIRST] = middle
            tree.nodes[n_nodes + 1, STOP] = stop
            n_nodes += 2
        node += 1
    return n_nodes, n_entries


@inlined
def _place_classes(
    rows: Ints1D, classes: Ints1D, weights: Floats1D, work: Work, present: SmallInts1D
) -> int:
    """Put the classes of these rows in `present`, and return how many they are."""
    n_places = 0
    for at in range(len(rows)):
        label = classes[rows[at]]
        if work.place_of_class[label] < 0:
            work.place_of_class[label] = n_places
            present[n_places] = label
            work.totals[n_places] = 0
            n_places += 1
        work.places[at] = work.place_of_class[label]
        work.weights[at] = weights[rows[at]]
        work.totals[work.places[at]] += work.weights[at]
    for place in range(n_places):
        work.place_of_class[present[place]] = -1
    return n_places


@inlined
def _best_split(
    values: Singles2D,
    rows: Ints1D,
    columns: Ints1D,
    growth: Growth,
    n_places: int,
    state: int,
    work: Work,
) -> tuple[int, float, int]:
    """Return the column or -1, the threshold, and the generator's new state."""
    best_column = -1
    best_threshold = 0.0
    best_purity = 0.0
    n_thresholds = min(growth.n_thresholds, len(rows) - 1)
    perfect = work.totals[:n_places].sum() * (1 - 1e-9)
    n_tried = 0
    for at in range(len(columns)):
        state = state * _MULTIPLIER % _MODULUS
        other = at + state * (len(columns) - at) // _MODULUS
        columns[at], columns[other] = columns[other], columns[at]
        lowest, highest = _gather(values[columns[at]], rows, work.values)
        if highest - lowest < 1e-5:
            continue
        state = state * _MULTIPLIER % _MODULUS
        step = (highest - lowest) / n_thresholds
        start = lowest - step * (0.01 + 0.98 * state / _MODULUS)
        _fill_buckets(len(rows), start, step, n_thresholds + 1, n_places, work)
        purity, place = _purest_cut(len(rows), n_thresholds, n_places, growth.fewest_rows, work)
        threshold = float(np.float32(start + step * place))
        if purity > best_purity and lowest <= threshold < highest:
            best_column = columns[at]
            best_threshold = threshold
            best_purity = purity
        n_tried += 1
        if n_tried == growth.n_columns or best_purity > perfect:
            break
    return best_column, best_threshold, state


@inlined
def _gather(column: Singles1D, rows: Ints1D, gathered: Floats1D) -> tuple[float, float]:
    """Copy the rows' values, and return the lowest and the highest."""
    lowest = np.inf
    highest = -np.inf
    for at in range(np.uint64(len(rows))):
        value = np.float64(column[np.uint64(rows[at])])
        gathered[at] = value
        lowest = value if value < lowest else lowest
        highest = value if value > highest else highest
    return lowest, highest


@inlined
def _fill_buckets(
    n_rows: int, start: float, step: float, n_buckets: int, n_places: int, work: Work
) -> None:
    counted = np.uint64(n_places)
    for bucket in range(n_buckets):
        for place in range(n_places + 1):
            work.buckets[bucket, place] = 0
    per_unit = 1 / step
    for at in range(np.uint64(n_rows)):
        own = np.uint64(int((work.values[at] - start) * per_unit))
        work.buckets[own, np.uint64(work.places[at])] += work.weights[at]
        work.buckets[own, counted] += 1


@inlined
def _purest_cut(
    n_rows: int, n_thresholds: int, n_places: int, fewest_rows: int, work: Work
) -> tuple[float, float]:
    """Return the best purity by Gini's measure, and its threshold in steps from the start."""
    best_purity = 0.0
    best_place = 0.0
    n_left = 0.0
    for place in range(n_places):
        work.left[place] = 0
    for bucket in range(n_thresholds):
        if work.buckets[bucket, n_places] == 0:
            continue
        n_left += work.buckets[bucket, n_places]
        left = right = left_squares = right_squares = 0.0
        for place in range(n_places):
            work.left[place] += work.buckets[bucket, place]
            rest = work.totals[place] - work.left[place]
            left += work.left[place]
            right += rest
            left_squares += work.left[place] * work.left[place]
            right_squares += rest * rest
        if min(n_left, n_rows - n_left) < fewest_rows or right <= 0:
            continue
        purity = left_squares / left + right_squares / right
        if purity > best_purity:
            # The threshold goes in the middle of any empty buckets that follow.
            filled = bucket + 1
            while work.buckets[filled, n_places] == 0:
                filled += 1
            best_purity = purity
            best_place = (bucket + 1 + filled) / 2
    return best_purity, best_place


@inlined
def _partition(column: Singles1D, rows: Ints1D, threshold: float) -> int:
    """Put first the rows up to the threshold, and return how many they are."""
    n_left = 0
    for at in range(len(rows)):
        row = rows[at]
        rows[at] = rows[n_left]
        rows[n_left] = row
        n_left += int(column[row] <= threshold)
    return n_left


@kernel()
def add_answers(
    tree: ForestTree, values: Singles2D, rows: Ints1D, room: SmallInts2D, sums: Floats2D
) -> None:
    """Add the tree's probabilities to the sums of these rows. `values` are by row."""
    reached = room[0]
    walking = room[1]
    for first in range(0, len(rows), ROWS_AT_ONCE):
        block = rows[first : first + ROWS_AT_ONCE]
        for at in range(len(block)):
            reached[at] = 0
            walking[at] = at
        n_walking = len(block) if tree.nodes[0, COLUMN] >= 0 else 0
        while n_walking:
            n_kept = np.uint64(0)
            for turn in range(np.uint64(n_walking)):
                own = np.uint32(walking[turn])
                node = np.uint32(reached[own])
                value = values[np.uint64(block[own]), np.uint32(tree.nodes[node, COLUMN])]
                child = np.uint32(tree.nodes[node, FIRST] + int(value > tree.thresholds[node]))
                reached[own] = child
                walking[n_kept] = own
                n_kept += np.uint64(tree.nodes[child, COLUMN] >= 0)
            n_walking = int(n_kept)
        for at in range(len(block)):
            for entry in range(tree.nodes[reached[at], FIRST], tree.nodes[reached[at], STOP]):
                sums[block[at], tree.classes[entry]] += tree.shares[entry]
