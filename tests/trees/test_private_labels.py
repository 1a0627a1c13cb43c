"""What is saved or handed on names no label of a column that the model does not use."""

import os
import pickle
import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import (
    DataWarning,
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    WekaClassifier,
    compare,
    convert,
    read_dataset,
    to_weka,
)
from pyweka_lpdisc.weka.jars import jars
from tests.java.test_plain_weka import WEKAS
from tests.support import (
    BAYES,
    CRITERION_J48,
    FILTERED,
    J48,
    java,
    run,
    run_java,
    weka_distributions,
    weka_load,
)

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "contact": [f"secret{number}@example.org" for number in range(600)],
        "doctor": RANDOM.choice(["secretA", "secretB", "secretC"], 600),
        "dose": RANDOM.normal(size=600).round(2),
        "site": RANDOM.choice(["north", "south"], 600),
    }
)
Y = pd.Series(np.where((X.dose > 0) & (X.site == "north"), "yes", "no"), name="outcome")
REPEATING = X.drop(columns="contact")
LEFT_OUT = "'contact' is left out as a row identifier"
GROUPING = LPDiscretizer(group_labels=True)
TREES = {
    "raw": J48Classifier("cami"),
    "reduced error": J48Classifier(reduced_error_pruning=True, unseen="error"),
    "cuts": J48Classifier(discretizer=LPDiscretizer()),
    "groups": J48Classifier(discretizer=GROUPING),
    "static groups": J48Classifier(discretizer=GROUPING, mode="static"),
    "stock": WekaClassifier(J48),
    "stock with groups": WekaClassifier(J48, discretizer=GROUPING, mode="dynamic"),
    "distilled": DistilledJ48(),
}


def serialized(java_object):
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(stream, java_object)
    return bytes(stream.toByteArray())


@pytest.fixture
def arff(tmp_path):
    REPEATING.assign(outcome=Y).to_csv(tmp_path / "rows.csv", index=False)
    convert(tmp_path / "rows.csv", tmp_path / "rows.arff")
    return tmp_path / "rows.arff"


@pytest.mark.parametrize(
    "model",
    [J48Classifier(), DistilledJ48(), LPDiscretizer(), Scorecard(), WekaClassifier(BAYES)],
)
@pytest.mark.parametrize("kind", [object, "category"])
def test_texts_that_nearly_all_differ_are_left_out(model, kind, tmp_path):
    rows = X.drop(columns="doctor").replace(X.contact[1], X.contact[0]).astype({"contact": kind})
    with pytest.warns(DataWarning, match=LEFT_OUT):
        model.fit(rows, Y)
    model.save(tmp_path / "saved")
    assert b"secret" not in (tmp_path / "saved").read_bytes() + pickle.dumps(model)
    use = getattr(model, "predict_proba", None) or model.transform
    assert np.array_equal(use(rows.assign(contact="new")), use(rows))


@pytest.mark.parametrize("table", [pl.from_pandas, lambda rows: dd.from_pandas(rows, 3)])
def test_they_are_left_out_of_other_tables_too(table):
    with pytest.warns(DataWarning, match=LEFT_OUT):
        assert "contact" not in LPDiscretizer().fit(table(X), Y).get_feature_names_out()


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet", "xlsx"])
def test_they_are_left_out_of_every_file_unless_they_are_asked_for(suffix, tmp_path):
    X.assign(outcome=Y).to_csv(tmp_path / "first.csv", index=False)
    convert(tmp_path / "first.csv", path := tmp_path / f"rows.{suffix}")
    with pytest.warns(DataWarning, match=LEFT_OUT):
        assert "contact" not in read_dataset(path).X
    asked = read_dataset(path, use="contact")
    assert "contact" in LPDiscretizer().fit(asked.X, asked.y).get_feature_names_out()


@pytest.mark.filterwarnings("ignore:.*is read as")
def test_dates_and_amounts_that_all_differ_stay():
    days = pd.date_range("2020-01-01", periods=600).strftime("%Y-%m-%d")
    rows = pd.DataFrame({"day": days, "paid": [f"${at:,}.50" for at in range(900, 1500)]})
    cutter = LPDiscretizer(cut_dates=True, n_intervals=2).fit(rows, np.arange(600) < 200)
    assert [len(cuts) for cuts in cutter.cuts_.values()] == [1, 1]


def test_stock_j48_gets_the_same_columns_in_a_comparison():
    with pytest.warns(DataWarning, match=LEFT_OUT):
        with_texts = compare(X[["contact", "dose"]], Y, folds=3)
    without = compare(X[["dose"]], Y, folds=3)
    columns = ["accuracy", "leaves"]
    assert with_texts.summary[columns].equals(without.summary[columns])


