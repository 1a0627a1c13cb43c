"""LPJ48 and DistilledJ48 as classifiers of Weka's, against the trees that Python grows."""

import os
import re
import sys

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    WekaClassifier,
    classpath,
    convert,
    read_dataset,
    to_weka,
)
from tests.experimenter import run_experiment
from tests.own_rules import gini
from tests.support import (
    BAYES,
    BREAST_CANCER,
    FILTERED,
    FIXTURES,
    IRIS,
    LP_FILTER,
    PENGUINS,
    java,
    run,
    run_java,
    weka_cross_validation,
    weka_distributions,
    weka_load,
    weka_object,
)

LP_J48 = "weka.classifiers.trees.LPJ48"
DISTILLED = "weka.classifiers.trees.DistilledJ48"
DEFAULTS = {LP_J48: J48Classifier("cami", discretizer=LPDiscretizer()), DISTILLED: DistilledJ48()}
CHANGED = {
    f"{LP_J48} -criterion cair -intervals 4 -mode static -M 5 -missing-bin": J48Classifier(
        "cair",
        discretizer=LPDiscretizer(n_intervals=4, missing_bin=True),
        mode="static",
        min_num_obj=5,
    ),
    f"{LP_J48} -R -Q 3": J48Classifier(
        "cami", discretizer=LPDiscretizer(), reduced_error_pruning=True, seed=3
    ),
    f"{DISTILLED} -criterion cair -max-leaves 4 -seed 2": DistilledJ48(
        "cair", max_leaves=4, seed=2
    ),
}


def assert_same(in_weka, tree, path):
    rows, data = weka_load(path), read_dataset(path)
    in_weka.buildClassifier(rows)
    tree.fit(data.X, data.y, data.weights)
    assert str(in_weka) == tree.to_text()
    declared = pd.DataFrame(tree.predict_proba(data.X), columns=tree.classes_)
    expected = declared.reindex(columns=data.y.cat.categories, fill_value=0)
    np.testing.assert_allclose(weka_distributions(in_weka, rows), expected, atol=1e-12)


@pytest.mark.parametrize("line", DEFAULTS | CHANGED)
def test_weka_grows_pythons_tree(line):
    in_weka = weka_object(line)
    again = weka_object(java("weka.core.Utils").toCommandLine(in_weka))
    for built in (in_weka, again):
        assert_same(built, (DEFAULTS | CHANGED)[line], BREAST_CANCER)


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
@pytest.mark.parametrize("name", DEFAULTS)
def test_so_it_does_on_the_corpus(name, corpus_file):
    if corpus_file.stem not in ("airline", "wine", "supermarket"):  # Their last is no usual class.
        assert_same(java(name)(), DEFAULTS[name], corpus_file)


@pytest.mark.long
@pytest.mark.parametrize("name", DEFAULTS)
def test_dates_a_label_for_nulls_and_a_class_in_front(name, write):
    lines = [
        f"{'yes' if (day > 14) != (place == 'NA') else 'no'},2020-01-{day:02}T23:30,{place}"
        for day in range(1, 29)
        for place in ("NA", "EU", "AS") * 2
    ]
    head = (
        "@relation r\n@attribute y {yes,no}\n@attribute day date \"yyyy-MM-dd'T'HH:mm\"\n"
        "@attribute place {NA,EU,AS}\n@data\n"
    )
    path = write(head + "\n".join(lines) + "\n", "days.arff")
    data = read_dataset(path, class_column="y")
    tree = DEFAULTS[name].fit(data.X, data.y)
    assert tree.score(data.X, data.y) == 1
    model = path.with_suffix(".model")
    printed = run_java(
        "-Duser.timezone=Asia/Tokyo", name, "-t", path, "-c", 1, "-d", model, "-x", 2
    )
    assert tree.to_text() in printed
    printed = run_java("-Duser.timezone=America/Lima", name, "-l", model, "-T", path, "-c", 1)
    assert re.search("Correctly Classified Instances +168 ", printed)
    loaded = WekaClassifier.load(model)
    assert loaded.predict(data.X).tolist() == data.y.tolist()
    assert loaded.rules()["rule"].tolist() == tree.rules()["rule"].tolist()


def test_the_experimenter_runs_them_and_gets_their_sizes():
    for name in DEFAULTS:
        folds = run_experiment(name, IRIS, folds=2)
        assert folds["Percent_correct"].min() > 85
        assert (folds["measureTreeSize"] == 2 * folds["measureNumLeaves"] - 1).all()
        assert folds["measureNumLeaves"].between(3, 6).all()


