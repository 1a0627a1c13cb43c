"""Bins that an analyst has overruled or steered, on every route."""

import json
import re
from datetime import time

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    InputError,
    LPDiscretizer,
    WekaClassifier,
    apply_cuts,
    compare,
    csv_to_arff,
    plot_bins,
    read_dataset,
    study,
    to_weka,
)
from tests.databases import plain_rows
from tests.support import (
    BAYES,
    FILTERED,
    LP_FILTER,
    java,
    weka_cross_validation,
    weka_filter,
    weka_load,
    weka_object,
)

M5P = "weka.classifiers.trees.M5P"


def loans(rows=600):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "months": rng.choice([-9, -8, np.nan, *range(100)], rows),
            "income": rng.normal(size=rows).round(2),
            "purpose": rng.choice(["car", "home", "travel", "other", "none", None], rows),
            "opened": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, rows), "D"),
        }
    )
    risk = X["income"] + X["purpose"].isin(["car"]) + 2 * (X["opened"] > "2024-06-01") - 1
    return X, pd.Series(np.where(rng.logistic(risk) > 0, "bad", "good"), name="y"), risk.rename("y")


X, Y, RISK = loans()
FIXED = {"months": [24, 60], "purpose": [["car", "home"], ["travel", "other", "boat"]]}
OPTIONS = {
    "fixed_bins": FIXED,
    "special_values": {"months": {"not asked": [-9, -8]}, "purpose": ["none"]},
    "missing_bin": {"months": "nearest", "purpose": True},
    "trend": "auto",
    "cut_dates": True,
}
FLAGS = [
    *("--special-values", "months=not asked:-9,-8", "--special-values", "purpose=none"),
    *(
        "--missing-bin",
        "months=nearest",
        "--missing-bin",
        "purpose=true",
        "--trend",
        "auto",
        "--cut-dates",
    ),
]


def test_the_stated_bins_and_the_way_to_edit():
    bins = LPDiscretizer(**OPTIONS).fit(X, Y)
    labels = {name: bins.table(name)["label"].tolist() for name in X}
    assert [each.removesuffix(" or Missing") for each in labels["months"]] == [
        "(-inf-24]",
        "(24-60]",
        "(60-inf)",
        "not asked",
    ]
    assert labels["purpose"] == ["car|home", "boat|other|travel", "Special none", "Missing"]
    assert labels["opened"][0].startswith("(-inf to 2024-0")
    assert bins.table("months")["count"].sum() == 600
    assert bins.table("months")["count"].iloc[-1] == (X["months"] < 0).sum()
    edited = LPDiscretizer(**OPTIONS | {"fixed_bins": bins.bins_ | {"income": [0]}}).fit(X, Y)
    assert edited.bins_ == bins.bins_ | {"income": [0]}
    assert edited.table("opened").equals(bins.table("opened"))


@pytest.mark.parametrize(
    ("fixed", "message"),
    [
        ({"months": [60, 24]}, "numbers that ascend"),
        (
            {"purpose": [["car", "home"], ["car", "travel", "other", "none"]]},
            "'car' is in two groups",
        ),
        ({"purpose": [["car", "home"]]}, "'none', 'other', 'travel' in no group"),
        ({"purpose": ["car", "home"]}, "lists of them"),
        ({"age": [18]}, "fixed_bins names 'age'"),
    ],
)
def test_wrong_bins_are_refused(fixed, message):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(fixed_bins=fixed).fit(X, Y)


def test_missing_values_join_the_bin_that_is_most_like_them_or_else_the_largest():
    x, cutter = np.r_[np.arange(30.0), [np.nan] * 4][:, None], LPDiscretizer(missing_bin="nearest")
    y = np.r_[[0] * 10, [1] * 20, [0] * 4]
    assert cutter.fit(x, y).table("x0")[["label", "count"]].to_numpy().tolist() == [
        ["(-inf-9.5] or Missing", 14],
        ["(9.5-inf)", 20],
    ]
    assert cutter.fit(x[:30], y[:30]).transform([[np.nan]]).item() == 1


def test_an_automatic_trend_turns_only_where_the_data_earn_it():
    rng = np.random.default_rng(0)
    x = rng.integers(-30, 31, (2000, 43)) / 15
    y = rng.logistic(x[:, 0] - x[:, 1] ** 2 + x[:, 2] ** 2) > 0
    found = (
        LPDiscretizer(n_intervals=6, trend="auto", min_interval_size=0.05)
        .fit(x, y)
        .summary()["trend"]
    )
    assert found[:3].tolist() == ["increasing", "peak", "valley"]
    assert not found[3:].isin(["peak", "valley"]).any()


