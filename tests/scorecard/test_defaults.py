"""What a card does with many labels, rare labels, leaks, heaps, its own bins and a broken feed."""

import json
from itertools import chain

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    csv_to_arff,
    from_weka,
    to_weka,
)
from pyweka_lpdisc.table.sklearn_input import as_dataset
from tests.databases import plain_rows
from tests.scorecard.loans import LATER, ODD, OPTIONS, RISK, X, Y


def stores(n_stores, spread, seed):
    rng, effects = np.random.default_rng(seed), np.random.default_rng(9).normal(0, spread, n_stores)
    numbers = np.arange(60 * n_stores) % n_stores
    table = pd.DataFrame(
        {"store": [f"s{at}" for at in numbers], "x": rng.normal(size=len(numbers))}
    )
    risk = effects[numbers] + table["x"] / 2 - 1
    return table, (rng.logistic(risk) > 0) * 1, risk


@pytest.mark.parametrize("n_stores", [200, 201, 1500])
def test_no_number_of_labels_is_too_many(n_stores):
    (table, y, risk), (later, later_y, later_risk) = (
        stores(n_stores, 1.5, seed) for seed in (0, 1)
    )
    auc = Scorecard().fit(table, y).evaluate(later, later_y)["auc"]
    assert auc > roc_auc_score(later_y, later_risk) - 0.015
    amounts = risk + np.random.default_rng(5).normal(size=len(risk))
    assert ScorecardRegressor().fit(table, amounts).score(later, later_risk) > 0.97


def test_many_labels_without_signal_cost_nothing():
    (table, y, _), (later, later_y, _) = (stores(600, 0, seed) for seed in (0, 1))
    with_stores, without = (
        Scorecard().fit(table[names], y).evaluate(later[names], later_y)["auc"]
        for names in (["store", "x"], ["x"])
    )
    assert with_stores > without - 0.005


def test_many_ordered_labels_keep_their_order():
    rng = np.random.default_rng(0)
    grade = rng.integers(0, 400, 2000)
    table = pd.DataFrame({"grade": pd.Categorical(grade, range(400), ordered=True)})
    groups = Scorecard().fit(table, rng.logistic(grade / 100 - 2) > 0).bins_["grade"]
    assert len(groups) > 3 and [int(label) for group in groups for label in group] == [*range(400)]


def free_text():
    rng = np.random.default_rng(0)
    kind = rng.integers(0, 3, 3000)
    notes = [["paid", "late", f"secret {at // 4}"][own] for at, own in enumerate(kind)]
    return pd.DataFrame({"note": notes}), pd.Series(rng.logistic(kind * 1.5 - 2) > 0, name="y")


@pytest.mark.parametrize("make", [Scorecard, lambda: LPDiscretizer(group_labels=True)])
def test_rare_labels_are_pooled_and_never_listed(make, database, tmp_path):
    table, y = free_text()
    later = pd.DataFrame({"note": ["paid", "late", table["note"].max(), "never seen"]})
    make().fit(table, y).save(path := tmp_path / "saved.json")
    fitted = type(make()).load(path)
    query = fitted.to_sql("t", database.dialect)
    assert "secret" not in path.read_text() + query
    assert sorted(fitted.bins_["note"]) == [["(other)"], ["late"], ["paid"]]

    def results(own):
        return np.ravel(
            getattr(own, "points", None)(later) if make is Scorecard else own.transform(later)
        )

    found = results(fitted).tolist()
    assert found[2] == found[3] and len(set(found)) == 3
    database.load("t", {"note": "TEXT"}, plain_rows(later))
    assert [row[0] for row in database.select(query)[1]] == found
    refitted = make().set_params(fixed_bins=fitted.bins_).fit(table, y)
    assert (results(refitted).tolist(), refitted.bins_) == (found, fitted.bins_)
    listed = make().set_params(min_label_size=0).fit(table, y)
    assert table["note"].max() in chain(*listed.bins_["note"])


