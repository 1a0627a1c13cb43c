"""Tables on which a distilled tree could go wrong."""

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import DistilledJ48, InputError, read_dataset


@pytest.fixture
def random():
    return np.random.default_rng(0)


def rules_of(X, y):
    return DistilledJ48().fit(X, y).rules()["rule"].tolist()


def test_ten_rows(random):
    X = pd.DataFrame({"dose": np.arange(1, 11), "noise": random.random(10)})
    assert rules_of(X, X.dose > 5) == ["dose <= 5", "dose > 5"]


@pytest.mark.parametrize("y", [["a", "b"], ["a", "a", "b"], pd.Categorical(["a"], ["a", "b"])])
def test_too_few_rows_for_any_evidence_give_one_leaf(y):
    tree = DistilledJ48().fit(np.c_[: len(y)], y)
    assert tree.predict([[0], [5]]).tolist() == ["a", "a"]
    assert tree.rules()["count"].tolist() == [len(y)]


def test_a_class_with_one_row(random):
    X = random.normal(size=(101, 3))
    y = np.append(np.where(X[:100, 0] > 0, "a", "b"), "lone")
    tree = DistilledJ48().fit(X, y)
    assert tree.classes_.tolist() == ["a", "b", "lone"]
    assert tree.score(X, y) >= 100 / 101
    assert (tree.predict_proba(X)[:, 2] > 0).all()


def test_a_class_with_one_row_does_not_silence_a_tiny_table():
    y = ["a"] * 5 + ["lone"] + ["b"] * 5
    assert DistilledJ48().fit(np.c_[:11], y).predict([[0], [10]]).tolist() == ["a", "b"]


@pytest.mark.parametrize("n_common", [1, 2])
def test_a_class_of_one_percent_does_not_vanish(n_common, random):
    X = random.normal(size=(11_000, 6))
    is_rare = np.arange(len(X)) % 100 == 0
    X[is_rare, 0] += 5
    y = np.where(is_rare, "rare", np.where(X[:, 1] > 0, "a", "ab"[n_common - 1]))
    predicted = DistilledJ48().fit(X[:1000], y[:1000]).predict(X)
    assert (predicted[is_rare] == "rare").mean() > 0.8
    assert (predicted[~is_rare] == "rare").mean() < 0.005


def test_a_rare_class_that_is_nowhere_likeliest_still_shows_in_the_probabilities(random):
    X = random.random((3000, 4))
    y = (X[:, 0] > 0.95) & (random.random(3000) < 0.2)
    risks = DistilledJ48().fit(X, y).predict_proba(X)[:, 1]
    assert risks[X[:, 0] > 0.97].mean() > 0.1
    assert risks[X[:, 0] < 0.9].mean() < 0.01


def test_only_nominal_attributes(random):
    X = pd.DataFrame(random.choice(list("wxyz"), (600, 6)), columns=list("abcdef"))
    tree = DistilledJ48().fit(X, X.a.isin(["w", "y"]) & (X.b != "z"))
    assert tree.n_leaves_ == 3
    assert tree.score(X, X.a.isin(["w", "y"]) & (X.b != "z")) == 1


def shops(random, n=5000):
    numbers = random.permutation(np.arange(n) % 1000)
    return numbers, pd.DataFrame({"shop": [f"s{k}" for k in numbers], "x": random.normal(size=n)})


def test_a_thousand_labels_that_say_nothing_are_not_used(random):
    _, X = shops(random)
    tree = DistilledJ48().fit(X, X.x + random.normal(size=len(X)) > 0)
    assert tree.feature_importances_.tolist() == [0, 1]


def test_a_thousand_labels_that_say_all_are_split_in_two(random):
    numbers, X = shops(random)
    tree = DistilledJ48().fit(X, numbers % 3 == 0)
    assert (tree.n_leaves_, tree.score(X, numbers % 3 == 0)) == (2, 1)


def test_half_the_values_missing(random):
    X = random.normal(size=(6000, 6))
    y = X[:, 0] + X[:, 1] > 0
    X[random.random(X.shape) < 0.5] = np.nan
    best_possible = ((np.nansum(X[:, :2], axis=1) > 0) == y)[1000:].mean()
    tree = DistilledJ48().fit(X[:1000], y[:1000])
    assert tree.score(X[1000:], y[1000:]) > best_possible - 0.03
    assert tree.rules()["count"].sum() == 1000


@pytest.mark.parametrize("values", [np.arange(200.0), list("ab") * 100, [3.0] * 200])
def test_the_lack_of_a_value_may_be_all_that_matters(values, random):
    y = random.random(200) < 0.4
    rules = rules_of(pd.DataFrame({"v": values}).mask(pd.Series(y), axis=0), y)
    assert sorted(rules) == ["v is missing", "v is not missing"]


