"""The classic discretizers, each by its own paper's rule. They are greedy, and not optimal."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.solver.constraints import TIE_SHARE, Constraints
from pyweka_lpdisc.solver.cuts import Cuts, cut_between
from pyweka_lpdisc.solver.kernels import merging
from pyweka_lpdisc.solver.network import find_positions
from pyweka_lpdisc.solver.sums import RowTerms, sum_values
from pyweka_lpdisc.solver.targets import Classes

_WEKA_BINS = 10


def supervised_cuts(method: str, values: Floats, rows: RowTerms, target: Classes) -> Cuts:
    sums = sum_values(values[None], rows, Constraints())
    # CAIM may have to cut where nothing is gained, and so inside a run of one class.
    positions = find_positions(sums, target, Constraints(), merge_runs=method != "caim")
    cumulative = positions.cumulative.compress(positions.cumulative[-1] > 0, axis=1)
    if cumulative.shape[1] < 2:
        return ()
    offsets = positions.offsets[_SUPERVISED[method](cumulative)[1:-1]]
    distinct = sums.first[0]
    return tuple(map(cut_between, distinct[offsets - 1], distinct[offsets]))


def _caim(cumulative: Floats) -> Ints:
    def term(counts: Floats) -> Floats:
        return np.asarray(counts.max(axis=0) ** 2 / counts.sum(axis=0))

    return _split(cumulative, term, 0, fewest=cumulative.shape[1])


def _ameva(cumulative: Floats) -> Ints:
    """Return the positions of Ameva's cuts.

    Chi-square is the number of rows times (the sum of these terms less 1).
    """

    def term(counts: Floats) -> Floats:
        return np.asarray((counts**2 / cumulative[-1][:, None]).sum(axis=0) / counts.sum(axis=0))

    return _split(cumulative, term, 1, fewest=1)


def _split(cumulative: Floats, term: Callable[[Floats], Floats], less: int, fewest: int) -> Ints:
    """Add the best cut while (the sum of the intervals' terms - `less`) / their number rises."""
    below = np.ascontiguousarray(cumulative.T)
    last = len(cumulative) - 1
    gains = np.full(last + 1, -np.inf)
    bounds = [0, last]
    total = term(below[:, -1:])[0]

    def offer(start: int, end: int) -> None:
        inside = below[:, start + 1 : end]
        apart = term(inside - below[:, [start]]) + term(below[:, [end]] - inside)
        gains[start + 1 : end] = apart - term(below[:, [end]] - below[:, [start]])

    offer(0, last)
    while (best := gains.max()) > -np.inf:
        size = len(bounds) - 1
        tie = TIE_SHARE * (total + best)
        if size >= fewest and (total + best - less) / (size + 1) <= (total - less) / size + tie:
            break
        cut = int((gains >= best - tie).argmax())
        at = int(np.searchsorted(bounds, cut))
        bounds.insert(at, cut)
        total = total + best
        gains[cut] = -np.inf
        offer(bounds[at - 1], cut)
        offer(cut, bounds[at + 1])
    return np.array(bounds)


def _chimerge(cumulative: Floats) -> Ints:
    from scipy.special import chdtri

    return merging.merged(cumulative, merging.CHIMERGE, chdtri(cumulative.shape[1] - 1, 0.05))


_SUPERVISED: dict[str, Callable[[Floats], Ints]] = {
    "caim": _caim,
    "ameva": _ameva,
    "chimerge": _chimerge,
    "fusinter": partial(merging.merged, rule=merging.FUSINTER, limit=0),
}


def unsupervised_cuts(method: str, values: Floats, weights: Floats) -> Cuts:
    """Return the cuts of Weka's filter, to the last bit.

    Like it, they count rows that have no class.
    """
    is_known = ~np.isnan(values)
    distinct, places = np.unique(values[is_known], return_inverse=True)
    if len(distinct) < 2:
        return ()
    if method == "equal_width":
        width = (distinct[-1] - distinct[0]) / _WEKA_BINS
        cuts = distinct[0] + width * np.arange(1, _WEKA_BINS)
    else:
        held = np.bincount(places, weights[is_known])
        n_bins = int(math.sqrt(held.sum())) if method == "pkid" else _WEKA_BINS
        lower = np.array(_equal_shares(held.tolist(), n_bins), dtype=np.int64)
        cuts = (distinct[lower] + distinct[lower + 1]) / 2
    return tuple(np.unique(cuts).tolist())


def _equal_shares(held: list[float], n_bins: int) -> list[int]:
    """Return the values after which to cut.

    Each bin aims at an even share of the weight that is left.
    """
    cuts: list[int] = []
    left = sum(held)
    filled = 0.0
    for at, weight in enumerate(held[:-1]):
        if len(cuts) >= n_bins - 1:
            break
        share = left / (n_bins - len(cuts))
        before = filled
        filled = filled + weight
        if filled >= share:
            is_nearer_before = before > 0 and share - before < filled - share
            cuts.append(at - is_nearer_before)
            if is_nearer_before:
                left = left - before
                filled = weight
            else:
                left = left - filled
                filled = 0.0
    if len(cuts) < n_bins - 1 and filled > 0:
        cuts.append(len(held) - 2)
    return cuts
