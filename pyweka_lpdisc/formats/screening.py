"""What is settled in the same way for a training file of any format, once it has been opened."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.data.class_labels import require_no_slips, settle_classes
from pyweka_lpdisc.data.dataset import Dataset, with_null_labels
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.data.identifiers import about_identifiers, find_identifiers, suspects
from pyweka_lpdisc.data.labels import MISSING
from pyweka_lpdisc.data.times import under_header, with_durations
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.formats.source import Request, Source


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
    source = _without_identifiers(source, request, roles.named | request.named)
    header = with_null_labels(with_durations(source.header, roles.nominal), source.chunks)
    return _changed(source, header, lambda rows: under_header(rows, header))


def _changed(source: Source, header: Header, change: Callable[[Dataset], Dataset]) -> Source:
    def chunks() -> Iterator[Dataset]:
        return map(change, source.chunks())

    return source if header is source.header else replace(source, header=header, chunks=chunks)


def _with_settled_classes(source: Source, request: Request) -> Source:
    given = source.header.class_attribute

    def count_rows() -> Floats:
        parts = (np.bincount(c.classes + 1, None, len(given.labels) + 1) for c in source.chunks())
        return np.asarray(sum(parts), dtype=np.float64)[1:]

    kept, numbers = settle_classes(
        given.labels,
        count_rows,
        lambda notice: request.notify_of_file(f"column {given.name!r}: {notice}"),
        source.declares_classes,
    )
    if len(kept) == len(given.labels):
        return source
    labels = tuple(given.labels[at] for at in kept)
    header = source.header.replacing([replace(given, labels=labels)])

    def renumbered(rows: Dataset) -> Dataset:
        classes = np.append(numbers, MISSING)[rows.classes]
        return replace(rows, header=header, columns=rows.columns | {given.name: classes})

    return _changed(source, header, renumbered)


def _without_identifiers(source: Source, request: Request, named: frozenset[str]) -> Source:
    def read(name: str) -> "pd.Series[float]":
        return pd.concat([rows.with_gaps(name) for rows in source.chunks()], ignore_index=True)

    names = [each.name for each in source.header.features]
    # They are read first, because an error in a row names the file already.
    columns = {name: read(name) for name in {*suspects(names), *source.index} - named}
    with about(request.path):
        found = find_identifiers(names, columns.__getitem__, named, source.index)
    if found:
        cure = "name it with use=, and to carry it through, with keep="
        request.notify_of_file(f"column {about_identifiers(found, cure)}")
    if not found and not named:
        return source
    header = replace(source.header.without(found), confirmed=named)
    return _changed(source, header, lambda rows: rows.under(header))
