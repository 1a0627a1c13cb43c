"""What the reports of a card and of a tree both say and draw. They can be read on A4."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyweka_lpdisc import __version__
from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.display.pages import Page
from pyweka_lpdisc.evidence.figures import roc_curve
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import check_outputs, write_text
from pyweka_lpdisc.table.header import Header

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DPI = 150
INCHES_ACROSS = 9.5
COLOURS = {"training": "C0", "later": "C1"}
UNSTABLE = 0.25
ABOUT_STABILITY = (
    f"An index under 0.1 is usually read as stable, and one over {UNSTABLE} as a shift."
)
NO_LATER_ROWS = "None were given, so nothing here is measured on rows that are new."

_LINES = {"training": "-", "later": "--"}
# Weka's name for a table that has none.
_NO_NAME = "data"


@contextmanager
def report_page(path: FilePath, title: str) -> Iterator[Page]:
    """Yield a page to fill, and then write it."""
    check_outputs([path], [])
    page = Page(title)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The tables have the names in full.
        yield page
    write_text(path, [str(page)])


def add_data(page: Page, header: Header, facts: Mapping[str, str]) -> None:
    name = {} if header.relation == _NO_NAME else {"Data": header.relation}
    page.heading("The data")
    page.facts({**name, **facts, "Report by": f"pyweka-lpdisc {__version__}"})


def count_text(count: float) -> str:
    return f"{round(count, 2):,.15g}"


def events_text(events: float, weight: float) -> str:
    if np.isnan(events):
        return "no outcomes yet"
    return f"{count_text(events)} events ({events / weight:.2%})"


def about_shift(what: str, index: float) -> str:
    return (
        f"{what} has shifted in the later rows: its stability index is {index:.2f}, which is "
        f"above {UNSTABLE}."
    )


def add_figures(page: Page, table: pd.DataFrame, model: str) -> None:
    page.heading("Performance")
    page.table(table)
    page.text(f"The training figures are optimistic, since those rows made the {model}.")
    if "auc_low" in table:
        page.text("auc_low and auc_high are the ends of a 95% interval for the AUC.")


def look_of(sample: str) -> dict[str, str]:
    return {"color": COLOURS[sample], "linestyle": _LINES[sample], "label": sample}


def draw_roc(ax: "Axes", samples: Mapping[str, ScoreGroups]) -> None:
    for name, groups in samples.items():
        ax.plot(*roc_curve(groups))[0].update(look_of(name))
    ax.plot([0, 1], [0, 1], color="0.8", zorder=0)
    ax.set(title="ROC", xlabel="Share of non-events", ylabel="Share of events")


def draw_calibration(ax: "Axes", samples: Mapping[str, ScoreGroups], edges: Floats) -> None:
    """Draw a point for each band of scores."""
    for name, groups in samples.items():
        weights = groups.by_band(groups.weights, edges)
        is_filled = weights > 0
        predicted = groups.by_band(groups.predicted, edges)[is_filled] / weights[is_filled]
        actual = groups.by_band(groups.actual, edges)[is_filled] / weights[is_filled]
        ax.plot(predicted, actual, marker="o")[0].update(look_of(name))
    ax.axline((predicted[0], predicted[0]), slope=1, color="0.8", zorder=0)
    ax.set(title="Calibration, by score band", xlabel="Predicted", ylabel="Observed")
