"""Read and write ARFF as Weka does, and read KEEL's. liac-arff refuses or misreads much of it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.checks import MAX_FILE_CELLS, require_cells
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.arff_syntax import quote, read_header, tokens, unquote
from pyweka_lpdisc.files.cell_text import parse_text, text_rows
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.files.typed_columns import with_roles
from pyweka_lpdisc.table.dataset import Dataset, from_numbers
from pyweka_lpdisc.table.dates import require_nothing_after, start_of_1970
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.text import listing, number_text

_DECIMAL = r"[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+"
_JAVA_NUMBER = re.compile(rf"\s*(?:({_DECIMAL})[dDfF]?|([+-]?(?:NaN|Infinity)))\s*")
_KEEL_NULL = "<null>"
_HAS_WORDS = re.compile(r"[\x00-\x20,]*+[^%]")


def open_arff(request: Request, lines: Iterator[str]) -> Source:
    numbered = enumerate(lines, start=1)
    header = read_header(request.path, numbered)
    return with_roles(request, _read_rows(request.path, header, numbered))


def _read_rows(path: FilePath, header: Header, lines: Iterator[tuple[int, str]]) -> Dataset:
    width = len(header.attributes)
    filled = (numbered for numbered in lines if _HAS_WORDS.match(numbered[1]))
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
        self._header = header
        self._attributes = header.attributes
        self._cells = np.zeros((len(header.attributes), n_rows))
        self._weights = np.ones(n_rows)
        self._numbers = {
            attribute.name: {label: number for number, label in enumerate(attribute.labels)}
            for attribute in header.attributes
        }
        # A sparse row leaves out zeros: 0, the first label, the first string, the start of 1970.
        for date in (attribute for attribute in header.attributes if attribute.kind == "date"):
            self._numbers[date.name][start_of_1970(date.date_format)] = 0

    def decode_all(self, text: str) -> bool:
        columns = decode_dense(text, self._attributes, self._cell)
        if columns:
            np.stack(columns, out=self._cells)
        return bool(columns)

    def decode(self, row: int, words: list[str]) -> None:
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            self._weights[row] = _number(words[-2], "the row weight")
            words = words[:-3]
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
            attribute.name: self._numbers[attribute.name]
            for attribute in self._attributes
            if attribute.kind in ("string", "date")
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
        numbers = self._numbers[attribute.name]
        is_null = word == _KEEL_NULL and word not in numbers and attribute.kind != "string"
        if word == "?" or is_null:
            return np.nan
        if attribute.kind == "numeric":
            return _number(word, f"column {attribute.name!r}")
        text = unquote(word)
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
    number = _JAVA_NUMBER.fullmatch(word) or _JAVA_NUMBER.fullmatch(unquote(word))
    if number:
        return float(number[1] or number[2])
    raise InputError(f"{where}: {word!r} is not a number; write ? for a missing value")


def decode_dense(
    text: str, attributes: tuple[Attribute, ...], decode: Callable[[Attribute, str], float]
) -> list[Floats] | None:
    """Return the columns as numbers, or None at the least doubt: the slow reader then decides."""
    if "{" in text or any(attribute.kind not in ("numeric", "nominal") for attribute in attributes):
        return None
    labelled = {
        at: object for at, attribute in enumerate(attributes) if attribute.kind == "nominal"
    }
    options = {
        "header": None,
        "na_values": {
            at: ["?"] if at in labelled else ["?", _KEEL_NULL] for at in range(len(attributes))
        },
        "skipinitialspace": True,
        "quoting": csv.QUOTE_NONE,
    }
    try:
        table = parse_text(text, dtype=labelled, **options)
        columns = zip(attributes, (column for _, column in table.items()), strict=True)
        return [
            _dense_labels(column, attribute, decode)
            if attribute.kind == "nominal"
            else _dense_numbers(column)
            for attribute, column in columns
        ]
    except ValueError:
        return None


def _dense_numbers(column: "pd.Series[float]") -> Floats:
    if column.dtype.kind not in "if" or np.isinf(values := column.to_numpy(np.float64)).any():
        raise ValueError
    return np.array(values)


def _dense_labels(
    column: "pd.Series[str]", attribute: Attribute, decode: Callable[[Attribute, str], float]
) -> Floats:
    codes, cells = pd.factorize(column)
    # With a comma after it, a cell whose quote is still open does not come out as itself.
    if any(tokens(f"{cell},") != [cell.strip(" \t")] for cell in cells):
        raise ValueError
    return np.array([*(decode(attribute, cell.strip(" \t")) for cell in cells), np.nan]).take(codes)


def write_arff(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Iterable[str] = ()
) -> None:
    """Write the rows as ARFF. Numbers keep every digit, and any text survives."""
    preamble = [f"% {comment}\n" for comment in comments] + [header_text(header)]
    write_text(path, chain(preamble, chain.from_iterable(map(_data_text, chunks))))


def header_text(header: Header) -> str:
    declarations = [
        f"@attribute {quote(attribute.name)} {_type(attribute)}\n"
        for attribute in header.attributes
    ]
    return f"@relation {quote(header.relation)}\n\n{''.join(declarations)}\n@data\n"


def _type(attribute: Attribute) -> str:
    if attribute.kind == "nominal":
        return "{" + ",".join(map(quote, attribute.labels)) + "}"
    if "date" in (attribute.kind, attribute.unit):
        return f"date {quote(attribute.date_format)}"
    return attribute.kind


def _data_text(data: Dataset) -> Iterator[str]:
    for span, rows in text_rows(data, quote, missing="?"):
        lines = list(map(",".join, rows))
        if data.weights is not None:
            for row, weight in enumerate(data.weights[span].tolist()):
                if weight != 1:
                    lines[row] += f",{{{number_text(weight)}}}"
        yield "\n".join(lines) + "\n"
