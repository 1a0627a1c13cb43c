"""A test finds no evidence in rounding error or in luck, and a report survives any failure."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyweka_lpdisc import DataWarning, compare, study
from pyweka_lpdisc.comparison.ranks import overall_p_values, rank_table
from pyweka_lpdisc.comparison.scores import corrected_p_value
from tests.latex import compiled, read
from tests.support import BAYES

NEEDS_NUMBERS = "weka.classifiers.functions.LinearRegression"


def test_two_folds_that_each_differ_by_one_row_are_no_win(iris):
    result = compare(iris, folds=2)
    right = {name: (75 * rows["accuracy"]).round() for name, rows in result.folds.groupby("method")}
    steady = [
        name
        for name, rows in right.items()
        if set(rows.to_numpy() - right["stock"].to_numpy()) == {1}
    ]
    assert steady
    assert result.summary.loc[steady, "p_value"].isna().all()
    assert set(result.summary.loc[steady, "versus_stock"]) == {"tie"}


@pytest.mark.parametrize("unit", [1e-20, 1, 1e9])
def test_rounding_error_is_no_variance(unit):
    right = np.array([70, 71, 64, 58, 9])
    ours, theirs = (right + 1) / 75 * unit, right / 75 * unit
    assert np.ptp(ours - theirs) > 0
    assert np.isnan(corrected_p_value(ours, theirs, 0.25))
    assert corrected_p_value(ours, np.nextafter(ours, 0), 0.25) == 1
    ours[0] = 72 / 75 * unit
    statistic = 1.2 / np.sqrt(0.2 * (1 / 5 + 0.25))
    assert corrected_p_value(ours, theirs, 0.25) == pytest.approx(2 * stats.t.sf(statistic, 4))


@pytest.mark.parametrize("unit", [1e-20, 1, 1e9])
@pytest.mark.parametrize("n_sets", [12, 24])
@pytest.mark.parametrize("seed", range(5))
def test_ranks_tie_what_is_equal_as_fractions(seed, n_sets, unit):
    random = np.random.default_rng(seed)
    sizes = random.choice([150, 300, 450], n_sets)
    right = random.integers(100, 140, (n_sets, 1)) + random.integers(-3, 6, (n_sets, 3))
    scores = pd.DataFrame(right / sizes[:, None] * unit, columns=list("abc"))
    exact = [Fraction(int(b - a), int(n)) for (a, b, _), n in zip(right, sizes, strict=True)]
    gains = [float(gain) for gain in exact if gain]
    if n_sets > 13:
        expected = stats.wilcoxon(gains, method="approx").pvalue
    else:
        signed = np.sign(gains) * stats.rankdata(np.abs(gains))
        expected = stats.permutation_test([signed], np.sum, permutation_type="samples").pvalue
    assert rank_table(scores, "a").loc["b", "wilcoxon_p_value"] == pytest.approx(expected)
    assert overall_p_values(scores[["a", "b"]])[0] == pytest.approx(expected)

    noisy = scores.assign(c=np.nextafter(scores["c"], 0))
    mean_ranks = stats.rankdata(-right, axis=1).mean(axis=0)
    assert rank_table(noisy, "a")["mean_rank"].tolist() == mean_ranks.tolist()
    assert overall_p_values(noisy)[0] == pytest.approx(stats.friedmanchisquare(*right.T).pvalue)


@pytest.mark.parametrize("learners", [[BAYES, NEEDS_NUMBERS], [NEEDS_NUMBERS]])
def test_a_report_of_a_learner_that_failed_on_every_set(learners, iris, breast_cancer, tmp_path):
    with pytest.warns(DataWarning, match="failed"):
        result = study({"iris": iris, "cancer": breast_cancer}, learners, ["raw", "auto"], folds=2)
    result.report(tmp_path)
    assert len(pd.read_csv(tmp_path / "failures.csv")) == 4
    assert "the ranks cover 0 data sets" in read(tmp_path / "accuracy-linearregression.tex")
    assert not (tmp_path / "ranks-linearregression.tex").exists()
    assert result["LinearRegression"].ranks.empty
    assert "Output written" in compiled(tmp_path / "study.tex")
