"""A tree's report, in a real browser."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from pyweka_lpdisc import DistilledJ48, J48Classifier
from tests.browser import IN_A_BROWSER, assert_prints_on_a4, facts, select, table_with
from tests.trees.distilling.loan_tables import loans
from tests.trees.exported import awkward_table

pytestmark = IN_A_BROWSER


def opened(browser, page):
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "screen"})
    browser.set_window_size(1100, 900)
    browser.get(page.as_uri())
    assert not select(browser, "script, link, iframe")
    assert all(source.startswith("data:") for source in select(browser, "img", "src"))
    assert all(select(browser, "img", "naturalWidth"))


def test_one_command_marks_the_rules_that_did_not_hold(browser, lpdisc, tmp_path):
    X, y = loans(0, 3000)
    later, truth = loans(1, 2000)
    later["ratio"] += 1
    for name, rows in (("loans", X.assign(y=y)), ("later", later.assign(y=truth))):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    flags = ["--distill", "--max-depth", 3, "--costs", "bad=3", "--test", tmp_path / "later.csv"]
    files = ["--report", tmp_path / "tree.html", "--save-model", tmp_path / "tree.json"]
    lpdisc("tree", tmp_path / "loans.csv", *flags, *files)
    tree = DistilledJ48.load(tmp_path / "tree.json")
    opened(browser, tmp_path / "tree.html")

    stated = facts(browser)
    assert (stated["Event"], stated["max_depth"]) == ("bad", "3")
    assert stated["Later rows"].startswith(f"2,000, with {(truth == 'bad').sum():,} events")
    shown, rules = table_with(browser, "verdict"), tree.rules(later, truth)
    assert shown["rule"].tolist() == rules["rule"].tolist()
    for column, figures in (
        ("p", rules["p(bad)"]),
        ("later observed", rules["observed"]),
        ("training observed", pd.Series(y == "bad").groupby(tree.apply(X)).mean()),
    ):
        assert shown[column].astype(float).tolist() == pytest.approx(figures.tolist(), abs=1e-4)

    is_broken = (rules["verdict"] != "held").tolist()
    colours = browser.execute_script(
        "return [...document.querySelectorAll('.titled tbody tr')]"
        ".map(row => getComputedStyle(row).backgroundColor)"
    )
    assert [colour != "rgba(0, 0, 0, 0)" for colour in colours] == is_broken
    flagged = select(browser, ".flag")
    assert 0 < sum("did not hold" in text for text in flagged) == sum(is_broken) < len(rules)
    assert "has shifted" in flagged[-1]

    auc = float(table_with(browser, "auc").set_index("rows").loc["later", "auc"])
    assert auc == pytest.approx(
        roc_auc_score(truth == "bad", tree.predict_proba(later)[:, 0]), abs=1e-4
    )
    counts = confusion_matrix(y, tree.predict(X), labels=["bad", "good"])
    matrix = table_with(browser, "true class").set_index("true class").astype(int)
    assert matrix.loc[["bad", "good"], ["bad", "good"]].to_numpy().tolist() == counts.tolist()
    assert any(f"cost is {3 * counts[0, 1] + counts[1, 0]:,} in" in p for p in select(browser, "p"))
    assert len(table_with(browser, "later share")) == len(rules)
    assert_prints_on_a4(browser)


def test_sixty_leaves_of_five_classes_stay_readable(browser, tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(9000, 6))).add_prefix("a long name of a column ")
    y = pd.qcut(X.sum(axis=1) + random.normal(size=9000) / 3, 5, [f"grade {g}" for g in "abcde"])
    tree = DistilledJ48(max_leaves=60).fit(X[:6000], y[:6000])
    assert tree.n_leaves_ == 60
    tree.report(tmp_path / "tree.html", X[6000:], y[6000:])
    opened(browser, tmp_path / "tree.html")

    assert browser.execute_script("return document.body.scrollWidth <= innerWidth")
    assert min(select(browser, "img", "width / e.naturalWidth")) > 0.7
    assert len(table_with(browser, "verdict")) == 60
    assert max(select(browser, ".titled tr", "offsetHeight")) < 110
    assert sum("against the rest" in heading for heading in select(browser, "h3")) == 5
    assert table_with(browser, "true class").shape == (5, 6)
    assert_prints_on_a4(browser)


@pytest.mark.parametrize("later", ["none", "without outcomes", "of one class", "weighted"])
@pytest.mark.parametrize("min_num_obj", [40, 1000])
def test_awkward_names_and_later_rows(later, min_num_obj, browser, tmp_path):
    X, y = awkward_table(0)
    tree = J48Classifier(min_num_obj=min_num_obj).fit(X, y)
    arguments = {
        "none": (),
        "without outcomes": (X,),
        "of one class": (X[y == y[0]], y[y == y[0]]),
        "weighted": (X, y, np.linspace(0.1, 1, len(X))),
    }
    tree.report(tmp_path / "tree.html", *arguments[later])
    opened(browser, tmp_path / "tree.html")
    assert ("Stability" in select(browser, "h2")) == (later != "none")
    assert set(table_with(browser, "true class")["true class"]) == set(y)
    assert "nan" not in select(browser, "body")[0].lower().split()
