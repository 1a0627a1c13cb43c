"""The tests over many data sets, against SciPy and Table 6 of Demšar (JMLR, 2006)."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyweka_lpdisc.comparison.ranks import overall_p_values, rank_table

# AUC in thousandths. The paper ranks the two 975s of the last row but one apart.
AUC = pd.DataFrame(
    {
        "C4.5": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
        "m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
        "cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.1, 946],
        "m+cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
    }
)


def by_every_sign(gains):
    """Wilcoxon's exact p-value. The oldest SciPy's own `wilcoxon` is wrong where ranks tie."""
    differing = gains[gains != 0].to_numpy()
    signed = np.sign(differing) * stats.rankdata(np.abs(differing))
    return stats.permutation_test([signed], np.sum, permutation_type="samples").pvalue


def test_demsars_table():
    table = rank_table(AUC, "C4.5")
    assert table["mean_rank"].round(3).tolist() == [3.143, 2.0, 2.893, 1.964]
    assert table["p_value"].iloc[1:].tolist() == pytest.approx([0.019, 0.607, 0.016], abs=0.002)
    assert table.loc["m", ["wins", "ties", "losses"]].tolist() == [10, 2, 2]
    # The paper's 9.28 lacks the correction for ties, which SciPy makes.
    ties = np.mean([stats.tiecorrect(row) for row in AUC.rank(axis="columns").to_numpy()])
    statistic = 9.28 / ties
    expected = stats.chi2.sf(statistic, 3), stats.f.sf(13 * statistic / (42 - statistic), 3, 39)
    assert overall_p_values(AUC) == pytest.approx(expected, rel=0.01)
    plain = [by_every_sign(AUC[name] - AUC["C4.5"]) for name in AUC.columns[1:]]
    assert table["wilcoxon_p_value"].iloc[1:].tolist() == pytest.approx(plain)
    assert table["wilcoxon_holm_p_value"].min() == pytest.approx(3 * min(plain))


def test_two_methods_get_wilcoxons_test():
    scores = pd.DataFrame({"a": [1, 2, 3, 4], "b": [2, 4, 6, 8]})
    assert overall_p_values(scores) == (0.125, 0.125)
    assert rank_table(scores, "a").loc["b", "p_value"] == 0.125
