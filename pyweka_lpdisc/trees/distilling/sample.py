"""The real rows that distilling works on, in an order that does not depend on the user's."""

from dataclasses import dataclass, replace

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.dataset import Dataset

# A sample keeps so many rows of a rare class, with less weight each.
_FEWEST_OF_A_CLASS = 200


@dataclass(frozen=True)
class Sample:
    data: Dataset
    """Its weights add up to at most its number of rows."""
    origins: Ints
    """Each row's place in the data that it was taken from."""
    y: Ints
    """Each row's class, numbered in the order of their labels."""

    @classmethod
    def of(cls, data: Dataset, classes: Ints, most_rows: int) -> "Sample":
        """Return the real rows to learn from.

        Every row must have a class, and a weight that counts rows. `classes` give the order.
        """
        weights = data.row_weights
        keys = [weights, *(data.columns[feature.name] for feature in data.header.features)]
        order = np.lexsort([*keys, data.classes])
        are_counts = not (weights % 1).any()
        n_rows = weights.sum() if are_counts else data.n_rows

        origins = []
        kept_weights = []
        for number in classes:
            rows = order[data.classes[order] == number]
            # A row of weight 3 becomes three rows, so that both give one tree.
            copies = weights[rows] if are_counts else np.ones(len(rows))
            wanted = max(round(copies.sum() * most_rows / n_rows), _FEWEST_OF_A_CLASS)
            if wanted < copies.sum():
                origins.append(_evenly_spaced(rows, weights[rows], wanted))
                kept_weights.append(np.full(wanted, weights[rows].sum() / wanted))
            else:
                origins.append(rows.repeat(copies.astype(np.int64)))
                kept_weights.append((weights[rows] / copies).repeat(copies.astype(np.int64)))

        taken = np.concatenate(origins)
        scaled = np.concatenate(kept_weights)
        scaled *= min(1, len(scaled) / scaled.sum())
        y = np.arange(len(classes)).repeat([len(rows) for rows in origins])
        return cls(replace(data.take(taken), weights=scaled), taken, y)

    @property
    def weights(self) -> Floats:
        return self.data.row_weights

    @property
    def n_classes(self) -> int:
        return int(self.y[-1]) + 1


def _evenly_spaced(rows: Ints, weights: Floats, wanted: int) -> Ints:
    """Return `wanted` of the rows, at equal steps of weight.

    The rows are sorted, so equal steps of weight cover all their values.
    """
    below = weights.cumsum()
    marks = (np.arange(wanted) + 0.5) * below[-1] / wanted
    return np.asarray(rows[below.searchsorted(marks)])
