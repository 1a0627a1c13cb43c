"""A tree drawn from left to right, a leaf to a line, so that long names have room."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.checks import require_count
from pyweka_lpdisc.display.figures import DOT_SUFFIXES, label, new_figure, save_figure
from pyweka_lpdisc.errors import InputError, require_extra
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.printing import risk_colour, risk_colours, shown_probability
from pyweka_lpdisc.trees.structure import Branch, Node, Route, Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_MOST_LEAVES = 200
_WIDTH = 24
_FONT_SIZE = 8
_COLOURS = [f"C{number}" for number in (0, 1, 2, 3, 4, 5, 6, 8, 9)]
_OTHER_COLOUR = "0.7"

# These are in inches.
_LINE = 0.135
_PAD = 0.05
_BAR = 0.08
_NARROWEST_BOX = 0.7


@dataclass(eq=False)
class _Box:
    node: Node
    depth: int
    """In the picture."""
    rule: str
    """What leads to it."""
    text: str
    children: list["_Box"] = field(default_factory=list)
    middle: float = 0.0

    @property
    def width(self) -> float:
        return max(_NARROWEST_BOX, _inches(self.text) + 2 * _PAD)

    @property
    def height(self) -> float:
        return _n_lines(self.text) * _LINE + 2 * _PAD + _BAR


class TreePicture:
    """Lays the tree out in inches."""

    def __init__(
        self, tree: Tree, max_depth: int | None, node_ids: bool = False, top: Node | None = None
    ) -> None:
        """Lay the tree out. With `top`, it draws only the subtree of that node."""
        require_extra("matplotlib", "plot", "a picture")
        if max_depth is not None:
            require_count("max_depth", max_depth, 0)
        self._boxes = _boxes_of(tree, top or tree.root, max_depth, node_ids)
        self._colours, self._legend = _class_colours(tree)
        self._bar_colours = list(self._legend)
        self._fills = risk_colours(tree)
        if tree.event is not None:
            event = label(tree.labels[tree.event], _WIDTH, 1)
            self._legend[risk_colour(1)] = f"highest p({event})"

        # Each level is a column of rules and then a column of boxes.
        self._columns: list[tuple[float, float]] = []
        width = 0.0
        for depth in range(max(box.depth for box in self._boxes) + 1):
            level = [box for box in self._boxes if box.depth == depth]
            left = width + max(_inches(box.rule) for box in level) + (0.3 if depth else 0.1)
            self._columns.append((width, left))
            width = left + max(box.width for box in level) + 0.12

        self._legend_width = max(map(_inches, self._legend.values())) + 0.5
        width = max(width, self._legend_width)
        self._legend_columns = int(width // self._legend_width)
        height = (-(-len(self._legend) // self._legend_columns)) * 1.5 * _LINE + 0.2
        self.size = (width + 0.1, self._stack(height) + 0.1)

    def _stack(self, top: float) -> float:
        """Give each box its height on the page, and return the bottom of the last."""
        # A lone leaf shares its line with the boxes above it, which may be taller.
        tallest = max((box.height for box in self._boxes if box.children), default=0)
        for box in self._boxes:
            if not box.children:
                room = max(box.height, tallest, _n_lines(box.rule) * _LINE) + 0.08
                box.middle = top + room / 2
                top += room
        for box in reversed(self._boxes):
            if box.children:
                box.middle = (box.children[0].middle + box.children[-1].middle) / 2
        return top

    @property
    def cut_off(self) -> list[Node]:
        """The nodes whose subtrees are not drawn."""
        return [box.node for box in self._boxes if box.node.branches and not box.children]

    def figure(self) -> "Figure":
        """Return a figure of the picture's own size."""
        figure = new_figure(self.size)
        figure.set_layout_engine("none")
        self.draw(figure.add_axes((0, 0, 1, 1)))
        return figure

    def draw(self, ax: "Axes") -> "Axes":
        room = ax.get_window_extent()
        scale = min(room.width / self.size[0], room.height / self.size[1]) / ax.figure.dpi
        font_size = _FONT_SIZE * min(1, scale)
        for box in self._boxes:
            for child in box.children:
                self._draw_branch(ax, box, child, font_size)
            self._draw_box(ax, box, font_size)
        self._draw_legend(ax, font_size)
        ax.set(xlim=(0, self.size[0]), ylim=(self.size[1], 0))
        ax.set_axis_off()
        return ax

    def _draw_branch(self, ax: "Axes", parent: _Box, child: _Box, font_size: float) -> None:
        start = self._columns[parent.depth][1] + parent.width
        fork, end = self._columns[child.depth]
        heights = [parent.middle, parent.middle, child.middle, child.middle]
        ax.plot([start, fork, fork, end], heights, "0.6", lw=0.8)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.text(fork + 0.1, child.middle, child.rule, size=font_size, va="center", bbox=backing)

    def _draw_box(self, ax: "Axes", box: _Box, font_size: float) -> None:
        from matplotlib.patches import Rectangle

        left = self._columns[box.depth][1]
        top = box.middle - box.height / 2
        fill = "white" if box.children else self._fills.get(box.node, "0.95")
        ax.add_patch(Rectangle((left, top), box.width, box.height, fc=fill, ec="0.4", lw=0.8))
        ax.text(left + _PAD, box.middle - _BAR / 2, box.text, size=font_size, va="center")

        # The bar at the foot of the box shows the classes of its training rows.
        bar_top = top + box.height - _BAR
        for colour in self._bar_colours:
            weight = box.node.counts[self._colours == colour].sum()
            if weight > 0:
                width = box.width * weight / box.node.count
                ax.add_patch(Rectangle((left, bar_top), width, _BAR, fc=colour, lw=0))
                left += width

    def _draw_legend(self, ax: "Axes", font_size: float) -> None:
        from matplotlib.patches import Rectangle

        for at, (colour, name) in enumerate(self._legend.items()):
            row, column = divmod(at, self._legend_columns)
            left = 0.1 + column * self._legend_width
            middle = 0.15 + row * 1.5 * _LINE
            ax.add_patch(Rectangle((left, middle - _BAR / 2), 0.2, _BAR, fc=colour, lw=0))
            ax.text(left + 0.25, middle, name, size=font_size, va="center")


