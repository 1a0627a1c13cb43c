"""scikit-learn's conventions for X and y, on the way to a Dataset."""

import warnings
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from inspect import isclass
from typing import Any, TypeGuard, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, column_or_1d

from pyweka_lpdisc.arrays import Floats, Table, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ALL_DATES, named_columns
from pyweka_lpdisc.table.columns import as_series, as_weights, is_partitioned, library_of
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import (
    align,
    are_plain_numbers,
    array_names,
    is_plain_number,
    missing_column,
    with_text_names,
)
from pyweka_lpdisc.table.header import Header, require_distinct
from pyweka_lpdisc.table.training import training_set
from pyweka_lpdisc.user_estimators import parts_of


def as_frame(X: Table) -> pd.DataFrame:
    """Return X as a DataFrame.

    A table keeps its names and types. Anything else must be numbers, as x0, x1, ...
    """
    if isinstance(X, pd.DataFrame):
        return with_text_names(X)
    if are_records(X):
        return with_text_names(pd.DataFrame(X))
    if type(X).__name__ == "dict":  # A sparse matrix may be a subclass.
        raise InputError("X is one dict; give a list with a dict for each row, or a DataFrame")
    if type(X).__name__ == "LazyFrame":
        raise InputError("X is a LazyFrame; call collect() on it first")
    if library_of(X) in ("polars", "pyarrow") and _names(X):
        names = list(map(str, _names(X)))
        require_distinct(names, "column name")
        table = cast(Mapping[str, ArrayLike], X)
        return pd.DataFrame({name: as_series(table[name], name) for name in names})
    if is_partitioned(X):
        raise InputError(
            "only LPDiscretizer takes Dask collections: J48 needs its rows in one JVM, so call "
            "compute() on them first"
        )
    array = check_array(X, dtype=[np.float64, np.float32, np.float16], ensure_all_finite=False)
    return pd.DataFrame(array, columns=_names(X) or array_names(array.shape[1]), copy=False)


def are_records(X: object) -> TypeGuard[Sequence[Mapping[str, Any]]]:
    """Return whether it is a list of rows that are each a dict by column."""
    return isinstance(X, list | tuple) and bool(X) and all(isinstance(row, Mapping) for row in X)


def as_dataset(
    X: Table,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    numeric_target: bool = False,
    named: Collection[str] = (),
) -> tuple[Dataset, Values]:
    if y is None:
        raise InputError("this requires y to be passed, but the target y is None")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    elif not isinstance(y, pd.Series) and np.asarray(y).ndim == 2:
        y = column_or_1d(y, warn=True)
    return training_set(as_frame(X), y, sample_weight, numeric_target, named)


def with_edits(data: Dataset) -> Dataset:
    """Return the rows with any changes that the user has made to their X or y."""
    fresh = replace(data)
    handed_out = vars(data).keys() & {"X", "y"}
    if all(getattr(data, name).equals(getattr(fresh, name)) for name in handed_out):
        return data
    is_numeric = data.header.has_numeric_target
    edited = as_dataset(data.X, data.y, data.weights, is_numeric, named=set(data.X.columns))[0]
    return edited.under(replace(edited.header, confirmed=data.header.confirmed))


def named_by(*estimators: object) -> frozenset[str]:
    """Return the columns that their options name, at any depth."""
    named: set[str] = set()
    for part in parts_of(estimators):
        if hasattr(part, "get_params") and not isclass(part):
            named |= named_columns(part.get_params(deep=False))
            if getattr(part, "_always_cuts_dates", False):
                named.add(ALL_DATES)
    return frozenset(named)


def record_features(estimator: BaseEstimator, header: Header, named: bool) -> None:
    estimator.n_features_in_ = len(header.input_names)
    vars(estimator).pop("feature_names_in_", None)
    if named:
        estimator.feature_names_in_ = np.array(header.input_names, dtype=object)


def has_names(X: Table) -> bool:
    names = _names(X)
    return bool(names) and all(isinstance(name, str) for name in names)


def _names(X: Table) -> list[Hashable]:
    if are_records(X):
        return list(X[0])
    # Arrow's `columns` are the columns themselves, and not their names.
    member = "column_names" if hasattr(type(X), "column_names") else "columns"
    names = getattr(X, member, [])
    return names.tolist() if isinstance(names, pd.Index) else list(names)


def has_own_names(header: Header) -> bool:
    """Return whether the attributes have other names than those that an array's columns get."""
    return header.input_names != array_names(len(header.input_names))


