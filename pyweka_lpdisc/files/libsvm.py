"""LibSVM's rows, through scikit-learn's loader. The columns get the names that Weka gives them."""

import io
import re
from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.checks import MAX_SPARSE_COLUMNS, require_cells
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.paths import relation_name
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.files.typed_columns import with_roles
from pyweka_lpdisc.table.classes import looks_continuous
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import NUMBER, label_text

FIRST_ROW = re.compile(rf"\s*{NUMBER}(\s+(qid|0|[1-9][0-9]*):{NUMBER})++\s*(#.*\s*)?")
_CLASS = "class"


def open_libsvm(request: Request, lines: Iterator[str]) -> Source:
    from sklearn.datasets import load_svmlight_file  # This import takes long.

    text = io.BytesIO("".join(lines).encode())
    with about(request.path):
        try:
            cells, target = load_svmlight_file(text, zero_based=True)
        except (ValueError, OverflowError) as error:
            raise InputError(
                f"each row must be a number and then ascending pairs such as 3:0.5 ({error})"
            ) from None
        if not len(target):
            raise InputError("it has no data rows")
        if cells.shape[1] - 1 > MAX_SPARSE_COLUMNS:
            raise InputError(f"it has an index past the limit of {MAX_SPARSE_COLUMNS:,} columns")
        require_cells(*cells.shape)
    first = 0 if (cells.indices == 0).any() else 1
    by_column = cells.T.toarray(order="C")
    columns = {f"att_{at}": by_column[at] for at in range(first, len(by_column))}
    # A later batch does not name the columns in which it has only zeros.
    for name in request.trained.numeric_names if request.trained else ():
        if re.fullmatch(r"att_\d+", name) and name not in columns:
            columns[name] = np.zeros(len(target))

    numbers, codes = np.unique(target, return_inverse=True)
    if request.numeric_target or looks_continuous(numbers, len(target)):
        last = Attribute(_CLASS)
    else:
        last, target = Attribute(_CLASS, "nominal", tuple(map(label_text, numbers))), codes
    header = Header(relation_name(request.path), (*map(Attribute, columns), last), _CLASS)
    return with_roles(request, Dataset(header, columns | {_CLASS: target}))
