"""Write CSV that both a spreadsheet and our own reader take as it is meant.

An apostrophe goes before text that a spreadsheet would run as a formula, and our reader takes it
off again. Text that already looks guarded gets one more, so every label comes back unchanged.
Numbers, and bare signs such as the class labels + and -, are no formulas and are left alone.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.files.cell_text import text_rows, with_weight_column
from pyweka_lpdisc.files.paths import FilePath, plain_name
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.labels import MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.text import listing

_SIGNED = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"'*(?:[+-]+|[=@]|[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)")


def write_csv(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    """A name that ends in .tsv gets tabs."""
    labels = {label for attribute in header.attributes for label in attribute.labels}
    fragile = sorted(
        label for label in labels if label != label.strip() or label in MISSING_ANYWHERE
    )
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
    if label in MISSING_NUMBERS:
        return f'"{label}"'
    return csv_cell(label)


def guard(text: str) -> str:
    return f"'{text}" if _is_formula(text) else text


def unguard(text: str) -> str:
    if text.startswith("'") and _is_formula(text):
        return text[1:]
    return text


def csv_cell(text: str) -> str:
    """The text guarded, and in quotes if it needs them."""
    text = guard(text)
    if text != text.strip() or re.search(r'[",;\t\r\n]|^#|^\'.*\'$', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _is_formula(text: str) -> bool:
    return bool(_SIGNED.match(text)) and not _HARMLESS.fullmatch(text)
