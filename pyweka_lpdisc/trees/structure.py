"""A fitted tree as plain data. Weka, the search or a file gives one, and all else reads it."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.trees.conditions import Condition

DISTILLED_TITLE = "J48 distilled tree"

TIE = 1e-12
"""Probabilities this close are equal. A row with a missing value gets sums, which are rounded."""


def likeliest(probabilities: Floats) -> Ints:
    """Return the place of the first of the highest, along the last axis."""
    highest = probabilities.max(axis=-1, keepdims=True)
    return np.asarray((probabilities >= highest - TIE).argmax(axis=-1))


def shown_classes(labels: Values, absent: list[int]) -> Ints:
    """Return the numbers of the classes that training had, sorted as scikit-learn wants."""
    order = np.argsort(pd.factorize(labels, sort=True)[0])
    return order[~np.isin(order, absent)]


def tested_as(attribute: Attribute) -> Attribute:
    """Return the attribute as a condition has it. There a date is a number of milliseconds."""
    if attribute.kind == "date":
        return Attribute(attribute.name, date_format=attribute.date_format, unit="date")
    return attribute


def merits(costs: Floats) -> Floats:
    """Return factors by which probabilities add up to most for the class of least expected cost."""
    return np.asarray(1 - costs / (costs.max() or 1))


@dataclass(frozen=True, eq=False)
class Node:
    depth: int
    counts: Floats
    """The training weight of each class, in the header's order."""
    probabilities: Floats
    """What it predicts as a leaf."""
    branches: list["Branch"] = field(default_factory=list, repr=False)
    printed_as: str = ""
    """Weka's words for the branch that leads here, if Weka grew it."""

    @property
    def count(self) -> float:
        return float(self.counts.sum())

    @property
    def attribute(self) -> Attribute:
        """The attribute that a split tests."""
        return self.branches[0].step.condition.attribute


class Step(NamedTuple):
    condition: Condition
    share: float
    """How much of a row gets through, if its value is missing and has no bin."""


class Branch(NamedTuple):
    step: Step
    child: Node


Route = dict[str, Step]
"""All steps from the root to a node, with those on one attribute merged."""


def linked(parents: Iterable[int], steps: Iterable[Step], nodes: list[Node]) -> list[Node]:
    """Give each node after the first to its parent, and return them all."""
    for parent, step, node in zip(parents, steps, nodes[1:], strict=True):
        nodes[parent].branches.append(Branch(step, node))
    return nodes


@dataclass(frozen=True)
class Tree:
    title: str
    nodes: list[Node]
    """In the order in which they are printed. A tree may be too deep for recursion."""
    header: Header
    classes: Values
    """In the header's order, and in the type that the user gave them."""
    shown: Ints
    """The numbers of the classes that training had, in the order of `classes_`."""
    counted: str
    """What the nodes count: "rows", or the "weights" as they were given."""
    costs: Floats | None = None
    """By true and predicted class. With them, it predicts the class of least expected cost."""
    known_event: int | None = None
    """What the fit took for the event. A file of an earlier release does not say."""
    refuses_unseen: bool = False

    @property
    def is_distilled(self) -> bool:
        return self.title == DISTILLED_TITLE

    @cached_property
    def attributes(self) -> list[Attribute]:
        """The attributes that it tests, in the header's order.

        A date among them is in milliseconds.
        """
        tested = {node.attribute.name: node.attribute for node in self.nodes if node.branches}
        return [tested[name] for name in self.header.names if name in tested]

    @cached_property
    def needs_rescaling(self) -> bool:
        """Whether probabilities add up to less than 1, as smoothing gave an absent class some."""
        if len(self.shown) == len(self.labels):
            return False
        return any(0 < leaf.probabilities.sum() < 1 - TIE for leaf in self.leaves)

    @cached_property
    def event(self) -> int | None:
        """Of two classes, the one whose probability is the risk. A scorecard picks the same."""
        if self.known_event is not None:
            return self.known_event
        present = Classes(self.labels).with_totals(self.root.counts, None).present
        return present[-1] if len(present) == 2 else None

    def decisions(self, probabilities: Floats) -> Ints:
        """Return the predicted classes. The last axis has a probability for each of `labels`."""
        return likeliest(
            probabilities if self.costs is None else probabilities @ merits(self.costs)
        )

    def predicted(self, node: Node) -> int:
        return int(self.decisions(node.probabilities))

    def errors(self, node: Node) -> float:
        """Return the training weight of the other classes than the predicted one."""
        return float(node.counts[np.arange(len(node.counts)) != self.predicted(node)].sum())

    def __getstate__(self) -> dict[str, Any]:
        """Put children before their parents, so that a pickle of a deep tree does not recurse."""
        state = {member.name: getattr(self, member.name) for member in fields(self)}
        return state | {"nodes": self.nodes[::-1]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, nodes=state["nodes"][::-1])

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

    @property
    def leaf_probabilities(self) -> Floats:
        """By leaf and class, what a row that reaches only that leaf gets."""
        return np.array([self.scaled_probabilities(leaf) for leaf in self.leaves])

    def subtree(self, top: Node) -> list[Node]:
        """Return a node and all that are below it, in their order."""
        later = self.nodes[self.nodes.index(top) + 1 :]
        return [top, *takewhile(lambda node: node.depth > top.depth, later)]

    def rebuilt(
        self,
        ends: Container[Node] = (),
        probabilities: Mapping[Node, Floats] | None = None,
        shares: Mapping[Node, float] | None = None,
    ) -> "Tree":
        """Return a copy in which the `ends` are leaves, and some nodes have other figures.

        A node's share is that of the branch that leads to it.
        """

        def copy(node: Node) -> Node:
            own = (probabilities or {}).get(node, node.probabilities)
            return replace(node, probabilities=own, branches=[])

        copies = {self.root: copy(self.root)}
        for node in (node for node in self.nodes if node in copies and node not in ends):
            for (condition, share), child in node.branches:
                copies[child] = copy(child)
                step = Step(condition, (shares or {}).get(child, share))
                copies[node].branches.append(Branch(step, copies[child]))
        return replace(self, nodes=[copies[node] for node in self.nodes if node in copies])

    def routes(self) -> Iterator[tuple[Node, Route]]:
        """Yield each node with its route, in the order of `nodes`."""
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
