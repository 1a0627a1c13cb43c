"""Read CSV: first to learn its header, then to give typed rows under that header."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.files.csv.blocks import Block, CellReader, read_blocks
from pyweka_lpdisc.files.csv.layout import find_layout
from pyweka_lpdisc.files.csv.survey import find_decimal_mark, survey
from pyweka_lpdisc.files.csv.writer import unguard
from pyweka_lpdisc.files.paths import relation_name, text_lines
from pyweka_lpdisc.files.screening import count_totals
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset, from_label_numbers
from pyweka_lpdisc.table.dates import as_times, respelled
from pyweka_lpdisc.table.frames import UNSEEN_CURE, known_labels
from pyweka_lpdisc.table.header import Attribute, marked_as_discretized
from pyweka_lpdisc.table.labels import MISSING, UNSEEN_LABEL, label_numbers
from pyweka_lpdisc.table.text_numbers import LITERAL, loosely
from pyweka_lpdisc.table.times import milliseconds
from pyweka_lpdisc.table.totals import MOST_TOTALS, TELLING_COLUMNS, Foot, Row


def open_csv(request: Request) -> Source:
    return open_lines(request, text_lines(request.path, request.options.encoding))


def open_lines(request: Request, lines: Iterator[str], is_marked: bool = False) -> Source:
    """`is_marked` says that the file which the lines come from has the mark of discretized rows."""
    file = _CsvFile(request, lines, is_marked)
    kept = tuple(Attribute(name, "string") for name in file.roles.kept)
    return Source(file.header, file.chunks, kept, file.roles, declares_classes=file.quotes_na_class)


class _CsvFile:
    def __init__(self, request: Request, lines: Iterator[str], is_marked: bool) -> None:
        self._request = request
        self._notify_once = request.notify
        self._rows: int | None = None
        path = request.path
        options = request.options
        trained = request.trained
        if trained:
            known_names = [attribute.name for attribute in trained.features]
        else:
            known_names = []
        layout, lines = find_layout(path, lines, options, known_names)
        names, roles = request.roles(layout.names, layout.unnamed)
        self._layout = replace(layout, names=names, keeps_empty_rows=bool(trained))
        self.roles = roles
        self._held = None if request.chunk_rows else list(self._read_blocks(lines))
        marks = (*(trained.missing if trained else ()), *roles.marks)
        numeric = set(roles.attributes) - roles.nominal
        if trained:
            numeric = {
                attribute.name for attribute in trained.attributes if attribute.kind == "numeric"
            } & {*roles.attributes}
        numeric = {*numeric, *([roles.weights] if roles.weights else [])}
        decimal = options.decimal or find_decimal_mark(self._layout, self._all_blocks(), numeric)
        self._cells = CellReader(self._layout, decimal, marks, self._notify_once)
        self._data = DataBlocks(self._all_blocks, self._cells, request)
        if self._held:
            self._held = list(self._data.blocks())
        self.header = request.header(relation_name(path), () if trained else self._survey(), roles)
        if (is_marked or layout.is_marked) and not trained:
            self.header = marked_as_discretized(self.header)
        self.quotes_na_class = roles.class_name in self._cells.has_quoted_na

    def chunks(self) -> Iterator[Dataset]:
        return map(self._typed, self._blocks())

    def _blocks(self) -> Iterator[Block]:
        return iter(self._held or self._data.blocks())

    def _all_blocks(self) -> Iterator[Block]:
        lines = text_lines(self._request.path, self._request.options.encoding)
        below = islice(lines, self._layout.lines_above_data, None)
        return iter(self._held or self._read_blocks(below))

    def _read_blocks(self, lines: Iterator[str]) -> Iterator[Block]:
        with progress_bar("Reading", self._rows) as advance:
            rows = 0
            for block in read_blocks(
                self._layout, lines, self._request.chunk_rows, self._notify_once
            ):
                yield block
                advance(len(block.lines))
                rows += len(block.lines)
        self._rows = rows

    def _survey(self) -> list[Attribute]:
        path = self._request.path
        roles = self.roles
        unnamed = self._layout.unnamed
        attributes, empty = survey(self._blocks, roles, self._cells)
        spacers = empty.intersection(unnamed) - {roles.class_name}
        for name in unnamed:
            if name in roles.attributes and name not in spacers:
                notify(f"{path}: a column without a name is called {name!r}")
        return [attribute for attribute in attributes if attribute.name not in spacers]

    def _typed(self, block: Block) -> Dataset:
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
        cells = self._cells.columns(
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
            weights = self._cells.numbers(block, weight_name, cells[weight_name])
            if not (weights >= 0).all():
                problem = "a row weight must be present and not negative; correct it"
                self._cells.refuse(block, weight_name, ~(weights >= 0), problem)
        rows = from_label_numbers(self.header, columns, weights)
        for name in self.roles.kept:
            texts = [unguard(cell).strip(LITERAL) or None for cell in cells[name]]
            rows.columns[name] = np.array(texts, object)
        return rows

    def _column(self, block: Block, attribute: Attribute, cells: Values) -> Values:
        name = attribute.name
        path = self._request.path
        if attribute.is_blank and cells.dtype.kind != "f":
            codes, texts = self._cells.labels(name, cells)
            return np.array([loosely(text or "", self._cells.decimal) for text in texts])[codes]
        if attribute.kind == "numeric" and not attribute.unit:
            return self._cells.numbers(block, name, cells)
        codes, texts = self._cells.labels(name, cells)
        if attribute.unit:
            with about(path):
                return milliseconds(texts, attribute)[codes]
        if attribute.kind != "nominal":
            distinct = respelled(np.array(texts, dtype=object), attribute)
            if attribute.kind == "date":
                with about(path):
                    as_times(distinct, attribute)
            return distinct[codes]
        request = self._request
        marks = self.header.label_marks(attribute)
        try:
            numbers = known_labels(attribute, texts, marks, request.unseen, request.notify_of_file)
        except InputError:  # The error is raised again with its line.
            code = int(np.argmax(label_numbers(attribute.labels, texts, marks) == UNSEEN_LABEL))
            problem = f"the label {texts[code]!r} is unseen in training; {UNSEEN_CURE}"
            self._cells.refuse(block, name, codes == code, problem)
        if (
            (numbers == UNSEEN_LABEL).any()
            and request.unseen == "missing"
            and not attribute.has_other
        ):
            request.notify_of_file(f"column {name!r}: unseen labels are read as missing")
        return numbers[codes]


class DataBlocks:
    """A file's blocks without its totals. `all_blocks` starts a pass over the file."""

    def __init__(
        self, all_blocks: Callable[[], Iterator[Block]], cells: CellReader, request: Request
    ) -> None:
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
            foot = Foot(last_rows, n_rows, self._column, self._cells.decimal)
            self._n_totals = count_totals(foot, self._request, f"line {held[-1].lines[-1]}")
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
    """A row with a line break in a cell is no row of totals, and is given without its cells."""
    names = block.layout.names
    rows = list[Row]()
    for line in block.text.removesuffix("\n").rsplit("\n", MOST_TOTALS)[-MOST_TOTALS:]:
        cells = next(csv.reader([line], delimiter=block.layout.delimiter), [])
        is_whole = len(cells) == len(names)
        rows.append(dict(zip(names[:TELLING_COLUMNS], cells, strict=False)) if is_whole else {})
    return rows
