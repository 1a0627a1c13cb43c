"""`study` crosses learners with discretizers, and `compare` is its short form beside stock Weka."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.data_sets import (
    Data,
    DataSets,
    asks_for_numbers,
    chosen_metric,
    cost_matrices,
    costs_by_set,
    held_out_set,
    is_path,
    naming_data_set,
    several_sets,
    training_sets,
)
from pyweka_lpdisc.comparison.folding import Folding, RowKeys
from pyweka_lpdisc.comparison.methods import (
    STOCK,
    STOCK_FOR_NUMBERS,
    WEKA_MDL,
    Method,
    by_name,
    comparison_cells,
    default_methods,
    modes_of,
    names_distilled_tree,
    names_for,
    same_trees,
    study_cells,
)
from pyweka_lpdisc.comparison.results import Comparison
from pyweka_lpdisc.comparison.runner import Runner, Sets
from pyweka_lpdisc.comparison.runs import Run
from pyweka_lpdisc.comparison.study_results import Design, Study
from pyweka_lpdisc.comparison.trials import Cell
from pyweka_lpdisc.comparison.write_up.wording import Protocol
from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import InputError, cause_of, notify
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import NUMBER_METRICS
from pyweka_lpdisc.table.dataset import concatenate
from pyweka_lpdisc.table.folds import Split, all_rows
from pyweka_lpdisc.table.sklearn_input import named_by
from pyweka_lpdisc.trees.costs import Costs
from pyweka_lpdisc.trees.distilled import DistilledJ48
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.weka_classifier import WekaClassifier


def compare(
    X: Table | DataSets,
    y: ArrayLike | None = None,
    methods: Mapping[str, Method] | None = None,
    *,
    folds: int | BaseCrossValidator = 10,
    repeats: int = 1,
    seed: int = 1,
    groups: RowKeys = None,
    time: RowKeys = None,
    sample_weight: ArrayLike | None = None,
    test: Data | None = None,
    unseen: str = "error",
    n_jobs: int | None = None,
    relative_weights: bool | None = None,
    learner: str | BaseEstimator | None = None,
    baseline: str | None = None,
    metric: str | None = None,
    costs: Costs | Mapping[str, Costs] | None = None,
) -> Comparison:
    """Evaluate each method, and Weka's own J48 on the raw data (`stock`), on the same folds.

    Parameters
    ----------
    X : table of shape (n_rows, n_attributes), a data set, or a dict or list of data sets
        The attributes. Without `y`, it is a data set: a path, the result of `read_dataset`, the
        `Instances` of python-weka-wrapper3, or an (X, y) pair. Several are a dict by name, or a
        list of paths.
    y : array-like of shape (n_rows,), optional
        The classes, or a numeric target.
    methods : dict, optional
        From a name to a scikit-learn classifier, or to the command line of a Weka classifier. A
        Weka filter's command line, or a built-in name such as "caim", goes before the learner or
        J48. A name gives what it gives in a study. By default, Weka's MDL filter and the paper's
        five criteria on optimal cuts.
    folds, repeats, seed : int, default=10, 1 and 1
        The folds are Weka's own for `seed`, then for `seed + 1` and so on. An estimator whose
        `random_state` is None gets that seed too. `folds` may also be any scikit-learn splitter.
    groups : str or array-like of shape (n_rows,), optional
        Each row's group, such as its patient. No group is split between folds. A name is that of
        a column, which no method then learns from. It may be a dict by data set.
    time : str or array-like of shape (n_rows,), optional
        Each row's date or time, given in the same way. Each fold is then tested on a later period,
        and trained on all the rows before it.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row.
    test : a data set, optional
        Rows to test on instead of cross-validating.
    unseen : str, default="error"
        "error" or "missing", for a label in `test` that the training data does not have.
    n_jobs : int, optional
        Folds to run at once, through joblib. The results do not depend on it.
    relative_weights : bool, optional
        As in `LPDiscretizer`, for the training rows of every method.
    learner : str or estimator, optional
        A Weka command line, or a `WekaClassifier` whose discretizer gives further options. It runs
        as `raw`, `weka_mdl`, `equal_frequency`, `pkid`, `auto` and `joint`, in the place of the
        default methods. Any other estimator, such as a `Scorecard`, runs as `raw` alone. A tree or
        rule learner gets its intervals in dynamic mode, unless its `mode` is given.
    baseline : str, optional
        The method that the others are tested against: `stock`, or with a learner `weka_mdl`.
    metric : str, optional
        What the tests and ranks use: "accuracy", "kappa", "auc", "f_measure", "log_loss" or "cost".
        By default it is accuracy, or with `costs` the cost. With "tree_size" or "leaves", the
        smaller tree wins. "rmse", "mae" or "r2" takes the target as a number, as is one that looks
        continuous. `stock` is then M5P, and the baseline with a learner is `raw`.
    costs : dict or DataFrame, optional
        As in `DistilledJ48`, or a dict of such by data set. Every method that has no costs of its
        own is given them: `stock` and Weka's other learners go behind `CostSensitiveClassifier`.
        The default methods then include a distilled tree.

    Returns
    -------
    Comparison
        Its `summary` has a row for each method.
    """
    metric = chosen_metric(metric, costs)
    if isinstance(y, Mapping):
        raise InputError(
            "y takes the classes; give the methods by name, as compare(data, methods={...})"
        )
    sources = several_sets(X)
    if sources is None:
        sources = {None: X if y is None else (X, y)}
    elif not sources or any(part is not None for part in (y, sample_weight, test)):
        raise InputError("a dict of data sets needs an entry, and takes no y, weights or test")
    folding = Folding(folds, repeats, seed, groups, time)
    _check_testing(test is not None, folding, unseen)
    if names_distilled_tree(learner):
        learner = DistilledJ48()

    wants_numbers: bool | None = None  # With None, the target shows what it is.
    if asks_for_numbers(metric, [getattr(learner, "discretizer", None), learner]):
        wants_numbers = True
    elif learner is None and not methods:
        wants_numbers = False
    named = named_by(learner, *(methods.values() if isinstance(methods, Mapping) else ()))
    sets, metric = training_sets(
        sources, sample_weight, wants_numbers, metric, named | folding.columns
    )
    is_numeric = metric in NUMBER_METRICS
    stated = costs_by_set(costs, sets)
    matrices = cost_matrices(stated, sets)

    if methods is None and learner is None:
        if is_numeric:
            learner = STOCK_FOR_NUMBERS
        else:
            methods = default_methods(J48Classifier(discretizer=LPDiscretizer()), costs is not None)
    cells = comparison_cells({} if methods is None else methods, learner, is_numeric)
    if baseline is None:
        baseline = _default_baseline(learner, is_numeric)
    require_choice("baseline", baseline, cells)

    # Each method also trains on all rows, for the size and the text of its tree.
    plans: Sets = {}
    for name, data in sets.items():
        with naming_data_set(name):
            whole = all_rows(data, seed)
            if test is None:
                data, splits = folding.plan(name, data)
                plans[name] = data, [whole, *splits]
            else:
                data = concatenate([data, held_out_set(test, data, unseen)])
                held_out = np.arange(len(whole.train), data.n_rows)
                plans[name] = data, [whole, Split(whole.train, held_out)]

    sound = {(method, ""): cell for method, cell in cells.items() if isinstance(cell, Cell)}
    results = Runner(plans, sound, n_jobs, relative_weights=relative_weights, costs=matrices).run()
    runs = {}
    for name, (data, _) in plans.items():
        for method, cell in cells.items():
            if isinstance(cell, Exception):
                runs[name, method] = Run.of(data, [cell])
            else:
                runs[name, method] = Run.of(data, results[name, method, ""])
    _report_failures(runs)
    protocol = Protocol(metric, baseline, folding.wording, test is not None, stated, is_numeric)
    return Comparison(runs, protocol, same_trees(cells, baseline), modes_of(cells))


def _check_testing(has_test_set: bool, folding: Folding, unseen: str) -> None:
    if has_test_set and folding.repeats != 1:
        raise InputError("a test set is used once, so it takes no repeats")
    if has_test_set and not folding.wording.are_wekas:
        raise InputError("a test set needs no folds, so it takes no groups=, time= or splitter")
    if has_test_set and (folding.folds, folding.seed) != (10, 1):
        notify("folds= and seed= apply only without a test set")
    if not has_test_set and unseen != "error":
        notify("unseen= applies only with a test set")


def _default_baseline(learner: Method | None, is_numeric: bool) -> str:
    if not isinstance(learner, str | WekaClassifier):
        return STOCK
    return "raw" if is_numeric else WEKA_MDL


def _report_failures(runs: Mapping[tuple[Hashable, str], Run]) -> None:
    """Give a notice for each method that failed. If all did, raise the first error."""
    errors = {key: run.error for key, run in runs.items() if run.error}
    for (name, method), error in errors.items():
        if len(errors) == len(runs):
            with naming_data_set(name):
                raise error
        where = "" if name is None else f" on {name!r}"
        notify(f"{method!r} failed{where}: {cause_of(error)}")


def study(
    sets: DataSets,
    learners: Mapping[str, Method] | Sequence[Method] | Method,
    discretizers: Mapping[str, Method] | Sequence[Method] | Method | None = None,
    *,
    baseline: str | None = None,
    metric: str | None = None,
    costs: Costs | Mapping[str, Costs] | None = None,
    mode: str | Mapping[str, str] | None = None,
    folds: int | BaseCrossValidator = 10,
    repeats: int = 1,
    seed: int = 1,
    groups: RowKeys = None,
    time: RowKeys = None,
    n_jobs: int | None = None,
    folder: FilePath | None = None,
    relative_weights: bool | None = None,
) -> Study:
    """Cross-validate every learner behind every discretizer, on every data set.

    Parameters
    ----------
    sets : a data set, or a dict or list of them
        As X in `compare`.
    learners : dict by name, or list
        Weka commands, python-weka-wrapper3 classifiers or scikit-learn estimators.
    discretizers : dict by name, or list, optional
        Built-in names, functions, scikit-learn transformers or Weka filters. By default, all the
        built-in ones. A function gets one attribute's known values and their class numbers, and
        returns the cuts.
    baseline : str, optional
        The discretizer that the others are tested against. By default, the first.
    mode : str, or dict by learner, optional
        "static" gives intervals as labels, or one-hot in scikit-learn. "dynamic" gives their
        numbers. That is the default in scikit-learn and for Weka's trees and rules, and static is
        for Weka's other learners.
    metric, costs, folds, repeats, seed, groups, time, n_jobs, relative_weights
        As in `compare`.
    folder : str or path, optional
        Where finished folds are kept, so that a second call runs only what is new.

    Returns
    -------
    Study
        Its `results` have a row for each data set, learner, discretizer and fold. `result[learner]`
        tests the discretizers, and `result.across_learners(discretizer)` the learners.
    """
    metric = chosen_metric(metric, costs)
    if discretizers is None:
        discretizers = {}
    else:
        discretizers = by_name("discretizers", discretizers)
    learners = by_name("learners", learners)
    methods = [*discretizers.values(), *learners.values()]

    sources = several_sets([sets] if is_path(sets) else sets)
    if sources is None:
        sources = {"data": sets}
    if not sources:
        raise InputError("a study needs one or more data sets")
    wants_numbers = asks_for_numbers(metric, methods) or None
    folding = Folding(folds, repeats, seed, groups, time)
    named = named_by(*methods) | folding.columns
    tables, metric = training_sets(sources, None, wants_numbers, metric, named)
    is_numeric = metric in NUMBER_METRICS
    stated = costs_by_set(costs, tables)
    matrices = cost_matrices(stated, tables)

    discretizers = discretizers or by_name("discretizers", names_for(is_numeric))
    cells = study_cells(learners, discretizers, mode, is_numeric)
    if baseline is None:
        baseline = next(iter(discretizers))
    require_choice("baseline", baseline, discretizers)

    plans: Sets = {}
    for name, data in tables.items():
        with naming_data_set(name):
            plans[name] = folding.plan(name, data)
    results = Runner(plans, cells, n_jobs, folder, relative_weights, matrices).run()

    protocol = Protocol(metric, baseline, folding.wording, costs=stated, is_numeric=is_numeric)
    finished = Study(plans, results, Design(learners, discretizers, cells, protocol))
    for (name, learner, discretizer), run in finished._runs.items():
        if run.error:
            notify(f"{learner!r} behind {discretizer!r} failed on {name!r}: {cause_of(run.error)}")
    return finished
