"""Make a fitted model ready to leave for Weka."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.printing import tree_dot, tree_text
from pyweka_lpdisc.trees.scorer import missing_branch, spans_of
from pyweka_lpdisc.trees.structure import TIE, Node, Tree
from pyweka_lpdisc.weka.commands import split_command
from pyweka_lpdisc.weka.given_tree import GivenSplit, GivenTree, built_model
from pyweka_lpdisc.weka.model import WekaModel


def without_unused_labels(model: FittedModel) -> FittedModel:
    """Return a tree that Weka trained, with no label of an untested column even in its Java."""
    if not model.is_plain_tree:
        return model
    bare = model.without_unused_labels()
    names = {name for name in model.untested if model.header.by_name[name].kind == "nominal"}
    if model.binned and bare.binned:
        # A column of bin numbers is numeric, and yet Weka's notes on it name the labels.
        names |= set(model.binned.names.values()) - set(bare.binned.names.values())
    if not names:
        return bare
    fitted = bare.cuts.fitted if bare.cuts else None
    in_weka = model.weka_model.without_labels(sorted(names), bare.header, fitted, model.recipe)
    return replace(bare, in_weka=in_weka)


def built_from_tree(model: FittedModel, plain_data: str) -> WekaModel:
    """Return a J48 that gives what the plain tree gives, and holds its JSON for the way back."""
    if not model.is_plain_tree:
        raise InputError(
            "this tree was trained behind a filter in Weka, which its JSON does not hold; use the "
            "model that it was made from"
        )
    header = model.tree_on_inputs.header
    return built_model(
        given_tree(model, plain_data, header.names),
        header,
        split_command(model.command),
        model.recipe,
        is_ordinal=model.parameters.get("mode") == "dynamic",
    )


def given_tree(model: FittedModel, plain_data: str, columns: Sequence[str]) -> GivenTree:
    """Return the tree as Java takes it, for rows that have these columns."""
    tree = model.tree_on_inputs
    places = {name: at for at, name in enumerate(columns)}

    def given(node: Node) -> GivenSplit | Floats:
        if not node.branches:
            return _with_absent_classes(node.probabilities, model.absent)
        shares = [step.share for step, _ in node.branches]
        return GivenSplit(places[node.attribute.name], spans_of(node), _null_branch(node), shares)

    below_title = tree_text(tree, model.criterion).split("\n", 2)[2]
    nodes = list(map(given, tree.nodes))
    graph = tree_dot(tree, for_weka=True)
    return GivenTree(nodes, below_title, graph, plain_data, _costs_for_weka(tree))


def _null_branch(node: Node) -> int:
    """Return the branch of a missing value, which may stand for a label such as NA."""
    attribute = node.attribute
    if attribute.null_label is None:
        return missing_branch(node)
    label = attribute.labels.index(attribute.null_label)
    return next(branch for end, branch in spans_of(node) if label <= end)


def _with_absent_classes(probabilities: Floats, absent: list[int]) -> Floats:
    """Give back what smoothing gave to the classes that training did not have."""
    whole = probabilities.copy()
    rest = 1 - whole.sum()
    if absent and rest > TIE:
        whole[absent] = rest / len(absent)
    return whole


def _costs_for_weka(tree: Tree) -> Floats | None:
    """Return the tree's costs as Weka is to get them.

    Each later class costs a trace more, so that rounding cannot break a tie the other way.
    """
    if tree.costs is None:
        return None
    return np.asarray(tree.costs + TIE * tree.costs.max() * np.arange(len(tree.costs)))
