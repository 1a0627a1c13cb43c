"""Synthetic data, and ways to time work side by side."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jpype
import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.sklearn_input import as_dataset
from pyweka_lpdisc.weka.commands import MDL_FILTER
from pyweka_lpdisc.weka.jvm import ensure_started
from pyweka_lpdisc.weka.rows import instances

Rows = Iterator[dict[str, str]]
RUNS = 3
LPDISC = [sys.executable, "-m", "pyweka_lpdisc"]

# A child's peak memory starts from its parent's, so a small process does the launching.
_LAUNCHER = """
import json, resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
seconds = time.perf_counter() - started
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([seconds, peak / 1e6 * (1 if sys.platform == "darwin" else 1024)]))
"""


def column(shape: str, rows: int, n_classes: int, seed: int = 0) -> tuple[Floats, Ints]:
    """Return distinct values and their classes."""
    random = np.random.default_rng(seed)
    if shape == "wave":
        x = random.random(rows)
        logits = np.sin(20 * x[:, None] + 2 * np.pi * np.arange(n_classes) / n_classes)
        return x, (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    if shape == "alternating":
        return np.arange(rows, dtype=np.float64), np.arange(rows) % n_classes
    if shape == "pairs":
        return np.arange(rows, dtype=np.float64) // n_classes, np.arange(rows) % n_classes
    if shape == "shuffled pairs":
        blocks = np.tile(np.arange(n_classes), (rows // n_classes, 1))
        return np.arange(blocks.size, dtype=np.float64), random.permuted(blocks, axis=1).ravel()
    if shape == "runs":
        return np.arange(rows, dtype=np.float64), np.arange(rows) * 5 // rows % n_classes
    y = random.integers(0, n_classes, rows)
    if shape == "rare class":
        y = np.where(random.random(rows) < 1e-4, n_classes - 1, y % (n_classes - 1))
    return random.normal(size=rows) + (0 if shape == "noise" else 2 * y / n_classes), y


def table(rows: int, width: int = 10, seed: int = 0) -> pd.DataFrame:
    """Return a table of attributes from pure noise to a clear shift, and two classes."""
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, rows)
    values = random.normal(size=(rows, width)) + np.outer(y, np.linspace(0, 1, width))
    frame = pd.DataFrame(values.round(6), columns=[f"a{number}" for number in range(width)])
    return frame.assign(label=pd.Categorical.from_codes(y, pd.Index(["no", "yes"])))


def in_jvm(X: Any, y: Any) -> Any:
    ensure_started()
    return instances(as_dataset(X, y, None)[0])


def weka_discretize(rows: Any) -> None:
    discretize = jpype.JClass(MDL_FILTER)()
    discretize.setInputFormat(rows)
    jpype.JClass("weka.filters.Filter").useFilter(rows, discretize)


def side_by_side(*works: Callable[[], object], runs: int = RUNS) -> list[float]:
    """Return each one's median seconds.

    They take turns, after a first round that is not counted.
    """
    rounds = [[_seconds(work) for work in works] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def repeated(work: Callable[[Any], object], X: object, times: int) -> None:
    """Do work that is too short to time once."""
    for _ in range(times):
        work(X)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


Command = Sequence[str | Path]


def usage(command: Command) -> Usage:
    launch = [sys.executable, "-c", _LAUNCHER, *command]
    return Usage(*json.loads(subprocess.run(launch, check=True, stdout=subprocess.PIPE).stdout))


def processes_side_by_side(*commands: Command, runs: int = RUNS) -> list[Usage]:
    """Time whole processes as `side_by_side` does, with the highest peak of each."""
    rounds = [[usage(command) for command in commands] for _ in range(runs + 1)]
    return [
        Usage(statistics.median(run.seconds for run in tries), max(run.megabytes for run in tries))
        for tries in zip(*rounds[1:], strict=True)
    ]
