"""The calls and commands of a day's work, each on a small and a large input, beside a peer."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jpype
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.tree import DecisionTreeClassifier

from benchmarks.corpus import keel_frame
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
from pyweka_lpdisc import (
    DistilledJ48,
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    compare,
    convert,
    read_dataset,
)
from pyweka_lpdisc.weka.commands import MDL_FILTER, STOCK_J48
from pyweka_lpdisc.weka.jars import jars

Method = Callable[[Any], object]

_SMALL = "bupa"
_LARGE = "magic"
_COPIES_TO_SCORE = 10


def _fitted_methods(X: Any, y: Any, amounts: Any) -> Iterator[tuple[str, Method, Method]]:
    """Yield the name of each method, ours and the peer's."""
    for ours, theirs in (("ordinal", "ordinal"), ("onehot", "onehot-dense")):
        cutter = LPDiscretizer(n_intervals=5, encode=ours).fit(X, y)
        peer = KBinsDiscretizer(5, encode=theirs, strategy="uniform").fit(X)
        yield f"transform, {ours}", cutter.transform, peer.transform
    card = Scorecard().fit(X, y)
    yield "a card's predict_proba", card.predict_proba, LogisticRegression().fit(X, y).predict_proba
    regressor = ScorecardRegressor().fit(X, amounts)
    yield "a card's amounts", regressor.predict, LinearRegression().fit(X, amounts).predict
    tree = DistilledJ48().fit(X, y)
    cart = DecisionTreeClassifier(max_leaf_nodes=tree.n_leaves_).fit(X, y)
    yield "a tree's predict", tree.predict, cart.predict
    yield "a tree's apply", tree.apply, cart.apply


def methods() -> Rows:
    """Time the methods of fitted estimators, beside those of scikit-learn's."""
    training = table(20_000)
    X = training.iloc[:, :-1]
    amounts = X.sum(axis=1) + np.random.default_rng(0).normal(size=len(X))
    later = table(200_000, seed=1).iloc[:, :-1]
    forms: dict[str, Method] = {"frame": pd.DataFrame, "array": np.ascontiguousarray}
    ratios: dict[str, dict[str, str]] = {}
    for form, shaped in forms.items():
        for name, *both in _fitted_methods(shaped(X), training["label"], amounts):
            for rows, times in ((later[:1], 100), (later, 1)):
                works = (partial(repeated, method, shaped(rows), times) for method in both)
                ours, peer = side_by_side(*works, runs=9)
                ratios.setdefault(name, {})[f"{len(rows):,}, {form}"] = f"{ours / peer:.2f}"
    for name, by_input in ratios.items():
        yield {"method": name, **by_input}


def _weka_reads(path: Path) -> Any:
    return jpype.JClass("weka.core.converters.ConverterUtils$DataSource").read(str(path))


def _weka_converts(source: Path, target: Path) -> None:
    sink = jpype.JClass("weka.core.converters.ConverterUtils$DataSink")
    sink.write(str(target), _weka_reads(source))


def _weka_cross_validates(rows: Any, n_methods: int) -> None:
    for _ in range(n_methods):
        evaluation = jpype.JClass("weka.classifiers.Evaluation")(rows)
        random = jpype.JClass("java.util.Random")(1)
        evaluation.crossValidateModel(jpype.JClass(STOCK_J48)(), rows, 10, random)


def _write_both(frame: pd.DataFrame, folder: str) -> tuple[Path, Path]:
    """Write a CSV and an ARFF file. They are shuffled, so that Weka sees both classes early."""
    text, arff = Path(folder, "rows.csv"), Path(folder, "rows.arff")
    named = frame.assign(**{frame.columns[-1]: "c" + frame.iloc[:, -1].astype(str)})
    named.sample(frac=1, random_state=0).to_csv(text, index=False)
    convert(text, arff)
    return text, arff


def functions() -> Rows:
    """Time reading, converting and comparing, beside pandas or a warm Weka."""
    ratios: dict[str, dict[str, str]] = {}
    for frame in map(keel_frame, (_SMALL, _LARGE)):
        with tempfile.TemporaryDirectory() as folder:
            text, arff = _write_both(frame, folder)
            target = Path(folder, "out.arff")
            data = read_dataset(arff)
            n_methods = len(compare(data).summary)
            pairs: dict[str, tuple[Callable[[], object], ...]] = {
                "read_dataset, CSV": (partial(read_dataset, text), partial(pd.read_csv, text)),
                "read_dataset, ARFF": (partial(read_dataset, arff), partial(_weka_reads, arff)),
                "convert": (partial(convert, text, target), partial(_weka_converts, text, target)),
                "compare": (
                    partial(compare, data),
                    partial(_weka_cross_validates, in_jvm(data.X, data.y), n_methods),
                ),
            }
            for name, both in pairs.items():
                ours, peer = side_by_side(*both, runs=1 if name == "compare" else 15)
                cell = f"{1000 * ours:,.0f} ms, {ours / peer:.2f}"
                ratios.setdefault(name, {})[f"{len(frame):,} rows"] = cell
    for name, by_input in ratios.items():
        yield {"function": name, **by_input}


def _command_pairs(frame: pd.DataFrame, folder: str) -> dict[str, tuple[Command, Command]]:
    """Write the files that the commands need, and return our command and Weka's for each job."""
    text, arff = _write_both(frame, folder)
    names = ("tree.json", "tree.model", "stock.model", "cuts.json", "card.json", "out.arff")
    tree, model, stock, cuts, card, out = (Path(folder, name) for name in names)
    java = ["java", "-cp", os.pathsep.join(jars())]
    for saved in (tree, model):
        usage([*LPDISC, "tree", arff, "--save-model", saved])
    usage([*LPDISC, "discretize", arff, "-o", out, "--save-cuts", cuts])
    usage([*LPDISC, "scorecard", arff, "--save", card])
    usage([*java, STOCK_J48, "-t", arff, "-no-cv", "-d", stock])
    grows: Command = [*java, STOCK_J48, "-t", arff]
    predicts: Command = [*java, STOCK_J48, "-l", stock, "-T", arff, "-p", "0", "-distribution"]
    filters: Command = [*java, MDL_FILTER, "-c", "last", "-i", arff, "-o", out]
    return {
        "convert": (["convert", text, "-o", out], [*java, "weka.core.converters.CSVLoader", text]),
        "apply": (["apply", cuts, arff, "-o", out], filters),
        "tree": (["tree", arff], [*grows, "-no-cv"]),
        "tree --folds 10": (["tree", arff, "--folds", "10"], grows),
        "tree --distill": (["tree", arff, "--distill"], [*grows, "-no-cv"]),
        "predict tree.json": (["predict", tree, arff, "-o", "-"], predicts),
        "predict tree.model": (["predict", model, arff, "-o", "-"], predicts),
        "predict card.json": (["predict", card, arff, "-o", "-"], predicts),
    }


def commands() -> Rows:
    """Time whole processes, beside Weka's command for the same job."""
    ratios: dict[str, dict[str, str]] = {}
    for frame in map(keel_frame, (_SMALL, _LARGE)):
        with tempfile.TemporaryDirectory() as folder:
            for name, (command, wekas) in _command_pairs(frame, folder).items():
                runs = 7 if len(frame) < 1_000 else 3
                ours, peer = processes_side_by_side([*LPDISC, *command], wekas, runs=runs)
                cell = f"{ours.seconds:.2f} s, {ours.seconds / peer.seconds:.2f}"
                ratios.setdefault(name, {})[f"{len(frame):,} rows"] = cell
    for name, by_input in ratios.items():
        yield {"lpdisc": name, **by_input}
