import json
import os
from pathlib import Path

import pytest

from pyweka_lpdisc import J48Classifier, csv_to_arff, read_dataset
from pyweka_lpdisc.bundled import BREAST_CANCER, JAR
from tests.support import CRITERIA, run

OLD_PYTHON = os.environ.get("LPDISC_JAVABRIDGE_PYTHON")


@pytest.mark.skipif(not OLD_PYTHON, reason="run by make test-javabridge")
@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_javabridge_gets_the_same_trees(mode, tmp_path):
    arff = tmp_path / "intervals.arff"
    csv_to_arff(BREAST_CANCER, arff, n_intervals=4, mode=mode)
    printed = run(OLD_PYTHON, Path(__file__).with_name("print_trees.py"), JAR, arff, *CRITERIA)
    data = read_dataset(arff)
    ours = {name: J48Classifier(name).fit(data.X, data.y).to_text() for name in CRITERIA}
    assert json.loads(printed.stdout.splitlines()[-1]) == ours
    assert len(set(ours.values())) > 1
