"""The splits that the user wants on every path, before the search may ask anything else."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pyweka_lpdisc.arrays import Ints, Values
from pyweka_lpdisc.checks import finite, one_or_several
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.labels import label_numbers, label_text
from pyweka_lpdisc.table.times import milliseconds
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.distilling.examples import LEAF, ExampleTable, above
from pyweka_lpdisc.trees.distilling.growing import Grower
from pyweka_lpdisc.trees.kernels.subtrees import IS_FIRST
from pyweka_lpdisc.trees.structure import tested_as

# If the later splits do not fit below a cut, the next cut must have sides so many times as large.
_EVENING_STEP = 1.1


@dataclass(frozen=True)
class StatedSplit:
    """A split with the user's own cut. To the search it is one more column, of two levels."""

    left: Condition
    right: Condition
    n_levels: ClassVar[int] = 2

    @classmethod
    def of(cls, name: str, stated: object, data: Dataset) -> "StatedSplit":
        """Return the split that the user stated. Any missing values join the larger side."""
        left, right = _sides(tested_as(data.header.by_name[name]), stated)
        on_left, on_right = (
            data.row_weights[side.is_met(data.columns[name])] for side in (left, right)
        )
        if not (len(on_left) and len(on_right)):
            empty = right if len(on_left) else left
            raise InputError(f"first_splits cannot be met, since no row has {_text(empty)}")
        if not data.with_gaps(name).hasnans:
            return cls(left, right)
        is_left_larger = bool(on_left.sum() >= on_right.sum())
        return cls(
            replace(left, takes_missing=is_left_larger),
            replace(right, takes_missing=not is_left_larger),
        )

    @property
    def name(self) -> str:
        return self.left.attribute.name

    def levels(self, column: Values) -> Ints:
        return self.right.is_met(column).astype(np.int64)


def _sides(attribute: Attribute, stated: object) -> tuple[Condition, Condition]:
    if attribute.kind == "nominal":
        left = _stated_labels(attribute, stated)
        right = tuple(at for at in range(len(attribute.labels)) if at not in left)
        return Condition(attribute, labels=left), Condition(attribute, labels=right)
    if attribute.unit:
        stated = milliseconds([stated], attribute)[0]
    elif isinstance(stated, str):  # The shell cannot tell a number from a label.
        with suppress(ValueError):
            stated = float(stated)
    cut = finite(f"the cut of {attribute.name!r} in first_splits", stated)
    return Condition(attribute, ((-math.inf, cut),)), Condition(attribute, ((cut, math.inf),))


def _stated_labels(attribute: Attribute, stated: object) -> tuple[int, ...]:
    """Return the labels of the left side. In an order, one stands for all up to itself."""
    texts = list(map(label_text, one_or_several(stated)))
    numbers = sorted(set(label_numbers(attribute.labels, texts).tolist()))
    if not numbers or numbers[0] < 0:
        raise InputError(
            f"first_splits gives {attribute.name!r} {listing(texts) or 'no label'}, but its labels "
            f"are {listing(attribute.labels)}"
        )
    if not attribute.is_ordered:
        return tuple(numbers)
    if len(numbers) > 1:
        raise InputError(
            f"{attribute.name!r} is ordered, so first_splits takes just the label to cut after"
        )
    return tuple(range(numbers[0] + 1))


def _text(condition: Condition) -> str:
    return " or ".join(condition.phrases(repr(condition.attribute.name)))


def first_split_error(name: str) -> InputError:
    return InputError(
        f"first_splits cannot be met: on some path, no split on {name!r} was found that leaves "
        "enough rows on both sides; drop that split, state the cuts, or lower any min_leaf_size"
    )


class FirstSplits:
    def __init__(
        self, table: ExampleTable, grower: Grower, wanted: Iterable[str], names: list[str]
    ) -> None:
        """Prepare the first splits of a tree.

        `names` are those of the columns. A stated split comes after its attribute's own.
        """
        self._table = table
        self._grower = grower
        self._wanted = list(wanted)
        self._columns = {name: column for column, name in enumerate(names)}

    def nodes(self, rows: Ints, depth: int = 0) -> Ints:
        """Return the nodes of a tree that asks just those questions of the rows."""
        if depth == len(self._wanted):
            return LEAF
        name = self._wanted[depth]
        failure = first_split_error(name)
        if name not in self._columns:  # All rows agree on it.
            raise failure
        n_leaves_below = 2 ** (len(self._wanted) - depth - 1)
        for split in self._questions(self._columns[name], rows, n_leaves_below):
            try:
                sides = [self.nodes(side, depth + 1) for side in self._table.sides(split, rows)]
            except InputError as error:
                failure = error
            else:
                return above(split, *sides)
        raise failure

    def _questions(self, column: int, rows: Ints, n_leaves_below: int) -> Iterator[Ints]:
        """Yield the best, and then ever more even ones. Those against a trend come last."""
        sizes = self._table.examples.sizes
        for keeps_trend in (True, False) if self._table.columns.trends[column] else (True,):
            least = n_leaves_below * self._table.examples.least_size
            while (split := self._grower.offer(column, rows, least, keeps_trend)) is not None:
                split[IS_FIRST] = 1
                yield split
                smaller = min(sizes[side].sum() for side in self._table.sides(split, rows))
                least = _EVENING_STEP * float(smaller)
