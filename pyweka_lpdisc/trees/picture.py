"""A tree drawn from left to right, a leaf to a line, so that long names have room."""

from pathlib import Path
from typing import TYPE_CHECKING

from sklearn.base import BaseEstimator

from pyweka_lpdisc.display.figures import DOT_SUFFIXES, figure_in, given_or_new, label, style
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.trees.weka_classifier import trained_model
from pyweka_lpdisc.weka.model import TreeNode

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_LEAVES = 200
_INCHES_PER_CHARACTER = 0.075
_INCHES_PER_LINE = 0.15
_WIDTH = 24


class TreePicture:
    """Lays the tree out in inches."""

    def __init__(self, tree: BaseEstimator) -> None:
        model = trained_model(getattr(tree, "best_estimator_", tree)).model
        self._nodes = model.tree_nodes()
        leaves = [node for node in self._nodes if not node.children]
        if len(leaves) > _MOST_LEAVES:
            raise InputError(
                f"the tree has {len(leaves):,} leaves, and a picture holds {_MOST_LEAVES}; prune "
                "it more, or save it as DOT"
            )
        self._y: dict[TreeNode, float] = {}
        height = 0.0
        for leaf in leaves:
            lines = max(_wrapped(text).count("\n") + 1 for text in (leaf.text, leaf.rule))
            room = (lines + 1.4) * _INCHES_PER_LINE
            self._y[leaf] = height + room / 2 + 0.1
            height += room
        for node in reversed(self._nodes):
            if node.children:
                self._y[node] = (self._y[node.children[0]] + self._y[node.children[-1]]) / 2
        # Each level is a column of rules and then a column of boxes.
        self._columns: list[tuple[float, float]] = []
        width = 0.0
        for depth in range(max(node.depth for node in self._nodes) + 1):
            level = [node for node in self._nodes if node.depth == depth]
            boxes = width + max(_inches(node.rule) for node in level)
            self._columns.append((width, boxes))
            width = boxes + max(_inches(node.text) for node in level)
        self.size = (width + 0.2, height + 0.2)

    def draw(self, ax: "Axes") -> "Axes":
        room = ax.get_window_extent()
        scale = min(room.width / self.size[0], room.height / self.size[1]) / ax.figure.dpi
        font_size = 8 * min(1, scale)
        for node in self._nodes:
            for child in node.children:
                self._draw_branch(ax, node, child, font_size)
            self._draw_box(ax, node, font_size)
        ax.set(xlim=(0, self.size[0]), ylim=(self.size[1], 0))
        ax.set_axis_off()
        return ax

    def _draw_branch(self, ax: "Axes", parent: TreeNode, child: TreeNode, font_size: float) -> None:
        start = self._columns[parent.depth][1]
        fork, end = self._columns[child.depth]
        parent_y = self._y[parent]
        child_y = self._y[child]
        ax.plot([start, fork, fork, end], [parent_y, parent_y, child_y, child_y], "0.6", lw=0.8)
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.text(fork + 0.08, child_y, _wrapped(child.rule), size=font_size, va="center", bbox=box)

    def _draw_box(self, ax: "Axes", node: TreeNode, font_size: float) -> None:
        if node.children:
            box = {"boxstyle": "square", "fc": "white", "ec": "0.4", "lw": 0.8}
        else:
            box = {"boxstyle": "round", "fc": "white", "ec": style(node.label)["color"], "lw": 1.6}
        left = self._columns[node.depth][1]
        ax.text(left, self._y[node], _wrapped(node.text), size=font_size, va="center", bbox=box)


def plot_tree(tree: BaseEstimator, *, ax: "Axes | None" = None) -> "Axes":
    """Draw a tree from left to right. Text shrinks to fit axes that are too small.

    Parameters
    ----------
    tree : J48Classifier or SizeSearch
        It must be fitted.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    picture = TreePicture(tree)
    if ax is None:
        ax = given_or_new(None, picture.size)
        ax.set_position((0, 0, 1, 1))
    return picture.draw(ax)


def _wrapped(text: str) -> str:
    return label(text, _WIDTH, 4)


def _inches(text: str) -> float:
    return max(map(len, _wrapped(text).split("\n"))) * _INCHES_PER_CHARACTER + 0.3


def save_tree(path: Path, tree: BaseEstimator) -> None:

    if path.suffix.lower() in DOT_SUFFIXES:
        write_text(path, [tree.to_dot()])
        return
    picture = TreePicture(tree)
    with figure_in(path, picture.size) as figure:
        figure.set_layout_engine("none")
        picture.draw(figure.add_axes((0, 0, 1, 1)))
