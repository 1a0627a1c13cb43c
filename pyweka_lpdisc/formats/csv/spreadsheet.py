"""Keep text from being run as a formula when our CSV is opened in a spreadsheet.

An apostrophe goes before such text and our reader takes it off again. Text that already looks
guarded gets one more, so every label comes back unchanged. Numbers, and bare signs such as the
class labels + and -, are no formulas and are left alone.
"""

import re

_SIGNED = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"'*(?:[+-]+|[=@]|[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)")


def guard(text: str) -> str:
    return f"'{text}" if _is_formula(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_formula(text) else text


def csv_cell(text: str) -> str:
    """The text guarded, and in quotes if it needs them."""
    text = guard(text)
    if text != text.strip() or re.search(r'[",;\t\r\n]|^#|^\'.*\'$', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _is_formula(text: str) -> bool:
    return bool(_SIGNED.match(text)) and not _HARMLESS.fullmatch(text)
