"""From rows to a card."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.optimize import brentq

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.parts import target_of, weighed
from pyweka_lpdisc.binning.per_attribute import header_for
from pyweka_lpdisc.binning.pooling import unlisted
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.times import under_header
from pyweka_lpdisc.data.weights import WEIGHT_COLUMN
from pyweka_lpdisc.errors import ANOTHER_CLASS, InputError, listing, notify
from pyweka_lpdisc.limits import MAX_CARD_ATTRIBUTES
from pyweka_lpdisc.options import ALL_OTHERS, CARD_OPTIONS, OPTIONS, Settings
from pyweka_lpdisc.partition.sums import RowTerms
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.scorecard.card import Card, about_leak
from pyweka_lpdisc.scorecard.cells import Cells
from pyweka_lpdisc.scorecard.evaluation import score_groups
from pyweka_lpdisc.scorecard.search import Goal, find_steps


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
    # More points mean less risk. An amount is kept to a billionth of the target's spread or so.
    factor = spread if is_numeric else -own["pdo"] / math.log(2)
    digits = 9 - math.ceil(math.log10(spread)) if is_numeric else 0
    steps = find_steps(data, settings, target, Goal(y, factor, digits, own["bin_cost"]))

    header = data.header
    points = {name: each.points for name, each in steps.items() if each.is_kept}
    dropped = {name: "it is a row identifier" for name in header.left_out if name != WEIGHT_COLUMN}
    dropped |= {a.name: f"it is a {a.kind}" for a in header.features if a.name not in steps}
    dropped |= {name: _why_dropped(each.cells) for name, each in steps.items() if not each.is_kept}
    fitted = Discretization.of(
        data.with_columns(points), [steps[n].binning for n in points], settings
    )
    card = Card(fitted, points, 0.0, dict(options), dropped, tuple(header.input_names), np.empty(0))
    card = replace(card, base=round(_best_base(card, data, y), digits))
    card = replace(card, training=score_groups(card, data))
    # A card never goes to Weka, so not even a pickle of it needs to hold the rare labels.
    card = replace(card, fitted=replace(unlisted(fitted), listed=None))
    for name in card.leaks():
        notify(about_leak(name))
    return card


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
    terms = RowTerms.of(target, data.classes, data.weights)
    totals = terms.totals
    if not target.is_numeric and (n_classes := np.count_nonzero(totals)) != 2:
        what = "one class" if n_classes == 1 else f"{n_classes} classes"
        what += f" ({listing(compress(data.header.class_attribute.labels, totals))})"
        raise InputError(
            f"Only binary classification is supported. A scorecard needs two classes, and "
            f"{data.header.class_name!r} has {what}; merge them, use a ScorecardRegressor "
            f"for amounts (--regression), or {ANOTHER_CLASS}"
        )
    target = target.with_totals(totals, settings.pos_label, terms.unweighted)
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


def _why_dropped(cells: Cells) -> str:
    if np.count_nonzero(cells.rows) > 1:
        return "it earns nothing"
    has_many = len(cells.binning.groups) > 2 and cells.rows[0] < 2 * len(cells.binning.groups)
    return "its labels hardly repeat" if has_many else "it has one value"
