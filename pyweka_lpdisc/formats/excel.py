"""Excel workbooks, through openpyxl. A sheet is read as the CSV that a spreadsheet would save."""

import io
import math
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from itertools import chain
from typing import Any

from pyweka_lpdisc.errors import InputError, about, listing, notify, require_extra
from pyweka_lpdisc.formats.cells import text_rows, with_weight_column
from pyweka_lpdisc.formats.csv.reader import open_lines
from pyweka_lpdisc.formats.csv.spreadsheet import csv_cell
from pyweka_lpdisc.formats.files import FilePath, open_binary
from pyweka_lpdisc.formats.options import find_place
from pyweka_lpdisc.formats.outputs import replacing
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MAX_UNPACKING, require_cells
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header

# Excel's own limits.
_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767
_ALWAYS_UNPACKED = 10_000_000
_ROWS_SEARCHED_FOR_FORMULAS = 200


def _openpyxl() -> Any:
    require_extra("openpyxl", "excel", "Excel")
    return import_module("openpyxl")


def open_excel(request: Request) -> Source:
    library = _openpyxl()
    options = replace(request.options, delimiter=",", decimal=request.options.decimal or ".")
    with open_binary(request.path) as stream, about(request.path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that we never read
        try:
            _require_modest(stream)
            with closing(library.load_workbook(stream, read_only=True, data_only=True)) as book:
                sheet, others = _chosen_sheet(book, options.sheet)
                lines = _as_csv(sheet, str(options.decimal))
            is_stale = _has_uncomputed_formulas(stream, sheet.title)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # a damaged workbook can make openpyxl raise anything
            raise InputError(f"it is damaged, or is not an .xlsx workbook ({error})") from None
    if is_stale:
        notify(
            f"{request.path} has formulas that no spreadsheet has computed, so they may be read as "
            "missing or 0; open it in one and save it"
        )
    if others:
        notify(
            f"{request.path}: the first sheet, {sheet.title!r}, is read; "
            f"for {listing(others)}, use sheet="
        )
    return open_lines(replace(request, options=options), iter(lines))


def _chosen_sheet(book: Any, wanted: Any) -> tuple[Any, list[str]]:
    """Also the names of the other sheets with rows, if the user did not choose."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # they may claim anything
    if wanted is not None:
        return book[find_place(wanted, [each.title for each in book.worksheets], "sheet")], []
    first, *others = book.worksheets
    return first, [each.title for each in others if next(each.iter_rows(), None) is not None]


def _has_uncomputed_formulas(stream: Any, title: str) -> bool:
    """Programs that write formulas leave them for the spreadsheet, and say so in the workbook."""
    with zipfile.ZipFile(stream) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        if not any(b'fullCalcOnLoad="1"' in part for part in parts):
            return False
    with closing(_openpyxl().load_workbook(stream, read_only=True)) as book:
        book[title].reset_dimensions()
        rows = book[title].iter_rows(max_row=_ROWS_SEARCHED_FOR_FORMULAS)
        return any(cell.data_type == "f" for row in rows for cell in row)


def _require_modest(stream: Any) -> None:
    with zipfile.ZipFile(stream) as archive:
        unpacked = sum(each.file_size for each in archive.infolist())
    most = min(
        MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED, MAX_UNPACKING * stream.seek(0, io.SEEK_END))
    )
    if unpacked > most:
        raise InputError(
            f"it unpacks to {unpacked:,} bytes, past its limit of {most:,}; save it as CSV"
        )


def _as_csv(sheet: Any, decimal: str) -> list[str]:
    """A line for each row, so that messages give the sheet's own row numbers."""
    rows, width, n_cells, length = [], 1, 0, 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = [_text(value, decimal) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        rows.append((",".join(cells), len(cells)))
        width = max(width, len(cells))
        n_cells += len(row)
        length += len(rows[-1][0])
        require_cells(number, width, MAX_SHEET_CELLS)
        if number > _ROWS or n_cells > MAX_SHEET_CELLS or length > MAX_UNPACKED_BYTES:
            raise InputError("its sheet is past the limit on rows, cells or text; save it as CSV")
    return [line + "," * (width - count if count else 0) + "\n" for line, count in rows]


def _text(value: Any, decimal: str) -> str:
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
    for number, row in enumerate(_rows(path, chunks), start=1):
        if number > _ROWS or len(row) > _COLUMNS:
            raise InputError(
                f"{path}: a sheet holds {_ROWS:,} rows of {_COLUMNS:,} columns; write CSV"
            )
        for column, (text, is_number) in enumerate(row, start=1):
            if len(text) > _CHARACTERS or library.cell.cell.ILLEGAL_CHARACTERS_RE.search(text):
                raise InputError(
                    f"{path}: a sheet cannot hold the text {text!r}; write CSV or ARFF"
                )
            # With its type set, text never becomes a formula, and a number keeps every digit.
            if text:
                book.active.cell(number, column, text).data_type = "n" if is_number else "s"
    book.save(content := io.BytesIO())
    with replacing(path) as stream:
        stream.write(content.getbuffer())


def _rows(path: FilePath, chunks: Iterable[Dataset]) -> Iterator[list[tuple[str, bool]]]:
    for number, data in enumerate(with_weight_column(path, chunks)):
        if number == 0:
            yield [(name, False) for name in data.header.names]
        numeric = [each.kind == "numeric" for each in data.header.attributes]
        for row in chain.from_iterable(rows for _, rows in text_rows(data, str, missing="")):
            if not any(row):  # it would be skipped as empty
                yield [("?", False)] * len(row)
                continue
            yield [
                (text, bool(is_number and text and math.isfinite(float(text))))
                for text, is_number in zip(row, numeric, strict=True)
            ]
