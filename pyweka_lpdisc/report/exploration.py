"""The table of all sizes, laid out for reading."""

from collections.abc import Mapping

import pandas as pd

from pyweka_lpdisc.experiments.exploration import MDL_COLUMNS
from pyweka_lpdisc.partition.optimal import Partition
from pyweka_lpdisc.report.tables import FOR_PROGRAMS, format_table


def exploration_report(sizes: pd.DataFrame, chosen: Mapping[str, Partition], format: str) -> str:
    """Programs get one table. People get Weka's cuts apart, and the class counts of `chosen`."""
    if format in FOR_PROGRAMS:
        return format_table(sizes, format)
    tables = [sizes.drop(columns=MDL_COLUMNS, errors="ignore").dropna(subset="cami")]
    if "mdl_cami" in sizes:
        tables.append(sizes.dropna(subset="mdl_cami")[["attribute", "intervals", *MDL_COLUMNS]])
    tables += [best.class_counts().rename_axis(name) for name, best in chosen.items()]
    return "\n\n".join(format_table(table, format) for table in tables)
