"""The examples in the README and the docs run as they are written."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from pyweka_lpdisc import J48Classifier, __all__, csv_to_arff, read_dataset
from pyweka_lpdisc.bundled import BREAST_CANCER, JAR
from tests.support import CRITERIA, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OLD_PYTHON = os.environ.get("LPDISC_JAVABRIDGE_PYTHON")


def examples(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize(
    ("page", "language"),
    [
        (page, language)
        for page in PAGES
        for language in ("python", "sh")
        if examples(page, language)
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_the_examples_run(page, language, tmp_path):
    shutil.copytree(ROOT / "arff_data", tmp_path / "arff_data")
    env = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "MPLBACKEND": "agg",
    }
    runner = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
    result = run(*runner, examples(page, language), env=env, cwd=tmp_path)
    assert not re.search("exception", result.stderr, re.I)  # Weka exits with 0 even when it fails


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall("^#+ (.*)", (page.parent / target).read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_every_public_name_is_documented():
    assert [name for name in __all__ if name not in (ROOT / "docs/python.md").read_text()] == []


@pytest.mark.skipif(not OLD_PYTHON, reason="run by make test-javabridge")
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_javabridge_gets_the_same_trees(mode, criterion, tmp_path):
    arff = tmp_path / "intervals.arff"
    csv_to_arff(BREAST_CANCER, arff, n_intervals=4, mode=mode)
    code = "import javabridge\n" + examples(ROOT / "docs/weka.md", "python javabridge")
    printed = run(OLD_PYTHON, "-c", code, JAR, arff, criterion).stdout
    data = read_dataset(arff)
    assert printed == J48Classifier(criterion).fit(data.X, data.y).to_text() + "\n"