def plain_block(estimator: BaseEstimator, X: Table, header: Header) -> Floats | None:
    """Return a copy of X by column and row, if it is plain numbers laid out as in training."""
    names = header.input_names
    if hasattr(estimator, "feature_names_in_"):
        if not (isinstance(X, pd.DataFrame) and _names(X) == names and all(are_plain_numbers(X))):
            return None
        X = X.to_numpy(dtype=np.float64)
    if (
        type(X) is np.ndarray
        and is_plain_number(X.dtype)
        and X.shape[1:] == (len(names),)
        and len(X)
    ):
        return np.array(X.T, dtype=np.float64, order="C")
    return None


def new_rows(estimator: BaseEstimator, X: Table, header: Header) -> tuple[Dataset, pd.DataFrame]:
    """Return new rows under an estimator's header, and as given but with the training names."""
    frame = as_in_training(estimator, X, header)
    return align(frame, header, estimator.unseen or "missing"), frame


def as_in_training(estimator: BaseEstimator, X: Table, header: Header) -> pd.DataFrame:
    """Return new rows under the training names, with a warning if only one side has names."""
    owner = type(estimator).__name__
    was_named = hasattr(estimator, "feature_names_in_")
    frame = features_of(X, header, owner, was_named)
    if was_named != has_names(X):
        # These are scikit-learn's words, which users may already filter.
        if was_named:
            problem = f"does not have valid feature names, but {owner} was fitted with"
        else:
            problem = f"has feature names, but {owner} was fitted without"
        warnings.warn(f"X {problem} feature names", UserWarning, stacklevel=5)
    return frame


def later_rows(
    estimator: BaseEstimator,
    header: Header,
    X: Table,
    y: ArrayLike | None,
    sample_weight: ArrayLike | None,
    used: Header | None = None,
) -> Dataset:
    """Return rows with their target if there is one, and only the `used` columns.

    Labels may be unseen.
    """
    used = used or header
    rows = _plain_rows(estimator, X, header, used)
    if rows is None:
        rows = align(as_in_training(estimator, X, header), used, "missing")
    if y is None and sample_weight is None:
        return rows
    outcomes = later_outcomes(header, y, sample_weight, rows.n_rows)
    return replace(rows, columns=rows.columns | outcomes.columns, weights=outcomes.weights)


def _plain_rows(estimator: BaseEstimator, X: Table, header: Header, used: Header) -> Dataset | None:
    """Return the `used` columns of an array of plain numbers, or None for any other X.

    For a few rows, going through pandas would take far longer than scoring them.
    """
    if not (isinstance(X, np.ndarray) and used.has_plain_numbers):
        return None
    block = plain_block(estimator, X, header)
    if block is None:
        return None
    given = dict(zip(header.input_names, block, strict=True))
    columns = {name: given[name] for name in used.numeric_names}
    return Dataset(used, columns | {used.class_name: missing_column(used.class_attribute, len(X))})


def later_outcomes(
    header: Header, y: ArrayLike | None, sample_weight: ArrayLike | None, n_rows: int
) -> Dataset:
    """Return just the weights and the target of later rows. Without `y`, that is missing."""
    table = pd.DataFrame(index=pd.RangeIndex(n_rows))
    if y is not None:
        table = as_series(y, "y").to_frame(header.class_name)
        if len(table) != n_rows:
            raise InputError(f"y has {len(table)} values for {n_rows} rows")
    alone = replace(header, attributes=(header.class_attribute,))
    target = align(table, alone, "missing", lambda notice: None)
    target.require_known_classes()
    return replace(target, weights=as_weights(sample_weight, n_rows))


def require_no_outcomes(y: ArrayLike | None, sample_weight: ArrayLike | None) -> None:
    if y is not None or sample_weight is not None:
        raise InputError("y and sample_weight belong to some rows, so give X too")


def features_of(X: Table, header: Header, owner: str, named: bool) -> pd.DataFrame:
    """Return new rows under the training names, by name if both sides have names, or in order."""
    frame = as_frame(X)
    names = header.input_names
    if (named and has_names(X)) or set(frame.columns) == set(names):
        if header.class_name in frame:
            return frame.drop(columns=header.class_name)
        return frame
    if frame.shape[1] != len(names):
        raise InputError(
            f"X has {frame.shape[1]} features, but {owner} is expecting "
            f"{len(names)} features as input"
        )
    return frame.set_axis(names, axis="columns")