def test_pooled_labels_in_files_chunks_dask_and_weka(tmp_path):
    table, y = free_text()
    bins = LPDiscretizer(group_labels=True, encode="interval").fit(table, y)
    expected = bins.transform(table)["note"]
    assert LPDiscretizer(group_labels=True).fit(dd.from_pandas(table, 3), y).bins_ == bins.bins_
    table.assign(y=y).to_csv(tmp_path / "in.csv", index=False)
    for chunk_rows in (None, 200):
        csv_to_arff(
            tmp_path / "in.csv", tmp_path / "out.csv", group_labels=True, chunk_rows=chunk_rows
        )
        assert pd.read_csv(tmp_path / "out.csv")["note"].tolist() == expected.tolist()
    in_weka = from_weka(to_weka(bins).filter(to_weka(as_dataset(table, y, None)[0])))
    assert in_weka.X["note"].cat.codes.equals(expected.cat.codes)
    bins.save(tmp_path / "cuts.json")
    with pytest.raises(InputError, match="do not list the rare labels"):
        to_weka(LPDiscretizer.load(tmp_path / "cuts.json"))


def test_a_few_rare_labels_are_still_listed():
    table = X.assign(**{ODD: ["boat", "boat", "plane", *X[ODD][3:]]})
    assert {"boat", "plane"} < set(chain(*Scorecard().fit(table, Y).bins_[ODD]))


@pytest.mark.parametrize("kind", ["flag", "twins", "some events", "label"])
def test_a_perfect_predictor_is_kept_and_called_a_leak(kind, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=40_000)
    y = (rng.logistic(x - 3.5) > 0) * 1
    flag = y * (rng.random(len(y)) < 0.2) if kind in ("some events", "label") else y
    table = pd.DataFrame({"x": x, "flag": np.where(flag, "Y", "N") if kind == "label" else flag})
    table = table.assign(twin=y) if kind == "twins" else table
    with pytest.warns(DataWarning, match="looks like a leak"):
        card = Scorecard(bin_cost=1).fit(table, y)
    assert "flag" in card.bins_
    assert card.predict_proba(table)[flag == 1, 1].mean() > 0.9


def with_code(code, share, seed=0):
    rng = np.random.default_rng(seed)
    months = rng.integers(0, 120, 6000) * 1.0
    is_code = rng.permutation(6000) < 6000 * share
    risk = np.where(is_code, 0.44, expit(-2.7 + months / 200))
    return pd.DataFrame({"months": np.where(is_code, code, months)}), (rng.random(6000) < risk) * 1


@pytest.mark.parametrize(
    ("code", "share"), [(-9, 0.015), (-1, 0.015), (999, 0.015), (40.5, 0.015), (40, 0.1)]
)
def test_a_heap_gets_its_own_bin(code, share):
    table, y = with_code(code, share)
    card, is_code = Scorecard().fit(table, y), table["months"] == code
    assert f"Special {code}" in card.table()["label"].tolist()
    assert card.predict_proba(table[is_code])[0, 1] == pytest.approx(y[is_code].mean(), abs=0.05)
    assert np.array_equal(
        Scorecard(fixed_bins=card.bins_).fit(table, y).points(table), card.points(table)
    )
    assert "Special" not in Scorecard(special_values=[]).fit(table, y).table().to_csv()
    assert f"Special {code}" in ScorecardRegressor().fit(table, y + 3 * is_code).table().to_csv()


def test_a_users_own_cut_around_a_heap_is_enough():
    card = Scorecard(fixed_bins={"months": [-1, 60]}).fit(*with_code(-9, 0.015))
    assert card.table()["label"].tolist()[1:] == ["(-inf--1]", "(-1-60]", "(60-inf)", "Missing"]


@pytest.mark.parametrize("seed", range(5))
def test_ordinary_values_get_no_special_bin(seed):
    rng, n = np.random.default_rng(seed), 20_000
    table = pd.DataFrame(
        {
            "grade": rng.integers(1, 11, n),
            "late": rng.poisson(0.7, n),
            "age": rng.integers(18, 90, n),
            "gain": np.where(rng.random(n) < 0.8, 0, rng.lognormal(5, 1, n).round()),
            "code without effect": np.where(rng.random(n) < 0.015, -9, rng.integers(0, 99, n)),
        }
    )
    risk = (
        table["grade"] / 3 + table["late"] + ((table["age"] - 50) / 25) ** 2 + (table["gain"] > 0)
    )
    assert "Special" not in Scorecard().fit(table, rng.logistic(risk - 5) > 0).table().to_csv()


