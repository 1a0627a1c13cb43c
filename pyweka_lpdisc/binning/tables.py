"""Fitted bins as the tables that an analyst signs off."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.data.header import distinct_names
from pyweka_lpdisc.partition.amounts import Amounts, Rates, explained
from pyweka_lpdisc.partition.column import counts_frame
from pyweka_lpdisc.partition.measures import cami

_OWN_COLUMNS = ["bin", "label", "count", "share", "event_rate", "woe", "iv", "members"]
_TRENDS = {(): "flat", (1,): "increasing", (-1,): "decreasing", (1, -1): "peak", (-1, 1): "valley"}


def bin_table(fitted: Discretization, name: str) -> pd.DataFrame:
    sums, binning, target = fitted.counts(name), fitted.bins[name], fitted.target
    classes = [fitted.header.class_attribute.labels[each] for each in fitted.classes]
    columns = distinct_names(_OWN_COLUMNS + classes)[len(_OWN_COLUMNS) :]
    weights = np.column_stack([target.weight(sums), sums[:, list(fitted.classes)]])
    table = counts_frame(weights, list(binning.labels), ["count", *columns])
    sizes = table["count"]
    table.insert(1, "share", (sizes / sizes.sum()).fillna(0))
    if isinstance(target, Rates):
        table["exposure"] = target.rate(sums)[1]
    if isinstance(target, Amounts):
        table = table.assign(mean=target.means(sums), standard_error=target.standard_errors(sums))
    elif len(classes) == 2:
        woe, iv = fitted.evidence(name)
        table = table.assign(event_rate=target.means(sums), woe=woe, iv=iv)
    if binning.groups:
        table["members"] = pd.Series(
            [*map(tuple, binning.members), *[()] * binning.missing_bin], table.index
        )
    table = table.reset_index(names="label").rename_axis("bin")
    table.attrs["event"] = fitted.event
    return table


def bin_summary(fitted: Discretization) -> pd.DataFrame:
    target, rows = fitted.target, list[dict[str, Any]]()
    score, measure = ("explained", explained) if target.is_numeric else ("cami", cami)
    more = ["trend"] if target.is_numeric else ["iv", "trend"] * (len(fitted.classes) == 2)
    for name, binning in fitted.bins.items():
        ordinary = fitted.counts(name)[: binning.n_ordinary]
        row = {"bins": binning.n_used, score: measure(ordinary), "exact": binning.gap is None}
        rows.append(row | {"gap": binning.gap or 0.0})
        if "iv" in more:
            rows[-1]["iv"] = fitted.evidence(name)[1].sum()
        if more and (not binning.groups or binning.attribute.is_ordered):
            events, weights = target.rate(ordinary[ordinary.any(axis=1)])
            rows[-1]["trend"] = trend_of(events / weights)
        elif more:
            rows[-1]["trend"] = None
    index = pd.Index(list(fitted.bins), name="attribute")
    summary = pd.DataFrame(rows, index, ["bins", score, *more, "exact", "gap"])
    if fitted.remarks():
        summary["note"] = ["others say the same" * b.is_redundant for b in fitted.bins.values()]
    return summary


def trend_of(rates: Any) -> str:
    """What the rate does over the intervals, whether or not that was asked for."""
    steps = np.sign(np.diff(rates).round(12))
    return _TRENDS.get(tuple(int(step) for step, _ in groupby(steps[steps != 0])), "none")
