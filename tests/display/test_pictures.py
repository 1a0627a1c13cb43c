import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    compare,
    explore,
    plot_cuts,
    plot_scores,
    plot_tradeoff,
    plot_tree,
)
from tests.support import IRIS
from tests.trees.exported import CASES, awkward_table, large_tree, tree_and_rows


@pytest.fixture
def ax():
    return Figure((16, 9)).subplots()


def legend_of(ax):
    return [text.get_text().strip() for text in ax.get_legend().get_texts()]


def readable_texts(ax):
    """No text overlaps another, or leaves the figure."""
    ax.figure.draw_without_rendering()
    texts = [text for text in ax.texts if text.get_text()]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in (box.min, box.max))
    pyplot.close(ax.figure)
    return [text.get_text() for text in texts]


def test_the_histogram_holds_every_row_and_a_line_for_each_cut(iris, ax):
    assert plot_cuts(iris.X["petalwidth"], iris.y, (0.8, 1.75), ax=ax) is ax
    assert [line.get_xdata()[0] for line in ax.lines] == [0.8, 1.75]
    bars = [patch.get_data() for patch in ax.patches]
    assert [(each.values - each.baseline).sum() for each in bars] == [50, 50, 50]
    assert legend_of(ax) == list(iris.y.cat.categories)


def test_scores_against_size(iris, ax):
    sizes = explore(iris.X, iris.y, weka_mdl=False)
    assert legend_of(plot_scores(sizes, "modl", ax=ax)) == list(iris.X)
    assert ax.lines[0].get_ydata().tolist() == sizes["modl"][:10].tolist()


def test_accuracy_against_tree_size(iris, ax):
    summary = compare(iris, methods={"no tree": "weka.classifiers.rules.ZeroR"}).summary
    assert legend_of(plot_tradeoff(summary, ax=ax)) == ["stock", "no tree (no tree)"]
    assert ax.lines[1].get_ydata()[0] == pytest.approx(100 / 3)
    assert ax.lines[0].get_xydata().tolist() == [[8.4, 96]]


def test_a_tree_with_long_names_and_ten_classes_has_no_overlapping_text():
    X = pd.DataFrame({'a "long" $\\x$ name, ' * 5: np.arange(200.0)})
    y = [f"_class $\\bad$ {number // 20} with a long name" for number in range(200)]
    tree = J48Classifier("effcami", discretizer=LPDiscretizer()).fit(X, y)
    texts = readable_texts(plot_tree(tree))
    assert len(texts) == 2 * tree.tree_size_ - 1 + len(tree.classes_)
    assert any(text.startswith(r"_class \$\bad\$ 9") for text in texts)


@pytest.mark.parametrize("options", [{}, {"criterion": "effcami"}, {"binary_splits": True}])
def test_forty_leaves_have_no_overlapping_text(options):
    tree = J48Classifier(**options).fit(*awkward_table(0, 800))
    assert tree.n_leaves_ >= 40
    assert len(readable_texts(plot_tree(tree))) == 2 * tree.tree_size_ - 1 + 3


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_tree_is_drawn_without_overlap(case):
    assert len(readable_texts(plot_tree(tree_and_rows(case)[0], max_depth=3))) > 2


def test_each_box_has_a_bar_of_its_class_shares(iris, ax):
    tree = J48Classifier(discretizer=LPDiscretizer()).fit(iris.X, iris.y)
    patches = plot_tree(tree, ax=ax).patches[:-3]  # The last three are the legend.
    shares = []
    for patch in patches:
        if patch.get_linewidth():
            box_width = patch.get_width()
        else:
            shares.append(patch.get_width() / box_width)
    thirds, halves = [1 / 3] * 3, [1 / 2] * 2
    assert shares == pytest.approx([*thirds, 1, *halves, 49 / 54, 5 / 54, 1 / 46, 45 / 46])


def test_max_depth_says_what_it_hides_and_lets_a_large_tree_be_drawn():
    tree, _ = large_tree(2000)
    with pytest.raises(InputError, match="max_depth="):
        plot_tree(tree)
    texts = readable_texts(plot_tree(tree, max_depth=1))
    hidden = [int(count) for text in texts for count in re.findall(r"(\d+) leaves", text)]
    assert sum(hidden) == tree.n_leaves_


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["discretize", "-o", "out.arff", "--plot"], "a.png", b"\x89PNG"),
        (["explore", "--plot"], "a.svg", b"<?xml"),
        (["compare", "--folds", "2", "--plot"], "a.pdf", b"%PDF"),
        (["tree", "--plot"], "a.png", b"\x89PNG"),
        (["tree", "--plot"], "a.dot", b"digraph"),
        (["tree", "--search", "--budget", "2", "--plot-search"], "a.png", b"\x89PNG"),
    ],
)
def test_the_commands_draw(arguments, name, start, lpdisc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "must end in" in lpdisc(*arguments, "a.doc", IRIS, status=1).err
    lpdisc(*arguments, name, IRIS)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("cuts", [(0.8, 1.75), (1.0, 1.02, 1.3), (-5, 0.1, 2.5)])
def test_no_bar_straddles_a_cut(cuts, iris, ax):
    x = iris.X["petalwidth"]
    top = plot_cuts(x, iris.y, cuts, ax=ax).patches[-1].get_data()
    for cut in cuts:
        assert cut in top.edges
        assert top.values[top.edges[1:] <= cut].sum() == (x <= cut).sum()


def test_a_class_has_one_colour_in_every_panel(iris):
    def colours(y):
        ax = plot_cuts(iris.X["petalwidth"], y, (), ax=Figure().subplots())
        return {
            name: bars.get_facecolor() for name, bars in zip(legend_of(ax), ax.patches, strict=True)
        }

    assert colours(iris.y) == colours(iris.y.cat.reorder_categories(iris.y.cat.categories[::-1]))


def test_tradeoff_takes_a_comparison_as_ranks_does(iris, ax):
    assert legend_of(plot_tradeoff(compare(iris, methods={}, folds=2), ax=ax)) == ["stock"]
