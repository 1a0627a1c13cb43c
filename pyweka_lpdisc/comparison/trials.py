"""Train on some rows and predict others: the one engine of every experiment."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeGuard, TypeVar

import joblib
import numpy as np
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.checks import require_jobs
from pyweka_lpdisc.comparison import sklearn_models
from pyweka_lpdisc.comparison.fold_bins import FoldBins, FoldDiscretizer
from pyweka_lpdisc.comparison.scores import Predictions
from pyweka_lpdisc.comparison.sklearn_models import Answers
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split
from pyweka_lpdisc.table.weights import WekaWeights
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.weka_classifier import ClassifierInWeka, WekaClassifier, WekaCommand
from pyweka_lpdisc.user_estimators import seeded
from pyweka_lpdisc.weka.jvm import interrupt_all

T = TypeVar("T")


@dataclass(frozen=True)
class Cell:
    """A learner behind a discretizer."""

    learner: BaseEstimator
    discretizer: FoldDiscretizer = None
    """Cells that hold the same object share its fit."""
    mode: str | None = None
    """In a study, how the learner gets intervals. Without, an estimator gets the table as it is."""


def runs_in_weka(learner: object) -> TypeGuard[ClassifierInWeka]:
    """Return whether the learner is one of ours that Weka trains.

    A user's subclass may have a fit of its own, so it is run like any other estimator.
    """
    return type(learner) in (J48Classifier, WekaClassifier, WekaCommand)


@dataclass(frozen=True)
class Outcome:
    split: Split
    predictions: Predictions
    discretize_seconds: float
    learn_seconds: float
    intervals: float
    """The mean per numeric attribute."""
    inconsistency: float = np.nan
    model_size: float = np.nan
    leaves: float = np.nan
    tree_size: float = np.nan
    tree_text: str = ""
    """Kept only for a J48 tree that is tested on no rows."""
    bins_checksum: str = ""

    def agrees_with(self, other: "Outcome") -> bool:
        """Return whether the two are equal in all but the time that they took.

        Sums on several threads may differ in a last digit.
        """
        ours = self.predictions
        theirs = other.predictions
        pairs: list[tuple[Floats | float, Floats | float]] = [
            (ours.distributions, theirs.distributions),
            (self.model_size, other.model_size),
        ]
        if ours.scores is not None and theirs.scores is not None:
            pairs.append((ours.scores, theirs.scores))
        return (
            self.bins_checksum == other.bins_checksum
            and as_json_types(ours.choices) == as_json_types(theirs.choices)
            and (ours.scores is None) == (theirs.scores is None)
            and all(np.allclose(new, old, 1e-9, 1e-12, equal_nan=True) for new, old in pairs)
        )


class Fold:
    """One split of a data set. Discretizers and learners see only its training rows."""

    def __init__(
        self,
        data: Dataset,
        split: Split,
        relative_weights: bool | None = None,
        costs: Floats | None = None,
    ) -> None:
        self.split = split
        self._costs = costs
        self.train = data.take(split.train)
        self.test = data.take(split.test)
        self._weight_unit = None
        # Weights that are counts in all the rows are so in every fold, whatever their mean there.
        is_ours = data.weights is not None and not isinstance(data.weights, WekaWeights)
        if relative_weights is None and is_ours and data.weight_sums.look_relative is False:
            relative_weights = False
        if relative_weights is not None:
            self._weight_unit = self.train.weight_unit(relative_weights)
            self.train = self.train.with_weights_as_counts(relative_weights)
        self._bins: dict[int, FoldBins | Exception] = {}

    def run(self, cell: Cell) -> Outcome:
        bins = self._bins_of(cell.discretizer)
        if runs_in_weka(cell.learner):
            outcome = self._in_weka(cell.learner, bins)
        else:
            outcome = self._in_sklearn(cell, bins)
        if cell.mode is None:  # Only a study needs the figures of the bins.
            return outcome
        return replace(outcome, inconsistency=bins.inconsistency, bins_checksum=bins.checksum)

    def _bins_of(self, discretizer: FoldDiscretizer) -> FoldBins:
        """Return the fold's bins under this discretizer.

        A discretizer is fitted only once, even if it fails.
        """
        key = id(discretizer)
        if key not in self._bins:
            started = time.perf_counter()
            try:
                fitted = FoldBins.of(discretizer, self.train, self.test, self.split.seed)
                fitted.seconds = time.perf_counter() - started
                self._bins[key] = fitted
            except Exception as error:
                self._bins[key] = error
        bins = self._bins[key]
        if isinstance(bins, Exception):
            raise bins
        return bins

    def run_behind(self, learner: ClassifierInWeka, fitted: Discretization) -> Outcome:
        return self._in_weka(learner, FoldBins(self.train, self.test, fitted))

    def _in_weka(self, learner: ClassifierInWeka, bins: FoldBins) -> Outcome:
        started = time.perf_counter()
        model, test = bins.weka_model(learner, self._costs)
        outcome = self._outcome(Answers(model.distributions(test)), bins, started)
        if np.isnan(outcome.intervals) and (header := model.filtered_header()):
            # The learner may have a discretizing filter inside it.
            filtered = map(header.by_name.get, self.train.header.numeric_names)
            sizes = [len(column.labels) for column in filtered if column and column.labels]
            if sizes:
                outcome = replace(outcome, intervals=float(np.mean(sizes)))

        def text() -> str:
            own_unit = self.train.weight_unit(learner._trainer().relative_weights, for_weka=True)
            printed = replace(FittedModel.of_weka(model), weight_unit=self._weight_unit or own_unit)
            return bins.with_real_cuts(printed.with_tree_read().text(), learner)

        if measures := model.tree_measures():
            return self._sized(outcome, model.size(), measures, text)
        return self._sized(outcome, model.size(), model.reported_sizes(), None)

    def _in_sklearn(self, cell: Cell, bins: FoldBins) -> Outcome:
        started = time.perf_counter()
        (train, test) = bins.rows(cell.mode or "static")
        one_hot = cell.mode is not None and not sklearn_models.takes_labels(cell.learner)
        # scikit-learn takes only rows that have a target.
        train = train.take(np.flatnonzero(train.has_target))
        fitted = seeded(cell.learner, self.split.seed)
        classes = self.train.header.given_classes
        answers = sklearn_models.fit_and_predict(fitted, train, test, one_hot, classes, self._costs)
        outcome = self._outcome(answers, bins, started)
        if np.isnan(outcome.intervals):
            outcome = replace(
                outcome, intervals=sklearn_models.mean_size(sklearn_models.cuts_in(fitted))
            )
        final = fitted[-1] if hasattr(fitted, "steps") else fitted
        text = final.to_text if hasattr(final, "tree_size_") else None
        sizes = sklearn_models.tree_measures(final)
        return self._sized(outcome, sklearn_models.model_size(final), sizes, text)

    def _outcome(self, answers: Answers, bins: FoldBins, started: float) -> Outcome:
        predictions = Predictions(self.test.classes, self.test.row_weights, *answers, self._costs)
        seconds = time.perf_counter() - started
        return Outcome(self.split, predictions, bins.seconds, seconds, bins.mean_intervals)

    def _sized(
        self,
        outcome: Outcome,
        size: float,
        leaves_and_nodes: tuple[float, float],
        text: Callable[[], str] | None,
    ) -> Outcome:
        leaves, nodes = leaves_and_nodes
        printed = text() if text and not self.test.n_rows else ""
        return replace(outcome, model_size=size, leaves=leaves, tree_size=nodes, tree_text=printed)


def run_cells(
    data: Dataset,
    split: Split,
    cells: Sequence[Cell],
    relative_weights: bool | None,
    costs: Floats | None,
) -> list[Outcome | Exception]:
    """Run these cells on one fold. A cell that fails gives its error, and the others go on."""
    fold = Fold(data, split, relative_weights, costs)
    results = list[Outcome | Exception]()
    for cell in cells:
        try:
            results.append(fold.run(cell))
        except Exception as error:  # A user's own code may raise anything.
            results.append(error)
    return results


def run_each(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> Iterator[T]:
    """Run jobs through joblib. Threads suit them, as Java and the kernels release the GIL."""
    require_jobs(n_jobs)
    parallel = joblib.Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    config = get_config()
    try:
        with progress_bar(description, len(jobs)) as advance:
            for result in parallel(joblib.delayed(_with_config)(job, config) for job in jobs):
                yield result
                advance(1)
    except KeyboardInterrupt:
        interrupt_all()
        raise


def _with_config(job: Callable[[], T], config: dict[str, object]) -> T:
    """Run the job under this configuration.

    Each thread has its own configuration of scikit-learn, and must be given the caller's.
    """
    with config_context(**config):
        return job()


def run_all(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> list[T]:
    return list(run_each(description, jobs, n_jobs))
