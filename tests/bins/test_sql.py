"""The query gives what `transform` gives, in real databases."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
import sqlglot

from pyweka_lpdisc import DataWarning, LPDiscretizer
from tests.databases import connect, parsed, plain_rows
from tests.test_routes import LABELS, NUMBER, OPTIONS, PLAIN, TEXT, on_the_edges, random_table


def agree(database, bins, X, types, stored=None):
    rows = plain_rows(X) if stored is None else stored
    database.load("loans", {"id": "INT", **types}, [[at, *row] for at, row in enumerate(rows)])
    _, found = database.select(bins.to_sql("loans", database.dialect, keep="id") + " ORDER BY 1")
    assert [row[1:] for row in found] == plain_rows(bins.transform(X))


@pytest.mark.filterwarnings("ignore:unseen labels of")
@pytest.mark.parametrize("encode", ["ordinal", "interval", "woe", "onehot"])
def test_awkward_names_labels_and_cuts(database, encode):
    for seed in range(8):
        X, y = random_table(seed)
        options = OPTIONS | {"missing_bin": bool(seed % 2), "unseen": "missing", "encode": encode}
        bins = LPDiscretizer(n_intervals=6, **options).fit(X, y)
        rows = on_the_edges(X[:40], bins.cuts_[NUMBER])
        types = {"id": "INT", NUMBER: "DOUBLE", TEXT: "TEXT", PLAIN: "TEXT"}
        database.load('my "loans"', types, plain_rows(rows.reset_index()))
        query = bins.to_sql('my "loans"', database.dialect, keep="id")
        names, found = database.select(query + " ORDER BY 1")
        assert names == ["id", *bins.get_feature_names_out()]
        assert [row[1:] for row in found] == plain_rows(bins.transform(rows))


@pytest.mark.parametrize("grouped", [False, True])
def test_columns_of_booleans_and_of_codes(database, grouped):
    flags = [True, False, None, True] * 5
    texts = [None if flag is None else str(flag).upper() for flag in flags]
    X = pd.DataFrame({"flag": flags, "text": texts, "code": pd.Categorical([7, 8, 8, 9] * 5)})
    bins = LPDiscretizer(n_intervals=2, group_labels=grouped).fit(X, [1, 0, 0, 1] * 5)
    agree(database, bins, X, {"flag": "BOOLEAN", "text": "TEXT", "code": "INTEGER"})


def test_labels_in_another_type_or_spelling(database):
    big = 2**53 + 1
    X = pd.DataFrame({"big": [big, big - 1], "one": [1, 0], "code": [7, 80], "word": ["Été", "b"]})
    X.attrs["lpdisc"] = {"missing": ((None, "NA"),)}
    bins = LPDiscretizer(n_intervals=2, group_labels=True).fit(X.astype("category"), [0, 1])
    stored = [[big, True, 7, "éTé "], [big - 1, False, 80, "B"]]
    types = {"big": "BIGINT", "one": "BOOLEAN", "code": "DECIMAL(6, 2)", "word": "TEXT"}
    agree(database, bins, X, types, stored)
    agree(database, bins, X, types | {"code": "INTEGER"}, stored)
    stored = [[f"{big}.0", "TRUE", "7.0", "E\u0301te\u0301"], [str(big - 1), "0", "8e1", "b"]]
    agree(database, bins, X, dict.fromkeys(X, "TEXT"), stored)


def test_a_column_that_was_empty_in_training_has_no_mean(database):
    X = pd.DataFrame({"gap": [np.nan] * 4, "full": [1.0, 2, 3, 4]})
    bins = LPDiscretizer(n_intervals=2, encode="mean").fit(X, [0, 0, 1, 1])
    agree(database, bins, X.assign(gap=7.0), dict.fromkeys(X, "DOUBLE"))


def test_numbers_that_are_stored_as_text(database):
    bins = LPDiscretizer(missing_bin=True, forced_cuts=[20], n_intervals=2).fit([[1], [99]], [0, 1])
    X = pd.DataFrame({"x0": [100, 3, 20.5, np.nan, np.nan, np.nan]})
    with pytest.warns(UserWarning, match="feature names"):
        agree(database, bins, X, {"x0": "TEXT"}, [["100"], [" 3"], ["20.5"], [""], ["NaN"], [None]])


@pytest.mark.parametrize("character_set", ["latin1", "utf16"])
def test_mysql_columns_in_another_character_set(character_set):
    X = pd.DataFrame({"site": ["é", "e", "E"]})
    bins = LPDiscretizer(n_intervals=3, group_labels=True).fit(X, [0, 1, 2])
    with connect("mysql") as database:
        agree(database, bins, X, {"site": f"VARCHAR(9) CHARACTER SET {character_set}"})


def test_long_names_stay_apart_in_postgres():
    X = pd.DataFrame({"é" * 30: [1.0, 2, 3]})
    bins = LPDiscretizer(n_intervals=3, encode="onehot").fit(X, [0, 1, 2])
    with connect("postgres") as database, pytest.warns(DataWarning, match="too long a name"):
        database.load("loans", {"é" * 30: "DOUBLE"}, plain_rows(X))
        names, rows = database.select(bins.to_sql("loans", "postgres"))
    assert (len(set(names)), rows) == (3, np.eye(3).tolist())


def test_sqlite_reads_every_cut_exactly():
    rng, database = np.random.default_rng(0), sqlite3.connect(":memory:")
    bins = LPDiscretizer().fit([[0], [1]], [0, 1])
    database.execute("CREATE TABLE r (x0)")
    for _ in range(3):
        cuts = np.sort(rng.normal(size=400) * 10.0 ** rng.choice([0, 0, 0, -300, 300], 400))
        bins.cuts_["x0"] = cuts
        database.execute("DELETE FROM r")
        values = np.r_[cuts, np.nextafter(cuts, np.inf)]
        database.executemany("INSERT INTO r VALUES (?)", values[:, None].tolist())
        found = [row[0] for row in database.execute(bins.to_sql("r"))]
        assert found == [*range(400), *range(1, 401)]
    database.close()


@pytest.mark.parametrize("dialect", ["spark", "snowflake", "bigquery", "trino", "oracle", "tsql"])
def test_dialects_that_are_only_generated(dialect, lpdisc, tmp_path):
    LPDiscretizer(**OPTIONS).fit(*random_table(0)).save(tmp_path / "cuts.json")
    printed = lpdisc("sql", tmp_path / "cuts.json", "--table", "bank.loans", "--dialect", dialect)
    query = parsed(printed.out, dialect)
    assert query.named_selects == [NUMBER, TEXT, PLAIN]
    assert query.find(sqlglot.exp.Table).db == "bank"
    texts = {each.name for each in query.find_all(sqlglot.exp.Literal, sqlglot.exp.National)}
    assert texts >= {"nan", "A", *map(str.lower, LABELS)}
    assert ("N'%+ é'" in printed.out) == (dialect in ("oracle", "tsql"))
