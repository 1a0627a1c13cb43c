"""The report, in a real browser."""

import base64
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver

from pyweka_lpdisc import Scorecard, ScorecardRegressor
from tests.scorecard.loans import ODD, RISK, X, policies
from tests.support import FIXTURES

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs chromium and chromedriver"),
]
# A4 is 210 mm wide, of which the page's margins take 32.
PRINTED_PIXELS = int((210 - 32) / 25.4 * 96)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as chrome:
        yield chrome


def select(browser, selector, what="innerText"):
    script = f"return [...document.querySelectorAll('{selector}')].map(e => e.{what})"
    return browser.execute_script(script)


def facts(browser):
    return dict(zip(select(browser, "dt"), select(browser, "dd"), strict=True))


def table_with(browser, column):
    rows = "rows && [...e.rows].map(row => [...row.cells].map(cell => cell.innerText))"
    head, *body = next(table for table in select(browser, "table", rows) if column in table[0])
    return pd.DataFrame(body, columns=head)


def assert_prints_on_a4(browser):
    printed = browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", base64.b64decode(printed["data"]))
    assert {(round(float(width)), round(float(height))) for width, height in sizes} == {(595, 842)}
    paper = {"width": PRINTED_PIXELS, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", paper)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    edges = select(browser, "table, img, dd, p, h1, h3", "getBoundingClientRect().right")
    assert max(edges) <= PRINTED_PIXELS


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
