"""The written LP, as HiGHS reads and solves it."""

import re

import highspy
import numpy as np
import pytest

from pyweka_lpdisc import InputError, optimal_partitions, write_lp
from tests import own_rules
from tests.support import IRIS


def solved(path):
    """The optimum, and the names of the variables that are 1."""
    solver = highspy.Highs()
    solver.silent()
    assert solver.readModel(str(path)) == highspy.HighsStatus.kOk
    solver.run()
    assert solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    values = np.array(solver.getSolution().col_value)
    assert values == pytest.approx(values.round())
    return solver.getObjectiveValue(), np.array(solver.getLp().col_names_)[values > 0.5].tolist()


@pytest.mark.parametrize("suffix", ["lp", "mps"])
@pytest.mark.parametrize(
    "objective", ["cami", "inconsistency", "squared_error", "poisson", own_rules.wavy]
)
@pytest.mark.parametrize(
    "options",
    [{}, {"min_interval_size": 25}, {"forced_cuts": [5], "resolution": 0.5}, {"sample_weight": 1}],
    ids=str,
)
def test_highs_finds_our_score(options, objective, suffix, iris, tmp_path):
    x = iris.X["sepallength"]
    y = iris.X["petalwidth"] if objective in ("squared_error", "poisson") else iris.y
    if "sample_weight" in options:
        options = {"sample_weight": np.linspace(0.1, 2, 150), "relative_weights": True}
    best = optimal_partitions(x, y, objective=objective, max_intervals=4, **options)
    assert len(best) >= 3
    for size, partition in best.items():
        path = tmp_path / f"{size}.{suffix}"
        write_lp(x, y, path, n_intervals=size, objective=objective, **options)
        assert solved(path)[0] == pytest.approx(partition.score, abs=1e-9)


def test_a_reader_gets_from_the_names_to_the_cuts(lpdisc, tmp_path):
    path = tmp_path / "petal.lp"
    lpdisc("lp", IRIS, "--attribute", "petallength", "--intervals", 3, "-o", path)
    cut_at = dict(re.findall(r"Position (\d+) is the cut (\S+)", path.read_text()))
    ends = [name.rpartition("_to")[2] for name in solved(path)[1]]
    assert [cut_at[end] for end in ends[:-1]] == ["2.45", "4.75"]
    printed = lpdisc("lp", IRIS, "--attribute", "petallength", "--intervals", 3, "-o", "-").out
    assert printed == path.read_text()


def test_a_name_cannot_leave_its_comment(lpdisc, write, tmp_path):
    table = write('"größe\nEnd",y\n1,a\n2,a\n3,b\n4,b\n')
    lpdisc("lp", table, "--attribute", "größe\nEnd", "--intervals", 2, "-o", tmp_path / "a.lp")
    assert solved(tmp_path / "a.lp")[0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("x", "name", "size", "message"),
    [
        (np.arange(4), "a.txt", 2, "must end in .lp or .mps"),
        (np.arange(4), "a.lp", 5, "no solution; the most .* is 4"),
        (np.arange(4), "a.lp", "auto", "n_intervals must be"),
        (np.full(4, np.nan), "a.lp", 2, "no row has both"),
        (np.arange(2000), "a.lp", 3, "past the limit of 500,000"),
    ],
)
def test_what_has_no_program_is_refused(x, name, size, message, tmp_path):
    with pytest.raises(InputError, match=message):
        write_lp(x, np.arange(len(x)) % 2, tmp_path / name, n_intervals=size)
    assert not list(tmp_path.iterdir())


def test_two_intervals_need_few_variables(tmp_path):
    x, y = np.arange(3000), np.arange(3000) % 3 // 2
    write_lp(x, y, tmp_path / "a.mps", n_intervals=2, objective="inconsistency")
    assert solved(tmp_path / "a.mps")[0] == pytest.approx(999 / 3000)