@pytest.mark.parametrize(("kind", "y"), [(Scorecard, Y), (ScorecardRegressor, RISK)])
def test_a_cards_own_bins_change_nothing(kind, y):
    card = kind(**OPTIONS).fit(X, y)
    assert kind(**OPTIONS, fixed_bins=card.bins_).fit(X, y).table().equals(card.table())
    assert (
        kind(**OPTIONS, fixed_bins={"age": card.bins_["age"]})
        .fit(X, y)
        .table()
        .equals(card.table())
    )
    edited = kind(**OPTIONS, fixed_bins={"age": [30, 60]}).fit(X, y)
    assert edited.bins_ == card.bins_ | {"age": [30, 60]}
    assert kind(**OPTIONS, fixed_bins=edited.bins_).fit(X, y).table().equals(edited.table())


def test_a_risky_missing_bin_does_not_hide_points_that_run_against_their_rates(lpdisc, tmp_path):
    rng = np.random.default_rng(0)
    main = rng.normal(size=6000)
    other, is_missing = main + rng.normal(0, 0.6, 6000), rng.random(6000) < 0.3
    y = rng.logistic(2 * main - np.where(is_missing, -4, 0.7 * other) - 2) > 0
    table = pd.DataFrame({"main": main, "other": np.where(is_missing, np.nan, other), "y": y})
    table.to_csv(tmp_path / "in.csv", index=False)
    printed = lpdisc("scorecard", tmp_path / "in.csv").out
    assert "Check 'other'" in printed and "Check 'main'" not in printed


@pytest.mark.parametrize("change", [{"age": np.nan}, {ODD: "CODE 7"}, {ODD: ["", "boat"] * 750}])
@pytest.mark.parametrize("make", [Scorecard, lambda: J48Classifier(unseen="missing")])
def test_a_broken_feed_is_refused_but_monitored(change, make, lpdisc, tmp_path):
    model, path, out = tmp_path / "model", tmp_path / "later.csv", tmp_path / "out.csv"
    make().fit(X, Y).save(model)
    LATER.assign(**change).to_csv(path, index=False)
    assert "--allow-broken" in lpdisc("predict", model, path, "-o", out, status=1).err
    assert not out.exists()
    lpdisc("predict", model, path, "-o", out, "--allow-broken")
    LPDiscretizer().fit(X, Y).save(tmp_path / "cuts.json")
    lpdisc("bins", tmp_path / "cuts.json", "--on", path)
    LATER.assign(**change)[:5].to_csv(path, index=False)
    lpdisc("predict", model, path, "-o", out)
    LATER.assign(flat=np.nan).to_csv(path, index=False)
    lpdisc("predict", model, path, "-o", out)


def test_a_blank_attribute_in_python_and_one_that_is_usually_blank(lpdisc, tmp_path):
    card, blank = Scorecard().fit(X, Y), LATER.assign(age=np.nan)
    with pytest.warns(DataWarning, match="'age' is blank"):
        card.points(blank)
    assert card.evaluate(blank)["psi"] > 0.01
    seldom = X.assign(age=X["age"].where((np.arange(3000) % 10 == 0) & (Y == "bad")))
    with pytest.warns(DataWarning, match="leak"):
        Scorecard().fit(seldom, Y).save(tmp_path / "card.json")
    blank[:40].to_csv(tmp_path / "later.csv", index=False)
    lpdisc("predict", tmp_path / "card.json", tmp_path / "later.csv", "-o", tmp_path / "out.csv")


@pytest.mark.parametrize("bad", [True, 1e30, -1e19, "600", [600]])
@pytest.mark.parametrize(("kind", "y"), [(Scorecard, Y), (ScorecardRegressor, RISK)])
def test_a_damaged_base_or_point_is_refused(bad, kind, y, tmp_path):
    kind().fit(X[:500], y[:500]).save(path := tmp_path / "card.json")
    content = json.loads(path.read_text())
    points = content["points"] | {"age": [bad, *content["points"]["age"][1:]]}
    for change in ({"base": bad}, {"points": points}):
        path.write_text(json.dumps(content | change))
        with pytest.raises(InputError, match="is damaged"):
            kind.load(path)
