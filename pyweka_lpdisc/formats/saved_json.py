"""What saved cuts and saved models share: a format version, and the training header."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, get_args

from pyweka_lpdisc.errors import InputError, require_choice
from pyweka_lpdisc.table.header import Attribute, Header, Kind


@contextmanager
def reading_json(
    path: object, text: str | bytes, format: str, newest: int
) -> Iterator[dict[str, Any]]:
    """Yield the content if its version is known. Whatever then goes wrong counts as damage."""
    try:
        content = json.loads(text)
        if not isinstance(content, dict) or content.get("format") != format:
            raise ValueError(f'it lacks "format": "{format}"')
        if checked(content["version"], int) < 1:
            raise ValueError("its version is below 1")
        if content["version"] <= newest:
            yield content
            return
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is damaged, or is another kind of file ({cause}); save it again"
        ) from None
    raise InputError(
        f"{path} has format version {content['version']}, and this release reads up to {newest}; "
        "upgrade pyweka-lpdisc"
    )


def plain(value: Any) -> Any:
    """The same in JSON's own types, whichever containers and NumPy scalars it came in."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range | set | frozenset):
        return list(map(plain, value))
    return value


def header_to_json(header: Header) -> dict[str, Any]:
    return {
        "relation": header.relation,
        "class": header.class_name,
        "missing": list(header.missing_markers),
        "missing_by_column": [list(mark) for mark in header.missing if mark[0] is not None],
        "attributes": [
            {"name": each.name, "type": each.kind}
            | ({"labels": list(each.labels)} if each.kind == "nominal" else {})
            | ({"format": each.date_format} if each.kind == "date" else {})
            for each in header.attributes
        ],
    }


def header_from_json(content: dict[str, Any]) -> Header:
    header = Header(
        checked(content["relation"], str),
        tuple(map(_attribute, checked(content["attributes"], list))),
        checked(content["class"], str),
        (
            *((None, text) for text in _texts(content["missing"])),
            *((name, text) for name, text in map(_texts, content.get("missing_by_column", []))),
        ),
    )
    if header.class_attribute.kind != "nominal":
        raise ValueError("the class must be nominal")
    return header


def _attribute(content: dict[str, Any]) -> Attribute:
    kind = content["type"]
    require_choice("type", kind, get_args(Kind))
    return Attribute(
        checked(content["name"], str),
        kind,
        _texts(content["labels"]) if kind == "nominal" else (),
        checked(content["format"], str) if kind == "date" else "",
    )


def _texts(given: Any) -> tuple[str, ...]:
    return tuple(checked(text, str) for text in checked(given, list))


def checked(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise TypeError(f"{value!r:.40} should be of type {types[-1].__name__}")
    return value
