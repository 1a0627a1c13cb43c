"""A DataFrame as a terminal table, CSV, JSON, Markdown, LaTeX or HTML, with its text escaped."""

import json
import re
import unicodedata
from collections.abc import Callable
from html import escape

import pandas as pd
from rich.cells import cell_len

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.files.arff_syntax import quote
from pyweka_lpdisc.files.csv.writer import csv_cell
from pyweka_lpdisc.options import TABLE_FORMATS
from pyweka_lpdisc.text import number_text, visible

_TO_RIGHT = ' class="number"'
FOR_PROGRAMS = ("csv", "json")

# Tables for people round by column. CSV and JSON keep every digit.
_ROUNDING = {
    "accuracy": "{:.4%}",
    "accuracy_std": "{:.2%}",
    "leaves": "{:.0f}",
    "tree_size": "{:.0f}",
    "mean_tree_size": "{:.1f}",
    "seconds": "{:.3f}",
    "intervals": "{:.2f}",
    "mean_rank": "{:.2f}",
    "modl": "{:.2f}",
    "factor": "{:.6g}",
}
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_BEYOND_LATEX = re.compile(
    "[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž£§°µ€]"
)
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After a row's \\ these would be its argument.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


class Bold(str):
    """A cell to emphasise. Plain text marks it with an asterisk."""


def format_table(table: pd.DataFrame, format: str = "text") -> str:
    """Return the table as "text", "csv", "json", "markdown" or "latex", with names escaped to suit.

    >>> print(format_table(pd.DataFrame({"method": ["a|b"], "accuracy": [0.5]}), "markdown"))
    | method | accuracy |
    |---|---:|
    | a\\|b | 50.0000% |
    """
    require_choice("format", format, TABLE_FORMATS)
    return spelled(table, format)


def spelled(table: pd.DataFrame, format: str) -> str:
    """Return the table as `format_table` does, or as "html"."""
    if any(name is not None for name in table.index.names):
        table = table.reset_index(allow_duplicates=True)
    names = [str(name) for name in table.columns]
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    if format == "json":
        records = [dict(zip(names, row, strict=True)) for row in rows]
        return json.dumps(records, indent=2, default=str)
    if format == "csv":
        return "\n".join(",".join(csv_cell(_exact(cell)) for cell in row) for row in [names, *rows])
    # Beside an accuracy, a standard error is in per cent too.
    kinds = [
        "accuracy_std" if name == "standard_error" and "accuracy" in names else name
        for name in names
    ]
    cells = [names, *(list(map(_rounded, row, kinds)) for row in rows)]
    right = [dtype.kind in "iuf" for dtype in table.dtypes]
    layouts = {"text": _plain, "markdown": _markdown, "latex": _latex, "html": _html}
    return layouts[format](cells, right)


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", visible(text))


def escape_latex(text: str) -> str:
    return visible(text).translate(_LATEX)


def escape_pdflatex(text: str) -> str:
    """Escape the text, with the code point for any character that pdfLaTeX would stop at."""
    escaped = escape_latex(unicodedata.normalize("NFC", text))
    return _BEYOND_LATEX.sub(lambda match: f"{{[}}U+{ord(match[0]):04X}{{]}}", escaped)


def escape_html(text: str) -> str:
    return escape(visible(text))


def sentence(text: str, format: str) -> str:
    return {"markdown": escape_markdown, "latex": escape_latex}.get(format, visible)(text)


def _exact(cell: object) -> str:
    if isinstance(cell, tuple):
        return " ".join(quote(part) if isinstance(part, str) else _exact(part) for part in cell)
    if isinstance(cell, float):
        return number_text(cell)
    return "" if cell is None else str(cell)


def _rounded(cell: object, column: str) -> str:
    if isinstance(cell, float):
        return _ROUNDING.get(column, "{:.4f}").format(cell)
    return cell if isinstance(cell, str) else _exact(cell)


def _escaped(cells: list[list[str]], escape: Callable[[str], str], bold: str) -> list[list[str]]:
    return [
        [bold % escape(cell) if isinstance(cell, Bold) else escape(cell) for cell in row]
        for row in cells
    ]


def _plain(cells: list[list[str]], right: list[bool]) -> str:
    cells = _escaped(cells, visible, "%s*")
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, to_right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if to_right else cell + gap

    return "\n".join("  ".join(map(padded, row, widths, right)).rstrip() for row in cells)


def _markdown(cells: list[list[str]], right: list[bool]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in _escaped(cells, escape_markdown, "**%s**"))
    rule = "|" + "".join("---:|" if to_right else "---|" for to_right in right)
    return "\n".join([head, rule, *body])


def _latex(cells: list[list[str]], right: list[bool]) -> str:
    escaped = _escaped(cells, escape_latex, r"\textbf{%s}")
    head, *body = (" & ".join(row) + r" \\" for row in escaped)
    begin = r"\begin{tabular}{" + "".join("r" if to_right else "l" for to_right in right) + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _html(cells: list[list[str]], right: list[bool]) -> str:
    def row(tag: str, texts: list[str]) -> str:
        line = ""
        for text, to_right in zip(texts, right, strict=True):
            line += f"<{tag}{_TO_RIGHT if to_right else ''}>{text}</{tag}>"
        return f"<tr>{line}</tr>"

    head, *body = _escaped(cells, escape_html, "<b>%s</b>")
    # A browser prints a thead again on each page.
    heading = f"<thead>{row('th', head)}</thead>"
    return "\n".join(["<table>", heading, *(row("td", texts) for texts in body), "</table>"])
