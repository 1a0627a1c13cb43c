"""One method's outcomes on all the folds of one data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pyweka_lpdisc.comparison.ranks import SIGNIFICANCE
from pyweka_lpdisc.comparison.scores import METRICS, Predictions, corrected_p_value, sign_of
from pyweka_lpdisc.comparison.trials import Outcome
from pyweka_lpdisc.table.dataset import Dataset


@dataclass(frozen=True)
class Run:
    """One method's outcomes on one data set. After an error it has none."""

    data: Dataset
    tested: list[Outcome]
    whole: Outcome | None
    """Trained on all rows, and tested on none."""
    error: Exception | None

    @classmethod
    def of(cls, data: Dataset, results: Sequence[Outcome | Exception]) -> "Run":
        error = next((result for result in results if isinstance(result, Exception)), None)
        outcomes = [result for result in results if isinstance(result, Outcome) and not error]
        whole = next((outcome for outcome in outcomes if not len(outcome.split.test)), None)
        return cls(data, [outcome for outcome in outcomes if outcome is not whole], whole, error)

    @cached_property
    def pooled(self) -> Predictions:
        return Predictions.pooled([outcome.predictions for outcome in self.tested])

    @cached_property
    def folds(self) -> pd.DataFrame:
        rows = [
            {
                "repeat": outcome.split.repeat,
                "fold": outcome.split.fold,
                "train_rows": len(outcome.split.train),
                "test_rows": len(outcome.split.test),
                # This puts these two columns first.
                **dict.fromkeys(outcome.predictions.metric_names[:2]),
                "leaves": outcome.leaves,
                "tree_size": outcome.tree_size,
                "seconds": outcome.discretize_seconds + outcome.learn_seconds,
                **measures(outcome.predictions),
                "intervals": outcome.intervals,
            }
            for outcome in self.tested
        ]
        return pd.DataFrame(rows)

    def figures(self) -> dict[str, object]:
        if self.error:
            return {"error": str(self.error) or type(self.error).__name__}
        return {
            **measures(self.pooled),
            "accuracy_std": self.folds["accuracy"].std() if "accuracy" in self.folds else np.nan,
            "leaves": self.whole.leaves if self.whole else self.mean("leaves"),
            "tree_size": self.whole.tree_size if self.whole else self.mean("tree_size"),
            "mean_leaves": self.mean("leaves"),
            "mean_tree_size": self.mean("tree_size"),
            "seconds": self.mean("seconds"),
            "intervals": self.mean("intervals"),
        }

    def mean(self, measure: str) -> float:
        """Return the mean over the folds that have a figure, as Weka's Experimenter does."""
        return np.nan if self.error else float(self.folds[measure].astype(float).mean())

    def deviation(self, metric: str) -> float:
        """Return the standard deviation over the folds."""
        return np.nan if self.error else float(self.folds[metric].astype(float).std())

    def versus(self, other: "Run", metric: str) -> tuple[float, str | None]:
        """Return the p-value, and "win", "tie" or "loss". Folds without a figure are left out."""
        if self is other or self.error or other.error:
            return np.nan, None
        ours, theirs = (run.folds[metric].to_numpy(np.float64) for run in (self, other))
        gains = sign_of(metric) * (ours - theirs)
        if np.count_nonzero(~np.isnan(gains)) < 2:
            return np.nan, None
        test_to_train = self.folds["test_rows"].sum() / self.folds["train_rows"].sum()
        p_value = corrected_p_value(ours, theirs, test_to_train)
        if p_value < SIGNIFICANCE:
            return p_value, "win" if np.nanmean(gains) > 0 else "loss"
        return p_value, "tie"


def measures(predictions: Predictions) -> dict[str, float]:
    return {name: METRICS[name].measure(predictions) for name in predictions.metric_names}
