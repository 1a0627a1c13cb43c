"""A tree for a reader: its rules, the rule of each row, and what each attribute contributes."""

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.labels import decoded
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.trees.structure import Node, Route, Tree


def rule_table(tree: Tree) -> pd.DataFrame:
    leaves = tree.leaves
    table = {
        "rule": rule_texts(tree),
        "predicted": [decoded(tree.classes[leaf.predicted]) for leaf in leaves],
        "count": [leaf.count for leaf in leaves],
        "errors": [leaf.errors for leaf in leaves],
    }
    probabilities = np.array([tree.scaled_probabilities(leaf) for leaf in leaves])
    for number, name in tree.probability_names.items():
        table[name] = probabilities[:, number]
    rules = pd.DataFrame(table)
    rules.attrs["counts"] = tree.counted
    return rules


def rule_texts(tree: Tree) -> list[str]:
    """One for each leaf."""
    return [_rule_text(route) for node, route in tree.routes() if not node.branches]


def _rule_text(route: Route) -> str:
    parts = []
    for name, step in route.items():
        phrases = step.condition.phrases(name)
        text = " or ".join(phrases)
        parts.append(f"({text})" if len(phrases) > 1 and len(route) > 1 else text)
    return " and ".join(parts) or "always"


def deciding_leaves(tree: Tree, rows: Dataset) -> Ints:
    """For each row, the number of the leaf that gets most of it, or the first of several."""
    attributes = (binning.attribute for binning in tree.binnings.values())
    columns = under_header(rows, rows.header.replacing(attributes)).columns
    bins = {name: binning.numbers(columns[name]) for name, binning in tree.binnings.items()}
    leaf_numbers = {leaf: number for number, leaf in enumerate(tree.leaves)}

    deciding = np.zeros(rows.n_rows, dtype=np.int64)
    most_weight = np.zeros(rows.n_rows)
    arriving = {tree.root: (np.arange(rows.n_rows), np.ones(rows.n_rows))}
    for node in tree.nodes:
        here, weights = arriving.pop(node)
        if not node.branches:
            is_more = weights > most_weight[here]
            deciding[here[is_more]] = leaf_numbers[node]
            most_weight[here[is_more]] = weights[is_more]
        for (condition, share), child in node.branches:
            numbers = bins[condition.attribute.name][here]
            passing = weights * np.where(numbers < 0, share, condition.bins[numbers])
            arriving[child] = (here[passing > 0], passing[passing > 0])
    return deciding


def importances(tree: Tree) -> Floats:
    """For each column of X, its share of all the entropy that the splits remove."""
    removed = dict.fromkeys(tree.header.input_names, 0.0)
    for node in tree.nodes:
        if node.branches:
            name = node.branches[0].step.condition.attribute.name
            left = sum(_total_entropy(child) for _, child in node.branches)
            removed[name] += max(0.0, _total_entropy(node) - left)
    amounts = np.array(list(removed.values()))
    return amounts / amounts.sum() if amounts.any() else amounts


def _total_entropy(node: Node) -> float:
    counts = node.counts[node.counts > 0]
    return float(counts @ np.log(counts.sum() / counts))
