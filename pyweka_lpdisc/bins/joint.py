"""The `joint` size rule: all sizes together, by how well naive Bayes predicts held-out rows.

The inner folds are stratified, and depend on the rows but not on their order. docs/method.md gives
the steps.
"""

import math
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.table_optima import TableOptima, solve_table
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.measures import entropy_cost
from pyweka_lpdisc.solver.optima import Optima, first_lowest, midpoints
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute

_PASSES = 3
_PRICE_OF_AN_INTERVAL = 0.1
_TIE = 1e-9
_CELLS_AT_ONCE = 200_000

N_FOLDS = 5
_MOST_SCORED_ROWS = 10_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Folds:
    rows: Dataset
    classes: Ints
    """The numbers of those that occur."""
    training_weights: Floats
    """By fold and row."""
    held_out: Dataset
    """The rows that are scored: those of every fold in turn, or an even sample of them."""
    fold_of_row: Ints

    @classmethod
    def of(cls, rows: Dataset, classes: Ints) -> Self:
        held = [_held_weights(rows, fold) for fold in range(N_FOLDS)]
        tests = [np.flatnonzero(weights) for weights in held]
        tests = [test[:: max(1, -(-len(test) * N_FOLDS // _MOST_SCORED_ROWS))] for test in tests]
        weights = np.concatenate(
            [fold_weights[test] for fold_weights, test in zip(held, tests, strict=True)]
        )
        held_out = replace(rows.take(np.concatenate(tests)), weights=weights)
        fold_of_row = np.arange(N_FOLDS).repeat([len(test) for test in tests])
        return cls(rows, classes, rows.row_weights - held, held_out, fold_of_row)

    def training_rows(self, fold: int) -> Dataset:
        if self.rows.weights is None:
            return self.rows.take(np.flatnonzero(self.training_weights[fold]))
        return replace(self.rows, weights=self.training_weights[fold])


@dataclass(frozen=True)
class Likelihoods:
    """The class likelihoods of one attribute's rows, for every size.

    Rows that no fold or size tells apart share a piece, so nothing is sizes times rows.
    """

    pieces: Ints
    """By row."""
    bins: Ints
    """By size and piece, a column of `likelihoods`."""
    likelihoods: Floats
    """By class and bin: (n[j,s] + 1) / (n[s] + g)."""

    def of_sizes(self, places: slice) -> Floats:
        """Return the likelihoods at these sizes, by class, size and row."""
        return self.likelihoods.take(self.bins[places], axis=1).take(self.pieces, axis=2)


def joint_sizes(
    data: Dataset, settings: Settings, constraints: Mapping[str, Constraints]
) -> tuple[TableOptima, dict[str, int]]:
    """Return each attribute's optima on all the rows, and the size to take."""
    rows = in_fixed_order(data)
    with progress_bar("Choosing the sizes", (N_FOLDS + 2) * len(constraints)) as show:
        with_minimum = _with_minimum(constraints, float(rows.row_weights.sum()))
        solved = solve_table(data, settings, with_minimum, show=show)
        optima = solved.optima
        classes = solved.target.present
        options = {
            name: best.sizes
            if constraints[name].size == "joint"
            else [best.size_by(constraints[name].size)]
            for name, best in optima.items()
        }
        places = {
            name: _start(optima[name], len(classes)) if len(sizes) > 1 else 0
            for name, sizes in options.items()
        }
        if len(classes) > 1:
            _HeldOutBayes(rows, solved, constraints, options, show).improve(places, show)
    return solved, {name: sizes[places[name]] for name, sizes in options.items()}


def _with_minimum(
    constraints: Mapping[str, Constraints], weight: float, share_of_rows: float | None = None
) -> dict[str, Constraints]:
    """Return the constraints with the joint rule's minimum size.

    Only the user's own minimum size, on all the rows, is an error if it cannot be met.
    """

    @cache
    def changed(wanted: Constraints) -> Constraints:
        least = wanted.min_size
        if least is None and wanted.size == "joint":
            least = math.floor(math.sqrt(weight) + _TIE)
        elif not least or share_of_rows is None:
            return wanted
        elif least >= 1:
            least = max(1, least * share_of_rows)
        return replace(wanted, min_size=least, lenient=True, rough=share_of_rows is not None)

    return {name: changed(wanted) for name, wanted in constraints.items()}


def _start(optima: Optima, n_classes: int) -> int:
    sizes = np.array(optima.sizes)
    costs = entropy_cost(optima.tables[sizes - 1]).sum(axis=1)
    return int(first_lowest(costs + sizes * (n_classes - 1), _TIE))


class _HeldOutBayes:
    """Naive Bayes on the held-out rows of all the folds, for every size of every attribute."""

    def __init__(
        self,
        rows: Dataset,
        whole: TableOptima,
        constraints: Mapping[str, Constraints],
        options: Mapping[str, list[int]],
        show: Advance,
    ) -> None:
        folds = Folds.of(rows, np.array(whole.target.present))
        optima = []
        priors = []
        for fold in range(N_FOLDS):
            train = folds.training_rows(fold)
            weight = float(train.row_weights.sum())
            fold_constraints = _with_minimum(constraints, weight, weight / rows.row_weights.sum())
            optima.append(
                solve_table(train, whole.settings, fold_constraints, whole.target, show).optima
            )
            totals = np.bincount(train.classes, train.weights, whole.target.width)
            priors.append(np.log(totals[folds.classes] + 1))
        self._likelihoods: dict[str, Likelihoods] = {}
        for name in constraints:
            solved = [fold_optima.pop(name) for fold_optima in optima]
            self._likelihoods[name] = _binned_likelihoods(name, solved, options[name], folds)
        for attribute in rows.header.features:
            if attribute.kind == "nominal" and attribute.name not in constraints:
                self._likelihoods[attribute.name] = _nominal_likelihoods(attribute, folds)
        self._priors = np.transpose(priors)[:, folds.fold_of_row]
        self._truth = (folds.held_out.classes == folds.classes[:, None]).astype(np.float64)
        self._weights = folds.held_out.row_weights
        self._options = options

    def improve(self, places: dict[str, int], show: Advance) -> None:
        """Give each attribute in turn the size that scores best.

        `places` are indices into each attribute's sizes.
        """
        scores = self._priors + sum(
            self._log_likelihoods(name, places.get(name, 0)) for name in self._likelihoods
        )
        prices = {
            name: _PRICE_OF_AN_INTERVAL * np.array(sizes)
            for name, sizes in self._options.items()
            if len(sizes) > 1
        }
        unmoved = 0
        for name in [*prices] * _PASSES:
            others = scores - self._log_likelihoods(name, places[name])
            best = first_lowest(self._brier_scores(name, others) + prices[name], _TIE)
            unmoved += 1
            if best != places[name]:
                places[name] = best
                scores = others + self._log_likelihoods(name, best)
                unmoved = 1
            show(1 / _PASSES)
            if unmoved == len(prices):
                return

    def _log_likelihoods(self, name: str, place: int) -> Floats:
        return np.log(self._likelihoods[name].of_sizes(slice(place, place + 1))[:, 0])

    def _brier_scores(self, name: str, others: Floats) -> Floats:
        """Return the Brier score of each size of this attribute, with the others held."""
        odds = np.exp(others - others.max(axis=0))[:, None]
        scores = []
        step = max(1, _CELLS_AT_ONCE // odds.size)
        for first in range(0, len(self._options[name]), step):
            errors = self._likelihoods[name].of_sizes(slice(first, first + step))
            errors *= odds
            errors /= errors.sum(axis=0)
            errors -= self._truth[:, None]
            scores.append((np.square(errors, out=errors) @ self._weights).sum(axis=0))
        return np.concatenate(scores)


def in_fixed_order(data: Dataset) -> Dataset:
    """Return the rows that count, by class, and within it shuffled by a hash of their values."""
    by_text = np.argsort(np.argsort(np.array(data.header.class_attribute.labels, dtype=object)))
    order = np.lexsort([data.row_weights, _row_hashes(data), by_text[data.classes]])
    return data.take(order[((data.classes >= 0) & (data.row_weights > 0))[order]])


def _held_weights(rows: Dataset, fold: int) -> Floats:
    """Return the weight that each row has among those that a fold holds out.

    Rows are dealt in turn. Where weights are counts, a weight of 3 is dealt as three rows.
    """
    weights = rows.row_weights
    if (weights % 1).any() or weights.sum() >= 2**53:
        return np.where(np.arange(len(weights)) % N_FOLDS == fold, weights, 0)
    dealt = np.concatenate([[0], np.cumsum(weights)])
    return np.asarray(np.diff((dealt + N_FOLDS - 1 - fold) // N_FOLDS))


def _row_hashes(data: Dataset) -> NDArray[np.uint64]:
    hashes = np.zeros(data.n_rows, dtype=np.uint64)
    for attribute in data.header.features:
        column = data.columns[attribute.name]
        # Zero and NaN each have several bit patterns, of which one is taken.
        if attribute.kind == "numeric":
            hashes ^= np.where(column == column, column + 0.0, np.inf).view(np.uint64)
        elif attribute.kind == "nominal":
            # Labels are hashed by text, since their numbers may follow the row order.
            labels = (unicodedata.normalize("NFC", label) for label in attribute.labels)
            texts = [zlib.crc32(label.encode(errors="replace")) for label in labels]
            hashes ^= np.array([*texts, 0], dtype=np.uint64)[column]
        else:
            continue
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    return hashes


def _binned_likelihoods(
    name: str, optima: list[Optima], sizes: list[int], folds: Folds
) -> Likelihoods:
    """Return the likelihoods of an attribute that has bins.

    `optima` are of each fold's training rows.
    """
    constraints = optima[0].constraints
    missing_bin = constraints.missing_bin is True
    n_outside = len(constraints.special) + missing_bin
    cuts, tables, reached = _side_by_side(optima, sizes, n_outside)
    edges = np.array(sorted({*cuts.ravel().tolist(), np.inf}))
    column = folds.held_out.columns[name]
    silent = len(edges) + n_outside
    if optima[0].keys is None:
        pieces = edges.searchsorted(constraints.snap(column))
        missing = np.isnan(column)
    else:  # A label that the training rows lack has no effect.
        of_label = np.full((N_FOLDS, len(optima[0].keys) + 1), silent)
        for fold_pieces, best in zip(of_label, optima, strict=True):
            np.copyto(
                fold_pieces[:-1],
                edges.searchsorted(np.asarray(best.keys)),
                where=np.asarray(best.label_rows) > 0,
            )
        pieces = of_label[folds.fold_of_row, column]
        missing = column < 0
    for value, number in constraints.special.pairs:
        pieces[column == value] = len(edges) + number
    pieces[missing] = silent - missing_bin
    bins = np.empty((len(sizes), N_FOLDS, silent), dtype=np.int64)
    bins[:, :, : len(edges)] = _cuts_below(cuts, edges)
    bins[:, :, len(edges) :] = sizes[-1] + np.arange(n_outside)
    return _likelihoods(pieces, bins, tables, reached + n_outside, folds)


def _nominal_likelihoods(attribute: Attribute, folds: Folds) -> Likelihoods:
    rows = folds.rows
    width = len(attribute.labels)
    n_classes = len(rows.header.class_attribute.labels)
    cells = rows.columns[attribute.name] % (width + 1) * n_classes + rows.classes
    counts = [
        np.bincount(cells, weights, (width + 1) * n_classes) for weights in folds.training_weights
    ]
    tables = np.array(counts, dtype=np.float64).reshape(1, N_FOLDS, -1, n_classes)[:, :, :-1]
    pieces = folds.held_out.columns[attribute.name] % (width + 1)
    bins = np.tile(np.arange(width), (1, N_FOLDS, 1))
    return _likelihoods(pieces, bins, tables, tables.any(axis=3).sum(axis=2), folds)


def _side_by_side(
    optima: list[Optima], sizes: list[int], n_outside: int
) -> tuple[Floats, Floats, Ints]:
    """Return the padded cuts, the table and the size that was reached, by size and fold."""
    shape = (len(sizes), N_FOLDS)
    widest = sizes[-1]
    neighbours = np.zeros((*shape, widest - 1, 2))
    reached = np.empty(shape, dtype=np.int64)
    tables = np.zeros((*shape, widest + n_outside, optima[0].tables.shape[2]))
    for fold, best in enumerate(optima):
        possible = np.array(best.sizes)
        width = min(widest, best.tables.shape[1])
        reached[:, fold] = possible[possible[1:].searchsorted(sizes, side="right")]
        places = reached[:, fold] - 1
        neighbours[:, fold, : width - 1] = best.neighbours[places, : width - 1]
        tables[:, fold, :width] = best.tables[places, :width]
        tables[:, fold, widest:] = best.outside[:n_outside]
    is_cut = np.arange(1, widest) < reached[:, :, None]
    return np.where(is_cut, midpoints(neighbours), np.inf), tables, reached


def _cuts_below(cuts: Floats, edges: Floats) -> Ints:
    """Return how many cuts lie below each edge, by size and fold. Every cut is one of the edges."""
    n_lists = len(cuts) * N_FOLDS
    cells = edges.searchsorted(cuts) + len(edges) * np.arange(n_lists).reshape(-1, N_FOLDS, 1)
    at_edge = np.bincount(cells.ravel(), minlength=n_lists * len(edges)).reshape(
        -1, N_FOLDS, len(edges)
    )
    return np.asarray(at_edge.cumsum(axis=2) - at_edge)


def _likelihoods(
    pieces: Ints, bins: Ints, tables: Floats, n_bins: Ints, folds: Folds
) -> Likelihoods:
    """Return the smoothed likelihoods of the pieces.

    `bins`, `tables` and `n_bins` are by size and fold.

    The piece after the last has no effect. It is that of a missing value without a bin.
    """
    tables = tables.take(folds.classes, axis=3)
    n_sizes, _, width, n_classes = tables.shape
    totals = tables.sum(axis=2) + np.maximum(n_bins, 1)[:, :, None]
    likelihoods = np.ones((n_classes, n_sizes * N_FOLDS * width + 1))
    likelihoods[:, 1:] = ((tables + 1) / totals[:, :, None]).reshape(-1, n_classes).T
    columns = np.zeros((n_sizes, N_FOLDS, bins.shape[2] + 1), dtype=np.int32)
    columns[:, :, :-1] = bins + 1 + width * np.arange(n_sizes * N_FOLDS).reshape(-1, N_FOLDS, 1)
    # Only the pieces that have a row are kept.
    pieces = pieces + folds.fold_of_row * columns.shape[2]
    has_row = np.bincount(pieces, minlength=columns[0].size) > 0
    numbers = has_row.cumsum(dtype=np.int32) - 1
    return Likelihoods(
        numbers[pieces], columns.reshape(n_sizes, -1).compress(has_row, axis=1), likelihoods
    )
