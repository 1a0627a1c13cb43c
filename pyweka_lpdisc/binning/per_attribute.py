"""What the settings mean for each attribute of a table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyweka_lpdisc.binning import stated
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.data.times import with_time_units
from pyweka_lpdisc.errors import InputError, about, listing
from pyweka_lpdisc.options import ALL_OTHERS, OPTIONS, Settings
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import OBJECTIVES

_ABOUT_LABELS = (
    ". Labels have no order, unless they are an ordered categorical, and get bins only with "
    "group_labels"
)
_BY_COLUMN = {name: each for name, each in OPTIONS.items() if each.columns}


def header_for(settings: Settings, header: Header) -> Header:
    """With dates as numbers if they are to be cut, and with any labels that only the user knows."""
    if settings.has_numeric_target != header.has_numeric_target:
        wanted = "a numeric target" if settings.has_numeric_target else "classes"
        raise InputError(
            f"objective={settings.objective!r} is for {wanted}, which {header.class_name!r} is not"
        )
    header = with_time_units(header) if settings.cut_dates else header
    if fixed := _fixed(settings, header):
        return header.replacing(stated.with_labels(header.by_name[n], fixed[n]) for n in fixed)
    return header


def constraints_by_name(settings: Settings, header: Header) -> dict[str, Constraints]:
    """For the attributes that get bins, in the header's order."""
    fixed, grouped = _fixed(settings, header), _grouped(settings, header)
    given = vars(settings) | {"n_intervals": _sizes(settings.n_intervals, header.numeric_names)}
    by_name = {option: _by_name(option, given[option]) for option in _BY_COLUMN}
    named = {name for values in by_name.values() for name in values}
    binned = {*fixed, *grouped, *by_name["special_values"]}
    attributes = {
        a.name: a for a in header.features if a.kind == "numeric" or (a.labels and a.name in binned)
    }
    for option, values in by_name.items():
        _require_takers(option, values.keys() - {ALL_OTHERS}, attributes, header)
    if settings.min_label_size is not None and not any(a.labels for a in attributes.values()):
        raise InputError(
            "min_label_size pools labels that are to be grouped, so it needs group_labels"
        )
    found: dict[str, Constraints] = {}
    shared: dict[object, Constraints] = {}
    for name, each in attributes.items():
        key: object = name if each.labels or each.unit or name in fixed else None
        if key is None and name in named:  # those whose options are the same objects go together
            key = tuple(id(values.get(name, values[ALL_OTHERS])) for values in by_name.values())
        if key not in shared:
            own = {option: _own(option, values, each) for option, values in by_name.items()}
            with about(f"attribute {name!r}"):
                shared[key] = _constraints(each, given | own, fixed.get(name), name in grouped)
        found[name] = shared[key]
    return found


def _constraints(
    attribute: Attribute, given: dict[str, Any], fixed: Any, is_grouped: bool
) -> Constraints:
    own = Constraints.of(stated.as_numbers(attribute, given))
    if own.size in ("joint", "effcami") and OBJECTIVES[given["objective"]].target().is_numeric:
        raise InputError(f"the size rule {own.size} needs classes; use auto or a number")
    if not attribute.labels:
        own = replace(own, is_time=bool(attribute.unit))
        return own if fixed is None else own.fixed_at(stated.cuts(attribute, fixed))
    special = {int(value) for value, _ in own.special.pairs}
    if len(special) == len(attribute.labels):
        raise InputError("every label is special; leave one or more ordinary")
    if fixed is None and is_grouped:
        return replace(
            own, label_keys=tuple(range(len(attribute.labels))) if attribute.is_ordered else None
        )
    singly = [[label] for at, label in enumerate(attribute.labels) if at not in special]
    groups, others = stated.groups(attribute, singly if fixed is None else fixed, special)
    own = replace(own, label_keys=groups, pooled=() if fixed is None else others)
    return own.fixed_at(tuple(at + 0.5 for at in range(max(groups))))


def _takes(option: str, attribute: Attribute, by_name: bool) -> bool:
    """Values in a column's own terms reach a date or a label only if they name its column."""
    columns, is_numeric = _BY_COLUMN[option].columns, not attribute.labels
    if columns == "numeric":
        if by_name:
            return is_numeric or option == "special_values"
        return is_numeric and not attribute.unit
    if columns == "ordered":
        return is_numeric or attribute.is_ordered
    return columns == "all" or not is_numeric


def _own(option: str, values: dict[str, Any], attribute: Attribute) -> Any:
    if attribute.name in values and attribute.name != ALL_OTHERS:
        return values[attribute.name]
    return values[ALL_OTHERS] if _takes(option, attribute, False) else OPTIONS[option].default


def _require_takers(
    option: str, names: set[str], binned: dict[str, Attribute], header: Header
) -> None:
    unknown = sorted(n for n in names if n not in binned or not _takes(option, binned[n], True))
    if unknown:
        those = listing(n for n, each in binned.items() if _takes(option, each, True)) or "none"
        are_labels = any(each.labels and each.name in unknown for each in header.features)
        raise InputError(
            f"{option} names {listing(unknown)}, but the attributes that take it are {those}"
            + _ABOUT_LABELS * are_labels
            + _about_left_out(unknown, header)
        )


def _fixed(settings: Settings, header: Header) -> dict[str, Any]:
    fixed = {str(name): each for name, each in (settings.fixed_bins or {}).items()}
    takers = [a.name for a in header.features if a.kind in ("numeric", "nominal")] if fixed else []
    if unknown := sorted(fixed.keys() - set(takers)):
        raise InputError(
            f"fixed_bins names {listing(unknown)}, but the attributes that take it are "
            f"{listing(takers)}{_about_left_out(unknown, header)}"
        )
    return fixed


def _about_left_out(names: list[str], header: Header) -> str:
    if set(names).isdisjoint(header.left_out):
        return ""
    return ". An identifier is left out as the file is read, unless use= names it"


def _sizes(sizes: Any, numeric: list[str]) -> Any:
    if isinstance(sizes, Mapping | str | int) or np.ndim(sizes) != 1:
        return sizes
    if len(sizes) != len(numeric):
        raise InputError(
            f"{len(sizes)} sizes were given for {len(numeric)} numeric attributes "
            f"({listing(numeric)}); give one size for all, or one each"
        )
    return dict(zip(numeric, sizes, strict=True))


def _grouped(settings: Settings, header: Header) -> set[str]:
    given, nominal = settings.group_labels, [a.name for a in header.features if a.kind == "nominal"]
    if not isinstance(given, Iterable):
        return set(nominal if given else ())
    if isinstance(given, Mapping):
        raise InputError(
            "group_labels takes True or a list of names, and not the groups themselves, "
            "which go in fixed_bins"
        )
    names = [given] if isinstance(given, str) else list(map(str, given))
    if unknown := [name for name in names if name not in nominal]:
        raise InputError(
            f"group_labels names {listing(unknown)}, but the nominal attributes are "
            f"{listing(nominal) or 'none'}"
        )
    return set(names)


def _by_name(option: str, value: Any) -> dict[str, Any]:
    """The option as a mapping that names some attributes, and has an entry for all others."""
    given = value if isinstance(value, Mapping) else {ALL_OTHERS: value}
    return {ALL_OTHERS: OPTIONS[option].default} | {str(name): each for name, each in given.items()}
