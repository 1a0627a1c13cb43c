"""A discretizer of any kind, fitted on the training rows of a fold for all its learners."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Floats, Table
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.fitting import fit_rows
from pyweka_lpdisc.checks import MAX_INTERVALS
from pyweka_lpdisc.comparison import sklearn_models
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import align, array_names, with_text_names
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.training import describe
from pyweka_lpdisc.text import visible
from pyweka_lpdisc.trees.weka_classifier import ClassifierInWeka
from pyweka_lpdisc.user_estimators import seeded
from pyweka_lpdisc.weka.commands import CRITERION_J48, FittedFilter, split_command, weighs_costs
from pyweka_lpdisc.weka.model import WekaModel

FoldDiscretizer: TypeAlias = Settings | str | BaseEstimator | None
"""Our own settings, the command line of a Weka filter, a transformer, or None for raw values."""


@dataclass
class FoldBins:
    """One fold's rows under one discretizer.

    Without bins, a filter or other rows, the learners get the raw ones.
    """

    train: Dataset
    test: Dataset
    fitted: Discretization | None = None
    filter: FittedFilter | None = None
    transformed: tuple[Dataset, Dataset] | None = None
    seconds: float = 0.0

    @classmethod
    def of(
        cls, discretizer: FoldDiscretizer, train: Dataset, test: Dataset, seed: int
    ) -> "FoldBins":
        if discretizer is None:
            return cls(train, test)
        if isinstance(discretizer, Settings):
            fitted = fit_rows(train, discretizer)
            return cls(
                under_header(train, fitted.header), under_header(test, fitted.header), fitted
            )
        if isinstance(discretizer, str):
            train = train.with_weights_for_weka(None)
            return cls(train, test, filter=FittedFilter(split_command(discretizer), train))
        transformer = seeded(discretizer, seed)
        return cls(train, test, transformed=_transformed(transformer, train, test))

    @cached_property
    def _training_rows(self) -> Dataset:
        if self.fitted:
            return self.fitted.apply(self.train, "interval")
        if self.filter:
            return self.filter.training_rows()
        return self.transformed[0] if self.transformed else self.train

    @cached_property
    def _intervals(self) -> list[Attribute]:
        """The attributes that were numbers, and now have a label for each interval."""
        numeric = set(self.train.header.numeric_names)
        return [
            attribute
            for attribute in self._training_rows.header.features
            if attribute.labels and attribute.name in numeric
        ]

    @property
    def mean_intervals(self) -> float:
        if self.fitted:
            return sklearn_models.mean_size(self.fitted.cuts)
        if self._intervals:
            return float(np.mean([len(attribute.labels) for attribute in self._intervals]))
        return np.nan

    @cached_property
    def inconsistency(self) -> float:
        """The share of training rows outside the largest class of the rows that look the same."""
        rows = self._training_rows
        if rows.header.has_numeric_target:
            return np.nan
        rows = rows.take(np.flatnonzero(rows.has_target))
        pattern = np.zeros(rows.n_rows, dtype=np.int64)
        for attribute in rows.header.features:
            codes = pd.factorize(rows.columns[attribute.name])[0] + 1
            pattern = pd.factorize(pattern * (rows.n_rows + 1) + codes)[0]
        cells, pairs = pd.factorize(pattern * (width := rows.classes.max() + 1) + rows.classes)
        largest = np.zeros(pattern.max() + 1)
        np.maximum.at(largest, pairs // width, np.bincount(cells, rows.row_weights))
        return max(0.0, float(1 - largest.sum() / rows.row_weights.sum()))

    @cached_property
    def checksum(self) -> str:
        """A digest of the binned training rows.

        It changes with the cuts, even where no prediction does.
        """
        return data_checksum(self._training_rows)

    def rows(self, mode: str) -> tuple[Dataset, Dataset]:
        """Return the training and the test rows. In dynamic mode, intervals are their numbers."""
        if self.fitted:
            test = self.fitted.apply(self.test, "interval")
        elif self.filter:
            test = self.filter.apply(self.test.without_classes())
        else:
            test = self.transformed[1] if self.transformed else self.test
        names = [attribute.name for attribute in self._intervals if mode == "dynamic"]
        return _as_numbers(self._training_rows, names), _as_numbers(test, names)

    def with_real_cuts(self, tree_text: str, learner: ClassifierInWeka) -> str:
        """Return a printed tree with the cuts in the place of its interval numbers."""
        if learner._mode != "dynamic":
            return tree_text
        by_name = self.filter.cuts() if self.filter else {}
        if self.fitted and learner._command()[0] != CRITERION_J48:  # That one prints our cuts.
            # No threshold could say where a further bin goes, so such an attribute keeps numbers.
            by_name = {
                name: cuts
                for name, cuts in self.fitted.cuts.items()
                if len(self.fitted.bins[name].labels) == len(cuts) + 1
            }
        for name, cuts in by_name.items():
            branch = rf"(?m)^((?:\|   )*{re.escape(visible(name))} (?:<=|>) )(\d+)\b"
            tree_text = re.sub(branch, partial(_with_cut, cuts), tree_text)
        return tree_text

    def weka_model(
        self, learner: ClassifierInWeka, costs: Floats | None
    ) -> tuple[WekaModel, Dataset]:
        """Return the trained model, and the test rows as it takes them.

        Where it can, it takes raw rows, and so gives just what a FilteredClassifier gives.
        """
        trainer = learner._trainer()
        if not weighs_costs(trainer.command):
            trainer = replace(trainer, costs=costs)
        if self.transformed or (self.filter and learner._mode == "dynamic"):
            train, test = self.rows(learner._mode)
            return trainer.train(train, None), test
        return trainer.train(self.train, self.fitted, self.filter), self.test


def _with_cut(cuts: Cuts, branch: re.Match[str]) -> str:
    """Return a printed branch with its real cut.

    Fifteen digits leave out the rounding error of a midpoint.
    """
    return f"{branch[1]}{cuts[int(branch[2])]:.15g}"


def _as_numbers(rows: Dataset, names: list[str]) -> Dataset:
    columns = {name: np.where(rows.columns[name] < 0, np.nan, rows.columns[name]) for name in names}
    return Dataset(
        rows.header.replacing(map(Attribute, names)), rows.columns | columns, rows.weights
    )


def _transformed(
    transformer: BaseEstimator, train: Dataset, test: Dataset
) -> tuple[Dataset, Dataset]:
    """Return the training and the test rows after a scikit-learn transformer.

    A plain transformer gets the numeric attributes, and the others pass it by.
    """
    header = train.header
    takes_all = sklearn_models.takes_labels(transformer)
    if takes_all:
        inputs = [attribute.name for attribute in header.features]
    else:
        inputs = header.numeric_names
    if not inputs:
        return train, test
    # scikit-learn takes only rows that have a target.
    train = train.take(np.flatnonzero(train.has_target))
    weights = sklearn_models.weight_arguments(transformer, train, False)
    X, later = (rows.X[inputs] for rows in (train, test))
    if not takes_all:
        X = sklearn_models.all_numbers(X)
        later = sklearn_models.all_numbers(later)
    y = sklearn_models.target_of(train, header.given_classes)
    parts = [transformer.fit_transform(X, y, **weights), transformer.transform(later)]
    frames = [_as_frame(part, inputs) for part in parts]
    made = [
        _attribute(column, frames[0].shape[1] == len(inputs)) for _, column in frames[0].items()
    ]
    others = [attribute for attribute in header.attributes if attribute.name not in inputs]
    attributes = sorted(
        [*made, *others],
        key=lambda a: header.names.index(a.name) if a.name in header.by_name else -1,
    )
    header = replace(header, attributes=tuple(attributes), missing=())

    def as_rows(frame: pd.DataFrame, rows: Dataset) -> Dataset:
        aligned = align(
            frame,
            replace(header, attributes=(*made, header.class_attribute)),
            "missing",
            lambda _: None,
        )
        return Dataset(
            header,
            aligned.columns
            | {attribute.name: rows.columns[attribute.name] for attribute in others},
            rows.weights,
        )

    return as_rows(frames[0], train), as_rows(frames[1], test)


def _as_frame(output: Table, names: list[str]) -> pd.DataFrame:
    if isinstance(output, pd.DataFrame):
        return with_text_names(output)
    if hasattr(output, "toarray"):
        array = output.toarray()
    else:
        array = np.asarray(output)
    if array.shape[1] == len(names):
        columns = names
    else:
        columns = [f"new_{x}" for x in array_names(array.shape[1])]
    return pd.DataFrame(array, columns=columns).infer_objects()


def _attribute(column: pd.Series, one_for_one: bool) -> Attribute:
    """Return the attribute for a column that a transformer gave.

    Small whole numbers from 0 are taken as the numbers of intervals.
    """
    attribute = describe(column, {})
    known = column.dropna()
    is_ordinal = one_for_one and attribute.kind == "numeric" and len(known)
    if is_ordinal and known.isin(range(MAX_INTERVALS)).all():
        return Attribute(attribute.name, "nominal", tuple(map(str, range(int(known.max()) + 1))))
    return attribute


def data_checksum(data: Dataset) -> str:
    digest = hashlib.sha256(repr((data.header.attributes, data.header.class_name)).encode())
    for column in (*(data.columns[name] for name in data.header.names), data.row_weights):
        if column.dtype.kind == "f":
            values = np.where(column == column, column, np.nan)
        else:
            values = column
        digest.update(
            repr(values.tolist()).encode() if values.dtype == object else values.tobytes()
        )
    return digest.hexdigest()
