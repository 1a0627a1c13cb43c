"""Our trees beside stock J48, on the numeric attributes of 16 UCI sets."""

import argparse
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.corpus import read_sets
from pyweka_lpdisc import J48Classifier, LPDiscretizer, SizeSearch, compare, format_table

SETS = [
    *("iris", "breast.w", "diabetes", "glass", "ionosphere", "sonar", "vehicle", "wine", "ecoli"),
    *("heart.statlog", "balance.scale", "segment", "haberman", "column3C", "vowel", "page.blocks"),
]
CRITERIA = ("cami", "cair", "effcami", "gini", "hellinger")


def tree(criterion: str = "gain_ratio", mode: str = "dynamic", **bin_flags: Any) -> J48Classifier:
    return J48Classifier(criterion, discretizer=LPDiscretizer(**bin_flags), mode=mode)


def variants() -> dict[str, Any]:
    return {
        "default: gain_ratio, auto, dynamic": tree(),
        "3 intervals": tree(n_intervals=3),
        "10 intervals": tree(n_intervals=10),
        "inconsistency cuts": tree(objective="inconsistency"),
        **{f"criterion {name}": tree(name) for name in CRITERIA},
    }


def branches() -> dict[str, Any]:
    return {
        f"{name}, {most} branches": J48Classifier("effcami", discretizer=cuts, max_branches=most)
        for name, cuts in (("raw", None), ("auto", LPDiscretizer()))
        for most in (2, 3, 4, 6, 10)
    }


def search() -> dict[str, Any]:
    """Return the methods that search for sizes.

    Each search runs inside the training folds, so this is a nested cross-validation.
    """
    return {
        "no search: auto": tree(),
        "SizeSearch": SizeSearch(),
        "SizeSearch, one_se": SizeSearch(select="one_se"),
    }


STUDIES = {"variants": variants, "branches": branches, "search": search}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", choices=STUDIES, default="variants")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--per-set", action="store_true", help="also print each set's figures")
    options = parser.parse_args()
    sets = {
        name: (data.X.select_dtypes("number"), data.y) for name, data in read_sets(SETS).items()
    }
    result = compare(sets, methods=STUDIES[options.study](), repeats=options.repeats, n_jobs=-1)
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
            "significant wins/ties/losses": result.wins_ties_losses.astype(str).agg(
                "/".join, axis="columns"
            ),
        },
        index=accuracy.index,
    )
    print(format_table(table, "markdown"))


if __name__ == "__main__":
    main()
