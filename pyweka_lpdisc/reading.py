"""Open a table in whichever format it has.

The readers are in `files/`, but for the two that need Weka's own loaders.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from pyweka_lpdisc.errors import InputError, about, notify, out_of_memory
from pyweka_lpdisc.files import arff_syntax, libsvm
from pyweka_lpdisc.files.arff import open_arff
from pyweka_lpdisc.files.csv.reader import open_csv
from pyweka_lpdisc.files.excel import open_excel
from pyweka_lpdisc.files.guesses.screening import screened
from pyweka_lpdisc.files.parquet import open_parquet
from pyweka_lpdisc.files.paths import FilePath, plain_name, text_lines
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ALL_DATES, READ_OPTIONS, ReadOptions, with_parameters
from pyweka_lpdisc.table.dataset import Dataset, ready_for
from pyweka_lpdisc.table.header import Header

_CELLS_AT_ONCE = 500_000

TextReader = Callable[[Request, Iterator[str]], Source]


def read_dataset(path: FilePath, **options: Any) -> Dataset:
    """Read a CSV, ARFF, Parquet, Excel, KEEL, C4.5, XRFF or LibSVM file.

    A column is given by its name, or by its index from 0.

    Parameters
    ----------
    path : str or path
        ARFF, KEEL and LibSVM are known by their content, and the others by their suffix. Any
        other file is read as CSV.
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


def read_test_set(path: FilePath, options: ReadOptions, trained: Header, unseen: str) -> Dataset:
    """Read a file whose class and column types are those of training."""
    request = Request(path, options.for_later_rows(), trained=trained, unseen=unseen)
    return open_source(request).whole()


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
    """Open a later file, in bounded memory if its format allows that."""
    chunk_rows = max(100, _CELLS_AT_ONCE // len(trained.names))
    request = Request(path, options, chunk_rows, trained, unseen, idle=idle)
    return open_source(request, may_read_whole=True)


def open_source(request: Request, may_read_whole: bool = False) -> Source:
    """Open a file. With `may_read_whole`, one that cannot be read in chunks is not refused."""
    path = Path(request.path)
    suffix = ".parquet" if path.is_dir() else plain_name(path).suffix.lower()
    if request.options.sheet is not None and suffix != ".xlsx":
        raise InputError(f"{path} is not an .xlsx workbook, so it takes no sheet=")
    reader: TextReader | None = None
    if suffix not in (".parquet", ".xlsx"):
        reader, lines = _text_reader(suffix, text_lines(request.path, request.options.encoding))
    elif request.options.encoding != "utf-8":
        notify(f"{path} is not a text file, so encoding= does not apply")

    has_parts = reader is open_csv or suffix == ".parquet"
    if request.chunk_rows and (not has_parts or path.is_fifo() or path.is_char_device()):
        if not may_read_whole:
            raise InputError(
                f"{path}: chunks need a CSV or Parquet file that can be read more than once"
            )
        request = replace(request, chunk_rows=None)
    try:
        if reader:
            return screened(reader(request, lines), request)
        return screened(
            open_excel(request) if suffix == ".xlsx" else open_parquet(request), request
        )
    except InputError as error:
        if error.option == "delimiter" and reader is not open_csv:  # That cure would not work.
            raise InputError(error.cause) from None
        raise
    except MemoryError:
        raise out_of_memory(path) from None


def _text_reader(suffix: str, lines: Iterator[str]) -> tuple[TextReader, Iterator[str]]:
    """Return the reader that the first line or else the suffix calls for, and all the lines."""
    top = []
    first = ""
    for line in lines:
        top.append(line)
        if line.strip() and not line.lstrip().startswith(("%", "#")):
            first = line
            break
    lines = chain(top, lines)
    if arff_syntax.FIRST_LINE.fullmatch(first) or suffix == ".arff":
        return open_arff, lines
    if suffix in (".names", ".xrff"):
        from pyweka_lpdisc.weka.loaders import open_c45, open_xrff  # Only these two need Java.

        return open_c45 if suffix == ".names" else open_xrff, lines
    if libsvm.FIRST_ROW.fullmatch(first) or suffix == ".libsvm":
        return libsvm.open_libsvm, lines
    return open_csv, lines
