"""A notice for a column that only names the rows."""

import re

import numpy as np

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import notify

_IDENTIFIER_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:id|index|row|no|nr|#)\.?)|.*[a-z]I[Dd]|column1")
# In fewer rows than this, values are often all different by chance.
_ENOUGH_ROWS = 10


def note_identifiers(path: object, first_rows: Dataset) -> None:
    for attribute in first_rows.header.features if first_rows.n_rows > 2 else ():
        column, is_numeric = first_rows.columns[attribute.name], attribute.kind == "numeric"
        if column[0] % 1 or not ((column % 1 == 0) if is_numeric else (column >= 0)).all():
            continue
        counts_rows = len(column) >= _ENOUGH_ROWS and (
            not is_numeric or np.ptp(column) == len(column) - 1
        )
        is_suspect = counts_rows or _IDENTIFIER_NAME.fullmatch(attribute.name)
        if is_suspect and len(np.unique(column)) == len(column):
            notify(
                f"{path}, column {attribute.name!r} looks like a row identifier, from which "
                "nothing can be learned; leave it out with ignore="
            )
