"""Decide from all of a file's rows what its decimal mark is, and which columns are numeric."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.checks import MAX_CLASSES
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.files.csv.blocks import Block, CellReader
from pyweka_lpdisc.files.csv.layout import Layout
from pyweka_lpdisc.files.guesses.class_spellings import look_alikes, may_abbreviate
from pyweka_lpdisc.files.source import Roles
from pyweka_lpdisc.table.classes import looks_continuous, note_many_classes, numbers_among
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.labels import MISSING_ANYWHERE
from pyweka_lpdisc.table.respelling import respelling_of
from pyweka_lpdisc.table.text_numbers import (
    CODE,
    PADDED,
    has_unit,
    holds_numbers,
    is_missing_number,
    padded_twins,
    plain_number,
    reads_both_ways,
    resembles_number,
    split_unit,
)
from pyweka_lpdisc.text import listing

Blocks = Callable[[], Iterator[Block]]
"""Starts a new pass over the file."""

_PADDED_CELL = r"0[0-9]++(?![.:/-])"

_ENOUGH_VOTES = 20_000


@dataclass
class _Tally:
    texts: Counter[str] = field(default_factory=Counter)
    """Rows by text, in order of first appearance."""
    plain_numbers: int = 0
    """Rows in blocks that were all numbers, whose texts are not kept."""
    lacks_texts: bool = False
    has_padded: bool = False
    """Whether such a block had a whole number with a leading zero."""
    has_gaps: bool = False
    """Whether such a block had a missing value."""

    @property
    def may_hold_codes(self) -> bool:
        return self.has_padded or any(map(PADDED.fullmatch, self.texts))

    @property
    def known(self) -> list[str]:
        return [text for text in self.texts if not is_missing_number(text)]

    @property
    def has_quoted_mark(self) -> bool:
        """Whether the column has a mark of a missing value in quotes.

        Only Weka's apostrophes make ? a text, and Weka does that only to a label.
        """
        return "?" in self.texts


def survey(blocks: Blocks, roles: Roles, cells: CellReader) -> tuple[list[Attribute], set[str]]:
    """Return the file's attributes, and the names of those that have no value at all."""
    if roles.keeps_codes:
        coded = [name for block in blocks() for name in _with_codes(block, roles, cells)]
        roles = replace(roles, nominal=roles.nominal.union(coded))
    tallies = _tally(blocks, roles, cells, roles.nominal)
    nominal = {name for name, tally in tallies.items() if _is_nominal(name, tally, roles, cells)}
    # A column with a code such as 01 is nominal if it also has 1, which only its texts can show.
    in_doubt = nominal | {name for name, tally in tallies.items() if tally.may_hold_codes}
    if any(tallies[name].lacks_texts for name in in_doubt):
        tallies = _tally(blocks, roles, cells, in_doubt)
        nominal = {name for name in in_doubt if _is_nominal(name, tallies[name], roles, cells)}
    _drop_missing_marks(blocks, tallies, nominal, roles, cells)
    attributes = [
        _nominal(name, tally, roles, cells) if name in nominal else _numeric(name, tally, cells)
        for name, tally in tallies.items()
    ]
    return attributes, {
        name for name, tally in tallies.items() if not (tally.texts or tally.plain_numbers)
    }


def _tally(
    blocks: Blocks, roles: Roles, cells: CellReader, nominal: Collection[str]
) -> dict[str, _Tally]:
    """Return what each column holds. Columns of numbers take the fast way, which keeps no texts."""
    tallies = {name: _Tally() for name in roles.attributes}
    as_text = {name for name in tallies if name in nominal or name == roles.class_of_labels}
    for number, block in enumerate(blocks()):
        columns = cells.columns(block, tallies.keys() - as_text, as_text)
        for name in _with_padded_numbers(block, columns):
            tallies[name].has_padded = True
        for name, column in columns.items():
            tally = tallies[name]
            if column.dtype.kind == "f":
                tally.plain_numbers += int(np.count_nonzero(~np.isnan(column)))
                tally.lacks_texts = True
                tally.has_gaps |= bool(np.isnan(column).any())
                continue
            codes, texts = cells.labels(name, column)
            for text, rows in zip(texts, np.bincount(codes).tolist(), strict=True):
                if text is not None:
                    tally.texts[text] += rows
            if number == 0 or (name == roles.class_of_labels and len(tally.texts) > MAX_CLASSES):
                is_few = name == roles.class_of_labels and len(tally.texts) <= MAX_CLASSES
                keeps = name in nominal or is_few or _is_nominal(name, tally, roles, cells)
                as_text = as_text | {name} if keeps else as_text - {name}
    return tallies


def _drop_missing_marks(
    blocks: Blocks, tallies: dict[str, _Tally], nominal: set[str], roles: Roles, cells: CellReader
) -> None:
    """Take the file's marks of a missing value out of its labels.

    A text such as NA that marks the file's missing numbers marks its missing labels too.
    """
    settled = {*roles.nominal, roles.class_name}
    if cells.has_quoted_na <= nominal:  # Quotes say nothing if a missing number has them too.
        settled |= cells.has_quoted_na
    of_labels = [
        tallies[name]
        for name in nominal - settled
        if not may_abbreviate(tallies[name].texts) and not tallies[name].has_quoted_mark
    ]
    in_doubt = {text for tally in of_labels for text in tally.texts if is_missing_number(text)}
    if not in_doubt:
        return
    numeric = {name: tally for name, tally in tallies.items() if name not in nominal}
    marks = {text for tally in numeric.values() for text in in_doubt if text in tally.texts}
    with_gaps = [name for name, tally in numeric.items() if tally.has_gaps]
    for block in blocks() if with_gaps else ():
        for _, column in block.as_text(with_gaps).items():
            marks |= in_doubt.intersection(column.str.strip())
        if marks == in_doubt:
            break
    for tally in of_labels:
        for mark in marks:
            tally.texts.pop(mark, None)


