"""Imports run one way through the packages, and only the bridge touches Java."""

import ast
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

LAYERS = [
    *(
        "data",
        "partition",
        "binning",
        "scorecard",
        "formats",
        "jobs",
        "bridge",
        "estimators",
        "experiments",
        "report",
    ),
    "cli",
]
SOURCES = sorted((ROOT / "pyweka_lpdisc").rglob("*.py"))


def imports(source, package):
    """The full name of all that the source imports, at any depth and relatively too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{each.name}" for each in node.names)


def imports_of(path):
    return list(imports(path.read_text(), ".".join(path.parent.relative_to(ROOT).parts)))


def test_relative_imports_are_seen():
    found = imports("def f():\n    from .. import cli\nfrom .a import b", "pyweka_lpdisc.binning")
    assert set(found) == {"pyweka_lpdisc.cli", "pyweka_lpdisc.binning.a.b"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_before_it(layer):
    paths = (ROOT / "pyweka_lpdisc" / layer).rglob("*.py")
    names = [name.split(".") for path in paths for name in imports_of(path)]
    ours = {parts[1] for parts in names if parts[0] == "pyweka_lpdisc" and parts[1:]}
    assert not ours & set(LAYERS[LAYERS.index(layer) + 1 :])
    assert any(parts[0] in ("jpype", "weka") for parts in names) == (layer == "bridge")
