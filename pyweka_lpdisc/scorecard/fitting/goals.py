"""The target as the fit takes it: its likelihood, and how the fit's effects become points.

A score is the sum of a row's effects: its log-odds, its standardized amount, or the log of its
rate over the mean rate. A loss is a negative log-likelihood under a noise of 1, less a constant.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from scipy.special import expit, kl_div

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.checks import MAX_POINTS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.scorecard.scales import Factors, Points, Scale

_LEAST_NOISE = 1e-6
_LEAST_VARIANCE = 1e-9
_FACTOR_DIGITS = 4
_BASE_RATE_DIGITS = 6
# A trial step may go far beyond any real rate, and must not overflow.
_HIGHEST_LOG_RATE = 100
# Two steep factors that cancel in training would give an absurd rate to a row in which they do
# not. So a tariff is fitted as if so many rows, up to this share, had independent attributes.
_STRAY_ROWS = 100
_MOST_STRAY_SHARE = 0.05
# Rows that are sums of others count as if one in so many of those had an event.
_ROWS_PER_EVENT = 10


class Goal(ABC):
    is_quadratic: ClassVar[bool] = False
    """Whether the loss is a parabola, whose curvature never changes."""
    stray_share: float = 0.0
    """The share of rows that are expected to combine the attributes' values in new ways."""
    scale: Scale
    y: Floats
    weights: Floats
    """They add up to the number of rows."""

    @abstractmethod
    def intercept(self, offsets: Floats) -> float:
        """Return the best intercept to add to these scores, without any other effect."""

    @abstractmethod
    def loss(self, scores: Floats) -> float: ...

    @abstractmethod
    def slopes(self, scores: Floats) -> tuple[Floats, Floats]:
        """Return for each row how fast the loss falls as its score rises, and its curvature."""

    def noise(self, scores: Floats, rows_left: float) -> float:
        """Return what divides the loss.

        `rows_left` are the rows, less the parameters that were fitted.
        """
        return 1.0

    def worth_in_rows(self, curvatures: Floats) -> float:
        """Return the size of the table, by which a bin is priced.

        `curvatures` are those of the fit.
        """
        return float(self.weights.sum())

    def gain(self, null_scores: Floats, scores: Floats, noise: float) -> float:
        """Return the log-likelihood that the scores earn over those without effects."""
        return (self.loss(null_scores) - self.loss(scores)) / noise

    def chances(self, scores: Floats) -> Floats:
        """Return each row's chance of an event.

        Counts are the limit of many trials with a chance of 0.
        """
        return np.zeros(len(scores))

    @abstractmethod
    def points(self, effects: Floats, rows: Floats) -> Floats:
        """Return one attribute's rounded points by cell, centred over the `rows` of each."""

    @abstractmethod
    def effects(self, points: Floats) -> Floats: ...

    @abstractmethod
    def require_possible(self, points: Floats) -> None:
        """Refuse points that were set by hand, if this kind of card cannot have them."""

    @abstractmethod
    def base(self, totals: Floats) -> float:
        """Return the base with which the mean prediction is the mean target.

        `totals` have a neutral base.
        """


class EventGoal(Goal):
    scale: Points

    def __init__(self, is_event: Flags, weights: Floats, scale: Points) -> None:
        self.scale = scale
        self.y = is_event.astype(np.float64)
        self.weights = weights
        self._event_rate = float(weights @ self.y / weights.sum())

    def intercept(self, offsets: Floats) -> float:
        shift = self.scale.shift_for(self._event_rate, -offsets / self.scale.slope, self.weights)
        return (self.scale.even - shift) * self.scale.slope

    def loss(self, scores: Floats) -> float:
        return float(self.weights @ (np.logaddexp(0, scores) - self.y * scores))

    def slopes(self, scores: Floats) -> tuple[Floats, Floats]:
        chances = self.chances(scores)
        variances = np.maximum(chances * (1 - chances), _LEAST_VARIANCE)
        return self.weights * (self.y - chances), self.weights * variances

    def chances(self, scores: Floats) -> Floats:
        return np.asarray(expit(scores))

    def points(self, effects: Floats, rows: Floats) -> Floats:
        # More points mean less risk.
        return _centred(-effects / self.scale.slope, rows).round() + 0.0

    def effects(self, points: Floats) -> Floats:
        return -points * self.scale.slope

    def require_possible(self, points: Floats) -> None:
        if (points % 1).any() or np.abs(points).max() > MAX_POINTS:
            raise InputError(
                f"its fixed_points must be whole numbers from {-MAX_POINTS:,} to {MAX_POINTS:,}"
            )

    def base(self, totals: Floats) -> float:
        return float(round(self.scale.shift_for(self._event_rate, totals, self.weights)))


