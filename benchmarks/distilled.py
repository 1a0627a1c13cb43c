"""The distilled tree beside stock J48 and four tuned trees, on the same four folds."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from benchmarks import tree_peers
from benchmarks.card_sets import rare_sets, rule_sets
from benchmarks.corpus import keel_frame, read_sets
from benchmarks.tree_peers import LEAST_PROBABILITY, LIMITS, MISS_COST, NO_LIMIT, Answer
from benchmarks.tree_speed import LARGE_SETS, Table
from pyweka_lpdisc import Dataset, format_table
from pyweka_lpdisc.table.folds import Split, cross_validation
from pyweka_lpdisc.table.sklearn_input import as_dataset

_CORPUS = [
    *("anneal", "autos", "balance.scale", "breast.w", "colic", "column3C", "credit.g", "diabetes"),
    *("ecoli", "glass", "haberman", "heart.statlog", "hypothyroid", "ionosphere", "iris", "labor"),
    *("page.blocks", "segment", "sonar", "soybean", "vehicle", "vote", "vowel", "wine", "zoo"),
]
_MOST_ROWS = 3_000
_FOLDS = 4


def _sets() -> dict[tuple[str, str], Dataset]:
    sets = {
        (group, name): as_dataset(X[:_MOST_ROWS], y[:_MOST_ROWS], None)[0]
        for group, tables in (("6 rare events", rare_sets()), ("10 mixed tables", rule_sets()))
        for name, (X, y) in tables.items()
    }
    for name, data in read_sets(_CORPUS).items():
        rows = np.random.default_rng(0).permutation(data.n_rows)[:_MOST_ROWS]
        sets["25 UCI sets", name] = data.take(np.sort(rows))
    return sets


def _large_sets() -> dict[tuple[str, str], Dataset]:
    return {
        ("3 large tables", name): as_dataset(*Table.of(keel_frame(name)), None)[0]
        for name in LARGE_SETS
    }


def _is_wanted(part: str, name: str, data: Dataset) -> bool:
    if part == "trends":
        return len(data.header.class_attribute.labels) == 2 and bool(data.header.numeric_names)
    return part != "costs" or name not in _CORPUS


def _answers(train: Dataset, test: Dataset, part: str) -> Iterator[Answer]:
    yield from tree_peers.stock(train, test)
    if part == "costs":
        yield from tree_peers.under_costs(train, test)
        return
    if part == "trends":
        yield from tree_peers.under_trends(train, test)
        return
    yield from tree_peers.distilled(train, test, LIMITS if part == "peers" else [NO_LIMIT])
    if part == "peers":
        yield from tree_peers.tuned_j48(train, test)
        yield from tree_peers.tuned_cart(train, test)
        yield from tree_peers.cart_for_log_loss(train, test)
        yield from tree_peers.contree(train, test)


def _fold(group: str, name: str, data: Dataset, split: Split, part: str) -> pd.DataFrame:
    test = data.take(split.test)
    y = test.classes
    rows = []
    for answer in _answers(data.take(split.train), test, part):
        shares = answer.probabilities
        is_wrong = (shares.argmax(axis=1) if answer.choices is None else answer.choices) != y
        of_truth = shares[np.arange(len(y)), y]
        figures = {
            "accuracy": 100 * (1 - is_wrong.mean()),
            "AUC": np.mean([roc_auc_score(y == label, shares[:, label]) for label in np.unique(y)]),
            "log loss": -np.log(of_truth.clip(LEAST_PROBABILITY)).mean(),
            "cost": (is_wrong * np.where(y == 1, MISS_COST, 1)).mean(),
            "nodes": answer.nodes,
        }
        rows.append({"group": group, "set": name, "method": answer.method, "limit": answer.limit})
        rows[-1] |= figures
    return pd.DataFrame(rows)


def _against_stock(folds: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each set, method and limit."""
    means = folds.groupby(["group", "set", "method", "limit"], sort=False).mean().reset_index()
    stock = means[means["method"] == "stock J48"].drop(columns=["method", "limit"])
    both = means.merge(stock, on=["group", "set"], suffixes=("", " of stock"))
    return both.assign(points=both["accuracy"] - both["accuracy of stock"])


