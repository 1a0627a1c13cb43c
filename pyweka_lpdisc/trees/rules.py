"""A tree for a reader: its rules, and what each attribute contributes."""

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.labels import decoded
from pyweka_lpdisc.trees.structure import Node, Route, Tree


def rule_table(tree: Tree) -> pd.DataFrame:
    leaves = tree.leaves
    table = {
        "rule": rule_texts(tree),
        "predicted": [decoded(tree.classes[tree.predicted(leaf)]) for leaf in leaves],
        "count": [leaf.count for leaf in leaves],
        "errors": [tree.errors(leaf) for leaf in leaves],
    }
    probabilities = tree.leaf_probabilities
    for number, name in tree.probability_names.items():
        table[name] = probabilities[:, number]
    rules = pd.DataFrame(table)
    rules.attrs["counts"] = tree.counted
    return rules


def rule_texts(tree: Tree) -> list[str]:
    """Return the rule of each leaf."""
    return [_rule_text(route) for node, route in tree.routes() if not node.branches]


class Explanations:
    """The rule of each leaf, written once for all the rows that are ever explained."""

    def __init__(self, tree: Tree) -> None:
        self._texts = pd.Series(rule_texts(tree), dtype=str).array

    def of(self, leaves: Ints, index: pd.Index | None) -> "pd.Series[str]":
        # For one row, a slice takes a fraction of the time.
        texts = (
            self._texts[leaves[0] : leaves[0] + 1].copy()
            if len(leaves) == 1
            else self._texts[leaves]
        )
        return pd.Series(texts, index, name="rule", copy=False)


def _rule_text(route: Route) -> str:
    parts = []
    for name, step in route.items():
        phrases = step.condition.phrases(name)
        text = " or ".join(phrases)
        parts.append(f"({text})" if len(phrases) > 1 and len(route) > 1 else text)
    return " and ".join(parts) or "always"


def importances(tree: Tree) -> Floats:
    """Return each column's share of all the entropy that the splits remove."""
    removed = dict.fromkeys(tree.header.input_names, 0.0)
    for node in tree.nodes:
        if node.branches:
            left = sum(_total_entropy(child) for _, child in node.branches)
            removed[node.attribute.name] += max(0.0, _total_entropy(node) - left)
    amounts = np.array(list(removed.values()))
    return amounts / amounts.sum() if amounts.any() else amounts


def _total_entropy(node: Node) -> float:
    counts = node.counts[node.counts > 0]
    return float(counts @ np.log(counts.sum() / counts))
