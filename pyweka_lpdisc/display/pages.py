"""A report's HTML page, which needs no other file, and the folder that a report is written to."""

import base64
import hashlib
import io
import json
from collections.abc import Iterator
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
img { max-width: 100%; }
h1, h2, h3, p { overflow-wrap: anywhere; }
"""

_RECORD = ".lpdisc-report.json"
"""Each file of the last report, with its checksum."""


class Page:
    def __init__(self, title: str) -> None:
        self._title = escape_html(title)
        self._parts = list[str]()

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escape_html(text)}</h{level}>")

    def text(self, text: str, is_flag: bool = False) -> None:
        opening = '<p class="flag">' if is_flag else "<p>"
        self._parts.append(f"{opening}{escape_html(text)}</p>")

    def table(self, table: pd.DataFrame) -> None:
        kind = "wide many" if table.shape[1] > 6 else "wide"
        self._parts.append(f'<div class="{kind}">{spelled(table, "html")}</div>')

    def picture(self, figure: "Figure", description: str) -> None:
        figure.savefig(content := io.BytesIO(), format="png", dpi=96)
        source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
        self._parts.append(f'<img alt="{escape_html(description)}" src="{source}">')

    def __str__(self) -> str:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        body = "\n".join([f"<h1>{self._title}</h1>", *self._parts])
        return (
            f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
        )


class ReportFolder:
    def __init__(self, folder: Path, title: str) -> None:
        self._folder = folder
        self._written: list[str] = []
        self._earlier: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # Without a record, nothing is removed.
            self._earlier = dict(json.loads((folder / _RECORD).read_bytes()))
        self._has_unlisted_report = False
        with suppress(OSError):  # Releases before 0.4 kept no record.
            is_ours = f"<title>{title}</title>".encode() in (folder / "index.html").read_bytes()
            self._has_unlisted_report = is_ours and not self._earlier

    def path(self, name: str) -> Path:
        """Where to write this file of the report."""
        path = self._folder / name
        if path.exists() and name not in self._earlier and not self._has_unlisted_report:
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
