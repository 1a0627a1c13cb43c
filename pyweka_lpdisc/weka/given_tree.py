"""Build a J48 model from a tree that Python has. It scores as any J48 does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.weka.commands import COST_SENSITIVE, FILTERED, cost_matrix_in_java, created
from pyweka_lpdisc.weka.exporting import assembled, fitted_cuts
from pyweka_lpdisc.weka.jvm import JavaObject, in_java
from pyweka_lpdisc.weka.model import WekaModel
from pyweka_lpdisc.weka.recipe import Recipe
from pyweka_lpdisc.weka.rows import doubles, weka_header


class GivenSplit(NamedTuple):
    """As `GivenSplit.java` describes it."""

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


@in_java
def built_model(
    tree: GivenTree, header: Header, command: Sequence[str], recipe: Recipe | None, is_ordinal: bool
) -> WekaModel:
    """Return the J48 of `command` with this tree in it, behind a filter that passes raw values.

    If Weka trains the model again, that filter fits bins by the `recipe`.
    """
    rows = weka_header(header)
    learner = created("weka.classifiers.Classifier", command)
    _root(tree.nodes, rows).plantIn(learner, tree.text, tree.graph, tree.plain_data)
    if tree.costs is not None:
        deciding = jpype.JClass(COST_SENSITIVE)()
        deciding.setClassifier(learner)
        deciding.setCostMatrix(cost_matrix_in_java(tree.costs))
        deciding.setMinimizeExpectedCost(True)
        learner = deciding
    front = fitted_cuts(rows, recipe, is_ordinal=is_ordinal)
    return WekaModel(assembled(FILTERED, front, learner), rows)


def _root(nodes: Sequence[GivenSplit | Floats], header: JavaObject) -> JavaObject:
    new_node = jpype.JClass("lpdisc.GivenTree")
    new_split = jpype.JClass("lpdisc.GivenSplit")
    finished: list[JavaObject] = []
    for node in reversed(nodes):
        if isinstance(node, GivenSplit):
            ends, branches = zip(*node.spans, strict=True)
            split = new_split(
                node.column, doubles(np.add(ends, 0.0)), branches, node.missing_branch, node.shares
            )
            children = [finished.pop() for _ in node.shares]
            finished.append(new_node(header, split, children))
        else:
            finished.append(new_node(header, new_split(doubles(node)), []))
    return finished.pop()
