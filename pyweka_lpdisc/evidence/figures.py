"""How well scores tell an event from the other rows, and how sure a figure is."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.evidence.groups import ScoreGroups

# So many standard errors on each side make an interval of 95%.
_ERRORS_IN_INTERVAL = 1.959963984540054


def event_figures(groups: ScoreGroups) -> dict[str, float]:
    others, events = roc_curve(groups)
    auc = float(np.diff(others) @ _midway(events))
    return {
        "auc": auc,
        "gini": 2 * auc - 1,
        "ks": np.abs(events - others).max(),
        "brier": groups.squared_errors.sum() / groups.weights.sum(),
    }


def roc_curve(groups: ScoreGroups) -> tuple[Floats, Floats]:
    """Return the shares of the non-events and of the events that score at most so much."""
    others = np.append(0, (groups.weights - groups.actual).cumsum())
    events = np.append(0, groups.actual.cumsum())
    return others / (others[-1] or np.nan), events / (events[-1] or np.nan)


def _midway(shares: Floats) -> Floats:
    """Return the mean of each two neighbouring shares, so that tied rows count half."""
    return (shares[1:] + shares[:-1]) / 2


def auc_interval(groups: ScoreGroups) -> tuple[float, float]:
    """Return the AUC's confidence interval, by DeLong's variance.

    It is taken in log-odds, so that it stays between 0 and 1.
    """
    others, events = roc_curve(groups)
    n_others, n_events = groups.class_sizes
    auc = float(np.diff(others) @ _midway(events))
    if min(n_others, n_events) < 2 or not 1e-12 < auc < 1 - 1e-12:
        return np.nan, np.nan
    variance = np.diff(others) @ (_midway(events) - auc) ** 2 / (n_others - 1)
    variance += np.diff(events) @ (1 - _midway(others) - auc) ** 2 / (n_events - 1)
    margin = _ERRORS_IN_INTERVAL * np.sqrt(variance) / (auc * (1 - auc))
    return float(expit(logit(auc) - margin)), float(expit(logit(auc) + margin))


def side_by_side(
    figures: Mapping[str, "pd.Series[float]"], groups: Collection[ScoreGroups]
) -> pd.DataFrame:
    """Return a row for each sample. Any `groups` are theirs, and give the AUC its interval."""
    table = pd.DataFrame(figures).T.rename_axis("rows")
    if groups:
        lows, highs = zip(*map(auc_interval, groups), strict=True)
        table.insert(1, "auc_low", lows)
        table.insert(2, "auc_high", highs)
    return table


def wilson_interval(shares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Return the ends of the 95% interval of each share among so many rows."""
    spread = _ERRORS_IN_INTERVAL**2 / sizes
    middle = shares + spread / 2
    margin = np.sqrt(spread * shares * (1 - shares) + spread**2 / 4)
    # Rounding must not keep a share of 0 or 1 out of its own interval.
    low = np.where(shares == 0, 0, (middle - margin) / (1 + spread))
    return low, np.where(shares == 1, 1, (middle + margin) / (1 + spread))
