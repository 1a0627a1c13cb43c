"""The publications that Weka's classes name as their sources."""

import re
from collections.abc import Sequence
from contextlib import suppress

import jpype

from pyweka_lpdisc.weka.commands import new_weka_object
from pyweka_lpdisc.weka.jvm import JavaObject, in_java

_INNER_CLASS = re.compile(r"weka(?:\.\w+)+")


@in_java
def sources_of(kind: str, command: Sequence[str]) -> list[dict[str, str]]:
    """Return BibTeX's fields, with the type as "kind", for the class and for those inside it."""
    outer = new_weka_object(kind, command)
    options = ""
    if isinstance(outer, jpype.JClass("weka.core.OptionHandler")):
        options = " ".join(map(str, outer.getOptions()))
    parts = [outer]
    for name in _INNER_CLASS.findall(options):
        with suppress(jpype.JException):  # An option may only look like a class, as a path can.
            parts.append(new_weka_object("java.lang.Object", [name]))
    has_source = jpype.JClass("weka.core.TechnicalInformationHandler")
    return [
        _fields(part.getTechnicalInformation()) for part in parts if isinstance(part, has_source)
    ]


def _fields(source: JavaObject) -> dict[str, str]:
    names = jpype.JClass("java.util.Collections").list(source.fields())
    fields = {str(name): str(source.getValue(name)) for name in names}
    return {"kind": str(source.getType()), **fields}
