"""A user's DataFrame as a Dataset: described for training, or aligned with a training header."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.choices import UNSEEN
from pyweka_lpdisc.errors import InputError, listing, notify, require_choice
from pyweka_lpdisc.partition.cuts import label_text
from pyweka_lpdisc.partition.inputs import as_numbers, as_series, as_weights, encode_classes
from pyweka_lpdisc.table.dataset import ORIGIN, Columns, Dataset
from pyweka_lpdisc.table.dates import ISO_FORMAT, as_times
from pyweka_lpdisc.table.header import (
    Attribute,
    Header,
    marked_numbers,
    require_distinct,
    unused_name,
)

UNSEEN_CURE = "correct it, or make such labels missing with unseen='missing'"


def training_set(X: pd.DataFrame, y: Any, sample_weight: Any) -> tuple[Dataset, NDArray[Any]]:
    """The rows under a header made from their dtypes, and the classes in the header's order."""
    if 0 in X.shape:
        raise InputError(f"X needs at least one row and one attribute, and has shape {X.shape}")
    target = as_series(y, "y")
    codes, classes = encode_classes(target, len(X))
    numeric = dict(zip(X.columns.tolist(), _is_plain_number(X), strict=True))
    given = [
        name if is_plain and name != target.name else X[name] for name, is_plain in numeric.items()
    ]
    header = training_header(given, target, classes, X.attrs.get(ORIGIN, {}))
    columns = align(X, header) | {header.class_name: codes}
    return Dataset(header, columns, as_weights(sample_weight, len(X))), classes


def training_header(
    columns: Sequence["pd.Series[Any] | str"],
    target: "pd.Series[Any]",
    classes: NDArray[Any],
    origin: dict[str, Any],
) -> Header:
    """A column that is known to be numeric may be given as just its name."""
    name = target.name if isinstance(target.name, str) else "class"
    if any(
        isinstance(each, pd.Series) and each.name == name and each.equals(target)
        for each in columns
    ):
        raise InputError(f"X holds the class {name!r} itself; drop that column")
    attributes = [
        Attribute(each) if isinstance(each, str) else _describe(each, origin) for each in columns
    ]
    name = unused_name(name, [attribute.name for attribute in attributes])
    class_attribute = Attribute(name, "nominal", tuple(map(label_text, classes)))
    attributes.insert(origin.get("class_index", len(attributes)), class_attribute)
    return Header(
        origin.get("relation", "data"), tuple(attributes), name, origin.get("missing", ())
    )


def no_rows(header: Header) -> Dataset:
    return Dataset(header, align(pd.DataFrame(columns=header.names), header))


def array_names(count: int) -> list[str]:
    return [f"x{index}" for index in range(count)]


def with_text_names(X: pd.DataFrame) -> pd.DataFrame:
    given = X.columns.tolist()
    names = [str(name) for name in given]
    require_distinct(names, "column name")
    return X if names == given else X.set_axis(names, axis="columns")


def plain_numbers(table: pd.DataFrame) -> Columns:
    """The columns of NumPy integers or doubles. Taking them all at once is far quicker."""
    is_plain = _is_plain_number(table)
    part = table if all(is_plain) else table.loc[:, is_plain]
    block = np.array(part.to_numpy(dtype=np.float64).T, order="C")
    return dict(zip(part.columns.tolist(), block, strict=True))


def _is_plain_number(table: pd.DataFrame) -> list[bool]:
    kinds = list(table.dtypes.to_numpy())
    plain = {
        each: isinstance(each, np.dtype) and (each.kind in "iu" or each.char == "d")
        for each in set(kinds)
    }
    return [plain[each] for each in kinds]


def _describe(column: "pd.Series[Any]", origin: dict[str, Any]) -> Attribute:
    name = str(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Attribute(name, "nominal", tuple(map(label_text, column.cat.categories)))
    content = pd.api.types.infer_dtype(column)
    if content in ("integer", "floating", "mixed-integer-float", "decimal", "empty", "complex"):
        return Attribute(name)
    if column.dtype.kind == "M" or name in origin.get("dates", ()):
        return Attribute(name, "date", date_format=origin.get("dates", {}).get(name, ISO_FORMAT))
    if name in origin.get("strings", ()):
        return Attribute(name, "string")
    labels = sorted(map(label_text, column.dropna().unique()))
    if 2 * pd.to_numeric(pd.Series(labels), errors="coerce").count() > len(labels):
        notify(
            f"column {name!r} holds numbers as text and is taken as nominal; "
            "convert it with pandas.to_numeric, or confirm with astype('category')"
        )
    return Attribute(name, "nominal", tuple(labels))


def align(table: pd.DataFrame, header: Header, unseen: str = "error") -> Columns:
    """The header's columns, found by name and given its types and labels.

    The class column may be absent, and is then missing in every row.
    """
    require_choice("unseen", unseen, UNSEEN)
    require_columns(table.columns.tolist(), header)
    ready, columns = {} if header.missing else plain_numbers(table), {}
    for each in header.attributes:
        if each.kind == "numeric" and each.name in ready:
            columns[each.name] = ready[each.name]
        elif each.name in table.columns:
            columns[each.name] = _conform(table[each.name], each, header.marks(each.name), unseen)
        else:
            columns[each.name] = np.full(len(table), -1)
    return columns


def require_columns(names: list[str], header: Header) -> None:
    present = set(names)
    if absent := [each.name for each in header.features if each.name not in present]:
        other_case = {name.casefold() for name in absent} & {name.casefold() for name in names}
        hint = " (letter case counts)" if other_case else ""
        raise InputError(
            f"the data lacks {listing(absent)}{hint}, which the training data had; "
            f"its columns are {listing(names)}"
        )


def _conform(
    column: "pd.Series[Any]", attribute: Attribute, marks: Sequence[str], unseen: str
) -> NDArray[Any]:
    if attribute.kind == "numeric":
        if marks and column.dtype.kind not in "iufb":
            column = column.astype(object).mask(column.astype(str).str.strip().isin(marks))
        values = as_numbers(column, f"column {attribute.name!r}")
        return np.where(np.isin(values, marked_numbers(marks)), np.nan, values) if marks else values
    if attribute.kind == "date" and column.dtype.kind == "M":
        return as_times(column, attribute)
    if attribute.kind != "nominal":
        return np.where(column.isna(), np.array(None), column.to_numpy(dtype=object))
    codes, distinct = pd.factorize(column)
    texts = [label_text(value) for value in distinct]
    numbers = pd.Index(attribute.labels, dtype=object).get_indexer(pd.Index(texts, dtype=object))
    new = [
        text
        for text, number in zip(texts, numbers, strict=True)
        if number < 0 and text not in marks
    ]
    if new and unseen == "error":
        raise InputError(
            f"column {attribute.name!r} has a label unseen in training: {listing(new)}; "
            + UNSEEN_CURE
        )
    return np.asarray(np.append(numbers, -1)[codes])
