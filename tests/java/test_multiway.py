"""EffCAMI's splits into more than two branches."""

import math
import re

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer, optimal_partitions
from tests import oracles
from tests.support import CRITERION_J48, java, run, weka_distributions, weka_load, weka_train

WHOLE_TREE = {"unpruned": True, "collapse_tree": False}


def root_thresholds(text):
    return [float(cut) for cut in re.findall(r"^\w+ (?:> \S+ and )?<= ([-\d.]+)", text, re.M)]


def three_ranges(rows):
    return pd.DataFrame({"x": np.arange(3.0 * rows)}), np.repeat(list("abc"), rows)


@pytest.fixture
def ranges_file(write):
    """Four classes in noisy ranges of x, with weights and missing values."""
    rng = np.random.default_rng(0)
    lines = ["@relation r", "@attribute x real", "@attribute z real", "@attribute c {0,1,2,3}"]
    lines.append("@data")
    for label in rng.choice(4, 400, p=[0.33, 0.33, 0.3, 0.04]):
        x = "?" if rng.random() < 0.1 else round(label + rng.normal(0, 0.25), 1)
        lines.append(f"{x},{rng.integers(20)},{label},{{{rng.choice([0.5, 1, 2])}}}")
    return write("\n".join(lines), "ranges.arff")


@pytest.mark.parametrize("rows", [20, 2000])
def test_three_classes_in_three_ranges_give_one_three_way_split(rows):
    tree = J48Classifier("effcami").fit(*three_ranges(rows))
    assert (tree.tree_size_, tree.n_leaves_) == (4, 3)
    assert f"x > {rows - 1} and <= {2 * rows - 1}: b ({rows}.0)" in tree.to_text()


@pytest.mark.parametrize(
    "options", [{"binary_splits": True}, {"max_branches": 2}, {"criterion": "cami"}]
)
def test_these_options_split_in_two(options):
    assert J48Classifier("effcami").set_params(**options).fit(*three_ranges(20)).tree_size_ == 5


