"""Our classes in Java processes of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer, convert, to_weka
from pyweka_lpdisc.weka.jars import jars
from tests.support import BAYES, FILTERED, FIXTURES, IRIS, LP_FILTER, PENGUINS, run, write_program

JAVA = shutil.which("java")
NO_PYTHON = {"PATH": "/nowhere", "LPDISC_PYTHON": ""}
FIT = [LP_FILTER, "-i", IRIS, "-c", "last"]
(WEKA_JAR,) = (jar for jar in jars() if Path(jar).name == "weka.jar")
WEKAS = [WEKA_JAR, *os.environ.get("LPDISC_OLD_WEKA", "").split()]


@pytest.fixture
def apart(tmp_path):
    """Runs Java with copies of the jars that lie in no Python environment."""
    path = os.pathsep.join(shutil.copy(jar, tmp_path) for jar in (jars()[0], WEKA_JAR))

    def java(*arguments, **env):
        result = run(JAVA, "-cp", path, *arguments, env=NO_PYTHON | env)
        return result.stdout + result.stderr

    return java


@pytest.mark.long
def test_python_is_found_beside_the_jars_by_its_variable_or_on_the_path(apart):
    assert "(0.8-1.75]" in run(JAVA, "-cp", os.pathsep.join(jars()), *FIT, env=NO_PYTHON).stdout
    assert "(0.8-1.75]" in apart(*FIT, LPDISC_PYTHON=sys.executable)
    assert "(0.8-1.75]" in apart(*FIT, PATH=str(Path(sys.executable).parent))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (None, "Cannot run program"),
        ("print('lpdisc filter protocol 99')", "another version"),
        ("print('No such command', file=sys.stderr); sys.exit(2)", "exit status 2 No such command"),
    ],
)
def test_a_python_that_is_absent_or_does_not_fit(code, cause, apart, tmp_path):
    printed = apart(*FIT, LPDISC_PYTHON=write_program(tmp_path / "python", code) if code else "")
    assert "Install or upgrade it with pip" in printed
    assert cause in printed


def test_a_released_model_with_the_filter_needs_only_the_jar(apart):
    printed = apart(FILTERED, "-l", FIXTURES / "iris-filter-version-2.model", "-T", IRIS)
    assert re.search("Correctly Classified Instances +146 ", printed)


@pytest.mark.long
def test_python_ends_when_its_jvm_is_killed():
    command = [
        FILTERED,
        "-t",
        IRIS,
        "-x",
        "150",
        "-F",
        LP_FILTER,
        "-W",
        "weka.classifiers.meta.Bagging",
    ]
    with subprocess.Popen(
        [JAVA, "-cp", os.pathsep.join(jars()), *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as jvm:
        # The filter's first note shows that Python is at work.
        next(line for line in jvm.stderr if line.startswith(b"LPDiscretize:"))
        children = psutil.Process(jvm.pid).children(recursive=True)
        jvm.kill()
    assert children
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [each for each in alive if each.status() != "zombie"] == []


@pytest.mark.parametrize("weka_jar", WEKAS, ids=["current", "old"][: len(WEKAS)])
@pytest.mark.long
def test_wekas_package_manager_installs_the_zip(weka_jar, iris, lpdisc, tmp_path):
    package, jar = tmp_path / "package.zip", shutil.copy(weka_jar, tmp_path)
    lpdisc("weka-package", "-o", package)

    def weka(*arguments):
        flags = [
            "-Dweka.packageManager.offline=true",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
        ]
        env = NO_PYTHON | {"WEKA_HOME": str(tmp_path / "home")}
        result = run(JAVA, *flags, "-cp", jar, *arguments, env=env)
        return result.stdout + result.stderr

    weka("weka.core.WekaPackageManager", "-offline", "-install-package", package)
    expected = J48Classifier("effcami").fit(iris.X, iris.y).to_text()
    assert expected in weka("weka.Run", ".CriterionJ48", "-criterion", "effcami", "-t", IRIS)
    assert "-max-branches <number>" in weka("weka.Run", ".CriterionJ48", "-h")
    assert "95.3333 %" in weka("weka.Run", FILTERED, "-t", IRIS, "-F", LP_FILTER, "-W", BAYES)
    cutter = LPDiscretizer(n_intervals="joint").fit(iris.X, iris.y)
    refitted = ["-t", IRIS, "-F", to_weka(cutter).to_commandline(), "-W", BAYES]
    assert "95.3333 %" in weka("weka.Run", FILTERED, *refitted)
    if weka_jar == WEKA_JAR:
        scored = weka("weka.Run", FILTERED, "-l", FIXTURES / "iris-version-1.model", "-T", IRIS)
        assert re.search("Correctly Classified Instances +146 ", scored)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"DISPLAY": ""}, "no display"),
        ({"DISPLAY": ":987", "JAVA_TOOL_OPTIONS": "-Djava.awt.headless=true"}, "is headless"),
    ],
)
def test_the_explorer_says_why_it_cannot_open(env, message):
    assert message in run(sys.executable, "-m", "pyweka_lpdisc", "gui", env=env, status=1).stderr


def test_boosting_gets_a_notice_once():
    boost = ["weka.classifiers.meta.AdaBoostM1", "-t", IRIS, "-no-cv", "-W", FILTERED, "--"]
    printed = run("java", "-cp", os.pathsep.join(jars()), *boost, "-F", LP_FILTER, "-W", BAYES)
    assert printed.stderr.count("joint leaves") == 1


@pytest.mark.skipif(not os.environ.get("LPDISC_JAVA_8"), reason="LPDISC_JAVA_8 is not set")
def test_on_java_8_weka_skips_our_package_and_still_works(lpdisc, tmp_path):
    lpdisc("weka-package", "-o", tmp_path / "package.zip")
    old = [Path(os.environ["LPDISC_JAVA_8"], "bin", "java"), "-cp", WEKA_JAR]
    env = {"WEKA_HOME": str(tmp_path / "home")}
    install = [
        "weka.core.WekaPackageManager",
        "-offline",
        "-install-package",
        tmp_path / "package.zip",
    ]
    run(*old, *install, env=env)
    result = run(
        *old, "-Dweka.packageManager.offline=true", "weka.Run", ".J48", "-t", IRIS, env=env
    )
    assert "Correctly Classified" in result.stdout
    assert "lpdisc can't be loaded" in result.stderr


def test_a_python_that_has_moved_is_named_in_short_lines(apart, write):
    write("/moved/bin/python", "python.txt")
    message = re.search(r"(?s)Training this needs.*?\tat ", apart(*FIT))[0]
    assert str(Path("/moved/bin/python")) in message
    assert max(map(len, message.splitlines())) < 90


@pytest.mark.long
@pytest.mark.parametrize("weka", WEKAS)
@pytest.mark.parametrize("line", ["LPJ48", "DistilledJ48", "CriterionJ48 -criterion gini -B"])
def test_the_trees_train_on_each_weka(line, weka, tmp_path):
    convert(PENGUINS, rows := tmp_path / "penguins.arff", class_column="species")
    path = os.pathsep.join([jars()[0], *(jar for jar in jars()[1:] if jar != WEKA_JAR), weka])
    command = f"weka.classifiers.trees.{line} -c 1 -x 2".split()
    printed = run(JAVA, "-cp", path, *command, "-t", rows, env={"LPDISC_PYTHON": sys.executable})
    percents = re.findall(r"Correctly Classified Instances +\d+ +(\S+)", printed.stdout)
    assert float(percents[-1]) > 90
