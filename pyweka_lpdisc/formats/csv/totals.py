"""A text file's totals are found before its columns get types, which a title would upset."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from pyweka_lpdisc.data.totals import MOST_TOTALS, TELLING_COLUMNS, Foot, Row
from pyweka_lpdisc.formats.csv.blocks import Block
from pyweka_lpdisc.formats.csv.cells import CellReader
from pyweka_lpdisc.formats.source import Request
from pyweka_lpdisc.formats.totals import count_totals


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
            while sum(len(each.lines) for each in held[1:]) >= MOST_TOTALS:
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

    def _column(self, name: str) -> Iterator[NDArray[Any]]:
        return (self._cells.columns(block, [name], [])[name] for block in self._all_blocks())


def _last_rows(block: Block) -> list[Row]:
    """A row with a line break in a cell is no row of totals, and is given without its cells."""
    names, rows = block.layout.names, list[Row]()
    for line in block.text.removesuffix("\n").rsplit("\n", MOST_TOTALS)[-MOST_TOTALS:]:
        cells = next(csv.reader([line], delimiter=block.layout.delimiter), [])
        is_whole = len(cells) == len(names)
        rows.append(dict(zip(names[:TELLING_COLUMNS], cells, strict=False)) if is_whole else {})
    return rows
