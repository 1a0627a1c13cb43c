"""Train and ask a scikit-learn estimator of any kind."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.estimators.scorecard import Scorecard, ScorecardRegressor
from pyweka_lpdisc.partition.cuts import Cuts


def takes_labels(estimator: Any) -> bool:
    """Whether it may have its own use for categorical columns."""
    is_ours = any(each.__module__.startswith("pyweka_lpdisc") for each in type(estimator).__mro__)
    return is_ours or any(
        hasattr(estimator, n) for n in ("steps", "transformers", "categorical_features")
    )


def fit_and_predict(
    estimator: Any, train: Dataset, test: Dataset, one_hot: bool
) -> tuple[Any, Floats]:
    """The fitted copy, and for each test row a probability per label, or the prediction."""
    X, later = (all_numbers(rows.X) if one_hot else rows.X.copy() for rows in (train, test))
    fitted = clone(estimator).fit(X, train.y, **weight_arguments(estimator, train))
    if train.header.has_numeric_target:
        return fitted, np.reshape(fitted.predict(later) if test.n_rows else [], (-1, 1))
    shares = pd.DataFrame()
    if test.n_rows and hasattr(fitted, "predict_proba"):
        shares = pd.DataFrame(fitted.predict_proba(later), columns=fitted.classes_)
    elif test.n_rows:
        shares = pd.get_dummies(fitted.predict(later))
    shares = shares.reindex(columns=list(test.header.class_attribute.labels), fill_value=0)
    return fitted, shares.to_numpy(np.float64)


def all_numbers(X: pd.DataFrame) -> pd.DataFrame:
    """A column for each label, each date as its days from 1970, and each duration as days."""
    table = pd.get_dummies(X, dtype=float)
    for name, dates in table.select_dtypes("datetime").items():
        table[name] = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
    for name, durations in table.select_dtypes("timedelta").items():
        table[name] = durations.to_numpy() / np.timedelta64(1, "D")
    return table


def weight_arguments(estimator: Any, rows: Dataset, needed: bool = True) -> dict[str, Any]:
    if rows.weights is None or not (needed or has_fit_parameter(estimator, "sample_weight")):
        return {}
    return dict.fromkeys(_weight_keywords(estimator), rows.weights)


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


def mean_size(cuts: Mapping[str, Cuts]) -> float:
    return float(np.mean([len(each) + 1 for each in cuts.values()])) if cuts else np.nan


def cuts_in(estimator: Any) -> Mapping[str, Cuts]:
    """Those of the first discretizer in a pipeline, a search or a classifier of ours."""
    inner = [getattr(estimator, name, None) for name in ("best_estimator_", "discretizer_")]
    inner += [step for _, step in getattr(estimator, "steps", ())]
    found = (cuts_in(each) for each in inner if each is not None)
    return getattr(estimator, "cuts_", None) or next(filter(None, found), {})


def model_size(final: Any) -> float:
    """The nodes of a tree or of a forest, the bins of a card, or NaN."""
    if isinstance(final, Scorecard | ScorecardRegressor):
        return float(np.count_nonzero(final.table()["count"]) - 1)
    trees = getattr(final, "estimators_", [final])
    if all(hasattr(each, "tree_") for each in trees):
        return float(sum(each.tree_.node_count for each in trees))
    return float(getattr(final, "tree_size_", np.nan))
