"""How a file separates and quotes its cells. Each line is respelled as CSV for Python's reader."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from pyweka_lpdisc.checks import MAX_LINE_LENGTH
from pyweka_lpdisc.files.arff_syntax import unquote
from pyweka_lpdisc.table.labels import MISSING_ANYWHERE, MISSING_NUMBERS
from pyweka_lpdisc.table.text_numbers import LITERAL

_IN_QUOTES = r'"(?:[^"]++|"")*+"'
_IN_APOSTROPHES = r"'(?:\\.|[^'\\\n])*+'"
_QUOTED = re.compile(rf"(?<![^,;|\t\n ])(?:{_IN_QUOTES}|{_IN_APOSTROPHES}(?![^,;|\t\n ]))")
_NA = re.compile(f'"(?:{"|".join(MISSING_NUMBERS)})"')
_NEVER_QUOTED = {"TRUE", "FALSE", "INF", *(text.upper() for text in MISSING_NUMBERS)}
_ANY_GAP = r"[ \t]+"
_WIDE_GAP = r"[ \t]{2,}|\t"


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    gap: str = ""
    """For aligned columns, the pattern of what lies between them. It becomes the delimiter."""

    def rows(self, lines: Iterable[str], width: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Yield the lines read so far, and each row's cells. A known `width` makes it strict."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
        inside_quotes = False

        def respelled() -> Iterator[str]:
            nonlocal inside_quotes
            for line in lines:
                continues = inside_quotes
                inside_quotes = True
                yield self._respell('"' + line, 0)[1:] if continues else self._respell(line, width)

        reader = self._reader(respelled(), strict=width > 0)
        for cells in reader:
            inside_quotes = False
            yield reader.line_num, cells

    def is_plain(self, text: str) -> bool:
        """Return whether the delimiter alone says where every cell ends."""
        return not (self.gap or '"' in text or ("'" in text and self._cells.search(text)))

    def quotes_labels(self, header: str, body: str) -> bool:
        """Return whether words are always in quotes, even where they need none, as in R."""
        cells = re.split(self.gap or re.escape(self.delimiter), _QUOTED.sub("", body).strip())
        bare = (word.strip() for cell in cells for word in cell.split("\n"))
        if any(word[:1].isalpha() and word.upper() not in _NEVER_QUOTED for word in bare):
            return False
        return any(re.fullmatch(r'"\w[\w.-]*"', cell) for cell in _QUOTED.findall(header + body))

    def _reader(self, lines: Iterable[str], strict: bool) -> Any:
        skips = self.delimiter != " "
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=skips, strict=strict)

    def _respell(self, line: str, width: int) -> str:
        if self.gap:
            gaps = f"({_QUOTED.pattern})|{self.gap}"
            line = re.sub(gaps, lambda match: match[1] or "\t", line.strip(" \t\n")) + "\n"
        if "'" not in line and '" ' not in line and '"\t' not in line and not _NA.search(line):
            return line
        respelled = self._cells.sub(_standard_cell, line)
        # In '90s,the Smiths' the apostrophes are letters, as the number of cells shows.
        if width and len(next(self._reader([respelled], strict=False))) < width:
            return self._cells.sub(
                lambda match: match[0] if match[3] else _standard_cell(match), line
            )
        return respelled

    @cached_property
    def _cells(self) -> re.Pattern[str]:
        """A cell in quotes or apostrophes, and any space after it, which `csv` would refuse."""
        mark = re.escape(self.delimiter)
        space = "[" + " \t".replace(self.delimiter, "") + "]*+"
        end = rf"{space}(?={mark}|$)"
        return re.compile(
            rf"(^|{mark}) *+(?:({_IN_QUOTES}?)(?:{end})?|({_IN_APOSTROPHES}){end})", re.M
        )


def _standard_cell(match: re.Match[str]) -> str:
    """Return a cell of Weka's in standard quotes.

    Weka quotes with apostrophes and escapes with a backslash.
    """
    if match[2] and not _NA.fullmatch(match[2]):
        return match[1] + match[2]
    text = unquote(match[2] or match[3])
    if text in MISSING_ANYWHERE or text in MISSING_NUMBERS or text != text.strip():
        text = LITERAL + text + LITERAL
    return match[1] + '"' + text.replace('"', '""') + '"'


def find_dialect(sample: str) -> Dialect:
    """Return the mark that splits most lines alike.

    Of several, the one that splits the header too.
    """
    unpadded = re.sub(r"(?<=[,;]) *\t+", "", _QUOTED.sub('""', sample))
    lines = [line for line in unpadded.split("\n") if line.strip(",;\t ")]
    later = lines[len(lines) // 2 :]
    fits = {}
    for mark in "\t;,|":  # Commas come late on a tie, because they may be decimal marks.
        if any(mark in line.strip(mark + " ") for line in lines):
            usual, times = Counter(line.count(mark) for line in later).most_common(1)[0]
            if usual and 2 * times > len(later):
                fits[mark] = [line.count(mark) == usual for line in lines]
    has_only_decimal_commas = list(fits) == [","] and not re.search(r"\D,|,\D", unpadded)
    if (not fits or has_only_decimal_commas) and (gap := _find_gap(lines, later)):
        return Dialect("\t", gap)
    if not fits:
        return Dialect(max(",;\t", key=lambda mark: sum(mark in line for line in later)))
    agreed = [all(row) for row in zip(*fits.values(), strict=True)]
    # The body starts with the first two lines in a row that every candidate splits as usual.
    body = next((at for at, pair in enumerate(pairwise(agreed)) if all(pair)), len(lines) - 1)
    return Dialect(
        max(fits, key=lambda mark: (body > 0 and fits[mark][body - 1], sum(fits[mark][body:])))
    )


def _find_gap(lines: list[str], later: list[str]) -> str:
    """Return the white space that separates the columns.

    Words with single spaces between them are one column, unless some are numbers or quoted.
    """
    if not re.search(r'(?<!\S)[-+$]?[.,]?\d|\S  +\S|""', "\n".join(later)):
        return ""
    fitting = {}
    for gap in (_ANY_GAP, _WIDE_GAP):
        widths = [len(re.split(gap, line.strip())) for line in lines]
        usual, times = Counter(widths[-len(later) :]).most_common(1)[0]
        if usual > 1 and 2 * times > len(later):
            fitting[gap] = widths.count(usual)
    return max(fitting, key=fitting.__getitem__, default="")
