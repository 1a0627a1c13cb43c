"""What saved cuts and saved models share: a format version, and the training header."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any, Literal, NotRequired, TypedDict, TypeVar

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.header import Attribute, DateOrder, Header, Kind
from pyweka_lpdisc.table.labels import OTHER
from pyweka_lpdisc.user_functions import as_word

CUTS = "lpdisc-cuts"
CARD = "lpdisc-scorecard"
TREE = "lpdisc-tree"
_KINDS = {CUTS: "saved cuts", CARD: "a scorecard", TREE: "a tree"}

Label = str | bool | int | float
"""A class as JSON can hold it."""


Content = TypeVar("Content")


class _Versioned(TypedDict):
    version: int


class AttributeJson(TypedDict):
    name: str
    type: Kind
    labels: NotRequired[list[str]]
    format: NotRequired[str]
    ordered: NotRequired[bool]
    unit: NotRequired[Literal["", "date", "duration"]]
    first: NotRequired[DateOrder]
    null_label: NotRequired[str | None]
    has_other: NotRequired[bool]
    blank: NotRequired[bool]
    respelling: NotRequired[tuple[tuple[str, str], ...] | None]


HeaderJson = TypedDict(
    "HeaderJson",
    {
        "relation": str,
        "class": str,
        "attributes": list[AttributeJson],
        "missing": list[str],
        "missing_by_column": NotRequired[list[tuple[str, str]]],
        "na_is_missing": NotRequired[bool],
        "left_out": NotRequired[list[str]],
        "given_names": NotRequired[list[str]],
    },
)


def is_json(content: bytes) -> bool:
    return content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def is_card(content: bytes) -> bool:
    return _has_format(content, CARD)


def is_model(content: bytes) -> bool:
    """Return whether it is a tree's JSON or a stream of Java's objects, which all start alike."""
    return content.startswith(b"\xac\xed") or _has_format(content, TREE)


def _has_format(content: bytes, format: str) -> bool:
    return is_json(content) and bool(re.search(rf'"format"\s*:\s*"{format}"'.encode(), content))


@contextmanager
def reading_json(
    path: object, text: str | bytes, format: str, newest: int, layout: type[Content]
) -> Iterator[Content]:
    """Yield the content if it has this layout. Whatever then goes wrong counts as damage."""
    import msgspec  # Only commands that read a saved file pay for its import.

    try:
        content = json.loads(text)
        actual_format = content.get("format") if isinstance(content, dict) else None
        if actual_format != format and actual_format not in _KINDS:
            raise ValueError(f'it lacks "format": "{format}"')
        version = msgspec.convert(content, _Versioned)["version"]
        if version < 1:
            raise ValueError("its version is below 1")
        if actual_format == format and version <= newest:
            yield msgspec.convert(content, layout)
            return
    except (
        msgspec.ValidationError,
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is damaged, or is another kind of file ({cause}); save it again"
        ) from None
    if actual_format != format:
        wanted = _KINDS[format] if format in (CUTS, CARD) else "a model"
        raise InputError(f"{path} holds {_KINDS[actual_format]}, and not {wanted}")
    raise InputError(
        f"{path} has format version {version}, and this release reads up to {newest}; "
        "upgrade pyweka-lpdisc"
    )


def as_json_types(value: object) -> Any:
    """Return the value in JSON's own types, whichever containers and NumPy scalars it has."""
    if isinstance(value, Mapping):
        return {str(key): as_json_types(part) for key, part in value.items()}
    if isinstance(value, date | timedelta) or type(value).__name__.endswith(("time64", "delta64")):
        return str(value)
    if hasattr(value, "tolist"):
        return as_json_types(value.tolist())
    if isinstance(value, list | tuple | range | set | frozenset):
        return list(map(as_json_types, value))
    return as_word(value)


def labels_to_json(classes: Values, header: Header) -> list[Label]:
    """Return the classes in the user's own type, if JSON has that."""
    labels = as_json_types(list(classes))
    is_plain = labels and all(isinstance(label, str | int | float) for label in labels)
    return list(labels if is_plain else header.class_attribute.labels)


def labels_from_json(labels: list[Label]) -> Values:
    return np.array(
        labels, dtype=object if any(isinstance(label, str) for label in labels) else None
    )


def header_to_json(header: Header) -> HeaderJson:
    return {
        "relation": header.relation,
        "class": header.class_name,
        "missing": [text for column, text in header.missing if column is None],
        "missing_by_column": [
            (column, text) for column, text in header.missing if column is not None
        ],
        "na_is_missing": header.na_is_missing,
        "left_out": list(header.left_out),
        "given_names": list(header.given_names),
        "attributes": list(map(_attribute_to_json, header.attributes)),
    }


def _attribute_to_json(attribute: Attribute) -> AttributeJson:
    """Return the attribute as JSON, without what has its default."""
    content: AttributeJson = {"name": attribute.name, "type": attribute.kind}
    if attribute.kind == "nominal":
        content["labels"] = list(attribute.labels)
    if attribute.date_format:
        content["format"] = attribute.date_format
    if attribute.is_ordered:
        content["ordered"] = True
    if attribute.unit:
        content["unit"] = attribute.unit
    if attribute.date_order:
        content["first"] = attribute.date_order
    if attribute.null_label:
        content["null_label"] = attribute.null_label
    if attribute.has_other:
        content["has_other"] = True
    if attribute.is_blank:
        content["blank"] = True
    if attribute.respelling != ():
        content["respelling"] = attribute.respelling
    return content


def header_from_json(content: HeaderJson) -> Header:
    in_all_columns = [(None, text) for text in content["missing"]]
    header = Header(
        content["relation"],
        tuple(map(_attribute_from_json, content["attributes"])),
        content["class"],
        missing=(*in_all_columns, *content.get("missing_by_column", [])),
        left_out=tuple(content.get("left_out", [])),
        given_names=tuple(content.get("given_names", [])),
        na_is_missing=content.get("na_is_missing", False),
    )
    if header.given_names and not set(header.names) <= set(header.given_names):
        raise ValueError("the given names lack an attribute")
    if header.class_attribute.kind not in ("nominal", "numeric"):
        raise ValueError("the class must be nominal or numeric")
    return header


def _attribute_from_json(content: AttributeJson) -> Attribute:
    kind = content["type"]
    attribute = Attribute(
        content["name"],
        kind,
        labels=tuple(content["labels"]) if kind == "nominal" else (),
        date_format=content["format"] if kind == "date" else content.get("format", ""),
        is_ordered=content.get("ordered", False),
        unit=content.get("unit", ""),
        date_order=content.get("first", ""),
        null_label=content.get("null_label"),
        has_other=content.get("has_other", False),
        is_blank=content.get("blank", False),
        respelling=content.get("respelling", ()),
    )
    stand_ins = {attribute.null_label, OTHER if attribute.has_other else None}
    if not stand_ins <= {None, *attribute.labels}:
        raise ValueError(f"{attribute.name!r} lacks a label that stands for others")
    return attribute
