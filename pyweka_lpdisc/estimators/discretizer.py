"""The scikit-learn transformer."""

from copy import copy
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.errors import InputError, require_choice
from pyweka_lpdisc.estimators.validation import (
    as_dataset,
    features_for,
    has_names,
    has_own_names,
    record_features,
)
from pyweka_lpdisc.formats.files import FilePath, check_outputs
from pyweka_lpdisc.formats.saved_cuts import SavedCuts, load_cuts, save_cuts
from pyweka_lpdisc.partition.inputs import is_partitioned
from pyweka_lpdisc.table.counting import counter, counter_of
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import MODE_OF_ENCODING, Discretization
from pyweka_lpdisc.table.fitting import fit_cuts
from pyweka_lpdisc.table.frames import UNSEEN, align
from pyweka_lpdisc.table.settings import Amounts, ForcedCuts, Settings, Sizes


class LPDiscretizer(TransformerMixin, BaseEstimator):
    """Cuts each numeric column into the intervals that are provably best for the class.

    Parameters
    ----------
    objective : "cami" or "inconsistency"
    n_intervals : "auto", "effcami" or a number; or a list or dict of these, by numeric column
    max_intervals : the largest size that "auto" and "effcami" consider
    solver : "network", or "highs" for small data. Both find the same cuts.
    min_interval_size : the fewest rows in an interval, or a fraction below 1
    forced_cuts : cuts that must be present, such as {"age": [18]}
    resolution : cuts lie only on multiples of this
        Each of these three holds for all columns, or is a dict by column with "*" for the others.
    encode : what `transform` gives: "ordinal" interval numbers from 0, or "interval" labels
    unseen : "error" or "missing", for a nominal label that training did not have
    n_jobs : attributes to solve at once, on threads, or -1 for all cores

    Attributes
    ----------
    cuts_ : dict from column name to ascending cuts. A value equal to a cut goes below it.
    scores_ : dict from column name to CAMI in bits, or to the inconsistency rate

    Examples
    --------
    >>> LPDiscretizer(n_intervals=2).fit([[1], [2], [8], [9]], ["a", "a", "b", "b"]).cuts_
    {'x0': (5.0,)}
    """

    def __init__(
        self,
        objective: str = "cami",
        n_intervals: Sizes = "auto",
        *,
        max_intervals: int = 10,
        solver: str = "network",
        min_interval_size: Amounts = None,
        forced_cuts: ForcedCuts = None,
        resolution: Amounts = None,
        encode: str = "ordinal",
        unseen: str = "error",
        n_jobs: int | None = None,
    ) -> None:
        self.objective = objective
        self.n_intervals = n_intervals
        self.max_intervals = max_intervals
        self.solver = solver
        self.min_interval_size = min_interval_size
        self.forced_cuts = forced_cuts
        self.resolution = resolution
        self.encode = encode
        self.unseen = unseen
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the cuts. A row of weight 2 counts as two rows. X may be a Dask collection."""
        require_choice("encode", self.encode, MODE_OF_ENCODING)
        require_choice("unseen", self.unseen, UNSEEN)
        if is_partitioned(X) and y is not None:
            from pyweka_lpdisc.table.partitioned import count_partitions

            header, tally = count_partitions(X, y, sample_weight, self._settings())
            return self._adopt(fit_cuts(header, counter_of(tally), self._settings()), has_names(X))
        data, _ = as_dataset(X, y, sample_weight)
        return self._fit_dataset(data, has_names(X))

    def transform(self, X: Any) -> Any:
        """Replace each numeric value by its interval. Other columns and missing values stay.

        The result is a DataFrame if X is one or `encode` is "interval", and otherwise an array.
        For a Dask collection it is a lazy one.
        """
        check_is_fitted(self)
        if is_partitioned(X):
            from pyweka_lpdisc.table.partitioned import map_rows

            # A copy, so that fitting again does not change a result that is not yet computed.
            return map_rows(X, copy(self)._transform_frame, as_array=self.encode == "ordinal")
        result = self._transform_frame(X)
        keeps_frame = isinstance(X, pd.DataFrame) or self.encode == "interval"
        return result if keeps_frame else result.to_numpy(copy=True)

    def _transform_frame(self, X: Any) -> pd.DataFrame:
        header = self._fitted.header
        given = features_for(self, X, header)
        rows = Dataset(header, align(given, header, self.unseen))
        result = self._fitted.apply(rows, MODE_OF_ENCODING[self.encode]).frame
        result = result.drop(columns=header.class_name)
        for name in result.columns.difference(list(self.cuts_)):
            result[name] = given[name].where(result[name].notna())
        result.attrs = given.attrs
        return result

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = [attribute.name for attribute in self._fitted.header.features]
        if input_features is None:
            return np.array(names, dtype=object)
        if len(input_features) != len(names):
            raise InputError(f"input_features should have length equal to {len(names)}")
        if hasattr(self, "feature_names_in_") and list(input_features) != names:
            raise InputError("input_features is not equal to feature_names_in_")
        return np.array(input_features, dtype=object)

    def save(self, path: FilePath) -> None:
        """Write the cuts and the training header as JSON, for `load` or `lpdisc apply`."""
        check_is_fitted(self)
        check_outputs([path], [])
        save_cuts(path, self._as_saved())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A fitted discretizer, from a file of `save` or of `lpdisc discretize --save-cuts`."""
        return cls._from_saved(load_cuts(path))

    def _as_saved(self) -> SavedCuts:
        return SavedCuts(self._fitted, encode=self.encode, unseen=self.unseen)

    @classmethod
    def _from_saved(cls, saved: SavedCuts) -> Self:
        restored = cls(**vars(saved.fitted.settings), encode=saved.encode, unseen=saved.unseen)
        return restored._adopt(saved.fitted, has_own_names(saved.fitted.header))

    def _settings(self) -> Settings:
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})

    def _fit_dataset(self, data: Dataset, named: bool) -> Self:
        return self._adopt(fit_cuts(data.header, counter(data), self._settings()), named)

    def _adopt(self, fitted: Discretization, named: bool) -> Self:
        self._fitted = fitted
        self.cuts_ = fitted.cuts
        self.scores_ = fitted.scores
        record_features(self, fitted.header, named)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags
