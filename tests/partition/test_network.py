"""The pruned solver against the plain quadratic one, on tables large enough for pruning."""

import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import LPDiscretizer
from pyweka_lpdisc.partition import network, plain
from pyweka_lpdisc.partition.counts import count_values
from pyweka_lpdisc.partition.network import costs, entropy
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from tests import oracles
from tests.support import ROOT, free_positions, network_distances, run_python

SHAPES = ["noise", "shift", "wave", "periodic", "runs", "rare", "mirror"]


def random_counts(rng, shape, rows=500):
    n_classes = int(rng.integers(2, 8))
    x = np.arange(rows, dtype=float)
    y = rng.integers(0, n_classes, rows)
    if shape == "shift":
        x = (rng.normal(size=rows) + y / 2).round(rng.choice([2, 9]))
    elif shape == "wave":
        logits = 2 * np.sin(x[:, None] / 30 + np.arange(n_classes))
        y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    elif shape == "periodic":
        y = np.resize([0, 1, *y[: rng.integers(0, 5)]], rows)
    elif shape == "runs":
        y = np.where(rng.random(rows) < 0.2, y, y.repeat(40)[:rows])
    elif shape == "rare":
        y = np.where(rng.random(rows) < 0.01, y, y % 2)
    elif shape == "mirror":  # every partition ties with its mirror image
        y[rows // 2 :] = y[: rows // 2][::-1]
    weights = [None, rng.integers(1, 9999, rows) * 1.0, rng.lognormal(0, 2, rows)][rng.integers(3)]
    return count_values(x, y, n_classes + 1, weights)  # the last class is absent


def lowest_path(cumulative, distances, objective, size, tolerance):
    path = [len(cumulative) - 1]
    for layer in range(size - 1, -1, -1):
        totals = distances[layer, : path[-1]] + oracles.costs_to(cumulative, path[-1], objective)
        path.append(int(np.argmax(totals <= totals.min() + tolerance)))
    return path[::-1]


@pytest.mark.parametrize("objective", ["cami", "inconsistency"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_distance_and_every_path_is_that_of_the_quadratic_solver(shape, objective):
    rng = np.random.default_rng(SHAPES.index(shape))
    for _ in range(12):
        positions = free_positions(random_counts(rng, shape))
        layers = int(rng.choice([3, 10, 20]))
        expected = oracles.quadratic_distances(positions.cumulative, objective, layers)
        found = network_distances(positions, objective, layers)
        np.testing.assert_allclose(found, expected, rtol=0, atol=positions.tolerance / 10)
        problem = positions, OBJECTIVES[objective], range(1, layers + 1), lambda done: None
        paths = network.solve(*problem)
        assert paths == plain.solve(*problem)
        assert paths == {
            size: lowest_path(positions.cumulative, expected, objective, size, positions.tolerance)
            for size in range(1, layers + 1)
        }


@pytest.mark.parametrize("shape", SHAPES)
def test_pruning_does_happen_on_these_tables(shape):
    rng = np.random.default_rng(SHAPES.index(shape))
    positions = free_positions(random_counts(rng, shape))
    table = np.full((positions.last + 1, 9), np.inf)
    table[:, 0] = network_distances(positions, "cami", 1)[1]
    steps = entropy.walk(costs.network_of(positions, True), table, 8, 0, positions.last)
    all_arcs = positions.last * (positions.last + 1) / 2
    assert sum(tried for _, tried in steps) < 0.6 * all_arcs


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_large_column_needs_few_arcs_and_its_own_kernel_gives_the_same(n_classes):
    rng = np.random.default_rng(0)
    y = rng.integers(0, n_classes, 60_000)
    positions = free_positions(count_values(rng.normal(size=len(y)) + y / 3, y, n_classes))
    net = costs.network_of(positions, True)
    assert len(net.few_classes) == n_classes
    found = network_distances(positions, "cami", 9)
    for end in rng.integers(1, positions.last, 40):
        reached = found[:-1, :end] + oracles.costs_to(positions.cumulative, end, "cami")
        assert found[1:, end] == pytest.approx(reached.min(axis=1), abs=1e-8)
    table = np.full((positions.last + 1, 9), np.inf)
    table[:, 0] = found[1]
    assert sum(n for _, n in entropy.walk(net, table, 8, 0, positions.last)) < 40 * positions.last
    without_tables = network_distances(replace(positions, whole=False), "cami", 9)
    np.testing.assert_allclose(without_tables, found, rtol=0, atol=1e-8)


def test_threads_change_nothing():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.integers(0, 300, (2000, 12))), np.arange(2000) % 3
    serial, *parallel = (LPDiscretizer(n_intervals=7, n_jobs=n).fit(X, y) for n in (1, 2, 5, -1))
    assert [(each.cuts_, each.scores_) for each in parallel] == [(serial.cuts_, serial.scores_)] * 3


SOLVE = """
    from pyweka_lpdisc import optimal_partitions as solve
    print(solve([1, 2, 8], list("aab"), objective="inconsistency")[2].cuts)
"""


def test_only_the_first_run_compiles_unless_the_cache_is_stale_or_damaged(tmp_path):
    package, cache = tmp_path / "pyweka_lpdisc", tmp_path / "cache"
    shutil.copytree(ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__"))

    def notices():
        result = run_python(SOLVE, env={"NUMBA_CACHE_DIR": str(cache)}, cwd=tmp_path)
        assert result.stdout == "(5.0,)\n"
        return result.stderr.count("compiling")

    assert [notices(), notices()] == [1, 0]
    with (package / "partition/network/costs.py").open("a") as source:
        source.write("# an upgrade of a file that the kernels only call\n")
    assert notices() == 1
    for pattern in ("*predict*.nbi", "*within*.nbc"):
        (path,) = cache.rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
    assert [notices(), notices()] == [1, 0]


def test_it_works_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "pyweka_lpdisc"
    shutil.copytree(ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in each cache folder's place stops even root from writing there.
    for folder in [tmp_path, *(path.parent for path in package.rglob("__init__.py"))]:
        (folder / "__pycache__").touch()
    homes = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], f"{tmp_path}/__pycache__/x"
    )
    result = run_python(SOLVE, env=homes, cwd=tmp_path)
    assert result.stdout == "(5.0,)\n"
    assert "compiling" in result.stderr


@pytest.mark.parametrize(("n_jobs", "with_jvm"), [(1, False), (2, True)])
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_work(n_jobs, with_jvm):
    pty = pytest.importorskip("pty")
    code = f"""if True:
        import numpy as np
        from pyweka_lpdisc import J48Classifier, LPDiscretizer
        if {with_jvm}:
            J48Classifier().fit([[1], [2]], ["a", "b"])
        rng = np.random.default_rng(0)
        X, y = rng.random((200_000, 4)), rng.integers(0, 26, 200_000)
        try:
            LPDiscretizer(max_intervals=300, n_jobs={n_jobs}).fit(X, y)
        except KeyboardInterrupt:
            print("stopped")
    """
    screen, terminal = pty.openpty()
    options = {"stdout": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([sys.executable, "-c", code], **options) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"Finding cuts" not in shown:
                shown += os.read(screen, 1000)
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            # Left alone, the fit would run for many minutes.
            assert process.communicate(timeout=120)[0] == b"stopped\n"
        finally:
            process.kill()
            os.close(screen)
