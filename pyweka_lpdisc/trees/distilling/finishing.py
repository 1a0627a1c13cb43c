"""Turn the questions that the search has found into conditions on the user's own values."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.short_floats import other_spellings
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.distilling.examples import (
    LEAF,
    ExampleTable,
    above,
    children,
    cost_of,
    is_first,
    is_leaf,
    question,
    weight_of,
)
from pyweka_lpdisc.trees.distilling.first_splits import StatedSplit
from pyweka_lpdisc.trees.distilling.levels import Labels, Levels, Numbers, OrderedLabels
from pyweka_lpdisc.trees.kernels.subtrees import (
    COLUMN,
    GROUPS,
    HIGHEST,
    IS_FIRST,
    TAKES_MISSING,
    Price,
    Subtree,
)

# A rounder cut may cost this share of a leaf's price.
_ROUNDING_SHARE = 0.05
# A day, an hour, a minute and a second, in milliseconds.
_TIME_STEPS = (86_400_000, 3_600_000, 60_000, 1_000)


class Finisher:
    """Gives every question a round cut, and a side for the values that none of its rows has."""

    def __init__(
        self,
        table: ExampleTable,
        price: Price,
        levels: Sequence[Levels | StatedSplit],
        header: Header,
    ) -> None:
        self._table = table
        self._price = price
        self._levels = levels
        self._header = header
        self._spellings: dict[int, tuple[Floats, Floats]] = {}
        self._cuts: dict[tuple[int, int], float] = {}
        """By column and highest rank."""

    def of(self, tree: Subtree) -> Subtree:
        rows = self._table.all_rows
        # A few rows may change sides, so they are counted again.
        counted = self._table.counted(self._nodes(tree, rows), rows, self._price)
        assert math.isfinite(cost_of(tree) + cost_of(counted)), "a first split was lost"
        return counted

    def _nodes(self, tree: Subtree, rows: Ints) -> Ints:
        if is_leaf(tree):
            return LEAF
        left, right = children(tree)
        column, highest, groups, takes_missing = tree.nodes[0, : TAKES_MISSING + 1].tolist()
        levels = self._levels[column]
        is_seen = self._table.by_level(column, rows, np.ones(len(rows))) > 0
        seen = np.flatnonzero(is_seen[1:]).tolist()
        # What none of the rows has goes with most of them.
        is_left_larger = weight_of(left) >= weight_of(right)
        if not is_seen[0]:
            takes_missing = is_left_larger

        if isinstance(levels, StatedSplit):
            asked = question(column, 0, 0, False)
        elif isinstance(levels, Labels):
            if is_left_larger:
                groups |= sum(1 << group for group in range(levels.n_levels) if group not in seen)
            else:
                groups &= sum(1 << group for group in seen)
            asked = question(column, -1, groups, takes_missing)
        elif seen and seen[0] <= highest < seen[-1]:
            if isinstance(levels, OrderedLabels):
                self._cuts[column, highest] = levels.numbers[highest]
            else:
                highest = self._rounded(tree, rows, seen)
            asked = question(column, highest, 0, takes_missing)
        else:  # It asks only whether the number is known.
            if takes_missing:
                left, right = right, left
            asked = question(column, levels.n_levels - 1, 0, False)
        # It gets no trend, which the leaves' probabilities are made to keep in the end.
        asked[IS_FIRST] = is_first(tree)
        return above(asked, *map(self._nodes, (left, right), self._table.sides(asked, rows)))

    def _rounded(self, tree: Subtree, rows: Ints, seen: list[int]) -> int:
        """Find the roundest cut that saves nearly as much, and return the highest rank below it."""
        column, highest = tree.nodes[0, [COLUMN, HIGHEST]].tolist()
        by_row = self._table.savings(tree, rows, self._price).by_row
        savings = self._table.by_level(column, rows, by_row)[1:].cumsum()
        too_few = np.flatnonzero(savings < savings[highest] - _ROUNDING_SHARE * self._price.of_leaf)
        low = too_few[too_few < highest].max(initial=seen[0] - 1) + 1
        high = too_few[too_few > highest].min(initial=seen[-1])

        cut, rank = self._roundest_between(column, low, high)
        if (self._table.has_least_size or is_first(tree)) and self._loses_a_leaf(tree, rows, rank):
            # No real row lies between these two, so no leaf changes its size.
            filled = np.flatnonzero(self._table.sizes_by_level(column, rows)[1:])
            low = filled[filled <= highest].max(initial=low)
            high = filled[filled > highest].min(initial=high)
            cut, rank = self._roundest_between(column, low, high)
        self._cuts.setdefault((column, rank), cut)
        return rank

    def _roundest_between(self, column: int, low: int, high: int) -> tuple[float, int]:
        """Return a cut from rank `low` on and below `high`, and the last rank that it takes."""
        lower, higher = self._spellings_of(column)
        cut = roundest(float(lower[low]), float(lower[high]), bool(self._attribute(column).unit))
        rank = int(lower.searchsorted(cut, "right")) - 1
        return max(cut, float(higher[rank])), rank

    def _loses_a_leaf(self, tree: Subtree, rows: Ints, highest: int) -> bool:
        moved = tree.nodes.copy()
        moved[0, HIGHEST] = highest
        return len(self._table.counted(moved, rows, self._price).nodes) < len(moved)

    def _spellings_of(self, column: int) -> tuple[Floats, Floats]:
        """Return the lower and the higher spelling of each number, as a 32-bit float has two."""
        if column not in self._spellings:
            levels = self._levels[column]
            assert isinstance(levels, Numbers)
            others = other_spellings(levels.numbers, self._attribute(column).float_size)
            self._spellings[column] = (
                np.minimum(levels.numbers, others),
                np.maximum(levels.numbers, others),
            )
        return self._spellings[column]

    def _attribute(self, column: int) -> Attribute:
        return self._header.by_name[self._levels[column].name]

    def conditions(
        self, split: Ints, has_gaps: Callable[[str], bool]
    ) -> tuple[Condition, Condition]:
        """Return the conditions of a split's branches. They name missing values if any occur."""
        column = int(split[COLUMN])
        attribute = self._attribute(column)
        levels = self._levels[column]
        if isinstance(levels, StatedSplit):
            return levels.left, levels.right
        missing: tuple[bool | None, bool | None] = (None, None)
        if has_gaps(attribute.name):
            missing = (bool(split[TAKES_MISSING]), not split[TAKES_MISSING])
        cut = self._cuts.get((column, int(split[HIGHEST])), math.inf)
        if attribute.kind == "nominal":
            if isinstance(levels, Labels):
                goes_left = (split[GROUPS] >> levels.groups) & 1
            else:
                goes_left = np.arange(len(attribute.labels)) <= cut
            left, right = (tuple(np.flatnonzero(goes_left == side).tolist()) for side in (1, 0))
            return (
                Condition(attribute, labels=left, takes_missing=missing[0]),
                Condition(attribute, labels=right, takes_missing=missing[1]),
            )
        higher = ((cut, math.inf),) if cut < math.inf else ()
        return (
            Condition(attribute, ((-math.inf, cut),), takes_missing=missing[0]),
            Condition(attribute, higher, takes_missing=missing[1]),
        )


def roundest(lowest: float, limit: float, is_time: bool) -> float:
    """Return the roundest number from `lowest` on and below `limit`, or of several the middlemost.

    >>> roundest(1234.0, 1871.0, is_time=False)
    1500.0
    """
    low, high = Decimal(repr(lowest)), Decimal(repr(limit))
    middle = (Fraction(low) + Fraction(high)) / 2
    for step in map(Fraction, _TIME_STEPS) if is_time else _round_steps(low, high):
        # On a tie it rounds down, since the limit itself is not allowed.
        cut = math.ceil(middle / step - Fraction(1, 2)) * step
        if low <= cut < high and float(cut) < limit:
            return float(cut)
    return lowest


def _round_steps(low: Decimal, high: Decimal) -> Iterator[Fraction]:
    """Yield steps such as 50, 10, 5 and 1, down to the last digit of `low`."""
    last_digit = int(low.as_tuple().exponent)
    for power in range(max(low.adjusted(), high.adjusted()) + 1, last_digit - 1, -1):
        yield 5 * Fraction(10) ** power
        yield Fraction(10) ** power
