"""Train on some rows and predict others: the unit of work of every experiment."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bridge.calls import interrupt_all
from pyweka_lpdisc.bridge.folds import weka_folds
from pyweka_lpdisc.errors import InputError, require_count, require_jobs
from pyweka_lpdisc.experiments.scores import confusion_matrix
from pyweka_lpdisc.limits import MAX_JAVA_INT
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset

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
    distributions: Floats
    """For each test row, a probability per label of the header's class."""
    confusion: Floats
    leaves: float
    tree_size: float
    seconds: float
    tree_text: str
    """Kept only for a J48 tree that is tested on no rows."""


def cross_validation(data: Dataset, folds: int, repeats: int, seed: int) -> list[Split]:
    """Weka's folds for `seed`, then for `seed + 1` and so on."""
    folds = require_count("folds", folds, 2)
    repeats = require_count("repeats", repeats, 1)
    seed = require_count("seed", seed, 0, MAX_JAVA_INT - repeats)
    if folds > len(data.frame):
        raise InputError(f"{folds} folds need as many rows, and there are {len(data.frame)}")
    return [
        Split(train, test, repeat + 1, fold + 1)
        for repeat in range(repeats)
        for fold, (train, test) in enumerate(weka_folds(data, folds, seed + repeat))
    ]


def run_trial(method: Any, data: Dataset, split: Split) -> Outcome:
    """The method sees only the training rows, so any cuts are fitted on those alone."""
    started = time.perf_counter()
    train, test = data.take(split.train), data.take(split.test)
    weights = {} if train.weights is None else {"sample_weight": train.weights}
    fitted = clone(method).fit(train.X, train.y, **weights)
    distributions = _distributions(fitted, test)
    seconds = time.perf_counter() - started
    final = fitted[-1] if hasattr(fitted, "steps") else fitted
    return Outcome(
        split,
        distributions,
        confusion_matrix(test, distributions),
        leaves=getattr(final, "n_leaves_", np.nan),
        tree_size=getattr(final, "tree_size_", np.nan),
        seconds=seconds,
        tree_text=final.to_text() if hasattr(final, "n_leaves_") and test.frame.empty else "",
    )


def _distributions(fitted: Any, test: Dataset) -> Floats:
    labels = list(test.header.class_attribute.labels)
    if not len(test.frame):
        return np.zeros((0, len(labels)))
    if hasattr(fitted, "predict_proba"):
        shares = pd.DataFrame(fitted.predict_proba(test.X), columns=fitted.classes_)
    else:
        shares = pd.get_dummies(fitted.predict(test.X))
    return shares.reindex(columns=labels, fill_value=0).to_numpy(dtype=np.float64)


def run_all(description: str, jobs: Sequence[Callable[[], T]], n_jobs: int | None) -> list[T]:
    """Run jobs through joblib. Threads suit them, as Java and the kernels release the GIL."""
    require_jobs(n_jobs)
    results = []
    parallel = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    try:
        with progress_bar(description, len(jobs)) as advance:
            for result in parallel(delayed(job)() for job in jobs):
                results.append(result)
                advance(1)
    except KeyboardInterrupt:
        interrupt_all()
        raise
    return results
