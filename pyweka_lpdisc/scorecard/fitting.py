"""From rows to a card: one smooth fit of all attributes, and then each one's steps in turn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.attribute_options import header_for
from pyweka_lpdisc.bins.bin_tables import trend_of
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import target_of, weighed
from pyweka_lpdisc.bins.discretization import Discretization, unlisted
from pyweka_lpdisc.checks import MAX_CARD_ATTRIBUTES, MAX_CARD_CELLS
from pyweka_lpdisc.errors import InputError, notify, wrong_class
from pyweka_lpdisc.options import ALL_OTHERS, CARD_OPTIONS, OPTIONS, Settings
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.scorecard import smoothing
from pyweka_lpdisc.scorecard.card import Card, about_leak, score_groups
from pyweka_lpdisc.scorecard.cells import Cells, table_cells
from pyweka_lpdisc.scorecard.steps import best_steps, held_steps, steepened
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.weights import WEIGHT_COLUMN
from pyweka_lpdisc.text import listing

_PASSES = 2
# `bin_cost` is the price in a table of this weight. Above it the price grows with the root of the
# rows, so that bins grow slowly. Below it the price falls with the rows, or few could be paid for.
_USUAL_ROWS = 1_300


@dataclass(frozen=True)
class Steps:
    """What one attribute comes to."""

    cells: Cells
    binning: Binning
    points: Floats
    bins: Ints
    """By cell."""

    @property
    def is_kept(self) -> bool:
        return bool(np.ptp(self.points) or self.cells.is_fixed or self.cells.constraints.forced)


@dataclass(frozen=True)
class Goal:
    """The target as the fit takes it, and how effects become points."""

    y: Floats
    factor: float
    digits: int
    bin_cost: float


def require_width(n_attributes: int) -> None:
    if n_attributes > MAX_CARD_ATTRIBUTES:
        raise InputError(
            f"a scorecard takes at most {MAX_CARD_ATTRIBUTES} attributes, and there are "
            f"{n_attributes:,}; choose among them first, such as by their information value"
        )


def fit_card(data: Dataset, options: Mapping[str, Any]) -> Card:
    """`options` are those of `CARD_OPTIONS` that suit the target."""
    require_width(len(data.header.features))
    checked = {
        name: CARD_OPTIONS[name].checked(name, value)
        for name, value in options.items()
        if name not in OPTIONS
    }
    is_numeric = data.header.has_numeric_target
    shared = {
        name: _with_default(name, value) for name, value in options.items() if name in OPTIONS
    }
    settings = Settings(
        "squared_error" if is_numeric else "cami", group_labels=True, missing_bin=True, **shared
    )
    data = under_header(weighed(data, settings), header_for(settings, data.header))
    is_used = data.has_target & (data.row_weights > 0)
    if not is_used.all():
        data = data.take(np.flatnonzero(is_used))
    target, y, spread = _target(data, settings)
    # More points mean less risk. An amount is kept to a billionth of the target's spread or so.
    factor = spread if is_numeric else -checked["pdo"] / math.log(2)
    digits = 9 - math.ceil(math.log10(spread)) if is_numeric else 0
    steps = find_steps(data, settings, target, Goal(y, factor, digits, checked["bin_cost"]))

    header = data.header
    points = {name: stepped.points for name, stepped in steps.items() if stepped.is_kept}
    dropped = {name: "it is a row identifier" for name in header.left_out if name != WEIGHT_COLUMN}
    dropped |= {
        attribute.name: f"it is a {attribute.kind}"
        for attribute in header.features
        if attribute.name not in steps
    }
    dropped |= {
        name: _why_dropped(stepped.cells) for name, stepped in steps.items() if not stepped.is_kept
    }
    fitted = Discretization.of(
        data.with_columns(points), [steps[name].binning for name in points], settings
    )
    card = Card(fitted, points, 0.0, dict(options), dropped, tuple(header.input_names), np.empty(0))
    card = replace(card, base=round(_best_base(card, data, y), digits))
    card = replace(card, training=score_groups(card, data))
    # A card never goes to Weka, so not even a pickle of it needs to hold the rare labels.
    card = replace(card, fitted=replace(unlisted(fitted), listed=None))
    for name in card.leaks():
        notify(about_leak(name))
    return card


def _with_default(option: str, value: object) -> Any:
    """Columns that a mapping does not name get the card's default, and not the discretizer's."""
    default = CARD_OPTIONS[option].default
    if isinstance(value, Mapping) and default != OPTIONS[option].default:
        return {ALL_OTHERS: default, **value}
    return value


def _best_base(card: Card, data: Dataset, y: Floats) -> float:
    """With it, the mean prediction of the rounded card is the mean of the target."""
    totals = card.totals(data)
    weights = data.row_weights
    if card.is_numeric:
        return float(np.average(data.classes - totals, weights=weights))
    scores, places = np.unique(totals, return_inverse=True)
    rows = np.bincount(places, weights)
    (even, slope) = card.log_odds_line
    lowest = even - scores[-1] - 50 / slope
    highest = even - scores[0] + 50 / slope

    def excess(base: float) -> float:
        return float(rows @ card.predictions(scores + base) - weights @ y)

    return float(brentq(excess, lowest, highest))


def _target(data: Dataset, settings: Settings) -> tuple[Target, Floats, float]:
    """Also each row's y for the fit, and the spread that it was divided by."""
    if not data.n_rows:
        raise InputError("no row has both a target and a weight above zero")
    target = target_of(data.header, settings, data.classes)
    weights = data.row_weights
    terms = RowTerms.of(target, data.classes, data.weights)
    totals = terms.totals
    if not target.is_numeric and (n_classes := np.count_nonzero(totals)) != 2:
        what = "one class" if n_classes == 1 else f"{n_classes} classes"
        what += f" ({listing(compress(data.header.class_attribute.labels, totals))})"
        raise wrong_class(
            f"Only binary classification is supported. A scorecard needs two classes, and "
            f"{data.header.class_name!r} has {what}",
            "merge them, use a ScorecardRegressor for amounts (--regression), or",
        )
    target = target.with_totals(totals, settings.pos_label, terms.unweighted)
    if not target.is_numeric:
        if len(target.present) != 2:
            raise InputError(f"no row has the class {settings.pos_label!r} that pos_label names")
        return target, (data.classes == target.present[-1]) * 1.0, 1.0
    span = np.ptp(data.classes)
    if not span:
        return target, np.zeros(data.n_rows), 1.0
    if not 1e-100 < span < 1e100:  # The squares of the values must fit a double.
        raise InputError(f"the target's values span {span:g}; rescale them to a usual size")
    centred = data.classes - float(target.means(totals))
    spread = math.sqrt(np.average(centred**2, weights=weights))
    return target, centred / spread, spread


