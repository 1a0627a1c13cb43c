"""The time and memory of growing a tree and of scoring with one, beside their peers."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import jpype
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.corpus import keel_frame, read_sets
from benchmarks.measuring import (
    LPDISC,
    Command,
    Rows,
    in_jvm,
    processes_side_by_side,
    repeated,
    side_by_side,
    table,
    usage,
)
from pyweka_lpdisc import DistilledJ48, J48Classifier, LPDiscretizer, convert
from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.options import PAPER_CRITERIA
from pyweka_lpdisc.user_functions import CountsFunction
from pyweka_lpdisc.weka.commands import STOCK_J48
from pyweka_lpdisc.weka.jars import jars
from pyweka_lpdisc.weka.jvm import JavaObject

_ROOT = Path(__file__).parent.parent
LARGE_SETS = ["penbased", "magic", "letter"]
# This one grows the tree of cami.
_DISTINCT_CRITERIA = [name for name in PAPER_CRITERIA if name != "conditional_entropy"]


class Table(NamedTuple):
    X: pd.DataFrame
    y: "pd.Series[str]"

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Table":
        return cls(frame.iloc[:, :-1], frame.iloc[:, -1])


def _tables() -> dict[str, Table]:
    frames = {name: keel_frame(name) for name in LARGE_SETS}
    frames |= {"made up": table(10_000), "made up, large": table(100_000)}
    return {name: Table.of(frame) for name, frame in frames.items()}


def _stock(rows: JavaObject) -> None:
    jpype.JClass(STOCK_J48)().buildClassifier(rows)


def _ours(data: Table, criterion: str | CountsFunction, is_raw: bool = False) -> None:
    J48Classifier(criterion, discretizer=None if is_raw else LPDiscretizer()).fit(data.X, data.y)


def _beside_stock(is_raw: bool) -> Rows:
    for name, data in _tables().items():
        fits = [partial(_ours, data, criterion, is_raw) for criterion in _DISTINCT_CRITERIA]
        runs = 5 if len(data.X) < 100_000 else 3
        stock, *ours = side_by_side(partial(_stock, in_jvm(*data)), *fits, runs=runs)
        yield {
            "table": f"{name}, {data.X.shape[0]:,} x {data.X.shape[1]}",
            "stock J48": f"{stock:.2f} s",
            **{
                key: f"{time / stock:.2f}"
                for key, time in zip(_DISTINCT_CRITERIA, ours, strict=True)
            },
        }


def on_cuts() -> Rows:
    return _beside_stock(is_raw=False)


def on_raw_values() -> Rows:
    return _beside_stock(is_raw=True)


def _gini(counts: Floats) -> Floats:
    sizes = counts.sum(axis=2)
    return np.asarray(((counts**2).sum(axis=2) / sizes).sum(axis=1))


def own_criterion() -> Rows:
    rules: dict[str, str | CountsFunction] = {"gini": "gini", "hellinger": "hellinger"}
    rules["function"] = _gini
    tables = {name: Table.of(keel_frame(name)) for name in LARGE_SETS}
    # Every attribute says a little, so the tree grows thousands of small nodes.
    values = np.random.default_rng(0).normal(size=(19_000, 14))
    tables["noisy"] = Table(
        pd.DataFrame(values[:, :10]), pd.Series(values.sum(axis=1) > 0).map(str)
    )
    for is_raw, (name, data) in product((False, True), tables.items()):
        fits = [partial(_ours, data, rule, is_raw) for rule in ("cami", *rules.values())]
        cami, *others = side_by_side(*fits, runs=11)
        yield {
            "table": name + (", raw" if is_raw else ""),
            "cami": f"{cami:.2f} s",
            **{key: f"{time / cami:.2f}" for key, time in zip(rules, others, strict=True)},
        }


def growth() -> Rows:
    sizes = [10_000, 100_000, 1_000_000]
    fits = [partial(_ours, Table.of(table(size)), "cami") for size in sizes]
    seconds = side_by_side(*fits)
    code = "from benchmarks import tree_speed as t; t._ours(t.Table.of(t.table({})), 'cami')"
    for at, size in enumerate(sizes):
        yield {
            "rows x 10": f"{size:,}",
            "time": f"{seconds[at]:.2f} s",
            "to a tenth of the rows": f"{seconds[at] / seconds[at - 1]:.1f}" if at else "",
            "peak memory": f"{usage([sys.executable, '-c', code.format(size)]).megabytes:.0f} MB",
        }


def _distil(data: Table) -> None:
    DistilledJ48().fit(data.X, data.y)


def _forest(data: Table) -> None:
    RandomForestClassifier().fit(pd.get_dummies(data.X), data.y)


def _to_distil(name: str) -> Table:
    if name.isdecimal():
        return Table.of(table(int(name)))
    if name in LARGE_SETS:
        return Table.of(keel_frame(name))
    data = read_sets([name])[name]
    return Table(data.X, data.y)


def distilling() -> Rows:
    """Time distilling beside a random forest.

    Both use one core. The memory is that of a whole process.
    """
    for name in [
        "1000",
        "10000",
        "100000",
        "credit.g",
        "vowel",
        "segment",
        "hypothyroid",
        *LARGE_SETS,
    ]:
        data = _to_distil(name)
        runs = 5 if len(data.X) < 10_000 else 1
        ours, forest = side_by_side(partial(_distil, data), partial(_forest, data), runs=runs)
        title = "made up" if name.isdecimal() else name
        peaks = []
        for fit in (_distil, _forest):
            code = (
                f"from benchmarks import tree_speed as t; t.{fit.__name__}(t._to_distil({name!r}))"
            )
            peaks.append(usage([sys.executable, "-c", code]).megabytes)
        yield {
            "table": f"{title}, {len(data.X):,} x {data.X.shape[1]}",
            "classes": str(data.y.nunique()),
            "forest": f"{forest:.2f} s",
            "time / forest": f"{ours / forest:.1f}",
            "peak memory": f"{peaks[0]:.0f} MB",
            "memory / forest": f"{peaks[0] / peaks[1]:.1f}",
        }


def scoring() -> Rows:
    """Time scoring beside scikit-learn's tree with as many leaves as ours."""
    data = Table.of(table(20_000))
    million = Table.of(table(1_000_000, seed=1)).X
    trees = DistilledJ48(), J48Classifier(discretizer=LPDiscretizer())
    forms: dict[str, Callable[[pd.DataFrame], Any]] = {
        "frame": lambda X: X,
        "array": lambda X: np.ascontiguousarray(X),
        "32-bit array": lambda X: np.ascontiguousarray(X, dtype=np.float32),
    }
    for tree, (form, shaped) in product(trees, forms.items()):
        tree.fit(shaped(data.X), data.y)
        peer = DecisionTreeClassifier(max_leaf_nodes=tree.n_leaves_).fit(shaped(data.X), data.y)
        works = tree.predict_proba, peer.predict_proba, tree.explain
        one, peers_one, explaining = side_by_side(
            *(partial(repeated, work, shaped(million[:1]), 1000) for work in works), runs=7
        )
        many, peers_many = side_by_side(
            *(partial(work, shaped(million)) for work in works[:2]), runs=7
        )
        yield {
            "tree": f"{type(tree).__name__}, {tree.n_leaves_:,} leaves",
            "X": form,
            "one row": f"{1000 * one:.0f} µs",
            "one row / peer": f"{one / peers_one:.2f}",
            "a million / peer": f"{many / peers_many:.2f}",
            "explain / scoring": f"{explaining / one:.1f}",
        }


def commands() -> Rows:
    weka: Command = ["java", "-cp", os.pathsep.join(jars()), STOCK_J48, "-no-cv", "-t"]
    with tempfile.TemporaryDirectory() as folder:
        text, magic = Path(folder, "magic.csv"), Path(folder, "magic.arff")
        keel_frame("magic").to_csv(text, index=False)
        convert(text, magic)
        for path in (_ROOT / "arff_data/iris.arff", magic):
            ours, theirs = processes_side_by_side([*LPDISC, "tree", path], [*weka, path], runs=7)
            yield {
                "file": path.name,
                "Weka": f"{theirs.seconds:.2f} s",
                "time / Weka": f"{ours.seconds / theirs.seconds:.2f}",
                "memory / Weka": f"{ours.megabytes / theirs.megabytes:.2f}",
            }
