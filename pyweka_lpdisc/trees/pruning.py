"""Turn some nodes of a fitted tree into leaves, as a reviewer asks."""

from dataclasses import replace

from pyweka_lpdisc.checks import one_or_several, require_count
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.trends import directions, with_trend


def pruned(model: FittedModel, numbers: object) -> FittedModel:
    """Return the model with the nodes of these numbers as leaves."""
    tree = model.tree_on_inputs
    if not model.is_plain_tree:
        raise InputError("this tree was trained behind a filter in Weka, so it cannot be pruned")
    last = len(tree.nodes) - 1
    ends = {tree.nodes[require_count("a node", at, 0, last)] for at in one_or_several(numbers)}
    tree = tree.rebuilt(ends)
    # The mean risk of a whole subtree may be out of order with its neighbours.
    if trends := directions(model.parameters.get("trend"), tree.header, tree.event):
        tree = with_trend(tree, trends)
    return replace(model, tree=tree, in_weka=None, fidelity=None).under_header_in_use()
