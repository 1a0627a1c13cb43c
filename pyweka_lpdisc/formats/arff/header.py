"""Read an ARFF header."""

from collections.abc import Iterator

from pyweka_lpdisc.data.dates import ISO_FORMAT
from pyweka_lpdisc.data.header import Attribute, Header, require_distinct
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.formats.arff.syntax import tokens, unquote
from pyweka_lpdisc.formats.files import FilePath


def read_header(path: FilePath, lines: Iterator[tuple[int, str]]) -> Header:
    """Consume `lines` up to and including @data. The last attribute is taken as the class."""
    relation = None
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
                case ["@data"] if attributes:
                    return Header(relation, tuple(attributes.values()), list(attributes)[-1])
                case _:
                    raise InputError("expected @attribute with a name and a type, or @data alone")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    raise InputError(f"{path} has no @data line: it is empty, cut short, or not ARFF")


def _attribute(name: str, declaration: list[str]) -> Attribute:
    if len(declaration) > 3 and declaration[-3] == "{":
        notify(f"the attribute weight of {name!r} is left out; only row weights are used")
        declaration = declaration[:-3]
    match [declaration[0].lower(), *declaration[1:]]:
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
