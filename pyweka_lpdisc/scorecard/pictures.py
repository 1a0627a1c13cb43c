"""The pictures of a card's report. They are narrow enough to be read on A4."""

from typing import TYPE_CHECKING

import numpy as np

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.display.figures import label, new_figure
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.evidence.report_parts import (
    COLOURS,
    INCHES_ACROSS,
    draw_calibration,
    draw_roc,
    look_of,
)
from pyweka_lpdisc.scorecard.card import Card

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def performance_picture(card: Card, samples: dict[str, ScoreGroups]) -> "Figure":
    figure = new_figure((INCHES_ACROSS, 3.2))
    *roc, calibration, spread = figure.subplots(1, 2 if card.is_numeric else 3)
    if card.is_numeric:
        scores = card.training.scores
    else:
        scores = np.concatenate([groups.scores for groups in samples.values()])
    edges = np.histogram_bin_edges(scores, 20)
    for name, groups in samples.items():
        rows, _ = np.histogram(groups.scores.clip(edges[0], edges[-1]), edges, weights=groups.rows)
        spread.stairs(rows / rows.sum(), edges, linewidth=1.5, **look_of(name))
    draw_calibration(calibration, samples, card.training.band_edges)
    for ax in roc:
        draw_roc(ax, samples)
    spread.set(title="Score distribution", xlabel="Score", ylabel="Share of rows")
    spread.legend(frameon=False)
    return figure


def attribute_picture(card: Card, name: str, later: Discretization | None) -> "Figure":
    """Draw a line for each bin: its points, its rate and its share of the rows."""
    labels = card.fitted.bins[name].labels
    figure = new_figure((INCHES_ACROSS, 0.7 + 0.24 * len(labels)))
    places = np.arange(len(labels))
    points, rates, shares = figure.subplots(1, 3, sharey=True)
    neutral = card.scale.neutral
    lengths = card.points[name] - neutral
    # In a tariff, as on a card of points, red is the riskier side.
    is_red = lengths > 0 if card.is_tariff else lengths < 0
    points.barh(places, lengths, left=neutral, color=np.where(is_red, "C3", "C2"))
    points.axvline(neutral, color="0.3", linewidth=0.8)
    points.set_yticks(places, [label(text, 30, 1) for text in labels])
    points.set(xlabel=card.scale.unit.capitalize(), ylim=(len(labels) - 0.4, -0.6))
    for sample, fitted, shift in (("training", card.fitted, -0.2), ("later", later, 0.2)):
        if fitted:
            counts = fitted.counts(name)
            colour = COLOURS[sample]
            rows = fitted.target.weight(counts)
            shares.barh(places + shift, rows / (rows.sum() or 1), 0.4, color=colour, label=sample)
            if fitted.target.is_numeric or fitted.classes:
                rates.plot(fitted.target.means(counts), places, "o", color=colour, alpha=0.8)
    rates.set_xlabel("Mean" if card.is_numeric else "Event rate")
    rates.grid(axis="y", color="0.9")
    shares.set_xlabel("Share of rows")
    shares.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
