"""Train on some rows and predict others: the one engine of every experiment."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import joblib
import numpy as np

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.bridge.calls import interrupt_all
from pyweka_lpdisc.checks import require_jobs
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.estimators.weka_learner import WekaLearner
from pyweka_lpdisc.experiments import sklearn_models
from pyweka_lpdisc.experiments.fold_bins import FoldBins
from pyweka_lpdisc.experiments.folds import Split
from pyweka_lpdisc.experiments.scores import Predictions
from pyweka_lpdisc.progress import progress_bar

T = TypeVar("T")


@dataclass(frozen=True)
class Cell:
    """A learner behind a discretizer."""

    learner: Any
    """A `WekaLearner` or a scikit-learn estimator."""
    discretizer: Any = None
    """As `FoldBins.of` takes it. Cells that hold the same object share its fit."""
    mode: str | None = None
    """In a study, how the learner gets intervals. Without, an estimator gets the table as it is."""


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


class Fold:
    """One split of a data set. Discretizers and learners see only its training rows."""

    def __init__(self, data: Dataset, split: Split, relative_weights: bool | None = None) -> None:
        self.split, self.train, self.test = split, data.take(split.train), data.take(split.test)
        if relative_weights is not None:  # otherwise each method judges them, by the same rule
            self.train = self.train.with_usable_weights(relative_weights)
        self._bins: dict[int, FoldBins | Exception] = {}

    def run(self, cell: Cell) -> Outcome:
        if (key := id(cell.discretizer)) not in self._bins:
            started = time.perf_counter()
            try:
                self._bins[key] = bins = FoldBins.of(cell.discretizer, self.train, self.test)
                bins.seconds = time.perf_counter() - started
            except Exception as error:  # kept, so that it fails only once
                self._bins[key] = error
        if isinstance(found := self._bins[key], Exception):
            raise found
        if isinstance(cell.learner, WekaLearner):
            return self._in_weka(cell.learner, found)
        return self._in_sklearn(cell, found)

    def run_behind(self, learner: WekaLearner, fitted: Discretization) -> Outcome:
        return self._in_weka(learner, FoldBins(self.train, self.test, fitted))

    def _in_weka(self, learner: WekaLearner, bins: FoldBins) -> Outcome:
        started = time.perf_counter()
        model, test = bins.weka_model(learner)
        outcome = self._outcome(model.distributions(test), bins, started)
        if np.isnan(outcome.intervals) and (header := model.filtered_header()):
            sizes = [
                len(header.by_name.get(a.name, a).labels)
                for a in self.train.header.features
                if a.kind == "numeric"
            ]
            outcome = replace(
                outcome, intervals=float(np.mean([*filter(None, sizes)])) if any(sizes) else np.nan
            )
        return self._sized(outcome, model.size(), model.tree_measures(), model.text)

    def _in_sklearn(self, cell: Cell, bins: FoldBins) -> Outcome:
        started, (train, test) = time.perf_counter(), bins.rows(cell.mode or "static")
        one_hot = cell.mode is not None and not sklearn_models.takes_labels(cell.learner)
        if cell.mode is not None:  # scikit-learn takes no row without a target
            train = train.take(np.flatnonzero(train.has_target))
        fitted, shares = sklearn_models.fit_and_predict(cell.learner, train, test, one_hot)
        outcome = self._outcome(shares, bins, started)
        if np.isnan(outcome.intervals):
            outcome = replace(
                outcome, intervals=sklearn_models.mean_size(sklearn_models.cuts_in(fitted))
            )
        final = fitted[-1] if hasattr(fitted, "steps") else fitted
        tree = (final.n_leaves_, final.tree_size_) if hasattr(final, "tree_size_") else None
        return self._sized(outcome, sklearn_models.model_size(final), tree, lambda: final.to_text())

    def _outcome(self, shares: Any, bins: FoldBins, started: float) -> Outcome:
        found = Predictions(self.test.classes, self.test.row_weights, shares)
        seconds = time.perf_counter() - started
        return Outcome(self.split, found, bins.seconds, seconds, bins.mean_intervals)

    def _sized(
        self, outcome: Outcome, size: float, tree: tuple[int, int] | None, text: Callable[[], str]
    ) -> Outcome:
        leaves, nodes = tree or (np.nan, np.nan)
        printed = text() if tree and not self.test.n_rows else ""
        return replace(outcome, model_size=size, leaves=leaves, tree_size=nodes, tree_text=printed)

    def inconsistency(self, cell: Cell) -> float:
        bins = self._bins[id(cell.discretizer)]
        return np.nan if isinstance(bins, Exception) else bins.inconsistency


def run_cells(
    data: Dataset, split: Split, cells: Sequence[Cell], relative_weights: bool | None = None
) -> list[Outcome | Exception]:
    """One job. A cell that fails gives its error, and the others go on."""
    fold, results = Fold(data, split, relative_weights), list[Outcome | Exception]()
    for cell in cells:
        try:
            outcome = fold.run(cell)
            results.append(
                replace(outcome, inconsistency=fold.inconsistency(cell)) if cell.mode else outcome
            )
        except Exception as error:  # a user's own code may raise anything
            results.append(error)
    return results


def run_each(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> Iterator[T]:
    """Run jobs through joblib. Threads suit them, as Java and the kernels release the GIL."""
    require_jobs(n_jobs)
    parallel = joblib.Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    try:
        with progress_bar(description, len(jobs)) as advance:
            for result in parallel(joblib.delayed(job)() for job in jobs):
                yield result
                advance(1)
    except KeyboardInterrupt:
        interrupt_all()
        raise


def run_all(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> list[T]:
    return list(run_each(description, jobs, n_jobs))
