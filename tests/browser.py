"""Open a report in a real browser, and read it as a person would."""

import base64
import os
import re
import shutil

import pandas as pd
import pytest
from selenium import webdriver

IN_A_BROWSER = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs chromium and chromedriver"),
]
# A4 is 210 mm wide, of which the page's margins take 32.
PRINTED_PIXELS = int((210 - 32) / 25.4 * 96)


def chromium():
    options = webdriver.ChromeOptions()
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    return webdriver.Chrome(options, service)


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
