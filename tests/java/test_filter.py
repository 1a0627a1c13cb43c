"""LPDiscretize, in this process's JVM."""

import os
import struct
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from pyweka_lpdisc import LPDiscretizer, WekaClassifier, compare
from pyweka_lpdisc.weka.jars import jars
from tests.support import (
    BAYES,
    BREAST_CANCER,
    CRITERION_J48,
    FILTERED,
    IRIS,
    J48,
    LP_FILTER,
    MDL,
    java,
    run,
    weka_cross_validation,
    weka_filter,
    weka_load,
    weka_object,
)


def contents(rows):
    return [str(rows.attribute(at)) for at in range(rows.numAttributes())], [
        ([*map(str, row.toDoubleArray())], row.weight()) for row in rows
    ]


def servers():
    """On Windows, the Python of a virtual environment is a launcher with the real one below it."""
    below = psutil.Process().children(recursive=True)
    serving = [each for each in below if each.status() != "zombie" and "serve" in each.cmdline()]
    launchers = {each.ppid() for each in serving}
    return [each for each in serving if each.pid not in launchers]


def long_fit():
    """Starts one on a Java thread, and returns once Python is at work on it."""
    weka_filter(LP_FILTER, weka_load(IRIS))
    rng, (server,) = np.random.default_rng(0), servers()
    labels = ",".join(map(str, range(50)))
    rows = "".join(f"{rng.random()},{rng.integers(50)}\n" for _ in range(40_000))
    text = f"@relation r\n@attribute x real\n@attribute c {{{labels}}}\n@data\n{rows}"
    data, outcome = java("weka.core.Instances")(java("java.io.StringReader")(text)), {}
    data.setClassIndex(1)

    def fit():
        outcome["thread"] = java("java.lang.Thread").currentThread()
        with pytest.raises(java("java.lang.Exception")) as caught:
            weka_filter(f"{LP_FILTER} -max-intervals 1000", data)
        outcome["error"] = str(caught.value)

    def waits_for_python():
        frames = outcome["thread"].getStackTrace() if outcome else []
        return any("PythonProcess.await" in str(frame) for frame in frames)

    thread = threading.Thread(target=fit, daemon=True)
    thread.start()
    while not waits_for_python():
        time.sleep(0.02)
    time.sleep(0.3)
    return server, thread, outcome


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-intervals auto -objective inconsistency -max-intervals 3",
        "-intervals 4 -solver highs -relative-weights",
        "-resolution 2 -resolution mitoses=0.5 -forced-cuts mitoses=1.5 -min-interval-size 40",
    ],
)
def test_it_gives_what_the_command_writes_for_weights_and_missing_values(
    options, write, lpdisc, tmp_path
):
    head, rows = BREAST_CANCER.read_text().split("@data\n")
    weighted = (f"{row},{{{1 + at % 3 / 2}}}\n" for at, row in enumerate(rows.splitlines()))
    path = write(f"{head}@data\n{''.join(weighted)}", "weighted.arff")
    flags = f" {options}".replace(" -", " --").split()
    lpdisc("discretize", path, "-o", tmp_path / "o.arff", "--intervals", "joint", *flags)
    filtered = weka_filter(f"{LP_FILTER} {options}", weka_load(path))
    assert contents(filtered) == contents(weka_load(tmp_path / "o.arff"))


def test_sparse_rows_strings_and_dates(write):
    header = "@attribute x real\n@attribute s string\n@attribute d date yyyy\n@attribute c {a,b}"
    rows = "{1 p,2 2001}\n{0 -4,1 q,2 2002,3 b}\n" * 9
    data = weka_load(write(f"@relation r\n{header}\n@data\n{rows}", "d.arff"))
    filtered = weka_filter(LP_FILTER, data)
    assert isinstance(filtered.get(0), java("weka.core.SparseInstance"))
    texts = [[row.stringValue(at) for at in range(4)] for row in filtered]
    assert texts == [["(-2-inf)", "p", "2001", "a"], ["(-inf--2]", "q", "2002", "b"]] * 9


@pytest.mark.parametrize(("options", "cut"), [("-R 1,3", [0, 2]), ("-R 2-last -V", [0])])
def test_the_range(options, cut):
    rows = weka_filter(f"{LP_FILTER} {options}", weka_load(IRIS))
    assert [at for at in range(4) if rows.attribute(at).isNominal()] == cut


def test_every_fold_fits_its_own_cuts_with_one_python(iris):
    weka_filter(LP_FILTER, weka_load(IRIS))
    before = servers()
    inside = weka_cross_validation(
        weka_object(f"{FILTERED} -F {LP_FILTER} -W {BAYES}"), weka_load(IRIS)
    )
    ours = WekaClassifier(BAYES, discretizer=LPDiscretizer(n_intervals="joint"))
    expected = compare(iris, methods={"ours": ours}).summary.loc["ours", "auc"]
    assert inside.weightedAreaUnderROC() == pytest.approx(expected, abs=1e-12)
    assert [servers(), len(before)] == [before, 1]


