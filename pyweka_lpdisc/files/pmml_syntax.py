"""The parts of PMML that every model has, as XML: the document, expressions and outputs."""

from collections.abc import Iterable

import pyweka_lpdisc
from pyweka_lpdisc.files.xml_text import content, element, start_tag
from pyweka_lpdisc.text import number_text

NUMBER_TYPE = {"optype": "continuous", "dataType": "double"}
LABEL_TYPE = {"optype": "categorical", "dataType": "string"}


def document(data_fields: Iterable[str], model: Iterable[str]) -> list[str]:
    """Return the lines of a PMML 4.4 file."""
    application = element("Application", name="pyweka-lpdisc", version=pyweka_lpdisc.__version__)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        start_tag("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4"),
        element("Header", application),
        *section("DataDictionary", data_fields),
        *model,
        "</PMML>",
    ]
    return [f"{line}\n" for line in lines]


def section(tag: str, lines: Iterable[str], **attributes: str) -> list[str]:
    return [start_tag(tag, **attributes), *(f" {line}" for line in lines), f"</{tag}>"]


def computed_output(name: str, expression: str, described: dict[str, str]) -> str:
    return element("OutputField", expression, name=name, feature="transformedValue", **described)


def compound(operator: str, predicates: list[str]) -> str:
    if len(predicates) == 1:
        return predicates[0]
    return element("CompoundPredicate", *predicates, booleanOperator=operator)


def call(function: str, *arguments: str) -> str:
    return element("Apply", *arguments, function=function)


def call_on_all(function: str, arguments: list[str], if_none: str = "") -> str:
    """Return the function's call on any number of arguments. PMML itself needs two or more."""
    if len(arguments) > 1:
        return call(function, *arguments)
    return arguments[0] if arguments else if_none


def field_value(name: str) -> str:
    return element("FieldRef", field=name)


def number_constant(number: float) -> str:
    return element("Constant", number_text(number), dataType="double")


def text_constant(text: str) -> str:
    return element("Constant", content(text), dataType="string")


def look_up(name: str, table: dict[str, str], default: str | None = None) -> str:
    """Return the table's text for a field's value, or the default, or a missing value."""
    otherwise = {} if default is None else {"defaultValue": default}
    rows = [
        element("row", element("key", content(key)), element("text", content(text)))
        for key, text in table.items()
    ]
    return element(
        "MapValues",
        element("FieldColumnPair", field=name, column="key"),
        element("InlineTable", *rows),
        outputColumn="text",
        dataType="string",
        **otherwise,
    )
