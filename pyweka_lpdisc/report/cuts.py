"""Fitted cuts as a table."""

import pandas as pd

from pyweka_lpdisc.table.discretization import Discretization


def cuts_table(fitted: Discretization) -> pd.DataFrame:
    rows = [(name, len(each.labels), each.score, each.cuts) for name, each in fitted.bins.items()]
    return pd.DataFrame(rows, columns=["attribute", "intervals", fitted.settings.objective, "cuts"])