def _why_dropped(cells: Cells) -> str:
    if np.count_nonzero(cells.rows) > 1:
        return "it earns nothing"
    has_many = len(cells.binning.groups) > 2 and cells.rows[0] < 2 * len(cells.binning.groups)
    if has_many:
        return "its labels hardly repeat"
    return "it has one value"


def find_steps(data: Dataset, settings: Settings, target: Target, goal: Goal) -> dict[str, Steps]:
    """Given bins are edits to the card that the data would give. The others then stay as they are.

    So bins that are given just as they were found change nothing.
    """
    free, fixed = table_cells(data, settings, target)
    steps = _fit_steps(data, free, goal, {})
    edits = {
        name: cells
        for name, cells in fixed.items()
        if not _has_bins(steps.get(name), cells.binning)
    }
    if not edits:
        return steps
    held = {
        name: stepped for name, stepped in steps.items() if stepped.is_kept and name not in edits
    }
    return _fit_steps(data, free | edits, goal, held)


def _has_bins(steps: Steps | None, stated: Binning) -> bool:
    if steps is None or not steps.is_kept:
        return False
    binning = steps.binning
    return (binning.cuts, binning.groups, {*binning.pooled}) == (
        stated.cuts,
        stated.groups,
        {*stated.pooled},
    )


def _fit_steps(
    data: Dataset, cells: dict[str, Cells], goal: Goal, held: Mapping[str, Steps]
) -> dict[str, Steps]:
    n_joint = 1 + sum(len(fine.rows) for fine in cells.values() if not fine.has_many_labels)
    if n_joint > MAX_CARD_CELLS:
        raise InputError(
            f"the attributes have {n_joint:,} cells, and the limit is {MAX_CARD_CELLS:,}; pool "
            "rare labels with min_label_size=, or use fewer attributes"
        )
    starts = np.cumsum([0, 1, *(len(fine.rows) for fine in cells.values())])
    numbers = np.zeros(
        (len(cells) + 1, data.n_rows), np.uint16 if starts[-1] < 2**16 else np.uint32
    )
    for at, (name, fine) in enumerate(cells.items(), start=1):
        numbers[at] = starts[at] + fine.binning.numbers(data.columns[name])
    rows = smoothing.Rows(numbers, goal.y, data.row_weights, data.header.has_numeric_target)
    shapes = {name: _shape(stepped, goal) for name, stepped in held.items()}
    holds = [(held[name].bins, shapes[name]) if name in held else None for name in cells]
    values = _stepped(rows, list(cells.values()), holds, starts, goal.bin_cost)
    steps = {}
    for (name, fine), start in zip(cells.items(), starts[1:], strict=False):
        amounts = goal.factor * values[start : start + len(fine.rows)]
        amounts -= fine.rows @ amounts / fine.rows.sum()
        # A cell without rows is no evidence.
        amounts[fine.n_ordinary :] *= fine.rows[fine.n_ordinary :] > 0
        amounts = amounts.round(goal.digits) + 0.0
        if name in held:
            firsts = np.unique(held[name].bins, return_index=True)[1]
            steps[name] = replace(held[name], points=amounts[firsts])
        else:
            steps[name] = _rounded(fine, amounts)
    return steps


