"""Which decimal mark a file uses."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from pyweka_lpdisc.data.numbers import (
    is_missing_number,
    plain_number,
    reads_both_ways,
    split_unit,
)
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.csv.blocks import Block
from pyweka_lpdisc.formats.csv.layout import Layout

_ENOUGH_VOTES = 20_000


def find_decimal_mark(layout: Layout, blocks: Iterable[Block], columns: Collection[str]) -> str:
    """The mark of the first numbers that leave no doubt."""
    doubt = None
    for block in blocks:
        if layout.delimiter == "," and '"' not in block.text:  # no number here has a comma
            if re.search(r"(?m)(?:^|,)\W*[0-9]*\.[0-9]+\W*?(?:,|$)", block.text):
                return "."
            continue
        if not re.search("[.,][0-9]", block.text):
            continue
        votes: Counter[str] = Counter()
        for name, column in block.as_text(columns).items():
            cells = {
                split_unit(cell)[0]: line
                for cell, line in zip(map(str.strip, column), block.lines, strict=True)
            }
            known = [cell for cell in cells if not is_missing_number(cell)]
            readable = {mark: {c for c in known if plain_number(c, mark)} for mark in ".,"}
            if 2 * max(map(len, readable.values())) < len(known):
                continue
            votes.update({".": len(readable["."] - readable[","])})
            votes.update({",": len(readable[","] - readable["."])})
            for cell in filter(reads_both_ways, known):
                # Programs that separate with commas or tabs and group no digits write points.
                if "." in cell and layout.delimiter != ";":
                    votes["."] = max(votes["."], 1)
                doubt = doubt or f"line {cells[cell]}, column {name!r}: {cell!r}"
            if votes.total() > _ENOUGH_VOTES:
                break
        if votes.total():
            return "," if votes[","] > votes["."] else "."
    if doubt:
        raise InputError(
            f"{layout.path}, {doubt} has a decimal mark or a thousands separator, and nothing in "
            "the file says which; name the decimal mark with decimal='.' or decimal=','"
        )
    return "."
