"""The value-by-class table of one attribute: all that the solvers need to know of the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.limits import MAX_TABLE_CELLS


@dataclass(frozen=True)
class ValueCounts:
    """`weights[v, s]` is the weight of the rows of class `s` whose value is `values[v]`."""

    values: Floats
    weights: Floats
    outside: Floats
    """The weights of each special value and then of missing ones, which take no part in cuts."""


def count_values(
    values: Floats,
    classes: Ints,
    n_classes: int,
    row_weights: Floats | None = None,
    special: Sequence[float] = (),
    snap: Callable[[Floats], Floats] = lambda values: values,
) -> ValueCounts:
    """Tabulate the rows that have a class and a positive weight."""
    if np.isinf(values).any():
        raise InputError("it has an infinite value; make that value missing, or finite")
    if row_weights is not None:
        # Summing in order of weight makes the totals independent of row order, to the last bit.
        rows = np.flatnonzero((classes >= 0) & (row_weights > 0))
        rows = rows[np.argsort(row_weights[rows])]
        values, classes, row_weights = values[rows], classes[rows], row_weights[rows]
    elif classes.min(initial=0) < 0:
        values, classes = values[classes >= 0], classes[classes >= 0]
    codes = np.where(np.isin(values, special), values, np.nan) if special else None
    values = snap(values if codes is None else np.where(np.isnan(codes), values, np.nan))
    order = values.argsort(kind=None if row_weights is None else "stable")
    ascending = values.take(order)
    known = int(ascending.searchsorted(np.nan))  # NaN sorts last
    is_new = np.empty(len(values), dtype=bool)
    is_new[:1] = True
    np.not_equal(ascending[1:], ascending[:-1], out=is_new[1:])
    distinct, cells = ascending[:known][is_new[:known]], is_new.cumsum() - 1
    cells[known:] = len(distinct) + (
        0 if codes is None else np.searchsorted(special, codes[order[known:]])
    )
    require_room(len(distinct), n_classes, "classes")
    cells *= n_classes
    cells += classes.take(order)
    weights = np.ones(len(cells)) if row_weights is None else row_weights.take(order)
    sums = np.bincount(cells, weights, (len(distinct) + len(special) + 1) * n_classes)
    table = sums.astype(np.float64, copy=False).reshape(-1, n_classes)
    return ValueCounts(distinct, table[: len(distinct)], table[len(distinct) :].copy())


def add_counts(parts: Sequence[ValueCounts]) -> ValueCounts:
    """The counts of all the parts' rows together."""
    values = np.unique(np.concatenate([part.values for part in parts]))
    require_room(len(values), parts[0].weights.shape[1], "classes")
    weights = np.zeros((len(values), parts[0].weights.shape[1]))
    for part in parts:
        weights[np.searchsorted(values, part.values)] += part.weights
    return ValueCounts(values, weights, np.sum([part.outside for part in parts], axis=0))


def require_room(n_values: int, width: int, what: str) -> None:
    if n_values * width > MAX_TABLE_CELLS:
        raise InputError(
            f"{n_values:,} distinct values times {width:,} {what} is past the limit of "
            f"{MAX_TABLE_CELLS:,}; round the values with resolution=, or use fewer {what}"
        )
