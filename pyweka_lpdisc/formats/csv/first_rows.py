"""What the first rows of a file say about its separator and its header."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pyweka_lpdisc.data.numbers import is_missing_number, resembles_number
from pyweka_lpdisc.data.text_numbers import loosely

# In a wide table, so many columns are enough to tell a header from data.
_TELLING_COLUMNS = 200
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Row:
    line: int
    last_line: int
    cells: list[str]
    is_comment: bool
    follows_gap: bool
    is_quoted: bool
    """Whether its first cell is."""

    @property
    def span(self) -> int:
        return next((at for at in range(len(self.cells), 1, -1) if self.cells[at - 1]), 1)


def find_first_row(rows: list[Row]) -> Row:
    """Without a header a sparse row is still data, so only comments and lone cells are skipped."""
    width = _commonest_width(rows)
    return next(
        (row for row in rows if not row.is_comment and len(row.cells) >= min(2, width)), rows[0]
    )


def find_header_of_named_rows(rows: list[Row], delimiter: str) -> Row | None:
    """R writes a name before each row, and none for that column in the header."""
    width = len(rows[-1].cells)
    at = next((at for at in reversed(range(len(rows))) if len(rows[at].cells) != width), 0)
    header, body = rows[at], rows[at + 1 :]
    names = [row.cells[0] for row in body]
    # Between commas and without quotes, a cell too many is likelier a decimal comma.
    is_like_r = all(row.is_quoted for row in (header, *body)) or (
        delimiter != "," and _are_row_names(names)
    )
    fits = len(header.cells) == header.span == width - 1 and any(row.cells[-1] for row in body)
    is_first = at == 0 or header.follows_gap or rows[at - 1].span < width - 1
    return header if is_like_r and fits and is_first and len(set(names)) == len(names) else None


def _are_row_names(cells: list[str]) -> bool:
    """Words, or the numbers of all the rows from the first."""
    counting = [str(number + 1) for number in range(len(cells))]
    return cells == counting or (len(cells) > 1 and not any(map(resembles_number, cells)))


def find_header(rows: list[Row]) -> Row:
    """The first row that fills most columns, in the last paragraph above the numbers."""
    body = rows[len(rows) // 2 :]
    width = _commonest_width(body)
    span = max(row.span for row in body if len(row.cells) == width)
    used = len({at for row in body for at, cell in enumerate(row.cells[:span]) if cell})
    numeric = _numeric_columns(body)

    def is_full(row: Row) -> bool:
        return len(row.cells) >= span and 2 * sum(map(bool, row.cells)) > used

    def has_numbers(row: Row) -> bool:
        return any(resembles_number(row.cells[at]) for at in numeric if at < len(row.cells))

    def has_words(row: Row) -> bool:
        cells = [row.cells[at] for at in numeric if at < len(row.cells)]
        return not all(resembles_number(cell) or is_missing_number(cell) for cell in cells)

    start = next((at for at, row in enumerate(rows) if is_full(row) and has_numbers(row)), 0)
    above = [row for row in rows[:start] if is_full(row) and has_words(row)]
    if named := [row for row in above if not row.is_comment]:
        return next((row for row in reversed(named) if row.follows_gap), named[0])
    if start and not has_words(rows[start]):
        # A header in a comment, or one that is too short, which is then reported as such.
        nearest = rows[start - 1]
        if nearest in above or (sum(map(bool, nearest.cells)) > 1 and not nearest.is_comment):
            return nearest
    return next((row for row in rows if is_full(row) and not row.is_comment), rows[0])


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in rows:
        for at, cell in enumerate(row.cells[:_TELLING_COLUMNS]):
            if not is_missing_number(cell):
                votes[at] += 1 if resembles_number(cell) else -1
    return [at for at, vote in votes.items() if vote > 0]


def is_header(first: Row, below: list[Row]) -> bool | None:
    """Whether the row names the columns or is data. None if it could be either."""
    cells = dict(enumerate(first.cells[:_TELLING_COLUMNS]))
    columns = {at: [row.cells[at] for row in below if at < len(row.cells)] for at in cells}
    numeric = [at for at in _numeric_columns(below) if at in cells]
    numbers = [at for at in numeric if resembles_number(cells[at])]
    words = [at for at in cells if at not in numeric and not is_missing_number(cells[at])]
    n_recurring = sum(cells[at] in columns[at] for at in words)
    if not numeric:
        if not n_recurring or 2 * n_recurring < len(words):
            return True
        return False if 4 * n_recurring >= 3 * len(words) else None
    n_names = sum(at not in numbers and not is_missing_number(cells[at]) for at in numeric)
    if n_recurring and not n_names:
        return False
    if len(numbers) < max(n_names, 1):
        return True
    has_name = n_names or any(2 * len(set(columns[at])) <= len(columns[at]) for at in words)
    if n_recurring:
        return None
    return _are_names([(cells[at], columns[at]) for at in numbers], bool(has_name))


def _are_names(numbers: list[tuple[str, list[str]]], has_name: bool) -> bool | None:
    """Years, doses and wavelengths make names, and pandas numbers its columns from 0.

    Each number comes with its column. `has_name` says whether a word in their row looks like one.
    """
    values = [loosely(cell) for cell, _ in numbers]
    steps = {later - earlier for earlier, later in pairwise(values)}
    is_series = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    n_strangers = sum(_is_out_of_place(cell, column) for cell, column in numbers)
    if is_series and 2 * n_strangers >= len(numbers):
        return True
    counts_years = steps == {1} and values[0] in _YEARS
    counts_columns = steps == {1} and values[0] == 0 and len(values) > 3
    if counts_columns or (counts_years and has_name):
        return True
    return None if has_name or (is_series and len(values) > 3) else False


def _is_out_of_place(cell: str, column: list[str]) -> bool:
    """Whether a number is far from those below it, or is whole among fractions."""
    value, others = loosely(cell), [each for each in map(loosely, column) if not math.isnan(each)]
    if len(others) < 3:
        return False
    low, high = min(others), max(others)
    is_only_whole = len(others) >= 10 and cell.isdecimal() and not any(map(str.isdecimal, column))
    return is_only_whole or not low - 3 * (high - low) <= value <= high + 3 * (high - low)


def _commonest_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]
