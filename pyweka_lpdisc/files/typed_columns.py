"""For the formats whose columns come with their types: put those columns under a header."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.files.source import Request, Roles, Source
from pyweka_lpdisc.table.columns import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.table.training import require_numbers_apart


def note_text_options(request: Request) -> None:
    options = request.options
    if options.delimiter or options.decimal or options.header is False:
        notify(f"{request.path} is not CSV: delimiter=, decimal= and header=False do not apply")


def nominal(name: str, values: Iterable[object], marks: Iterable[str]) -> Attribute:
    missing = set(marks)
    labels = dict.fromkeys(map(label_text, values))
    return Attribute(name, "nominal", tuple(label for label in labels if label not in missing))


def rows_under(header: Header, frame: pd.DataFrame, roles: Roles, request: Request) -> Dataset:
    """Return the frame's rows under the header.

    `frame` has the file's columns, under the names in `roles`.
    """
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


def with_roles(request: Request, data: Dataset) -> Source:
    """Return the rows of a file that declares its columns, as the request wants them."""
    note_text_options(request)
    names, roles = request.roles(data.header.names, declared_class=data.header.class_name)
    declared = {
        name: replace(attribute, name=name)
        for name, attribute in zip(names, data.header.attributes, strict=True)
    }
    columns = dict(zip(names, data.columns.values(), strict=True))
    if roles.weights is not None and data.weights is not None:
        raise InputError(
            f"{request.path}: its rows have weights already, so weights= cannot be used"
        )
    in_order = roles.attributes
    if request.options.class_column is None:
        # No format that we write can name its class, so one that the file names goes last.
        in_order = sorted(in_order, key=lambda name: name == roles.class_name)
    header = request.header(data.header.relation, [declared[name] for name in in_order], roles)
    for attribute in header.features:
        if attribute.kind == "date" and declared[attribute.name] != attribute:
            raise InputError(
                f"{request.path}: {attribute.name!r} must be a date in the format "
                f"{attribute.date_format!r}"
            )
    rows = Dataset(header, {name: columns[name] for name in roles.attributes})
    dates = [attribute.name for attribute in header.features if attribute.kind == "date"]
    if request.trained or roles.nominal or roles.marks or roles.weights:
        frame = data.frame.set_axis(names, axis="columns")
        frame[dates] = None  # Dates stay as the file spells them.
        for attribute in header.features:
            if attribute.unit and declared[attribute.name].kind == "date":
                frame[attribute.name] = as_times(columns[attribute.name], declared[attribute.name])
        if not request.trained:
            header = header.replacing(
                nominal(
                    attribute.name,
                    attribute.labels or frame[attribute.name].dropna().unique(),
                    header.marks(attribute.name),
                )
                for attribute in header.attributes
                if attribute.kind == "nominal" or attribute.name in roles.nominal
            )
        rows = rows_under(header, frame, roles, request)
    kept = {name: columns[name] for name in (*dates, *roles.kept)}
    weights = data.weights if rows.weights is None else rows.weights
    rows = replace(rows, header=header, columns=rows.columns | kept, weights=weights)
    carried = tuple(declared[name] for name in roles.kept)
    return Source(
        header, lambda: iter([rows]), carried, roles, data.header.left_out, declares_classes=True
    )