def test_several_threads():
    texts = []
    for slots in (1, 4):
        line = f"weka.classifiers.meta.Bagging -print -num-slots {slots} -W {FILTERED} -- "
        bagged = weka_object(f'{line} -F "{LP_FILTER} -ordinal" -W {CRITERION_J48}')
        bagged.buildClassifier(weka_load(IRIS))
        texts.append(str(bagged))
    assert texts[0] == texts[1]
    assert "<= 2.45" in texts[0] or "<= 0.8" in texts[0]


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_a_fit_can_be_stopped_or_lose_its_python_and_the_next_one_works(how):
    server, thread, outcome = long_fit()
    outcome["thread"].interrupt() if how == "stop" else server.kill()
    thread.join(60)
    killed = "exit status 15" if os.name == "nt" else "exit status 137"
    assert {"stop": "InterruptedException", "kill": killed}[how] in outcome["error"]
    assert weka_filter(LP_FILTER, weka_load(IRIS)).attribute(0).isNominal()
    assert server not in servers()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-min-interval-size 200", "'sepallength': -min-interval-size asks for 200"),
        ("-objective best", "objective must be .*cami"),
    ],
)
def test_bad_input_is_wekas_exception_with_our_message(options, message):
    with pytest.raises(java("weka.core.WekaException"), match=message):
        weka_filter(f"{LP_FILTER} {options}", weka_load(IRIS))


def test_a_fitted_filter_holds_no_rows():
    rows, fitted = weka_load(IRIS), weka_object(LP_FILTER)
    rows.get(0).setValue(0, 1234.5678)
    fitted.setInputFormat(rows)
    java("weka.filters.Filter").useFilter(rows, fitted)
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(stream, fitted)
    assert struct.pack(">d", 1234.5678) not in bytes(stream.toByteArray())
    assert b"DenseInstance" not in bytes(stream.toByteArray())


@pytest.mark.parametrize(
    "line", [f"{LP_FILTER} -R 1,2 -V -ordinal -resolution 1 -resolution a=2", CRITERION_J48]
)
def test_wekas_own_checks_and_the_citation(line):
    name, *options = line.split()
    handler, editor = java("weka.core.CheckOptionHandler")(), java("weka.core.CheckGOE")()
    handler.setOptionHandler(java(name)())
    handler.setUserOptions(options)
    editor.setObject(java(name)())
    for check in (handler, editor):
        check.doTests()
        assert check.getSuccess()
    assert "Bryson" in str(java(name)().getTechnicalInformation().toBibTex())


def test_the_explorer_finds_an_editor_and_a_tip_for_each_option():
    tree = java(CRITERION_J48)()
    bean = java("java.beans.Introspector").getBeanInfo(tree.getClass(), java(J48).class_)
    properties = {str(each.getName()): each for each in bean.getPropertyDescriptors()}
    for name, kind in [("criterion", "SelectedTag"), ("maxBranches", "int")]:
        assert properties[name].getWriteMethod().getParameterTypes()[0].getSimpleName() == kind
        assert str(getattr(tree, f"{name}TipText")()).endswith(".")


def test_an_experiment_against_mdl(tmp_path):
    schemes = [weka_object(f"{FILTERED} -F {each} -W {BAYES}") for each in (MDL, LP_FILTER)]
    results, experiment = tmp_path / "results.arff", java("weka.experiment.Experiment")()
    producer = (
        "weka.experiment.CrossValidationResultProducer -W weka.experiment.ClassifierSplitEvaluator"
    )
    experiment.setResultProducer(weka_object(f"{producer} -- -W {BAYES}"))
    experiment.setResultListener(
        weka_object(f"weka.experiment.InstancesResultListener -O {results}")
    )
    descriptor, node = java("java.beans.PropertyDescriptor"), java("weka.experiment.PropertyNode")
    owner = experiment.getResultProducer()
    steps = [
        ("splitEvaluator", owner.getClass()),
        ("classifier", owner.getSplitEvaluator().getClass()),
    ]
    experiment.setPropertyPath([node(None, descriptor(name, kind), kind) for name, kind in steps])
    experiment.setPropertyArray(java("weka.classifiers.Classifier")[:](schemes))
    experiment.setUsePropertyIterator(True)
    experiment.setRunUpper(1)
    experiment.getDatasets().addElement(java("java.io.File")(str(IRIS)))
    experiment.initialize()
    experiment.runExperiment()
    experiment.postProcess()
    rows = weka_load(results)
    correct = np.array(rows.attributeToDoubleArray(rows.attribute("Percent_correct").index()))
    expected = [weka_cross_validation(each, weka_load(IRIS)).pctCorrect() for each in schemes]
    assert correct.reshape(2, 10).mean(axis=1) == pytest.approx(expected)


def test_cut_points_drop_downs_and_the_path_to_python():
    rows, own = weka_load(IRIS), weka_object(f"{LP_FILTER} -python {sys.executable}")
    tags = own.getIntervalsChoice().getTags()
    assert [str(tag.getReadable()) for tag in tags] == ["auto", "effcami", "joint", "as typed"]
    own.setIntervalsChoice(java("weka.core.SelectedTag")(0, tags))
    own.setInputFormat(rows)
    java("weka.filters.Filter").useFilter(rows, own)
    assert (list(own.getCutPoints(3)), own.getCutPoints(4)) == ([0.8, 1.75], None)
    assert own.getIntervals() == "auto"
    with pytest.raises(java("weka.core.WekaException"), match="/moved/python"):
        weka_filter(f"{LP_FILTER} -python /moved/python", rows)


def test_joint_says_why_it_leaves_an_attribute_uncut(iris, lpdisc, tmp_path):
    remark = "leaves 'sepallength', 'sepalwidth' uncut, because other attributes say the same"
    assert remark in lpdisc("discretize", IRIS, "-o", tmp_path / "o", "--intervals", "joint").out
    assert (
        remark
        in run("java", "-cp", os.pathsep.join(jars()), LP_FILTER, "-i", IRIS, "-c", "last").stderr
    )
    notes = LPDiscretizer(n_intervals="joint").fit(iris.X, iris.y).summary()["note"]
    assert notes.tolist() == ["others say the same"] * 2 + [""] * 2
