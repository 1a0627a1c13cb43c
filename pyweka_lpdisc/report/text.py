"""Users' names made safe to print, each for its own medium."""

import re
import unicodedata
from html import escape

# Control characters, marks that reorder text or break a line, and bytes that were not text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_BEYOND_LATEX = re.compile(
    "[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž£§°µ€]"
)
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after a row's \\ these would be its argument
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def visible(text: str) -> str:
    """One line in which control characters are spelled out instead of acted on."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def visible_lines(text: str) -> str:
    return "\n".join(visible(line.expandtabs()) for line in text.split("\n"))


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", visible(text))


def latex(text: str) -> str:
    return visible(text).translate(_LATEX)


def pdflatex(text: str) -> str:
    """With the code point in the place of any character that pdfLaTeX would stop at."""
    escaped = latex(unicodedata.normalize("NFC", text))
    return _BEYOND_LATEX.sub(lambda found: f"{{[}}U+{ord(found[0]):04X}{{]}}", escaped)


def html(text: str) -> str:
    return escape(visible(text))


def sentence(text: str, format: str) -> str:
    return {"markdown": markdown, "latex": latex}.get(format, visible)(text)
