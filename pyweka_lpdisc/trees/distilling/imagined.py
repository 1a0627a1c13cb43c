"""Rows that could have been in the table. Each value is one that a real row has."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.trees.distilling.levels import Matrix, Numbers, TableEncoder
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread

_NEIGHBOURS = 10
# The noise of a number, as a share of the difference between its two rows.
_NOISE = 0.6
# In a larger table, a row's neighbours are the nearest among a random block of this size.
_BLOCK_ROWS = 3000
_STEPS_PER_UNIT = 1024
# The distances of so many rows stay in the processor's cache.
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class MixedRows:
    """Rows whose values are taken from real ones, so that they keep the type of any table."""

    starts: Ints
    """The real row that gives every value for which there is no donor."""
    donors: dict[str, NDArray[np.int32]]
    """By attribute, the real row that gives each value."""

    @classmethod
    def real(cls, rows: Ints) -> "MixedRows":
        return cls(rows, {})

    def __len__(self) -> int:
        return len(self.starts)

    def part(self, span: slice) -> "MixedRows":
        return MixedRows(self.starts[span], {name: d[span] for name, d in self.donors.items()})

    def dataset(self, real: Dataset) -> Dataset:
        columns = {
            name: column[self.donors.get(name, self.starts)]
            for name, column in real.columns.items()
        }
        return Dataset(real.header, columns)

    def frame(self, real: pd.DataFrame) -> pd.DataFrame:
        columns = {
            name: real[name].iloc[self.donors.get(name, self.starts)].reset_index(drop=True)
            for name in real.columns
        }
        return pd.DataFrame(columns)


def imagine(
    real: Dataset, encoder: TableEncoder, copies: int, random: np.random.Generator
) -> MixedRows:
    """Return `copies` imagined rows for each real one.

    Each mixes that row with one of its nearest.
    """
    starts = np.tile(np.arange(real.n_rows), copies)
    partners = _partners(encoder.matrix(real), copies, random).ravel()
    donors = {}
    for levels in encoder.columns_:
        chosen = np.where(random.random(len(starts)) < 0.5, starts, partners)
        if isinstance(levels, Numbers):
            ranks = levels.levels(real.columns[levels.name])
            scores = np.append(levels.scores, np.nan)[ranks]
            spread = _NOISE * np.abs(scores[starts] - scores[partners])
            moved = scores[chosen] + spread * random.normal(size=len(starts))
            nearest = ((levels.scores[1:] + levels.scores[:-1]) / 2).searchsorted(moved)
            row_of_rank = np.unique(ranks, return_index=True)[1]
            # Beside a missing value there is no difference, and so no noise.
            chosen = np.where(spread > 0, row_of_rank[nearest], chosen)
        donors[levels.name] = chosen.astype(np.int32)
    return MixedRows(starts, donors)


def _partners(encoded: Matrix, copies: int, random: np.random.Generator) -> Ints:
    """Return a random one of each row's nearest, by copy and row."""
    partners = np.empty((copies, len(encoded)), dtype=np.int64)
    n_blocks = -(-len(encoded) // _BLOCK_ROWS)
    for block in np.array_split(random.permutation(len(encoded)), n_blocks):
        nearest = _nearest(encoded[block], max(1, min(_NEIGHBOURS, len(block) // 4)))
        picks = random.integers(0, nearest.shape[1], (copies, len(block)))
        partners[:, block] = block[nearest[np.arange(len(block)), picks]]
    return partners


@one_blas_thread()
def _nearest(encoded: Matrix, n_nearest: int) -> Ints:
    """Return, for each row, so many other rows that are nearest to it."""
    # Sums of whole numbers are exact, so no processor's rounding can decide who is nearer.
    points = np.round(encoded.astype(np.float64) * _STEPS_PER_UNIT)
    tie_breakers = np.arange(len(points)) / _BLOCK_ROWS
    # A row's own length is the same for all its candidates, and is left out.
    lengths = (points**2).sum(axis=1) + tie_breakers
    factors = np.ascontiguousarray(-2 * points.T)
    parts = []
    for first in range(0, len(points), _ROWS_AT_ONCE):
        distances = points[first : first + _ROWS_AT_ONCE] @ factors
        distances += lengths
        np.fill_diagonal(distances[:, first:], np.inf)
        parts.append(np.sort(distances.argpartition(n_nearest - 1, axis=1)[:, :n_nearest], axis=1))
    return np.concatenate(parts)
