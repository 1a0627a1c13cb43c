"""A tree's nodes as JSON. Reading checks that every row would find its way to a leaf."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import Annotated, NotRequired, TypedDict

import numpy as np
from msgspec import Meta

from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import Node, Step, Tree, linked, tested_as

_ROUNDING = 1e-6

_Share = Annotated[float, Meta(ge=0, le=1 + _ROUNDING)]
_Weight = Annotated[float, Meta(ge=0, le=np.finfo(float).max.item())]


class BranchJson(TypedDict):
    parent: int
    attribute: str
    ranges: NotRequired[list[tuple[float | None, float | None]]]
    """Each is above one end and up to the other. An open end is null."""
    codes: NotRequired[list[float]]
    """The special values that it takes, whatever range they lie in."""
    labels: NotRequired[list[str]]
    missing: NotRequired[bool]
    """Without this, a missing value takes every branch by its share."""
    share: _Share
    printed_as: NotRequired[str]


class NodeJson(TypedDict):
    node: int
    branch: NotRequired[BranchJson]
    counts: list[_Weight]
    probabilities: list[_Share]


def nodes_to_json(tree: Tree) -> list[NodeJson]:
    branches = {
        child: _branch_to_json(number, step, child)
        for number, node in enumerate(tree.nodes)
        for step, child in node.branches
    }
    content: list[NodeJson] = []
    for number, node in enumerate(tree.nodes):
        counts, shares = node.counts.tolist(), node.probabilities.tolist()
        if node is tree.root:
            content.append(NodeJson(node=number, counts=counts, probabilities=shares))
        else:
            content.append(
                NodeJson(node=number, branch=branches[node], counts=counts, probabilities=shares)
            )
    return content


def _branch_to_json(parent: int, step: Step, child: Node) -> BranchJson:
    condition = step.condition
    attribute = condition.attribute
    content = BranchJson(parent=parent, attribute=attribute.name, share=step.share)
    if attribute.kind == "nominal":
        content["labels"] = [attribute.labels[number] for number in condition.labels]
    else:
        content["ranges"] = [(_end(above), _end(up_to)) for above, up_to in condition.ranges]
    if codes := [value for value, is_taken in condition.special.items() if is_taken]:
        content["codes"] = codes
    if condition.takes_missing is not None:
        content["missing"] = condition.takes_missing
    if child.printed_as:
        content["printed_as"] = child.printed_as
    return content


def _end(number: float) -> float | None:
    return number if math.isfinite(number) else None


def nodes_from_json(content: list[NodeJson], header: Header, absent: list[int]) -> list[Node]:
    """Return the nodes, or raise a ValueError that says what is wrong with them."""
    if not content or [stored["node"] for stored in content] != list(range(len(content))):
        raise ValueError("its nodes must be numbered from 0, in their order")
    if "branch" in content[0]:
        raise ValueError("no branch can lead to its first node")
    branches = [stored["branch"] for stored in content[1:]]
    parents = [branch["parent"] for branch in branches]
    nodes = [
        _node(stored, depth, header)
        for stored, depth in zip(content, _depths(parents), strict=True)
    ]
    linked(parents, _steps(branches, header), nodes)

    shares_missing: dict[str, set[bool]] = defaultdict(set)
    for number, node in enumerate(nodes):
        if node.branches:
            _require_sound_split(number, [step for step, _ in node.branches])
            on_attribute = shares_missing[node.attribute.name]
            on_attribute.update(step.condition.shares_missing for step, _ in node.branches)
            if len(on_attribute) > 1:
                raise ValueError(f'all branches on {node.attribute.name!r} or none need "missing"')
        total = node.probabilities.sum()
        # Smoothing may have given the rest to a class that training did not have.
        is_whole = abs(total - 1) < _ROUNDING or (absent and total < 1)
        if not is_whole or node.probabilities[absent].any():
            raise ValueError(f"the probabilities of node {number} do not add up to 1")
    return nodes


def _depths(parents: list[int]) -> list[int]:
    depths = [0]
    path = [0]
    for number, parent in enumerate(parents, 1):
        while path and path[-1] != parent:
            path.pop()
        if not path:
            raise ValueError(f"node {number} must follow its parent, or a subtree of that parent")
        depths.append(len(path))
        path.append(number)
    return depths


def _node(content: NodeJson, depth: int, header: Header) -> Node:
    n_classes = len(header.class_attribute.labels)
    if {len(content["counts"]), len(content["probabilities"])} != {n_classes}:
        raise ValueError(f"node {content['node']} needs a count and a probability for each class")
    words = content["branch"].get("printed_as", "") if "branch" in content else ""
    return Node(depth, np.array(content["counts"]), np.array(content["probabilities"]), [], words)


def _steps(branches: list[BranchJson], header: Header) -> list[Step]:
    features = {attribute.name: tested_as(attribute) for attribute in header.features}
    label_numbers = {
        name: {label: number for number, label in enumerate(attribute.labels)}
        for name, attribute in features.items()
    }
    codes_of_split: dict[int, list[float]] = defaultdict(list)
    for branch in branches:
        codes_of_split[branch["parent"]] += branch.get("codes", [])

    steps = []
    for branch in branches:
        attribute = features[branch["attribute"]]
        if attribute.kind == "nominal":
            numbers = sorted(label_numbers[attribute.name][label] for label in branch["labels"])
            condition = Condition(attribute, (), {}, tuple(numbers), branch.get("missing"))
        else:
            condition = _on_number(attribute, branch, codes_of_split[branch["parent"]])
        steps.append(Step(condition, branch["share"]))
    return steps


def _on_number(attribute: Attribute, branch: BranchJson, all_codes: list[float]) -> Condition:
    ends = [end for pair in branch["ranges"] for end in pair if end is not None]
    if attribute.kind != "numeric" or not all(map(math.isfinite, [*ends, *all_codes])):
        raise ValueError(f"a branch on {attribute.name!r} needs an attribute and ends of numbers")
    ranges = sorted(
        (-math.inf if above is None else above, math.inf if up_to is None else up_to)
        for above, up_to in branch["ranges"]
    )
    special = {value: value in branch.get("codes", []) for value in sorted(all_codes)}
    return Condition(attribute, tuple(ranges), special, (), branch.get("missing"))


def _require_sound_split(number: int, steps: list[Step]) -> None:
    conditions = [step.condition for step in steps]
    first = conditions[0]
    if first.attribute.kind == "nominal":
        labels = sorted(label for condition in conditions for label in condition.labels)
        takes_all_once = bool(labels) and labels == list(range(len(first.attribute.labels)))
    else:
        ranges = sorted(pair for condition in conditions for pair in condition.ranges)
        chain = [(-math.inf, -math.inf), *ranges, (math.inf, math.inf)]
        n_codes = sum(sum(condition.special.values()) for condition in conditions)
        takes_all_once = n_codes == len(first.special) and all(
            lower[1] == higher[0] and higher[0] <= higher[1] for lower, higher in pairwise(chain)
        )
    n_missing = sum(bool(condition.takes_missing) for condition in conditions)
    is_one_attribute = all(condition.attribute is first.attribute for condition in conditions)
    if not (is_one_attribute and takes_all_once and (first.shares_missing or n_missing == 1)):
        raise ValueError(
            f"the branches of node {number} must take each value of one attribute once"
        )
    if abs(sum(step.share for step in steps) - 1) > _ROUNDING:
        raise ValueError(f"the shares of the branches of node {number} do not add up to 1")
