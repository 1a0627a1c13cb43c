"""How a paper words the names and the settings of an experiment."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pyweka_lpdisc.comparison.ranks import SIGNIFICANCE
from pyweka_lpdisc.comparison.scores import metric_names
from pyweka_lpdisc.display.tables import escape_pdflatex
from pyweka_lpdisc.options import SIZE_METRICS
from pyweka_lpdisc.trees.costs import StatedCosts

T_TEST = f"the corrected resampled $t$-test at the {100 * SIGNIFICANCE:g}\\% level"

MEASURES = {
    "accuracy": "Accuracy (%)",
    "kappa": "Kappa",
    "auc": "AUC",
    "f_measure": "F-measure",
    "log_loss": "Log loss",
    "cost": "Mean cost",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R-squared",
    "tree_size": "Tree nodes",
    "leaves": "Leaves",
    "intervals": "Intervals per attribute",
}

# These only respell a name, so they say nothing false of a user's method that has the same one.
_TITLES = {
    "stock": "Stock Weka",
    "raw": "Raw",
    "weka_mdl": "Weka MDL",
    "equal_width": "Equal width",
    "equal_frequency": "Equal frequency",
    "pkid": "PKID",
    "caim": "CAIM",
    "ameva": "Ameva",
    "chimerge": "ChiMerge",
    "fusinter": "FUSINTER",
    "auto": "Auto",
    "joint": "Joint",
    "gain_ratio": "Gain ratio",
    "conditional_entropy": "Conditional entropy",
    "cami": "CAMI",
    "cair": "CAIR",
    "effcami": "EffCAMI",
    "gini": "Gini",
    "hellinger": "Hellinger",
    "distilled": "Distilled",
}


@dataclass(frozen=True)
class FoldWording:
    """How the rows were divided. Its texts are plain, and not LaTeX."""

    folds: int | str
    """Their number, or the splitter that made them."""
    repeats: int
    seed: int
    by_groups: bool = False
    by_time: bool = False

    @property
    def are_wekas(self) -> bool:
        return isinstance(self.folds, int) and not (self.by_groups or self.by_time)

    def name(self, is_stratified: bool) -> str:
        runs = "one run" if self.repeats == 1 else f"{self.repeats} repeats"
        if isinstance(self.folds, str):
            return f"the folds of {self.folds}"
        if self.by_time:
            return f"{self.folds} folds in order of time"
        kind = "stratified " * is_stratified + "grouped " * self.by_groups
        return f"{runs} of {kind}{self.folds}-fold cross-validation"

    @property
    def origin(self) -> str:
        """The words that follow the name."""
        seeds = f"seed {self.seed}"
        if self.repeats > 1:
            seeds = f"seeds {self.seed} to {self.seed + self.repeats - 1}"
        if self.are_wekas:
            return f"with Weka's folds for {seeds}"
        parts = [f"with {seeds}"]
        if self.by_time:
            parts.append("each tested on rows that came after all its training rows")
        if self.by_groups:
            parts.append("and no group had rows on both sides of a fold")
        return ", ".join(parts)

    @property
    def assumption(self) -> str:
        """What the t-test's correction assumes, unless the folds are those that it was made for."""
        if self.by_time:
            return (
                "The t-test's correction assumes exchangeable folds. Folds in order of time are "
                "not, since their training sets grow and the data may drift, so its p-values are "
                "only a guide."
            )
        if self.are_wekas:
            return ""
        units = "independent groups of similar size" if self.by_groups else "independent rows"
        return (
            f"The t-test's correction assumes random folds of {units}, and takes the overlap of "
            "the training sets from the ratio of test rows to training rows."
        )

    @property
    def tag(self) -> str:
        """The name of the folds, for a label in LaTeX."""
        size = f"{self.repeats}x{self.folds}" if isinstance(self.folds, int) else "own"
        return f"{size}{'-time' * self.by_time}{'-group' * self.by_groups}-fold"


@dataclass(frozen=True)
class Protocol:
    """How the methods were evaluated."""

    metric: str
    baseline: str
    folding: FoldWording
    has_test_set: bool = False
    costs: Mapping[Hashable, StatedCosts] = field(default_factory=dict)
    """By data set."""
    is_numeric: bool = False

    @property
    def metric_names(self) -> tuple[str, ...]:
        return metric_names(self.is_numeric, has_costs=bool(self.costs))

    @property
    def testable(self) -> tuple[str, ...]:
        return (*self.metric_names, *SIZE_METRICS)

    @property
    def about_folds(self) -> str:
        """How the folds were made, as a plain sentence."""
        name = self.folding.name(is_stratified=not self.is_numeric)
        return f"Evaluated by {name}, {self.folding.origin}."

    @property
    def evaluation(self) -> str:
        """How the methods were evaluated, in LaTeX."""
        if self.has_test_set:
            return "a separate test set"
        return escape_pdflatex(self.folding.name(is_stratified=not self.is_numeric))

    def label(self, name: str, test: str = "") -> str:
        """Return a table's label in LaTeX.

        >>> Protocol("auc", "raw", FoldWording(10, 3, 1)).label("auc-j48", "corrected-t")
        'tab:auc-j48:3x10-fold:corrected-t'
        """
        if self.has_test_set:
            return f"tab:{name}:test-set"
        return f"tab:{name}:{self.folding.tag}:{test}".removesuffix(":")


def titles(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """Return each method's heading. A name stays as it is if its title is another method's name."""
    texts = {name: str(name) for name in names}
    headings = {}
    for name, text in texts.items():
        title = _TITLES.get(text, text)
        headings[name] = text if title in texts.values() else title
    return headings


def measure_in_a_sentence(measure: str, with_unit: bool = False) -> str:
    """Return the measure's name in LaTeX, in lower case unless it is an abbreviation."""
    heading = MEASURES[measure]
    if measure in SIZE_METRICS:
        heading = f"Number of {heading}"
    if not with_unit:
        heading = heading.removesuffix(" (%)")
    if re.match("[A-Z][a-z]", heading):
        heading = heading.lower()
    return escape_pdflatex(heading)


def p_value_text(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def counted(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number} {noun}s"


def in_a_list(items: Sequence[str], separator: str = ",") -> str:
    """Return the items as a sentence lists them.

    >>> in_a_list(["a", "b", "c"]), in_a_list(["a, b", "c"], ";")
    ('a, b and c', 'a, b; and c')
    """
    if len(items) == 1:
        return items[0]
    before_last = " and " if separator == "," else f"{separator} and "
    return f"{separator} ".join(items[:-1]) + before_last + items[-1]
