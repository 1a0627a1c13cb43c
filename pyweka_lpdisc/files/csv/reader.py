"""Read CSV: first to learn its header, then to give typed rows under that header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.files.csv.blocks import Block, CellReader, read_blocks
from pyweka_lpdisc.files.csv.layout import Layout, find_layout
from pyweka_lpdisc.files.csv.survey import Blocks, find_decimal_mark, survey
from pyweka_lpdisc.files.csv.writer import unguard
from pyweka_lpdisc.files.guesses.totals import (
    MOST_TOTALS,
    TELLING_COLUMNS,
    LastRows,
    Row,
    count_totals,
)
from pyweka_lpdisc.files.paths import relation_name, text_lines
from pyweka_lpdisc.files.source import Request, Roles, Source
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset, from_label_numbers
from pyweka_lpdisc.table.dates import as_times, respelled
from pyweka_lpdisc.table.frames import UNSEEN_CURE, known_labels
from pyweka_lpdisc.table.header import Attribute, Header, marked_as_discretized
from pyweka_lpdisc.table.labels import MISSING, UNSEEN_LABEL, label_numbers
from pyweka_lpdisc.table.text_numbers import LITERAL, number_or_nan
from pyweka_lpdisc.table.times import milliseconds


def open_csv(request: Request, lines: Iterator[str], is_marked: bool = False) -> Source:
    """Open these lines of CSV. `is_marked` says that their file holds discretized rows."""
    layout, lines = find_layout(request.path, lines, request.options, request.trained)
    names, roles = request.roles(layout.names, layout.unnamed)
    layout = replace(layout, names=names, keeps_empty_rows=bool(request.trained))
    text = _Text(request, layout, lines)
    cells = _cell_reader(request, layout, roles, text)
    blocks: Blocks = DataBlocks(text.blocks, cells, request).blocks
    if not request.chunk_rows:
        blocks = list(blocks()).__iter__

    attributes = [] if request.trained else _attributes(layout, blocks, roles, cells)
    header = request.header(relation_name(request.path), attributes, roles)
    if (is_marked or layout.is_marked) and not request.trained:
        header = marked_as_discretized(header)
    if len(names) == 1 and not request.trained and re.search("[:;|\t]", names[0]):
        notify(
            f"{request.path} is read as one column; if it has more, name the separator with "
            "delimiter="
        )
    rows = _RowReader(request, header, roles, cells)
    return Source(
        header,
        lambda: map(rows.typed, blocks()),
        tuple(Attribute(name, "string") for name in roles.kept),
        roles,
        declares_classes=roles.class_name in cells.has_quoted_na,
        may_have_totals=False,
    )


class _Text:
    """The blocks below the header. In chunks, each pass reads the file again."""

    def __init__(self, request: Request, layout: Layout, lines: Iterator[str]) -> None:
        self._request = request
        self._layout = layout
        self._n_rows: int | None = None
        self._held = None if request.chunk_rows else list(self._read(lines))

    def blocks(self) -> Iterator[Block]:
        lines = text_lines(self._request.path, self._request.options.encoding)
        return iter(self._held or self._read(islice(lines, self._layout.lines_above_data, None)))

    def _read(self, lines: Iterator[str]) -> Iterator[Block]:
        request = self._request
        with progress_bar("Reading", self._n_rows) as advance:
            n_rows = 0
            for block in read_blocks(self._layout, lines, request.chunk_rows, request.notify):
                yield block
                advance(len(block.lines))
                n_rows += len(block.lines)
        self._n_rows = n_rows


def _cell_reader(request: Request, layout: Layout, roles: Roles, text: _Text) -> CellReader:
    """Return a reader that knows the file's decimal mark, and its marks for missing values."""
    trained = request.trained
    marks = (*(trained.missing if trained else ()), *roles.marks)
    numeric = set(roles.attributes) - roles.nominal
    if trained:
        numeric = {
            attribute.name for attribute in trained.attributes if attribute.kind == "numeric"
        } & {*roles.attributes}
    if roles.weights:
        numeric.add(roles.weights)
    decimal = request.options.decimal or find_decimal_mark(layout, text.blocks(), numeric)
    return CellReader(layout, decimal, marks, request.notify)


def _attributes(layout: Layout, blocks: Blocks, roles: Roles, cells: CellReader) -> list[Attribute]:
    """Return the file's attributes. A column without a name or a value is only a spacer."""
    attributes, empty = survey(blocks, roles, cells)
    spacers = empty.intersection(layout.unnamed) - {roles.class_name}
    for name in layout.unnamed:
        if name in roles.attributes and name not in spacers:
            notify(f"{layout.path}: a column without a name is called {name!r}")
    return [attribute for attribute in attributes if attribute.name not in spacers]


