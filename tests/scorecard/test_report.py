"""The report, in a real browser."""

import numpy as np
import pandas as pd

from pyweka_lpdisc import Scorecard, ScorecardRegressor
from tests.browser import IN_A_BROWSER, assert_prints_on_a4, facts, select, table_with
from tests.scorecard.loans import ODD, RISK, X, policies
from tests.support import FIXTURES

pytestmark = IN_A_BROWSER


def test_a_card_beside_later_rows(browser, tmp_path):
    rng = np.random.default_rng(0)
    cause = rng.normal(size=3000)
    # Alone the proxy goes with the risk, but beside the cause it goes against it.
    rows = X.assign(cause=cause, proxy=cause + rng.normal(size=3000) / 2)
    y = pd.Series(rng.logistic(RISK + 3 * cause - rows["proxy"]) > 0)
    later = rows[2000:].assign(income=rows["income"][2000:] / 2)
    card = Scorecard(max_bins=5).fit(rows[:2000], y[:2000].where(y.index[:2000] >= 10))
    card.report(page := tmp_path / "card.html", later, y[2000:])
    browser.get(page.as_uri())

    assert browser.title == "Scorecard for class" and not select(browser, "script, td b, link")
    opening = ["The data", "Options", "What was left out", "Flags", "The card"]
    assert select(browser, "h2")[:5] == opening and ODD in select(browser, "h3")
    stated = facts(browser)
    assert stated["Training rows"].startswith(f"1,990, with {y[10:2000].sum()} events")
    assert stated["Rows left out"].startswith("10,")
    assert (stated["Event"], stated["max_bins"]) == ("True", "5")
    assert ["flat", "it has one value"] in table_with(browser, "attributes").to_numpy().tolist()
    flags = [" ".join(text.split()[:4]) for text in select(browser, "body > .flag")]
    assert flags == ["The points of proxy", "income has shifted in"]

    assert table_with(browser, "woe")["points"].tolist() == [*card.table()["points"].astype(str)]
    assert set(table_with(browser, "importance")["attribute"]) == set(rows)
    figures = table_with(browser, "auc").set_index("rows").astype(float).loc["later"]
    assert figures["auc"] == round(card.evaluate(later, y[2000:])["auc"], 4)
    assert figures["auc_low"] < figures["auc"] < figures["auc_high"]
    cutoff = table_with(browser, "accepted, later").astype(float).iloc[4]
    assert cutoff["accepted, later"] == round((card.points(later) >= cutoff["points"]).mean(), 4)
    widths = select(browser, "img", "naturalWidth")
    assert len(widths) == 1 + len(card.bins_) and min(widths) > 500
    assert_prints_on_a4(browser)


def test_a_tariff_with_long_names_and_labels(browser, tmp_path):
    rows, claims, years, _ = policies()
    streets = rows["region"] + "_street_" * 12 + (rows.index % 9).astype(str)
    rows = rows.assign(region=streets).rename(columns={"age": "age_of_the_main_driver_" * 6})
    tariff = ScorecardRegressor().fit(rows, claims / years, years)
    tariff.report(page := tmp_path / "tariff.html", rows[:500])
    browser.get(page.as_uri())
    stated = facts(browser)
    assert stated["Objective"] == "poisson" and "an exposure of" in stated["Training rows"]
    assert stated["Later rows"] == "500, with no outcomes yet"
    assert [*table_with(browser, "factor")["factor"].astype(float)] == [*tariff.table()["factor"]]
    assert_prints_on_a4(browser)


def test_a_stored_card_alone(browser, tmp_path):
    Scorecard.load(FIXTURES / "scorecard-version-1.json").report(page := tmp_path / "card.html")
    browser.get(page.as_uri())
    assert facts(browser)["Later rows"].startswith("None were given")
    assert_prints_on_a4(browser)
