"""What saved cuts and saved models share: a format version, and the training header."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.header import Attribute, DateOrder, Header, Kind
from pyweka_lpdisc.table.labels import OTHER

CUTS, CARD = "lpdisc-cuts", "lpdisc-scorecard"
_KINDS = {CUTS: "saved cuts", CARD: "a scorecard"}


@contextmanager
def reading_json(
    path: object, text: str | bytes, format: str, newest: int
) -> Iterator[dict[str, Any]]:
    """Yield the content if its version is known. Whatever then goes wrong counts as damage."""
    try:
        content = json.loads(text)
        found = content.get("format") if isinstance(content, dict) else None
        if found != format and found not in _KINDS:
            raise ValueError(f'it lacks "format": "{format}"')
        if checked(content["version"], int) < 1:
            raise ValueError("its version is below 1")
        if found == format and content["version"] <= newest:
            yield content
            return
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is damaged, or is another kind of file ({cause}); save it again"
        ) from None
    if found != format:
        raise InputError(f"{path} holds {_KINDS[found]}, and not {_KINDS.get(format, 'a model')}")
    raise InputError(
        f"{path} has format version {content['version']}, and this release reads up to {newest}; "
        "upgrade pyweka-lpdisc"
    )


def plain(value: Any) -> Any:
    """The same in JSON's own types, whichever containers and NumPy scalars it came in."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, date | timedelta) or type(value).__name__.endswith(("time64", "delta64")):
        return str(value)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range | set | frozenset):
        return list(map(plain, value))
    return value


def labels_to_json(classes: Any, header: Header) -> list[Any]:
    """The classes in the user's own type, if JSON has that."""
    labels = plain(list(classes))
    is_plain = labels and all(isinstance(label, str | int | float) for label in labels)
    return list(labels if is_plain else header.class_attribute.labels)


def labels_from_json(labels: list[Any]) -> NDArray[Any]:
    return np.array(labels, dtype=object if any(isinstance(each, str) for each in labels) else None)


def header_to_json(header: Header) -> dict[str, Any]:
    return {
        "relation": header.relation,
        "class": header.class_name,
        "missing": list(header.missing_markers),
        "missing_by_column": [list(mark) for mark in header.missing if mark[0] is not None],
        "na_is_missing": header.na_is_missing,
        "left_out": list(header.left_out),
        "given_names": list(header.given_names),
        "attributes": [
            {"name": each.name, "type": each.kind}
            | ({"labels": list(each.labels)} if each.kind == "nominal" else {})
            | ({"format": each.date_format} if each.date_format else {})
            | ({"ordered": True} if each.is_ordered else {})
            | ({"unit": each.unit} if each.unit else {})
            | ({"first": each.date_order} if each.date_order else {})
            | ({"null_label": each.null_label} if each.null_label else {})
            | ({"has_other": True} if each.has_other else {})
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
        left_out=_texts(content.get("left_out", [])),
        given_names=_texts(content.get("given_names", [])),
        na_is_missing=checked(content.get("na_is_missing", False), bool),
    )
    if header.given_names and not set(header.names) <= set(header.given_names):
        raise ValueError("the given names lack an attribute")
    if header.class_attribute.kind not in ("nominal", "numeric"):
        raise ValueError("the class must be nominal or numeric")
    return header


def _attribute(content: dict[str, Any]) -> Attribute:
    kind = content["type"]
    require_choice("type", kind, get_args(Kind))
    require_choice("unit", unit := content.get("unit", ""), ("", "date", "duration"))
    require_choice("first", order := content.get("first", ""), get_args(DateOrder))
    attribute = Attribute(
        checked(content["name"], str),
        kind,
        _texts(content["labels"]) if kind == "nominal" else (),
        checked(content["format"] if kind == "date" else content.get("format", ""), str),
        checked(content.get("ordered", False), bool),
        unit,
        order,
        checked(content.get("null_label"), type(None), str),
        checked(content.get("has_other", False), bool),
    )
    stand_ins = {attribute.null_label, OTHER if attribute.has_other else None}
    if not stand_ins <= {None, *attribute.labels}:
        raise ValueError(f"{attribute.name!r} lacks a label that stands for others")
    return attribute


def _texts(given: Any) -> tuple[str, ...]:
    return tuple(checked(text, str) for text in checked(given, list))


def checked(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise TypeError(f"{value!r:.40} should be of type {types[-1].__name__}")
    return value
