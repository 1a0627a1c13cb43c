"""The bins of a table by a classic method, or by a user's function of one attribute."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.checks import require_flag
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import SUPERVISED_METHODS, Settings
from pyweka_lpdisc.partition import classic
from pyweka_lpdisc.partition.cuts import Cuts, checked_cuts
from pyweka_lpdisc.partition.sums import RowTerms, require_finite
from pyweka_lpdisc.partition.targets import Classes


@dataclass(frozen=True)
class Classic:
    method: str | Callable[..., Any]
    settings: Settings = field(default_factory=Settings)
    """It says only what the event is, what weights are, and whether missing values get a bin."""

    has_numeric_target = False

    def fit(self, data: Dataset) -> Discretization:
        if self.method in SUPERVISED_METHODS:
            data = data.with_usable_weights(self.settings.relative_weights)
        else:  # these give the cuts of Weka's filters
            data = data.with_weights_for_weka(self.settings.relative_weights)
        target, bins = Classes(data.header.class_attribute.labels), []
        if self.method in SUPERVISED_METHODS and not target.labels:
            raise InputError(f"{self.method} needs classes, and the target is a number")
        for name in data.header.numeric_names:
            with about(f"attribute {name!r}"):
                cuts = self._cuts(name, data.columns[name], data, target)
            missing_bin = require_flag("missing_bin", self.settings.missing_bin)
            bins.append(
                Binning(data.header.by_name[name], cuts, missing_bin=missing_bin, gap=np.nan)
            )
        objective = "squared_error" if data.header.has_numeric_target else "cami"
        settings = replace(self.settings, objective=objective)
        fitted = Discretization.of(data, bins, settings)
        return replace(fitted, method=self.method) if isinstance(self.method, str) else fitted

    def _cuts(self, name: str, values: Floats, data: Dataset, target: Classes) -> Cuts:
        require_finite(values)
        if self.method in SUPERVISED_METHODS:
            rows = RowTerms.of(target, data.classes, data.weights)
            return classic.supervised_cuts(str(self.method), values, rows, target)
        weights = data.row_weights
        if isinstance(self.method, str):
            return classic.unsupervised_cuts(self.method, values[weights > 0], weights[weights > 0])
        if not (known := data.has_target & ~np.isnan(values) & (weights > 0)).any():
            return ()
        takes_weights = "sample_weight" in inspect.signature(self.method).parameters
        more = {"sample_weight": weights[known]} if takes_weights else {}
        cuts = self.method(values[known], data.classes[known], **more)
        return checked_cuts(name, np.unique(cuts))
