"""A column that names the rows is not learned from, on any route."""

import sqlite3

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from pyweka_lpdisc import (
    ClassicDiscretizer,
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    SizeSearch,
    compare,
    csv_to_arff,
    explore,
    from_weka,
    read_dataset,
    study,
    to_weka,
)
from tests.support import BAYES, INPUTS, J48, LP_FILTER, weka_filter, weka_load

RNG = np.random.default_rng(0)
Y = pd.Series(np.repeat(["no", "yes"], 150), name="outcome")
X = pd.DataFrame({"loan_id": np.arange(1000, 1300), "dose": RNG.normal(Y == "yes").round(1)})
quietly = pytest.mark.filterwarnings("ignore:.*left out as a row identifier")


@pytest.fixture
def arff(lpdisc, tmp_path):
    X.assign(outcome=Y).to_csv(tmp_path / "loans.csv", index=False)
    lpdisc("convert", tmp_path / "loans.csv", "-o", tmp_path / "loans.arff")
    return tmp_path / "loans.arff"


@pytest.mark.parametrize(
    "make",
    [
        Scorecard,
        J48Classifier,
        lambda: J48Classifier(discretizer=LPDiscretizer()),
        lambda: SizeSearch(budget=2),
        lambda: make_pipeline(LPDiscretizer(), LogisticRegression()),
        lambda: make_pipeline(ClassicDiscretizer(), LogisticRegression()),
    ],
)
def test_a_model_is_the_one_that_it_would_be_without(make):
    with pytest.warns(DataWarning, match="'loan_id' is left out as a row identifier"):
        model = make().fit(X, Y)
    expected = make().fit(X[["dose"]], Y).predict_proba(X[["dose"]])
    assert model.feature_names_in_.tolist() == ["loan_id", "dose"]
    assert np.array_equal(model.predict_proba(X), expected)
    assert np.array_equal(model.predict_proba(X[["dose"]]), expected)
    with pytest.warns(UserWarning, match="feature names"):
        assert np.array_equal(model.predict_proba(X.to_numpy()), expected)


@quietly
def test_saved_bins_sql_dask_and_explore(tmp_path):
    LPDiscretizer().fit(X, Y).save(tmp_path / "cuts.json")
    bins = LPDiscretizer.load(tmp_path / "cuts.json")
    assert bins.get_feature_names_out().tolist() == list(bins.transform(X)) == ["dose"]
    assert bins.n_features_in_ == 2
    X.to_sql("loans", database := sqlite3.connect(":memory:"))
    found = pd.read_sql(bins.to_sql("loans", keep="loan_id"), database)
    assert found.to_numpy().tolist() == X.assign(dose=bins.transform(X)).to_numpy().tolist()
    lazy = dd.from_pandas(X, 4)
    assert LPDiscretizer().fit(lazy, Y).transform(lazy).compute().equals(bins.transform(X))
    assert set(explore(X, Y, weka_mdl=False)["attribute"]) == {"dose"}
    assert Scorecard().fit(X, Y).dropped_ == {"loan_id": "it is a row identifier"}


@quietly
@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet", ".xlsx"])
def test_files_and_commands(suffix, arff, lpdisc, tmp_path):
    path, out, card = tmp_path / f"in{suffix}", tmp_path / "out.csv", tmp_path / "card.json"
    lpdisc("convert", arff, "-o", path)
    assert list(read_dataset(path).X) == ["dose"]
    assert read_dataset(path, use="loan_id").X["loan_id"].tolist() == X["loan_id"].tolist()
    assert "loan_id" not in lpdisc("tree", path).out
    assert "loan_id <= 1149" in lpdisc("tree", path, "--raw", "--use", "loan_id").out
    assert "loan_id <= 1149:" in lpdisc("tree", path, "--resolution", "loan_id=0.5").out
    lpdisc("discretize", path, "-o", out, "--keep", "loan_id")
    assert pd.read_csv(out)["loan_id"].tolist() == X["loan_id"].tolist()
    assert "Dropped 'loan_id'" in lpdisc("scorecard", path, "--save", card).out
    assert not lpdisc("predict", card, path, "-o", out).err
    lpdisc("predict", card, path, "-o", out, "--keep", "loan_id")
    assert pd.read_csv(out)["loan_id"].tolist() == X["loan_id"].tolist()


