"""Dask collections: count each partition, and add up. Dask does all the scheduling."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.bins.chunks import PartSummer, TableSums, add_parts
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import Settings, named_columns
from pyweka_lpdisc.table.classes import encode_target
from pyweka_lpdisc.table.columns import as_series, as_weights, is_partitioned
from pyweka_lpdisc.table.dataset import Dataset, with_null_labels
from pyweka_lpdisc.table.frames import align, array_names, with_text_names
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.training import (
    columns_to_leave_out,
    given_weights,
    leaving_out,
    require_numbers_apart,
    training_header,
    without_unique_texts,
)
from pyweka_lpdisc.table.weights import WeightSums

DaskTable: TypeAlias = dd.DataFrame | da.Array
DaskOrLocal: TypeAlias = dd.Series | da.Array | ArrayLike | None
"""A column that is partitioned as X is, or is in memory."""

_ADDED_AT_ONCE = 8


def count_partitions(
    X: DaskTable, y: DaskOrLocal, sample_weight: DaskOrLocal, settings: Settings
) -> tuple[TableSums, Iterator[Dataset]]:
    """Return the sums of all rows, and the partitions, which are computed only on demand.

    One pass finds the labels, which every partition must number alike, and one counts. Weights
    take a third.
    """
    named = named_columns(vars(settings))
    whole = _as_dask_frame(X)
    names = with_text_names(whole._meta).columns.tolist()
    sample_weight = given_weights(whole, sample_weight, named)
    left_out = columns_to_leave_out(names, lambda name: whole[name].compute(), named)
    # Optimising would merge the partitions of X and of y in different ways.
    frames = list(whole.to_delayed(optimize_graph=False))
    surveying = [delayed(_survey)(frame, left_out) for frame in frames]
    if is_partitioned(y):
        counting = list(map(delayed(_counted), _column_parts(y, "y", X, len(frames))))
        surveys, classes = dask.compute(surveying, counting)
    else:
        (surveys,) = dask.compute(surveying)
        classes = [_counted(y)]
    lengths = [length for length, _ in surveys]
    if not sum(lengths):
        raise InputError("X needs at least one row")
    target = _joined([part for part, _ in classes])
    columns = [_joined(parts) for parts in zip(*(samples for _, samples in surveys), strict=True)]
    labels = encode_target(target, len(target), settings.has_numeric_target, sum(lengths))[1]
    samples = dict(zip(names, columns, strict=True))
    origin = {"rows": {name: sample.index.to_numpy() for name, sample in samples.items()}}
    header = leaving_out(training_header(columns, target, labels, origin), left_out)
    header = _with_null_labels(header, samples).replacing(
        replace(header.by_name[name], is_blank=True)
        for name in header.numeric_names
        if samples[name].empty and not header.by_name[name].unit
    )

    if sample_weight is None:
        weights = [None] * len(frames)
    else:
        weights = _parts(sample_weight, "sample_weight", X, lengths)
    targets = _parts(y, "y", X, lengths)

    def parts_under(header: Header) -> list[Any]:
        return list(map(delayed(_Reader(header)), frames, targets, weights))

    with_texts = parts_under(header)
    header = without_unique_texts(header, lambda: (part.compute() for part in with_texts), named)
    parts = parts_under(header)
    if sample_weight is None:
        weighted = []
    else:
        weighted = list(map(delayed(_weight_sums), parts))
    summer = PartSummer(header, settings, target, lambda: WeightSums.added(dask.compute(*weighted)))
    tallies = list(map(delayed(summer), parts))
    while len(tallies) > 1:
        groups = (
            tallies[at : at + _ADDED_AT_ONCE] for at in range(0, len(tallies), _ADDED_AT_ONCE)
        )
        tallies = list(map(delayed(add_parts), groups))
    return tallies[0].compute(), (part.compute() for part in parts)


def map_rows(
    X: DaskTable, transform: Callable[[pd.DataFrame], pd.DataFrame], as_array: bool
) -> DaskTable:
    """Transform each partition, lazily.

    An array stays an array if `as_array`; otherwise the result is a DataFrame.
    """
    frame = _as_dask_frame(X, named=False)
    result = frame.map_partitions(transform, meta=transform(frame._meta))
    if as_array and isinstance(X, da.Array):
        return result.to_dask_array(lengths=None if np.isnan(X.shape[0]) else X.chunks[0])
    return result


def each_part(
    X: DaskTable, y: DaskOrLocal, sample_weight: DaskOrLocal
) -> Iterator[tuple[Any, ...]]:
    """Yield the partitions in memory, one after the other."""
    frame = _as_dask_frame(X, named=False)
    parts = [list(frame.to_delayed(optimize_graph=False))]
    if y is sample_weight is None:
        lengths = []
    else:
        lengths = list(dask.compute(*map(delayed(len), parts[0])))
    for what, column in (("y", y), ("sample_weight", sample_weight)):
        parts.append([None] * len(parts[0]) if column is None else _parts(column, what, X, lengths))
    return (dask.compute(*partition) for partition in zip(*parts, strict=True))


class _Reader:
    """A class, so that Dask does not take the header apart in search of collections."""

    def __init__(self, header: Header) -> None:
        self._header = header

    def __call__(self, X: pd.DataFrame, y: DaskOrLocal, sample_weight: DaskOrLocal) -> Dataset:
        classes = as_series(y, "y")
        if len(classes) != len(X):
            raise InputError("X and y must be partitioned alike; take both from one DataFrame")
        table = with_text_names(X).assign(**{self._header.class_name: classes.array})
        weights = as_weights(sample_weight, len(X), may_all_be_zero=True)
        rows = align(table, self._header)
        require_numbers_apart(table, rows)
        return replace(rows, weights=weights)


def _weight_sums(data: Dataset) -> WeightSums:
    return data.weight_sums


def _as_dask_frame(X: DaskTable, named: bool = True) -> dd.DataFrame:
    if isinstance(X, dd.DataFrame):
        return X
    if not isinstance(X, da.Array) or X.ndim != 2:
        raise InputError("a Dask X must be a DataFrame or a two-dimensional array")
    names = array_names(X.shape[1]) if named else list(range(X.shape[1]))
    return dd.from_dask_array(
        (X if X.dtype.kind == "f" else X.astype(np.float64)).rechunk({1: -1}), columns=names
    )


def _parts(column: DaskOrLocal, what: str, X: DaskTable, lengths: list[int]) -> list[Any]:
    if is_partitioned(column):
        return _column_parts(column, what, X, len(lengths))
    series = as_series(column, what)
    if len(series) != sum(lengths):
        raise InputError(f"{what} has {len(series)} values for {sum(lengths)} rows")
    return [series.iloc[start:stop] for start, stop in pairwise(np.cumsum([0, *lengths]))]


def _column_parts(column: dd.Series | da.Array, what: str, X: DaskTable, count: int) -> list[Any]:
    are_arrays = isinstance(column, da.Array) and isinstance(X, da.Array)
    if are_arrays and column.shape == X.shape[:1] and not np.isnan(X.shape[0]):
        column = column.rechunk((X.chunks[0],))
    parts = list(column.to_delayed(optimize_graph=False))
    if column.ndim != 1 or len(parts) != count:
        raise InputError(f"{what} must be one column, partitioned as X is")
    return parts


def _survey(X: pd.DataFrame, left_out: list[str]) -> tuple[int, list[pd.Series]]:
    """Return the number of rows, and of each column as much as shows its type and its labels.

    The index of such a sample says how many rows have each value.
    """
    samples = []
    for name, column in with_text_names(X).items():
        is_plain = column.dtype.kind in "iufmM" or name in left_out
        values, rows = _counted(column.dropna()[:1] if is_plain else column)
        samples.append(values.set_axis(rows))
    return len(X), samples


def _counted(column: DaskOrLocal) -> tuple[pd.Series, Ints]:
    """Return the distinct values, and the number of rows of each."""
    series = as_series(column, "y")
    codes, _ = pd.factorize(series, use_na_sentinel=False)
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    return series.iloc[firsts], counts


def _with_null_labels(header: Header, samples: dict[str, pd.Series]) -> Header:
    """Return the header with the label that a later null gets.

    Each sample has all the distinct values of its column.
    """
    for attribute in header.features:
        if attribute.possible_null_label is not None:
            alone = replace(header, attributes=(attribute, header.class_attribute))
            rows = align(samples[attribute.name].to_frame(), alone)
            header = header.replacing(with_null_labels(alone, [rows].copy).features)
    return header


def _joined(parts: Sequence[pd.Series]) -> pd.Series:
    if isinstance(parts[0].dtype, pd.CategoricalDtype):
        return pd.Series(pd.api.types.union_categoricals(list(parts)), name=parts[0].name)
    joined: pd.Series = pd.concat(parts)
    return joined
