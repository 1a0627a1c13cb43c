"""What a reviewer should look at twice: leaks, points against their rates, and later shifts."""

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.evidence.report_parts import UNSTABLE, about_shift
from pyweka_lpdisc.scorecard.card import Card

_TELLING_ROWS = 20
# An attribute that errs on no more than this share of the rarer class looks like a leak.
_LEAK_ERRORS = 0.02


def against_their_rates(card: Card) -> list[str]:
    """Return the attributes whose ordinary bins' points on the whole run against their rates."""
    against = []
    for name, binning in card.fitted.bins.items():
        (bins,) = np.nonzero(card.rows_by_bin(name)[: binning.n_ordinary])
        points = card.scale.additive(card.points[name][bins])
        rates = card.fitted.target.means(card.fitted.counts(name)[bins])
        if len(set(points)) < 2 or len(set(rates)) < 2:
            continue
        covariance = np.cov(points, rates, aweights=card.rows_by_bin(name)[bins], bias=True)[0, 1]
        if card.scale.direction * covariance < 0:
            against.append(name)
    return against


def about_contrary(card: Card, name: str) -> str:
    rates = "means" if card.is_numeric else "event rates"
    if name in (card.options["fixed_points"] or {}):
        cause = "They were set by hand"
    else:
        cause = "It corrects for other attributes"
    return (
        f"The {card.scale.plural} of {name} run against its own {rates}. {cause}; check that this "
        "makes sense."
    )


def leaks(card: Card) -> list[str]:
    """Return the attributes that alone all but give away the class."""
    if card.is_numeric:
        return []
    classes = list(card.fitted.classes)
    return [name for name in card.points if _gives_away(card.fitted.counts(name)[:, classes])]


def _gives_away(counts: Floats) -> bool:
    """Return whether bins with these non-events and events all but give away the class."""
    counts = counts[counts.any(axis=1)]
    others, events = counts.T
    if counts.sum(axis=0).min() < _TELLING_ROWS:
        return False
    is_flag = len(counts) == 2 and ((others == 0) & (events >= _TELLING_ROWS)).any()
    return bool(is_flag or counts.min(axis=1).sum() <= _LEAK_ERRORS * counts.sum(axis=0).min())


def about_leak(name: str) -> str:
    return (
        f"{name!r} predicts the event all but perfectly, and so looks like a leak. It is kept; "
        "leave it out if it is not known until the outcome is."
    )


def about_shifts(stability: pd.DataFrame) -> list[str]:
    """Return sentences on what has shifted.

    The first row is the score's, and the others are the attributes'.
    """
    names = ["The score", *stability.index[1:]]
    return [
        about_shift(name, psi)
        for name, psi in zip(names, stability["psi"], strict=True)
        if psi > UNSTABLE
    ]