class AmountGoal(Goal):
    is_quadratic = True

    def __init__(self, amounts: Floats, weights: Floats, mean: float) -> None:
        self.scale = Scale()
        self.weights = weights
        self._amounts = amounts
        if np.ptp(amounts):
            self._spread = math.sqrt(np.average((amounts - mean) ** 2, weights=weights))
            self.y = (amounts - mean) / self._spread
        else:
            self._spread = 1.0
            self.y = np.zeros(len(amounts))
        # An amount is kept to a billionth of the target's spread or so.
        self._digits = 9 - math.ceil(math.log10(self._spread))

    def intercept(self, offsets: Floats) -> float:
        return -float(np.average(offsets, weights=self.weights))

    def loss(self, scores: Floats) -> float:
        return float(self.weights @ (self.y - scores) ** 2 / 2)

    def slopes(self, scores: Floats) -> tuple[Floats, Floats]:
        return self.weights * (self.y - scores), self.weights.copy()

    def noise(self, scores: Floats, rows_left: float) -> float:
        return max(2 * self.loss(scores) / rows_left, _LEAST_NOISE)

    def gain(self, null_scores: Floats, scores: Floats, noise: float) -> float:
        """Return the gain in log-likelihood, in which each of the two fits has its own variance."""
        n_rows = float(self.weights.sum())
        null_noise = self.noise(null_scores, n_rows)
        narrowing = n_rows * math.log(null_noise / noise) / 2
        return self.loss(null_scores) / null_noise - self.loss(scores) / noise + narrowing

    def points(self, effects: Floats, rows: Floats) -> Floats:
        return _centred(effects * self._spread, rows).round(self._digits) + 0.0

    def effects(self, points: Floats) -> Floats:
        return points / self._spread

    def require_possible(self, points: Floats) -> None:
        if np.abs(points).max() > MAX_POINTS * self._spread:
            raise InputError(
                f"its fixed_points may be at most {MAX_POINTS:,} standard deviations of the target"
            )

    def base(self, totals: Floats) -> float:
        return round(float(np.average(self._amounts - totals, weights=self.weights)), self._digits)


class RateGoal(Goal):
    """The loss of a tariff.

    Rates and exposure are divided by their means, so that their units do not matter.
    """

    def __init__(self, rates: Floats, exposure: Floats, mean: float, rows: Floats) -> None:
        """Keep the rates and their exposure. `rows` says how many rows each one stands for."""
        if not mean:
            raise InputError("the target is zero in every row, so there is no rate to fit")
        self.scale = Factors()
        self.y = rates / mean
        self.weights = exposure * (rows.sum() / exposure.sum())
        self.stray_share = min(_STRAY_ROWS / rows.sum(), _MOST_STRAY_SHARE)
        self._rows = rows
        self._mean = mean
        self._has_exposure = not np.array_equal(exposure, rows)

    def worth_in_rows(self, curvatures: Floats) -> float:
        """Return the size of the table, by which a bin is priced.

        With exposure a row may be the sum of many, which only its events can show.
        """
        rows = float(self._rows.sum())
        if not self._has_exposure:
            return rows
        return max(rows, _ROWS_PER_EVENT * float(curvatures.sum()))

    def intercept(self, offsets: Floats) -> float:
        return -math.log(np.average(self._rates(offsets), weights=self.weights))

    def loss(self, scores: Floats) -> float:
        return float(self.weights @ kl_div(self.y, self._rates(scores)))

    def slopes(self, scores: Floats) -> tuple[Floats, Floats]:
        rates = self._rates(scores)
        return self.weights * (self.y - rates), self.weights * np.maximum(rates, _LEAST_VARIANCE)

    def noise(self, scores: Floats, rows_left: float) -> float:
        """Return the variance of the counts over their mean. A tiny exposure does not upset it."""
        rates = self._rates(scores)
        squares = ((self.weights * (self.y - rates)) ** 2 / self._rows).sum()
        dispersion = squares / (self.weights @ rates) * (self._rows.sum() / rows_left)
        return max(float(dispersion), _LEAST_NOISE)

    def points(self, effects: Floats, rows: Floats) -> Floats:
        factors = np.exp(_centred(effects, rows))
        return np.array([_significant(factor, _FACTOR_DIGITS) for factor in factors])

    def effects(self, points: Floats) -> Floats:
        return np.log(points)

    def require_possible(self, points: Floats) -> None:
        if points.min() < 1 / MAX_POINTS or points.max() > MAX_POINTS:
            raise InputError(
                f"its fixed_points are the factors of a tariff, and so must be from "
                f"{1 / MAX_POINTS:f} to {MAX_POINTS:,}; for amounts, use objective='squared_error'"
            )

    def base(self, totals: Floats) -> float:
        mean_total = float(np.average(totals, weights=self.weights))
        return _significant(self._mean / mean_total, _BASE_RATE_DIGITS)

    def _rates(self, scores: Floats) -> Floats:
        return np.asarray(np.exp(np.minimum(scores, _HIGHEST_LOG_RATE)))


def _centred(values: Floats, rows: Floats) -> Floats:
    return np.asarray(values - rows @ values / rows.sum())


def _significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
