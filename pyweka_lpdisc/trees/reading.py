"""Turn the arrays that Java gives into a `Tree`, whose conditions are on the user's own values."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.weights import as_given, what_is_counted
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.saved_model import SavedModel, load_model
from pyweka_lpdisc.trees.structure import Branch, Node, Step, Tree
from pyweka_lpdisc.weka.outline import FilterBins, Outline
from pyweka_lpdisc.weka.rows import BinnedColumns


@dataclass(frozen=True)
class _View:
    """How the tree sees an attribute: as one number, or the number of a label, for each bin.

    NaN stands for a missing value that the tree itself sends down one branch.
    """

    binning: Binning
    seen_as: Floats


def tree_on_inputs(saved: SavedModel) -> Tree:
    """Its conditions are on the columns that `predict` takes."""
    return _read_tree(saved, None)


def tree_for_reader(saved: SavedModel) -> Tree:
    """The same, but if a discretizer made those columns, they are on the values that it took."""
    return _read_tree(saved, saved.binned)


def tree_for_export(saved: SavedModel) -> Tree:
    tree = tree_on_inputs(saved)
    if saved.binned:
        # Its columns have the names of the raw ones, so an export would take raw values for bins.
        raise InputError(
            "this tree learned from a discretizer's output, and an export takes raw rows; "
            "fit it on the raw rows, with that discretizer as discretizer="
        )
    return tree


def load_for_export(path: FilePath, content: bytes) -> Tree:
    saved = load_model(path, content)
    with about(path):
        return tree_for_export(saved)


def _read_tree(saved: SavedModel, binned: BinnedColumns | None) -> Tree:
    outline = saved.model.outline()
    views = {name: _view(saved, outline, name) for name in dict.fromkeys(outline.names[1:])}
    if binned:
        views |= _earlier_views(binned, views)

    probabilities = outline.probabilities.copy()
    probabilities[:, saved.absent] = 0
    counts = as_given(outline.counts, saved.weight_unit)
    nodes = [Node(0, counts[0], probabilities[0])]
    highest_so_far: dict[Node, float] = {}
    for at in range(1, len(outline.parents)):
        parent = nodes[outline.parents[at]]
        view = views[outline.names[at]]
        bins = _bins_of_branch(view.seen_as, outline, at, highest_so_far.get(parent))
        highest_so_far[parent] = outline.values[at]
        step = Step(Condition(view.binning, bins), float(outline.shares[at]))
        nodes.append(Node(parent.depth + 1, counts[at], probabilities[at]))
        parent.branches.append(Branch(step, nodes[-1]))

    return Tree(
        nodes,
        {name: views[name].binning for name in saved.header.names if name in views},
        saved.header,
        saved.labels,
        saved.shown,
        refuses_unseen=saved.parameters.get("unseen") == "error",
        needs_rescaling=bool(outline.probabilities[:, saved.absent].any()),
        counted=what_is_counted(saved.weight_unit),
    )


def _bins_of_branch(seen_as: Floats, outline: Outline, at: int, above: float | None) -> Flags:
    value = outline.values[at]
    if at in outline.label_sets:
        taken = np.isin(seen_as, np.flatnonzero(outline.label_sets[at]))
    elif outline.are_nominal[at]:
        taken = (seen_as == value) != outline.are_others[at]
    elif above is None:
        taken = seen_as <= value
    else:
        taken = (seen_as > above) & (seen_as <= value)
    return np.where(np.isnan(seen_as), outline.take_missing[at], taken)


def _view(saved: SavedModel, outline: Outline, name: str) -> _View:
    attribute = saved.header.by_name[name]
    if attribute.kind == "date":
        attribute = Attribute(name, date_format=attribute.date_format, unit="date")
    if name in outline.bins:
        return _behind_filter(attribute, outline.bins[name])

    is_test = np.array(outline.names, dtype=object) == name
    is_test[0] = False
    if attribute.kind == "nominal":
        seen_as = np.arange(len(attribute.labels), dtype=np.float64)
        binning = Binning(attribute, groups=tuple(range(len(seen_as))))
    else:  # The tree's own thresholds make the bins of a raw number.
        seen_as = np.unique(outline.values[is_test])
        # A query cannot name minus infinity, and no finite number lies below this one.
        cuts = np.maximum(seen_as[:-1], -sys.float_info.max)
        binning = Binning(attribute, tuple(cuts.tolist()))
    if outline.take_missing[is_test].any():
        return _View(replace(binning, missing_bin=True), np.append(seen_as, np.nan))
    return _View(binning, seen_as)


def _behind_filter(attribute: Attribute, bins: FilterBins) -> _View:
    """Each special value gets a bin of its own here, and so does the missing value."""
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


def _earlier_views(binned: BinnedColumns, views: dict[str, _View]) -> dict[str, _View]:
    earlier = {}
    for raw_name, binning in binned.fitted.bins.items():
        name = binned.names[raw_name]
        if name not in views:
            continue
        labels = views[name].binning.attribute.labels
        if labels and labels != binning.labels:
            continue
        seen_as = binned.fitted.bin_values(raw_name, "ordinal" if labels else binned.encode)
        renamed = replace(binning, attribute=replace(binning.attribute, name=name))
        if views[name].binning.missing_bin and binning.missing_number < 0:
            renamed = replace(renamed, missing_bin=True)
            seen_as = np.append(seen_as, np.nan)
        earlier[name] = _View(renamed, seen_as)
    return earlier
