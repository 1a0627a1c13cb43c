"""Our scorecards beside optbinning's and interpret's EBM, on the same held-out folds."""

import argparse
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, r2_score, roc_auc_score
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline

from benchmarks import card_sets
from benchmarks.measuring import side_by_side, usage
from pyweka_lpdisc import LPDiscretizer, Scorecard, ScorecardRegressor, format_table

Fitted = tuple[Callable[[pd.DataFrame], Any], int]
"""A function that predicts, and the number of bins that training filled."""


def _predictor(model: Any) -> Callable[[pd.DataFrame], Any]:
    return lambda X: (
        model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)
    )


def card(X: pd.DataFrame, y: Any) -> Fitted:
    model = (ScorecardRegressor() if y.dtype.kind == "f" else Scorecard()).fit(X, y)
    return _predictor(model), int((model.table()["count"][1:] > 0).sum())


def bin_means(X: pd.DataFrame, y: Any) -> Fitted:
    bins = LPDiscretizer(
        "squared_error", encode="mean", group_labels=True, missing_bin=True, unseen="neutral"
    )
    return make_pipeline(bins, LinearRegression()).fit(X, y).predict, int(
        bins.summary()["bins"].sum()
    )


def optbinning(X: pd.DataFrame, y: Any) -> Fitted:
    names, labels = list(X), [name for name in X if X[name].dtype == object]
    process = import_module("optbinning").BinningProcess(
        names, categorical_variables=labels, min_bin_size=0.05
    )
    # It would take a target of whole numbers for classes.
    process.fit(X, y + 0.1234 if y.dtype.kind == "f" else y)

    def encoded(rows: pd.DataFrame) -> Any:
        return process.transform(rows, metric_missing="empirical").astype(float).fillna(0)

    model = LinearRegression() if y.dtype.kind == "f" else LogisticRegression(max_iter=1000)
    predict = _predictor(model.fit(encoded(X), y))
    n_bins = process.summary()["n_bins"].sum() + X.isna().any().sum()
    return lambda rows: predict(encoded(rows)), int(n_bins)


def ebm(X: pd.DataFrame, y: Any) -> Fitted:
    kind = f"ExplainableBoosting{'Regressor' if y.dtype.kind == 'f' else 'Classifier'}"
    model = getattr(import_module("interpret.glassbox"), kind)(
        interactions=0, outer_bags=4, n_jobs=-1
    ).fit(X, y)
    return _predictor(model), sum(int(np.count_nonzero(weights)) for weights in model.bin_weights_)


def cross_validate(
    fit: Callable[..., Fitted], X: pd.DataFrame, y: Any, repeats: int
) -> "pd.Series[float]":
    kind, rows = RepeatedKFold if y.dtype.kind == "f" else RepeatedStratifiedKFold, []
    for train, test in kind(n_splits=3, n_repeats=repeats, random_state=1).split(X, y):
        started = time.perf_counter()
        predict, n_bins = fit(X.iloc[train], y[train])
        seconds, guess = time.perf_counter() - started, predict(X.iloc[test])
        scores = (
            {"r2": r2_score}
            if y.dtype.kind == "f"
            else {"auc": roc_auc_score, "log loss": log_loss}
        )
        rows.append(
            {n: f(y[test], guess) for n, f in scores.items()} | {"bins": n_bins, "seconds": seconds}
        )
    return pd.DataFrame(rows).mean()


def accuracy(with_ebm: bool) -> None:
    for load in (card_sets.rule_sets, card_sets.small_sets, card_sets.numeric_sets):
        methods = [
            card,
            *[bin_means] * (load is card_sets.numeric_sets),
            optbinning,
            *[ebm] * with_ebm,
        ]
        rows = {
            name: pd.concat({fit.__name__: cross_validate(fit, X, y, 2) for fit in methods})
            for name, (X, y) in load().items()
        }
        table = pd.DataFrame(rows).T.rename_axis(load.__name__)
        table.loc["mean"] = table.mean()
        print(
            format_table(table.set_axis(table.columns.map(" ".join), axis=1), "markdown"),
            "\n",
            flush=True,
        )


def made_up(rows: int, width: int) -> tuple[pd.DataFrame, Any]:
    random = np.random.default_rng(0)
    X = random.normal(size=(width, rows))
    risk = np.linspace(0, 0.5, width) @ X + X[0] ** 2 / 2 - 3
    return pd.DataFrame(X.T, copy=False).add_prefix("x"), (random.logistic(risk) > 0).astype(int)


def scale() -> None:
    code = "from benchmarks import scorecard as s; s.{}(*s.made_up({}, {}))"
    cases = [
        ("card", 100_000, 30),
        ("card", 1_000_000, 30),
        ("optbinning", 1_000_000, 30),
        ("card", 5_000, 300),
    ]
    rows = [
        (*case, *vars(usage([sys.executable, "-c", code.format(*case)])).values()) for case in cases
    ]
    print(
        format_table(
            pd.DataFrame(rows, columns=["method", "rows", "attributes", "seconds", "MB"]),
            "markdown",
        )
    )


def columns() -> None:
    """One attribute against a numeric target."""
    random = np.random.default_rng(0)
    theirs = import_module("optbinning").ContinuousOptimalBinning
    rows = []
    for size in (100_000, 1_000_000):
        x, noise = random.normal(size=(2, size))
        targets = {"line": x + noise, "wave": np.sin(3 * x) + noise, "noise": noise, "no noise": x}
        for name, y in (targets | {"counts": random.poisson(np.exp(x / 2)) * 1.0}).items():
            ours = LPDiscretizer("poisson" if name == "counts" else "squared_error")
            times = side_by_side(partial(ours.fit, x[:, None], y), partial(theirs().fit, x, y))
            rows.append((size, name, times[0], times[0] / times[1]))
    print(
        format_table(
            pd.DataFrame(rows, columns=["values", "target", "seconds", "to optbinning"]), "markdown"
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "part", nargs="?", choices=["accuracy", "scale", "columns"], default="accuracy"
    )
    parser.add_argument("--no-ebm", action="store_true", help="leave out the slowest method")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.part == "accuracy":
        accuracy(not options.no_ebm)
    else:
        {"scale": scale, "columns": columns}[options.part]()


if __name__ == "__main__":
    main()
