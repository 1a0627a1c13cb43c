"""Rows at the foot of a table that only sum up the others."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.table.header import unused_name
from pyweka_lpdisc.table.identifiers import names_rows
from pyweka_lpdisc.table.text_numbers import is_missing_number, loosely
from pyweka_lpdisc.text import number_text

MOST_TOTALS = 3
# In a wide table, so many columns tell totals from data.
TELLING_COLUMNS = 30
_FIRST_ROWS = 200
_TOTAL = re.compile(r"\W*(?:grand |sub)?(?:totals?|sums?)\b", re.IGNORECASE)
_MEAN = re.compile(r"\W*(?:averages?|avg|means?)\W*$", re.IGNORECASE)

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Foot:
    """A table's last rows, and a way to read any of its columns in parts."""

    rows: Sequence[Row]
    n_rows: int
    read: Callable[[str], Iterable[Values]]
    decimal: str = "."

    def count_totals(self) -> int:
        """How many of the last rows are sums or means of the others."""
        n_titled = 0
        while n_titled < len(self.rows) and self._title(self.rows[-n_titled - 1]):
            n_titled += 1
        for count in range(min(max(n_titled, 1), self.n_rows - 2), 0, -1):
            if all(self._sums_up(row, self.n_rows - count) for row in self.rows[-count:]):
                return count
        return 0

    def has_other_totals(self) -> bool:
        """Whether the last row is called a total, and tops all the others in every number."""
        last = self.rows[-1]
        n_above = self.n_rows - 1
        title = self._title(last)
        numbers = self._numbers(last)
        if not title or not _TOTAL.match(last[title]) or not numbers or n_above < 2:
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
        n_sums = n_means = 0
        numbers = self._numbers(row)
        for name, value in numbers.items():
            total, n_known, _ = self._sum(name, n_above)
            is_sum = _rounds_to(total, value)
            n_sums += is_sum and value != 0
            n_means += _rounds_to(total / max(n_known, 1), value) and not (is_sum and value)
        # Beside other labels, a word such as Average is likelier a grade.
        if _MEAN.match(row[title]):
            return 0 < n_means == len(numbers) and len(self._texts(row)) == 1
        return n_sums > 0 and 2 * (n_sums + n_means) >= len(numbers)

    def _is_bare_sum(self, row: Row, n_above: int) -> bool:
        """Without a title, every number must be a sum, and no label may be that of another row."""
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
        has_gap = any(map(_is_empty, row.values()))
        if n_telling < (1 if has_gap and not texts else 2):
            return False
        return not any(self._occurs_above(name, text, n_above) for name, text in texts.items())

    def _sum(self, name: str, n_above: int, stop_above: float = math.inf) -> tuple[float, int, int]:
        """The sum, and the number of values that are known, and that are not zero."""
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
        return loosely(cell if isinstance(cell, str) else str(cell), self.decimal)

    def _numbers(self, row: Row) -> dict[str, float]:
        """The numbering of the rows may well go on through the totals."""
        numbers = {name: self._number(cell) for name, cell in row.items() if not names_rows(name)}
        return {name: value for name, value in numbers.items() if math.isfinite(value)}

    def _texts(self, row: Row) -> dict[str, str]:
        filled = {name: cell for name, cell in row.items() if not _is_empty(cell)}
        return {name: str(cell) for name, cell in filled.items() if math.isnan(self._number(cell))}

    def _title(self, row: Row) -> str | None:
        """The column in which the row is called a total or a mean."""
        texts = {name: cell for name, cell in row.items() if isinstance(cell, str)}
        return next(
            (name for name, text in texts.items() if _TOTAL.match(text) or _MEAN.match(text)), None
        )


def _is_empty(cell: object) -> bool:
    if isinstance(cell, str):
        return is_missing_number(cell.strip())
    return pd.isna(cell) is True


def _rounds_to(exact: float, shown: float) -> bool:
    """A sheet adds up the unrounded values, and shows both them and their sum rounded."""
    decimals = len(number_text(shown).partition(".")[2])
    return abs(exact - shown) < max(0.501 * 10.0**-decimals, 1e-3 * abs(exact))


def foot_of(table: pd.DataFrame, target: pd.Series) -> Foot:
    """The index counts as a column, since pandas puts the title of a row there."""
    names = table.columns[:TELLING_COLUMNS].tolist()
    beside: dict[str, Any] = {unused_name("target", names): target.array}
    if table.index.dtype.kind == "O" and table.index.nlevels == 1:
        beside[unused_name("row id", names)] = table.index
    rows = [
        dict(zip(names, table.iloc[at], strict=False))
        | {name: column[at] for name, column in beside.items()}
        for at in range(len(table))[-MOST_TOTALS:]
    ]

    def read(name: str) -> list[Values]:
        return [np.asarray(beside[name] if name in beside else table[name])]

    return Foot(rows, len(table), read)
