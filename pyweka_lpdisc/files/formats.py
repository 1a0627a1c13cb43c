"""Read and write a table in whichever format its name says.

A new format is a reader, a writer and an entry in `FORMATS`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyweka_lpdisc.errors import InputError, about, notify, out_of_memory
from pyweka_lpdisc.files.arff import open_arff, write_arff
from pyweka_lpdisc.files.csv.reader import open_csv
from pyweka_lpdisc.files.csv.writer import write_csv
from pyweka_lpdisc.files.excel import open_excel, write_excel
from pyweka_lpdisc.files.parquet import open_parquet, write_parquet
from pyweka_lpdisc.files.paths import FilePath, nearest_suffix, plain_name
from pyweka_lpdisc.files.screening import screened
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ALL_DATES, READ_OPTIONS, ReadOptions, with_parameters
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
    nearest = nearest_suffix(path)
    if nearest:
        notify(
            f"{path} will hold {default[1:].upper()}, as its own format cannot be written; "
            f"the nearest that can is {nearest}"
        )
    format_of(path, default).write(path, header, chunks, comments)


def read_dataset(path: FilePath, **options: Any) -> Dataset:
    """Read a CSV, ARFF, Parquet or Excel file.

    A column is given by its name, or by its index from 0.

    Parameters
    ----------
    path : str or path
        The suffix says the format. Any other file is read as CSV.
    {options}

    Returns
    -------
    Dataset
        The attributes as `.X`, the class as `.y`, and any row weights as `.weights`.
    """
    reading = ReadOptions(**options)
    reading.require_no_keep("read_dataset")
    # Only the fit knows whether it reads dates, so it decides what becomes of those.
    return open_source(Request(path, reading, named=frozenset([ALL_DATES]))).whole()


read_dataset.__doc__ = with_parameters(read_dataset.__doc__, READ_OPTIONS)


def read_training_set(
    path: FilePath,
    options: ReadOptions,
    numeric_target: bool | None = False,
    named: frozenset[str] = frozenset(),
) -> Dataset:
    request = Request(path, options, numeric_target=bool(numeric_target), named=named)
    return ready_to_learn(path, open_source(request).whole(), numeric_target)


def ready_to_learn(path: FilePath, data: Dataset, numeric_target: bool | None) -> Dataset:
    with about(path, is_file=True):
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
    if has_parts:
        chunk_rows = max(100, _CELLS_AT_ONCE // len(trained.names))
    else:
        chunk_rows = None
    return open_source(Request(path, options, chunk_rows, trained, unseen, idle=idle))


def open_source(request: Request) -> Source:
    path = Path(request.path)
    format = format_of(request.path, default=".csv")
    if path.is_dir():
        format = FORMATS[".parquet"]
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
        if error.option == "delimiter" and not is_text:  # That cure would not work here.
            raise InputError(error.cause) from None
        raise
    except MemoryError:
        raise out_of_memory(path) from None
