"""Values that get bins of their own, and take no part in the cuts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Ints


@dataclass(frozen=True)
class SpecialBins:
    names: tuple[str, ...] = ()
    members: tuple[tuple[float, ...], ...] = ()
    """The values of each bin. For a nominal attribute they are label numbers."""

    @classmethod
    def of(cls, bins: Mapping[str, Any]) -> Self:
        return cls(tuple(bins), tuple(map(tuple, bins.values())))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def pairs(self) -> list[tuple[float, int]]:
        """Each value, with the number of its bin among these."""
        return [(value, at) for at, values in enumerate(self.members) for value in values]

    def numbers(self, values: Any) -> Ints:
        """-1 for a value that is not special."""
        numbers = np.full(values.shape, -1)
        for value, at in self.pairs:
            numbers[values == value] = at
        return numbers
