"""Read CSV: first to learn its header, then to give typed rows under that header."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import about, notify
from pyweka_lpdisc.formats.csv.cells import CellReader
from pyweka_lpdisc.formats.csv.layout import Layout
from pyweka_lpdisc.formats.csv.numbers import find_decimal_mark, is_missing_number, resembles_number
from pyweka_lpdisc.formats.csv.records import Block
from pyweka_lpdisc.formats.csv.survey import survey
from pyweka_lpdisc.formats.files import FilePath, plain_name
from pyweka_lpdisc.formats.options import ReadOptions, Roles
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset, nominal_column
from pyweka_lpdisc.table.frames import UNSEEN_CURE, note_extra_columns, require_columns
from pyweka_lpdisc.table.header import Attribute, Header


class CsvFile:
    """A file's `header`, and its rows in `chunks()`.

    With `chunk_rows`, each pass reads the file again, so its rows are never all in memory. With
    `trained`, the rows are read under that header, and `unseen` says what becomes of a new label.
    """

    def __init__(
        self,
        path: FilePath,
        options: ReadOptions,
        chunk_rows: int | None = None,
        trained: Header | None = None,
        unseen: str = "error",
    ) -> None:
        self._path, self._options, self._chunk_rows, self._unseen = (
            path,
            options,
            chunk_rows,
            unseen,
        )
        self._rows: int | None = None
        self._notify_once = cache(notify)
        layout = Layout(path, options)
        self._kept = None if chunk_rows else list(self._read_blocks(layout))
        with about(path):
            self._roles = roles = options.roles(
                layout.names, trained.class_name if trained else None
            )
            if trained:
                require_columns(roles.attributes, trained)
        markers = (*(trained.missing_markers if trained else ()), *options.missing_markers)
        numeric = trained.numeric_names if trained else set(roles.attributes) - roles.nominal
        numeric = {*numeric, *([roles.weights] if roles.weights else [])}
        decimal = options.decimal or find_decimal_mark(path, self._blocks(), numeric)
        self._cells = CellReader(path, decimal, markers)
        if trained:
            note_extra_columns(path, set(roles.attributes) - set(layout.unnamed), trained)
        self.header = trained or self._survey(layout, roles, markers)
        self._labels = {
            each.name: pd.Index(each.labels, dtype=object)
            for each in self.header.attributes
            if each.kind == "nominal"
        }

    def chunks(self) -> Iterator[Dataset]:
        yield from map(self._typed, self._blocks())
        for notice in self._cells.notices.values():
            self._notify_once(notice)

    def _blocks(self) -> Iterator[Block]:
        return iter(self._kept or self._read_blocks(Layout(self._path, self._options)))

    def _read_blocks(self, layout: Layout) -> Iterator[Block]:
        with progress_bar("Reading", self._rows) as advance:
            rows = 0
            for block in layout.blocks(self._chunk_rows):
                yield block
                advance(len(block.lines))
                rows += len(block.lines)
        self._rows = rows
        for notice in layout.notices:
            self._notify_once(notice)

    def _survey(self, layout: Layout, roles: Roles, markers: tuple[str, ...]) -> Header:
        attributes, empty = survey(self._blocks, roles, self._cells)
        spacers = empty.intersection(layout.unnamed) - {roles.class_name}
        for name in layout.unnamed:
            if name in roles.attributes and name not in spacers:
                notify(f"{self._path}: a column without a name is called {name!r}")
        kept = tuple(each for each in attributes if each.name not in spacers)
        return Header(plain_name(self._path).stem, kept, roles.class_name, markers)

    def _typed(self, block: Block) -> Dataset:
        in_file = set(self._roles.attributes)
        present = [each for each in self.header.attributes if each.name in in_file]
        numeric = [each.name for each in present if each.kind == "numeric"]
        text = [each.name for each in present if each.kind != "numeric"]
        weight_name = self._roles.weights
        cells = self._cells.columns(block, numeric + ([weight_name] if weight_name else []), text)
        absent = np.full(len(block.lines), "", dtype=object)
        columns = {
            each.name: self._column(block, each, cells.get(each.name, absent))
            for each in self.header.attributes
        }
        weights = None
        if weight_name:
            weights = self._cells.numbers(block, weight_name, cells[weight_name])
            if not (weights >= 0).all():
                problem = "a row weight must be present and not negative; correct it"
                self._cells.refuse(block, weight_name, ~(weights >= 0), problem)
        return Dataset(self.header, pd.DataFrame(columns, copy=False), weights)

    def _column(self, block: Block, attribute: Attribute, cells: Any) -> Any:
        name = attribute.name
        if attribute.kind == "numeric":
            return self._cells.numbers(block, name, cells)
        codes, texts = self._cells.labels(cells)
        if attribute.kind != "nominal":
            return pd.array(np.array(texts, dtype=object)[codes], dtype=str)
        numbers = self._labels[name].get_indexer(pd.Index(texts, dtype=object))
        for code in np.flatnonzero(numbers < 0):
            text = texts[code]
            if text is None or (
                is_missing_number(text) and all(map(resembles_number, attribute.labels))
            ):
                continue
            if self._unseen == "error":
                problem = f"the label {text!r} is unseen in training; {UNSEEN_CURE}"
                self._cells.refuse(block, name, codes == code, problem)
            self._notify_once(f"{self._path}, column {name!r}: unseen labels are read as missing")
        return nominal_column(numbers[codes], attribute)
