"""What the two scorecard estimators share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.bins.monitoring import FeedCheck, in_parts
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.options import Option, StatedBins
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.fitting.procedure import fit_card, require_width
from pyweka_lpdisc.scorecard.monitoring import CardMonitor
from pyweka_lpdisc.scorecard.performance import evaluate, later_groups
from pyweka_lpdisc.scorecard.pmml import card_pmml
from pyweka_lpdisc.scorecard.query import select_scores
from pyweka_lpdisc.scorecard.report import write_report
from pyweka_lpdisc.scorecard.saved import load_card, save_card
from pyweka_lpdisc.scorecard.tables import summary_table, training_table
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import array_names
from pyweka_lpdisc.table.sklearn_input import (
    as_dataset,
    has_names,
    later_rows,
    named_by,
    record_features,
    require_no_outcomes,
)


class CardEstimator(BaseEstimator):
    _options: ClassVar[Mapping[str, Option]]

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the card to a raw table.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            A DataFrame of pandas or Polars, an Arrow table, or an array of numbers.
        y : array-like of shape (n_rows,)
            The classes, or a numeric target.
        sample_weight : array-like of shape (n_rows,), optional
            A row of weight 2 counts as two rows. In a tariff, the weight is the exposure.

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

    def table(
        self,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """Return the card: the base, and then a row for each bin, with its counts.

        A label that training did not have changes nothing. But where rare labels are pooled as
        "(other)", it gets their points.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes), optional
            Rows to count in the place of the training rows. An attribute that has unseen labels
            in them gets one more row, "(unseen)".
        y, sample_weight : array-like of shape (n_rows,), optional
            As in `fit`. Without `y`, only `count` is filled in.

        Returns
        -------
        DataFrame
            The last column has the `points`, the `amount` or the `factor`.
        """
        if X is None:
            require_no_outcomes(y, sample_weight)
            return training_table(self._fitted())
        return self._monitor(X, y, sample_weight).table()

    def summary(self) -> pd.DataFrame:
        """Return a row for every column of training, whether it is on the card or not.

        Returns
        -------
        DataFrame
            `kept`, and otherwise the `reason`. `importance` is the attribute's share of the spread
            of the points. `iv` is its information value alone; for a numeric target it is the
            share `explained`. `closest` is the attribute that it is most like, by `correlation`.
        """
        return summary_table(self._fitted())

    def contributions(self, X: Table) -> pd.DataFrame:
        """Return each row's points or amounts by attribute. With `base_` they add up to its total.

        Those of a tariff are factors, and multiply.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        DataFrame of shape (n_rows, n_kept_attributes)
        """
        card = self._fitted()
        rows = self._rows_to_score(X)
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows.n_rows)
        table = pd.DataFrame(dict(zip(card.points, card.parts(rows), strict=True)), index)
        return table if card.is_numeric else table.astype(np.int64)

    def stability(self, X: Table, sample_weight: ArrayLike | None = None) -> pd.DataFrame:
        """Return how far these rows have shifted from those of training. It needs no outcomes.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training. A Dask frame is read a partition at a time.
        sample_weight : array-like of shape (n_rows,), optional
            As in `fit`.

        Returns
        -------
        DataFrame
            A row for the score, and one for each attribute. `psi` is the population stability
            index. `missing` and `unseen` are the shares of rows with no value, or a new label.
            The last column is how far the mean points, amount or factor have moved.
        """
        return self._monitor(X, None, sample_weight).stability()

    @property
    def bins_(self) -> dict[str, StatedBins]:
        return {name: binning.stated for name, binning in self._fitted().fitted.bins.items()}

    def reasons(self, X: Table, n: int = 3) -> pd.DataFrame:
        """Return for each row the `n` attributes on which it lost most against their best bins.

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
        """Return the card's figures on these rows, and the stability `psi` of its score.

        A `Scorecard` gives `auc`, `gini`, `ks`, `brier` and `log_loss`, and a `ScorecardRegressor`
        `rmse`, `mae` and `r2`. A tariff adds its mean Poisson `deviance`, and `actual_to_expected`.
        Without `y` they are missing.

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
        return evaluate(self._card, later_groups(self._for_later_rows(), rows))

    def to_sql(
        self,
        table: str,
        dialect: str = "sqlite",
        *,
        keep: Sequence[str] = (),
        contributions: bool = False,
    ) -> str:
        """Return a SELECT of the `keep` columns, and `points` and `probability`, or `prediction`.

        Parameters
        ----------
        table : str
            The table, or schema.table.
        dialect : str, default="sqlite"
            One of SQLGlot's, such as "duckdb", "postgres", "mysql" or "spark".
        keep : list of str, optional
            Columns to carry through unchanged. They come first.
        contributions : bool, default=False
            Add a column for each attribute, such as `points(age)`.

        Returns
        -------
        str
        """
        kept = [keep] if isinstance(keep, str) else keep
        return select_scores(self._fitted(), table, dialect, kept, contributions)

    def to_pmml(self, path: FilePath) -> None:
        """Write a PMML 4.4 Scorecard. Its outputs are those of `to_sql`, and up to four reasons."""
        write_text(path, card_pmml(self._fitted()))

    def report(
        self,
        path: FilePath,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> None:
        """Write one HTML page for a reviewer, on the training rows and on any later ones."""
        write_report(path, self._for_later_rows(), self._rows_if_given(X, y, sample_weight))

    def save(self, path: FilePath) -> None:
        """Write the card as JSON, for `load`, `lpdisc predict` or `lpdisc sql`."""
        save_card(path, self._fitted())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a fitted card from a file of `save` or of `lpdisc scorecard --save`."""
        card = load_card(path)
        if card.is_numeric != issubclass(cls, RegressorMixin):
            suited = "ScorecardRegressor" if card.is_numeric else "Scorecard"
            raise InputError(f"{path} is not a {cls.__name__}; use {suited}.load")
        named = list(card.columns) != array_names(len(card.columns))
        return cls(**card.options)._adopt(card, named)

    def _adopt(self, card: Card, named: bool) -> Self:
        self._card = card
        self.base_ = card.base if card.is_numeric else int(card.base)
        self.dropped_ = dict(card.dropped)
        record_features(self, card.given_header, named)
        return self

    def _fitted(self) -> Card:
        check_is_fitted(self)
        return self._card

    def _for_later_rows(self) -> Card:
        """Return the card under `relative_weights` as it is now, which may be set after the fit."""
        return self._fitted().judging_weights(self.relative_weights)

    def _rows(
        self, X: Table, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Dataset:
        kept = self._fitted().fitted.header
        return later_rows(self, self._card.given_header, X, y, sample_weight, kept)

    def _rows_if_given(
        self, X: Table | None, y: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> Dataset | None:
        check_is_fitted(self)
        if X is not None:
            return self._rows(X, y, sample_weight)
        require_no_outcomes(y, sample_weight)
        return None

    def _monitor(
        self, X: Table, y: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> CardMonitor:
        monitor = CardMonitor(self._for_later_rows())
        for part in in_parts(X, y, sample_weight):
            monitor.add(self._rows(*part))
        return monitor

    def _rows_to_score(self, X: Table) -> Dataset:
        rows = self._rows(X)
        FeedCheck(self._card.blank_shares).add(rows).note()
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
