"""Tests over several data sets, after Demšar (JMLR, 2006). Rank 1 is best."""

import math

import numpy as np
import pandas as pd
from scipy import stats

from pyweka_lpdisc.experiments.runs import SIGNIFICANCE


def rank_table(ranks: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """From ranks by data set and method: each method's mean, tested against the baseline's."""
    mean = ranks.mean()
    others = mean.drop(baseline, errors="ignore")
    distances = (others - mean.get(baseline, np.nan)).abs() / _standard_error(ranks)
    p_values = pd.Series(2 * stats.norm.sf(distances), others.index)
    ascending = p_values.sort_values()
    holm = (ascending * np.arange(len(ascending), 0, -1)).cummax().clip(upper=1)
    table = pd.DataFrame({"mean_rank": mean, "p_value": p_values, "holm_p_value": holm}, mean.index)
    return table.assign(datasets=len(ranks))


def friedman_p_value(ranks: pd.DataFrame) -> float:
    if min(ranks.shape) < 2:
        return np.nan
    decided = ranks[ranks.nunique(axis="columns") > 1]
    if decided.empty:
        return 1.0
    if ranks.shape[1] == 2:  # SciPy wants three methods; for two the test counts wins and losses
        return float(stats.chisquare(np.bincount(decided.iloc[:, 0] == 1, minlength=2)).pvalue)
    return float(stats.friedmanchisquare(*ranks.to_numpy().T).pvalue)


def critical_difference(n_datasets: int, n_methods: int) -> float:
    """Nemenyi's: mean ranks that lie closer than this are not shown to differ."""
    quantile = stats.studentized_range.ppf(1 - SIGNIFICANCE, n_methods, np.inf)
    return float(quantile * math.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets)))


def _standard_error(ranks: pd.DataFrame) -> float:
    n_datasets, n_methods = ranks.shape
    return math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)) if n_datasets > 1 else np.nan
