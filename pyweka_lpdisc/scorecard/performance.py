"""How well a card does on some rows, and the same card for another event rate."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import kl_div

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.chunks import are_relative, with_counts
from pyweka_lpdisc.bins.monitoring import row_counts, stability_index
from pyweka_lpdisc.checks import share
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.evidence.figures import event_figures, side_by_side
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.scales import Points
from pyweka_lpdisc.table.dataset import Dataset

_MOST_AMOUNTS = 200


def score_groups(card: Card, data: Dataset, edges: Floats | None = None) -> ScoreGroups:
    """Return the rows in groups by their score.

    Amounts and rates go into quantiles, or into groups up to `edges`.
    """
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
    predicted = card.scale.predictions(totals)
    rows = row_counts(card.fitted.target, data)
    groups = ScoreGroups.of(totals, scores, predicted, actual, weights, rows)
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
    """Return the numeric target, or 1 for an event and 0 otherwise. NaN where it is not known."""
    target = np.asarray(data.classes, np.float64)
    if card.is_numeric:
        return np.where(card.fitted.target.is_known(target), target, np.nan)
    if not np.isin(target, [-1, *card.fitted.classes]).all():
        raise InputError("a row has a class that the card's training rows did not have")
    return np.where(target < 0, np.nan, target == card.fitted.classes[-1])


def _effective_size(weights: Floats) -> float:
    """Return the number of rows that the weights are worth.

    Whole weights count rows. Others are worth Kish's effective sample size.
    """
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
    against = scale.log_odds(groups.scores)
    loss = groups.weights @ np.logaddexp(0, -against) + groups.actual @ against
    return event_figures(groups) | {"log_loss": loss / groups.weights.sum()}


def samples_of(card: Card, later: Dataset | None) -> dict[str, ScoreGroups]:
    training = replace(card.training, weight_unit=card.fitted.weight_unit)
    if later is None:
        return {"training": training}
    return {"training": training, "later": later_groups(card, later)}


def figures_table(card: Card, samples: dict[str, ScoreGroups]) -> pd.DataFrame:
    rows = {name: evaluate(card, groups) for name, groups in samples.items()}
    return side_by_side(rows, () if card.is_numeric else samples.values())


def recalibrated(card: Card, event_rate: float) -> Card:
    """Return the card with the base that gives this mean probability on the training rows."""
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
