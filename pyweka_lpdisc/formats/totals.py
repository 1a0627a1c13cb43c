"""Leaving out a file's last rows if they are totals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.data.dataset import Dataset, concatenate
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.data.totals import MOST_TOTALS, TELLING_COLUMNS, Foot
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.source import Request, Source

_CURE = "if it is data, pass skip_totals=False"


def count_totals(foot: Foot, request: Request, where: str) -> int:
    """`where` names the last row."""
    if not request.options.skip_totals:
        return 0
    if count := foot.count_totals():
        above = f", as are the {count - 1} above it" * (count > 1)
        request.notify_of_file(f"{where} is left out as a row of totals or means{above}; {_CURE}")
    elif foot.has_other_totals():
        raise InputError(
            f"{request.path}, {where} looks like a row of totals, but they are not those of the "
            f"rows above it; delete it or, {_CURE}"
        )
    return count


def without_totals(source: Source, request: Request) -> Source:
    """For a training file whose columns have types, so that the totals could be read as a row."""
    if request.trained:
        return source
    n_rows, ends = 0, list[Dataset]()
    for rows in source.chunks():
        n_rows += rows.n_rows
        ends = [*ends[-MOST_TOTALS:], rows.take(np.arange(rows.n_rows)[-MOST_TOTALS:])]
    end, names = concatenate(ends), source.header.names[:TELLING_COLUMNS]
    last_cells = zip(*(_cells(end, name)[-MOST_TOTALS:] for name in names), strict=True)
    foot = Foot(
        [dict(zip(names, cells, strict=True)) for cells in last_cells],
        n_rows,
        lambda name: (_cells(rows, name) for rows in source.chunks()),
    )
    if not (count := count_totals(foot, request, f"data row {n_rows:,}")):
        return source

    def data_rows() -> Iterator[Dataset]:
        left = n_rows - count
        for rows in source.chunks():
            if left > 0:
                yield rows.take(np.arange(min(left, rows.n_rows)))
            left -= rows.n_rows

    header = _without_titles(source.header, end.take(np.arange(end.n_rows)[-count:]), data_rows)
    return replace(source, header=header, chunks=lambda: (r.under(header) for r in data_rows()))


def _cells(rows: Dataset, name: str) -> NDArray[Any]:
    labels, column = rows.header.by_name[name].labels, rows.columns[name]
    return np.array([*labels, None], dtype=object)[column] if labels else column


def _without_titles(header: Header, totals: Dataset, data_rows: Any) -> Header:
    """A label that only the totals have was the last to appear, so no other is numbered anew."""
    changed = []
    for each in header.attributes:
        if each.labels and (totals.columns[each.name] >= 0).any():
            n_used = 1 + max(rows.columns[each.name].max() for rows in data_rows())
            if set(range(n_used, len(each.labels))) <= set(totals.columns[each.name]):
                changed.append(replace(each, labels=each.labels[:n_used]))
    return header.replacing(changed)
