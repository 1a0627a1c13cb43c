"""Each column's two-way split of the highest gain, for the rows of one leaf."""

import math
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Floats2D, Floats3D, Ints1D, Ints2D, inlined, kernel
from pyweka_lpdisc.trees.kernels.subtrees import (
    GROUPS,
    HIGHEST,
    TAKES_MISSING,
    TIE,
    TREND,
    Examples,
    Price,
    add_row,
    goes_against,
    leaf_loss,
)

# Labels are tried in the order of their share of each of so many classes.
_MOST_ORDERS = 4


class Offers(NamedTuple):
    """A row for each column."""

    gains: Floats1D
    """In nats for each unit of weight. It is -1 if the column has no offer."""
    questions: Ints2D
    lefts: Floats2D
    """The sums of the rows that go left, as a subtree has them."""


class Columns(NamedTuple):
    bin_ends: Ints2D
    """By column and bin, the highest rank of a number. It is -1 throughout for labels."""
    trends: Ints1D
    """By column, as a node has it."""


class Room(NamedTuple):
    table: Floats3D
    """The sums by column and bin."""
    all_rows: Floats1D
    left: Floats1D
    present: Ints1D
    """The classes that the rows have, from the largest down."""
    order: Ints1D
    keys: Floats1D


@kernel()
def make_offers(
    examples: Examples,
    rows: Ints1D,
    price: Price,
    columns: Columns,
    least_losses: Floats1D,
    room: Room,
    offers: Offers,
) -> bool:
    """Fill in the offers. Return False instead if no subtree could earn the price of a leaf."""
    room.all_rows[:] = 0
    least_loss = 0.0
    for row in rows:
        add_row(examples, row, room.all_rows)
        least_loss += least_losses[row]
    weights = room.all_rows[:-1]
    is_too_small = room.all_rows[-1] < 2 * examples.least_size
    if is_too_small or leaf_loss(weights, price) - least_loss <= price.of_leaf:
        return False

    n_present = 0
    for label in range(len(weights)):
        if weights[label] > 0:
            _insert(room.present, room.keys, n_present, label, -weights[label])
            n_present += 1
    present = room.present[:n_present]
    _fill_table(examples, rows, room.table)
    for column in range(len(columns.bin_ends)):
        offers.gains[column] = -1
        is_nominal = columns.bin_ends[column, 1] < 0
        n_orders = min(n_present, _MOST_ORDERS) if is_nominal and n_present > 2 else 1
        for turn in range(n_orders):
            n_filled = _order_bins(room, column, present[turn] if is_nominal else -1)
            order = room.order[:n_filled]
            _scan(room, column, order, present, 0, examples.least_size, columns, offers)
            if room.table[column, 0].sum() > 0:
                _scan(room, column, order, present, 1, examples.least_size, columns, offers)
            if n_filled <= 2:
                break
    return True


@inlined
def _fill_table(examples: Examples, rows: Ints1D, table: Floats3D) -> None:
    table[:] = 0
    real = np.uint64(table.shape[2] - 1)
    for row in rows:
        bins = examples.bins[row]
        for entry in range(examples.starts[row], examples.starts[row + 1]):
            label = np.uint32(examples.classes[entry])
            weight = examples.weights[entry]
            for column in range(np.uint64(len(bins))):
                table[column, bins[column], label] += weight
        if row < examples.n_real:
            for column in range(np.uint64(len(bins))):
                table[column, bins[column], real] += examples.sizes[row]


@inlined
def _insert(items: Ints1D, keys: Floats1D, n_items: int, item: int, key: float) -> None:
    """Put one more item among some that are sorted by their keys."""
    at = n_items
    while at > 0 and keys[at - 1] > key:
        items[at] = items[at - 1]
        keys[at] = keys[at - 1]
        at -= 1
    items[at] = item
    keys[at] = key


@inlined
def _order_bins(room: Room, column: int, label: int) -> int:
    """List the bins that have rows, by their share of a class if one is given. Return how many."""
    n_filled = 0
    for number in range(1, room.table.shape[1]):
        total = room.table[column, number, :-1].sum()
        if total > 0:
            share = room.table[column, number, label] / total if label >= 0 else 0.0
            _insert(room.order, room.keys, n_filled, number, share)
            n_filled += 1
    return n_filled


@inlined
def _scan(
    room: Room,
    column: int,
    order: Ints1D,
    present: Ints1D,
    takes_missing: int,
    least_size: float,
    columns: Columns,
    offers: Offers,
) -> None:
    """Move the bins to the left one by one. Each side must be large enough for a leaf."""
    left = room.left
    for label in range(len(left)):
        left[label] = takes_missing * room.table[column, 0, label]
    total = room.all_rows[:-1].sum()
    before = _times_log(total)
    for label in present:
        before -= _times_log(room.all_rows[label])
    groups = 0
    for number in order:
        for label in range(len(left)):
            left[label] += room.table[column, number, label]
        groups |= 1 << (number - 1)
        highest = columns.bin_ends[column, number]
        trend = columns.trends[column]
        if trend and number == order[-1]:  # It asks only whether the value is known.
            highest = columns.bin_ends[column, -1]
            trend = 0
        is_too_small = min(left[-1], room.all_rows[-1] - left[-1]) < least_size
        if is_too_small or goes_against(trend, left, room.all_rows):
            continue
        on_left = 0.0
        after = 0.0
        for label in present:
            on_left += left[label]
            after -= _times_log(left[label]) + _times_log(room.all_rows[label] - left[label])
        after += _times_log(on_left) + _times_log(total - on_left)
        gain = (before - after) / total
        if gain > offers.gains[column] + TIE:
            offers.gains[column] = gain
            offers.questions[column, HIGHEST] = highest
            offers.questions[column, GROUPS] = groups if highest < 0 else 0
            offers.questions[column, TREND] = trend
            offers.questions[column, TAKES_MISSING] = takes_missing
            for label in range(len(left)):
                offers.lefts[column, label] = left[label]


@inlined
def _times_log(weight: float) -> float:
    return weight * math.log(weight) if weight > 1e-12 else 0.0


@kernel()
def find_least_losses(examples: Examples, price: Price, room: Floats1D, losses: Floats1D) -> None:
    """Fill in, for each row, the loss that even a leaf of its own would leave."""
    for row in range(len(losses)):
        room[:] = 0
        add_row(examples, row, room)
        losses[row] = leaf_loss(room[:-1], price)
