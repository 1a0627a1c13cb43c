"""A card on later rows, which may come in parts: their counts, and how far they have shifted."""

from typing import Self

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.monitoring import LaterCounts, row_counts, stability_index
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.evidence.groups import sum_by_band
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.tables import later_table
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import unused_name


class CardMonitor(LaterCounts):
    def __init__(self, card: Card) -> None:
        super().__init__(card.fitted)
        self._card = card
        self._rows_by_band = np.zeros(len(card.training.band_edges) + 1)
        self._point_sums = np.zeros(len(card.points))

    def add(self, data: Dataset) -> Self:
        super().add(data)
        card = self._card
        rows = row_counts(card.fitted.target, data)
        self._rows_by_band += sum_by_band(card.totals(data), rows, card.training.band_edges)
        self._point_sums += [rows @ card.scale.additive(points) for points in card.parts(data)]
        return self

    def table(self) -> pd.DataFrame:
        """Return the card, with the counts of these rows."""
        self._require_rows()
        if self.has_target:
            whole = self.totals
        else:
            whole = self._rows_by_band.sum(keepdims=True)
        sums = {name: self.sums_with_unseen(name) for name in self._card.points}
        return later_table(self._card, self._as_rows(whole), sums, self.weight_unit)

    def stability(self) -> pd.DataFrame:
        """Return the stability of the score and of each attribute.

        The score comes first. Its change is that of all attributes together.
        """
        self._require_rows()
        card = self._card
        training = card.training.by_band(card.training.rows, card.training.band_edges)
        psi = stability_index(training, self._as_rows(self._rows_by_band))
        rows = [[psi, np.nan, np.nan], *super().stability().to_numpy().tolist()]
        names = pd.Index([unused_name("(score)", card.points), *card.points], name="attribute")
        table = pd.DataFrame(rows, names, ["psi", "missing", "unseen"])
        changes = self._point_sums / self._rows_by_band.sum() - self._training_means()
        # Rows just like those of training then get 0, and not its rounding error.
        changes[np.abs(changes) < 1e-12 * self._largest_points()] = 0
        changes = np.append(changes.sum(), changes)
        table[f"{card.scale.unit}_change"] = card.scale.from_additive(changes)
        return table

    def _training_means(self) -> Floats:
        card = self._card
        means = [
            np.average(card.scale.additive(points), weights=card.rows_by_bin(name))
            for name, points in card.points.items()
        ]
        return np.array(means)

    def _largest_points(self) -> Floats:
        additive = self._card.scale.additive
        return np.array([np.abs(additive(points)).max() for points in self._card.points.values()])

    def _require_rows(self) -> None:
        if not self._rows_by_band.any():
            raise InputError("there are no later rows to compare")
