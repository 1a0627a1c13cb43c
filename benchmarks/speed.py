"""Speed and memory, as ratios to a peer that is measured in the same run."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jpype
import numpy as np
import pandas as pd

from benchmarks.measuring import (
    LPDISC,
    Command,
    column,
    processes_side_by_side,
    side_by_side,
    table,
    usage,
)
from pyweka_lpdisc import J48Classifier, format_table, optimal_partitions
from pyweka_lpdisc.bridge.classpath import jars
from pyweka_lpdisc.bridge.commands import STOCK_J48
from pyweka_lpdisc.bridge.jvm import ensure_started
from pyweka_lpdisc.bridge.mdl_filter import MDL_FILTER
from pyweka_lpdisc.bridge.rows import instances
from pyweka_lpdisc.estimators.validation import as_dataset

Rows = Iterator[dict[str, str]]
MILLION = 1_000_000


def in_jvm(X: Any, y: Any) -> Any:
    ensure_started()
    return instances(as_dataset(X, y, None)[0])


def weka_discretize(rows: Any) -> None:
    discretize = jpype.JClass(MDL_FILTER)()
    discretize.setInputFormat(rows)
    jpype.JClass("weka.filters.Filter").useFilter(rows, discretize)


def optbinning(x: Any, y: Any) -> None:
    kind = "OptimalBinning" if y.max() == 1 else "MulticlassOptimalBinning"
    getattr(import_module("optbinning"), kind)(max_n_bins=10).fit(x, y)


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
            weka, cami, inconsistency, *peer = side_by_side(
                partial(weka_discretize, in_jvm(x[:, None], y)),
                partial(optimal_partitions, x, y),
                partial(optimal_partitions, x, y, objective="inconsistency"),
                *([partial(optbinning, x, y)] if find_spec("optbinning") else []),
            )
            yield {
                "data": f"{rows:,} values, {n_classes} classes, {shape}",
                "Weka": f"{weka:.2f} s",
                "CAMI": f"{cami:.2f} s",
                "CAMI / Weka": f"{cami / weka:.2f}",
                "inconsistency / Weka": f"{inconsistency / weka:.2f}",
            } | ({"CAMI / optbinning": f"{cami / peer[0]:.2f}"} if peer else {})


def growth() -> Rows:
    for shape in ("shift", "wave", "noise"):
        for n_classes in (2, 3):
            sizes = (column(shape, rows, n_classes) for rows in (100_000, MILLION))
            small, large = side_by_side(*(partial(optimal_partitions, *each) for each in sizes))
            code = (
                "from benchmarks.measuring import column; import pyweka_lpdisc as p; "
                f"p.optimal_partitions(*column({shape!r}, {MILLION}, {n_classes}))"
            )
            yield {
                "data": f"{n_classes} classes, {shape}",
                "1,000,000 / 100,000 values": f"{large / small:.1f}",
                "peak of the process": f"{usage([sys.executable, '-c', code]).megabytes:.0f} MB",
            }


def whole_jobs() -> Rows:
    frame = table(200_000)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.csv"), Path(folder, "out.arff")
        frame.to_csv(source, index=False)
        weka_command = ["java", "-cp", os.pathsep.join(jars()), MDL_FILTER, "-c", "last"]
        ours, weka = processes_side_by_side(
            [*LPDISC, "discretize", source, "-o", target],
            [*weka_command, "-i", source, "-o", target],
        )
    work, peer = "lpdisc discretize, 200,000 x 10", "Weka's Discretize command"
    yield beside(work, ours.seconds, peer, weka.seconds)
    yield beside("the same, peak memory", ours.megabytes, peer, weka.megabytes, "MB")

    X, y = frame.drop(columns="label"), frame["label"]
    rows = in_jvm(X, y)

    def stock() -> None:
        tree = jpype.JClass(STOCK_J48)()
        tree.buildClassifier(rows)
        jpype.JClass("lpdisc.Bulk").distributions(tree, rows)

    wrapped, inside = side_by_side(lambda: J48Classifier().fit(X, y).predict(X), stock)
    yield beside("J48Classifier fit and predict, 200,000 x 10", wrapped, "stock J48", inside)
    ours, pandas = processes_side_by_side(
        [*LPDISC, "--help"], [sys.executable, "-c", "import pandas"]
    )
    yield beside("lpdisc --help", ours.seconds, "import pandas", pandas.seconds)


def hard_cases() -> Rows:
    weights = np.random.default_rng(1).uniform(0.5, 2, MILLION)
    cases: dict[str, tuple[tuple[str, int, int], dict[str, Any]]] = {
        "alternating labels": (("alternating", MILLION, 2), {}),
        "one class in 10,000 rows, of 3": (("rare class", MILLION, 3), {}),
        "fractional weights": (("shift", MILLION, 2), {"sample_weight": weights}),
        "max_intervals=100": (("shift", MILLION, 2), {"max_intervals": 100}),
        "26 classes, shift": (("shift", 100_000, 26), {}),
        "26 classes, noise": (("noise", 100_000, 26), {}),
    }
    for name, (data, options) in cases.items():
        hard, plain = side_by_side(
            partial(optimal_partitions, *column(*data), **options),
            partial(optimal_partitions, *column("shift", data[1], 2)),
        )
        yield beside(f"{name}, {data[1]:,} values", hard, "2 classes, shift", plain)


def constraints() -> Rows:
    cases: dict[str, dict[str, Any]] = {
        "min_interval_size=30": {"min_interval_size": 30},
        "min_interval_size=0.05": {"min_interval_size": 0.05},
        "forced_cuts=[0.5]": {"forced_cuts": [0.5]},
        "resolution=1e-6": {"resolution": 1e-6},
        "all three": {"min_interval_size": 30, "forced_cuts": [0.5], "resolution": 1e-6},
    }
    for data in (("shift", MILLION, 2), ("wave", MILLION, 3), ("noise", MILLION, 2)):
        solve = partial(optimal_partitions, *column(*data))
        free, *times = side_by_side(solve, *(partial(solve, **each) for each in cases.values()))
        ratios = {name: f"{seconds / free:.2f}" for name, seconds in zip(cases, times, strict=True)}
        yield {"1,000,000 values": f"{data[2]} classes, {data[0]}"} | ratios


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


PARTS: dict[str, Callable[[], Rows]] = {
    "columns": columns,
    "growth": growth,
    "whole-jobs": whole_jobs,
    "hard-cases": hard_cases,
    "constraints": constraints,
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
