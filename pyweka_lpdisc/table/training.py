"""A user's X and y as a Dataset to learn from: what is data in them, and of which type."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.table.classes import encode_target
from pyweka_lpdisc.table.columns import as_codes, as_series, as_weights, require_apart
from pyweka_lpdisc.table.dataset import ORIGIN, Dataset, with_blanks_noted, with_null_labels
from pyweka_lpdisc.table.dates import ISO_FORMAT
from pyweka_lpdisc.table.frames import align, plain_numbers
from pyweka_lpdisc.table.header import Attribute, Header, unused_name
from pyweka_lpdisc.table.identifiers import (
    Advice,
    find_by_name,
    find_by_texts,
    has_many_texts,
    named_like_identifiers,
)
from pyweka_lpdisc.table.labels import EXACT_INTEGERS, MISSING_ANYWHERE, label_text
from pyweka_lpdisc.table.respelling import respelling_of
from pyweka_lpdisc.table.short_floats import float_size
from pyweka_lpdisc.table.text_numbers import decimal_mark, holds_numbers
from pyweka_lpdisc.table.times import are_durations, durations_in_text
from pyweka_lpdisc.table.weights import WEIGHT_COLUMN

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty", "complex")
_TO_USE = Advice("name it in an option such as fixed_bins, or with use= when you read its file")


def training_set(
    X: pd.DataFrame,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    numeric_target: bool = False,
    named: Collection[str] = (),
) -> tuple[Dataset, Values]:
    """Return the rows under a header made from their dtypes, and the classes in the header's order.

    The columns that options have `named` are used, even if they look like identifiers.
    """
    if 0 in X.shape:
        raise InputError(f"X needs at least one row and one attribute, and has shape {X.shape}")
    target = as_series(y, "y")
    origin = X.attrs.get(ORIGIN, {})
    named = {*named, *origin.get("confirmed", ())}
    weights = as_weights(given_weights(X, sample_weight, named), len(X))
    codes, classes = encode_target(target, len(X), numeric_target)
    left_out = columns_to_leave_out(X.columns.tolist(), X.__getitem__, named)
    plain = plain_numbers(X)
    described = [
        name if name in left_out or (name in plain and name != target.name) else X[name]
        for name in X.columns.tolist()
    ]
    header = replace(
        training_header(described, target, classes, origin), confirmed=frozenset(named)
    )
    header = leaving_out(header, left_out)
    rows = align(X, header, plain=plain)
    require_numbers_apart(X, rows)
    data = Dataset(header, rows.columns | {header.class_name: codes}, weights)
    header = with_blanks_noted(without_unique_texts(header, lambda: [data], named), [data])
    return data.under(_with_columns_confirmed(with_null_labels(header, lambda: [data]))), classes


def given_weights(
    X: pd.DataFrame, sample_weight: ArrayLike | None, named: Collection[str]
) -> ArrayLike | None:
    """Return the weights that were given, or those that a table which we wrote holds."""
    if sample_weight is None and WEIGHT_COLUMN in X.columns and WEIGHT_COLUMN not in named:
        return X[WEIGHT_COLUMN]
    return sample_weight


def columns_to_leave_out(
    names: list[str], read: Callable[[str], pd.Series], named: Collection[str]
) -> list[str]:
    """Return the columns of X that are not to be learned from.

    `read` gives a column by its name.
    """
    weights = [name for name in names if name == WEIGHT_COLUMN and name not in named]
    others = [name for name in names if name not in weights]
    return weights + find_by_name(others, read, named, _TO_USE)


def leaving_out(header: Header, names: list[str]) -> Header:
    """Return the header without these columns. An estimator still takes later rows with them."""
    if names:
        given_names = header.given_names or tuple(header.names)
        return replace(header.without(names), given_names=given_names)
    return header


def without_unique_texts(
    header: Header, chunks: Callable[[], Iterable[Dataset]], named: Collection[str]
) -> Header:
    return leaving_out(header, find_by_texts(header, chunks, named, _TO_USE))


def without_identifiers(data: Dataset, named: Collection[str]) -> Dataset:
    """Return the rows as all methods of a comparison get them."""
    header = data.header
    named = {*named, *header.confirmed}
    names = [attribute.name for attribute in header.features]
    header = header.without(columns_to_leave_out(names, data.with_gaps, named))
    header = without_unique_texts(header, lambda: [data], named)
    return data.under(_with_columns_confirmed(header))


def _with_columns_confirmed(header: Header) -> Header:
    """Return the header with every suspected identifier that has stayed marked as data.

    What has stayed then stays in all folds, although in some fold its values may all differ.
    """
    with_texts = [attribute.name for attribute in header.features if has_many_texts(attribute)]
    with_names = named_like_identifiers([attribute.name for attribute in header.features])
    return replace(header, confirmed=header.confirmed.union(with_texts, with_names))


def require_numbers_apart(frame: pd.DataFrame, rows: Dataset) -> None:
    """Refuse whole numbers that have become equal as doubles."""
    types = dict(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True))
    for name in rows.header.numeric_names:
        values = rows.columns[name]
        if types[name].kind == "f" or not len(values) or rows.header.by_name[name].unit:
            continue
        if np.fmax.reduce(np.abs(values)) >= EXACT_INTEGERS:
            require_apart(frame[name], values, f"column {name!r}")


def training_header(
    columns: Sequence["pd.Series | str"],
    target: pd.Series,
    classes: Values,
    origin: Mapping[str, Any],
) -> Header:
    """Return the header of these columns and this target.

    A column that is known to be numeric may be given as just its name.
    """
    name = target.name if isinstance(target.name, str) else "class"
    namesakes = (
        column for column in columns if isinstance(column, pd.Series) and column.name == name
    )
    if any(column.equals(target) for column in namesakes):
        raise InputError(f"X holds the class {name!r} itself; drop that column")
    attributes = [
        Attribute(column) if isinstance(column, str) else describe(column, origin)
        for column in columns
    ]
    attributes = [_as_it_was_read(attribute, origin) for attribute in attributes]
    name = unused_name(name, [attribute.name for attribute in attributes])
    labels = tuple(map(label_text, classes))
    class_attribute = Attribute(name, "nominal" if labels else "numeric", labels)
    attributes.insert(origin.get("class_index", len(attributes)), class_attribute)
    return Header(
        origin.get("relation", "data"),
        tuple(attributes),
        name,
        origin.get("missing", ()),
        tuple(origin.get("left_out", ())),
    )


def _as_it_was_read(attribute: Attribute, origin: Mapping[str, Any]) -> Attribute:
    """Return the attribute with what its file showed, and a column of doubles no longer does."""
    if attribute.kind != "numeric" or attribute.name not in origin.get("numbers", ()):
        return attribute
    size, pairs = origin["numbers"][attribute.name]
    respelling = None if pairs is None else tuple((old, new) for old, new in pairs)
    return replace(attribute, float_size=size, respelling=respelling)


def describe(column: pd.Series, origin: Mapping[str, Any]) -> Attribute:
    """Return the attribute that a column holds.

    Text is read as in a CSV file. A category is always nominal.
    """
    name = str(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        declared = tuple(map(label_text, column.cat.categories))
        if name not in origin.get("empty_labels", ()):  # ARFF can declare one.
            declared = tuple(label for label in declared if label)
        return Attribute(name, "nominal", declared, is_ordered=bool(column.cat.ordered))
    is_empty_text = column.dtype.kind == "O" and not column.notna().any()
    if pd.api.types.infer_dtype(column) in _NUMBERS and not is_empty_text:
        return Attribute(name, float_size=float_size(column.dtype))
    if column.dtype.kind == "m":
        return Attribute(name, unit="duration")
    if column.dtype.kind == "M" or name in origin.get("dates", ()):
        return Attribute(name, "date", date_format=origin.get("dates", {}).get(name, ISO_FORMAT))
    if name in origin.get("strings", ()):
        return Attribute(name, "string")
    codes, cells = as_codes(column, f"column {name!r}")
    texts = list(map(label_text, cells))
    rows_by_text = dict[str, int]()
    stands_for = origin.get("rows", {}).get(name)  # Dask gives each value only once.
    for text, rows in zip(texts, np.bincount(codes + 1, stands_for)[1:].tolist(), strict=True):
        rows_by_text[text.strip()] = rows_by_text.get(text.strip(), 0) + int(rows)
    labels = sorted({text for text in texts if text.strip() not in MISSING_ANYWHERE})
    if labels and holds_numbers(rows_by_text):
        return numbers_in_text(name, labels)
    if are_durations(labels):
        return durations_in_text(name)
    return Attribute(name, "nominal", tuple(labels))


def numbers_in_text(name: str, texts: Collection[str]) -> Attribute:
    """Return the attribute of a table's column that holds numbers as these texts."""
    with about(f"column {name!r} must hold numbers"):
        decimal = decimal_mark([text.strip() for text in texts])
    return Attribute(name, respelling=respelling_of(texts, decimal))
