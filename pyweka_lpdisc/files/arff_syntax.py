"""ARFF's words, quotes and header, as Weka's loader reads them, with what KEEL adds."""

import re
from collections.abc import Iterator

from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.table.dates import ISO_FORMAT
from pyweka_lpdisc.table.header import Attribute, Header, require_distinct
from pyweka_lpdisc.text import listing

FIRST_LINE = re.compile(r"\s*@relation\s.*", re.IGNORECASE | re.DOTALL)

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
    """Return the line's words, braces and quoted texts, in their quotes, up to any comment."""
    words = _TOKEN.findall(line)
    if words and words[-1].startswith("%"):
        return words[:-1]
    return words


def unquote(token: str) -> str:
    quoted = _QUOTED.match(token)
    if quoted:
        return _ESCAPE.sub(_unescape, quoted[2])
    if token in ("{", "}"):
        raise InputError(f"unexpected {token!r}; put text with braces in quotes")
    return token


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return _ESCAPED.get(code, code)


def quote(text: str) -> str:
    if text != "?" and _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return f"'{text.translate(_TO_ESCAPE)}'"


def read_header(path: FilePath, lines: Iterator[tuple[int, str]]) -> Header:
    """Return the header, and consume `lines` up to and including @data."""
    relation = None
    listed: dict[str, list[str]] = {}
    attributes: dict[str, Attribute] = {}
    for number, line in lines:
        words = tokens(line)
        if not words:
            continue
        try:
            match [words[0].lower(), *words[1:]]:
                case ["@relation", name] if relation is None:
                    relation = unquote(name)
                case _ if relation is None:
                    raise InputError("expected @relation and one name (in quotes if it has spaces)")
                case ["@attribute", name, *declaration] if declaration:
                    attribute = _attribute(unquote(name), declaration)
                    if attribute.name in attributes:
                        require_distinct([*attributes, attribute.name], "attribute name")
                    attributes[attribute.name] = attribute
                case [("@input" | "@inputs" | "@output" | "@outputs") as role, *names] if names:
                    listed[role.removesuffix("s")] = names = list(map(unquote, names))
                    if unknown := [name for name in names if name not in attributes]:
                        raise InputError(f"{role} names {listing(unknown)}, which is not declared")
                case ["@data"] if attributes:
                    return _with_listed_roles(relation, attributes, listed)
                case _:
                    raise InputError("expected @attribute with a name and a type, or @data alone")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    raise InputError(f"{path} has no @data line: it is empty, cut short, or not ARFF")


def _with_listed_roles(
    relation: str, attributes: dict[str, Attribute], listed: dict[str, list[str]]
) -> Header:
    """Return the header under KEEL's lists of inputs and outputs, of which ARFF has neither."""
    inputs = listed.get("@input")
    others = [name for name in attributes if name not in (inputs or ())]
    outputs = listed.get("@output", [])
    class_name = (outputs or others or list(attributes))[-1]
    no_inputs = others if inputs else outputs
    left_out = tuple(name for name in no_inputs if name != class_name)
    return Header(relation, tuple(attributes.values()), class_name, left_out=left_out)


def _attribute(name: str, declaration: list[str]) -> Attribute:
    if len(declaration) > 3 and declaration[-3] == "{":
        notify(f"the attribute weight of {name!r} is left out; only row weights are used")
        declaration = declaration[:-3]
    kind = declaration[0].lower().partition("[")[0]  # KEEL adds a range, as in integer[0,3].
    match [kind, *declaration[1:]]:
        case ["numeric" | "real" | "integer", *_]:
            return Attribute(name)
        case ["string", *_]:
            return Attribute(name, "string")
        case ["date", *rest]:
            return Attribute(name, "date", date_format=unquote(rest[0]) if rest else ISO_FORMAT)
        case ["{", *rest] if "}" in rest:
            return Attribute(name, "nominal", tuple(map(unquote, rest[: rest.index("}")])))
        case ["relational", *_]:
            raise InputError(
                f"{name!r} is a relational attribute, which is not supported; "
                "remove or flatten it in Weka first"
            )
    raise InputError(
        f"{name!r} needs a type: numeric, string, date or {{labels}} on one line; "
        "a name with spaces goes in quotes"
    )
