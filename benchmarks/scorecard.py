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
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import log_loss, mean_poisson_deviance, r2_score, roc_auc_score
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks import card_sets
from benchmarks.measuring import side_by_side, usage
from pyweka_lpdisc import LPDiscretizer, Scorecard, ScorecardRegressor, format_table

Fitted = tuple[Callable[[pd.DataFrame], Any], int]
"""A function that predicts, and the number of bins that training filled."""
Method = Callable[[pd.DataFrame, Any], Fitted]
Scores = dict[str, Callable[[Any, Any], float]]


def _predictor(model: Any) -> Callable[[pd.DataFrame], Any]:
    return lambda X: (
        model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)
    )


def card(X: pd.DataFrame, y: Any, **options: Any) -> Fitted:
    model = (ScorecardRegressor if y.dtype.kind == "f" else Scorecard)(**options).fit(X, y)
    return _predictor(model), int((model.table()["count"][1:] > 0).sum())


def short_card(X: pd.DataFrame, y: Any, **options: Any) -> Fitted:
    return card(X, y, max_attributes=8, max_bins=4, **options)


def bin_means(X: pd.DataFrame, y: Any) -> Fitted:
    bins = LPDiscretizer(
        "squared_error", encode="mean", group_labels=True, missing_bin=True, unseen="neutral"
    )
    return make_pipeline(bins, LinearRegression()).fit(X, y).predict, int(
        bins.summary()["bins"].sum()
    )


def optbinning(X: pd.DataFrame, y: Any, **limits: Any) -> Fitted:
    names, labels = list(X), [name for name in X if X[name].dtype == object]
    process = import_module("optbinning").BinningProcess(
        names, categorical_variables=labels, min_bin_size=0.05, **limits
    )
    # It would take a target of whole numbers for classes.
    process.fit(X, y + 0.1234 if y.dtype.kind == "f" else y)

    def encoded(rows: pd.DataFrame) -> Any:
        return process.transform(rows, metric_missing="empirical").astype(float).fillna(0)

    model = LinearRegression() if y.dtype.kind == "f" else LogisticRegression(max_iter=1000)
    predict = _predictor(model.fit(encoded(X), y))
    kept = process.summary().query("selected")
    n_bins = kept["n_bins"].sum() + X[kept["name"]].isna().any().sum()
    return lambda rows: predict(encoded(rows)), int(n_bins)


def poisson_on_quintiles(X: pd.DataFrame, y: Any, alpha: float) -> Fitted:
    """Fit Poisson's regression.

    Each quintile of a number, and each label, gets a column. So does each of a few values.
    """
    numbers = X.select_dtypes("number")
    edges = {
        name: np.unique(np.quantile(column, [0.2, 0.4, 0.6, 0.8], method="lower"))
        for name, column in numbers.items()
        if column.nunique() > 5
    }

    def binned(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**{str(name): edges[name].searchsorted(rows[name]) for name in edges})

    columns = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    model = make_pipeline(columns, PoissonRegressor(alpha=alpha, solver="newton-cholesky"))
    model.fit(binned(X), y)
    return lambda rows: model.predict(binned(rows)), len(model[-1].coef_)


def ebm(X: pd.DataFrame, y: Any) -> Fitted:
    kind = f"ExplainableBoosting{'Regressor' if y.dtype.kind == 'f' else 'Classifier'}"
    model = getattr(import_module("interpret.glassbox"), kind)(
        interactions=0, outer_bags=4, n_jobs=-1
    ).fit(X, y)
    return _predictor(model), sum(int(np.count_nonzero(weights)) for weights in model.bin_weights_)


def cross_validate(fit: Method, X: pd.DataFrame, y: Any, scores: Scores) -> "pd.Series[float]":
    folds = RepeatedKFold if y.dtype.kind == "f" else RepeatedStratifiedKFold
    rows = []
    for train, test in folds(n_splits=3, n_repeats=2, random_state=1).split(X, y):
        started = time.perf_counter()
        predict, n_bins = fit(X.iloc[train], y[train])
        seconds = time.perf_counter() - started
        guess = predict(X.iloc[test])
        figures = {name: score(y[test], guess) for name, score in scores.items()}
        rows.append(figures | {"bins": n_bins, "seconds": seconds})
    return pd.DataFrame(rows).mean()


def print_comparison(
    load: Callable[[], card_sets.Sets], methods: dict[str, Method], scores: Scores
) -> None:
    rows = {
        name: pd.concat(
            {label: cross_validate(fit, X, y, scores) for label, fit in methods.items()}
        )
        for name, (X, y) in load().items()
    }
    table = pd.DataFrame(rows).T.rename_axis(load.__name__)
    table.loc["mean"] = table.mean()
    table = table.set_axis(table.columns.map(" ".join), axis=1)
    print(format_table(table, "markdown"), "\n", flush=True)


def accuracy(with_ebm: bool) -> None:
    methods: dict[str, Method] = {"card": card, "optbinning": optbinning}
    if with_ebm:
        methods["ebm"] = ebm
    for load in (card_sets.rule_sets, card_sets.small_sets):
        print_comparison(load, methods, {"auc": roc_auc_score, "log loss": log_loss})
    print_comparison(card_sets.numeric_sets, methods | {"bin means": bin_means}, {"r2": r2_score})


def short() -> None:
    """Compare cards of at most 8 attributes of 4 bins.

    optbinning takes the 8 of highest information value.
    """
    highest = {"iv": {"strategy": "highest", "top": 8}}
    methods: dict[str, Method] = {
        "plain": card,
        "short": short_card,
        "no reversals": partial(short_card, allow_reversals=False),
        "optbinning": partial(optbinning, max_n_bins=4, selection_criteria=highest),
    }
    for load in (card_sets.rule_sets, card_sets.small_sets):
        print_comparison(load, methods, {"auc": roc_auc_score})


def counts() -> None:
    methods: dict[str, Method] = {
        "tariff": card,
        "quintiles": partial(poisson_on_quintiles, alpha=1e-6),
        "with ridge": partial(poisson_on_quintiles, alpha=0.01),
    }
    print_comparison(card_sets.count_sets, methods, {"deviance": mean_poisson_deviance})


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
        ("short_card", 100_000, 30),
        ("short_card", 1_000_000, 30),
        ("short_card", 5_000, 300),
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
    """Time the cuts of one attribute against a numeric target."""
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
        "part",
        nargs="?",
        choices=["accuracy", "short", "counts", "scale", "columns"],
        help="by default, the first three",
    )
    parser.add_argument("--no-ebm", action="store_true", help="leave out the slowest method")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    parts: dict[str, Callable[[], None]] = {
        "accuracy": partial(accuracy, not options.no_ebm),
        "short": short,
        "counts": counts,
        "scale": scale,
        "columns": columns,
    }
    for name in [options.part] if options.part else ["accuracy", "short", "counts"]:
        parts[name]()


if __name__ == "__main__":
    main()
