"""The table of all sizes, laid out for reading."""

import pandas as pd

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.experiments.exploration import MDL_COLUMNS
from pyweka_lpdisc.partition.column import counts_frame
from pyweka_lpdisc.report.tables import FOR_PROGRAMS, format_table


def exploration_report(sizes: pd.DataFrame, chosen: Discretization | None, format: str) -> str:
    """Programs get one table. People get Weka's cuts apart, and the class counts of `chosen`."""
    if format in FOR_PROGRAMS:
        return format_table(sizes, format)
    tables = [sizes.drop(columns=MDL_COLUMNS, errors="ignore").dropna(subset="cami")]
    if "mdl_cami" in sizes:
        tables.append(sizes.dropna(subset="mdl_cami")[["attribute", "intervals", *MDL_COLUMNS]])
    if chosen:
        classes, explored = chosen.header.class_attribute.labels, set(sizes["attribute"])
        tables += [
            counts_frame(chosen.counts(name), list(binning.labels), classes).rename_axis(name)
            for name, binning in chosen.bins.items()
            if name in explored
        ]
    return "\n\n".join(format_table(table, format) for table in tables)
