"""The bins of a whole table, and how they turn raw rows into binned ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyweka_lpdisc.choices import MODES
from pyweka_lpdisc.errors import InputError, listing, require_choice
from pyweka_lpdisc.partition.cuts import Cuts, checked_cuts
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.settings import Settings

MODE_OF_ENCODING = {"ordinal": "dynamic", "interval": "static"}


@dataclass(frozen=True)
class Discretization:
    header: Header
    """Of the raw training data."""
    settings: Settings
    bins: dict[str, Binning]

    @property
    def cuts(self) -> dict[str, Cuts]:
        return {name: self.bins[name].cuts for name in self.header.numeric_names}

    def with_cuts(self, cuts: Mapping[str, Any]) -> "Discretization":
        """The same with cuts that a user may have changed."""
        old = self.cuts
        if not isinstance(cuts, Mapping) or cuts.keys() != old.keys():
            raise InputError(f"cuts_ must be a dict with an entry for each of {listing(old)}")
        changed = {
            name: checked_cuts(name, cuts[name]) for name in old if cuts[name] is not old[name]
        }
        bins = {name: Binning(new) for name, new in changed.items() if new != old[name]}
        return replace(self, bins=self.bins | bins) if bins else self

    def output_header(self, mode: str) -> Header:
        """Static bins are nominal. Dynamic ones stay numeric, as bin numbers from 0."""
        require_choice("mode", mode, MODES)
        if mode == "dynamic":
            return self.header
        return self.header.replacing(
            Attribute(name, "nominal", binning.labels) for name, binning in self.bins.items()
        )

    def apply(self, data: Dataset, mode: str) -> Dataset:
        """Discretize rows that are already under the training header."""
        columns = dict(data.columns)
        for name, binning in self.bins.items():
            numbers = binning.numbers(columns[name])
            columns[name] = numbers if mode == "static" else np.where(numbers < 0, np.nan, numbers)
        return Dataset(self.output_header(mode), columns, data.weights)
