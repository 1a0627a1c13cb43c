"""Turn the arrays that Java gives into a `Tree`, whose conditions are on the user's own values."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Values
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.weights import as_given, what_is_counted
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import (
    DISTILLED_TITLE,
    Node,
    Step,
    Tree,
    linked,
    shown_classes,
    tested_as,
)
from pyweka_lpdisc.weka.outline import FilterBins, Outline
from pyweka_lpdisc.weka.rows import BinnedColumns


@dataclass(frozen=True)
class _View:
    """How the tree sees an attribute in bins: as a number, or the number of a label, for each."""

    binning: Binning
    seen_as: Floats


class _Test(NamedTuple):
    """What a branch asks of the value that the tree sees."""

    above: float
    value: float
    labels: tuple[int, ...] | None
    is_negated: bool
    takes_missing: bool

    def takes(self, seen_as: Floats) -> Flags:
        if self.labels is None:
            return np.asarray((seen_as > self.above) & (seen_as <= self.value))
        return np.isin(seen_as, self.labels, invert=self.is_negated)


def read_tree(
    outline: Outline, header: Header, labels: Values, absent: list[int], weight_unit: float | None
) -> Tree:
    """Return the tree that Weka has grown, with conditions on the columns that `predict` takes."""
    probabilities = outline.probabilities.copy()
    probabilities[:, absent] = 0
    counts = as_given(outline.counts, weight_unit)
    parents = outline.parents[1:].tolist()
    depths = [0]
    for parent in parents:
        depths.append(depths[parent] + 1)
    # A distilled tree is printed in our words, also if it was saved with Java's.
    texts = [""] * len(depths) if outline.is_distilled else outline.texts
    nodes = [
        Node(depth, counts[at], probabilities[at], printed_as=texts[at])
        for at, depth in enumerate(depths)
    ]
    steps = map(Step, _conditions(outline, header), outline.shares[1:].tolist())
    title = "J48 pruned tree" if outline.is_pruned else "J48 unpruned tree"
    return Tree(
        DISTILLED_TITLE if outline.is_distilled else title,
        linked(parents, steps, nodes),
        header,
        labels,
        shown_classes(labels, absent),
        what_is_counted(weight_unit),
    )


def _conditions(outline: Outline, header: Header) -> list[Condition]:
    """Return the condition of the branch to each node after the first."""
    attributes = {name: tested_as(header.by_name[name]) for name in set(outline.names[1:])}
    views = {name: _behind_filter(attributes[name], bins) for name, bins in outline.bins.items()}
    with_gaps = {outline.names[at] for at in np.flatnonzero(outline.take_missing)}

    # Behind bins, many branches are alike.
    @cache
    def condition(name: str, test: _Test) -> Condition:
        attribute = attributes[name]
        missing = test.takes_missing if name in with_gaps else None
        if name in views:
            return Condition.of_bins(views[name].binning, test.takes(views[name].seen_as))
        if attribute.kind == "nominal":
            labels = np.flatnonzero(test.takes(np.arange(float(len(attribute.labels))))).tolist()
            return Condition(attribute, labels=tuple(labels), takes_missing=missing)
        ranges = ((test.above, test.value),) if test.above < test.value else ()
        return Condition(attribute, ranges, takes_missing=missing)

    return list(map(condition, outline.names[1:], _tests(outline)))


def _tests(outline: Outline) -> Iterator[_Test]:
    highest_so_far: dict[int, float] = {}
    for at, parent in enumerate(outline.parents.tolist()[1:], 1):
        above = highest_so_far.get(parent, -math.inf)
        # A query cannot name minus infinity, and no finite number lies below this one.
        value = highest_so_far[parent] = max(float(outline.values[at]), -sys.float_info.max)
        labels = None
        if at in outline.label_sets:
            labels = tuple(np.flatnonzero(outline.label_sets[at]).tolist())
        elif outline.are_nominal[at]:
            labels = (int(value),)
        yield _Test(
            above, value, labels, bool(outline.are_others[at]), bool(outline.take_missing[at])
        )


def _behind_filter(attribute: Attribute, bins: FilterBins) -> _View:
    """Return how the tree sees an attribute behind our filter.

    Each special value gets a bin of its own here, and so does the missing value.
    """
    has_missing_bin = bins.missing is not None
    if attribute.kind == "nominal":
        seen, groups = np.unique(bins.groups, return_inverse=True)
        seen_as = seen.tolist()
        binning = Binning(attribute, groups=tuple(groups.tolist()), missing_bin=has_missing_bin)
    else:
        seen_as = [*range(len(bins.cuts) + 1), *bins.special.values()]
        special = SpecialBins.of({repr(value): [value] for value in bins.special})
        binning = Binning(attribute, bins.cuts, special=special, missing_bin=has_missing_bin)
    if has_missing_bin:
        seen_as.append(bins.missing)
    return _View(binning, np.array(seen_as, dtype=np.float64))


def on_earlier_values(tree: Tree, binned: BinnedColumns) -> Tree:
    """Return a tree that learned from a discretizer's output, on the values that went into that."""
    tested = {attribute.name: attribute for attribute in tree.attributes}
    views = {}
    for raw_name, binning in binned.fitted.bins.items():
        name = binned.names[raw_name]
        if name in tested and tested[name].labels in ((), binning.labels):
            encode = "ordinal" if tested[name].labels else binned.encode
            renamed = replace(binning, attribute=replace(binning.attribute, name=name))
            views[name] = _View(renamed, binned.fitted.bin_values(raw_name, encode))

    def earlier(condition: Condition) -> Condition:
        view = views.get(condition.attribute.name)
        if view is None:
            return condition
        seen_as = view.seen_as.astype(np.int64) if condition.attribute.labels else view.seen_as
        raw = Condition.of_bins(view.binning, condition.is_met(seen_as))
        return replace(raw, takes_missing=condition.takes_missing) if raw.shares_missing else raw

    copies = {node: replace(node, branches=[]) for node in tree.nodes}
    for node, copy in copies.items():
        for branch in node.branches:
            step = branch.step._replace(condition=earlier(branch.step.condition))
            copy.branches.append(branch._replace(step=step, child=copies[branch.child]))
    return replace(tree, nodes=list(copies.values()))
