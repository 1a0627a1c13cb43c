"""The JVM starts once per process, so each of these runs in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support import FIXTURES, run_python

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


@pytest.mark.long
def test_it_starts_silently_and_leaves_logging_alone():
    result = run_python(
        FIT + "import logging\nfit(), fit()\n"
        "assert not logging.root.handlers and logging.root.level == logging.WARNING"
    )
    assert result.stdout + result.stderr == ""


@pytest.mark.parametrize(
    "start",
    [
        "jvm.start(packages=True)",
        "jvm.start()\nClassifier(classname='weka.classifiers.meta.Bagging', options=['-I', '2'])",
        "jvm.add_bundled_jars(jars := [])\njpype.startJVM(classpath=jars, convertStrings=False)",
    ],
    ids=["packages", "after a meta classifier", "strings not converted"],
)
@pytest.mark.long
def test_it_joins_the_jvm_that_the_user_started(start, tmp_path):
    code = f"""
import jpype, weka.core.jvm as jvm
from weka.classifiers import Classifier
{start}
{FIT}
import pickle
from pyweka_lpdisc import compare
print(J48Classifier.load({str(FIXTURES / "iris-version-1.model")!r}).tree_size_ > 1)
fit().save("tree.model")
print(*pickle.loads(pickle.dumps(J48Classifier.load("tree.model"))).predict([[0], [9]]))
bagged = "weka.classifiers.meta.Bagging -W weka.classifiers.trees.CriterionJ48"
result = compare([[1], [2], [8], [9]] * 9, list("aabb") * 9, {{"bagged": bagged}}, folds=2)
print(*result.summary["accuracy"], "Confusion" in result.evaluation_text("bagged"))
"""
    assert run_python(code, cwd=tmp_path).stdout.split() == ["True", "a", "b", "1.0", "1.0", "True"]


@pytest.mark.long
def test_the_wrapper_copies_our_tree_in_the_users_jvm():
    result = run_python(
        "import weka.core.jvm as jvm\njvm.start()\n" + FIT + "print(*fit().predict([[0], [9]]))\n"
        "from weka.classifiers import Classifier\n"
        "ours = Classifier(classname='weka.classifiers.trees.CriterionJ48')\n"
        "print(Classifier.make_copy(ours).classname)\njvm.stop()"
    )
    assert result.stdout.split() == ["a", "b", "weka.classifiers.trees.CriterionJ48"]


@pytest.mark.long
def test_a_first_fit_on_a_thread_lets_python_exit():
    code = "import threading\nthreading.Thread(target=lambda: print(fit().tree_size_)).start()"
    assert run_python(FIT + code).stdout == "3\n"


@pytest.mark.posix
@pytest.mark.long
def test_sigterm_ends_the_process_in_the_usual_way(tmp_path):
    code = "import os, signal, time\nfit()\nos.kill(os.getpid(), signal.SIGTERM)\ntime.sleep(60)"
    run_python(FIT + code, status=-signal.SIGTERM, cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.linux
@pytest.mark.parametrize("start", [FIT + "fit()", "import weka.core.jvm as jvm\njvm.start()"])
@pytest.mark.long
def test_a_fork_is_named_and_the_child_can_exit(start):
    # Until the child has imported the package, JPype may call Java in any collection, and hang.
    fork = "import gc, os, sys\ngc.disable()\nif os.fork():\n    sys.exit(os.wait()[1])\n"
    code = f"{start}\n{fork}import pyweka_lpdisc\ngc.enable()\n{FIT}{REPORT}"
    assert "does not survive a fork" in run_python(code).stdout


@pytest.mark.parametrize("use", ["", "fit()"])
@pytest.mark.long
def test_a_stopped_jvm_is_named(use):
    code = f"{FIT}import weka.core.jvm as jvm\njvm.start()\n{use}\njvm.stop()\n{REPORT}"
    assert "was stopped" in run_python(code).stdout


@pytest.mark.skipif("LPDISC_JAVA_8" not in os.environ, reason="LPDISC_JAVA_8 is not set")
def test_java_8_is_named():
    printed = run_python(FIT + REPORT, env={"JAVA_HOME": os.environ["LPDISC_JAVA_8"]}).stdout
    assert "too old. Install Java 11" in printed


@pytest.mark.long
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
    hide += f"import sys\nsys.base_prefix = {str(tmp_path)!r}\n"
    result = run_python(hide + FIT + REPORT, env={"JAVA_HOME": str(tmp_path), "PATH": ""})
    advice = {"win32": "winget install", "darwin": "brew install", "linux": "apt-get install"}
    assert "no Java was found" in result.stdout and advice[sys.platform] in result.stdout


@pytest.mark.long
def test_too_little_heap_says_how_to_get_more():
    code = FIT + NOISE + REPORT.replace("fit()", "J48Classifier().fit(X, y)")
    assert "LPDISC_MAX_HEAP=8g" in run_python(code, env={"LPDISC_MAX_HEAP": "40m"}).stdout


def test_a_wrong_heap_size_does_not_end_the_process():
    assert "like 512m" in run_python(FIT + REPORT, env={"LPDISC_MAX_HEAP": "lots"}).stdout


@pytest.mark.long
def test_ctrl_c_raises_keyboard_interrupt_and_java_still_works():
    code = f"""{FIT}{NOISE}
import os, signal, threading, time
from pyweka_lpdisc.weka import jvm
def press_ctrl_c():
    while not jvm._running:
        time.sleep(0.01)
    if os.name == "nt":
        os.kill(0, signal.CTRL_C_EVENT)
    else:
        os.kill(os.getpid(), signal.SIGINT)
fit()
threading.Thread(target=press_ctrl_c).start()
try:
    J48Classifier(use_mdl_correction=False).fit(X, y)
except KeyboardInterrupt:
    print("interrupted", fit().tree_size_)
"""
    # On Windows the key reaches every program of a console, so this one has its own.
    own_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    assert run_python(code, creationflags=own_console).stdout == "interrupted 3\n"
