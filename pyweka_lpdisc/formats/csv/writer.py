"""Write CSV that both a spreadsheet and our own reader take as it is meant."""

from collections.abc import Iterable, Iterator, Sequence

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.data.labels import MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.errors import listing, notify
from pyweka_lpdisc.formats.cells import text_rows, with_weight_column
from pyweka_lpdisc.formats.csv.spreadsheet import csv_cell
from pyweka_lpdisc.formats.files import FilePath, plain_name
from pyweka_lpdisc.formats.outputs import write_text


def write_csv(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    """A name that ends in .tsv gets tabs."""
    labels = {label for attribute in header.attributes for label in attribute.labels}
    fragile = sorted(each for each in labels if each != each.strip() or each in MISSING_ANYWHERE)
    if fragile:
        notify(f"{path}: CSV cannot tell {listing(fragile)} from a missing or an unpadded label")
    delimiter = "\t" if plain_name(path).suffix.lower() == ".tsv" else ","
    write_text(path, _pieces(chunks, delimiter))


def _pieces(chunks: Iterable[Dataset], delimiter: str) -> Iterator[str]:
    for number, data in enumerate(with_weight_column(chunks)):
        if number == 0:
            yield delimiter.join(map(csv_cell, data.header.names)) + "\n"
        # A row of bare separators would be skipped as empty.
        all_missing = delimiter.join("?" * len(data.header.attributes))
        for _, rows in text_rows(data, _label_cell, missing=""):
            yield "".join(f"{delimiter.join(row) if any(row) else all_missing}\n" for row in rows)


def _label_cell(label: str) -> str:
    """Without its quotes, a label such as NA could be read back as missing."""
    return f'"{label}"' if label in MISSING_NUMBERS else csv_cell(label)
