"""The kernels' solvers against the plain one, on tables large enough for pruning."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import LPDiscretizer
from pyweka_lpdisc.bins import table_optima
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.kernels import costs, entropy, lanes, short_columns
from pyweka_lpdisc.solver.kernels.pruning import costs_and_dip, dip_growth, new_walk, node_of
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.shortest_path import solve_plain, solve_shortest_path
from tests import oracles
from tests.support import (
    BREAST_CANCER,
    count_values,
    free_positions,
    network_distances,
    positions_of,
    run_python,
)

SHAPES = ["noise", "shift", "wave", "periodic", "runs", "rare", "mirror", "pairs"]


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
    elif shape == "pairs":  # with a few strays, long stretches of values that all tie
        x, y = x // 2, np.where(rng.random(rows) < 0.01, y, np.arange(rows) % 2)
    elif shape == "mirror":  # every partition ties with its mirror image
        y[rows // 2 :] = y[: rows // 2][::-1]
    weights = [None, rng.integers(1, 9999, rows) * 1.0, rng.lognormal(0, 2, rows)][rng.integers(3)]
    return count_values(x, y, n_classes + 1, weights)  # the last class is absent


def paths_by(solver, positions, objective, largest):
    (paths,) = solver(positions, OBJECTIVES[objective], largest, lambda done: None)
    return {g: path[: g + 1] for g, path in enumerate(paths.tolist(), start=1) if path[0] == 0}


def lowest_path(cumulative, distances, objective, size, tolerance):
    path = [len(cumulative) - 1]
    for layer in range(size - 1, -1, -1):
        totals = distances[layer, : path[-1]] + oracles.costs_to(cumulative, path[-1], objective)
        path.append(int(np.argmax(totals <= totals.min() + tolerance)))
    return path[::-1]


@pytest.fixture(params=["cami", "cami by every arc", "inconsistency"])
def objective(request, monkeypatch):
    """Each kernel, whatever the length of the column."""
    monkeypatch.setattr(short_columns, "is_short", lambda net: request.param != "cami")
    return request.param.split()[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_distance_and_every_path_is_that_of_the_quadratic_solver(shape, objective):
    rng = np.random.default_rng(SHAPES.index(shape))
    for _ in range(12):
        positions = free_positions(random_counts(rng, shape))
        layers = int(rng.choice([3, 10, 20]))
        expected = oracles.quadratic_distances(positions.cumulative, objective, layers)
        found = network_distances(positions, objective, layers)
        np.testing.assert_allclose(found, expected, rtol=0, atol=positions.tolerances[0] / 10)
        paths = paths_by(solve_shortest_path, positions, objective, layers)
        assert paths == paths_by(solve_plain, positions, objective, layers)
        assert paths == {
            size: lowest_path(
                positions.cumulative, expected, objective, size, positions.tolerances[0]
            )
            for size in range(1, layers + 1)
        }


def test_steps_that_each_count_as_a_tie_do_not_add_up(objective):
    # Beside one such row, a gain of less than 2.5 is a tie, and no single row changes that much.
    x, weights = np.arange(601.0), np.r_[np.ones(600), 2.5e12]
    y = np.r_[np.zeros(300, int), np.ones(300, int), 2]
    y[::7] = np.where(y[::7] < 2, 1 - y[::7], 2)
    positions = positions_of(count_values(x, y, 3, weights), Constraints(), False)
    for largest in (3, 5):
        fast, slow = (
            paths_by(each, positions, objective, largest)
            for each in (solve_shortest_path, solve_plain)
        )
        assert 285 < fast[3][1] <= 301
        assert fast[3] == slow[3]


def dip_excesses(net, state, first, last, lo, hi):
    """By how much the dip of a later start exceeds that of the first, and the bound on that."""
    node, most = node_of(net, state, lanes.spread(first // 2), lo, hi), 0.0
    for start in range(first, last + 1):
        own = costs_and_dip(net, state, node, start)[2]
        lanes.store(state.block_distances, 0, 0, own - costs_and_dip(net, state, node, first)[2])
        most = max(most, state.block_distances[0, 0])
    return most, dip_growth(net, state, node, first, last)


@pytest.mark.long
def test_no_start_of_a_run_dips_deeper_than_its_bound():
    rng, closest = np.random.default_rng(0), 0
    for shape in SHAPES * 3:
        net = costs.network_of(positions := free_positions(random_counts(rng, shape)))
        net, size = net._replace(logs=None, x_logs=None), positions.last + 1
        state = new_walk(net, np.zeros((size, 9)), np.zeros((size, 8), np.int32), 8)
        for _ in range(100):
            first, lo, hi = np.sort(rng.choice(size, 3, replace=False))
            last = min(first + rng.integers(32), lo - 1)
            excess, bound = dip_excesses(net, state, first, last, lo, hi)
            assert excess <= bound * (1 + 1e-9)
            closest = max(closest, excess / bound if bound else 0)
    assert closest > 0.5


def arcs_tried(positions):
    table = np.full((positions.last + 1, 9), np.inf)
    choices = np.empty((positions.last + 1, 8), np.int32)
    table[:, 0] = next(entropy.layers(positions, 1, lambda done: None))[0]
    steps = entropy.walk(costs.network_of(positions), table, choices, 8)
    return sum(tried for _, tried in steps)


@pytest.mark.parametrize("shape", SHAPES)
def test_pruning_does_happen_on_these_tables(shape):
    positions = free_positions(
        random_counts(np.random.default_rng(SHAPES.index(shape)), shape, 1500)
    )
    assert arcs_tried(positions) < 0.6 * positions.last * (positions.last + 1) / 2


@pytest.mark.parametrize(
    ("shape", "weighted", "least"),
    [
        *product(["pairs", "runs"], [False, True], [0, 30, 0.05]),
        *product(["alternating"], [False, True], [0, 30]),
        ("alternating", False, 0.05),
    ],
)
def test_ties_do_not_defeat_the_bounds(shape, weighted, least):
    rows = np.arange(20_000)
    x, y = rows // 2 if shape == "pairs" else rows, (rows // 4000 if shape == "runs" else rows) % 2
    weights = np.random.default_rng(0).uniform(0.5, 2, 10_000).repeat(2) if weighted else None
    positions = positions_of(count_values(x * 1.0, y, 2, weights), Constraints(least), False)
    assert arcs_tried(positions) < 150 * positions.last


@pytest.mark.parametrize("weight", [1, 1.1])
@pytest.mark.parametrize("cycle", ["01", "001", "0011", "0123", "shuffled"])
def test_starts_that_lie_midway_go_and_the_cuts_stay(cycle, weight):
    rng, rows = np.random.default_rng(0), 2402
    blocks = rng.permuted(np.tile([0, 1], (rows // 2, 1)), axis=1)
    y = np.resize(blocks if cycle == "shuffled" else [*map(int, cycle)], rows)
    counts = count_values(np.arange(rows) * 1.0, y, y.max() + 1, np.full(rows, weight))
    for forced in [(1700.5,), ()]:
        positions = positions_of(counts, Constraints(0.06, forced), False)
        fast, slow = (
            paths_by(each, positions, "cami", 12) for each in (solve_shortest_path, solve_plain)
        )
        assert fast == slow
    assert arcs_tried(positions) < 220 * rows


@pytest.mark.parametrize("shape", SHAPES)
def test_both_solvers_give_the_same_cuts_on_long_columns_under_constraints(shape, objective):
    rng = np.random.default_rng(SHAPES.index(shape))
    for least, forced in [(0, ()), (0.02, ()), (3, (0.5, 700.5))]:
        positions = positions_of(random_counts(rng, shape, 1500), Constraints(least, forced), False)
        fast, slow = (
            paths_by(each, positions, objective, 12) for each in (solve_shortest_path, solve_plain)
        )
        assert fast == slow


@pytest.mark.parametrize("options", [{}, {"n_intervals": 6}, {"min_interval_size": 0.1}])
def test_columns_side_by_side_get_what_each_gets_alone(options, objective, monkeypatch):
    rng = np.random.default_rng(0)
    for rows, weighted in [(3, False), (40, False), (40, True), (300, False), (300, True)]:
        y = np.where(rng.random(rows) < 0.1, None, rng.integers(0, 3, rows))
        X = np.round(rng.normal(size=(rows, 30)) * np.geomspace(0.1, 999, 30))
        X[rng.random(X.shape) < np.linspace(0, 1.1, 30) ** 3] = np.nan
        weights = rng.integers(0, 9, rows) / 4 if weighted else None
        cutter = LPDiscretizer(objective, missing_bin=True, **options)
        together = (
            cutter.fit(X, y, weights).cuts_,
            [cutter.table(f"x{at}").to_csv() for at in range(30)],
        )
        with monkeypatch.context() as patch:
            patch.setattr(table_optima, "_SHORT", 0)
            alone = (
                cutter.fit(X, y, weights).cuts_,
                [cutter.table(f"x{at}").to_csv() for at in range(30)],
            )
        assert together == alone


def test_a_small_table_loads_neither_numba_nor_scipy(tmp_path):
    code = """
        import sys
        from pyweka_lpdisc import csv_to_arff
        csv_to_arff(sys.argv[1], "out.arff", n_intervals="joint")
        print({"numba", "scipy", "joblib"} & set(sys.modules))
    """
    assert run_python(code, BREAST_CANCER, cwd=tmp_path).stdout == "set()\n"


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_large_column_needs_few_arcs_and_its_own_kernel_gives_the_same(n_classes):
    rng = np.random.default_rng(0)
    y = rng.integers(0, n_classes, 60_000)
    positions = free_positions(count_values(rng.normal(size=len(y)) + y / 3, y, n_classes))
    assert len(costs.network_of(positions).few_classes) == n_classes
    found = network_distances(positions, "cami", 9)
    for end in rng.integers(1, positions.last, 40):
        reached = found[:-1, :end] + oracles.costs_to(positions.cumulative, end, "cami")
        assert found[1:, end] == pytest.approx(reached.min(axis=1), abs=1e-8)
    assert arcs_tried(positions) < 40 * positions.last
    halved = replace(positions, cumulative=positions.cumulative / 2)  # needs the general kernel
    np.testing.assert_allclose(2 * network_distances(halved, "cami", 9), found, rtol=0, atol=1e-8)


@pytest.mark.parametrize("rows", [5000, 7000], ids=["in blocks", "alone"])
def test_threads_change_nothing(rows):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.integers(0, 300, (rows, 24))), np.arange(rows) % 3
    serial, *parallel = (LPDiscretizer(n_intervals=7, n_jobs=n).fit(X, y) for n in (1, 2, 5, -1))
    assert [(each.cuts_, each.scores_) for each in parallel] == [(serial.cuts_, serial.scores_)] * 3


def drain(screen):
    with suppress(OSError):
        while os.read(screen, 1000):
            pass


@pytest.mark.parametrize(("n_jobs", "with_jvm"), [(1, False), (2, True)])
@pytest.mark.long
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
            LPDiscretizer(n_intervals=300, n_jobs={n_jobs}).fit(X, y)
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
            # A terminal that nobody reads fills up, and then blocks the process.
            threading.Thread(target=drain, args=(screen,), daemon=True).start()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            # Left alone, the fit would run for many minutes.
            assert process.communicate(timeout=120)[0] == b"stopped\n"
        finally:
            process.kill()
            os.close(screen)
