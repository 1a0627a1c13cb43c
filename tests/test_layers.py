"""Imports run one way through the packages, and only the bridge touches Java."""

import re

import pytest

from tests.support import ROOT

LAYERS = ["partition", "table", "formats", "bridge", "estimators", "experiments", "report", "cli"]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_before_it(layer):
    source = "".join(path.read_text() for path in (ROOT / "pyweka_lpdisc" / layer).rglob("*.py"))
    imported = set(re.findall(r"(?:from|import) pyweka_lpdisc\.(\w+)", source))
    assert not imported & set(LAYERS[LAYERS.index(layer) + 1 :])
    assert bool(re.search(r"(from|import) (jpype|weka)\b", source)) == (layer == "bridge")
