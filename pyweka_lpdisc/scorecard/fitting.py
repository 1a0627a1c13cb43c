"""From rows to a card."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.optimize import brentq

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.parts import target_of, weighed
from pyweka_lpdisc.binning.per_attribute import constraints_by_name, header_for
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.times import under_header
from pyweka_lpdisc.errors import ANOTHER_CLASS, InputError, about, listing
from pyweka_lpdisc.limits import MAX_CARD_ATTRIBUTES, MAX_CARD_CELLS
from pyweka_lpdisc.options import ALL_OTHERS, CARD_OPTIONS, OPTIONS, Settings
from pyweka_lpdisc.partition.sums import RowTerms
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.scorecard import smoothing
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.cells import Cells, find_cells
from pyweka_lpdisc.scorecard.evaluation import score_groups
from pyweka_lpdisc.scorecard.steps import best_steps

_QUANTILES, _FEWEST_QUANTILES, _QUANTILES_IN_ALL = 24, 6, 2_400
_PASSES = 2
# `bin_cost` is the price in a table of this weight. Above it the price grows with the root of the
# rows, so that bins grow slowly. Below it the price falls with the rows, or few could be paid for.
_USUAL_ROWS = 1_300


def require_width(n_attributes: int) -> None:
    if n_attributes > MAX_CARD_ATTRIBUTES:
        raise InputError(
            f"a scorecard takes at most {MAX_CARD_ATTRIBUTES} attributes, and there are "
            f"{n_attributes:,}; choose among them first, such as by their information value"
        )


def fit_card(data: Dataset, options: Mapping[str, Any]) -> Card:
    """`options` are those of `CARD_OPTIONS` that suit the target."""
    require_width(len(data.header.features))
    own = {n: CARD_OPTIONS[n].checked(n, each) for n, each in options.items() if n not in OPTIONS}
    is_numeric = data.header.has_numeric_target
    shared = {n: _with_default(n, each) for n, each in options.items() if n in OPTIONS}
    settings = Settings(
        "squared_error" if is_numeric else "cami", group_labels=True, missing_bin=True, **shared
    )
    data = under_header(weighed(data, settings), header_for(settings, data.header))
    if not (is_used := data.has_target & (data.row_weights > 0)).all():
        data = data.take(np.flatnonzero(is_used))
    target, y, spread = _target(data, settings)
    cells = _cells(data, settings, target)
    starts = np.cumsum([0, 1, *(len(each.rows) for each in cells.values())])
    if starts[-1] > MAX_CARD_CELLS:
        raise InputError(
            f"the attributes have {starts[-1]:,} cells, and the limit is {MAX_CARD_CELLS:,}; pool "
            "rare labels with min_label_size=, or use fewer attributes"
        )
    numbers = np.zeros((len(cells) + 1, data.n_rows), dtype=np.uint16)
    for at, (name, each) in enumerate(cells.items(), start=1):
        numbers[at] = starts[at] + each.binning.numbers(data.columns[name])
    rows = smoothing.Rows(numbers, y, data.row_weights, is_numeric)
    values = _stepped(rows, list(cells.values()), starts, own["bin_cost"])

    # More points mean less risk. An amount is kept to a billionth of the target's spread or so.
    factor = spread if is_numeric else -own["pdo"] / math.log(2)
    digits = 9 - math.ceil(math.log10(spread)) if is_numeric else 0
    binnings, points = [], {}
    dropped = {a.name: f"it is a {a.kind}" for a in data.header.features if a.name not in cells}
    for (name, each), start in zip(cells.items(), starts[1:], strict=False):
        amounts = factor * values[start : start + len(each.rows)]
        amounts -= each.rows @ amounts / each.rows.sum()
        amounts[each.n_ordinary :] *= each.rows[each.n_ordinary :] > 0  # no rows, no evidence
        binning, own_points = _rounded(each, amounts.round(digits) + 0.0)
        if np.ptp(own_points) or each.is_fixed or each.constraints.forced:
            binnings.append(binning)
            points[name] = own_points
        else:
            dropped[name] = _why_dropped(each)
    fitted = Discretization.of(data.with_columns(points), binnings, settings)
    names = tuple(each.name for each in data.header.features)
    card = Card(fitted, points, 0.0, dict(options), dropped, names, np.empty(0))
    card = replace(card, base=round(_best_base(card, data, y), digits))
    return replace(card, training=score_groups(card, data))


def _with_default(option: str, value: Any) -> Any:
    """Columns that a mapping does not name get the card's default, and not the discretizer's."""
    default = CARD_OPTIONS[option].default
    if isinstance(value, Mapping) and default != OPTIONS[option].default:
        return {ALL_OTHERS: default, **value}
    return value


def _best_base(card: Card, data: Dataset, y: Floats) -> float:
    """With it, the mean prediction of the rounded card is the mean of the target."""
    totals, weights = card.totals(data), data.row_weights
    if card.is_numeric:
        return float(np.average(data.classes - totals, weights=weights))
    scores, places = np.unique(totals, return_inverse=True)
    rows, (even, slope) = np.bincount(places, weights), card.log_odds_line
    lowest, highest = even - scores[-1] - 50 / slope, even - scores[0] + 50 / slope

    def excess(base: float) -> float:
        return float(rows @ card.predictions(scores + base) - weights @ y)

    return float(brentq(excess, lowest, highest))


def _target(data: Dataset, settings: Settings) -> tuple[Target, Floats, float]:
    """Also each row's y for the fit, and the spread that it was divided by."""
    if not data.n_rows:
        raise InputError("no row has both a target and a weight above zero")
    target, weights = target_of(data.header, settings, data.classes), data.row_weights
    totals = RowTerms.of(target, data.classes, data.weights).totals
    if not target.is_numeric and (n_classes := np.count_nonzero(totals)) != 2:
        what = "one class" if n_classes == 1 else f"{n_classes} classes"
        what += f" ({listing(compress(data.header.class_attribute.labels, totals))})"
        raise InputError(
            f"Only binary classification is supported. A scorecard needs two classes, and "
            f"{data.header.class_name!r} has {what}; merge them, use a ScorecardRegressor for "
            f"amounts, or {ANOTHER_CLASS}"
        )
    target = target.with_totals(totals, settings.pos_label)
    if not target.is_numeric:
        if len(target.present) != 2:
            raise InputError(f"no row has the class {settings.pos_label!r} that pos_label names")
        return target, (data.classes == target.present[-1]) * 1.0, 1.0
    if not (span := np.ptp(data.classes)):
        return target, np.zeros(data.n_rows), 1.0
    if not 1e-100 < span < 1e100:  # its squares must fit a double
        raise InputError(f"the target's values span {span:g}; rescale them to a usual size")
    centred = data.classes - float(target.means(totals))
    spread = math.sqrt(np.average(centred**2, weights=weights))
    return target, centred / spread, spread


