"""Keep both spellings of a 32-bit training value in one bin."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.short_floats import (
    DOUBLE,
    are_widened,
    moved_clear,
    other_spellings,
    value_at,
)

Twins = dict[float, float]
"""From a training value to its other spelling."""


def may_cut_at_values(settings: Settings) -> bool:
    """Return whether a cut may lie elsewhere than midway, where it is clear of both neighbours."""
    stated = (settings.resolution, settings.forced_cuts, settings.fixed_bins)
    return bool(settings.method) or any(
        option is not None for option in (*stated, settings.special_values)
    )


def with_both_spellings(fitted: Discretization, chunks: Iterable[Dataset]) -> Discretization:
    """Return the same bins, in which no cut or special value parts a value's two spellings."""
    edges = {
        binning.attribute: [*binning.cuts, *(value for value, _ in binning.special.pairs)]
        for binning in fitted.bins.values()
        if binning.attribute.kind == "numeric"
    }
    twins = twins_at(edges, chunks)
    changed = {name: _with_twins(fitted.bins[name], twins[name]) for name in twins if twins[name]}
    return replace(fitted, bins=fitted.bins | changed) if changed else fitted


def with_higher_spellings(data: Dataset) -> Dataset:
    """Return the rows with each 32-bit value in its higher spelling.

    A learner whose thresholds are training values then lets both spellings pass.
    """
    higher = {}
    for name in data.header.numeric_names:
        attribute = data.header.by_name[name]
        column = data.columns[name]
        if not attribute.unit:
            higher[name] = np.maximum(column, other_spellings(column, attribute.float_size))
    return replace(data, columns=data.columns | higher)


def twins_at(
    edges: Mapping[Attribute, Iterable[float]], chunks: Iterable[Dataset]
) -> dict[str, Twins]:
    """Return the training values whose spellings span one of these edges, by attribute."""
    in_doubt = {}
    for attribute, numbers in edges.items():
        values = {value_at(number, attribute.float_size) for number in numbers}
        if values - {None} and not attribute.unit:
            in_doubt[attribute] = np.array([value for value in values if value is not None])
    twins: dict[str, Twins] = {attribute.name: {} for attribute in edges}
    for rows in chunks if in_doubt else ():
        for attribute, wanted in list(in_doubt.items()):
            column = rows.columns[attribute.name]
            if attribute.float_size == DOUBLE and not are_widened(column):
                twins[attribute.name] = {}
                del in_doubt[attribute]
                continue
            found = wanted[np.isin(wanted, column)]
            others = other_spellings(found, attribute.float_size)
            twins[attribute.name].update(zip(found.tolist(), others.tolist(), strict=True))
        if not in_doubt:
            break
    return twins


def _with_twins(binning: Binning, twins: Twins) -> Binning:
    taken = {value for value, _ in binning.special.pairs}
    free = {value: twin for value, twin in twins.items() if twin not in taken}
    members = tuple(
        (*values, *(free[value] for value in values if value in free))
        for values in binning.special.members
    )
    special = replace(binning.special, members=members)
    return replace(binning, cuts=moved_clear(binning.cuts, twins), special=special)
