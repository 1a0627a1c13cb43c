"""Measures of predictions, and the corrected resampled t-test, as Weka defines them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtr

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.comparison.ties import tied_differences
from pyweka_lpdisc.options import CLASS_METRICS, NUMBER_METRICS, SIZE_METRICS


@dataclass(frozen=True)
class Predictions:
    classes: Ints
    """The actual ones. A row without a class, -1, counts in no measure."""
    row_weights: Floats
    distributions: Floats
    """For each row, a probability per label of the header's class."""
    scores: Floats | None = None
    """Of a learner without probabilities, what ranks the rows. The above then mark its choice."""
    choices: Ints | None = None
    """The predicted classes, if they need not be the likeliest."""
    costs: Floats | None = None
    """By true and predicted class."""

    @classmethod
    def pooled(cls, parts: Sequence["Predictions"]) -> Self:
        scores = [part.scores for part in parts if part.scores is not None]
        choices = [part.choices for part in parts if part.choices is not None]
        return cls(
            np.concatenate([part.classes for part in parts]),
            np.concatenate([part.row_weights for part in parts]),
            np.concatenate([part.distributions for part in parts]),
            np.concatenate(scores) if len(scores) == len(parts) else None,
            np.concatenate(choices) if len(choices) == len(parts) else None,
            parts[0].costs,
        )

    @property
    def weights(self) -> Floats:
        return np.where(self.classes >= 0, self.row_weights, 0)

    @property
    def is_numeric(self) -> bool:
        """Whether the target is a number.

        Then `classes` are numbers or NaN, and `distributions` is a column of predictions.
        """
        return self.classes.dtype.kind == "f"

    @property
    def predicted(self) -> Ints:
        """Each row's predicted class, or -1 where the classifier declined to classify."""
        if self.choices is not None:
            return self.choices
        return np.where(self.distributions.max(axis=1) > 0, self.distributions.argmax(axis=1), -1)

    @property
    def metric_names(self) -> tuple[str, ...]:
        return metric_names(self.is_numeric, has_costs=self.costs is not None)

    @cached_property
    def confusion(self) -> Floats:
        """Weight by actual class (rows) and predicted class, with a last column for neither."""
        width = self.distributions.shape[1]
        matrix = np.zeros((width, width + 1))
        np.add.at(matrix, (self.classes, self.predicted), self.weights)
        return matrix


def accuracy(matrix: Floats) -> float:
    if matrix.any():
        return float(np.trace(matrix) / matrix.sum())
    return np.nan


def kappa(matrix: Floats) -> float:
    classified = matrix[:, :-1]
    if not classified.any():
        return np.nan
    chance = float(classified.sum(axis=0) @ classified.sum(axis=1) / classified.sum() ** 2)
    if chance < 1:
        return (accuracy(classified) - chance) / (1 - chance)
    return 1.0


def _f_measure(predictions: Predictions) -> float:
    """Return the F-measure, weighted by class.

    As in Weka, it is undefined if a class that occurs is never predicted.
    """
    matrix = predictions.confusion[:, :-1]
    actual = matrix.sum(axis=1)
    predicted = matrix.sum(axis=0)
    return _by_class(
        predictions,
        lambda s: 2 * matrix[s, s] / (actual[s] + predicted[s]) if predicted[s] else np.nan,
    )


def _auc(predictions: Predictions) -> float:
    if predictions.scores is None:
        scores = predictions.distributions
    else:
        scores = predictions.scores

    def against_the_rest(label: int) -> float:
        _, level = np.unique(scores[:, label], return_inverse=True)
        hits = np.bincount(level, predictions.weights * (predictions.classes == label))
        rest = np.bincount(level, predictions.weights * (predictions.classes != label))
        pairs = hits.sum() * rest.sum()
        if pairs:
            return float(hits @ (np.cumsum(rest) - rest / 2) / pairs)
        return np.nan

    return _by_class(predictions, against_the_rest)


def _by_class(predictions: Predictions, measure: Callable[[int], float]) -> float:
    """Return the mean over the classes that occur, weighted by their size."""
    sizes = predictions.confusion[:, :-1].sum(axis=1)
    total = sum(sizes[label] * measure(label) for label in np.flatnonzero(sizes).tolist())
    return float(total / sizes.sum()) if sizes.any() else np.nan


def _log_loss(predictions: Predictions) -> float:
    """Return the log loss in nats. A probability of zero counts as 2e-16, as in scikit-learn."""
    if predictions.scores is not None:
        return np.nan
    chances = predictions.distributions[np.arange(len(predictions.classes)), predictions.classes]
    losses = -np.log(np.maximum(chances, np.finfo(float).eps))
    if predictions.weights.any():
        return float(np.average(losses, weights=predictions.weights))
    return np.nan


def _mean_cost(predictions: Predictions) -> float:
    """Return the mean cost of a row.

    A row that gets no class costs as much as its dearest error.
    """
    costs = predictions.costs
    if costs is None or not predictions.confusion.any():
        return np.nan
    by_cell = np.column_stack([costs, costs.max(axis=1)])
    return float(np.average(by_cell, weights=predictions.confusion))


def _mean_loss(predictions: Predictions, power: int, from_mean: bool = False) -> float:
    known = ~np.isnan(predictions.classes)
    actual = predictions.classes[known]
    weights = predictions.row_weights[known]
    if not weights.any():
        return np.nan
    if from_mean:
        guess = np.average(actual, weights=weights)
    else:
        guess = predictions.distributions[known, 0]
    return float(np.average(np.abs(actual - guess) ** power, weights=weights))


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Predictions], float]
    sign: int = 1
    """-1 if lower is better."""


METRICS = {
    "accuracy": Metric(lambda predictions: accuracy(predictions.confusion)),
    "kappa": Metric(lambda predictions: kappa(predictions.confusion)),
    "auc": Metric(_auc),
    "f_measure": Metric(_f_measure),
    "log_loss": Metric(_log_loss, sign=-1),
    "cost": Metric(_mean_cost, sign=-1),
    "rmse": Metric(lambda predictions: math.sqrt(_mean_loss(predictions, 2)), sign=-1),
    "mae": Metric(lambda predictions: _mean_loss(predictions, 1), sign=-1),
    "r2": Metric(
        lambda predictions: (
            1 - _mean_loss(predictions, 2) / (_mean_loss(predictions, 2, True) or np.nan)
        )
    ),
}


def sign_of(measure: str) -> int:
    """Return 1 if higher is better, -1 if lower is, and 0 for a figure that is never tested."""
    if measure in SIZE_METRICS:
        return -1
    return METRICS[measure].sign if measure in METRICS else 0


def as_shown(figures: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return the figures as tables show them, with accuracy in percent."""
    return figures * 100 if metric == "accuracy" else figures


def metric_names(is_numeric: bool, has_costs: bool) -> tuple[str, ...]:
    if is_numeric:
        return NUMBER_METRICS
    return (*CLASS_METRICS, "cost") if has_costs else CLASS_METRICS


def corrected_p_value(ours: Floats, theirs: Floats, test_to_train: float) -> float:
    """Return the two-sided p-value of two methods' figures by fold, after Nadeau and Bengio.

    Overlapping training sets widen the variance. It is NaN if the folds all differ by the same
    amount, since they then say nothing about the variance.
    """
    is_known = ~np.isnan(ours - theirs)
    differences = tied_differences(ours[is_known], theirs[is_known])
    if len(differences) < 2:
        return np.nan
    if not np.ptp(differences):
        return np.nan if differences.any() else 1.0
    variance = (1 / len(differences) + test_to_train) * differences.var(ddof=1)
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / math.sqrt(variance)))
