"""Folds that keep a group together or follow time, and any scikit-learn splitter."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    PredefinedSplit,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from pyweka_lpdisc import InputError, compare, study
from tests.support import IRIS, J48

NEAREST = {"nearest": KNeighborsClassifier(1)}
BAYES = {"bayes": GaussianNB()}


def visits(seed=0, n_patients=100, rate=0.5):
    """Six nearly equal rows for each patient, whose class is random."""
    random = np.random.default_rng(seed)
    patient = random.permutation(np.arange(n_patients).repeat(6))
    traits = random.normal(size=(n_patients, 3))[patient]
    X = pd.DataFrame(traits + random.normal(size=traits.shape) / 1000, columns=["a", "b", "c"])
    return X, (random.random(n_patients) < rate)[patient], patient


def folds_of(result, method="stock", **dataset):
    return result.predictions(method, **dataset).set_index("row")


def test_groups_take_away_what_a_method_learned_by_heart():
    X, y, patient = visits()
    assert compare(X, y, NEAREST).summary.loc["nearest", "accuracy"] == 1
    honest = compare(X, y, NEAREST, groups=patient, repeats=2)
    assert honest.summary["accuracy"].between(0.35, 0.65).all()
    for _, held_out in folds_of(honest).groupby("repeat"):
        assert held_out.index.tolist() == list(range(len(X)))
        assert (held_out["fold"].groupby(patient).nunique() == 1).all()
    assert (honest.folds["train_rows"] == 540).all()


def test_a_rare_class_is_spread_over_the_folds_even_if_it_is_rare_in_its_groups():
    X, _, patient = visits()
    y = (patient < 10) & (pd.Series(patient).groupby(patient).cumcount() == 3)
    held_out = folds_of(compare(X, y, BAYES, groups=patient))
    assert held_out["fold"][y.to_numpy()].value_counts().tolist() == [1] * 10


def test_groups_of_one_row_give_wekas_own_folds():
    usual, grouped = (compare(IRIS, methods={}, groups=groups) for groups in (None, range(150)))
    pd.testing.assert_frame_equal(folds_of(usual), folds_of(grouped))


def test_a_named_column_divides_the_rows_and_is_not_learned_from():
    X, y, patient = visits()
    names = [f"P{number}" for number in patient]
    by_name = compare(X.assign(patient_id=names), y, BAYES, groups="patient_id")
    by_values = compare(X, y, BAYES, groups=names)
    for method in ("stock", "bayes"):
        pd.testing.assert_frame_equal(folds_of(by_name, method), folds_of(by_values, method))


@pytest.mark.parametrize(
    "splitter",
    [
        TimeSeriesSplit(5),
        GroupKFold(4),
        RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=3),
        ShuffleSplit(4, random_state=0),
        PredefinedSplit(np.arange(600) % 3 - 1),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_a_splitter_gives_scikit_learns_scores(splitter):
    X, y, patient = visits()
    groups = pd.factorize(patient)[0] if isinstance(splitter, GroupKFold) else None
    result = compare(X, y, BAYES, folds=splitter, groups=groups)
    expected = cross_val_score(GaussianNB(), X, y, groups=groups, cv=splitter)
    assert result.folds.loc["bayes", "accuracy"].tolist() == pytest.approx(expected)
    tested = np.concatenate([test for _, test in splitter.split(X, y, groups)])
    held_out = result.predictions("bayes")
    assert sorted(held_out["row"]) == sorted(tested)
    assert not held_out.duplicated(["repeat", "row"]).any()


def test_a_splitter_without_a_seed_gets_the_comparisons():
    X, y, _ = visits()
    splitter = KFold(3, shuffle=True)
    first, again, other = (compare(X, y, {}, folds=splitter, seed=seed) for seed in (1, 1, 2))
    assert folds_of(first).equals(folds_of(again))
    assert not folds_of(first).equals(folds_of(other))
    assert splitter.random_state is None


@pytest.mark.parametrize("spelled", [lambda days: days, lambda days: days.strftime("%d/%m/%Y")])
def test_time_is_scikit_learns_split_of_the_sorted_rows(spelled):
    X, y, _ = visits()
    order = np.random.default_rng(1).permutation(600)
    days = spelled(pd.date_range("2020-01-01", periods=600)[order])
    in_order = order.argsort()
    expected = cross_val_score(GaussianNB(), X.iloc[in_order], y[in_order], cv=TimeSeriesSplit(4))
    for table, time in ((X, days), (X.assign(day=days), "day")):
        result = compare(table, y, BAYES, folds=4, time=time)
        assert result.folds.loc["bayes", "accuracy"].tolist() == pytest.approx(expected)


def test_one_time_is_never_on_both_sides_and_nor_is_a_group():
    X, y, patient = visits()
    year = 2000 + patient // 10 + np.arange(600) % 2
    result = compare(X, y, BAYES, folds=3, time=year, groups=patient)
    for outcome in result._run("bayes", None).tested:
        train, test = outcome.split.train, outcome.split.test
        assert year[train].max() < year[test].min()
        assert not set(patient[train]) & set(patient[test])


def test_a_study_keeps_folds_apart_that_differ_only_in_their_groups(tmp_path):
    X, y, patient = visits()
    usual, grouped = (
        study({"visits": (X, y)}, NEAREST, ["raw", "pkid"], folder=tmp_path, groups=groups)
        for groups in (None, {"visits": patient})
    )
    assert usual.table().loc["raw", "nearest"] == 100
    assert grouped.table().loc["raw", "nearest"] < 65


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        (
            {"groups": "patient"},
            ["stratified grouped 3-fold", "no group had rows", "independent groups"],
        ),
        ({"time": "patient"}, ["3 folds in order of time", "came after", "only a guide"]),
        ({"folds": TimeSeriesSplit(3)}, [r"TimeSeriesSplit(gap=0, max\_train", "only a guide"]),
    ],
)
def test_the_paragraph_of_methods_describes_the_folds(options, phrases, tmp_path):
    X, y, patient = visits()
    sets = {"visits": (X.assign(patient=patient), y)}
    study(sets, BAYES, ["raw", "pkid"], **{"folds": 3} | options).report(tmp_path)
    text = (tmp_path / "study-methods.tex").read_text()
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "Weka's folds" not in text + (tmp_path / "index.html").read_text()


def test_the_commands_take_the_columns(lpdisc, tmp_path):
    X, y, patient = visits()
    days = pd.date_range("2020-01-01", periods=600)
    table = X.assign(patient_id=patient, day=days, outcome=y)
    table.to_csv(path := tmp_path / "visits.csv", index=False)
    flags = ["--group", "patient_id", "--time", "day", "--folds", 2, "--raw"]
    printed = lpdisc("compare", path, *flags[:2], "--ignore", "day", "--raw", "--format", "csv").out
    stock = compare(X, y, {}, groups=patient).summary.loc["stock", "accuracy"]
    assert float(printed.splitlines()[1].split(",")[1]) == stock
    assert "2 folds in order of time" in lpdisc("compare", path, *flags[2:]).out
    methods = ["--learner", "weka.classifiers.lazy.IBk", "--discretizer", "raw"]
    lpdisc("study", path, "-o", tmp_path / "out", *flags[:2], *methods)
    assert "grouped 10-fold" in (tmp_path / "out" / "study-methods.tex").read_text()


def test_a_study_from_the_shell_takes_the_time(lpdisc, tmp_path):
    X, y, _ = visits()
    table = X.assign(day=pd.date_range("2020-01-01", periods=600), outcome=y)
    table.to_csv(path := tmp_path / "visits.csv", index=False)
    methods = ["--learner", "weka.classifiers.lazy.IBk", "--discretizer", "raw"]
    lpdisc("study", path, "-o", tmp_path / "out", "--time", "day", "--folds", 2, *methods)
    assert "2 folds in order of time" in (tmp_path / "out" / "study-methods.tex").read_text()
    assert pd.read_csv(tmp_path / "out" / "data.csv")["attributes"].tolist() == [3]


@pytest.mark.parametrize("command", ["tree", "train", "discretize"])
def test_other_commands_refuse_a_group_that_their_folds_would_split(command, lpdisc, tmp_path):
    X, y, patient = visits()
    X.assign(ward=[f"w{number % 5}" for number in patient], y=y).to_csv(
        path := tmp_path / "v.csv", index=False
    )
    own = {"train": ["--learner", J48], "discretize": ["-o", tmp_path / "folds"]}.get(command, [])
    arguments = [command, path, *own, "--folds", 2]
    assert "could mean two things" in lpdisc(*arguments, "--group", "ward", status=1).err
    lpdisc(*arguments, "--group-labels-of", "ward")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "nobody"}, "groups= names 'nobody', but the attributes are"),
        ({"groups": [1, 2]}, "groups has 2 values for 600 rows"),
        ({"groups": [None] + [1] * 599}, "no value in data row 1"),
        ({"groups": np.arange(600) % 4}, "10 folds need as many groups, and there are 4"),
        ({"groups": {"other": "a"}}, "an entry for each data set"),
        ({"groups": np.arange(600) % 50, "folds": KFold(3)}, "puts a group on both sides"),
        ({"folds": GroupKFold(3)}, "the splitter in folds= failed"),
        ({"folds": KFold(3), "repeats": 2}, "takes no time= or splitter"),
        ({"folds": KFold(3), "time": "a"}, "time= makes its own folds"),
        ({"folds": "3"}, "folds must be a whole number"),
        ({"time": np.arange(600) % 5}, "10 folds in time need 11 different times"),
        ({"time": ["spring", "autumn"] * 300}, "must be dates or numbers"),
        ({"time": "a", "test": IRIS}, "a test set needs no folds"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_folds_that_cannot_be_made(options, message):
    X, y, _ = visits()
    with pytest.raises(InputError, match=message):
        compare(X, y, BAYES, **options)
