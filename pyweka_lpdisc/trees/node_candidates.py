"""What each attribute offers at one node of a fitted tree, and how every criterion scores it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.checks import require_count
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import CRITERIA
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.training import describe
from pyweka_lpdisc.table.weights import WekaWeights
from pyweka_lpdisc.text import visible
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.structure import Node, Tree
from pyweka_lpdisc.trees.weka_trainer import WekaTrainer
from pyweka_lpdisc.user_functions import as_word, from_word, is_function
from pyweka_lpdisc.weka.commands import CRITERION_J48, split_command
from pyweka_lpdisc.weka.criteria import Candidate, candidates_at_node


def header_with_all_labels(model: FittedModel, frame: pd.DataFrame) -> Header:
    """Return the training header. X gives the labels of untested columns, which a tree drops."""
    known = model.cuts.fitted.header.by_name if model.cuts else {}
    forgotten = (name for name in model.untested if model.header.by_name[name].kind == "nominal")
    return model.header.replacing(
        known.get(name) or describe(frame[name], {}) for name in forgotten if name in frame
    )


def candidate_table(model: FittedModel, rows: Dataset, number: int) -> pd.DataFrame:
    """Return a row for each attribute, from the rows that reach the node of this number."""
    tree = model.tree_on_inputs
    node = tree.nodes[require_count("node", number, 0, len(tree.nodes) - 1)]
    shares = _shares_at(tree, node, rows)
    if rows.weights is not None:  # The tree's least sizes are in the unit of its training.
        weights = rows.weights / (model.weight_unit or 1)
        rows = replace(rows, weights=weights.view(WekaWeights))

    trainer = _trainer_of(model)
    command, rows = trainer.prepared(rows, model.cuts.fitted if model.cuts else None)
    criteria = [*CRITERIA, as_word(trainer.function)] if trainer.function else list(CRITERIA)
    found = candidates_at_node(command, trainer.function, criteria, rows, shares, model.binned)

    by_name = {candidate.attribute: candidate for candidate in found}
    tested = node.attribute.name if node.branches else None
    lines = {}
    for name in (attribute.name for attribute in rows.header.features):
        offer = by_name.get(name, Candidate(name, [], False, [np.nan] * len(criteria)))
        lines[name] = [_split_text(offer), name == tested, offer.is_eligible, *offer.scores]
    columns = ["split", "chosen", "eligible", *criteria]
    return pd.DataFrame.from_dict(lines, "index", columns=columns).rename_axis("attribute")


def _trainer_of(model: FittedModel) -> WekaTrainer:
    """Return a trainer that seeks splits as the tree's own did. A distilled tree splits in two."""
    if not model.is_plain_tree:
        raise InputError("this tree was trained behind a filter in Weka, so its rows are not X's")
    options = split_command(model.command)[1:]
    if model.tree_on_inputs.is_distilled:
        options = ["-criterion", model.criterion, "-B"]
    criterion = from_word(model.criterion)
    if is_function(criterion) and is_function(model.parameters.get("criterion")):
        criterion = model.parameters["criterion"]  # The command has only its name.
    mode = model.parameters.get("mode") or "static"
    return WekaTrainer([CRITERION_J48, *options], {"criterion": criterion}, mode, settings=None)


def _shares_at(tree: Tree, node: Node, rows: Dataset) -> Floats:
    """Return how much of each row reaches the node. Only a missing value makes that a fraction."""
    route = next(route for reached, route in tree.routes() if reached is node)
    columns = under_header(rows, rows.header.replacing(tree.attributes)).columns
    shares = np.ones(rows.n_rows)
    for name, (condition, share) in route.items():
        column = columns[name]
        is_missing = column < 0 if condition.attribute.kind == "nominal" else np.isnan(column)
        is_shared = is_missing & condition.shares_missing
        shares *= np.where(is_shared, share, condition.is_met(column))
    return shares


def _split_text(candidate: Candidate) -> str | None:
    """Return a candidate's branches as text. Of two, the first says enough."""
    shown = candidate.branches[:1] if len(candidate.branches) == 2 else candidate.branches
    return visible("; ".join(shown)) or None
