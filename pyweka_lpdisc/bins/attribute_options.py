"""What the settings mean for each attribute, and bins that are stated in its own terms."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyweka_lpdisc.checks import MAX_INTERVALS
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import ALL_OTHERS, OPTIONS, Settings
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.cuts import Cuts, checked_cuts
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import OTHER, label_numbers, label_text
from pyweka_lpdisc.table.times import milliseconds, with_time_units
from pyweka_lpdisc.text import listing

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
        return header.replacing(_with_stated_labels(header.by_name[n], fixed[n]) for n in fixed)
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
    own = Constraints.of(_options_as_numbers(attribute, given))
    if own.size in ("joint", "effcami") and OBJECTIVES[given["objective"]].target.is_numeric:
        raise InputError(f"the size rule {own.size} needs classes; use auto or a number")
    if not attribute.labels:
        own = replace(own, is_time=bool(attribute.unit))
        return own if fixed is None else own.fixed_at(_stated_cuts(attribute, fixed))
    special = {int(value) for value, _ in own.special.pairs}
    if len(special) == len(attribute.labels):
        raise InputError("every label is special; leave one or more ordinary")
    if fixed is None and is_grouped:
        return replace(
            own, label_keys=tuple(range(len(attribute.labels))) if attribute.is_ordered else None
        )
    singly = [[label] for at, label in enumerate(attribute.labels) if at not in special]
    groups, others = _stated_groups(attribute, singly if fixed is None else fixed, special)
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


def _stated_cuts(attribute: Attribute, given: Any) -> Cuts:
    if attribute.unit:
        given = milliseconds(_several(given), attribute)
    if len(found := checked_cuts(attribute.name, given)) >= MAX_INTERVALS:
        raise InputError(f"fixed_bins makes more than the limit of {MAX_INTERVALS:,} intervals")
    return found


def _with_stated_labels(attribute: Attribute, given: Any) -> Attribute:
    """A group may name a label that these rows happen to lack."""
    if not attribute.labels:
        return attribute
    texts = [text for group in _texts(attribute, given) for text in group]
    new = [t for t, at in zip(texts, label_numbers(attribute.labels, texts), strict=True) if at < 0]
    if OTHER in texts and OTHER not in attribute.labels:  # R's (Other) is not the same
        new.append(OTHER)
    return replace(attribute, labels=(*attribute.labels, *dict.fromkeys(new)))


def _stated_groups(
    attribute: Attribute, given: Any, special: Collection[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Each label's group, and the labels that `OTHER` stands for. A special one's is never used."""
    labels, found, stated = attribute.labels, dict.fromkeys(special, 0), _texts(attribute, given)
    if len(stated) > MAX_INTERVALS:
        raise InputError(f"it would have more than the limit of {MAX_INTERVALS:,} groups")
    numbers = label_numbers(labels, [text for texts in stated for text in texts]).tolist()
    places = [group for group, texts in enumerate(stated) for _ in texts]
    for number, group in zip(numbers, places, strict=True):
        if number in special or found.setdefault(number, group) != group:
            raise InputError(f"the label {labels[number]!r} is in two groups, or is special too")
    others = [at for at in range(len(labels)) if at not in found]
    if any(OTHER in texts for texts in stated):
        others.append(labels.index(OTHER))
        found |= dict.fromkeys(others, found[others[-1]])
    elif others:
        raise InputError(
            f"fixed_bins puts {listing(labels[at] for at in others)} in no group; give every "
            f"label one, or put {OTHER!r} in the group for all that are not named"
        )
    return tuple(found[at] for at in range(len(labels))), tuple(others)


def _options_as_numbers(attribute: Attribute, given: dict[str, Any]) -> dict[str, Any]:
    """The options, with labels as their numbers and times as milliseconds."""
    own, special = dict(given), given["special_values"]
    if special is not None and (attribute.labels or attribute.unit):
        if not isinstance(special, Mapping):
            special = {f"Special {label_text(each)}": each for each in _several(special)}
        own["special_values"] = {name: _numbers(attribute, each) for name, each in special.items()}
    if attribute.unit and given["forced_cuts"] is not None:
        own["forced_cuts"] = _numbers(attribute, given["forced_cuts"])
    if attribute.unit and given["resolution"] is not None:
        (own["resolution"],) = _numbers(replace(attribute, unit="duration"), given["resolution"])
    return own


def _numbers(attribute: Attribute, given: Any) -> list[float]:
    if attribute.unit:
        return list(milliseconds(_several(given), attribute))
    texts = list(map(label_text, _several(given)))
    if (numbers := label_numbers(attribute.labels, texts)).min(initial=0) < 0:
        raise InputError(
            f"the special label {texts[numbers.argmin()]!r} is not among "
            f"{listing(attribute.labels)}"
        )
    return list(numbers)


def _texts(attribute: Attribute, given: Any) -> list[list[str]]:
    stated = [_several(each) if _is_list(each) else [] for each in _several(given)]
    if not stated or not all(stated):
        raise InputError(
            f"{attribute.name!r} has labels, so its fixed_bins are lists of them, such as "
            "[['a', 'b'], ['c']]"
        )
    return [list(map(label_text, group)) for group in stated]


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | Mapping)


def _several(given: Any) -> list[Any]:
    return list(given) if _is_list(given) else [given]
