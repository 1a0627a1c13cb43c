"""What the readers of typed files, ARFF and Parquet, share."""

from collections.abc import Iterable

import pandas as pd

from pyweka_lpdisc.errors import about, notify
from pyweka_lpdisc.formats.letter_case import matching_labels
from pyweka_lpdisc.formats.options import Roles
from pyweka_lpdisc.formats.source import Request
from pyweka_lpdisc.partition.cuts import label_text
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.header import Attribute, Header


def note_text_options(request: Request) -> None:
    options = request.options
    if options.delimiter or options.decimal or not options.header:
        notify(f"{request.path} is not CSV: delimiter=, decimal= and header=False do not apply")


def nominal(name: str, values: Iterable[object], marks: Iterable[str]) -> Attribute:
    missing = set(marks)
    labels = dict.fromkeys(map(label_text, values))
    return Attribute(name, "nominal", tuple(label for label in labels if label not in missing))


def rows_under(header: Header, frame: pd.DataFrame, roles: Roles, request: Request) -> Dataset:
    """`frame` has the file's columns, under the names in `roles`."""
    with about(request.path):
        table = frame[roles.attributes]
        for each in header.attributes if request.trained else ():
            if each.kind == "nominal" and each.name in table:
                given = {label_text(value): value for value in table[each.name].dropna().unique()}
                if found := matching_labels(request.notify, request.path, each, given):
                    changes = {given[text]: label for text, label in found.items()}
                    table = table.assign(
                        **{each.name: table[each.name].astype(object).replace(changes)}
                    )
        weights = None
        if roles.weights is not None:
            given_weights = as_numbers(frame[roles.weights], repr(roles.weights))
            weights = as_weights(
                given_weights, len(frame), may_all_be_zero=bool(request.chunk_rows)
            )
        return Dataset(header, align(table, header, request.unseen), weights)
