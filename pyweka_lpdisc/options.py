"""Every option of the bins and of the tree, declared once.

The settings, the command line, saved files, the Weka filter and the reference all read these.
Nothing slow is imported here, so that `--help` stays quick.
"""

import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

from pyweka_lpdisc import checks
from pyweka_lpdisc.checks import MAX_INTERVALS, MAX_POINTS

OBJECTIVE_TARGETS = {
    "cami": "classes",
    "inconsistency": "classes",
    "squared_error": "numbers",
    "poisson": "numbers",
}
SIZE_RULES = ("auto", "effcami", "joint")
SUPERVISED_METHODS = ("caim", "ameva", "chimerge", "fusinter")
CLASSIC_METHODS = ("equal_width", "equal_frequency", "pkid", *SUPERVISED_METHODS)
DISCRETIZERS = ("raw", "weka_mdl", *CLASSIC_METHODS, "auto", "joint")
MODES = ("static", "dynamic")
ENCODINGS = ("ordinal", "interval", "woe", "onehot", "mean")
ENCODING_OF_MODE = {"static": "interval", "dynamic": "ordinal"}
TRENDS = ("increasing", "decreasing", "monotone", "peak", "valley", "auto")
UNSEEN = ("error", "missing", "neutral")
CRITERIA = ("gain_ratio", "conditional_entropy", "cami", "cair", "effcami")
TABLE_FORMATS = ("text", "csv", "json", "markdown", "latex")
CLASS_METRICS = ("accuracy", "kappa", "auc", "f_measure", "log_loss")
NUMBER_METRICS = ("rmse", "mae", "r2")
METRICS = (*CLASS_METRICS, *NUMBER_METRICS)
ALL_OTHERS = "*"

Size = int | str
Sizes = Size | Sequence[Size] | Mapping[str, Size]
ColumnAmounts = float | Mapping[str, float] | None
Numbers = Sequence[float] | Mapping[str, Sequence[float]] | None
Trends = str | Mapping[str, str | None] | None


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    check: Callable[[str, Any], Any] = lambda name, value: value
    """Takes the option's name and a value, and returns the value in its plain form."""
    kind: Any = str
    """On the command line: str, int, float, list for several values, dict for JSON, or bool."""
    choices: Collection[str] = ()
    columns: str = ""
    """If it may differ by column, which take it: "numeric", "ordered", "labels" or "all"."""
    flags: tuple[str, ...] = ()
    """On the command line, if it is not just the name with dashes."""
    for_learner: bool = False
    """Whether a classifier takes it too, with or without bins."""

    @property
    def takes_word(self) -> bool:
        """Whether it is a switch that may be followed by a word, such as false."""
        return self.kind is bool and (bool(self.columns) or self.default is None)

    def checked(self, name: str, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        if self.choices:
            checks.require_choice(name, value, self.choices)
        return self.check(name, value)


def option(default: Any, *declaration: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(default, *declaration, **more)})


def _size(name: str, rule: Any) -> Size:
    if isinstance(rule, str):
        checks.require_choice("the number of intervals, if not a number,", rule, SIZE_RULES)
        return rule
    return checks.require_count("the number of intervals", rule, 1, MAX_INTERVALS)


