"""Every option of a card, declared once. Nothing slow is imported, so that `--help` stays quick."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pyweka_lpdisc import checks
from pyweka_lpdisc.checks import MAX_INTERVALS, MAX_POINTS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import OPTIONS, Option

FixedPoints = Mapping[str, Sequence[float]] | None


def _points_by_name(option: str, value: object) -> dict[str, list[float]]:
    if not isinstance(value, Mapping):
        raise InputError(f"{option} must give an attribute's name its points, not {value!r}")
    points = {}
    for name, numbers in value.items():
        if isinstance(numbers, str | Mapping) or not isinstance(numbers, Iterable):
            raise InputError(f"{option} needs a list of numbers for {name!r}, not {numbers!r}")
        what = f"each of the {option} of {name!r}"
        points[str(name)] = [checks.finite(what, number) for number in numbers]
    return points


BIN_OPTIONS = {
    "trend": replace(
        OPTIONS["trend"],
        default="auto",
        help="What the risk or the amount must do from interval to interval. auto allows a peak "
        "or valley that the data earn.",
    ),
    "min_interval_size": replace(OPTIONS["min_interval_size"], default=0.02),
    "special_values": OPTIONS["special_values"],
    "fixed_bins": replace(
        OPTIONS["fixed_bins"],
        help="By attribute, exactly these cuts or these groups of labels, and a place on the card. "
        "Outside Python it is a JSON file.",
    ),
    "forced_cuts": OPTIONS["forced_cuts"],
    "resolution": OPTIONS["resolution"],
    "min_label_size": OPTIONS["min_label_size"],
    "cut_dates": OPTIONS["cut_dates"],
    "relative_weights": OPTIONS["relative_weights"],
}
"""They mean what they do for the discretizer, but some defaults differ."""

_OF_EVERY_CARD = {
    "max_attributes": Option(
        None,
        "The most attributes on the card. They are chosen together.",
        checks.count_in(1),
        int,
    ),
    "max_bins": Option(
        None,
        "The most bins of an attribute. Special and missing bins are not counted.",
        checks.count_in(2, MAX_INTERVALS),
        int,
    ),
    "allow_reversals": Option(
        True,
        "Points may run against their own bins' rates, to correct for other attributes. Turn "
        "this off to forbid that.",
        checks.require_flag,
        bool,
        flags=("--no-allow-reversals",),
    ),
    "fixed_points": Option(
        None,
        "By attribute, the points, amounts or factors of all its rows in the table. It needs its "
        "fixed bins, and the rest of the card is fitted around it. Outside Python it is a JSON "
        "file.",
        _points_by_name,
        dict,
    ),
    "bin_cost": Option(
        0.25,
        "The log-likelihood that a bin must earn in a table of 1,300 rows. It is scaled to other "
        "sizes. More gives fewer bins.",
        checks.not_negative,
        float,
    ),
    **BIN_OPTIONS,
}

CLASSIFIER_OPTIONS = {
    "pos_label": OPTIONS["pos_label"],
    **_OF_EVERY_CARD,
    "base_points": Option(
        600,
        "The points of a row at the base odds.",
        checks.number_in(-MAX_POINTS, MAX_POINTS),
        float,
    ),
    "base_odds": Option(
        50, "The non-events for each event, at the base points.", checks.above_zero, float
    ),
    "pdo": Option(20, "The points that double the odds.", checks.number_in(1, MAX_POINTS), float),
    "event_rate": Option(
        None,
        "Recalibrate the base for a population with this event rate. By default it is that of "
        "the training rows.",
        checks.share,
        float,
    ),
}

REGRESSOR_OPTIONS = {
    "objective": Option(
        "auto",
        "For a numeric target. squared_error gives amounts that add up. poisson gives a base rate "
        "and factors, with exposure as the weight. auto takes poisson if the target is never "
        "negative, and either is zero in a tenth of the rows or more, or could get a negative sum "
        "of amounts.",
        choices=("auto", "squared_error", "poisson"),
    ),
    **_OF_EVERY_CARD,
}

CARD_OPTIONS = CLASSIFIER_OPTIONS | REGRESSOR_OPTIONS


def card_options(is_numeric: bool) -> dict[str, Option]:
    return REGRESSOR_OPTIONS if is_numeric else CLASSIFIER_OPTIONS
