"""Read C4.5 and XRFF files with Weka's own code, and refuse what that would silently misread."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from xml.parsers import expat

import jpype
import numpy as np

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.paths import c45_rows_file, relation_name, text_lines
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.files.typed_columns import with_roles
from pyweka_lpdisc.table.columns import as_weights
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.weka.jvm import JavaObject, in_java
from pyweka_lpdisc.weka.rows import dataset_of

_OUTSIDE_TEXT = re.compile(r"<!ENTITY|<!DOCTYPE\s+\S+\s+(?:SYSTEM|PUBLIC)")


def open_c45(request: Request, lines: Iterator[str]) -> Source:
    """Open a .names file, with the rows of the .data file beside it."""
    rows_file = c45_rows_file(request.path)
    if not rows_file.exists():
        raise InputError(f"{request.path} only declares the columns, and there is no {rows_file}")
    # C4.5 ignores the spaces around a value, and lets a list go on in the next line. Weka does not.
    names = re.sub(r",\s+", ",", "\n".join(line.strip() for line in lines))
    rows = "".join(
        ",".join(cell.strip() for cell in line.split(",")) + "\n"
        for line in text_lines(rows_file, request.options.encoding)
    )
    cure = (
        f"give each row of {rows_file} a declared value for each column or, if this file is only "
        "prose, read that one, which is then taken as CSV"
    )
    with about(request.path):
        data = _c45_rows(names, rows, cure)
    header = replace(data.header, relation=relation_name(request.path))
    return with_roles(request, replace(data, header=header))


def open_xrff(request: Request, lines: Iterator[str]) -> Source:
    xml = "".join(lines)
    with about(request.path):
        if _OUTSIDE_TEXT.search(xml):  # Java's parser would fetch whatever these name.
            raise InputError("it has an XML entity or an outside DTD, and XRFF needs neither")
        try:
            expat.ParserCreate().Parse(xml, True)
        except expat.ExpatError as error:
            raise InputError(f"it is damaged, or is not XML ({error})") from None
        data = _xrff_rows(xml)
        _require_all_values(xml, data)
        as_weights(data.weights, data.n_rows)
    return with_roles(request, data)


def _require_all_values(xml: str, data: Dataset) -> None:
    """Refuse a short row, which Weka fills up, and an undeclared label, which it makes missing."""
    n_missing = sum(data.with_gaps(name).isna().to_numpy() * 1 for name in data.header.names)
    expected = (data.n_rows * len(data.header.names), np.sum(n_missing))
    if (xml.count("<value"), xml.count('missing="yes"')) == expected:  # This is far quicker.
        return
    for number, row in enumerate(ElementTree.fromstring(xml).iterfind("body/instances/instance")):
        is_short = row.get("type") != "sparse" and len(row) < len(data.header.names)
        n_meant = sum(value.get("missing") == "yes" or value.text == "NaN" for value in row)
        if is_short or np.take(n_missing, number) > n_meant:
            raise InputError(
                f"instance {number + 1:,} lacks a value, or has a label that is not declared; "
                "correct it"
            )


@in_java
def _c45_rows(names: str, rows: str, cure: str) -> Dataset:
    # On Windows a file cannot be removed while a loader that has failed still holds it.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, _refusals(cure):
        Path(folder, "table.names").write_bytes(f"{names}\n".encode())
        Path(folder, "table.data").write_bytes(rows.encode())
        loader = jpype.JClass("weka.core.converters.C45Loader")()
        loader.setSource(jpype.JClass("java.io.File")(folder, "table.names"))
        loaded = loader.getDataSet()
    return _as_in_arff(loaded)


@in_java
def _xrff_rows(xml: str) -> Dataset:
    """Return what XRFFLoader would, but without its complaints about a file that has no DTD."""
    document = jpype.JClass("weka.core.xml.XMLInstances")()
    document.setValidating(False)
    with _refusals("correct it, or save it again in Weka"):
        document.setXML(jpype.JClass("java.io.StringReader")(xml))
    return _as_in_arff(document.getInstances())


@contextmanager
def _refusals(cure: str) -> Iterator[None]:
    try:
        yield
    except jpype.JClass("java.lang.Exception") as error:
        # Of a row with the wrong length, Weka says only what then went wrong inside it.
        is_telling = not isinstance(error, jpype.JClass("java.lang.NullPointerException"))
        cause = f" ({str(error.getMessage())!r})" if is_telling else ""
        raise InputError(f"Weka cannot read it{cause}; {cure}") from None


def _as_in_arff(rows: JavaObject) -> Dataset:
    """Return the rows with their dates as text, which is how our reader of ARFF gives them."""
    if not rows.size():
        raise InputError("it has no data rows")
    data = dataset_of(rows)
    for at, attribute in enumerate(data.header.attributes):
        if attribute.kind == "date":
            texts = [None if row.isMissing(at) else str(row.stringValue(at)) for row in rows]
            data.columns[attribute.name] = np.array(texts, dtype=object)
    return data
