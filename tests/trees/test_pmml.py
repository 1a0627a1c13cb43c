"""A reader of PMML that we did not write gives what `predict` and `predict_proba` give."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypmml import Model

from pyweka_lpdisc import InputError, J48Classifier
from tests.databases import plain_rows
from tests.pmml_reader import read_back, stop_the_readers_jvm  # noqa: F401
from tests.support import FIXTURES
from tests.trees import exported
from tests.trees.exported import CASES, assert_same_answers, tree_and_rows

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")]
PMML = "{http://www.dmg.org/PMML-4_4}"


def answers(tree, rows, path):
    results = read_back(tree, rows, path)
    probabilities = [[result[f"p({label})"] for label in tree.classes_] for result in results]
    return [result["predicted"] for result in results], np.array(probabilities, dtype=float)


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_tree(case, tmp_path):
    tree, rows = tree_and_rows(case)
    assert_same_answers(tree, rows, *answers(tree, rows, tmp_path / "tree.pmml"))


@pytest.mark.parametrize("grown", [exported.deep_tree, exported.wide_tree])
def test_deep_and_wide_trees(grown, tmp_path):
    tree, rows = grown()
    assert_same_answers(tree, rows[::5], *answers(tree, rows[::5], tmp_path / "tree.pmml"))


@pytest.mark.parametrize(
    "case", ["cami", "static", "smoothed", "distilled", "costs", "coded", "one leaf"]
)
def test_the_plain_target_is_the_predicted_class_with_missing_values_too(case, tmp_path):
    tree, rows = tree_and_rows(case)
    tree.to_pmml(path := tmp_path / "tree.pmml")
    # Without its outputs, a reader shows the model's own result, which is the target field.
    path.write_text(re.sub(r"(?s)<Output>.*</Output>", "", path.read_text("utf-8")), "utf-8")
    model = Model.load(str(path))
    inputs = exported.as_milliseconds(rows)[list(model.inputNames)]
    results = [model.predict(dict(zip(inputs, row, strict=True))) for row in plain_rows(inputs)]
    assert [result["predicted_class"] for result in results] == tree.predict(rows).tolist()


@pytest.mark.parametrize("name", ["predicted", "p(a)"])
def test_an_output_is_never_renamed(name, tmp_path):
    X = pd.DataFrame({"x": [1, 2, 8, 9], name: 0})
    unused = J48Classifier().fit(X, list("aabb"))
    assert_same_answers(unused, X, *answers(unused, X, tmp_path / "tree.pmml"))
    tested = J48Classifier().fit(X.assign(**{name: X.x, "x": 0}), list("aabb"))
    with pytest.raises(InputError, match=f"column '{re.escape(name)}' has the name"):
        tested.to_pmml(tmp_path / "tree.pmml")


def test_an_unseen_label_gets_no_class_if_it_is_an_error(tmp_path):
    X = pd.DataFrame({"flag": [True, False] * 5})
    J48Classifier(unseen="error").fit(X, ["a", "b"] * 5).to_pmml(tmp_path / "tree.pmml")
    model = Model.load(str(tmp_path / "tree.pmml"))
    results = [model.predict({"flag": flag})["predicted"] for flag in (True, "False", "new")]
    assert results == ["a", "b", None]


def test_the_command_writes_a_tree_model_with_every_node(lpdisc, tmp_path):
    path = FIXTURES / "iris-version-1.model"
    lpdisc("pmml", path, "-o", tmp_path / "command.pmml")
    tree = J48Classifier.load(path)
    tree.to_pmml(tmp_path / "python.pmml")
    assert (tmp_path / "command.pmml").read_bytes() == (tmp_path / "python.pmml").read_bytes()
    nodes = ElementTree.parse(tmp_path / "command.pmml").findall(f"{PMML}TreeModel//{PMML}Node")
    nodes = [node for node in nodes if not node.get("id").startswith("shared")]
    assert (len(nodes), nodes[0].get("recordCount")) == (tree.tree_size_, "150")


def test_a_label_that_xml_cannot_hold_is_refused_and_no_file_is_lost(write):
    tree = J48Classifier().fit(pd.DataFrame({"site": ["a\x01", "b"] * 4}), [0, 1] * 4)
    path = write("earlier", "tree.pmml")
    with pytest.raises(InputError, match="XML"):
        tree.to_pmml(path)
    assert path.read_text() == "earlier"
