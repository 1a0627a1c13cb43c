"""What a distilled tree says of itself is true, and the same rows give the same tree."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info

from pyweka_lpdisc import (
    DistilledJ48,
    WekaClassifier,
)
from pyweka_lpdisc.trees.distilling import steps
from tests.support import (
    CRITERIA,
    J48,
    run_python,
)
from tests.trees.distilling.loan_tables import leaf_by_hand, loan_tree, loans


def test_the_printed_tree_predicts_and_counts_the_real_rows():
    X, y = loans(0)
    tree = loan_tree()
    text = tree.to_text()
    assert " or missing" in text
    assert " in {" in text
    leaves = pd.DataFrame(
        [leaf_by_hand(text, row) for row in X.to_dict("records")],
        columns=["line", "predicted", "count", "errors", "risk"],
    )
    assert leaves.predicted.tolist() == tree.predict(X).tolist()
    np.testing.assert_allclose(leaves.risk.astype(float), tree.predict_proba(X)[:, 0], atol=5e-4)
    by_line = leaves.assign(is_wrong=leaves.predicted != y).groupby("line")
    assert by_line.ngroups == tree.n_leaves_
    assert by_line.size().tolist() == by_line["count"].first().tolist()
    assert by_line.is_wrong.sum().tolist() == by_line.errors.first().tolist()
    assert tree.rules()["count"].tolist() == by_line.size().tolist()
    assert tree.rules()["errors"].tolist() == by_line.is_wrong.sum().tolist()


class Contrary:
    classes_ = ("no", "yes")

    def predict_proba(self, X):
        return np.eye(2)[(X[:, 0] < 10).astype(int)]


def test_a_leaf_prints_the_class_that_it_predicts_even_against_its_real_rows():
    tree = DistilledJ48(teacher=Contrary()).fit(np.c_[:20], ["no"] * 12 + ["yes"] * 8)
    assert "x0 <= 9: yes (10.0/10.0) p(yes) = 0.997\nx0 > 9: no (10.0/8.0) p" in tree.to_text()
    assert "yes (10.0/10.0)" in tree.to_dot()
    assert tree.rules()["errors"].tolist() == [10, 8]


def test_it_is_smaller_and_better_than_stock_j48_on_noisy_rows():
    stock = WekaClassifier(J48).fit(*loans(0))
    later = loans(1, 20_000)
    assert loan_tree().score(*later) > stock.score(*later) + 0.01
    assert loan_tree().tree_size_ < stock.tree_size_


def test_cuts_are_values_that_the_column_could_have():
    X, _ = loans(0)
    cuts = re.findall(r"(\w+) <= (-?[\d.]+)", loan_tree().to_text())
    assert {"children", "ratio", "income"} <= {name for name, _ in cuts}
    for name, cut in cuts:
        assert X[name].min() <= float(cut) < X[name].max()
        digits = {"children": 0, "ratio": 2, "income": -2, "noise": 2}[name]
        assert round(float(cut), digits) == float(cut)


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [
        (0.4871, 0.5213, "0.5"),
        (1234.0, 1871.0, "1500"),
        (-0.31, 0.02, "0"),
        (7.0, 8.0, "7"),
        (1.1e-9, 2.3e-9, "2e-09"),
        (-1.5e308, 1.5e308, "0"),
        (1.0, np.nextafter(1, 2), "1"),
    ],
)
def test_a_cut_is_the_roundest_number_between_its_neighbours(below, above, cut):
    tree = DistilledJ48().fit(np.c_[[below, above] * 10], [0, 1] * 10)
    assert float(tree.rules().rule[0].removeprefix("x0 <= ")) == float(cut)
    assert tree.predict([[below], [above]]).tolist() == [0, 1]


class Table:
    """A teacher that knows the class of each corner of a cube."""

    def __init__(self, classes):
        self.classes = classes

    def predict_proba(self, X):
        return np.eye(2)[self.classes[X.astype(int) @ 2 ** np.arange(5)]]


def fewest_errors(corners, y, leaves):
    """Of any tree with at most so many leaves, by enumeration."""

    @cache
    def best(rows, leaves):
        rows = np.array(rows)
        errors = len(rows) - np.bincount(y[rows]).max()
        for column, on_left in product(corners[rows].T, range(1, leaves)):
            if np.ptp(column):
                left = best(tuple(rows[column == 0]), on_left)
                errors = min(errors, left + best(tuple(rows[column == 1]), leaves - on_left))
        return errors

    return best(tuple(range(len(y))), leaves)


def test_under_a_limit_it_is_close_to_the_best_of_all_trees():
    corners = np.arange(32)[:, None] >> np.arange(5) & 1
    excess = []
    for seed, leaves in product(range(5), (3, 6)):
        random = np.random.default_rng(seed)
        y = (corners - 0.5) @ random.normal(size=5) + random.normal(size=32) / 2 > 0
        y = y.astype(int)
        tree = DistilledJ48(teacher=Table(y), max_leaves=leaves)
        tree.fit(np.tile(corners, (10, 1)), np.tile(y, 10))
        assert tree.n_leaves_ <= leaves
        excess.append((tree.predict(corners) != y).sum() - fewest_errors(corners, y, leaves))
    assert min(excess) == 0
    assert sum(excess) <= 1


def test_a_limit_is_used_where_leaves_help_and_changes_nothing_where_it_is_loose():
    X, y = loans(0)
    later = loans(1, 20_000)
    trees = [DistilledJ48(max_leaves=limit).fit(X, y) for limit in (1, 4, 12, 500)]
    assert [tree.n_leaves_ for tree in trees[:2]] == [1, 4]
    assert trees[2].n_leaves_ in (11, 12)
    scores = [tree.score(*later) for tree in trees]
    assert scores == sorted(scores)
    assert trees[3].to_text() == loan_tree().to_text()


def test_the_criterion_and_the_seed_each_have_a_say():
    X, y = loans(0, 400)
    texts = {name: DistilledJ48(name).fit(X, y).to_dot() for name in CRITERIA}
    # With two branches, these three rank all splits alike.
    assert texts["cami"] == texts["conditional_entropy"] == texts["effcami"]
    assert texts["cami"] not in (texts["gain_ratio"], texts["cair"])
    assert DistilledJ48(seed=2).fit(X, y).to_dot() != texts["cami"]


def blas_threads():
    return {entry["num_threads"] for entry in threadpool_info() if entry["user_api"] == "blas"}


def test_the_order_of_the_rows_and_other_fits_at_once_change_nothing():
    X, y = loans(0)
    before = blas_threads()
    orders = [np.random.default_rng(seed).permutation(len(y)) for seed in range(3)]
    with ThreadPoolExecutor(3) as pool:
        trees = list(pool.map(lambda rows: DistilledJ48().fit(X.iloc[rows], y[rows]), orders))
    for tree in trees:
        assert tree.rules().equals(loan_tree().rules())
    assert blas_threads() == before


@pytest.mark.long
def test_the_number_of_cores_changes_nothing():
    code = """
        import numpy as np
        from pyweka_lpdisc import DistilledJ48
        X = np.random.default_rng(0).normal(size=(2000, 150))
        print(DistilledJ48().fit(X, X[:, :5].sum(axis=1) > 0).rules().to_csv())
    """
    one, many = (
        run_python(code, env={"OMP_NUM_THREADS": n, "OPENBLAS_NUM_THREADS": n}).stdout for n in "14"
    )
    assert one == many
    assert one.count("\n") > 10


@pytest.mark.posix
@pytest.mark.long
def test_a_long_fit_shows_its_progress_on_a_terminal():
    code = """if True:
        import numpy as np
        from pyweka_lpdisc import DistilledJ48
        X = np.random.default_rng(0).normal(size=(100_000, 10))
        DistilledJ48().fit(X, X.sum(axis=1) > 0)
    """
    screen, terminal = os.openpty()
    options = {"stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([sys.executable, "-c", code], **options) as process:
        os.close(terminal)
        shown = b""
        try:  # Reading fails once the fit has ended without a bar.
            while b"%" not in shown:
                shown += os.read(screen, 1000)
        finally:
            process.kill()
            os.close(screen)
    assert b"Distilling" in shown


def test_a_weight_is_so_many_rows():
    X, y = loans(0, 300)
    weights = np.random.default_rng(0).integers(0, 4, 300)
    rows = np.arange(300).repeat(weights)
    weighted = DistilledJ48().fit(X, y, weights).rules()
    assert weighted.equals(DistilledJ48().fit(X.iloc[rows], y[rows]).rules())
    assert weighted["count"].sum() == weights.sum()


def test_a_class_whose_rows_weigh_nothing_keeps_its_column():
    tree = DistilledJ48().fit(np.c_[:30], list("abc") * 10, [1, 0, 1] * 10)
    assert tree.predict_proba([[0]]).tolist() == [[0.5, 0, 0.5]]


def test_relative_weights_shift_the_predictions_and_their_scale_does_not():
    X, y = loans(0, 400)
    weights = np.where(y == "bad", 0.5, 4.0)
    tree = DistilledJ48().fit(X, y, weights)
    assert (tree.predict(X) == "good").mean() > (y == "good").mean() + 0.1
    smaller = DistilledJ48().fit(X, y, weights / 1024)
    assert np.array_equal(tree.predict_proba(X), smaller.predict_proba(X))


def test_a_table_beyond_the_sample_is_still_counted_whole(monkeypatch):
    monkeypatch.setattr(steps, "_MOST_REAL_ROWS", 500)
    X, y = loans(0, 6000)
    X.loc[17, ["children", "ratio", "region"]] = np.nan
    y = np.where(X.noise > 2.9, "rare", y)
    tree = DistilledJ48().fit(X, y)
    rules = tree.rules().set_index("rule")
    assert tree.explain(X).value_counts().to_dict() == rules["count"].to_dict()
    assert tree.teacher_.predict_proba(X[y == "rare"])[:, 2].mean() > 10 * (y == "rare").mean()


def test_huge_counts_are_sampled_and_not_spelled_out(monkeypatch):
    monkeypatch.setattr(steps, "_MOST_REAL_ROWS", 2000)
    tree = DistilledJ48(relative_weights=False).fit(
        [[0], [0], [1], [1]], list("abab"), [9e12, 1e12, 2e12, 8e12]
    )
    assert tree.rules()["count"].tolist() == [1e13, 1e13]
    np.testing.assert_allclose(tree.predict_proba([[0], [1]])[:, 0], [0.9, 0.2], atol=0.02)
