"""Build a J48 model from a tree that Python has. It scores as any J48 does."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jpype

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.weka.commands import (
    COST_SENSITIVE,
    FILTERED,
    cost_matrix_in_java,
    forget_working_folder,
    new_weka_object,
)
from pyweka_lpdisc.weka.exporting import filtered_classifier, fitted_cuts
from pyweka_lpdisc.weka.jvm import in_java
from pyweka_lpdisc.weka.model import WekaModel
from pyweka_lpdisc.weka.recipe import Recipe
from pyweka_lpdisc.weka.rows import weka_header


class GivenSplit(NamedTuple):
    """A split for Weka to keep, as `GivenSplit.java` describes it."""

    column: int
    spans: list[tuple[float, int]]
    missing_branch: int
    shares: list[float]


@dataclass(frozen=True)
class GivenTree:
    nodes: Sequence[GivenSplit | Floats]
    """In the order in which they are printed. A leaf is its probabilities."""
    text: str
    """All that J48 prints below its title."""
    graph: str
    plain_data: str
    costs: Floats | None

    def parts(self) -> list[str]:
        """Return the texts that `GivenTree.plant` takes in Java."""
        return [self.text, self.graph, self.plain_data, *map(_node_line, self.nodes)]


def _node_line(node: GivenSplit | Floats) -> str:
    if not isinstance(node, GivenSplit):
        return _listed(node)
    ends, branches = zip(*node.spans, strict=True)
    fields = [_listed(node.shares), node.column, node.missing_branch]
    return ";".join(map(str, [*fields, _listed(ends), _listed(branches)]))


def _listed(numbers: Iterable[float]) -> str:
    """Return the numbers as Java reads them.

    JSON spells infinity as Java does. Adding zero makes 0 of -0.
    """
    return ",".join(json.dumps(float(number) + 0.0) for number in numbers)


@in_java
def built_model(
    tree: GivenTree, header: Header, command: Sequence[str], recipe: Recipe | None, is_ordinal: bool
) -> WekaModel:
    """Return the J48 of `command` with this tree in it, behind a filter that passes raw values.

    If Weka trains the model again, that filter fits bins by the `recipe`.
    """
    rows = weka_header(header)
    learner = new_weka_object("weka.classifiers.Classifier", command)
    jpype.JClass("lpdisc.GivenTree").plant(learner, rows, tree.parts())
    if tree.costs is not None:
        deciding = jpype.JClass(COST_SENSITIVE)()
        deciding.setClassifier(learner)
        deciding.setCostMatrix(cost_matrix_in_java(tree.costs))
        deciding.setMinimizeExpectedCost(True)
        forget_working_folder(deciding)
        learner = deciding
    front = fitted_cuts(rows, recipe, is_ordinal=is_ordinal)
    return WekaModel(filtered_classifier(FILTERED, front, learner), rows)
