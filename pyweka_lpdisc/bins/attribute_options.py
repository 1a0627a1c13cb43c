"""What the settings mean for each attribute, and bins that are stated in its own terms."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyweka_lpdisc.checks import MAX_INTERVALS, is_list, one_or_several
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import ALL_OTHERS, OPTIONS, Settings, StatedBins
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.cuts import Cuts, checked_cuts
from pyweka_lpdisc.solver.objectives import target_kind
from pyweka_lpdisc.table.header import Attribute, Header, about_left_out
from pyweka_lpdisc.table.labels import OTHER, label_numbers, label_text
from pyweka_lpdisc.table.times import milliseconds, with_time_units
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.user_functions import as_word

_ABOUT_LABELS = (
    ". Labels have no order, unless they are an ordered categorical, and get bins only with "
    "group_labels"
)
_BY_COLUMN = {name: declared for name, declared in OPTIONS.items() if declared.columns}


def header_for(settings: Settings, header: Header) -> Header:
    """Return the header with dates to cut as numbers, and with labels that only options name."""
    if settings.has_numeric_target != header.has_numeric_target:
        wanted = "a numeric target" if settings.has_numeric_target else "classes"
        objective = as_word(settings.objective)
        raise InputError(
            f"objective={objective!r} is for {wanted}, which {header.class_name!r} is not"
        )
    if settings.cut_dates:
        header = with_time_units(header)
    fixed = _fixed(settings, header)
    if fixed:
        return header.replacing(
            _with_stated_labels(header.by_name[name], fixed[name]) for name in fixed
        )
    return header


def constraints_by_name(settings: Settings, header: Header) -> dict[str, Constraints]:
    """Return the constraints of each attribute that gets bins, in the header's order."""
    fixed = _fixed(settings, header)
    grouped = _grouped(settings, header)
    options = vars(settings) | {"n_intervals": _sizes(settings.n_intervals, header.numeric_names)}
    by_name = {option: _by_name(option, options[option]) for option in _BY_COLUMN}
    named = {name for values in by_name.values() for name in values}
    binned = {*fixed, *grouped, *by_name["special_values"]}
    attributes = {
        attribute.name: attribute
        for attribute in header.features
        if attribute.kind == "numeric" or (attribute.labels and attribute.name in binned)
    }
    for option, values in by_name.items():
        _require_takers(option, values.keys() - {ALL_OTHERS}, attributes, header)
    if settings.min_label_size is not None and not any(
        attribute.labels for attribute in attributes.values()
    ):
        raise InputError(
            "min_label_size pools labels that are to be grouped, so it needs group_labels"
        )
    constraints: dict[str, Constraints] = {}
    shared: dict[object, Constraints] = {}
    for name, attribute in attributes.items():
        key: object = name if attribute.labels or attribute.unit or name in fixed else None
        # Attributes whose options are the same objects are solved together.
        if key is None and name in named:
            key = tuple(id(values.get(name, values[ALL_OTHERS])) for values in by_name.values())
        if key not in shared:
            its_options = {
                option: _option_for(option, values, attribute) for option, values in by_name.items()
            }
            with about(f"attribute {name!r}"):
                shared[key] = _constraints(
                    attribute, options | its_options, fixed.get(name), name in grouped
                )
        constraints[name] = shared[key]
    return constraints


