"""Following the printed tree by hand gives what `predict` gives."""

import operator
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pyweka_lpdisc import J48Classifier, LPDiscretizer, WekaClassifier, compare
from tests.support import CRITERIA, J48

COMPARISONS = {"<=": operator.le, ">": operator.gt, "=": operator.eq, "!=": operator.ne}


def like(value, text):
    return type(value)(text) if isinstance(value, pd.Timestamp | pd.Timedelta) else float(text)


def is_member(value, text):
    """Of a bin such as "(1-2] or missing, except -9", "-9 or -8", or "a|b"."""
    members, *exceptions = text.split(", except ")
    if pd.isna(value):
        return "missing" in members.split(" or ")
    if isinstance(value, str):
        return value in re.split(r"\|| or ", members)
    for member in members.split(" or "):
        if ends := re.fullmatch(r"\((-?[\d.inf]+)-(-?[\d.inf]+)[\])]", member):
            if float(ends[1]) < value <= float(ends[2]) and value not in map(float, exceptions):
                return True
        elif member != "missing" and float(member) == value:
            return True
    return False


def holds(value, condition):
    if condition.startswith("is "):
        return pd.isna(value) == (condition == "is missing")
    if condition.startswith("= ") and " or = " not in condition:
        return any(is_member(value, each) for each in re.split(r" or (?=\()", condition[2:]))
    if isinstance(value, str) or (condition.startswith("!= ") and "(" in condition):
        return not is_member(value, condition.removeprefix("!= "))
    if pd.isna(value):
        return condition.endswith(" or missing")
    return any(
        all(
            COMPARISONS[sign](value, like(value, text))
            for sign, text in (part.split(" ", 1) for part in alternative.split(" and "))
        )
        for alternative in condition.removesuffix(" or missing").split(" or ")
    )


def by_hand(text, row):
    """At each level exactly one branch must hold."""
    lines = [(line.count("|   "), line.lstrip("| ")) for line in text.split("\n\n")[1].splitlines()]
    while True:
        starts = [at for at, (depth, _) in enumerate(lines) if depth == lines[0][0]]
        tests = [lines[at][1].partition(": ")[0].split(" ", 1) for at in starts]
        (taken,) = (n for n, (name, condition) in enumerate(tests) if holds(row[name], condition))
        if leaf := lines[starts[taken]][1].partition(": ")[2]:
            return leaf.partition(" (")[0]
        lines = lines[starts[taken] + 1 : [*starts, None][taken + 1]]


def assert_true_rules(model, X, y, least_leaves=2):
    model.fit(X, y)
    tree = model[-1] if hasattr(model, "steps") else model
    rows = pd.DataFrame(X).rename(columns=lambda n: n if isinstance(n, str) else f"x{n}")
    text = tree.to_text()
    assert tree.n_leaves_ >= least_leaves, text
    assert [by_hand(text, row) for row in rows.to_dict("records")] == list(model.predict(X)), text
    return text


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("actual", [True, False])
def test_raw_thresholds_have_every_digit(criterion, actual):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": random.random(300), "b": random.normal(size=300) * 1e12})
    y = np.where((X.a + X.b / 3e12 + random.normal(size=300) / 9) > 0.5, "yes", "no")
    assert_true_rules(J48Classifier(criterion, actual_split_points=actual), X, y, 5)


def test_only_stock_rounds():
    X, y = pd.DataFrame({"a": [0.1, 0.1234564, 0.2, 0.3] * 5}), list("nnyy" * 5)
    assert "a <= 0.1234564: n" in J48Classifier().fit(X, y).to_text()
    assert "a <= 0.123456: n" in WekaClassifier(J48).fit(X, y).to_text()
    assert compare(X, y, {"ours": J48Classifier()}, folds=2).tree_diff("ours") == ""


@pytest.mark.parametrize("criterion", ["cami", "cair", "effcami"])
@pytest.mark.parametrize("binary", [True, False])
def test_the_unit_of_a_column_does_not_change_the_tree(criterion, binary, iris):
    tiny, tree = iris.X * 2.0**-30, J48Classifier(criterion, binary_splits=binary)
    assert "e-" in assert_true_rules(tree, tiny, iris.y, 3)
    found = tree.predict_proba(tiny)
    assert np.array_equal(found, tree.fit(iris.X, iris.y).predict_proba(iris.X))
    assert J48Classifier("gain_ratio").fit(tiny, iris.y).n_leaves_ == 1


