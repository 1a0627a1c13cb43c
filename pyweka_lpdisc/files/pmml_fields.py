"""The fields of a PMML model: what is missing in them, and which label a text stands for."""

import math
from collections.abc import Collection, Iterable, Iterator

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.pmml_syntax import (
    LABEL_TYPE,
    NUMBER_TYPE,
    call,
    field_value,
    look_up,
    number_constant,
    text_constant,
)
from pyweka_lpdisc.files.xml_text import element
from pyweka_lpdisc.table.header import Attribute, Header, marked_numbers, unused_name
from pyweka_lpdisc.table.labels import (
    NO_PART_OF_A_LABEL,
    NUMBER,
    by_unique_key,
    is_matched_exactly,
    label_key,
    missing_texts,
    spellings,
)
from pyweka_lpdisc.text import listing, number_text

_UNITS = {"date": "milliseconds since 1970 in UTC", "duration": "milliseconds"}


def require_free(outputs: Iterable[str], columns: Collection[str]) -> None:
    """Refuse a column that has the name of an output, since all fields share one set of names."""
    both = [name for name in outputs if name in columns]
    if both:
        raise InputError(
            f"column {listing(both)} has the name of one of the PMML's outputs; rename the "
            "column, and fit again"
        )


def tested_field(attribute: Attribute, header: Header) -> str:
    """Return the field that the conditions on an attribute read."""
    if attribute.kind == "nominal":
        return unused_name(f"label({attribute.name})", header.by_name)
    return attribute.name


def tested_value(label: str) -> str:
    """Return what that field holds for a label. PMML4S cannot read a carriage return."""
    return label.replace("\r", "")


def data_field(attribute: Attribute, header: Header) -> str:
    valid: list[str] = []
    if attribute.kind == "nominal":
        described = LABEL_TYPE
        marks = missing_texts(attribute.labels, header.label_marks(attribute))
        unique = [
            attribute.labels[at] for at in by_unique_key(attribute.labels).values() if at >= 0
        ]
        valid = [*attribute.labels, *(text for label in unique for text in _texts_of(label))]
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
    """Yield the fields that turn a text into its label, as `label_numbers` does.

    Any other text becomes `if_unseen`, or a missing value.
    """
    raw = field_value(attribute.name)
    key = unused_name(f"key({attribute.name})", header.by_name)
    bare = call("replace", raw, text_constant(NO_PART_OF_A_LABEL), text_constant("$1"))
    yield element("DerivedField", call("lowercase", bare), name=key, **LABEL_TYPE)

    by_text, by_number = _labels_by_spelling(attribute)
    similar = look_up(key, by_text, if_unseen)
    if by_number:
        number = unused_name(f"number({attribute.name})", header.by_name)
        is_number = call("matches", field_value(key), text_constant(f"^{NUMBER}$"))
        digits = call("if", is_number, field_value(key), text_constant("0"))
        yield element("DerivedField", digits, name=number, **NUMBER_TYPE)
        is_known = call("isIn", field_value(number), *map(number_constant, by_number))
        table = {number_text(value): label for value, label in by_number.items()}
        similar = call("if", call("and", is_number, is_known), look_up(number, table), similar)

    if_null = [] if attribute.null_label is None else [text_constant(attribute.null_label)]
    marks = missing_texts(attribute.labels, header.label_marks(attribute))
    loose = {text for mark in marks if not is_matched_exactly(mark) for text in _texts_of(mark)}
    is_no_mark = call("isNotIn", field_value(key), *map(text_constant, sorted(loose - {*by_text})))
    is_exact = call("isIn", raw, *(text_constant(tested_value(text)) for text in attribute.labels))
    known = call("if", is_exact, raw, call("if", is_no_mark, similar, *if_null))
    label = call("if", call("isNotMissing", raw), known, *if_null)
    yield element("DerivedField", label, name=tested_field(attribute, header), **LABEL_TYPE)


def _labels_by_spelling(attribute: Attribute) -> tuple[dict[str, str], dict[float, str]]:
    """Return the labels that share their key with no other, by their texts and by their number."""
    numbers = by_unique_key(attribute.labels)
    by_text: dict[str, str] = {}
    by_number = {}
    for label in attribute.labels:
        key = label_key(label)
        if "\r" in label and (numbers[key] < 0 or label_key(tested_value(label)) != key):
            raise InputError(
                f"in PMML, the label {label!r} of {attribute.name!r} needs its carriage return, "
                "which some readers lose; remove it, and fit again"
            )
        if numbers[key] >= 0:
            by_text |= dict.fromkeys(spellings(label), tested_value(label))
            if isinstance(key, float):
                by_number[key] = tested_value(label)
    return by_text, by_number


def _texts_of(label: str) -> list[str]:
    """Return the label's spellings, with those that a reader would make of it as a number."""
    key = label_key(label)
    as_number = [label, number_text(key), repr(key)] if isinstance(key, float) else []
    return spellings(label) + as_number
