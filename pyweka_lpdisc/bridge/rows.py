"""A Dataset as Weka's Instances, sent as one array of doubles."""

from typing import Any

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.formats.arff.writer import header_text
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.header import Attribute


def instances(data: Dataset) -> Any:
    """Call this only inside `in_java`."""
    reader = jpype.JClass("java.io.StringReader")(header_text(data.header))
    header = jpype.JClass("weka.core.Instances")(reader)
    header.setClassIndex(data.header.class_index)
    cells = np.column_stack([_numbers(data, each) for each in data.header.attributes])
    return jpype.JClass("lpdisc.Bulk").rows(header, doubles(cells), doubles(data.row_weights))


def doubles(array: Floats) -> Any:
    return jpype.JArray(jpype.JDouble)(np.ascontiguousarray(array, dtype=np.float64).ravel())


def _numbers(data: Dataset, attribute: Attribute) -> Floats:
    column = data.columns[attribute.name]
    if attribute.kind == "nominal":
        return np.where(column < 0, np.nan, column)
    if attribute.kind == "date":
        since_1970 = as_times(column, attribute) - np.datetime64(0, "ms")
        return np.asarray(since_1970 / np.timedelta64(1, "ms"))
    return column
