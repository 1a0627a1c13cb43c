"""A block's cells as numbers or labels. Every refusal names the line, the column and the cure."""

from collections.abc import Callable, Collection
from decimal import Decimal
from functools import cache
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.frames import plain_numbers
from pyweka_lpdisc.data.header import Mark, marked_numbers, marks_of
from pyweka_lpdisc.data.labels import EXACT_INTEGERS, MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.csv import numbers
from pyweka_lpdisc.formats.csv.blocks import Block
from pyweka_lpdisc.formats.csv.dialect import LITERAL
from pyweka_lpdisc.formats.csv.spreadsheet import unguard
from pyweka_lpdisc.formats.files import FilePath

_OTHER_MARK = {".": ",", ",": "."}


class CellReader:
    def __init__(
        self, path: FilePath, decimal: str, marks: Collection[Mark], notify: Callable[[str], None]
    ) -> None:
        self.path = path
        self.decimal = decimal
        self._notify = notify
        self._notices: dict[str, str] = {}
        self._units: dict[str, str] = {}
        self._marks = cache(lambda name: marks_of(marks, name))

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
            *MISSING_ANYWHERE,
            *self._marks(name),
            *(LITERAL + each + LITERAL for each in self._marks(name)),
        }
        texts = (cell.strip() for cell in cells)
        return codes, [None if text in missing else unguard(text).strip(LITERAL) for text in texts]

    def numbers(self, block: Block, name: str, column: Any) -> Floats:
        marked, was_parsed = marked_numbers(self._marks(name)), column.dtype.kind == "f"
        if not was_parsed:
            codes, texts = self.labels(name, column)
            values = np.empty(len(texts))
            for code, text in enumerate(texts):
                try:
                    values[code] = self._number(name, text, marked)
                except InputError as error:
                    self.refuse(block, name, codes == code, str(error))
            column = values[codes]
        for mark in marked:
            column[column == mark] = np.nan
        if (
            was_parsed
            and self._units.get(name) != ""
            and (known := ~np.isnan(column)).any()
            and self._units.setdefault(name, "")
        ):
            self.refuse(block, name, known, _mixed_units("a plain number", self._units[name]))
        return np.asarray(column)

    def refuse(self, block: Block, name: str, rows: Any, problem: str) -> NoReturn:
        line = block.lines[int(np.argmax(rows))]
        raise InputError(f"{self.path}, line {line}, column {name!r}: {problem}") from None

    def _number(self, name: str, text: str | None, marked: list[float]) -> float:
        if text is None or numbers.is_missing_number(text):
            return np.nan
        number, unit = numbers.split_unit(text)
        plain = numbers.plain_number(number, self.decimal)
        if plain is None:
            raise InputError(self._why_no_number(text))
        if float(plain) in marked:
            return np.nan
        if self._units.setdefault(name, unit) != unit:
            raise InputError(_mixed_units(repr(text), self._units[name]))
        if np.isinf(float(plain)):
            raise InputError(f"{text!r} is infinite; correct it, or make it missing with missing=")
        if numbers.loses_digits(plain):
            raise InputError(
                f"{text!r} has more digits than a number in Weka can hold; keep the column as "
                "labels with nominal=, or leave it out with ignore="
            )
        if numbers.reads_both_ways(number) and self.decimal not in text:
            notice = (
                f"{self.path}, column {name!r}: {text!r} is read as {plain}, because the file's "
                f"decimal mark is {self.decimal!r}"
            )
            self._notify(self._notices.setdefault(name, notice))
        if unit:
            reading = "percentages, so 12% is 0.12" if unit == "%" else f"amounts in {unit}"
            self._notify(f"{self.path}, column {name!r} is read as {reading}")
        return float(Decimal(plain).scaleb(-2) if unit == "%" else plain)

    def _why_no_number(self, text: str) -> str:
        other = _OTHER_MARK[self.decimal]
        if numbers.plain_number(numbers.split_unit(text)[0], other):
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


def _mixed_units(what: str, earlier: str) -> str:
    return (
        f"{what} is among {f'amounts in {earlier}' if earlier else 'plain numbers'}; use one "
        "currency or unit throughout, or declare the column with nominal="
    )
