"""A block's cells as numbers or labels. Every refusal names the line, the column and the cure."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.frames import plain_numbers
from pyweka_lpdisc.data.header import Mark, marked_numbers, marks_of
from pyweka_lpdisc.data.labels import EXACT_INTEGERS, MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.data.numbers import LITERAL
from pyweka_lpdisc.data.text_numbers import NumberReader
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.csv.blocks import Block
from pyweka_lpdisc.formats.csv.layout import Layout
from pyweka_lpdisc.formats.csv.spreadsheet import unguard

_QUOTED_NA = {LITERAL + text + LITERAL for text in (*MISSING_ANYWHERE, *MISSING_NUMBERS)}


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
    ) -> dict[str, Any]:
        """Floats for the `numeric` columns that pandas reads without doubt; for others, text."""
        known = block.parsed
        missing = [*MISSING_ANYWHERE, *MISSING_NUMBERS, *self._marks(None)]
        fresh = [name for name in numeric if (name, False) not in known]
        parsed = block.parse(fresh, decimal=self.decimal, na_values=missing)
        for name, values in plain_numbers(parsed).items():
            if not (np.abs(values) >= EXACT_INTEGERS).any():
                known[name, False] = values
        as_text = {*text, *(name for name in numeric if (name, False) not in known)}
        for key, column in block.as_text([n for n in as_text if (n, True) not in known]).items():
            known[str(key), True] = column.to_numpy()
        return {name: known[name, name in as_text] for name in (*numeric, *text)}

    def labels(self, name: str, column: Any) -> tuple[Ints, list[str | None]]:
        """Each row's index into the distinct texts, of which a missing one is None."""
        codes, cells = pd.factorize(column)
        missing = {
            *self._bare_missing,
            *self._marks(name),
            *(LITERAL + each + LITERAL for each in self._marks(name)),
        }
        texts = [cell.strip() for cell in cells]
        if not _QUOTED_NA.isdisjoint(texts):
            self.has_quoted_na.add(name)
        return codes, [None if text in missing else unguard(text).strip(LITERAL) for text in texts]

    def numbers(self, block: Block, name: str, column: Any) -> Floats:
        marked, was_parsed = marked_numbers(self._marks(name)), column.dtype.kind == "f"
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

    def refuse(self, block: Block, name: str, rows: Any, problem: str) -> NoReturn:
        line = block.lines[int(np.argmax(rows))]
        raise InputError(f"{self.path}, line {line}, column {name!r}: {problem}") from None
