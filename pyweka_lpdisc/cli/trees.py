"""Commands that train a tree or use one."""

import os
from typing import Annotated

from typer import Option

from pyweka_lpdisc.cli.options import Criterion, Cutting, Growing, Reading, Source
from pyweka_lpdisc.report.text import visible_lines


def tree(
    source: Source,
    reading: Reading,
    cutting: Cutting,
    growing: Growing,
    criterion: Annotated[Criterion, Option(help="The split rule.")] = "gain_ratio",
) -> None:
    """Discretize, train one tree in Weka, and print it."""
    classifier = growing.classifier(cutting).set_params(criterion=criterion)
    data = reading.read(source)
    print(visible_lines(classifier.fit(data.X, data.y, data.weights).to_text()))


def classpath() -> None:
    """Print the class path that plain Java needs to run CriterionJ48."""
    from pyweka_lpdisc.bridge.classpath import jars

    print(os.pathsep.join(jars()))
