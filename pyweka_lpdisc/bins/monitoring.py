"""How fitted bins hold on later rows: their counts, their stability, and a feed that is broken."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Flags, Floats, Table, Values
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Classes, Rates, Target
from pyweka_lpdisc.table.columns import is_partitioned
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.weights import WeightSums
from pyweka_lpdisc.text import listing

_FEW_ROWS = 10
# Rows like those of training would all be blank with less than this chance.
_BY_CHANCE = 1e-4


class LaterCounts:
    """An attribute's cells are its bins or labels, then missing values, then unseen labels."""

    def __init__(self, fitted: Discretization) -> None:
        self.fitted = fitted
        by_name = fitted.header.by_name
        self._bins = {
            name: fitted.bins.get(name)
            or Binning(by_name[name], groups=tuple(range(len(by_name[name].labels))))
            for name in fitted.header.names
            if name in fitted.bins or name in fitted.label_rows
        }
        self._rows = {
            name: np.zeros(len(binning.labels) + 2) for name, binning in self._bins.items()
        }
        self._sums = {
            name: np.zeros((len(self._rows[name]), fitted.target.width)) for name in fitted.bins
        }
        self._weights = WeightSums()
        is_exposure = isinstance(fitted.target, Rates)
        self._are_relative = False if is_exposure else fitted.settings.relative_weights
        self.has_target = False
        self.totals = np.zeros(fitted.target.width)
        """The sums of all rows that have a target."""

    def add(self, data: Dataset) -> Self:
        target = self.fitted.target
        terms = RowTerms.of(target, data.classes, data.weights)
        self.has_target |= terms.n_rows > 0
        self.totals += terms.totals
        is_known = data.has_target | (terms.n_rows == 0)
        weights = WeightSums.of(data.weights, data.classes, is_known)
        self._weights = WeightSums.added([self._weights, weights])
        rows = row_counts(target, data)
        for name, binning in self._bins.items():
            column = data.columns[name]
            n_cells = len(self._rows[name])
            cells = np.where(binning.is_missing(column), n_cells - 2, binning.numbers(column))
            cells[data.unseen.get(name, slice(0))] = n_cells - 1
            self._rows[name] += np.bincount(cells, rows, n_cells)
            if name in self._sums:
                self._sums[name] += terms.by_cell(cells[terms.used], n_cells)
        return self

    def sums_with_unseen(self, name: str) -> Floats:
        """Return the sums of each bin, and last of the unseen labels.

        Without a target they are only the rows.
        """
        cells = self._as_rows(self._sums[name] if self.has_target else self._rows[name][:, None])
        sums = np.delete(cells, -2, axis=0)
        missing_number = self._bins[name].missing_number
        if missing_number >= 0:
            sums[missing_number] += cells[-2]
        return sums

    def counted(self, unseen: str) -> Discretization:
        """Return the same bins with the later counts.

        Without a target, all rows are of one class.
        """
        fitted = self.fitted
        bins = {}
        for name, binning in fitted.bins.items():
            sums = self.sums_with_unseen(name)
            counts = sums[:-1]
            if binning.missing_number >= 0 and unseen != "error":
                counts[binning.missing_number] += sums[-1]
            bins[name] = replace(binning, counts=counts, evidence=None)
        target = fitted.target if self.has_target else Classes(("rows",))
        if isinstance(target, Classes) and self.has_target and bins:
            later = np.flatnonzero(next(iter(self._sums.values())).any(axis=0)).tolist()
            target = replace(
                target, present=(*target.present, *sorted({*later} - {*target.present}))
            )
        return replace(fitted, bins=bins, target=target, weight_unit=self.weight_unit)

    def stability(self) -> pd.DataFrame:
        rows = {}
        for name, later in self._rows.items():
            if not later.any():
                raise InputError("there are no later rows to compare")
            rows[name] = [
                stability_index(self._training_rows(name), self._as_rows(later)),
                *later[-2:] / later.sum(),
            ]
        index = pd.Index(list(rows), name="attribute")
        return pd.DataFrame(list(rows.values()), index, ["psi", "missing", "unseen"])

    @property
    def weight_unit(self) -> float | None:
        return self._weights.unit(self._are_relative)

    def _as_rows(self, sums: Floats) -> Floats:
        """Scale relative weights as in training, which can be done once all are added up."""
        return self._weights.scaled(sums, self._are_relative)

    def _training_rows(self, name: str) -> Floats:
        if name not in self.fitted.bins:
            return np.append(self.fitted.label_rows[name], 0)
        binning = self._bins[name]
        rows = self.fitted.target.weight(self.fitted.counts(name)).copy()
        missing = rows[-1] if binning.missing_bin else binning.missing_rows
        if np.isnan(missing) and self._rows[name][-2]:
            notify(f"these cuts do not say how often {name!r} was missing, so that counts as never")
        if binning.missing_number >= 0:
            rows[binning.missing_number] -= missing
        return np.append(np.where(rows > 1e-12 * rows.sum(), rows, 0), [np.nan_to_num(missing), 0])


