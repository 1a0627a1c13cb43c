"""Fitted bins, laid out for reading."""

import pandas as pd

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.tables import bin_table
from pyweka_lpdisc.report.tables import FOR_PROGRAMS, format_table
from pyweka_lpdisc.report.text import sentence


def cuts_table(fitted: Discretization) -> pd.DataFrame:
    rows = []
    for name, each in fitted.bins.items():
        cuts = each.labels[: each.n_ordinary] if each.groups else tuple(each.stated)
        rows.append((name, each.n_used, each.score, cuts))
    score = "explained" if fitted.target.is_numeric else fitted.settings.objective
    return pd.DataFrame(rows, columns=["attribute", "intervals", score, "cuts"])


def bins_report(
    fitted: Discretization, attribute: str | None, format: str, summary: pd.DataFrame
) -> str:
    """Programs get one table: the attribute's bins, or else the summary."""
    if format in FOR_PROGRAMS:
        table = summary if attribute is None else bin_table(fitted, attribute)
        return format_table(table, format)
    parts = [format_table(summary, format)] if len(summary) else []
    for name in [attribute] if attribute else fitted.bins:
        table = bin_table(fitted, name).drop(columns="members", errors="ignore")
        parts.append(format_table(table.set_index("label").rename_axis(name), format))
    kind = "target" if fitted.header.has_numeric_target else "class"
    about = f"The {kind} is {fitted.header.class_name!r}."
    about += "" if fitted.event is None else f" The event is {fitted.event!r}."
    parts.append(sentence(about, format))
    return "\n\n".join(parts)
