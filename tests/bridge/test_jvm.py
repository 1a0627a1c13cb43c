"""The JVM starts once per process, so each of these runs in a process of its own."""

import signal
import subprocess
import sys

import pytest

from tests.support import run_python

FIT = """
from pyweka_lpdisc import J48Classifier, LPDiscretizer, WekaError
def fit():
    tree = J48Classifier("cair", discretizer=LPDiscretizer(n_intervals=2))
    return tree.fit([[1], [2], [8], [9]], list("aabb"))
"""
REPORT = "try:\n    fit()\nexcept WekaError as error:\n    print(error)"
NOISE = """
import numpy as np
rng = np.random.default_rng(0)
X, y = rng.normal(size=(600_000, 10)), rng.integers(0, 5, 600_000)
"""


def test_it_starts_silently_and_leaves_logging_alone():
    # The solver announces its first compile, so get that done in a process without a JVM.
    run_python(FIT + "LPDiscretizer(n_intervals=2).fit([[1], [2], [8], [9]], list('aabb'))")
    result = run_python(
        FIT + "import logging\nfit(), fit()\n"
        "assert not logging.root.handlers and logging.root.level == logging.WARNING"
    )
    assert result.stdout + result.stderr == ""


def test_it_joins_the_jvm_that_the_user_started():
    result = run_python(
        "import weka.core.jvm as jvm\njvm.start()\n" + FIT + "print(*fit().predict([[0], [9]]))\n"
        "from weka.classifiers import Classifier\n"
        "ours = Classifier(classname='weka.classifiers.trees.CriterionJ48')\n"
        "print(Classifier.make_copy(ours).classname)\njvm.stop()"
    )
    assert result.stdout.split() == ["a", "b", "weka.classifiers.trees.CriterionJ48"]


def test_the_user_can_use_the_wrapper_after_us():
    result = run_python(
        FIT + "fit()\nimport weka.core.jvm as jvm\njvm.start()\n"
        "from weka.classifiers import Classifier\n"
        "print(Classifier(classname='weka.classifiers.trees.J48').to_commandline())"
    )
    assert "J48 -C 0.25 -M 2" in result.stdout


def test_no_java_says_how_to_get_it(tmp_path):
    # Hides the system's JVMs from the finder, as on a machine that has none.
    hide = "import jpype._jvmfinder as finder\nfinder.JVMFinder.find_libjvm = lambda *_: None\n"
    result = run_python(hide + FIT + REPORT, env={"JAVA_HOME": str(tmp_path)})
    assert "apt-get install default-jdk-headless" in result.stdout


def test_too_little_heap_says_how_to_get_more():
    code = FIT + NOISE + REPORT.replace("fit()", "J48Classifier().fit(X, y)")
    assert "LPDISC_MAX_HEAP=8g" in run_python(code, env={"LPDISC_MAX_HEAP": "40m"}).stdout


def test_a_wrong_heap_size_does_not_end_the_process():
    assert "like 512m" in run_python(FIT + REPORT, env={"LPDISC_MAX_HEAP": "lots"}).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_raises_keyboard_interrupt_and_java_still_works():
    code = f"""{FIT}{NOISE}
import threading, time
from pyweka_lpdisc.bridge import calls
def announce():
    while not calls._running:
        time.sleep(0.01)
    print("training", flush=True)
fit()
threading.Thread(target=announce).start()
try:
    J48Classifier(use_mdl_correction=False).fit(X, y)
except KeyboardInterrupt:
    print("interrupted", fit().tree_size_)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "training\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=120)[0] == "interrupted 3\n"
        finally:
            child.kill()