def _constraints(
    attribute: Attribute, options: dict[str, Any], fixed: StatedBins | None, is_grouped: bool
) -> Constraints:
    constraints = Constraints.of(_options_as_numbers(attribute, options))
    if constraints.size in ("joint", "effcami") and target_kind(options["objective"]).is_numeric:
        raise InputError(f"the size rule {constraints.size} needs classes; use auto or a number")
    if not attribute.labels:
        constraints = replace(constraints, is_time=bool(attribute.unit))
        if fixed is None:
            return constraints
        return constraints.fixed_at(_stated_cuts(attribute, fixed))
    special = {int(value) for value, _ in constraints.special.pairs}
    if len(special) == len(attribute.labels):
        raise InputError("every label is special; leave one or more ordinary")
    if fixed is None and is_grouped:
        return replace(
            constraints,
            label_keys=tuple(range(len(attribute.labels))) if attribute.is_ordered else None,
        )
    singly = [[label] for at, label in enumerate(attribute.labels) if at not in special]
    groups, others = _stated_groups(attribute, singly if fixed is None else fixed, special)
    constraints = replace(constraints, label_keys=groups, pooled=() if fixed is None else others)
    return constraints.fixed_at(tuple(at + 0.5 for at in range(max(groups))))


def _takes(option: str, attribute: Attribute, by_name: bool) -> bool:
    """Return whether the option applies to the attribute.

    Values in a column's own terms reach a date or a label only if they name its column.
    """
    columns = _BY_COLUMN[option].columns
    is_numeric = not attribute.labels
    if columns == "numeric":
        if by_name:
            return is_numeric or option == "special_values"
        return is_numeric and not attribute.unit
    if columns == "ordered":
        return is_numeric or attribute.is_ordered
    return columns == "all" or not is_numeric


def _option_for(option: str, values: dict[str, object], attribute: Attribute) -> object:
    if attribute.name in values and attribute.name != ALL_OTHERS:
        return values[attribute.name]
    if _takes(option, attribute, False):
        return values[ALL_OTHERS]
    return OPTIONS[option].default


def _require_takers(
    option: str, names: set[str], binned: dict[str, Attribute], header: Header
) -> None:
    unknown = sorted(
        name for name in names if name not in binned or not _takes(option, binned[name], True)
    )
    if unknown:
        those = (
            listing(name for name, attribute in binned.items() if _takes(option, attribute, True))
            or "none"
        )
        are_labels = any(
            attribute.labels and attribute.name in unknown for attribute in header.features
        )
        raise InputError(
            f"{option} names {listing(unknown)}, but the attributes that take it are {those}"
            + (_ABOUT_LABELS if are_labels else "")
            + about_left_out(unknown, header)
        )


def _fixed(settings: Settings, header: Header) -> dict[str, StatedBins]:
    fixed = {str(name): bins for name, bins in (settings.fixed_bins or {}).items()}
    if fixed:
        takers = [
            attribute.name
            for attribute in header.features
            if attribute.kind in ("numeric", "nominal")
        ]
    else:
        takers = []
    unknown = sorted(fixed.keys() - set(takers))
    if unknown:
        raise InputError(
            f"fixed_bins names {listing(unknown)}, but the attributes that take it are "
            f"{listing(takers)}{about_left_out(unknown, header)}"
        )
    return fixed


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
    wanted = settings.group_labels
    nominal = [attribute.name for attribute in header.features if attribute.kind == "nominal"]
    if not isinstance(wanted, Iterable):
        return set(nominal if wanted else ())
    if isinstance(wanted, Mapping):
        raise InputError(
            "group_labels takes True or a list of names, and not the groups themselves, "
            "which go in fixed_bins"
        )
    names = [wanted] if isinstance(wanted, str) else list(map(str, wanted))
    unknown = [name for name in names if name not in nominal]
    if unknown:
        raise InputError(
            f"group_labels names {listing(unknown)}, but the nominal attributes are "
            f"{listing(nominal) or 'none'}"
        )
    return set(names)


def _by_name(option: str, value: object) -> dict[str, object]:
    """Return the option as a mapping that names some attributes, with an entry for all others."""
    by_name = value if isinstance(value, Mapping) else {ALL_OTHERS: value}
    return {ALL_OTHERS: OPTIONS[option].default} | {
        str(name): setting for name, setting in by_name.items()
    }


