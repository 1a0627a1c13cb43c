"""Fitted bins as the tables that an analyst signs off."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.partition.column import counts_frame
from pyweka_lpdisc.partition.measures import cami
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import distinct_names

_OWN_COLUMNS = ["bin", "label", "count", "share", "event_rate", "woe", "iv", "members"]
_TRENDS = {(): "flat", (1,): "increasing", (-1,): "decreasing", (1, -1): "peak", (-1, 1): "valley"}


def bin_table(fitted: Discretization, name: str) -> pd.DataFrame:
    weights, binning = fitted.counts(name)[:, fitted.classes], fitted.bins[name]
    classes = [fitted.header.class_attribute.labels[each] for each in fitted.classes]
    columns = distinct_names(_OWN_COLUMNS + classes)[len(_OWN_COLUMNS) :]
    table = counts_frame(weights, list(binning.labels), columns)
    sizes = table.sum(axis="columns")
    table.insert(0, "count", sizes)
    table.insert(1, "share", (sizes / sizes.sum()).fillna(0))
    if len(classes) == 2:
        woe, iv = fitted.evidence(name)
        table = table.assign(event_rate=table[columns[-1]] / sizes, woe=woe, iv=iv)
    if binning.groups:
        table["members"] = pd.Series(
            [*map(tuple, binning.members), *[()] * binning.missing_bin], table.index
        )
    return table.reset_index(names="label").rename_axis("bin")


def bin_summary(fitted: Discretization) -> pd.DataFrame:
    two = ["iv", "trend"] if len(fitted.classes) == 2 else []
    rows: list[dict[str, Any]] = []
    for name, binning in fitted.bins.items():
        ordinary = fitted.counts(name)[: binning.n_ordinary]
        row = {"bins": len(binning.labels), "cami": cami(ordinary), "exact": binning.gap is None}
        rows.append(row | {"gap": binning.gap or 0.0})
        if two:
            rows[-1]["iv"] = fitted.evidence(name)[1].sum()
            rows[-1]["trend"] = None if binning.groups else _trend(ordinary[:, fitted.classes])
    index = pd.Index(list(fitted.bins), name="attribute")
    return pd.DataFrame(rows, index, ["bins", "cami", *two, "exact", "gap"])


def _trend(counts: Any) -> str:
    """What the event rate does over the intervals, whether or not that was asked for."""
    filled = counts[counts.any(axis=1)]
    steps = np.sign(np.diff(filled[:, 1] / filled.sum(axis=1)).round(12))
    return _TRENDS.get(tuple(int(step) for step, _ in groupby(steps[steps != 0])), "none")