def in_parts(
    X: Table, y: ArrayLike | None, sample_weight: ArrayLike | None
) -> Iterable[tuple[Table, ArrayLike | None, ArrayLike | None]]:
    """Yield a Dask collection one partition at a time, and any other table whole."""
    if not is_partitioned(X):
        return [(X, y, sample_weight)]
    from pyweka_lpdisc.bins.dask_collections import each_part  # Dask is optional.

    return each_part(X, y, sample_weight)


def row_counts(target: Target, data: Dataset) -> Floats:
    """Return how many rows each one stands for. Exposure is no count of rows."""
    if isinstance(target, Rates) and not target.weights_count_rows:
        return (data.row_weights > 0).astype(np.float64)
    return data.row_weights


def stability_index(training: Floats, later: Floats) -> float:
    """Return the population stability index.

    A cell that is empty on one side gets half a row there.
    """
    filled = (training > 0) | (later > 0)
    old, new = (np.where(rows > 0, rows, 0.5)[filled] / rows.sum() for rows in (training, later))
    return float((new - old) @ np.log(new / old))


class FeedCheck:
    """Finds attributes that are blank in all later rows, as after a broken feed.

    `blank_shares` has the attributes that the model uses, and how blank each was in training.
    """

    def __init__(self, blank_shares: Mapping[str, float]) -> None:
        self._suspects = dict(blank_shares)
        self._n_rows = 0

    def add(self, rows: Dataset) -> "FeedCheck":
        self._n_rows += rows.n_rows
        self.clear_filled(rows)
        return self

    def add_numbers(self, columns: Mapping[str, Values], n_rows: int) -> "FeedCheck":
        """Add rows of which these columns are numbers, with NaN for a blank."""
        self._n_rows += n_rows
        for name, column in columns.items() if n_rows > _FEW_ROWS else ():
            if not (np.isnan(column[0]) and np.isnan(column).all()):
                self._suspects.pop(name, None)
        return self

    def clear_filled(self, rows: Dataset) -> None:
        """Stop suspecting the attributes that have a value in these rows."""
        for name in self._suspects.keys() & rows.columns.keys():
            # The first row settles nearly every attribute.
            if not (_is_blank(rows, name, slice(1)).all() and _is_blank(rows, name).all()):
                del self._suspects[name]

    def problem(self) -> str | None:
        if self._n_rows <= _FEW_ROWS:
            return None
        broken = [
            name for name, share in self._suspects.items() if share**self._n_rows < _BY_CHANCE
        ]
        if not broken:
            return None
        return (
            f"in all {self._n_rows:,} rows, {listing(broken)} is blank or has no label that "
            "training had, so the feed looks broken"
        )

    def note(self) -> None:
        problem = self.problem()
        if problem:
            notify(problem)

    def refuse(self, path: object) -> None:
        problem = self.problem()
        if problem:
            raise InputError(f"{path}: {problem}; correct it, or score it with allow_broken=True")


def _is_blank(rows: Dataset, name: str, some: slice = slice(None)) -> Flags:
    column = rows.columns[name][some]
    if rows.header.by_name[name].kind == "nominal":
        is_missing = column < 0
    else:
        is_missing = pd.isna(column)
    if name in rows.stand_ins:
        return np.asarray(is_missing | rows.stand_ins[name][some])
    return np.asarray(is_missing)


def blank_share(training: Dataset, name: str) -> float:
    """Return the share of the training rows in which the attribute is blank.

    A label such as NA counts, since a later file may well have a null in its place.
    """
    stand_ins = list(training.header.by_name[name].stand_ins.values())
    is_stand_in = np.isin(training.columns[name], stand_ins) if stand_ins else False
    return float((_is_blank(training, name) | is_stand_in).mean())


def blank_shares(fitted: Discretization) -> dict[str, float]:
    """Return the share of blank training rows for each attribute with bins.

    A label that stands in for others counts with its whole bin.
    """
    shares = {}
    for name, binning in fitted.bins.items():
        rows = fitted.target.weight(fitted.counts(name))
        bins = {binning.groups[label] for label in binning.attribute.stand_ins.values()}
        shares[name] = float(rows[[*bins, binning.missing_number]].sum() / rows.sum())
    return shares
