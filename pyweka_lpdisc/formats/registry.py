"""The formats of a table, by suffix. A new format is a reader, a writer and an entry here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.formats.arff.reader import open_arff
from pyweka_lpdisc.formats.arff.writer import write_arff
from pyweka_lpdisc.formats.csv.reader import open_csv
from pyweka_lpdisc.formats.csv.writer import write_csv
from pyweka_lpdisc.formats.excel import open_excel, write_excel
from pyweka_lpdisc.formats.files import FilePath, nearest_suffix, plain_name
from pyweka_lpdisc.formats.parquet import open_parquet, write_parquet
from pyweka_lpdisc.formats.source import Request, Source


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
