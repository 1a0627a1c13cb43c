"""A fitted tree as plain data. Its rules, exports and picture are all made from this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.trees.conditions import Condition

TIE = 1e-12
"""Probabilities this close are equal. A row with a missing value gets sums, which are rounded."""


def likeliest(probabilities: Floats) -> Ints:
    """Along the last axis, the first of the highest."""
    highest = probabilities.max(axis=-1, keepdims=True)
    return np.asarray((probabilities >= highest - TIE).argmax(axis=-1))


@dataclass(frozen=True, eq=False)
class Node:
    depth: int
    counts: Floats
    """The training weight of each class, in the header's order."""
    probabilities: Floats
    """What it predicts as a leaf."""
    branches: list["Branch"] = field(default_factory=list, repr=False)

    @property
    def predicted(self) -> int:
        return int(likeliest(self.probabilities))

    @property
    def count(self) -> float:
        return float(self.counts.sum())

    @property
    def errors(self) -> float:
        return float(np.delete(self.counts, self.predicted).sum())


class Step(NamedTuple):
    condition: Condition
    share: float
    """How much of a row gets through, if its value is missing and has no bin."""


class Branch(NamedTuple):
    step: Step
    child: Node


Route = dict[str, Step]
"""All steps from the root to a node, with those on one attribute merged."""


@dataclass(frozen=True)
class Tree:
    nodes: list[Node]
    """Each comes before its children. A tree may be too deep for recursion."""
    binnings: dict[str, Binning]
    """Of the attributes that it tests."""
    header: Header
    classes: Values
    """In the header's order, and in the type that the user gave them."""
    shown: Ints
    """The numbers of the classes that training had, in the order of `classes_`."""
    refuses_unseen: bool
    needs_rescaling: bool
    """Whether probabilities add up to less than 1, because smoothing gave an absent class some."""
    counted: str
    """What the nodes count: "rows", or the "weights" as they were given."""

    @property
    def root(self) -> Node:
        return self.nodes[0]

    @property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if not node.branches]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.header.class_attribute.labels

    @property
    def probability_names(self) -> dict[int, str]:
        """The column for each class that is shown."""
        return {number: f"p({self.labels[number]})" for number in self.shown.tolist()}

    def scaled_probabilities(self, node: Node) -> Floats:
        if self.needs_rescaling:
            return node.probabilities / float(node.probabilities.sum())
        return node.probabilities

    def routes(self) -> Iterator[tuple[Node, Route]]:
        """In the order of `nodes`."""
        waiting: dict[Node, Route] = {self.root: {}}
        for node in self.nodes:
            route = waiting.pop(node)
            for step, child in node.branches:
                name = step.condition.attribute.name
                if name in route:
                    earlier = route[name]
                    step = Step(
                        step.condition.within(earlier.condition), step.share * earlier.share
                    )
                waiting[child] = route | {name: step}
            yield node, route
