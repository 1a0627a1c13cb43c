"""A model gives the same answers whatever the order of the labels, or the zone of the JVM."""

import os
import re
import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    WekaClassifier,
    from_weka,
    read_dataset,
    to_weka,
)
from pyweka_lpdisc.weka.jars import jars
from tests.support import (
    BAYES,
    CRITERION_J48,
    FILTERED,
    IRIS,
    J48,
    LP_FILTER,
    java,
    run,
    run_python,
    weka_distributions,
    weka_load,
    weka_object,
)

REORDERED = """@relation later
@attribute id string
@attribute colour {red,purple,GREEN,blue}
@attribute outcome {yes,no}
@attribute x numeric
@data
a,red,yes,1
b,GREEN,no,1
c,blue,yes,9
d,purple,no,9
"""


@pytest.fixture
def table():
    X = pd.DataFrame({"x": [1.0, 2, 8, 9] * 9, "colour": ["red", "green", "blue"] * 12})
    return X, np.where((X.colour == "red") | (X.x > 5), "yes", "no")


@pytest.fixture
def reordered(write):
    rows = weka_load(write(REORDERED, "later.arff"))
    rows.setClassIndex(2)
    return rows


@pytest.mark.parametrize("cutter", [None, LPDiscretizer(n_intervals=2, group_labels=True)])
def test_a_classifier_matches_columns_labels_and_classes_by_name(cutter, table, reordered):
    bayes = WekaClassifier(BAYES, discretizer=cutter).fit(*table)
    later = pd.DataFrame({"x": [1, 1, 9, 9], "colour": ["red", "green", "blue", "purple"]})
    model, expected = to_weka(bayes).jobject, bayes.predict_proba(later)[:, ::-1]
    assert weka_distributions(model, reordered) == pytest.approx(expected)
    assert np.array(model.distributionsForInstances(reordered)) == pytest.approx(expected)
    evaluation = java("weka.classifiers.Evaluation")(reordered)
    assert list(evaluation.evaluateModel(model, reordered)) == [0, 1, 0, 0]


def test_a_filter_matches_by_name(table, reordered):
    cutter = LPDiscretizer(n_intervals=2, group_labels=True, unseen="missing").fit(*table)
    result = java("weka.filters.Filter").useFilter(reordered, to_weka(cutter).jobject)
    assert list(map(str, result)) == [
        "(-inf-5],red,yes",
        "(-inf-5],blue|green,no",
        "(5-inf),blue|green,yes",
        "(5-inf),?,no",
    ]


def test_a_filter_carries_strings(write):
    text = "@relation r\n@attribute s string\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
    data = from_weka(rows := weka_load(write(text + "one,1,a\ntwo,2,b\n", "data.arff")))
    front = to_weka(LPDiscretizer(n_intervals=2).fit(data.X, data.y)).jobject
    for _ in ("as fitted", "trained again"):
        result = java("weka.filters.Filter").useFilter(rows, front)
        assert list(map(str, result)) == ["one,(-inf-1.5],a", "two,(1.5-inf),b"]
        front.setInputFormat(rows)


def test_what_cannot_be_matched_is_an_error(table, reordered):
    def fails(tree, message):
        with pytest.raises(java("java.lang.IllegalArgumentException"), match=message):
            weka_distributions(to_weka(tree).jobject, reordered)

    X, y = table
    fails(J48Classifier(unseen="error").fit(X, y), "unseen in training: 'purple'")
    fails(J48Classifier().fit(X.assign(z=1), y), "lack the column 'z'")
    fails(J48Classifier().fit(X, np.char.add(y, "?!")), "'outcome' does not declare")


def test_a_model_from_an_array_goes_by_position(iris):
    tree = J48Classifier().fit(iris.X.to_numpy(), iris.y)
    found = weka_distributions(to_weka(tree).jobject, weka_load(IRIS))
    assert np.array_equal(found, tree.predict_proba(iris.X.to_numpy()))


@contextmanager
def jvm_in(zone):
    zones = java("java.util.TimeZone")
    usual = zones.getDefault()
    zones.setDefault(zones.getTimeZone(zone))
    try:
        yield
    finally:
        zones.setDefault(usual)


@pytest.fixture
def dated(write):
    hours = pd.date_range("2024-01-01", periods=200, freq="h")
    lines = [f"'{hour}',{'late' if at > 99 else 'early'}" for at, hour in enumerate(hours)]
    head = "@relation r\n@attribute t date 'yyyy-MM-dd HH:mm:ss'\n@attribute c {early,late}\n@data"
    return write("\n".join([head, *lines]), "dated.arff")


DATED_MODELS = {
    "raw": (J48Classifier("cami"), CRITERION_J48),
    "uncut": (J48Classifier(discretizer=LPDiscretizer()), FILTERED),
    "cut": (J48Classifier(discretizer=LPDiscretizer(cut_dates=True)), FILTERED),
    "stock": (WekaClassifier(J48), FILTERED),
}


