"""Run methods beside stock J48, all on the same folds."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from pyweka_lpdisc.errors import InputError, notify, require_choice
from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.j48 import J48Classifier
from pyweka_lpdisc.estimators.validation import as_dataset, features_of, with_edits
from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier
from pyweka_lpdisc.experiments.methods import STOCK, WEKA_MDL, default_methods, runnable, with_stock
from pyweka_lpdisc.experiments.results import Comparison
from pyweka_lpdisc.experiments.runs import Run
from pyweka_lpdisc.experiments.scores import METRICS
from pyweka_lpdisc.experiments.trials import (
    Fold,
    Outcome,
    Split,
    all_rows,
    cross_validation,
    run_all,
)
from pyweka_lpdisc.partition.inputs import as_series
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.frames import align


def compare(
    X: Any,
    y: Any = None,
    methods: Mapping[str, Any] | None = None,
    *,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    sample_weight: Any = None,
    test: Any = None,
    unseen: str = "error",
    n_jobs: int | None = None,
    relative_weights: bool = False,
    learner: str | WekaClassifier | None = None,
    baseline: str | None = None,
    metric: str = "accuracy",
) -> Comparison:
    """Evaluate each method, and Weka's own J48 on the raw data (`stock`), on the same folds.

    Parameters
    ----------
    X, y : one data set. Or, without `y`, X is the result of `read_dataset`, or a dict from names
        to such results or to (X, y) pairs.
    methods : a dict from a name to a scikit-learn classifier, or to the command line of a Weka
        classifier or filter. By default, Weka's MDL filter and the five criteria on optimal cuts.
    folds, repeats, seed : the folds are Weka's own for `seed`, then for `seed + 1` and so on.
    test : rows to test on instead of cross-validating, as a `read_dataset` result or (X, y)
    unseen : "error" or "missing", for a label in `test` that the training data does not have
    n_jobs : folds to run at once, through joblib. The results do not depend on it.
    relative_weights : as in `LPDiscretizer`, for the training rows of every method
    learner : a Weka command line, or a `WekaClassifier` whose discretizer gives further options.
        It runs as `raw`, `weka_mdl`, `equal_frequency`, `pkid`, `auto` and `joint`, in the place
        of the default methods.
    baseline : the method that the others are tested against: `stock`, or with a learner `weka_mdl`
    metric : what the tests and ranks use: "accuracy", "kappa", "auc", "f_measure" or "log_loss"
    """
    if methods is None and isinstance(y, Mapping):
        y, methods = None, y
    if methods is None and learner is None:
        methods = default_methods(J48Classifier(discretizer=LPDiscretizer()))
    methods = with_stock({} if methods is None else methods, learner)
    baseline = (STOCK if learner is None else WEKA_MDL) if baseline is None else baseline
    require_choice("baseline", baseline, methods)
    require_choice("metric", metric, METRICS)
    several = isinstance(X, Mapping)
    if several and (not X or any(each is not None for each in (y, sample_weight, test))):
        raise InputError("a dict of data sets needs an entry, and takes no y, weights or test")
    if test is not None and repeats != 1:
        raise InputError("a test set is used once, so it takes no repeats")

    plans = {}
    for name, given in (X if several else {None: X if y is None else (X, y)}).items():
        data = _training_set(given, sample_weight)
        data.with_usable_weights(relative_weights)  # for its notice; each fold scales its own
        whole = all_rows(data)
        if test is None:
            plans[name] = data, [whole, *cross_validation(data, folds, repeats, seed)]
        else:
            data = concatenate([data, _test_set(test, data, unseen)])
            held_out = np.arange(len(whole.train), data.n_rows)
            plans[name] = data, [whole, Split(whole.train, held_out)]
    return Comparison(_run(plans, methods, n_jobs, relative_weights), baseline, metric)


def _unpack(given: Any) -> tuple[Any, Any, Any]:
    if isinstance(given, Dataset):
        return given.X, given.y, given.weights
    if isinstance(given, tuple) and len(given) == 2:
        return given[0], given[1], None
    raise InputError("a data set is the result of read_dataset, or X with its y")


def _training_set(given: Any, sample_weight: Any) -> Dataset:
    if isinstance(given, Dataset) and sample_weight is None:
        return with_edits(given).with_nominal_class()
    X, y, weights = _unpack(given)
    return as_dataset(X, y, weights if sample_weight is None else sample_weight)[0]


def _test_set(given: Any, train: Dataset, unseen: str) -> Dataset:
    X, y, weights = _unpack(given)
    frame = features_of(X, train.header, "the training data", named=True)
    frame = frame.assign(**{train.header.class_name: as_series(y, "the test set's y").array})
    rows = Dataset(train.header, align(frame, train.header, unseen), weights)
    if (rows.classes < 0).all():
        raise InputError("no row of the test set has a class, so there is nothing to score")
    return rows


def _run(
    plans: Mapping[Any, tuple[Dataset, list[Split]]],
    methods: Mapping[str, Any],
    n_jobs: int | None,
    relative_weights: bool,
) -> dict[tuple[Any, str], Run]:
    jobs = [
        partial(_run_fold, data, split, list(methods.values()), relative_weights)
        for data, splits in plans.values()
        for split in splits
    ]
    runs, remaining = {}, iter(run_all("Comparing", jobs, n_jobs))
    for name, (data, splits) in plans.items():
        by_method = zip(*islice(remaining, len(splits)), strict=True)
        for method, own in zip(methods, by_method, strict=True):
            error = next((each for each in own if isinstance(each, Exception)), None)
            outcomes = [each for each in own if isinstance(each, Outcome) and not error]
            runs[name, method] = Run(data, outcomes, error)
    errors = {key: run.error for key, run in runs.items() if run.error}
    if len(errors) == len(runs):
        raise next(iter(errors.values()))
    for (name, method), error in errors.items():
        notify(f"{method!r} failed{'' if name is None else f' on {name!r}'}: {error}")
    return runs


def _run_fold(
    data: Dataset, split: Split, methods: list[Any], relative_weights: bool
) -> list[Outcome | Exception]:
    fold = Fold(data, split, relative_weights)
    results: list[Outcome | Exception] = []
    for method in methods:
        try:
            results.append(fold.run(runnable(method)))
        except Exception as error:  # a user's own estimator may raise anything
            results.append(error)
    return results
