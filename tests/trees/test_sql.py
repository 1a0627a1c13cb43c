"""A tree's query gives what `predict` and `predict_proba` give, in real databases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer
from tests.databases import connect, parsed, plain_rows
from tests.support import FILTERED, FIXTURES, J48, LP_FILTER, run_java
from tests.trees import exported
from tests.trees.exported import CASES, assert_same_answers, tree_and_rows

pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def load(database, rows):
    types = {"id": "INT", **dict.fromkeys(rows, "TEXT")}
    types |= dict.fromkeys(rows.select_dtypes("number"), "DOUBLE")
    dates = rows.select_dtypes("datetime")
    types |= dict.fromkeys(dates, "DATETIME(3)" if database.dialect == "mysql" else "TIMESTAMP")
    texts = rows.assign(**{name: rows[name].dt.strftime("%Y-%m-%d %H:%M:%S.%f") for name in dates})
    database.load("my rows", types, [[at, *row] for at, row in enumerate(plain_rows(texts))])


def answers(database, tree, rows):
    """The query runs inside another, as it would in a user's report."""
    load(database, rows)
    query = tree.to_sql("my rows", database.dialect, keep="id")
    names, table = database.select(f"SELECT * FROM ({query}) scored ORDER BY 1")
    assert names == ["id", "predicted", *(f"p({label})" for label in tree.classes_)]
    return [row[1] for row in table], np.array([row[2:] for row in table], dtype=float)


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_tree(case, database):
    tree, rows = tree_and_rows(case)
    assert_same_answers(tree, rows, *answers(database, tree, rows))


@pytest.mark.long
@pytest.mark.parametrize("grown", [exported.deep_tree, exported.wide_tree, exported.large_tree])
def test_trees_that_strain_a_parser(grown, database):
    tree, rows = grown()
    assert_same_answers(tree, rows, *answers(database, tree, rows))


def assert_same_leaves(database, tree, rows):
    load(database, rows)
    query = tree.to_sql("my rows", database.dialect, keep="id", leaf=True)
    names, table = database.select(f"SELECT * FROM ({query}) scored ORDER BY 1")
    assert names[-1] == "leaf"
    assert [row[-1] for row in table] == tree.apply(rows).tolist()


@pytest.mark.parametrize("case", CASES)
def test_the_leaf_of_every_kind_of_tree(case, database):
    assert_same_leaves(database, *tree_and_rows(case))


@pytest.mark.long
@pytest.mark.parametrize("grown", [exported.deep_tree, exported.wide_tree, exported.large_tree])
def test_the_leaves_of_trees_that_strain_a_parser(grown, database):
    assert_same_leaves(database, *grown())


def test_the_query_grows_as_the_tree_does():
    trees = [exported.large_tree(n)[0] for n in (400, 4000)] + [exported.deep_tree()[0]]
    small, large, deep = (len(tree.to_sql("rows")) / tree.tree_size_ for tree in trees)
    assert max(large, deep) < 1.1 * small


def test_a_row_that_predict_refuses_gets_null(database):
    X = pd.DataFrame({"site": ["n", "s"] * 5})
    tree = J48Classifier(unseen="error").fit(X, ["a", "b"] * 5)
    rows = pd.DataFrame({"site": ["s", "new", None]})
    with pytest.raises(InputError, match="new"):
        tree.predict(rows)
    predicted, probabilities = answers(database, tree, rows)
    assert predicted == ["b", None, "a"]
    np.testing.assert_array_equal(probabilities, [[0, 1], [np.nan, np.nan], [0.5, 0.5]])
    _, table = database.select(tree.to_sql("my rows", database.dialect, keep="id", leaf=True))
    assert [row[-1] for row in sorted(table)] == [1, None, 0]


def test_a_kept_column_cannot_take_the_name_of_an_output():
    with pytest.raises(InputError, match="predicted"):
        tree_and_rows("cami")[0].to_sql("rows", keep=["predicted"])
    with pytest.raises(InputError, match="leaf"):
        tree_and_rows("cami")[0].to_sql("rows", keep=["leaf"], leaf=True)


@pytest.mark.parametrize("dialect", ["spark", "snowflake", "bigquery", "trino", "oracle", "tsql"])
def test_dialects_that_are_only_generated(dialect, iris):
    tree = J48Classifier("effcami").fit(iris.X, iris.y)
    query = parsed(tree.to_sql("garden.flowers", dialect, keep=["id"]), dialect)
    assert query.named_selects[:2] == ["id", "predicted"]
    assert len(query.named_selects) == 5


def test_the_command_prints_the_query_of_the_saved_tree(lpdisc):
    path = FIXTURES / "iris-version-1.model"
    printed = lpdisc("sql", path, "--table", "flowers", "--dialect", "postgres", "--keep", "id")
    assert printed.out.rstrip(";\n") == J48Classifier.load(path).to_sql(
        "flowers", "postgres", keep="id"
    )


def test_a_tree_that_takes_bins_is_not_exported_as_if_it_took_raw_rows(iris, lpdisc, tmp_path):
    tree = make_pipeline(LPDiscretizer(), J48Classifier()).fit(iris.X, iris.y)[-1]
    for export in (tree.to_sql, tree.to_pmml, tree.to_source):
        with pytest.raises(InputError, match="discretizer="):
            export("Flowers")
    tree.save(tmp_path / "tree.model")
    assert "raw rows" in lpdisc("sql", tmp_path / "tree.model", "--table", "t", status=1).err


@pytest.mark.long
@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
@pytest.mark.parametrize("command", [[J48], [FILTERED, "-F", LP_FILTER, "-W", J48]])
def test_a_tree_that_weka_trained_and_saved(command, zone, lpdisc, tmp_path):
    hours = np.arange(60)
    X = pd.DataFrame({"seen": exported.START + pd.to_timedelta(hours, "h"), "x": hours % 7 + 0.0})
    source, model, out = (tmp_path / name for name in ("rows.arff", "tree.model", "out.csv"))
    X.assign(y=np.where((hours > 30) & (X.x > 1), "a", "b")).to_parquet(tmp_path / "rows.parquet")
    lpdisc("convert", tmp_path / "rows.parquet", "-o", source)
    name, *options = command
    run_java(f"-Duser.timezone={zone}", name, "-t", source, "-no-cv", "-d", model, *options)

    lpdisc("predict", model, source, "-o", out)
    expected = pd.read_csv(out)
    with connect("sqlite") as database:
        load(database, X)
        _, table = database.select(lpdisc("sql", model, "--table", "my rows").out)
    assert [row[0] for row in table] == expected.predicted.tolist()
    assert expected.predicted.nunique() == 2