def _shape(steps: Steps, goal: Goal) -> str:
    return trend_of(steps.points[: steps.binning.n_ordinary] / goal.factor)


def _stepped(
    rows: smoothing.Rows,
    cells: list[Cells],
    holds: list[tuple[Ints, str] | None],
    starts: Ints,
    bin_cost: float,
) -> Floats:
    """The value of every cell. Those of one bin have the same.

    `holds` has each cell's bin and the bins' shape, for an attribute whose bins are settled.
    """
    total = float(rows.weights.sum())
    most_bends = max(4, int(math.sqrt(total) / 2))
    shapes = [(len(c.rows), None if c.has_many_labels else c.shapes(most_bends)) for c in cells]
    with progress_bar("Fitting the card", smoothing.N_STEPS) as advance:
        smooth = smoothing.smooth_fit(rows, shapes, advance)
    bin_price = bin_cost * min(total / _USUAL_ROWS, math.sqrt(total / _USUAL_ROWS))
    # If the whole table looks like noise, an attribute must also pay for being the best of many.
    attribute_price = bin_price + (smooth.evidence < 0) * math.log(len(cells) + 1)
    curvatures = np.maximum(rows.by_cell(smooth.curvatures, starts[-1]), 1e-300)
    events = rows.by_cell(rows.weights * expit(smooth.scores), starts[-1])
    values = smooth.effects.copy()
    lost = np.zeros(len(rows.y))
    for at in [*range(1, len(cells) + 1)] * _PASSES:
        span = slice(starts[at], starts[at + 1])
        numbers = rows.cells[at] - starts[at]
        # Each attribute makes up, as far as it can, for what the others' steps have lost.
        lost -= (smooth.effects[span] - values[span])[numbers]
        made_up = np.bincount(numbers, smooth.curvatures * lost, span.stop - span.start)
        wanted = smooth.effects[span] + made_up / curvatures[span]
        attribute = cells[at - 1]
        hold = holds[at - 1]
        weights = curvatures[span].copy()
        if not rows.is_numeric and (is_filled := attribute.rows > 0).any():
            chances = events[span][is_filled] / attribute.rows[is_filled]
            weights[is_filled] *= steepened(smooth.effects[span][is_filled], chances)
        if hold:
            values[span] = held_steps(attribute, hold[0], hold[1], wanted, weights)
        else:
            values[span] = best_steps(attribute, wanted, weights, bin_price, attribute_price)
        lost += (smooth.effects[span] - values[span])[numbers]
    return values


def _rounded(cells: Cells, points: Floats) -> Steps:
    """From cells to bins. Neighbours with equal points become one, unless the user parted them."""
    fine = cells.binning
    n_ordinary = cells.n_ordinary
    ordinary = points[:n_ordinary]
    if cells.is_fixed:
        return Steps(cells, fine, points, np.arange(len(points)))
    if cells.levels is None:
        distinct, ordinary_bins = np.unique(-ordinary, return_inverse=True)
        ordinary = -distinct + 0.0
    else:
        is_cut = np.diff(ordinary) != 0
        if fine.cuts:
            is_cut |= np.isin(fine.cuts, cells.constraints.forced)
        ordinary_bins = np.append(0, is_cut.cumsum())
        ordinary = ordinary[np.append(True, is_cut)]
        fine = replace(fine, cuts=tuple(compress(fine.cuts, is_cut)))
    bin_of_cell = np.append(ordinary_bins, len(ordinary) + np.arange(len(points) - n_ordinary))
    if fine.groups:
        groups = tuple(bin_of_cell[list(fine.groups)].tolist())
    else:
        groups = ()
    points = np.append(ordinary, points[n_ordinary:])
    return Steps(cells, replace(fine, groups=groups), points, bin_of_cell)
