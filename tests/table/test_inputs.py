"""The same rows give the same result, in whatever form they come."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import get_scorer

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    apply_cuts,
    read_dataset,
)


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X.astype("float32"),
        lambda X: X.astype("float16"),
        lambda X: pd.DataFrame(X).astype("Float32"),
        lambda X: pd.DataFrame(X).astype("float32[pyarrow]"),
        lambda X: da.from_array(X.astype("float32"), 2),
    ],
)
def test_a_short_float_belongs_where_its_printed_value_does(form):
    X, y = np.array([[0.1], [0.2], [0.4], [0.5]]), list("aabb")
    fitted = LPDiscretizer(n_intervals=2).fit(form(X), y)
    assert fitted.cuts_.popitem()[1] == (0.3,)
    fitted.fit(X, y)
    assert np.asarray(fitted.transform(form(np.array([[0.3], [0.31]])))).tolist() == [[0], [1]]


def test_saved_missing_marks_hold_after_load(write, tmp_path):
    rows = "".join(f"{at}.5,{'ab'[at % 2]},{at > 5}\n" for at in range(12))
    data = read_dataset(write(f"x,site,c\n{rows}"), missing=[-99, "none"])
    LPDiscretizer().fit(data.X, data.y).save(tmp_path / "cuts")
    J48Classifier().fit(data.X, data.y).save(tmp_path / "model")
    for x in ([-99, -99.0], ["none", -99]):
        later = pd.DataFrame({"x": x, "site": ["none", "-99"]})
        assert LPDiscretizer.load(tmp_path / "cuts").transform(later).isna().all(axis=None)
        shares = J48Classifier.load(tmp_path / "model").predict_proba(later)
        assert shares.tolist() == [[0.5, 0.5]] * 2


@pytest.mark.parametrize("use_laplace", [False, True])
def test_classes_are_those_that_rows_have(use_laplace, iris, tmp_path):
    X, y = iris.X[50:], iris.y[50:]
    J48Classifier(use_laplace=use_laplace).fit(X, y).save(tmp_path / "model")
    tree = J48Classifier.load(tmp_path / "model")
    assert tree.classes_.tolist() == ["Iris-versicolor", "Iris-virginica"]
    assert tree.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert get_scorer("roc_auc")(tree, X, y.astype(str)) > 0.95


def test_a_tie_goes_to_the_class_that_is_declared_first():
    tree = J48Classifier().fit([[1], [1]], pd.Categorical(["a", "z"], categories=["z", "a"]))
    assert (tree.predict_proba([[1]]).tolist(), *tree.predict([[1]])) == ([[0.5, 0.5]], "z")


def test_newlines_and_escape_codes_stay_text_in_a_printed_tree():
    labels = ["a\nb", "\x1b[2J" + "x" * 300]
    tree = J48Classifier().fit(pd.DataFrame({"x\r": [1, 2, 8, 9]}), np.repeat(labels, 2))
    assert "x\\r <= 2: a\\nb (2.0)\nx\\r > 2: \\x1b[2J" in tree.to_text()
    assert 'label="a\\\\nb (2.0)"' in tree.to_dot()
    assert "\x1b" not in tree.to_dot()


def test_an_arrow_table_is_matched_by_name(iris):
    fitted = LPDiscretizer().fit(pa.Table.from_pandas(iris.X), iris.y)
    assert fitted.feature_names_in_.tolist() == list(iris.X)
    result = fitted.transform(pa.Table.from_pandas(iris.X.iloc[:, ::-1]))
    assert np.array_equal(result, fitted.transform(iris.X))


@pytest.mark.parametrize("kind", [LPDiscretizer, J48Classifier])
def test_names_on_one_side_only_get_scikit_learns_warning(kind, iris):
    use = "transform" if kind is LPDiscretizer else "predict"
    with pytest.warns(UserWarning, match="X does not have valid feature names"):
        getattr(kind().fit(iris.X, iris.y), use)(iris.X.to_numpy())
    with pytest.warns(UserWarning, match="X has feature names"):
        getattr(kind().fit(iris.X.to_numpy(), iris.y), use)(iris.X)


def test_x_and_y_from_one_parquet_read(iris, tmp_path):
    dd.from_pandas(iris.frame.astype({"class": str}), 15).to_parquet(tmp_path)
    lazy = dd.read_parquet(tmp_path)
    X, y = lazy.drop(columns="class"), lazy["class"]
    assert X.optimize().npartitions != y.optimize().npartitions
    assert LPDiscretizer().fit(X, y).cuts_ == LPDiscretizer().fit(iris.X, iris.y).cuts_


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table])
def test_polars_and_arrow_tables_with_text_work_as_pandas_ones_do(make):
    columns = {
        "x": [1, 2, None, 8, 9, 7],
        "site": ["a", None, "a", "b", "b", "c"],
        "y": list("uuuvvv"),
    }
    results = []
    for table in (pd.DataFrame, make):
        X, y = table({name: columns[name] for name in ("x", "site")}), table(columns)["y"]
        cutter = LPDiscretizer(n_intervals=2, group_labels=True, encode="interval")
        tree = J48Classifier(discretizer=cutter).fit(X, y)
        results.append([tree.predict_proba(X).tolist(), cutter.fit_transform(X, y).to_csv()])
        results[-1].append(LPDiscretizer().fit_transform(X, y).to_csv())
    assert results[0] == results[1]


def test_a_lazy_polars_table_is_refused_with_its_cure():
    with pytest.raises(InputError, match=r"collect\(\)"):
        LPDiscretizer().fit(pl.LazyFrame({"x": [1, 2]}), [0, 1])


def test_a_column_of_lists_is_refused_by_name():
    X, y = pd.DataFrame({"tags": [["a"], ["b"]] * 3, "size": range(6)}), [0, 1] * 3
    fitted = LPDiscretizer().fit(X.astype({"tags": str}), y)
    for call in (
        lambda: LPDiscretizer().fit(X, y),
        lambda: LPDiscretizer().fit(X[["size"]], X["tags"]),
        lambda: fitted.transform(X),
    ):
        with pytest.raises(InputError, match="'tags' must hold one number or label"):
            call()


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_dates_from_pandas_may_later_be_text_in_any_iso_spelling(suffix, tmp_path):
    days = pd.to_datetime(["2024-03-01 00:00", "2024-03-01 10:30", "2024-03-01 08:30", None])
    X, saved, out = pd.DataFrame({"day": days, "size": range(4)}), "cuts.json", "out.arff"
    LPDiscretizer().fit(X, [0, 0, 1, 1]).save(tmp_path / saved)
    later = X.assign(day=["2024-03-01", "2024-03-01 10:30:00", "2024-03-01 10:30+02:00", None])
    write = {".csv": later.to_csv, ".parquet": later.to_parquet, ".xlsx": later.to_excel}[suffix]
    write(source := tmp_path / f"later{suffix}", index=False)
    apply_cuts(tmp_path / saved, source, tmp_path / out)
    assert read_dataset(tmp_path / out).X["day"].tolist() == days.tolist()


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_times_that_are_finer_than_their_format_get_a_notice(suffix, tmp_path):
    X = pd.DataFrame({"at": pd.to_datetime(["2024-03-01 10:30:00.75"] * 4), "size": range(4)})
    LPDiscretizer().fit(X, [0, 0, 1, 1]).save(saved := tmp_path / "cuts.json")
    write = {".csv": X.to_csv, ".parquet": X.to_parquet}[suffix]
    write(source := tmp_path / f"later{suffix}", index=False)
    with pytest.warns(DataWarning, match="the times in 'at' are finer than"):
        apply_cuts(saved, source, out := tmp_path / "out.csv")
    assert pd.read_csv(out)["at"].tolist() == ["2024-03-01T10:30:00"] * 4
