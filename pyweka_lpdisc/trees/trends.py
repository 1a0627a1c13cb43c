"""Make a tree's risk keep its trends, for every row that there could be."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ALL_OTHERS, Trends
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header, require_features
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread
from pyweka_lpdisc.trees.structure import Node, Tree
from pyweka_lpdisc.trees.tested_bins import binnings_of, one_of_each_bin

_DIRECTIONS = {"increasing": 1, "decreasing": -1}
# Risks that the regression leaves this close differ only by its rounding.
_TIED = 1e-10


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
    pools = _isotonic_pools(risks, weights, _ordered_pairs(tree, trends))
    pooled: dict[Node, Floats] = {}
    for pool in np.flatnonzero(np.bincount(pools) > 1):
        members = np.flatnonzero(pools == pool)
        mean = np.average([leaves[at].probabilities for at in members], 0, weights[members])
        pooled |= {leaves[at]: mean for at in members}
    return tree.rebuilt(probabilities=pooled)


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


@one_blas_thread()
def _isotonic_pools(risks: Floats, weights: Floats, pairs: Ints) -> Ints:
    """Return the number of each leaf's pool in the weighted isotonic regression.

    Few pairs ever matter, so each is taken into the problem only once it is broken.
    """
    pools = np.arange(len(risks))
    is_taken = np.zeros(len(pairs), bool)
    while True:
        means = (np.bincount(pools, weights * risks) / np.bincount(pools, weights))[pools]
        is_broken = (means[pairs[:, 0]] > means[pairs[:, 1]]) & ~is_taken
        if not is_broken.any():
            return pools
        is_taken |= is_broken
        lower, higher = pairs[is_taken][_are_tied(risks, weights, pairs[is_taken])].T
        ties = coo_array((np.ones(len(lower)), (lower, higher)), shape=(len(risks), len(risks)))
        pools = connected_components(ties, directed=False)[1].astype(np.int64)


def _are_tied(risks: Floats, weights: Floats, pairs: Ints) -> Flags:
    """Return whether each pair gets one risk in the regression, which is solved in its dual."""
    steps = np.zeros((len(risks), len(pairs)))
    steps[pairs.T, np.arange(len(pairs))] = [[-1], [1]]
    roots = np.sqrt(weights)
    forces = nnls(steps / roots[:, None], -roots * risks, maxiter=100 * len(pairs))[0]
    fitted = risks + steps @ forces / weights
    return np.asarray((forces > 0) | (fitted @ steps < _TIED))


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

    def weight_of(condition: Condition) -> float:
        return float(
            data.row_weights[condition.is_met(data.columns[condition.attribute.name])].sum()
        )

    routes = dict(tree.routes())
    shares: dict[Node, float] = {}
    for node in (node for node in tree.nodes if node.branches):
        children = [child for _, child in node.branches]
        weights = [weight_of(routes[child][node.attribute.name].condition) for child in children]
        shares |= {
            child: weight / sum(weights) for child, weight in zip(children, weights, strict=True)
        }
    return tree.rebuilt(shares=shares)
