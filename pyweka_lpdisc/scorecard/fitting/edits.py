"""The bins and the points that the user has set, as edits to the card that the data would give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.fitting.goals import Goal
from pyweka_lpdisc.scorecard.fitting.joint import Rules
from pyweka_lpdisc.scorecard.fitting.outcomes import Steps, kept_steps
from pyweka_lpdisc.scorecard.fitting.reversals import CellRates, has_reversal
from pyweka_lpdisc.scorecard.fitting.selection import fit_steps
from pyweka_lpdisc.scorecard.fitting.steps import keeps_trend
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.text import listing


def edited_steps(
    data: Dataset,
    free: dict[str, Cells],
    fixed: dict[str, Cells],
    fixed_points: Mapping[str, Sequence[float]],
    goal: Goal,
    rules: Rules,
) -> dict[str, Steps]:
    """Return each attribute's steps under the user's own bins and points.

    The other attributes keep their bins. So bins and points given as found change nothing.
    """
    forced = [name for name, cells in free.items() if cells.is_stated]
    required = list(dict.fromkeys([*fixed, *forced]))
    _require_within_limits(free, fixed, required, rules)
    by_hand = _by_hand(data, fixed, fixed_points, goal, rules)

    steps = fit_steps(data, free, goal, replace(rules, required=forced))
    kept = kept_steps(steps)
    edits = {
        name: cells for name, cells in fixed.items() if not _has_bins(kept.get(name), cells.binning)
    }
    if not edits and all(
        np.array_equal(by_hand[name].points, kept[name].points) for name in by_hand
    ):
        return steps

    cells = {name: fine for name, fine in (free | edits).items() if name not in by_hand}
    if rules.max_attributes:
        # The choice of attributes stands, except that an edited one may take another's place.
        cells = {name: fine for name, fine in cells.items() if name in kept or name in edits}
        rules = replace(rules, max_attributes=rules.max_attributes - len(by_hand))
    held = {name: stepped for name, stepped in kept.items() if name not in edits}
    rules = replace(rules, required=required, held=held, offsets=_offsets(data, by_hand, goal))
    return steps | fit_steps(data, cells, goal, rules) | by_hand


def _has_bins(steps: Steps | None, stated: Binning) -> bool:
    if steps is None:
        return False
    binning = steps.binning
    has_same_pool = set(binning.pooled) == set(stated.pooled)
    return binning.cuts == stated.cuts and binning.groups == stated.groups and has_same_pool


def _require_within_limits(
    free: dict[str, Cells], fixed: dict[str, Cells], required: list[str], rules: Rules
) -> None:
    if rules.max_attributes and len(required) > rules.max_attributes:
        options = "fixed_bins" if len(fixed) == len(required) else "fixed_bins and forced_cuts"
        raise InputError(
            f"max_attributes is {rules.max_attributes}, but {options} put {len(required)} on the "
            f"card ({listing(required)}); raise it, or name fewer"
        )
    sizes = [("fixed_bins", name, cells.n_ordinary) for name, cells in fixed.items()]
    sizes += [
        ("forced_cuts", name, len(cells.constraints.forced) + 1) for name, cells in free.items()
    ]
    for option, name, size in sizes:
        if rules.max_bins and size > rules.max_bins:
            raise InputError(
                f"max_bins is {rules.max_bins}, but {option} give {name!r} {size} bins; raise it, "
                "or give fewer"
            )


def _by_hand(
    data: Dataset,
    fixed: dict[str, Cells],
    fixed_points: Mapping[str, Sequence[float]],
    goal: Goal,
    rules: Rules,
) -> dict[str, Steps]:
    steps = {}
    for name, numbers in fixed_points.items():
        if name not in fixed:
            raise InputError(
                f"fixed_points names {name!r}, which is not in fixed_bins; give its bins there, so "
                "that it is clear what the points are for"
            )
        points = np.array(numbers, dtype=np.float64) + 0.0
        with about(f"attribute {name!r}"):
            _require_suitable(points, fixed[name], goal)
            if not rules.allow_reversals:
                _require_no_reversal(points, fixed[name].binning, data, goal)
        steps[name] = Steps(fixed[name].binning, points, np.arange(len(points)))
    return steps


def _require_suitable(points: Floats, cells: Cells, goal: Goal) -> None:
    labels = cells.binning.labels
    if len(points) != len(labels):
        raise InputError(
            f"it needs {len(labels)} fixed_points and has {len(points)}; give one for each of its "
            f"rows in the table: {listing(labels)}"
        )
    goal.require_possible(points)
    trend = cells.constraints.trend
    has_trend = trend not in (None, "auto") and cells.levels is not None
    if has_trend and not keeps_trend(goal.effects(points[: cells.n_ordinary]), str(trend)):
        raise InputError(f"its fixed_points break its trend, {trend!r}; change one of the two")


def _require_no_reversal(points: Floats, binning: Binning, data: Dataset, goal: Goal) -> None:
    numbers = binning.numbers(data.columns[binning.attribute.name])
    rates = CellRates.of(numbers, len(points), goal).of_bins(np.arange(len(points)))
    if has_reversal(goal.effects(points), rates):
        raise InputError(
            "its fixed_points run against the rates of its bins, which allow_reversals=False "
            "forbids; change one of the two"
        )


def _offsets(data: Dataset, by_hand: Mapping[str, Steps], goal: Goal) -> Floats:
    offsets = np.zeros(data.n_rows)
    for name, steps in by_hand.items():
        offsets += goal.effects(steps.points)[steps.binning.numbers(data.columns[name])]
    return offsets
