"""The effects of an attribute with too many labels to join the one Newton step of all others.

A row has only one label, so a step for these effects alone needs no table of pairs. The model and
its prior are the same as for a few labels, and the two kinds of step take turns.
"""

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats

# A whole step in log-odds can go far past a label's rate.
_LONGEST_STEP = 1.5


class ManyLabels:
    def __init__(self, cells: NDArray[np.integer], n_cells: int, variance: float) -> None:
        self.effects = np.zeros(n_cells)
        self._cells = cells
        self._variance = variance
        self._information = np.zeros(n_cells)

    def step(self, slopes: Floats, curvatures: Floats, is_numeric: bool) -> Floats:
        """Improve the effects, and return how far each row's score has moved."""
        n_cells = len(self.effects)
        self._information = np.bincount(self._cells, curvatures, n_cells).astype(np.float64)
        gradient = np.bincount(self._cells, slopes, n_cells) - self.effects / self._variance
        change = gradient / (self._information + 1 / self._variance)
        if not is_numeric:
            change = change.clip(-_LONGEST_STEP, _LONGEST_STEP)
        self.effects += change
        return np.asarray(change[self._cells])

    def centre(self) -> float:
        """Take out the mean effect, and return it for the intercept."""
        is_filled = self._information > 0
        mean = float(self.effects[is_filled].mean())
        self.effects[is_filled] -= mean
        return mean

    def learn_variance(self, usual: float) -> None:
        self._variance = float(self.effects @ self.effects + usual) / (self.freedom + 1)

    @property
    def freedom(self) -> float:
        return float((self._information / (self._information + 1 / self._variance)).sum())

    @property
    def price(self) -> float:
        """What the prior and the number of effects take from the evidence."""
        penalty = self.effects @ self.effects / self._variance
        return float(penalty + np.log1p(self._information * self._variance).sum()) / 2
