"""A tree's JSON says what the tree does, and one that is damaged is refused."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, Scorecard
from tests.support import FIXTURES

ROWS = pd.DataFrame({"age": [20, 20, 60, 60] * 5, "site": list("abab") * 5})
CLASSES = ["young", "young", "a", "b"] * 5


@pytest.fixture
def content(tmp_path):
    J48Classifier().fit(ROWS, CLASSES).save(tmp_path / "tree.json")
    return json.loads((tmp_path / "tree.json").read_text("utf-8"))


def loaded(content, tmp_path):
    (tmp_path / "edited.json").write_text(json.dumps(content), "utf-8")
    return J48Classifier.load(tmp_path / "edited.json")


def test_a_reader_can_follow_it(content, tmp_path):
    assert (content["format"], content["version"]) == ("lpdisc-tree", 1)
    assert content["nodes"][1] == {
        "node": 1,
        "branch": {
            "parent": 0,
            "attribute": "age",
            "share": 0.5,
            "ranges": [[None, 20]],
            "printed_as": "<= 20",
        },
        "counts": [0, 0, 10],
        "probabilities": [0, 0, 1],
    }
    content["nodes"][1]["branch"]["ranges"] = [[None, 70]]
    content["nodes"][2]["branch"]["ranges"] = [[70, None]]
    assert set(loaded(content, tmp_path).predict(ROWS)) == {"young"}


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("version", 2, "upgrade pyweka-lpdisc"),
        ("nodes", [], "numbered from 0"),
        ("nodes.2.node", 7, "numbered from 0"),
        ("nodes.1.branch.parent", 3, "must follow its parent"),
        ("nodes.4.branch.parent", 1, "must follow its parent"),
        ("nodes.1.branch.attribute", "height", "lacks 'height'"),
        ("nodes.1.branch.attribute", "class", "lacks 'class'"),
        ("nodes.1.branch.ranges", [[None, 19]], "each value of one attribute once"),
        ("nodes.1.branch.ranges", [[None, 21]], "each value of one attribute once"),
        ("nodes.1.branch.ranges", [[None, np.nan]], "ends of numbers"),
        ("nodes.1.branch.ranges", [[None, "20"]], "Expected `float"),
        ("nodes.1.branch.missing", True, 'need "missing"'),
        ("nodes.1.branch.share", 0.2, "do not add up"),
        ("nodes.3.branch.labels", ["b"], "each value of one attribute once"),
        ("nodes.3.branch.labels", ["z"], "lacks 'z'"),
        ("nodes.1.counts", [1, 1], "for each class"),
        ("nodes.1.counts", [-1, 0, 1], ">= 0"),
        ("nodes.1.probabilities", [0, 0, np.nan], "Expected `float"),
        ("nodes.1.probabilities", [0, 0, 0.5], "do not add up"),
        ("classes", ["a"], "not those of its header"),
        ("absent", [9], "not those of its header"),
        ("parameters.colour", "red", "has no 'colour'"),
        ("parameters.unseen", "skip", "unseen"),
        ("parameters.costs", {"a": -1}, "not negative"),
    ],
)
def test_damage_is_named(place, value, message, content, tmp_path):
    *outer, last = (int(key) if key.isdecimal() else key for key in place.split("."))
    part = content
    for key in outer:
        part = part[key]
    part[last] = value
    with pytest.raises(InputError, match=message) as caught:
        loaded(content, tmp_path)
    assert "edited.json" in str(caught.value)


def test_it_names_no_class_for_java_to_create(content, tmp_path):
    content["learner"] = "weka.classifiers.rules.ZeroR"
    with pytest.raises(InputError, match="JSON does not hold"):
        loaded(content, tmp_path).save(tmp_path / "tree.model")


def test_each_kind_of_json_is_told_from_the_others(content, tmp_path):
    with pytest.raises(InputError, match="holds saved cuts, and not a model"):
        J48Classifier.load(FIXTURES / "cuts-version-4.json")
    for other in (LPDiscretizer, Scorecard):
        with pytest.raises(InputError, match="holds a tree, and not"):
            other.load(tmp_path / "tree.json")


def test_it_may_be_packed_or_saved_again_by_an_editor(content, tmp_path):
    loaded(content, tmp_path).save(tmp_path / "tree.json.gz")
    text = gzip.decompress((tmp_path / "tree.json.gz").read_bytes()).decode()
    (tmp_path / "notepad.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    for name in ("tree.json.gz", "notepad.txt"):
        assert J48Classifier.load(tmp_path / name).predict(ROWS).tolist() == CLASSES
