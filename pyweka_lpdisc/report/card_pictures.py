"""The pictures of a scorecard's report."""

from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.report.axes import label
from pyweka_lpdisc.report.figures import new_figure
from pyweka_lpdisc.scorecard import evaluation
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.evaluation import ACTUAL, PREDICTED, SCORE, WEIGHT

_LOOKS = {"training": {"color": "C0"}, "later": {"color": "C1", "linestyle": "--"}}


def performance_picture(card: Card, samples: dict[str, Floats]) -> Any:
    figure = new_figure((12, 3.8))
    *roc, calibration, spread = figure.subplots(1, 2 if card.is_numeric else 3)
    scores = np.concatenate([groups[:, SCORE] for groups in samples.values()])
    edges = np.histogram_bin_edges(card.training[:, SCORE] if card.is_numeric else scores, 20)
    for name, groups in samples.items():
        bands, look = evaluation.bands(card, groups), _LOOKS[name] | {"label": name}
        bands = bands[bands[:, WEIGHT] > 0]
        predicted, actual = (bands[:, each] / bands[:, WEIGHT] for each in (PREDICTED, ACTUAL))
        calibration.plot(predicted, actual, marker="o", **look)
        calibration.axline((predicted[0],) * 2, slope=1, color="0.8", zorder=0)
        inside = groups[:, SCORE].clip(edges[0], edges[-1])
        rows, _ = np.histogram(inside, edges, weights=groups[:, WEIGHT])
        spread.stairs(rows / rows.sum(), edges, linewidth=1.5, **look)
        for ax in roc:
            ax.plot(*evaluation.roc(groups), **look)
            ax.plot([0, 1], [0, 1], color="0.8", zorder=0)
            ax.set(title="ROC", xlabel="Share of non-events", ylabel="Share of events")
    calibration.set(title="Calibration, by score band", xlabel="Predicted", ylabel="Observed")
    spread.set(title="Score distribution", xlabel="Score", ylabel="Share of rows")
    spread.legend(frameon=False)
    return figure


def attribute_picture(card: Card, name: str, later: Discretization | None) -> Any:
    """A line for each bin: its points, its rate and its share of the rows."""
    labels = card.fitted.bins[name].labels
    figure, places = new_figure((12, 0.9 + 0.3 * len(labels))), np.arange(len(labels))
    points, rates, shares = figure.subplots(1, 3, sharey=True)
    points.barh(places, card.points[name], color=np.where(card.points[name] < 0, "C3", "C2"))
    points.axvline(0, color="0.3", linewidth=0.8)
    points.set_yticks(places, [label(each, 44, 1) for each in labels])
    points.set(xlabel="Amount" if card.is_numeric else "Points", ylim=(len(labels) - 0.4, -0.6))
    for sample, fitted, shift in (("training", card.fitted, -0.2), ("later", later, 0.2)):
        if fitted:
            counts, colour = fitted.counts(name), _LOOKS[sample]["color"]
            rows = fitted.target.weight(counts)
            shares.barh(places + shift, rows / (rows.sum() or 1), 0.4, color=colour, label=sample)
            if fitted.target.is_numeric or fitted.classes:
                rates.plot(fitted.target.means(counts), places, "o", color=colour, alpha=0.8)
    rates.set_xlabel("Mean" if card.is_numeric else "Event rate")
    rates.grid(axis="y", color="0.9")
    shares.set_xlabel("Share of rows")
    shares.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
