"""A whole study: data sets by discretizers by learners, on the folds of `compare`."""

from collections.abc import Mapping
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.data_sets import asks_for_numbers, training_sets
from pyweka_lpdisc.comparison.methods import by_name, study_cells
from pyweka_lpdisc.comparison.results import Comparison, Run, measures
from pyweka_lpdisc.comparison.scores import METRICS, as_shown, metric_names
from pyweka_lpdisc.comparison.stored_folds import Results, Store, run_missing
from pyweka_lpdisc.comparison.trials import Outcome
from pyweka_lpdisc.errors import InputError, about, cause_of, notify
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import DISCRETIZERS, NUMBER_METRICS
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split, cross_validation
from pyweka_lpdisc.table.sklearn_input import named_by

_FOR_NUMBERS = ("raw", "equal_width", "equal_frequency", "pkid", "auto")
_KEYS = ["dataset", "learner", "discretizer"]
_FIGURES = ["intervals", "inconsistency", "model_size", "discretize_seconds", "learn_seconds"]


class Study:
    """What `study` returns. `result[learner]` is a `Comparison` of the discretizers.

    Attributes
    ----------
    results : a row for each data set, learner, discretizer and fold. Beside the metrics it has
        the mean number of `intervals` per numeric attribute; the `inconsistency` of the binned
        training rows; the `model_size` in nodes or rules; the seconds to discretize and to learn;
        and the `error` of a fold that failed.
    modes : for each learner, the mode in which it got its intervals
    baseline, metric : as given to `study`
    """

    def __init__(
        self,
        sets: dict[Any, tuple[Dataset, list[Split]]],
        found: Results,
        baseline: str,
        metric: str,
        setup: dict[str, Any],
    ) -> None:
        self.baseline, self.metric, self._setup = baseline, metric, setup
        self.modes: dict[str, str] = setup["modes"]
        self._metrics = metric_names(metric in NUMBER_METRICS)
        self._data = {name: data for name, (data, _) in sets.items()}
        self._runs = {key: Run.of(self._data[key[0]], own) for key, own in found.items()}
        self._comparisons: dict[str, Comparison] = {}
        rows = [
            {**dict(zip(_KEYS, key, strict=True)), "repeat": split.repeat, "fold": split.fold}
            | _figures(each)
            for key, own in found.items()
            for split, each in zip(sets[key[0]][1], own, strict=True)
        ]
        self.results = pd.DataFrame(
            rows, columns=[*_KEYS, "repeat", "fold", *self._metrics, *_FIGURES, "error"]
        )

    def __getitem__(self, learner: str) -> Comparison:
        require_choice("the learner", learner, self.results["learner"].unique())
        if learner not in self._comparisons:
            runs = {(key[0], key[2]): run for key, run in self._runs.items() if key[1] == learner}
            modes = {method: self.modes[learner] for _, method in runs}
            self._comparisons[learner] = Comparison(runs, self.baseline, self.metric, modes=modes)
        return self._comparisons[learner]

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Discretizers by learners: the mean over the data sets, of any figure in `results`.

        Accuracy is in per cent. A cell that failed on some data set is missing.
        """
        metric = self.metric if metric is None else metric
        require_choice("metric", metric, [*self._metrics, *_FIGURES])
        means = {}
        for learner, rows in self.results.groupby("learner", sort=False):
            by_set = rows.groupby(["dataset", "discretizer"], sort=False)[metric].mean()
            if metric in METRICS:  # over all test rows together, as Weka gives them
                by_set[:] = self[str(learner)].summary[metric].to_numpy(np.float64)
            failed = rows["error"].notna().groupby(rows["discretizer"], sort=False).any()
            average = partial(pd.Series.mean, skipna=metric not in METRICS)
            means[learner] = by_set.groupby("discretizer", sort=False).agg(average).mask(failed)
        return as_shown(pd.DataFrame(means).rename_axis(columns="learner"), metric)

    def report(self, folder: FilePath) -> None:
        """Write each table as CSV and LaTeX, the pictures, and index.html, which shows them all."""
        # Reports are a later layer, which reads this one.
        import_module("pyweka_lpdisc.comparison.study_report").write_report(self, folder)

    def __repr__(self) -> str:
        return self.table().to_string(na_rep="")


def _figures(outcome: Outcome | Exception) -> dict[str, Any]:
    if isinstance(outcome, Exception):
        return {"error": f"{type(outcome).__name__}: {outcome}"}
    return measures(outcome.predictions) | {name: getattr(outcome, name) for name in _FIGURES}


def study(
    sets: Any,
    learners: Any,
    discretizers: Any = None,
    *,
    baseline: str | None = None,
    metric: str = "accuracy",
    mode: str | Mapping[str, str] | None = None,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    n_jobs: int | None = None,
    folder: FilePath | None = None,
) -> Study:
    """Cross-validate every learner behind every discretizer, on every data set.

    Parameters
    ----------
    sets : a dict from names to results of `read_dataset` or to (X, y) pairs, or one of those
    learners : a dict by name, or a list, of Weka commands, python-weka-wrapper3 classifiers or
        scikit-learn estimators
    discretizers : a dict by name, or a list, of built-in names, functions, scikit-learn
        transformers or Weka filters. By default, all the built-in ones. A function gets one
        attribute's known values and their class numbers, and returns the cuts.
    baseline : the discretizer that the others are tested against. By default, the first.
    mode : for all learners or by name. "static" gives intervals as labels, or one-hot in
        scikit-learn. "dynamic" gives their numbers. That is the default in scikit-learn and for
        Weka's trees and rules, and static is for Weka's other learners.
    metric, folds, repeats, seed, n_jobs : as in `compare`
    folder : where finished folds are kept, so that a second call runs only what is new
    """
    require_choice("metric", metric, METRICS)
    named = None if discretizers is None else by_name("discretizers", discretizers)
    learners = by_name("learners", learners)
    parts = [*(named or {}).values(), *learners.values()]
    wanted = asks_for_numbers(metric, parts) or None
    sets = sets if isinstance(sets, Mapping) else {"data": sets}
    given, metric = training_sets(sets, None, wanted, metric, named_by(*parts))
    if not given:
        raise InputError("a study needs one or more data sets")
    is_numeric = metric in NUMBER_METRICS
    named = named or by_name("discretizers", _FOR_NUMBERS if is_numeric else DISCRETIZERS)
    cells = study_cells(learners, named, mode, is_numeric)
    baseline = next(iter(named)) if baseline is None else baseline
    require_choice("baseline", baseline, named)
    ready = {}
    for name, data in given.items():
        with about(f"data set {name!r}"):
            ready[name] = data, cross_validation(data, folds, repeats, seed)
    found = run_missing(ready, cells, Store(folder), n_jobs)
    modes = {learner: cell.mode for (learner, _), cell in cells.items()}
    setup = {
        "folds": folds,
        "repeats": repeats,
        "seed": seed,
        "modes": modes,
        "learners": learners,
        "discretizers": named,
    }
    result = Study(ready, found, baseline, metric, setup)
    for (name, learner, discretizer), run in result._runs.items():
        if run.error:
            notify(f"{learner!r} behind {discretizer!r} failed on {name!r}: {cause_of(run.error)}")
    return result
