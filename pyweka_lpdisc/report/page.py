"""One HTML page that needs no other file. Every text that goes in is escaped."""

import base64
import io
from typing import Any

import pandas as pd

from pyweka_lpdisc.report.tables import spelled
from pyweka_lpdisc.report.text import html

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


class Page:
    def __init__(self, title: str) -> None:
        self._title, self._parts = html(title), list[str]()

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{html(text)}</h{level}>")

    def text(self, text: str, is_flag: bool = False) -> None:
        self._parts.append(f"""<p{' class="flag"' * is_flag}>{html(text)}</p>""")

    def table(self, table: pd.DataFrame) -> None:
        kind = "wide many" if table.shape[1] > 6 else "wide"
        self._parts.append(f'<div class="{kind}">{spelled(table, "html")}</div>')

    def picture(self, figure: Any, description: str) -> None:
        figure.savefig(content := io.BytesIO(), format="png", dpi=96)
        source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
        self._parts.append(f'<img alt="{html(description)}" src="{source}">')

    def __str__(self) -> str:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        body = "\n".join([f"<h1>{self._title}</h1>", *self._parts])
        return (
            f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
        )
