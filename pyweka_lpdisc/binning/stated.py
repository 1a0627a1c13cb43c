"""Cuts, groups and special values that a user has stated in an attribute's own terms."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from pyweka_lpdisc.data.header import Attribute
from pyweka_lpdisc.data.labels import OTHER, label_numbers, label_text
from pyweka_lpdisc.data.times import milliseconds
from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.limits import MAX_INTERVALS
from pyweka_lpdisc.partition.cuts import Cuts, checked_cuts


def cuts(attribute: Attribute, given: Any) -> Cuts:
    if attribute.unit:
        given = milliseconds(_several(given), attribute)
    if len(found := checked_cuts(attribute.name, given)) >= MAX_INTERVALS:
        raise InputError(f"fixed_bins makes more than the limit of {MAX_INTERVALS:,} intervals")
    return found


def with_labels(attribute: Attribute, given: Any) -> Attribute:
    """A group may name a label that these rows happen to lack."""
    if not attribute.labels:
        return attribute
    texts = [text for group in _texts(attribute, given) for text in group]
    new = [t for t, at in zip(texts, label_numbers(attribute.labels, texts), strict=True) if at < 0]
    if OTHER in texts and OTHER not in attribute.labels:  # R's (Other) is not the same
        new.append(OTHER)
    return replace(attribute, labels=(*attribute.labels, *dict.fromkeys(new)))


def groups(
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


def as_numbers(attribute: Attribute, given: dict[str, Any]) -> dict[str, Any]:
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
