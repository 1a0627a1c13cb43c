"""Each row's cell of each attribute, and the sums over rows that follow from that."""

from collections.abc import Mapping

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.table.dataset import Dataset

_VALUES_AT_ONCE = 1_000_000


class CellNumbers:
    """The cells of all attributes are numbered through. Cell 0 is the intercept's."""

    def __init__(self, data: Dataset, binnings: Mapping[str, Binning]) -> None:
        self.spans: dict[str, slice] = {}
        n_cells = 1
        for name, binning in binnings.items():
            self.spans[name] = slice(n_cells, n_cells + len(binning.labels))
            n_cells += len(binning.labels)
        self._places = {name: place for place, name in enumerate(binnings, start=1)}
        number_type = np.uint16 if n_cells < 2**16 else np.uint32
        self.table = np.zeros((len(binnings) + 1, data.n_rows), number_type)
        """By attribute and row, with the intercept first."""
        for name, binning in binnings.items():
            numbers = binning.numbers(data.columns[name])
            self.table[self._places[name]] = self.spans[name].start + numbers

    def of(self, name: str, rows: slice = slice(None)) -> Ints:
        """Return each row's cell among those of this attribute."""
        numbers = self.table[self._places[name], rows].astype(np.int64)
        return np.asarray(numbers - self.spans[name].start)

    def sums(self, name: str, amounts: Floats) -> Floats:
        span = self.spans[name]
        return np.bincount(self.of(name), amounts, span.stop - span.start).astype(np.float64)

    def standardized(self, name: str, values: Floats, weights: Floats) -> Floats:
        """Return values by cell, scaled to a mean of 0 and a variance of 1 over the rows."""
        shares = self.sums(name, weights) / weights.sum()
        if not np.ptp(values[shares > 0]):
            return np.zeros(len(values))
        centred = values - shares @ values
        centred /= np.abs(centred).max()
        return np.asarray(centred / np.sqrt(shares @ centred**2))

    def correlations(self, standardized: Mapping[str, Floats], weights: Floats) -> Floats:
        """Return the correlation of every two attributes, from standardized values by cell."""
        products = np.zeros((len(standardized), len(standardized)))
        step = _VALUES_AT_ONCE // len(standardized)
        for first in range(0, len(weights), step):
            rows = slice(first, first + step)
            block = np.array([values[self.of(name, rows)] for name, values in standardized.items()])
            products += (block * weights[rows]) @ block.T
        return np.asarray(products / weights.sum())
