"""Our bins beside optbinning's, under the same trend and minimum size. It needs optbinning."""

import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.corpus import read_sets
from pyweka_lpdisc import LPDiscretizer, format_table, optimal_partitions
from pyweka_lpdisc.partition.measures import cami

SETS = [
    "breast.w",
    "colic",
    "credit.g",
    "diabetes",
    "haberman",
    "heart.statlog",
    "ionosphere",
    "labor",
    "sonar",
]
LEAST, MOST_BINS = 0.05, 10
Encoder = Callable[[pd.DataFrame], Any]


def theirs(x: Any, y: Any, trend: str = "auto_asc_desc") -> Any:
    kind = import_module("optbinning").OptimalBinning
    return kind(monotonic_trend=trend, min_bin_size=LEAST, max_n_bins=MOST_BINS).fit(x, y)


def fit_theirs(X: pd.DataFrame, y: Any) -> Encoder:
    fitted = {name: theirs(X[name].to_numpy(), y) for name in X}
    return lambda rows: np.column_stack(
        [
            each.transform(rows[name].to_numpy(), metric_missing="empirical")
            for name, each in fitted.items()
        ]
    )


def fit_ours(rule: str | int, X: pd.DataFrame, y: Any) -> Encoder:
    options: dict[str, Any] = {"trend": "monotone", "min_interval_size": LEAST, "missing_bin": True}
    return LPDiscretizer(n_intervals=rule, encode="woe", **options).fit(X, y).transform


METHODS = {"optbinning": fit_theirs} | {
    f"ours, {rule}": partial(fit_ours, rule) for rule in (MOST_BINS, "auto", "joint")
}


def cross_validate(X: pd.DataFrame, y: Any) -> dict[tuple[str, str], float]:
    aucs, seconds = dict.fromkeys(METHODS, 0.0), dict.fromkeys(METHODS, 0.0)
    folds = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=1).split(X, y))
    for train, test in folds:
        for name, fit in METHODS.items():
            started = time.perf_counter()
            encode = fit(X.iloc[train], y[train])
            seconds[name] += time.perf_counter() - started
            model = LogisticRegression(max_iter=1000).fit(encode(X.iloc[train]), y[train])
            aucs[name] += roc_auc_score(
                y[test], model.decision_function(encode(X.iloc[test]))
            ) / len(folds)
    return {("auc", n): aucs[n] for n in METHODS} | {("seconds", n): seconds[n] for n in METHODS}


def training_advantage(x: Any, y: Any) -> float:
    """Our CAMI less theirs, with at most as many bins as they chose."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    cuts = theirs(x, y).splits
    table = pd.crosstab(np.searchsorted(cuts, x, side="right"), y).to_numpy(np.float64)
    ours = optimal_partitions(x, y, trend="monotone", min_interval_size=LEAST)[len(cuts) + 1]
    return ours.score - cami(table) if ours.exact else np.nan


def main() -> None:
    sets = {
        name: (data.X.select_dtypes("number"), data.classes)
        for name, data in read_sets(SETS).items()
    }
    for fit in METHODS.values():  # imports and compiling are not counted
        fit(*sets["haberman"])
    results = pd.DataFrame(
        [cross_validate(*each) for each in sets.values()], pd.Index(sets, name="data")
    )
    results.columns = pd.MultiIndex.from_tuples(list[Any](results.columns))
    aucs, seconds = pd.DataFrame(results["auc"]), pd.DataFrame(results["seconds"]).sum()
    aucs.loc["mean"] = aucs.mean()
    aucs.loc["time / optbinning"] = seconds / seconds["optbinning"]
    print(format_table(aucs, "markdown"))
    gains = np.array(
        [training_advantage(X[name].to_numpy(), y) for X, y in sets.values() for name in X]
    )
    print(
        f"\nTraining CAMI on {len(gains)} columns: higher on {(gains > 1e-9).sum()}, lower on "
        f"{(gains < -1e-9).sum()}, not exact on {np.isnan(gains).sum()}."
    )


if __name__ == "__main__":
    main()
