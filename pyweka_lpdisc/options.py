"""Every option of reading, of the bins and of the tree, declared once. A card has its own too.

The settings, the command line, saved files, the Weka filter and the reference all read these.
Nothing slow is imported here, so that `--help` stays quick.
"""

import textwrap
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pyweka_lpdisc import checks
from pyweka_lpdisc.checks import MAX_INTERVALS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.user_functions import CountsFunction, CutsFunction, is_function, unsaved

OBJECTIVE_TARGETS = {
    "cami": "classes",
    "inconsistency": "classes",
    "squared_error": "numbers",
    "poisson": "numbers",
}
SIZE_RULES = ("auto", "effcami", "joint")
SUPERVISED_METHODS = ("caim", "ameva", "chimerge", "fusinter")
UNSUPERVISED_METHODS = ("equal_width", "equal_frequency", "pkid")
CLASSIC_METHODS = (*UNSUPERVISED_METHODS, *SUPERVISED_METHODS)
DISCRETIZERS = ("raw", "weka_mdl", *CLASSIC_METHODS, "auto", "joint")
MODES = ("static", "dynamic")
ENCODINGS = ("ordinal", "interval", "woe", "onehot", "mean")
ENCODING_OF_MODE = {"static": "interval", "dynamic": "ordinal"}
TRENDS = ("increasing", "decreasing", "monotone", "peak", "valley", "auto")
UNSEEN = ("error", "missing", "neutral")
PAPER_CRITERIA = ("gain_ratio", "conditional_entropy", "cami", "cair", "effcami")
CRITERIA = (*PAPER_CRITERIA, "gini", "hellinger")
TABLE_FORMATS = ("text", "csv", "json", "markdown", "latex")
CLASS_METRICS = ("accuracy", "kappa", "auc", "f_measure", "log_loss")
NUMBER_METRICS = ("rmse", "mae", "r2")
SIZE_METRICS = ("tree_size", "leaves")
METRICS = (*CLASS_METRICS, "cost", *NUMBER_METRICS, *SIZE_METRICS)
ALL_OTHERS = "*"
ALL_DATES = "(all dates)"
"""Among the columns that options name, it stands for those whose text is to be read as dates."""

Size = int | str
Sizes = Size | Sequence[Size] | Mapping[str, Size]
ColumnAmounts = float | Mapping[str, float] | None
Numbers = Sequence[float] | Mapping[str, Sequence[float]] | None
Trends = str | Mapping[str, str | None] | None

_Codes = float | str | Sequence[float | str]
SpecialValues = _Codes | Mapping[str, _Codes | Mapping[str, _Codes]] | None
"""Codes for all columns, or by column. There they may be grouped into named bins."""
StatedBins = Sequence[float | str] | Sequence[Sequence[str]]
"""An attribute's cuts, which are texts if they are dates, or else its groups of labels."""
FixedBins = Mapping[str, StatedBins] | None

ColumnId = str | int
"""A column's name, or its position: from 1 as text, as in Weka, and from 0 as an int."""
ColumnIds = ColumnId | Iterable[ColumnId]
_Marks = str | float | Iterable[str | float]
MissingMarks = _Marks | Mapping[str, _Marks]
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    check: Callable[[str, object], object] = lambda name, value: value
    """Takes the option's name and a value, and returns the value in its plain form."""
    kind: type = str
    """On the command line: str, int, float, list for several values, dict for JSON, or bool."""
    choices: Collection[str] = ()
    columns: str = ""
    """If it may differ by column, which take it: "numeric", "ordered", "labels" or "all"."""
    flags: tuple[str, ...] = ()
    """On the command line, if it is not just the name with dashes."""
    placeholder: str = ""
    """What stands for its value in a command's help, if its kind does not say."""
    type_name: str = ""
    """Its type in a docstring, if its kind does not say."""
    for_learner: bool = False
    """Whether a classifier takes it too, with or without bins."""
    takes_function: bool = False
    """Whether a user's function may stand for one of its choices."""

    @property
    def takes_word(self) -> bool:
        """Whether it is a switch that may be followed by a word, such as false."""
        return self.kind is bool and (bool(self.columns) or self.default is None)

    @property
    def has_two_flags(self) -> bool:
        """Whether it is turned on by one flag and off by another, and is None without either."""
        return any("/" in flag for flag in self.flags)

    def checked(self, name: str, value: object) -> Any:
        if value is None and self.default is None:
            return None
        if self.takes_function:
            require_choice_or_function(name, value, self.choices)
        elif self.choices:
            checks.require_choice(name, value, self.choices)
        return self.check(name, value)


def require_choice_or_function(name: str, value: object, choices: Collection[str]) -> None:
    if not is_function(value):
        checks.require_choice(name, value, choices, or_else="a function")


def option(default: Any, *declaration: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(default, *declaration, **more)})


