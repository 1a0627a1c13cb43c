"""Weka's classes by their command lines, and its own filters and evaluation.

A command is a list of words: a class name, then its options.
"""

import re
import threading
from collections.abc import Iterable, Sequence

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.text import number_text
from pyweka_lpdisc.weka.jvm import JavaObject, in_java
from pyweka_lpdisc.weka.recipe import bin_lists, with_null_bins
from pyweka_lpdisc.weka.rows import dataset_of, doubles, instances

STOCK_J48 = "weka.classifiers.trees.J48"
CRITERION_J48 = "weka.classifiers.trees.CriterionJ48"
DISTILLED_J48 = "weka.classifiers.trees.DistilledJ48"
ONLY_IN_PYTHON = "-only-in-python"
LP_J48 = "weka.classifiers.trees.LPJ48"
OUR_TREES = (CRITERION_J48, DISTILLED_J48)
FILTERED = "weka.classifiers.meta.FilteredClassifier"
COST_SENSITIVE = "weka.classifiers.meta.CostSensitiveClassifier"
APPLY_CUTS = "weka.filters.unsupervised.attribute.ApplyCuts"

_creating = threading.Lock()
_CUTTING_LIKE_J48 = frozenset(
    [CRITERION_J48, STOCK_J48, "weka.classifiers.rules.PART", "weka.classifiers.trees.LMT"]
)
_LOADS_MODEL = re.compile(
    r"\.SerializedClassifier\b|\.InputMappedClassifier\b.*\s-L\s|\.Vote\b.*\s-P\s+[^\s\d]"
    r"|\.AddClassification\b.*\s-serialized\s"
)

MDL_FILTER = "weka.filters.supervised.attribute.Discretize"


@in_java
def split_command(line: str) -> list[str]:
    """Return the words of a command line, by Weka's rules for quotes."""
    if not line.strip():
        raise InputError("a Weka command line needs a class name")
    return list(map(str, jpype.JClass("weka.core.Utils").splitOptions(line)))


def joined_command(words: Sequence[str]) -> str:
    """Return words that have no quotes of their own as one line. It needs no Java."""
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def new_weka_object(kind: str, command: Sequence[str]) -> JavaObject:
    """Return the Weka object that a command describes. Call this inside `in_java`.

    The wrapper's own way would print a failure, and return None.
    """
    with _creating:  # Weka's loader of packages fails if two threads ask it for one class.
        made = jpype.JClass("weka.core.Utils").forName(
            jpype.JClass(kind), command[0], list(command[1:])
        )
    forget_working_folder(made)
    return made


def forget_working_folder(learner: JavaObject) -> None:
    """Keep the name of the user's working folder out of a saved model, at any depth.

    A learner with costs notes that folder, but needs it only if it has been given no matrix.
    """
    if isinstance(learner, jpype.JClass(COST_SENSITIVE)):
        source = learner.getCostMatrixSource()
        if source.getSelectedTag().getID() == learner.MATRIX_SUPPLIED:
            learner.setOnDemandDirectory(jpype.JClass("java.io.File")("."))
            learner.setCostMatrixSource(source)  # Setting the folder has changed it.
    if isinstance(learner, jpype.JClass("weka.classifiers.SingleClassifierEnhancer")):
        forget_working_folder(learner.getClassifier())
    if isinstance(learner, jpype.JClass("weka.classifiers.MultipleClassifiersCombiner")):
        for member in learner.getClassifiers():
            forget_working_folder(member)
    if isinstance(learner, jpype.JClass("weka.classifiers.meta.Stacking")):
        forget_working_folder(learner.getMetaClassifier())


def is_filter(line: str) -> bool:
    return "filters" in line.strip().partition(" ")[0].split(".")


def loads_model(line: str) -> bool:
    """Return whether a command line reads a finished model from a file, and does not train it."""
    return bool(_LOADS_MODEL.search(line))


def cuts_at_values(command: Sequence[str]) -> bool:
    """Return whether the learner, or one inside it, cuts at training values as J48 does."""
    has_such = not _CUTTING_LIKE_J48.isdisjoint(command)
    return has_such and "-doNotMakeSplitPointActualValue" not in command


def behind_cuts(
    fitted: Discretization, mode: str, command: Sequence[str], header: Header
) -> list[str]:
    """Return a command for the classifier with the cuts inside, for raw rows of this header."""
    number_of = {name: number for number, name in enumerate(header.names, 1)}
    numbers = [number_of[name] for name in fitted.header.names]
    cuts, more = bin_lists(with_null_bins(fitted), numbers)
    ordinal = " -ordinal" if mode == "dynamic" else ""
    line = f'{APPLY_CUTS} -cuts "{cuts}" -more-bins "{more}"{ordinal}'
    return [FILTERED, "-F", line, "-W", command[0], "--", *command[1:]]


def weighs_costs(command: Sequence[str]) -> bool:
    """Return whether the learner, or one inside it, has a cost matrix of its own."""
    return any("-cost-matrix" in word or COST_SENSITIVE in word for word in command)


def behind_costs(costs: Floats, command: Sequence[str]) -> list[str]:
    """Return a command for the same classifier, on rows that Weka weights by their costs."""
    return [
        COST_SENSITIVE,
        "-cost-matrix",
        _matrix_text(costs),
        "-W",
        command[0],
        "--",
        *command[1:],
    ]


