"""Speed and memory, as ratios to a peer that is measured in the same run."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import everyday, tables, tree_speed
from benchmarks.corpus import read_sets
from benchmarks.measuring import (
    LPDISC,
    Command,
    Rows,
    column,
    in_jvm,
    processes_side_by_side,
    side_by_side,
    table,
    usage,
    weka_discretize,
)
from pyweka_lpdisc import (
    ClassicDiscretizer,
    LPDiscretizer,
    compare,
    format_table,
    optimal_partitions,
    study,
)
from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.options import SUPERVISED_METHODS

MILLION = 1_000_000


def fit_column(x: Any, y: Any, **options: Any) -> None:
    LPDiscretizer(**options).fit_transform(x[:, None], y)


def beside(work: str, ours: float, peer_name: str, peer: float, unit: str = "s") -> dict[str, str]:
    digits = 2 if unit == "s" else 0
    return {
        "work": work,
        "ours": f"{ours:.{digits}f} {unit}",
        "beside": f"{peer_name}, {peer:.{digits}f} {unit}",
        "ratio": f"{ours / peer:.2f}",
    }


def columns() -> Rows:
    for rows, n_classes in ((MILLION, 2), (MILLION, 3), (100_000, 10)):
        for shape in ("shift", "wave", "noise"):
            x, y = column(shape, rows, n_classes)
            weka, auto = side_by_side(
                partial(weka_discretize, in_jvm(x[:, None], y)), partial(fit_column, x, y)
            )
            yield {
                "data": f"{rows:,} values, {n_classes} classes, {shape}",
                "Weka": f"{weka:.2f} s",
                "auto / Weka": f"{auto / weka:.2f}",
            }


def many_classes() -> Rows:
    for n_classes in (10, 26):
        ratios = []
        for seed in range(5):
            x, y = column("noise", 100_000, n_classes, seed)
            weka, auto = side_by_side(
                partial(weka_discretize, in_jvm(x[:, None], y)), partial(fit_column, x, y)
            )
            ratios.append(auto / weka)
        yield {
            "data": f"100,000 values of noise, {n_classes} classes",
            "auto / Weka, by seed": ", ".join(f"{ratio:.2f}" for ratio in ratios),
        }


def start_up() -> Rows:
    ours, pandas = processes_side_by_side(
        [*LPDISC, "--help"], [sys.executable, "-c", "import pandas"]
    )
    yield beside("lpdisc --help", ours.seconds, "import pandas", pandas.seconds)


def hard_cases() -> Rows:
    size = 200_000
    weights = np.random.default_rng(1).uniform(0.5, 2, size)
    cases: dict[str, tuple[str, int, dict[str, Any]]] = {
        "matched pairs": ("pairs", 2, {}),
        "matched pairs, weighted": ("pairs", 2, {"sample_weight": weights[::2].repeat(2)}),
        "matched pairs, min_interval_size=30": ("pairs", 2, {"min_interval_size": 30}),
        "alternating labels": ("alternating", 2, {}),
        "alternating labels, min_interval_size=30": ("alternating", 2, {"min_interval_size": 30}),
        "alternating labels, 5%": ("alternating", 2, {"min_interval_size": 0.05}),
        "shuffled pairs, 5%": ("shuffled pairs", 2, {"min_interval_size": 0.05}),
        "long pure runs, min_interval_size=30": ("runs", 2, {"min_interval_size": 30}),
        "one class in 10,000 rows, of 3": ("rare class", 3, {}),
        "fractional weights": ("shift", 2, {"sample_weight": weights}),
        "min_interval_size=30": ("shift", 2, {"min_interval_size": 30}),
        "max_intervals=100": ("shift", 2, {"max_intervals": 100}),
        "max_intervals=100, noise": ("noise", 2, {"max_intervals": 100}),
        "max_intervals=100, long pure runs": (
            "runs",
            2,
            {"max_intervals": 100, "min_interval_size": 30},
        ),
    }
    for name, (shape, n_classes, options) in cases.items():
        hard, plain = side_by_side(
            partial(optimal_partitions, *column(shape, size, n_classes), **options),
            partial(optimal_partitions, *column("shift", size, 2)),
        )
        yield beside(name, hard, "shift", plain)


def trends() -> Rows:
    for rows in (2_000, MILLION):
        solve = partial(optimal_partitions, *column("shift", rows, 2))
        for trend in ("monotone", "peak"):
            both, neither = side_by_side(partial(solve, trend=trend, min_interval_size=0.05), solve)
            yield beside(f"{trend} and 5%, {rows:,} values", both, "neither", neither)


def classic() -> Rows:
    for n_classes in (2, 5):
        x, y = column("shift", 100_000, n_classes)
        for method in SUPERVISED_METHODS:
            fit = partial(ClassicDiscretizer(method).fit, x[:, None], y)
            ours, order, values = side_by_side(fit, x.argsort, partial(np.sort, x), runs=7)
            yield {
                "method": f"{method}, {n_classes} classes",
                "time": f"{1000 * ours:.0f} ms",
                "to argsort": f"{ours / order:.0f}",
                "to sort": f"{ours / values:.0f}",
            }


def studies() -> Rows:
    sets = read_sets(["iris", "diabetes", "vehicle", "sonar", "glass", "ionosphere"])
    learners = [
        f"weka.classifiers.{name}" for name in ("bayes.NaiveBayes", "trees.J48", "rules.PART")
    ]
    learners.append(
        "weka.classifiers.bayes.BayesNet -D -Q weka.classifiers.bayes.net.search.local.TAN"
    )
    names = ["raw", "weka_mdl", "equal_frequency", "pkid", "auto", "joint"]
    together, apart = side_by_side(
        partial(study, sets, learners, names, n_jobs=-1),
        lambda: [compare(sets, learner=learner, n_jobs=-1) for learner in learners],
        runs=1,
    )
    yield beside("study of 6 sets, 6 discretizers, 4 learners", together, "4 of compare", apart)


def larger_than_memory() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        source, target, cuts = (Path(folder, name) for name in ("in.csv", "out.arff", "cuts.json"))
        chunked: Command = [source, "-o", target, "--chunk-rows", "100000"]
        for millions in range(1, 21):
            table(MILLION, seed=millions).to_csv(
                source, mode="a", header=millions == 1, index=False
            )
            if millions in (2, 20):
                fit = usage(
                    [*LPDISC, "discretize", *chunked, "--resolution", "0.001", "--save-cuts", cuts]
                )
                apply = usage([*LPDISC, "apply", cuts, *chunked])
                yield {
                    "rows x 10": f"{millions * MILLION:,}",
                    "CSV": f"{source.stat().st_size / 1e6:.0f} MB",
                    "discretize": f"{fit.megabytes:.0f} MB, {fit.seconds:.0f} s",
                    "apply": f"{apply.megabytes:.0f} MB, {apply.seconds:.0f} s",
                }


def _gini_cost(counts: Floats) -> Floats:
    sizes = counts.sum(axis=-1)
    return np.asarray(sizes - (counts**2).sum(axis=-1) / sizes)


def own_objective() -> Rows:
    for n_values, n_classes in [(1_000, 2), (5_000, 2), (5_000, 10), (20_000, 2)]:
        x, y = column("shift", n_values, n_classes)
        built_in, own = side_by_side(
            partial(optimal_partitions, x, y),
            partial(optimal_partitions, x, y, objective=_gini_cost),
        )
        yield {
            "values x classes": f"{n_values:,} x {n_classes}",
            "function": f"{own:.2f} s",
            "to cami": f"{own / built_in:.0f}",
        }


PARTS: dict[str, Callable[[], Rows]] = {
    "methods": everyday.methods,
    "functions": everyday.functions,
    "everyday-commands": everyday.commands,
    "tables": tables.in_process,
    "commands": tables.commands,
    "columns": columns,
    "many-classes": many_classes,
    "growth": tables.table_growth,
    "trees": tree_speed.on_cuts,
    "raw-trees": tree_speed.on_raw_values,
    "own-criterion": tree_speed.own_criterion,
    "own-objective": own_objective,
    "tree-growth": tree_speed.growth,
    "tree-commands": tree_speed.commands,
    "distilling": tree_speed.distilling,
    "scoring": tree_speed.scoring,
    "start-up": start_up,
    "hard-cases": hard_cases,
    "trends": trends,
    "classic": classic,
    "study": studies,
    "larger-than-memory": larger_than_memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    for part in parts:
        print(f"{part}\n\n{format_table(pd.DataFrame(PARTS[part]()), 'markdown')}\n", flush=True)


if __name__ == "__main__":
    main()
