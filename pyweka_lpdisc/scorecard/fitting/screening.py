"""What each attribute shows alone, so that a reviewer can judge those that were left out too."""

from collections.abc import Mapping

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.progress import ignore_progress
from pyweka_lpdisc.scorecard.card import Screened
from pyweka_lpdisc.scorecard.fitting.cell_numbers import CellNumbers
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.tables import strength_of
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.grouping import find_groups
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.sums import RowTerms, ValueSums
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset

_INTERVALS = 10
# With more labels than this, chance differences between their rates would pass for information.
_MOST_LABELS = 30
_DIGITS = 6


def screen(
    data: Dataset, cells: Mapping[str, Cells], target: Target, objective: str
) -> dict[str, Screened]:
    """Return what each attribute shows alone, and the one that is most like it.

    Attributes are alike if their bins' weights of evidence, or their means, correlate.
    """
    if not cells:
        return {}
    numbers = CellNumbers(data, {name: fine.binning for name, fine in cells.items()})
    terms = RowTerms.of(target, data.classes, data.weights)
    strengths = []
    standardized = {}
    for name, fine in cells.items():
        by_cell = terms.by_cell(numbers.of(name)[terms.used], len(fine.rows))
        bins = _plain_bins(fine, by_cell, target, objective)
        sums = np.zeros((bins.max() + 1, target.width))
        np.add.at(sums, bins, by_cell)
        strengths.append(strength_of(target, sums))
        values = _evidence(target, sums)[bins]
        standardized[name] = numbers.standardized(name, values, data.row_weights)

    # Rounding keeps the order of the rows from breaking a tie.
    likeness = np.abs(numbers.correlations(standardized, data.row_weights)).round(_DIGITS)
    np.fill_diagonal(likeness, 0)
    names = list(cells)
    screened = {}
    for name, strength, row in zip(names, strengths, likeness, strict=True):
        if row.any():
            screened[name] = Screened(strength, names[row.argmax()], float(row.max()))
        else:
            screened[name] = Screened(strength, None, None)
    return screened


def _plain_bins(cells: Cells, sums: Floats, target: Target, objective: str) -> Ints:
    """Return each cell's bin: about a tenth of the rows, or a label, or a group of many labels."""
    rows = cells.rows[: cells.n_ordinary]
    if cells.levels is None and np.count_nonzero(rows) > _MOST_LABELS:
        keys = _groups(sums[: len(rows)], target, objective)
    elif cells.levels is not None and np.count_nonzero(rows) > _INTERVALS:
        keys = ((rows.cumsum() - rows / 2) / rows.sum() * _INTERVALS).astype(np.int64)
    else:
        keys = np.arange(len(rows))
    ordinary = np.unique(keys, return_inverse=True)[1]
    outside = ordinary.max() + 1 + np.arange(len(cells.rows) - len(rows))
    return np.append(ordinary, outside)


def _groups(sums: Floats, target: Target, objective: str) -> Ints:
    """Return the groups of labels that the discretizer would find."""
    filled = np.flatnonzero(target.weight(sums))
    numbers = filled.astype(np.float64)
    by_label = ValueSums.of_one(numbers, sums[filled], np.zeros((1, 1, target.width)))
    best = find_groups(
        by_label,
        len(sums),
        target,
        OBJECTIVES[objective],
        Constraints(),
        "network",
        ignore_progress,
    )
    return np.array(best.groups(best.auto_size))


def _evidence(target: Target, sums: Floats) -> Floats:
    if target.is_numeric:
        return np.nan_to_num(target.means(sums))
    return np.asarray(weights_of_evidence(sums[:, target.present])[0])