def _with_codes(block: Block, roles: Roles, cells: CellReader) -> Iterator[str]:
    """Yield the columns that have a code in these rows, which a number would not keep."""
    starts = (block.layout.delimiter, "\n", " ", '"')
    text = "\n" + block.text
    if not any(re.search(rf"{re.escape(start)}(?:0[0-9]|\+[0-9]{{7}})", text) for start in starts):
        return
    for name, column in cells.columns(block, [], roles.attributes).items():
        if any(CODE.fullmatch(text or "") for text in cells.labels(name, column)[1]):
            yield name


def _with_padded_numbers(block: Block, columns: dict[str, Values]) -> list[str]:
    # A search that starts with a fixed character is many times quicker than one for any of them.
    starts = (block.layout.delimiter, "\n", " ")
    text = "\n" + block.text
    if not any(re.search(re.escape(start) + _PADDED_CELL, text) for start in starts):
        return []
    parsed = {name: column for name, column in columns.items() if column.dtype.kind == "f"}
    whole = [name for name, column in parsed.items() if not (np.modf(column)[0] > 0).any()]
    texts = block.as_text(whole)
    return [
        name
        for name in whole
        if any(PADDED.fullmatch(cell.strip()) for cell in texts[name].unique())
    ]


def _is_nominal(name: str, tally: _Tally, roles: Roles, cells: CellReader) -> bool:
    if name in roles.nominal or tally.has_quoted_mark:
        return True
    if name != roles.class_of_labels:
        # The column's own name is no label: it is a second header, from files that were joined.
        others = {text: rows for text, rows in tally.texts.items() if text != name}
        has_only_its_name = name in tally.texts and not others and not tally.plain_numbers
        return has_only_its_name or not holds_numbers(others, tally.plain_numbers)
    values = numbers_among(tally.known, cells.decimal)
    return len(values) <= MAX_CLASSES and not looks_continuous(values, tally.texts.total())


def _numeric(name: str, tally: _Tally, cells: CellReader) -> Attribute:
    with_zeros = (text for text in tally.texts if text.isdecimal() and text[0] == "0" != text)
    padded = next(with_zeros, None)
    if padded:
        notify(
            f"{cells.path}, column {name!r} is read as numbers, so {padded!r} loses its leading "
            "zero; if these are codes, declare the column with nominal="
        )
    return Attribute(name, respelling=respelling_of(tally.texts, cells.decimal))


def _nominal(name: str, tally: _Tally, roles: Roles, cells: CellReader) -> Attribute:
    where = f"{cells.path}, column {name!r}"
    known = tally.known
    words = (text for text in known if not resembles_number(text))
    word = next(words, None)
    markers = [text for text in tally.texts if is_missing_number(text)]
    declared = name in roles.nominal or tally.has_quoted_mark
    markers = [text for text in markers if text not in MISSING_ANYWHERE]
    if word is None and not declared and name == roles.class_name:
        note_many_classes(where, len(known))
    if markers and word is None and not declared:
        notify(f"{where}: among classes that are numbers, {listing(markers)} is read as missing")
        return Attribute(name, "nominal", _in_order(known, cells))
    if markers and name != roles.class_name and name not in cells.has_quoted_na:
        notify(
            f"{where}: {listing(markers)} is kept as a label; if it is missing, "
            "say so with missing="
        )
    if not declared and (codes := padded_twins(known)):
        notify(f"{where} is read as labels, since it has both of {listing(codes)}")
    elif not declared and word is not None and 2 * sum(map(resembles_number, known)) >= len(known):
        notify(f"{where} is read as labels, because of {word!r}; confirm with nominal=")
    elif not declared and known and all(map(has_unit, known)):
        notify(
            f"{where} is nominal because of text such as {known[0]!r}; remove the units to have "
            "numbers, or confirm with nominal="
        )
    if not declared and name != roles.class_name and (twins := look_alikes(known)):
        notify(
            f"{where}: {listing(twins)} are kept as different labels; correct them, or confirm "
            "with nominal="
        )
    return Attribute(name, "nominal", _in_order(list(tally.texts), cells))


def _in_order(labels: list[str], cells: CellReader) -> tuple[str, ...]:
    """Return the labels in the order in which to declare them.

    Labels that are all numbers ascend. Others stay in order of appearance, as in Weka.
    """
    if all(plain_number(label, cells.decimal) for label in labels):
        labels.sort(key=lambda label: float(plain_number(label, cells.decimal) or 0))
    return tuple(labels)


def find_decimal_mark(layout: Layout, blocks: Iterable[Block], columns: Collection[str]) -> str:
    """Return the mark of the first numbers that leave no doubt."""
    doubt = None
    for block in blocks:
        if layout.delimiter == "," and '"' not in block.text:  # No number here has a comma.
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
            readable = {mark: {cell for cell in known if plain_number(cell, mark)} for mark in ".,"}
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
