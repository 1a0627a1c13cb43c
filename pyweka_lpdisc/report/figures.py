"""Whole figures, saved to a file."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError, notify, require_extra
from pyweka_lpdisc.formats.outputs import replacing, write_text
from pyweka_lpdisc.report import charts
from pyweka_lpdisc.report.axes import label
from pyweka_lpdisc.report.bin_picture import draw_bins

_IMAGES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_DOT = (".dot", ".gv")
_MOST_PANELS = 24
_MOST_PIXELS_ACROSS = 12_000


def check_picture(path: Path | None, may_be_dot: bool = False) -> None:
    """Refuse, before any work is done, a picture that could not be made."""
    if path is None or (may_be_dot and path.suffix.lower() in _DOT):
        return
    if path.suffix.lower() not in _IMAGES:
        raise InputError(f"the picture {path} must end in one of {', '.join(_IMAGES)}")
    require_extra("matplotlib", "plot", "a picture")


def save_cuts(path: Path, data: Dataset, fitted: Discretization) -> None:
    with _panels(path, list(fitted.cuts)) as panels:
        for name, ax in panels:
            if fitted.target.is_numeric or fitted.bins[name].attribute.unit:
                draw_bins(fitted, name, ax)
                continue
            special = [value for value, _ in fitted.bins[name].special.pairs]
            values = data.frame[name].mask(data.frame[name].isin(special))
            charts.plot_cuts(
                values, data.y, fitted.bins[name].cuts, sample_weight=data.weights, ax=ax
            )


def save_bins(
    path: Path, fitted: Discretization, names: list[str], later: Discretization | None = None
) -> None:
    """With `later` counts, each attribute has training on the left and those on the right."""
    sides = {", training": fitted, ", later": later} if later else {"": fitted}
    with _panels(path, list(product(names, sides))) as panels:
        for (name, side), ax in panels:
            draw_bins(sides[side], name, ax, side)


def save_scores(path: Path, sizes: pd.DataFrame, measure: str) -> None:
    with _figure(path, (8, 4.5)) as figure:
        charts.plot_scores(sizes, measure, ax=figure.subplots())


def save_tradeoff(path: Path, results: pd.DataFrame) -> None:
    """A panel for each data set."""
    several = results.index.nlevels > 1
    parts: dict[Any, pd.DataFrame] = {"": results}
    if several:
        parts = dict(list(results.dropna(subset="accuracy").groupby(level=0, sort=False)))
    with _panels(path, list(parts)) as panels:
        for name, ax in panels:
            rows = parts[name].droplevel(0) if several else results
            charts.plot_tradeoff(rows, ax=ax).set_title(label(name, 50, 2))


def save_ranks(path: Path, result: Any) -> None:
    from pyweka_lpdisc.report.rank_picture import plot_ranks  # it needs scikit-learn

    with _figure(path, (8, 2 + 0.25 * len(result.ranks))) as figure:
        plot_ranks(result, ax=figure.subplots())


def save_tree(path: Path, tree: Any) -> None:
    from pyweka_lpdisc.report.tree_picture import TreePicture  # it needs scikit-learn

    if path.suffix.lower() in _DOT:
        write_text(path, [tree.to_dot()])
        return
    picture = TreePicture(tree)
    with _figure(path, picture.size) as figure:
        figure.set_layout_engine("none")
        picture.draw(figure.add_axes((0, 0, 1, 1)))


@contextmanager
def _panels(path: Path, names: list[Any]) -> Iterator[list[tuple[Any, Any]]]:
    if len(names) > _MOST_PANELS:
        notify(f"{path} shows the first {_MOST_PANELS} of {len(names)}")
    names = names[:_MOST_PANELS]
    columns = 1 if len(names) < 2 else 2
    rows = max(1, math.ceil(len(names) / columns))
    with _figure(path, (7.5 * columns, 4 * rows)) as figure:
        yield [(name, figure.add_subplot(rows, columns, at + 1)) for at, name in enumerate(names)]


@contextmanager
def _figure(path: Path, inches: tuple[float, float]) -> Iterator[Any]:
    yield (figure := new_figure(inches))
    save_figure(path, figure)


def new_figure(inches: tuple[float, float]) -> Any:
    require_extra("matplotlib", "plot", "a picture")
    from matplotlib.figure import Figure

    return Figure(inches, layout="constrained")


def save_figure(path: Path, figure: Any) -> None:
    with replacing(path) as stream:
        dpi = min(120, _MOST_PIXELS_ACROSS / max(figure.get_size_inches()))
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=dpi)
