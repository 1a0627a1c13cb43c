"""ARFF's words and quotes, as Weka's loader reads them."""

import re

from pyweka_lpdisc.errors import InputError

# Commas and white space only separate. A quote may be closed by the end of the line.
_TOKEN = re.compile(r"""%.*|[{}]|'(?:\\.|[^'\\\n])*+'?|"(?:\\.|[^"\\\n])*+"?|[^\x00-\x20,%'"{}]+""")
_QUOTED = re.compile(r"""(['"])((?:\\.|(?!\1)[^\\])*+)\1?""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_NEEDS_NO_QUOTES = re.compile(r"[^\x00-\x20\s,%'\"{}\\]+")
_TO_ESCAPE = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)}
    | {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def tokens(line: str) -> list[str]:
    """The line's words, braces and quoted texts, still in their quotes, up to any comment."""
    found = _TOKEN.findall(line)
    return found[:-1] if found and found[-1].startswith("%") else found


def unquote(token: str) -> str:
    if quoted := _QUOTED.match(token):
        return _ESCAPE.sub(_unescape, quoted[2])
    if token in ("{", "}"):
        raise InputError(f"unexpected {token!r}; put text with braces in quotes")
    return token


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)


def quote(text: str) -> str:
    if text != "?" and _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return f"'{text.translate(_TO_ESCAPE)}'"
