"""Static and dynamic trees."""

import re

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import J48Classifier, LPDiscretizer, read_dataset
from tests.support import (
    CRITERIA,
    CRITERION_J48,
    INPUTS,
    IRIS,
    weka_distributions,
    weka_load,
    weka_train,
)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_a_tree_on_raw_rows_is_wekas_tree_on_the_discretized_file(
    mode, criterion, iris, lpdisc, tmp_path
):
    lpdisc("discretize", IRIS, "-o", tmp_path / "out.arff", "--intervals", 6, "--mode", mode)
    rows = weka_load(tmp_path / "out.arff")
    assert rows.attribute(0).isNumeric() == (mode == "dynamic")
    expected = weka_train(CRITERION_J48, f"-criterion {criterion}", rows)
    tree = J48Classifier(criterion, discretizer=LPDiscretizer(n_intervals=6), mode=mode)
    tree.fit(iris.X, iris.y)
    assert tree.tree_size_ == expected.measureTreeSize()
    assert np.array_equal(tree.predict_proba(iris.X), weka_distributions(expected, rows))
    printed = lpdisc("tree", IRIS, "--criterion", criterion, "--mode", mode, "--intervals", 6).out
    assert printed.strip() == tree.to_text().expandtabs().strip()


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("options", [{}, {"binary_splits": True}, {"actual_split_points": False}])
def test_the_printed_rules_of_a_dynamic_tree_hold_for_raw_rows(criterion, options, iris):
    tree = J48Classifier(criterion, discretizer=LPDiscretizer(n_intervals=8), unpruned=True)
    text = tree.set_params(**options).fit(iris.X, iris.y).to_text()
    path, covered = [], 0
    for line in text.splitlines()[3:-4]:
        rule, _, leaf = line.strip("| ").partition(":")
        name = rule.split()[0]
        assert set(map(float, re.findall(r"[\d.]+", rule))) <= set(tree.discretizer_.cuts_[name])
        path[line.count("|") :] = [rule.replace("and", f"and {name}")]
        if leaf:
            rows = iris.X.query(" and ".join(path))
            assert len(rows) == float(re.search(r"\(([\d.]+)", leaf)[1])
            assert set(tree.predict(rows)) == {leaf.split()[0]}
            covered += len(rows)
    assert covered == 150


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_dynamic_tree_separates_values_closer_than_j48s_tolerance(criterion):
    data = read_dataset(INPUTS / "tiny-values.csv")
    tree = J48Classifier(criterion, unpruned=True, min_num_obj=1)
    assert tree.fit(data.X, data.y).n_leaves_ == (1 if criterion == "gain_ratio" else 4)
    tree.set_params(discretizer=LPDiscretizer(n_intervals=4)).fit(data.X, data.y)
    assert tree.predict(data.X).tolist() == list("abcd")
    assert "<= 1.5e-9" in tree.to_text()


@pytest.mark.parametrize(("encode", "mode"), [("ordinal", "dynamic"), ("interval", "static")])
def test_in_a_pipeline_the_encoding_decides_the_mode(encode, mode, iris):
    steps = make_pipeline(LPDiscretizer(n_intervals=5, encode=encode), J48Classifier())
    tree = J48Classifier(discretizer=LPDiscretizer(n_intervals=5), mode=mode).fit(iris.X, iris.y)
    assert steps.fit(iris.X, iris.y)[-1].tree_size_ == tree.tree_size_
    assert np.array_equal(steps.predict_proba(iris.X), tree.predict_proba(iris.X))
    assert (" = (" in steps[-1].to_text()) == (mode == "static")


def test_a_dynamic_file_says_what_its_numbers_stand_for(lpdisc, tmp_path):
    lpdisc("discretize", INPUTS / "clean.csv", "-o", tmp_path / "out.arff", "--mode", "dynamic")
    assert (tmp_path / "out.arff").read_text().startswith("% dose: 0 is (-inf-5], 1 is (5-inf)\n")
