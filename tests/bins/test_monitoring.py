import json

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import LPDiscretizer

X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7, np.nan], "site": list("aaaabbbb")})
Y = list("nnnnyyyy")
LATER = pd.DataFrame({"x": [0, 9, 9, 9, np.nan], "site": ["a", "a", "c", "c", None]})


def psi(training, later):
    old, new = np.array(training) / 8, np.array(later) / 5
    return ((new - old) * np.log(new / old)).sum()


@pytest.mark.parametrize(
    "options", [{}, {"group_labels": True, "missing_bin": True}, {"missing_bin": "nearest"}]
)
def test_stability(options):
    found = LPDiscretizer(n_intervals=2, **options).fit(X, Y).stability(LATER)
    expected = [
        [psi([4, 3, 1], [1, 3, 1]), 0.2, 0],
        [psi([4, 4, 0.5, 0.5], [2, 0.5, 1, 2]), 0.2, 0.4],
    ]
    assert found.to_numpy() == pytest.approx(np.array(expected))


def test_the_table_of_other_rows():
    bins = LPDiscretizer(n_intervals=2, missing_bin=True).fit(X, Y)
    assert bins.table("x", X, Y).equals(bins.table("x"))
    assert bins.table("x", LATER).to_numpy().tolist() == [
        ["(-inf-4.5]", 1, 0.2],
        ["(4.5-inf)", 3, 0.6],
        ["Missing", 1, 0.2],
    ]
    assert bins.table("x", LATER, list("ynnyy"))["event_rate"].tolist() == [1, 1 / 3, 1]


@pytest.mark.parametrize("with_classes", [False, True])
def test_the_command_needs_only_the_saved_cuts(with_classes, lpdisc, tmp_path):
    bins = LPDiscretizer(n_intervals=2).fit(X, Y)
    bins.save(tmp_path / "cuts.json")
    later = LATER.assign(**{"class": list("ynnyy")}) if with_classes else LATER
    later.to_csv(tmp_path / "later.csv", index=False)
    command = ["bins", tmp_path / "cuts.json", "--on", tmp_path / "later.csv"]
    rows = json.loads(lpdisc(*command, "--format", "json").out)
    assert [row["psi"] for row in rows] == bins.stability(LATER)["psi"].tolist()
    printed = lpdisc(*command, "--plot", tmp_path / "both.png").out
    assert ("psi" in printed, "(4.5-inf)" in printed, "event_rate" in printed) == (
        True,
        True,
        with_classes,
    )
    assert (tmp_path / "both.png").exists()
