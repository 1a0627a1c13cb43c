"""Choose the combination of sizes. docs/method.md gives the steps."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.binning.joint.ballots import Ballot, binned_ballot, nominal_ballot
from pyweka_lpdisc.binning.joint.folds import N_FOLDS, Folds, in_fixed_order
from pyweka_lpdisc.binning.solving import TableOptima, solve_table
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.measures import entropy_cost
from pyweka_lpdisc.partition.optima import Optima, first_lowest
from pyweka_lpdisc.progress import Advance, progress_bar

_PASSES = 3
_PRICE_OF_AN_INTERVAL = 0.1
_TIE = 1e-9
_CELLS_AT_ONCE = 200_000


def joint_sizes(
    data: Dataset, settings: Settings, constraints: Mapping[str, Constraints]
) -> tuple[TableOptima, dict[str, int]]:
    """Each attribute's optima on all the rows, and the size to take."""
    rows = in_fixed_order(data)
    with progress_bar("Choosing the sizes", (N_FOLDS + 2) * len(constraints)) as show:
        own = _with_minimum(constraints, float(rows.row_weights.sum()))
        solved = solve_table(data, settings, own, show=show)
        optima, classes = solved.optima, solved.target.present
        options = {
            name: best.sizes
            if constraints[name].size == "joint"
            else [best.size_by(constraints[name].size)]
            for name, best in optima.items()
        }
        places = {
            name: _start(optima[name], len(classes)) if len(sizes) > 1 else 0
            for name, sizes in options.items()
        }
        if len(classes) > 1:
            _Election(rows, solved, constraints, options, show).improve(places, show)
    return solved, {name: sizes[places[name]] for name, sizes in options.items()}


def _with_minimum(
    constraints: Mapping[str, Constraints], weight: float, share_of_rows: float | None = None
) -> dict[str, Constraints]:
    """Only the user's own minimum size, on all the rows, is an error if it cannot be met."""

    @cache
    def changed(own: Constraints) -> Constraints:
        least = own.min_size
        if least is None and own.size == "joint":
            least = math.floor(math.sqrt(weight) + _TIE)
        elif not least or share_of_rows is None:
            return own
        elif least >= 1:
            least = max(1, least * share_of_rows)
        return replace(own, min_size=least, lenient=True, rough=share_of_rows is not None)

    return {name: changed(own) for name, own in constraints.items()}


def _start(optima: Optima, n_classes: int) -> int:
    sizes = np.array(optima.sizes)
    costs = entropy_cost(optima.tables[sizes - 1]).sum(axis=1)
    return int(first_lowest(costs + sizes * (n_classes - 1), _TIE))


class _Election:
    """Every attribute's votes on the held-out rows of all the folds."""

    def __init__(
        self,
        rows: Dataset,
        whole: TableOptima,
        constraints: Mapping[str, Constraints],
        options: Mapping[str, list[int]],
        show: Advance,
    ) -> None:
        folds, optima, priors = Folds.of(rows, np.array(whole.target.present)), [], []
        for fold in range(N_FOLDS):
            train = folds.training_rows(fold)
            weight = float(train.row_weights.sum())
            own = _with_minimum(constraints, weight, weight / rows.row_weights.sum())
            optima.append(solve_table(train, whole.settings, own, whole.target, show).optima)
            totals = np.bincount(train.classes, train.weights, whole.target.width)
            priors.append(np.log(totals[folds.classes] + 1))
        self._ballots: dict[str, Ballot] = {}
        for name in constraints:
            solved = [each.pop(name) for each in optima]
            self._ballots[name] = binned_ballot(name, solved, options[name], folds)
        for each in rows.header.features:
            if each.kind == "nominal" and each.name not in constraints:
                self._ballots[each.name] = nominal_ballot(each, folds)
        self._priors = np.transpose(priors)[:, folds.fold_of_row]
        self._truth = (folds.held_out.classes == folds.classes[:, None]).astype(np.float64)
        self._weights, self._options = folds.held_out.row_weights, options

    def improve(self, places: dict[str, int], show: Advance) -> None:
        """`places` are indices into each attribute's sizes."""
        scores = self._priors + sum(
            self._votes(name, places.get(name, 0)) for name in self._ballots
        )
        prices = {
            name: _PRICE_OF_AN_INTERVAL * np.array(sizes)
            for name, sizes in self._options.items()
            if len(sizes) > 1
        }
        unmoved = 0
        for name in [*prices] * _PASSES:
            others = scores - self._votes(name, places[name])
            best = first_lowest(self._brier_scores(name, others) + prices[name], _TIE)
            unmoved += 1
            if best != places[name]:
                places[name], scores, unmoved = best, others + self._votes(name, best), 1
            show(1 / _PASSES)
            if unmoved == len(prices):
                return

    def _votes(self, name: str, place: int) -> Floats:
        return np.log(self._ballots[name].of_sizes(slice(place, place + 1))[:, 0])

    def _brier_scores(self, name: str, others: Floats) -> Floats:
        """For each size of this attribute, with the votes of the others held."""
        odds, scores = np.exp(others - others.max(axis=0))[:, None], []
        step = max(1, _CELLS_AT_ONCE // odds.size)
        for first in range(0, len(self._options[name]), step):
            errors = self._ballots[name].of_sizes(slice(first, first + step))
            errors *= odds
            errors /= errors.sum(axis=0)
            errors -= self._truth[:, None]
            scores.append((np.square(errors, out=errors) @ self._weights).sum(axis=0))
        return np.concatenate(scores)
