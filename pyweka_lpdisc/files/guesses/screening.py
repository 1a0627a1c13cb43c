"""The step that guesses what a file of any format means: totals, classes and identifiers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.files.guesses.class_spellings import require_no_doubt, settle_classes
from pyweka_lpdisc.files.guesses.totals import without_totals
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ALL_DATES
from pyweka_lpdisc.table.dataset import Dataset, with_blanks_noted, with_null_labels
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.identifiers import (
    about_identifiers,
    about_unique_texts,
    find_identifiers,
    find_unique_texts,
    suspects,
)
from pyweka_lpdisc.table.labels import MISSING
from pyweka_lpdisc.table.times import under_header, with_durations
from pyweka_lpdisc.text import listing

_TO_USE = "name it with use=, and to carry it through, with keep="


def screened(source: Source, request: Request) -> Source:
    """Return a training file without what is no data, and with one spelling of each class.

    Each step reads the rows only if the header gives it a reason to.
    """
    roles = source.roles
    if request.trained or roles is None:
        return source
    if source.may_have_totals:
        source = without_totals(source, request)
    if roles.class_name not in roles.nominal:
        source = _with_settled_classes(source, request)
    if not request.to_learn_from:
        return source
    if roles.class_name not in roles.nominal and not source.declares_classes:
        with about(request.path):
            require_no_doubt(source.header.class_attribute.labels)
    named = roles.named | request.named
    source = _without_identifiers(_without_unused(source, request, named), request, named)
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


def _without_unused(source: Source, request: Request, named: frozenset[str]) -> Source:
    features = {attribute.name for attribute in source.header.features}
    names = [name for name in source.unused if name in features - named]
    if names:
        request.notify_of_file(
            f"column {listing(names)} is left out, since the file does not list it as an input; "
            f"to learn from it, {_TO_USE}"
        )
    return _without(source, names)


def _without(source: Source, names: list[str]) -> Source:
    header = source.header.without(names) if names else source.header
    return _changed(source, header, lambda rows: rows.under(header))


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
    if names:
        request.notify_of_file(f"column {about_unique_texts(source.header, names, _TO_USE)}")
    return _without(source, names)
