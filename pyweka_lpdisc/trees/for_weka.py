"""Make a fitted model ready to leave for Weka."""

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
    tree = model.tree_on_inputs
    columns = {name: at for at, name in enumerate(tree.header.names)}

    def given(node: Node) -> GivenSplit | Floats:
        if not node.branches:
            return _with_absent_classes(node.probabilities, model.absent)
        shares = [step.share for step, _ in node.branches]
        return GivenSplit(
            columns[node.attribute.name], spans_of(node), missing_branch(node), shares
        )

    below_title = tree_text(tree).split("\n", 2)[2]
    nodes = list(map(given, tree.nodes))
    return built_model(
        GivenTree(
            nodes, below_title, tree_dot(tree, for_weka=True), plain_data, _costs_for_weka(tree)
        ),
        tree.header,
        split_command(model.command),
        model.recipe,
        is_ordinal=model.parameters.get("mode") == "dynamic",
    )


def _with_absent_classes(probabilities: Floats, absent: list[int]) -> Floats:
    """Give back what smoothing gave to the classes that training did not have."""
    whole = probabilities.copy()
    rest = 1 - whole.sum()
    if absent and rest > TIE:
        whole[absent] = rest / len(absent)
    return whole


def _costs_for_weka(tree: Tree) -> Floats | None:
    """Each later class costs a trace more, so that rounding cannot break a tie the other way."""
    if tree.costs is None:
        return None
    return np.asarray(tree.costs + TIE * tree.costs.max() * np.arange(len(tree.costs)))
