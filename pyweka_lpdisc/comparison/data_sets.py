"""What a user may give for the data, as rows that every method gets alike."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import ANOTHER_CLASS, InputError, about
from pyweka_lpdisc.options import NUMBER_METRICS
from pyweka_lpdisc.table.classes import looks_continuous
from pyweka_lpdisc.table.columns import as_series
from pyweka_lpdisc.table.dataset import Dataset, ready_for
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.table.sklearn_input import as_dataset, features_of, with_edits
from pyweka_lpdisc.table.training import without_identifiers
from pyweka_lpdisc.text import listing


def _unpack(given: Any) -> tuple[Any, Any, Any]:
    if isinstance(given, Dataset):
        return given.X, given.y, given.weights
    if isinstance(given, tuple) and len(given) == 2:
        return given[0], given[1], None
    raise InputError("a data set is the result of read_dataset, or X with its y")


def naming_data_set(name: Any) -> AbstractContextManager[None]:
    return nullcontext() if name is None else about(f"data set {name!r}")


def asks_for_numbers(metric: str, parts: Iterable[Any]) -> bool:
    return metric in NUMBER_METRICS or any(
        isinstance(each, RegressorMixin)
        or (isinstance(each, LPDiscretizer) and each._settings().has_numeric_target)
        for each in parts
    )


def training_sets(
    sets: Mapping[Any, Any],
    sample_weight: Any,
    is_numeric: bool | None,
    metric: str,
    named: frozenset[str],
) -> tuple[dict[Any, Dataset], str]:
    """The sets, and a metric that suits them. With None, a target that looks continuous is one.

    What is no data is left out here, so that all methods get the same rows and columns. An
    identifier stays for all if one of them has `named` it.
    """
    found = {}
    for name, given in sets.items():
        with naming_data_set(name):
            if not isinstance(given, Dataset) or sample_weight is not None:
                X, y, weights = _unpack(given)
                has_numbers = (
                    is_numeric is not False
                    and np.asarray(y).dtype.kind in "iuf"
                    and not hasattr(y, "cat")
                )
                has_numbers = has_numbers and looks_continuous(
                    np.unique(np.asarray(y)[pd.notna(np.asarray(y))]), len(y)
                )
                weights = weights if sample_weight is None else sample_weight
                data, classes = as_dataset(X, y, weights, bool(is_numeric or has_numbers), named)
            else:
                data = ready_for(with_edits(given), is_numeric)
                classes = _classes_of(data, given.y)
            if not all(isinstance(each, str) for each in classes):
                data = replace(data, header=replace(data.header, given_classes=tuple(classes)))
            found[name] = without_identifiers(data, named)
    numeric = [name for name, data in found.items() if data.header.has_numeric_target]
    if numeric and (len(numeric) < len(found) or metric not in ("accuracy", *NUMBER_METRICS)):
        raise InputError(
            f"the target of {listing(each or 'the data' for each in numeric)} is a number. To take "
            f"every target as one, use metric='rmse'; otherwise {ANOTHER_CLASS}"
        )
    return found, "rmse" if numeric and metric == "accuracy" else metric


def _classes_of(data: Dataset, y: "pd.Series[Any]") -> Any:
    """Each of the header's classes, as the user sees it in `y`."""
    by_label = {label_text(each): each for each in y.dropna().unique()}
    labels = data.header.class_attribute.labels
    if not by_label.keys() >= set(labels):
        return labels
    return [by_label[label] for label in labels]


def held_out_set(given: Any, train: Dataset, unseen: str) -> Dataset:
    X, y, weights = _unpack(given)
    frame = features_of(X, train.header, "the training data", named=True)
    frame = frame.assign(**{train.header.class_name: as_series(y, "the test set's y").array})
    rows = replace(align(frame, train.header, unseen), weights=weights)
    if not rows.has_target.any():
        raise InputError("no row of the test set has a class, so there is nothing to score")
    return rows
