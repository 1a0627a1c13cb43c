import json

import pandas as pd
import pytest

from pyweka_lpdisc import DataWarning, LPDiscretizer, explore
from tests import oracles
from tests.support import IRIS


def test_every_row_measures_its_own_cuts(iris):
    table = explore(iris.X, iris.y, objective="inconsistency", max_intervals=5)
    assert table["attribute"].tolist() == [name for name in iris.X for _ in range(5)]
    for row in table.itertuples():
        counts = oracles.class_table(iris.X[row.attribute], iris.y, row.cuts)
        assert len(counts) == row.intervals
        assert row.inconsistency == pytest.approx(oracles.score(counts, "inconsistency"))
        assert row.cami == pytest.approx(oracles.information(counts))
        assert row.cair == pytest.approx(row.cami / oracles.entropy(counts))


@pytest.mark.parametrize("rule", ["auto", "effcami"])
def test_the_marked_sizes_are_those_that_the_discretizer_takes(rule, breast_cancer):
    table = explore(breast_cancer.X, breast_cancer.y, weka_mdl=False)
    marked = table[table["picked_by"].str.contains(rule)].set_index("attribute")["cuts"]
    fitted = LPDiscretizer(n_intervals=rule).fit(breast_cancer.X, breast_cancer.y)
    assert marked.to_dict() == fitted.cuts_


@pytest.mark.parametrize("settings", [{}, {"max_intervals": 2}, {"objective": "inconsistency"}])
def test_wekas_cuts_stand_beside_the_optimum_of_their_size(settings, iris):
    table = explore(iris.X, iris.y, **settings).dropna(subset="mdl_cami")
    assert (table["mdl_cami"] <= table["optimal_cami"] + 1e-12).tolist() == [True] * 4
    first = table.iloc[0]
    assert (first["attribute"], first["intervals"]) == ("sepallength", 3)
    assert (round(first["mdl_cami"], 3), round(first["optimal_cami"], 3)) == (0.652, 0.682)


def test_the_command_shows_the_class_counts_of_a_chosen_partition(lpdisc):
    printed = lpdisc("explore", IRIS, "--attribute", "petalwidth", "--intervals", 2).out
    rows = [line.split() for line in printed.splitlines()]
    assert rows[-2:] == [["(-inf-0.8]", "50", "0", "0"], ["(0.8-inf)", "0", "50", "50"]]
    assert "sepallength" not in printed
    records = json.loads(lpdisc("explore", IRIS, "--format", "json").out)
    assert (records[2]["cuts"], records[2]["mdl_cuts"]) == ([5.45, 6.15], [5.55, 6.15])


@pytest.mark.parametrize(
    ("values", "classes", "notice", "sizes"),
    [([1, 2], "aa", "only one class", [1]), (["x", "y"], "ab", "no numeric attribute", [])],
)
def test_a_table_with_nothing_to_cut_says_why(values, classes, notice, sizes):
    with pytest.warns(DataWarning, match=notice):
        table = explore(pd.DataFrame({"x": values}), list(classes), weka_mdl=False)
    assert table["intervals"].tolist() == sizes
