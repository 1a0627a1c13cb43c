"""The paper's two tables in its layout."""

import pandas as pd

from pyweka_lpdisc.experiments.paper import OBJECTIVE_OF_TABLE, TREES, PaperSetup
from pyweka_lpdisc.report.tables import Bold, format_table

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


def paper_report(results: pd.DataFrame, setup: PaperSetup, format: str) -> str:
    as_good = results[list(TREES)].ge(results["raw"], axis="index")
    fitting = "on all rows first (optimistic)" if setup.discretize_first else "inside each fold"
    if format == "csv":
        results = results.assign(
            objective=results["table"].map(OBJECTIVE_OF_TABLE),
            as_good_as_raw=[" ".join(row.index[row]) for _, row in as_good.iterrows()],
            cuts_fitted=fitting,
        )
        return format_table(results, format)

    cells = results[list(_HEADINGS)].astype(object)
    for column in ("raw", *TREES):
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
