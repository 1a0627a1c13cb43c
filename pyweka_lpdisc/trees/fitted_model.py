"""What a fit or a saved file gives: a plain tree or a model in Weka, and how it was trained."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.bins.monitoring import FeedCheck
from pyweka_lpdisc.bins.saved import SavedCuts
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.trees.printing import tree_dot, tree_text
from pyweka_lpdisc.trees.reading import on_earlier_values, read_tree
from pyweka_lpdisc.trees.rules import Explanations
from pyweka_lpdisc.trees.scorer import Scorer, columns_of
from pyweka_lpdisc.trees.structure import Tree, shown_classes
from pyweka_lpdisc.weka.commands import (
    CRITERION_J48,
    LP_J48,
    OUR_TREES,
    STOCK_J48,
    split_command,
    suited_mode,
)
from pyweka_lpdisc.weka.model import WekaModel
from pyweka_lpdisc.weka.recipe import Recipe
from pyweka_lpdisc.weka.rows import BinnedColumns


def stated_relative_weights(
    parameters: Mapping[str, Any], settings: Settings | None
) -> bool | None:
    """Return what a classifier says about the weights, or else what its discretizer says."""
    relative: bool | None = parameters.get("relative_weights")
    return settings.relative_weights if relative is None and settings else relative


@dataclass
class FittedModel:
    header: Header
    labels: Values
    """The classes in the header's order, in the type that the user gave them."""
    absent: list[int]
    """The numbers of the declared classes that no training row had."""
    command: str
    """The learner's class and options in Weka, without any filter of ours."""
    parameters: dict[str, Any] = field(default_factory=dict)
    tree: Tree | None = None
    """Every J48 has one, and then needs no Java to do anything but go back to Weka."""
    in_weka: WekaModel | None = None
    """The model as Weka trained it. A tree may be without."""
    cuts: SavedCuts | None = None
    blank_shares: dict[str, float] = field(default_factory=dict)
    """The attributes that it uses, each with the share of the training rows that had no value."""
    search: dict[str, Any] | None = None
    """As in `Recipe`."""
    binned: BinnedColumns | None = None
    """What its columns stand for, if an earlier step of a pipeline put them in bins."""
    fidelity: float | None = None
    """Only a distilled tree has one, until it is pruned."""
    weight_unit: float | None = None
    """If the fit rescaled the weights, the given weight that each of its counts stands for."""
    event: int | None = None
    """Of two classes, the number of the one whose probability is the risk."""

    @classmethod
    def of_weka(cls, in_weka: WekaModel) -> "FittedModel":
        """Return a model of which nothing is known but what Weka holds."""
        header = in_weka.header()
        labels = np.array(header.class_attribute.labels, dtype=object)
        return cls(header, labels, [], in_weka.command(skip_filter=False), in_weka=in_weka)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, and the Java of a tree that can be built again."""
        state = {member.name: getattr(self, member.name) for member in fields(self)}
        return state | {"in_weka": None} if self.is_plain_tree else state

    def with_tree_read(self) -> "FittedModel":
        """Return the model with its plain tree, if Weka's model is a J48 that we can read."""
        try:
            return replace(self, tree=self._read_tree())
        except InputError:
            return self

    def _read_tree(self) -> Tree:
        outline = self.weka_model.outline()
        tree = read_tree(outline, self.header, self.labels, self.absent, self.weight_unit)
        return replace(tree, known_event=self.event)

    @property
    def weka_model(self) -> WekaModel:
        assert self.in_weka is not None
        return self.in_weka

    @property
    def is_plain_tree(self) -> bool:
        """Whether it is a tree with no filter of the user's in front, and so is all in Python."""
        return self.tree is not None and self._class_name in (STOCK_J48, *OUR_TREES)

    @property
    def is_distilled(self) -> bool:
        return self.tree is not None and self.tree.is_distilled

    @property
    def _class_name(self) -> str:
        return self.command.partition(" ")[0]

    @property
    def criterion(self) -> str:
        """The split rule of a tree, as its command names it."""
        named = re.search(r" -criterion (\S+)", self.command)
        return named[1] if named else "gain_ratio"

    @property
    def relative_weights(self) -> bool | None:
        return stated_relative_weights(
            self.parameters, self.cuts.fitted.settings if self.cuts else None
        )

    @property
    def shown(self) -> Ints:
        return shown_classes(self.labels, self.absent)

    @property
    def recipe(self) -> Recipe | None:
        return Recipe.of(self.cuts.fitted, self.search) if self.cuts else None

    @property
    def tree_on_inputs(self) -> Tree:
        """The tree, with conditions on the columns that `predict` takes.

        Another model says why not.
        """
        return self.tree or self._read_tree()

    @cached_property
    def tree_for_reader(self) -> Tree:
        """The tree, with conditions on the values that any earlier discretizer took."""
        tree = self.tree_on_inputs
        return on_earlier_values(tree, self.binned) if self.binned else tree

    @property
    def tree_for_export(self) -> Tree:
        tree = self.tree_on_inputs
        if self.binned:
            # Its columns have the raw names, so an export would take raw values for bins.
            raise InputError(
                "this tree learned from a discretizer's output, and an export takes raw rows; "
                "fit it on the raw rows, with that discretizer as discretizer="
            )
        return replace(tree, refuses_unseen=self.parameters.get("unseen") == "error")

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.tree_on_inputs)

    @cached_property
    def explanations(self) -> Explanations:
        return Explanations(self.tree_for_reader)

    @cached_property
    def needed(self) -> Header:
        """The header of the rows to score. A tree needs only the columns that it tests."""
        return self.header.without(self.untested) if self.tree else self.header

    @property
    def untested(self) -> list[str]:
        """The attributes that a tree never tests. Any other model may use them all."""
        if self.tree is None:
            return []
        tested = {attribute.name for attribute in self.tree.attributes}
        return [
            attribute.name for attribute in self.header.features if attribute.name not in tested
        ]

    def feed_check(self) -> FeedCheck:
        """Return a new check of later rows. An earlier release also noted untested columns."""
        needed = self.needed.by_name
        return FeedCheck(
            {name: share for name, share in self.blank_shares.items() if name in needed}
        )

    def distributions(self, rows: Dataset) -> Floats:
        """Return a column of probabilities for each class of the header."""
        if self.tree:
            return self.scorer.distributions(columns_of(self.tree, rows))
        shares = self.weka_model.distributions(rows)
        if shares[:, self.absent].any():  # Smoothing gives a share even to a class without rows.
            shares[:, self.shown] += np.finfo(float).tiny
            shares[:, self.absent] = 0
            shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def predicted(self, distributions: Floats) -> Ints:
        """Return each row's class. As in Weka, a tie goes to the first."""
        if self.tree:
            return self.tree.decisions(distributions)
        return np.asarray(distributions.argmax(axis=1))

    def under_header_in_use(self) -> "FittedModel":
        """Return the model with no label of an untested column in its header, so none is unseen."""
        if not (self.tree and self.is_plain_tree):
            return self
        header = self.header.without_labels(self._untested_nominal)
        return replace(self, header=header, tree=replace(self.tree, header=header))

    def without_unused_labels(self) -> "FittedModel":
        """Return the same tree, with no label anywhere in Python of a column that it never tests.

        Labels may be private, so this is the form in which a model is saved or handed on.
        """
        if not self.is_plain_tree:
            return self
        cuts = self.cuts
        if cuts and self._untested_nominal:
            cuts = replace(cuts, fitted=cuts.fitted.without(self._untested_nominal))
        binned = self.binned and self.binned.without_labels(self.untested)
        return replace(self.under_header_in_use(), cuts=cuts, binned=binned)

    @property
    def _untested_nominal(self) -> list[str]:
        return [name for name in self.untested if self.header.by_name[name].kind == "nominal"]

    def text(self) -> str:
        """Return the model as Weka prints it. If its rules show numbers for bins, a key follows."""
        if self.tree:
            text = tree_text(self.tree, self.criterion)
        else:
            text = self.weka_model.text()
            if self.weight_unit is not None:
                about = (
                    f"Any counts are sums of the row weights, divided by {self.weight_unit:.6g}."
                )
                text = f"{text.rstrip()}\n\n{about}\n"
        key = self._key()
        if not key:
            return text
        lines = ["In this model, the numbers of these attributes stand for bins:", *key]
        return text.rstrip("\n") + "\n\n" + "\n".join(lines) + "\n"

    def _key(self) -> list[str]:
        if self._class_name in (CRITERION_J48, LP_J48):  # It prints the cuts themselves.
            return []
        shown = self.without_unused_labels()
        key = []
        if shown.cuts and self.parameters.get("mode") == "dynamic":
            key = shown.cuts.fitted.key("ordinal")
        elif shown.binned:
            key = shown.binned.fitted.key(shown.binned.encode)
        has_rules = key and (self.tree or suited_mode(split_command(self.command)) == "dynamic")
        return key if has_rules else []

    def dot(self) -> str:
        return tree_dot(self.tree_on_inputs)
