"""Errors and notices as one line. The layers below name an option, and here it becomes a flag."""

import re
from typing import Any

import typer

from pyweka_lpdisc.errors import ANOTHER_CLASS, QUOTED_TEXT, shortened
from pyweka_lpdisc.options import CARD_OPTIONS, OPTIONS, TREE_OPTIONS
from pyweka_lpdisc.report.text import visible

# Typer exports no name for it that holds in all its versions.
USAGE_ERROR: Any = typer.BadParameter.__base__

_IRREGULAR = {
    "class_column": "class",
    "n_intervals": "intervals",
    "n_jobs": "jobs",
}
_WITH_UNDERSCORES = "|".join(
    name for name in ("n_jobs", *OPTIONS, *CARD_OPTIONS, *TREE_OPTIONS) if "_" in name
)
_OPTION = re.compile(
    rf"{QUOTED_TEXT}|(?<![^\s(])(?:([a-z_]+)=(?:True|(False)|'([^']*)'|(?![^\s,;.)]|\.\S))|({_WITH_UNDERSCORES})\b)"
)


def one_line(message: Any, dashes: str = "--") -> str:
    """
    >>> one_line("'a nominal=' needs unseen='missing', nominal= or max_intervals")
    "'a nominal=' needs --unseen missing, --nominal or --max-intervals"
    """

    def as_flag(found: re.Match[str]) -> str:
        if not (name := found[1] or found[4]):  # a user's own text stays as it is
            return found[0]
        flag = dashes + _IRREGULAR.get(name, name.replace("_", "-"))
        if found[2]:
            return f"{dashes}no-{flag.lstrip('-')}"
        return f"{flag} {found[3]}" if found[3] else flag

    if isinstance(message, USAGE_ERROR):
        message = " ".join(message.format_message().split()).replace("'--", f"'{dashes}")
    text = re.sub(f"{ANOTHER_CLASS}$", f"{ANOTHER_CLASS} with {dashes}class", str(message))
    return visible(_OPTION.sub(as_flag, shortened(text)))
