"""The candidates at a node, against the definitions and against the tree that was grown."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    WekaClassifier,
    read_dataset,
)
from tests import oracles, own_rules
from tests.support import BAYES, CRITERIA, J48, PENGUINS

GROWN = {"unpruned": True, "collapse_tree": False}


@pytest.fixture(scope="module")
def penguins():
    return read_dataset(PENGUINS, class_column="species")


def test_the_scores_are_those_of_the_definitions(iris):
    tree = J48Classifier("cami", use_mdl_correction=False).fit(iris.X, iris.y)
    table = tree.candidates(iris.X, iris.y, node=2)
    assert table.index.tolist() == iris.X.columns.tolist()
    X, y = iris.X[50:], iris.classes[50:]
    for name, row in table.iterrows():
        counts = oracles.class_table(X[name], y, [float(row["split"].removeprefix("<= "))])
        gain = oracles.information(counts)
        expected = {
            "gain_ratio": gain / oracles.entropy(counts.sum(axis=1)),
            "conditional_entropy": 1 - gain,
            "cami": gain,
            "cair": gain / oracles.entropy(counts),
            "effcami": gain,
            "gini": own_rules.gini(counts[None])[0],
            "hellinger": own_rules.hellinger(counts[None])[0],
        }
        assert row[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("criterion", [*CRITERIA, "gini", "hellinger", own_rules.information])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"binary_splits": True},
        {"discretizer": LPDiscretizer(n_intervals=5, group_labels=True)},
        {"discretizer": LPDiscretizer(missing_bin=True), "mode": "static"},
    ],
    ids=str,
)
def test_the_best_eligible_one_is_the_split_at_every_node(criterion, options, penguins):
    weights = np.linspace(10, 30, penguins.n_rows)
    tree = J48Classifier(criterion, relative_weights=True, **GROWN, **options)
    tree.fit(penguins.X, penguins.y, weights)
    column = criterion if isinstance(criterion, str) else "function:information"
    sign = -1 if criterion == "conditional_entropy" else 1
    lines = [line.lstrip("| ") for line in tree.to_text().splitlines()[3:]]
    for node in range(min(tree.tree_size_, 12)):
        table = tree.candidates(penguins.X, penguins.y, node, weights)
        scores = sign * table.loc[table["eligible"], column]
        assert table["chosen"].sum() == (len(scores) > 0)
        for name, split in table.loc[table["chosen"], "split"].items():
            assert scores[name] == pytest.approx(scores.max(), abs=1e-6)
            assert lines[node].startswith(f"{name} {split.split(';')[0]}".split(" and ")[0])


def test_a_split_below_the_average_gain_is_not_eligible(iris):
    table = J48Classifier().fit(iris.X, iris.y).candidates(iris.X, iris.y)
    assert table["eligible"].tolist() == (table["cami"] >= table["cami"].mean()).tolist()
    assert table.loc["petalwidth", "cami"] < math.log2(3) - 2 / 3  # It has paid the MDL term.


@pytest.mark.parametrize("suffix", ["json", "model"])
@pytest.mark.parametrize("cutter", [None, LPDiscretizer()])
def test_a_saved_tree_gives_the_same_also_for_labels_that_it_dropped(
    cutter, suffix, penguins, tmp_path
):
    tree = J48Classifier("cair", discretizer=cutter, min_num_obj=60).fit(penguins.X, penguins.y)
    table = tree.candidates(penguins.X, penguins.y)
    assert "sex" not in tree.to_text() and table.loc["sex", "split"] == "= male"
    tree.save(path := tmp_path / f"tree.{suffix}")
    for back in (J48Classifier.load(path), pickle.loads(pickle.dumps(tree))):
        pd.testing.assert_frame_equal(back.candidates(penguins.X.iloc[:, ::-1], penguins.y), table)


def test_a_saved_tree_needs_its_function_back(iris):
    tree = J48Classifier(own_rules.gini).fit(iris.X, iris.y)
    back = pickle.loads(pickle.dumps(tree))
    with pytest.raises(InputError, match="only the name of the function 'gini'"):
        back.candidates(iris.X, iris.y)
    table = back.set_params(criterion=own_rules.gini).candidates(iris.X, iris.y)
    assert table["function:gini"].tolist() == pytest.approx(table["gini"].tolist())


@pytest.mark.parametrize(
    "tree",
    [DistilledJ48(), WekaClassifier(J48), SizeSearch(budget=2)],
    ids=["distilled", "stock", "search"],
)
def test_the_other_trees_have_them_too(tree, iris):
    X, y = iris.X.to_numpy(), iris.classes
    table = tree.fit(X, y).candidates(X, y)
    assert table.index[table["chosen"]].item() in ("x2", "x3")
    assert table.loc["x3", "gini"] == pytest.approx(1 / 3)


def test_a_tree_in_a_pipeline_shows_the_real_cuts(iris):
    cutter, tree = make_pipeline(LPDiscretizer(), J48Classifier()).fit(iris.X, iris.y)
    assert tree.candidates(cutter.transform(iris.X), iris.y)["split"].iloc[2] == "<= 2.45"


def test_dates_are_cut_as_dates():
    X = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-05", "2020-03-01"] * 8)})
    y = list("abb") * 8
    for tree in (J48Classifier("cami"), DistilledJ48()):
        tree.fit(X, y)
        assert tree.candidates(X, y).loc["day", "split"].startswith("<= 2020-01-0")
        assert tree.candidates(X, y, node=1)["cami"].isna().all()


def test_a_wrong_node_or_model_is_refused(iris):
    with pytest.raises(InputError, match=r"node must be .* 0 to 8"):
        J48Classifier().fit(iris.X, iris.y).candidates(iris.X, iris.y, node=9)
    with pytest.raises(InputError, match="needs a J48 tree"):
        WekaClassifier(BAYES).fit(iris.X, iris.y).candidates(iris.X, iris.y)


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
@pytest.mark.parametrize("cutter", [None, LPDiscretizer()])
def test_the_chosen_split_scores_best_on_the_corpus(cutter, corpus_file):
    data = read_dataset(corpus_file, use=[0])
    if not data.header.class_attribute.labels:
        return
    tree = J48Classifier("gini", discretizer=cutter, min_num_obj=10, **GROWN).fit(data.X, data.y)
    for node in {0, 1, tree.tree_size_ // 2} if tree.tree_size_ > 1 else ():
        table = tree.candidates(data.X, data.y, node)
        best = table["gini"].dropna().nlargest(1).tolist()
        assert table.loc[table["chosen"], "gini"].tolist() == pytest.approx(best)
