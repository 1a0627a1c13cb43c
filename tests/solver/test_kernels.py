"""The build checks each kernel against its Python, and a call checks types, layout and status."""

import ctypes
import shutil

import numpy as np
import pytest

from pyweka_lpdisc import machine
from pyweka_lpdisc.machine import BASELINE, Floats1D, Kernel, KernelError
from pyweka_lpdisc.solver.kernels.cross_tables import _add_pairs
from tests.support import ROOT, run_python

SOLVE = """
    import sys
    from pyweka_lpdisc import optimal_partitions
    print(optimal_partitions(range(4000), [0] * 1000 + [1] * 3000)[2].cuts)
    print([name for name in ("numba", "llvmlite") if name in sys.modules])
"""


def pairs(**changes):
    cells = np.array([[0, 1, 1], [2, 3, 2]], dtype=np.uint16)
    return [
        *({"cells": cells, "weights": np.ones(3), "table": np.zeros((4, 4))} | changes).values()
    ]


def test_a_call_of_the_declared_types_runs():
    cells, weights, table = pairs()
    _add_pairs(cells, weights, table)
    assert table.tolist() == [[1, 0, 1, 0], [0, 2, 1, 1], [0, 0, 2, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    "weights",
    [np.ones(3, np.float32), np.ones(3, np.int64), np.ones((3, 1)), 1.0, None, [1.0] * 3],
    ids=["float32", "integers", "two axes", "number", "none", "list"],
)
def test_other_types_are_refused(weights):
    with pytest.raises(KernelError, match=r"not declared for the types|takes no list"):
        _add_pairs(*pairs(weights=weights))


@pytest.mark.parametrize(
    "changes",
    [
        {"weights": np.ones(6)[::2]},
        {"weights": np.ones(3, ">f8")},
        {"weights": np.frombuffer(bytearray(25), offset=1)},
        {"table": np.zeros((4, 4), order="F")},
        {"table": np.frombuffer(bytes(128)).reshape(4, 4)},
    ],
    ids=["strided", "big-endian", "unaligned", "Fortran", "read-only"],
)
def test_other_layouts_are_refused(changes):
    with pytest.raises(KernelError, match="in C's order"):
        _add_pairs(*pairs(**changes))


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "pyweka_lpdisc"
    shutil.copytree(ROOT / copy.name, copy, ignore=shutil.ignore_patterns("__pycache__"))
    return copy


def test_a_run_needs_no_compiler_and_writes_no_cache(package, tmp_path):
    before = set(tmp_path.rglob("*"))
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path))
    result = run_python(SOLVE, env=homes | {"PYTHONDONTWRITEBYTECODE": "1"}, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("(999.5,)\n[]\n", "")
    assert set(tmp_path.rglob("*")) == before


def test_machine_code_of_another_source_is_never_run(package, tmp_path):
    with (package / "solver/kernels/costs.py").open("a") as source:
        source.write("# This line was not there in the build.\n")
    assert "have not been built" in run_python(SOLVE, status=1, cwd=tmp_path).stderr


def total(values: Floats1D) -> float:
    if values[0] < 0:
        raise ValueError
    return float(values[0] + values[1])


def overflowing(number: int) -> float:
    """Python's integers grow, and those of machine code wrap around."""
    return float(number * number)


def uncompilable(number: int) -> bool:
    return bool(ctypes.c_int(number))


def build(function, folder, *arguments):
    from scripts.kernels import build_checked, compile_kernels

    kernel = Kernel(function, [{}])
    code = compile_kernels([kernel])
    build_checked(code, lambda: [kernel(argument) for argument in arguments], [BASELINE], folder)
    return kernel


@pytest.mark.long
def test_a_failing_status_is_an_error(tmp_path):
    kernel = build(total, tmp_path, np.array([1.0, 2.0]))
    library = ctypes.CDLL(str(machine.library_path(BASELINE, tmp_path)))
    assert kernel.run_in(library, (np.array([3.0, 5.0]),)) == 8
    with pytest.raises(KernelError, match="failed with status"):
        kernel.run_in(library, (np.array([-3.0, 5.0]),))


@pytest.mark.long
@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (overflowing, [3, 2**32], "differs from its Python"),
        (overflowing, [], "no check has run"),
        (uncompilable, [3], "nopython mode"),
    ],
)
def test_the_build_fails_and_leaves_no_library(function, arguments, message, tmp_path):
    with pytest.raises(Exception, match=message):
        build(function, tmp_path, *arguments)
    assert list(tmp_path.iterdir()) == []