@dataclass(frozen=True)
class Settings:
    """How to find the bins of a table. An option that may differ by column is checked for each."""

    objective: str = option(
        "cami",
        "What the cuts optimise. squared_error is for a numeric target, and poisson for a rate "
        "with its exposure as the weight.",
        choices=OBJECTIVE_TARGETS,
    )
    n_intervals: Sizes = option(
        "auto",
        "A size rule or a number, for all attributes or one each. auto judges each attribute "
        "alone, joint picks all sizes together for naive Bayes, and effcami is the paper's rule.",
        _size,
        columns="all",
        flags=("--intervals",),
    )
    max_intervals: int = option(
        10, "The largest size that a size rule considers.", checks.count_in(1, MAX_INTERVALS), int
    )
    solver: str = option(
        "network",
        "Both find the same cuts; highs only on small data.",
        choices=("network", "highs"),
    )
    min_interval_size: ColumnAmounts = option(
        None,
        "The fewest rows in an interval, or a fraction below 1.",
        checks.not_negative,
        float,
        (),
        "all",
    )
    forced_cuts: Numbers = option(
        None,
        "Cuts that must be present.",
        partial(checks.ascending_numbers, "a forced cut"),
        list,
        (),
        "numeric",
    )
    resolution: ColumnAmounts = option(
        None, "Cuts lie only on multiples of this.", checks.above_zero, float, columns="numeric"
    )
    relative_weights: bool | None = option(
        None,
        "Whether the weights are only relative, and so are scaled to add up to their effective "
        "sample size. By default they are, unless they are exposure, or whole numbers that vary "
        "within a class.",
        checks.require_flag,
        bool,
        for_learner=True,
    )
    trend: Trends = option(
        None,
        "What the event rate or the mean must do from interval to interval. monotone is the better "
        "of increasing and decreasing, and auto also allows a peak or valley that the data earn. A "
        "number of intervals then means at most so many.",
        choices=TRENDS,
        columns="ordered",
    )
    pos_label: Any = option(
        None,
        "The event, of two classes. By default 1, true or yes, or bad beside good, and otherwise "
        "the rarer class.",
    )
    missing_bin: bool | str | Mapping[str, bool | str] = option(
        False,
        "Give missing values a bin, the last. With nearest, they join the bin that suits them "
        "best.",
        checks.flag_or_nearest,
        bool,
        columns="all",
    )
    special_values: Any = option(
        None,
        "Codes or labels that each get a bin, and take no part in the cuts. Several may share a "
        "named bin: {'not asked': [-9, -8]} in Python, and 'not asked:-9,-8' elsewhere.",
        checks.special_bins,
        list,
        columns="numeric",
    )
    group_labels: bool | Sequence[str] = option(
        False,
        "Merge the labels of nominal attributes into groups. In Python, True or a list of names.",
        checks.flag_or_names,
        bool,
    )
    min_label_size: ColumnAmounts = option(
        None,
        "Labels of fewer rows, or of a smaller fraction, are pooled before they are grouped. By "
        "default that happens where many labels are rare; 0 pools none.",
        checks.not_negative,
        float,
        columns="labels",
    )
    fixed_bins: Mapping[str, Any] | None = option(
        None,
        "By attribute, exactly these cuts or these groups of labels, whatever the other options "
        "say. Outside Python it is a JSON file.",
        checks.bins_by_name,
        dict,
    )
    cut_dates: bool = option(False, "Cut dates and durations too.", checks.require_flag, bool)
    n_jobs: int | None = None

    @property
    def has_numeric_target(self) -> bool:
        return OBJECTIVE_TARGETS[self.objective] == "numbers"

    def __post_init__(self) -> None:
        checks.require_jobs(self.n_jobs)
        for name, each in OPTIONS.items():
            if not each.columns:
                each.checked(name, getattr(self, name))


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Settings) if f.metadata}


def _switch(default: bool, help: str, *flags: str) -> Option:
    return Option(default, help, kind=bool, flags=flags)


