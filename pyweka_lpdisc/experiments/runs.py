"""One method on one data set: its folds, its figures, and its test against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.experiments.scores import METRICS, Predictions, corrected_p_value, metric_names
from pyweka_lpdisc.experiments.trials import Outcome

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Run:
    """After an error it has no outcomes."""

    data: Dataset
    tested: list[Outcome]
    whole: Outcome | None
    """Trained on all rows, and tested on none."""
    error: Exception | None

    @classmethod
    def of(cls, data: Dataset, results: Sequence[Outcome | Exception]) -> "Run":
        error = next((each for each in results if isinstance(each, Exception)), None)
        outcomes = [each for each in results if isinstance(each, Outcome) and not error]
        whole = next((each for each in outcomes if not len(each.split.test)), None)
        return cls(data, [each for each in outcomes if each is not whole], whole, error)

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
                **dict.fromkeys(metric_names(each.predictions.is_numeric)[:2]),  # to come first
                "leaves": each.leaves,
                "tree_size": each.tree_size,
                "seconds": each.discretize_seconds + each.learn_seconds,
                **measures(each.predictions),
                "intervals": each.intervals,
            }
            for each in self.tested
        ]
        return pd.DataFrame(rows)

    def figures(self) -> dict[str, Any]:
        if self.error:
            return {"error": str(self.error) or type(self.error).__name__}
        return {
            **measures(self.pooled),
            "accuracy_std": self.folds["accuracy"].std() if "accuracy" in self.folds else np.nan,
            "leaves": self.whole.leaves if self.whole else np.nan,
            "tree_size": self.whole.tree_size if self.whole else np.nan,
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


def measures(found: Predictions) -> dict[str, float]:
    return {name: METRICS[name].measure(found) for name in metric_names(found.is_numeric)}
