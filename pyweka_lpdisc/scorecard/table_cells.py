"""The cells of every attribute of a table."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from pyweka_lpdisc.binning.parts import column_sums
from pyweka_lpdisc.binning.per_attribute import constraints_by_name
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Attribute
from pyweka_lpdisc.data.times import value_text
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.options import ALL_OTHERS, CARD_OPTIONS, Settings
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.cuts import interval_numbers
from pyweka_lpdisc.partition.special import SpecialBins
from pyweka_lpdisc.partition.sums import RowTerms, ValueSums
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.scorecard.cells import Cells, find_cells
from pyweka_lpdisc.scorecard.heaps import find_heaps, find_outliers

_QUANTILES, _FEWEST_QUANTILES, _QUANTILES_IN_ALL = 24, 6, 2_400


def table_cells(
    data: Dataset, settings: Settings, target: Target
) -> tuple[dict[str, Cells], dict[str, Cells]]:
    """The fine cells of all attributes, and the given bins of those in `fixed_bins` as cells."""
    stated = constraints_by_name(settings, data.header)
    unfixed = constraints_by_name(replace(settings, fixed_bins=None), data.header)
    terms = RowTerms.of(target, data.classes, data.weights)
    share = _QUANTILES_IN_ALL // max(1, len(unfixed))
    n_quantiles = min(_QUANTILES, max(_FEWEST_QUANTILES, share))
    free, fixed = {}, {}
    for name, given in unfixed.items():
        attribute, has_heaps = data.header.by_name[name], _may_have_heaps(settings, name)
        with about(f"attribute {name!r}"):
            by_value = column_sums(data, [name], terms, replace(given, step=None))
            heaps = _heaps(attribute, given, by_value, target) if has_heaps else []
            own = _with_heaps(given, attribute, heaps, by_value)
            sums = by_value if own is given and own.step is None else None
            free[name] = find_cells(data, attribute, own, target, terms, n_quantiles, sums)
            if has_heaps and own.min_size == CARD_OPTIONS["min_interval_size"].default:
                free[name] = _with_outliers(free[name], by_value, target)
            if stated[name].size != "auto":
                own = _with_heaps(stated[name], attribute, heaps, by_value)
                own = replace(own, trend=given.trend)  # it holds in fixed bins too
                fixed[name] = find_cells(data, attribute, own, target, terms, n_quantiles)
    return free, fixed


def _may_have_heaps(settings: Settings, name: str) -> bool:
    """An empty list of special values says that there are to be none."""
    given = settings.special_values
    if isinstance(given, Mapping):
        given = given.get(name, given.get(ALL_OTHERS))
    return not (isinstance(given, list | tuple) and not given)


def _heaps(
    attribute: Attribute, own: Constraints, by_value: ValueSums, target: Target
) -> list[float]:
    if attribute.labels:
        return []
    values, sums = by_value.first
    return list(find_heaps(values, sums, target, own.least_weight(target.weight(sums).sum())))


def _with_heaps(
    own: Constraints, attribute: Attribute, heaps: list[float], by_value: ValueSums
) -> Constraints:
    """A special bin for each heap, unless the user's own cuts have set it apart already."""
    if not heaps:
        return own
    shared = interval_numbers(np.setdiff1d(by_value.first[0], heaps), own.forced)
    heaps = list(compress(heaps, np.isin(interval_numbers(np.array(heaps), own.forced), shared)))
    names = (f"Special {value_text(value, attribute)}" for value in heaps)
    members = ((float(value),) for value in heaps)
    special = SpecialBins((*own.special.names, *names), (*own.special.members, *members))
    return replace(own, special=special)


def _with_outliers(cells: Cells, by_value: ValueSums, target: Target) -> Cells:
    values, sums = by_value.first
    if cells.levels is not None and len(values) != 2:
        return cells
    places = find_outliers(sums, target, cells.constraints.least_weight(target.weight(sums).sum()))
    column = values[places].astype(np.int64) if cells.binning.groups else values[places]
    return replace(cells, outliers=tuple(cells.binning.numbers(column).tolist()))
