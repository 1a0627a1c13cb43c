"""A fitted scorecard as plain data. The base and the points are the model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.monitoring import blank_shares
from pyweka_lpdisc.checks import require_count
from pyweka_lpdisc.evidence.groups import NO_ROWS, ScoreGroups
from pyweka_lpdisc.scorecard.scales import Scale, scale_of
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


class Screened(NamedTuple):
    """What an attribute showed alone on the training rows, whether it was kept or not."""

    strength: float
    """Its information value, or the share of a numeric target that it explains."""
    closest: str | None
    correlation: float | None
    """With that closest attribute."""


class TrainingRows(NamedTuple):
    given: int
    used: int
    """Those that had a target, and a weight above zero."""


@dataclass(frozen=True)
class Card:
    fitted: Discretization
    """Of the attributes that were kept."""
    points: Mapping[str, Floats]
    """Points, amounts or factors, by attribute and bin. An unseen label gets the neutral one."""
    base: float
    options: Mapping[str, Any]
    dropped: Mapping[str, str]
    """The other attributes, each with the reason."""
    columns: tuple[str, ...]
    """All that training had, in order."""
    training: ScoreGroups = NO_ROWS
    classes: Values = field(default_factory=lambda: np.empty(0))
    """The class labels in the type that the user gave them, if that is known."""
    screened: Mapping[str, Screened] = field(default_factory=dict)
    n_rows: TrainingRows | None = None
    """A card from an early file has neither of these two."""

    @property
    def is_numeric(self) -> bool:
        return self.fitted.header.has_numeric_target

    @property
    def is_tariff(self) -> bool:
        return self.objective == "poisson"

    @property
    def objective(self) -> str:
        return str(self.fitted.settings.objective)

    @property
    def scale(self) -> Scale:
        return scale_of(self.objective, self.options)

    @cached_property
    def given_header(self) -> Header:
        """The header with all the columns that training had. The dropped ones are only names."""
        kept = self.fitted.header
        attributes = (kept.by_name.get(name) or Attribute(name) for name in self.columns)
        return replace(kept, attributes=(*attributes, kept.class_attribute))

    @cached_property
    def blank_shares(self) -> dict[str, float]:
        return blank_shares(self.fitted)

    def judging_weights(self, relative: bool | None) -> "Card":
        return replace(self, fitted=self.fitted.judging_weights(relative))

    def rows_by_bin(self, name: str) -> Floats:
        return self.fitted.target.weight(self.fitted.counts(name))

    def best_points(self, name: str) -> float:
        """Return the highest points that a training row got for this attribute."""
        return float(self.points[name][self.rows_by_bin(name) > 0].max())

    def parts(self, data: Dataset) -> Iterator[Floats]:
        """Yield the points of every row, one attribute after another."""
        for name, binning in self.fitted.bins.items():
            points = self.points[name].take(binning.numbers(data.columns[name]))
            points[data.unseen.get(name, slice(0))] = self.scale.neutral
            yield points

    def totals(self, data: Dataset) -> Floats:
        return self.scale.totals(self.base, self.parts(data), data.n_rows)

    def reasons(self, data: Dataset, n: int) -> dict[str, Values]:
        """Return the attributes by what each row lost against their best bin.

        A reason is None once nothing more was lost.
        """
        additive = self.scale.additive
        lost = [
            additive(np.array([self.best_points(name)])) - additive(earned)
            for name, earned in zip(self.fitted.bins, self.parts(data), strict=True)
        ]
        lost += [np.zeros(data.n_rows)] * max(0, require_count("n", n, 1, 1000) - len(lost))
        order = np.argsort(-np.array(lost), axis=0, kind="stable")[:n]
        names = np.array([*self.points, *[None] * n], dtype=object)
        has_lost = np.take_along_axis(np.array(lost), order, axis=0) > 0
        ranked = np.where(has_lost, names[order], names[-1:])
        return {f"reason_{place}": column for place, column in enumerate(ranked, start=1)}
