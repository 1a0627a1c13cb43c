"""Scorecards as scikit-learn estimators."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Floats, Table, Values
from pyweka_lpdisc.bins.monitoring import FeedCheck, blank_shares
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import (
    CARD_OPTIONS,
    REGRESSOR_OPTIONS,
    ColumnAmounts,
    FixedBins,
    Numbers,
    Option,
    SpecialValues,
    StatedBins,
    Trends,
    with_parameters,
)
from pyweka_lpdisc.scorecard.card import Card, evaluate, later_groups
from pyweka_lpdisc.scorecard.exports import load_card, save_card, select_scores
from pyweka_lpdisc.scorecard.fitting import fit_card, require_width
from pyweka_lpdisc.scorecard.report import write_report
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import array_names
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.sklearn_input import (
    as_dataset,
    has_names,
    later_rows,
    named_by,
    record_features,
)


class _CardEstimator(BaseEstimator):
    _options: ClassVar[Mapping[str, Option]]

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the card to a raw table. A row of weight 2 counts as two rows.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            A DataFrame of pandas or Polars, an Arrow table, or an array of numbers.
        y : array-like of shape (n_rows,)
            The classes, or a numeric target.
        sample_weight : array-like of shape (n_rows,), optional
            The weight of each row.

        Returns
        -------
        self
        """
        shape: Sequence[int] = getattr(X, "shape", ())
        if len(shape) == 2:  # A table that is too wide is refused before any column is read.
            require_width(shape[1])
        data, classes = as_dataset(
            X, y, sample_weight, isinstance(self, RegressorMixin), named_by(self)
        )
        card = fit_card(data, {name: getattr(self, name) for name in self._options})
        return self._adopt(replace(card, classes=classes), has_names(X))

    def table(self) -> pd.DataFrame:
        """The card: the base, and then a row for each bin. An unseen label adds nothing.

        But where rare labels are pooled as "(other)", it gets their points.
        """
        return self._fitted().table()

    @property
    def bins_(self) -> dict[str, StatedBins]:
        return {name: binning.stated for name, binning in self._fitted().fitted.bins.items()}

    def reasons(self, X: Table, n: int = 3) -> pd.DataFrame:
        """For each row, the `n` attributes on which it lost most against their best bins.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.
        n : int, default=3
            The number of reasons.

        Returns
        -------
        DataFrame of shape (n_rows, n)
            Names of attributes, or None once nothing more was lost.
        """
        columns = self._fitted().reasons(self._rows_to_score(X), n)
        return pd.DataFrame(columns, X.index if isinstance(X, pd.DataFrame) else None, dtype=object)

    def evaluate(
        self, X: Table, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> "pd.Series[float]":
        """The card's figures on these rows, and `psi`, the stability of its score against training.

        A `Scorecard` gives `auc`, `gini`, `ks`, `brier` and `log_loss`, and a `ScorecardRegressor`
        `rmse`, `mae` and `r2`. Without `y` they are missing.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.
        y, sample_weight : array-like of shape (n_rows,), optional
            As in `fit`.

        Returns
        -------
        Series of float
        """
        rows = self._rows(X, y, sample_weight)
        return evaluate(self._card, later_groups(self._card, rows))

    def to_sql(self, table: str, dialect: str = "sqlite", *, keep: Sequence[str] = ()) -> str:
        """A SELECT of the columns in `keep`, and `points` and `probability`, or `prediction`.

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
        return select_scores(
            self._fitted(), table, dialect, [keep] if isinstance(keep, str) else keep
        )

    def report(
        self,
        path: FilePath,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> None:
        """Write one HTML page for a reviewer, on the training rows and on any later ones."""
        card = self._fitted()
        later = None if X is None else self._rows(X, y, sample_weight)
        write_report(path, card, later)

    def save(self, path: FilePath) -> None:
        """Write the card as JSON, for `load`, `lpdisc predict` or `lpdisc sql`."""
        save_card(path, self._fitted())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A fitted card, from a file of `save` or of `lpdisc scorecard --save`."""
        card = load_card(path)
        if card.is_numeric != issubclass(cls, RegressorMixin):
            suited = "ScorecardRegressor" if card.is_numeric else "Scorecard"
            raise InputError(f"{path} is not a {cls.__name__}; use {suited}.load")
        named = list(card.columns) != array_names(len(card.columns))
        return cls(**card.options)._adopt(card, named)

    def _adopt(self, card: Card, named: bool) -> Self:
        self._card = card
        self.dropped_ = dict(card.dropped)
        record_features(self, self._all_columns(), named)
        return self

    def _all_columns(self) -> Header:
        kept = self._card.fitted.header
        attributes = (kept.by_name.get(name) or Attribute(name) for name in self._card.columns)
        return replace(kept, attributes=(*attributes, kept.class_attribute))

    def _fitted(self) -> Card:
        check_is_fitted(self)
        return self._card

    def _rows(
        self, X: Table, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Dataset:
        kept = self._fitted().fitted.header
        return later_rows(self, self._all_columns(), X, y, sample_weight, kept)

    def _rows_to_score(self, X: Table) -> Dataset:
        rows = self._rows(X)
        FeedCheck(blank_shares(self._card.fitted)).add(rows).note()
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Scorecard(ClassifierMixin, _CardEstimator):
    """A card of whole points for two classes. More points mean less risk of the event.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    bins_ : dict from str to list
        For the attributes that it kept, the cuts or groups, as `fixed_bins` takes them.
    dropped_ : dict from str to str
        Each other attribute, with the reason.
    classes_, pos_label_
        The two classes, sorted, and the one that is the event.
    """

    __doc__ = with_parameters(__doc__, CARD_OPTIONS)
    _options = CARD_OPTIONS

    def __init__(
        self,
        *,
        pos_label: Hashable = None,
        trend: Trends = "auto",
        min_interval_size: ColumnAmounts = 0.02,
        bin_cost: float = 0.25,
        base_points: float = 600,
        base_odds: float = 50,
        pdo: float = 20,
        special_values: SpecialValues = None,
        fixed_bins: FixedBins = None,
        forced_cuts: Numbers = None,
        resolution: ColumnAmounts = None,
        min_label_size: ColumnAmounts = None,
        cut_dates: bool = False,
        relative_weights: bool | None = None,
    ) -> None:
        self.pos_label = pos_label
        self.trend = trend
        self.min_interval_size = min_interval_size
        self.bin_cost = bin_cost
        self.base_points = base_points
        self.base_odds = base_odds
        self.pdo = pdo
        self.special_values = special_values
        self.fixed_bins = fixed_bins
        self.forced_cuts = forced_cuts
        self.resolution = resolution
        self.min_label_size = min_label_size
        self.cut_dates = cut_dates
        self.relative_weights = relative_weights

    def points(self, X: Table) -> NDArray[np.int64]:
        """Each row's total: the base points, and those of its bin of each attribute.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of int of shape (n_rows,)
        """
        return self._fitted().totals(self._rows_to_score(X)).astype(np.int64)

    def predict_proba(self, X: Table) -> Floats:
        """A column for each of `classes_`. It follows from the points alone.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of shape (n_rows, 2)
        """
        event = self._fitted().predictions(self._card.totals(self._rows_to_score(X)))
        is_event_last = self.classes_[1] == self.pos_label_
        return np.column_stack([1 - event, event] if is_event_last else [event, 1 - event])

    def predict(self, X: Table) -> Values:
        """The likelier class.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of shape (n_rows,)
        """
        likelier = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likelier])

    def _adopt(self, card: Card, named: bool) -> Self:
        texts = np.array(card.fitted.header.class_attribute.labels, dtype=object)
        labels = card.classes if len(card.classes) else texts
        both = labels[list(card.fitted.classes)]
        self.classes_ = np.sort(both)
        self.pos_label_ = both[-1]
        return super()._adopt(card, named)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class ScorecardRegressor(RegressorMixin, _CardEstimator):
    """A card for a numeric target: amounts that add up to the prediction.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    bins_, dropped_ : dict
        As in `Scorecard`.
    """

    __doc__ = with_parameters(__doc__, REGRESSOR_OPTIONS)
    _options = REGRESSOR_OPTIONS

    def __init__(
        self,
        *,
        trend: Trends = "auto",
        min_interval_size: ColumnAmounts = 0.02,
        bin_cost: float = 0.25,
        special_values: SpecialValues = None,
        fixed_bins: FixedBins = None,
        forced_cuts: Numbers = None,
        resolution: ColumnAmounts = None,
        min_label_size: ColumnAmounts = None,
        cut_dates: bool = False,
        relative_weights: bool | None = None,
    ) -> None:
        self.trend = trend
        self.min_interval_size = min_interval_size
        self.bin_cost = bin_cost
        self.special_values = special_values
        self.fixed_bins = fixed_bins
        self.forced_cuts = forced_cuts
        self.resolution = resolution
        self.min_label_size = min_label_size
        self.cut_dates = cut_dates
        self.relative_weights = relative_weights

    def predict(self, X: Table) -> Floats:
        """The base amount, and that of the row's bin of each attribute.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of shape (n_rows,)
        """
        return self._fitted().totals(self._rows_to_score(X))
