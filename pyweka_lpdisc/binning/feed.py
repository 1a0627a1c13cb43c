"""Later rows in which a whole attribute has no value that training had. Such a feed is broken."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Flags
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError, listing, notify

_FEW_ROWS = 10
# Rows like those of training would all be blank with less than this chance.
_BY_CHANCE = 1e-4


class FeedCheck:
    """`blank_shares` has the attributes that the model uses, and how blank each was in training."""

    def __init__(self, blank_shares: Mapping[str, float]) -> None:
        self._suspects = dict(blank_shares)
        self._n_rows = 0

    def add(self, rows: Dataset) -> "FeedCheck":
        self._n_rows += rows.n_rows
        for name in [name for name in self._suspects if not _is_blank(rows, name).all()]:
            del self._suspects[name]
        return self

    def problem(self) -> str | None:
        broken = [n for n, share in self._suspects.items() if share**self._n_rows < _BY_CHANCE]
        if not broken or self._n_rows <= _FEW_ROWS:
            return None
        return (
            f"in all {self._n_rows:,} rows, {listing(broken)} is blank or has no label that "
            "training had, so the feed looks broken"
        )

    def note(self) -> None:
        if problem := self.problem():
            notify(problem)

    def refuse(self, path: object) -> None:
        if problem := self.problem():
            raise InputError(f"{path}: {problem}; correct it, or score it with allow_broken=True")


def _is_blank(rows: Dataset, name: str) -> Flags:
    column = rows.columns[name]
    is_missing = column < 0 if rows.header.by_name[name].kind == "nominal" else pd.isna(column)
    return np.asarray(is_missing | rows.stand_ins.get(name, False))


def blank_share(training: Dataset, name: str) -> float:
    """A label such as NA counts, since a later file may well have a null in its place."""
    stand_ins = list(training.header.by_name[name].stand_ins.values())
    is_stand_in = np.isin(training.columns[name], stand_ins) if stand_ins else False
    return float((_is_blank(training, name) | is_stand_in).mean())


def blank_shares(fitted: Discretization) -> dict[str, float]:
    """Of the attributes with bins. A label that stands in for others counts with its whole bin."""
    shares = {}
    for name, binning in fitted.bins.items():
        rows = fitted.target.weight(fitted.counts(name))
        bins = {binning.groups[label] for label in binning.attribute.stand_ins.values()}
        shares[name] = float(rows[[*bins, binning.missing_number]].sum() / rows.sum())
    return shares
