"""A user's DataFrame as a Dataset: described for training, or aligned with a training header."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.data.dataset import ORIGIN, Columns, Dataset
from pyweka_lpdisc.data.dates import ISO_FORMAT, as_times, respelled
from pyweka_lpdisc.data.header import (
    Attribute,
    Header,
    marked_numbers,
    require_distinct,
    unused_name,
)
from pyweka_lpdisc.data.inputs import (
    as_codes,
    as_numbers,
    as_series,
    as_weights,
    encode_target,
    note_merged_values,
)
from pyweka_lpdisc.data.labels import (
    EXACT_INTEGERS,
    MISSING,
    UNSEEN_LABEL,
    label_numbers,
    label_text,
)
from pyweka_lpdisc.data.times import milliseconds
from pyweka_lpdisc.errors import InputError, listing, notify
from pyweka_lpdisc.options import UNSEEN

UNSEEN_CURE = "correct it, or make such labels missing with unseen='missing'"
Notify = Callable[[str], None]


def training_set(
    X: pd.DataFrame, y: Any, sample_weight: Any, numeric_target: bool = False
) -> tuple[Dataset, NDArray[Any]]:
    """The rows under a header made from their dtypes, and the classes in the header's order."""
    if 0 in X.shape:
        raise InputError(f"X needs at least one row and one attribute, and has shape {X.shape}")
    target = as_series(y, "y")
    codes, classes = encode_target(target, len(X), numeric_target)
    plain = plain_numbers(X)
    given = [n if n in plain and n != target.name else X[n] for n in X.columns.tolist()]
    header = training_header(given, target, classes, X.attrs.get(ORIGIN, {}))
    columns = align(X, header, plain=plain).columns | {header.class_name: codes}
    return Dataset(header, columns, as_weights(sample_weight, len(X))), classes


def training_header(
    columns: Sequence["pd.Series[Any] | str"],
    target: "pd.Series[Any]",
    classes: NDArray[Any],
    origin: dict[str, Any],
) -> Header:
    """A column that is known to be numeric may be given as just its name."""
    name = target.name if isinstance(target.name, str) else "class"
    namesakes = (each for each in columns if isinstance(each, pd.Series) and each.name == name)
    if any(each.equals(target) for each in namesakes):
        raise InputError(f"X holds the class {name!r} itself; drop that column")
    attributes = [
        Attribute(each) if isinstance(each, str) else describe(each, origin) for each in columns
    ]
    name = unused_name(name, [attribute.name for attribute in attributes])
    labels = tuple(map(label_text, classes))
    class_attribute = Attribute(name, "nominal" if labels else "numeric", labels)
    attributes.insert(origin.get("class_index", len(attributes)), class_attribute)
    return Header(
        origin.get("relation", "data"), tuple(attributes), name, origin.get("missing", ())
    )


def no_rows(header: Header) -> Dataset:
    return align(pd.DataFrame(columns=header.names), header)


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
    if block.size and np.fmax.reduce(np.abs(block), axis=None) >= EXACT_INTEGERS:
        for (name, given), values in zip(part.items(), block, strict=True):
            note_merged_values(given, values, f"column {name!r}")
    return dict(zip(part.columns.tolist(), block, strict=True))


def _is_plain_number(table: pd.DataFrame) -> list[bool]:
    kinds = list(table.dtypes.to_numpy())
    plain = {
        each: isinstance(each, np.dtype) and (each.kind in "iu" or each.char == "d")
        for each in set(kinds)
    }
    return [plain[each] for each in kinds]


