"""Weka goes by position, so its rows must first lose the columns that our fit left out."""

from dataclasses import replace
from typing import Any

import jpype

from pyweka_lpdisc.bridge.commands import created
from pyweka_lpdisc.bridge.rows import instances
from pyweka_lpdisc.data.frames import no_rows
from pyweka_lpdisc.data.header import Attribute, Header


def behind_removal(header: Header, *later_filters: Any) -> Any:
    """A filter that is ready for rows with all the given columns. Call it inside `in_java`."""
    given = [header.by_name.get(name, Attribute(name)) for name in header.given_names]
    numbers = [str(at) for at, each in enumerate(given, start=1) if each.name in header.left_out]
    command = ["weka.filters.unsupervised.attribute.Remove", "-R", ",".join(numbers)]
    chain = jpype.JClass("weka.filters.MultiFilter")()
    chain.setFilters([created("weka.filters.Filter", command), *later_filters])
    rows = instances(no_rows(replace(header, attributes=tuple(given))))
    chain.setInputFormat(rows)
    jpype.JClass("weka.filters.Filter").useFilter(rows, chain)
    return chain