@pytest.mark.parametrize("kind", TREES)
def test_a_tree_names_no_label_of_a_column_that_it_does_not_test(kind, arff, tmp_path):
    ordered = REPEATING.astype({"doctor": pd.CategoricalDtype(sorted(set(X.doctor)), True)})
    tree = TREES[kind].fit(ordered, Y)
    tree.save(path := tmp_path / "tree.model")
    loaded = type(tree).load(path)
    loaded.save(tmp_path / "again.model")
    tree.to_pmml(tmp_path / "tree.pmml")
    texts = tree.to_text() + tree.to_sql("t") + tree.to_source("Tree") + tree.rules().to_csv()
    files = [file.read_bytes() for file in (*tmp_path.glob("*.model"), tmp_path / "tree.pmml")]
    wrapped = to_weka(tree).jobject
    pickled = pickle.dumps(loaded if kind == "distilled" else tree)  # A teacher uses every column.
    for content in (*files, texts.encode(), serialized(wrapped), pickled):
        assert b"secret" not in content and b"north" in content

    later = REPEATING.assign(doctor="new")
    expected = tree.predict_proba(REPEATING)
    for same in (tree, loaded, pickle.loads(pickled), type(tree).load(tmp_path / "again.model")):
        assert np.array_equal(same.predict_proba(later), expected)
    rows = weka_load(arff)
    order = [rows.classAttribute().indexOfValue(label) for label in tree.classes_]
    assert np.array_equal(weka_distributions(wrapped, rows)[:, order], expected)


def test_nor_does_a_tree_behind_a_discretizer_in_a_pipeline(tmp_path):
    for encode in ("ordinal", "interval", "woe"):
        steps = LPDiscretizer(group_labels=True, encode=encode), J48Classifier()
        pipeline = make_pipeline(*steps).fit(REPEATING, Y)
        pipeline[-1].save(path := tmp_path / "tree.model")
        assert b"secret" not in path.read_bytes()
        assert J48Classifier.load(path).to_text() == pipeline[-1].to_text()


def test_the_discretizer_of_a_saved_tree_leaves_such_a_column_out(tmp_path):
    tree = J48Classifier(discretizer=LPDiscretizer()).fit(REPEATING, Y)
    tree.save(tmp_path / "tree.model")
    expected = tree.discretizer_.transform(REPEATING).drop(columns="doctor")
    loaded = J48Classifier.load(tmp_path / "tree.model")
    assert loaded.discretizer_.transform(REPEATING).equals(expected)


def test_a_single_leaf_keeps_no_label_at_all(tmp_path):
    J48Classifier(discretizer=GROUPING).fit(X[["doctor"]], Y).save(path := tmp_path / "tree.model")
    assert b"secret" not in path.read_bytes()
    assert set(J48Classifier.load(path).predict(X[["doctor"]])) == {"no"}


def test_weka_can_train_it_again_on_all_columns(arff):
    rows = weka_load(arff)
    data = read_dataset(arff)
    wrapped = to_weka(J48Classifier(discretizer=GROUPING).fit(data.X, data.y)).jobject
    for row in rows:
        row.setClassValue(float(str(row.stringValue(0)) == "secretA"))
    wrapped.buildClassifier(rows)
    assert "doctor" in str(wrapped)


@pytest.mark.long
@pytest.mark.parametrize("weka", WEKAS)
@pytest.mark.parametrize(("kind", "name"), [("raw", CRITERION_J48), ("cuts", FILTERED)])
def test_wekas_command_line_takes_the_training_file_and_no_other_header(weka, kind, name, arff):
    data = read_dataset(arff)
    TREES[kind].fit(data.X, data.y).save(model := arff.with_suffix(".model"))
    command = ["java", "-cp", os.pathsep.join([jars()[0], weka]), name, "-l", model, "-T", arff]
    assert re.search("Correctly Classified Instances +600 ", run(*command).stdout)
    arff.write_text(re.sub("{(no|yes),(no|yes)}", r"{\2,\1}", arff.read_text()))
    for more in ([], ["-p", "0"]):
        refused = run(*command, *more)
        assert "not compatible" in refused.stderr and "1:" not in refused.stdout


@pytest.mark.long
@pytest.mark.parametrize("kind", ["raw", "cuts", "stock"])
def test_input_mapped_classifier_takes_it(kind, arff):
    TREES[kind].fit(REPEATING, Y).save(model := arff.with_suffix(".model"))
    mapped = "weka.classifiers.misc.InputMappedClassifier"
    printed = run_java(mapped, "-L", model, "-t", arff, "-T", arff)
    assert re.search("Correctly Classified Instances +600 ", printed)


def test_a_table_of_nothing_but_identifiers_is_refused():
    with pytest.raises(InputError, match="only identifies the rows"):
        J48Classifier().fit(X[["contact"]], Y)
