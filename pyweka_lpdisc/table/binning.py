"""One attribute's bins. Labels, tables, encodings, SQL, saved files and Weka all read them here."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels, interval_numbers, number_text
from pyweka_lpdisc.table.header import Attribute, distinct_names

_NAMED_MEMBERS = 5


@dataclass(frozen=True)
class Binning:
    """The bins are numbered from 0: intervals or groups, then special values, then missing ones."""

    attribute: Attribute
    cuts: Cuts = ()
    groups: tuple[int, ...] = ()
    """Of a nominal attribute, the group of each label."""
    special: tuple[float, ...] = ()
    missing_bin: bool = False
    counts: Floats | None = field(default=None, compare=False)
    """The training weight by bin and class. Cuts that were set by hand have none, and no score."""
    score: float = np.nan
    gap: float | None = None
    """If the bins are not proven best, the most by which the best score can differ."""

    @property
    def n_ordinary(self) -> int:
        return max(self.groups) + 1 if self.groups else len(self.cuts) + 1

    @cached_property
    def members(self) -> list[list[str]]:
        """The labels in each group."""
        members: list[list[str]] = [[] for _ in range(self.n_ordinary)]
        for label, group in sorted(zip(self.attribute.labels, self.groups, strict=True)):
            members[group].append(label)
        return members

    @cached_property
    def labels(self) -> tuple[str, ...]:
        is_grouped = self.groups and self.n_ordinary > 1
        labels = list(map(_group_label, self.members)) if is_grouped else interval_labels(self.cuts)
        labels += [f"Special {number_text(value)}" for value in self.special]
        return tuple(distinct_names(labels + ["Missing"] * self.missing_bin))

    def numbers(self, column: Any) -> Ints:
        """Each value's bin, or -1 if it has none."""
        if self.attribute.kind == "nominal":
            numbers: Ints = np.array([*self.groups, -1])[column]
        else:
            numbers = interval_numbers(column, self.cuts)
        for number, value in enumerate(self.special, start=len(self.cuts) + 1):
            numbers[column == value] = number
        if self.missing_bin:
            numbers[numbers < 0] = len(self.labels) - 1
        return numbers


def _group_label(members: list[str]) -> str:
    rest = len(members) - _NAMED_MEMBERS
    return (
        "|".join(members) if rest < 2 else f"{'|'.join(members[:_NAMED_MEMBERS])} and {rest} more"
    )
