"""One attribute's bins. Labels, tables, saved files and Weka's options all read them here."""

from dataclasses import dataclass, field
from functools import cached_property

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels, interval_numbers


@dataclass(frozen=True)
class Binning:
    cuts: Cuts
    score: float = float("nan")
    counts: Floats | None = field(default=None, compare=False)
    """The training weight by bin and class. Cuts that were set by hand have none, and no score."""

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(interval_labels(self.cuts))

    def numbers(self, column: Floats) -> Ints:
        """Each value's bin, from 0, or -1 if it has none."""
        return interval_numbers(column, self.cuts)
