"""Inner folds that are stratified, and that depend on the rows but not on their order."""

import unicodedata
import zlib
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.dataset import Dataset

N_FOLDS = 5
_MOST_SCORED_ROWS = 10_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def in_fixed_order(data: Dataset) -> Dataset:
    """The rows that count, by class, and within a class shuffled by a hash of their values."""
    by_text = np.argsort(np.argsort(np.array(data.header.class_attribute.labels, dtype=object)))
    order = np.lexsort([data.row_weights, _row_hashes(data), by_text[data.classes]])
    return data.take(order[((data.classes >= 0) & (data.row_weights > 0))[order]])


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
        weights = np.concatenate([each[test] for each, test in zip(held, tests, strict=True)])
        held_out = replace(rows.take(np.concatenate(tests)), weights=weights)
        fold_of_row = np.arange(N_FOLDS).repeat([len(test) for test in tests])
        return cls(rows, classes, rows.row_weights - held, held_out, fold_of_row)

    def training_rows(self, fold: int) -> Dataset:
        if self.rows.weights is None:
            return self.rows.take(np.flatnonzero(self.training_weights[fold]))
        return replace(self.rows, weights=self.training_weights[fold])


def _held_weights(rows: Dataset, fold: int) -> Floats:
    """Rows are dealt in turn. Where weights are counts, a weight of 3 is dealt as three rows."""
    weights = rows.row_weights
    if (weights % 1).any() or weights.sum() >= 2**53:
        return np.where(np.arange(len(weights)) % N_FOLDS == fold, weights, 0)
    dealt = np.concatenate([[0], np.cumsum(weights)])
    return np.asarray(np.diff((dealt + N_FOLDS - 1 - fold) // N_FOLDS))


def _row_hashes(data: Dataset) -> NDArray[np.uint64]:
    hashes = np.zeros(data.n_rows, dtype=np.uint64)
    for attribute in data.header.features:
        column = data.columns[attribute.name]
        if attribute.kind == "numeric":  # one spelling for each of zero and NaN
            hashes ^= np.where(column == column, column + 0.0, np.inf).view(np.uint64)
        elif attribute.kind == "nominal":  # by text, since label numbers may follow row order
            labels = (unicodedata.normalize("NFC", label) for label in attribute.labels)
            texts = [zlib.crc32(label.encode(errors="replace")) for label in labels]
            hashes ^= np.array([*texts, 0], dtype=np.uint64)[column]
        else:
            continue
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    return hashes
