"""The folds of Weka's cross-validation for a seed, worked out without Java."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.checks import MAX_JAVA_INT, MAX_REPEATS, require_count
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import require_unmarked

_MULTIPLIER = 0x5DEECE66D
_MASK = 2**48 - 1


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    repeat: int = 1
    fold: int = 1
    seed: int = 1
    """That of its repeat. A learner that has no seed of its own gets it too."""


def all_rows(data: Dataset, seed: int = 1) -> Split:
    return Split(np.arange(data.n_rows), np.arange(0), seed=seed)


def cross_validation(data: Dataset, folds: int, repeats: int, seed: int) -> list[Split]:
    """Return the folds of `weka -x folds -s seed`, then of `seed + 1`, in Weka's order."""
    require_unmarked(data.header)
    folds = require_count("folds", folds, 2)
    repeats = require_count("repeats", repeats, 1, MAX_REPEATS)
    seed = require_count("seed", seed, 0, MAX_JAVA_INT - repeats)
    if folds > data.n_rows:
        raise InputError(f"{folds} folds need as many rows, and there are {data.n_rows}")
    splits = []
    for repeat in range(repeats):
        random = _JavaRandom(seed + repeat)
        rows = random.shuffled(np.arange(data.n_rows))
        if not data.header.has_numeric_target:
            rows = _by_class(rows.tolist(), data.classes.tolist())
            rows = np.concatenate([rows[fold::folds] for fold in range(folds)])
        parts = np.array_split(rows, folds)
        for fold, test in enumerate(parts):
            train = random.shuffled(np.concatenate(parts[:fold] + parts[fold + 1 :]))
            splits.append(Split(train, test, repeat + 1, fold + 1, seed + repeat))
    return splits


class _JavaRandom:
    """The generator that the documentation of java.util.Random specifies."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ _MULTIPLIER) & _MASK

    def shuffled(self, rows: Ints) -> Ints:
        order = rows.tolist()
        state = self._state
        for bound in range(len(order), 1, -1):
            while True:  # The highest draws would favour low numbers, and are drawn again.
                state = (state * _MULTIPLIER + 11) & _MASK
                bits = state >> 17
                if bits - bits % bound + bound <= 2**31:
                    break
            other = bits % bound if bound & (bound - 1) else bits * bound >> 31
            order[bound - 1], order[other] = order[other], order[bound - 1]
        self._state = state
        return np.array(order, dtype=np.int64)


def _by_class(rows: list[int], classes: list[int]) -> Ints:
    """Return the rows grouped by class, in Weka's order.

    Each class is gathered by swaps, which also decide the order of the classes that are left.
    """
    gathered = 0
    while gathered < len(rows):
        wanted = classes[rows[gathered]]
        for at in range(gathered, len(rows)):
            if classes[rows[at]] == wanted:
                rows[gathered], rows[at] = rows[at], rows[gathered]
                gathered += 1
    return np.array(rows)
