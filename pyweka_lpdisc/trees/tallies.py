"""Some rows under a tree: what each rule did on them, and the figures of the whole."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.bins.monitoring import stability_index
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.evidence.figures import event_figures, wilson_interval
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.weights import as_given, what_is_counted
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.rules import rule_table
from pyweka_lpdisc.trees.scorer import Columns
from pyweka_lpdisc.trees.structure import Tree

NO_ROWS, HELD, HIGHER, LOWER = "no rows", "held", "higher", "lower"
NOT_HELD = (HIGHER, LOWER)


@dataclass(frozen=True, eq=False)
class Tally:
    """The first arrays have an entry for each row, or for each set of rows that are alike."""

    tree: Tree
    leaves: Ints
    probabilities: Floats
    classes: Ints
    """They are all -1 if no outcome is known."""
    weights: Floats
    """As counts of rows."""
    variances: Floats
    """The squares of relative weights, or else the counts again. They say how sure a share is."""
    load: Floats
    """The weight at each leaf. Here alone a shared row counts in several, as it did in training."""
    training_load: Floats
    weight_unit: float | None

    @classmethod
    def of_training(cls, model: FittedModel) -> "Tally":
        """Return the training rows, as the leaves have counted them."""
        tree = model.tree_for_reader
        counts = _training_counts(model)
        leaves, classes = counts.nonzero()
        shares = tree.leaf_probabilities
        weights = counts[leaves, classes]
        load = counts.sum(axis=1)
        unit = model.weight_unit
        return cls(tree, leaves, shares[leaves], classes, weights, weights, load, load, unit)

    @classmethod
    def of(
        cls, model: FittedModel, columns: Columns, outcomes: Dataset, relative: bool | None
    ) -> "Tally":
        """Return later rows. If some have a class, the others are left out."""
        unit = outcomes.weight_unit(relative)
        weights = outcomes.with_weights_as_counts(relative).row_weights
        if outcomes.has_target.any():
            weights = weights * outcomes.has_target
        if not weights.any():
            raise InputError("there are no rows to evaluate")
        used = slice(None) if weights.all() else np.flatnonzero(weights)
        leaves, probabilities, load = model.scorer.with_loads(columns, weights)
        return cls(
            model.tree_for_reader,
            leaves[used],
            probabilities[used],
            outcomes.classes[used],
            weights[used],
            weights[used] if unit is None else weights[used] ** 2,
            load,
            _training_counts(model).sum(axis=1),
            unit,
        )

    @property
    def has_outcomes(self) -> bool:
        return bool(self.classes[0] >= 0)

    @property
    def stability_index(self) -> float:
        return stability_index(self.training_load, self.load)

    @cached_property
    def confusion(self) -> Floats:
        """The weight by true and by predicted class."""
        width = len(self.tree.labels)
        cells = self.classes * width + self.tree.decisions(self.probabilities)
        return np.bincount(cells, self.weights, width**2).astype(np.float64).reshape(width, width)

    def groups(self, label: int) -> ScoreGroups:
        """Return the rows by their probability of one class, which is then the event."""
        chances = self.probabilities[:, label]
        is_event = self.classes == label
        actual = is_event.astype(np.float64)
        weights = self.weights
        groups = ScoreGroups.of(-chances, np.unique(-chances), chances, actual, weights, weights)
        return replace(groups, class_sizes=tuple(self._sizes(is_event.astype(np.int64), 2)))

    def _sizes(self, groups: Ints, n_groups: int) -> Floats:
        """Return the rows that each group is worth. Relative weights give Kish's effective size."""
        weights, variances = (
            np.bincount(groups, by_row, n_groups) for by_row in (self.weights, self.variances)
        )
        return np.asarray(weights**2 / np.where(variances > 0, variances, np.nan))

    def figures(self) -> "pd.Series[float]":
        names = ["auc", "gini", "ks", "brier", "log_loss", "psi", "accuracy"]
        figures = self._outcome_figures() if self.has_outcomes else {}
        return pd.Series(
            figures | {"psi": self.stability_index},
            names if self.tree.costs is None else [*names, "cost"],
        )

    def _outcome_figures(self) -> dict[str, float]:
        by_class = self.confusion.sum(axis=1)
        total = by_class.sum()
        if self.tree.event is not None:
            figures = event_figures(self.groups(self.tree.event))
        else:  # Each class counts by its size, as in a comparison.
            present = np.flatnonzero(by_class)
            each = pd.DataFrame([event_figures(self.groups(label)) for label in present.tolist()])
            figures = {
                name: each[name] @ by_class[present] / total for name in ("auc", "gini", "ks")
            }
            errors = self.probabilities - (self.classes[:, None] == np.arange(len(by_class)))
            figures["brier"] = self.weights @ (errors**2).sum(axis=1) / total
        of_truth = self.probabilities[np.arange(len(self.classes)), self.classes]
        # A probability of zero counts as 2e-16, as in scikit-learn.
        figures["log_loss"] = -self.weights @ np.log(of_truth.clip(np.finfo(float).eps)) / total
        figures["accuracy"] = np.trace(self.confusion) / total
        if self.tree.costs is not None:
            figures["cost"] = (self.confusion * self.tree.costs).sum() / total
        return figures

    def rules(self) -> pd.DataFrame:
        """Return the tree's rules with the counts of these rows, and what was observed in each."""
        tree = self.tree
        n_leaves = len(tree.leaves)

        def by_leaf(is_counted: Flags) -> Floats:
            sums = np.bincount(self.leaves, self.weights * is_counted, n_leaves).astype(np.float64)
            return sums if self.has_outcomes else sums * np.nan

        predicted = np.array([tree.predicted(leaf) for leaf in tree.leaves])
        watched, expected = watched_classes(tree)
        counts = np.bincount(self.leaves, self.weights, n_leaves).astype(np.float64)
        observed = by_leaf(self.classes == watched[self.leaves]) / np.where(counts, counts, np.nan)
        low, high = wilson_interval(observed, self._sizes(self.leaves, n_leaves))
        verdicts = {NO_ROWS: counts == 0, HIGHER: expected < low, LOWER: expected > high}

        table = rule_table(tree).assign(
            count=as_given(counts, self.weight_unit),
            errors=as_given(by_leaf(self.classes != predicted[self.leaves]), self.weight_unit),
            observed=observed,
            low=low,
            high=high,
            verdict=np.select(list(verdicts.values()), list(verdicts), HELD * self.has_outcomes),
        )
        table.attrs["counts"] = what_is_counted(self.weight_unit)
        return table


def watched_classes(tree: Tree) -> tuple[Ints, Floats]:
    """Return, by leaf, the event or else the predicted class, and its probability."""
    classes = [tree.predicted(leaf) if tree.event is None else tree.event for leaf in tree.leaves]
    shares = tree.leaf_probabilities
    return np.array(classes), shares[np.arange(len(classes)), classes]


def _training_counts(model: FittedModel) -> Floats:
    """Return the number of training rows of each leaf and class."""
    return np.array([leaf.counts for leaf in model.tree_on_inputs.leaves]) / (
        model.weight_unit or 1
    )
