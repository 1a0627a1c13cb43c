"""One pass over a file: its column names, then the rows below them."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, repeat

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.csv.first_rows import (
    Row,
    find_delimiter,
    find_first_row,
    find_header,
    looks_like_data,
)
from pyweka_lpdisc.formats.csv.records import Block, Splitter, in_blocks, join
from pyweka_lpdisc.formats.csv.spreadsheet import unguard
from pyweka_lpdisc.formats.files import FilePath, Lines, numbered_lines
from pyweka_lpdisc.formats.options import ReadOptions
from pyweka_lpdisc.table.header import require_distinct

_SAMPLE_ROWS = 200
_FEWEST_ROWS = 20
# The first block is also read as text, to learn how the file spells its numbers.
_FIRST_BLOCK_ROWS = 1_000
_FIRST_BLOCK_CELLS = 50_000
_BLOCK_CELLS = 1_000_000
_SEP_LINE = re.compile(r'"?sep=([\t -!#-~])"?[,;\t ]*\n?', re.IGNORECASE)
_SUMMARY_ROW = re.compile(r"\W*(?:(?:grand |sub)?totals?|sum|average|mean)\W*", re.IGNORECASE)


class Layout:
    def __init__(self, path: FilePath, options: ReadOptions) -> None:
        self._path = path
        self.notices: list[str] = []
        lines = dropwhile(lambda each: each[1].isspace(), numbered_lines(path, options.encoding))
        head = list(islice(lines, _SAMPLE_ROWS))
        declared = head and _SEP_LINE.fullmatch(head[0][1])
        head = head[1:] if declared else head
        text = "".join(line for _, line in head)
        self.delimiter = options.separator or (declared[1] if declared else find_delimiter(text))
        self._splitter = Splitter(self.delimiter)
        records = self._splitter.records(path, chain(head, lines))
        sample = list(islice(records, _SAMPLE_ROWS))
        rows = self._filled_rows(sample)
        if not rows:
            raise InputError(f"{path} is empty: it has no data rows")
        first = find_header(rows) if options.header else find_first_row(rows)
        if first is not rows[0]:
            self.notices.append(f"{path}: the text above line {first.line} is skipped as a title")
        self._name_columns(first, rows, options.header)
        start = first.line + options.header
        self._records = dropwhile(lambda record: record[0] < start, chain(sample, records))

    def blocks(self, rows_at_once: int | None) -> Iterator[Block]:
        size = rows_at_once or max(_FEWEST_ROWS, _BLOCK_CELLS // len(self.names))
        first = min(_FIRST_BLOCK_ROWS, max(_FEWEST_ROWS, _FIRST_BLOCK_CELLS // len(self.names)))
        sizes = chain([first], repeat(size))
        return in_blocks(self._data_rows(), self.names, self.delimiter, sizes)

    def _filled_rows(self, sample: list[tuple[int, str]]) -> list[Row]:
        rows: list[Row] = []
        follows_gap, n_cells = False, 0
        for line, record in sample:
            cells = self._splitter.cells(record)
            if any(cells):
                # A row may well start with a name or value such as #, #id or #N/A.
                is_comment = bool(re.match(r"#+ " if len(cells) > 1 else "#", record))
                rows.append(Row(line, cells, is_comment, follows_gap))
            follows_gap, n_cells = not any(cells), n_cells + len(cells)
            if n_cells > _FIRST_BLOCK_CELLS and len(rows) >= _FEWEST_ROWS:
                break
        return rows

    def _name_columns(self, first: Row, rows: list[Row], has_header: bool) -> None:
        below = [row for row in rows if row.line >= first.line]
        width = max(row.span for row in below if len(row.cells) == len(first.cells))
        given = first.cells[: first.span] if has_header else [""] * width
        self.names = [unguard(name) or f"column{at}" for at, name in enumerate(given, start=1)]
        self.unnamed = [name for name, cell in zip(self.names, given, strict=True) if not cell]
        self._first_line = first.line
        try:
            require_distinct(self.names, "column name")
        except InputError as error:
            cure = ", or pass --no-header (header=False) if this line is data"
            raise InputError(f"{self._path}, line {first.line}: {error}{cure}") from None
        if not has_header:
            self.unnamed = []
        elif looks_like_data(first, below[1:]):
            self.notices.append(
                f"{self._path}, line {first.line} is taken as the header but looks like data; "
                "if it is, pass --no-header (header=False)"
            )

    def _data_rows(self) -> Lines:
        splitter, width = self._splitter, len(self.names)
        delimiter, filler = self.delimiter, splitter.filler
        empty_lines, last = [], None
        for number, record in self._records:
            if not record.strip(filler) and not any(splitter.cells(record)):
                if delimiter in record or width == 1:
                    empty_lines.append(number)
                continue
            found = splitter.width(record) if '"' in record else record.count(delimiter) + 1
            last = number, record if found == width else self._trimmed(number, record)
            yield last
        if last is None:
            raise InputError(f"{self._path} has no data rows below line {self._first_line}")
        if empty_lines:
            self.notices.append(
                f"{self._path}: rows without any value are skipped ({len(empty_lines):,}, the "
                f"first on line {empty_lines[0]})"
            )
        if _SUMMARY_ROW.fullmatch(splitter.cells(last[1])[0]):
            self.notices.append(
                f"{self._path}, line {last[0]} is read as data but looks like a row of totals; "
                "if it is, delete it"
            )

    def _trimmed(self, number: int, record: str) -> str:
        """The row without its trailing separators, if those are all that it has too many of."""
        cells, width = self._splitter.cells(record), len(self.names)
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"{self._path}, line {number}: {len(cells)} cells, but line {self._first_line} has "
                f"{width} columns; give each row a cell per column and quote text that holds "
                f"{self.delimiter!r}, or name the separator with --delimiter (delimiter=)"
            )
        return join(cells[:width], self.delimiter)
