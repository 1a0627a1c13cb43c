"""Check a user's values, classes and weights, and turn them into plain arrays."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.limits import MAX_CLASSES
from pyweka_lpdisc.partition.cuts import label_text

_FEW_CLASSES = 20


def is_partitioned(data: Any) -> bool:
    """Whether this is a Dask collection. Asking does not import Dask."""
    return hasattr(type(data), "__dask_graph__")


def library_of(data: Any) -> str:
    return type(data).__module__.partition(".")[0]


def as_series(column: Any, what: str) -> "pd.Series[Any]":
    if isinstance(column, pd.Series):
        return column
    if library_of(column) == "pyarrow":
        return pd.Series(column.to_pandas(date_as_object=False))
    if library_of(column) == "polars" and type(column).__name__ == "Series":
        series = pd.Series(column.to_numpy(), name=column.name or None)  # to_pandas needs pyarrow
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


def as_numbers(column: Any, what: str) -> Floats:
    """The column as doubles, with NaN for a missing value."""
    series = as_series(column, what)
    if series.dtype.kind in "cmM":
        raise InputError(f"{what} must hold real numbers, not {series.dtype}")
    try:
        if size := _short_float_size(series.dtype):
            return _as_printed(series.to_numpy(f"f{size}", na_value=np.nan))
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from None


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
        codes, classes = pd.factorize(series.infer_objects(), sort=True)
        n_rows = stands_for or n_rows
        if classes.dtype.kind in "cmM" or (
            classes.dtype.kind in "iuf" and looks_continuous(classes.to_numpy(float), n_rows)
        ):
            raise InputError(
                f"{what} looks continuous ({len(classes):,} distinct values in {n_rows:,} rows). "
                "Name the real class with class_column=, or, if these are labels, "
                "declare the column with nominal= (in pandas, astype('category'))"
            )
        if classes.dtype.kind == "f" and np.isinf(classes).any():
            raise InputError(f"{what} contains infinity")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{what} has {len(classes):,} labels and the limit is {MAX_CLASSES:,}; "
            "name the real class with class_column="
        )
    if not (codes >= 0).any():
        raise InputError(f"{what} has no known value; name the real class with class_column=")
    return codes.astype(np.int64, copy=False), classes.to_numpy()


def event_last(labels: Sequence[str], class_weights: Floats, pos_label: Any) -> tuple[int, ...]:
    """The numbers of the classes that occur, sorted by label, but with `pos_label` last."""
    present = sorted(np.flatnonzero(class_weights).tolist(), key=labels.__getitem__)
    with suppress(ValueError):
        present = sorted(present, key=lambda number: float(labels[number]))
    if pos_label is not None:
        if label_text(pos_label) not in labels:
            raise InputError(f"pos_label must be one of {listing(labels)}, not {pos_label!r}")
        if len(present) > 2:
            raise InputError(f"pos_label needs two classes, and there are {len(present)}")
        event = labels.index(label_text(pos_label))
        present = [*(number for number in present if number != event), event]
    return tuple(present)
