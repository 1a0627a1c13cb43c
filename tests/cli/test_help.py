import re
import shlex
import shutil
import sys

import pytest

from pyweka_lpdisc import convert
from pyweka_lpdisc.cli.catalogue import COMMANDS
from tests.support import BREAST_CANCER, ROOT, run

NAMES = [command.name for command in COMMANDS]


def test_each_command_has_one_whole_line_under_a_use(lpdisc, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    page = lpdisc("--help").out
    lines = dict(re.findall(r"^  ([a-z][\w-]+)  +(.*)", page, re.M))
    assert list(lines) == NAMES and len(NAMES) == 18
    assert all(re.search(r"[^.]\.$", line) for line in lines.values())
    assert re.findall("^(.*):$", page, re.M)[1:4] == [
        "Turn a table into discretized ARFF",
        "Train in Weka",
        "Compare with stock Weka",
    ]


def test_the_usual_options_come_first_and_every_option_stands_once(lpdisc):
    page = lpdisc("tree", "--help").out
    flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", page, re.M)
    assert flags[:3] == ["--class", "--criterion", "--distill"]
    assert len(flags) == len(set(flags))
    assert {"--delimiter", "--intervals", "--unpruned", "--search", "--help"} < set(flags)


@pytest.mark.long
def test_every_example_runs(lpdisc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("data.csv", "other.csv", "later.csv"):
        convert(BREAST_CANCER, name)
    for name in NAMES:
        (example,) = re.findall("^Example:\n  lpdisc (.*)", lpdisc(name, "--help").out, re.M)
        words = shlex.split(example.partition(">")[0])
        assert words[0] == name
        if name != "gui":  # It would open a window, and wait.
            lpdisc(*words)
    assert (tmp_path / "tree.pmml").exists()


@pytest.mark.long
def test_the_demo_shows_the_three_uses_and_its_advice_runs(lpdisc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "arff_data", "arff_data")
    printed = run(sys.executable, ROOT / "scripts" / "demo.py")
    assert printed.stderr == ""
    assert "J48 pruned tree" in printed.stdout
    methods = re.findall(r"^(\w+) +\d+\.\d+%", printed.stdout, re.M)
    assert methods == ["stock", "cami", "effcami", "cair", "distilled"]
    written = sorted(path.name for path in (tmp_path / "build" / "demo").iterdir())
    assert written == ["penguins.arff", "tree.json", "tree.png"]
    shutil.copy("arff_data/iris.csv", "YOUR.csv")
    advice = re.findall("^  lpdisc (.*)", printed.stdout, re.M)
    assert len(advice) == 3
    for line in advice:
        lpdisc(*line.split())
