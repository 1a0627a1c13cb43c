"""A table of rows under a header."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.inputs import encode_classes
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.header import Attribute, Header, label_text

# The key in DataFrame.attrs for what a file's header says and dtypes cannot.
ORIGIN = "lpdisc"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `read_dataset` returns: `X` (DataFrame), `y` (Series) and `weights` (array or None).

    In `frame`, numeric columns are floats, nominal ones are categoricals of text, and a file's
    strings and dates are text.
    """

    header: Header
    frame: pd.DataFrame
    weights: Floats | None = None

    @cached_property
    def X(self) -> pd.DataFrame:
        features = self.header.features
        table = self.frame.drop(columns=self.header.class_name)
        for attribute in features:
            if attribute.kind == "date":
                table[attribute.name] = self._column(attribute)
        table.attrs[ORIGIN] = {
            "relation": self.header.relation,
            "missing": self.header.missing_markers,
            "class_index": self.header.class_index,
            "strings": [each.name for each in features if each.kind == "string"],
            "dates": {each.name: each.date_format for each in features if each.kind == "date"},
        }
        return table

    @cached_property
    def y(self) -> "pd.Series[Any]":
        return self._column(self.header.class_attribute)

    def _column(self, attribute: Attribute) -> "pd.Series[Any]":
        if attribute.kind == "date":
            # Dates that we cannot parse stay text; training on them raises the error instead.
            with suppress(InputError):
                return as_times(self.frame[attribute.name], attribute)
        return self.frame[attribute.name]

    def codes(self, name: str) -> Ints:
        """The label numbers of a nominal column, -1 where missing."""
        return self.frame[name].cat.codes.to_numpy().astype(np.int64)

    def take(self, rows: Ints) -> "Dataset":
        weights = None if self.weights is None else self.weights[rows]
        return Dataset(self.header, self.frame.iloc[rows], weights)

    def with_columns(self, names: Collection[str]) -> "Dataset":
        kept = tuple(each for each in self.header.attributes if each.name in names)
        header = replace(self.header, attributes=kept)
        return Dataset(header, self.frame[header.names], self.weights)

    def with_nominal_class(self) -> "Dataset":
        """The same rows, ready to learn from: a class of numbers or strings becomes nominal."""
        name = self.header.class_name
        codes, classes = encode_classes(self.y, len(self.frame))
        attribute = Attribute(name, "nominal", tuple(map(label_text, classes)))
        frame = self.frame.copy(deep=False)
        frame[name] = nominal_column(codes, attribute)
        return Dataset(self.header.replacing([attribute]), frame, self.weights)

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        return f"<Dataset: {rows} rows, {columns - 1} attributes, class {self.header.class_name!r}>"


def nominal_column(codes: Ints, attribute: Attribute) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(attribute.labels, dtype=str))