def test_the_explorer_lists_them_with_only_the_options_that_act():
    found = java("weka.core.ClassDiscovery").find(
        "weka.classifiers.Classifier", "weka.classifiers.trees"
    )
    shown = {}
    for name in DEFAULTS:
        assert name in found and not java(name).class_.getAnnotations()
        described = java("java.beans.Introspector").getBeanInfo(java(name).class_)
        shown[name] = {str(each.getName()) for each in described.getPropertyDescriptors()}
        methods = {str(each.getName()) for each in described.getMethodDescriptors()}
        assert {"globalInfo", *(f"{each}TipText" for each in shown[name])} <= methods
    assert shown[DISTILLED] == {"criterion", "maxLeaves", "constraints", "seed", "python"}
    assert shown[LP_J48] == {"criterion", "intervals", "confidenceFactor", "minNumObj", "python"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{DISTILLED} -C 0.1", "Illegal options"),
        (f"{DISTILLED} -criterion gini", "criterion must be one of"),
        (f"{LP_J48} -mode both", "static or dynamic"),
        (f"{LP_J48} -W {BAYES}", "Illegal options"),
    ],
)
def test_a_wrong_option_is_refused(line, message):
    with pytest.raises(java("java.lang.Exception"), match=message):
        weka_object(line).buildClassifier(weka_load(IRIS))


def test_a_released_distilled_tree_does_not_say_how_to_train_it():
    stored = to_weka(DistilledJ48.load(FIXTURES / "distilled-version-4.model")).jobject
    for copy in (stored, weka_object(java("weka.core.Utils").toCommandLine(stored))):
        with pytest.raises(java("weka.core.WekaException"), match="needs its teacher"):
            copy.buildClassifier(weka_load(IRIS))


def test_a_distilled_tree_behind_a_filter_is_scored_with_that_filter(iris, tmp_path):
    scaled = f"{FILTERED} -F weka.filters.unsupervised.attribute.Normalize -W {DISTILLED}"
    for model in (WekaClassifier(scaled), WekaClassifier(DISTILLED, discretizer=LPDiscretizer())):
        model.fit(iris.X, iris.y).save(tmp_path / "tree.model")
        loaded = WekaClassifier.load(tmp_path / "tree.model")
        assert loaded.score(iris.X, iris.y) == model.score(iris.X, iris.y) > 0.9


@pytest.mark.parametrize(
    "tree",
    [
        J48Classifier("cair"),
        J48Classifier("effcami", discretizer=LPDiscretizer(n_intervals=4), mode="static"),
        DistilledJ48(max_leaves=3),
    ],
    ids=str,
)
def test_to_weka_takes_a_tree_before_and_after_its_fit(tree):
    assert_same(to_weka(tree).jobject, tree, BREAST_CANCER)
    assert_same(to_weka(tree).jobject, tree, BREAST_CANCER)


def test_to_weka_takes_an_unfitted_discretizer_or_learner():
    rows = weka_load(IRIS)
    cutter = LPDiscretizer(n_intervals=3)
    whole = weka_object(f"{FILTERED} -W {BAYES}")
    whole.setFilter(to_weka(cutter).jobject)
    models = [
        whole,
        to_weka(WekaClassifier(BAYES, discretizer=cutter)).jobject,
        weka_object(f'{FILTERED} -F "{LP_FILTER} -intervals 3" -W {BAYES}'),
    ]
    assert (
        len({weka_cross_validation(each, rows, 3).rootMeanSquaredError() for each in models}) == 1
    )


@pytest.mark.parametrize(
    "estimator", [J48Classifier(gini), LPDiscretizer(gini), DistilledJ48(costs={"a": 2})], ids=type
)
def test_to_weka_refuses_what_only_python_can_train(estimator):
    with pytest.raises(InputError, match="Weka cannot be given"):
        to_weka(estimator)


def test_a_cross_validation_gets_each_kind_of_notice_once(tmp_path):
    path = tmp_path / "penguins.arff"
    convert(PENGUINS, path, class_column="species")
    command = [FILTERED, "-t", path, "-c", 1, "-F", LP_FILTER, "-W", BAYES]
    assert run("java", "-cp", classpath(), *command).stderr.count("LPDiscretize:") == 1


@pytest.mark.long
def test_a_classifier_of_the_users_is_found_on_classpath(write, tmp_path):
    source = """
        package org.example;
        public class Mine extends weka.classifiers.trees.J48 {
          static class Helper implements java.io.Serializable {}
          Helper helper = new Helper();
        }
    """
    run("javac", "-cp", classpath(), "-d", tmp_path / "classes", write(source, "Mine.java"))
    code = """if True:
        import sys
        from pyweka_lpdisc import WekaClassifier, read_dataset, study
        iris = read_dataset(sys.argv[1])
        result = study(iris, ["org.example.Mine", "weka.classifiers.trees.J48"], "auto", folds=2)
        WekaClassifier("org.example.Mine").fit(iris.X, iris.y).save("mine.model")
        print(result.modes, WekaClassifier.load("mine.model").score(iris.X, iris.y))
    """
    env = {"CLASSPATH": os.pathsep.join(["absent.jar", str(tmp_path / "classes")])}
    printed = run(sys.executable, "-c", code, IRIS, env=env, cwd=tmp_path).stdout
    assert printed == "{'Mine': 'dynamic', 'J48': 'dynamic'} 0.98\n"
