"""The choice at the root, against the definitions worked out in Python."""

import math

import numpy as np
import pandas as pd

from pyweka_lpdisc import J48Classifier
from tests.oracles import class_table, entropy, information, midpoints
from tests.support import CRITERIA

ROWS = 120


def random_table(rng):
    y = rng.choice(4, ROWS, p=[0.4, 0.3, 0.2, 0.1])
    columns = {}
    for name in "abcde":
        labels = rng.integers(2, 8)
        codes = np.array([rng.choice(labels, p=p) for p in rng.dirichlet([0.6] * labels, 4)[y]])
        codes[rng.random(ROWS) < rng.choice([0, 0.2])] = -1
        columns[name] = pd.Categorical.from_codes(codes, [f"v{n}" for n in range(labels)])
    columns["x"] = (y + rng.normal(0, 0.8, ROWS)).round(1)
    return pd.DataFrame(columns), y


def offer(column, y):
    """The attribute's gain, as C4.5 adjusts it, and its branch-by-class table."""
    if column.dtype == "category":
        table = pd.crosstab(column, y).to_numpy()
        return information(table) * table.sum() / ROWS, table
    x = column.to_numpy()
    tables = [class_table(x, y, [cut]) for cut in midpoints(x)]
    tables = [table for table in tables if table.sum(axis=1).min() >= 0.1 * ROWS / 4]
    table = max(tables, key=information)
    return information(table) - math.log2(len(tables)) / ROWS, table


def expected_root(offers, y, criterion):
    offers = {
        name: (gain, table)
        for name, (gain, table) in offers.items()
        if gain > 0 and (table.sum(axis=1) >= 2).sum() >= 2
    }
    average = np.mean([gain for gain, _ in offers.values()])
    class_entropy = entropy(np.bincount(y))

    def merit(name):
        gain, table = offers[name]
        if criterion == "cami":
            return gain
        if criterion == "conditional_entropy":
            return -(class_entropy - gain)
        scale = {
            "gain_ratio": entropy([*table.sum(axis=1), ROWS - table.sum()]),
            "cair": entropy(table),
            "effcami": min(math.log2(len(table)), class_entropy),
        }[criterion]
        return gain / scale if gain >= average - 1e-3 else 0

    return max(offers, key=merit)


def test_each_criterion_picks_the_root_that_its_definition_picks():
    rng = np.random.default_rng(0)
    roots = {criterion: [] for criterion in CRITERIA}
    for _ in range(60):
        X, y = random_table(rng)
        offers = {name: offer(X[name], y) for name in X}
        for criterion in CRITERIA:
            tree = J48Classifier(criterion, max_branches=2, unpruned=True, collapse_tree=False)
            tree.fit(X, y)
            root = tree.to_text().splitlines()[3].split()[0]
            assert root == expected_root(offers, y, criterion), criterion
            roots[criterion].append(root)
    assert roots.pop("conditional_entropy") == roots["cami"]
    assert len(set(map(tuple, roots.values()))) == 4, "the tables must tell the criteria apart"