def test_rare_labels_are_pooled_and_ordered_ones_stay_in_order():
    towns = pd.DataFrame({"town": ["a"] * 20 + ["b"] * 20 + list("uvwxyz")})
    y = [0] * 20 + [1] * 20 + [0, 1] * 3
    pooled = LPDiscretizer(n_intervals=3, group_labels=True, min_label_size=0.05).fit(towns, y)
    assert pooled.bins_["town"] == [["a"], list("uvwxyz"), ["b"]]
    order = ["low", "mid", "high", "top"]
    grades = pd.DataFrame({"grade": pd.Categorical(np.repeat(order, 10), order, ordered=True)})
    y = np.arange(40) % 10 < np.repeat([1, 9, 2, 8], 10)
    cutter = LPDiscretizer(n_intervals=3, group_labels=True)
    assert cutter.fit(grades, y).bins_["grade"] == [["low"], ["mid"], ["high", "top"]]
    assert cutter.set_params(trend="increasing").fit(grades, y).bins_["grade"] == [
        ["low"],
        ["mid", "high"],
        ["top"],
    ]


@pytest.mark.parametrize(
    ("objective", "y", "encode"),
    [("cami", Y, "woe"), ("squared_error", RISK, "mean"), ("poisson", np.exp(RISK), "mean")],
)
def test_sql_with_dates_and_a_neutral_label(objective, y, encode, database):
    bins = LPDiscretizer(objective, encode=encode, unseen="neutral", **OPTIONS).fit(X, y)
    rows = X[:80].assign(purpose=["new", "boat", *X["purpose"][2:80]])
    rows.loc[:1, "opened"] = pd.Timestamp(bins.bins_["opened"][0]) + pd.to_timedelta([0, 1], "s")
    expected = bins.transform(rows)
    assert expected["purpose"][0] == pytest.approx(0 if encode == "woe" else y.mean())
    stamp = "DATETIME" if database.dialect == "mysql" else "TIMESTAMP"
    types = {
        "id": "INT",
        "months": "DOUBLE",
        "income": "DOUBLE",
        "purpose": "TEXT",
        "opened": stamp,
    }
    database.load("loans", types, plain_rows(rows.astype({"opened": str}).reset_index()))
    _, found = database.select(bins.to_sql("loans", database.dialect, keep="id") + " ORDER BY 1")
    assert [row[1:] for row in found] == plain_rows(expected)


def test_a_time_of_day_is_cut_as_the_time_since_midnight():
    calls, is_late = pd.DataFrame({"at": [time(hour) for hour in range(20)]}), np.arange(20) > 10
    bins = LPDiscretizer(cut_dates=True).fit(calls, is_late)
    assert bins.transform(calls)["at"].tolist() == is_late.tolist()


def test_durations(database):
    waits = pd.DataFrame({"wait": pd.to_timedelta(range(0, 60, 3), "h")})
    bins = LPDiscretizer(cut_dates=True, encode="interval").fit(waits, np.arange(20) > 10)
    assert bins.table("wait")["label"].tolist() == [
        "(-inf to 1 days 07:00:00]",
        "(1 days 07:00:00 to inf)",
    ]
    kind = {"sqlite": "REAL", "mysql": "TIME"}.get(database.dialect, "INTERVAL")
    values = [[3600 * hours if kind == "REAL" else f"{hours}:00:00"] for hours in (31, 32)]
    database.load("calls", {"wait": kind}, values)
    later = pd.DataFrame({"wait": pd.to_timedelta([31, 32], "h")})
    if kind == "REAL":
        with pytest.raises(InputError, match="'wait' holds durations"):
            bins.to_sql("calls", database.dialect)
        bins.fit(waits / pd.Timedelta(1, "s"), np.arange(20) > 10)
        later = pd.DataFrame({"wait": [31 * 3600.0, 32 * 3600.0]})
    expected = bins.transform(later)
    assert database.select(bins.to_sql("calls", database.dialect))[1] == plain_rows(expected)