def coded(seed):
    """Each special value and the missing values have a class of their own."""
    random, n = np.random.default_rng(seed), 900
    kind = random.choice(5, n, p=[0.6, 0.1, 0.1, 0.1, 0.1])
    a = np.choose(kind, [random.integers(0, 60, n), -9, -8, 999, np.nan])
    X = pd.DataFrame({"a": a, "site": random.choice([f"s{at}" for at in range(24)], n)})
    odds = random.normal(0, 2, 8)[np.where(kind, kind + 3, np.nan_to_num(a) // 15).astype(int)]
    odds += 2 * (X.site.str.len() - 2.5)
    return X, np.where(random.logistic(odds) > 0, "yes", "no")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("missing_bin", [True, "nearest"])
@pytest.mark.parametrize(
    "options", [{}, {"criterion": "effcami"}, {"mode": "static"}, {"unpruned": True}]
)
def test_special_missing_and_grouped_values(seed, missing_bin, options):
    special = {"a": {"not asked": [-9, -8], "refused": [999]}}
    cutter = LPDiscretizer(
        n_intervals=4, missing_bin=missing_bin, special_values=special, group_labels=True
    )
    assert_true_rules(J48Classifier(discretizer=cutter, **options), *coded(seed), 3)


def test_conditions_read_as_a_person_would_write_them():
    X = pd.DataFrame({"a": [20, 29, 30, 40, -9, np.nan] * 9})

    def conditions(classes, missing_bin):
        cutter = LPDiscretizer(n_intervals=2, special_values=[-9], missing_bin=missing_bin)
        text = assert_true_rules(J48Classifier(discretizer=cutter), X, list(classes * 9))
        return sorted(re.findall(r"a [^:\n]+(?=:)", text))

    assert conditions("nnyysy", "nearest") == [
        "a <= 29.5 and != -9",
        "a = -9",
        "a > 29.5 or missing",
    ]
    assert conditions("nnyysm", True)[1:] == ["a = -9", "a > 29.5", "a is missing"]


@pytest.mark.parametrize("cutter", [None, LPDiscretizer(), LPDiscretizer(cut_dates=True)])
def test_dates_and_durations(cutter):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "t": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 9e8, 200), "ms"),
            "wait": pd.to_timedelta(random.integers(-2e5, 2e5, 200), "s"),
        }
    )
    y = np.where((X.t > "2024-01-05 04:00") & (X.wait > "-20h"), "yes", "no")
    text = assert_true_rules(J48Classifier(discretizer=cutter), X, y, 3)
    assert "t <= 2024-01-05 " in text and "wait <= -1 days +" in text


@pytest.mark.parametrize("encode", ["ordinal", "interval", "woe", "mean"])
def test_a_tree_after_a_discretizer_in_a_pipeline(encode):
    cutter = LPDiscretizer(
        n_intervals=4, special_values=[-9], missing_bin=True, group_labels=True, encode=encode
    )
    assert_true_rules(make_pipeline(cutter, J48Classifier("effcami")), *coded(1), 4)


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_a_pipeline_on_an_array_prints_what_the_tree_with_its_own_cuts_prints(output, iris):
    X = iris.X.to_numpy()
    pipeline = make_pipeline(LPDiscretizer(), J48Classifier()).set_output(transform=output)
    expected = J48Classifier(discretizer=LPDiscretizer()).fit(X, iris.y).to_text()
    assert assert_true_rules(pipeline, X, iris.y) == expected


def test_numbers_that_a_later_step_has_changed_are_not_taken_for_bins(iris):
    steps = LPDiscretizer(), StandardScaler(copy=False), J48Classifier()
    text = make_pipeline(*steps).fit(iris.X.to_numpy(), iris.y)[-1].to_text()
    assert re.search(r"<= -1\.\d{9}", text)


def test_another_learner_on_bin_numbers_prints_their_key(iris):
    dynamic = WekaClassifier(J48, discretizer=LPDiscretizer(), mode="dynamic").fit(iris.X, iris.y)
    piped = make_pipeline(LPDiscretizer(), WekaClassifier(J48)).fit(iris.X, iris.y)[-1]
    assert dynamic.to_text() == piped.to_text()
    assert "'petalwidth': 0 is '(-inf-0.8]', 1 is '(0.8-1.75]'" in dynamic.to_text()
