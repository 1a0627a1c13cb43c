"""A base rate, and a factor for each bin."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance

from pyweka_lpdisc import InputError, ScorecardRegressor
from tests.databases import plain_rows
from tests.scorecard.loans import policies, rows_of

POLICIES, CLAIMS, YEARS, _ = policies()
LATER, LATER_CLAIMS, LATER_YEARS, LATER_RATE = policies(2000, 1)
LATER.loc[:1, "region"] = ["moon", None]


@pytest.fixture(scope="module")
def tariff():
    return ScorecardRegressor().fit(POLICIES, CLAIMS / YEARS, YEARS)


def test_it_finds_the_true_rates_and_expects_the_real_claims(tariff):
    assert tariff.objective_ == "poisson" and 25.5 in tariff.bins_["age"]
    assert np.abs(tariff.predict(LATER)[2:] / LATER_RATE[2:] - 1).mean() < 0.05
    assert tariff.predict(POLICIES) @ YEARS == pytest.approx(CLAIMS.sum(), rel=1e-5)
    factors = tariff.contributions(LATER)
    assert tariff.predict(LATER) == pytest.approx(tariff.base_ * factors.prod(axis=1), rel=1e-12)
    assert factors["region"][:2].tolist() == [1, 1]


def test_in_given_bins_it_is_a_poisson_regression():
    bins = {"age": [25], "region": [["city"], ["coast", "hills", "plain"]]}
    rows = POLICIES[["age", "region"]]
    card = ScorecardRegressor(fixed_bins=bins).fit(rows, CLAIMS / YEARS, YEARS)
    flags = np.c_[rows["age"] <= 25, rows["region"] == "city"] * 1.0
    theirs = PoissonRegressor(alpha=0, tol=1e-8).fit(flags, CLAIMS / YEARS, YEARS)
    assert card.predict(rows) == pytest.approx(theirs.predict(flags), rel=0.02)
    young = rows_of(card, "age").iloc[0]
    is_young = rows["age"] <= 25
    expected = [
        is_young.sum(),
        YEARS[is_young].sum(),
        CLAIMS[is_young].sum() / YEARS[is_young].sum(),
    ]
    assert young[["count", "exposure", "mean"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "objective"),
    [
        ([0] * 10 + [3.5] * 90, "poisson"),
        ([0] * 9 + [3.5] * 91, "squared_error"),
        ([0] * 50 + [3] * 49 + [-1], "squared_error"),
        ([0] * 5 + [np.nan] * 50 + [2] * 45, "poisson"),
        ([0] * 100, "squared_error"),
    ],
)
def test_the_default_objective(y, objective):
    assert ScorecardRegressor().fit(POLICIES[:100], y).objective_ == objective


def test_either_objective_can_be_asked_for():
    amounts = ScorecardRegressor(objective="squared_error").fit(POLICIES, CLAIMS)
    assert amounts.table().columns[-1] == "amount"
    factors = ScorecardRegressor(objective="poisson").fit(POLICIES, CLAIMS + 1)
    assert factors.table().columns[-1] == "factor"


@pytest.mark.parametrize(("per_year", "per_claim"), [(365, 1), (1, 1e-6), (1e-3, 2500)])
def test_the_units_of_exposure_and_of_claims_do_not_matter(tariff, per_year, per_claim):
    exposure = YEARS * per_year
    card = ScorecardRegressor().fit(POLICIES, CLAIMS * per_claim / exposure, exposure)
    assert card.table()["factor"][1:].equals(tariff.table()["factor"][1:])
    assert card.base_ * per_year / per_claim == pytest.approx(tariff.base_, rel=1e-5)


def test_whole_days_are_exposure_and_whole_weights_of_counts_are_rows(tmp_path):
    days = np.ceil(YEARS * 365)
    card = ScorecardRegressor().fit(POLICIES, CLAIMS / days, days)
    assert card.table()["count"][0] == len(POLICIES) and "noise" in card.dropped_
    repeats = np.arange(len(POLICIES)) % 3
    rows = POLICIES.index.repeat(repeats)
    ScorecardRegressor().fit(POLICIES, CLAIMS, repeats).save(tmp_path / "card.json")
    weighted = ScorecardRegressor.load(tmp_path / "card.json")
    repeated = ScorecardRegressor().fit(POLICIES.loc[rows], CLAIMS[rows])
    pd.testing.assert_frame_equal(weighted.table(), repeated.table())
    pd.testing.assert_frame_equal(weighted.table(POLICIES, CLAIMS, repeats), repeated.table())


def test_counts_that_vary_more_than_poissons_do_not_pass_for_signal():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(3000, 15))
    assert len(ScorecardRegressor().fit(noise, rng.poisson(rng.gamma(0.3, 20, 3000))).bins_) <= 1


def test_a_bin_without_claims_keeps_a_factor_above_zero():
    claims = np.where(POLICIES["region"] == "hills", 0, CLAIMS)
    predicted = ScorecardRegressor().fit(POLICIES, claims / YEARS, YEARS).predict(POLICIES)
    assert 0 < predicted[POLICIES["region"] == "hills"].max() < 0.01


def test_factors_that_cancel_give_no_absurd_rate_to_a_row_in_which_they_do_not():
    rng = np.random.default_rng(0)
    near = rng.normal(size=600)
    rows = pd.DataFrame({"near": near, "far": near + rng.normal(0, 0.2, 600)})
    counts = rng.poisson(np.exp(2.5 * (rows["far"] - rows["near"])) * rng.gamma(1, 1, 600))
    stray = pd.DataFrame({"near": [-1.5], "far": [1.5]})
    assert ScorecardRegressor().fit(rows, counts).predict(stray)[0] < 3 * counts.max()


def test_its_figures_and_its_stability(tariff):
    rates = LATER_CLAIMS / LATER_YEARS
    predicted = tariff.predict(LATER)
    figures = tariff.evaluate(LATER, rates, LATER_YEARS)
    deviance = mean_poisson_deviance(rates, predicted, sample_weight=LATER_YEARS)
    assert figures["deviance"] == pytest.approx(deviance)
    assert figures["actual_to_expected"] == pytest.approx(
        LATER_CLAIMS.sum() / (predicted @ LATER_YEARS)
    )
    younger = LATER.assign(age=LATER["age"] - 10)
    shift = np.log(tariff.predict(younger)).mean() - np.log(tariff.predict(POLICIES)).mean()
    stability = tariff.stability(younger, LATER_YEARS)
    assert stability["factor_change"]["(score)"] == pytest.approx(np.exp(shift))
    assert stability.equals(tariff.stability(younger))
    assert tariff.evaluate(POLICIES)["psi"] == 0


def test_sql(tariff, database):
    types = {"id": "INT", "age": "DOUBLE", "region": "TEXT", "noise": "DOUBLE"}
    database.load("t", types, plain_rows(LATER[:200].reset_index()))
    query = tariff.to_sql("t", database.dialect, keep="id", contributions=True)
    names, rows = database.select(query + " ORDER BY 1")
    assert names[:3] == ["id", "prediction", "factor(age)"]
    assert [row[1] for row in rows] == pytest.approx(tariff.predict(LATER[:200]), rel=1e-14)
    assert [list(row[2:]) for row in rows] == tariff.contributions(LATER[:200]).to_numpy().tolist()


def test_the_commands(tariff, lpdisc, tmp_path):
    source, saved, out = (tmp_path / name for name in ("in.csv", "card.json", "out.csv"))
    POLICIES.assign(years=YEARS, rate=CLAIMS / YEARS).to_csv(source, index=False)
    printed = lpdisc("scorecard", source, "--weights", "years", "--test", source, "--save", saved)
    assert "the objective is poisson" in printed.out and "actual_to_expected" in printed.out
    loaded = ScorecardRegressor.load(saved)
    pd.testing.assert_frame_equal(loaded.table(), tariff.table())
    assert (loaded.objective, loaded.objective_) == ("auto", "poisson")
    LATER.to_csv(tmp_path / "later.csv", index=False)
    assert "a factor of 1" in lpdisc("predict", saved, tmp_path / "later.csv", "-o", out).err
    assert pd.read_csv(out)["prediction"].tolist() == pytest.approx(tariff.predict(LATER))

    POLICIES.assign(claims=CLAIMS).to_csv(source, index=False)
    printed = lpdisc("scorecard", source, "--objective", "poisson", "--format", "csv")
    assert "the objective is poisson" in printed.err and ",factor\n" in printed.out
    printed = lpdisc("scorecard", source, "--regression", "--show", "cutoffs", status=1)
    assert "cut-offs are for two classes" in printed.err


def test_what_is_no_rate_is_refused(tariff):
    negative = np.append(-1, CLAIMS[1:])
    with pytest.raises(InputError, match="cannot be negative"):
        ScorecardRegressor(objective="poisson").fit(POLICIES, negative)
    for method in (tariff.evaluate, tariff.table):
        with pytest.raises(InputError, match="cannot be negative"):
            method(POLICIES, negative)
    with pytest.raises(InputError, match="zero in every row"):
        ScorecardRegressor(objective="poisson").fit(POLICIES, CLAIMS * 0)
    with pytest.raises(InputError, match="objective must be one of"):
        ScorecardRegressor(objective="cami").fit(POLICIES, CLAIMS)
    edits = {"fixed_bins": {"age": [25]}, "fixed_points": {"age": [2, 0, 1]}}
    with pytest.raises(InputError, match="factors of a tariff"):
        ScorecardRegressor(**edits).fit(POLICIES, CLAIMS)


@pytest.mark.parametrize("exposure", [YEARS, np.ceil(YEARS * 365)])
def test_counts_that_were_not_divided_by_their_exposure_are_refused(exposure):
    with pytest.raises(InputError, match="the count divided by the exposure"):
        ScorecardRegressor().fit(POLICIES, CLAIMS, exposure)
    for card in (
        ScorecardRegressor(relative_weights=True).fit(POLICIES, CLAIMS, exposure),
        ScorecardRegressor().fit(POLICIES, CLAIMS, YEARS[::-1]),
    ):
        assert "region" in card.bins_


def test_a_saved_factor_below_zero_is_damage(tariff, tmp_path):
    tariff.save(path := tmp_path / "card.json")
    content = json.loads(path.read_text())
    content["points"]["age"][0] *= -1
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match="is damaged"):
        ScorecardRegressor.load(path)


def cells_of_policies(seed, n=60_000):
    """Policies, and the same summed to 720 cells. The column noise has no effect."""
    rng = np.random.default_rng(seed)
    sizes = {"age": 12, "area": 5, "power": 6, "noise": 2}
    rows = pd.DataFrame({name: rng.integers(0, size, n) for name, size in sizes.items()})
    rows["years"] = rng.uniform(0.1, 1, n)
    rate = 0.05 * np.exp(0.6 * rows.area + 0.4 * rows.power - 0.15 * rows.age)
    rows["claims"] = rng.poisson(rate * rows.years)
    return rows, rows.groupby(list(sizes), as_index=False).sum()


def fitted_on(rows, **options):
    X = rows.drop(columns=["years", "claims"])
    return ScorecardRegressor(**options).fit(X, rows.claims / rows.years, rows.years), X


def test_a_target_that_is_never_negative_gets_no_negative_prediction():
    cells = cells_of_policies(0)[1]
    assert len(cells) == 720 and (cells.claims == 0).mean() < 0.1
    amounts, X = fitted_on(cells, objective="squared_error")
    assert amounts.predict(X).min() < 0 < fitted_on(cells)[0].predict(X).min()


def test_nor_does_a_combination_of_values_that_training_lacked():
    X = pd.DataFrame({"a": [0, 1, 0] * 100, "b": [0, 0, 1] * 100})
    y = 10 - 8 * X.a - 8 * X.b + np.random.default_rng(0).random(300)
    both = pd.DataFrame({"a": [1], "b": [1]})
    assert ScorecardRegressor().fit(X, y).predict(both)[0] > 0
    assert ScorecardRegressor().fit(X, y + 20).objective_ == "squared_error"


def test_noise_is_kept_no_more_often_in_sums_than_in_the_rows_themselves():
    kept = [
        [
            "noise" in fitted_on(rows, objective="poisson")[0].bins_
            for rows in cells_of_policies(seed)
        ]
        for seed in range(6)
    ]
    in_rows, in_cells = np.sum(kept, axis=0)
    assert in_cells <= in_rows + 1 <= 2