@pytest.mark.parametrize(("values", "branches"), [(501, 3), (504, 2)])
def test_past_500_candidate_cuts_an_attribute_splits_in_two(values, branches):
    # Every value has one row of a stray class, so no cut lies inside a pure run.
    x = np.arange(values).repeat(30)
    y = np.where(np.arange(len(x)) % 30, x * 3 // values, 3)
    tree = J48Classifier("effcami", max_branches=3).fit(x[:, None], y)
    assert len(root_thresholds(tree.to_text())) + 1 == branches


def test_the_root_is_the_optimum_of_the_python_solver():
    rng = np.random.default_rng(0)
    sizes = []
    for _ in range(60):
        # With 30 light rows, J48's least branch is one row.
        x = rng.integers(0, 24, 30).astype(float)
        y = np.where(
            rng.random(30) < 0.1, rng.integers(0, 4, 30), rng.integers(0, 4, 6)[x.astype(int) // 4]
        )
        y, weights = pd.Categorical(y, range(4)), rng.uniform(1, 1.3, 30)
        tree = J48Classifier(
            "effcami", max_branches=6, min_num_obj=1, use_mdl_correction=False, **WHOLE_TREE
        )
        tree.set_params(relative_weights=False)
        cuts = root_thresholds(tree.fit(x[:, None], y, weights).to_text())
        best = optimal_partitions(
            x, y, max_intervals=6, sample_weight=weights, relative_weights=False
        )
        ceiling = oracles.entropy(best[1].class_counts().to_numpy())
        ratios = {g: best[g].score / min(math.log2(g), ceiling) for g in best if g > 1}
        sizes.append(len(cuts) + 1)
        reached = oracles.information(oracles.class_table(x, y, cuts, weights))
        assert reached == pytest.approx(best[sizes[-1]].score)
        assert ratios[sizes[-1]] == pytest.approx(max(ratios.values()), abs=1e-6)
    assert {2, 4, 5, 6} <= set(sizes)


@pytest.mark.long
def test_the_root_follows_the_definition_under_minimum_size_mdl_and_missing_values():
    rng = np.random.default_rng(1)
    sizes = []
    for _ in range(40):
        x = rng.integers(0, 14, 90).astype(float)
        y = np.sort(rng.integers(0, 3, 14))[x.astype(int)]
        y = np.where(rng.random(90) < 0.03, rng.integers(0, 3, 90), y)
        x[:9] = np.nan
        least = int(rng.integers(3, 22))
        tree = J48Classifier("effcami", max_branches=4, min_num_obj=least, **WHOLE_TREE)
        cuts = root_thresholds(tree.fit(x[:, None], y).to_text())

        def filled(cuts, table, least=least):
            return table.sum(axis=1).min() >= least

        allowed = sum(filled((), oracles.class_table(x, y, [cut])) for cut in oracles.midpoints(x))

        def ratio(information, size, allowed=allowed, y=y):
            gain = information * 81 / 90 - (size - 1) * math.log2(allowed) / 90
            return gain / min(math.log2(size), oracles.entropy(np.bincount(y)))

        optima = {
            g: oracles.best_by_enumeration(x, y, g, "cami", allowed=filled) for g in (2, 3, 4)
        }
        highest = max(ratio(score, g) for g, score in optima.items() if score is not None)
        table = oracles.class_table(x, y, cuts)
        assert filled(cuts, table)
        assert ratio(oracles.information(table), len(table)) == pytest.approx(highest, abs=1e-6)
        sizes.append(len(table))
    assert {2, 3} <= set(sizes)


def test_a_missing_value_goes_down_every_branch():
    X, y = three_ranges(20)
    weights = np.repeat([1, 1, 1.2], 20)
    tree = J48Classifier("effcami").fit(X, y, weights)
    assert tree.n_leaves_ == tree.tree_size_ - 1 == 3
    assert tree.predict_proba(X[:1] * np.nan)[0] == pytest.approx(np.array([1, 1, 1.2]) / 3.2)


@pytest.mark.parametrize("options", ["", "-U", "-S", "-R", "-M 10", "-A", "-C 0.01 -J"])
def test_pruning_keeps_every_row_and_serialization_keeps_the_tree(options, ranges_file):
    rows = weka_load(ranges_file)
    tree = weka_train(CRITERION_J48, f"-criterion effcami {options}", rows)
    assert " and <= " in tree.toString()
    at_leaves = sum(map(float, re.findall(r"\(([\d.]+)[/)]", tree.toString())))
    share = 2 / 3 if options == "-R" else 1
    assert at_leaves == pytest.approx(share * rows.sumOfWeights(), rel=0.05 if share < 1 else 1e-3)
    copy = java("weka.classifiers.AbstractClassifier").makeCopy(tree)
    assert copy.toString() == tree.toString()
    assert np.array_equal(weka_distributions(copy, rows), weka_distributions(tree, rows))


def test_a_raised_multiway_subtree_is_counted_again():
    rng = np.random.default_rng(0)
    raised = 0
    for _ in range(40):
        X = rng.integers(0, 9, (200, 3)).astype(float)
        y = np.where(rng.random(200) < 0.4, rng.integers(0, 3, 200), (X[:, 0] + X[:, 1] // 5) % 3)
        X[rng.random(X.shape) < 0.05] = np.nan
        tree = J48Classifier("effcami", use_mdl_correction=False)
        text = tree.fit(X, y).to_text()
        assert sum(map(float, re.findall(r"\(([\d.]+)[/)]", text))) == pytest.approx(200, abs=0.3)
        raised += text != tree.set_params(subtree_raising=False).fit(X, y).to_text()
    assert raised > 5


def test_the_graph_has_an_edge_for_each_branch(ranges_file):
    tree = weka_train(CRITERION_J48, "-criterion effcami", weka_load(ranges_file))
    assert re.search(r'N0->N\d+ \[label="> [\d.]+ and <= [\d.]+"\]', tree.graph())
    assert tree.graph().count("->") == tree.measureTreeSize() - 1


def test_the_generated_source_compiles_and_predicts_the_same(ranges_file, tmp_path):
    rows = weka_load(ranges_file)
    tree = weka_train(CRITERION_J48, "-criterion effcami", rows)
    known = [row for row in rows if not row.isMissing(0)]
    cells = ",".join(f"{{{row.value(0)},{row.value(1)}}}" for row in known)
    (tmp_path / "Main.java").write_text(f"""
        public class Main {{
          public static void main(String[] args) throws Exception {{
            Tree.classify(new Object[] {{null, null}});
            for (Object[] row : new Object[][] {{{cells}}}) System.out.println(Tree.classify(row));
          }}
        }}
        {tree.toSource("Tree")}""")
    printed = run("java", tmp_path / "Main.java").stdout
    assert list(map(float, printed.split())) == [tree.classifyInstance(row) for row in known]


def test_ordinal_attributes_split_many_ways_too():
    tree = J48Classifier("effcami", discretizer=LPDiscretizer()).fit(*three_ranges(20))
    assert "x > 19.5 and <= 39.5: b (20.0)" in tree.to_text()
