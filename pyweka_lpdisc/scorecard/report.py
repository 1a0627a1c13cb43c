"""A scorecard as one page that a reviewer can sign off."""

import warnings
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyweka_lpdisc import __version__
from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.monitoring import LaterCounts
from pyweka_lpdisc.display.figures import label, new_figure
from pyweka_lpdisc.display.pages import Page
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import check_outputs, write_text
from pyweka_lpdisc.scorecard.card import (
    ACTUAL,
    PREDICTED,
    SCORE,
    WEIGHT,
    Card,
    about_leak,
    band_edges,
    band_sums,
    evaluate,
    later_groups,
    roc_curve,
)
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.labels import OTHER

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_UNSTABLE = 0.25

_LOOKS = {"training": {"color": "C0"}, "later": {"color": "C1", "linestyle": "--"}}


def write_report(path: FilePath, card: Card, later: Dataset | None) -> None:
    check_outputs([path], [])
    page = Page(f"Scorecard for {card.fitted.header.class_name}")
    samples = _samples(card, later)
    counts = LaterCounts(card.fitted).add(later) if later else None
    stability = counts.stability() if counts else None
    page.text(how_to_read(card))
    for name in card.leaks():
        page.text(about_leak(name), is_flag=True)
    for name in card.contrary():
        page.text(_about_contrary(card, name), is_flag=True)
    for moved in () if stability is None else stability.index[stability["psi"] > _UNSTABLE]:
        page.text(f"{moved} has shifted: its stability index is above {_UNSTABLE}.", is_flag=True)
    page.heading("The card")
    page.table(card.table())
    if card.dropped:
        page.heading("Attributes that were dropped", 3)
        page.table(pd.DataFrame(card.dropped.items(), columns=["attribute", "because"]))
    page.heading("Performance")
    page.table(card_figures(card, later))
    page.text("The training figures are optimistic, since those rows made the card.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The tables have the names in full.
        page.picture(performance_picture(card, samples), "ROC, calibration and score distribution")
        for name, groups in samples.items():
            page.heading(f"Score bands, {name} rows")
            page.table(_band_table(card, groups))
        if not card.is_numeric:
            page.text("The last two columns hold if this band and all higher ones are accepted.")
        if stability is not None:
            page.heading("Stability")
            page.text("An index under 0.1 is usually read as stable, and one over 0.25 as a shift.")
            page.table(stability)
        page.heading("Attributes")
        counted = counts.counted("error") if counts else None
        contrary = card.contrary()
        for name in card.points:
            page.heading(name, 3)
            if name in contrary:
                page.text(_about_contrary(card, name), is_flag=True)
            page.picture(attribute_picture(card, name, counted), f"The bins of {name}")
    page.heading("How it was made")
    options = [(name, str(value)) for name, value in card.options.items() if value is not None]
    page.table(
        pd.DataFrame([*options, ("pyweka-lpdisc", __version__)], columns=["option", "value"])
    )
    write_text(path, [str(page)])


def how_to_read(card: Card) -> str:
    adding = "Add the base and one row of each attribute; a label that is not listed adds nothing."
    if any(attribute.has_other for attribute in card.fitted.header.features):
        adding = f"{adding[:-1]}, or gets the points of {OTHER} where an attribute has that."
    if card.is_numeric:
        return f"The target is {card.fitted.header.class_name!r}. {adding}"
    base, odds, pdo = (card.options[name] for name in ("base_points", "base_odds", "pdo"))
    return (
        f"The class is {card.fitted.header.class_name!r}, and the event is {card.fitted.event!r}. "
        f"{adding} A total of {base:g} means odds of {odds:g} to 1 against the event, and {pdo:g} "
        "more double them."
    )


def card_figures(card: Card, later: Dataset | None) -> pd.DataFrame:
    rows = {name: evaluate(card, groups) for name, groups in _samples(card, later).items()}
    return pd.DataFrame(rows).T.rename_axis("rows")


def _samples(card: Card, later: Dataset | None) -> dict[str, Floats]:
    if later is None:
        return {"training": card.training}
    return {"training": card.training, "later": later_groups(card, later)}


def _about_contrary(card: Card, name: str) -> str:
    if card.is_numeric:
        points = "amounts"
        rates = "means"
    else:
        points = "points"
        rates = "event rates"
    return (
        f"The {points} of {name} run against its own {rates}. It corrects for other attributes; "
        "check that this makes sense."
    )


def _band_table(card: Card, groups: Floats) -> pd.DataFrame:
    sums = band_sums(card, groups)
    edges = [f"{edge:.6g}" for edge in band_edges(card)]
    lowest = [f"over {edge}" for edge in edges]
    labels = [
        ", ".join(filter(None, pair)) or "all"
        for pair in zip(["", *lowest], [*(f"up to {e}" for e in edges), ""], strict=True)
    ]
    rows = np.where(sums[:, WEIGHT] > 0, sums[:, WEIGHT], np.nan)
    above = sums[::-1].cumsum(axis=0)[::-1]
    table: dict[str, Values | list[str]] = {
        "score": labels,
        "count": [f"{round(weight, 2):,.15g}" for weight in sums[:, WEIGHT]],
        "share": sums[:, WEIGHT] / sums[:, WEIGHT].sum(),
        "predicted": sums[:, PREDICTED] / rows,
        "mean" if card.is_numeric else "event rate": sums[:, ACTUAL] / rows,
    }
    if not card.is_numeric:
        table["share accepted"] = above[:, WEIGHT] / above[0, WEIGHT]
        accepted = np.where(above[:, WEIGHT] > 0, above[:, WEIGHT], np.nan)
        table["their event rate"] = above[:, ACTUAL] / accepted
    return pd.DataFrame(table)


def performance_picture(card: Card, samples: dict[str, Floats]) -> "Figure":
    figure = new_figure((12, 3.8))
    *roc, calibration, spread = figure.subplots(1, 2 if card.is_numeric else 3)
    scores = np.concatenate([groups[:, SCORE] for groups in samples.values()])
    edges = np.histogram_bin_edges(card.training[:, SCORE] if card.is_numeric else scores, 20)
    for name, groups in samples.items():
        bands = band_sums(card, groups)
        look = _LOOKS[name] | {"label": name}
        bands = bands[bands[:, WEIGHT] > 0]
        predicted, actual = (bands[:, column] / bands[:, WEIGHT] for column in (PREDICTED, ACTUAL))
        calibration.plot(predicted, actual, marker="o", **look)
        calibration.axline((predicted[0],) * 2, slope=1, color="0.8", zorder=0)
        inside = groups[:, SCORE].clip(edges[0], edges[-1])
        rows, _ = np.histogram(inside, edges, weights=groups[:, WEIGHT])
        spread.stairs(rows / rows.sum(), edges, linewidth=1.5, **look)
        for ax in roc:
            ax.plot(*roc_curve(groups), **look)
            ax.plot([0, 1], [0, 1], color="0.8", zorder=0)
            ax.set(title="ROC", xlabel="Share of non-events", ylabel="Share of events")
    calibration.set(title="Calibration, by score band", xlabel="Predicted", ylabel="Observed")
    spread.set(title="Score distribution", xlabel="Score", ylabel="Share of rows")
    spread.legend(frameon=False)
    return figure


def attribute_picture(card: Card, name: str, later: Discretization | None) -> "Figure":
    """A line for each bin: its points, its rate and its share of the rows."""
    labels = card.fitted.bins[name].labels
    figure = new_figure((12, 0.9 + 0.3 * len(labels)))
    places = np.arange(len(labels))
    points, rates, shares = figure.subplots(1, 3, sharey=True)
    points.barh(places, card.points[name], color=np.where(card.points[name] < 0, "C3", "C2"))
    points.axvline(0, color="0.3", linewidth=0.8)
    points.set_yticks(places, [label(text, 44, 1) for text in labels])
    points.set(xlabel="Amount" if card.is_numeric else "Points", ylim=(len(labels) - 0.4, -0.6))
    for sample, fitted, shift in (("training", card.fitted, -0.2), ("later", later, 0.2)):
        if fitted:
            counts = fitted.counts(name)
            colour = _LOOKS[sample]["color"]
            rows = fitted.target.weight(counts)
            shares.barh(places + shift, rows / (rows.sum() or 1), 0.4, color=colour, label=sample)
            if fitted.target.is_numeric or fitted.classes:
                rates.plot(fitted.target.means(counts), places, "o", color=colour, alpha=0.8)
    rates.set_xlabel("Mean" if card.is_numeric else "Event rate")
    rates.grid(axis="y", color="0.9")
    shares.set_xlabel("Share of rows")
    shares.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
