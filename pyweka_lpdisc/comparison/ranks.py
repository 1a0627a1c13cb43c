"""Tests over several data sets, after Demšar (JMLR, 2006). Rank 1 is best."""

import math
from itertools import permutations, product

import numpy as np
import pandas as pd
from scipy import stats

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.comparison.ties import tied_differences, without_rounding_noise

SIGNIFICANCE = 0.05

MOST_DATASETS = 10
"""Demšar trusts the approximations with more than these."""
_DRAWS = 200_000
# Up to so many tied gains, every choice of their signs is counted, as in SciPy.
_MOST_ENUMERATED = 13


def rank_table(scores: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Return each method's ranks and tests against the baseline.

    The scores are by data set and method, and higher is better.
    """
    ranks = _ranks(scores)
    mean = ranks.mean()
    others = scores.columns.drop(baseline) if baseline in scores else scores.columns[:0]
    gains = pd.DataFrame({name: _gains(scores[name], scores[baseline]) for name in others})
    wilcoxon = pd.Series([wilcoxon_p_value(gains[name]) for name in gains], gains.columns, float)
    gaps = mean[gains.columns] - mean.get(baseline, np.nan)
    p_values = pd.Series([_rank_p_value(ranks, gap) for gap in gaps], gains.columns, float)
    if len(mean) == 2:
        p_values = wilcoxon
    columns = {
        "mean_rank": mean,
        "p_value": p_values,
        "holm_p_value": _holm(p_values),
        "datasets": len(ranks),
        "wilcoxon_p_value": wilcoxon,
        "wilcoxon_holm_p_value": _holm(wilcoxon),
        "wins": (gains > 0).sum().astype("Int64"),
        "ties": (gains == 0).sum().astype("Int64"),
        "losses": (gains < 0).sum().astype("Int64"),
    }
    return pd.DataFrame(columns, mean.index)


def _ranks(scores: pd.DataFrame) -> pd.DataFrame:
    by_data_set = np.reshape(
        [without_rounding_noise(row) for row in scores.to_numpy(np.float64)], scores.shape
    )
    table = pd.DataFrame(by_data_set, scores.index, scores.columns)
    return table.rank(axis="columns", ascending=False)


def _gains(ours: "pd.Series[float]", theirs: "pd.Series[float]") -> "pd.Series[float]":
    return pd.Series(tied_differences(np.asarray(ours, np.float64), np.asarray(theirs, np.float64)))


def _rank_p_value(ranks: pd.DataFrame, mean_gap: float) -> float:
    n_datasets, n_methods = ranks.shape
    if n_datasets < 2:
        return np.nan
    standard_error = math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))
    p_value = float(2 * stats.norm.sf(abs(mean_gap) / standard_error))
    if n_datasets > MOST_DATASETS:
        return p_value
    return max(p_value, rank_gap_p_value(ranks.to_numpy(), mean_gap * n_datasets))


def _holm(p_values: "pd.Series[float]") -> "pd.Series[float]":
    ascending = p_values.sort_values()
    return (ascending * np.arange(len(ascending), 0, -1)).cummax().clip(upper=1)


def wilcoxon_p_value(gains: "pd.Series[float]") -> float:
    """Return the two-sided p-value of the signed ranks.

    Data sets on which the two tie take no part.
    """
    if len(gains) < 2:
        return np.nan
    differing = gains[gains != 0]
    if differing.empty:
        return 1.0
    if differing.abs().is_unique:
        return float(stats.wilcoxon(differing).pvalue)
    # Older versions of SciPy take tied ranks for untied ones.
    ranks = stats.rankdata(differing.abs())
    signed_sum = abs(ranks @ np.sign(differing))
    if len(ranks) > _MOST_ENUMERATED:
        return float(2 * stats.norm.sf(signed_sum / math.sqrt(ranks @ ranks)))
    all_signs = np.array(list(product((-1, 1), repeat=len(ranks))))
    return float(np.mean(np.abs(all_signs @ ranks) >= signed_sum))


def overall_p_values(scores: pd.DataFrame) -> tuple[float, float]:
    """Return Friedman's p-value, and Iman and Davenport's.

    Of two methods both are wrong, and give Wilcoxon's.
    """
    n_datasets, n_methods = scores.shape
    if min(scores.shape) < 2:
        return np.nan, np.nan
    ranks = _ranks(scores).to_numpy()
    if n_methods == 2 or not np.ptp(ranks):
        p_value = wilcoxon_p_value(_gains(scores.iloc[:, 0], scores.iloc[:, 1]))
        return p_value, p_value
    statistic, p_value = map(float, np.array(stats.friedmanchisquare(*ranks.T)))
    if n_datasets <= MOST_DATASETS:
        exact = permutation_friedman_p_value(ranks)
        return max(p_value, exact), exact
    rest = n_datasets * (n_methods - 1) - statistic
    ratio = (n_datasets - 1) * statistic / rest if rest > 1e-9 else np.inf
    freedom = n_methods - 1, (n_methods - 1) * (n_datasets - 1)
    least = least_p_value(n_datasets, n_methods)
    return max(p_value, least), max(float(stats.f.sf(ratio, *freedom)), least)


def critical_difference(n_datasets: int, n_methods: int) -> float:
    """Return Nemenyi's critical difference. Mean ranks that lie closer are not shown to differ."""
    quantile = stats.studentized_range.ppf(1 - SIGNIFICANCE, n_methods, np.inf)
    return float(quantile * math.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets)))


def permutation_friedman_p_value(ranks: Floats) -> float:
    """Return Friedman's p-value by permutation, from ranks by data set and method.

    Iman and Davenport's statistic gives the same.

    Both rise with the sum of the squared rank sums. It is exact if the orders can be counted, and
    otherwise from seeded draws.
    """
    n_datasets, n_methods = ranks.shape
    observed = np.square(ranks.sum(axis=0)).sum()
    sums = ranks[:1]  # Renaming the methods changes nothing, so one set may keep its order.
    is_exact = math.factorial(n_methods) ** (n_datasets - 1) <= _DRAWS
    random = np.random.default_rng(0)
    for row in ranks[1:]:
        if is_exact:
            orders = np.array(list(permutations(row)))
            sums = (sums[:, None] + orders).reshape(-1, n_methods)
        else:
            sums = sums + random.permuted(np.tile(row, (_DRAWS, 1)), axis=1)
    as_extreme = int((np.square(sums).sum(axis=1) >= observed).sum())
    if is_exact:
        return as_extreme / len(sums)
    return max((as_extreme + 1) / (_DRAWS + 1), least_p_value(n_datasets, n_methods))


def least_p_value(n_datasets: int, n_methods: int) -> float:
    """Return the chance that all data sets agree on one order."""
    return math.exp(-(n_datasets - 1) * math.lgamma(n_methods + 1))


def rank_gap_p_value(ranks: Floats, gap: float) -> float:
    """Return the exact chance that the rank sums of two methods lie so far apart, or further."""
    n_methods = ranks.shape[1]
    chances = np.ones(1)
    for row in ranks:
        # Tied ranks are halves, so the gaps are doubled, and then counted from the lowest.
        gaps = 2 * np.subtract.outer(row, row)[~np.eye(n_methods, dtype=bool)]
        counts = np.bincount(gaps.astype(int) + 2 * n_methods, minlength=4 * n_methods + 1)
        chances = np.convolve(chances, counts / counts.sum())
    distances = np.abs(np.arange(len(chances)) - len(chances) // 2)
    return min(1.0, float(chances[distances >= round(2 * abs(gap))].sum()))
