"""Each attribute's fine cells, and the shapes that its effect may take over them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.bins.attribute_options import constraints_by_name
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import column_sums
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.options import ALL_OTHERS, Settings
from pyweka_lpdisc.scorecard.fitting.heaps import find_heaps, find_outliers
from pyweka_lpdisc.scorecard.options import BIN_OPTIONS
from pyweka_lpdisc.solver.constraints import Constraints, SpecialBins
from pyweka_lpdisc.solver.cuts import Cuts, interval_numbers
from pyweka_lpdisc.solver.grouping import FEWEST_UNLISTED
from pyweka_lpdisc.solver.sums import RowTerms, ValueSums
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.times import value_text

_QUANTILES = 24
_FEWEST_QUANTILES = 6
_QUANTILES_IN_ALL = 2_400

_TAILS = np.array([0.004, 0.012, 0.988, 0.996])
# More labels than this are fitted by other means, to the same end.
_MANY_LABELS = 200
# Each label's effect is shrunk by how few rows it has, so only the very rare ones are pooled.
_RARE_ROWS = 5


@dataclass(frozen=True)
class Cells:
    binning: Binning
    """The cells are its bins: the ordinary ones, then the special ones, then missing values."""
    constraints: Constraints
    rows: Floats
    """The weight of each cell."""
    levels: Floats | None
    """If the ordinary cells have an order, a typical value of each."""
    outliers: tuple[int, ...] = ()
    """Small cells whose rate is so clearly their own that each may be a bin."""

    @property
    def n_ordinary(self) -> int:
        return self.binning.n_ordinary

    @property
    def is_fixed(self) -> bool:
        return self.constraints.size != "auto"

    @property
    def is_stated(self) -> bool:
        """Whether the user has asked for some of its bins, so that it must be on the card."""
        return self.is_fixed or bool(self.constraints.forced)

    @property
    def has_many_labels(self) -> bool:
        return self.levels is None and self.n_ordinary > _MANY_LABELS

    def shapes(self, most_bends: int) -> dict[str, Floats]:
        """Return some columns over the cells, by kind.

        The effect is a weighted sum of all of them.
        """
        ordinary = slice(self.n_ordinary)
        is_filled = self.rows > 0
        if is_filled.sum() < 2:
            return {}
        single = np.eye(len(self.rows))
        blocks = {
            "outside": single[:, ordinary.stop :].compress(is_filled[ordinary.stop :], axis=1)
        }
        if np.count_nonzero(is_filled[ordinary]) > 1:
            shares = self.rows[ordinary] / self.rows[ordinary].sum()
            if self.levels is None:
                inside = {
                    "labels": single[ordinary, ordinary].compress(is_filled[ordinary], axis=1)
                }
            else:
                inside = _curves(shares, self.levels, most_bends)
            for kind, columns in inside.items():
                blocks[kind] = single[:, ordinary] @ (columns - shares @ columns)
        return {kind: columns for kind, columns in blocks.items() if columns.size}


def table_cells(
    data: Dataset, settings: Settings, target: Target
) -> tuple[dict[str, Cells], dict[str, Cells]]:
    """Return the fine cells of all attributes, and the bins that `fixed_bins` gives, as cells."""
    stated = constraints_by_name(settings, data.header)
    unfixed = constraints_by_name(replace(settings, fixed_bins=None), data.header)
    terms = RowTerms.of(target, data.classes, data.weights)
    share = _QUANTILES_IN_ALL // max(1, len(unfixed))
    n_quantiles = min(_QUANTILES, max(_FEWEST_QUANTILES, share))
    free = {}
    fixed = {}
    for name, wanted in unfixed.items():
        attribute = data.header.by_name[name]
        has_heaps = _may_have_heaps(settings, name)
        with about(f"attribute {name!r}"):
            by_value = column_sums(data, [name], terms, replace(wanted, step=None))
            heaps = _heaps(attribute, wanted, by_value, target) if has_heaps else []
            constraints = _with_heaps(wanted, attribute, heaps, by_value)
            if constraints is wanted and constraints.step is None:
                sums = by_value
            else:
                sums = None
            free[name] = find_cells(data, attribute, constraints, target, terms, n_quantiles, sums)
            if has_heaps and constraints.min_size == BIN_OPTIONS["min_interval_size"].default:
                free[name] = _with_outliers(free[name], by_value, target)
            if stated[name].size != "auto":
                constraints = _with_heaps(stated[name], attribute, heaps, by_value)
                # The trend holds in fixed bins too.
                constraints = replace(constraints, trend=wanted.trend)
                fixed[name] = find_cells(data, attribute, constraints, target, terms, n_quantiles)
    return free, fixed


def _may_have_heaps(settings: Settings, name: str) -> bool:
    """Return whether to look for heaps in this attribute.

    An empty list of special values says that there are to be none.
    """
    special = settings.special_values
    if isinstance(special, Mapping):
        special = special.get(name, special.get(ALL_OTHERS))
    return not (isinstance(special, list | tuple) and not special)


def _heaps(
    attribute: Attribute, constraints: Constraints, by_value: ValueSums, target: Target
) -> list[float]:
    if attribute.labels:
        return []
    values, sums = by_value.first
    return list(
        find_heaps(values, sums, target, constraints.least_weight(target.weight(sums).sum()))
    )


def _with_heaps(
    constraints: Constraints, attribute: Attribute, heaps: list[float], by_value: ValueSums
) -> Constraints:
    """Return the constraints with a special bin for each heap.

    A heap gets none if the user's own cuts have set it apart already.
    """
    if not heaps:
        return constraints
    shared = interval_numbers(np.setdiff1d(by_value.first[0], heaps), constraints.forced)
    heaps = list(
        compress(heaps, np.isin(interval_numbers(np.array(heaps), constraints.forced), shared))
    )
    names = (f"Special {value_text(value, attribute)}" for value in heaps)
    members = ((float(value),) for value in heaps)
    special = SpecialBins(
        (*constraints.special.names, *names), (*constraints.special.members, *members)
    )
    return replace(constraints, special=special)


def _with_outliers(cells: Cells, by_value: ValueSums, target: Target) -> Cells:
    values, sums = by_value.first
    if cells.levels is not None and len(values) != 2:
        return cells
    places = find_outliers(sums, target, cells.constraints.least_weight(target.weight(sums).sum()))
    column: Values = values[places]
    if cells.binning.groups:
        column = column.astype(np.int64)
    return replace(cells, outliers=tuple(cells.binning.numbers(column).tolist()))


def _curves(shares: Floats, levels: Floats, most_bends: int) -> dict[str, Floats]:
    """Return a line in the rank and one in the value, and the main components of a random walk."""
    ranks = shares.cumsum() - shares / 2
    n_cells = len(shares)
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
    constraints: Constraints,
    target: Target,
    rows: RowTerms,
    n_quantiles: int,
    by_value: ValueSums | None = None,
) -> Cells:
    """Return the fine cells of one attribute.

    `by_value` is what `column_sums` gives, if it was asked already.
    """
    by_value = by_value or column_sums(data, [attribute.name], rows, constraints)
    values, sums = by_value.first
    weights = target.weight(sums)
    if attribute.labels:
        if constraints.size != "auto":
            keys = np.array(constraints.label_keys)
            pooled = constraints.pooled
        elif attribute.is_ordered:
            keys = np.arange(len(attribute.labels))
            pooled = ()
            if len(keys) > _MANY_LABELS:
                cuts = _cuts(values, sums, target, constraints, _MANY_LABELS)
                keys = interval_numbers(keys.astype(np.float64), cuts)
        else:
            keys, pooled = _label_keys(attribute, constraints, values.astype(np.int64), weights)
        groups = _label_cells(keys, constraints)
        binning = Binning(
            attribute, (), tuple(groups.tolist()), constraints.special, True, pooled=pooled
        )
        cells = groups[values.astype(np.int64)]
    else:
        if constraints.size != "auto":
            cuts = constraints.forced
        else:
            cuts = _cuts(values, sums, target, constraints, n_quantiles)
        binning = Binning(attribute, cuts, (), constraints.special, True)
        cells = interval_numbers(values, cuts)
    held = np.bincount(cells, weights, binning.n_ordinary).astype(np.float64)
    levels = None
    if not attribute.labels or (attribute.is_ordered and constraints.size == "auto"):
        levels = np.bincount(cells, values * (weights / held[cells]), len(held)).astype(np.float64)
        if held.any():  # A cell without rows gets a value between its neighbours'.
            levels = np.interp(np.arange(len(held)), np.flatnonzero(held), levels[held > 0])
    return Cells(binning, constraints, np.append(held, target.weight(by_value.outside[0])), levels)


def _cuts(
    values: Floats, sums: Floats, target: Target, constraints: Constraints, n_quantiles: int
) -> Cuts:
    """Return cuts between all values if they are few, or else at quantiles and in the tails."""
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
        if len(below):
            below = _with_sharp_edge(below, sums, target)
    below = np.setdiff1d(below, values.searchsorted(constraints.forced, "right") - 1)
    return tuple(
        sorted(
            {*constraints.forced, *map(constraints.cut_between, values[below], values[below + 1])}
        )
    )


def _with_sharp_edge(below: Ints, sums: Floats, target: Target) -> Ints:
    """Return the cells' edges, with one more where the target changes most.

    A threshold in the data seldom lies on a quantile, so look around the best of them.
    """
    running = sums.cumsum(axis=0)

    def nats(places: Ints) -> Floats:
        return target.nats(np.stack([running[places], running[-1] - running[places]], axis=1))

    on_grid = nats(below)
    best = int(on_grid.argmin())
    near = np.arange(below[max(0, best - 1)], below[min(best + 1, len(below) - 1)] + 1)
    gains = on_grid[best] - nats(near)
    is_sharp = gains.max() > np.log(max(2, float(target.weight(running[-1]))))
    if is_sharp:
        return np.union1d(below, near[[gains.argmax()]])
    return below


def _label_keys(
    attribute: Attribute, constraints: Constraints, seen: Ints, weights: Floats
) -> tuple[Ints, tuple[int, ...]]:
    """Return a key for each label, which rare ones share, and any rare ones that are not listed."""
    rows = np.bincount(seen, weights, len(attribute.labels))
    least = constraints.min_label_size
    if least is None:
        if (weights < _RARE_ROWS).sum() >= FEWEST_UNLISTED:
            least = _RARE_ROWS
        else:
            least = 0
    if least < 1:
        least = least * rows.sum()
    lone = 1 if weights.min(initial=1) >= 1 else 0
    is_rare = (rows < least) | (rows <= lone)
    by_text = np.argsort(np.argsort(np.array(attribute.labels, dtype=object)))
    is_ordinary = constraints.special.numbers(np.arange(len(rows))) < 0
    is_unlisted = (weights < least).sum() >= FEWEST_UNLISTED
    pooled = np.flatnonzero(is_rare & is_ordinary & is_unlisted)
    return np.where(is_rare, -1, by_text), tuple(pooled.tolist())


def _label_cells(keys: Ints, constraints: Constraints) -> Ints:
    special = constraints.special.numbers(np.arange(len(keys)))
    distinct = np.unique(keys[special < 0])
    return np.where(special < 0, distinct.searchsorted(keys), len(distinct) + special)
