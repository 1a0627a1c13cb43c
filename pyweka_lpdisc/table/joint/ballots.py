"""What one attribute says about the class of each held-out row, at each of its sizes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.settings import Plan


@dataclass(frozen=True)
class Ballot:
    """Rows that no size tells apart share a piece, so nothing here is sizes times rows."""

    pieces: Ints
    """By row."""
    bins: Ints
    """By size and piece, a column of `likelihoods`."""
    likelihoods: Floats
    """By class and bin: (n[j,s] + 1) / (n[s] + g), whose logarithm is the vote."""

    def of_sizes(self, places: slice) -> Floats:
        """By class, size and row."""
        return self.likelihoods.take(self.bins[places], axis=1).take(self.pieces, axis=2)

    @classmethod
    def joined(cls, folds: list["Ballot"]) -> Self:
        pieces, bins, n_pieces, n_bins = [], [], 0, 0
        for fold in folds:
            pieces.append(fold.pieces + n_pieces)
            bins.append(fold.bins + n_bins)
            n_pieces, n_bins = n_pieces + fold.bins.shape[1], n_bins + fold.likelihoods.shape[1]
        likelihoods = np.hstack([fold.likelihoods for fold in folds])
        return cls(np.concatenate(pieces), np.hstack(bins), likelihoods)


def binned_ballot(
    optima: Optima, sizes: list[int], column: Any, plan: Plan, missing_bin: bool, classes: Ints
) -> Ballot:
    """`optima` are of the training rows, which may not reach every size; `column` is held out."""
    reached = np.array(optima.sizes)
    places = np.maximum(reached.searchsorted(sizes, side="right") - 1, 0)
    cuts = optima.midpoints()[places]
    edges = np.array(sorted({*cuts.ravel().tolist(), np.inf}))
    outside = optima.outside if missing_bin else optima.outside[:-1]
    silent = len(edges) + len(outside)
    if optima.keys is None:
        pieces, missing = edges.searchsorted(optima.constraints.snap(column)), np.isnan(column)
    else:  # a label that the training rows lack casts no vote
        of_label = np.where(np.asarray(optima.seen), edges.searchsorted(optima.keys), silent)
        pieces, missing = np.append(of_label, silent)[column], column < 0
    for piece, value in enumerate(plan.special, start=len(edges)):
        pieces[column == value] = piece
    pieces[missing] = silent - missing_bin
    width = optima.tables.shape[1]
    tables = np.empty((len(sizes), width + len(outside), outside.shape[1]))
    tables[:, :width], tables[:, width:] = optima.tables[places], outside
    bins = np.empty((len(sizes), silent), dtype=np.int64)
    bins[:, : len(edges)] = _cuts_below(cuts, edges)
    bins[:, len(edges) :] = np.arange(width, width + len(outside))
    return _ballot(pieces, bins, tables.take(classes, axis=2), reached[places] + len(outside))


def _cuts_below(cuts: Floats, edges: Floats) -> Ints:
    """By size and edge. Every cut is one of the edges."""
    cells = edges.searchsorted(cuts) + len(edges) * np.arange(len(cuts))[:, None]
    at_edge = np.bincount(cells.ravel(), minlength=len(cuts) * len(edges)).reshape(len(cuts), -1)
    return np.asarray(at_edge.cumsum(axis=1) - at_edge)


def nominal_ballot(attribute: Attribute, train: Dataset, test: Dataset, classes: Ints) -> Ballot:
    width, codes = len(attribute.labels), train.columns[attribute.name]
    table = np.zeros((width + 1, len(train.header.class_attribute.labels)))
    np.add.at(table, (codes, train.classes), train.row_weights)
    pieces, seen = test.columns[attribute.name] % (width + 1), table[:-1].any(axis=1).sum()
    return _ballot(
        pieces, np.arange(width)[None], table[None, :-1][:, :, classes], np.array([seen])
    )


def _ballot(pieces: Ints, intervals: Ints, tables: Floats, sizes: Ints) -> Ballot:
    """The piece after the last casts no vote. It is that of a missing value without a bin."""
    n_sizes, width, n_classes = tables.shape
    shares = (tables + 1) / (tables.sum(axis=1) + np.maximum(sizes, 1)[:, None])[:, None]
    likelihoods = np.ones((n_classes, n_sizes * width + 1))
    likelihoods[:, 1:] = shares.reshape(-1, n_classes).T
    bins = np.zeros((n_sizes, intervals.shape[1] + 1), dtype=np.int32)
    bins[:, :-1] = intervals + 1 + width * np.arange(n_sizes)[:, None]
    return Ballot(pieces.astype(np.int32), bins, likelihoods)
