"""A block's cells as numbers or labels. Every refusal names the line, the column and the cure."""

from collections.abc import Callable, Collection
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.csv import numbers
from pyweka_lpdisc.formats.csv.blocks import Block
from pyweka_lpdisc.formats.csv.spreadsheet import unguard
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.table.frames import plain_numbers
from pyweka_lpdisc.table.header import marked_numbers

_OTHER_MARK = {".": ",", ",": "."}


class CellReader:
    def __init__(
        self, path: FilePath, decimal: str, markers: Collection[str], notify: Callable[[str], None]
    ) -> None:
        self.path = path
        self.decimal = decimal
        self._notify = notify
        self._notices: dict[str, str] = {}
        self._markers = {*numbers.MISSING_ANYWHERE, *markers}
        self._marker_values = marked_numbers(markers)

    def columns(
        self, block: Block, numeric: Collection[str], text: Collection[str]
    ) -> dict[str, Any]:
        """Floats for the `numeric` columns that pandas reads without doubt; for others, text."""
        known, missing = block.parsed, [*self._markers, *numbers.MISSING_NUMBERS]
        fresh = [name for name in numeric if (name, False) not in known]
        parsed = block.parse(fresh, decimal=self.decimal, na_values=missing)
        for name, values in plain_numbers(parsed).items():
            if not (np.abs(values) >= numbers.EXACT_INTEGERS).any():
                known[name, False] = values
        as_text = {*text, *(name for name in numeric if (name, False) not in known)}
        for key, column in block.as_text([n for n in as_text if (n, True) not in known]).items():
            known[str(key), True] = column.to_numpy()
        return {name: known[name, name in as_text] for name in (*numeric, *text)}

    def labels(self, column: Any) -> tuple[Ints, list[str | None]]:
        """Each row's index into the distinct texts, of which a missing one is None."""
        codes, cells = pd.factorize(column)
        texts = (cell.strip() for cell in cells)
        return codes, [None if text in self._markers else unguard(text) for text in texts]

    def numbers(self, block: Block, name: str, column: Any) -> Floats:
        if column.dtype.kind != "f":
            codes, texts = self.labels(column)
            values = np.empty(len(texts))
            for code, text in enumerate(texts):
                try:
                    values[code] = self._number(name, text)
                except InputError as error:
                    self.refuse(block, name, codes == code, str(error))
            column = values[codes]
        for marker in self._marker_values:
            column[column == marker] = np.nan
        return np.asarray(column)

    def refuse(self, block: Block, name: str, rows: Any, problem: str) -> NoReturn:
        line = block.lines[int(np.argmax(rows))]
        raise InputError(f"{self.path}, line {line}, column {name!r}: {problem}") from None

    def _number(self, name: str, text: str | None) -> float:
        if text is None or numbers.is_missing_number(text):
            return np.nan
        plain = numbers.plain_number(text, self.decimal)
        if plain is None:
            raise InputError(self._why_no_number(text))
        if np.isinf(float(plain)) and float(plain) not in self._marker_values:
            raise InputError(f"{text!r} is infinite; correct it, or make it missing with missing=")
        if numbers.loses_digits(plain):
            raise InputError(
                f"{text!r} has more digits than a number in Weka can hold; keep the column as "
                "labels with nominal=, or leave it out with ignore="
            )
        if numbers.reads_both_ways(text) and self.decimal not in text:
            notice = (
                f"{self.path}, column {name!r}: {text!r} is read as {plain}, because the file's "
                f"decimal mark is {self.decimal!r}"
            )
            self._notify(self._notices.setdefault(name, notice))
        return float(plain)

    def _why_no_number(self, text: str) -> str:
        other = _OTHER_MARK[self.decimal]
        if numbers.plain_number(text, other):
            cure = f"use one decimal mark throughout, or name it with decimal={other!r}"
        elif numbers.resembles_number(text):
            cure = "write it as a plain number, without units or signs other than a leading minus"
        else:
            cure = (
                "correct it, delete the line if it is not data, or make this text missing with "
                "missing="
            )
        return (
            f"{text!r} is not a number, and the column is numeric; {cure}. If these are labels, "
            "declare the column with nominal="
        )
