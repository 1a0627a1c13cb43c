"""A file's rows in blocks that pandas can parse, and a block's cells as numbers or labels.

pandas pads a short row without a word and reports no line numbers, so the cells are counted here.
Every refusal names the line, the column and the cure.
"""

import csv
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice, repeat
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Flags, Floats, Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.cell_text import parse_text
from pyweka_lpdisc.files.csv.layout import Layout
from pyweka_lpdisc.files.csv.writer import unguard
from pyweka_lpdisc.table.frames import plain_numbers
from pyweka_lpdisc.table.header import Mark, marked_numbers, marks_of
from pyweka_lpdisc.table.labels import EXACT_INTEGERS, MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.table.text_numbers import LITERAL, NumberReader

_FIRST_BLOCK_ROWS = 1_000
_BLOCK_CELLS = 1_000_000
_FEWEST_ROWS = 20

_QUOTED_NA = {LITERAL + text + LITERAL for text in (*MISSING_ANYWHERE, *MISSING_NUMBERS)}


@dataclass(frozen=True)
class Block:
    """Rows that all have a cell for each name, and the line on which each of them starts."""

    layout: Layout
    lines: Sequence[int]
    text: str
    parsed: dict[tuple[str, bool], Values] = field(default_factory=dict)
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
            nrows=len(self.lines),  # The text may go on into a row of totals.
            skipinitialspace=self.layout.delimiter != " ",
            **options,
        )


def read_blocks(
    layout: Layout, lines: Iterator[str], rows_at_once: int | None, notify: Callable[[str], None]
) -> Iterator[Block]:
    size = max(_FEWEST_ROWS, _BLOCK_CELLS // len(layout.names))
    sizes = chain([min(size, _FIRST_BLOCK_ROWS)], repeat(rows_at_once or size))
    done = layout.lines_above_data
    last = None
    empty: list[int] = []
    while batch := list(islice(lines, next(sizes))):
        while not batch[-1].strip() and (line := next(lines, None)) is not None:
            batch.append(line)  # Only the file's own end makes a blank line a trailing one.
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
    """Return whether every line is a full row as it stands."""
    delimiter = block.layout.delimiter
    separators = len(block.layout.names) - 1
    return (
        block.layout.dialect.is_plain(block.text)
        and not block.layout.has_row_names
        and set(map(str.count, batch, repeat(delimiter))) == {separators}
        and all(map(str.strip, batch, repeat(delimiter + " \t\n\xa0")))
    )


def _tidied(
    layout: Layout, batch: list[str], rest: Iterator[str], done: int, empty: list[int]
) -> tuple[Block, int]:
    """Return the rows without empty ones and trailing separators, and the lines that they took."""
    text = io.StringIO()
    starts = []
    width = len(layout.names)
    rows = layout.dialect.rows(chain(batch, rest), width + layout.has_row_names)
    read = 0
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
            if is_row:
                empty.append(line)
            if is_row and layout.keeps_empty_rows:
                text.write('""' + layout.delimiter * (width - 1) + "\n")
                starts.append(line)
        elif len(cells) < width or "".join(cells[width:]).strip():
            separator = " " if layout.dialect.gap else layout.delimiter
            raise InputError(
                f"{layout.path}, line {line}: {len(cells)} cells, but line {layout.first_line} has "
                f"{width} columns; give each row a cell per column",
                f"quote text that holds {separator!r}, or name the separator",
                option="delimiter",
                is_about_file=True,
            )
        else:
            writer.writerow(cells[:width])
            starts.append(line)
    return Block(layout, starts, text.getvalue()), read


class CellReader:
    def __init__(
        self, layout: Layout, decimal: str, marks: Collection[Mark], notify: Callable[[str], None]
    ) -> None:
        self.path = layout.path
        self.decimal = decimal
        self.has_quoted_na: set[str] = set()
        """The columns in which a text such as NA was seen in quotes, which makes it a label."""
        self._bare_missing = (*MISSING_ANYWHERE, *(MISSING_NUMBERS if layout.quotes_labels else ()))
        self._marks = cache(lambda name: marks_of(marks, name))
        self._reader = cache(
            lambda name: NumberReader(
                f"{self.path}, column {name!r}", decimal, notify, marked_numbers(self._marks(name))
            )
        )

    def columns(
        self, block: Block, numeric: Collection[str], text: Collection[str]
    ) -> dict[str, Values]:
        """Return floats for the `numeric` columns that pandas reads without doubt, or else text."""
        known = block.parsed
        missing = [*MISSING_ANYWHERE, *MISSING_NUMBERS, *self._marks(None)]
        fresh = [name for name in numeric if (name, False) not in known]
        parsed = block.parse(fresh, decimal=self.decimal, na_values=missing)
        for name, values in plain_numbers(parsed).items():
            if not (np.abs(values) >= EXACT_INTEGERS).any():
                known[name, False] = values
        as_text = {*text, *(name for name in numeric if (name, False) not in known)}
        for key, column in block.as_text(
            [name for name in as_text if (name, True) not in known]
        ).items():
            known[str(key), True] = column.to_numpy()
        return {name: known[name, name in as_text] for name in (*numeric, *text)}

    def labels(self, name: str, column: Values) -> tuple[Ints, list[str | None]]:
        """Return each row's index into the distinct texts, of which a missing one is None."""
        codes, cells = pd.factorize(column)
        missing = {
            *self._bare_missing,
            *self._marks(name),
            *(LITERAL + mark + LITERAL for mark in self._marks(name)),
        }
        texts = [cell.strip() for cell in cells]
        if not _QUOTED_NA.isdisjoint(texts):
            self.has_quoted_na.add(name)
        return codes, [None if text in missing else unguard(text).strip(LITERAL) for text in texts]

    def numbers(self, block: Block, name: str, column: Values) -> Floats:
        marked = marked_numbers(self._marks(name))
        was_parsed = column.dtype.kind == "f"
        if not was_parsed:
            codes, texts = self.labels(name, column)
            values = np.empty(len(texts))
            for code, text in enumerate(texts):
                try:
                    values[code] = self._reader(name).number(text)
                except InputError as error:
                    self.refuse(block, name, codes == code, str(error))
            column = values[codes]
        for mark in marked:
            column[column == mark] = np.nan
        if was_parsed and (known := ~np.isnan(column)).any():
            try:
                self._reader(name).require_unit("", "a plain number")
            except InputError as error:
                self.refuse(block, name, known, str(error))
        return np.asarray(column)

    def refuse(self, block: Block, name: str, rows: Flags, problem: str) -> NoReturn:
        line = block.lines[int(np.argmax(rows))]
        raise InputError(f"{self.path}, line {line}, column {name!r}: {problem}") from None
