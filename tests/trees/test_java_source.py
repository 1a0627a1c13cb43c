"""The Java source compiles alone, and gives what `predict` and `predict_proba` give."""

import jpype
import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier
from tests.databases import plain_rows
from tests.support import java, run
from tests.trees import exported
from tests.trees.exported import CASES, as_milliseconds, assert_same_answers, tree_and_rows

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")]


def compiled(trees, folder):
    """Each tree's class, from a loader that knows only the JDK."""
    paths = [folder / f"Tree{at}.java" for at in range(len(trees))]
    for tree, path in zip(trees, paths, strict=True):
        path.write_text(tree.to_source(path.stem), encoding="ascii")
    run("javac", "--release", "8", "-Xlint:all,-options", "-Werror", "-cp", folder, *paths)
    loader = java("java.net.URLClassLoader")(
        [java("java.io.File")(str(folder)).toURI().toURL()], None
    )
    return [jpype.JClass(path.stem, loader) for path in paths]


def assert_agrees(tree_class, tree, rows):
    assert list(map(str, tree_class.COLUMNS)) == list(rows)
    cells = plain_rows(as_milliseconds(rows))
    classes = list(map(str, tree_class.CLASSES))
    predicted = [classes[int(tree_class.classify(row))] for row in cells]
    probabilities = np.array([list(tree_class.distribution(row)) for row in cells])
    order = [classes.index(str(label)) for label in tree.classes_]
    assert_same_answers(tree, rows, predicted, probabilities[:, order])


def test_every_kind_of_tree(tmp_path):
    pairs = [tree_and_rows(case) for case in CASES]
    pairs += [exported.deep_tree(), exported.wide_tree(), exported.large_tree()]
    classes = compiled([tree for tree, _ in pairs], tmp_path)
    for tree_class, (tree, rows) in zip(classes, pairs, strict=True):
        assert_agrees(tree_class, tree, rows)


def test_a_table_of_many_thousand_columns(tmp_path):
    names = [f'{at}:é "😀" {"x" * (at % 9)}' for at in range(20_000)]
    X = pd.DataFrame(np.zeros((8, len(names))), columns=names)
    X[names[-2]] = np.arange(8.0)
    tree = J48Classifier().fit(X, list("aaaabbbb"))
    (tree_class,) = compiled([tree], tmp_path)
    assert_agrees(tree_class, tree, X)


def test_labels_are_matched_and_refused_as_in_python(tmp_path):
    X = pd.DataFrame({"site": pd.Categorical(["Été", "7"] * 5)})
    tree = J48Classifier(unseen="error").fit(X, ["a", "b"] * 5)
    (tree_class,) = compiled([tree], tmp_path)
    assert_agrees(tree_class, tree, pd.DataFrame({"site": [" éTÉ", "7.0", "?", "NA", None]}))
    with pytest.raises(java("java.lang.IllegalArgumentException"), match="did not have: new"):
        tree_class.classify(["new"])


@pytest.mark.parametrize("name", ["", "class", "A B", "A{}", "String", "Part0", 3])
def test_a_name_that_would_not_compile_is_refused(name):
    with pytest.raises(InputError, match="cannot name the Java class"):
        tree_and_rows("one leaf")[0].to_source(name)
