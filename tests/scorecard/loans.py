"""Made-up loans whose risk is known."""

import numpy as np
import pandas as pd

ODD = "<script>document.title='x'</script> $a$"


def loans(rows=3000, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows).astype(float),
            "income": rng.lognormal(10, 0.5, rows).round(-2),
            ODD: rng.choice(["car", "home", "<b>o'k</b>", *"abcdefgh"], rows),
            "months": rng.choice([-9] * 10 + [*range(100)], rows).astype(float),
            "flat": 1.0,
        }
    )
    risk = (X["age"] - 50) ** 2 / 500 - np.log(X["income"]) + 8 + X[ODD].isin(["car", "<b>o'k</b>"])
    risk += np.where(X["months"] < 0, 1, -X["months"] / 100)
    X.loc[rng.random(rows) < 0.1, "income"] = np.nan
    return X, pd.Series(np.where(rng.logistic(risk) > 0, "bad", "good"), name="outcome"), risk


X, Y, RISK = loans()
LATER, LATER_Y, LATER_RISK = loans(1500, 1)
LATER.loc[:1, ODD], LATER.loc[2, "age"] = ["boat", None], np.nan
OPTIONS = {"special_values": {"months": {"not asked": [-9]}}}


def crowded(rows=4000, seed=0):
    """Three copies of a strong cause, three weaker causes, a proxy that misleads, and noise."""
    rng = np.random.default_rng(seed)
    names = ["strong", "second", "third", "fourth", "noise"]
    table = pd.DataFrame(rng.normal(size=(rows, 5)), columns=names)
    for name in ("copy", "other copy"):
        table[name] = table["strong"] + rng.normal(0, 0.1, rows)
    table["proxy"] = table["second"] + rng.normal(0, 0.5, rows)
    risk = table[[*names[:4], "proxy"]] @ [1.5, 1.4, 0.6, 0.5, -0.6] - 1
    return table, (rng.logistic(risk) > 0) * 1


def policies(rows=20_000, seed=0):
    """Made-up policies, with their claims, their years, and the true rate."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows).astype(float),
            "region": rng.choice(["city", "coast", "hills", "plain"], rows),
            "noise": rng.normal(size=rows),
        }
    )
    rate = 0.2 * np.where(table["age"] <= 25, 2.5, 1) * np.where(table["region"] == "city", 1.6, 1)
    years = rng.uniform(0.05, 1, rows)
    return table, rng.poisson(rate * years), years, rate


def rows_of(card, name):
    table = card.table()
    return table[table["attribute"] == name]
