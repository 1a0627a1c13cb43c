"""The step that guesses what a file of any format means: totals, classes and identifiers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.files.guesses.class_spellings import require_no_doubt, settle_classes
from pyweka_lpdisc.files.guesses.totals import without_totals
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ALL_DATES
from pyweka_lpdisc.table.dataset import Dataset, with_blanks_noted, with_null_labels
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.identifiers import Advice, find_identifiers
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
    header = with_blanks_noted(source.header, source.chunks())
    header = with_null_labels(with_durations(header, roles.nominal), source.chunks)
    source = _changed(source, header, lambda rows: under_header(rows, header))
    return _without_what_is_no_data(source, request, named)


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


def _without_what_is_no_data(source: Source, request: Request, named: frozenset[str]) -> Source:
    """Leave out the row identifiers, and the columns that the file itself says are no inputs."""
    advice = Advice(_TO_USE, f"{request.path}, column ")
    unasked = {attribute.name for attribute in source.header.features} - named
    unused = [name for name in source.unused if name in unasked]
    if unused:
        request.notify_of_file(
            f"column {listing(unused)} is left out, since the file does not list it as an input; "
            f"to learn from it, {_TO_USE}"
        )
    header = source.header.without(unused)
    header = header.without(find_identifiers(header, source.chunks, named, advice, source.index))
    header = replace(header, confirmed=named - {ALL_DATES})
    return _changed(source, header, lambda rows: rows.under(header))
