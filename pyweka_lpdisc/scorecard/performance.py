"""How well a card does on some rows, and the same card for another event rate."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, kl_div, logit

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.chunks import are_relative, with_counts
from pyweka_lpdisc.bins.monitoring import row_counts, stability_index
from pyweka_lpdisc.checks import share
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.groups import ScoreGroups
from pyweka_lpdisc.scorecard.scales import Points
from pyweka_lpdisc.table.dataset import Dataset

_MOST_AMOUNTS = 200
# So many standard errors on each side make an interval of 95%.
_ERRORS_IN_INTERVAL = 1.959964


def score_groups(card: Card, data: Dataset, edges: Floats | None = None) -> ScoreGroups:
    """Amounts and rates go into quantiles, or into groups up to `edges`."""
    if data.has_target.any() and not data.has_target.all():
        data = data.take(np.flatnonzero(data.has_target))
    totals = card.totals(data)
    weights = data.row_weights
    actual = _actual(card, data)
    scores = np.unique(totals[weights > 0])
    if not len(scores):
        raise InputError("there are no rows to evaluate")
    if card.is_numeric and edges is not None:
        scores = np.union1d(edges, scores[-1:])
    elif card.is_numeric and len(scores) > _MOST_AMOUNTS:
        shares = np.arange(1, _MOST_AMOUNTS + 1) / _MOST_AMOUNTS
        scores = np.unique(np.quantile(totals, shares, method="lower"))
    group_of_row = scores[:-1].searchsorted(totals)

    def by_group(amounts: Floats) -> Floats:
        return np.bincount(group_of_row, amounts, len(scores)).astype(np.float64)

    predicted = card.scale.predictions(totals)
    groups = ScoreGroups(
        scores,
        weights=by_group(weights),
        actual=by_group(weights * actual),
        predicted=by_group(weights * predicted),
        squared_errors=by_group(weights * (actual - predicted) ** 2),
        absolute_errors=by_group(weights * np.abs(actual - predicted)),
        spreads=by_group(weights * (actual - np.average(actual, weights=weights)) ** 2),
        rows=by_group(row_counts(card.fitted.target, data)),
    )
    if card.is_tariff:
        return replace(groups, deviance=float(2 * weights @ kl_div(actual, predicted)))
    if card.is_numeric:
        return groups
    sizes = (_effective_size(weights[actual == is_event]) for is_event in (False, True))
    return replace(groups, class_sizes=tuple(sizes))


def later_groups(card: Card, data: Dataset) -> ScoreGroups:
    settings = card.fitted.settings
    groups = score_groups(card, with_counts(data, settings), card.training.scores)
    return replace(groups, weight_unit=data.weight_unit(are_relative(settings)))


def _actual(card: Card, data: Dataset) -> Floats:
    """The numeric target, or 1 for an event and 0 otherwise. NaN where it is not known."""
    target = np.asarray(data.classes, np.float64)
    if card.is_numeric:
        return np.where(card.fitted.target.is_known(target), target, np.nan)
    if not np.isin(target, [-1, *card.fitted.classes]).all():
        raise InputError("a row has a class that the card's training rows did not have")
    return np.where(target < 0, np.nan, target == card.fitted.classes[-1])


def _effective_size(weights: Floats) -> float:
    """Whole weights count rows. Others are worth Kish's effective sample size."""
    if (weights % 1).any():
        return float(weights.sum() ** 2 / (weights @ weights))
    return float(weights.sum())


def evaluate(card: Card, groups: ScoreGroups) -> "pd.Series[float]":
    scale = card.scale
    if isinstance(scale, Points):
        figures = _class_figures(groups, scale)
    else:
        figures = _number_figures(groups)
    if card.is_tariff:
        figures["deviance"] = groups.deviance / groups.weights.sum()
        figures["actual_to_expected"] = groups.actual.sum() / groups.predicted.sum()
    edges = card.training.band_edges
    training = card.training.by_band(card.training.rows, edges)
    figures["psi"] = stability_index(training, groups.by_band(groups.rows, edges))
    return pd.Series(figures)


