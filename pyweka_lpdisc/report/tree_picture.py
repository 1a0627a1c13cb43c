"""A tree drawn from left to right, a leaf to a line, so that long names have room."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.arff.syntax import unquote
from pyweka_lpdisc.report.axes import given_or_new, label, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEAVES = 200
_DOT_LINE = re.compile(r'^N(\d+)(?:->N(\d+))? \[label=("(?:\\.|[^"\\])*")', re.MULTILINE)
_INCHES_PER_CHARACTER = 0.075
_INCHES_PER_LINE = 0.15
_WIDTH = 24


@dataclass
class _Node:
    rule: str = ""
    text: str = ""
    depth: int = 0
    children: list["_Node"] = field(default_factory=list)
    y: float = 0.0


class TreePicture:
    """Lays the tree out in inches."""

    def __init__(self, tree: Any) -> None:
        self._classes = list(dict.fromkeys(_class_of(n) for n in self._read(tree.to_dot())))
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

    def _read(self, dot: str) -> list[_Node]:
        nodes = {"0": _Node()}
        for number, child, text in _DOT_LINE.findall(dot):
            if child:
                nodes[child] = _Node(unquote(text), depth=nodes[number].depth + 1)
                nodes[number].children.append(nodes[child])
            else:
                nodes[number].text = unquote(text)
        self._nodes = list(nodes.values())
        return [node for node in self._nodes if not node.children]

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
            colour = (
                "0.4" if node.children else style(self._classes.index(_class_of(node)))["color"]
            )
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


def _class_of(leaf: _Node) -> str:
    return leaf.text.rpartition(" (")[0]


def _wrapped(text: str) -> str:
    return label(text, _WIDTH, 4)


def _inches(text: str) -> float:
    return max(map(len, _wrapped(text).split("\n"))) * _INCHES_PER_CHARACTER + 0.3
