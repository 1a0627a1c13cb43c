"""Fit any cuts, and train in Weka. The estimators and the commands share this.

It does not import scikit-learn, which would take longer than all the rest of a small command.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.fitting import fit_rows
from pyweka_lpdisc.bins.monitoring import blank_share
from pyweka_lpdisc.bins.saved import SavedCuts
from pyweka_lpdisc.bins.spellings import with_higher_spellings
from pyweka_lpdisc.errors import InputError, wrong_class
from pyweka_lpdisc.options import CRITERIA, TREE_OPTIONS, Settings, require_choice_or_function
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.fitted_model import FittedModel, stated_relative_weights
from pyweka_lpdisc.user_functions import CountsFunction, as_word, is_function, unsaved
from pyweka_lpdisc.weka.commands import (
    CRITERION_J48,
    FittedFilter,
    behind_costs,
    behind_cuts,
    cuts_at_values,
)
from pyweka_lpdisc.weka.model import WekaModel
from pyweka_lpdisc.weka.rows import BinnedColumns

_LONG_FLAGS = {
    "max_branches": "-max-branches",
    "actual_split_points": "-doNotMakeSplitPointActualValue",
}


@dataclass(frozen=True)
class WekaTrainer:
    command: Sequence[str]
    parameters: Mapping[str, Any]
    """Those of the estimator but for its discretizer, which a saved model keeps."""
    mode: str
    settings: Settings | None
    """Of the cuts, or None for raw values."""
    encode: str = "ordinal"
    unseen: str = "error"
    """These two are only for the discretizer that the model gives back."""
    drops_weightless_rows: bool = False
    """scikit-learn wants a weight of zero to be no row, and some learners look at such rows."""
    costs: Floats | None = None
    """With these, the learner goes behind Weka's CostSensitiveClassifier."""

    def fit(
        self, data: Dataset, labels: Values, binned: BinnedColumns | None = None
    ) -> FittedModel:
        """Fit the cuts, train the classifier behind them, and return the model.

        `labels` are the classes in the header's order, in the type that the user gave them.
        """
        fitted = None
        cuts = None
        if self.settings is not None:
            fitted = fit_rows(data, self.settings)
            data = under_header(data, fitted.header)
            cuts = SavedCuts(fitted, self.encode, self.unseen)

        model = self.train(data, fitted, binned=binned)

        trained = FittedModel(
            data.header,
            labels,
            absent_classes(data),
            model.command(skip_filter=fitted is not None),
            {name: unsaved(value) for name, value in self.parameters.items()},
            in_weka=model,
            cuts=cuts,
            binned=binned,
            weight_unit=data.weight_unit(self.relative_weights, for_weka=True),
            event=event_of(data, self.settings.pos_label if self.settings else None),
        )
        return with_columns_in_use(trained.with_tree_read(), data)

    @property
    def relative_weights(self) -> bool | None:
        return stated_relative_weights(self.parameters, self.settings)

    def train(
        self,
        data: Dataset,
        fitted: Discretization | None,
        behind: FittedFilter | None = None,
        binned: BinnedColumns | None = None,
    ) -> WekaModel:
        """Train behind cuts that the caller has fitted, so that several models can share them."""
        return WekaModel.train(*self.prepared(data, fitted), behind, binned, self.function)

    @property
    def function(self) -> CountsFunction | None:
        """The split criterion, if it is the user's own."""
        criterion = self.parameters.get("criterion")
        return criterion if is_function(criterion) else None

    def prepared(
        self, data: Dataset, fitted: Discretization | None
    ) -> tuple[Sequence[str], Dataset]:
        """Return the whole command, and the rows as Weka is to get them."""
        require_learnable(data.header)
        command = self.command if self.costs is None else behind_costs(self.costs, self.command)
        if fitted is not None:
            command = behind_cuts(fitted, self.mode, command, data.header)
        if self.drops_weightless_rows and data.weights is not None:
            data = data.take(np.flatnonzero(data.weights))
        data = data.with_weights_for_weka(self.relative_weights)
        if fitted is None and cuts_at_values(command):
            data = with_higher_spellings(data)
        return command, data


def j48_command(parameters: Mapping[str, Any]) -> list[str]:
    """Return Weka's command for the parameters of a `J48Classifier`."""
    require_choice_or_function("criterion", parameters["criterion"], CRITERIA)
    words = [CRITERION_J48, "-criterion", as_word(parameters["criterion"])]
    for name, declared in TREE_OPTIONS.items():
        value = declared.checked(name, parameters[name])
        flag = _LONG_FLAGS.get(name) or declared.flags[0]
        if declared.kind is not bool:
            words += [flag, str(value)]
        elif bool(value) != declared.default:
            words.append(flag)
    return words


def require_learnable(header: Header) -> None:
    strings = [attribute.name for attribute in header.features if attribute.kind == "string"]
    if strings:
        raise InputError(
            f"a string attribute cannot be learned from; leave {listing(strings)} out with "
            "ignore=, or make it nominal with nominal=, when you read the file"
        )
    if len(header.class_attribute.labels) == 1:
        raise wrong_class(
            f"{header.class_name!r} has only one class, and a classifier needs two or more"
        )


def absent_classes(data: Dataset) -> list[int]:
    """Return the numbers of the declared classes that no row has."""
    declared = np.arange(len(data.header.class_attribute.labels))
    return list(np.setdiff1d(declared, data.classes).tolist())


def event_of(data: Dataset, pos_label: Hashable) -> int | None:
    """Return the number of the class that a scorecard takes as the event, if there are two."""
    target = Classes(data.header.class_attribute.labels)
    rows = RowTerms.of(target, data.classes, data.weights)
    present = target.with_totals(rows.totals, pos_label, rows.unweighted).present
    return present[-1] if len(present) == 2 else None


def with_columns_in_use(model: FittedModel, data: Dataset) -> FittedModel:
    """Return the model with what later rows are checked against: its labels, and its blanks."""
    names = {attribute.name for attribute in model.needed.features}
    if model.cuts:
        names -= {name for name, binning in model.cuts.fitted.bins.items() if binning.n_used < 2}
    shares = {name: blank_share(data, name) for name in data.header.names if name in names}
    return replace(model.under_header_in_use(), blank_shares=shares)
