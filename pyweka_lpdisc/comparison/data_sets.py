"""What a user may give for the data, as rows that every method gets alike."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from pyweka_lpdisc.arrays import Floats, Table
from pyweka_lpdisc.bins.origins import origin_of
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import InputError, about, wrong_class
from pyweka_lpdisc.files.paths import FilePath, readable
from pyweka_lpdisc.options import ALL_DATES, METRICS, NUMBER_METRICS, ReadOptions
from pyweka_lpdisc.reading import read_test_set, read_training_set
from pyweka_lpdisc.table.classes import looks_continuous
from pyweka_lpdisc.table.columns import as_series
from pyweka_lpdisc.table.dataset import Dataset, ready_for
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.header import marked_as_discretized
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.table.sklearn_input import as_dataset, features_of, with_edits
from pyweka_lpdisc.table.training import without_identifiers
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.costs import StatedCosts, cost_matrix, stated_costs
from pyweka_lpdisc.weka.exporting import unwrapped_rows
from pyweka_lpdisc.weka.jvm import WrapperObject

Data: TypeAlias = FilePath | Dataset | WrapperObject | tuple[Table, ArrayLike]
"""A file, the result of `read_dataset`, the wrapper's `Instances`, or X with its y."""
DataSets: TypeAlias = Data | Mapping[str, Data] | Sequence[FilePath]


def is_path(source: object) -> TypeGuard[FilePath]:
    return isinstance(source, str | PathLike)


def several_sets(sources: object) -> Mapping[Any, object] | None:
    """Return a dict of data sets, or a list of paths, by name. Anything else gives None."""
    if isinstance(sources, Mapping):
        return sources
    if isinstance(sources, list | tuple) and all(map(is_path, sources)):
        return by_file_name(list(map(Path, sources)))
    return None


def by_file_name(paths: Sequence[Path]) -> dict[str, Path]:
    """Return the paths by their stems, or by themselves if two have one stem."""
    stems_differ = len({path.stem for path in paths}) == len(paths)
    return {readable(path.stem if stems_differ else path): path for path in paths}


def _unwrapped(source: object) -> object:
    is_wekas = type(source).__name__.rpartition(".")[2] == "Instances"
    return unwrapped_rows(source) if is_wekas else source


def _unpack(source: object) -> tuple[Table, ArrayLike, Floats | None]:
    if isinstance(source, Dataset):
        return source.X, source.y, source.weights
    if isinstance(source, tuple) and len(source) == 2:
        return source[0], source[1], None
    raise InputError(
        "a data set is a path, the result of read_dataset, Weka's Instances, or X with its y"
    )


def naming_data_set(name: Hashable) -> AbstractContextManager[None]:
    if name is None:
        return nullcontext()
    return about(f"data set {name!r}")


def chosen_metric(metric: str | None, costs: object) -> str:
    if metric is None:
        return "accuracy" if costs is None else "cost"
    require_choice("metric", metric, METRICS)
    if metric == "cost" and costs is None:
        raise InputError("the metric 'cost' needs costs=")
    return metric


def costs_by_set(costs: object, sets: Mapping[Hashable, Dataset]) -> dict[Hashable, StatedCosts]:
    """Return each set's costs, from those for all or from a dict that has each set's name."""
    if costs is None:
        return {}
    if isinstance(costs, Mapping) and costs.keys() == sets.keys():
        return {name: stated_costs(costs[name]) for name in sets}
    return dict.fromkeys(sets, stated_costs(costs))


def cost_matrices(
    costs: Mapping[Hashable, StatedCosts], sets: Mapping[Hashable, Dataset]
) -> dict[Hashable, Floats]:
    matrices = {}
    for name, stated in costs.items():
        with naming_data_set(name):
            if sets[name].header.has_numeric_target:
                raise InputError("costs= needs classes, and the target is a number")
            matrices[name] = cost_matrix(stated, sets[name].header.class_attribute.labels)
    return matrices


def asks_for_numbers(metric: str, parts: Iterable[object]) -> bool:
    return metric in NUMBER_METRICS or any(
        isinstance(part, RegressorMixin)
        or (isinstance(part, LPDiscretizer) and part._settings().has_numeric_target)
        for part in parts
    )


def training_sets(
    sets: Mapping[Any, object],
    sample_weight: ArrayLike | None,
    is_numeric: bool | None,
    metric: str,
    named: frozenset[str],
) -> tuple[dict[Hashable, Dataset], str]:
    """Return the sets, and a metric that suits them.

    With None, a target that looks continuous is one.

    What is no data is left out here, so that all methods get the same rows and columns. An
    identifier stays for all if one of them has `named` it.
    """
    tables = {}
    for name, source in sets.items():
        with naming_data_set(name):
            tables[name] = _training_set(source, sample_weight, is_numeric, named)
    numeric = [name for name, data in tables.items() if data.header.has_numeric_target]
    if numeric and (len(numeric) < len(tables) or metric not in ("accuracy", *NUMBER_METRICS)):
        raise wrong_class(
            f"the target of {listing(name or 'the data' for name in numeric)} is a number. To take "
            "every target as one, use metric='rmse'",
            "otherwise",
        )
    return tables, "rmse" if numeric and metric == "accuracy" else metric


def _training_set(
    source: object, sample_weight: ArrayLike | None, is_numeric: bool | None, named: frozenset[str]
) -> Dataset:
    source = _unwrapped(source)
    if is_path(source):
        # The comparison decides on dates, since it knows whether any method reads them.
        source = read_training_set(source, ReadOptions(), is_numeric, named | {ALL_DATES})
    if isinstance(source, Dataset) and sample_weight is None:
        data = ready_for(with_edits(source), is_numeric)
        classes = _classes_of(data, source.y)
    else:
        X, y, weights = _unpack(source)
        if is_numeric is None:
            is_numeric = _is_measurement(y)
        if sample_weight is None:
            sample_weight = weights
        data, labels = as_dataset(X, y, sample_weight, is_numeric, named)
        classes = list(labels)
        origin = origin_of(X)
        if origin and origin.fitted.has_seen_class(origin.encode):
            data = replace(data, header=marked_as_discretized(data.header))
    if not all(isinstance(label, str | bytes) for label in classes):
        data = replace(data, header=replace(data.header, given_classes=tuple(classes)))
    return without_identifiers(data, named)


def _is_measurement(y: ArrayLike) -> bool:
    values = np.asarray(y)
    if values.dtype.kind not in "iuf" or hasattr(y, "cat"):
        return False
    return looks_continuous(np.unique(values[pd.notna(values)]), len(values))


def _classes_of(data: Dataset, y: pd.Series) -> Sequence[object]:
    """Return each of the header's classes, as the user sees it in `y`."""
    by_label = {label_text(value): value for value in y.dropna().unique()}
    labels = data.header.class_attribute.labels
    if not by_label.keys() >= set(labels):
        return labels
    return [by_label[label] for label in labels]


def held_out_set(source: Data, train: Dataset, unseen: str) -> Dataset:
    if is_path(source):
        source = read_test_set(source, ReadOptions(), train.header, unseen)
    X, y, weights = _unpack(_unwrapped(source))
    frame = features_of(X, train.header, "the training data", named=True)
    frame = frame.assign(**{train.header.class_name: as_series(y, "the test set's y").array})
    rows = replace(align(frame, train.header, unseen), weights=weights)
    if not rows.has_target.any():
        raise InputError("no row of the test set has a class, so there is nothing to score")
    return rows