def cost_matrix_in_java(costs: Floats) -> JavaObject:
    """Return Weka's `CostMatrix`. Call it inside `in_java`."""
    return jpype.JClass("weka.classifiers.CostMatrix").parseMatlab(_matrix_text(costs))


def _matrix_text(costs: Floats) -> str:
    return "[" + "; ".join(" ".join(map(number_text, row)) for row in costs) + "]"


@in_java
def suited_mode(command: Sequence[str]) -> str:
    """Return the mode in which this learner should get its intervals.

    Trees and rules need intervals in order, or each would cost them a branch or a rule.
    """
    try:
        learner = new_weka_object("weka.classifiers.Classifier", command)
    except jpype.JException:  # Training will report it, for this learner alone.
        return "static"
    numeric = jpype.JClass("weka.core.Capabilities$Capability").NUMERIC_ATTRIBUTES
    if not learner.getCapabilities().handles(numeric):
        return "static"
    return "dynamic" if _is_tree_or_rules(learner) else "static"


def _is_tree_or_rules(learner: JavaObject) -> bool:
    """Return whether it is one of Weka's, extends one, or is made only of such."""
    for ancestor in type(learner).__mro__:
        if re.match(r"weka\.classifiers\.(trees|rules)\.", ancestor.__name__):
            return True
    if isinstance(learner, jpype.JClass("weka.classifiers.SingleClassifierEnhancer")):
        return _is_tree_or_rules(learner.getClassifier())
    if isinstance(learner, jpype.JClass("weka.classifiers.MultipleClassifiersCombiner")):
        return all(map(_is_tree_or_rules, learner.getClassifiers()))
    return False


class FittedFilter:
    """A Weka filter that is fitted once, for all the learners of a fold.

    All learners share one FilteredClassifier, so training another makes the last model invalid.
    """

    @in_java
    def __init__(self, command: list[str], train: Dataset) -> None:
        unfitted = new_weka_object("weka.filters.Filter", command)
        self.shared: JavaObject = jpype.JClass("lpdisc.SharedFilter")(unfitted, instances(train))

    @in_java
    def training_rows(self) -> Dataset:
        return dataset_of(self.shared.filteredRows())

    @in_java
    def cuts(self) -> dict[str, Cuts]:
        """Return the cuts of each attribute that the filter has cut, if it tells them."""
        fitted = self.shared.getFilter()
        if not hasattr(fitted, "getCutPoints"):
            return {}
        raw, output = fitted.getCopyOfInputFormat(), fitted.getOutputFormat()
        cuts = {}
        for at in range(raw.numAttributes()):
            name = str(raw.attribute(at).name())
            became = output.attribute(name)
            points = tuple(map(float, fitted.getCutPoints(at) or ()))
            if points and became is not None and became.numValues() == len(points) + 1:
                cuts[name] = points
        return cuts

    @in_java
    def apply(self, rows: Dataset) -> Dataset:
        use = jpype.JClass("weka.filters.Filter").useFilter
        result = dataset_of(use(instances(rows), self.shared.getFilter()))
        if result.n_rows != rows.n_rows:
            raise InputError("the filter adds or removes test rows, which then cannot be scored")
        return result


@in_java
def mdl_cuts(data: Dataset) -> dict[str, Cuts]:
    names = data.header.numeric_names
    target = data.header.class_attribute
    # The filter would count a row without a class as a row of the first class.
    labelled = data.take(np.flatnonzero(data.classes >= 0))
    header = Header("numeric", (*map(Attribute, names), target), target.name)
    rows = instances(Dataset(header, labelled.columns, labelled.weights))
    discretize = jpype.JClass(MDL_FILTER)()
    discretize.setUseBinNumbers(True)  # The filter's own labels have six decimals, and can collide.
    discretize.setInputFormat(rows)
    jpype.JClass("weka.filters.Filter").useFilter(rows, discretize)
    return {name: tuple(discretize.getCutPoints(at) or ()) for at, name in enumerate(names)}


@in_java
def evaluation_text(
    data: Dataset,
    tests: Iterable[tuple[Ints, Ints, Floats, Ints | None]],
    title: str | None = None,
    costs: Floats | None = None,
) -> str:
    """Return Weka's evaluation of answers that are already given, with their cost if it is known.

    Each test is its training rows, its test rows, the distributions for the latter, and their
    predicted classes if those need not be the likeliest. It is laid out as in the Explorer or, with
    a title, as on Weka's command line.
    """
    classes = data.with_columns([])
    matrix = None if costs is None else cost_matrix_in_java(costs)
    evaluation = jpype.JClass("lpdisc.GivenEvaluation")(instances(classes), matrix)
    for train, test, distributions, choices in tests:
        evaluation.setPriors(instances(classes.take(train)))
        rows = instances(classes.take(test))
        chosen = None if choices is None else doubles(choices.astype(np.float64))
        evaluation.record(rows, doubles(distributions), chosen)
    summary = evaluation.toSummaryString(f"{title or '=== Summary ==='}\n", False)
    if data.header.has_numeric_target:
        return str(summary)
    parts = [summary, evaluation.toClassDetailsString(), evaluation.toMatrixString()]
    return ("\n\n" if title else "\n").join(map(str, parts))
