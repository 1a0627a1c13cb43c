"""Rows at the foot of a file that only sum up the others."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.identifiers import names_rows
from pyweka_lpdisc.table.text_numbers import is_missing_number, number_or_nan
from pyweka_lpdisc.text import number_text

MOST_TOTALS = 3
# In a wide table, so many columns tell totals from data.
TELLING_COLUMNS = 30
_FIRST_ROWS = 200
_TITLE = re.compile(r"\W*(?:(?:grand |sub)?(?:total|sum)|average|avg|mean)s?\W*", re.IGNORECASE)
_CURE = "if it is data, pass skip_totals=False"

Row = Mapping[str, Any]


@dataclass(frozen=True)
class LastRows:
    """A table's last rows, and a way to read any of its columns in parts."""

    rows: Sequence[Row]
    n_rows: int
    read: Callable[[str], Iterable[Values]]
    decimal: str = "."

    def count_totals(self) -> int:
        """Return how many of the last rows are sums or means of the others."""
        n_titled = 0
        while n_titled < len(self.rows) and self._title(self.rows[-n_titled - 1]):
            n_titled += 1
        for count in range(min(max(n_titled, 1), self.n_rows - 2), 0, -1):
            if all(self._sums_up(row, self.n_rows - count) for row in self.rows[-count:]):
                return count
        return 0

    def has_other_totals(self) -> bool:
        """Return whether the last row is called a total, and tops all others in each number."""
        last = self.rows[-1]
        n_above = self.n_rows - 1
        title = self._title(last)
        numbers = self._numbers(last)
        if not title or not numbers or n_above < 2:
            return False
        return not self._occurs_above(title, last[title], n_above) and not any(
            (part >= value).any()
            for name, value in numbers.items()
            for part in self._numbers_above(name, n_above)
        )

    def _sums_up(self, row: Row, n_above: int) -> bool:
        title = self._title(row)
        if not title:
            return self._is_bare_sum(row, n_above)
        if self._occurs_above(title, row[title], n_above):
            return False
        numbers = self._numbers(row)
        n_sums = n_means = 0
        for name, value in numbers.items():
            total, n_known, _ = self._sum(name, n_above)
            is_sum = value != 0 and _rounds_to(total, value)
            n_sums += is_sum
            n_means += not is_sum and _rounds_to(total / max(n_known, 1), value)
        if n_sums:
            return 2 * (n_sums + n_means) >= len(numbers)
        # An ordinary row may lie at the means, but it would have other labels than its title.
        return 0 < n_means == len(numbers) and len(self._texts(row)) == 1

    def _is_bare_sum(self, row: Row, n_above: int) -> bool:
        """Return whether every number is a sum, and no label is that of another row."""
        numbers = self._numbers(row)
        texts = self._texts(row)
        n_telling = 0
        for name, text in texts.items():  # This settles most tables without a pass over them.
            if self._occurs_above(name, text, min(n_above, _FIRST_ROWS)):
                return False
        for name, value in numbers.items():
            total, _, n_terms = self._sum(name, n_above, stop_above=value)
            if not math.isclose(total, value, rel_tol=1e-6, abs_tol=1e-300):
                return False
            n_telling += n_terms > 2
        # One sum may be chance, unless the row also lacks a value, as a row of totals does.
        if n_telling < (1 if any(map(_is_empty, row.values())) else 2):
            return False
        return not any(self._occurs_above(name, text, n_above) for name, text in texts.items())

    def _sum(self, name: str, n_above: int, stop_above: float = math.inf) -> tuple[float, int, int]:
        """Return the sum, and the number of values that are known, and that are not zero."""
        total = 0.0
        n_known = 0
        n_terms = 0
        has_negative = False
        for part in self._numbers_above(name, n_above):
            known = part[np.isfinite(part)]
            with np.errstate(over="ignore", invalid="ignore"):
                total += float(known.sum())
            n_known += len(known)
            n_terms += int(np.count_nonzero(known))
            has_negative |= bool((known < 0).any())
            if total > 2 * abs(stop_above) and not has_negative:  # An ordinary file stops here.
                break
        return total, n_known, n_terms

    def _above(self, name: str, n_above: int) -> Iterator[Values]:
        for part in self.read(name):
            yield part[:n_above]
            n_above = n_above - len(part)
            if n_above <= 0:
                return

    def _numbers_above(self, name: str, n_above: int) -> Iterator[Floats]:
        for part in self._above(name, n_above):
            if part.dtype.kind in "iuf":
                yield part.astype(np.float64, copy=False)
            else:
                codes, cells = pd.factorize(part.astype(str))
                yield np.array(list(map(self._number, cells)))[codes]

    def _occurs_above(self, name: str, text: str, n_above: int) -> bool:
        cells = (cell for part in self._above(name, n_above) for cell in part)
        return any(str(cell).strip() == text.strip() for cell in cells)

    def _number(self, cell: object) -> float:
        return number_or_nan(cell if isinstance(cell, str) else str(cell), self.decimal)

    def _numbers(self, row: Row) -> dict[str, float]:
        """Return the row's numbers by column, without one that only numbers the row.

        The numbering of the rows may well go on through the totals.
        """
        numbers = {name: self._number(cell) for name, cell in row.items() if not names_rows(name)}
        return {name: value for name, value in numbers.items() if math.isfinite(value)}

    def _texts(self, row: Row) -> dict[str, str]:
        filled = {name: cell for name, cell in row.items() if not _is_empty(cell)}
        return {name: str(cell) for name, cell in filled.items() if math.isnan(self._number(cell))}

    def _title(self, row: Row) -> str | None:
        """Return the column whose cell is only a word such as Total or Mean."""
        texts = {name: cell for name, cell in row.items() if isinstance(cell, str)}
        return next((name for name, text in texts.items() if _TITLE.fullmatch(text)), None)


