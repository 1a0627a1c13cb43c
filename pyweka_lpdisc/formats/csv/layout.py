"""Where a file's table starts and how its cells are separated, found once from a sample."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from pyweka_lpdisc.data.header import distinct_names
from pyweka_lpdisc.data.numbers import LITERAL
from pyweka_lpdisc.errors import InputError, listing, notify
from pyweka_lpdisc.formats.csv.dialect import Dialect, find_dialect
from pyweka_lpdisc.formats.csv.first_rows import (
    Row,
    find_first_row,
    find_header,
    find_header_of_named_rows,
    is_header,
)
from pyweka_lpdisc.formats.csv.spreadsheet import unguard
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions

_SAMPLE_LINES = 200
_FEWEST_LINES = 20
_SAMPLE_CHARACTERS = 300_000
_SEP_LINE = re.compile(r'"?sep=([\t -!#-~])"?[,;\t ]*\n?', re.IGNORECASE)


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
    keeps_empty_rows: bool = False
    """For a later batch, whose output must line up with it row by row."""

    @property
    def delimiter(self) -> str:
        return self.dialect.delimiter


def find_layout(
    path: FilePath, lines: Iterator[str], options: ReadOptions, known_names: Collection[str] = ()
) -> tuple[Layout, Iterator[str]]:
    """The layout, and the lines from the first row of data on.

    A row that has all the `known_names` is the header, whatever it looks like.
    """
    skipped, sample = _sample(lines)
    if declared := sample and _SEP_LINE.fullmatch(sample[0]):
        skipped, sample = skipped + 1, sample[1:]
    delimiter = options.separator or (declared[1] if declared else None)
    if not delimiter and sample and sample[0].strip() in known_names:
        delimiter = ","  # it has one column, whose cells may hold spaces
    dialect = Dialect(delimiter) if delimiter else find_dialect("".join(sample))
    rows = list(_filled_rows(sample, dialect, skipped))
    if not rows:
        raise InputError(f"{path} is empty: it has no data rows")
    short = None if options.header is False else find_header_of_named_rows(rows, dialect.delimiter)
    header = None if options.header is False else short or find_header(rows)
    if header and options.header is None and not short:
        header = _unless_data(path, header, rows, known_names)
    first = header or find_first_row(rows)
    if short:
        notify(f"{path}: the header is a cell short, as R writes it, so the row names are left out")
    if first is not rows[0]:
        notify(f"{path}: the text above line {first.line} is skipped as a title")
    below = [row for row in rows if row.line >= first.line]
    width = max(row.span for row in below if len(row.cells) == len(first.cells))
    given = first.cells[: first.span] if header else [""] * width
    names = [
        unguard(name).strip(LITERAL) or f"column{at}" for at, name in enumerate(given, start=1)
    ]
    unnamed = [name for name, cell in zip(names, given, strict=True) if header and not cell]
    if renamed := sorted(set(distinct_names(names)).difference(names)):
        notify(
            f"{path}, line {first.line}: columns that repeat a name are called {listing(renamed)}"
        )
        names = distinct_names(names)
    above = first.last_line if header else first.line - 1
    top, body = sample[first.line - 1 - skipped : above - skipped], sample[above - skipped :]
    quotes_labels = dialect.quotes_labels("".join(top), "".join(body))
    layout = Layout(path, dialect, names, unnamed, first.line, above, bool(short), quotes_labels)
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
    """The number of blank lines at the top, and a bounded number of those that follow."""
    blank, sample, length = 0, [], 0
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
    done, follows_gap = 0, False
    try:
        for read, cells in dialect.rows(sample):
            if filled := bool("".join(cells).strip()):
                # A row may well start with a name or value such as #, #id or #N/A.
                is_comment = bool(re.match(r"#+ " if len(cells) > 1 else "#", sample[done]))
                texts, is_quoted = [cell.strip() for cell in cells], sample[done].startswith('"')
                yield Row(
                    skipped + done + 1, skipped + read, texts, is_comment, follows_gap, is_quoted
                )
            done, follows_gap = read, not filled
    except csv.Error:  # an endless quote, which is reported with its line when the rows are read
        return
