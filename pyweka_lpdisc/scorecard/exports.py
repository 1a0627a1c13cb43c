"""A scorecard outside Python: its saved JSON, and the SQL that scores a database's rows.

Every version of the JSON is released, so a later one must still read the earlier.
"""

import json
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.saved import CutsJson, SavedCuts, cuts_from_json, cuts_to_json
from pyweka_lpdisc.bins.sql import bin_tests, by_bin
from pyweka_lpdisc.databases.dialect import Dialect
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.files.saved_json import (
    CARD,
    Label,
    labels_from_json,
    labels_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.files.source import require_unused
from pyweka_lpdisc.options import OPTIONS, card_options
from pyweka_lpdisc.scorecard.card import SCORE, Card

_VERSION = 2
# No fit gives points this far beyond the scores of its own rows.
_FAR_BEYOND = 1e9
_MOST_POINTS = 1e12


class CardJson(TypedDict):
    base: float
    points: dict[str, list[float]]
    options: dict[str, Any]
    classes: list[Label]
    columns: list[str]
    dropped: dict[str, str]
    bins: CutsJson
    training: list[list[float]]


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
        "training": card.training,
    }
    write_text(path, [json.dumps(plain(content), indent=1, ensure_ascii=False), "\n"])


def is_card(content: bytes) -> bool:
    return (
        content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and f'"{CARD}"'.encode() in content
    )


def load_card(path: FilePath, saved: bytes | None = None) -> Card:
    with reading_json(path, saved or read_saved(path), CARD, _VERSION, CardJson) as content:
        fitted = cuts_from_json(content["bins"]).fitted
        card = Card(
            fitted,
            points={name: _finite(content["points"][name]) for name in fitted.bins},
            base=float(_finite(content["base"])),
            options=content["options"],
            dropped=content["dropped"],
            columns=tuple(content["columns"]),
            training=_finite(content["training"]),
            classes=labels_from_json(content["classes"]),
        )
        _require_consistent(card)
        return card


def _require_consistent(card: Card) -> None:
    fitted = card.fitted
    declared = card_options(card.is_numeric)
    for name in declared.keys() - OPTIONS.keys():
        declared[name].checked(name, card.options[name])
    for name, points in card.points.items():
        if points.shape != (len(fitted.counts(name)),) or not fitted.bins[name].missing_bin:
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
    if not card.is_numeric:
        most = min(most, _MOST_POINTS)
    if np.abs(np.hstack([card.base, *card.points.values()])).max() > most:
        raise ValueError("its base or its points are far too large")


def _finite(stored: ArrayLike) -> Floats:
    numbers = np.array(stored, dtype=np.float64)
    if not np.isfinite(numbers).all():
        raise ValueError("a number is missing or infinite")
    return numbers


# A long sum goes in brackets of so many terms, because databases limit how deep one may nest.
_TERMS = 25


def select_scores(card: Card, table: str, dialect: str, keep: Sequence[str] = ()) -> str:
    sql = Dialect(dialect, table)
    terms = list[str]()
    require_unused(keep, ["prediction"] if card.is_numeric else ["points", "probability"])
    for name, binning in card.fitted.bins.items():
        tests = bin_tests(sql, binning, card.fitted.header)
        terms.append(by_bin(tests, [*map(sql.number, card.points[name]), "0", "NULL"]))
    # Amounts stay in one sum, in Python's order, so that the last digit agrees too.
    if len(terms) > _TERMS and not card.is_numeric:
        terms = [f"({' + '.join(terms[at : at + _TERMS])})" for at in range(0, len(terms), _TERMS)]
    base = sql.number(card.base)
    if card.is_numeric:  # Large amounts are whole, and as integers their sum would overflow.
        base = sql.as_number(base)
    total = " + ".join([base, *terms])
    kept = list(dict.fromkeys(keep))
    columns = [(name, sql.column(name)) for name in kept]
    if card.is_numeric:
        return sql.select([*columns, ("prediction", total)])
    (even, slope) = card.log_odds_line
    points = sql.column("points")
    above_even = f"{sql.as_number(points)} - ({sql.number(even)})"
    chance = f"1 / (1 + EXP(({above_even}) * {sql.number(slope)}))"
    inner = sql.select([*columns, ("points", total)])
    return sql.select([*columns, ("points", points), ("probability", chance)], inner)
