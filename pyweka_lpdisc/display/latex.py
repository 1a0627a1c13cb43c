"""A table as a LaTeX float that fits the page, with a caption, a label and aligned decimals."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from pyweka_lpdisc.display.tables import escape_pdflatex

PACKAGES = r"\usepackage{booktabs,graphicx,rotating}"
ABSENT = "--"

# Widths are in digits of the table's type. They suit the narrow text of LaTeX's article class.
_COLUMN_OF_TWO = 56
_PAGE_WIDTH = 102
_SIDEWAYS_WIDTH = 165
_LINES_UPRIGHT = 46
_LINES_SIDEWAYS = 26
_HEADING_WIDTH = 14
_TEXT_WIDTH = 64


@dataclass(frozen=True)
class Number:
    """A figure in a table, whose parts are rounded already."""

    value: str
    deviation: str = ""
    mark: str = ""
    """LaTeX that follows the number."""
    is_best: bool = False


Cell = str | Number
"""A text is the user's, and is escaped."""


@dataclass(frozen=True)
class PaperTable:
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str
    """In LaTeX."""
    label: str
    footer: Sequence[Sequence[Cell]] = ()
    """The rows below a rule."""


@dataclass(frozen=True)
class _Column:
    """A column's heading and its cells in LaTeX, the footer's included."""

    alignment: str
    heading: str
    cells: list[str]
    heights: list[int]
    width: int


def latex_table(table: PaperTable) -> str:
    """Return the table in LaTeX.

    A wide table is turned sideways. What is still too large goes on in further floats.
    """
    rows = [*table.rows, *table.footer]
    columns = [
        _column(heading, [row[at] for row in rows]) for at, heading in enumerate(table.headings)
    ]
    floats = [f"% This needs {PACKAGES}"]
    caption = rf"\caption{{{table.caption}}}" + "\n" + rf"\label{{{table.label}}}"
    for part in _column_parts(columns):
        width = sum(column.width for column in part)
        most_lines = _LINES_SIDEWAYS if width > _PAGE_WIDTH else _LINES_UPRIGHT
        heights = [max(row) for row in zip(*(column.heights for column in part), strict=True)]
        for row_numbers in _runs_within(heights, most_lines):
            tabular = _tabular(part, row_numbers, len(table.rows))
            floats.append(_float(_environment(width), caption, tabular))
            caption = rf"\caption{{Table~\ref{{{table.label}}}, continued.}}"
    return "\n".join(floats)


def _column_parts(columns: list[_Column]) -> list[list[_Column]]:
    """Return the columns in parts that each fit on a page.

    The first column names the rows, so each part has it.
    """
    first, *others = columns
    runs = _runs_within([column.width for column in others], _SIDEWAYS_WIDTH - first.width)
    return [[first, *(others[at] for at in run)] for run in runs]


def _runs_within(sizes: list[int], limit: int) -> list[list[int]]:
    """Return the positions of the sizes, in runs that add up to no more than the limit."""
    runs: list[list[int]] = [[]]
    for at, size in enumerate(sizes):
        if runs[-1] and sum(sizes[member] for member in runs[-1]) + size > limit:
            runs.append([])
        runs[-1].append(at)
    return runs


def _environment(width: int) -> str:
    """Return the name of the float for a table of this width.

    A starred one spans the page in a layout of two columns.
    """
    if width > _PAGE_WIDTH:
        return "sidewaystable*"
    return "table*" if width > _COLUMN_OF_TWO else "table"


def _float(environment: str, caption: str, tabular: list[str]) -> str:
    lines = [
        rf"\begin{{{environment}}}",
        caption,
        r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        r"\renewcommand{\bfdefault}{b}% This bold is no wider than plain digits.",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        *tabular,
        "}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _tabular(columns: list[_Column], row_numbers: list[int], footer_start: int) -> list[str]:
    lines = [
        r"\begin{tabular}{" + " ".join(column.alignment for column in columns) + "}",
        r"\toprule",
        " & ".join(column.heading for column in columns) + r" \\",
        r"\midrule",
    ]
    for at in row_numbers:
        if at == footer_start and at != row_numbers[0]:
            lines.append(r"\midrule")
        lines.append(" & ".join(column.cells[at] for column in columns) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}%"]


def _column(heading: str, cells: list[Cell]) -> _Column:
    heading_lines = textwrap.wrap(heading, _HEADING_WIDTH, break_long_words=False) or [""]
    if any(isinstance(cell, Number) for cell in cells):
        return _number_column(heading_lines, cells)
    wrapped = [textwrap.wrap(str(cell), _TEXT_WIDTH) or [""] for cell in cells]
    width = max(len(line) for lines in (heading_lines, *wrapped) for line in lines)
    stacked = [_stacked(lines, "t", "l") for lines in wrapped]
    heights = [len(lines) for lines in wrapped]
    return _Column("l", _stacked(heading_lines, "b", "l"), stacked, heights, width + 1)


def _number_column(heading_lines: list[str], cells: list[Cell]) -> _Column:
    """Return a column of figures.

    Deviations and marks stand in a second column of LaTeX's, so that they move no digit.
    """
    numbers = [cell for cell in cells if isinstance(cell, Number)]
    decimals = max(_decimals(number.value) for number in numbers)
    deviation_digits = max(_whole_digits(number.deviation) for number in numbers)
    has_second = any(number.deviation or number.mark for number in numbers)

    def spelled(cell: Cell) -> str:
        if not isinstance(cell, Number):
            text = escape_pdflatex(cell)
            return _spanning(text) if has_second else text
        if has_second:
            return f"{_value(cell, decimals)} & {_after_value(cell, deviation_digits)}"
        return _value(cell, decimals)

    if has_second:
        alignment = "r@{}l"
        heading = _spanning(_stacked(heading_lines, "b", "c"))
    else:
        alignment = "r"
        heading = _stacked(heading_lines, "b", "r")
    longest = max(len(number.value + number.deviation) + 2 * has_second for number in numbers)
    width = max(longest, *map(len, heading_lines))
    return _Column(alignment, heading, list(map(spelled, cells)), [1] * len(cells), width + 1)


def _value(number: Number, decimals: int) -> str:
    text = number.value.replace("-", "$-$").replace("<", "$<$")
    if number.is_best:
        text = rf"\textbf{{{text}}}"
    lacking = "0" * (decimals - _decimals(number.value))
    if lacking and "." not in number.value:
        lacking = "." + lacking
    return text + _space_of(lacking)


def _after_value(number: Number, deviation_digits: int) -> str:
    if not number.deviation:
        return number.mark
    padding = _space_of("0" * (deviation_digits - _whole_digits(number.deviation)))
    return rf"$\pm${padding}{number.deviation}{number.mark}"


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])


def _whole_digits(number: str) -> int:
    return len(number.partition(".")[0])


def _space_of(text: str) -> str:
    return rf"\phantom{{{text}}}" if text else ""


def _spanning(text: str) -> str:
    return rf"\multicolumn{{2}}{{c}}{{{text}}}"


def _stacked(lines: list[str], baseline: str, alignment: str) -> str:
    text = r"\\".join(map(escape_pdflatex, lines))
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}{alignment}@{{}}}}{text}\end{{tabular}}"
