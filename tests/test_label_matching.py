"""One table of cases for the five routes that match a later text to a label of training.

Each route must give the label in the table. Under `unseen="error"` it may refuse instead.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, Scorecard, WekaClassifier, to_weka
from tests.pmml_reader import read_back, stop_the_readers_jvm  # noqa: F401
from tests.support import J48, java, weka_load
from tests.trees.test_java_source import compiled

pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")

MISSING, UNSEEN = "(missing)", "(unseen)"
LIST, REFUSAL = "java.util.ArrayList", "java.lang.IllegalArgumentException"
# For each column of training: its labels, each with the later texts that must get it.
TABLE = {
    "words": {
        "Yes": ["yes", " YES ", "\tyes\r\n", "yes\xa0", "\u3000yes"],
        "Été": ["été", "ÉTÉ", "E\u0301te\u0301"],
        "straße": ["Straße"],
        "οδός": ["ΟΔΌΣ"],
        "[1]+[2] 😀!": ["[1]+[2] 😀! "],
        "a": ["a"],
        "A": ["A"],
        MISSING: [None, "", " ", "?", "NA", "n/a", "null", "None"],
        UNSEEN: ["new", "ete", "STRASSE", "y es", "yes\u2003", " a", "none"],
    },
    "line breaks": {
        "one\ntwo": ["one\r\ntwo", "ONE\r\ntwo\r\n"],
        "three\r\nfour": ["three\r\nfour", "three\nfour"],
        "five\r\nfour": ["Five\nfour"],
        UNSEEN: ["one two", "one\rtwo", "four"],
    },
    "numbers": {
        "1": ["1.0", "01", "+1", "1e0", "TRUE", " 1", "1\xa0"],
        "0": ["-0", "0.00", "false"],
        "007": ["7", "7.0"],
        "0.00001": ["1e-5", "1.0E-5"],
        "10000000": ["1.0E7"],
        "9007199254740993": ["9007199254740993.0"],
        "9007199254740992": ["9007199254740992"],
        "2": ["2"],
        "02": ["02"],
        MISSING: [None, "NA", "nan"],
        UNSEEN: ["3", "2.0", "1x", "1d", "0x1", "0_1", "\u0661", "09007199254740993"],
    },
    "dates": {
        "2024-03-01": ["2024-03-01 00:00:00", "2024-03-01T00:00:00.000", "2024-03-01 00:00"],
        "2024-03-02T08:30": ["2024-03-02 08:30:00+00", "2024-03-02T08:30:00Z"],
        "2024-03-03 08:30:15": ["2024-03-03 08:30:15.000000", "2024-03-03T08:30:15+00:00"],
        UNSEEN: ["2024-03-02", "2024-03-01T01:00:00+01:00", "20240301", "2024-03-03 08:30"],
    },
    "a label for nulls": {
        "NA": ["na", None, "", "N/A", "None"],
        "EU": ["eu"],
        UNSEEN: ["US", "none"],
    },
}


@cache
def tree_and_cases(column, unseen):
    """A tree with a class for each label, the later texts, and the probabilities that they get."""
    labels = [label for label in TABLE[column] if label not in (MISSING, UNSEEN)]
    X = pd.DataFrame({"x": pd.Categorical(labels * 3, labels)})
    tree = J48Classifier(unseen=unseen).fit(X, [*range(len(labels))] * 3)
    evenly = np.full(len(labels), 1 / len(labels))
    answers = dict(zip(labels, np.eye(len(labels)), strict=True))
    answers |= {MISSING: evenly, UNSEEN: evenly if unseen == "missing" else None}
    cases = [(label, answers[label]) for label in labels]
    cases += [(text, answers[label]) for label, texts in TABLE[column].items() for text in texts]
    return tree, *zip(*cases, strict=True)


def each_or_refusal(score, texts, refusal):
    for text in texts:
        try:
            yield list(score(text))
        except refusal:
            yield None


def in_python(tree, texts):
    def score(text):
        return tree.predict_proba(pd.DataFrame({"x": [text]}, dtype=object))[0]

    return each_or_refusal(score, texts, InputError)


def in_weka(tree, texts):
    model, attribute, listed = to_weka(tree).jobject, java("weka.core.Attribute"), java(LIST)

    def score(text):
        columns = [attribute("x", listed([text or ""]))]
        columns.append(attribute("class", listed(list(map(str, tree.classes_)))))
        rows = java("weka.core.Instances")("later", listed(columns), 1)
        rows.setClassIndex(1)
        rows.add(java("weka.core.DenseInstance")(1.0, [np.nan if text is None else 0.0, np.nan]))
        return model.distributionForInstance(rows.get(0))

    return each_or_refusal(score, texts, java(REFUSAL))


def assert_as_in_the_table(found, texts, expected, may_refuse):
    wrong = []
    for at, (text, answer, right) in enumerate(zip(texts, found, expected, strict=True)):
        if answer is None or pd.isna(answer).any():
            is_label = at < len(expected[0])  # The labels themselves come first.
            is_right = right is None or (may_refuse and not is_label)
        else:
            is_right = right is not None and np.allclose(answer, right)
        wrong += [] if is_right else [(text, answer)]
    assert not wrong


every_case = pytest.mark.parametrize(
    ("column", "unseen"), [(column, unseen) for column in TABLE for unseen in ("missing", "error")]
)


@every_case
def test_python(column, unseen):
    tree, texts, expected = tree_and_cases(column, unseen)
    assert_as_in_the_table(in_python(tree, texts), texts, expected, may_refuse=False)


@every_case
def test_weka(column, unseen):
    tree, texts, expected = tree_and_cases(column, unseen)
    assert_as_in_the_table(in_weka(tree, texts), texts, expected, may_refuse=unseen == "error")


@pytest.mark.parametrize("make", [J48Classifier, lambda: WekaClassifier(J48)])
def test_a_saved_model_gives_a_null_its_label_in_plain_weka(make, write, tmp_path):
    X = pd.DataFrame({"x": ["NA"] * 4 + ["EU"] * 6, "unused": ["u", "v"] * 5})
    make().fit(X, [*"aaaabbbbbb"]).save(path := tmp_path / "tree.model")
    header = "@relation r\n@attribute x {EU,NA}\n@attribute unused {u,v}\n@attribute class {a,b}\n"
    (row,) = weka_load(write(f"{header}@data\n?,u,?\n", "later.arff"))
    later = pd.DataFrame({"x": [None], "unused": ["u"]})
    for _ in range(2):  # It must also hold once the model has been loaded and saved again.
        model = java("weka.core.SerializationHelper").readAll(str(path))[0]
        assert list(model.distributionForInstance(row)) == [1, 0]
        loaded = type(make()).load(path)
        assert (loaded.predict_proba(later).tolist(), len(loaded.rules())) == ([[1, 0]], 2)
        assert loaded.get_params() == make().get_params()
        loaded.save(path)


@every_case
def test_sql(column, unseen, database):
    tree, texts, expected = tree_and_cases(column, unseen)
    database.load("t", {"n": "INTEGER", "x": "TEXT"}, list(enumerate(texts)))
    rows = sorted(database.select(tree.to_sql("t", database.dialect, keep="n"))[1])
    assert_as_in_the_table([row[2:] for row in rows], texts, expected, may_refuse=False)


@pytest.mark.long
@every_case
def test_pmml(column, unseen, tmp_path):
    tree, texts, expected = tree_and_cases(column, unseen)
    results = read_back(tree, pd.DataFrame({"x": texts}, dtype=object), tmp_path / "tree.pmml")
    found = [[result[f"p({label})"] for label in tree.classes_] for result in results]
    assert_as_in_the_table(found, texts, expected, may_refuse=unseen == "error")


@pytest.mark.long
@every_case
def test_java_source(column, unseen, tmp_path):
    tree, texts, expected = tree_and_cases(column, unseen)
    (source,) = compiled([tree], tmp_path)
    found = each_or_refusal(lambda text: source.distribution([text]), texts, java(REFUSAL))
    assert_as_in_the_table(found, texts, expected, may_refuse=False)


@pytest.mark.long
@pytest.mark.parametrize("column", TABLE)
def test_the_pmml_of_a_card(column, tmp_path):
    labels = [label for label in TABLE[column] if label not in (MISSING, UNSEEN)]
    y = np.concatenate([np.arange(200) < 10 + 20 * at for at in range(len(labels))])
    X = pd.DataFrame({"x": pd.Categorical(np.repeat(labels, 200), labels)})
    card = Scorecard(fixed_bins={"x": [[label] for label in labels]}).fit(X, y)
    later = pd.DataFrame({"x": tree_and_cases(column, "missing")[1]}, dtype=object)
    results = read_back(card, later, tmp_path / "card.pmml")
    assert [result["points"] for result in results] == card.points(later).tolist()


@pytest.mark.parametrize("labels", [["a\rb", "c"], ["a\r\nb", "a\nb"]])
def test_pmml_refuses_a_label_that_needs_its_carriage_return(labels, tmp_path):
    tree = J48Classifier().fit(pd.DataFrame({"x": labels * 3}), [0, 1] * 3)
    with pytest.raises(InputError, match="carriage return"):
        tree.to_pmml(tmp_path / "tree.pmml")


@pytest.mark.parametrize("trained", ["\n", "\r\n"])
@pytest.mark.parametrize("later", ["\n", "\r\n"])
def test_a_file_whose_line_ends_changed_inside_a_label(trained, later, lpdisc, tmp_path):
    X = pd.DataFrame({"x": [f"one{trained}two", "b"] * 3})
    J48Classifier(unseen="error").fit(X, [*"pq"] * 3).save(model := tmp_path / "tree.model")
    (path := tmp_path / "later.csv").write_bytes('x\n"one\ntwo"\nb\n'.replace("\n", later).encode())
    lpdisc("predict", model, path, "-o", out := tmp_path / "out.csv")
    assert pd.read_csv(out)["predicted"].tolist() == ["p", "q"]
    assert J48Classifier.load(model).predict(pd.read_csv(path)).tolist() == ["p", "q"]
