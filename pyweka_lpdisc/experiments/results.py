"""What a comparison found."""

import difflib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.bridge.evaluation import evaluation_text
from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.experiments import scores
from pyweka_lpdisc.experiments.methods import STOCK
from pyweka_lpdisc.experiments.trials import Outcome
from pyweka_lpdisc.table.dataset import Dataset

_SIGNIFICANCE = 0.05
_SUMMARY_COLUMNS = [
    *("accuracy", "accuracy_std", "kappa", "leaves", "tree_size", "mean_tree_size", "seconds"),
    *("p_value", "versus_stock", "error"),
]


@dataclass(frozen=True)
class Run:
    """One method on one data set. The first outcome is trained on all rows and tests none."""

    data: Dataset
    outcomes: list[Outcome]
    error: Exception | None

    @property
    def tested(self) -> list[Outcome]:
        return self.outcomes[1:]

    @cached_property
    def folds(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "repeat": each.split.repeat,
                "fold": each.split.fold,
                "train_rows": len(each.split.train),
                "test_rows": len(each.split.test),
                "accuracy": scores.accuracy(each.confusion),
                "kappa": scores.kappa(each.confusion),
                "leaves": each.leaves,
                "tree_size": each.tree_size,
                "seconds": each.seconds,
            }
            for each in self.tested
        )

    @property
    def confusion(self) -> Any:
        return sum(each.confusion for each in self.tested)


class Comparison:
    """What `compare` returns. Its tables are indexed by method, or by data set and method.

    Attributes
    ----------
    summary : a row per method. `accuracy` and `kappa` pool all test rows, as Weka's command line
        does. `leaves` and `tree_size` are of the tree on all rows. `accuracy_std`,
        `mean_tree_size` and `seconds` are over the folds. `p_value` is the corrected resampled
        t-test against `stock`, and `versus_stock` its verdict at 0.05. `error` says why a method
        has no figures.
    folds : a row per method and fold
    wins_ties_losses : each method's verdicts, counted over the data sets
    """

    def __init__(self, runs: dict[tuple[Any, str], Run]) -> None:
        self._runs = runs
        names = ["dataset", "method"]
        rows = [_summary_row(run, runs[dataset, STOCK]) for (dataset, _), run in runs.items()]
        index = pd.MultiIndex.from_tuples(list(runs), names=names)
        self.summary = pd.DataFrame(rows, index, _SUMMARY_COLUMNS)
        self.wins_ties_losses = _count_verdicts(self.summary["versus_stock"])
        self.folds = pd.concat(
            run.folds.assign(dataset=dataset, method=method)
            for (dataset, method), run in runs.items()
            if not run.error
        ).set_index(names)
        if (None, STOCK) in runs:
            self.summary, self.folds = self.summary.droplevel(0), self.folds.droplevel(0)

    def confusion_matrix(self, method: str, dataset: Any = None) -> pd.DataFrame:
        """Test weight by actual class (rows) and predicted class, summed over the repeats."""
        run = self._run(method, dataset)
        labels = list(run.data.header.class_attribute.labels)
        return pd.DataFrame(
            run.confusion[:, :-1],
            pd.Index(labels, name="actual"),
            pd.Index(labels, name="predicted"),
        )

    def evaluation_text(self, method: str, dataset: Any = None) -> str:
        """Weka's usual summary, accuracy by class and confusion matrix."""
        run = self._run(method, dataset)
        tests = [(each.split.train, each.split.test, each.distributions) for each in run.tested]
        return evaluation_text(run.data, tests)

    def tree_diff(self, method: str, dataset: Any = None) -> str:
        """Where the method's tree on all rows departs from the stock tree; empty if nowhere."""
        texts = [self._run(name, dataset).outcomes[0].tree_text for name in (STOCK, method)]
        if not texts[1]:
            raise InputError(f"{method!r} builds no J48 tree")
        stock, own = (text.splitlines() for text in texts)
        return "\n".join(difflib.unified_diff(stock, own, STOCK, str(method), lineterm=""))

    def _run(self, method: str, dataset: Any) -> Run:
        if (dataset, method) not in self._runs:
            known = listing(self.summary.index)
            raise InputError(
                f"no result for method {method!r}, dataset {dataset!r}; there are {known}"
            )
        run = self._runs[dataset, method]
        if run.error:
            raise InputError(f"{method!r} failed: {run.error}")
        return run

    def __repr__(self) -> str:
        return self.summary.dropna(axis="columns", how="all").to_string(na_rep="")


def _summary_row(run: Run, stock: Run) -> dict[str, Any]:
    if run.error:
        return {"error": str(run.error) or type(run.error).__name__}
    row: dict[str, Any] = {
        "accuracy": scores.accuracy(run.confusion),
        "accuracy_std": run.folds["accuracy"].std(),
        "kappa": scores.kappa(run.confusion),
        "leaves": run.outcomes[0].leaves,
        "tree_size": run.outcomes[0].tree_size,
        "mean_tree_size": run.folds["tree_size"].mean(),
        "seconds": run.folds["seconds"].mean(),
    }
    if run is not stock and not stock.error:
        differences = (run.folds["accuracy"] - stock.folds["accuracy"]).to_numpy()
        test_to_train = run.folds["test_rows"].sum() / run.folds["train_rows"].sum()
        row["p_value"] = scores.corrected_p_value(differences, test_to_train)
        if row["p_value"] < _SIGNIFICANCE:
            row["versus_stock"] = "win" if np.nanmean(differences) > 0 else "loss"
        elif not np.isnan(row["p_value"]):
            row["versus_stock"] = "tie"
    return row


def _count_verdicts(verdicts: "pd.Series[Any]") -> pd.DataFrame:
    columns = {"wins": "win", "ties": "tie", "losses": "loss"}
    flags = pd.DataFrame({column: verdicts == verdict for column, verdict in columns.items()})
    return flags.groupby("method", sort=False).sum().drop(STOCK)
