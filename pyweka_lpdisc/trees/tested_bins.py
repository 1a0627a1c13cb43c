"""The fewest bins of each attribute that tell all of a tree's branches apart."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import Tree


def binnings_of(tree: Tree) -> dict[str, Binning]:
    conditions: dict[str, list[Condition]] = {attribute.name: [] for attribute in tree.attributes}
    for node in tree.nodes:
        for step, _ in node.branches:
            conditions[node.attribute.name].append(step.condition)
    return {name: _binning_for(on_one) for name, on_one in conditions.items()}


def _binning_for(conditions: Sequence[Condition]) -> Binning:
    attribute = conditions[0].attribute
    missing_bin = not conditions[0].shares_missing
    if attribute.kind == "nominal":
        groups = np.zeros(len(attribute.labels), dtype=np.int64)
        for condition in conditions:  # The labels that it takes leave their groups together.
            taken = list(condition.labels)
            groups[taken] = groups.max() + 1 + pd.factorize(groups[taken])[0]
        numbered = tuple(pd.factorize(groups)[0].tolist())
        return Binning(attribute, groups=numbered, missing_bin=missing_bin)
    ends = {end for condition in conditions for pair in condition.ranges for end in pair}
    codes = sorted({value for condition in conditions for value in condition.special})
    special = SpecialBins.of({repr(value): [value] for value in codes})
    cuts = tuple(sorted(filter(math.isfinite, ends)))
    return Binning(attribute, cuts, special=special, missing_bin=missing_bin)


def one_of_each_bin(binning: Binning) -> Values:
    """Return a value, or the number of a label, for each bin of one of those binnings."""
    if binning.attribute.kind == "nominal":
        firsts = np.unique(binning.groups, return_index=True)[1]
        return np.append(firsts, -1) if binning.missing_bin else firsts
    codes = [value for value, _ in binning.special.pairs]
    tops = []
    for top in (*binning.cuts, math.inf):
        while top in codes:
            top = math.nextafter(top, -math.inf)
        tops.append(top)
    return np.array([*tops, *codes, *([math.nan] if binning.missing_bin else [])])
