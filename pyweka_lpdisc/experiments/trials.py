"""Train on some rows and predict others: the unit of work of every experiment."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import joblib
import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bridge.calls import interrupt_all
from pyweka_lpdisc.bridge.folds import weka_folds
from pyweka_lpdisc.bridge.model import Model
from pyweka_lpdisc.errors import InputError, require_count, require_jobs
from pyweka_lpdisc.estimators.recipe import Recipe
from pyweka_lpdisc.experiments.scores import Predictions
from pyweka_lpdisc.limits import MAX_JAVA_INT, MAX_REPEATS
from pyweka_lpdisc.partition.cuts import Cuts
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.fitting import fit_rows
from pyweka_lpdisc.table.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    repeat: int = 1
    fold: int = 1


@dataclass(frozen=True)
class Outcome:
    split: Split
    predictions: Predictions
    seconds: float
    leaves: float
    tree_size: float
    intervals: float
    """The mean per numeric attribute."""
    tree_text: str
    """Kept only for a J48 tree that is tested on no rows."""


class Fold:
    """One split of a data set. Methods see only its training rows, and share the cuts of those."""

    def __init__(self, data: Dataset, split: Split, relative_weights: bool = False) -> None:
        self.split, self.train, self.test = split, data.take(split.train), data.take(split.test)
        if relative_weights:
            self.train = self.train.with_usable_weights(True)
        self._cuts: dict[str, tuple[Discretization, float]] = {}

    def run(self, method: Any) -> Outcome:
        """`method` is a `Recipe`, or a scikit-learn classifier."""
        if not isinstance(method, Recipe):
            return self._run_estimator(method)
        return self.run_behind(
            method, *(self._fit(method.settings) if method.settings else (None,))
        )

    def run_behind(
        self, recipe: Recipe, fitted: Discretization | None, spent: float = 0
    ) -> Outcome:
        started = time.perf_counter() - spent
        model = recipe.train(self.train, fitted)
        distributions = model.distributions(self.test)
        sizes = _sizes(fitted.cuts) if fitted else self._sizes_behind_filter(model)
        return self._outcome(distributions, started, sizes, model.tree_measures(), model.text)

    def _sizes_behind_filter(self, model: Model) -> list[int]:
        header, numeric = model.filtered_header(), set(self.train.header.numeric_names)
        cut = (each for each in (header.attributes if header else ()) if each.name in numeric)
        return [len(each.labels) for each in cut if each.kind == "nominal"]

    def _fit(self, settings: Settings) -> tuple[Discretization, float]:
        """The cuts, and the seconds that they took, which count for every method that uses them."""
        if (key := joblib.hash(settings)) not in self._cuts:
            started = time.perf_counter()
            self._cuts[key] = fit_rows(self.train, settings), time.perf_counter() - started
        return self._cuts[key]

    def _run_estimator(self, method: Any) -> Outcome:
        started, train, test = time.perf_counter(), self.train, self.test
        weights = dict.fromkeys(
            [] if train.weights is None else _weight_keywords(method), train.weights
        )
        fitted = clone(method).fit(train.X.copy(), train.y, **weights)
        shares = pd.DataFrame()
        if test.n_rows and hasattr(fitted, "predict_proba"):
            shares = pd.DataFrame(fitted.predict_proba(test.X.copy()), columns=fitted.classes_)
        elif test.n_rows:
            shares = pd.get_dummies(fitted.predict(test.X.copy()))
        shares = shares.reindex(columns=list(test.header.class_attribute.labels), fill_value=0)
        final = fitted[-1] if hasattr(fitted, "steps") else fitted
        tree = (final.n_leaves_, final.tree_size_) if hasattr(final, "tree_size_") else None
        return self._outcome(
            shares.to_numpy(np.float64),
            started,
            _sizes(_cuts_in(fitted)),
            tree,
            lambda: final.to_text(),
        )

    def _outcome(
        self,
        shares: Floats,
        started: float,
        sizes: list[int],
        tree: tuple[int, int] | None,
        text: Callable[[], str],
    ) -> Outcome:
        seconds, (leaves, nodes) = time.perf_counter() - started, tree or (np.nan, np.nan)
        printed = text() if tree and not self.test.n_rows else ""
        found = Predictions(self.test.classes, self.test.row_weights, shares)
        intervals = float(np.mean(sizes)) if sizes else np.nan
        return Outcome(self.split, found, seconds, leaves, nodes, intervals, printed)


def _sizes(cuts: Mapping[str, Cuts]) -> list[int]:
    return [len(each) + 1 for each in cuts.values()]


def _cuts_in(estimator: Any) -> Mapping[str, Cuts]:
    """Those of the first discretizer in a pipeline, a search or a classifier of ours."""
    inner = [getattr(estimator, name, None) for name in ("best_estimator_", "discretizer_")]
    inner += [step for _, step in getattr(estimator, "steps", ())]
    found = (_cuts_in(each) for each in inner if each is not None)
    return getattr(estimator, "cuts_", None) or next(filter(None, found), {})


def _weight_keywords(method: Any) -> list[str]:
    """A Pipeline takes weights step by step. Its last step must accept them."""
    if not hasattr(method, "steps") or get_config()["enable_metadata_routing"]:
        return ["sample_weight"]
    return [
        f"{name}__{keyword}"
        for name, step in method.steps
        if hasattr(step, "steps")
        or step is method.steps[-1][1]
        or (hasattr(step, "fit") and has_fit_parameter(step, "sample_weight"))
        for keyword in _weight_keywords(step)
    ]


def all_rows(data: Dataset) -> Split:
    return Split(np.arange(data.n_rows), np.arange(0))


def cross_validation(data: Dataset, folds: int, repeats: int, seed: int) -> list[Split]:
    """Weka's folds for `seed`, then for `seed + 1` and so on."""
    folds = require_count("folds", folds, 2)
    repeats = require_count("repeats", repeats, 1, MAX_REPEATS)
    seed = require_count("seed", seed, 0, MAX_JAVA_INT - repeats)
    if folds > data.n_rows:
        raise InputError(f"{folds} folds need as many rows, and there are {data.n_rows}")
    return [
        Split(train, test, repeat + 1, fold + 1)
        for repeat in range(repeats)
        for fold, (train, test) in enumerate(weka_folds(data, folds, seed + repeat))
    ]


def run_all(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> list[T]:
    """Run jobs through joblib. Threads suit them, as Java and the kernels release the GIL."""
    require_jobs(n_jobs)
    results = []
    parallel = joblib.Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    try:
        with progress_bar(description, len(jobs)) as advance:
            for result in parallel(joblib.delayed(job)() for job in jobs):
                results.append(result)
                advance(1)
    except KeyboardInterrupt:
        interrupt_all()
        raise
    return results
