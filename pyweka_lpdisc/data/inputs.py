"""Check a user's values, classes and weights, and turn them into plain arrays."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.class_labels import require_no_slips, settle_classes
from pyweka_lpdisc.data.labels import EXACT_INTEGERS, MISSING, label_text
from pyweka_lpdisc.data.text_numbers import IN_A_FRAME, loosely, read_numbers
from pyweka_lpdisc.data.weights import MarkedWeights
from pyweka_lpdisc.errors import ANOTHER_CLASS, InputError, notify
from pyweka_lpdisc.limits import MAX_CLASSES

_FEW_CLASSES = 20
_MANY_CLASSES = 30
_MOST_NUMBERED_CLASSES = 120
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
        kind = type(column.dtype).__name__
        if kind == "Enum":
            return series.astype(pd.CategoricalDtype(list(column.dtype.categories)))
        return series.astype("category") if kind == "Categorical" else series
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
    if has_text(series):
        codes, cells = as_codes(series, what)
        texts = [label_text(cell).strip() for cell in cells]
        return np.append(read_numbers(texts, what), np.nan)[codes]
    try:
        if size := _short_float_size(series.dtype):
            return _as_printed(series.to_numpy(f"f{size}", na_value=np.nan))
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from None


def has_text(column: "pd.Series[Any]") -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return pd.api.types.infer_dtype(values) in ("string", "mixed", "mixed-integer")


def as_codes(column: "pd.Series[Any]", what: str, sort: bool = False) -> tuple[Ints, Any]:
    """Each row's place among the distinct values (-1 if missing), and those values."""
    try:
        return pd.factorize(column, sort=sort)
    except TypeError as error:
        raise InputError(f"{what} must hold one number or label in each row ({error})") from None


def require_apart(given: "pd.Series[Any]", doubles: Floats, what: str) -> None:
    """Training must not take two whole numbers for one."""
    is_long = np.abs(doubles) >= EXACT_INTEGERS
    if given.dtype.kind == "f" or not is_long.any() or has_text(given):
        return
    if given[is_long].nunique() > len(np.unique(doubles[is_long])):
        raise InputError(
            f"{what} has whole numbers that differ only in more digits than a double holds; "
            f"subtract a constant or, if they are codes, {IN_A_FRAME}"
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
    if isinstance(sample_weight, MarkedWeights):
        weights = weights.view(type(sample_weight))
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
    if not many or hardly_repeated:
        return many
    # Many classes are numbered without gaps, as prices and other amounts are not.
    span = np.ptp(distinct) + 1
    if len(distinct) <= _MANY_CLASSES:
        return bool(span > 2 * len(distinct))
    is_numbering = distinct.min() in (0, 1) and span == len(distinct) <= _MOST_NUMBERED_CLASSES
    return not is_numbering


def encode_target(
    y: Any, n_rows: int, is_numeric: bool, stands_for: Floats | None = None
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


def encode_classes(
    y: Any, n_rows: int, stands_for: Floats | None = None
) -> tuple[Ints, NDArray[Any]]:
    """Each row's class number (-1 if missing), and the classes.

    A categorical keeps its declared order, as a nominal attribute does in Weka. Others are sorted.
    If `y` holds only the distinct classes of a longer column, each `stands_for` so many rows.
    """
    series = as_series(y, "y")
    what = "the class" if series.name is None else f"the class {series.name!r}"
    if len(series) != n_rows:
        raise InputError(f"{what} has {len(series)} values for {n_rows} rows")
    if isinstance(series.dtype, pd.CategoricalDtype):
        if "" in list(series.cat.categories):
            series = series.cat.remove_categories([""])
        codes, classes = series.cat.codes.to_numpy(), series.cat.categories
    else:
        codes, classes = as_codes(series.infer_objects(), what, sort=True)
        if classes.dtype.kind == "O":
            codes, classes = _settled(codes, classes, stands_for, what)
        _require_classes(classes, n_rows if stands_for is None else int(stands_for.sum()), what)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{what} has {len(classes):,} labels and the limit is {MAX_CLASSES:,}; {ANOTHER_CLASS}"
        )
    if not (codes >= 0).any():
        raise InputError(f"{what} has no known value; {ANOTHER_CLASS}")
    return codes.astype(np.int64, copy=False), classes.to_numpy()


def _settled(codes: Ints, classes: Any, stands_for: Floats | None, what: str) -> tuple[Ints, Any]:
    kept, numbers = settle_classes(
        list(map(label_text, classes)),
        lambda: np.bincount(codes + 1, stands_for)[1:].astype(np.float64),
        lambda notice: notify(f"{what}: {notice}"),
    )
    require_no_slips(list(map(label_text, classes[kept])))
    return np.append(numbers, MISSING)[codes], classes[kept]


def _require_classes(classes: Any, n_rows: int, what: str) -> None:
    """A measurement is no class, even if it comes as text."""
    kind = classes.dtype.kind
    if kind in "mM":
        raise InputError(f"{what} holds dates or durations, and not classes; {ANOTHER_CLASS}")
    numbers = np.array([])
    if kind in "iuf":
        numbers = classes.to_numpy(float)
    elif kind == "O" and _FEW_CLASSES < len(classes) <= MAX_CLASSES:
        numbers = numbers_among(list(map(label_text, classes)))
    if kind == "c" or looks_continuous(numbers, n_rows):
        raise InputError(
            f"{what} looks continuous ({len(classes):,} distinct values in {n_rows:,} rows). "
            f"{_FOR_AMOUNTS}. If these are labels, declare the column with nominal= (in "
            f"pandas, astype('category')); otherwise {ANOTHER_CLASS}"
        )
    note_many_classes(what, len(numbers))
    if np.isinf(numbers).any():
        raise InputError(f"{what} contains infinity")


def numbers_among(labels: Sequence[str], decimal: str = ".") -> Floats:
    """The numbers that the labels spell, if nearly all of them do. A stray word changes nothing."""
    numbers = np.array([loosely(label, decimal) for label in labels])
    known = numbers[~np.isnan(numbers)]
    is_stray = len(known) > _FEW_CLASSES and 10 * len(known) >= 9 * len(labels)
    return known if is_stray or len(known) == len(labels) else np.array([])
