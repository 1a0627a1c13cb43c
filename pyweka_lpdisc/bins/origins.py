"""Recognize the table that `fit_transform` gave, and the bins that made it."""

import weakref
import zlib
from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.table.frames import plain_numbers
from pyweka_lpdisc.table.sklearn_input import as_frame


@dataclass(frozen=True)
class Origin:
    fitted: Discretization
    encode: str
    checksums: list[int]


_origins: dict[int, Origin] = {}
"""By the id of a table, for as long as that table lives."""


def remember_origin(table: Table, fitted: Discretization, encode: str) -> None:
    _origins[id(table)] = Origin(fitted, encode, _checksums(table, encode))
    weakref.finalize(table, _origins.pop, id(table), None)


def origin_of(table: Table) -> Origin | None:
    """Return the bins behind a result of `fit_transform`.

    Any other table gives None, and so does one that has been changed in place.
    """
    origin = _origins.get(id(table))
    if origin and origin.checksums == _checksums(table, origin.encode):
        return origin
    return None


def _checksums(table: Table, encode: str) -> list[int]:
    if encode in ("interval", "onehot") or 0 in np.shape(table):  # These say what they mean.
        return []
    return [zlib.crc32(column.data) for column in plain_numbers(as_frame(table)).values()]