@pytest.mark.parametrize(("objective", "y"), [("cami", Y), ("squared_error", RISK.round())])
def test_files_chunks_dask_and_weka(objective, y, lpdisc, tmp_path):
    source, cuts, out, again = (
        tmp_path / name for name in ("in.csv", "c.json", "o.arff", "a.arff")
    )
    X.assign(y=y).to_csv(source, index=False)
    (tmp_path / "fixed.json").write_text(json.dumps(FIXED))
    bins = LPDiscretizer(objective, encode="interval", **OPTIONS).fit(X, y)
    expected = plain_rows(bins.transform(X))
    csv_to_arff(source, out, objective=objective, save_cuts=cuts, **OPTIONS)
    assert plain_rows(read_dataset(out).X) == expected
    flags = [*FLAGS, "--objective", objective, "--fixed-bins", tmp_path / "fixed.json"]
    lpdisc("discretize", source, "-o", again, "--chunk-rows", 100, *flags)
    assert again.read_text() == out.read_text()
    apply_cuts(cuts, source, again)
    assert again.read_text() == out.read_text()
    assert LPDiscretizer.load(cuts).table("months").round(9).equals(bins.table("months").round(9))
    lazy = dd.from_pandas(X, 4)
    assert LPDiscretizer(objective, **OPTIONS).fit(lazy, y).bins_ == bins.bins_
    assert bins.stability(lazy).equals(bins.stability(X))

    X.assign(y=y).to_parquet(tmp_path / "in.parquet")
    lpdisc(
        "convert",
        tmp_path / "in.parquet",
        "-o",
        tmp_path / "in.arff",
        *["--nominal", "y"] * (y is Y),
    )
    text = (tmp_path / "in.arff").read_text()
    (tmp_path / "in.arff").write_text(
        text if y is Y else re.sub("@attribute y .*", "@attribute y real", text)
    )
    words = [str(word).replace("--", "-") for word in flags]
    own = java("weka.core.Utils").joinOptions(["-intervals", "auto", *words])
    binned = weka_filter(f"{LP_FILTER} {own}", weka_load(tmp_path / "in.arff"))
    assert [[row.stringValue(at) for at in range(4)] for row in binned] == expected
    apply_cuts(cuts, tmp_path / "in.arff", again)
    assert plain_rows(read_dataset(again).X) == expected


def test_a_model_has_the_edited_bins_inside(tmp_path):
    model = WekaClassifier(BAYES, discretizer=LPDiscretizer(**OPTIONS)).fit(X, Y)
    binned = model.discretizer_.set_params(encode="interval").transform(X)
    model.save(tmp_path / "model")
    expected = WekaClassifier(BAYES).fit(binned, Y).predict_proba(binned)
    assert WekaClassifier.load(tmp_path / "model").predict_proba(X) == pytest.approx(expected)
    assert "FittedCuts" in to_weka(model.discretizer_).to_commandline()


def test_a_numeric_targets_table_and_picture():
    bins = LPDiscretizer("squared_error", encode="mean").fit(X[["income"]], RISK)
    groups = RISK.groupby(np.searchsorted(bins.cuts_["income"], X["income"]))
    table = bins.table("income")[["count", "mean", "standard_error"]]
    assert table.to_numpy() == pytest.approx(groups.agg(["count", "mean", "sem"]).to_numpy())
    assert bins.transform(X[["income"]])["income"].tolist() == pytest.approx(
        groups.transform("mean")
    )
    assert plot_bins(bins, "income").figure.axes[1].get_ylabel() == "Mean of y"


def test_a_regression_behind_the_filter_is_the_same_in_weka_compare_and_study(lpdisc, tmp_path):
    X.iloc[:, :3].assign(y=RISK).to_csv(tmp_path / "in.csv", index=False)
    lpdisc("convert", tmp_path / "in.csv", "-o", path := tmp_path / "in.arff")
    expected = weka_cross_validation(
        weka_object(f'{FILTERED} -F "{LP_FILTER} -ordinal" -W {M5P}'), weka_load(path), 3
    )
    result = compare(read_dataset(path), learner=M5P, folds=3)
    row = result.summary.loc["auto"]
    assert [row["rmse"], row["mae"]] == pytest.approx(
        [expected.rootMeanSquaredError(), expected.meanAbsoluteError()]
    )
    assert row["r2"] == pytest.approx(1 - row["rmse"] ** 2 / RISK.var(ddof=0))
    assert study((X.iloc[:, :3], RISK), [M5P], folds=3).table().loc["auto"].item() == pytest.approx(
        result.folds.loc["auto", "rmse"].mean()
    )
    assert (
        "rmse" in lpdisc("compare", path, "--learner", M5P, "--folds", 2, "--show-evaluation").out
    )
