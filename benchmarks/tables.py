"""Whole tables, beside Weka's supervised Discretize."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.corpus import keel_frame, read_sets
from benchmarks.measuring import (
    LPDISC,
    Command,
    Rows,
    in_jvm,
    processes_side_by_side,
    side_by_side,
    table,
    usage,
    weka_discretize,
)
from pyweka_lpdisc import LPDiscretizer
from pyweka_lpdisc.cli import main as lpdisc
from pyweka_lpdisc.weka.commands import MDL_FILTER
from pyweka_lpdisc.weka.jars import jars

REAL = ["iris", "sonar", "diabetes", "vehicle", "segment", "hypothyroid", "page.blocks"]
MANY_CLASSES = [
    "vowel",
    "movement_libras",
    "texture",
    "optdigits",
    "satimage",
    "penbased",
    "letter",
]


def _apart(frame: pd.DataFrame) -> tuple[Any, Any]:
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def _fit(X: Any, y: Any, rule: str = "auto", n_jobs: int | None = None) -> None:
    LPDiscretizer(n_intervals=rule, n_jobs=n_jobs).fit_transform(X, y)


def in_process() -> Rows:
    sets = {
        name: (data.X.select_dtypes("number"), data.y) for name, data in read_sets(REAL).items()
    }
    sets |= {name: _apart(keel_frame(name)) for name in MANY_CLASSES}
    noise = _apart(table(19_000))[0], _apart(table(19_000, seed=1))[1]
    sets |= {
        "noise": noise,
        "made up": _apart(table(19_000)),
        "made up, wide": _apart(table(100, 5000)),
    }
    for name, (X, y) in sets.items():
        works = partial(weka_discretize, in_jvm(X, y)), partial(_fit, X, y)
        for _ in range(10):  # until Java has compiled its filter
            works[0]()
        weka, auto, on_all_cores = side_by_side(*works, partial(_fit, X, y, n_jobs=-1), runs=15)
        again, joint = side_by_side(works[1], partial(_fit, X, y, "joint"))
        yield {
            "table": f"{name}, {X.shape[0]:,} x {X.shape[1]:,}",
            "classes": str(y.nunique()),
            "Weka": f"{1000 * weka:.1f} ms",
            "auto / Weka": f"{auto / weka:.2f}",
            "on all cores / Weka": f"{on_all_cores / weka:.2f}",
            "joint / auto": f"{joint / again:.1f}",
        }


def commands() -> Rows:
    # Shuffled, since Weka's CSV reader fails on a label that its first 100 rows lack.
    real = read_sets(["iris", "diabetes"]).items()
    cases = [(name, data.frame.sample(frac=1, random_state=0), ".csv") for name, data in real]
    cases += [
        ("made up", table(100, 5000), ".csv"),
        *(("made up", table(rows), ".csv") for rows in (5_000, 20_000)),
        *(("made up", table(200_000), s) for s in (".csv", ".arff")),
    ]
    weka = ["java", "-cp", os.pathsep.join(jars()), MDL_FILTER, "-c", "last"]
    for name, frame, suffix in cases:
        with tempfile.TemporaryDirectory() as folder:
            text, source, target = (
                Path(folder, name) for name in ("a.csv", f"b{suffix}", "c.arff")
            )
            frame.to_csv(text, index=False)
            lpdisc(["convert", str(text), "-o", str(source)])
            ours: Command = [*LPDISC, "discretize", source, "-o", target]
            # Nothing is kept between runs, so every run is a first run.
            usual, theirs = processes_side_by_side(ours, [*weka, "-i", source, "-o", target])
        yield {
            "file": f"{name}, {len(frame):,} x {frame.shape[1] - 1:,}, {suffix}",
            "Weka": f"{theirs.seconds:.2f} s",
            "time / Weka": f"{usual.seconds / theirs.seconds:.2f}",
            "memory / Weka": f"{usual.megabytes / theirs.megabytes:.2f}",
        }


def table_growth() -> Rows:
    shapes = [(10_000, 10), (100_000, 10), (10_000, 100)]
    for rule in ("auto", "joint"):
        seconds = side_by_side(
            *(partial(_fit, *_apart(table(*shape)), rule) for shape in shapes), runs=1
        )
        code = "from benchmarks import tables as t; t._fit(*t._apart(t.table(*{})), {!r})"
        peaks = [
            usage([sys.executable, "-c", code.format(shape, rule)]).megabytes for shape in shapes
        ]
        growth = np.divide(seconds, seconds[0])
        yield {
            "rule": rule,
            "10,000 x 10": f"{seconds[0]:.2f} s, {peaks[0]:.0f} MB",
            "ten times the rows": f"{growth[1]:.1f} times, {peaks[1]:.0f} MB",
            "ten times the columns": f"{growth[2]:.1f} times, {peaks[2]:.0f} MB",
        }
