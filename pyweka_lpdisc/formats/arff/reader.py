"""Read ARFF as Weka's loader does. liac-arff refuses or misreads much of what that accepts."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from pyweka_lpdisc.data.dataset import Dataset, from_numbers
from pyweka_lpdisc.data.dates import require_nothing_after, start_of_1970
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.errors import InputError, about, listing
from pyweka_lpdisc.formats.arff.dense import decode_dense
from pyweka_lpdisc.formats.arff.header import read_header
from pyweka_lpdisc.formats.arff.roles import with_roles
from pyweka_lpdisc.formats.arff.syntax import tokens, unquote
from pyweka_lpdisc.formats.files import FilePath, text_lines
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.limits import MAX_FILE_CELLS, require_cells

_DECIMAL = r"[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+"
_JAVA_NUMBER = re.compile(rf"\s*(?:({_DECIMAL})[dDfF]?|([+-]?(?:NaN|Infinity)))\s*")
_HAS_WORDS = re.compile(r"[\x00-\x20,]*+[^%]")


def open_arff(request: Request) -> Source:
    lines = enumerate(text_lines(request.path, request.options.encoding), start=1)
    header = read_header(request.path, lines)
    return with_roles(request, _read_rows(request.path, header, lines))


def _read_rows(path: FilePath, header: Header, lines: Iterator[tuple[int, str]]) -> Dataset:
    width = len(header.attributes)
    filled = (each for each in lines if _HAS_WORDS.match(each[1]))
    rows = list(islice(filled, MAX_FILE_CELLS // width + 1))
    if not rows:
        raise InputError(f"{path} has no data rows")
    with about(path):
        require_cells(len(rows), width)
        table = _Table(header, len(rows))
    if table.decode_all("".join([line for _, line in rows])):
        return table.dataset()
    for at, (number, line) in enumerate(rows):
        try:
            table.decode(at, tokens(line))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return table.dataset()


class _Table:
    """Rows as dense numbers. As inside Weka, a label or a text becomes its number."""

    def __init__(self, header: Header, n_rows: int) -> None:
        self._header, self._attributes = header, header.attributes
        self._cells, self._weights = np.zeros((len(header.attributes), n_rows)), np.ones(n_rows)
        self._numbers = {
            each.name: {label: number for number, label in enumerate(each.labels)}
            for each in header.attributes
        }
        # A sparse row leaves out zeros: 0, the first label, the first string, the start of 1970.
        for date in (each for each in header.attributes if each.kind == "date"):
            self._numbers[date.name][start_of_1970(date.date_format)] = 0

    def decode_all(self, text: str) -> bool:
        if columns := decode_dense(text, self._attributes, self._cell):
            np.stack(columns, out=self._cells)
        return bool(columns)

    def decode(self, row: int, words: list[str]) -> None:
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            self._weights[row], words = _number(words[-2], "the row weight"), words[:-3]
            if not 0 <= self._weights[row] < np.inf:
                raise InputError("a row weight must be finite and not negative")
        if words[0] == "{":
            for at, word in zip(self._sparse_indices(words), words[2:-1:2], strict=True):
                self._cells[at, row] = self._cell(self._attributes[at], word)
        elif len(words) == len(self._attributes):
            self._cells[:, row] = list(map(self._cell, self._attributes, words))
        else:
            raise InputError(
                f"{len(words)} values for {len(self._attributes)} attributes; write ? for a "
                "missing value, and put text with spaces, commas or % in quotes"
            )

    def dataset(self) -> Dataset:
        texts = {
            each.name: self._numbers[each.name]
            for each in self._attributes
            if each.kind in ("string", "date")
        }
        return from_numbers(self._header, self._cells, self._weights, texts)

    def _sparse_indices(self, words: list[str]) -> list[int]:
        width = len(self._attributes)
        indices = [int(word[:18]) if word.isdecimal() else width for word in words[1:-1:2]]
        if (
            words[-1] != "}"
            or len(words) % 2
            or any(a >= b for a, b in pairwise([*indices, width]))
        ):
            raise InputError(
                f"a sparse row is {{index value, ...}} with ascending indices from 0 to {width - 1}"
            )
        return indices

    def _cell(self, attribute: Attribute, word: str) -> float:
        if word == "?":
            return np.nan
        if attribute.kind == "numeric":
            return _number(word, f"column {attribute.name!r}")
        text, numbers = unquote(word), self._numbers[attribute.name]
        if attribute.kind == "nominal" and text not in numbers:
            raise InputError(
                f"column {attribute.name!r}: {text!r} is not among the declared labels "
                f"({listing(attribute.labels)}); correct it, or add it to the @attribute line"
            )
        if attribute.kind == "date" and text not in numbers:
            with about(f"column {attribute.name!r}"):
                require_nothing_after(text, attribute.date_format)
        return numbers.setdefault(text, len(numbers))


def _number(word: str, where: str) -> float:
    if number := _JAVA_NUMBER.fullmatch(word) or _JAVA_NUMBER.fullmatch(unquote(word)):
        return float(number[1] or number[2])
    raise InputError(f"{where}: {word!r} is not a number; write ? for a missing value")
