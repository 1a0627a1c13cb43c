"""The distilled tree beside stock J48 and three tuned trees, on the same four folds."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from matplotlib.figure import Figure

from benchmarks import tree_peers
from benchmarks.card_sets import rule_sets
from benchmarks.corpus import read_sets
from benchmarks.tree_peers import LIMITS, NO_LIMIT
from benchmarks.tree_speed import LARGE_SETS, Table, large_frame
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
_LEAST_PROBABILITY = 1e-3


def _sets() -> dict[tuple[str, str], Dataset]:
    sets = {
        ("10 mixed tables", name): as_dataset(X[:_MOST_ROWS], y[:_MOST_ROWS], None)[0]
        for name, (X, y) in rule_sets().items()
    }
    for name, data in read_sets(_CORPUS).items():
        rows = np.random.default_rng(0).permutation(data.n_rows)[:_MOST_ROWS]
        sets["25 UCI sets", name] = data.take(np.sort(rows))
    return sets


def _large_sets() -> dict[tuple[str, str], Dataset]:
    return {
        ("3 large tables", name): as_dataset(*Table.of(large_frame(name)), None)[0]
        for name in LARGE_SETS
    }


def _fold(group: str, name: str, data: Dataset, split: Split, peers: bool) -> pd.DataFrame:
    train = data.take(split.train)
    test = data.take(split.test)
    answers = [
        *tree_peers.stock(train, test),
        *tree_peers.distilled(train, test, LIMITS if peers else [NO_LIMIT]),
    ]
    if peers:
        for peer in (tree_peers.tuned_j48, tree_peers.tuned_cart, tree_peers.optimal_tree):
            answers += peer(train, test)
    # With this weight, the mean of the folds is that of all rows.
    weight = _FOLDS / data.n_rows
    rows = []
    for method, limit, probabilities, leaves, nodes in answers:
        of_truth = probabilities[np.arange(test.n_rows), test.classes]
        accuracy = 100 * weight * np.sum(probabilities.argmax(axis=1) == test.classes)
        log_loss = -weight * np.log(np.maximum(of_truth, _LEAST_PROBABILITY)).sum()
        rows.append([group, name, method, limit, accuracy, log_loss, leaves, nodes])
    names = ["group", "set", "method", "limit", "accuracy", "log loss", "leaves", "nodes"]
    return pd.DataFrame(rows, columns=names)


def _against_stock(folds: pd.DataFrame) -> pd.DataFrame:
    """A row for each set, method and limit."""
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
            "accuracy": f"{sets['accuracy'].mean():.1f}",
            "points": f"{points.mean():+.2f}",
            "wins/losses": f"{(points > 0).sum()}/{(points < 0).sum()}",
            "nodes": f"{np.exp(np.log(sets['nodes'] / sets['nodes of stock']).mean()):.2f}",
            "log loss": f"{sets['log loss'].mean() / sets['log loss of stock'].mean():.2f}",
        }
    table = pd.DataFrame(rows).T.rename_axis(["sets", "method"]).replace("nan", "")
    # Only STreeD's classes are taken, so its log loss would say nothing.
    table.loc[table.index.get_level_values("method") == "STreeD", "log loss"] = ""
    return table


def _each_set(by_set: pd.DataFrame) -> pd.DataFrame:
    free = by_set[by_set["limit"] == NO_LIMIT]
    points = free.pivot_table("points", "set", "method", sort=False).drop(columns="stock J48")
    ours = free[free["method"] == "distilled"].set_index("set")
    table = points.map("{:+z.1f}".format)
    table.insert(0, "stock J48", ours["accuracy of stock"].map("{:.1f}".format))
    sizes = ours[["nodes", "nodes of stock"]].map("{:.0f}".format)
    return table.assign(**{"nodes, ours/stock": sizes.agg("/".join, axis="columns")})


def _by_limit(by_set: pd.DataFrame) -> pd.DataFrame:
    limited = by_set[by_set["limit"] != NO_LIMIT]
    return limited.pivot_table("accuracy", ["group", "method"], "limit", sort=False).rename_axis(
        ["sets", "method"]
    )


def _save_picture(path: Path, by_set: pd.DataFrame) -> None:
    curves = _by_limit(by_set)
    figure = Figure((9, 3.6), layout="constrained")
    for ax, (group, sets) in zip(figure.subplots(1, 2), by_set.groupby("group"), strict=True):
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
    parser.add_argument("--no-peers", action="store_true", help="only stock J48, which is quick")
    parser.add_argument("--large", action="store_true", help="three large tables, with no peers")
    parser.add_argument("--plot", type=Path, help="draw accuracy against leaves")
    options = parser.parse_args()
    peers = not (options.no_peers or options.large)
    if options.plot and not peers:
        parser.error("--plot draws the peers")
    jobs = [
        delayed(_fold)(group, name, data, split, peers)
        for (group, name), data in (_large_sets() if options.large else _sets()).items()
        for split in cross_validation(data, _FOLDS, 1, options.seed)
    ]
    by_set = _against_stock(pd.concat(Parallel(n_jobs=-1)(jobs)))
    tables = [_summary(by_set), _each_set(by_set)]
    if peers:
        tables.append(_by_limit(by_set).map("{:.1f}".format).rename(columns="{} leaves".format))
    print(*(format_table(table, "markdown") for table in tables), sep="\n\n")
    if options.plot:
        _save_picture(options.plot, by_set)


if __name__ == "__main__":
    main()