def save_tree(path: Path, trained: FittedModel, max_depth: int | None) -> None:
    if path.suffix.lower() in DOT_SUFFIXES:
        write_text(path, [trained.dot()])
        return
    save_figure(path, TreePicture(trained.tree_for_reader, max_depth).figure())


def _boxes_of(tree: Tree, top: Node, max_depth: int | None, node_ids: bool) -> list[_Box]:
    """Return the boxes to draw, each before its children."""
    n_leaves: dict[Node, int] = {}
    for node in reversed(tree.nodes):
        n_leaves[node] = sum(n_leaves[child] for _, child in node.branches) or 1
    deepest = len(tree.nodes) if max_depth is None else top.depth + max_depth
    drawn = [node for node in tree.subtree(top) if node.depth <= deepest]
    n_ends = sum(node.depth == deepest or not node.branches for node in drawn)
    if n_ends > _MOST_LEAVES:
        raise InputError(
            f"the picture would have {n_ends:,} leaves, and it holds {_MOST_LEAVES}; draw fewer "
            "levels with max_depth=, or save the tree as DOT"
        )

    boxes = {}
    ids = _id_lines(tree) if node_ids else {}
    routes = {node: route for node, route in tree.routes() if node.depth <= deepest}
    for node in drawn:
        hidden = n_leaves[node] if node.branches and node.depth == deepest else 0
        text = ids.get(node, "") + _node_text(tree, node, hidden)
        boxes[node] = _Box(node, node.depth - top.depth, "", text)
    for node in drawn:
        for branch in node.branches if node.depth < deepest else ():
            boxes[branch.child].rule = _rule_text(branch, routes[branch.child])
            boxes[node].children.append(boxes[branch.child])
    return list(boxes.values())


def _id_lines(tree: Tree) -> dict[Node, str]:
    leaves = {leaf: f", leaf {number}" for number, leaf in enumerate(tree.leaves)}
    return {node: f"node {at}{leaves.get(node, '')}\n" for at, node in enumerate(tree.nodes)}


def _rule_text(branch: Branch, route: Route) -> str:
    condition = branch.step.condition
    if condition.special or not condition.shares_missing:
        # It then names no special or missing value that an earlier split has sent elsewhere.
        condition = route[condition.attribute.name].condition
    return label(" or ".join(condition.phrases()), _WIDTH, 4)


def _node_text(tree: Tree, node: Node, n_hidden_leaves: int) -> str:
    count = _count_text(node.count)
    if node is tree.root and tree.counted != "rows":
        count += " in weight"
    if node.branches and not n_hidden_leaves:
        return f"{label(node.attribute.name, _WIDTH, 4)}\n{count}"
    name = label(tree.labels[tree.predicted(node)], _WIDTH, 4)
    of_class, probability = shown_probability(tree, node)
    subject = "p" if tree.event is None else f"p({label(of_class, _WIDTH, 1)})"
    lines = [name, f"{subject} = {probability}", f"n = {count}"]
    if n_hidden_leaves:
        lines.append(f"… {n_hidden_leaves:,} leaves")
    return "\n".join(lines)


def _count_text(weight: float) -> str:
    return f"{weight:.2g}" if weight < 1 else f"{weight:,.1f}".removesuffix(".0")


def _class_colours(tree: Tree) -> tuple[Values, dict[str, str]]:
    """Return each class's colour, and each colour's name.

    Too many classes leave the rarest all grey.
    """
    commonest = sorted(tree.shown, key=lambda at: -tree.root.counts[at])[: len(_COLOURS)]
    colours = np.full(len(tree.labels), _OTHER_COLOUR, dtype=object)
    legend = {}
    for colour, at in zip(_COLOURS, sorted(commonest), strict=False):
        colours[at] = colour
        legend[colour] = label(tree.labels[at], 2 * _WIDTH, 1)
    others = [at for at in tree.shown if at not in commonest]
    if len(others) == 1:
        legend[_OTHER_COLOUR] = label(tree.labels[others[0]], 2 * _WIDTH, 1)
    elif others:
        legend[_OTHER_COLOUR] = f"{len(others)} other classes"
    return colours, legend


def _n_lines(text: str) -> int:
    return text.count("\n") + 1


@lru_cache(maxsize=1024)
def _inches(text: str) -> float:
    """Return the width of its longest line."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=_FONT_SIZE)
    lines = text.replace(r"\$", "$").split("\n")
    points = max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return 1.08 * float(points) / 72  # On a screen each letter is rounded to whole pixels.
