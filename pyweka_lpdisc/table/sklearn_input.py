"""scikit-learn's conventions for X and y, on the way to a Dataset."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from inspect import isclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_array, column_or_1d

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import named_columns
from pyweka_lpdisc.table.columns import as_series, as_weights, is_partitioned, library_of
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import align, array_names, with_text_names
from pyweka_lpdisc.table.header import Header, require_distinct
from pyweka_lpdisc.table.training import training_set


def as_frame(X: Any) -> pd.DataFrame:
    """A table keeps its names and types. Anything else must be numbers, as x0, x1, ..."""
    if isinstance(X, pd.DataFrame):
        return with_text_names(X)
    if type(X).__name__ == "LazyFrame":
        raise InputError("X is a LazyFrame; call collect() on it first")
    if library_of(X) in ("polars", "pyarrow") and (names := _names(X)):
        require_distinct(names, "column name")
        return pd.DataFrame({name: as_series(X[name], name) for name in names})
    if is_partitioned(X):
        raise InputError(
            "only LPDiscretizer takes Dask collections: J48 needs its rows in one JVM, so call "
            "compute() on them first"
        )
    array = check_array(X, dtype=[np.float64, np.float32, np.float16], ensure_all_finite=False)
    return pd.DataFrame(array, columns=_names(X) or array_names(array.shape[1]), copy=False)


def as_dataset(
    X: Any, y: Any, sample_weight: Any, numeric_target: bool = False, named: Collection[str] = ()
) -> tuple[Dataset, NDArray[Any]]:
    if y is None:
        raise InputError("this requires y to be passed, but the target y is None")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    elif not isinstance(y, pd.Series) and np.asarray(y).ndim == 2:
        y = column_or_1d(y, warn=True)
    return training_set(as_frame(X), y, sample_weight, numeric_target, named)


def with_edits(data: Dataset) -> Dataset:
    """Once X or y has been handed out, the user may have changed it."""
    fresh, handed_out = replace(data), vars(data).keys() & {"X", "y"}
    if all(getattr(data, name).equals(getattr(fresh, name)) for name in handed_out):
        return data
    is_numeric = data.header.has_numeric_target
    edited = as_dataset(data.X, data.y, data.weights, is_numeric, named=set(data.X.columns))[0]
    return edited.under(replace(edited.header, confirmed=data.header.confirmed))


def named_by(*estimators: Any) -> frozenset[str]:
    """The columns that their options name, at any depth."""
    ours = (each for each in estimators if hasattr(each, "get_params") and not isclass(each))
    return frozenset().union(*(named_columns(each.get_params()) for each in ours))


def record_features(estimator: Any, header: Header, named: bool) -> None:
    estimator.n_features_in_ = len(header.input_names)
    vars(estimator).pop("feature_names_in_", None)
    if named:
        estimator.feature_names_in_ = np.array(header.input_names, dtype=object)


def has_names(X: Any) -> bool:
    names = _names(X)
    return bool(names) and all(isinstance(name, str) for name in names)


def _names(X: Any) -> list[Any]:
    names = X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", [])
    return names.tolist() if isinstance(names, pd.Index) else list(names)


def has_own_names(header: Header) -> bool:
    """Whether the attributes have other names than those that an array's columns get."""
    return header.input_names != array_names(len(header.input_names))


def new_rows(estimator: Any, X: Any, header: Header) -> tuple[Dataset, pd.DataFrame]:
    """Rows for a fitted estimator: under its header, and as given but with the training names."""
    given = _as_in_training(estimator, X, header)
    return align(given, header, estimator.unseen or "missing"), given


def _as_in_training(estimator: Any, X: Any, header: Header) -> pd.DataFrame:
    named = hasattr(estimator, "feature_names_in_")
    given = features_of(X, header, owner := type(estimator).__name__, named)
    if named != has_names(X):  # in scikit-learn's words, which users may already filter
        problem = f"does not have valid feature names, but {owner} was fitted with"
        problem = problem if named else f"has feature names, but {owner} was fitted without"
        warnings.warn(f"X {problem} feature names", UserWarning, stacklevel=5)
    return given


def later_rows(
    estimator: Any, header: Header, X: Any, y: Any, sample_weight: Any, used: Header | None = None
) -> Dataset:
    """Rows with their target if there is one, and only the `used` columns. Labels may be unseen."""
    rows = align(_as_in_training(estimator, X, header), used or header, "missing")
    if y is not None:
        given, alone = as_series(y, "y"), replace(header, attributes=(header.class_attribute,))
        if len(given) != rows.n_rows:
            raise InputError(f"y has {len(given)} values for {rows.n_rows} rows")
        target = align(given.to_frame(header.class_name), alone, "missing", lambda notice: None)
        target.require_known_classes()
        rows.columns.update(target.columns)
    return replace(rows, weights=as_weights(sample_weight, rows.n_rows))


def features_of(X: Any, header: Header, owner: str, named: bool) -> pd.DataFrame:
    """New rows under the training names: matched by name if both sides have names, or in order."""
    frame, names = as_frame(X), header.input_names
    if (named and has_names(X)) or set(frame.columns) == set(names):
        return frame.drop(columns=header.class_name) if header.class_name in frame else frame
    if frame.shape[1] != len(names):
        raise InputError(
            f"X has {frame.shape[1]} features, but {owner} is expecting "
            f"{len(names)} features as input"
        )
    return frame.set_axis(names, axis="columns")
