"""What a command prints: errors and notices as one line, and its results after its files."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import DISTILLING_OPTIONS, OPTIONS, TREE_OPTIONS
from pyweka_lpdisc.scorecard.options import CARD_OPTIONS
from pyweka_lpdisc.text import QUOTED_TEXT, shortened, visible

# Typer exports no name for it that holds in all its versions.
USAGE_ERROR: Any = typer.BadParameter.__base__

_IRREGULAR = {
    "class_column": "class",
    "groups": "group",
    "n_intervals": "intervals",
    "n_jobs": "jobs",
}
_WITH_UNDERSCORES = "|".join(
    name
    for name in ("n_jobs", *OPTIONS, *CARD_OPTIONS, *TREE_OPTIONS, *DISTILLING_OPTIONS)
    if "_" in name
)
_OPTION = (
    r"(?<![^\s(])(?:([a-z_]+)=(?:True|(False)|'([^']*)'|(?![^\s,;.)]|\.\S))"
    rf"|({_WITH_UNDERSCORES})\b(?![-/]|\.\S))"
)
_FROM_WEKA = "Weka refused: .*"


def one_line(message: object, dashes: str = "--", typed: Iterable[str] = ()) -> str:
    """Return a message on one line, with options spelled as flags.

    The user's own text stays as it is: what is quoted, what Weka says, and what was `typed`.

    >>> one_line("'a nominal=' needs unseen='missing', nominal= or max_intervals")
    "'a nominal=' needs --unseen missing, --nominal or --max-intervals"
    >>> one_line("my pos_label (2).csv needs pos_label=", typed=["./my pos_label (2).csv"])
    'my pos_label (2).csv needs --pos-label'
    """

    def as_flag(match: re.Match[str]) -> str:
        name = match[1] or match[4]
        if not name:
            return match[0]
        flag = dashes + _IRREGULAR.get(name, name.replace("_", "-"))
        if match[2]:
            return f"{dashes}no-{flag.lstrip('-')}"
        return f"{flag} {match[3]}" if match[3] else flag

    if isinstance(message, USAGE_ERROR):  # Typer speaks of flags already.
        text = " ".join(message.format_message().split()).replace("'--", f"'{dashes}")
        return visible(shortened(text))
    text = str(message)
    if isinstance(message, InputError):  # A command's data is always from a file.
        text = message.message(names_option=True)
    pattern = "|".join([*_as_patterns(typed), QUOTED_TEXT, _FROM_WEKA, _OPTION])
    return visible(shortened(re.sub(pattern, as_flag, text)))


def _as_patterns(typed: Iterable[str]) -> list[str]:
    """Return the patterns that find what the user typed in a message.

    A path stands in a message without quotes, and may be part of a word such as --test=FILE.
    """
    parts = {part for word in typed for part in (word, word.partition("=")[2])}
    parts |= {part.rpartition(":")[0] for part in parts}
    paths = {spelling for part in parts if part for spelling in (part, str(Path(part)))}
    longest_first = sorted(paths, key=len, reverse=True)
    return [rf"(?<![^\s(]){re.escape(path)}(?![\w=])" for path in longest_first]


@contextmanager
def printing_afterwards(*paragraphs: str) -> Iterator[None]:
    """Hold back what is printed until the files are written.

    Files come first, so that `| head` cannot cost them. A file that fails costs no result.
    """
    from pyweka_lpdisc.files.safe_writing import is_stdout, together

    outputs: Iterable[Path] = ()
    try:
        with together() as pending:
            outputs = pending.streams
            yield
    finally:  # A file on standard output must not end in our tables.
        print(*paragraphs, sep="\n\n", file=sys.stderr if any(map(is_stdout, outputs)) else None)
