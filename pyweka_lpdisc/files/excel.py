"""Excel workbooks, through openpyxl. A sheet is read as the CSV that a spreadsheet would save."""

import gc
import io
import math
import re
import sys
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING

from pyweka_lpdisc.checks import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MAX_UNPACKING, require_cells
from pyweka_lpdisc.errors import InputError, about, notify, require_extra
from pyweka_lpdisc.files.cell_text import text_rows, with_weight_column
from pyweka_lpdisc.files.csv.reader import open_csv
from pyweka_lpdisc.files.csv.writer import csv_cell
from pyweka_lpdisc.files.paths import FilePath, open_binary
from pyweka_lpdisc.files.safe_writing import replacing
from pyweka_lpdisc.files.source import Request, Source, find_place
from pyweka_lpdisc.options import ColumnId
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header, is_marked
from pyweka_lpdisc.table.text_numbers import plain_number, split_unit
from pyweka_lpdisc.text import listing

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

# Excel's own limits.
_ROWS = 1_048_576
_COLUMNS = 16_384
_CHARACTERS = 32_767
_ALWAYS_UNPACKED = 10_000_000

_MARK = "lpdisc.supervised_cuts"
"""A workbook of discretized rows has it among its keywords."""
_ZEROS = re.compile("00+")


@dataclass(frozen=True)
class _Formula:
    place: str


def _openpyxl() -> ModuleType:
    require_extra("openpyxl", "excel", "Excel")
    return import_module("openpyxl")


def open_excel(request: Request) -> Source:
    library = _openpyxl()
    options = replace(request.options, delimiter=",")
    with open_binary(request.path) as stream, about(request.path), warnings.catch_warnings():
        # Its warnings are about styles, which we never read.
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            _require_modest(stream)
            with closing(library.load_workbook(stream, read_only=True)) as book:
                sheet, others = _chosen_sheet(book, options.sheet)
                rows = _cells(sheet)
                has_mark = _MARK in (book.properties.keywords or "")
            if any(isinstance(cell, _Formula) for row in rows for cell in row):
                _compute(rows, stream, sheet.title)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # A damaged workbook can make openpyxl raise anything.
            raise InputError(f"it is damaged, or is not an .xlsx workbook ({error})") from None
    if others:
        notify(
            f"{request.path}: the first visible sheet, {sheet.title!r}, is read; "
            f"for {listing(others)}, use sheet="
        )
    options = replace(options, decimal=options.decimal or _decimal_mark(rows))
    lines = _as_csv(rows, str(options.decimal), keeps_empty_rows=bool(request.trained))
    return open_csv(replace(request, options=options), lines, has_mark)


