"""A tree drawn from left to right, a leaf to a line, so that long names have room."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyweka_lpdisc.display.figures import DOT_SUFFIXES, figure_in, given_or_new, label, style
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.trees.weka_classifier import trained_model

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_LEAVES = 200
_INCHES_PER_CHARACTER = 0.075
_INCHES_PER_LINE = 0.15
_WIDTH = 24


@dataclass
class _Node:
    depth: int
    rule: str
    text: str
    label: int
    children: list["_Node"] = field(default_factory=list)
    y: float = 0.0


class TreePicture:
    """Lays the tree out in inches."""

    def __init__(self, tree: Any) -> None:
        model = trained_model(getattr(tree, "best_estimator_", tree)).model
        self._nodes = [_Node(*node) for node in model.tree_nodes()]
        latest = {}
        for node in self._nodes:
            latest[node.depth] = node
            if node.depth:
                latest[node.depth - 1].children.append(node)
        leaves = [node for node in self._nodes if not node.children]
        if len(leaves) > _MOST_LEAVES:
            raise InputError(
                f"the tree has {len(leaves):,} leaves, and a picture holds {_MOST_LEAVES}; prune "
                "it more, or save it as DOT"
            )
        height = 0.0
        for leaf in leaves:
            lines = max(_wrapped(text).count("\n") + 1 for text in (leaf.text, leaf.rule))
            room = (lines + 1.4) * _INCHES_PER_LINE
            leaf.y, height = height + room / 2 + 0.1, height + room
        for node in reversed(self._nodes):
            if node.children:
                node.y = (node.children[0].y + node.children[-1].y) / 2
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
        font = 8 * min(1, scale)
        for node in self._nodes:
            left = self._columns[node.depth][1]
            for child in node.children:
                fork, end = self._columns[child.depth]
                ax.plot([left, fork, fork, end], [node.y, node.y, child.y, child.y], "0.6", lw=0.8)
                rule_box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                ax.text(
                    fork + 0.08,
                    child.y,
                    _wrapped(child.rule),
                    size=font,
                    va="center",
                    bbox=rule_box,
                )
            colour = "0.4" if node.children else style(node.label)["color"]
            frame = {
                "boxstyle": "square" if node.children else "round",
                "fc": "white",
                "ec": colour,
            }
            frame["lw"] = 0.8 if node.children else 1.6
            ax.text(left, node.y, _wrapped(node.text), size=font, va="center", bbox=frame)
        ax.set(xlim=(0, self.size[0]), ylim=(self.size[1], 0))
        ax.set_axis_off()
        return ax


def plot_tree(tree: Any, *, ax: "Axes | None" = None) -> "Axes":
    """A fitted `J48Classifier` or `SizeSearch`. Text shrinks to fit axes that are too small."""
    picture = TreePicture(tree)
    if ax is None:
        ax = given_or_new(None, picture.size)
        ax.set_position((0, 0, 1, 1))
    return picture.draw(ax)


def _wrapped(text: str) -> str:
    return label(text, _WIDTH, 4)


def _inches(text: str) -> float:
    return max(map(len, _wrapped(text).split("\n"))) * _INCHES_PER_CHARACTER + 0.3


def save_tree(path: Path, tree: Any) -> None:
    # it needs scikit-learn

    if path.suffix.lower() in DOT_SUFFIXES:
        write_text(path, [tree.to_dot()])
        return
    picture = TreePicture(tree)
    with figure_in(path, picture.size) as figure:
        figure.set_layout_engine("none")
        picture.draw(figure.add_axes((0, 0, 1, 1)))
