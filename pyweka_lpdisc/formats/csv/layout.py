"""Where a file's table starts and how its cells are separated, found once from a sample."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.formats.csv.first_rows import (
    Row,
    find_delimiter,
    find_first_row,
    find_header,
    looks_like_data,
)
from pyweka_lpdisc.formats.csv.spreadsheet import unguard
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions
from pyweka_lpdisc.limits import MAX_LINE_LENGTH
from pyweka_lpdisc.table.header import require_distinct

_SAMPLE_LINES = 200
_FEWEST_LINES = 20
_SAMPLE_CHARACTERS = 300_000
_SEP_LINE = re.compile(r'"?sep=([\t -!#-~])"?[,;\t ]*\n?', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    path: FilePath
    delimiter: str
    names: list[str]
    unnamed: list[str]
    first_line: int
    lines_above_data: int


def find_layout(
    path: FilePath, lines: Iterator[str], options: ReadOptions
) -> tuple[Layout, Iterator[str]]:
    """The layout, and the lines from the first row of data on."""
    skipped, sample = _sample(lines)
    if declared := sample and _SEP_LINE.fullmatch(sample[0]):
        skipped, sample = skipped + 1, sample[1:]
    delimiter = options.separator or (declared[1] if declared else find_delimiter("".join(sample)))
    rows = list(_filled_rows(sample, delimiter, skipped))
    if not rows:
        raise InputError(f"{path} is empty: it has no data rows")
    first = find_header(rows) if options.header else find_first_row(rows)
    if first is not rows[0]:
        notify(f"{path}: the text above line {first.line} is skipped as a title")
    below = [row for row in rows if row.line >= first.line]
    width = max(row.span for row in below if len(row.cells) == len(first.cells))
    given = first.cells[: first.span] if options.header else [""] * width
    names = [unguard(name) or f"column{at}" for at, name in enumerate(given, start=1)]
    unnamed = [name for name, cell in zip(names, given, strict=True) if options.header and not cell]
    try:
        require_distinct(names, "column name")
    except InputError as error:
        cure = "or pass header=False if this line is data"
        raise InputError(f"{path}, line {first.line}: {error}, {cure}") from None
    if options.header and looks_like_data(first, below[1:]):
        notify(
            f"{path}, line {first.line} is taken as the header but looks like data; "
            "if it is, pass header=False"
        )
    above = first.last_line if options.header else first.line - 1
    layout = Layout(path, delimiter, names, unnamed, first.line, above)
    return layout, chain(sample[above - skipped :], lines)


def split_rows(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    """Python's csv reader. It refuses space after a closing quote, so that is taken off first."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    mark, space = (
        re.escape(delimiter),
        "[ \t]".replace(delimiter, "") if delimiter.isspace() else "[ \t]",
    )
    padded = re.compile(rf'((?:^|{mark}) *+"(?:[^"]++|"")*+")(?:{space}++(?={mark}|$))?')
    unpadded = (padded.sub(r"\1", x) if '" ' in x or '"\t' in x else x for x in lines)
    return csv.reader(
        unpadded, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict
    )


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


def _filled_rows(sample: list[str], delimiter: str, skipped: int) -> Iterator[Row]:
    reader, done, follows_gap = split_rows(sample, delimiter, strict=False), 0, False
    try:
        for cells in reader:
            if filled := bool("".join(cells).strip()):
                # A row may well start with a name or value such as #, #id or #N/A.
                is_comment = bool(re.match(r"#+ " if len(cells) > 1 else "#", sample[done]))
                lines = skipped + done + 1, skipped + reader.line_num
                yield Row(*lines, [cell.strip() for cell in cells], is_comment, follows_gap)
            done, follows_gap = reader.line_num, not filled
    except csv.Error:  # an endless quote, which is reported with its line when the rows are read
        return
