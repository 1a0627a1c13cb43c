"""A Dataset as Weka's Instances and back, as one array of doubles. Call these inside `in_java`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import jpype
import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.arff import header_text
from pyweka_lpdisc.table.dataset import Dataset, from_numbers
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import missing_texts
from pyweka_lpdisc.weka.jvm import JavaObject
from pyweka_lpdisc.weka.recipe import bin_lists


def weka_header(header: Header) -> JavaObject:
    """Return the header as Weka's empty rows. Its dates are in UTC, as ours are."""
    reader = jpype.JClass("java.io.StringReader")(header_text(header))
    created = jpype.JClass("lpdisc.Dates").utcHeader(jpype.JClass("weka.core.Instances")(reader))
    created.setClassIndex(header.class_index)
    for at, attribute in enumerate(header.attributes):
        if attribute.unit == "duration":
            created.replaceAttributeAt(jpype.JClass("lpdisc.Units").duration(attribute.name), at)
        elif attribute.is_blank:
            created.replaceAttributeAt(jpype.JClass("lpdisc.Units").blank(attribute.name), at)
        elif attribute.null_label is not None and attribute.null_label in attribute.labels:
            nulls = missing_texts(attribute.labels, header.label_marks(attribute))
            noting = jpype.JClass("lpdisc.Labels").withNullLabel
            created.replaceAttributeAt(
                noting(created.attribute(at), attribute.null_label, nulls), at
            )
    return created


def instances(data: Dataset, described: Iterable[JavaObject] = ()) -> JavaObject:
    """Return the rows as Weka's `Instances`.

    `described` are Weka attributes that take the place of their namesakes.
    """
    header = weka_header(data.header)
    for attribute in described:
        header.replaceAttributeAt(attribute, header.attribute(attribute.name()).index())
    cells = np.empty((data.n_rows, len(data.header.attributes)))
    for at, attribute in enumerate(data.header.attributes):
        column = data.columns[attribute.name]
        if attribute.kind == "string":
            column, texts = pd.factorize(column)
            jpype.JClass("lpdisc.Bulk").addStrings(header.attribute(at), list(map(str, texts)))
        cells[:, at] = _numbers(column, attribute)
    return jpype.JClass("lpdisc.Bulk").rows(header, doubles(cells), doubles(data.row_weights))


def doubles(array: Floats) -> JavaObject:
    return jpype.JArray(jpype.JDouble)(np.ascontiguousarray(array, dtype=np.float64).ravel())


def _numbers(column: Values, attribute: Attribute) -> Values:
    if attribute.kind == "date":
        return (as_times(column, attribute) - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")
    if attribute.kind == "numeric":
        return column
    return np.where(column < 0, np.nan, column)


def dataset_of(rows: JavaObject) -> Dataset:
    dates = jpype.JClass("lpdisc.Dates")
    rows = dates.moved(rows, dates.utcHeader(rows))
    header = header_of(rows)
    cells = np.array(jpype.JClass("lpdisc.Bulk").columns(rows), dtype=np.float64)
    *columns, weights = cells.reshape(len(header.attributes) + 1, -1)
    strings = [attribute.name for attribute in header.attributes if attribute.kind == "string"]
    return from_numbers(
        header, columns, weights, {name: _texts(rows.attribute(name)) for name in strings}
    )


def header_of(rows: JavaObject) -> Header:
    """Return the header of Weka's rows. Without a class index, the class is the last attribute."""
    attributes = tuple(_attribute(rows.attribute(at)) for at in range(rows.numAttributes()))
    return Header(str(rows.relationName()), attributes, attributes[rows.classIndex()].name)


def _attribute(source: JavaObject) -> Attribute:
    name = str(source.name())
    if source.isRelationValued():
        raise InputError(f"{name!r} is a relational attribute; remove or flatten it in Weka first")
    if source.isDate():
        return Attribute(name, "date", date_format=str(source.getDateFormat()))
    if source.isNominal():
        return Attribute(name, "nominal", tuple(_texts(source)))
    return Attribute(name, "string" if source.isString() else "numeric")


def _texts(attribute: JavaObject) -> list[str]:
    return list(map(str, jpype.JClass("lpdisc.Bulk").values(attribute)))


@dataclass(frozen=True)
class BinnedColumns:
    fitted: Discretization
    encode: str
    names: dict[str, str]
    """From an attribute's name in `fitted` to that of its column now."""

    def without_labels(self, columns: Collection[str]) -> "BinnedColumns":
        """Return the same, without the attributes of labels that these columns stand for."""
        by_name = self.fitted.header.by_name
        dropped = [
            name
            for name, column in self.names.items()
            if column in columns and by_name[name].kind == "nominal"
        ]
        names = {name: column for name, column in self.names.items() if name not in dropped}
        return BinnedColumns(self.fitted.without(dropped), self.encode, names)

    def attributes(self, header: Header) -> list[JavaObject]:
        """Return Weka's attributes for rows with this header. Call it inside `in_java`."""
        raw = weka_header(self.fitted.header)
        bins = jpype.JClass("lpdisc.Bins")(*bin_lists(self.fitted), raw)
        output = bins.outputFormat(raw, self.encode == "ordinal")
        described = []
        for name, binning in self.fitted.bins.items():
            column = header.by_name.get(self.names[name])
            attribute = output.attribute(name)
            if column is None or (column.labels and column.labels != binning.labels):
                continue
            if attribute.isNominal() and not column.labels:
                values = doubles(self.fitted.bin_values(name, self.encode))
                attribute = jpype.JClass("lpdisc.BinNumbers").ofValues(attribute, values)
            described.append(attribute.copy(column.name))
        return described
