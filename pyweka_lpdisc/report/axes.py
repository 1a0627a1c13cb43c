"""What all pictures share. Matplotlib is optional, so it is imported only when one is drawn."""

import textwrap
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyweka_lpdisc.errors import require_extra
from pyweka_lpdisc.report.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def given_or_new(ax: "Axes | None", size: tuple[float, float] = (8, 4.5)) -> "Axes":
    if ax is not None:
        return ax
    require_extra("matplotlib", "plot", "a picture")
    pyplot = import_module("matplotlib.pyplot")
    created: Axes = pyplot.subplots(figsize=size, layout="constrained")[1]
    return created


def label(name: object, width: int = 32, lines: int = 3) -> str:
    """A user's name, wrapped, shortened in the middle if need be, and never read as a formula."""
    text = visible(str(name))
    half = width * lines // 2 - 4
    if len(text) > 2 * half + 1:
        text = f"{text[:half]}…{text[-half:]}"
    return textwrap.fill(text, width).replace("$", r"\$")


def style(number: int) -> dict[str, Any]:
    """Ten colours, and a new line style for each ten."""
    return {"color": f"C{number % 10}", "linestyle": ("-", "--", ":", "-.")[number // 10 % 4]}


def legend(
    ax: "Axes", handles: list[Any], names: list[Any], most: int = 16, beyond: float = 1.01
) -> None:
    # The space keeps Matplotlib from hiding a name that starts with an underscore.
    texts = [f" {label(name, 30, 2 if len(names) <= 10 else 1)}" for name in names[:most]]
    title = f"first {most} of {len(names)}" if len(names) > most else None
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (beyond, 1), "frameon": False}
    ax.legend(handles[:most], texts, title=title, fontsize="small", **place)
