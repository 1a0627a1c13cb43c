"""Where a file's table starts, and whether it has a header, found once from its first rows."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.files.csv.dialect import Dialect, find_dialect
from pyweka_lpdisc.files.csv.writer import marked_cells, unguard
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import ReadOptions
from pyweka_lpdisc.table.header import FIRST_UNNAMED, Header, distinct_names
from pyweka_lpdisc.table.text_numbers import (
    LITERAL,
    is_missing_number,
    number_or_nan,
    resembles_number,
)
from pyweka_lpdisc.text import listing

_SAMPLE_LINES = 200
_FEWEST_LINES = 20
_SAMPLE_CHARACTERS = 300_000
_SEP_LINE = re.compile(r'"?sep=([\t -!#-~])"?[,;\t ]*\n?', re.IGNORECASE)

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


@dataclass(frozen=True)
class Layout:
    path: FilePath
    dialect: Dialect
    names: list[str]
    unnamed: list[str]
    first_line: int
    lines_above_data: int
    has_row_names: bool
    quotes_labels: bool
    """Whether every label is in quotes, so that NA without them is missing."""
    is_marked: bool = False
    """Whether the header shows that we wrote these rows in bins that have seen their classes."""
    keeps_empty_rows: bool = False
    """For a later batch, whose output must line up with it row by row."""

    @property
    def delimiter(self) -> str:
        return self.dialect.delimiter


def find_layout(
    path: FilePath, lines: Iterator[str], options: ReadOptions, trained: Header | None
) -> tuple[Layout, Iterator[str]]:
    """Return the layout, and the lines from the first row of data on.

    A row that names all the attributes of `trained` is the header, whatever it looks like.
    """
    known_names = [attribute.name for attribute in trained.features] if trained else []
    skipped, sample = _sample(lines)
    declared = sample and _SEP_LINE.fullmatch(sample[0])
    if declared:
        skipped = skipped + 1
        sample = sample[1:]
    delimiter = options.separator or (declared[1] if declared else None)
    if not delimiter and sample and sample[0].strip() in known_names:
        delimiter = ","  # The file has one column, whose cells may hold spaces.
    dialect = Dialect(delimiter) if delimiter else find_dialect("".join(sample))
    rows = list(_filled_rows(sample, dialect, skipped))
    if not rows:
        raise InputError(f"{path} is empty: it has no data rows")
    was_kept = trained is not None and FIRST_UNNAMED in trained.by_name
    short = None if options.header is False else find_short_header(rows, dialect, was_kept)
    has_row_names = short is not None and not was_kept and _start_differently(rows, short)
    header = None if options.header is False else short or find_header(rows)
    if header and options.header is None and not short:
        header = _unless_data(path, header, rows, known_names)
    first = header or find_first_row(rows)
    if has_row_names:
        notify(f"{path}: the header is a cell short, as R writes it, so the row names are left out")
    if first is not rows[0]:
        notify(f"{path}: the text above line {first.line} is skipped as a title")
    below = [row for row in rows if row.line >= first.line]
    width = max(row.span for row in below if len(row.cells) == len(first.cells))
    titles = first.cells[: first.span] if header else [""] * width
    if short and not has_row_names:
        titles.insert(0, "")
    names = [
        unguard(name).strip(LITERAL) or f"column{at}" for at, name in enumerate(titles, start=1)
    ]
    unnamed = [name for name, cell in zip(names, titles, strict=True) if header and not cell]
    renamed = sorted(set(distinct_names(names)).difference(names))
    if renamed:
        notify(
            f"{path}, line {first.line}: columns that repeat a name are called {listing(renamed)}"
        )
        names = distinct_names(names)
    above = first.last_line if header else first.line - 1
    top = "".join(sample[first.line - 1 - skipped : above - skipped])
    body = sample[above - skipped :]
    marked = marked_cells(names) if '"' in top else None
    is_marked = marked is not None and top.rstrip("\n") == dialect.delimiter.join(marked)
    quotes_labels = dialect.quotes_labels("" if is_marked else top, "".join(body))
    layout = Layout(
        path, dialect, names, unnamed, first.line, above, has_row_names, quotes_labels, is_marked
    )
    return layout, chain(body, lines)


def _unless_data(
    path: FilePath, header: Row, rows: list[Row], known_names: Collection[str]
) -> Row | None:
    if known_names and set(known_names) <= set(header.cells):
        return header
    verdict = is_header(header, [row for row in rows if row.line > header.line])
    if verdict is None:
        raise InputError(
            f"{path}, line {header.line} may be the header, but looks like data; pass "
            "header=True if it names the columns, or header=False if it is data"
        )
    if not verdict:
        notify(
            f"{path}, line {header.line} looks like data, and is read as such, so the columns are "
            "column1, column2 and so on; if it is the header, pass header=True"
        )
    return header if verdict else None


def _sample(lines: Iterator[str]) -> tuple[int, list[str]]:
    """Return the number of blank lines at the top, and a bounded number of those that follow."""
    blank = 0
    sample = []
    length = 0
    for line in lines:
        if not line.isspace():
            sample = [line]
            break
        blank += 1
    for line in islice(lines, _SAMPLE_LINES - 1):
        sample.append(line)
        length += len(line)
        if length > _SAMPLE_CHARACTERS and len(sample) >= _FEWEST_LINES:
            break
    return blank, sample


def _filled_rows(sample: list[str], dialect: Dialect, skipped: int) -> Iterator[Row]:
    done = 0
    follows_gap = False
    try:
        for read, cells in dialect.rows(sample):
            filled = bool("".join(cells).strip())
            if filled:
                # A row may well start with a name or value such as #, #id or #N/A.
                is_comment = bool(re.match(r"#+ " if len(cells) > 1 else "#", sample[done]))
                texts = [cell.strip() for cell in cells]
                is_quoted = sample[done].startswith('"')
                yield Row(
                    skipped + done + 1, skipped + read, texts, is_comment, follows_gap, is_quoted
                )
            done = read
            follows_gap = not filled
    except csv.Error:  # An endless quote is reported later, with its line, when the rows are read.
        return


def find_first_row(rows: list[Row]) -> Row:
    """Return the first row of data in a file without a header.

    Without a header a sparse row is still data, so only comments and lone cells are skipped.
    """
    width = _commonest_width(rows)
    return next(
        (row for row in rows if not row.is_comment and len(row.cells) >= min(2, width)), rows[0]
    )


def find_short_header(rows: list[Row], dialect: Dialect, is_expected: bool) -> Row | None:
    """Return a header that has no cell for the first column, as R writes it above row names."""
    width = len(rows[-1].cells)
    at = next((at for at in reversed(range(len(rows))) if len(rows[at].cells) != width), 0)
    header = rows[at]
    body = rows[at + 1 :]
    fits = len(header.cells) == header.span == width - 1 and any(row.cells[-1] for row in body)
    is_first = at == 0 or header.follows_gap or rows[at - 1].span < width - 1
    if not fits or not is_first:
        return None
    if is_expected or all(row.is_quoted for row in (header, *body)):
        return header
    firsts = [row.cells[0] for row in body]
    are_words = len(firsts) > 1 and not any(map(resembles_number, firsts))
    if dialect.delimiter == ",":  # R would quote its names, so this is likelier a decimal comma.
        return header if are_words and not _start_differently(rows, header) else None
    return header if are_words or _count_rows(firsts) else None


def _count_rows(cells: list[str]) -> bool:
    """Return whether the cells number their rows, from 0 as in pandas or from 1 as in R."""
    return any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))


def _start_differently(rows: list[Row], header: Row) -> bool:
    """Return whether no two rows below the header have the same first cell."""
    firsts = [row.cells[0] for row in rows if row.line > header.line]
    return len(set(firsts)) == len(firsts)


def find_header(rows: list[Row]) -> Row:
    """Return the first row that fills most columns, in the last paragraph above the numbers."""
    body = rows[len(rows) // 2 :]
    width = _commonest_width(body)
    span = max(row.span for row in body if len(row.cells) == width)
    used = len({at for row in body for at, cell in enumerate(row.cells[:span]) if cell})
    numeric = _numeric_columns(body)

    def is_full(row: Row) -> bool:
        # pandas and R give their index no name.
        is_complete = span > 1 and all(row.cells[1:span])
        return len(row.cells) >= span and (is_complete or 2 * sum(map(bool, row.cells)) > used)

    def has_numbers(row: Row) -> bool:
        return any(resembles_number(row.cells[at]) for at in numeric if at < len(row.cells))

    def has_words(row: Row) -> bool:
        cells = [row.cells[at] for at in numeric if at < len(row.cells)]
        return not all(resembles_number(cell) or is_missing_number(cell) for cell in cells)

    start = next((at for at, row in enumerate(rows) if is_full(row) and has_numbers(row)), 0)
    above = [row for row in rows[:start] if is_full(row) and has_words(row)]
    named = [row for row in above if not row.is_comment]
    if named:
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
    """Return whether the row names the columns, or None if it could as well be data."""
    cells = dict(enumerate(first.cells[:_TELLING_COLUMNS]))
    columns = {at: [row.cells[at] for row in below if at < len(row.cells)] for at in cells}
    if not cells[0] and len(below) > 1 and _count_rows(columns[0]):
        return True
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
    """Return whether these numbers are the names of columns, or None if that is in doubt.

    Years, doses and wavelengths make names, and pandas numbers its columns from 0.

    Each number comes with its column. `has_name` says whether a word in their row looks like one.
    """
    values = [number_or_nan(cell) for cell, _ in numbers]
    steps = {later - earlier for earlier, later in pairwise(values)}
    is_series = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    n_strangers = sum(_is_out_of_place(cell, column) for cell, column in numbers)
    if is_series and 2 * n_strangers >= len(numbers):
        return True
    # A run of years may skip some.
    counts_years = 0 < len(steps) <= 2 and min(steps) == 1 and values[0] in _YEARS
    counts_columns = steps == {1} and values[0] == 0
    is_long = len(values) > 3
    if (counts_columns and is_long) or (counts_years and (is_long or has_name)):
        return True
    if has_name or counts_columns or (is_series and is_long):
        return None
    return False


def _is_out_of_place(cell: str, column: list[str]) -> bool:
    """Return whether a number is far from those below it, or is whole among fractions."""
    value = number_or_nan(cell)
    others = [number for number in map(number_or_nan, column) if not math.isnan(number)]
    if len(others) < 3:
        return False
    low = min(others)
    high = max(others)
    is_only_whole = len(others) >= 10 and cell.isdecimal() and not any(map(str.isdecimal, column))
    return is_only_whole or not low - 3 * (high - low) <= value <= high + 3 * (high - low)


def _commonest_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]
