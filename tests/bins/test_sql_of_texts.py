"""On the table that a model was fitted on, its query gives Python's result, or is refused."""

import numpy as np
import pandas as pd
import pytest
from sqlglot import exp

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    read_dataset,
)
from tests.databases import parsed, plain_rows

pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")

NUMBERS = np.arange(-40, 80)
Y = np.where(NUMBERS // 20 % 2, "a", "b")
SPELLINGS = {
    "dollars": lambda n: f"{'-' * (n < 0)}${abs(n) * 57.35:,.2f}",
    "accounts": lambda n: f"(${-n * 57.35:,.2f})" if n < 0 else f"${n * 57.35:,.2f}",
    "percent": lambda n: f"{n * 0.7:.1f}%",
    "spaced percent": lambda n: f" {n} % ",
    "groups": lambda n: f"{n * 57.35:,.2f}",
    "euros": lambda n: f"{n * 57.35:,.2f} €".translate(str.maketrans(",.", ".,")),
    "decimal comma": lambda n: f"{n / 4}".replace(".", ","),
    "clock": lambda n: f"{(n + 40) // 6:02}:{(n + 40) % 6}0:00",
    "long clock": lambda n: f"{(n + 40) * 11}:07:0{n % 7}.1",
    "pandas": lambda n: str(pd.Timedelta(seconds=n * 7200.001)),
    "python": lambda n: str(pd.Timedelta(hours=n * 5).to_pytimedelta()),
    "days": lambda n: f"{n} day{'s' * (n != 1)}",
}


def texts(spell):
    return pd.DataFrame({"x": ["NA", "", None, *map(spell, NUMBERS.tolist()[3:])]})


def queried(model, X, database):
    database.load("t", {"id": "INT", "x": "TEXT"}, plain_rows(X.reset_index()))
    rows = database.select(model.to_sql("t", database.dialect, keep=["id"]) + " ORDER BY 1")[1]
    return [row[1] for row in rows]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_amounts_and_durations(spelling, database, tmp_path):
    X = texts(SPELLINGS[spelling])
    cutter = LPDiscretizer(n_intervals=6, missing_bin=True).fit(X, Y)
    cutter.save(tmp_path / "cuts.json")
    expected = cutter.transform(X)["x"].tolist()
    assert len(set(expected)) == 7
    assert queried(LPDiscretizer.load(tmp_path / "cuts.json"), X, database) == expected
    tree = J48Classifier().fit(X, Y)
    assert tree.n_leaves_ == 6 and queried(tree, X, database) == tree.predict(X).tolist()
    card = Scorecard(trend=None).fit(X, Y)
    assert card.bins_ and queried(card, X, database) == card.points(X).tolist()


@pytest.mark.parametrize("spelling", ["dollars", "clock"])
def test_a_model_that_was_fitted_on_the_file(spelling, database, tmp_path):
    X = texts(SPELLINGS[spelling])
    X.assign(y=Y).to_csv(tmp_path / "rows.csv", index=False)
    data = read_dataset(tmp_path / "rows.csv")
    tree = DistilledJ48().fit(data.X, data.y)
    assert queried(tree, X, database) == tree.predict(data.X).tolist()


def test_a_text_that_python_refuses_gets_null(database):
    for spelling in ("dollars", "clock"):
        tree = J48Classifier().fit(texts(SPELLINGS[spelling]), Y)
        assert queried(tree, pd.DataFrame({"x": ["soon"]}), database) == [None]


@pytest.mark.parametrize(
    ("spell", "dialect"),
    [
        (lambda n: f"{pd.Timestamp(n + 40, unit='D'):%d/%m/%Y}", "sqlite"),
        (lambda n: f"{pd.Timestamp(n + 40, unit='D'):%b %d, %Y}", "postgres"),
        (lambda n: f"{n + 41}.720" if n % 2 else f"{n + 41}.720,50", "duckdb"),
        (SPELLINGS["clock"], "snowflake"),
    ],
)
def test_what_a_query_cannot_read_is_refused(spell, dialect):
    X = texts(spell)
    cutter = LPDiscretizer(cut_dates=True, n_intervals=6)
    for model in (cutter, J48Classifier(discretizer=cutter), Scorecard(cut_dates=True, trend=None)):
        with pytest.raises(InputError, match=r"column 'x' had its .* as text"):
            model.fit(X, Y).to_sql("t", dialect)


WAITS = pd.DataFrame({"x": pd.to_timedelta(NUMBERS + 40, "min")})


@pytest.mark.parametrize("dialect", ["sqlite", "tsql", "snowflake"])
def test_real_durations_are_refused_where_a_number_could_be_in_any_unit(dialect):
    for model in (LPDiscretizer(), J48Classifier(), Scorecard(trend=None)):
        with pytest.raises(InputError, match="column 'x' holds durations"):
            model.fit(WAITS, Y).to_sql("t", dialect)


def test_real_durations_elsewhere_and_their_seconds_in_sqlite(database):
    kind = {"sqlite": "DOUBLE", "mysql": "TIME"}.get(database.dialect, "INTERVAL")
    X = WAITS.assign(x=WAITS.x.dt.total_seconds()) if kind == "DOUBLE" else WAITS
    cells = X.x.tolist() if kind == "DOUBLE" else [wait.to_pytimedelta() for wait in X.x]
    database.load("t", {"id": "INT", "x": kind}, list(enumerate(cells)))
    query = J48Classifier().fit(X, Y).to_sql("t", database.dialect, keep=["id"])
    assert [row[1] for row in database.select(query + " ORDER BY 1")[1]] == Y.tolist()


def test_sql_server_gets_no_function_of_2022(iris):
    query = J48Classifier().fit(iris.X, iris.y).to_sql("t", "tsql")
    assert "GREATEST" not in query and parsed(query, "tsql").find(exp.Values)


@pytest.mark.parametrize("dialect", ["bigquery", "athena", "trino"])
def test_a_query_past_a_vendors_size_is_refused(dialect):
    labels = [f"{'x' * 400}{number}" for number in range(3000)] * 2
    X, y = pd.DataFrame({"code": labels}), np.arange(6000) % 2
    for model in (J48Classifier(), LPDiscretizer()):
        assert len(model.fit(X, y).to_sql("t", "sqlite")) > 2**20
        with pytest.raises(InputError, match=f"bytes that {dialect} takes"):
            model.to_sql("t", dialect)