def describe(column: "pd.Series[Any]", origin: dict[str, Any]) -> Attribute:
    name = str(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        declared = tuple(map(label_text, column.cat.categories))
        return Attribute(name, "nominal", declared, is_ordered=bool(column.cat.ordered))
    content = pd.api.types.infer_dtype(column)
    if content in ("integer", "floating", "mixed-integer-float", "decimal", "empty", "complex"):
        return Attribute(name)
    if column.dtype.kind == "M" or name in origin.get("dates", ()):
        return Attribute(name, "date", date_format=origin.get("dates", {}).get(name, ISO_FORMAT))
    if name in origin.get("strings", ()):
        return Attribute(name, "string")
    _, distinct = as_codes(column, f"column {name!r}")
    labels = sorted(set(map(label_text, distinct)))
    if 2 * pd.to_numeric(pd.Series(labels), errors="coerce").count() > len(labels):
        notify(
            f"column {name!r} holds numbers as text and is taken as nominal; "
            "convert it with pandas.to_numeric, or confirm with astype('category')"
        )
    return Attribute(name, "nominal", tuple(labels))


def align(
    table: pd.DataFrame,
    header: Header,
    unseen: str = "error",
    say: Notify = notify,
    plain: Columns | None = None,
) -> Dataset:
    """The header's columns, found by name and given its types and labels.

    The class column may be absent, and is then missing in every row. `plain` is what
    `plain_numbers` gave, if it was asked already.
    """
    require_choice("unseen", unseen, UNSEEN)
    require_columns(table.columns.tolist(), header)
    ready, columns, new = {} if header.missing else plain or plain_numbers(table), {}, {}
    for each in header.attributes:
        name = each.name
        if each.unit and name in table.columns:
            given, marks = table[name], header.marks(name)
            known = given.mask(given.astype(str).isin(marks)) if marks else given
            columns[name] = milliseconds(known, each)
        elif each.kind == "numeric" and name in ready:
            columns[name] = ready[name]
        elif name not in table.columns:
            columns[name] = np.full(len(table), MISSING if each.labels else np.nan)
        elif each.kind == "nominal":
            codes, distinct = as_codes(table[name], f"column {name!r}")
            texts = [*map(label_text, distinct), None]
            numbers = known_labels(each, texts, header.marks(name), unseen, say)[codes]
            columns[name], new[name] = np.maximum(numbers, MISSING), numbers == UNSEEN_LABEL
        else:
            columns[name] = _conform(table[name], each, header.marks(name))
    return Dataset(header, columns, None, {name: rows for name, rows in new.items() if rows.any()})


def known_labels(
    attribute: Attribute,
    texts: Sequence[str | None],
    marks: Sequence[str],
    unseen: str,
    say: Notify,
) -> Ints:
    """As `label_numbers`, with the error or the notice that unseen labels call for."""
    where = f"column {attribute.name!r}"
    numbers = label_numbers(attribute.labels, texts, marks, lambda what: say(f"{where}: {what}"))
    new = list(compress(texts, numbers == UNSEEN_LABEL))
    if new and unseen == "error":
        raise InputError(f"{where} has a label unseen in training: {listing(new)}; {UNSEEN_CURE}")
    if new and (numbers < 0).all():
        say(
            f"{where}: no value matches a known label. It has {listing(new, 3)}, and training had "
            f"{listing(attribute.labels, 3)}"
        )
    return numbers


def require_columns(names: list[str], header: Header) -> None:
    present = set(names)
    if absent := [each.name for each in header.features if each.name not in present]:
        other_case = {name.casefold() for name in absent} & {name.casefold() for name in names}
        hint = " (letter case counts)" if other_case else ""
        raise InputError(
            f"the data lacks {listing(absent)}{hint}, which the training data had; "
            f"its columns are {listing(names)}"
        )


def _conform(column: "pd.Series[Any]", attribute: Attribute, marks: Sequence[str]) -> NDArray[Any]:
    if attribute.kind == "numeric":
        if marks and column.dtype.kind not in "iufb":
            column = column.astype(object).mask(column.astype(str).str.strip().isin(marks))
        values = as_numbers(column, f"column {attribute.name!r}")
        return np.where(np.isin(values, marked_numbers(marks)), np.nan, values) if marks else values
    if attribute.kind == "date" and column.dtype.kind == "M":
        return as_times(column, attribute)
    texts = np.where(column.isna(), np.array(None), column.to_numpy(dtype=object))
    return respelled(texts, attribute)