def test_constant_columns():
    X = pd.DataFrame({"one": 1.0, "word": "w", "none": np.nan, "x": np.arange(40)})
    y = X.x >= 30
    assert rules_of(X, y) == ["x <= 29", "x > 29"]
    tree = DistilledJ48().fit(X.drop(columns="x"), y)
    assert tree.predict_proba(X.drop(columns="x")[:1]).tolist() == [[0.75, 0.25]]


@pytest.mark.long
def test_two_thousand_columns(random):
    X = random.normal(size=(1300, 2000))
    y = (X[:, 5] > 0) & (X[:, 1777] > -0.5)
    tree = DistilledJ48().fit(X[:300], y[:300])
    assert np.flatnonzero(tree.feature_importances_).tolist() == [5, 1777]
    assert tree.score(X[300:], y[300:]) > 0.97
    assert DistilledJ48().fit(X[:300], random.integers(0, 2, 300)).n_leaves_ == 1


def test_dates_and_durations(random):
    steps = random.integers(0, 60, 400)
    X = pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01 09:30") + pd.to_timedelta(steps, "D"),
            "wait": pd.to_timedelta(random.choice([50, 70], 400), "min"),
        }
    )
    rules = rules_of(X, (steps > 9) & (X.wait > "1h"))
    assert "wait > 0 days 01:00:00 and day > 2024-01-11" in rules


def test_dates_in_a_csv_file_are_cut_as_dates(write, tmp_path):
    days = pd.date_range("2024-01-01", periods=100)
    lines = [f"{day:%Y-%m-%d},{day.month > 2}" for day in days]
    data = read_dataset(write("\n".join(["day,late", *lines]), "days.csv"))
    DistilledJ48().fit(data.X, data.y).save(tmp_path / "tree.model")
    tree = DistilledJ48.load(tmp_path / "tree.model")
    assert tree.rules()["rule"].tolist() == ["day <= 2024-02-29", "day > 2024-02-29"]
    assert tree.predict(pd.DataFrame({"day": ["2023-05-05", "2030-01-01"]})).tolist() == [
        "False",
        "True",
    ]


def test_an_outlier_does_not_hide_the_other_values(random):
    x = np.append(random.random(300).round(2), 1e300)
    assert rules_of(np.c_[x], x > 0.3) == ["x0 <= 0.3", "x0 > 0.3"]


@pytest.mark.parametrize(("n_rows", "n_classes"), [(50, 2), (300, 4), (1500, 2)])
def test_pure_noise_gives_one_leaf(n_rows, n_classes, random):
    X = pd.DataFrame(random.normal(size=(n_rows, 8))).assign(k=random.choice(list("abc"), n_rows))
    assert rules_of(X.rename(columns=str), random.integers(0, n_classes, n_rows)) == ["always"]


@pytest.mark.parametrize("seed", range(3))
def test_xor_among_eight_columns_of_noise(seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (4000, 10))
    y = (X[:, 3] > 0) ^ (X[:, 7] > 0)
    tree = DistilledJ48().fit(X[:1000], y[:1000])
    assert np.flatnonzero(tree.feature_importances_).tolist() == [3, 7]
    assert tree.n_leaves_ == 4
    assert tree.score(X[1000:], y[1000:]) > 0.99


@pytest.mark.parametrize("seed", range(3))
def test_a_rule_that_a_small_tree_fits_exactly(seed):
    """The best first split by entropy is on the region, which would take six leaves."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.integers(18, 80, 1000),
            "income": random.integers(10, 40, 1000) * 1000,
            "region": random.choice(list("abcde"), 1000),
            "noise": random.normal(size=1000),
        }
    )
    y = np.where(X.age <= 40, X.income > 25_000, X.region.isin(["a", "d"]))
    assert sorted(rules_of(X, y)) == [
        "age <= 40 and income <= 25000",
        "age <= 40 and income > 25000",
        "age > 40 and region in {a, d}",
        "age > 40 and region not in {a, d}",
    ]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.c_[:402], [f"c{n // 2}" for n in range(402)], "at most 200 classes, and there are 201"),
        (np.zeros((2, 10_001)), [0, 1], "at most 10,000 attributes"),
        (np.c_[:99], np.arange(99) / 7, "looks continuous"),
        (np.c_[:9], ["a"] * 9, "only one class"),
        ([[1], [np.inf]], [0, 1], "'x0': it has an infinite value"),
    ],
)
def test_what_it_cannot_do_is_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        DistilledJ48().fit(X, y)


@pytest.mark.parametrize(
    "wrong",
    [{"criterion": "gini"}, {"max_leaves": 0}, {"max_leaves": 2.5}, {"seed": -1}, {"unseen": 1}],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        DistilledJ48(**wrong).fit([[0], [1]], [0, 1])
