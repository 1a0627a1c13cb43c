"""The fitted cuts of a whole table, and how they turn raw rows into intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.errors import require_choice
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels, interval_numbers
from pyweka_lpdisc.table.dataset import Dataset, nominal_column
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.settings import Settings

MODES = ("static", "dynamic")
MODE_OF_ENCODING = {"ordinal": "dynamic", "interval": "static"}


@dataclass(frozen=True)
class Discretization:
    header: Header
    """Of the raw training data."""
    settings: Settings
    cuts: dict[str, Cuts]
    scores: dict[str, float]

    def output_header(self, mode: str) -> Header:
        """Static intervals are nominal. Dynamic ones stay numeric, as interval numbers from 0."""
        require_choice("mode", mode, MODES)
        if mode == "dynamic":
            return self.header
        return self.header.replacing(
            Attribute(name, "nominal", tuple(interval_labels(cuts)))
            for name, cuts in self.cuts.items()
        )

    def apply(self, data: Dataset, mode: str) -> Dataset:
        """Discretize rows that are already under the training header."""
        header = self.output_header(mode)
        columns: dict[str, Any] = {str(name): column.array for name, column in data.frame.items()}
        for attribute in header.attributes:
            name = attribute.name
            if name in self.cuts:
                numbers = interval_numbers(np.asarray(columns[name]), self.cuts[name])
                if mode == "static":
                    columns[name] = nominal_column(numbers, attribute)
                else:
                    columns[name] = np.where(numbers < 0, np.nan, numbers)
        return Dataset(header, pd.DataFrame(columns, data.frame.index, copy=False), data.weights)
