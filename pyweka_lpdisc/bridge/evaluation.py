"""Weka's own evaluation text, for predictions that are already made."""

from collections.abc import Iterable

import jpype

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.rows import doubles, instances
from pyweka_lpdisc.data.dataset import Dataset


@in_java
def evaluation_text(data: Dataset, tests: Iterable[tuple[Ints, Ints, Floats]]) -> str:
    """Each test is its training rows, its test rows, and the distributions for the latter."""
    classes = data.with_columns([])
    evaluation = jpype.JClass("weka.classifiers.Evaluation")(instances(classes))
    for train, test, distributions in tests:
        evaluation.setPriors(instances(classes.take(train)))
        rows = instances(classes.take(test))
        jpype.JClass("lpdisc.Bulk").record(evaluation, rows, doubles(distributions))
    summary = evaluation.toSummaryString("=== Summary ===\n", False)
    if data.header.has_numeric_target:
        return str(summary)
    return f"{summary}\n{evaluation.toClassDetailsString()}\n{evaluation.toMatrixString()}"
