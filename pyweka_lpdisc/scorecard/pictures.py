"""The pictures of a card's report. They are narrow enough to be read on A4."""

from typing import TYPE_CHECKING

import numpy as np

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.display.figures import label, new_figure
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.groups import ScoreGroups
from pyweka_lpdisc.scorecard.performance import roc_curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INCHES_ACROSS = 9.5
_COLOURS = {"training": "C0", "later": "C1"}
_LINES = {"training": "-", "later": "--"}


def performance_picture(card: Card, samples: dict[str, ScoreGroups]) -> "Figure":
    figure = new_figure((_INCHES_ACROSS, 3.2))
    *roc, calibration, spread = figure.subplots(1, 2 if card.is_numeric else 3)
    if card.is_numeric:
        scores = card.training.scores
    else:
        scores = np.concatenate([groups.scores for groups in samples.values()])
    edges = np.histogram_bin_edges(scores, 20)
    for name, groups in samples.items():
        look = {"color": _COLOURS[name], "linestyle": _LINES[name], "label": name}
        _draw_calibration(calibration, card, groups, look)
        rows, _ = np.histogram(groups.scores.clip(edges[0], edges[-1]), edges, weights=groups.rows)
        spread.stairs(rows / rows.sum(), edges, linewidth=1.5, **look)
        for ax in roc:
            ax.plot(*roc_curve(groups), **look)
            ax.plot([0, 1], [0, 1], color="0.8", zorder=0)
            ax.set(title="ROC", xlabel="Share of non-events", ylabel="Share of events")
    spread.set(title="Score distribution", xlabel="Score", ylabel="Share of rows")
    spread.legend(frameon=False)
    return figure


def _draw_calibration(ax: "Axes", card: Card, groups: ScoreGroups, look: dict[str, str]) -> None:
    edges = card.training.band_edges
    weights = groups.by_band(groups.weights, edges)
    is_filled = weights > 0
    predicted = groups.by_band(groups.predicted, edges)[is_filled] / weights[is_filled]
    actual = groups.by_band(groups.actual, edges)[is_filled] / weights[is_filled]
    ax.plot(predicted, actual, marker="o")[0].update(look)
    ax.axline((predicted[0], predicted[0]), slope=1, color="0.8", zorder=0)
    ax.set(title="Calibration, by score band", xlabel="Predicted", ylabel="Observed")


def attribute_picture(card: Card, name: str, later: Discretization | None) -> "Figure":
    """A line for each bin: its points, its rate and its share of the rows."""
    labels = card.fitted.bins[name].labels
    figure = new_figure((_INCHES_ACROSS, 0.7 + 0.24 * len(labels)))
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
            colour = _COLOURS[sample]
            rows = fitted.target.weight(counts)
            shares.barh(places + shift, rows / (rows.sum() or 1), 0.4, color=colour, label=sample)
            if fitted.target.is_numeric or fitted.classes:
                rates.plot(fitted.target.means(counts), places, "o", color=colour, alpha=0.8)
    rates.set_xlabel("Mean" if card.is_numeric else "Event rate")
    rates.grid(axis="y", color="0.9")
    shares.set_xlabel("Share of rows")
    shares.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
