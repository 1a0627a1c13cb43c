"""Kernels are compiled once, cached, and give the same results as plain Python."""

import ctypes
import shutil
import signal

import pytest
from numba import types
from numba.extending import intrinsic

from pyweka_lpdisc.partition.kernels import machine
from tests.support import ROOT, run_python

SOLVE = """
    from pyweka_lpdisc import optimal_partitions as solve
    print(solve(range(4000), [0, 1] * 2000, objective="inconsistency")[2].cuts)
"""


@pytest.mark.long
def test_only_the_first_run_compiles_unless_the_cache_is_stale_or_damaged(tmp_path):
    package, cache = tmp_path / "pyweka_lpdisc", tmp_path / "cache"
    shutil.copytree(
        ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__", "resources")
    )

    def notices():
        result = run_python(SOLVE, env={"NUMBA_CACHE_DIR": str(cache)}, cwd=tmp_path)
        assert result.stdout == "(0.5,)\n"
        assert all("compiling" in line for line in result.stderr.splitlines())
        return result.stderr.count("compiling")

    assert [notices(), notices()] == [1, 0]
    with (package / "partition/kernels/costs.py").open("a") as source:
        source.write("# an upgrade of a file that the kernels only call\n")
    assert notices() == 1
    for path in cache.glob("*/*"):
        path.write_bytes(path.read_bytes()[:-40])
    assert notices() == 1
    assert notices() == 0


@pytest.mark.long
def test_it_works_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "pyweka_lpdisc"
    shutil.copytree(
        ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__", "resources")
    )
    # A file in each cache folder's place stops even root from writing there.
    for folder in [tmp_path, *(path.parent for path in package.rglob("__init__.py"))]:
        (folder / "__pycache__").touch()
    homes = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], f"{tmp_path}/__pycache__/x"
    )
    result = run_python(SOLVE, env=homes, cwd=tmp_path)
    assert result.stdout == "(0.5,)\n"
    assert "compiling" in result.stderr


def test_a_ctrl_c_that_the_compiler_swallows_is_not_lost():
    @intrinsic
    def interrupted(_):
        ctypes.CFUNCTYPE(None)(lambda: signal.default_int_handler(signal.SIGINT, None))()
        return types.int64(), lambda context, *_: context.get_constant(types.int64, 0)

    with pytest.raises(KeyboardInterrupt):
        machine.kernel(lambda: interrupted() + 1)()


FIT = """
    import json, sys
    import numpy as np
    {}
    from pyweka_lpdisc import LPDiscretizer
    from pyweka_lpdisc.partition import solvers
    solvers._MOST_FOR_PLAIN = {}
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 400)
    X = rng.normal(size=(400, 2)) + y[:, None]
    for goal in ("cami", "inconsistency"):
        print(LPDiscretizer(goal, 6, min_interval_size=5).fit(X, y).cuts_)
"""


@pytest.mark.parametrize("most_for_plain", [50_000, 0], ids=["plain", "kernel as Python"])
@pytest.mark.long
def test_without_the_compiler_the_cuts_are_the_same(most_for_plain, tmp_path):
    expected = run_python(FIT.format("", 50_000)).stdout
    assert (
        run_python(FIT.format("", most_for_plain), env={"NUMBA_DISABLE_JIT": "1"}).stdout
        == expected
    )
    package = tmp_path / "pyweka_lpdisc"
    shutil.copytree(ROOT / package.name, package, ignore=shutil.ignore_patterns("resources"))
    broken = FIT.format("import numba.core.cgutils as c; del c.get_item_pointer", most_for_plain)
    result = run_python(broken, env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")}, cwd=tmp_path)
    assert result.stdout == expected
    assert result.stderr.count("could not be compiled") == 1
