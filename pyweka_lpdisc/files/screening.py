"""What is settled in the same way for a file of any format: types, totals, classes, identifiers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.files.source import Request, Roles, Source
from pyweka_lpdisc.options import ALL_DATES
from pyweka_lpdisc.table.classes import require_no_slips, settle_classes
from pyweka_lpdisc.table.columns import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset, concatenate, with_blanks_noted, with_null_labels
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.identifiers import (
    about_identifiers,
    about_unique_texts,
    find_identifiers,
    find_unique_texts,
    suspects,
)
from pyweka_lpdisc.table.labels import MISSING, label_text
from pyweka_lpdisc.table.times import under_header, with_durations
from pyweka_lpdisc.table.totals import MOST_TOTALS, TELLING_COLUMNS, Foot
from pyweka_lpdisc.table.training import require_numbers_apart

_TOTALS_CURE = "if it is data, pass skip_totals=False"
_TO_USE = "name it with use=, and to carry it through, with keep="


def screened(source: Source, request: Request) -> Source:
    """Each step reads the rows only if the header gives it a reason to."""
    roles = source.roles
    if request.trained or roles is None:
        return source
    if roles.class_name not in roles.nominal:
        source = _with_settled_classes(source, request)
    if not request.to_learn_from:
        return source
    if roles.class_name not in roles.nominal and not source.declares_classes:
        with about(request.path):
            require_no_slips(source.header.class_attribute.labels)
    named = roles.named | request.named
    source = _without_identifiers(source, request, named)
    header = with_blanks_noted(source.header, source.chunks())
    header = with_null_labels(with_durations(header, roles.nominal), source.chunks)
    source = _changed(source, header, lambda rows: under_header(rows, header))
    return _without_unique_texts(source, request, named)


def _changed(source: Source, header: Header, change: Callable[[Dataset], Dataset]) -> Source:
    def chunks() -> Iterator[Dataset]:
        return map(change, source.chunks())

    if header is source.header:
        return source
    return replace(source, header=header, chunks=chunks)


def _with_settled_classes(source: Source, request: Request) -> Source:
    target = source.header.class_attribute

    def count_rows() -> Floats:
        parts = (
            np.bincount(chunk.classes + 1, None, len(target.labels) + 1)
            for chunk in source.chunks()
        )
        return np.asarray(sum(parts), dtype=np.float64)[1:]

    kept, numbers = settle_classes(
        target.labels,
        count_rows,
        lambda notice: request.notify_of_file(f"column {target.name!r}: {notice}"),
        source.declares_classes,
    )
    if len(kept) == len(target.labels):
        return source
    labels = tuple(target.labels[at] for at in kept)
    header = source.header.replacing([replace(target, labels=labels)])

    def renumbered(rows: Dataset) -> Dataset:
        classes = np.append(numbers, MISSING)[rows.classes]
        return replace(rows, header=header, columns=rows.columns | {target.name: classes})

    return _changed(source, header, renumbered)


def _without_identifiers(source: Source, request: Request, named: frozenset[str]) -> Source:
    def read(name: str) -> "pd.Series[float]":
        return pd.concat([rows.with_gaps(name) for rows in source.chunks()], ignore_index=True)

    names = [attribute.name for attribute in source.header.features]
    # They are read first, because an error in a row names the file already.
    columns = {name: read(name) for name in {*suspects(names), *source.index} - named}
    with about(request.path):
        identifiers = find_identifiers(names, columns.__getitem__, named, source.index)
    if identifiers:
        request.notify_of_file(f"column {about_identifiers(identifiers, _TO_USE)}")
    confirmed = named - {ALL_DATES}
    if not identifiers and not confirmed:
        return source
    header = replace(source.header.without(identifiers), confirmed=confirmed)
    return _changed(source, header, lambda rows: rows.under(header))


def _without_unique_texts(source: Source, request: Request, named: frozenset[str]) -> Source:
    names = find_unique_texts(source.header, source.chunks, named)
    if not names:
        return source
    request.notify_of_file(f"column {about_unique_texts(source.header, names, _TO_USE)}")
    header = source.header.without(names)
    return _changed(source, header, lambda rows: rows.under(header))


def count_totals(foot: Foot, request: Request, where: str) -> int:
    """`where` names the last row."""
    if not request.options.skip_totals:
        return 0
    count = foot.count_totals()
    if count:
        above = f", as are the {count - 1} above it" if count > 1 else ""
        request.notify_of_file(
            f"{where} is left out as a row of totals or means{above}; {_TOTALS_CURE}"
        )
    elif foot.has_other_totals():
        raise InputError(
            f"{request.path}, {where} looks like a row of totals, but they are not those of the "
            f"rows above it; delete it or, {_TOTALS_CURE}"
        )
    return count


def without_totals(source: Source, request: Request) -> Source:
    """For a training file whose columns have types, so that the totals could be read as a row."""
    if request.trained:
        return source
    n_rows = 0
    ends = list[Dataset]()
    for rows in source.chunks():
        n_rows += rows.n_rows
        ends = [*ends[-MOST_TOTALS:], rows.take(np.arange(rows.n_rows)[-MOST_TOTALS:])]
    end = concatenate(ends)
    names = source.header.names[:TELLING_COLUMNS]
    last_cells = zip(*(_cells(end, name)[-MOST_TOTALS:] for name in names), strict=True)
    foot = Foot(
        [dict(zip(names, cells, strict=True)) for cells in last_cells],
        n_rows,
        lambda name: (_cells(rows, name) for rows in source.chunks()),
    )
    count = count_totals(foot, request, f"data row {n_rows:,}")
    if not count:
        return source

    def data_rows() -> Iterator[Dataset]:
        left = n_rows - count
        for rows in source.chunks():
            if left > 0:
                yield rows.take(np.arange(min(left, rows.n_rows)))
            left -= rows.n_rows

    header = _without_titles(source.header, end.take(np.arange(end.n_rows)[-count:]), data_rows)
    return replace(
        source, header=header, chunks=lambda: (chunk.under(header) for chunk in data_rows())
    )


def _cells(rows: Dataset, name: str) -> Values:
    labels = rows.header.by_name[name].labels
    column = rows.columns[name]
    if labels:
        return np.array([*labels, None], dtype=object)[column]
    return column


def _without_titles(
    header: Header, totals: Dataset, data_rows: Callable[[], Iterator[Dataset]]
) -> Header:
    """A label that only the totals have was the last to appear, so no other is numbered anew."""
    changed = []
    for attribute in header.attributes:
        if attribute.labels and (totals.columns[attribute.name] >= 0).any():
            n_used = 1 + max(rows.columns[attribute.name].max() for rows in data_rows())
            if set(range(n_used, len(attribute.labels))) <= set(totals.columns[attribute.name]):
                changed.append(replace(attribute, labels=attribute.labels[:n_used]))
    return header.replacing(changed)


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
