"""Choose the combination of sizes. docs/method.md gives the steps."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.measures import entropy_cost
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.counting import counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.joint.ballots import Ballot, binned_ballot, nominal_ballot
from pyweka_lpdisc.table.joint.folds import N_FOLDS, Folds, in_fixed_order
from pyweka_lpdisc.table.settings import Plan
from pyweka_lpdisc.table.solving import Task

_PASSES = 3
_PRICE_OF_AN_INTERVAL = 0.1
_TIE = 1e-9
_CELLS_AT_ONCE = 200_000


def joint_sizes(data: Dataset, task: Task) -> tuple[dict[str, Optima], dict[str, int]]:
    """Each attribute's optima on all the rows, and the size to take."""
    plans, rows = task.plans, in_fixed_order(data)
    total = float(rows.row_weights.sum())
    classes = task.classes
    with progress_bar("Choosing the sizes", (N_FOLDS + 2) * len(plans)) as show:
        own = _plans_for(plans, total)
        optima = replace(task, plans=own).solve(counter(data), show)
        options = {
            name: best.sizes
            if plans[name].rule == "joint"
            else [choose_size(best, plans[name].rule)]
            for name, best in optima.items()
        }
        places = {
            name: _start(optima[name], len(classes)) if len(sizes) > 1 else 0
            for name, sizes in options.items()
        }
        if len(classes) > 1:
            _Election(rows, task, options, show).improve(places, show)
    return optima, {name: sizes[places[name]] for name, sizes in options.items()}


def _plans_for(
    plans: Mapping[str, Plan], weight: float, share_of_rows: float | None = None
) -> dict[str, Plan]:
    changed = {plan: _plan_for(plan, weight, share_of_rows) for plan in set(plans.values())}
    return {name: changed[plan] for name, plan in plans.items()}


def _plan_for(plan: Plan, weight: float, share_of_rows: float | None) -> Plan:
    """Only the user's own minimum size, on all the rows, is an error if it cannot be met."""
    least = plan.constraints.min_size
    if least is None and plan.rule == "joint":
        least = math.floor(math.sqrt(weight) + _TIE)
    elif not least or share_of_rows is None:
        return plan
    elif least >= 1:
        least = max(1, least * share_of_rows)
    return replace(
        plan,
        constraints=replace(
            plan.constraints, min_size=least, lenient=True, rough=share_of_rows is not None
        ),
    )


def _start(optima: Optima, n_classes: int) -> int:
    costs = entropy_cost(optima.tables).sum(axis=1)
    return _first_lowest(costs + np.multiply(optima.sizes, n_classes - 1))


def _first_lowest(losses: Floats) -> int:
    lowest = min(losses.tolist())
    return int((losses <= lowest + _TIE * max(1, lowest)).argmax())


class _Election:
    """Every attribute's votes on the held-out rows of all the folds."""

    def __init__(
        self, rows: Dataset, task: Task, options: Mapping[str, list[int]], show: Advance
    ) -> None:
        plans, folds = task.plans, Folds.of(rows, np.array(task.classes))
        optima, priors = [], []
        for fold in range(N_FOLDS):
            counts = counter(train := folds.training_rows(fold))
            weight = float(train.row_weights.sum())
            own = _plans_for(plans, weight, weight / rows.row_weights.sum())
            optima.append(replace(task, plans=own).solve(counts, show))
            priors.append(np.log(counts.class_weights[folds.classes] + 1))
        self._ballots: dict[str, Ballot] = {}
        missing_bin = bool(task.settings.missing_bin)
        for name, plan in plans.items():
            solved = [each.pop(name) for each in optima]
            self._ballots[name] = binned_ballot(
                name, solved, options[name], plan, missing_bin, folds
            )
        for each in rows.header.features:
            if each.kind == "nominal" and each.name not in plans:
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
            best = _first_lowest(self._brier_scores(name, others) + prices[name])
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
