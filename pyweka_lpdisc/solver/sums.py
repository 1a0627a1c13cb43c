"""The one way from rows to sums. The solvers need to know nothing else of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.checks import MAX_TABLE_CELLS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.targets import Target, Term


@dataclass(frozen=True)
class RowTerms:
    """What the rows that have a target and a positive weight add to the sums."""

    used: Ints | slice
    terms: list[Term]
    n_rows: int
    width: int
    is_exact: bool
    """Whether every term is 1, so that the order of adding cannot matter."""

    @classmethod
    def of(cls, target: Target, y: Values, weights: Floats | None) -> Self:
        if weights is None:
            is_used = target.is_known(y)
        else:
            is_used = target.is_known(y) & (weights > 0)
        used: Ints | slice = slice(None) if is_used.all() else np.flatnonzero(is_used)
        terms = target.terms(y[used], None if weights is None else weights[used])
        keys = [amounts for _, amounts in terms if amounts is not None]
        if keys:
            # Adding in a fixed order makes the sums independent of row order, to the last bit.
            sort_key = y[used] if target.is_numeric else keys[0]
            if weights is None or sort_key is keys[0]:
                order = sort_key.argsort()
            else:
                order = np.lexsort([sort_key, keys[0]])
            used = np.arange(len(y))[used][order]
            terms = target.terms(y[used], None if weights is None else weights[used])
        return cls(used, terms, int(is_used.sum()), target.width, not keys)

    def by_cell(self, cells: Ints, n_cells: int, order: Ints | None = None) -> Floats:
        """Return the sums of each cell. `cells` are those of the used rows, in `order` if given."""
        sums = np.zeros(n_cells * self.width)
        cells = cells * self.width
        for place, amounts in self.terms:
            if order is not None:
                if not isinstance(place, int):
                    place = place.take(order)
                amounts = None if amounts is None else amounts.take(order).ravel()
            np.add.at(sums, (cells + place).ravel(), 1.0 if amounts is None else amounts)
        return sums.reshape(n_cells, self.width)

    @property
    def totals(self) -> Floats:
        sums = np.zeros(self.width)
        for place, amounts in self.terms:
            sums += np.bincount(np.broadcast_to(place, self.n_rows), amounts, self.width)
        return sums

    @property
    def unweighted(self) -> Floats:
        """For classes, the number of rows of each."""
        places = np.broadcast_to(self.terms[0][0], self.n_rows)
        return np.bincount(places, minlength=self.width).astype(np.float64)


@dataclass(frozen=True)
class ValueSums:
    """The sums of each distinct value, for one or more columns, which are the first axis.

    Short columns go together, because for them a call to NumPy costs more than its arithmetic.
    """

    values: Floats
    """In ascending order, padded with at least one NaN."""
    sums: Floats
    """By column and value, padded with zeros."""
    lengths: Ints
    outside: Floats
    """The sums of each special bin and then of missing ones, which take no part in cuts."""

    @classmethod
    def of_one(cls, values: Floats, sums: Floats, outside: Floats) -> Self:
        padded = np.concatenate([sums, np.zeros((1, sums.shape[1]))])
        return cls(np.append(values, np.nan)[None], padded[None], np.array([len(values)]), outside)

    @property
    def first(self) -> tuple[Floats, Floats]:
        """The values and the sums of the first column, without the padding."""
        return self.values[0, : self.lengths[0]], self.sums[0, : self.lengths[0]]


def sum_values(block: Floats, rows: RowTerms, constraints: Constraints) -> ValueSums:
    """Return the sums of each distinct value. `block` holds the values by column and row."""
    require_finite(block)
    raw = block[:, rows.used]
    special = constraints.special
    ordinary = np.where(special.numbers(raw) < 0, raw, np.nan) if special else raw
    ordinary = constraints.snap(ordinary)
    n_columns = len(ordinary)
    columns = np.arange(n_columns)[:, None]

    # Sort each column. One NaN would keep NumPy from its fastest sort, so it goes as infinity.
    order = np.fmin(ordinary, np.inf).argsort(axis=1, kind=None if rows.is_exact else "stable")
    places = order + columns * rows.n_rows if n_columns > 1 else order
    ascending = ordinary.take(places)

    # Number the distinct values of each column from 1.
    is_outside = np.isnan(ascending)
    is_new = np.empty(ordinary.shape, dtype=bool)
    is_new[:, :1] = ~is_outside[:, :1]
    np.less(ascending[:, :-1], ascending[:, 1:], out=is_new[:, 1:])  # NaN sorts last.
    lengths = np.count_nonzero(is_new, axis=1)
    cells = is_new.cumsum(axis=1)
    room = int(lengths.max()) + 1
    require_room(room - 1, rows.width, "classes")

    # The cells of all columns' values come first, and then their special bins and missing values.
    n_inside = n_columns * room
    n_outside = len(special) + 1
    cells += columns * room - 1
    outside = places[is_outside]
    own_cells = special.numbers(raw.take(outside)) % n_outside
    cells[is_outside] = n_inside + outside // rows.n_rows * n_outside + own_cells
    sums = rows.by_cell(cells, n_inside + n_columns * n_outside, order)

    values = np.full((n_columns, room), np.nan)
    values[np.arange(room) < lengths[:, None]] = ascending[is_new]
    by_value = sums[:n_inside].reshape(n_columns, room, -1)
    by_other_bin = sums[n_inside:].reshape(n_columns, n_outside, -1).copy()
    return ValueSums(values, by_value, lengths, by_other_bin)


def add_sums(parts: Sequence[ValueSums]) -> ValueSums:
    """Return one column's sums over all the parts' rows together."""
    values = np.unique(np.concatenate([part.first[0] for part in parts]))
    width = parts[0].sums.shape[2]
    require_room(len(values), width, "classes")
    sums = np.zeros((len(values), width))
    for own_values, own_sums in (part.first for part in parts):
        sums[values.searchsorted(own_values)] += own_sums
    return ValueSums.of_one(values, sums, np.sum([part.outside for part in parts], axis=0))


def require_finite(values: Floats) -> None:
    if np.isinf(values).any():
        raise InputError("it has an infinite value; make that value missing, or finite")


def require_room(n_values: int, width: int, what: str) -> None:
    if n_values * width > MAX_TABLE_CELLS:
        raise InputError(
            f"{n_values:,} distinct values times {width:,} {what} is past the limit of "
            f"{MAX_TABLE_CELLS:,}; round the values with resolution=, or use fewer {what}"
        )
