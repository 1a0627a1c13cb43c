"""One method on one data set: its folds, its figures, and its test against another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.experiments.scores import METRICS, Predictions, corrected_p_value
from pyweka_lpdisc.experiments.trials import Outcome
from pyweka_lpdisc.table.dataset import Dataset

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Run:
    """The first outcome is trained on all rows and tests none. After an error there are none."""

    data: Dataset
    outcomes: list[Outcome]
    error: Exception | None

    @property
    def tested(self) -> list[Outcome]:
        return self.outcomes[1:]

    @cached_property
    def pooled(self) -> Predictions:
        return Predictions.pooled([each.predictions for each in self.tested])

    @cached_property
    def folds(self) -> pd.DataFrame:
        rows = [
            {
                "repeat": each.split.repeat,
                "fold": each.split.fold,
                "train_rows": len(each.split.train),
                "test_rows": len(each.split.test),
                "accuracy": None,  # keeps the order of the columns
                "kappa": None,
                "leaves": each.leaves,
                "tree_size": each.tree_size,
                "seconds": each.seconds,
                **_measures(each.predictions),
                "intervals": each.intervals,
            }
            for each in self.tested
        ]
        return pd.DataFrame(rows)

    def figures(self) -> dict[str, Any]:
        if self.error:
            return {"error": str(self.error) or type(self.error).__name__}
        return {
            **_measures(self.pooled),
            "accuracy_std": self.folds["accuracy"].std(),
            "leaves": self.outcomes[0].leaves,
            "tree_size": self.outcomes[0].tree_size,
            "mean_tree_size": self.folds["tree_size"].mean(),
            "seconds": self.folds["seconds"].mean(),
            "intervals": self.folds["intervals"].mean(),
        }

    def versus(self, other: "Run", metric: str) -> tuple[float, str | None]:
        """The p-value, and "win", "tie" or "loss". Folds without a figure are left out."""
        if self is other or self.error or other.error:
            return np.nan, None
        gains = METRICS[metric].sign * (self.folds[metric] - other.folds[metric]).to_numpy()
        test_to_train = self.folds["test_rows"].sum() / self.folds["train_rows"].sum()
        p_value = corrected_p_value(gains, test_to_train)
        if p_value < SIGNIFICANCE:
            return p_value, "win" if np.nanmean(gains) > 0 else "loss"
        return p_value, None if np.isnan(p_value) else "tie"


def _measures(found: Predictions) -> dict[str, float]:
    return {name: metric.measure(found) for name, metric in METRICS.items()}
