"""Scorecards as scikit-learn estimators."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from pyweka_lpdisc.arrays import Floats, Table, Values
from pyweka_lpdisc.options import (
    ColumnAmounts,
    FixedBins,
    Numbers,
    SpecialValues,
    Trends,
    with_parameters,
)
from pyweka_lpdisc.scorecard.base import CardEstimator
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.options import CLASSIFIER_OPTIONS, REGRESSOR_OPTIONS, FixedPoints
from pyweka_lpdisc.scorecard.performance import later_groups, recalibrated
from pyweka_lpdisc.scorecard.tables import cutoff_table


class Scorecard(ClassifierMixin, CardEstimator):
    """A card of whole points for two classes. More points mean less risk of the event.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    bins_ : dict from str to list
        For the attributes that it kept, the cuts or groups, as `fixed_bins` takes them.
    base_ : int
        The points that every row starts from.
    dropped_ : dict from str to str
        Each other attribute, with the reason.
    classes_, pos_label_
        The two classes, sorted, and the one that is the event.
    """

    __doc__ = with_parameters(__doc__, CLASSIFIER_OPTIONS)
    _options = CLASSIFIER_OPTIONS

    def __init__(
        self,
        *,
        pos_label: Hashable = None,
        max_attributes: int | None = None,
        max_bins: int | None = None,
        allow_reversals: bool = True,
        fixed_points: FixedPoints = None,
        trend: Trends = "auto",
        min_interval_size: ColumnAmounts = 0.02,
        bin_cost: float = 0.25,
        base_points: float = 600,
        base_odds: float = 50,
        pdo: float = 20,
        event_rate: float | None = None,
        special_values: SpecialValues = None,
        fixed_bins: FixedBins = None,
        forced_cuts: Numbers = None,
        resolution: ColumnAmounts = None,
        min_label_size: ColumnAmounts = None,
        cut_dates: bool = False,
        relative_weights: bool | None = None,
    ) -> None:
        self.pos_label = pos_label
        self.max_attributes = max_attributes
        self.max_bins = max_bins
        self.allow_reversals = allow_reversals
        self.fixed_points = fixed_points
        self.trend = trend
        self.min_interval_size = min_interval_size
        self.bin_cost = bin_cost
        self.base_points = base_points
        self.base_odds = base_odds
        self.pdo = pdo
        self.event_rate = event_rate
        self.special_values = special_values
        self.fixed_bins = fixed_bins
        self.forced_cuts = forced_cuts
        self.resolution = resolution
        self.min_label_size = min_label_size
        self.cut_dates = cut_dates
        self.relative_weights = relative_weights

    def points(self, X: Table) -> NDArray[np.int64]:
        """Return each row's total: the base points, and those of its bin of each attribute.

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
        """Return a column of probabilities for each of `classes_`.

        They follow from the points alone.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of shape (n_rows, 2)
        """
        card = self._fitted()
        event = card.scale.predictions(card.totals(self._rows_to_score(X)))
        is_event_last = self.classes_[1] == self.pos_label_
        return np.column_stack([1 - event, event] if is_event_last else [event, 1 - event])

    def predict(self, X: Table) -> Values:
        """Return the likelier class.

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

    def cutoffs(
        self,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """Return what follows if the rows with at least some score are accepted.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes), optional
            Raw rows, with the columns of training. By default, the training rows.
        y, sample_weight : array-like of shape (n_rows,), optional
            As in `fit`. Without `y`, the event rates are missing.

        Returns
        -------
        DataFrame
            A row for each score that occurs, ascending: its `points`, the share `accepted`, the
            `accepted_event_rate` and the `rejected_event_rate`.
        """
        later = self._rows_if_given(X, y, sample_weight)
        if later is None:
            return cutoff_table(self._card.training)
        return cutoff_table(later_groups(self._for_later_rows(), later))

    def recalibrated(self, rate: float) -> Self:
        """Return a copy for a population with another event rate. Only the base differs.

        Parameters
        ----------
        rate : float
            The mean probability that the copy gives the training rows, as nearly as a whole base
            allows. It becomes the copy's `event_rate`.

        Returns
        -------
        Scorecard
        """
        card = recalibrated(self._fitted(), rate)
        copy = deepcopy(self)
        copy.event_rate = card.options["event_rate"]
        return copy._adopt(card, hasattr(self, "feature_names_in_"))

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


class ScorecardRegressor(RegressorMixin, CardEstimator):
    """A card for a numeric target: amounts that add up, or a tariff of factors that multiply.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    objective_ : str
        The one that was taken: "squared_error" or "poisson".
    bins_, base_, dropped_
        As in `Scorecard`.
    """

    __doc__ = with_parameters(__doc__, REGRESSOR_OPTIONS)
    _options = REGRESSOR_OPTIONS

    def __init__(
        self,
        *,
        objective: str = "auto",
        max_attributes: int | None = None,
        max_bins: int | None = None,
        allow_reversals: bool = True,
        fixed_points: FixedPoints = None,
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
        self.objective = objective
        self.max_attributes = max_attributes
        self.max_bins = max_bins
        self.allow_reversals = allow_reversals
        self.fixed_points = fixed_points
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
        """Return the base plus the amounts of the row's bins, or the base rate times their factors.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        array of shape (n_rows,)
        """
        return self._fitted().totals(self._rows_to_score(X))

    def _adopt(self, card: Card, named: bool) -> Self:
        self.objective_ = card.objective
        return super()._adopt(card, named)
