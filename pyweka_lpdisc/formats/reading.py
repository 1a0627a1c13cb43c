"""Open a file in whichever format its name says."""

from pathlib import Path

from pyweka_lpdisc.errors import InputError, OutOfMemoryError, about, notify
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import Column, Columns, Missing, ReadOptions
from pyweka_lpdisc.formats.registry import FORMATS, format_of
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header


def read_dataset(
    path: FilePath,
    *,
    class_column: Column | None = None,
    header: bool = True,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: Missing = (),
    nominal: Columns = (),
    ignore: Columns = (),
    weights: Column | None = None,
    encoding: str = "utf-8",
    sheet: Column | None = None,
) -> Dataset:
    """Read a CSV, ARFF, Parquet or Excel file as `.X`, `.y` and `.weights`.

    A column is given by its name, or by its index from 0.

    Parameters
    ----------
    class_column : by default, the last column
    header : False if a CSV file has no row of names. Its columns are then column1, column2, ...
    delimiter, decimal : the separator and the decimal mark, where the file leaves them in doubt
    missing : further texts that stand for a missing value, or a dict of them by column
    nominal : columns to keep as labels even if they hold numbers
    ignore : columns to leave out
    weights : the column of row weights
    encoding : of a text file, such as "cp1252". Nothing is guessed.
    sheet : of a workbook, by its name or its index from 0. By default, the first.
    """
    options = ReadOptions(
        class_column, header, delimiter, decimal, missing, nominal, ignore, weights, encoding, sheet
    )
    return open_source(Request(path, options)).whole()


def read_training_set(path: FilePath, options: ReadOptions) -> Dataset:
    return ready_to_learn(path, open_source(Request(path, options)).whole())


def ready_to_learn(path: FilePath, data: Dataset) -> Dataset:
    with about(path):
        data = data.with_nominal_class()
    note_rows_without_class(path, data.header, int((data.classes < 0).sum()))
    return data


def note_rows_without_class(path: FilePath, header: Header, count: int) -> None:
    if count:
        notify(
            f"{path}: the class {header.class_name!r} is missing in {count:,} of the rows, "
            "which take no part in fitting"
        )


def open_source(request: Request) -> Source:
    path, format = Path(request.path), format_of(request.path, default=".csv")
    if request.chunk_rows and (not format.chunks or (path.exists() and not path.is_file())):
        raise InputError(
            f"{path}: chunks need a CSV or Parquet file that can be read more than once"
        )
    if request.options.sheet is not None and format is not FORMATS[".xlsx"]:
        raise InputError(f"{path} is not an .xlsx workbook, so it takes no sheet=")
    try:
        return format.open(request)
    except MemoryError:
        raise OutOfMemoryError(path) from None
