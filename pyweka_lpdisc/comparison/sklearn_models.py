"""Train and ask a scikit-learn estimator of any kind."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.utils.validation import has_fit_parameter

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.scorecard.estimator import Scorecard, ScorecardRegressor
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.trees.structure import likeliest, merits
from pyweka_lpdisc.user_estimators import is_ours, parts_of, weight_keywords


def takes_labels(estimator: BaseEstimator) -> bool:
    """Return whether it may have its own use for categorical columns."""
    return is_ours(estimator) or any(
        getattr(estimator, name, None) is not None
        for name in ("steps", "transformers", "categorical_features")
    )


class Answers(NamedTuple):
    """A model's answers for the test rows, as `Predictions` holds them."""

    distributions: Floats
    scores: Floats | None = None
    choices: Ints | None = None


def target_of(rows: Dataset, given_classes: Sequence[Hashable]) -> pd.Series:
    """Return the target with the classes in the user's own type. Every row must have one."""
    if not given_classes:
        return rows.y
    return pd.Series(pd.Series(list[Any](given_classes)).to_numpy()[rows.classes], name=rows.y.name)


def fit_and_predict(
    estimator: BaseEstimator,
    train: Dataset,
    test: Dataset,
    one_hot: bool,
    given_classes: Sequence[Hashable],
    costs: Floats | None,
) -> Answers:
    """Fit the estimator itself, and so not the user's own, and return its answers."""
    X, later = (all_numbers(rows.X) if one_hot else rows.X.copy() for rows in (train, test))
    for name, value in estimator.get_params().items():
        if name.endswith("decision_function_shape"):  # AUC needs a column for each class.
            estimator.set_params(**{name: "ovr"})
        elif name.rpartition("__")[2] == "costs" and value is None and costs is not None:
            estimator.set_params(**{name: _costs_by_label(costs, train)})
    estimator.fit(X, target_of(train, given_classes), **weight_arguments(estimator, train))
    if train.header.has_numeric_target:
        return Answers(np.reshape(estimator.predict(later) if test.n_rows else [], (-1, 1)))
    classes = pd.Index(list[Any](given_classes or test.header.class_attribute.labels))
    if not test.n_rows:
        return Answers(np.zeros((0, len(classes))))
    if hasattr(estimator, "predict_proba"):
        shares = pd.DataFrame(estimator.predict_proba(later), columns=estimator.classes_)
        distributions = shares.reindex(columns=classes, fill_value=0).to_numpy(np.float64)
        if _decides_for_itself(estimator):
            return Answers(distributions, choices=classes.get_indexer(estimator.predict(later)))
        choices = None if costs is None else likeliest(distributions @ merits(costs))
        return Answers(distributions, choices=choices)
    chosen = pd.get_dummies(np.ravel(estimator.predict(later)), dtype=float)
    marks = chosen.reindex(columns=classes, fill_value=0).to_numpy(np.float64)
    if not hasattr(estimator, "decision_function"):
        return Answers(marks, marks)
    margins = np.reshape(estimator.decision_function(later), (test.n_rows, -1))
    if margins.shape[1] == 1:  # Of two classes, it speaks for the second.
        margins = np.hstack([-margins, margins])
    scores = pd.DataFrame(margins, columns=estimator.classes_)
    return Answers(marks, scores.reindex(columns=classes, fill_value=-np.inf).to_numpy(np.float64))


def _costs_by_label(costs: Floats, train: Dataset) -> pd.DataFrame:
    """Return the costs among the classes that a fold's training rows have."""
    present = np.unique(train.classes)
    labels = [train.header.class_attribute.labels[number] for number in present]
    return pd.DataFrame(costs[np.ix_(present, present)], labels, labels)


def _decides_for_itself(estimator: BaseEstimator) -> bool:
    """Return whether it has costs or a threshold, and so may not predict the likeliest class."""
    return any(
        getattr(part, "costs", None) is not None
        or isinstance(part, FixedThresholdClassifier | TunedThresholdClassifierCV)
        for part in parts_of(getattr(estimator, "best_estimator_", estimator))
    )


def all_numbers(X: pd.DataFrame) -> pd.DataFrame:
    """Return X as numbers: a column for each label, and dates and durations in days."""
    table = pd.get_dummies(X, dtype=float)
    for name, dates in table.select_dtypes("datetime").items():
        table[name] = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
    for name, durations in table.select_dtypes("timedelta").items():
        table[name] = durations.to_numpy() / np.timedelta64(1, "D")
    return table


def weight_arguments(
    estimator: BaseEstimator, rows: Dataset, needed: bool = True
) -> dict[str, Floats]:
    if rows.weights is None or not (needed or has_fit_parameter(estimator, "sample_weight")):
        return {}
    return dict.fromkeys(weight_keywords(estimator), rows.weights)


def mean_size(cuts: Mapping[str, Cuts]) -> float:
    if cuts:
        return float(np.mean([len(points) + 1 for points in cuts.values()]))
    return np.nan


def cuts_in(estimator: BaseEstimator) -> Mapping[str, Cuts]:
    """Return the cuts of the first discretizer in a pipeline, a search or our classifier."""
    inner = [getattr(estimator, name, None) for name in ("best_estimator_", "discretizer_")]
    inner += [step for _, step in getattr(estimator, "steps", ())]
    candidates = (cuts_in(part) for part in inner if part is not None)
    return getattr(estimator, "cuts_", None) or next(filter(None, candidates), {})


def tree_measures(final: BaseEstimator) -> tuple[float, float]:
    """Return the leaves and the nodes of a single tree. For any other model they are NaN."""
    if hasattr(final, "tree_"):
        return float(final.tree_.n_leaves), float(final.tree_.node_count)
    return getattr(final, "n_leaves_", np.nan), getattr(final, "tree_size_", np.nan)


def model_size(final: BaseEstimator) -> float:
    """Return the nodes of a tree or of a forest, the bins of a card, or NaN."""
    if isinstance(final, Scorecard | ScorecardRegressor):
        return float(np.count_nonzero(final.table()["count"]) - 1)
    trees = getattr(final, "estimators_", [final])
    if all(hasattr(tree, "tree_") for tree in trees):
        return float(sum(tree.tree_.node_count for tree in trees))
    return float(getattr(final, "tree_size_", np.nan))