@quietly
def test_chunks_see_a_repeat_that_no_one_chunk_has(tmp_path):
    for last, names in ((9999, ["dose"]), (0, ["id", "dose"])):
        table = pd.DataFrame({"id": [*range(2999), last], "dose": 1, "y": np.arange(3000) % 2})
        table.to_csv(path := tmp_path / "in.csv", index=False)
        assert list(csv_to_arff(path, tmp_path / "out.arff", chunk_rows=500)) == names


@quietly
def test_weka(arff):
    rows = weka_load(arff)
    assert weka_filter(LP_FILTER, rows).attribute(0).numValues() == 1
    assert weka_filter(f"{LP_FILTER} -R 1,2", rows).attribute(0).numValues() == 2
    data = from_weka(rows)
    cutter = LPDiscretizer(encode="interval").fit(data.X, data.y)
    binned = from_weka(to_weka(cutter).filter(to_weka(data)))
    assert binned.X["dose"].tolist() == cutter.transform(X)["dose"].tolist()
    tree = J48Classifier(discretizer=LPDiscretizer()).fit(data.X, data.y)
    in_weka = to_weka(tree).jobject
    assert [list(in_weka.distributionForInstance(row)) for row in rows] == tree.predict_proba(
        X
    ).tolist()


@quietly
def test_stock_gets_the_same_columns_as_our_methods(arff):
    methods = {"ours": J48Classifier(), "card": Scorecard()}
    expected = compare(X[["dose"]], Y, methods, folds=3).summary["accuracy"]
    for given in ((X, Y), (read_dataset(arff), None), (from_weka(weka_load(arff)), None)):
        assert compare(*given, methods=methods, folds=3).summary["accuracy"].equals(expected)
    assert study((X, Y), [J48, BAYES], ["raw"], folds=3).table().max().max() < 80
    named = {"ours": J48Classifier(discretizer=LPDiscretizer(n_intervals={"loan_id": 2}))}
    assert compare(X, Y, named, folds=3).summary["accuracy"].min() > 0.98


def test_one_repeat_keeps_a_column_for_every_method_in_every_fold():
    repeated = X.assign(loan_id=[1000, *X["loan_id"][:-1]])
    pipeline = make_pipeline(LPDiscretizer(), LogisticRegression())
    assert compare(repeated, Y, {"ours": pipeline}, folds=3).summary["accuracy"].min() > 0.98


@pytest.mark.parametrize(
    "name",
    ["id", "ID", "Loan ID", "loanId", "LoanID", "id_loan", "Unnamed: 0", "index", "rownames"],
)
@pytest.mark.parametrize("values", [X["loan_id"], X["loan_id"].map("L-{}".format)])
def test_names_that_say_so(name, values):
    with pytest.warns(DataWarning, match="row identifier"):
        assert list(LPDiscretizer().fit_transform(X[["dose"]].assign(**{name: values}), Y)) == [
            "dose"
        ]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *(
            (name, X["loan_id"])
            for name in ("paid", "VALID", "idle", "grid", "day", "X", "column1")
        ),
        ("store_id", X["loan_id"] // 2),
        ("index", X["loan_id"] + 0.5),
    ],
)
def test_an_ordinary_column_stays(name, values):
    table = pd.DataFrame({name: values, "column2" if name == "column1" else "dose": X["dose"]})
    assert len(LPDiscretizer().fit(table, Y).cuts_[name]) == 1


def test_the_shared_files():
    with pytest.warns(DataWarning, match="'loan_id' is left out"):
        assert list(read_dataset(INPUTS / "sorted-ids.csv").X) == ["dose"]
    with pytest.warns(DataWarning, match="'column1'"):
        data = read_dataset(INPUTS / "saved-by-r.csv")
    assert list(data.X) == ["dose", "region"]
    assert data.X["region"].astype(object).fillna("-").tolist() == [
        "NA",
        "EU",
        "-",
        "EU",
        "NA",
        "EU",
    ]
    assert data.y.astype(object).fillna("-").tolist() == ["no", "no", "no", "-", "yes", "yes"]


def test_an_identifier_alone_is_refused():
    with pytest.raises(InputError, match="no other attribute"):
        Scorecard().fit(X[["loan_id"]], Y)