@pytest.mark.parametrize("name", DATED_MODELS)
def test_a_model_with_dates_needs_only_the_jar_in_any_zone(name, dated, tmp_path):
    (classifier, class_name), data, path = DATED_MODELS[name], read_dataset(dated), tmp_path / "m"
    with jvm_in("America/Chicago"):
        classifier.fit(data.X, data.y).save(path)
    no_python = {"PATH": "/nowhere", "LPDISC_PYTHON": "/nowhere"}
    tokyo = [shutil.which("java"), "-Duser.timezone=Asia/Tokyo", "-cp", os.pathsep.join(jars())]
    mapped = ["weka.classifiers.misc.InputMappedClassifier", "-L", path, "-t", dated]
    for command in ([class_name, "-l", path], mapped):
        printed = run(*tokyo, *command, "-T", dated, env=no_python).stdout
        assert re.findall(r"Correctly Classified Instances +(\d+)", printed)[-1] == "200"
    with jvm_in("Asia/Tokyo"):
        assert type(classifier).load(path).score(data.X, data.y) == 1
        found = weka_distributions(to_weka(classifier).jobject, weka_load(dated))
    assert np.array_equal(found, classifier.predict_proba(data.X))


@pytest.mark.parametrize(
    "command", [J48, CRITERION_J48, f"{FILTERED} -F '{LP_FILTER} -cut-dates'".replace("'", '"')]
)
def test_a_model_that_weka_trained_in_another_zone(command, dated, tmp_path):
    with jvm_in("Asia/Tokyo"):
        model, rows = weka_object(command), weka_load(dated)
        model.buildClassifier(rows)
    objects = [model, java("weka.core.Instances")(rows, 0)]
    java("weka.core.SerializationHelper").writeAll(str(tmp_path / "m"), objects)
    data, loaded = read_dataset(dated), WekaClassifier.load(tmp_path / "m")
    assert loaded.score(data.X, data.y) == 1
    assert loaded.command.startswith(command.split()[0])
    if command != J48:  # Weka's own J48 does depend on the zone.
        with jvm_in("America/Chicago"):
            right = weka_distributions(model, weka_load(dated)).argmax(axis=1) == data.classes
        assert right.all()


def test_rows_show_the_same_times_on_both_sides(dated):
    data = read_dataset(dated)
    with jvm_in("Asia/Tokyo"):
        rows = weka_load(dated)
        assert (from_weka(rows).X["t"] == data.X["t"]).all()
        assert to_weka(data).jobject.get(0).value(0) == rows.get(0).value(0)


STRANGER = """
import java.io.*;
public class Stranger implements Serializable {
  private void readObject(ObjectInputStream in) { System.setProperty("stranger", "ran"); }
}
"""
LOAD_STRANGERS = """
import sys, jpype
from pyweka_lpdisc import InputError, WekaClassifier
from pyweka_lpdisc.weka.jars import jars
jpype.startJVM(classpath=[*jars(), sys.argv[1]], convertStrings=True)
stranger, packed = jpype.JClass("Stranger")(), jpype.JClass("weka.core.SerializedObject")
listed = jpype.JClass("java.util.ArrayList")([stranger])
for part in (stranger, listed, packed(stranger), packed(packed(stranger), True)):
    jpype.JClass("weka.core.SerializationHelper").write(sys.argv[1] + "/m", part)
    try:
        WekaClassifier.load(sys.argv[1] + "/m")
    except InputError as error:
        ran = jpype.JClass("java.lang.System").getProperty("stranger")
        print("class 'Stranger'" in str(error), ran)
"""


def test_a_class_that_is_no_part_of_weka_is_not_loaded(write, tmp_path):
    run("javac", write(STRANGER, "Stranger.java"))
    assert run_python(LOAD_STRANGERS, tmp_path).stdout.splitlines() == ["True None"] * 4


def test_nor_is_one_of_the_jdk_that_no_model_holds(tmp_path):
    java("weka.core.SerializationHelper").write(str(tmp_path / "m"), java("java.net.URI")("a"))
    with pytest.raises(InputError, match=r"'java\.net\.URI'"):
        WekaClassifier.load(tmp_path / "m")


@pytest.mark.parametrize(
    "learner",
    [
        *("bayes.BayesNet", "bayes.NaiveBayes -K", "functions.Logistic", "functions.SMO -M"),
        *("functions.MultilayerPerceptron -N 5", "functions.SimpleLogistic -I 5", "lazy.IBk"),
        *("lazy.KStar", "meta.AdaBoostM1", "meta.AttributeSelectedClassifier", "meta.Vote"),
        *("meta.ClassificationViaRegression", "rules.DecisionTable", "rules.JRip", "rules.PART"),
        *("trees.HoeffdingTree", "trees.LMT -I 3", "trees.RandomForest -I 3", "trees.REPTree"),
    ],
)
def test_wekas_usual_learners_load(learner, iris, tmp_path):
    # Weka keeps a long label as serialized bytes.
    X = iris.X.assign(note=["long" * 60, "short"] * 75)
    classifier = WekaClassifier(f"weka.classifiers.{learner}").fit(X, iris.y)
    classifier.save(tmp_path / "m")
    found = WekaClassifier.load(tmp_path / "m").predict_proba(X[::9])
    assert found == pytest.approx(classifier.predict_proba(X[::9]))