@dataclass(frozen=True)
class _RowReader:
    """Turns a block's cells into rows under the header."""

    request: Request
    header: Header
    roles: Roles
    cells: CellReader

    def typed(self, block: Block) -> Dataset:
        in_file = set(self.roles.attributes)
        weight_name = self.roles.weights
        present = [attribute for attribute in self.header.attributes if attribute.name in in_file]
        numeric = [
            attribute.name
            for attribute in present
            if attribute.kind == "numeric" and not attribute.unit
        ]
        text = [
            attribute.name for attribute in present if attribute.kind != "numeric" or attribute.unit
        ]
        cells = self.cells.columns(
            block, numeric + ([weight_name] if weight_name else []), [*text, *self.roles.kept]
        )
        no_target = np.nan if self.header.has_numeric_target else MISSING
        columns = {self.header.class_name: np.full(len(block.lines), no_target)}
        columns |= {
            attribute.name: self._column(block, attribute, cells[attribute.name])
            for attribute in present
        }
        weights = None
        if weight_name:
            weights = self.cells.numbers(block, weight_name, cells[weight_name])
            if not (weights >= 0).all():
                problem = "a row weight must be present and not negative; correct it"
                self.cells.refuse(block, weight_name, ~(weights >= 0), problem)
        rows = from_label_numbers(self.header, columns, weights)
        for name in self.roles.kept:
            texts = [unguard(cell).strip(LITERAL) or None for cell in cells[name]]
            rows.columns[name] = np.array(texts, object)
        return rows

    def _column(self, block: Block, attribute: Attribute, cells: Values) -> Values:
        name = attribute.name
        path = self.request.path
        if attribute.is_blank and cells.dtype.kind != "f":
            codes, texts = self.cells.labels(name, cells)
            return np.array([number_or_nan(text or "", self.cells.decimal) for text in texts])[
                codes
            ]
        if attribute.kind == "numeric" and not attribute.unit:
            return self.cells.numbers(block, name, cells)
        codes, texts = self.cells.labels(name, cells)
        if attribute.unit:
            with about(path):
                return milliseconds(texts, attribute)[codes]
        if attribute.kind != "nominal":
            distinct = respelled(np.array(texts, dtype=object), attribute)
            if attribute.kind == "date":
                with about(path):
                    as_times(distinct, attribute)
            return distinct[codes]
        request = self.request
        marks = self.header.label_marks(attribute)
        try:
            numbers = known_labels(attribute, texts, marks, request.unseen, request.notify_of_file)
        except InputError:  # The error is raised again with its line.
            code = int(np.argmax(label_numbers(attribute.labels, texts, marks) == UNSEEN_LABEL))
            problem = f"the label {texts[code]!r} is unseen in training; {UNSEEN_CURE}"
            self.cells.refuse(block, name, codes == code, problem)
        if (
            (numbers == UNSEEN_LABEL).any()
            and request.unseen == "missing"
            and not attribute.has_other
        ):
            request.notify_of_file(f"column {name!r}: unseen labels are read as missing")
        return numbers[codes]


class DataBlocks:
    """A file's blocks without its totals. `all_blocks` starts a pass over the file."""

    def __init__(self, all_blocks: Blocks, cells: CellReader, request: Request) -> None:
        self._all_blocks = all_blocks
        self._cells = cells
        self._request = request
        self._n_totals: int | None = None

    def blocks(self) -> Iterator[Block]:
        held: list[Block] = []
        n_rows = 0
        for block in self._all_blocks():
            held.append(block)
            n_rows += len(block.lines)
            while sum(len(later.lines) for later in held[1:]) >= MOST_TOTALS:
                yield held.pop(0)
        if self._n_totals is None:
            last_rows = [row for block in held for row in _last_rows(block)][-MOST_TOTALS:]
            bottom = LastRows(last_rows, n_rows, self._column, self._cells.decimal)
            self._n_totals = count_totals(bottom, self._request, f"line {held[-1].lines[-1]}")
        n_left = sum(len(block.lines) for block in held) - self._n_totals
        for block in held:
            if n_left >= len(block.lines):
                yield block
            elif n_left > 0:
                yield replace(block, lines=block.lines[:n_left], parsed={})
            n_left -= len(block.lines)

    def _column(self, name: str) -> Iterator[Values]:
        return (self._cells.columns(block, [name], [])[name] for block in self._all_blocks())


def _last_rows(block: Block) -> list[Row]:
    """Return the block's last rows, which may hold totals.

    A row with a line break in a cell is no row of totals, and is given without its cells.
    """
    names = block.layout.names
    rows = list[Row]()
    for line in block.text.removesuffix("\n").rsplit("\n", MOST_TOTALS)[-MOST_TOTALS:]:
        cells = next(csv.reader([line], delimiter=block.layout.delimiter), [])
        is_whole = len(cells) == len(names)
        rows.append(dict(zip(names[:TELLING_COLUMNS], cells, strict=False)) if is_whole else {})
    return rows
