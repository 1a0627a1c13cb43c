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
