"""Check a user's columns and weights, and turn them into plain arrays."""

from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.labels import EXACT_INTEGERS, label_text
from pyweka_lpdisc.table.short_floats import DOUBLE, as_printed, float_size
from pyweka_lpdisc.table.text_numbers import IN_A_FRAME, number_or_nan, read_numbers
from pyweka_lpdisc.table.weights import MarkedWeights


def is_partitioned(data: object) -> bool:
    """Return whether this is a Dask collection. Asking does not import Dask."""
    return hasattr(type(data), "__dask_graph__")


def library_of(data: object) -> str:
    return type(data).__module__.partition(".")[0]


def as_series(column: Any, what: str) -> pd.Series:
    if isinstance(column, pd.Series):
        return column
    if library_of(column) == "pyarrow":
        return _from_arrow(column)
    if library_of(column) == "polars" and type(column).__name__ == "Series":
        # to_pandas needs pyarrow, and to_numpy makes doubles of integers that have a gap.
        has_gaps = column.dtype.is_integer() and column.null_count()
        if has_gaps:
            values = np.array(column.to_list(), dtype=object)
        else:
            values = column.to_numpy()
        series = pd.Series(values, name=column.name or None)
        kind = type(column.dtype).__name__
        if kind == "Enum":
            return series.astype(pd.CategoricalDtype(list(column.dtype.categories)))
        if kind == "Categorical":
            return series.astype("category")
        return series
    if isinstance(column, list | tuple | pd.api.extensions.ExtensionArray):
        return pd.Series(column)
    array = np.asarray(column)
    if array.ndim != 1:
        raise InputError(f"{what} should be a 1d array, one value per row, not shape {array.shape}")
    return pd.Series(array, copy=False)


def _from_arrow(column: Any) -> pd.Series:
    if str(column.type) in ("extension<arrow.uuid>", "fixed_size_binary[16]"):
        cells = (
            UUID(bytes=cell) if isinstance(cell, bytes) else cell for cell in column.to_pylist()
        )
        return pd.Series(list(cells), dtype=object)
    return pd.Series(column.to_pandas(date_as_object=False, integer_object_nulls=True))


def as_numbers(column: ArrayLike, what: str) -> Floats:
    """Return the column as doubles, with NaN for a missing value."""
    series = as_series(column, what)
    if series.dtype.kind in "cmM":
        raise InputError(f"{what} must hold real numbers, not {series.dtype}")
    if has_text(series):
        codes, cells = as_codes(series, what)
        texts = [label_text(cell).strip() for cell in cells]
        return np.append(read_numbers(texts, what), np.nan)[codes]
    try:
        size = float_size(series.dtype)
        if size < DOUBLE:
            return as_printed(series.to_numpy(f"f{size}", na_value=np.nan))
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from None


def numbers_or_missing(column: pd.Series, what: str) -> Floats:
    """Return the column as doubles, with NaN for whatever is no number."""
    codes, cells = as_codes(column, what)
    return np.array([*(number_or_nan(label_text(cell)) for cell in cells), np.nan])[codes]


def has_text(column: pd.Series) -> bool:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    kind = pd.api.types.infer_dtype(column.cat.categories if is_categorical else column)
    return kind in ("string", "bytes", "mixed", "mixed-integer")


def as_codes(column: pd.Series, what: str, sort: bool = False) -> tuple[Ints, pd.Index]:
    """Return each row's place among the distinct values (-1 if missing), and those values."""
    try:
        return pd.factorize(column, sort=sort)
    except TypeError as error:
        raise InputError(f"{what} must hold one number or label in each row ({error})") from None


def require_apart(column: pd.Series, doubles: Floats, what: str) -> None:
    """Refuse a column in which two whole numbers have become the same double."""
    is_long = np.abs(doubles) >= EXACT_INTEGERS
    if column.dtype.kind == "f" or not is_long.any() or has_text(column):
        return
    if column[is_long].nunique() > len(np.unique(doubles[is_long])):
        raise InputError(
            f"{what} has whole numbers that differ only in more digits than a double holds; "
            f"subtract a constant or, if they are codes, {IN_A_FRAME}"
        )


def as_weights(
    sample_weight: ArrayLike | None, n_rows: int, may_all_be_zero: bool = False
) -> Floats | None:
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight")
    if isinstance(sample_weight, MarkedWeights):
        weights = weights.view(type(sample_weight))
    if len(weights) != n_rows:
        raise InputError(f"sample_weight has {len(weights)} values for {n_rows} rows")
    if not np.isfinite(weights.sum()) or (weights < 0).any():
        raise InputError("row weights must be finite and not negative")
    if not (may_all_be_zero or weights.any()):
        raise InputError("every row weight is zero; at least one must be positive")
    return weights
