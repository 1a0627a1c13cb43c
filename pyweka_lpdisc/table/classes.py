"""What a target is: classes, which are taken as they are given, or a measurement."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.checks import MAX_CLASSES
from pyweka_lpdisc.errors import InputError, notify, wrong_class
from pyweka_lpdisc.table.columns import as_codes, as_numbers, as_series
from pyweka_lpdisc.table.labels import MISSING, MISSING_ANYWHERE, label_text
from pyweka_lpdisc.table.text_numbers import FEW_NUMBERS, number_or_nan
from pyweka_lpdisc.text import listing

_MANY_CLASSES = 30
_MOST_NUMBERED_CLASSES = 120
_FOR_AMOUNTS = "For amounts or rates, use objective='squared_error' or objective='poisson'"


def note_many_classes(what: str, n_classes: int) -> None:
    """Give a notice if undeclared numbers make many classes."""
    if n_classes > _MANY_CLASSES:
        notify(
            f"{what} holds numbers, which are taken as {n_classes:,} classes. {_FOR_AMOUNTS}; if "
            "they are labels, confirm with nominal= (in pandas, astype('category'))"
        )


def looks_continuous(distinct: Floats, n_rows: int) -> bool:
    """Return whether a column with these distinct numbers is a measurement, and not labels."""
    many = len(distinct) > FEW_NUMBERS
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
    y: ArrayLike, n_rows: int, is_numeric: bool, stands_for: int | None = None
) -> tuple[Values, Values]:
    """Return what `encode_classes` does, or else the numbers themselves and no classes."""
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


def encode_classes(y: ArrayLike, n_rows: int, stands_for: int | None = None) -> tuple[Ints, Values]:
    """Return each row's class number (-1 if missing), and the classes.

    A categorical keeps its declared order, as a nominal attribute does in Weka. Others are sorted.
    If `y` holds only the distinct classes of a longer column, it `stands_for` so many rows.
    """
    series = as_series(y, "y")
    if series.name is None:
        what = "the class"
    else:
        what = f"the class {series.name!r}"
    if len(series) != n_rows:
        raise InputError(f"{what} has {len(series)} values for {n_rows} rows")
    if isinstance(series.dtype, pd.CategoricalDtype):
        if "" in list(series.cat.categories):
            series = series.cat.remove_categories([""])
        codes = series.cat.codes.to_numpy()
        classes = series.cat.categories
    else:
        codes, classes = as_codes(series.infer_objects(), what, sort=True)
        if classes.dtype.kind == "O":
            codes, classes = _without_blanks(codes, classes)
            _note_likely_slips(list(map(label_text, classes)), what)
        _require_classes(classes, stands_for or n_rows, what)
    if len(classes) > MAX_CLASSES:
        raise wrong_class(f"{what} has {len(classes):,} labels and the limit is {MAX_CLASSES:,}")
    if not (codes >= 0).any():
        raise wrong_class(f"{what} has no known value")
    return codes.astype(np.int64, copy=False), classes.to_numpy()


def _without_blanks(codes: Ints, classes: pd.Index) -> tuple[Ints, pd.Index]:
    """Make an empty text or ? a missing class, as it is a missing label in any column."""
    is_class = np.array([label_text(value).strip() not in MISSING_ANYWHERE for value in classes])
    numbers = np.where(is_class, is_class.cumsum() - 1, MISSING)
    return np.append(numbers, MISSING)[codes], classes[is_class.astype(bool)]


def _note_likely_slips(labels: list[str], what: str) -> None:
    """Warn of words such as yes and Yes. Single letters and genotypes are often meant so."""
    words = [label for label in labels if len(set(label.lower())) > 1]
    words = [word for word in words if word in (word.lower(), word.upper(), word.title())]
    is_twin = pd.Index([word.strip().lower() for word in words]).duplicated(keep=False)
    if is_twin.any():
        notify(
            f"{what} is taken as given, so {listing(compress(words, is_twin))} are different "
            "classes; correct them, or confirm with astype('category')"
        )


def _require_classes(classes: pd.Index, n_rows: int, what: str) -> None:
    """Refuse a measurement as a class, even if it comes as text."""
    kind = classes.dtype.kind
    if kind in "mM":
        raise wrong_class(f"{what} holds dates or durations, and not classes")
    numbers = np.array([])
    if kind in "iuf":
        numbers = classes.to_numpy(float)
    elif kind == "O" and FEW_NUMBERS < len(classes) <= MAX_CLASSES:
        numbers = numbers_among(list(map(label_text, classes)))
    if kind == "c" or looks_continuous(numbers, n_rows):
        raise wrong_class(
            f"{what} looks continuous ({len(classes):,} distinct values in {n_rows:,} rows). "
            f"{_FOR_AMOUNTS}. If these are labels, declare the column with nominal= (in "
            "pandas, astype('category'))",
            "otherwise",
        )
    note_many_classes(what, len(numbers))
    if np.isinf(numbers).any():
        raise InputError(f"{what} contains infinity")


def numbers_among(labels: Sequence[str], decimal: str = ".") -> Floats:
    """Return the numbers that the labels spell, if nearly all of them do.

    A stray word changes nothing.
    """
    numbers: Floats = np.array([number_or_nan(label, decimal) for label in labels])
    known: Floats = numbers[~np.isnan(numbers)]
    is_stray = len(known) > FEW_NUMBERS and 10 * len(known) >= 9 * len(labels)
    if is_stray or len(known) == len(labels):
        return known
    return np.array([])
