import numpy as np
import pandas as pd
import pytest
import sqlglot
from sklearn.model_selection import cross_val_score

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    WekaClassifier,
)
from tests.databases import parsed
from tests.support import BAYES


@pytest.mark.parametrize(
    "classifier",
    [J48Classifier(), WekaClassifier(BAYES, discretizer=LPDiscretizer()), SizeSearch(budget=1)],
)
def test_a_rare_label_is_missing_to_a_classifier(classifier, iris):
    X = iris.X.assign(site=["rare", *["a", "b"] * 74, "a"])
    assert cross_val_score(classifier, X, iris.y, cv=3, error_score="raise").min() > 0.85
    later = classifier.fit(X[1:], iris.y[1:]).predict_proba(X)[0]
    assert np.array_equal(later, classifier.predict_proba(X.replace("rare", None))[0])
    with pytest.raises(InputError, match="unseen in training: 'rare'"):
        WekaClassifier(BAYES, unseen="error").fit(X[1:], iris.y[1:]).predict(X)


@pytest.mark.parametrize(
    "name", ["pos_label.csv", "pos_label", "my n_jobs (2).csv", "a unseen=True b", "'x use= y.csv"]
)
def test_a_file_keeps_its_name_in_a_message(name, lpdisc, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"error: {name}" in lpdisc("discretize", f"./{name}", "-o", "o.arff", status=1).err
    write("x,c\n" + "".join(f"{at},{at / 7}\n" for at in range(60)), name)
    message = lpdisc("discretize", name, "-o", "o.arff", status=1).err
    assert f"error: {name}" in message and "--class" in message
    assert name in lpdisc("classpath", name, status=2).err


def test_what_weka_and_a_users_function_say_is_passed_on(lpdisc, write, tmp_path):
    path = write("x,c\n1,a\n2,a\n3,b\n4,b\n")
    learner = f"{BAYES} -K pos_label n_jobs"
    assert "pos_label n_jobs" in lpdisc("train", path, "--learner", learner, status=1).err
    code = write("def f(x, y):\n    raise ValueError('bad max_intervals here')\n", "own.py")
    flags = ["--learner", BAYES, "--discretizer", f"f={code}:f", "--folds", 2, "-o", tmp_path / "o"]
    assert "bad max_intervals here" in lpdisc("study", path, *flags, status=1).err


@pytest.fixture(scope="module")
def cutter():
    return cutter_of_waits(pd.to_timedelta([1, 2, 30, 40], "h"))


def cutter_of_waits(waits):
    X = pd.DataFrame(
        {
            "site": ["a", "A", "é", "1"],
            "day": pd.to_datetime(["2024-01-01", "2024-01-02", "2024-03-01", "2024-03-02"]),
            "wait": waits,
        }
    )
    options = {"group_labels": True, "cut_dates": True, "encode": "interval"}
    return LPDiscretizer(n_intervals=2, **options).fit(X, [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("dialect", "parts"),
    [
        ("tsql", ["COLLATE Latin1_General_100_BIN2 + '|' IN (N'A' + '|')", "AS DATETIMEOFFSET"]),
        ("oracle", ["IN (N'A')", "(TIMESTAMP '2024-", "DEFAULT NULL ON CONVERSION ERROR"]),
        ("snowflake", ["AS TIMESTAMP_TZ", "CHR(160)"]),
        ("bigquery", ["AS TIMESTAMP)", "EXTRACT(MICROSECOND"]),
        ("spark", ["EXTRACT(DAY", r"\\pZ"]),
        ("trino", ["TIMESTAMP(6) WITH TIME ZONE", "TO_MILLISECONDS"]),
    ],
)
def test_a_generated_dialect_has_its_vendors_forms(dialect, parts, cutter):
    if dialect in ("tsql", "snowflake"):
        with pytest.raises(InputError, match="'wait' holds durations"):
            cutter.to_sql("loans", dialect)
        cutter = cutter_of_waits([3600.0, 7200, 108_000, 144_000])
    query = cutter.to_sql("loans", dialect)
    assert [part for part in parts if part not in query] == [] and "EPOCH" not in query
    assert parsed(query, dialect).named_selects == ["site", "day", "wait"]


def test_the_limits_of_oracles_lists_and_of_bigquerys_names():
    X = pd.DataFrame({"site": [f"s{at}" for at in range(1500)] * 2, "x": np.arange(3000) % 2})
    cutter = LPDiscretizer(encode="onehot").fit(X, [0, 1] * 1500)
    lists = sqlglot.parse_one(cutter.to_sql("t", "oracle"), "oracle").find_all(sqlglot.exp.In)
    assert max(len(each.expressions) for each in lists) == 1000
    with pytest.warns(DataWarning, match="not a name that bigquery takes"):
        names = sqlglot.parse_one(cutter.to_sql("t", "bigquery"), "bigquery").named_selects
    assert len(set(names)) == 3 and not set("".join(names)) & set("(].)")


@pytest.mark.parametrize("dialect", ["prql", "dax", "Tableau"])
def test_a_dialect_that_is_not_sql_is_refused(dialect, cutter):
    with pytest.raises(InputError, match="is not SQL"):
        cutter.to_sql("t", dialect)
