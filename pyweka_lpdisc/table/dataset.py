"""A table of rows under a header."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.cuts import label_text
from pyweka_lpdisc.partition.inputs import encode_classes
from pyweka_lpdisc.partition.weights import usable_weights
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.header import Attribute, Header

# The key in DataFrame.attrs for what a file's header says and dtypes cannot.
ORIGIN = "lpdisc"

Columns = dict[str, NDArray[Any]]
"""Numbers with NaN where missing, label numbers with -1, or texts and dates with None."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with its class, as `read_dataset` returns it.

    Attributes
    ----------
    X : a DataFrame of the attributes. Numeric ones are floats, and nominal ones categoricals.
    y : the class, as a Series
    weights : an array with each row's weight, or None
    frame : all columns in the file's order, with its strings and dates as text
    """

    header: Header
    columns: Columns
    weights: Floats | None = None

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.as_frame(self.header.attributes)

    @cached_property
    def X(self) -> pd.DataFrame:
        features = self.header.features
        table = self.as_frame(features, parse_dates=True)
        table.attrs[ORIGIN] = {
            "relation": self.header.relation,
            "missing": self.header.missing,
            "class_index": self.header.class_index,
            "strings": [each.name for each in features if each.kind == "string"],
            "dates": {each.name: each.date_format for each in features if each.kind == "date"},
        }
        return table

    @cached_property
    def y(self) -> "pd.Series[Any]":
        return self.as_frame([self.header.class_attribute], parse_dates=True).iloc[:, 0]

    @property
    def classes(self) -> Ints:
        return self.codes(self.header.class_name)

    @property
    def n_rows(self) -> int:
        return len(self.classes)

    @property
    def row_weights(self) -> Floats:
        return np.ones(self.n_rows) if self.weights is None else self.weights

    def codes(self, name: str) -> Ints:
        """The label numbers of a nominal column, -1 where missing."""
        return self.columns[name]

    def as_frame(self, attributes: Sequence[Attribute], parse_dates: bool = False) -> pd.DataFrame:
        names = [each.name for each in attributes]
        if names and all(each.kind == "numeric" for each in attributes):  # one block is far quicker
            block = np.array([self.columns[name] for name in names])
            return pd.DataFrame(block.T, columns=names, copy=False)
        arrays = (_for_pandas(self.columns[each.name], each, parse_dates) for each in attributes)
        return pd.DataFrame(dict(zip(names, arrays, strict=True)), pd.RangeIndex(self.n_rows))

    def take(self, rows: Ints) -> "Dataset":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Dataset(self.header, columns, None if self.weights is None else self.weights[rows])

    def without_classes(self) -> "Dataset":
        return replace(
            self, columns=self.columns | {self.header.class_name: np.full(self.n_rows, -1)}
        )

    def with_usable_weights(self, relative: bool) -> "Dataset":
        if self.weights is None:
            return self
        return replace(self, weights=usable_weights(self.weights, self.classes, relative))

    def with_columns(self, names: Collection[str]) -> "Dataset":
        """Only these attributes, and the class."""
        wanted = {*names, self.header.class_name}
        kept = tuple(each for each in self.header.attributes if each.name in wanted)
        columns = {each.name: self.columns[each.name] for each in kept}
        return Dataset(replace(self.header, attributes=kept), columns, self.weights)

    def with_nominal_class(self) -> "Dataset":
        """The same rows, ready to learn from: a class of numbers or strings becomes nominal."""
        name = self.header.class_name
        given = self.as_frame([self.header.class_attribute], parse_dates=True)[name]
        codes, classes = encode_classes(given, self.n_rows)
        header = self.header.replacing(
            [Attribute(name, "nominal", tuple(map(label_text, classes)))]
        )
        return Dataset(header, self.columns | {name: codes}, self.weights)

    def __repr__(self) -> str:
        width, name = len(self.header.features), self.header.class_name
        return f"<Dataset: {self.n_rows} rows, {width} attributes, class {name!r}>"


def from_numbers(
    header: Header, cells: Iterable[Floats], weights: Floats, texts: Mapping[str, Iterable[str]]
) -> Dataset:
    """From columns as in Weka: labels and `texts` by number, other dates in milliseconds."""
    columns: Columns = {}
    for attribute, column in zip(header.attributes, cells, strict=True):
        name = attribute.name
        if attribute.kind == "nominal" or name in texts:
            codes = np.where(np.isnan(column), -1, column).astype(np.int64)
            columns[name] = (
                np.array([*texts[name], None], object)[codes] if name in texts else codes
            )
        else:
            columns[name] = column.astype("datetime64[ms]") if attribute.kind == "date" else column
    return Dataset(header, columns, None if (weights == 1).all() else weights)


def concatenate(parts: list[Dataset]) -> Dataset:
    """The rows of data sets that share a header."""
    if len(parts) == 1:
        return parts[0]
    header = parts[0].header
    columns = {
        name: np.concatenate([each.columns[name] for each in parts]) for name in parts[0].columns
    }
    if all(part.weights is None for part in parts):
        return Dataset(header, columns)
    return Dataset(header, columns, np.concatenate([part.row_weights for part in parts]))


def _for_pandas(column: NDArray[Any], attribute: Attribute, parse_dates: bool) -> Any:
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(column, pd.Index(attribute.labels, dtype=str))
    if attribute.kind == "date" and parse_dates:
        # Dates that we cannot parse stay text; training on them raises the error instead.
        with suppress(InputError):
            return as_times(column, attribute)
    return column
