"""A fitted scorecard as plain data, and how well it does on some rows. The points are the model."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.monitoring import stability_index
from pyweka_lpdisc.checks import require_count
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset

BASE = "(base)"
_TELLING_ROWS = 20
# An attribute that errs on no more than this share of the rarer class looks like a leak.
_LEAK_ERRORS = 0.02

SCORE, WEIGHT, ACTUAL, PREDICTED, SQUARED, ABSOLUTE, SPREAD = range(7)
_MOST_AMOUNTS = 200
_BANDS = 10


@dataclass(frozen=True)
class Card:
    fitted: Discretization
    """Of the attributes that were kept."""
    points: Mapping[str, Floats]
    """By attribute and bin. They average about 0, which is what an unseen label gets."""
    base: float
    options: Mapping[str, Any]
    dropped: Mapping[str, str]
    """The other attributes, each with the reason."""
    columns: tuple[str, ...]
    """All that training had, in order."""
    training: Floats
    """The training rows by score, as `score_groups` gives them."""
    classes: Values = field(default_factory=lambda: np.empty(0))
    """The class labels in the type that the user gave them, if that is known."""

    @property
    def is_numeric(self) -> bool:
        return self.fitted.header.has_numeric_target

    def parts(self, data: Dataset) -> Iterator[Floats]:
        """For each attribute, the points of every row."""
        for name, binning in self.fitted.bins.items():
            points = self.points[name][binning.numbers(data.columns[name])]
            points[data.unseen.get(name, slice(0))] = 0
            yield points

    def totals(self, data: Dataset) -> Floats:
        return np.asarray(sum(self.parts(data), np.full(data.n_rows, self.base)))

    @property
    def log_odds_line(self) -> tuple[float, float]:
        """The log-odds against the event are (total - the first) times the second."""
        slope = math.log(2) / float(self.options["pdo"])
        even = float(self.options["base_points"]) - math.log(self.options["base_odds"]) / slope
        return even, slope

    def predictions(self, totals: Floats) -> Floats:
        """The probability of the event, or the amount itself."""
        if self.is_numeric:
            return totals
        even, slope = self.log_odds_line
        return np.asarray(np.exp(-np.logaddexp(0, (totals - even) * slope)))

    def reasons(self, data: Dataset, n: int) -> dict[str, Values]:
        """Attributes by what a row lost against their best bin. None once nothing more was lost."""
        best = (points[self._counts(name) > 0].max() for name, points in self.points.items())
        lost = [most - earned for most, earned in zip(best, self.parts(data), strict=True)]
        lost += [np.zeros(data.n_rows)] * max(0, require_count("n", n, 1, 1000) - len(lost))
        order = np.argsort(-np.array(lost), axis=0, kind="stable")[:n]
        names = np.array([*self.points, *[None] * n], dtype=object)
        has_lost = np.take_along_axis(np.array(lost), order, axis=0) > 0
        ranked = np.where(has_lost, names[order], names[-1:])
        return {f"reason_{place}": column for place, column in enumerate(ranked, start=1)}

    def table(self) -> pd.DataFrame:
        target = self.fitted.target
        total = self.training[:, 1].sum()
        rows: list[tuple[object, ...]] = [
            (BASE, "", total, self.training[:, 2].sum() / total, self.base)
        ]
        for name, binning in self.fitted.bins.items():
            # In full, so that a person with the table can score any row.
            labels = list(binning.labels)
            if binning.groups:
                labels[: binning.n_ordinary] = map("|".join, binning.members[: binning.n_ordinary])
            rates = target.means(self.fitted.counts(name))
            bins = zip(labels, self._counts(name), rates, self.points[name], strict=True)
            rows += [(name, *cells) for cells in bins]
        if self.is_numeric:
            rate = "mean"
            points = "amount"
        else:
            rate = "event_rate"
            points = "points"
        table = pd.DataFrame(rows, columns=["attribute", "label", "count", rate, points])
        if (table["count"] % 1 == 0).all():
            table = table.astype({"count": np.int64})
        if not self.is_numeric:
            table = table.astype({points: np.int64})
        table.attrs["event"] = self.fitted.event
        return table

    def contrary(self) -> list[str]:
        """The attributes whose ordinary bins have points that run against their own rates."""
        against = []
        sign = 1 if self.is_numeric else -1
        for name, binning in self.fitted.bins.items():
            (bins,) = np.nonzero(self._counts(name)[: binning.n_ordinary])
            points = self.points[name][bins]
            counts = self._counts(name)[bins]
            rates = self.fitted.target.means(self.fitted.counts(name)[bins])
            if len(set(points)) < 2 or len(set(rates)) < 2:
                continue
            if sign * np.cov(points, rates, aweights=counts, bias=True)[0, 1] < 0:
                against.append(name)
        return against

    def leaks(self) -> list[str]:
        """The attributes that alone all but give away the class."""
        if self.is_numeric:
            return []
        classes = list(self.fitted.classes)
        return [name for name in self.points if _gives_away(self.fitted.counts(name)[:, classes])]

    def _counts(self, name: str) -> Floats:
        return self.fitted.target.weight(self.fitted.counts(name))


def _gives_away(counts: Floats) -> bool:
    """From the non-events and the events of each bin."""
    counts = counts[counts.any(axis=1)]
    others, events = counts.T
    if counts.sum(axis=0).min() < _TELLING_ROWS:
        return False
    is_flag = len(counts) == 2 and ((others == 0) & (events >= _TELLING_ROWS)).any()
    return bool(is_flag or counts.min(axis=1).sum() <= _LEAK_ERRORS * counts.sum(axis=0).min())


def about_leak(name: str) -> str:
    return (
        f"{name!r} predicts the event all but perfectly, and so looks like a leak. It is kept; "
        "leave it out if it is not known until the outcome is."
    )


def score_groups(card: Card, data: Dataset, edges: Floats | None = None) -> Floats:
    """A row for each total, in ascending order. Amounts go into quantiles, or up to `edges`.

    Beside the group's highest score and its weight, it has the sums of the target, the prediction,
    the squared and the absolute error, and the squared distance of the target from its mean.
    Without any target, those that need one are NaN.
    """
    if data.has_target.any() and not data.has_target.all():
        data = data.take(np.flatnonzero(data.has_target))
    totals = card.totals(data)
    weights = data.row_weights
    actual = np.asarray(data.classes, np.float64)
    if not card.is_numeric:
        if not np.isin(actual, [-1, *card.fitted.classes]).all():
            raise InputError("a row has a class that the card's training rows did not have")
        actual = np.where(actual < 0, np.nan, actual == card.fitted.classes[-1])
    scores = np.unique(totals[weights > 0])
    if not len(scores):
        raise InputError("there are no rows to evaluate")
    if card.is_numeric and edges is not None:
        scores = np.union1d(edges, scores[-1:])
    elif card.is_numeric and len(scores) > _MOST_AMOUNTS:
        shares = np.arange(1, _MOST_AMOUNTS + 1) / _MOST_AMOUNTS
        scores = np.unique(np.quantile(totals, shares, method="lower"))
    groups = scores[:-1].searchsorted(totals)
    errors = actual - (predicted := card.predictions(totals))
    spreads = (actual - np.average(actual, weights=weights)) ** 2
    terms = (1, actual, predicted, errors**2, np.abs(errors), spreads)
    sums = (np.bincount(groups, weights * term, len(scores)) for term in terms)
    return np.column_stack([scores, *sums])


def later_groups(card: Card, data: Dataset) -> Floats:
    data = data.with_usable_weights(card.fitted.settings.relative_weights)
    return score_groups(card, data, card.training[:, SCORE])


def evaluate(card: Card, groups: Floats) -> "pd.Series[float]":
    total = groups[:, WEIGHT].sum()
    old, new = (band_sums(card, sample)[:, WEIGHT] for sample in (card.training, groups))
    stability = {"psi": stability_index(old, new)}
    squared = groups[:, SQUARED].sum() / total
    if card.is_numeric:
        mae = groups[:, ABSOLUTE].sum() / total
        spread = groups[:, SPREAD].sum() / total
        r2 = 1 - squared / (spread or np.nan)
        return pd.Series({"rmse": np.sqrt(squared), "mae": mae, "r2": r2} | stability)
    others, events = roc_curve(groups)
    auc = float(np.diff(others) @ (events[1:] + events[:-1]) / 2)
    even, slope = card.log_odds_line
    against = (groups[:, SCORE] - even) * slope
    loss = groups[:, WEIGHT] @ np.logaddexp(0, -against) + groups[:, ACTUAL] @ against
    figures = {"auc": auc, "gini": 2 * auc - 1, "ks": np.abs(events - others).max()}
    return pd.Series(figures | {"brier": squared, "log_loss": loss / total} | stability)


def roc_curve(groups: Floats) -> tuple[Floats, Floats]:
    """The shares of the non-events and of the events that score at most so much."""
    others, events = (
        np.append(0, weights.cumsum())
        for weights in (groups[:, WEIGHT] - groups[:, ACTUAL], groups[:, ACTUAL])
    )
    return others / (others[-1] or np.nan), events / (events[-1] or np.nan)


def band_edges(card: Card) -> Floats:
    """The highest score of each tenth of the training rows, but for the last."""
    shares = card.training[:, WEIGHT].cumsum() / card.training[:, WEIGHT].sum()
    places = np.unique(shares.searchsorted(np.arange(1, _BANDS) / _BANDS - 1e-9))
    return np.asarray(card.training[places[places < len(shares) - 1], SCORE])


def band_sums(card: Card, groups: Floats) -> Floats:
    """The sums of the groups in each band."""
    edges = band_edges(card)
    sums = np.zeros((len(edges) + 1, groups.shape[1]))
    np.add.at(sums, edges.searchsorted(groups[:, SCORE]), groups)
    return sums
