"""A user's DataFrame as a Dataset, aligned with a training header."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import UNSEEN
from pyweka_lpdisc.table.columns import as_codes, as_numbers
from pyweka_lpdisc.table.dataset import Columns, Dataset, from_label_numbers
from pyweka_lpdisc.table.dates import as_times, respelled
from pyweka_lpdisc.table.header import Attribute, Header, marked_numbers, require_distinct
from pyweka_lpdisc.table.labels import MISSING, UNSEEN_LABEL, label_numbers, label_text
from pyweka_lpdisc.table.times import milliseconds
from pyweka_lpdisc.text import listing

UNSEEN_CURE = "correct it, or make such labels missing with unseen='missing'"
Notify = Callable[[str], None]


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
    return dict(zip(part.columns.tolist(), block, strict=True))


def _is_plain_number(table: pd.DataFrame) -> list[bool]:
    kinds = list(table.dtypes.to_numpy())
    plain = {
        each: isinstance(each, np.dtype) and (each.kind in "iu" or each.char == "d")
        for each in set(kinds)
    }
    return [plain[each] for each in kinds]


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
    ready = {} if header.missing else plain or plain_numbers(table)
    columns: Columns = {}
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
            columns[name] = known_labels(each, texts, header.label_marks(each), unseen, say)[codes]
        else:
            columns[name] = _conform(table[name], each, header.marks(name))
    return from_label_numbers(header, columns, None)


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
    new = [] if attribute.has_other else list(compress(texts, numbers == UNSEEN_LABEL))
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
