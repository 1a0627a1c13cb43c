"""A card as JSON. Every version is released, so a later one must still read the earlier."""

import json
from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.saved import CutsJson, SavedCuts, cuts_from_json, cuts_to_json
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.files.saved_json import (
    CARD,
    Label,
    as_json_types,
    labels_from_json,
    labels_to_json,
    reading_json,
)
from pyweka_lpdisc.options import OPTIONS
from pyweka_lpdisc.scorecard.card import Card, Screened, TrainingRows
from pyweka_lpdisc.scorecard.options import card_options

_VERSION = 3
# No fit gives points this far beyond the scores of its own rows.
_FAR_BEYOND = 1e9
_MOST_POINTS = 1e12
_TRAINING_COLUMNS = (
    "scores",
    "weights",
    "actual",
    "predicted",
    "squared_errors",
    "absolute_errors",
    "spreads",
)
# An early file lacks these options, and was fitted as if they had these values.
_ADDED_OPTIONS = {
    "objective": "squared_error",
    "max_attributes": None,
    "max_bins": None,
    "allow_reversals": True,
    "fixed_points": None,
    "event_rate": None,
}


class EvidenceJson(TypedDict):
    n_rows: tuple[int, int] | None
    rows_by_score: list[float]
    deviance: float
    class_sizes: list[float]
    screened: dict[str, tuple[float, str | None, float | None]]


class CardJson(TypedDict):
    base: float
    points: dict[str, list[float]]
    options: dict[str, Any]
    classes: list[Label]
    columns: list[str]
    dropped: dict[str, str]
    bins: CutsJson
    training: list[list[float]]
    evidence: NotRequired[EvidenceJson]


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
        "bins": cuts_to_json(SavedCuts(card.fitted, "interval", "neutral")),
        "training": np.column_stack([getattr(card.training, name) for name in _TRAINING_COLUMNS]),
        "evidence": {
            "n_rows": card.n_rows,
            "rows_by_score": card.training.rows,
            "deviance": card.training.deviance,
            "class_sizes": card.training.class_sizes,
            "screened": card.screened,
        },
    }
    write_text(path, [json.dumps(as_json_types(content), indent=1, ensure_ascii=False), "\n"])


def load_card(path: FilePath, saved: bytes | None = None) -> Card:
    with reading_json(path, saved or read_saved(path), CARD, _VERSION, CardJson) as content:
        fitted = cuts_from_json(content["bins"]).fitted
        declared = card_options(fitted.header.has_numeric_target)
        added = {name: value for name, value in _ADDED_OPTIONS.items() if name in declared}
        evidence = content.get("evidence") or _early_evidence(content)
        card = Card(
            fitted,
            points={name: _finite(content["points"][name]) for name in fitted.bins},
            base=float(_finite(content["base"])),
            options=added | content["options"],
            dropped=content["dropped"],
            columns=tuple(content["columns"]),
            training=_training(content["training"], evidence),
            classes=labels_from_json(content["classes"]),
            screened={name: Screened(*row) for name, row in evidence["screened"].items()},
            n_rows=evidence["n_rows"] and TrainingRows(*evidence["n_rows"]),
        )
        _require_consistent(card)
        return card


def _early_evidence(content: CardJson) -> EvidenceJson:
    """Return the evidence of an early file, from its training sums. Those files have no tariff."""
    _, weights, actual, *_ = _finite(content["training"]).T
    is_numeric = content["bins"].get("target") is not None
    return {
        "n_rows": None,
        "rows_by_score": weights.tolist(),
        "deviance": 0.0,
        "class_sizes": [] if is_numeric else [weights.sum() - actual.sum(), actual.sum()],
        "screened": {},
    }


def _training(stored: list[list[float]], evidence: EvidenceJson) -> ScoreGroups:
    table = _finite(stored)
    rows = _finite(evidence["rows_by_score"])
    if table.shape != (len(rows), len(_TRAINING_COLUMNS)) or rows.sum() <= 0:
        raise ValueError("the sums of its training rows do not fit together")
    return ScoreGroups(
        **dict(zip(_TRAINING_COLUMNS, table.T.copy(), strict=True)),
        rows=rows,
        deviance=float(_finite(evidence["deviance"])),
        class_sizes=tuple(_finite(evidence["class_sizes"]).tolist()),
    )


def _require_consistent(card: Card) -> None:
    fitted = card.fitted
    declared = card_options(card.is_numeric)
    for name in declared.keys() - OPTIONS.keys():
        declared[name].checked(name, card.options[name])
    for name, points in card.points.items():
        if points.shape != (len(fitted.counts(name)),) or not fitted.bins[name].missing_bin:
            raise ValueError(f"the points of {name!r} do not fit its bins")
    if (
        len(card.classes) != len(fitted.header.class_attribute.labels)
        or (not card.is_numeric and len(card.training.class_sizes) != 2)
        or card.options.keys() - declared.keys()
        or card.points.keys() - set(card.columns)
    ):
        raise ValueError("its parts do not fit together")
    _require_likely_numbers(card)


def _require_likely_numbers(card: Card) -> None:
    numbers = np.hstack([card.base, *card.points.values()])
    most = _FAR_BEYOND * np.abs(card.training.scores).max(initial=1)
    if card.is_tariff and numbers.min() <= 0:
        raise ValueError("a tariff's base and factors must be above zero")
    if not card.is_numeric:
        most = min(most, _MOST_POINTS)
        if (numbers % 1).any():
            raise ValueError("points must be whole numbers")
    if np.abs(numbers).max() > most:
        raise ValueError("its base or its points are far too large")


def _finite(stored: ArrayLike) -> Floats:
    numbers = np.array(stored, dtype=np.float64)
    if not np.isfinite(numbers).all():
        raise ValueError("a number is missing or infinite")
    return numbers
