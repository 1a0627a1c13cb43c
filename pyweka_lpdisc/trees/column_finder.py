"""Find the columns that a tree tests in a user's X, with as little work as their types allow.

Plain numbers and exact labels are taken as they are. All else is read as for any other model.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Table, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.frames import align, require_columns
from pyweka_lpdisc.table.sklearn_input import are_records, as_in_training
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.scorer import Columns, numbers_of

# Up to so many rows, one copy of a whole frame is quicker than asking pandas for each column.
_SMALL_FRAME = 20
_PLAIN_NUMBERS = frozenset([int, float, np.int64, np.float64, type(None)])

Ready = dict[str, Values]
"""By name, columns as the scorer takes them."""


class ColumnFinder:
    def __init__(self, model: FittedModel) -> None:
        self._model = model
        self._header = header = model.needed
        self._names = [attribute.name for attribute in header.features]
        inputs = {name: at for at, name in enumerate(model.header.input_names)}
        self._width = len(inputs)
        self._places = {name: inputs[name] for name in self._names}
        self._plain = {
            attribute.name
            for attribute in header.features
            if attribute.kind == "numeric" and not (attribute.unit or header.marks(attribute.name))
        }
        self._label_numbers = {
            attribute.name: {label: number for number, label in enumerate(attribute.labels)}
            for attribute in header.features
        }

    def columns(self, estimator: BaseEstimator, X: Table) -> Columns:
        """Return the rows as the scorer takes them, and say so if their feed looks broken."""
        is_named = hasattr(estimator, "feature_names_in_")
        unread = None
        if isinstance(X, np.ndarray) and not is_named and self._is_plain_array(X):
            n_rows = len(X)
            ready = {name: X[:, place] for name, place in self._places.items()}
        elif are_records(X):
            n_rows = len(X)
            cells = {name: _cells_of(X, name) for name in self._names}
            ready = self._from_cells(cells)
            unread = pd.DataFrame(cells) if len(ready) < len(cells) else None
        else:
            if is_named and isinstance(X, pd.DataFrame) and _has_distinct_names(X):
                unread = X
            else:
                unread = as_in_training(estimator, X, self._model.header)
            n_rows = len(unread)
            ready = self._from_frame(unread)

        check = self._model.feed_check().add_numbers(ready, n_rows)
        if unread is not None and len(ready) < len(self._names):
            header = self._header.without(list(ready))
            names = [attribute.name for attribute in header.features]
            rows = align(unread[names], header, estimator.unseen or "missing")
            check.clear_filled(rows)
            ready |= numbers_of(self._model.tree_on_inputs, rows)
        check.note()
        return Columns([ready[name] for name in self._names], n_rows)

    def _is_plain_array(self, X: Values) -> bool:
        has_shape = X.ndim == 2 and len(X) > 0 and X.shape[1] == self._width
        are_numbers = type(X) is np.ndarray and _is_number(X.dtype)
        return has_shape and are_numbers and len(self._plain) == len(self._names)

    def _from_frame(self, frame: pd.DataFrame) -> Ready:
        places = {name: at for at, name in enumerate(frame.columns.tolist())}
        if not places.keys() >= self._places.keys():
            require_columns(list(places), self._header)
        types = frame.dtypes.tolist()
        if len(frame) > _SMALL_FRAME:
            names = (name for name in self._plain if _is_number(types[places[name]]))
            return {name: frame[name].to_numpy() for name in names}
        table = frame.to_numpy(dtype=object)
        # As an object, a short float would no longer count as it prints.
        names = (name for name in self._names if not _is_short_float(types[places[name]]))
        return self._from_cells({name: table[:, places[name]].tolist() for name in names})

    def _from_cells(self, columns: Mapping[str, list[Any]]) -> Ready:
        ready = {}
        for name, cells in columns.items():
            kinds = set(map(type, cells))
            numbers = self._label_numbers[name]
            if name in self._plain and kinds <= _PLAIN_NUMBERS:
                ready[name] = np.array(cells, dtype=np.float64)
            elif kinds == {str} and numbers.keys() >= set(cells):
                ready[name] = np.array([numbers[cell] for cell in cells], dtype=np.float64)
        return ready


def _is_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and (dtype.kind in "iu" or dtype.char in "fd")


def _is_short_float(dtype: Any) -> bool:
    return bool(dtype.kind == "f" and getattr(dtype, "itemsize", 8) < 8)


def _has_distinct_names(frame: pd.DataFrame) -> bool:
    names = frame.columns.tolist()
    return set(map(type, names)) == {str} and len(set(names)) == len(names)


def _cells_of(records: Sequence[Mapping[str, Any]], name: str) -> list[Any]:
    try:
        return [record[name] for record in records]
    except KeyError:
        at = next(at for at, record in enumerate(records) if name not in record)
        raise InputError(
            f"record {at} lacks {name!r}, which the tree tests; give None for a missing value"
        ) from None
