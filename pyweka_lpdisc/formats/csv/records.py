"""Lines to rows. pandas reports no line numbers and pads short rows, so rows are checked here."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.files import FilePath, Lines
from pyweka_lpdisc.limits import MAX_LINE_LENGTH

_IN_QUOTES = r'(?:[^"]++|"")*+'


class Splitter:
    """Splits as pandas does: a quote counts only at the start of a cell, and "" is a quote."""

    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        self.filler = delimiter + ' \t\n"\xa0'
        mark = re.escape(delimiter)
        lead = "" if delimiter == " " else " *+"
        tail = "[ \t]*+".replace(delimiter, "") if delimiter.isspace() else "[ \t]*+"
        cell = rf'{lead}(?:"({_IN_QUOTES})"{tail}|(?!")([^{mark}\n]*+))'
        self._cell = re.compile(cell + mark)
        self._closed = re.compile(rf"(?:{cell}{mark})*+{cell}\n?")
        self._open = re.compile(rf'(?:{cell}{mark})*+{lead}"{_IN_QUOTES}')

    def cells(self, record: str) -> list[str]:
        found = self._cell.findall(record.removesuffix("\n") + self.delimiter)
        return [(quoted.replace('""', '"') or plain).strip() for quoted, plain in found]

    def width(self, record: str) -> int:
        return len(self._cell.findall(record.removesuffix("\n") + self.delimiter))

    def records(self, path: FilePath, lines: Lines) -> Lines:
        """Each row's text with its first line. A row goes on while a quote is open."""
        for number, line in lines:
            if '"' in line and not self._closed.fullmatch(line):
                parts, rest, length = [line], line, len(line)
                while length <= MAX_LINE_LENGTH and self._open.fullmatch(rest):
                    following = next(lines, None)
                    if following is None:
                        break
                    parts.append(following[1])
                    rest, length = '"' + following[1], length + len(following[1])
                if not self._closed.fullmatch(rest):
                    raise InputError(
                        f"{path}, line {number}: a quote is not closed at the end of its cell; "
                        'put the whole cell in quotes, and write "" for a quote inside it'
                    )
                line = "".join(parts)
            yield number, line


def join(cells: Sequence[str], delimiter: str) -> str:
    return delimiter.join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\n"


@dataclass(frozen=True)
class Block:
    """Rows that all have a cell for each name."""

    names: list[str]
    delimiter: str
    lines: list[int]
    text: str

    def as_text(self, columns: Collection[str]) -> pd.DataFrame:
        return self.parse(columns, dtype=object, na_filter=False)

    def parse(self, columns: Collection[str], **options: Any) -> pd.DataFrame:
        if not columns:
            return pd.DataFrame()
        table: pd.DataFrame = pd.read_csv(
            io.BytesIO(self.text.encode()),
            sep=self.delimiter,
            names=self.names,
            usecols=list(columns),
            skipinitialspace=self.delimiter != " ",
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **options,
        )
        return table


def in_blocks(
    rows: Lines, names: list[str], delimiter: str, sizes: Iterator[int]
) -> Iterator[Block]:
    while batch := list(islice(rows, next(sizes))):
        lines, records = zip(*batch, strict=True)
        yield Block(names, delimiter, list(lines), "".join(records))
