"""How numbers and users' names are spelled. Nothing slow is imported here."""

import re
from collections.abc import Iterable

QUOTED_TEXT = r"""(?<!\w)(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+")"""
"""How a user's own text appears in a message."""

# Control characters, marks that reorder text or break a line, and bytes that were not text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def number_text(number: float) -> str:
    """Return the shortest text that reads back as the same double, in Python and in Java."""
    text = repr(float(number)).removesuffix(".0")
    return text.replace("e-0", "e-").replace("e+", "e").replace("inf", "Infinity")


def shortened(message: str) -> str:
    """Return the message without the middle of any long text or number in it."""

    def ends(match: re.Match[str]) -> str:
        if len(match[0]) <= 200:
            return match[0]
        return f"{match[0][:60]}...{match[0][-30:]}"

    return re.sub(rf"{QUOTED_TEXT}|[^\s/']{{200,}}", ends, message)


def listing(names: Iterable[object], most: int = 30) -> str:
    """Quote names for a message, leaving out the tail of a long list."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return shortened(", ".join(quoted[:most])) + rest


def visible(text: str) -> str:
    """Return one line in which control characters are spelled out instead of acted on."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def visible_lines(text: str) -> str:
    return "\n".join(visible(line.expandtabs()) for line in text.split("\n"))
