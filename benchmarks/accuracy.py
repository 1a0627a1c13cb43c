"""Accuracy on the numeric attributes of 16 UCI sets, with cuts fitted inside each fold."""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits

from benchmarks.corpus import read_sets
from pyweka_lpdisc import (
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    compare,
    format_table,
)
from pyweka_lpdisc.experiments.methods import with_stock

SETS = [
    *("iris", "breast.w", "diabetes", "glass", "ionosphere", "sonar", "vehicle", "wine", "ecoli"),
    *("heart.statlog", "balance.scale", "segment", "haberman", "column3C", "vowel", "page.blocks"),
]
# These played no part in the design of any rule. They keep their nominal attributes and gaps.
OTHER_SETS = ["anneal", "autos", "colic", "credit.g", "hypothyroid", "labor"]
LEARNERS = {
    "NaiveBayes": "weka.classifiers.bayes.NaiveBayes",
    "BayesNet, TAN": "weka.classifiers.bayes.BayesNet -D "
    "-Q weka.classifiers.bayes.net.search.local.TAN",
    "IBk, 5": "weka.classifiers.lazy.IBk -K 5",
    "PART": "weka.classifiers.rules.PART",
    "J48": "weka.classifiers.trees.J48",
}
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


def search() -> dict[str, Any]:
    """Each search runs inside the training folds, so this is a nested cross-validation."""
    return {
        "no search: auto": tree(),
        "SizeSearch": SizeSearch(),
        "SizeSearch, one_se": SizeSearch(select="one_se"),
    }


STUDIES = {"variants": variants, "branches": branches, "search": search}


def learners(sets: dict[str, Any], names: list[str], repeats: int) -> None:
    """All learners go into one comparison, so that they share each fold's cuts."""
    methods = {
        f"{learner}/{row}": method
        for learner in names
        for row, method in with_stock({}, LEARNERS[learner]).items()
        if row != "stock"
    }
    result = compare(sets, methods, repeats=repeats, n_jobs=-1, baseline=f"{names[0]}/weka_mdl")
    for metric in ("accuracy", "intervals"):
        table = result.table(metric).drop(columns="stock")
        for learner in names if metric == "accuracy" else names[:1]:
            own = table.filter(like=f"{learner}/").rename(
                columns=lambda name: name.partition("/")[2]
            )
            shown = own if learner == names[0] and metric == "accuracy" else own.tail(1)
            print(f"{learner}, {metric}\n\n{format_table(shown, 'markdown')}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "study", nargs="?", choices=["learners", "other-sets", *STUDIES], default="learners"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--learner", action="append", choices=LEARNERS, help="by default all")
    parser.add_argument("--per-set", action="store_true", help="also print each set's figures")
    options = parser.parse_args()
    if options.study == "other-sets":
        shipped = {
            "wdbc": load_breast_cancer(return_X_y=True),
            "digits": load_digits(return_X_y=True),
        }
        return learners(
            read_sets(OTHER_SETS) | shipped, options.learner or ["NaiveBayes"], options.repeats
        )
    sets = {
        name: (data.X.select_dtypes("number"), data.y) for name, data in read_sets(SETS).items()
    }
    if options.study == "learners":
        return learners(sets, options.learner or list(LEARNERS), options.repeats)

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
    return print(format_table(table, "markdown"))


if __name__ == "__main__":
    main()
