"""Fit the default teacher or the user's, and ask it about any rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from pyweka_lpdisc.arrays import Floats, Ints, Table, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.distilling.committee import Committee
from pyweka_lpdisc.trees.distilling.imagined import MixedRows
from pyweka_lpdisc.trees.distilling.levels import Matrix, TableEncoder
from pyweka_lpdisc.trees.distilling.mixing import N_FOLDS, Mix, cross_predicted
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.user_estimators import (
    is_frozen,
    is_ours,
    parts_of,
    seeded,
    takes_weights,
    weight_keywords,
)


@dataclass(frozen=True)
class Teacher:
    estimator: BaseEstimator
    """It is fitted, and takes the user's raw rows."""
    answers: Callable[[MixedRows], Floats]
    """Its probabilities, with a column for each of the tree's `classes_`."""
    mix: Mix
    """How far its answers are followed. It is the only model of this mix."""

    def lessons(self, rows: MixedRows) -> Floats:
        return self.mix.probabilities(lambda _: self.answers(rows), len(rows))


@dataclass(frozen=True)
class TeachingSet:
    """The rows that a teacher learns from, in each form that one may want."""

    sample: Sample
    encoder: TableEncoder
    table: pd.DataFrame
    """The rows of the sample as the user gave them."""
    has_names: bool
    classes: Values
    seed: int

    def default_teacher(self, advance: Advance) -> Teacher:
        sample = self.sample
        matrix = self.encoder.matrix(sample.data)
        committee = Committee(self.seed).fit_numbered(
            matrix, sample.y, sample.weights, self.classes, advance
        )
        return Teacher(
            self._behind_encoder(committee),
            lambda rows: committee.predict_proba(self._as_numbers(rows)),
            self._followed_wholly(committee.skill_),
        )

    def teacher_from(self, model: BaseEstimator, advance: Advance) -> Teacher:
        """Return the teacher for a user's model.

        A fresh copy is fitted, unless the model is one that cannot learn any more.
        """
        if is_frozen(model):
            advance(1)
            return Teacher(
                model, lambda rows: self._ask(model, self._as_given(rows)), self._followed_wholly(0)
            )
        weights = self.sample.weights
        is_weighted = bool(np.ptp(weights))
        if is_weighted and not takes_weights(model):
            raise InputError(f"the rows have weights, which {type(model).__name__} does not take")
        takes_table = self._takes_table(model)
        shown = self._as_given if takes_table else self._as_numbers

        def fitted(rows: Ints) -> BaseEstimator:
            copy = seeded(model, self.seed)
            keywords = dict.fromkeys(weight_keywords(copy) if is_weighted else (), weights[rows])
            copy.fit(shown(MixedRows.real(rows)), self.classes[self.sample.y[rows]], **keywords)
            advance(1 / (N_FOLDS + 1))
            return copy

        def fit_and_answer(train: Ints, test: Ints) -> Floats:
            return self._ask(fitted(train), shown(MixedRows.real(test)))

        final = fitted(np.arange(len(weights)))
        held_out = cross_predicted(fit_and_answer, self.sample.y, np.random.default_rng(self.seed))
        return Teacher(
            final if takes_table else self._behind_encoder(final),
            lambda rows: self._ask(final, shown(rows)),
            Mix.of([held_out], self.sample.y, weights),
        )

    def _followed_wholly(self, skill: float) -> Mix:
        return Mix(np.ones(1), np.zeros(len(self.classes)), skill)

    def _behind_encoder(self, model: BaseEstimator) -> Pipeline:
        return Pipeline([("encoder", self.encoder), ("model", model)])

    def _takes_table(self, model: BaseEstimator) -> bool:
        """Return whether the model gets the table as it is.

        A pipeline has its own use for labels and gaps. A table of plain numbers suits all.
        """
        if any(isinstance(part, Pipeline) or is_ours(part) for part in parts_of(model)):
            return True
        is_whole = len(self.table.columns) == len(self.sample.data.header.features)
        are_numbers = all(dtype.kind in "fiu" for dtype in self.table.dtypes)
        return is_whole and are_numbers and not self.table.isna().any(axis=None)

    def _as_given(self, rows: MixedRows) -> Table:
        frame = rows.frame(self.table)
        return frame if self.has_names else frame.to_numpy()

    def _as_numbers(self, rows: MixedRows) -> Matrix:
        return self.encoder.matrix(rows.dataset(self.sample.data))

    def _ask(self, model: BaseEstimator, X: Table) -> Floats:
        """Return the model's probabilities. Its classes are matched with ours by their text."""
        answers = np.asarray(model.predict_proba(X), dtype=np.float64)
        ours = list(map(label_text, self.classes))
        theirs = list(map(label_text, getattr(model, "classes_", self.classes)))
        strangers = [label for label in theirs if label not in ours]
        if strangers:
            raise InputError(f"the teacher has the class {listing(strangers)}, which y lacks")
        if answers.shape[1:] != (len(theirs),) or not (
            (answers >= 0).all() and np.allclose(answers.sum(axis=1), 1, atol=1e-3)
        ):
            raise InputError("the teacher's predict_proba must give each class a probability")
        matched = np.zeros((len(answers), len(ours)))
        matched[:, list(map(ours.index, theirs))] = answers
        return matched


@dataclass(frozen=True)
class _LeftOut:
    """Stands for a frozen teacher that a pickle does not hold."""

    name: str


def without_learning(teacher: BaseEstimator | None) -> object:
    """Return an unfitted copy of a teacher, or a mere note of one that cannot be fitted again."""
    if any(map(is_frozen, parts_of(teacher))):
        return _LeftOut(type(teacher).__name__)
    return clone(teacher, safe=False)


def require_teacher(model: object) -> None:
    if isinstance(model, _LeftOut):
        raise InputError(
            f"a copy or a pickle of a fitted tree leaves out its frozen {model.name}; "
            "give the teacher again with set_params"
        )
    if isinstance(model, type) or not hasattr(model, "predict_proba"):
        raise InputError(f"teacher must be a classifier that has predict_proba, not {model!r}")
