"""What the readers of typed files, ARFF and Parquet, share."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.frames import align
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.data.inputs import as_numbers, as_weights
from pyweka_lpdisc.data.labels import label_text
from pyweka_lpdisc.data.training import require_numbers_apart
from pyweka_lpdisc.errors import about, notify
from pyweka_lpdisc.formats.options import Roles
from pyweka_lpdisc.formats.source import Request


def note_text_options(request: Request) -> None:
    options = request.options
    if options.delimiter or options.decimal or options.header is False:
        notify(f"{request.path} is not CSV: delimiter=, decimal= and header=False do not apply")


def nominal(name: str, values: Iterable[object], marks: Iterable[str]) -> Attribute:
    missing = set(marks)
    labels = dict.fromkeys(map(label_text, values))
    return Attribute(name, "nominal", tuple(label for label in labels if label not in missing))


def rows_under(header: Header, frame: pd.DataFrame, roles: Roles, request: Request) -> Dataset:
    """`frame` has the file's columns, under the names in `roles`."""
    with about(request.path):
        weights = None
        if roles.weights is not None:
            given_weights = as_numbers(frame[roles.weights], repr(roles.weights))
            weights = as_weights(
                given_weights, len(frame), may_all_be_zero=bool(request.chunk_rows)
            )
        rows = align(frame[roles.attributes], header, request.unseen, request.notify_of_file)
        if not request.trained:
            require_numbers_apart(frame, rows)
        return replace(rows, weights=weights)
