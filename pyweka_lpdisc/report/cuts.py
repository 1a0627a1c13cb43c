"""Fitted bins, laid out for reading."""

import pandas as pd

from pyweka_lpdisc.report.tables import FOR_PROGRAMS, format_table
from pyweka_lpdisc.report.text import sentence
from pyweka_lpdisc.table.bin_tables import bin_summary, bin_table
from pyweka_lpdisc.table.discretization import Discretization


def cuts_table(fitted: Discretization) -> pd.DataFrame:
    rows = [
        (
            name,
            len(each.labels),
            each.score,
            each.labels[: each.n_ordinary] if each.groups else each.cuts,
        )
        for name, each in fitted.bins.items()
    ]
    return pd.DataFrame(rows, columns=["attribute", "intervals", fitted.settings.objective, "cuts"])


def bins_report(fitted: Discretization, attribute: str | None, format: str) -> str:
    """Programs get one table: the attribute's bins, or else the summary."""
    if format in FOR_PROGRAMS:
        table = bin_summary(fitted) if attribute is None else bin_table(fitted, attribute)
        return format_table(table, format)
    parts = [] if attribute else [format_table(bin_summary(fitted), format)]
    for name in [attribute] if attribute else fitted.bins:
        table = bin_table(fitted, name).drop(columns="members", errors="ignore")
        parts.append(format_table(table.set_index("label").rename_axis(name), format))
    if len(fitted.classes) == 2:
        event = fitted.header.class_attribute.labels[fitted.classes[-1]]
        parts.append(sentence(f"The event is {event!r}.", format))
    return "\n\n".join(parts)
