"""A scorecard as JSON. Every version is released: a later one must still read the earlier."""

import json
from typing import Any

import numpy as np

from pyweka_lpdisc.formats.files import FilePath, read_saved
from pyweka_lpdisc.formats.outputs import write_text
from pyweka_lpdisc.formats.saved_cuts import SavedCuts, cuts_from_json, cuts_to_json
from pyweka_lpdisc.formats.saved_json import (
    CARD,
    checked,
    labels_from_json,
    labels_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.options import OPTIONS, card_options
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.evaluation import SCORE

_VERSION = 2
# No fit gives points this far beyond the scores of its own rows.
_FAR_BEYOND = 1e9
_MOST_POINTS = 1e12


def save_card(path: FilePath, card: Card) -> None:
    content = {
        "format": CARD,
        "version": _VERSION,
        "base": card.base,
        "points": card.points,
        "options": card.options,
        "classes": labels_to_json(card.classes, card.fitted.header),
        "columns": card.columns,
        "dropped": card.dropped,
        "bins": cuts_to_json(SavedCuts.of(card.fitted, "interval", "neutral")),
        "training": card.training,
    }
    write_text(path, [json.dumps(plain(content), indent=1, ensure_ascii=False), "\n"])


def is_card(content: bytes) -> bool:
    return (
        content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and f'"{CARD}"'.encode() in content
    )


def load_card(path: FilePath, saved: bytes | None = None) -> Card:
    with reading_json(path, saved or read_saved(path), CARD, _VERSION) as content:
        fitted, options = cuts_from_json(content["bins"]).fitted, checked(content["options"], dict)
        points = {name: _finite(content["points"][name]) for name in fitted.bins}
        training, columns = _finite(content["training"]), tuple(checked(content["columns"], list))
        classes = labels_from_json(content["classes"])
        base = float(_finite(checked(content["base"], int, float)))
        dropped = checked(content["dropped"], dict)
        card = Card(fitted, points, base, options, dropped, columns, training, classes)
        _require_consistent(card)
        return card


def _require_consistent(card: Card) -> None:
    fitted, declared = card.fitted, card_options(card.is_numeric)
    for name in declared.keys() - OPTIONS.keys():
        declared[name].checked(name, card.options[name])
    for name, own in card.points.items():
        if own.shape != (len(fitted.counts(name)),) or not fitted.bins[name].missing_bin:
            raise ValueError(f"the points of {name!r} do not fit its bins")
    if not card.is_numeric and (np.hstack([card.base, *card.points.values()]) % 1).any():
        raise ValueError("points must be whole numbers")
    if (
        card.training.shape[1:] != (7,)
        or len(card.classes) != len(fitted.header.class_attribute.labels)
        or card.options.keys() - declared.keys()
        or card.points.keys() - set(card.columns)
    ):
        raise ValueError("its parts do not fit together")
    most = _FAR_BEYOND * np.abs(card.training[:, SCORE]).max(initial=1)
    most = most if card.is_numeric else min(most, _MOST_POINTS)
    if np.abs(np.hstack([card.base, *card.points.values()])).max() > most:
        raise ValueError("its base or its points are far too large")


def _finite(given: Any) -> Any:
    for number in np.array(given, dtype=object).flat:
        checked(number, int, float)
    if not np.isfinite(numbers := np.array(given, dtype=np.float64)).all():
        raise ValueError("a number is missing or infinite")
    return numbers
