"""The scikit-learn transformer."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.choices import ENCODINGS, UNSEEN
from pyweka_lpdisc.errors import InputError, require_choice
from pyweka_lpdisc.estimators.validation import (
    as_dataset,
    has_names,
    has_own_names,
    new_rows,
    record_features,
)
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.saved_cuts import SavedCuts, load_cuts, save_cuts
from pyweka_lpdisc.partition.inputs import is_partitioned
from pyweka_lpdisc.table.counting import counter_of
from pyweka_lpdisc.table.discretization import MODE_OF_ENCODING, Discretization
from pyweka_lpdisc.table.fitting import fit_counts, fit_rows
from pyweka_lpdisc.table.settings import Amounts, ForcedCuts, Settings, Sizes


class LPDiscretizer(TransformerMixin, BaseEstimator):
    """Cuts each numeric column into the intervals that are provably best for the class.

    Parameters
    ----------
    objective : "cami" or "inconsistency"
    n_intervals : "auto", "joint", "effcami" or a number; or a list or dict of these, by column.
        "auto" judges each column alone. "joint" picks all sizes together, for naive Bayes.
    max_intervals : the largest size that a size rule considers
    solver : "network", or "highs" for small data. Both find the same cuts.
    min_interval_size : the fewest rows in an interval, or a fraction below 1
    forced_cuts : cuts that must be present, such as {"age": [18]}
    resolution : cuts lie only on multiples of this
        Each of these three holds for all columns, or is a dict by column with "*" for the others.
    encode : what `transform` gives: "ordinal" interval numbers from 0, or "interval" labels
    unseen : "error" or "missing", for a nominal label that training did not have
    n_jobs : attributes to solve at once, on threads, or -1 for all cores
    relative_weights : True for weights that are not counts of rows, such as those of boosting or
        of balanced classes. They are then scaled to add up to their effective sample size.

    Attributes
    ----------
    cuts_ : dict from column name to ascending cuts. A value equal to a cut goes below it.
        You may change them by hand; that column then has no score and no class counts.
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
        relative_weights: bool = False,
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
        self.relative_weights = relative_weights

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the cuts. A row of weight 2 counts as two rows. X may be a Dask collection."""
        require_choice("encode", self.encode, ENCODINGS)
        require_choice("unseen", self.unseen, UNSEEN)
        settings = settings_of(self)
        if is_partitioned(X) and y is not None:
            from pyweka_lpdisc.table.partitioned import count_partitions

            header, tally = count_partitions(X, y, sample_weight, settings)
            return self._adopt(fit_counts(header, counter_of(tally), settings), has_names(X))
        data = as_dataset(X, y, sample_weight)[0].with_usable_weights(self.relative_weights)
        return self._adopt(fit_rows(data, settings), has_names(X))

    @property
    def scores_(self) -> dict[str, float]:
        return {name: binning.score for name, binning in fitted_bins(self).bins.items()}

    def transform(self, X: Any) -> Any:
        """Replace each numeric value by its interval. Other columns and missing values stay.

        The result is a DataFrame if X is one or `encode` is "interval", and otherwise an array.
        For a Dask collection it is a lazy one.
        """
        check_is_fitted(self)
        if is_partitioned(X):
            from pyweka_lpdisc.table.partitioned import map_rows

            # A copy, so that fitting again does not change a result that is not yet computed.
            return map_rows(X, deepcopy(self)._transform_frame, as_array=self.encode == "ordinal")
        result = self._transform_frame(X)
        keeps_frame = isinstance(X, pd.DataFrame) or self.encode == "interval"
        return result if keeps_frame else result.to_numpy(copy=True)

    def _transform_frame(self, X: Any) -> pd.DataFrame:
        fitted = fitted_bins(self)
        rows, given = new_rows(self, X, fitted.header)
        binned = fitted.apply(rows, MODE_OF_ENCODING[self.encode])
        result = binned.as_frame(binned.header.features).set_axis(given.index)
        for name in (each.name for each in fitted.header.features if each.name not in fitted.bins):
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
        save_cuts(path, saved_form(self))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A fitted discretizer, from a file of `save` or of `lpdisc discretize --save-cuts`."""
        saved = load_cuts(path)
        return restored(saved, has_own_names(saved.fitted.header), cls)

    def _adopt(self, fitted: Discretization, named: bool) -> Self:
        self._fitted = fitted
        self.cuts_ = fitted.cuts
        record_features(self, fitted.header, named)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


def settings_of(cutter: LPDiscretizer) -> Settings:
    return Settings(
        objective=cutter.objective,
        n_intervals=cutter.n_intervals,
        max_intervals=cutter.max_intervals,
        solver=cutter.solver,
        min_interval_size=cutter.min_interval_size,
        forced_cuts=cutter.forced_cuts,
        resolution=cutter.resolution,
        relative_weights=cutter.relative_weights,
        n_jobs=cutter.n_jobs,
    )


def fitted_bins(cutter: LPDiscretizer) -> Discretization:
    """Every use of the bins goes through here, so a change to `cuts_` holds for all of them."""
    check_is_fitted(cutter)
    return cutter._fitted.with_cuts(cutter.cuts_)


def saved_form(cutter: LPDiscretizer) -> SavedCuts:
    return SavedCuts(fitted_bins(cutter), encode=cutter.encode, unseen=cutter.unseen)


def restored(
    saved: SavedCuts, named: bool, kind: type[LPDiscretizer] = LPDiscretizer
) -> LPDiscretizer:
    cutter = kind(**vars(saved.fitted.settings), encode=saved.encode, unseen=saved.unseen)
    return cutter._adopt(saved.fitted, named)
