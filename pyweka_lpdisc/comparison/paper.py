"""The experiment of Bryson and Giles: their Tables 3 and 4."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import MAX_JAVA_INT, require_count
from pyweka_lpdisc.comparison import scores
from pyweka_lpdisc.comparison.trials import Cell, Fold, run_all
from pyweka_lpdisc.display.tables import Bold, format_table
from pyweka_lpdisc.files.samples import sample_file
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.reading import read_dataset
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split, cross_validation
from pyweka_lpdisc.trees.j48 import PAPER_TREES
from pyweka_lpdisc.trees.weka_classifier import WekaCommand
from pyweka_lpdisc.weka.commands import STOCK_J48

IRIS = sample_file("iris.arff")
BREAST_CANCER = sample_file("breast-cancer-wisconsin.arff")

OBJECTIVE_OF_TABLE = {3: "inconsistency", 4: "cami"}
_SAMPLE_ROWS = 349
_FOLDS = 10
_SIZES = range(2, 7)
# Repeated to the number of attributes: 2323 for Iris, 232323232 for Breast Cancer.
_MIXED_PATTERNS = ("23", "32", "234")

_Cell = tuple[int, str, str]
"""Table number, combination of sizes, and tree."""

_TITLES = {3: "lowest inconsistency rate", 4: "highest CAMI"}
_HEADINGS = {
    "data": "Data set",
    "sizes": "Intervals",
    "raw": "Raw data",
    "static_gain_ratio": "Static gain ratio",
    "dynamic_gain_ratio": "Dynamic gain ratio",
    "cami": "CAMI",
    "effcami": "EffCAMI",
}


@dataclass(frozen=True)
class PaperSetup:
    seed: int = 1
    all_rows: bool = False
    discretize_first: bool = False


def reproduce(
    *,
    seed: int = 1,
    all_rows: bool = False,
    discretize_first: bool = False,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Compute Tables 3 and 4 of Bryson and Giles (2001), by 10-fold cross-validation.

    Parameters
    ----------
    seed : int, default=1
        Of the sample and of the folds.
    all_rows : bool, default=False
        Use all 699 rows of Breast Cancer, and not a sample of 349.
    discretize_first : bool, default=False
        Cut before folding, as the paper does. That is optimistic.
    n_jobs : int, optional
        Folds to run at once.

    Returns
    -------
    DataFrame
        A row for each `table`, `data` set and combination of `sizes`. It has the accuracy of
        stock J48 on the `raw` data, and that of each of the paper's trees.
    """
    require_count("seed", seed, 0, MAX_JAVA_INT - 1)
    setup = PaperSetup(seed, all_rows, discretize_first)
    cancer = read_dataset(BREAST_CANCER)
    if not all_rows:
        cancer = covering_sample(cancer, seed)
    rows = [
        *_rows("Iris", read_dataset(IRIS), setup, n_jobs),
        *_rows("Breast Cancer", cancer, setup, n_jobs),
    ]
    table = pd.DataFrame(rows, columns=["table", "data", "sizes", "raw", *PAPER_TREES])
    return table.sort_values("table", kind="stable", ignore_index=True)


def covering_sample(data: Dataset, seed: int) -> Dataset:
    """Return the first random sample of the paper's size in which every attribute value occurs."""
    random = np.random.RandomState(seed)  # This generator's stream is frozen for good.
    while True:
        sample = data.take(np.sort(random.permutation(data.n_rows)[:_SAMPLE_ROWS]))
        if sample.X.nunique().equals(data.X.nunique()):
            return sample


def _rows(
    name: str, data: Dataset, setup: PaperSetup, n_jobs: int | None
) -> Iterator[list[object]]:
    splits = cross_validation(data, _FOLDS, 1, setup.seed)
    jobs = [partial(_run_fold, data, split, setup.discretize_first) for split in splits]
    folds = run_all(name, jobs, n_jobs)
    raw = scores.accuracy(np.sum([matrix for matrix, _ in folds], axis=0))
    for table, sizes in product(OBJECTIVE_OF_TABLE, _combinations(data)):
        matrices = [
            np.sum([cells[table, sizes, tree] for _, cells in folds], axis=0)
            for tree in PAPER_TREES
        ]
        yield [table, name, sizes, raw, *map(scores.accuracy, matrices)]


def _combinations(data: Dataset) -> list[str]:
    width = len(data.header.numeric_names)
    return [(pattern * width)[:width] for pattern in (*map(str, _SIZES), *_MIXED_PATTERNS)]


def _run_fold(
    data: Dataset, split: Split, discretize_first: bool
) -> tuple[Floats, dict[_Cell, Floats]]:
    """Return the confusion matrix of stock J48 on raw values, and of each cell of the tables."""
    fold = Fold(data, split)
    cells = {}
    rows = data if discretize_first else fold.train
    for table, objective in OBJECTIVE_OF_TABLE.items():
        solved = solve_table(rows, Settings(objective, max(_SIZES)))
        for sizes in _combinations(data):
            fitted = solved.bins(dict(zip(solved.optima, map(int, sizes), strict=True)))
            for name, tree in PAPER_TREES.items():
                cells[table, sizes, name] = fold.run_behind(tree, fitted).predictions.confusion
    return fold.run(Cell(WekaCommand(STOCK_J48))).predictions.confusion, cells


def paper_report(results: pd.DataFrame, setup: PaperSetup, format: str) -> str:
    as_good = results[list(PAPER_TREES)].ge(results["raw"], axis="index")
    if setup.discretize_first:
        fitting = "on all rows first (optimistic)"
    else:
        fitting = "inside each fold"
    if format == "csv":
        results = results.assign(
            objective=results["table"].map(OBJECTIVE_OF_TABLE),
            as_good_as_raw=[" ".join(row.index[row]) for _, row in as_good.iterrows()],
            cuts_fitted=fitting,
        )
        return format_table(results, format)

    cells = results[list(_HEADINGS)].astype(object)
    for column in ("raw", *PAPER_TREES):
        texts = [f"{100 * accuracy:.2f}" for accuracy in results[column]]
        marks = as_good.get(column, [False] * len(texts))
        bolded = [Bold(text) if mark else text for text, mark in zip(texts, marks, strict=True)]
        cells[column] = pd.Series(bolded, dtype=object)
    parts = []
    for number, title in _TITLES.items():
        parts.append(
            f"Table {number}. Accuracy (%) with the intervals of {title}, fitted {fitting}"
        )
        parts.append(
            format_table(cells[results["table"] == number].rename(columns=_HEADINGS), format)
        )
    mark = "Bold" if format == "markdown" else "An asterisk"
    rows = "all 699 rows" if setup.all_rows else "a sample of 349 rows"
    parts.append(
        f"{mark} means as good as stock J48 on the raw data, or better.\n"
        f"10-fold cross-validation, seed {setup.seed}. Breast Cancer is {rows}."
    )
    return "\n\n".join(parts)
