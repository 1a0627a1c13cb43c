"""A distilled tree ranks the risks of a rare event, and shows them."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss, roc_auc_score

from pyweka_lpdisc import DistilledJ48, J48Classifier, plot_tree
from pyweka_lpdisc.trees.distilling.forest import Forest
from pyweka_lpdisc.trees.kernels.forests import Growth


def rare_events(seed, n):
    """The event is nowhere the likelier class."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, 6))
    risks = 0.4 / (1 + np.exp(3.5 - 1.2 * X[:, 0] - X[:, 1]))
    return X, np.where(random.random(n) < risks, "yes", "no"), risks


@pytest.fixture(scope="module")
def tree():
    return DistilledJ48().fit(*rare_events(0, 3000)[:2])


def test_it_ranks_nearly_as_well_as_the_true_risks(tree):
    X, y, risks = rare_events(1, 50_000)
    found = tree.predict_proba(X)[:, 1]
    assert set(tree.predict(X)) == {"no"}
    assert tree.n_leaves_ <= 12
    assert roc_auc_score(y, found) > roc_auc_score(y, risks) - 0.05
    assert log_loss(y, found) < 0.9 * log_loss(y, np.full(len(y), risks.mean()))
    assert found.mean() == pytest.approx(risks.mean(), rel=0.2)


@pytest.mark.parametrize("share", [0.003, 0.02, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_a_rare_event_that_is_pure_noise_gives_one_leaf(share, seed):
    random = np.random.default_rng(seed)
    assert DistilledJ48().fit(random.random((2000, 8)), random.random(2000) < share).n_leaves_ == 1


def test_the_text_the_graph_and_the_picture_show_what_predict_proba_gives(tree):
    risks = tree.rules()["p(yes)"].to_numpy()
    assert set(risks) == set(tree.predict_proba(rare_events(0, 3000)[0])[:, 1])
    drawn = "\n".join(text.get_text() for text in plot_tree(tree).texts)
    for text in (tree.to_text(), tree.to_dot(), drawn):
        shown = np.array(re.findall(r"p\(yes\) = ([\d.]+)", text), dtype=float)
        np.testing.assert_allclose(shown, risks, rtol=0, atol=5e-4)
        assert shown.all()


def test_a_riskier_leaf_is_darker(tree):
    boxes = [patch for patch in plot_tree(tree).patches if isinstance(patch, Rectangle)]
    fills = [box.get_facecolor()[:3] for box in boxes if box.get_linewidth()]
    in_picture = [
        sum(fill)
        for fill, node in zip(fills, tree._trained.tree.nodes, strict=True)
        if not node.branches
    ]
    in_graph = [sum(to_rgb(fill)) for fill in re.findall(r'fillcolor="(.*?)"', tree.to_dot())]
    assert in_picture == pytest.approx(in_graph)
    assert np.corrcoef(in_graph, tree.rules()["p(yes)"])[0, 1] < -0.999


def test_a_picture_of_a_smoothed_j48_shows_its_probabilities_and_not_its_counts():
    tree = J48Classifier(use_laplace=True).fit(np.c_[:8], ["no"] * 4 + ["yes"] * 4)
    drawn = [text.get_text() for text in plot_tree(tree).texts]
    assert {"no\np(yes) = 0.167\nn = 4", "yes\np(yes) = 0.833\nn = 4"} <= set(drawn)


@pytest.mark.parametrize("n_thresholds", [1, 8])
def test_the_teachers_forest_is_as_good_as_scikit_learns(n_thresholds):
    random = np.random.default_rng(0)
    X = random.normal(size=(6000, 8)).astype(np.float32)
    y = np.digitize(X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=6000) / 2, [-1, 0, 1])
    forest = Forest(100, Growth(4, n_thresholds, fewest_rows=1), n_screened=8)
    held_out = forest.fit(X[:1000], y[:1000], np.ones(1000), random, lambda share: None)
    theirs = RandomForestClassifier(max_features=4, random_state=0).fit(X[:1000], y[:1000])
    accuracy = (forest.answers(X[1000:]).argmax(axis=1) == y[1000:]).mean()
    assert accuracy > theirs.score(X[1000:], y[1000:]) - 0.02
    assert (held_out.argmax(axis=1) == y[:1000]).mean() == pytest.approx(accuracy, abs=0.04)


def test_a_leaf_in_the_picture_names_the_event_in_full(breast_cancer):
    tree = DistilledJ48(max_leaves=2).fit(breast_cancer.X, breast_cancer.y)
    assert sum("p(malignant) = " in text.get_text() for text in plot_tree(tree).texts) == 2
