"""Inner folds that are stratified, and that depend on the rows but not on their order."""

import zlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.dataset import Dataset

N_FOLDS = 5
_MOST_SCORED_ROWS = 10_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def in_fixed_order(data: Dataset) -> Dataset:
    """The rows that count, by class, and within a class shuffled by a hash of their values."""
    by_text = np.argsort(np.argsort(np.array(data.header.class_attribute.labels, dtype=object)))
    order = np.lexsort([data.row_weights, _row_hashes(data), by_text[data.classes]])
    return data.take(order[((data.classes >= 0) & (data.row_weights > 0))[order]])


def split(rows: Dataset, fold: int) -> tuple[Dataset, Dataset]:
    """The training rows, and the held-out rows or an even sample of them."""
    held = _held_weights(rows, fold)
    test = np.flatnonzero(held)
    test = test[:: max(1, -(-len(test) * N_FOLDS // _MOST_SCORED_ROWS))]
    if rows.weights is None:
        return rows.take(np.flatnonzero(held == 0)), rows.take(test)
    return replace(rows, weights=rows.weights - held), replace(rows, weights=held).take(test)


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
            texts = [zlib.crc32(label.encode(errors="replace")) for label in attribute.labels]
            hashes ^= np.array([*texts, 0], dtype=np.uint64)[column]
        else:
            continue
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    return hashes