def _is_empty(cell: object) -> bool:
    if isinstance(cell, str):
        return is_missing_number(cell.strip())
    return pd.isna(cell) is True


def _rounds_to(exact: float, shown: float) -> bool:
    """Return whether the figure that is shown could be this sum.

    A sheet adds up the unrounded values, and shows both them and their sum rounded.
    """
    decimals = len(number_text(shown).partition(".")[2])
    return abs(exact - shown) < max(0.501 * 10.0**-decimals, 1e-3 * abs(exact))


def count_totals(last_rows: LastRows, request: Request, where: str) -> int:
    """Return how many last rows to leave out, and say so. `where` names the last row."""
    if not request.options.skip_totals:
        return 0
    count = last_rows.count_totals()
    if count:
        above = f", as are the {count - 1} above it" if count > 1 else ""
        request.notify_of_file(f"{where} is left out as a row of totals or means{above}; {_CURE}")
    elif last_rows.has_other_totals():
        raise InputError(
            f"{request.path}, {where} looks like a row of totals, but they are not those of the "
            f"rows above it; delete it or, {_CURE}"
        )
    return count


def without_totals(source: Source, request: Request) -> Source:
    """Return a source of typed columns without its rows of totals."""
    n_rows = 0
    ends = list[Dataset]()
    for rows in source.chunks():
        n_rows += rows.n_rows
        ends = [*ends[-MOST_TOTALS:], rows.take(np.arange(rows.n_rows)[-MOST_TOTALS:])]
    end = concatenate(ends)
    names = source.header.names[:TELLING_COLUMNS]
    last_cells = zip(*(_cells(end, name)[-MOST_TOTALS:] for name in names), strict=True)
    last_rows = LastRows(
        [dict(zip(names, cells, strict=True)) for cells in last_cells],
        n_rows,
        lambda name: (_cells(rows, name) for rows in source.chunks()),
    )
    count = count_totals(last_rows, request, f"data row {n_rows:,}")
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
    """Return the header without the labels that only the rows of totals have.

    A label that only the totals have was the last to appear, so no other is numbered anew.
    """
    changed = []
    for attribute in header.attributes:
        if attribute.labels and (totals.columns[attribute.name] >= 0).any():
            n_used = 1 + max(rows.columns[attribute.name].max() for rows in data_rows())
            if set(range(n_used, len(attribute.labels))) <= set(totals.columns[attribute.name]):
                changed.append(replace(attribute, labels=attribute.labels[:n_used]))
    return header.replacing(changed)
