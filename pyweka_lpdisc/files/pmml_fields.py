"""The fields of a PMML model: what is missing in them, and which label a text stands for."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, time

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.pmml_syntax import (
    LABEL_TYPE,
    NUMBER_TYPE,
    call,
    field_value,
    look_up,
    text_constant,
)
from pyweka_lpdisc.files.xml_text import element
from pyweka_lpdisc.table.header import Attribute, Header, marked_numbers, unused_name
from pyweka_lpdisc.table.labels import by_unique_key, is_matched_exactly, missing_texts
from pyweka_lpdisc.text import listing, number_text

_UNITS = {"date": "milliseconds since 1970 in UTC", "duration": "milliseconds"}
_BOOLEANS = {0.0: "false", 1.0: "true"}


def require_free(outputs: Iterable[str], columns: Collection[str]) -> None:
    """Refuse a column that has the name of an output, since all fields share one set of names."""
    both = [name for name in outputs if name in columns]
    if both:
        raise InputError(
            f"column {listing(both)} has the name of one of the PMML's outputs; rename the "
            "column, and fit again"
        )


def tested_field(attribute: Attribute, header: Header) -> str:
    """The field that the conditions on an attribute read."""
    if attribute.kind == "nominal":
        return unused_name(f"label({attribute.name})", header.by_name)
    return attribute.name


def data_field(attribute: Attribute, header: Header) -> str:
    valid: list[str] = []
    if attribute.kind == "nominal":
        described = LABEL_TYPE
        marks = missing_texts(attribute.labels, header.label_marks(attribute))
        valid = [*attribute.labels, *_other_spellings(attribute)]
    elif attribute.unit:
        described = {"displayName": _UNITS[attribute.unit], **NUMBER_TYPE}
        marks = []
    else:
        described = NUMBER_TYPE
        numbers = filter(math.isfinite, marked_numbers(header.marks(attribute.name)))
        marks = list(map(number_text, numbers))
    values = [element("Value", value=text) for text in dict.fromkeys(valid) if text not in marks]
    values += [element("Value", value=mark, property="missing") for mark in marks]
    return element("DataField", *values, name=attribute.name, **described)


def mining_field(attribute: Attribute, refuses_unseen: bool) -> str:
    treatment = "asIs" if attribute.kind == "nominal" and not refuses_unseen else "returnInvalid"
    return element("MiningField", name=attribute.name, invalidValueTreatment=treatment)


def label_fields(
    attribute: Attribute, header: Header, if_unseen: str | None = None
) -> Iterator[str]:
    """A text is the label that is spelled the same, or else the only one that means the same.

    Any other text becomes `if_unseen`, or a missing value.
    """
    raw = field_value(attribute.name)
    key = unused_name(f"key({attribute.name})", header.by_name)
    lowered = call("lowercase", call("trimBlanks", raw))
    yield element("DerivedField", lowered, name=key, **LABEL_TYPE)

    spellings = _other_spellings(attribute)
    if_null = [] if attribute.null_label is None else [text_constant(attribute.null_label)]
    marks = missing_texts(attribute.labels, header.label_marks(attribute))
    loose = {mark.strip().lower() for mark in marks if not is_matched_exactly(mark)}
    loose.difference_update(spellings)
    is_no_mark = call("isNotIn", field_value(key), *map(text_constant, sorted(loose)))
    similar = look_up(key, spellings, if_unseen)
    is_exact = call("isIn", raw, *map(text_constant, attribute.labels))
    known = call("if", is_exact, raw, call("if", is_no_mark, similar, *if_null))
    label = call("if", call("isNotMissing", raw), known, *if_null)
    yield element("DerivedField", label, name=tested_field(attribute, header), **LABEL_TYPE)


def _other_spellings(attribute: Attribute) -> dict[str, str]:
    """In lower case. A reader makes its own text of a number, a boolean or a date."""
    spellings: dict[str, str] = {}
    for key, number in by_unique_key(attribute.labels).items():
        if number < 0:
            continue
        label = attribute.labels[number]
        lowered = label.strip().lower()
        texts = [unicodedata.normalize("NFC", lowered), unicodedata.normalize("NFD", lowered)]
        if isinstance(key, float):
            texts += [number_text(key), repr(key), _BOOLEANS.get(key, lowered)]
        elif isinstance(key, datetime):
            texts += [key.isoformat(" "), key.isoformat("t")]
            if key.time() == time():
                texts.append(key.date().isoformat())
        spellings |= dict.fromkeys(texts, label)
    return spellings