# A flag with one dash is J48's own. A switch's flag turns the default round.
TREE_OPTIONS = {
    "max_branches": Option(
        4, "Under effcami, the most branches of a split.", checks.count_in(2, MAX_INTERVALS), int
    ),
    "confidence_factor": Option(
        0.25,
        "Lower values prune more.",
        checks.confidence,
        float,
        flags=("-C", "--confidence-factor"),
    ),
    "min_num_obj": Option(
        2, "Fewest rows per leaf.", checks.count_in(1), int, flags=("-M", "--min-num-obj")
    ),
    "num_folds": Option(
        3,
        "With -R, one fold of so many is held out.",
        checks.count_in(2),
        int,
        flags=("-N", "--num-folds"),
    ),
    "seed": Option(1, "The seed of -R.", checks.count_in(0), int, flags=("-Q", "--pruning-seed")),
    "unpruned": _switch(False, "Do not prune.", "-U", "--unpruned"),
    "reduced_error_pruning": _switch(
        False, "Prune on held-out rows.", "-R", "--reduced-error-pruning"
    ),
    "binary_splits": _switch(False, "Always split in two.", "-B", "--binary-splits"),
    "use_laplace": _switch(False, "Smooth the probabilities at the leaves.", "-A", "--use-laplace"),
    "subtree_raising": _switch(
        True, "Prune without raising subtrees.", "-S", "--no-subtree-raising"
    ),
    "collapse_tree": _switch(True, "Keep splits that remove no error.", "-O", "--no-collapse-tree"),
    "use_mdl_correction": _switch(
        True, "Do not charge for numeric thresholds.", "-J", "--no-mdl-correction"
    ),
    "actual_split_points": _switch(
        True, "Leave thresholds midway between values.", "--no-actual-split-points"
    ),
}


# Those of a scorecard. The first ones mean what they do in `Settings`, but some defaults differ.
CARD_OPTIONS = {
    "pos_label": OPTIONS["pos_label"],
    "trend": replace(
        OPTIONS["trend"],
        default="auto",
        help="What the risk or the amount must do from interval to interval. auto allows a peak "
        "or valley that the data earn.",
    ),
    "min_interval_size": replace(OPTIONS["min_interval_size"], default=0.02),
    **{
        name: OPTIONS[name]
        for name in (
            "special_values",
            "fixed_bins",
            "forced_cuts",
            "resolution",
            "min_label_size",
            "cut_dates",
            "relative_weights",
        )
    },
    "bin_cost": Option(
        0.25,
        "The log-likelihood that a bin must earn in a table of 1,300 rows. It is scaled to other "
        "sizes. More gives fewer bins.",
        checks.not_negative,
        float,
    ),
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
}
_FOR_CLASSES = ("pos_label", "base_points", "base_odds", "pdo")
REGRESSOR_OPTIONS = {name: each for name, each in CARD_OPTIONS.items() if name not in _FOR_CLASSES}


def card_options(is_numeric: bool) -> dict[str, Option]:
    return REGRESSOR_OPTIONS if is_numeric else CARD_OPTIONS


def named_columns(options: Mapping[str, Any]) -> frozenset[str]:
    """The columns that these options name. The keys may be those of a nested `get_params`."""
    names: set[Any] = set()
    for key, value in options.items():
        name = key.rpartition("__")[2]
        is_list = name == "group_labels" and isinstance(value, Collection)
        if is_list or (name in OPTIONS and isinstance(value, Mapping)):
            names.update([value] if isinstance(value, str) else value)
    return frozenset(map(str, names)) - {ALL_OTHERS}


def flags_of(name: str, declared: Option) -> tuple[str, ...]:
    return declared.flags or ("--" + name.replace("_", "-"),)


def help_of(declared: Option) -> str:
    return declared.help + (f" One of {', '.join(declared.choices)}." if declared.choices else "")


def with_parameters(docstring: str | None, options: Mapping[str, Option]) -> str:
    """A class's docstring, with a line for each option in the place of {options}."""
    lines = (
        f"{name} : {help_of(each)}{' It may be a dict by column.' * bool(each.columns)}"
        for name, each in options.items()
    )
    before = (docstring or "").partition("{options}")[0]
    indent = before.rpartition("\n")[2]  # Python 3.13 strips it, and earlier ones do not
    wrapped = (textwrap.fill(line, 92, subsequent_indent=indent + "    ") for line in lines)
    return (docstring or "").replace("{options}", f"\n{indent}".join(wrapped))