def _size(name: str, rule: object) -> Size:
    if isinstance(rule, str):
        checks.require_choice("the number of intervals, if not a number,", rule, SIZE_RULES)
        return rule
    return checks.require_count("the number of intervals", rule, 1, MAX_INTERVALS)


@dataclass(frozen=True)
class Settings:
    """How to find the bins of a table. An option that may differ by column is checked for each."""

    objective: str | CountsFunction = option(
        "cami",
        "What the cuts optimise. squared_error is for a numeric target, and poisson for a rate "
        "with its exposure as the weight. It may also be your own function from the class weights "
        "of intervals to their costs. Outside Python, that is FILE.py:FUNCTION.",
        choices=OBJECTIVE_TARGETS,
        type_name="str or function",
        takes_function=True,
    )
    n_intervals: Sizes = option(
        "auto",
        "How many intervals: a number or a rule, given once for all attributes or once for each. "
        "The rule auto judges each attribute alone, joint picks all the numbers together for naive "
        "Bayes, and effcami is the paper's.",
        _size,
        columns="all",
        flags=("--intervals",),
        type_name="int, str or a list of them",
    )
    max_intervals: int = option(
        10, "The most intervals that a rule may pick.", checks.count_in(1, MAX_INTERVALS), int
    )
    solver: str = option(
        "network",
        "Both solvers find the same cuts, but highs can take only small data.",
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
        checks.cut_list,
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
        "sample size. By default they are if they are not whole, or differ only between the "
        "classes. Other weights are counts, but you must say if they average more than 4.",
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
    pos_label: Hashable = option(
        None,
        "Which of two classes is the event. By default it is 1, true or yes, or bad beside good, "
        "and otherwise the rarer class.",
        type_name="a class label",
    )
    missing_bin: bool | str | Mapping[str, bool | str] = option(
        False,
        "Give missing values a bin of their own, after the others. With nearest, they join the bin "
        "that suits them best.",
        checks.flag_or_nearest,
        bool,
        type_name='bool or "nearest"',
        columns="all",
    )
    special_values: SpecialValues = option(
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
        type_name="bool or list of str",
    )
    min_label_size: ColumnAmounts = option(
        None,
        "Labels of fewer rows, or of a smaller fraction, are pooled before they are grouped. By "
        "default that happens where many labels are rare; 0 pools none.",
        checks.not_negative,
        float,
        columns="labels",
    )
    fixed_bins: FixedBins = option(
        None,
        "By attribute, exactly these cuts or these groups of labels, whatever the other options "
        "say. Outside Python it is a JSON file.",
        checks.bins_by_name,
        dict,
    )
    cut_dates: bool = option(False, "Cut dates and durations too.", checks.require_flag, bool)
    n_jobs: int | None = None
    method: str | CutsFunction = ""
    """A classic method or a user's function, to find the cuts in the place of the LP.

    Of the options above it reads only the event, the kind of weights, and the missing bin.
    """

    @property
    def has_numeric_target(self) -> bool:
        return isinstance(self.objective, str) and OBJECTIVE_TARGETS[self.objective] == "numbers"

    def without_functions(self) -> "Settings":
        """Return the settings with only the name of any function, as fitted bins keep them."""
        if isinstance(self.objective, str) and isinstance(self.method, str):
            return self
        return replace(self, objective=unsaved(self.objective), method=unsaved(self.method))

    def __post_init__(self) -> None:
        checks.require_jobs(self.n_jobs)
        for name, declared in OPTIONS.items():
            if not declared.columns:
                declared.checked(name, getattr(self, name))


def _declared_in(group: type) -> dict[str, Option]:
    return {member.name: member.metadata["option"] for member in fields(group) if member.metadata}


OPTIONS = _declared_in(Settings)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file."""

    class_column: ColumnId | None = option(
        None,
        "The class, by its name or its position. By default, the last column.",
        flags=("--class",),
        placeholder="COLUMN",
        type_name="column",
    )
    header: bool | None = option(
        None,
        "Whether a CSV file has a row of names, where its first row leaves that in doubt. Without "
        "one, its columns are column1, column2 and so on.",
        kind=bool,
        flags=("--header/--no-header",),
    )
    delimiter: str | None = option(
        None, "The separator, or 'tab', where the file leaves it in doubt.", placeholder="CHAR"
    )
    decimal: str | None = option(
        None, "The decimal mark, where the file leaves it in doubt.", placeholder="CHAR"
    )
    missing: MissingMarks = option(
        (),
        "Further marks of a missing value, such as -99, or age=0 for one column.",
        kind=list,
        placeholder="[NAME=]TEXTS",
        type_name="str, number, a list of them, or a dict of those by column",
    )
    nominal: ColumnIds = option(
        (),
        "Columns to keep as labels, even if they hold numbers.",
        kind=list,
        placeholder="COLUMNS",
        type_name="columns",
    )
    ignore: ColumnIds = option(
        (), "Columns to leave out.", kind=list, placeholder="COLUMNS", type_name="columns"
    )
    weights: ColumnId | None = option(
        None, "The column of row weights.", placeholder="COLUMN", type_name="column"
    )
    encoding: str = option(
        "utf-8", "The text's encoding, such as cp1252. It is never guessed.", placeholder="NAME"
    )
    sheet: ColumnId | None = option(
        None,
        "A workbook's sheet, by its name or its position. By default, the first visible one.",
        placeholder="NAME",
        type_name="str or int",
    )
    use: ColumnIds = option(
        (),
        "Columns to learn from although they are row identifiers.",
        kind=list,
        placeholder="COLUMNS",
        type_name="columns",
    )
    skip_totals: bool = option(
        True,
        "By default a last row of totals is left out. Turn that off to read the row as data.",
        kind=bool,
        flags=("--no-skip-totals",),
    )
    keep: ColumnIds = ()
    """Columns to carry through unchanged into a file that is written."""

    def __post_init__(self) -> None:
        if self.decimal is not None:
            checks.require_choice("the decimal mark", self.decimal, ".,")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"the delimiter must be one ASCII character or 'tab', not {mark!r}")

    @property
    def separator(self) -> str | None:
        return _DELIMITER_NAMES.get(self.delimiter or "", self.delimiter)

    def require_no_keep(self, function: str) -> None:
        if self.keep != ():
            raise InputError(f"{function} changes no column, so it takes no keep=")

    def for_later_rows(self) -> "ReadOptions":
        """Return the options for a second file, whose class and types are those of the first."""
        return replace(self, class_column=None, nominal=(), use=())


READ_OPTIONS = _declared_in(ReadOptions)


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
        2,
        "A split needs two branches with at least so many rows. Its other branches, and so some "
        "leaves, may have fewer. A cut of a number also needs a tenth of the node's rows per class "
        "on each side, up to 25.",
        checks.count_in(1),
        int,
        flags=("-M", "--min-num-obj"),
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


DISTILLING_OPTIONS = {
    "max_leaves": Option(
        None, "With --distill, the most leaves.", checks.count_in(1, checks.MAX_JAVA_INT), int
    ),
    "max_depth": Option(
        None,
        "With --distill, the most splits on any path. Otherwise it shortens only a tree's picture.",
        checks.count_in(1),
        int,
    ),
    "min_leaf_size": Option(
        None,
        "With --distill, the fewest rows in a leaf, or a fraction below 1.",
        checks.not_negative,
        float,
    ),
    "first_splits": Option(
        None,
        "With --distill, what every path asks first, as in sex,age=65 or region=north|east.",
        checks.cuts_by_name,
        list,
        placeholder="NAME[=CUT],...",
    ),
}


COST_OPTIONS = {
    "costs": Option(
        None,
        "What it costs to miss a class, as in yes=10. Any other error costs 1. Or a JSON file of "
        "the costs by true and then by predicted class.",
        kind=list,
        placeholder="CLASS=N|FILE",
    ),
}


def named_columns(options: Mapping[str, Any]) -> frozenset[str]:
    """Return the columns that these options name.

    The keys may be those of a nested `get_params`.
    """
    names: set[object] = set()
    for key, value in options.items():
        name = key.rpartition("__")[2]
        is_list = name in ("group_labels", "first_splits") and isinstance(value, Collection)
        if is_list or (name in OPTIONS and isinstance(value, Mapping)):
            names.update([value] if isinstance(value, str) else value)
        elif name == "cut_dates" and value:
            names.add(ALL_DATES)
    return frozenset(map(str, names)) - {ALL_OTHERS}


def flags_of(name: str, declared: Option) -> tuple[str, ...]:
    return declared.flags or ("--" + name.replace("_", "-"),)


def help_of(declared: Option) -> str:
    start = "The built-in ones are" if declared.takes_function else "One of"
    return declared.help + (f" {start} {', '.join(declared.choices)}." if declared.choices else "")


def with_parameters(docstring: str | None, options: Mapping[str, Option]) -> str:
    """Return the docstring, with each option's type, default and help in the place of {options}."""
    before, _, after = (docstring or "").partition("{options}")
    indent = before.rpartition("\n")[2]  # Python 3.13 strips it, and earlier ones do not.
    lines = []
    for name, declared in options.items():
        lines.append(f"{name} : {_type_of(declared)}, default={declared.default!r}")
        lines += [f"    {line}" for line in textwrap.wrap(help_of(declared), 88)]
    return before + f"\n{indent}".join(lines) + after


def _type_of(declared: Option) -> str:
    name = declared.type_name or declared.kind.__name__
    if declared.columns:
        return f"{name}, or a dict by column"
    return str(name)