def _cells(data: Dataset, settings: Settings, target: Target) -> dict[str, Cells]:
    constraints, found = constraints_by_name(settings, data.header), {}
    unfixed = constraints_by_name(replace(settings, fixed_bins=None), data.header)
    terms = RowTerms.of(target, data.classes, data.weights)
    share = _QUANTILES_IN_ALL // max(1, len(constraints))
    n_quantiles = min(_QUANTILES, max(_FEWEST_QUANTILES, share))
    for name, own in constraints.items():
        with about(f"attribute {name!r}"):
            own = replace(own, trend=unfixed[name].trend)  # it holds in fixed bins too
            attribute = data.header.by_name[name]
            found[name] = find_cells(data, attribute, own, target, terms, n_quantiles)
    return found


def _stepped(rows: smoothing.Rows, cells: list[Cells], starts: Ints, bin_cost: float) -> Floats:
    """The value of every cell. Those of one bin have the same."""
    total = float(rows.weights.sum())
    most_bends = max(4, int(math.sqrt(total) / 2))
    shapes = [(len(each.rows), each.shapes(most_bends)) for each in cells]
    with progress_bar("Fitting the card", smoothing.N_STEPS) as advance:
        smooth = smoothing.smooth_fit(rows, shapes, advance)
    bin_price = bin_cost * min(total / _USUAL_ROWS, math.sqrt(total / _USUAL_ROWS))
    # If the whole table looks like noise, an attribute must also pay for being the best of many.
    attribute_price = bin_price + (smooth.evidence < 0) * math.log(len(cells) + 1)
    curvatures = np.maximum(rows.by_cell(smooth.curvatures, starts[-1]), 1e-300)
    values, lost = smooth.effects.copy(), np.zeros(len(rows.y))
    for at in [*range(1, len(cells) + 1)] * _PASSES:
        own, numbers = slice(starts[at], starts[at + 1]), rows.cells[at] - starts[at]
        # Each attribute makes up, as far as it can, for what the others' steps have lost.
        lost -= (smooth.effects[own] - values[own])[numbers]
        made_up = np.bincount(numbers, smooth.curvatures * lost, own.stop - own.start)
        wanted = smooth.effects[own] + made_up / curvatures[own]
        values[own] = best_steps(cells[at - 1], wanted, curvatures[own], bin_price, attribute_price)
        lost += (smooth.effects[own] - values[own])[numbers]
    return values


def _rounded(cells: Cells, points: Floats) -> tuple[Binning, Floats]:
    """From cells to bins. Neighbours with equal points become one, unless the user parted them."""
    fine, n_ordinary = cells.binning, cells.n_ordinary
    ordinary = points[:n_ordinary]
    if cells.is_fixed:
        return fine, points
    if cells.levels is None:
        distinct, own = np.unique(-ordinary, return_inverse=True)
        ordinary = -distinct + 0.0
    else:
        is_cut = np.diff(ordinary) != 0
        if fine.cuts:
            is_cut |= np.isin(fine.cuts, cells.constraints.forced)
        own, ordinary = np.append(0, is_cut.cumsum()), ordinary[np.append(True, is_cut)]
        fine = replace(fine, cuts=tuple(compress(fine.cuts, is_cut)))
    bin_of_cell = np.append(own, len(ordinary) + np.arange(len(points) - n_ordinary))
    groups = tuple(bin_of_cell[list(fine.groups)].tolist()) if fine.groups else ()
    return replace(fine, groups=groups), np.append(ordinary, points[n_ordinary:])


def _why_dropped(cells: Cells) -> str:
    if np.count_nonzero(cells.rows) > 1:
        return "it earns nothing"
    has_many = len(cells.binning.groups) > 2 and cells.rows[0] < 2 * len(cells.binning.groups)
    return "its labels hardly repeat" if has_many else "it has one value"
