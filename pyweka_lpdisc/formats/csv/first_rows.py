"""What the first rows of a file say about its separator and its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pyweka_lpdisc.formats.csv.numbers import is_missing_number, resembles_number

# In a wide table, so many columns are enough to tell a header from data.
_TELLING_COLUMNS = 200
_QUOTED = re.compile(r'(?<![^,;\t\n ])"(?:[^"]|"")*+"')


@dataclass(frozen=True)
class Row:
    line: int
    last_line: int
    cells: list[str]
    is_comment: bool
    follows_gap: bool

    @property
    def span(self) -> int:
        return next((at for at in range(len(self.cells), 1, -1) if self.cells[at - 1]), 1)


def find_delimiter(text: str) -> str:
    """The mark that splits most lines alike. Of several, the one that splits the header too."""
    unpadded = re.sub(r"(?<=[,;]) *\t+", "", _QUOTED.sub("x", text))
    lines = [line for line in unpadded.split("\n") if line.strip(",;\t ")]
    later = lines[len(lines) // 2 :]
    fits = {}
    for mark in "\t;,":  # commas come last on a tie, because they may be decimal marks
        if any(mark in line.strip(mark + " ") for line in lines):
            usual, times = Counter(line.count(mark) for line in later).most_common(1)[0]
            if usual and 2 * times > len(later):
                fits[mark] = [line.count(mark) == usual for line in lines]
    if not fits:
        return max(",;\t", key=lambda mark: sum(mark in line for line in later))
    agreed = [all(row) for row in zip(*fits.values(), strict=True)]
    # The body starts with the first two lines in a row that every candidate splits as usual.
    body = next((at for at, pair in enumerate(pairwise(agreed)) if all(pair)), len(lines) - 1)
    return max(fits, key=lambda mark: (body > 0 and fits[mark][body - 1], sum(fits[mark][body:])))


def find_first_row(rows: list[Row]) -> Row:
    """Without a header a sparse row is still data, so only comments and lone cells are skipped."""
    width = _commonest_width(rows)
    return next(
        (row for row in rows if not row.is_comment and len(row.cells) >= min(2, width)), rows[0]
    )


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


def looks_like_data(header: Row, below: list[Row]) -> bool:
    cells = dict(enumerate(header.cells))
    if numeric := [cells.get(at, "") for at in _numeric_columns(below)]:
        known = [cell for cell in numeric if not is_missing_number(cell)]
        return any(numeric) and 2 * sum(map(resembles_number, known)) >= len(known)
    recurring = {
        at for row in below for at, cell in enumerate(row.cells) if cell and cell == cells.get(at)
    }
    return 2 * len(recurring) >= len(cells)


def _commonest_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]
