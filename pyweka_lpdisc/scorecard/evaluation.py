"""How well a card does on some rows, worked out from those rows grouped by score."""

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.binning.monitoring import stability_index
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.scorecard.card import Card

SCORE, WEIGHT, ACTUAL, PREDICTED, SQUARED, ABSOLUTE, SPREAD = range(7)
_MOST_AMOUNTS, _BANDS = 200, 10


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
    sums = (np.bincount(groups, weights * each, len(scores)) for each in terms)
    return np.column_stack([scores, *sums])


def later_groups(card: Card, data: Dataset) -> Floats:
    data = data.with_usable_weights(card.fitted.settings.relative_weights)
    return score_groups(card, data, card.training[:, SCORE])


def evaluate(card: Card, groups: Floats) -> "pd.Series[float]":
    total = groups[:, WEIGHT].sum()
    old, new = (bands(card, each)[:, WEIGHT] for each in (card.training, groups))
    found = {"psi": stability_index(old, new)}
    squared = groups[:, SQUARED].sum() / total
    if card.is_numeric:
        mae, spread = groups[:, ABSOLUTE].sum() / total, groups[:, SPREAD].sum() / total
        r2 = 1 - squared / (spread or np.nan)
        return pd.Series({"rmse": np.sqrt(squared), "mae": mae, "r2": r2} | found)
    others, events = roc(groups)
    auc = float(np.diff(others) @ (events[1:] + events[:-1]) / 2)
    even, slope = card.log_odds_line
    against = (groups[:, SCORE] - even) * slope
    loss = groups[:, WEIGHT] @ np.logaddexp(0, -against) + groups[:, ACTUAL] @ against
    figures = {"auc": auc, "gini": 2 * auc - 1, "ks": np.abs(events - others).max()}
    return pd.Series(figures | {"brier": squared, "log_loss": loss / total} | found)


def roc(groups: Floats) -> tuple[Floats, Floats]:
    """The shares of the non-events and of the events that score at most so much."""
    others, events = (
        np.append(0, each.cumsum())
        for each in (groups[:, WEIGHT] - groups[:, ACTUAL], groups[:, ACTUAL])
    )
    return others / (others[-1] or np.nan), events / (events[-1] or np.nan)


def band_edges(card: Card) -> Floats:
    """The highest score of each tenth of the training rows, but for the last."""
    shares = card.training[:, WEIGHT].cumsum() / card.training[:, WEIGHT].sum()
    places = np.unique(shares.searchsorted(np.arange(1, _BANDS) / _BANDS - 1e-9))
    return np.asarray(card.training[places[places < len(shares) - 1], SCORE])


def bands(card: Card, groups: Floats) -> Floats:
    """The sums of the groups in each band."""
    edges = band_edges(card)
    sums = np.zeros((len(edges) + 1, groups.shape[1]))
    np.add.at(sums, edges.searchsorted(groups[:, SCORE]), groups)
    return sums
