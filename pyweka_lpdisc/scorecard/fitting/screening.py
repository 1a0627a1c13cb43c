"""What each attribute shows alone, so that a reviewer can judge those that were left out too."""

from collections.abc import Mapping

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.scorecard.card import Screened
from pyweka_lpdisc.scorecard.fitting.cell_numbers import CellNumbers
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.tables import strength_of
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset

_INTERVALS = 10
# The rate of a rarer label is mostly chance, which would pass for information.
_LEAST_SHARE = 0.02
_DIGITS = 6


def screen(data: Dataset, cells: Mapping[str, Cells], target: Target) -> dict[str, Screened]:
    """Attributes are alike if their bins' weights of evidence, or their means, correlate."""
    if not cells:
        return {}
    numbers = CellNumbers(data, {name: fine.binning for name, fine in cells.items()})
    terms = RowTerms.of(target, data.classes, data.weights)
    strengths = []
    standardized = {}
    for name, fine in cells.items():
        bins = _plain_bins(fine)
        sums = terms.by_cell(bins[numbers.of(name)][terms.used], bins.max() + 1)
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


def _plain_bins(cells: Cells) -> Ints:
    """Each cell's bin, found without the target: about a tenth of the rows, or a common label."""
    rows = cells.rows[: cells.n_ordinary]
    shares = rows / (rows.sum() or 1)
    if len(rows) <= _INTERVALS:
        keys = np.arange(len(rows))
    elif cells.levels is None:
        keys = np.where(shares < _LEAST_SHARE, -1, np.arange(len(rows)))
    else:
        keys = ((shares.cumsum() - shares / 2) * _INTERVALS).astype(np.int64)
    ordinary = np.unique(keys, return_inverse=True)[1]
    outside = ordinary.max() + 1 + np.arange(len(cells.rows) - len(rows))
    return np.append(ordinary, outside)


def _evidence(target: Target, sums: Floats) -> Floats:
    if target.is_numeric:
        return np.nan_to_num(target.means(sums))
    return np.asarray(weights_of_evidence(sums[:, target.present])[0])
