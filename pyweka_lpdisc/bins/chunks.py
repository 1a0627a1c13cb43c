"""A table's rows as sums. Those of its parts add up, which chunks and Dask rely on."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.attribute_options import constraints_by_name, header_for
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import target_kind
from pyweka_lpdisc.solver.sums import RowTerms, ValueSums, add_sums, sum_values
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.weights import WeightSums


def target_of(header: Header, settings: Settings, y: Values | pd.Series) -> Target:
    return target_kind(settings.objective).of(header.class_attribute.labels, np.asarray(y))


def are_relative(settings: Settings) -> bool | None:
    """Return whether the weights are relative, or None to leave that to the weights.

    Exposure is no count of rows, and is not scaled unasked.
    """
    if settings.relative_weights is None and settings.objective == "poisson":
        return False
    return settings.relative_weights


def with_counts(data: Dataset, settings: Settings) -> Dataset:
    """Return the rows with weights that count rows."""
    return data.with_weights_as_counts(are_relative(settings))


def column_sums(
    data: Dataset, names: Sequence[str], rows: RowTerms, constraints: Constraints
) -> ValueSums:
    """Return the sums by value of numeric attributes, or by label of one nominal attribute."""
    columns = [data.columns[name] for name in names]
    block = np.array(columns) if len(names) > 1 else columns[0][None]
    is_nominal = block.dtype.kind == "i"
    return sum_values(
        np.where(block < 0, np.nan, block) if is_nominal else block, rows, constraints
    )


def label_rows(
    data: Dataset, target: Target, binned: Container[str], rows: RowTerms | None = None
) -> dict[str, Floats]:
    """Return the weight of each label and of missing values, for attributes without bins."""
    rows_by_label = {}
    for attribute in data.header.features:
        if attribute.labels and attribute.name not in binned:
            rows = rows or RowTerms.of(target, data.classes, data.weights)
            n_cells = len(attribute.labels) + 1
            sums = rows.by_cell(data.columns[attribute.name][rows.used] % n_cells, n_cells)
            rows_by_label[attribute.name] = target.weight(sums)
    return rows_by_label


@dataclass(frozen=True)
class TableSums:
    header: Header
    target: Target
    attributes: dict[str, ValueSums]
    totals: Floats
    label_rows: dict[str, Floats]
    unweighted: Floats
    weight_unit: float | None

    @property
    def length(self) -> int:
        return sum(int(sums.lengths[0]) for sums in self.attributes.values())


class PartSummer:
    """Adds up one part of a table. `weights` are the sums of the whole's weights."""

    def __init__(
        self,
        header: Header,
        settings: Settings,
        y: Values | pd.Series,
        weights: Callable[[], WeightSums],
    ) -> None:
        self._header = header_for(settings, header)
        self._constraints = constraints_by_name(settings, self._header)
        if any(constraints.size == "joint" for constraints in self._constraints.values()):
            raise InputError(
                "the joint rule needs all its rows in memory, so it works neither in chunks nor on "
                "Dask; fit it on a sample and apply the saved cuts to the rest, or use auto"
            )
        self._target = target_of(header, settings, y)
        self._weights = weights()
        self._relative = are_relative(settings)
        self._unit = self._weights.unit(self._relative)

    def __call__(self, data: Dataset) -> TableSums:
        data = under_header(data, self._header)
        weights = data.weights
        if weights is not None:
            weights = self._weights.as_counts(weights, self._relative)
        rows = RowTerms.of(self._target, data.classes, weights)
        sums = {}
        for name, constraints in self._constraints.items():
            with about(f"attribute {name!r}"):
                sums[name] = column_sums(data, [name], rows, constraints)
        labels = label_rows(data, self._target, sums, rows)
        return TableSums(
            data.header, self._target, sums, rows.totals, labels, rows.unweighted, self._unit
        )


def add_parts(parts: Sequence[TableSums]) -> TableSums:
    sums = {
        name: add_sums([part.attributes[name] for part in parts]) for name in parts[0].attributes
    }
    labels = {
        name: np.sum([part.label_rows[name] for part in parts], axis=0)
        for name in parts[0].label_rows
    }
    totals = np.sum([part.totals for part in parts], axis=0)
    rows = np.sum([part.unweighted for part in parts], axis=0)
    return replace(parts[0], attributes=sums, totals=totals, label_rows=labels, unweighted=rows)


def running_total(parts: Iterable[TableSums]) -> TableSums:
    """Merge the pending chunks once they are as large as the total, so the work stays linear."""
    held: list[TableSums] = []
    total_length = 0
    pending_length = 0
    for part in parts:
        held.append(part)
        pending_length += part.length
        if pending_length >= total_length:
            held = [add_parts(held)]
            total_length = held[0].length
            pending_length = 0
    return add_parts(held)
