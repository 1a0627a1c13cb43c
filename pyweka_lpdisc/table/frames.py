"""A user's DataFrame as a Dataset, aligned with a training header."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Ints, Values
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import UNSEEN
from pyweka_lpdisc.table.columns import as_codes, as_numbers, numbers_or_missing
from pyweka_lpdisc.table.dataset import Columns, Dataset, from_label_numbers
from pyweka_lpdisc.table.dates import as_times, respelled
from pyweka_lpdisc.table.header import Attribute, Header, marked_numbers, require_distinct
from pyweka_lpdisc.table.labels import MISSING, UNSEEN_LABEL, label_numbers, label_text
from pyweka_lpdisc.table.times import milliseconds
from pyweka_lpdisc.text import listing

UNSEEN_CURE = "correct it, or make such labels missing with unseen='missing'"
Notify = Callable[[str], None]


def array_names(count: int) -> list[str]:
    return [f"x{index}" for index in range(count)]


def with_text_names(X: pd.DataFrame) -> pd.DataFrame:
    original = X.columns.tolist()
    names = [str(name) for name in original]
    require_distinct(names, "column name")
    if names == original:
        return X
    return X.set_axis(names, axis="columns")


def plain_numbers(table: pd.DataFrame) -> Columns:
    """Return the columns of NumPy integers or doubles. Taking them all at once is far quicker."""
    is_plain = are_plain_numbers(table)
    part = table if all(is_plain) else table.loc[:, is_plain]
    block = np.array(part.to_numpy(dtype=np.float64).T, order="C")
    return dict(zip(part.columns.tolist(), block, strict=True))


def are_plain_numbers(table: pd.DataFrame) -> list[bool]:
    """Return for each column whether it holds NumPy's integers or doubles."""
    kinds = list(table.dtypes.to_numpy())
    plain = {dtype: is_plain_number(dtype) for dtype in set(kinds)}
    return [plain[dtype] for dtype in kinds]


def is_plain_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and (dtype.kind in "iu" or dtype.char == "d")


def align(
    table: pd.DataFrame,
    header: Header,
    unseen: str = "error",
    say: Notify = notify,
    plain: Columns | None = None,
) -> Dataset:
    """Return the header's columns, found by name and given its types and labels.

    The class column may be absent, and is then missing in every row. `plain` is what
    `plain_numbers` gave, if it was asked already.
    """
    require_choice("unseen", unseen, UNSEEN)
    require_columns(table.columns.tolist(), header)
    ready = {} if header.missing else plain or plain_numbers(table)
    columns: Columns = {}
    for attribute in header.attributes:
        name = attribute.name
        if attribute.unit and name in table.columns:
            column = table[name]
            marks = header.marks(name)
            known = column.mask(column.astype(str).isin(marks)) if marks else column
            columns[name] = milliseconds(known, attribute)
        elif attribute.kind == "numeric" and name in ready:
            columns[name] = ready[name]
        elif name not in table.columns:
            columns[name] = missing_column(attribute, len(table))
        elif attribute.kind == "nominal":
            codes, distinct = as_codes(table[name], f"column {name!r}")
            texts = [*(_later_text(cell, attribute) for cell in distinct), None]
            columns[name] = known_labels(
                attribute, texts, header.label_marks(attribute), unseen, say
            )[codes]
        else:
            columns[name] = _conform(table[name], attribute, header.marks(name))
    return from_label_numbers(header, columns, None)


def missing_column(attribute: Attribute, n_rows: int) -> Values:
    return np.full(n_rows, MISSING if attribute.labels else np.nan)


def _later_text(cell: object, attribute: Attribute) -> str:
    """Return a later cell as the text of a label.

    A file that was saved before version 5 spells a label of bytes as b'up'.
    """
    if isinstance(cell, bytes) and str(cell) in attribute.labels:
        return str(cell)
    return label_text(cell)


def known_labels(
    attribute: Attribute,
    texts: Sequence[str | None],
    marks: Sequence[str],
    unseen: str,
    say: Notify,
) -> Ints:
    """Return what `label_numbers` does, with an error or a notice for unseen labels."""
    where = f"column {attribute.name!r}"
    numbers = label_numbers(attribute.labels, texts, marks, lambda what: say(f"{where}: {what}"))
    if attribute.has_other:
        new = []
    else:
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
    absent = [attribute.name for attribute in header.features if attribute.name not in present]
    if absent:
        other_case = {name.casefold() for name in absent} & {name.casefold() for name in names}
        hint = " (letter case counts)" if other_case else ""
        raise InputError(
            f"the data lacks {listing(absent)}{hint}, which the training data had; "
            f"its columns are {listing(names)}"
        )


def _conform(column: pd.Series, attribute: Attribute, marks: Sequence[str]) -> Values:
    if attribute.kind == "numeric":
        if marks and column.dtype.kind not in "iufb":
            column = column.astype(object).mask(column.astype(str).str.strip().isin(marks))
        read = numbers_or_missing if attribute.is_blank else as_numbers
        values = read(column, f"column {attribute.name!r}")
        if marks:
            return np.where(np.isin(values, marked_numbers(marks)), np.nan, values)
        return values
    if attribute.kind == "date" and column.dtype.kind == "M":
        return as_times(column, attribute)
    texts = np.where(column.isna(), np.array(None), column.to_numpy(dtype=object))
    return respelled(texts, attribute)
