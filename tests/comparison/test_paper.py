import io

import pandas as pd
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer, compare
from pyweka_lpdisc.comparison.paper import covering_sample
from tests.support import ROOT


def as_table(printed):
    table = pd.read_csv(io.StringIO(printed.out), dtype={"sizes": str})
    return table.set_index(["table", "data", "sizes"])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_sample_has_349_rows_and_every_value(seed, breast_cancer):
    sample = covering_sample(breast_cancer, seed).X
    assert len(set(sample.index)) == len(sample) == 349
    for name in sample:
        assert set(sample[name].dropna()) == set(breast_cancer.X[name].dropna())


@pytest.mark.long
def test_the_docs_hold_the_tables_that_the_command_prints(lpdisc):
    printed = lpdisc("reproduce", "--format", "markdown").out
    assert printed.count("\n| Iris") == 16
    assert printed in (ROOT / "docs" / "paper.md").read_text()


@pytest.mark.long
def test_a_cell_is_an_ordinary_cross_validation(lpdisc, iris):
    table = as_table(lpdisc("reproduce", "--format", "csv", "--all-rows"))
    discretizer = LPDiscretizer("inconsistency", [2, 3, 4, 2])
    methods = {
        "static_gain_ratio": J48Classifier(discretizer=discretizer, mode="static"),
        "effcami": J48Classifier("effcami", discretizer=discretizer),
    }
    expected = compare(iris, methods=methods).summary["accuracy"]
    assert table.loc[(3, "Iris", "2342"), ["raw", *methods]].tolist() == expected.tolist()
    assert table.loc[(4, "Breast Cancer", "2" * 9), "raw"] == pytest.approx(0.945637, abs=5e-7)


@pytest.mark.long
def test_discretizing_first_is_labelled_optimistic(lpdisc, iris):
    table = as_table(lpdisc("reproduce", "--format", "csv", "--discretize-first"))
    assert table["cuts_fitted"].str.contains("optimistic").all()
    intervals = LPDiscretizer(n_intervals=5, encode="interval").fit_transform(iris.X, iris.y)
    # The table itself would be refused, and here its leak is what is measured.
    expected = compare(intervals.copy(), iris.y, {}).summary.loc["stock", "accuracy"]
    assert table.loc[(4, "Iris", "5555"), "static_gain_ratio"] == expected
