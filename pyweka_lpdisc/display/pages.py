"""A report's HTML page, which needs no other file, and the folder that a report is written to."""

import base64
import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pyweka_lpdisc.display.tables import escape_html, spelled
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.safe_writing import together, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 76em; margin: 2em auto;
  padding: 0 1em; }
h2 { border-bottom: 1px solid #bbb; margin-top: 2em; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .5em 0; }
th, td { padding: .15em .7em; text-align: left; border-bottom: 1px solid #e4e4e4; }
.many td { white-space: nowrap; }
th { border-bottom: 2px solid #888; }
.number { text-align: right; }
.flag { background: #fff3cd; border-left: 4px solid #d99a00; padding: .4em .8em; }
.titled table { width: 100%; }
.titled tr { display: grid; grid-template-columns: 3.5em 1.5fr repeat(8, 1fr);
  border-bottom: 1px solid #bbb; }
.titled tr > * { border: 0; padding: .1em .4em; overflow-wrap: anywhere; }
.titled tr > :first-child { grid-row: span 2; }
.titled tr > :nth-child(2) { grid-column: 2 / -1; }
.titled tr:has(b) { background: #fff3cd; }
img { max-width: 100%; }
h1, h2, h3, p, dd { overflow-wrap: anywhere; }
.wraps td:not(.number) { overflow-wrap: anywhere; min-width: 7em; }
.wraps th.number { width: 5em; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15em 1.5em; }
dt { font-weight: 600; }
dd { margin: 0; }
@page { size: A4; margin: 16mm; }
@media print {
  body { font-size: 9pt; line-height: 1.35; margin: 0; padding: 0; }
  h2 { margin-top: 1.3em; }
  h2, h3, h2 + p { break-after: avoid; }
  tr, img, section, .flag, .short { break-inside: avoid; }
  .wide { overflow-x: visible; }
  .many td { white-space: normal; }
  .flag, .titled { print-color-adjust: exact; }
}
"""

# A table of so many rows is not split over printed pages.
_SHORT_TABLE = 15

_RECORD = ".lpdisc-report.json"
"""Each file of the last report, with its checksum."""


def image_html(figure: "Figure", description: str, dpi: int = 96) -> str:
    """Return an element that holds the picture itself."""
    figure.savefig(content := io.BytesIO(), format="png", dpi=dpi)
    source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    return f'<img alt="{escape_html(description)}" src="{source}">'


class Page:
    def __init__(self, title: str) -> None:
        self._title = escape_html(title)
        self._parts = list[str]()

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escape_html(text)}</h{level}>")

    def text(self, text: str, is_flag: bool = False) -> None:
        opening = '<p class="flag">' if is_flag else "<p>"
        self._parts.append(f"{opening}{escape_html(text)}</p>")

    def facts(self, facts: Mapping[str, str]) -> None:
        entries = (
            f"<dt>{escape_html(name)}</dt><dd>{escape_html(text)}</dd>"
            for name, text in facts.items()
        )
        self._parts.append(f"<dl>{''.join(entries)}</dl>")

    def table(self, table: pd.DataFrame, wraps: bool = False) -> None:
        """Add a table. One that `wraps` breaks its long texts, so as to stay within the page."""
        kinds = ["wide"]
        if wraps:
            kinds.append("wraps")
        elif table.shape[1] > 6:
            kinds.append("many")
        if len(table) <= _SHORT_TABLE:
            kinds.append("short")
        self._parts.append(f'<div class="{" ".join(kinds)}">{spelled(table, "html")}</div>')

    def titled_table(self, table: pd.DataFrame) -> None:
        """Add a table whose long first column stands above up to nine others.

        A row that has a bold cell is coloured.
        """
        self._parts.append(f'<div class="titled">{spelled(table, "html")}</div>')

    @contextmanager
    def kept_together(self) -> Iterator[None]:
        """Keep what is added meanwhile on one printed page, if it fits."""
        self._parts.append("<section>")
        yield
        self._parts.append("</section>")

    def picture(self, figure: "Figure", description: str, dpi: int = 96) -> None:
        self._parts.append(image_html(figure, description, dpi))

    def __str__(self) -> str:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        body = "\n".join([f"<h1>{self._title}</h1>", *self._parts])
        return (
            f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
        )


class ReportFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written: list[str] = []
        self._earlier: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # Without a record, nothing is removed.
            self._earlier = dict(json.loads((folder / _RECORD).read_bytes()))

    def path(self, name: str) -> Path:
        """Return where to write this file."""
        path = self._folder / name
        if path.exists() and name not in self._earlier:
            raise InputError(
                f"the report would overwrite {path}, which no earlier report wrote; move that "
                "file, or choose another folder"
            )
        self._written.append(name)
        return path

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with together():
            yield
        for path in list(self._folder.iterdir()):
            is_left_over = path.name in self._earlier and path.name not in self._written
            # A file that the user has edited is theirs.
            if is_left_over and path.is_file() and _checksum(path) == self._earlier[path.name]:
                path.unlink()
        record = {name: _checksum(self._folder / name) for name in self._written}
        write_text(self._folder / _RECORD, [json.dumps(record, indent=2), "\n"])


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
