"""What every discretizer offers once it has its bins: rows, tables, SQL and a saved form."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.bins.bin_tables import bin_summary, bin_table
from pyweka_lpdisc.bins.discretization import Discretization, with_rare_labels_pooled
from pyweka_lpdisc.bins.fitting import fit_rows, fit_sums
from pyweka_lpdisc.bins.monitoring import LaterCounts, in_parts
from pyweka_lpdisc.bins.origins import remember_origin
from pyweka_lpdisc.bins.saved import SavedCuts, load_cuts, save_cuts
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import ENCODINGS, UNSEEN, Settings, StatedBins
from pyweka_lpdisc.solver.kernels.columns import replace_by_numbers
from pyweka_lpdisc.table.columns import is_partitioned
from pyweka_lpdisc.table.sklearn_input import (
    as_dataset,
    has_names,
    has_own_names,
    later_rows,
    named_by,
    new_rows,
    plain_block,
    record_features,
)


class _RemembersOutput:
    """The `fit_transform` of a discretizer, which notes where its result came from.

    In the transformer itself, scikit-learn would wrap the method and copy its result.
    """

    def fit_transform(self: Any, X: Table, y: ArrayLike | None = None, **fit_params: Any) -> Any:
        """Find the cuts, and give the same rows in their bins."""
        result = self.fit(X, y, **fit_params).transform(X)
        if not is_partitioned(result):
            remember_origin(result, self._fitted, self.encode)
        return result


class Discretizer(_RemembersOutput, TransformerMixin, BaseEstimator):
    encode: str
    unseen: str
    relative_weights: bool | None

    def _settings(self) -> Settings:
        raise NotImplementedError

    @staticmethod
    def _parameters_of(fitted: Discretization) -> dict[str, Any]:
        raise NotImplementedError

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the cuts. A row of weight 2 counts as two rows.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            A DataFrame of pandas, Polars or Dask, an Arrow table, or an array of numbers.
        y : array-like of shape (n_rows,)
            The classes, or a numeric target.
        sample_weight : array-like of shape (n_rows,), optional
            The weight of each row.

        Returns
        -------
        self
        """
        require_choice("encode", self.encode, ENCODINGS)
        require_choice("unseen", self.unseen, UNSEEN)
        settings = self._settings()

        if is_partitioned(X) and y is not None and not settings.method:
            from pyweka_lpdisc.bins.dask_collections import count_partitions

            # The solver needs only each value's sums, and those of the partitions add up.
            sums, chunks = count_partitions(X, y, sample_weight, settings)
            fitted = fit_sums(sums, settings, chunks)
        else:
            data, _ = as_dataset(X, y, sample_weight, settings.has_numeric_target, named_by(self))
            fitted = fit_rows(data, settings)

        if self.encode in ("woe", "mean") and fitted.bins:
            # This fails now, and not in transform, if the target does not suit the encoding.
            fitted.values(next(iter(fitted.bins)), self.encode)
        return self._adopt(with_rare_labels_pooled(fitted), has_names(X))

    @property
    def scores_(self) -> dict[str, float]:
        return {name: binning.score for name, binning in fitted_bins(self).bins.items()}

    @property
    def bins_(self) -> dict[str, StatedBins]:
        return {name: binning.stated for name, binning in fitted_bins(self).bins.items()}

    @property
    def pos_label_(self) -> str | None:
        return fitted_bins(self).event

    def transform(self, X: Table) -> Any:
        """Replace each value by its bin. Missing values without one stay, as do other columns.

        A row identifier is left out, so that no later step learns from it.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        DataFrame or array of shape (n_rows, n_outputs)
            A pandas DataFrame if X is one, if X is another table with text columns, or if
            `encode` is "interval". Otherwise an array. For a Dask collection it is a lazy one.
        """
        check_is_fitted(self)
        if is_partitioned(X):
            from pyweka_lpdisc.bins.dask_collections import map_rows

            # A copy, so that fitting again does not change a result that is not yet computed.
            return map_rows(X, deepcopy(self)._transform_frame, as_array=self.encode != "interval")
        if (numbers := self._bin_numbers(X)) is not None:
            return numbers
        result = self._transform_frame(X)
        header = self._fitted.header
        has_text = has_names(X) and len(header.numeric_names) < len(header.features)
        keeps_frame = isinstance(X, pd.DataFrame) or self.encode == "interval" or has_text
        return result if keeps_frame else result.to_numpy(copy=True)

    def _bin_numbers(self, X: Table) -> Any:
        """Return the default encoding of a table of plain numbers, in one pass. Otherwise None."""
        fitted = fitted_bins(self)
        if self.encode != "ordinal" or fitted.table_cuts is None:
            return None
        block = plain_block(self, X, fitted.header)
        if block is None:
            return None
        replace_by_numbers(block, fitted.table_cuts)
        if not isinstance(X, pd.DataFrame):
            return block.T
        result = pd.DataFrame(block.T, X.index, X.columns.rename(None), copy=False)
        result.attrs = X.attrs
        return result

    def _transform_frame(self, X: Table) -> pd.DataFrame:
        fitted = fitted_bins(self)
        rows, raw = new_rows(self, X, fitted.header)
        binned = fitted.apply(rows, self.encode, self.unseen)
        result = binned.as_frame(binned.header.features).set_axis(raw.index)
        for name in (
            attribute.name
            for attribute in fitted.header.features
            if attribute.name not in fitted.bins
        ):
            if name not in rows.stand_ins:  # A null that has become a label stays one.
                result[name] = raw[name].where(result[name].notna())
        result.attrs = raw.attrs
        return result

    def get_feature_names_out(
        self, input_features: Iterable[str] | None = None
    ) -> NDArray[np.object_]:
        """Return the names of the columns that `transform` gives.

        Parameters
        ----------
        input_features : list of str, optional
            Names for the columns of X, if training gave it none.

        Returns
        -------
        array of str of shape (n_outputs,)
        """
        fitted = fitted_bins(self)
        names = fitted.header.input_names
        input_names = names if input_features is None else list(input_features)
        if len(input_names) != len(names):
            raise InputError(f"input_features should have length equal to {len(names)}")
        if hasattr(self, "feature_names_in_") and input_names != names:
            raise InputError("input_features is not equal to feature_names_in_")
        outputs = fitted.outputs(self.encode)
        pairs = ((old, new) for old, new in zip(names, input_names, strict=True) if old in outputs)
        return np.array(
            [f"{new}{output.name[len(old) :]}" for old, new in pairs for output in outputs[old]],
            dtype=object,
        )

    def table(
        self,
        attribute: str,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """Return a row for each of the column's bins, in the order of their numbers.

        Parameters
        ----------
        attribute : str
            The column's name.
        X, y, sample_weight : optional
            Rows to count in the place of the training rows, as in `fit`. `y` may be left out.

        Returns
        -------
        DataFrame
            Each bin's `label`, `count` and `share`, and a count for each class. With two
            classes it has `event_rate`, `woe` and `iv`, and for groups of labels their
            `members`. For a numeric target it has the `mean` and its `standard_error`.
        """
        fitted = fitted_bins(self)
        if X is None and (y is not None or sample_weight is not None):
            raise InputError("y and sample_weight need their X")
        if X is not None:
            fitted = self._later(X, y, sample_weight).counted(self.unseen)
        return bin_table(fitted, str(attribute))

    def stability(self, X: Table, sample_weight: ArrayLike | None = None) -> pd.DataFrame:
        """Return how far these rows have shifted from those of training.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.
        sample_weight : array-like of shape (n_rows,), optional
            The weight of each row.

        Returns
        -------
        DataFrame
            A row for each column, with its population stability index `psi`. `missing` and
            `unseen` are the shares of these rows that have no value, or a new label.
        """
        return self._later(X, None, sample_weight).stability()

    def _later(self, X: Table, y: ArrayLike | None, sample_weight: ArrayLike | None) -> LaterCounts:
        fitted = fitted_bins(self)
        counts = LaterCounts(fitted.judging_weights(self.relative_weights))
        for part in in_parts(X, y, sample_weight):
            counts.add(later_rows(self, fitted.header, *part))
        return counts

    def summary(self) -> pd.DataFrame:
        """Return a row for each column: its number of `bins`, and their `cami`.

        With two classes it has the `iv` of all bins, and the `trend` that the intervals show.
        `exact` says whether they are proven best for their number. If not, `gap` is the most by
        which the best score can differ.
        """
        return bin_summary(fitted_bins(self))

    def to_sql(self, table: str, dialect: str = "sqlite", *, keep: Sequence[str] = ()) -> str:
        """Return a SELECT of the columns that `transform` gives.

        A query cannot raise an error, so under `unseen="error"` an unseen label gets no bin.

        Parameters
        ----------
        table : str
            The table, or schema.table.
        dialect : str, default="sqlite"
            One of SQLGlot's, such as "duckdb", "postgres", "mysql" or "spark".
        keep : list of str, optional
            Columns to carry through unchanged. They come first.

        Returns
        -------
        str
        """
        from pyweka_lpdisc.bins.sql import select_bins

        return select_bins(
            saved_form(self), table, dialect, self.encode, [keep] if isinstance(keep, str) else keep
        )

    def save(self, path: FilePath) -> None:
        """Write the cuts and the training header as JSON, for `load` or `lpdisc apply`."""
        save_cuts(path, saved_form(self))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a fitted discretizer from a file of `save` or `lpdisc discretize --save-cuts`."""
        saved = load_cuts(path)
        return cls._restored(saved, has_own_names(saved.fitted.header))

    @classmethod
    def _restored(cls, saved: SavedCuts, named: bool) -> Self:
        cutter = cls(**cls._parameters_of(saved.fitted), encode=saved.encode, unseen=saved.unseen)
        return cutter._adopt(saved.fitted, named)

    def _adopt(self, fitted: Discretization, named: bool) -> Self:
        self._fitted = fitted
        self.cuts_ = dict(fitted.cuts)
        record_features(self, fitted.header, named)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


def fitted_bins(cutter: Discretizer) -> Discretization:
    """Return a discretizer's bins.

    Every use of the bins goes through here, so a change to `cuts_` holds for all of them.
    """
    check_is_fitted(cutter)
    return cutter._fitted.with_cuts(cutter.cuts_)


def saved_form(cutter: Discretizer) -> SavedCuts:
    return SavedCuts(fitted_bins(cutter), cutter.encode, cutter.unseen)
