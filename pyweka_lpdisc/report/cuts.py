"""Fitted cuts as a table."""

import pandas as pd

from pyweka_lpdisc.table.discretization import Discretization


def cuts_table(fitted: Discretization) -> pd.DataFrame:
    rows = [(name, len(cuts) + 1, fitted.scores[name], cuts) for name, cuts in fitted.cuts.items()]
    return pd.DataFrame(rows, columns=["attribute", "intervals", fitted.settings.objective, "cuts"])
