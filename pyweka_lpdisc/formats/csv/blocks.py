"""A file's rows in blocks that pandas can parse.

pandas pads a short row without a word and reports no line numbers, so the cells are counted here.
"""

import csv
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from typing import Any

import pandas as pd

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.cells import parse_text
from pyweka_lpdisc.formats.csv.layout import Layout

_FIRST_BLOCK_ROWS = 1_000
_BLOCK_CELLS = 1_000_000
_FEWEST_ROWS = 20


@dataclass(frozen=True)
class Block:
    """Rows that all have a cell for each name, and the line on which each of them starts."""

    layout: Layout
    lines: Sequence[int]
    text: str
    parsed: dict[tuple[str, bool], Any] = field(default_factory=dict)
    """Columns that an earlier pass has parsed, by name and whether they were asked for as text."""

    def as_text(self, columns: Collection[str]) -> pd.DataFrame:
        return self.parse(columns, dtype=object, na_filter=False)

    def parse(self, columns: Collection[str], **options: Any) -> pd.DataFrame:
        if not columns:
            return pd.DataFrame()
        return parse_text(
            self.text,
            sep=self.layout.delimiter,
            names=self.layout.names,
            usecols=list(columns),
            nrows=len(self.lines),  # the text may go on into a row of totals
            skipinitialspace=self.layout.delimiter != " ",
            **options,
        )


def read_blocks(
    layout: Layout, lines: Iterator[str], rows_at_once: int | None, notify: Callable[[str], None]
) -> Iterator[Block]:
    size = max(_FEWEST_ROWS, _BLOCK_CELLS // len(layout.names))
    sizes = chain([min(size, _FIRST_BLOCK_ROWS)], repeat(rows_at_once or size))
    done, last = layout.lines_above_data, None
    empty: list[int] = []
    while batch := list(islice(lines, next(sizes))):
        while not batch[-1].strip() and (line := next(lines, None)) is not None:
            batch.append(line)  # only the file's own end makes a blank line a trailing one
        block = Block(layout, range(done + 1, done + 1 + len(batch)), "".join(batch))
        taken = len(batch)
        if not _is_regular(block, batch):
            block, taken = _tidied(layout, batch, lines, done, empty)
        done += taken
        if block.lines:
            yield (last := block)
    if last is None:
        raise InputError(f"{layout.path} has no data rows below line {layout.first_line}")
    if empty:
        fate = "kept, as all missing" if layout.keeps_empty_rows else "skipped"
        notify(
            f"{layout.path}: rows without any value are {fate} ({len(empty):,}, the first on "
            f"line {empty[0]})"
        )


def _is_regular(block: Block, batch: list[str]) -> bool:
    """Whether every line is a full row as it stands."""
    delimiter, separators = block.layout.delimiter, len(block.layout.names) - 1
    return (
        block.layout.dialect.is_plain(block.text)
        and not block.layout.has_row_names
        and set(map(str.count, batch, repeat(delimiter))) == {separators}
        and all(map(str.strip, batch, repeat(delimiter + " \t\n\xa0")))
    )


def _tidied(
    layout: Layout, batch: list[str], rest: Iterator[str], done: int, empty: list[int]
) -> tuple[Block, int]:
    """The rows without empty ones and trailing separators, and the number of lines they took."""
    text, starts, width = io.StringIO(), [], len(layout.names)
    rows, read = layout.dialect.rows(chain(batch, rest), width + layout.has_row_names), 0
    writer = csv.writer(text, delimiter=layout.delimiter, lineterminator="\n")
    # Blank lines at the very end are no rows, even of a single column.
    last_filled = max((at for at, line in enumerate(batch, 1) if line.strip()), default=0)
    while read < len(batch):
        line = done + read + 1
        try:
            read, cells = next(rows)
        except csv.Error:
            raise InputError(
                f"{layout.path}, line {line}: a quote is not closed at the end of its cell; "
                'put the whole cell in quotes, and write "" for a quote inside it'
            ) from None
        cells = cells[layout.has_row_names :]
        if not "".join(cells).strip():
            is_row = len(cells) > 1 or (width == 1 and bool(cells or read < last_filled))
            empty += [line] * is_row
            if is_row and layout.keeps_empty_rows:
                text.write('""' + layout.delimiter * (width - 1) + "\n")
                starts.append(line)
        elif len(cells) < width or "".join(cells[width:]).strip():
            separator = " " if layout.dialect.gap else layout.delimiter
            raise InputError(
                f"{layout.path}, line {line}: {len(cells)} cells, but line {layout.first_line} has "
                f"{width} columns; give each row a cell per column and quote text that holds "
                f"{separator!r}, or name the separator with delimiter="
            )
        else:
            writer.writerow(cells[:width])
            starts.append(line)
    return Block(layout, starts, text.getvalue()), read
