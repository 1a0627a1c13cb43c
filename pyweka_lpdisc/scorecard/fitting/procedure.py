"""From rows and options to a card."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from pyweka_lpdisc.bins.attribute_options import header_for
from pyweka_lpdisc.bins.chunks import are_relative, target_of, with_counts
from pyweka_lpdisc.bins.discretization import Discretization, with_rare_labels_pooled
from pyweka_lpdisc.bins.monitoring import row_counts
from pyweka_lpdisc.bins.spellings import with_both_spellings
from pyweka_lpdisc.checks import MAX_CARD_ATTRIBUTES
from pyweka_lpdisc.errors import InputError, notify, wrong_class
from pyweka_lpdisc.options import ALL_OTHERS, OPTIONS, Settings
from pyweka_lpdisc.scorecard.card import Card, TrainingRows
from pyweka_lpdisc.scorecard.fitting.cells import table_cells
from pyweka_lpdisc.scorecard.fitting.edits import edited_steps
from pyweka_lpdisc.scorecard.fitting.exposure import (
    is_never_negative,
    is_rate,
    require_divided,
    weights_count_rows,
)
from pyweka_lpdisc.scorecard.fitting.goals import AmountGoal, EventGoal, Goal, RateGoal
from pyweka_lpdisc.scorecard.fitting.joint import Rules
from pyweka_lpdisc.scorecard.fitting.outcomes import Steps, kept_steps
from pyweka_lpdisc.scorecard.fitting.screening import screen
from pyweka_lpdisc.scorecard.flags import about_leak, leaks
from pyweka_lpdisc.scorecard.options import BIN_OPTIONS, card_options
from pyweka_lpdisc.scorecard.performance import recalibrated, score_groups
from pyweka_lpdisc.scorecard.scales import Points
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Rates, Target
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.weights import WEIGHT_COLUMN
from pyweka_lpdisc.text import listing


def require_width(n_attributes: int) -> None:
    if n_attributes > MAX_CARD_ATTRIBUTES:
        raise InputError(
            f"a scorecard takes at most {MAX_CARD_ATTRIBUTES} attributes, and there are "
            f"{n_attributes:,}; choose among them first, such as by their information value"
        )


def fit_card(data: Dataset, options: Mapping[str, Any]) -> Card:
    """Fit a card to the rows.

    `options` are all those that `card_options` has for this kind of target.
    """
    require_width(len(data.header.features))
    declared = card_options(data.header.has_numeric_target)
    checked = {
        name: declared[name].checked(name, value)
        for name, value in options.items()
        if name not in BIN_OPTIONS
    }
    if not data.header.has_numeric_target:
        card = _fitted_card(data, "cami", options, checked)
    elif checked["objective"] == "auto":
        card = _card_by_default(data, options, checked)
    else:
        card = _fitted_card(data, checked["objective"], options, checked)
    for name in leaks(card):
        notify(about_leak(name))
    return card


def _card_by_default(data: Dataset, options: Mapping[str, Any], checked: Mapping[str, Any]) -> Card:
    """Fit amounts, unless the target is a rate, or is never negative while their sum can be."""
    if is_rate(data):
        return _fitted_card(data, "poisson", options, checked)
    # Points that are set by hand mean amounts or factors, and so must have no say in which.
    amounts = _fitted_card(data, "squared_error", options, {**checked, "fixed_points": None})
    lowest = amounts.base + sum(min(points.min(), 0) for points in amounts.points.values())
    if lowest < 0 and is_never_negative(data):
        return _fitted_card(data, "poisson", options, checked)
    if checked["fixed_points"]:
        return _fitted_card(data, "squared_error", options, checked)
    return amounts


def _fitted_card(
    data: Dataset, objective: str, options: Mapping[str, Any], checked: Mapping[str, Any]
) -> Card:
    """Fit a card under this objective.

    `checked` are the options that are not about bins, with their values checked.
    """
    rules = Rules(
        checked["bin_cost"],
        checked["max_attributes"],
        checked["max_bins"],
        checked["allow_reversals"],
    )
    settings = _settings(objective, options)
    n_given = data.n_rows
    unit = data.weight_unit(are_relative(settings))
    data = _usable_rows(data, settings)
    target, goal = _goal(data, settings, checked)

    free, fixed = table_cells(data, settings, target)
    steps = edited_steps(data, free, fixed, checked["fixed_points"] or {}, goal, rules)
    kept = kept_steps(steps)
    binnings = [stepped.binning for stepped in kept.values()]
    fitted = Discretization.of(data.with_columns(kept), binnings, settings, target)
    fitted = replace(with_both_spellings(fitted, [data]), weight_unit=unit)

    card = Card(
        fitted,
        points={name: stepped.points for name, stepped in kept.items()},
        base=goal.scale.neutral,
        options=dict(options),
        dropped=_dropped(data.header, steps),
        columns=tuple(data.header.input_names),
        screened=screen(data, free, target, objective),
        n_rows=TrainingRows(n_given, data.n_rows),
    )
    card = replace(card, base=goal.base(card.totals(data)))
    card = replace(card, training=score_groups(card, data))
    if checked.get("event_rate"):
        card = recalibrated(card, checked["event_rate"])
    # A card never goes to Weka, so not even a pickle of it needs to hold the rare labels.
    return replace(card, fitted=replace(with_rare_labels_pooled(fitted), listed=None))


def _settings(objective: str, options: Mapping[str, Any]) -> Settings:
    shared = {name: _with_default(name, options[name]) for name in BIN_OPTIONS}
    event = options.get("pos_label")
    return Settings(objective, pos_label=event, group_labels=True, missing_bin=True, **shared)


def _with_default(option: str, value: object) -> Any:
    """Return an option's value with the card's default.

    Columns that a mapping does not name get the card's default, and not the discretizer's.
    """
    default = BIN_OPTIONS[option].default
    if isinstance(value, Mapping) and default != OPTIONS[option].default:
        return {ALL_OTHERS: default, **value}
    return value


def _usable_rows(data: Dataset, settings: Settings) -> Dataset:
    data = under_header(with_counts(data, settings), header_for(settings, data.header))
    is_used = data.has_target & (data.row_weights > 0)
    if not is_used.any():
        raise InputError("no row has both a target and a weight above zero")
    if is_used.all():
        return data
    return data.take(np.flatnonzero(is_used))


def _goal(data: Dataset, settings: Settings, options: Mapping[str, Any]) -> tuple[Target, Goal]:
    target = target_of(data.header, settings, data.classes)
    if isinstance(target, Rates):
        target = replace(target, weights_count_rows=weights_count_rows(data))
    terms = RowTerms.of(target, data.classes, data.weights)
    totals = terms.totals
    if not target.is_numeric:
        _require_two_classes(
            data.header, list(compress(data.header.class_attribute.labels, totals))
        )
        target = target.with_totals(totals, settings.pos_label, terms.unweighted)
        if len(target.present) != 2:
            raise InputError(f"no row has the class {settings.pos_label!r} that pos_label names")
        is_event = data.classes == target.present[-1]
        return target, EventGoal(is_event, data.row_weights, Points.of(options))

    y = np.asarray(data.classes, np.float64)
    span = np.ptp(y)
    if span and not 1e-100 < span < 1e100:  # The squares of the values must fit a double.
        raise InputError(f"the target's values span {span:g}; rescale them to a usual size")
    mean = float(target.means(totals))
    if isinstance(target, Rates):
        if settings.relative_weights is None:
            require_divided(data)
        return target, RateGoal(y, data.row_weights, mean, row_counts(target, data))
    return target, AmountGoal(y, data.row_weights, mean)


def _require_two_classes(header: Header, classes: list[str]) -> None:
    if len(classes) != 2:
        number = "one class" if len(classes) == 1 else f"{len(classes)} classes"
        raise wrong_class(
            f"Only binary classification is supported. A scorecard needs two classes, and "
            f"{header.class_name!r} has {number} ({listing(classes)})",
            "merge them, use a ScorecardRegressor for amounts and counts (--regression), or",
        )


def _dropped(header: Header, steps: Mapping[str, Steps]) -> dict[str, str]:
    reasons = {name: "it is a row identifier" for name in header.left_out if name != WEIGHT_COLUMN}
    for attribute in header.features:
        stepped = steps.get(attribute.name)
        if stepped is None:
            reasons[attribute.name] = f"it is a {attribute.kind}"
        elif stepped.left_out_because:
            reasons[attribute.name] = stepped.left_out_because
    return reasons