def _summary(by_set: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    free = by_set[by_set["limit"] == NO_LIMIT]
    for key, sets in free.groupby(["group", "method"], sort=False):
        points = sets["points"].round(6)
        rows[key] = {
            "accuracy": f"{sets['accuracy'].mean():.2f}",
            "wins/losses": f"{(points > 0).sum()}/{(points < 0).sum()}",
            **_ranking_and_size(sets),
        }
    return pd.DataFrame(rows).T.rename_axis(["sets", "method"]).replace("nan", "")


def _ranking_and_size(sets: pd.DataFrame) -> dict[str, str]:
    return {
        "AUC": f"{sets['AUC'].mean():.3f}",
        "log loss": f"{sets['log loss'].mean():.3f}",
        "nodes": f"{np.exp(np.log(sets['nodes']).mean()):.1f}",
    }


def _cost_summary(by_set: pd.DataFrame) -> pd.DataFrame:
    ours = by_set[by_set["method"] == "distilled, with costs"].set_index("set")["cost"]
    rows = {}
    for key, sets in by_set.groupby(["group", "method"], sort=False):
        saved = (sets["cost"] - sets["set"].map(ours)).round(9)
        rows[key] = {
            "cost": f"{sets['cost'].mean():.3f}",
            "dearer/cheaper than ours": f"{(saved > 0).sum()}/{(saved < 0).sum()}",
            **_ranking_and_size(sets),
        }
    return pd.DataFrame(rows).T.rename_axis(["sets", "method"])


def _each_set(by_set: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each set. Each cell is ours, and then stock J48's."""
    ours = by_set[(by_set["limit"] == NO_LIMIT) & (by_set["method"] == "distilled")]
    ours = ours.set_index("set")
    columns = {}
    for name, digits in {"accuracy": 1, "AUC": 3, "log loss": 3, "nodes": 0}.items():
        pairs = ours[[name, f"{name} of stock"]].map(f"{{:.{digits}f}}".format)
        columns[name] = pairs.agg(" / ".join, axis="columns")
    return pd.DataFrame(columns)


def _by_limit(by_set: pd.DataFrame) -> pd.DataFrame:
    limited = by_set[by_set["limit"] != NO_LIMIT]
    return limited.pivot_table("accuracy", ["group", "method"], "limit", sort=False).rename_axis(
        ["sets", "method"]
    )


def _save_picture(path: Path, by_set: pd.DataFrame) -> None:
    curves = _by_limit(by_set)
    figure = Figure((9, 3.6), layout="constrained")
    # Where the event is rare, accuracy tells no methods apart.
    groups = by_set[by_set["group"] != "6 rare events"].groupby("group")
    for ax, (group, sets) in zip(figure.subplots(1, 2), groups, strict=True):
        for (method, curve), marker in zip(curves.loc[str(group)].iterrows(), "osD^", strict=True):
            ax.plot(curve.index, curve, marker=marker, label=method)
        for method, style in (("teacher", "--"), ("stock J48", ":")):
            mean = sets.loc[sets["method"] == method, "accuracy"].mean()
            ax.axhline(mean, color="black", linestyle=style, label=method)
        ax.set_xscale("log")
        ax.minorticks_off()
        ax.set_xticks(curves.columns, map(str, curves.columns))
        ax.set(title=group, xlabel="most leaves", ylabel="mean accuracy, %")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the folds")
    parser.add_argument(
        "part",
        nargs="?",
        default="peers",
        choices=["peers", "alone", "large", "costs", "trends"],
        help="with every peer; with only stock J48; the same on three large tables; under costs; "
        "or with a trend on every number",
    )
    parser.add_argument("--plot", type=Path, help="draw accuracy against leaves")
    options = parser.parse_args()
    if options.plot and options.part != "peers":
        parser.error("--plot draws the peers")
    jobs = [
        delayed(_fold)(group, name, data, split, options.part)
        for (group, name), data in (_large_sets() if options.part == "large" else _sets()).items()
        for split in cross_validation(data, _FOLDS, 1, options.seed)
        if _is_wanted(options.part, name, data)
    ]
    by_set = _against_stock(pd.concat(Parallel(n_jobs=-1)(jobs)))
    if options.part == "costs":
        tables = [_cost_summary(by_set)]
    elif options.part == "trends":
        ours = by_set[by_set["method"] != "stock J48"].replace("25 UCI sets", "9 UCI sets")
        summary = _summary(ours).drop(columns="wins/losses")
        tables = [summary, ours.pivot_table("AUC", "set", "method", sort=False)]
    else:
        tables = [_summary(by_set), _each_set(by_set)]
    if options.part == "peers":
        tables.append(_by_limit(by_set).map("{:.1f}".format).rename(columns="{} leaves".format))
    print(*(format_table(table, "markdown") for table in tables), sep="\n\n")
    if options.plot:
        _save_picture(options.plot, by_set)


if __name__ == "__main__":
    main()
