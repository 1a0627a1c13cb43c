"""What one attribute says about the class of each held-out row, at each of its sizes."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.binning.joint.folds import N_FOLDS, Folds
from pyweka_lpdisc.data.header import Attribute
from pyweka_lpdisc.partition.optima import Optima, midpoints


@dataclass(frozen=True)
class Ballot:
    """Rows that no fold or size tells apart share a piece, so nothing is sizes times rows."""

    pieces: Ints
    """By row."""
    bins: Ints
    """By size and piece, a column of `likelihoods`."""
    likelihoods: Floats
    """By class and bin: (n[j,s] + 1) / (n[s] + g), whose logarithm is the vote."""

    def of_sizes(self, places: slice) -> Floats:
        """By class, size and row."""
        return self.likelihoods.take(self.bins[places], axis=1).take(self.pieces, axis=2)


def binned_ballot(name: str, optima: list[Optima], sizes: list[int], folds: Folds) -> Ballot:
    """`optima` are of each fold's training rows."""
    constraints = optima[0].constraints
    missing_bin = constraints.missing_bin is True
    n_outside = len(constraints.special) + missing_bin
    cuts, tables, reached = _side_by_side(optima, sizes, n_outside)
    edges = np.array(sorted({*cuts.ravel().tolist(), np.inf}))
    column, silent = folds.held_out.columns[name], len(edges) + n_outside
    if optima[0].keys is None:
        pieces, missing = edges.searchsorted(constraints.snap(column)), np.isnan(column)
    else:  # a label that the training rows lack casts no vote
        of_label = np.full((N_FOLDS, len(optima[0].keys) + 1), silent)
        for own, best in zip(of_label, optima, strict=True):
            np.copyto(
                own[:-1],
                edges.searchsorted(np.asarray(best.keys)),
                where=np.asarray(best.label_rows) > 0,
            )
        pieces, missing = of_label[folds.fold_of_row, column], column < 0
    for value, number in constraints.special.pairs:
        pieces[column == value] = len(edges) + number
    pieces[missing] = silent - missing_bin
    bins = np.empty((len(sizes), N_FOLDS, silent), dtype=np.int64)
    bins[:, :, : len(edges)] = _cuts_below(cuts, edges)
    bins[:, :, len(edges) :] = sizes[-1] + np.arange(n_outside)
    return _ballot(pieces, bins, tables, reached + n_outside, folds)


def nominal_ballot(attribute: Attribute, folds: Folds) -> Ballot:
    rows, width = folds.rows, len(attribute.labels)
    n_classes = len(rows.header.class_attribute.labels)
    cells = rows.codes(attribute.name) % (width + 1) * n_classes + rows.classes
    counts = [np.bincount(cells, each, (width + 1) * n_classes) for each in folds.training_weights]
    tables = np.array(counts, dtype=np.float64).reshape(1, N_FOLDS, -1, n_classes)[:, :, :-1]
    pieces = folds.held_out.codes(attribute.name) % (width + 1)
    bins = np.tile(np.arange(width), (1, N_FOLDS, 1))
    return _ballot(pieces, bins, tables, tables.any(axis=3).sum(axis=2), folds)


def _side_by_side(
    optima: list[Optima], sizes: list[int], n_outside: int
) -> tuple[Floats, Floats, Ints]:
    """By size and fold: the cuts padded with infinity, the table, and the size that was reached."""
    shape, widest = (len(sizes), N_FOLDS), sizes[-1]
    neighbours, reached = np.zeros((*shape, widest - 1, 2)), np.empty(shape, dtype=np.int64)
    tables = np.zeros((*shape, widest + n_outside, optima[0].tables.shape[2]))
    for fold, best in enumerate(optima):
        own, width = np.array(best.sizes), min(widest, best.tables.shape[1])
        reached[:, fold] = own[own[1:].searchsorted(sizes, side="right")]
        places = reached[:, fold] - 1
        neighbours[:, fold, : width - 1] = best.neighbours[places, : width - 1]
        tables[:, fold, :width] = best.tables[places, :width]
        tables[:, fold, widest:] = best.outside[:n_outside]
    is_cut = np.arange(1, widest) < reached[:, :, None]
    return np.where(is_cut, midpoints(neighbours), np.inf), tables, reached


def _cuts_below(cuts: Floats, edges: Floats) -> Ints:
    """By size, fold and edge. Every cut is one of the edges."""
    n_lists = len(cuts) * N_FOLDS
    cells = edges.searchsorted(cuts) + len(edges) * np.arange(n_lists).reshape(-1, N_FOLDS, 1)
    at_edge = np.bincount(cells.ravel(), minlength=n_lists * len(edges)).reshape(
        -1, N_FOLDS, len(edges)
    )
    return np.asarray(at_edge.cumsum(axis=2) - at_edge)


def _ballot(pieces: Ints, bins: Ints, tables: Floats, n_bins: Ints, folds: Folds) -> Ballot:
    """`bins`, `tables` and `n_bins` are by size and fold.

    The piece after the last casts no vote. It is that of a missing value without a bin.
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
    return Ballot(
        numbers[pieces], columns.reshape(n_sizes, -1).compress(has_row, axis=1), likelihoods
    )
