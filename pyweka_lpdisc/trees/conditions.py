"""What a value must be to take a branch, in the user's own units."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Flags, Values
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.times import value_text

Range = tuple[float, float]
"""The numbers above one end and up to the other. Minus infinity counts as above itself."""

# Bare, such a label could be taken for a part of the rule.
_NEEDS_QUOTES = re.compile(r"^$|^\s|\s$|[{}'\"]|, | and | or ")


class Comparison(NamedTuple):
    sign: Literal["<=", ">", "=", "!="]
    value: float
    """A number, a time in milliseconds, or the number of a label."""


@dataclass(frozen=True, eq=False)
class Condition:
    """Some ranges of a number or some labels, and what becomes of a missing value."""

    attribute: Attribute
    ranges: tuple[Range, ...] = ()
    """In ascending order."""
    special: Mapping[float, bool] = field(default_factory=dict)
    """Whether it takes each of some codes, whatever range they lie in."""
    labels: tuple[int, ...] = ()
    """Their numbers, in ascending order."""
    takes_missing: bool | None = None
    """With None, a missing value goes down all branches in proportion."""

    @classmethod
    def of_bins(cls, binning: Binning, taken: Flags) -> "Condition":
        """Return the condition that a value lies in one of these bins."""
        missing = bool(taken[binning.missing_number]) if binning.missing_number >= 0 else None
        if binning.attribute.kind == "nominal":
            labels = np.flatnonzero(taken[list(binning.groups)]).tolist()
            return cls(binning.attribute, labels=tuple(labels), takes_missing=missing)
        n_intervals = len(binning.cuts) + 1
        ends = [-math.inf, *binning.cuts, math.inf]
        ranges = tuple((ends[first], ends[last + 1]) for first, last in runs(taken[:n_intervals]))
        pairs = sorted(binning.special.pairs)
        special = {float(value): bool(taken[n_intervals + at]) for value, at in pairs}
        return cls(binning.attribute, ranges, special, takes_missing=missing)

    @property
    def shares_missing(self) -> bool:
        return self.takes_missing is None

    def is_met(self, column: Values) -> Flags:
        """Return whether each number, or number of a label, takes this branch whole."""
        if self.attribute.kind == "nominal":
            by_label = np.zeros(len(self.attribute.labels) + 1, dtype=bool)
            by_label[list(self.labels)] = True
            by_label[-1] = bool(self.takes_missing)
            return np.asarray(by_label[column])
        is_met = np.isnan(column) & bool(self.takes_missing)
        for above, up_to in self.ranges:
            is_met |= ((column > above) | (above == -math.inf)) & (column <= up_to)
        for value, is_taken in self.special.items():
            is_met[column == value] = is_taken
        return np.asarray(is_met)

    def within(self, other: "Condition") -> "Condition":
        """Return the condition that a value meets both."""
        pairs = product(self.ranges, other.ranges)
        overlaps = ((max(ours[0], theirs[0]), min(ours[1], theirs[1])) for ours, theirs in pairs)
        return Condition(
            self.attribute,
            tuple(sorted((above, up_to) for above, up_to in overlaps if above < up_to)),
            {
                value: self._takes(value) and other._takes(value)
                for value in sorted({*self.special, *other.special})
            },
            tuple(sorted(set(self.labels).intersection(other.labels))),
            self.takes_missing and other.takes_missing,
        )

    def _takes(self, value: float) -> bool:
        return self.special.get(value, self._is_in_range(value))

    def _is_in_range(self, value: float) -> bool:
        return any(above < value <= up_to for above, up_to in self.ranges)

    def alternatives(self) -> list[list[Comparison]]:
        """Return the lists of tests.

        A value that is not missing meets the condition by passing all of any one list.
        """
        if self.attribute.kind == "nominal":
            return self._label_alternatives()
        alternatives = []
        for above, up_to in self.ranges:
            comparisons = []
            if above > -math.inf:
                comparisons.append(Comparison(">", above))
            if up_to < math.inf:
                comparisons.append(Comparison("<=", up_to))
            for value, is_taken in self.special.items():
                if not is_taken and above < value <= up_to:
                    comparisons.append(Comparison("!=", value))
            alternatives.append(comparisons)
        for value, is_taken in self.special.items():
            if is_taken and not self._is_in_range(value):
                alternatives.append([Comparison("=", value)])
        return alternatives

    def _label_alternatives(self) -> list[list[Comparison]]:
        """Return a test for the labels that it takes or refuses, whichever are fewer."""
        taken = self.labels
        refused = sorted(set(range(len(self.attribute.labels))).difference(taken))
        if len(refused) < len(taken):
            return [[Comparison("!=", number) for number in refused]]
        return [[Comparison("=", number)] for number in taken]

    def phrases(self, name: str = "") -> list[str]:
        """Return each way to meet it, in words.

        With no name they suit a branch under its attribute.
        """
        alternatives = self.alternatives()
        if alternatives == [[]]:
            return [f"{name} is {'anything' if self.takes_missing else 'not missing'}".lstrip()]
        if self.attribute.kind == "nominal" and alternatives:
            phrases = [self._label_phrase(name, alternatives)]
        else:
            phrases = [self._number_phrase(name, comparisons) for comparisons in alternatives]
        if self.takes_missing:
            phrases.append(f"{name} is missing".lstrip())
        return phrases or [f"{name} is in no bin".lstrip()]

    def _label_phrase(self, name: str, alternatives: list[list[Comparison]]) -> str:
        comparisons = [comparison for part in alternatives for comparison in part]
        labels = [_label_text(self.attribute.labels[int(value)]) for _, value in comparisons]
        sign = comparisons[0].sign
        if len(labels) == 1:
            return f"{name} {sign} {labels[0]}".lstrip()
        return f"{name} {'in' if sign == '=' else 'not in'} {{{', '.join(labels)}}}".lstrip()

    def _number_phrase(self, name: str, comparisons: list[Comparison]) -> str:
        values = [value_text(value, self.attribute) for _, value in comparisons]
        signs = [sign for sign, _ in comparisons]
        parts = [f"{name} {sign} {value}" for sign, value in zip(signs, values, strict=True)]
        if not name:
            return " and ".join(map(str.lstrip, parts))
        if signs[:2] == [">", "<="]:
            parts[:2] = [f"{values[0]} < {name} <= {values[1]}"]
        return " and ".join(parts)


def runs(flags: Flags) -> Iterator[tuple[int, int]]:
    """Yield the first and the last place of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield start, end - 1


def _label_text(label: str) -> str:
    return repr(label) if _NEEDS_QUOTES.search(label) else label
