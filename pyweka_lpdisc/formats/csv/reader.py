"""Read CSV: first to learn its header, then to give typed rows under that header."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import about, notify
from pyweka_lpdisc.formats.csv.blocks import Block, read_blocks
from pyweka_lpdisc.formats.csv.cells import CellReader
from pyweka_lpdisc.formats.csv.decimal_mark import find_decimal_mark
from pyweka_lpdisc.formats.csv.layout import find_layout
from pyweka_lpdisc.formats.csv.numbers import is_missing_number, resembles_number
from pyweka_lpdisc.formats.csv.survey import note_identifiers, survey
from pyweka_lpdisc.formats.files import relation_name, text_lines
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.frames import UNSEEN_CURE, note_extra_columns
from pyweka_lpdisc.table.header import Attribute, Header


def open_csv(request: Request) -> Source:
    file = _CsvFile(request, text_lines(request.path, request.options.encoding))
    if not request.trained:
        note_identifiers(request.path, next(file.chunks()))
    return Source(file.header, file.chunks)


class _CsvFile:
    def __init__(self, request: Request, lines: Iterator[str]) -> None:
        self._request, self._notify_once = request, cache(notify)
        self._rows: int | None = None
        path, options, trained = request.path, request.options, request.trained
        self._layout, lines = find_layout(path, lines, options)
        self._kept = None if request.chunk_rows else list(self._read_blocks(lines))
        self._roles = roles = request.roles(self._layout.names)
        markers = (*(trained.missing_markers if trained else ()), *options.missing_markers)
        numeric = trained.numeric_names if trained else set(roles.attributes) - roles.nominal
        numeric = {*numeric, *([roles.weights] if roles.weights else [])}
        decimal = options.decimal or find_decimal_mark(self._layout, self._blocks(), numeric)
        self._cells = CellReader(path, decimal, markers, self._notify_once)
        if trained:
            note_extra_columns(path, set(roles.attributes) - set(self._layout.unnamed), trained)
        self.header = trained or self._survey(markers)
        nominal = (each for each in self.header.attributes if each.kind == "nominal")
        self._labels = {each.name: pd.Index(each.labels, dtype=object) for each in nominal}

    def chunks(self) -> Iterator[Dataset]:
        return map(self._typed, self._blocks())

    def _blocks(self) -> Iterator[Block]:
        lines = text_lines(self._request.path, self._request.options.encoding)
        below = islice(lines, self._layout.lines_above_data, None)
        return iter(self._kept or self._read_blocks(below))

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

    def _survey(self, markers: tuple[str, ...]) -> Header:
        path, roles, unnamed = self._request.path, self._roles, self._layout.unnamed
        attributes, empty = survey(self._blocks, roles, self._cells)
        spacers = empty.intersection(unnamed) - {roles.class_name}
        for name in unnamed:
            if name in roles.attributes and name not in spacers:
                notify(f"{path}: a column without a name is called {name!r}")
        kept = tuple(each for each in attributes if each.name not in spacers)
        return Header(relation_name(path), kept, roles.class_name, markers)

    def _typed(self, block: Block) -> Dataset:
        in_file, weight_name = set(self._roles.attributes), self._roles.weights
        present = [each for each in self.header.attributes if each.name in in_file]
        numeric = [each.name for each in present if each.kind == "numeric"]
        text = [each.name for each in present if each.kind != "numeric"]
        cells = self._cells.columns(block, numeric + ([weight_name] if weight_name else []), text)
        columns = {self.header.class_name: np.full(len(block.lines), -1)}
        columns |= {each.name: self._column(block, each, cells[each.name]) for each in present}
        weights = None
        if weight_name:
            weights = self._cells.numbers(block, weight_name, cells[weight_name])
            if not (weights >= 0).all():
                problem = "a row weight must be present and not negative; correct it"
                self._cells.refuse(block, weight_name, ~(weights >= 0), problem)
        return Dataset(self.header, columns, weights)

    def _column(self, block: Block, attribute: Attribute, cells: Any) -> Any:
        name, path = attribute.name, self._request.path
        if attribute.kind == "numeric":
            return self._cells.numbers(block, name, cells)
        codes, texts = self._cells.labels(cells)
        if attribute.kind != "nominal":
            if attribute.kind == "date":
                with about(path):
                    as_times(np.array(texts, dtype=object), attribute)
            return np.array(texts, dtype=object)[codes]
        numbers = self._labels[name].get_indexer(pd.Index(texts, dtype=object))
        for code in np.flatnonzero(numbers < 0):
            text = texts[code]
            if text is None or (
                is_missing_number(text) and all(map(resembles_number, attribute.labels))
            ):
                continue
            if self._request.unseen == "error":
                problem = f"the label {text!r} is unseen in training; {UNSEEN_CURE}"
                self._cells.refuse(block, name, codes == code, problem)
            self._notify_once(f"{path}, column {name!r}: unseen labels are read as missing")
        return numbers[codes]
