"""Each attribute's values as whole numbers for the tree, and as scores for the teacher."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri
from sklearn.base import BaseEstimator, TransformerMixin

from pyweka_lpdisc.arrays import Floats, Ints, Table, Values
from pyweka_lpdisc.bins.fitting import fit_rows
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.options import ALL_DATES, Settings
from pyweka_lpdisc.solver.sums import require_finite
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.sklearn_input import as_dataset, features_of, has_own_names
from pyweka_lpdisc.table.times import under_header, with_time_units
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread

MOST_LABELS = 32
"""A split that could choose freely among more labels would learn their rows by heart."""

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Numbers:
    """A level is the rank of a number. Missing values have the level after the last."""

    name: str
    numbers: Floats
    """The distinct ones, in ascending order."""
    scores: Floats
    """For each, the mean of its standard score and its normal score, which no outlier can crush."""
    has_missing: bool

    @classmethod
    def of(cls, name: str, column: Floats) -> "Numbers":
        with about(f"attribute {name!r}"):
            require_finite(column)
        known = column[~np.isnan(column)] + 0.0
        numbers, counts = np.unique(known, return_counts=True)
        scores = np.zeros(len(numbers))
        if len(numbers) > 1:
            units = numbers / np.abs(numbers).max()
            units -= np.average(units, weights=counts)
            standard = units / np.sqrt(np.average(units**2, weights=counts))
            scores = (standard + ndtri((counts.cumsum() - counts / 2) / len(known))) / 2
        return cls(name, numbers, scores, len(known) < len(column))

    @property
    def n_levels(self) -> int:
        return len(self.numbers)

    def levels(self, column: Values) -> Ints:
        """Return the level of each training value."""
        return np.asarray(self.numbers.searchsorted(column))

    def encoded(self, column: Values) -> Floats:
        """Return the score, 0 for a missing value, and a flag for that if training had one."""
        is_missing = np.isnan(column)
        scores = np.where(is_missing, 0, np.interp(column, self.numbers, self.scores))
        return np.column_stack([scores, is_missing] if self.has_missing else [scores])


class OrderedLabels(Numbers):
    """The numbers are the labels' places in their order."""

    @classmethod
    def of(cls, name: str, column: Floats) -> "Numbers":
        return super().of(name, _with_gaps(column))

    def levels(self, column: Values) -> Ints:
        return super().levels(_with_gaps(column))

    def encoded(self, column: Values) -> Floats:
        return super().encoded(_with_gaps(column))


def _with_gaps(places: Values) -> Floats:
    return np.where(places < 0, np.nan, places)


@dataclass(frozen=True)
class Labels:
    """A level is a group of labels. Missing values have the level after the last."""

    name: str
    groups: Ints
    """Of each label."""
    flags: Floats
    """A row for each level, with a column for each that training had."""

    @classmethod
    def of(cls, name: str, data: Dataset) -> "Labels":
        column = data.columns[name]
        present = np.unique(column[column >= 0])
        # The labels that no row has share the last group.
        groups = np.full(len(data.header.by_name[name].labels), len(present))
        groups[present] = np.arange(len(present))
        if len(present) > MOST_LABELS:
            settings = Settings(
                group_labels=True,
                max_intervals=MOST_LABELS,
                min_label_size=0,
                relative_weights=False,
            )
            with one_blas_thread():
                groups = np.array(fit_rows(data.with_columns([name]), settings).bins[name].groups)
        missing = groups.max(initial=0) + 1
        seen = np.unique(np.append(groups, missing)[column])
        # Of two levels, one flag says all.
        return cls(name, groups, np.eye(missing + 1)[:, seen if len(seen) > 2 else seen[:1]])

    @property
    def n_levels(self) -> int:
        return len(self.flags) - 1

    def levels(self, column: Values) -> Ints:
        return np.asarray(np.append(self.groups, self.n_levels)[column])

    def encoded(self, column: Values) -> Floats:
        return self.flags[self.levels(column)]


Levels = Numbers | Labels


def _levels_of(data: Dataset) -> list[Levels]:
    """Return the levels of the attributes on which the rows differ.

    No split could use any other.
    """
    varying = []
    for attribute in data.header.features:
        column = data.columns[attribute.name]
        levels: Levels
        if attribute.is_ordered:
            levels = OrderedLabels.of(attribute.name, column)
        elif attribute.kind == "nominal":
            levels = Labels.of(attribute.name, data)
        else:
            levels = Numbers.of(attribute.name, column)
        if np.ptp(levels.levels(column)):
            varying.append(levels)
    return varying


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turns raw rows into the numbers that a teacher learns from."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        data, _ = as_dataset(X, y, None, named=[ALL_DATES])
        return self.fit_rows(under_header(data, with_time_units(data.header)))

    def fit_rows(self, data: Dataset) -> Self:
        self.header_ = data.header
        self.columns_ = _levels_of(data)
        return self

    def transform(self, X: Table) -> Matrix:
        frame = features_of(X, self.header_, "the teacher", has_own_names(self.header_))
        return self.matrix(align(frame, self.header_, "missing"))

    def matrix(self, data: Dataset) -> Matrix:
        parts = [
            levels.encoded(data.columns[levels.name]).astype(np.float32) for levels in self.columns_
        ]
        # A learner needs a column, even if it says nothing.
        return np.ascontiguousarray(np.hstack(parts or [np.zeros((data.n_rows, 1), np.float32)]))
