"""Make a tree's risk keep its trends, for every row that there could be."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ALL_OTHERS, Trends
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header, require_features
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import Node, Tree
from pyweka_lpdisc.trees.tested_bins import binnings_of, one_of_each_bin

_DIRECTIONS = {"increasing": 1, "decreasing": -1}
# The amounts of a block add up to so many units, which 32 bits hold twice over.
_UNITS = 2**30 - 1


def stated_trends(trend: Trends) -> dict[str, str | None]:
    """Return the trends by column, and refuse any that a tree cannot keep."""
    by_name = trend if isinstance(trend, Mapping) else {ALL_OTHERS: trend} if trend else {}
    for word in by_name.values():
        if word is not None:
            require_choice("a tree's trend", word, _DIRECTIONS)
    return {str(name): word for name, word in by_name.items()}


def directions(trend: Trends, header: Header, event: int | None) -> dict[str, int]:
    """Return 1 for each attribute with which the risk must not fall, and -1 for the opposite."""
    stated = stated_trends(trend)
    for_others = stated.pop(ALL_OTHERS, None)
    require_features("trend", stated, header)
    found = {}
    for attribute in header.features:
        has_order = attribute.kind != "nominal" or attribute.is_ordered
        word = stated.get(attribute.name, for_others if has_order else None)
        if word and not has_order:
            raise InputError(
                f"trend names {attribute.name!r}, whose labels have no order; make it an ordered "
                "categorical, or a number"
            )
        if word:
            found[attribute.name] = _DIRECTIONS[word]
    if for_others and not found:
        raise InputError("trend needs a number or an ordered categorical, and there is none")
    if found and event is None:
        raise InputError("trend is about the probability of an event, so it needs two classes")
    return found


def with_trend(tree: Tree, trends: Mapping[str, int]) -> Tree:
    """Return the tree with the nearest risks at its leaves that keep the trends."""
    leaves = tree.leaves
    risks = np.array([leaf.probabilities[tree.event] for leaf in leaves])
    weights = np.array([leaf.count for leaf in leaves]) / tree.root.count
    fitted = _isotonic(risks, weights, _ordered_pairs(tree, trends))
    is_event = np.arange(len(tree.labels)) == tree.event
    is_other = (tree.root.counts > 0) & ~is_event
    changed = {
        leaves[at]: fitted[at] * is_event + (1 - fitted[at]) * is_other
        for at in np.flatnonzero(fitted != risks)
    }
    return tree.rebuilt(probabilities=changed)


def _ordered_pairs(tree: Tree, trends: Mapping[str, int]) -> Ints:
    """Return the pairs of leaves whose first must not have a higher risk than the second.

    A row passes from one to the other if it moves on by one bin of an attribute with a trend.
    """
    routes = [route for node, route in tree.routes() if not node.branches]
    n_apart = np.zeros((len(routes), len(routes)), np.int16)
    are_steps = np.zeros(n_apart.shape, bool)
    for name, binning in binnings_of(tree).items():
        values = one_of_each_bin(binning)
        takes = np.ones((len(routes), len(values)), np.float32)
        for at, route in enumerate(routes):
            if name in route:
                takes[at] = route[name].condition.is_met(values)
        are_apart = takes @ takes.T == 0
        n_apart += are_apart
        if name in trends:
            known = takes[:, : len(values) - binning.missing_bin][:, :: trends[name]]
            are_steps |= are_apart & (known[:, :-1] @ known[:, 1:].T > 0)
    return np.argwhere(are_steps & (n_apart == 1))


def _isotonic(risks: Floats, weights: Floats, pairs: Ints) -> Floats:
    """Return the nearest risks, by weighted squares, that leave no pair out of order.

    The leaves that end up above their block's mean are its upper set of most excess. So a block is
    divided there, until none can be.
    """
    fitted = risks.copy()
    # Each block has bounds, so that no rounding error can put it out of order with another.
    blocks: list[tuple[Ints, Ints, float, float]] = [(np.arange(len(risks)), pairs, 0.0, 1.0)]
    while blocks:
        leaves, inner, lowest, highest = blocks.pop()
        if (risks[inner[:, 0]] <= risks[inner[:, 1]]).all():
            fitted[leaves] = risks[leaves].clip(lowest, highest)
            continue
        mean = float(np.average(risks[leaves], weights=weights[leaves]).clip(lowest, highest))
        excess = weights[leaves] * (risks[leaves] - mean)
        is_upper = _heaviest_upper_set(excess, leaves.searchsorted(inner))
        if is_upper.all() or not is_upper.any():
            fitted[leaves] = mean
            continue
        for part, (low, high) in (
            (leaves[~is_upper], (lowest, mean)),
            (leaves[is_upper], (mean, highest)),
        ):
            blocks.append((part, inner[np.isin(inner, part).all(axis=1)], low, high))
    return fitted


def _heaviest_upper_set(amounts: Floats, pairs: Ints) -> Flags:
    """Return the set of the highest sum that holds the second of a pair if it holds the first.

    It is one side of a minimum cut, for which SciPy takes whole numbers.
    """
    source, sink = len(amounts), len(amounts) + 1
    whole = np.round(amounts / (np.abs(amounts).sum() or 1) * _UNITS)
    items = np.arange(len(amounts))
    tails = np.append(pairs[:, 0], np.where(whole > 0, source, items))
    heads = np.append(pairs[:, 1], np.where(whole > 0, items, sink))
    sizes = np.append(np.full(len(pairs), _UNITS), np.abs(whole))
    ends = (tails.astype(np.int32), heads.astype(np.int32))
    network = csr_array((sizes.astype(np.int32), ends), shape=(sink + 1, sink + 1))
    room = (network - maximum_flow(network, source, sink).flow) > 0
    return np.isin(items, breadth_first_order(room, source, return_predecessors=False))


def with_equal_leaves_joined(tree: Tree, n_kept_levels: int) -> Tree:
    """Return the tree without the splits that change no risk, but for those at its top."""
    alike: dict[Node, Floats] = {}
    for node in reversed(tree.nodes):
        below = [alike[child] for _, child in node.branches if child in alike]
        if not node.branches:
            alike[node] = node.probabilities
        elif len(below) == len(node.branches) and (np.array(below) == below[0]).all():
            alike[node] = below[0]
    ends = {node: shares for node, shares in alike.items() if node.depth >= n_kept_levels}
    return tree.rebuilt(ends, {node: shares for node, shares in ends.items() if node.depth})


def with_overall_shares(tree: Tree, data: Dataset) -> Tree:
    """Return the tree with a missing value shared as all rows are, and not as a node's own are.

    Such a row then gets a mean of complete rows' risks, with weights that no other value can
    change. So it keeps every trend that they keep.
    """

    binnings = binnings_of(tree)
    values = {name: one_of_each_bin(binning) for name, binning in binnings.items()}
    by_bin = {
        name: np.bincount(binning.numbers(data.columns[name]), data.row_weights, len(values[name]))
        for name, binning in binnings.items()
    }

    def weight_of(condition: Condition) -> float:
        name = condition.attribute.name
        return float(by_bin[name][condition.is_met(values[name])].sum())

    routes = dict(tree.routes())
    shares: dict[Node, float] = {}
    for node in (node for node in tree.nodes if node.branches):
        children = [child for _, child in node.branches]
        weights = [weight_of(routes[child][node.attribute.name].condition) for child in children]
        shares |= {
            child: weight / sum(weights) for child, weight in zip(children, weights, strict=True)
        }
    return tree.rebuilt(shares=shares)
