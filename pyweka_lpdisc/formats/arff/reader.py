"""Read ARFF as Weka's loader does. liac-arff refuses or misreads much of what that accepts."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np

from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.formats.arff.header import read_header
from pyweka_lpdisc.formats.arff.syntax import tokens, unquote
from pyweka_lpdisc.formats.files import FilePath, text_lines
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.formats.typed import typed_source
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import strptime_format
from pyweka_lpdisc.table.header import Attribute, Header

_DECIMAL = r"[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+"
_JAVA_NUMBER = re.compile(rf"\s*(?:({_DECIMAL})[dDfF]?|([+-]?(?:NaN|Infinity)))\s*")


def open_arff(request: Request) -> Source:
    path = request.path
    lines = enumerate(text_lines(path, request.options.encoding), start=1)
    header = read_header(path, lines)
    rows = _Rows(header)
    cells = np.fromiter(rows.decode(path, lines), np.dtype((np.float64, (len(header.names),))))
    if not len(cells):
        raise InputError(f"{path} has no data rows")
    columns = dict(map(rows.column, header.attributes, np.ascontiguousarray(cells.T)))
    weights = np.array(rows.weights)
    return typed_source(
        request, Dataset(header, columns, None if (weights == 1).all() else weights)
    )


class _Rows:
    """Decodes rows as dense numbers. As inside Weka, a label or a text becomes its number."""

    def __init__(self, header: Header) -> None:
        self.weights: list[float] = []
        self._attributes = header.attributes
        self._numbers = {
            each.name: {label: number for number, label in enumerate(each.labels)}
            for each in header.attributes
        }

    def decode(self, path: FilePath, lines: Iterator[tuple[int, str]]) -> Iterator[list[float]]:
        for number, line in lines:
            if words := tokens(line):
                try:
                    yield self._row(words)
                except InputError as error:
                    raise InputError(f"{path}, line {number}: {error}") from None

    def column(self, attribute: Attribute, cells: Any) -> tuple[str, Any]:
        if attribute.kind != "numeric":
            cells = np.nan_to_num(cells, nan=-1).astype(np.int64)
        if attribute.kind in ("string", "date"):
            cells = np.array([*self._numbers[attribute.name], None], dtype=object)[cells]
        return attribute.name, cells

    def _row(self, words: list[str]) -> list[float]:
        weight = 1.0
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            weight, words = _number(words[-2], "the row weight"), words[:-3]
            if not 0 <= weight < np.inf:
                raise InputError("a row weight must be finite and not negative")
        self.weights.append(weight)
        if words[0] == "{":
            return self._sparse_row(words)
        if len(words) != len(self._attributes):
            raise InputError(
                f"{len(words)} values for {len(self._attributes)} attributes; write ? for a "
                "missing value, and put text with spaces, commas or % in quotes"
            )
        return list(map(self._cell, self._attributes, words))

    def _sparse_row(self, words: list[str]) -> list[float]:
        width = len(self._attributes)
        indices = [int(word) if word.isdecimal() else width for word in words[1:-1:2]]
        if words[-1] != "}" or len(words) % 2 or indices != sorted({*indices} & {*range(width)}):
            raise InputError(
                f"a sparse row is {{index value, ...}} with ascending indices from 0 to {width - 1}"
            )
        given = dict(zip(indices, words[2:-1:2], strict=True))
        return [
            self._cell(each, given[at]) if at in given else self._omitted_cell(each)
            for at, each in enumerate(self._attributes)
        ]

    def _omitted_cell(self, attribute: Attribute) -> float:
        """Zero: the number 0, the first label, the first string, or the start of 1970."""
        if attribute.kind != "date":
            return 0
        pattern = strptime_format(attribute.date_format).replace("%f", "000")
        return self._text_number(attribute, datetime.fromtimestamp(0, UTC).strftime(pattern))

    def _cell(self, attribute: Attribute, word: str) -> float:
        if word == "?":
            return np.nan
        if attribute.kind == "numeric":
            return _number(word, f"column {attribute.name!r}")
        text = unquote(word)
        if attribute.kind == "nominal" and text not in self._numbers[attribute.name]:
            raise InputError(
                f"column {attribute.name!r}: {text!r} is not among the declared labels "
                f"({listing(attribute.labels)}); correct it, or add it to the @attribute line"
            )
        return self._text_number(attribute, text)

    def _text_number(self, attribute: Attribute, text: str) -> float:
        numbers = self._numbers[attribute.name]
        return numbers.setdefault(text, len(numbers))


def _number(word: str, where: str) -> float:
    if number := _JAVA_NUMBER.fullmatch(word) or _JAVA_NUMBER.fullmatch(unquote(word)):
        return float(number[1] or number[2])
    raise InputError(f"{where}: {word!r} is not a number; write ? for a missing value")
