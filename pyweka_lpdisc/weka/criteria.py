"""Give J48 a user's split criterion, and ask it for the candidates at a node."""

from collections.abc import Sequence
from typing import NamedTuple

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.user_functions import CountsFunction, one_number_each
from pyweka_lpdisc.weka.commands import CRITERION_J48, FILTERED, new_weka_object
from pyweka_lpdisc.weka.jvm import JavaObject, in_java
from pyweka_lpdisc.weka.rows import BinnedColumns, doubles, instances


class Candidate(NamedTuple):
    """One attribute's best split at a node, as `CandidateRow.java` describes it."""

    attribute: str
    branches: list[str]
    is_eligible: bool
    scores: list[float]
    """Under each of the criteria that were asked for."""


def give_function(classifier: JavaObject, function: CountsFunction, data: Dataset) -> None:
    """Hand the function to the tree inside the classifier. Call it inside `in_java`."""
    present = np.unique(data.classes[data.has_target]).tolist()
    classes = Classes(data.header.class_attribute.labels, tuple(present)).in_sorted_order
    java_doubles = jpype.JArray(jpype.JDouble)

    def scores(cells: JavaObject, n_branches: int, n_classes: int) -> JavaObject:
        counts = np.asarray(cells).reshape(-1, n_branches, n_classes)[:, :, classes]
        try:
            return java_doubles(one_number_each(function, counts, "criterion", "candidate"))
        except Exception:
            raise  # Under an older JPype, an error keeps its traceback only if it was once caught.

    scorer = jpype.JProxy("weka.classifiers.trees.criterion.CountScorer", {"scores": scores})
    _tree_in(classifier).useFunction(scorer)


def _tree_in(classifier: JavaObject) -> JavaObject:
    while not isinstance(classifier, jpype.JClass(CRITERION_J48)):
        classifier = classifier.getClassifier()
    return classifier


@in_java
def candidates_at_node(
    command: Sequence[str],
    function: CountsFunction | None,
    criteria: Sequence[str],
    data: Dataset,
    shares: Floats,
    binned: BinnedColumns | None,
) -> list[Candidate]:
    """Return what each attribute offers to the tree of `command`, given so much of each row."""
    classifier = new_weka_object("weka.classifiers.Classifier", command)
    rows = instances(data, binned.attributes(data.header) if binned else ())
    if isinstance(classifier, jpype.JClass(FILTERED)):
        classifier.getFilter().setInputFormat(rows)
        rows = jpype.JClass("weka.filters.Filter").useFilter(rows, classifier.getFilter())
    if function:
        give_function(classifier, function, data)
    return [
        Candidate(
            str(row.attribute),
            list(map(str, row.branches)),
            bool(row.isEligible),
            [float(row.score(name)) for name in criteria],
        )
        for row in _tree_in(classifier).candidates(rows, doubles(shares))
    ]
