"""A short card: the few attributes that together come closest to the fit of all of them."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.fitting.goals import Goal
from pyweka_lpdisc.scorecard.fitting.joint import JointFit, Rules
from pyweka_lpdisc.scorecard.fitting.outcomes import NO_ROOM, Steps, kept_steps
from pyweka_lpdisc.table.dataset import Dataset

# It lets two attributes be exact copies.
_RIDGE = 1e-6
# Gains that differ by less than this share of the largest are equal but for rounding.
_TIE = 1e-9


def fit_steps(
    data: Dataset, cells: Mapping[str, Cells], goal: Goal, rules: Rules
) -> dict[str, Steps]:
    """Fit all attributes. If too many are kept, choose among those, and fit the chosen alone."""
    fit = JointFit(data, cells, goal, rules)
    steps = fit.steps()
    kept = kept_steps(steps)
    if rules.max_attributes is None or len(kept) <= rules.max_attributes:
        return steps

    effects = {name: goal.effects(stepped.points[stepped.bins]) for name, stepped in kept.items()}
    search = _search_in(fit, effects, rules.offsets)
    steps |= {name: replace(stepped, left_out_because=NO_ROOM) for name, stepped in kept.items()}
    candidates = list(kept)
    while True:
        chosen = search.best(candidates, rules.required, rules.max_attributes)
        short = JointFit(data, {name: cells[name] for name in chosen}, goal, rules).steps()
        failed = {name: stepped for name, stepped in short.items() if stepped.left_out_because}
        if not failed or len(chosen) == len(candidates):
            return steps | short
        # Those that were dropped in the short fit give their places to others.
        steps |= failed
        candidates = [name for name in candidates if name not in failed]


class SubsetSearch:
    """A search for the standardized attributes on which a score regresses best."""

    def __init__(self, names: list[str], correlations: Floats, covariances: Floats) -> None:
        self._place = {name: place for place, name in enumerate(names)}
        self._correlations = correlations + _RIDGE * np.eye(len(names))
        self._covariances = covariances

    def best(self, candidates: list[str], required: Collection[str], size: int) -> list[str]:
        """Add the best one at a time, and then exchange one for another while that helps."""
        chosen = [name for name in candidates if name in required]
        while len(chosen) < min(size, len(candidates)):
            gains = self._gains(chosen, candidates)
            chosen.append(_first_best(gains))
        has_improved = True
        while has_improved:
            has_improved = False
            for name in [name for name in chosen if name not in required]:
                others = [other for other in chosen if other != name]
                gains = self._gains(others, candidates)
                rival = _first_best(gains)
                if gains[rival] > gains[name] * (1 + _TIE) + _TIE:
                    chosen = [*others, rival]
                    has_improved = True
        return [name for name in candidates if name in chosen]

    def _gains(self, chosen: list[str], candidates: list[str]) -> dict[str, float]:
        """Return the variance of the score that each candidate explains beyond the chosen."""
        places = [self._place[name] for name in chosen]
        with_chosen = self._correlations[places]
        coefficients = np.linalg.solve(with_chosen[:, places], with_chosen)
        covariances = self._covariances - self._covariances[places] @ coefficients
        variances = self._correlations.diagonal() - (with_chosen * coefficients).sum(axis=0)
        gains = covariances**2 / np.maximum(variances, _RIDGE)
        return {name: gains[self._place[name]] for name in candidates if name not in chosen}


def _first_best(gains: dict[str, float]) -> str:
    enough = max(gains.values()) * (1 - _TIE)
    return next(name for name, gain in gains.items() if gain >= enough)


def _search_in(
    fit: JointFit, effects: Mapping[str, Floats], offsets: Floats | float
) -> SubsetSearch:
    """Return the search for the attributes that best stand in for the fit.

    Weighted by curvature, a score's squared error is the log-likelihood that it loses.
    """
    weights = fit.smooth.curvatures
    weighted_scores = (fit.smooth.scores - offsets) * weights / weights.sum()
    standardized = {
        name: fit.numbers.standardized(name, values, weights) for name, values in effects.items()
    }
    covariances = [
        values @ fit.numbers.sums(name, weighted_scores) for name, values in standardized.items()
    ]
    correlations = fit.numbers.correlations(standardized, weights)
    return SubsetSearch(list(effects), correlations, np.array(covariances))
