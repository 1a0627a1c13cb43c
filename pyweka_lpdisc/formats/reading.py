"""Read a CSV or ARFF file: to learn from, or under the header of earlier training."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyweka_lpdisc.errors import InputError, about, notify, require_choice, require_count
from pyweka_lpdisc.formats.arff.reader import read_arff
from pyweka_lpdisc.formats.arff.roles import under_header, with_roles
from pyweka_lpdisc.formats.csv.reader import CsvFile
from pyweka_lpdisc.formats.files import FilePath, is_arff
from pyweka_lpdisc.formats.options import Column, Columns, ReadOptions
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.frames import UNSEEN, concatenate
from pyweka_lpdisc.table.header import Header

_IDENTIFIER_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:id|index|row|no|nr|#)\.?)|.*[a-z]I[Dd]|column1")
# In fewer rows than this, values are often all different by chance.
_ENOUGH_ROWS = 10


@dataclass(frozen=True)
class Source:
    header: Header
    chunks: Callable[[], Iterator[Dataset]]
    """Starts a new pass over the rows."""

    def whole(self) -> Dataset:
        return concatenate(list(self.chunks()))


def read_dataset(
    path: FilePath,
    *,
    class_column: Column | None = None,
    header: bool = True,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: str | float | Iterable[str | float] = (),
    nominal: Columns = (),
    ignore: Columns = (),
    weights: Column | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read a CSV, TSV or ARFF file, or one in .gz, as `.X`, `.y` and `.weights`.

    A column is given by its name, or by its index from 0.

    Parameters
    ----------
    class_column : by default, the last column
    header : False if a CSV file has no row of names. Its columns are then column1, column2, ...
    delimiter, decimal : the separator and the decimal mark, where the file leaves them in doubt
    missing : further texts that stand for a missing value in a CSV file
    nominal : columns to keep as labels even if they hold numbers
    ignore : columns to leave out
    weights : the column of row weights
    """
    options = ReadOptions(
        class_column, header, delimiter, decimal, missing, nominal, ignore, weights, encoding
    )
    return open_source(path, options).whole()


def read_training_set(path: FilePath, options: ReadOptions) -> Dataset:
    data = open_source(path, options).whole()
    with about(path):
        data = data.with_nominal_class()
    note_rows_without_class(path, data.header, int(data.y.isna().sum()))
    return data


def note_rows_without_class(path: FilePath, header: Header, count: int) -> None:
    if count:
        notify(
            f"{path}: the class {header.class_name!r} is missing in {count:,} of the rows, "
            "which take no part in fitting"
        )


def open_source(path: FilePath, options: ReadOptions, chunk_rows: int | None = None) -> Source:
    _check_chunking(path, chunk_rows)
    if is_arff(path):
        data = with_roles(path, read_arff(path, options.encoding), options)
        return Source(data.header, lambda: iter([data]))
    file = CsvFile(path, options, chunk_rows)
    _note_identifiers(path, next(file.chunks()))
    return Source(file.header, file.chunks)


def open_like(
    path: FilePath,
    options: ReadOptions,
    trained: Header,
    unseen: str,
    chunk_rows: int | None = None,
) -> Source:
    """New rows, with columns matched by name and labels by text. The class may be absent."""
    require_choice("unseen", unseen, UNSEEN)
    _check_chunking(path, chunk_rows)
    if is_arff(path):
        data = under_header(path, read_arff(path, options.encoding), options, trained, unseen)
        return Source(trained, lambda: iter([data]))
    file = CsvFile(path, options, chunk_rows, trained, unseen)
    dates = [each for each in trained.features if each.kind == "date"]

    def checked(chunk: Dataset) -> Dataset:
        with about(path):
            for attribute in dates:
                as_times(chunk.frame[attribute.name], attribute)
        return chunk

    return Source(trained, lambda: map(checked, file.chunks()))


def _check_chunking(path: FilePath, chunk_rows: int | None) -> None:
    if chunk_rows is not None:
        require_count("the rows in a chunk", chunk_rows, 1)
        if is_arff(path) or (Path(path).exists() and not Path(path).is_file()):
            raise InputError(f"{path}: chunks need a CSV file that can be read more than once")


def _note_identifiers(path: FilePath, first_rows: Dataset) -> None:
    for attribute in first_rows.header.features:
        column = first_rows.frame[attribute.name]
        if len(column) < 3 or not column.is_unique or column.hasnans:
            continue
        named = bool(_IDENTIFIER_NAME.fullmatch(attribute.name))
        if attribute.kind == "numeric":
            whole = bool((column == np.floor(column)).all())
            counts_rows = column.max() - column.min() == len(column) - 1
            suspect = whole and (named or (counts_rows and len(column) >= _ENOUGH_ROWS))
        else:
            suspect = named or len(column) >= _ENOUGH_ROWS
        if suspect:
            notify(
                f"{path}, column {attribute.name!r} looks like a row identifier, from which a tree "
                "learns nothing that holds for new rows; leave it out with --ignore (ignore=)"
            )
