"""The scikit-learn transformer."""

from collections.abc import Sequence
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
from pyweka_lpdisc.table.bin_tables import bin_summary, bin_table
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.fitting import fit_counts, fit_rows
from pyweka_lpdisc.table.settings import Amounts, Numbers, Settings, Sizes, Trends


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
    encode : what `transform` gives: "ordinal" bin numbers from 0, "interval" labels, "woe"
        weights of evidence (two classes), or "onehot" columns of 0 and 1
    unseen : "error" or "missing", for a nominal label that training did not have
    n_jobs : attributes to solve at once, on threads, or -1 for all cores
    relative_weights : True for weights that are not counts of rows, such as those of boosting or
        of balanced classes. They are then scaled to add up to their effective sample size.
    trend : for two classes, what the event rate must do from interval to interval: "increasing",
        "decreasing", "monotone" (the better of those), "peak" or "valley"; or a dict by column.
        A number of intervals then means at most so many.
    pos_label : the event, of two classes. By default the last in sorted order.
    missing_bin : True to give missing values a bin of their own, the last
    special_values : codes that each get a bin and take no part in the cuts: {"months": [-9, -8]}
    group_labels : True to merge the labels of every nominal column into groups, or a list of them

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
        forced_cuts: Numbers = None,
        resolution: Amounts = None,
        encode: str = "ordinal",
        unseen: str = "error",
        n_jobs: int | None = None,
        relative_weights: bool = False,
        trend: Trends = None,
        pos_label: Any = None,
        missing_bin: bool = False,
        special_values: Numbers = None,
        group_labels: bool | Sequence[str] = False,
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
        self.trend = trend
        self.pos_label = pos_label
        self.missing_bin = missing_bin
        self.special_values = special_values
        self.group_labels = group_labels

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the cuts. A row of weight 2 counts as two rows. X may be a Dask collection."""
        require_choice("encode", self.encode, ENCODINGS)
        require_choice("unseen", self.unseen, UNSEEN)
        settings = settings_of(self)
        if is_partitioned(X) and y is not None:
            from pyweka_lpdisc.table.partitioned import count_partitions

            header, tally = count_partitions(X, y, sample_weight, settings)
            fitted = fit_counts(header, tally.counter(), settings)
        else:
            data = as_dataset(X, y, sample_weight)[0].with_usable_weights(self.relative_weights)
            fitted = fit_rows(data, settings)
        if self.encode == "woe" and fitted.bins:
            fitted.evidence(next(iter(fitted.bins)))  # fails now if there are not two classes
        return self._adopt(fitted, has_names(X))

    @property
    def scores_(self) -> dict[str, float]:
        return {name: binning.score for name, binning in fitted_bins(self).bins.items()}

    def transform(self, X: Any) -> Any:
        """Replace each value by its bin. Other columns stay, as do missing values with no bin.

        The result is a pandas DataFrame if X is one, if X is another table with text columns, or if
        `encode` is "interval". Otherwise it is an array. For a Dask collection it is a lazy one.
        """
        check_is_fitted(self)
        if is_partitioned(X):
            from pyweka_lpdisc.table.partitioned import map_rows

            # A copy, so that fitting again does not change a result that is not yet computed.
            return map_rows(X, deepcopy(self)._transform_frame, as_array=self.encode != "interval")
        result = self._transform_frame(X)
        header = self._fitted.header
        has_text = has_names(X) and len(header.numeric_names) < len(header.features)
        keeps_frame = isinstance(X, pd.DataFrame) or self.encode == "interval" or has_text
        return result if keeps_frame else result.to_numpy(copy=True)

    def _transform_frame(self, X: Any) -> pd.DataFrame:
        fitted = fitted_bins(self)
        rows, given = new_rows(self, X, fitted.header)
        binned = fitted.apply(rows, self.encode)
        result = binned.as_frame(binned.header.features).set_axis(given.index)
        for name in (each.name for each in fitted.header.features if each.name not in fitted.bins):
            result[name] = given[name].where(result[name].notna())
        result.attrs = given.attrs
        return result

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        fitted = fitted_bins(self)
        names = [attribute.name for attribute in fitted.header.features]
        given = names if input_features is None else list(input_features)
        if len(given) != len(names):
            raise InputError(f"input_features should have length equal to {len(names)}")
        if hasattr(self, "feature_names_in_") and given != names:
            raise InputError("input_features is not equal to feature_names_in_")
        outputs = fitted.outputs(self.encode)
        pairs = zip(names, given, strict=True)
        return np.array(
            [f"{new}{each.name[len(old) :]}" for old, new in pairs for each in outputs[old]],
            dtype=object,
        )

    def table(self, attribute: str) -> pd.DataFrame:
        """A row for each of the column's bins, in the order of their numbers.

        It has the bin's `label`, `count` and `share`, and a count for each class. With two classes
        it has `event_rate`, `woe` and `iv`, and for groups of labels their `members`.
        """
        return bin_table(fitted_bins(self), str(attribute))

    def summary(self) -> pd.DataFrame:
        """A row for each column: its number of `bins`, and the `cami` of its intervals or groups.

        With two classes it has the `iv` of all bins, and the `trend` that the intervals show.
        `exact` says whether they are proven best for their number. If not, `gap` is the most by
        which the best score can differ.
        """
        return bin_summary(fitted_bins(self))

    def to_sql(self, table: str, dialect: str = "sqlite", *, keep: Sequence[str] = ()) -> str:
        """A SELECT of the columns that `transform` gives, after any that are named in `keep`.

        `dialect` is SQLGlot's, such as "sqlite", "duckdb", "postgres", "mysql" or "spark". A query
        cannot raise an error, so under `unseen="error"` an unseen label gets no bin.
        """
        from pyweka_lpdisc.formats.sql import select

        return select(
            saved_form(self), table, dialect, self.encode, [keep] if isinstance(keep, str) else keep
        )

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
        self.cuts_ = dict(fitted.cuts)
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
        trend=cutter.trend,
        pos_label=cutter.pos_label,
        missing_bin=cutter.missing_bin,
        special_values=cutter.special_values,
        group_labels=cutter.group_labels,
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
