"""Write a table in whichever format its name says."""

from collections.abc import Iterable, Sequence

from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.files.arff import write_arff
from pyweka_lpdisc.files.csv.writer import write_csv
from pyweka_lpdisc.files.excel import write_excel
from pyweka_lpdisc.files.parquet import write_parquet
from pyweka_lpdisc.files.paths import FilePath, nearest_suffix, plain_name
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header

WRITERS = {
    ".arff": write_arff,
    ".csv": write_csv,
    ".tsv": write_csv,
    ".parquet": write_parquet,
    ".xlsx": write_excel,
}


def write_table(
    path: FilePath,
    default: str,
    header: Header,
    chunks: Iterable[Dataset],
    comments: Sequence[str] = (),
) -> None:
    """Write the rows, and the comments if the format has a place for them.

    A name with no known suffix gets the format of the suffix `default`.
    """
    nearest = nearest_suffix(path)
    if nearest:
        notify(
            f"{path} will hold {default[1:].upper()}, as its own format cannot be written; "
            f"the nearest that can is {nearest}"
        )
    WRITERS.get(plain_name(path).suffix.lower(), WRITERS[default])(path, header, chunks, comments)
