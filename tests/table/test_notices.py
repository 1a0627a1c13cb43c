"""What could be quietly wrong is right, or is said."""

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import DataWarning, InputError, LPDiscretizer, compare, read_dataset, to_weka
from tests.support import BAYES, MDL

SITES = pd.DataFrame({"site": list("pqrs") * 2})
Y = [0, 1] * 4


def test_a_small_pure_bin_has_the_right_sign_where_events_are_rare():
    x, y = np.r_[np.zeros(3), np.ones(197)], np.r_[np.zeros(190, int), np.ones(10, int)]
    bins = LPDiscretizer(n_intervals=2, forced_cuts=[0.5]).fit(x[:, None], y)
    assert bins.table("x0")["woe"][0] == pytest.approx(np.log(3.95 / 0.05 / 19))
    assert bins.pos_label_ == bins.table("x0").attrs["event"] == "1"


def test_whole_numbers_that_become_many_classes(write):
    y = np.arange(400) % 100
    with pytest.warns(DataWarning, match="taken as 100 classes"):
        LPDiscretizer().fit(y[:, None], y)
    with pytest.warns(DataWarning, match="taken as 100 classes"):
        read_dataset(write("x,y\n" + "".join(f"0.5,{each}\n" for each in y)))


def test_an_unseen_label_that_borrows_thin_evidence():
    bins = LPDiscretizer(group_labels=True, missing_bin=True, unseen="missing", encode="woe")
    bins.fit(SITES.replace("s", None), Y)
    with pytest.warns(DataWarning, match="Missing bin, .* only 2 rows"):
        bins.transform(pd.DataFrame({"site": ["p", "new"]}))


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"group_labels": {"site": [["p", "q"], ["r", "s"]]}}, Y, "not the groups themselves"),
        ({"trend": {"site": "increasing"}}, Y, "are none. Labels have no order"),
        ({}, np.arange(8) / 3, "continuous.*as the class$"),
        ({}, pd.date_range("2024", periods=8), "holds dates"),
    ],
)
def test_messages_name_the_cause(options, y, message):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(**options).fit(SITES, y)


def test_options_that_do_not_apply_are_named(iris):
    with pytest.warns(DataWarning, match="mode= applies only"):
        to_weka(iris, mode="dynamic")
    with pytest.warns(DataWarning, match="unseen= applies only with a test set"):
        compare(iris, methods={}, folds=2, unseen="missing")


def test_an_empty_missing_bin_is_not_counted(iris):
    bins = LPDiscretizer(n_intervals=2, missing_bin=True).fit(iris.X, iris.y)
    assert bins.summary()["bins"].tolist() == [2] * 4


def test_a_filter_goes_before_the_learner_that_was_named(iris, lpdisc):
    sets = {"iris": iris, "sites": (SITES, Y)}
    result = compare(sets, methods={"theirs": MDL}, learner=BAYES, folds=2)
    own = result.summary.loc["iris", "log_loss"]
    assert own["theirs"] == own["weka_mdl"]
    assert result.table("intervals").loc["mean", "auto"] != ""
    with pytest.raises(InputError, match="data set 'sites': 10 folds"):
        compare(sets)
    assert (
        "one --learner" in lpdisc("compare", "a", "--learner", "A", "--learner", "B", status=1).err
    )
