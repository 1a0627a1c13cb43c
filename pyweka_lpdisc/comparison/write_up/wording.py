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
class Protocol:
    """How the methods were evaluated."""

    metric: str
    baseline: str
    folds: int
    repeats: int
    seed: int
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
    def evaluation(self) -> str:
        if self.has_test_set:
            return "a separate test set"
        runs = "one run" if self.repeats == 1 else f"{self.repeats} repeats"
        kind = "" if self.is_numeric else "stratified "
        return f"{runs} of {kind}{self.folds}-fold cross-validation"

    def label(self, name: str, test: str = "") -> str:
        """
        >>> Protocol("auc", "raw", 10, 3, 1).label("auc-j48", "corrected-t")
        'tab:auc-j48:3x10-fold:corrected-t'
        """
        if self.has_test_set:
            return f"tab:{name}:test-set"
        return f"tab:{name}:{self.repeats}x{self.folds}-fold:{test}".removesuffix(":")


def titles(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """Each method's heading. A name stays as it is if its title is another method's name."""
    texts = {name: str(name) for name in names}
    headings = {}
    for name, text in texts.items():
        title = _TITLES.get(text, text)
        headings[name] = text if title in texts.values() else title
    return headings


def measure_in_a_sentence(measure: str, with_unit: bool = False) -> str:
    """In LaTeX, and in lower case unless it is an abbreviation."""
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
    """
    >>> in_a_list(["a", "b", "c"]), in_a_list(["a, b", "c"], ";")
    ('a, b and c', 'a, b; and c')
    """
    if len(items) == 1:
        return items[0]
    before_last = " and " if separator == "," else f"{separator} and "
    return f"{separator} ".join(items[:-1]) + before_last + items[-1]
