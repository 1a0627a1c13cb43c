"""Run methods beside stock J48, all on the same folds."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.data_sets import (
    asks_for_numbers,
    held_out_set,
    naming_data_set,
    training_sets,
)
from pyweka_lpdisc.comparison.methods import (
    STOCK,
    WEKA_MDL,
    cells_with_stock,
    default_methods,
    modes_of,
    same_trees,
    with_suited_mode,
)
from pyweka_lpdisc.comparison.results import Comparison, Run
from pyweka_lpdisc.comparison.scores import METRICS
from pyweka_lpdisc.comparison.trials import Cell, run_all, run_cells
from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import InputError, cause_of, notify
from pyweka_lpdisc.options import NUMBER_METRICS
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.folds import Split, all_rows, cross_validation
from pyweka_lpdisc.table.sklearn_input import named_by
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.weka_classifier import WekaClassifier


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
    relative_weights: bool | None = None,
    learner: Any = None,
    baseline: str | None = None,
    metric: str = "accuracy",
) -> Comparison:
    """Evaluate each method, and Weka's own J48 on the raw data (`stock`), on the same folds.

    Parameters
    ----------
    X, y : one data set. Or, without `y`, X is the result of `read_dataset`, or a dict from names
        to such results or to (X, y) pairs.
    methods : a dict from a name to a scikit-learn classifier, or to the command line of a Weka
        classifier, or of a filter to put before the learner or J48. By default, Weka's MDL
        filter and the five criteria on optimal cuts.
    folds, repeats, seed : the folds are Weka's own for `seed`, then for `seed + 1` and so on.
        An estimator whose `random_state` is None gets that seed too.
    test : rows to test on instead of cross-validating, as a `read_dataset` result or (X, y)
    unseen : "error" or "missing", for a label in `test` that the training data does not have
    n_jobs : folds to run at once, through joblib. The results do not depend on it.
    relative_weights : as in `LPDiscretizer`, for the training rows of every method
    learner : a Weka command line, or a `WekaClassifier` whose discretizer gives further options.
        It runs as `raw`, `weka_mdl`, `equal_frequency`, `pkid`, `auto` and `joint`, in the place
        of the default methods. Any other estimator, such as a `Scorecard`, runs as `raw` alone.
        A tree or rule learner gets its intervals in dynamic mode, unless its `mode` is given.
    baseline : the method that the others are tested against: `stock`, or with a learner `weka_mdl`
    metric : what the tests and ranks use: "accuracy", "kappa", "auc", "f_measure" or "log_loss".
        "rmse", "mae" or "r2" takes the target as a number, as is one that looks continuous. `stock`
        is then M5P, and the baseline with a learner is `raw`.
    """
    if methods is None and isinstance(y, Mapping):
        y, methods = None, y
    require_choice("metric", metric, METRICS)
    several = isinstance(X, Mapping)
    if several and (not X or any(each is not None for each in (y, sample_weight, test))):
        raise InputError("a dict of data sets needs an entry, and takes no y, weights or test")
    if test is not None and repeats != 1:
        raise InputError("a test set is used once, so it takes no repeats")
    if (folds, seed) != (10, 1) if test is not None else unseen != "error":
        notify("folds= and seed= apply only without a test set, and unseen= only with one")

    given = X if several else {None: X if y is None else (X, y)}
    cutter = getattr(learner, "discretizer", None)
    is_numeric = asks_for_numbers(metric, [cutter, learner]) or (
        None if learner or methods else False
    )
    named = named_by(learner, *(methods.values() if isinstance(methods, Mapping) else ()))
    sets, metric = training_sets(given, sample_weight, is_numeric, metric, named)
    is_numeric = metric in NUMBER_METRICS
    if methods is None and learner is None and is_numeric:
        learner = "weka.classifiers.trees.M5P"
    elif methods is None and learner is None:
        methods = default_methods(J48Classifier(discretizer=LPDiscretizer()))
    if isinstance(learner, str | WekaClassifier):
        learner = with_suited_mode(learner)
    cells = cells_with_stock({} if methods is None else methods, learner, is_numeric)
    if baseline is None:
        baseline = STOCK
        if isinstance(learner, WekaClassifier):
            baseline = "raw" if is_numeric else WEKA_MDL
    require_choice("baseline", baseline, cells)

    plans = {}
    for name, data in sets.items():
        with naming_data_set(name):
            whole = all_rows(data, seed)
            if test is None:
                plans[name] = data, [whole, *cross_validation(data, folds, repeats, seed)]
            else:
                data = concatenate([data, held_out_set(test, data, unseen)])
                held_out = np.arange(len(whole.train), data.n_rows)
                plans[name] = data, [whole, Split(whole.train, held_out)]
    runs = _run(plans, cells, n_jobs, relative_weights)
    return Comparison(runs, baseline, metric, same_trees(cells, baseline), modes_of(cells))


def _run(
    plans: Mapping[Any, tuple[Dataset, list[Split]]],
    cells: Mapping[str, Cell | Exception],
    n_jobs: int | None,
    relative_weights: bool | None,
) -> dict[tuple[Any, str], Run]:
    sound = {name: cell for name, cell in cells.items() if isinstance(cell, Cell)}
    jobs = [
        partial(run_cells, data, split, list(sound.values()), relative_weights)
        for data, splits in plans.values()
        for split in splits
    ]
    runs, remaining = {}, iter(run_all("Comparing", jobs, n_jobs))
    for name, (data, splits) in plans.items():
        found = dict(zip(sound, zip(*islice(remaining, len(splits)), strict=True), strict=True))
        for method, cell in cells.items():
            runs[name, method] = Run.of(
                data, [cell] if isinstance(cell, Exception) else found[method]
            )
    errors = {key: run.error for key, run in runs.items() if run.error}
    if len(errors) == len(runs):
        (name, _), first = next(iter(errors.items()))
        with naming_data_set(name):
            raise first
    for (name, method), error in errors.items():
        notify(f"{method!r} failed{'' if name is None else f' on {name!r}'}: {cause_of(error)}")
    return runs
