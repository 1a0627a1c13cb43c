"""An attribute's fine cells, and the shapes that its effect may take over them."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.parts import column_sums
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Attribute
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.cuts import Cuts, interval_numbers
from pyweka_lpdisc.partition.sums import RowTerms
from pyweka_lpdisc.partition.targets import Target

_TAILS = np.array([0.004, 0.012, 0.988, 0.996])
_MOST_LABELS = 200


@dataclass(frozen=True)
class Cells:
    binning: Binning
    """The cells are its bins: the ordinary ones, then the special ones, then missing values."""
    constraints: Constraints
    rows: Floats
    """The weight of each cell."""
    levels: Floats | None
    """If the ordinary cells have an order, a typical value of each."""

    @property
    def n_ordinary(self) -> int:
        return self.binning.n_ordinary

    @property
    def is_fixed(self) -> bool:
        return self.constraints.size != "auto"

    def shapes(self, most_bends: int) -> dict[str, Floats]:
        """By kind, some columns over the cells. The effect is a weighted sum of all of them."""
        own, is_filled = slice(self.n_ordinary), self.rows > 0
        if is_filled.sum() < 2:
            return {}
        single = np.eye(len(self.rows))
        found = {"outside": single[:, own.stop :].compress(is_filled[own.stop :], axis=1)}
        if np.count_nonzero(is_filled[own]) > 1:
            shares = self.rows[own] / self.rows[own].sum()
            if self.levels is None:
                inside = {"labels": single[own, own].compress(is_filled[own], axis=1)}
            else:
                inside = _curves(shares, self.levels, most_bends)
            for kind, columns in inside.items():
                found[kind] = single[:, own] @ (columns - shares @ columns)
        return {kind: columns for kind, columns in found.items() if columns.size}


def _curves(shares: Floats, levels: Floats, most_bends: int) -> dict[str, Floats]:
    """A line in the rank and one in the value, and the main components of a random walk."""
    ranks, n_cells = shares.cumsum() - shares / 2, len(shares)
    lines = np.column_stack([ranks, levels / (np.abs(levels).max() or 1)])
    lines -= shares @ lines
    lines /= np.maximum(np.sqrt(shares @ lines**2), 1e-150)
    walk = np.tri(n_cells, n_cells - 1, -1) * np.sqrt(np.diff(ranks) / 2 + 1 / (2 * (n_cells - 1)))
    walk -= shares @ walk
    if n_cells - 1 > most_bends:
        walk = walk @ np.linalg.eigh((walk.T * shares) @ walk)[1][:, -most_bends:]
    return {"line": lines, "walk": walk}


def find_cells(
    data: Dataset,
    attribute: Attribute,
    own: Constraints,
    target: Target,
    rows: RowTerms,
    n_quantiles: int,
) -> Cells:
    by_value = column_sums(data, [attribute.name], rows, own)
    values, sums = by_value.first
    weights = target.weight(sums)
    if attribute.labels:
        groups = _label_cells(attribute, own, values.astype(np.int64), weights)
        binning = Binning(attribute, (), tuple(groups.tolist()), own.special, True)
        cells = groups[values.astype(np.int64)]
    else:
        cuts = own.forced if own.size != "auto" else _cuts(values, sums, target, own, n_quantiles)
        binning = Binning(attribute, cuts, (), own.special, True)
        cells = interval_numbers(values, cuts)
    held = np.bincount(cells, weights, binning.n_ordinary).astype(np.float64)
    levels = None
    if not attribute.labels or (_keeps_order(attribute) and own.size == "auto"):
        levels = np.bincount(cells, values * (weights / held[cells]), len(held)).astype(np.float64)
        if held.any():  # a cell without rows gets a value between its neighbours'
            levels = np.interp(np.arange(len(held)), np.flatnonzero(held), levels[held > 0])
    return Cells(binning, own, np.append(held, target.weight(by_value.outside[0])), levels)


def _keeps_order(attribute: Attribute) -> bool:
    return attribute.is_ordered and len(attribute.labels) <= _MOST_LABELS


def _cuts(values: Floats, sums: Floats, target: Target, own: Constraints, n_quantiles: int) -> Cuts:
    """A cell for each value if they are few, and otherwise for each quantile and for the tails."""
    if len(values) <= n_quantiles:
        below = np.arange(len(values) - 1)
    else:
        weights = target.weight(sums)
        shares = weights.cumsum() / weights.sum()
        wanted = np.append(np.arange(1, n_quantiles) / n_quantiles, _TAILS) - 1e-9
        # A value that many rows share takes several quantiles, and is set apart on both sides.
        reached = shares.searchsorted(wanted)
        heavy = np.flatnonzero(weights >= weights.sum() / n_quantiles * (1 + 1e-9))
        below = np.union1d(reached, heavy - 1)
        below = below[(below >= 0) & (below < len(values) - 1)]
        below = _with_sharp_edge(below, sums, target) if len(below) else below
    below = np.setdiff1d(below, values.searchsorted(own.forced, "right") - 1)
    return tuple(sorted({*own.forced, *map(own.cut_between, values[below], values[below + 1])}))


def _with_sharp_edge(below: Ints, sums: Floats, target: Target) -> Ints:
    """A threshold in the data seldom lies on a quantile, so look around the best of them."""
    running = sums.cumsum(axis=0)

    def nats(places: Ints) -> Floats:
        return target.nats(np.stack([running[places], running[-1] - running[places]], axis=1))

    best = int((on_grid := nats(below)).argmin())
    near = np.arange(below[max(0, best - 1)], below[min(best + 1, len(below) - 1)] + 1)
    gains = on_grid[best] - nats(near)
    is_sharp = gains.max() > np.log(max(2, float(target.weight(running[-1]))))
    return np.union1d(below, near[[gains.argmax()]]) if is_sharp else below


def _label_cells(attribute: Attribute, own: Constraints, seen: Ints, weights: Floats) -> Ints:
    """Each label's cell. Rare labels share one, as a column of identifiers then does."""
    labels = np.arange(len(attribute.labels))
    special = own.special.numbers(labels)
    if own.size != "auto" or _keeps_order(attribute):
        keys = np.array(own.label_keys)
    else:
        rows, least = np.bincount(seen, weights, len(labels)), own.min_label_size or 0
        crowded_out = np.sort(np.append(rows, np.zeros(_MOST_LABELS + 1)))[-_MOST_LABELS - 1]
        least = least * rows.sum() if least < 1 else least
        lone = 1 if weights.min(initial=1) >= 1 else 0
        is_rare = (rows < least) | (rows <= max(crowded_out, lone))
        by_text = np.argsort(np.argsort(np.array(attribute.labels, dtype=object)))
        keys = np.where(is_rare, -1, by_text)
    distinct = np.unique(keys[special < 0])
    return np.where(special < 0, distinct.searchsorted(keys), len(distinct) + special)
