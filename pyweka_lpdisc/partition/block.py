"""Many short columns, counted, solved and scored side by side.

A call to NumPy costs more than the arithmetic of a short column, so here each call serves them all.
The result is that of `problem.py` on each column, where the only constraint is a minimum size.
"""

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition import solvers
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.measures import modl_scores
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.positions import TIE_SHARE, Stack
from pyweka_lpdisc.progress import Advance


def solve_block(
    block: Floats,
    rows: Floats,
    objective: Objective,
    largest: int,
    constraints: Constraints,
    advance: Advance,
) -> list[Optima | None]:
    """`block` is by column and row, and `rows` holds each row's weight by class and row.

    A column that is empty, has an infinite value or cannot meet the constraints gives None.
    """
    order = block.argsort(
        axis=1, kind=None if rows.max() == 1 == rows[rows > 0].min() else "stable"
    )
    values, columns = np.take_along_axis(block, order, axis=1), np.arange(len(block))[:, None]
    below = np.zeros((len(rows), len(block), block.shape[1] + 1))
    rows.take(order, axis=1).cumsum(axis=2, out=below[:, :, 1:])
    known = np.count_nonzero(values == values, axis=1)
    offsets, last = _offsets(values, known, below, objective.concave and not constraints.min_size)
    cumulative = below[:, columns, offsets]
    stack = _stack(cumulative, last, constraints, bool((rows == np.floor(rows)).all()))
    paths = solvers.solve_stack(stack, objective, min(largest, max(1, last.max())), advance)

    n_sizes = np.count_nonzero(paths[:, :, 0] == 0, axis=1) * ~np.isinf(values).any(axis=1)
    tables = np.diff(np.moveaxis(cumulative, 0, 2)[columns[:, :, None], paths], axis=2).clip(0)
    places = offsets[columns[:, :, None], paths[:, :, 1:-1], None] + [-1, 0]
    neighbours = values[columns[:, :, None, None], places.clip(0, block.shape[1] - 1)]
    missing = (below[:, :, -1] - cumulative[:, :, -1]).T[:, None]
    modl = modl_scores(tables, range(1, paths.shape[1] + 1)).tolist()
    return [
        Optima(
            [*range(1, n + 1)],
            tables[at, :n],
            neighbours[at, :n],
            missing[at],
            constraints,
            modl=modl[at][:n],
        )
        if n
        else None
        for at, n in enumerate(n_sizes.tolist())
    ]


def _offsets(values: Floats, known: Ints, below: Floats, merge_runs: bool) -> tuple[Ints, Ints]:
    """By column, the number of rows below each position, padded with the last; and m."""
    n_columns, n_rows = values.shape
    is_position = np.zeros((n_columns, n_rows + 1), dtype=bool)
    np.less(values[:, :-1], values[:, 1:], out=is_position[:, 1:-1])
    is_position[:, 0] = is_position[np.arange(n_columns), known] = True
    column, offset = is_position.nonzero()
    if merge_runs:  # drop a position if the values on both sides of it hold just one class
        sums = below[:, column, offset]
        kept = (offset == 0) | (offset == known[column])
        kept[1:-1] |= np.count_nonzero(sums[:, 2:] > sums[:, :-2], axis=0) != 1
        column, offset = column[kept], offset[kept]
    lengths = np.bincount(column, minlength=n_columns)
    offsets = known[:, None].repeat(max(2, lengths.max()), axis=1)
    offsets[np.arange(offsets.shape[1]) < lengths[:, None]] = offset
    return offsets, lengths - 1


def _stack(cumulative: Floats, last: Ints, constraints: Constraints, whole: bool) -> Stack:
    below = cumulative.sum(axis=0)
    total, places = below[:, -1], np.arange(below.shape[1])
    last_start = np.where(places <= last[:, None], places - 1, -1)
    if constraints.min_size:
        highest = below - np.reshape(constraints.least_weight(total) - TIE_SHARE * total, (-1, 1))
        filled = [
            own.searchsorted(each, "right") - 1 for own, each in zip(below, highest, strict=True)
        ]
        last_start = np.minimum(last_start, filled)
    whole = whole and bool(total.max() < 2**52)
    return Stack(cumulative.transpose(0, 2, 1), last_start.T, last, total, whole)
