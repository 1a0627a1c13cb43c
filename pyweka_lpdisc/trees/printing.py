"""A tree as text and as a graph, laid out as Weka lays out J48's."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS
from pyweka_lpdisc.text import visible
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import Node, Tree

_ABOUT_COSTS = "Each leaf predicts the class of least expected cost."
_ESCAPED_IN_A_GRAPH = str.maketrans({mark: f"\\{mark}" for mark in "\\'\"%"})
# Weka takes a weight below this for none.
_TRACE = 1e-6
# The colours of a leaf at no risk and at the tree's highest, as red, green and blue.
_SAFE = np.array([255, 255, 255])
_RISKY = np.array([240, 110, 90])


def tree_text(tree: Tree, criterion: str) -> str:
    # A tree of J48's own rule must print just as J48's does.
    is_named = tree.is_distilled or criterion != "gain_ratio"
    title = f"{tree.title} ({visible(criterion)})" if is_named else tree.title
    lines = [title, "-" * 18, "" if tree.root.branches else f": {_leaf_text(tree, tree.root)}"]
    for parent, words, node in _branches(tree):
        line = f"{'|   ' * parent.depth}{visible(parent.attribute.name)} {words}"
        lines.append(line if node.branches else f"{line}: {_leaf_text(tree, node)}")
    lines += ["", f"Number of Leaves  : \t{len(tree.leaves)}"]
    lines += ["", f"Size of the tree : \t{len(tree.nodes)}"]
    for remark in _remarks(tree):
        lines += ["", remark]
    return "\n".join(lines) + "\n"


def tree_dot(tree: Tree, for_weka: bool = False) -> str:
    """Return the tree in Graphviz's language. Weka's viewer reads no colours and no caption."""
    numbers = {node: number for number, node in enumerate(tree.nodes)}
    colours = risk_colours(tree) if tree.is_distilled and not for_weka else {}

    def box(node: Node) -> str:
        if node.branches:
            return f"N{numbers[node]} [label={_quoted(visible(node.attribute.name))} ]"
        style = "shape=box style=filled" + (f' fillcolor="{colours[node]}"' if colours else "")
        return f"N{numbers[node]} [label={_quoted(_leaf_text(tree, node))} {style} ]"

    lines = ["digraph J48Tree {", box(tree.root)]
    for parent, words, node in _branches(tree):
        lines += [f"N{numbers[parent]}->N{numbers[node]} [label={_quoted(words)}]", box(node)]
    if not for_weka and (remarks := _remarks(tree)):
        lines.append(f'label="{" ".join(remarks)}"')
    return "\n".join(lines) + "\n}\n"


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPED_IN_A_GRAPH)}"'


def _remarks(tree: Tree) -> list[str]:
    remarks = [] if tree.counted == "rows" else [ABOUT_GIVEN_WEIGHTS]
    return remarks if tree.costs is None else [*remarks, _ABOUT_COSTS]


def _branches(tree: Tree) -> Iterator[tuple[Node, str, Node]]:
    """Yield each node but the root, after its parent and the words of its branch."""
    above: dict[Node, tuple[Node, str]] = {}
    routes = dict(tree.routes()) if tree.is_distilled else {}
    for node in tree.nodes:
        if node in above:
            yield *above.pop(node), node
        earlier = routes.get(node, {}).get(node.attribute.name) if node.branches else None
        for step, child in node.branches:
            words = child.printed_as or _words(step.condition, earlier and earlier.condition)
            above[child] = (node, visible(words))


def _words(condition: Condition, earlier: Condition | None) -> str:
    """Return a test such as "> 30 or missing", without what an earlier split sent elsewhere."""
    if earlier:
        narrowed = condition.within(earlier)
        condition = replace(narrowed, ranges=condition.ranges)
    if earlier and condition.attribute.kind == "nominal":
        labels = tuple(condition.attribute.labels[number] for number in earlier.labels)
        places = tuple(np.searchsorted(earlier.labels, condition.labels).tolist())
        attribute = replace(condition.attribute, labels=labels)
        condition = replace(condition, attribute=attribute, labels=places)
    return " or ".join(condition.phrases()).replace(" or is missing", " or missing")


def _leaf_text(tree: Tree, leaf: Node) -> str:
    counts = _weight_text(leaf.count, tree)
    errors = tree.errors(leaf)
    if errors > (_TRACE if tree.counted == "rows" else 0):
        counts += f"/{_weight_text(errors, tree)}"
    text = f"{visible(tree.labels[tree.predicted(leaf)])} ({counts})"
    if not tree.is_distilled:
        return text
    label, probability = shown_probability(tree, leaf)
    return f"{text} p({visible(label)}) = {probability}"


def _weight_text(weight: float, tree: Tree) -> str:
    """Return a weight with two decimals as Weka does, or with three digits if it is small."""
    if tree.counted != "rows":
        return str(round(weight, 2) if weight >= 1 else float(f"{weight:.3g}"))
    rounded = math.floor(weight * 100 + 0.5) / 100
    if rounded < 1e7:
        return str(rounded)
    return np.format_float_scientific(rounded, trim="0", exp_digits=1).replace("e+", "E")


def shown_probability(tree: Tree, node: Node) -> tuple[str, str]:
    """Return the event, or of more classes the predicted one, and its probability as text.

    It has three decimals, or as many more as keep it apart from 0 and from 1.
    """
    number = tree.predicted(node) if tree.event is None else tree.event
    probability = float(tree.scaled_probabilities(node)[number])
    margin = min(probability, 1 - probability)
    decimals = max(3, -math.floor(math.log10(margin))) if margin > 1e-12 else 3
    return tree.labels[number], f"{probability:.{decimals}f}"


def risk_colours(tree: Tree) -> dict[Node, str]:
    """Return each node's colour, from white to red at the riskiest leaf. It needs two classes."""
    if tree.event is None:
        return {}
    risks = {node: tree.scaled_probabilities(node)[tree.event] for node in tree.nodes}
    highest = max(risks[leaf] for leaf in tree.leaves) or 1
    return {node: risk_colour(min(1, risk / highest)) for node, risk in risks.items()}


def risk_colour(share: float) -> str:
    """Return the colour for this share of the highest risk."""
    return "#" + bytes((_SAFE + share * (_RISKY - _SAFE)).round().astype(np.uint8)).hex()
