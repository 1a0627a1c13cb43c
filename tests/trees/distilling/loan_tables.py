"""A noisy table, its distilled tree, and how to follow a printed tree by hand."""

import re
from functools import cache

import numpy as np
import pandas as pd

from pyweka_lpdisc import (
    DistilledJ48,
)


def loans(seed, n=900):
    """Noisy classes that follow a whole number, a decimal, a label and the lack of a value."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "children": random.integers(0, 6, n),
            "ratio": random.normal(size=n).round(2),
            "region": random.choice(list("abcdef"), n),
            "income": np.where(random.random(n) < 0.2, np.nan, random.integers(10, 99, n) * 100),
            "noise": random.normal(size=n),
        }
    )
    score = X.children / 2 + X.ratio + 2 * X.region.isin(["a", "c", "f"]) + 2 * X.income.isna()
    score -= X.income.fillna(5000) / 3000
    return X, np.where(score + random.normal(size=n) > 1, "bad", "good")


@cache
def loan_tree():
    return DistilledJ48().fit(*loans(0))


def meets(condition, value):
    """As the manual says to read a printed branch."""
    if pd.isna(value):
        return condition.endswith(("or missing", "is missing"))
    condition = condition.removesuffix(" or missing")
    if condition.startswith("is "):
        return condition == "is not missing"
    sign, operand = re.fullmatch(r"(not in|\S+) (.*)", condition).groups()
    if sign in ("<=", ">"):
        return (value <= float(operand)) == (sign == "<=")
    return (value in operand.strip("{}").split(", ")) == (sign in ("=", "in"))


def leaf_by_hand(text, row):
    """The line of the leaf, as its number, its class, its count, its errors and its risk."""
    depth = 0
    for number, line in enumerate(text.splitlines()):
        branch = re.fullmatch(
            r"((?:\|   )*)(\w+) (.*?)(?:: (\w+) \(([\d.]+)/?([\d.]*)\) p.* = (.*))?", line
        )
        is_next = branch and branch[2] in row and len(branch[1]) == 4 * depth
        if is_next and meets(branch[3], row[branch[2]]):
            if branch[4]:
                return number, branch[4], float(branch[5]), float(branch[6] or 0), branch[7]
            depth += 1
    raise AssertionError(f"no branch takes {row}")
