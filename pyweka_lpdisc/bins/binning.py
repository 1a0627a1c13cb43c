"""One attribute's bins. Labels, tables, encodings, SQL, saved files and Weka all read them here."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints, Values
from pyweka_lpdisc.options import StatedBins
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.solver.cuts import Cuts, interval_labels, interval_numbers
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.table.header import Attribute, distinct_names
from pyweka_lpdisc.table.labels import MISSING
from pyweka_lpdisc.table.times import value_text

_NAMED_MEMBERS = 5


@dataclass(frozen=True)
class Binning:
    """The bins are numbered from 0: intervals or groups, then special bins, then a missing bin."""

    attribute: Attribute
    cuts: Cuts = ()
    groups: tuple[int, ...] = ()
    """Of a nominal attribute, the bin of each label."""
    special: SpecialBins = field(default_factory=SpecialBins)
    missing_bin: bool = False
    counts: Floats | None = field(default=None, compare=False)
    """The training sums by bin. Cuts that were set by hand have none, and no score."""
    score: float = np.nan
    gap: float | None = None
    """If the bins are not proven best, the most by which the best score can differ, or NaN."""
    is_redundant: bool = False
    """Whether the joint rule left it uncut although alone it says something."""
    evidence: Floats | None = field(default=None, compare=False)
    """The weights of evidence and information values that a saved file gave, which then hold."""
    missing_in: int | None = None
    """The ordinary bin that takes missing values, if one does."""
    missing_rows: float = np.nan
    """The training weight of missing values, with a bin or without."""
    pooled: tuple[int, ...] = ()
    """The numbers of labels that share a bin for being rare, and that need not be listed."""

    @property
    def n_ordinary(self) -> int:
        if self.groups:
            return max(self.groups) + 1 - len(self.special)
        return len(self.cuts) + 1

    @property
    def n_used(self) -> int:
        """The number of bins, without a missing bin that training left empty."""
        is_empty = self.missing_bin and self.counts is not None and not self.counts[-1].any()
        return len(self.labels) - is_empty

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed the cuts since they were found."""
        return self.counts is None and bool(np.isnan(self.score))

    @property
    def missing_number(self) -> int:
        """The bin of missing values, or -1."""
        if self.missing_in is not None:
            return self.missing_in
        if self.missing_bin:
            return self.n_ordinary + len(self.special)
        return -1

    @property
    def null_number(self) -> int:
        """The bin of a later null, for a route that has not made a label of it already."""
        label = self.attribute.stand_ins.get(MISSING)
        if label is None:
            return self.missing_number
        return self.groups[label]

    @cached_property
    def members(self) -> list[list[str]]:
        """The labels in each group, and then in each special bin."""
        members: list[list[str]] = [[] for _ in range(self.n_ordinary + len(self.special))]
        pairs = list(zip(self.attribute.labels, self.groups, strict=True))
        for label, group in pairs if self.attribute.is_ordered else sorted(pairs):
            members[group].append(label)
        return members

    @cached_property
    def labels(self) -> tuple[str, ...]:
        if self.groups and self.n_ordinary + len(self.special) > 1:
            labels = list(map(_group_label, self.members[: self.n_ordinary]))
        elif self.attribute.unit:
            labels = interval_labels([value_text(cut, self.attribute) for cut in self.cuts], " to ")
        else:
            labels = interval_labels(self.cuts)
        if self.missing_in is not None:
            labels[self.missing_in] += " or Missing"
        labels += self.special.names
        if self.missing_bin:
            labels.append("Missing")
        return tuple(distinct_names(labels))

    @property
    def stated(self) -> StatedBins:
        """The cuts or the groups, as `fixed_bins` takes them."""
        if self.groups:
            return [list(group) for group in self.members[: self.n_ordinary]]
        return [
            value_text(cut, self.attribute) if self.attribute.unit else cut for cut in self.cuts
        ]

    def numbers(self, column: Values) -> Ints:
        """Return each value's bin, or -1 if it has none."""
        if self.attribute.kind == "nominal":
            return np.asarray(np.array([*self.groups, self.missing_number])[column])
        numbers = interval_numbers(column, self.cuts, self.missing_number)
        for value, number in self.special.pairs:
            numbers[column == value] = len(self.cuts) + 1 + number
        return numbers

    def is_missing(self, column: Values) -> Flags:
        return np.asarray(column < 0 if self.attribute.kind == "nominal" else np.isnan(column))

    def sums(self, column: Values, rows: RowTerms) -> Floats:
        """Return the sums of each bin, and last those of the values that have none."""
        n_cells = len(self.labels) + 1
        return rows.by_cell(self.numbers(column)[rows.used] % n_cells, n_cells)


def _group_label(members: list[str]) -> str:
    rest = len(members) - _NAMED_MEMBERS
    if rest < 2:
        return "|".join(members)
    return f"{'|'.join(members[:_NAMED_MEMBERS])} and {rest} more"
