"""What a column of labels that say nothing costs each criterion, and accuracy on real labels."""

import warnings

import numpy as np
import pandas as pd

from benchmarks.corpus import read_sets
from pyweka_lpdisc import DataWarning, J48Classifier, LPDiscretizer, compare, format_table

CRITERIA = ("gain_ratio", "cami", "cair", "effcami")
SETS = [
    "anneal",
    "autos",
    "colic",
    "credit.g",
    "haberman",
    "hypothyroid",
    "labor",
    "soybean",
    "vowel",
]
_ROWS = 1_500
_DRAWS = 10


def table(
    n_rows: int, n_labels: int, random: np.random.Generator
) -> tuple[pd.DataFrame, pd.Series]:
    """Return one number that tells the class, with noise, and labels that are drawn at random."""
    x = pd.Series(random.normal(size=n_rows))
    codes = [f"c{number}" for number in random.integers(0, n_labels, n_rows)]
    return pd.DataFrame({"code": codes, "x": x}), x + random.normal(size=n_rows) > 0


def cost(criterion: str, n_labels: int) -> float:
    """Return the points of accuracy on new rows that the labels cost, as a mean over the draws."""
    losses = []
    for seed in range(_DRAWS):
        random = np.random.default_rng(seed)
        X, y = table(_ROWS, n_labels, random)
        later, later_y = table(5_000, n_labels, random)
        without, with_labels = (
            J48Classifier(criterion).fit(X[names], y).score(later[names], later_y)
            for names in (["x"], ["code", "x"])
        )
        losses.append(100 * (without - with_labels))
    return float(np.mean(losses))


def main() -> None:
    warnings.simplefilter("ignore", DataWarning)
    sizes = pd.Index([3, 10, 30, 200, 900, 1_500], name="labels")
    costs = {name: [f"{cost(name, size):.1f}" for size in sizes] for name in CRITERIA}
    print(format_table(pd.DataFrame(costs, index=sizes), "markdown"), "\n")

    methods = {name: J48Classifier(name) for name in CRITERIA[1:]}
    methods["cami on cuts"] = J48Classifier("cami", discretizer=LPDiscretizer())
    accuracy = compare(read_sets(SETS), methods=methods, repeats=3, n_jobs=-1).summary["accuracy"]
    by_set = (100 * accuracy).unstack("method", sort=False)
    by_set.loc["mean"] = by_set.mean()
    print(format_table(by_set.map("{:.2f}".format), "markdown"))


if __name__ == "__main__":
    main()
