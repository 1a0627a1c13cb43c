"""A table of rows under a header."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Flags, Floats, Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.classes import encode_classes, encode_target, looks_continuous
from pyweka_lpdisc.table.dates import as_times
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import MISSING, UNSEEN_LABEL, label_text
from pyweka_lpdisc.table.short_floats import DOUBLE
from pyweka_lpdisc.table.weights import RowCounts, WeightSums, WekaWeights
from pyweka_lpdisc.text import listing

# The key in DataFrame.attrs for what a file's header says and dtypes cannot.
ORIGIN = "lpdisc"

Columns = dict[str, Values]
"""Numbers with NaN where missing, label numbers with -1, or texts and dates with None."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with its class, as `read_dataset` returns it.

    Attributes
    ----------
    X : DataFrame of shape (n_rows, n_attributes)
        The attributes. Numeric ones are floats, and nominal ones categoricals.
    y : Series of shape (n_rows,)
        The class.
    weights : array of shape (n_rows,), or None
        Each row's weight, if the file has any.
    frame : DataFrame
        All columns, the class too, with its strings and dates as text.
    """

    header: Header
    columns: Columns
    weights: Floats | None = None
    unseen: Mapping[str, Flags] = field(default_factory=dict)
    """For columns that have any, the rows that count as missing because their label is new."""
    stand_ins: Mapping[str, Flags] = field(default_factory=dict)
    """Of rows as they were read, those that were given a label for a null or for one not listed."""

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
            "strings": [attribute.name for attribute in features if attribute.kind == "string"],
            "confirmed": sorted(self.header.confirmed),
            "left_out": self.header.left_out,
            "empty_labels": [attribute.name for attribute in features if "" in attribute.labels],
            "dates": {
                attribute.name: attribute.date_format
                for attribute in features
                if attribute.kind == "date"
            },
            "numbers": {
                attribute.name: (attribute.float_size, attribute.respelling)
                for attribute in features
                if (attribute.float_size, attribute.respelling) != (DOUBLE, ())
            },
        }
        return table

    @cached_property
    def y(self) -> pd.Series:
        return self.as_frame([self.header.class_attribute], parse_dates=True).iloc[:, 0]

    @property
    def classes(self) -> Ints:
        return self.columns[self.header.class_name]

    @property
    def has_target(self) -> Flags:
        if self.header.has_numeric_target:
            return ~np.isnan(self.classes)
        return self.classes >= 0

    @property
    def n_rows(self) -> int:
        return len(self.classes)

    @property
    def row_weights(self) -> Floats:
        if self.weights is None:
            return np.ones(self.n_rows)
        return np.asarray(self.weights)

    def as_frame(self, attributes: Sequence[Attribute], parse_dates: bool = False) -> pd.DataFrame:
        names = [attribute.name for attribute in attributes]
        are_numbers = all(
            attribute.kind == "numeric" and not attribute.unit for attribute in attributes
        )
        if names and are_numbers:  # One block is far quicker.
            block = np.array([self.columns[name] for name in names])
            return pd.DataFrame(block.T, columns=names, copy=False)
        arrays = (
            _for_pandas(self.columns[attribute.name], attribute, parse_dates)
            for attribute in attributes
        )
        return pd.DataFrame(dict(zip(names, arrays, strict=True)), pd.RangeIndex(self.n_rows))

    def take(self, rows: Ints) -> "Dataset":
        columns = {name: column[rows] for name, column in self.columns.items()}
        weights = None if self.weights is None else self.weights[rows]
        return Dataset(
            self.header, columns, weights, {name: u[rows] for name, u in self.unseen.items()}
        )

    def require_known_classes(self, rows_before: int = 0) -> None:
        """Refuse rows with a class that training lacked.

        Where rows are judged by their class, they would just drop out.
        """
        target = self.header.class_attribute
        if target.name in self.unseen:
            row = rows_before + self.unseen[target.name].argmax() + 1
            raise InputError(
                f"in data row {row:,}, the class {target.name!r} has a label other than training's "
                f"{listing(target.labels)}; correct it, or leave it empty"
            )

    def without_classes(self) -> "Dataset":
        missing = np.nan if self.header.has_numeric_target else -1
        return replace(
            self, columns=self.columns | {self.header.class_name: np.full(self.n_rows, missing)}
        )

    @property
    def weight_sums(self) -> WeightSums:
        return WeightSums.of(self.weights, self.classes, self.has_target)

    def with_weights_as_counts(self, relative: bool | None) -> "Dataset":
        """Return the rows with weights that count rows. With None, the weights must show how."""
        if self.weights is None or (relative is None and isinstance(self.weights, RowCounts)):
            return self
        counts = self.weight_sums.as_counts(self.weights, relative)
        return replace(self, weights=counts.view(RowCounts))

    def with_weights_for_weka(self, relative: bool | None) -> "Dataset":
        """Return the same, but weights that came from Weka go back to it as they are."""
        if relative is None and isinstance(self.weights, WekaWeights):
            return self
        return self.with_weights_as_counts(relative)

    def weight_unit(self, relative: bool | None, for_weka: bool = False) -> float | None:
        """Return what `as_given` needs to undo one of those two."""
        as_they_are = (RowCounts, WekaWeights) if for_weka else RowCounts
        if self.weights is None or (relative is None and isinstance(self.weights, as_they_are)):
            return None
        return self.weight_sums.unit(relative)

    def with_columns(self, names: Collection[str]) -> "Dataset":
        """Return the rows with only these attributes, and the class."""
        wanted = {*names, self.header.class_name}
        kept = tuple(attribute for attribute in self.header.attributes if attribute.name in wanted)
        columns = {attribute.name: self.columns[attribute.name] for attribute in kept}
        return Dataset(replace(self.header, attributes=kept, given_names=()), columns, self.weights)

    def under(self, header: Header) -> "Dataset":
        """Return the same rows under a header that may lack some of their attributes."""
        gone = set(self.header.names).difference(header.names)
        columns = {name: column for name, column in self.columns.items() if name not in gone}
        return replace(self, header=header, columns=columns)

    def with_gaps(self, name: str) -> pd.Series:
        """Return a column in which pandas sees what is missing. Labels stay their numbers."""
        column = pd.Series(self.columns[name])
        if self.header.by_name[name].kind == "nominal":
            return column.where(column >= 0)
        return column

    def with_nominal_class(self) -> "Dataset":
        """Return the same rows, in which a class of numbers or strings has become nominal."""
        name = self.header.class_name
        target = self.as_frame([self.header.class_attribute], parse_dates=True)[name]
        codes, classes = encode_classes(target, self.n_rows)
        header = self.header.replacing(
            [Attribute(name, "nominal", tuple(map(label_text, classes)))]
        )
        return Dataset(header, self.columns | {name: codes}, self.weights)

    def __repr__(self) -> str:
        width = len(self.header.features)
        name = self.header.class_name
        return f"<Dataset: {self.n_rows} rows, {width} attributes, class {name!r}>"


def ready_for(data: Dataset, numeric_target: bool | None) -> Dataset:
    """Return the rows with a target of numbers or of classes.

    With None, numbers stay if they look continuous.
    """
    if numeric_target is None and data.header.has_numeric_target:
        numeric_target = looks_continuous(np.unique(data.classes[data.has_target]), data.n_rows)
    if not numeric_target:
        return data.with_nominal_class()
    name = data.header.class_name
    values = encode_target(data.y, data.n_rows, True)[0]
    return Dataset(
        data.header.replacing([Attribute(name)]), data.columns | {name: values}, data.weights
    )


def from_numbers(
    header: Header, cells: Iterable[Floats], weights: Floats, texts: Mapping[str, Iterable[str]]
) -> Dataset:
    """Return rows from columns as Weka holds them.

    Labels and `texts` come by number, and other dates in milliseconds.
    """
    columns: Columns = {}
    for attribute, column in zip(header.attributes, cells, strict=True):
        name = attribute.name
        if attribute.kind == "nominal" or name in texts:
            codes = np.where(np.isnan(column), -1, column).astype(np.int64)
            if name in texts:
                columns[name] = np.array([*texts[name], None], object)[codes]
            else:
                columns[name] = codes
        else:
            if attribute.kind == "date":
                columns[name] = column.astype("datetime64[ms]")
            else:
                columns[name] = column
    return Dataset(header, columns, None if (weights == 1).all() else weights.view(WekaWeights))


def concatenate(parts: list[Dataset]) -> Dataset:
    """Return the rows of data sets that share a header."""
    if len(parts) == 1:
        return parts[0]
    header = parts[0].header
    columns = {
        name: np.concatenate([piece.columns[name] for piece in parts]) for name in parts[0].columns
    }
    unseen = {
        name: np.concatenate(
            [part.unseen.get(name, np.zeros(part.n_rows, dtype=bool)) for part in parts]
        )
        for name in {name for part in parts for name in part.unseen}
    }
    if all(part.weights is None for part in parts):
        return Dataset(header, columns, None, unseen)
    weights = np.concatenate([part.row_weights for part in parts])
    if isinstance(parts[0].weights, WekaWeights):
        weights = weights.view(WekaWeights)
    return Dataset(header, columns, weights, unseen)


def from_label_numbers(header: Header, columns: Columns, weights: Floats | None) -> Dataset:
    """Return rows whose labels are as `label_numbers` gives them, and so may be unseen."""
    columns = dict(columns)
    unseen = {}
    stand_ins = {}
    for attribute in header.attributes:
        if attribute.kind != "nominal" or not ((matched := columns[attribute.name]) < 0).any():
            continue
        numbers = matched.copy()
        for gap, number in attribute.stand_ins.items():
            numbers[matched == gap] = number
        if attribute.stand_ins:
            stand_ins[attribute.name] = numbers != matched
        if (numbers == UNSEEN_LABEL).any():
            unseen[attribute.name] = numbers == UNSEEN_LABEL
        columns[attribute.name] = np.maximum(numbers, MISSING)
    return Dataset(header, columns, weights, unseen, stand_ins)


def with_null_labels(header: Header, chunks: Callable[[], Iterable[Dataset]]) -> Header:
    """Return training's header, with the label that a later null gets where there is one."""
    changed = []
    for attribute in header.features:
        label = attribute.possible_null_label
        if label is not None:
            seen = {
                number for rows in chunks() for number in np.unique(rows.columns[attribute.name])
            }
            if MISSING not in seen and attribute.labels.index(label) in seen:
                changed.append(replace(attribute, null_label=label))
    return header.replacing(changed) if changed else header


def with_blanks_noted(header: Header, chunks: Iterable[Dataset]) -> Header:
    """Return training's header, in which numeric attributes without any value say so."""
    names = [name for name in header.numeric_names if not header.by_name[name].unit]
    for rows in chunks if names else ():
        if rows.n_rows:  # The first value settles nearly every column.
            names = [name for name in names if math.isnan(rows.columns[name][0])]
            names = [name for name in names if np.isnan(rows.columns[name]).all()]
        if not names:
            break
    blank = [replace(header.by_name[name], is_blank=True) for name in names]
    return header.replacing(blank) if blank else header


def _for_pandas(column: Values, attribute: Attribute, parse_dates: bool) -> object:
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(
            column, pd.Index(attribute.labels, dtype=str), attribute.is_ordered
        )
    if attribute.unit == "duration":
        return pd.to_timedelta(np.round(column * 1000), unit="us")
    if attribute.stored_type is not None:  # pandas would guess another type.
        return pd.Series(column, dtype=object)
    if attribute.kind == "date" and parse_dates:
        # Dates that we cannot parse stay text; training on them raises the error instead.
        with suppress(InputError):
            return as_times(column, attribute)
    return column
