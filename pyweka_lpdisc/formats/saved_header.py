"""A training header as JSON, as saved cuts and saved models hold it."""

from typing import Any, get_args

from pyweka_lpdisc.errors import require_choice
from pyweka_lpdisc.table.header import Attribute, Header, Kind


def header_to_json(header: Header) -> dict[str, Any]:
    return {
        "relation": header.relation,
        "class": header.class_name,
        "missing": list(header.missing_markers),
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
        _texts(content["missing"]),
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