def _chosen_sheet(book: "Workbook", wanted: ColumnId | None) -> tuple["Worksheet", list[str]]:
    """Return the sheet to read, and the names of others with rows if the user did not choose."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # A sheet may claim any size.
    if wanted is not None:
        return book[
            find_place(wanted, [candidate.title for candidate in book.worksheets], "sheet")
        ], []
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    first, *others = visible or book.worksheets
    return first, [other.title for other in others if next(other.iter_rows(), None) is not None]


def _compute(rows: list[list[object]], stream: io.BufferedIOBase, title: str) -> None:
    """Put the stored value of each formula in its place.

    A program that writes formulas gives them no value, or gives them all 0 and says so.
    """
    results = {}
    with closing(_openpyxl().load_workbook(stream, read_only=True, data_only=True)) as book:
        book[title].reset_dimensions()
        for row, stored in zip(rows, book[title].iter_rows(), strict=False):
            for at, cell in enumerate(row):
                if isinstance(cell, _Formula):
                    row[at] = results[cell.place] = _value(stored[at])
    uncomputed = [place for place, result in results.items() if result is None]
    if not any(results.values()) and _awaits_computing(stream):
        uncomputed = list(results)
    if uncomputed:
        raise InputError(
            f"the formula in cell {uncomputed[0]} was never computed, so it has no value; open "
            "the workbook in a spreadsheet and save it"
        )


def _awaits_computing(stream: io.BufferedIOBase) -> bool:
    with zipfile.ZipFile(stream) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        return any(b'fullCalcOnLoad="1"' in part for part in parts)


def _require_modest(stream: io.BufferedIOBase) -> None:
    with zipfile.ZipFile(stream) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    most = min(
        MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED, MAX_UNPACKING * stream.seek(0, io.SEEK_END))
    )
    if unpacked > most:
        raise InputError(
            f"it unpacks to {unpacked:,} bytes, past its limit of {most:,}; save it as CSV"
        )


def _cells(sheet: "Worksheet") -> list[list[object]]:
    rows = []
    width = 1
    n_cells = 0
    length = 0
    for number, row in enumerate(sheet.iter_rows(), start=1):
        rows.append(cells := list(map(_value, row)))
        while cells and cells[-1] in (None, ""):
            cells.pop()
        width = max(width, len(cells))
        n_cells = n_cells + len(row)
        length += sum(len(cell) for cell in cells if isinstance(cell, str))
        require_cells(number, width, MAX_SHEET_CELLS)
        if number > _ROWS or n_cells > MAX_SHEET_CELLS or length > MAX_UNPACKED_BYTES:
            raise InputError("its sheet is past the limit on rows, cells or text; save it as CSV")
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _value(cell: "Cell") -> object:
    """Return a cell's value.

    A formula whose result is an empty text has a value, although openpyxl gives None.
    """
    if cell.data_type == "f":
        return _Formula(cell.coordinate)
    if cell.data_type == "str" and cell.value is None:
        return ""
    # A spreadsheet keeps the zeros of a code such as 02100 in the cell's format.
    if type(cell.value) is int and _ZEROS.fullmatch(cell.number_format or ""):
        return f"{cell.value:0{len(cell.number_format)}}"
    return cell.value


def _decimal_mark(rows: list[list[object]]) -> str:
    """Return the decimal mark of the numbers that were typed as text."""
    texts = {split_unit(cell.strip())[0] for row in rows for cell in row if isinstance(cell, str)}
    return max(".,", key=lambda mark: sum(plain_number(text, mark) is not None for text in texts))


def _as_csv(rows: list[list[object]], decimal: str, keeps_empty_rows: bool) -> Iterator[str]:
    """Yield a line for each row, so that messages give the sheet's own row numbers."""
    width = max(map(len, rows), default=1)
    for row in rows:
        padding = [""] * (width - len(row) if row or keeps_empty_rows else 0)
        yield ",".join([*(_text(value, decimal) for value in row), *padding]) + "\n"


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float) and decimal == ",":
        return f'"{value}"'.replace(".", ",")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        return str(value)
    return "" if value is None else csv_cell(str(value))


def write_excel(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    library = _openpyxl()
    book = library.Workbook()
    if is_marked(header):
        book.properties.keywords = _MARK
    held = []
    n_rows = 1
    # The size is checked first, because making cells is slow.
    for data in with_weight_column(chunks):
        held.append(data)
        n_rows = n_rows + data.n_rows
        if n_rows > _ROWS or len(data.header.names) > _COLUMNS:
            raise InputError(
                f"{path}: a sheet holds {_ROWS:,} rows of {_COLUMNS:,} columns; write CSV"
            )
    for number, row in enumerate(_rows(held), start=1):
        for column, (text, is_number) in enumerate(row, start=1):
            if len(text) > _CHARACTERS or library.cell.cell.ILLEGAL_CHARACTERS_RE.search(text):
                raise InputError(
                    f"{path}: a sheet cannot hold the text {text!r}; write CSV or ARFF"
                )
            # With its type set, text never becomes a formula, and a number keeps every digit.
            if text:
                book.active.cell(number, column, text).data_type = "n" if is_number else "s"
    with replacing(path) as stream:
        stream.write(_packed(path, book))


def _packed(path: FilePath, book: "Workbook") -> bytes:
    """Return the workbook's bytes.

    openpyxl goes through temporary files. If one fails, so do its writers as they are freed.
    """
    usual = sys.unraisablehook
    sys.unraisablehook = lambda failure: None
    try:
        try:
            book.save(content := io.BytesIO())
            return content.getvalue()
        except Exception as error:
            cause = getattr(error, "strerror", None) or str(error)
        gc.collect()
    finally:
        sys.unraisablehook = usual
    raise InputError(f"cannot write {path} by way of the temporary folder: {cause}")


def _rows(chunks: Iterable[Dataset]) -> Iterator[list[tuple[str, bool]]]:
    for number, data in enumerate(chunks):
        if number == 0:
            yield [(name, False) for name in data.header.names]
        numeric = [attribute.kind == "numeric" for attribute in data.header.attributes]
        for row in chain.from_iterable(rows for _, rows in text_rows(data, str, missing="")):
            if not any(row):  # A row without any value would be skipped when it is read.
                yield [("?", False)] * len(row)
                continue
            yield [
                (text, bool(is_number and text and math.isfinite(float(text))))
                for text, is_number in zip(row, numeric, strict=True)
            ]
