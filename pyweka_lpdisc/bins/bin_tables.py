"""Fitted bins as the tables that an analyst signs off."""

from collections.abc import Hashable, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table, sentence
from pyweka_lpdisc.solver.measures import cami
from pyweka_lpdisc.solver.targets import Amounts, Rates, explained
from pyweka_lpdisc.table.header import distinct_names
from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS, as_given, what_is_counted

_OWN_COLUMNS = ["bin", "label", "count", "share", "event_rate", "woe", "iv", "members"]
_TRENDS = {(): "flat", (1,): "increasing", (-1,): "decreasing", (1, -1): "peak", (-1, 1): "valley"}


def counts_frame(table: Floats, labels: list[str], classes: Sequence[Hashable]) -> pd.DataFrame:
    whole = (table == np.floor(table)).all() and table.sum() < 2**53
    counts = table.astype(np.int64 if whole else np.float64)
    return pd.DataFrame(counts, pd.Index(labels, name="interval"), list(classes))


def bin_table(fitted: Discretization, name: str) -> pd.DataFrame:
    sums = fitted.counts(name)
    binning = fitted.bins[name]
    target = fitted.target
    classes = [fitted.header.class_attribute.labels[number] for number in fitted.classes]
    columns = distinct_names(_OWN_COLUMNS + classes)[len(_OWN_COLUMNS) :]
    by_class = as_given(sums[:, list(fitted.classes)], fitted.weight_unit)
    count_unit = fitted.count_unit(fitted.weight_unit)
    weights = np.column_stack([as_given(target.weight(sums), count_unit), by_class])
    table = counts_frame(weights, list(binning.labels), ["count", *columns])
    sizes = table["count"]
    table.insert(1, "share", (sizes / sizes.sum()).fillna(0))
    if isinstance(target, Rates):
        table["exposure"] = as_given(target.rate(sums)[1], fitted.weight_unit)
    if isinstance(target, Amounts):
        table = table.assign(mean=target.means(sums), standard_error=target.standard_errors(sums))
    elif len(classes) == 2:
        woe, iv = fitted.evidence(name)
        table = table.assign(event_rate=target.means(sums), woe=woe, iv=iv)
    if binning.groups:
        members = [tuple(labels) for labels in binning.members]
        if binning.missing_bin:
            members.append(())
        table["members"] = pd.Series(members, table.index)
    table = table.reset_index(names="label").rename_axis("bin")
    table.attrs.update(event=fitted.event, counts=what_is_counted(count_unit))
    return table


def bin_summary(fitted: Discretization) -> pd.DataFrame:
    target = fitted.target
    has_two_classes = len(fitted.classes) == 2
    columns = ["bins", "explained" if target.is_numeric else "cami"]
    if has_two_classes:
        columns.append("iv")
    if has_two_classes or target.is_numeric:
        columns.append("trend")

    rows = []
    for name, binning in fitted.bins.items():
        ordinary = fitted.counts(name)[: binning.n_ordinary]
        row: dict[str, object] = {
            "bins": binning.n_used,
            columns[1]: explained(ordinary) if target.is_numeric else cami(ordinary),
            "trend": None,
            "exact": binning.gap is None,
            "gap": binning.gap or 0.0,
        }
        if has_two_classes:
            row["iv"] = fitted.evidence(name)[1].sum()
        has_order = not binning.groups or binning.attribute.is_ordered
        if "trend" in columns and has_order:
            events, weights = target.rate(ordinary[ordinary.any(axis=1)])
            row["trend"] = trend_of(events / weights)
        rows.append(row)

    index = pd.Index(list(fitted.bins), name="attribute")
    summary = pd.DataFrame(rows, index, [*columns, "exact", "gap"])
    if fitted.remarks():
        summary["note"] = [
            "others say the same" if binning.is_redundant else ""
            for binning in fitted.bins.values()
        ]
    return summary


def trend_of(rates: Floats) -> str:
    """Return what the rate does over the intervals, whether or not that was asked for."""
    steps = np.sign(np.diff(rates).round(12))
    return _TRENDS.get(tuple(int(step) for step, _ in groupby(steps[steps != 0])), "none")


def cuts_table(fitted: Discretization) -> pd.DataFrame:
    rows = []
    for name, binning in fitted.bins.items():
        cuts = binning.labels[: binning.n_ordinary] if binning.groups else binning.stated
        rows.append((name, binning.n_used, binning.score, tuple(cuts)))
    objective = fitted.settings.objective
    score = objective if isinstance(objective, str) else "cost"
    if fitted.target.is_numeric:
        score = "explained"
    return pd.DataFrame(rows, columns=["attribute", "intervals", score, "cuts"])


def bins_report(
    fitted: Discretization, attribute: str | None, format: str, summary: pd.DataFrame
) -> str:
    """Return the tables of bins as text.

    Programs get one table: the attribute's bins, or else the summary.
    """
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
    about += f" {ABOUT_GIVEN_WEIGHTS}" if fitted.shows_weights else ""
    parts.append(sentence(about, format))
    return "\n\n".join(parts)
