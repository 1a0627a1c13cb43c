"""Single values whose rate is clearly their own, such as a code of -9 for "not asked".

A minimum size or a trend would merge such a value with its neighbours, so it gets a special bin.
A label needs none, since it has no neighbours. It is only freed from the minimum size.
"""

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.solver.targets import Rates, Target, residual_squares

_FEWEST_ROWS = 10
# The log-likelihood that a value must earn, beyond the log of the number of values that are tried.
_NATS = 7.0
# In log-odds, in the log of a rate, or in deviations of an amount. Any difference is significant
# in rows enough.
_LEAST_JUMP = 0.7
_MOST_CODES = 3
_HEAP = 3
_NEARBY = 5


def find_heaps(values: Floats, sums: Floats, target: Target, least_rows: float) -> Floats:
    """Return the values that hold far more rows than their neighbours, and deserve a bin.

    The sums are those of each distinct value. `least_rows` is the minimum size of an interval.
    """
    weights = target.weight(sums)
    (tried,) = np.nonzero(weights >= _FEWEST_ROWS)
    if len(values) < 3 or not len(tried):
        return values[:0]
    upward = _Side(sums, target)
    downward = _Side(sums[::-1], target)
    last = len(values) - 1
    inner = tried[(tried > 0) & (tried < last)]
    inner = inner[(weights[inner] < least_rows) | _stand_out(weights, inner)]
    # An inner value must differ from the rows on both its sides, in the same direction.
    above = upward.window(inner, inner + 1)
    below = downward.window(last - inner, last - inner + 1)
    jumps = upward.jumps(inner, above, _NATS / 2) * upward.jumps(inner, below, _NATS / 2)
    jumps *= upward.jumps(inner, above + below, _NATS + np.log(len(tried))) != 0
    lowest = np.arange(upward.count_codes(values, least_rows))
    highest = last - np.arange(downward.count_codes(-values[::-1], least_rows))
    places = np.unique(np.concatenate([lowest, inner[jumps > 0], highest]))
    return values[places] if len(places) < last else values[:0]


def find_outliers(sums: Floats, target: Target, least_rows: float) -> Ints:
    """Return the places of small labels, or of a flag's values, that have an extreme rate."""
    weights = target.weight(sums)
    (tried,) = np.nonzero(weights >= _FEWEST_ROWS)
    if len(tried) < 2:
        return tried[:0]
    outliers = []
    by_rate = tried[np.argsort(target.means(sums[tried]), kind="stable")]
    for order in (by_rate, by_rate[::-1]):
        places = np.arange(min(_MOST_CODES, len(order) - 1))
        side = _Side(sums[order], target)
        jumps = side.jumps(places, side.window(places, places + 1), _NATS + np.log(len(tried)))
        outliers += [order[at] for at in places if jumps[at] and weights[order[at]] < least_rows]
    return np.array(outliers, dtype=np.int64)


def _stand_out(weights: Floats, places: Ints) -> Flags:
    """Return whether far more rows have these values than the values near them."""
    if not len(places) or len(weights) <= 2 * _NEARBY:
        return np.zeros(len(places), dtype=bool)
    padded = np.pad(weights, _NEARBY, constant_values=np.nan)
    around = np.delete(np.arange(2 * _NEARBY + 1), _NEARBY)
    usual = np.nanmedian(padded[places[:, None] + around], axis=1)
    return np.asarray(weights[places] >= _HEAP * usual)


class _Side:
    """Compares values with the rows that follow them, in ascending or in descending order."""

    def __init__(self, sums: Floats, target: Target) -> None:
        self._sums = sums
        self._target = target
        self._running = np.concatenate([np.zeros_like(sums[:1]), sums.cumsum(axis=0)])
        self._running_rows = target.weight(self._running)

    def jumps(self, places: Ints, others: Floats, nats: float = _NATS) -> Floats:
        """Return how far each value's rate lies from that of the other rows, or 0 if in doubt."""
        value_sums = self._sums[places]
        jumps = self._level(value_sums) - self._level(others)
        is_clear = (self._gains(value_sums, others) > nats) & (np.abs(jumps) > _LEAST_JUMP)
        return np.where(is_clear, jumps, 0)

    def count_codes(self, values: Floats, least_rows: float) -> int:
        """Return how many of the first values are apart from the rest, and not its steep end."""
        gaps = np.diff(values[: _MOST_CODES + _NEARBY + 1])
        for count in range(min(_MOST_CODES, len(values) - 2), 0, -1):
            places = np.arange(count)
            starts = np.full(count, count)
            near = self.window(places, starts)
            rows = self._target.weight(self._sums[places])
            jumps = self.jumps(places, near)
            if rows.min() < _FEWEST_ROWS or not jumps.all():
                continue
            far = self.window(places, self._ends(places, starts))
            has_slope = self._target.weight(far) > 0
            slopes = np.where(has_slope, self._level(near) - self._level(far), 0)
            is_small = rows.min() < least_rows
            if gaps[count - 1] >= _HEAP * gaps[count : count + _NEARBY].max():
                # One that is large enough for an interval needs more only against the trend.
                turns = (jumps * slopes < 0) & (self._gains(near, far) > _NATS / 2)
                if is_small or turns.any() or np.ptp(np.sign(jumps)):
                    return count
            elif count == 1 and is_small and jumps[0] * (jumps[0] - 2 * slopes[0]) > 0:
                return count
        return 0

    def _gains(self, one: Floats, other: Floats) -> Floats:
        """Return the log-likelihood that is gained by keeping the two apart."""
        apart = self._target.nats(np.stack([one, other], axis=1))
        return np.asarray(self._target.nats((one + other)[:, None]) - apart)

    def window(self, places: Ints, starts: Ints) -> Floats:
        """Return for each value the sums of enough rows from its start on to compare it with."""
        return np.asarray(self._running[self._ends(places, starts)] - self._running[starts])

    def _ends(self, places: Ints, starts: Ints) -> Ints:
        rows = self._target.weight(self._sums[places])
        total = self._running_rows[-1]
        wanted = np.minimum(6 * rows, np.maximum(total / 10, _FEWEST_ROWS))
        ends = self._running_rows.searchsorted(self._running_rows[starts] + wanted)
        return np.asarray(np.minimum(ends, len(self._sums)))

    def _level(self, sums: Floats) -> Floats:
        events, rows = self._target.rate(sums)
        if not self._target.is_numeric:
            return np.asarray(np.log((events + 0.5) / (np.maximum(rows - events, 0) + 0.5)))
        if isinstance(self._target, Rates):
            # One average row is added, so that a rate of 0 has a logarithm.
            usual, exposure = self._target.rate(self._running[-1] / self._running_rows[-1])
            return np.asarray(np.log(np.maximum((events + usual) / (rows + exposure), 1e-300)))
        deviation = np.sqrt(residual_squares(self._running[-1]) / self._running_rows[-1])
        return np.asarray(events / np.maximum(rows * deviation, 1e-300))
