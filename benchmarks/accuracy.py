"""Accuracy and tree size on the numeric attributes of 16 UCI sets, cuts fitted inside each fold."""

import argparse
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc import (
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    compare,
    format_table,
    read_dataset,
)
from pyweka_lpdisc.experiments.size_search import Evaluate

SETS = [
    *("iris", "breast.w", "diabetes", "glass", "ionosphere", "sonar", "vehicle", "wine", "ecoli"),
    *("heart.statlog", "balance.scale", "segment", "haberman", "column3C", "vowel", "page.blocks"),
]
CLASS_COLUMNS = {"wine": "class"}  # elsewhere it is the last
SHARED_RULES = [
    "auto",
    "auto+1",
    "auto+2",
    "max",
    "4",
    "auto+4",
    "6",
    "3",
    "2",
    "effcami",
    "5",
    "8",
]
UNSUPERVISED = "weka.filters.unsupervised.attribute.Discretize"


def tree(criterion: str = "gain_ratio", mode: str = "dynamic", **cutting: Any) -> J48Classifier:
    return J48Classifier(criterion, discretizer=LPDiscretizer(**cutting), mode=mode)


def variants() -> dict[str, Any]:
    return {
        "Weka's MDL filter": "weka.filters.supervised.attribute.Discretize",
        "Weka's equal width, 10 bins": UNSUPERVISED,
        "Weka's equal frequency, 10 bins": f"{UNSUPERVISED} -F",
        "default: gain_ratio, auto, dynamic": tree(),
        "static": tree(mode="static"),
        "3 intervals": tree(n_intervals=3),
        "10 intervals": tree(n_intervals=10),
        "inconsistency cuts": tree(objective="inconsistency"),
        **{f"criterion {name}": tree(name) for name in ("cami", "cair", "effcami")},
    }


def branches() -> dict[str, Any]:
    return {
        f"{name}, {most} branches": J48Classifier("effcami", discretizer=cuts, max_branches=most)
        for name, cuts in (("raw", None), ("auto", LPDiscretizer()))
        for most in (2, 3, 4, 6, 10)
    }


class SharedRuleSearch(SizeSearch):
    """The alternative to changing one attribute at a time: rules that all attributes share."""

    def _search(self, evaluate: Evaluate, names: list[str]) -> list[dict[str, Any]]:
        return [evaluate(rule, dict.fromkeys(names, rule)) for rule in SHARED_RULES]


def search() -> dict[str, Any]:
    """Each search runs inside the training folds, so this is a nested cross-validation."""
    return {
        "no search: auto": tree(),
        "SizeSearch": SizeSearch(),
        "SizeSearch, one_se": SizeSearch(select="one_se"),
        "12 shared rules": SharedRuleSearch(),
        "12 shared rules, one_se": SharedRuleSearch(select="one_se"),
    }


STUDIES = {"variants": variants, "branches": branches, "search": search}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", choices=STUDIES, default="variants")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--per-set", action="store_true", help="also print each set's figures")
    options = parser.parse_args()
    corpus = Path(os.environ.get("LPDISC_CORPUS", "."))
    if absent := [name for name in SETS if not (corpus / f"{name}.arff").exists()]:
        parser.error(f"set LPDISC_CORPUS to a folder that has, as .arff: {', '.join(absent)}")
    loaded = {
        name: read_dataset(corpus / f"{name}.arff", class_column=CLASS_COLUMNS.get(name))
        for name in SETS
    }
    sets = {name: (data.X.select_dtypes("number"), data.y) for name, data in loaded.items()}

    result = compare(sets, STUDIES[options.study](), repeats=options.repeats, n_jobs=-1)
    summary = result.summary
    if options.per_set:
        print(format_table(summary[["accuracy", "mean_tree_size", "p_value"]], "markdown"), "\n")
    sizes = np.log(summary["mean_tree_size"])
    relative = sizes - sizes.xs("stock", level="method").reindex(sizes.index, level="dataset")
    accuracy = summary["accuracy"].groupby("method", sort=False).mean(skipna=False)
    table = pd.DataFrame(
        {
            "mean accuracy": accuracy.map("{:.2%}".format),
            "tree size / stock": np.exp(relative.groupby("method").mean()).map("{:.2f}".format),
            "wins/ties/losses": result.wins_ties_losses.astype(str).agg("/".join, axis="columns"),
        },
        index=accuracy.index,
    )
    print(format_table(table, "markdown"))


if __name__ == "__main__":
    main()
