"""What the user demands of a distilled tree, checked against the rows."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import Trends
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import require_features
from pyweka_lpdisc.trees.distilling.examples import LeafSizes
from pyweka_lpdisc.trees.distilling.first_splits import StatedSplit
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.trees.trends import directions, stated_trends

# Sizes are sums of rounded numbers, so a leaf may fall short by this part.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Demands:
    """The limits in the terms of one table."""

    trends: dict[str, int]
    first: list[str]
    stated: list[StatedSplit]
    """Those of the first splits that come with their cut."""
    sizes: LeafSizes | None
    """None if any row is enough for a leaf."""

    def sizes_in(self, sample: Sample, data: Dataset) -> LeafSizes:
        """Return the sizes for a sample of the table, in which one row may stand for several."""
        if self.sizes is None:
            return LeafSizes(np.ones(len(sample.y)), 1.0, is_stated=False)
        stands_for = sample.weights * (data.row_weights.sum() / sample.weights.sum())
        per_weight = self.sizes.by_row / data.row_weights
        return LeafSizes(stands_for * per_weight[sample.origins], self.sizes.least)


@dataclass(frozen=True)
class Limits:
    trend: Trends
    max_leaves: int | None
    max_depth: int | None
    min_leaf_size: float | None
    first_splits: dict[str, object]

    def __post_init__(self) -> None:
        stated_trends(self.trend)
        n_splits = len(self.first_splits)
        for option, limit, needed in (
            ("max_depth", self.max_depth, n_splits),
            ("max_leaves", self.max_leaves, 2**n_splits),
        ):
            if limit is not None and limit < needed:
                raise InputError(
                    f"first_splits cannot be met, since {n_splits} splits on every path need "
                    f"{option} to be {needed:,} or more, and it is {limit}"
                )

    def on(self, data: Dataset, event: int | None, are_counts: bool) -> Demands:
        require_features("first_splits", self.first_splits, data.header)
        cuts = {name: cut for name, cut in self.first_splits.items() if cut is not None}
        return Demands(
            directions(self.trend, data.header, event),
            list(self.first_splits),
            [StatedSplit.of(name, cut, data) for name, cut in cuts.items()],
            self._leaf_sizes(data, are_counts),
        )

    def _leaf_sizes(self, data: Dataset, are_counts: bool) -> LeafSizes | None:
        """Return how to measure a leaf.

        A share is one of the weight. A number is one of rows, whatever their relative weights.
        """
        least = self.min_leaf_size or 0
        sizes = data.row_weights if are_counts or least < 1 else np.ones(data.n_rows)
        total = float(sizes.sum())
        least = (least * total if least < 1 else least) * (1 - _ROUNDING)
        n_leaves = 2 ** len(self.first_splits)
        if least > total / n_leaves:
            leaves = (
                "a leaf" if n_leaves == 1 else f"each of the {n_leaves:,} leaves of first_splits"
            )
            raise InputError(
                f"min_leaf_size cannot be met, since it asks for {least:,.8g} rows in {leaves}, "
                f"and there are {total:,.8g}"
            )
        return LeafSizes(sizes, least) if least > sizes.min() else None
