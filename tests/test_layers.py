"""The layout of the package: imports run one way, and only one folder touches Java."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

import pyweka_lpdisc
from tests.support import ROOT

PACKAGE = "pyweka_lpdisc"
LAYERS = [
    *("arrays", "text", "errors", "checks", "user_functions", "options", "progress"),
    *("user_estimators", "machine"),
    *(
        "table",
        "solver",
        "files",
        "databases",
        "display",
        "bins",
        "evidence",
        "discretizer",
        "weka",
    ),
    *("reading", "file_bins", "conversion", "explorer"),
    *("trees", "scorecard", "prediction", "comparison", "cli", "__main__"),
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / PACKAGE).rglob("*.py"))
}


def imports(source, package):
    """The full name of all that the source imports, wherever and however it does so."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call):
            if ast.unparse(node.func).endswith(("import_module", "__import__")):
                # A name that is not written out could not be checked, and so fails here.
                yield resolve_name(ast.literal_eval(node.args[0]), package)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == PACKAGE:
            yield f"{PACKAGE}.{node.attr}"


def imports_of(path):
    return list(imports(path.read_text("utf-8"), ".".join(path.parent.relative_to(ROOT).parts)))


def our_module(name):
    """The module behind an imported name. A public name leads to the one that defines it."""
    public = name.removeprefix(f"{PACKAGE}.")
    if public in pyweka_lpdisc.__all__:
        return getattr(pyweka_lpdisc, public).__module__
    while name and name not in MODULES:
        name = name.rpartition(".")[0]
    return name


def imported_modules(module):
    return set(map(our_module, imports_of(MODULES[module]))) - {"", PACKAGE, module}


def test_every_way_to_import_is_seen():
    source = """
from .a import b
def f():
    from .. import cli
    importlib.import_module("pyweka_lpdisc.trees.j48")
    import_module(".c", __package__)
    pyweka_lpdisc.compare()
"""
    names = {name.removeprefix(f"{PACKAGE}.") for name in imports(source, f"{PACKAGE}.bins")}
    assert names == {"bins.a.b", "cli", "trees.j48", "bins.c", "compare"}
    assert our_module(f"{PACKAGE}.compare") == f"{PACKAGE}.comparison.experiments"


def test_every_module_is_in_a_layer():
    assert {name.split(".")[1] for name in MODULES if name != PACKAGE} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_before_it(layer):
    members = [name for name in MODULES if name.split(".")[1:2] == [layer]]
    used = {other.split(".")[1] for name in members for other in imported_modules(name)}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])
    libraries = {name.split(".")[0] for member in members for name in imports_of(MODULES[member])}
    assert bool(libraries & {"jpype", "weka"}) == (layer == "weka")
    assert not libraries & {"numba", "llvmlite"}


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imported_modules(module) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_a_name_leads_to_one_or_two_files_and_hides_no_public_name():
    names = Counter(module.rpartition(".")[2] for module in MODULES)
    assert max(names.values()) <= 2
    assert names.keys().isdisjoint(pyweka_lpdisc.__all__)