def _number_figures(groups: ScoreGroups) -> dict[str, float]:
    total = groups.weights.sum()
    return {
        "rmse": np.sqrt(groups.squared_errors.sum() / total),
        "mae": groups.absolute_errors.sum() / total,
        "r2": 1 - groups.squared_errors.sum() / (groups.spreads.sum() or np.nan),
    }


def _class_figures(groups: ScoreGroups, scale: Points) -> dict[str, float]:
    total = groups.weights.sum()
    others, events = roc_curve(groups)
    auc = float(np.diff(others) @ _midway(events))
    against = scale.log_odds(groups.scores)
    loss = groups.weights @ np.logaddexp(0, -against) + groups.actual @ against
    return {
        "auc": auc,
        "gini": 2 * auc - 1,
        "ks": np.abs(events - others).max(),
        "brier": groups.squared_errors.sum() / total,
        "log_loss": loss / total,
    }


def roc_curve(groups: ScoreGroups) -> tuple[Floats, Floats]:
    """The shares of the non-events and of the events that score at most so much."""
    others = np.append(0, (groups.weights - groups.actual).cumsum())
    events = np.append(0, groups.actual.cumsum())
    return others / (others[-1] or np.nan), events / (events[-1] or np.nan)


def _midway(shares: Floats) -> Floats:
    """Rows with the same score count half."""
    return (shares[1:] + shares[:-1]) / 2


def auc_interval(groups: ScoreGroups) -> tuple[float, float]:
    """By DeLong's variance. It is taken in log-odds, so that it stays between 0 and 1."""
    others, events = roc_curve(groups)
    n_others, n_events = groups.class_sizes
    auc = float(np.diff(others) @ _midway(events))
    if min(n_others, n_events) < 2 or not 1e-12 < auc < 1 - 1e-12:
        return np.nan, np.nan
    variance = np.diff(others) @ (_midway(events) - auc) ** 2 / (n_others - 1)
    variance += np.diff(events) @ (1 - _midway(others) - auc) ** 2 / (n_events - 1)
    margin = _ERRORS_IN_INTERVAL * np.sqrt(variance) / (auc * (1 - auc))
    return float(expit(logit(auc) - margin)), float(expit(logit(auc) + margin))


def samples_of(card: Card, later: Dataset | None) -> dict[str, ScoreGroups]:
    training = replace(card.training, weight_unit=card.fitted.weight_unit)
    if later is None:
        return {"training": training}
    return {"training": training, "later": later_groups(card, later)}


def figures_table(card: Card, samples: dict[str, ScoreGroups]) -> pd.DataFrame:
    rows = {name: evaluate(card, groups) for name, groups in samples.items()}
    table = pd.DataFrame(rows).T.rename_axis("rows")
    if not card.is_numeric:
        lows, highs = zip(*map(auc_interval, samples.values()), strict=True)
        table.insert(1, "auc_low", lows)
        table.insert(2, "auc_high", highs)
    return table


def recalibrated(card: Card, event_rate: float) -> Card:
    """With the base that gives this mean probability on the training rows."""
    event_rate = share("the event rate", event_rate)
    scale = Points.of(card.options)
    groups = card.training
    shift = round(scale.shift_for(event_rate, groups.scores, groups.weights))
    chances = scale.predictions(groups.scores + shift)
    others = groups.weights - groups.actual
    training = replace(
        groups,
        scores=groups.scores + shift,
        predicted=groups.weights * chances,
        squared_errors=groups.actual * (1 - chances) ** 2 + others * chances**2,
        absolute_errors=groups.actual * (1 - chances) + others * chances,
    )
    options = {**card.options, "event_rate": event_rate}
    return replace(card, base=card.base + shift, options=options, training=training)
