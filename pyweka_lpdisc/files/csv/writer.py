"""Write CSV that both a spreadsheet and our own reader take as it is meant.

An apostrophe goes before text that a spreadsheet would run as a formula, and our reader takes it
off again. Text that already looks guarded gets one more, so every label comes back unchanged.
Numbers, and bare signs such as the class labels + and -, are no formulas and are left alone.

CSV has no place for the mark of discretized rows, and a comment or a column would trouble other
readers. So the mark is a pair of quotes around one name that needs none, which they all ignore.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.files.cell_text import text_rows, with_weight_column
from pyweka_lpdisc.files.paths import FilePath, plain_name
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header, is_marked
from pyweka_lpdisc.table.labels import MISSING_ANYWHERE, MISSING_NUMBERS, NUMBER
from pyweka_lpdisc.text import listing

_SIGNED = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"'*(?:[+-]+|[=@]|[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)")


def write_csv(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    """Write the rows as CSV. A name that ends in .tsv gets tabs."""
    labels = {label for attribute in header.attributes for label in attribute.labels}
    fragile = sorted(
        label for label in labels if label != label.strip() or label in MISSING_ANYWHERE
    )
    if fragile:
        notify(f"{path}: CSV cannot tell {listing(fragile)} from a missing or an unpadded label")
    delimiter = "\t" if plain_name(path).suffix.lower() == ".tsv" else ","
    write_text(path, _pieces(chunks, delimiter, is_marked(header)))


def marked_cells(names: Sequence[str]) -> list[str] | None:
    """Return the cells of a marked header, or None if fewer than two can go without quotes.

    The plainest name gets the quotes. Other programs would quote any of the rest sooner.
    """
    cells = list(map(csv_cell, names))
    bare = [at for at, cell in enumerate(cells) if not cell.startswith('"')]
    if len(bare) < 2:
        return None
    plainest = max(bare, key=lambda at: (*_plainness(cells[at]), at))
    cells[plainest] = f'"{cells[plainest]}"'
    return cells


def _plainness(name: str) -> tuple[bool, bool, bool]:
    is_word = bool(re.fullmatch(r"\w+", name, re.ASCII)) and name not in MISSING_NUMBERS
    return bool(re.fullmatch(NUMBER, name)), is_word, " " not in name


def _header_cells(names: Sequence[str], has_mark: bool) -> list[str]:
    if not has_mark:
        return list(map(csv_cell, names))
    marked = marked_cells(names)
    if marked is None:
        raise InputError(
            "nearly all names need quotes, so a CSV file could not show that its cuts have seen "
            "its classes; rename a column, or write ARFF, Parquet or Excel"
        )
    return marked


def _pieces(chunks: Iterable[Dataset], delimiter: str, has_mark: bool) -> Iterator[str]:
    for number, data in enumerate(with_weight_column(chunks)):
        if number == 0:
            yield delimiter.join(_header_cells(data.header.names, has_mark)) + "\n"
        # A row of bare separators would be skipped as empty.
        all_missing = delimiter.join("?" * len(data.header.attributes))
        for _, rows in text_rows(data, _label_cell, missing=""):
            yield "".join(f"{delimiter.join(row) if any(row) else all_missing}\n" for row in rows)


def _label_cell(label: str) -> str:
    """Return a label as a cell.

    Without its quotes, a label such as NA could be read back as missing.
    """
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
    """Return the text guarded, and in quotes if it needs them."""
    text = guard(text)
    if text != text.strip() or re.search(r'[",;\t\r\n]|^#|^\'.*\'$', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _is_formula(text: str) -> bool:
    return bool(_SIGNED.match(text)) and not _HARMLESS.fullmatch(text)
