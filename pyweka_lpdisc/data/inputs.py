"""Check a user's values, classes and weights, and turn them into plain arrays."""

from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.labels import EXACT_INTEGERS
from pyweka_lpdisc.errors import ANOTHER_CLASS, InputError, notify
from pyweka_lpdisc.limits import MAX_CLASSES

_FEW_CLASSES = 20
_MANY_CLASSES = 30
_FOR_AMOUNTS = "For amounts or rates, use objective='squared_error' or objective='poisson'"


def is_partitioned(data: Any) -> bool:
    """Whether this is a Dask collection. Asking does not import Dask."""
    return hasattr(type(data), "__dask_graph__")


def library_of(data: Any) -> str:
    return type(data).__module__.partition(".")[0]


def as_series(column: Any, what: str) -> "pd.Series[Any]":
    if isinstance(column, pd.Series):
        return column
    if library_of(column) == "pyarrow":
        return _from_arrow(column)
    if library_of(column) == "polars" and type(column).__name__ == "Series":
        # to_pandas needs pyarrow, and to_numpy makes doubles of integers that have a gap.
        has_gaps = column.dtype.is_integer() and column.null_count()
        values = np.array(column.to_list(), dtype=object) if has_gaps else column.to_numpy()
        series = pd.Series(values, name=column.name or None)
        is_enum = type(column.dtype).__name__ == "Enum"
        return (
            series.astype(pd.CategoricalDtype(list(column.dtype.categories))) if is_enum else series
        )
    if isinstance(column, list | tuple | pd.api.extensions.ExtensionArray):
        return pd.Series(column)
    array = np.asarray(column)
    if array.ndim != 1:
        raise InputError(f"{what} should be a 1d array, one value per row, not shape {array.shape}")
    return pd.Series(array, copy=False)


def _from_arrow(column: Any) -> "pd.Series[Any]":
    if str(column.type) in ("extension<arrow.uuid>", "fixed_size_binary[16]"):
        cells = (UUID(bytes=c) if isinstance(c, bytes) else c for c in column.to_pylist())
        return pd.Series(list(cells), dtype=object)
    return pd.Series(column.to_pandas(date_as_object=False, integer_object_nulls=True))


def as_numbers(column: Any, what: str) -> Floats:
    """The column as doubles, with NaN for a missing value."""
    series = as_series(column, what)
    if series.dtype.kind in "cmM":
        raise InputError(f"{what} must hold real numbers, not {series.dtype}")
    try:
        if size := _short_float_size(series.dtype):
            return _as_printed(series.to_numpy(f"f{size}", na_value=np.nan))
        values = series.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from None
    if series.dtype.kind == "O" or (np.abs(values) >= EXACT_INTEGERS).any():
        note_merged_values(series, values, what)
    return values


def as_codes(column: "pd.Series[Any]", what: str, sort: bool = False) -> tuple[Ints, Any]:
    """Each row's place among the distinct values (-1 if missing), and those values."""
    try:
        return pd.factorize(column, sort=sort)
    except TypeError as error:
        raise InputError(f"{what} must hold one number or label in each row ({error})") from None


def note_merged_values(given: "pd.Series[Any]", doubles: Floats, what: str) -> None:
    is_exact = pd.api.types.infer_dtype(given) in ("integer", "decimal")
    if is_exact and given.nunique() > pd.Series(doubles).nunique():
        notify(
            f"{what} has values that differ only in more digits than a double holds, so they count "
            "as one; subtract a constant or, if they are codes, make them labels"
        )


def note_many_classes(what: str, n_classes: int) -> None:
    """For a target of numbers that nobody has declared to be labels."""
    if n_classes > _MANY_CLASSES:
        notify(
            f"{what} holds numbers, which are taken as {n_classes:,} classes. {_FOR_AMOUNTS}; if "
            "they are labels, confirm with nominal= (in pandas, astype('category'))"
        )


def _short_float_size(dtype: Any) -> int:
    size = getattr(dtype, "itemsize", 8) if dtype.kind == "f" else 8
    return size if size < 8 else 0


def _as_printed(values: NDArray[Any]) -> Floats:
    """Widened, a float32 0.3 would be 0.30000001192, and above a cut at 0.3."""
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]


def as_weights(sample_weight: Any, n_rows: int, may_all_be_zero: bool = False) -> Floats | None:
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight")
    if len(weights) != n_rows:
        raise InputError(f"sample_weight has {len(weights)} values for {n_rows} rows")
    if not np.isfinite(weights.sum()) or (weights < 0).any():
        raise InputError("row weights must be finite and not negative")
    if not (may_all_be_zero or weights.any()):
        raise InputError("every row weight is zero; at least one must be positive")
    return weights


def looks_continuous(distinct: Floats, n_rows: int) -> bool:
    """Whether a column with these distinct numbers is a measurement rather than a set of labels."""
    many = len(distinct) > _FEW_CLASSES
    hardly_repeated = 2 * len(distinct) > n_rows
    if (distinct != np.floor(distinct)).any():
        return many or hardly_repeated
    return many and hardly_repeated


def encode_target(
    y: Any, n_rows: int, is_numeric: bool, stands_for: int = 0
) -> tuple[Any, NDArray[Any]]:
    """As `encode_classes`, or else the numbers themselves and no classes."""
    if not is_numeric:
        return encode_classes(y, n_rows, stands_for)
    values = as_numbers(y, "the target")
    if len(values) != n_rows:
        raise InputError(f"the target has {len(values)} values for {n_rows} rows")
    if np.isinf(values).any():
        raise InputError("the target contains infinity; make that value missing, or finite")
    if np.isnan(values).all():
        raise InputError("the target has no known value")
    return values, np.array([])


def encode_classes(y: Any, n_rows: int, stands_for: int = 0) -> tuple[Ints, NDArray[Any]]:
    """Each row's class number (-1 if missing), and the classes.

    A categorical keeps its declared order, as a nominal attribute does in Weka. Others are sorted.
    If `y` holds only the distinct classes of a longer column, it `stands_for` that many rows.
    """
    series = as_series(y, "y")
    what = "the class" if series.name is None else f"the class {series.name!r}"
    if len(series) != n_rows:
        raise InputError(f"{what} has {len(series)} values for {n_rows} rows")
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, classes = series.cat.codes.to_numpy(), series.cat.categories
    else:
        codes, classes = as_codes(series.infer_objects(), what, sort=True)
        n_rows = stands_for or n_rows
        if classes.dtype.kind in "mM":
            raise InputError(f"{what} holds dates or durations, and not classes; {ANOTHER_CLASS}")
        is_number = classes.dtype.kind in "iuf"
        is_measurement = is_number and looks_continuous(classes.to_numpy(float), n_rows)
        if is_measurement or classes.dtype.kind == "c":
            raise InputError(
                f"{what} looks continuous ({len(classes):,} distinct values in {n_rows:,} rows). "
                f"{_FOR_AMOUNTS}. If these are labels, declare the column with nominal= (in "
                f"pandas, astype('category')); otherwise {ANOTHER_CLASS}"
            )
        if is_number and len(classes) <= MAX_CLASSES:
            note_many_classes(what, len(classes))
        if classes.dtype.kind == "f" and np.isinf(classes).any():
            raise InputError(f"{what} contains infinity")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{what} has {len(classes):,} labels and the limit is {MAX_CLASSES:,}; {ANOTHER_CLASS}"
        )
    if not (codes >= 0).any():
        raise InputError(f"{what} has no known value; {ANOTHER_CLASS}")
    return codes.astype(np.int64, copy=False), classes.to_numpy()
