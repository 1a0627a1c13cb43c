"""What the fit makes of one attribute: its bins and their points, or why it is left out."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.scorecard.fitting.cells import Cells

REVERSED = "it runs against its own rates"
NO_ROOM = "the card is full, and others add more"


@dataclass(frozen=True)
class Steps:
    binning: Binning
    points: Floats
    bins: Ints
    """By cell."""
    left_out_because: str = ""


def kept_steps(steps: dict[str, Steps]) -> dict[str, Steps]:
    return {name: stepped for name, stepped in steps.items() if not stepped.left_out_because}


def why_flat(cells: Cells) -> str:
    if np.count_nonzero(cells.rows) > 1:
        return "it earns nothing"
    n_labels = len(cells.binning.groups)
    if n_labels > 2 and cells.rows[0] < 2 * n_labels:
        return "its labels hardly repeat"
    return "it has one value"


def merged(cells: Cells, points: Floats) -> Steps:
    """Return the bins that the cells' points make.

    Neighbours with equal points become one, unless the user parted them.
    """
    fine = cells.binning
    n_ordinary = cells.n_ordinary
    ordinary = points[:n_ordinary]
    if cells.is_fixed:
        return Steps(fine, points, np.arange(len(points)))
    if cells.levels is None:
        distinct, ordinary_bins = np.unique(-ordinary, return_inverse=True)
        ordinary = -distinct + 0.0
    else:
        is_cut = np.diff(ordinary) != 0
        if fine.cuts:
            is_cut |= np.isin(fine.cuts, cells.constraints.forced)
        ordinary_bins = np.append(0, is_cut.cumsum())
        ordinary = ordinary[np.append(True, is_cut)]
        fine = replace(fine, cuts=tuple(compress(fine.cuts, is_cut)))
    bin_of_cell = np.append(ordinary_bins, len(ordinary) + np.arange(len(points) - n_ordinary))
    if fine.groups:
        groups = tuple(bin_of_cell[list(fine.groups)].tolist())
    else:
        groups = ()
    points = np.append(ordinary, points[n_ordinary:])
    return Steps(replace(fine, groups=groups), points, bin_of_cell)
