"""What all pictures share. Matplotlib is optional, so it is imported only when one is drawn."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pyweka_lpdisc.errors import InputError, notify, require_extra
from pyweka_lpdisc.files.safe_writing import replacing
from pyweka_lpdisc.text import visible

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.container import Container
    from matplotlib.figure import Figure


Name = TypeVar("Name")

_IMAGES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
DOT_SUFFIXES = (".dot", ".gv")
_MOST_PANELS = 24
_MOST_PIXELS_ACROSS = 12_000


def given_or_new(ax: "Axes | None", size: tuple[float, float] = (8, 4.5)) -> "Axes":
    if ax is not None:
        return ax
    require_extra("matplotlib", "plot", "a picture")
    pyplot = import_module("matplotlib.pyplot")
    created: Axes = pyplot.subplots(figsize=size, layout="constrained")[1]
    return created


def label(name: object, width: int = 32, lines: int = 3) -> str:
    """Return a user's name for a picture: wrapped, shortened, and never read as a formula."""
    text = visible(str(name))
    half = width * lines // 2 - 4
    if len(text) > 2 * half + 1:
        text = f"{text[:half]}…{text[-half:]}"
    return textwrap.fill(text, width).replace("$", r"\$")


def style(number: int) -> dict[str, Any]:
    """Return the style of a line: one of ten colours, and a new pattern for each ten."""
    return {"color": f"C{number % 10}", "linestyle": ("-", "--", ":", "-.")[number // 10 % 4]}


def legend(
    ax: "Axes",
    handles: Sequence["Artist | Container"],
    names: Sequence[object],
    most: int = 16,
    beyond: float = 1.01,
) -> None:
    # The space keeps Matplotlib from hiding a name that starts with an underscore.
    texts = [f" {label(name, 30, 2 if len(names) <= 10 else 1)}" for name in names[:most]]
    title = f"first {most} of {len(names)}" if len(names) > most else None
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (beyond, 1), "frameon": False}
    ax.legend(handles[:most], texts, title=title, fontsize="small", **place)


def check_picture(path: Path | None, may_be_dot: bool = False) -> None:
    """Refuse, before any work is done, a picture that could not be made."""
    if path is None or (may_be_dot and path.suffix.lower() in DOT_SUFFIXES):
        return
    if path.suffix.lower() not in _IMAGES:
        raise InputError(f"the picture {path} must end in one of {', '.join(_IMAGES)}")
    require_extra("matplotlib", "plot", "a picture")


@contextmanager
def panels_in(path: Path, names: Sequence[Name]) -> Iterator[list[tuple[Name, "Axes"]]]:
    if len(names) > _MOST_PANELS:
        notify(f"{path} shows the first {_MOST_PANELS} of {len(names)}")
    names = names[:_MOST_PANELS]
    columns = 1 if len(names) < 2 else 2
    rows = max(1, math.ceil(len(names) / columns))
    with figure_in(path, (7.5 * columns, 4 * rows)) as figure:
        yield [(name, figure.add_subplot(rows, columns, at + 1)) for at, name in enumerate(names)]


@contextmanager
def figure_in(path: Path, inches: tuple[float, float]) -> Iterator["Figure"]:
    yield (figure := new_figure(inches))
    save_figure(path, figure)


def new_figure(inches: tuple[float, float]) -> "Figure":
    require_extra("matplotlib", "plot", "a picture")
    from matplotlib.figure import Figure

    return Figure(inches, layout="constrained")


def save_figure(path: Path, figure: "Figure") -> None:
    with replacing(path) as stream:
        dpi = min(120, _MOST_PIXELS_ACROSS / max(figure.get_size_inches()))
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=dpi)
