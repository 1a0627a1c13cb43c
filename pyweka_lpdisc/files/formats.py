"""Read and write a table in whichever format its name says.

A new format is a reader, a writer and an entry in `FORMATS`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyweka_lpdisc.errors import InputError, OutOfMemoryError, about_file, notify
from pyweka_lpdisc.files.arff import open_arff, write_arff
from pyweka_lpdisc.files.csv.reader import open_csv
from pyweka_lpdisc.files.csv.writer import write_csv
from pyweka_lpdisc.files.excel import open_excel, write_excel
from pyweka_lpdisc.files.parquet import open_parquet, write_parquet
from pyweka_lpdisc.files.paths import FilePath, nearest_suffix, plain_name
from pyweka_lpdisc.files.screening import screened
from pyweka_lpdisc.files.source import Column, Columns, Missing, ReadOptions, Request, Source
from pyweka_lpdisc.table.dataset import Dataset, ready_for
from pyweka_lpdisc.table.header import Header

_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Format:
    open: Callable[[Request], Source]
    write: Callable[[FilePath, Header, Iterable[Dataset], Sequence[str]], None]
    """Takes the rows in chunks, and comments, which a format without a place for them drops."""
    chunks: bool = False
    """Whether it can be read a part at a time."""


FORMATS = {
    ".arff": Format(open_arff, write_arff),
    ".csv": Format(open_csv, write_csv, chunks=True),
    ".tsv": Format(open_csv, write_csv, chunks=True),
    ".parquet": Format(open_parquet, write_parquet, chunks=True),
    ".xlsx": Format(open_excel, write_excel),
}


def format_of(path: FilePath, default: str) -> Format:
    """A name with no known suffix has the format of the suffix `default`."""
    return FORMATS.get(plain_name(path).suffix.lower(), FORMATS[default])


def write_table(
    path: FilePath,
    default: str,
    header: Header,
    chunks: Iterable[Dataset],
    comments: Sequence[str] = (),
) -> None:
    if nearest := nearest_suffix(path):
        notify(
            f"{path} will hold {default[1:].upper()}, as its own format cannot be written; "
            f"the nearest that can is {nearest}"
        )
    format_of(path, default).write(path, header, chunks, comments)


def read_dataset(
    path: FilePath,
    *,
    class_column: Column | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: Missing = (),
    nominal: Columns = (),
    ignore: Columns = (),
    weights: Column | None = None,
    encoding: str = "utf-8",
    sheet: Column | None = None,
    use: Columns = (),
    skip_totals: bool = True,
) -> Dataset:
    """Read a CSV, ARFF, Parquet or Excel file as `.X`, `.y` and `.weights`.

    A column is given by its name, or by its index from 0.

    Parameters
    ----------
    class_column : by default, the last column
    header : whether a CSV file has a row of names, where its first row leaves that in doubt.
        Without one, its columns are column1, column2, ...
    delimiter, decimal : the separator and the decimal mark, where the file leaves them in doubt
    missing : further texts that stand for a missing value, or a dict of them by column
    nominal : columns to keep as labels even if they hold numbers
    ignore : columns to leave out
    weights : the column of row weights
    encoding : of a text file, such as "cp1252". Nothing is guessed.
    sheet : of a workbook, by its name or its index from 0. By default, the first visible one.
    use : columns to learn from although they are row identifiers, which are otherwise left out
    skip_totals : False to read a last row of totals as data
    """
    options = ReadOptions(
        class_column, header, delimiter, decimal, missing, nominal, ignore, weights, encoding, sheet
    )
    return open_source(Request(path, replace(options, use=use, skip_totals=skip_totals))).whole()


def read_training_set(
    path: FilePath,
    options: ReadOptions,
    numeric_target: bool | None = False,
    named: frozenset[str] = frozenset(),
) -> Dataset:
    request = Request(path, options, numeric_target=bool(numeric_target), named=named)
    return ready_to_learn(path, open_source(request).whole(), numeric_target)


def ready_to_learn(path: FilePath, data: Dataset, numeric_target: bool | None) -> Dataset:
    with about_file(path):
        data = ready_for(data, numeric_target)
    note_rows_without_class(path, data.header, int((~data.has_target).sum()))
    return data


def note_rows_without_class(path: FilePath, header: Header, count: int) -> None:
    if count:
        notify(
            f"{path}: the class {header.class_name!r} is missing in {count:,} of the rows, "
            "which take no part in fitting"
        )


def open_in_parts(
    path: FilePath,
    options: ReadOptions,
    trained: Header,
    unseen: str = "neutral",
    idle: tuple[str, ...] = (),
) -> Source:
    """A later file, in bounded memory if its format allows that."""
    has_parts = format_of(path, ".csv").chunks and (Path(path).is_file() or Path(path).is_dir())
    chunk_rows = max(100, _CELLS_AT_ONCE // len(trained.names)) if has_parts else None
    return open_source(Request(path, options, chunk_rows, trained, unseen, idle=idle))


def open_source(request: Request) -> Source:
    path, format = Path(request.path), format_of(request.path, default=".csv")
    format = FORMATS[".parquet"] if path.is_dir() else format
    if request.chunk_rows and (not format.chunks or path.is_fifo() or path.is_char_device()):
        raise InputError(
            f"{path}: chunks need a CSV or Parquet file that can be read more than once"
        )
    if request.options.sheet is not None and format is not FORMATS[".xlsx"]:
        raise InputError(f"{path} is not an .xlsx workbook, so it takes no sheet=")
    is_text = format.open is FORMATS[".csv"].open
    if request.options.encoding != "utf-8" and not is_text and format is not FORMATS[".arff"]:
        notify(f"{path} is not a text file, so encoding= does not apply")
    try:
        return screened(format.open(request), request)
    except InputError as error:
        if is_text or not str(error).endswith("delimiter="):
            raise
        raise InputError(re.split("; if the separator| and quote text", str(error))[0]) from None
    except MemoryError:
        raise OutOfMemoryError(path) from None