def _stated_cuts(attribute: Attribute, stated: object) -> Cuts:
    if attribute.unit:
        stated = milliseconds(one_or_several(stated), attribute)
    cuts = checked_cuts(attribute.name, stated)
    if len(cuts) >= MAX_INTERVALS:
        raise InputError(f"fixed_bins makes more than the limit of {MAX_INTERVALS:,} intervals")
    return cuts


def _with_stated_labels(attribute: Attribute, groups: object) -> Attribute:
    """Return the attribute with every label that the groups name.

    A group may name a label that these rows happen to lack.
    """
    if not attribute.labels:
        return attribute
    texts = [text for group in _texts(attribute, groups) for text in group]
    new = [
        text
        for text, at in zip(texts, label_numbers(attribute.labels, texts), strict=True)
        if at < 0
    ]
    if OTHER in texts and OTHER not in attribute.labels:  # R's (Other) is not the same.
        new.append(OTHER)
    return replace(attribute, labels=(*attribute.labels, *dict.fromkeys(new)))


def _stated_groups(
    attribute: Attribute, groups: object, special: Collection[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return each label's group, and the labels that `OTHER` stands for.

    A special one's is never used.
    """
    labels = attribute.labels
    group_of = dict.fromkeys(special, 0)
    stated = _texts(attribute, groups)
    if len(stated) > MAX_INTERVALS:
        raise InputError(f"it would have more than the limit of {MAX_INTERVALS:,} groups")
    numbers = label_numbers(labels, [text for texts in stated for text in texts]).tolist()
    places = [group for group, texts in enumerate(stated) for _ in texts]
    for number, group in zip(numbers, places, strict=True):
        if number in special or group_of.setdefault(number, group) != group:
            raise InputError(f"the label {labels[number]!r} is in two groups, or is special too")
    others = [at for at in range(len(labels)) if at not in group_of]
    if any(OTHER in texts for texts in stated):
        others.append(labels.index(OTHER))
        group_of |= dict.fromkeys(others, group_of[others[-1]])
    elif others:
        raise InputError(
            f"fixed_bins puts {listing(labels[at] for at in others)} in no group; give every "
            f"label one, or put {OTHER!r} in the group for all that are not named"
        )
    return tuple(group_of[at] for at in range(len(labels))), tuple(others)


def _options_as_numbers(attribute: Attribute, options: dict[str, Any]) -> dict[str, Any]:
    """Return the options, with labels as their numbers and times as milliseconds."""
    converted = dict(options)
    special = options["special_values"]
    if special is not None and (attribute.labels or attribute.unit):
        if not isinstance(special, Mapping):
            special = {f"Special {label_text(value)}": value for value in one_or_several(special)}
        converted["special_values"] = {
            name: _numbers(attribute, values) for name, values in special.items()
        }
    if attribute.unit and options["forced_cuts"] is not None:
        converted["forced_cuts"] = _numbers(attribute, options["forced_cuts"])
    if attribute.unit and options["resolution"] is not None:
        (converted["resolution"],) = _numbers(
            replace(attribute, unit="duration"), options["resolution"]
        )
    return converted


def _numbers(attribute: Attribute, values: object) -> list[float]:
    if attribute.unit:
        return list(milliseconds(one_or_several(values), attribute))
    texts = list(map(label_text, one_or_several(values)))
    numbers = label_numbers(attribute.labels, texts)
    if numbers.min(initial=0) < 0:
        raise InputError(
            f"the special label {texts[numbers.argmin()]!r} is not among "
            f"{listing(attribute.labels)}"
        )
    return list(numbers)


def _texts(attribute: Attribute, groups: object) -> list[list[str]]:
    stated = [
        one_or_several(members) if is_list(members) else [] for members in one_or_several(groups)
    ]
    if not stated or not all(stated):
        raise InputError(
            f"{attribute.name!r} has labels, so its fixed_bins are lists of them, such as "
            "[['a', 'b'], ['c']]"
        )
    return [list(map(label_text, group)) for group in stated]
