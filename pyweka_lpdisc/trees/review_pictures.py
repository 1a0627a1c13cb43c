"""The pictures of a tree's report. Each fits on a page, so a large tree gets several."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit

from pyweka_lpdisc.display.figures import new_figure
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.evidence.report_parts import COLOURS, INCHES_ACROSS, draw_calibration, draw_roc
from pyweka_lpdisc.trees.picture import TreePicture
from pyweka_lpdisc.trees.structure import Node, Tree
from pyweka_lpdisc.trees.tallies import NOT_HELD, Tally, watched_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LARGEST_TREE = (11, 15)
"""In inches, across and down."""
_LEAVES_AT_ONCE = 30
# One leaf may have most rows, so the bands of the negated probability are even in log-odds.
_BANDS = -expit(np.arange(6, -6.1, -0.5))
_SHIFTS = {"training": -0.17, "later": 0.17}


def tree_parts(tree: Tree) -> Iterator[tuple[Node, TreePicture]]:
    """Yield the top of the tree, and then each subtree that an earlier picture has cut off."""
    waiting = [tree.root]
    while waiting:
        top = waiting.pop()
        with suppress(InputError):  # One split may have more branches than a picture holds.
            picture = _deepest_that_fits(tree, top)
            yield top, picture
            waiting += reversed(picture.cut_off)


def _deepest_that_fits(tree: Tree, top: Node) -> TreePicture:
    depth = 1
    picture = TreePicture(tree, depth, node_ids=True, top=top)
    with suppress(InputError):
        while picture.cut_off:
            depth += 1
            deeper = TreePicture(tree, depth, node_ids=True, top=top)
            if np.greater(deeper.size, _LARGEST_TREE).any():
                break
            picture = deeper
    return picture


def leaf_pictures(tree: Tree, tables: Mapping[str, pd.DataFrame]) -> Iterator["Figure"]:
    """Yield a line for each leaf, with what it predicts and what each sample's `rules` observed."""
    expected = watched_classes(tree)[1]
    highest = max(expected.max(), *(table["high"].fillna(0).max() for table in tables.values()))
    numbers = np.arange(len(expected))
    for leaves in np.array_split(numbers, -(-len(numbers) // _LEAVES_AT_ONCE)):
        figure = new_figure((INCHES_ACROSS, 0.9 + 0.28 * len(leaves)))
        ax = figure.subplots()
        ax.plot(expected[leaves], leaves, "|", color="black", ms=15, mew=2, label="predicted")
        for sample, table in tables.items():
            rows = table.iloc[leaves]
            places = leaves + _SHIFTS[sample]
            ax.hlines(places, rows["low"], rows["high"], color=COLOURS[sample])
            ax.plot(rows["observed"], places, "o", color=COLOURS[sample], ms=4, label=sample)
        if "later" in tables:
            for leaf in leaves[tables["later"]["verdict"].iloc[leaves].isin(NOT_HELD)]:
                ax.axhspan(leaf - 0.5, leaf + 0.5, color="#fff3cd", zorder=0)
        ax.set_yticks(leaves, [f"leaf {leaf}" for leaf in leaves])
        ax.set(xlim=(-0.02 * highest, 1.02 * highest), ylim=(leaves[-1] + 0.6, leaves[0] - 0.6))
        ax.set_xlabel(f"Share of the {'predicted class' if tree.event is None else 'event'}")
        ax.grid(axis="x", color="0.9")
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        yield figure


def curves_picture(samples: Mapping[str, Tally], label: int) -> "Figure":
    """Return the ROC curve and the calibration of one class against the rest."""
    figure = new_figure((INCHES_ACROSS, 3.2))
    roc, calibration = figure.subplots(1, 2)
    groups = {name: tally.groups(label) for name, tally in samples.items()}
    draw_roc(roc, groups)
    draw_calibration(calibration, groups, _BANDS)
    calibration.update_datalim([(0, 0)])
    calibration.autoscale_view()
    roc.legend(frameon=False, loc="lower right")
    return figure
