"""What a distilled tree says of itself is true, and it goes wherever a tree goes."""

import os
import pickle
import pty
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    WekaClassifier,
    WekaError,
    read_dataset,
    to_weka,
)
from pyweka_lpdisc.trees.distilling import steps
from tests.support import (
    BREAST_CANCER,
    CRITERIA,
    FILTERED,
    FIXTURES,
    IRIS,
    J48,
    java,
    run_java,
    run_python,
    weka_load,
)


def loans(seed, n=900):
    """Noisy classes that follow a whole number, a decimal, a label and the lack of a value."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "children": random.integers(0, 6, n),
            "ratio": random.normal(size=n).round(2),
            "region": random.choice(list("abcdef"), n),
            "income": np.where(random.random(n) < 0.2, np.nan, random.integers(10, 99, n) * 100),
            "noise": random.normal(size=n),
        }
    )
    score = X.children / 2 + X.ratio + 2 * X.region.isin(["a", "c", "f"]) + 2 * X.income.isna()
    score -= X.income.fillna(5000) / 3000
    return X, np.where(score + random.normal(size=n) > 1, "bad", "good")


@cache
def loan_tree():
    return DistilledJ48().fit(*loans(0))


def meets(condition, value):
    """As the manual says to read a printed branch."""
    if pd.isna(value):
        return condition.endswith(("or missing", "is missing"))
    condition = condition.removesuffix(" or missing")
    if condition.startswith("is "):
        return condition == "is not missing"
    sign, operand = re.fullmatch(r"(not in|\S+) (.*)", condition).groups()
    if sign in ("<=", ">"):
        return (value <= float(operand)) == (sign == "<=")
    return (value in operand.strip("{}").split(", ")) == (sign in ("=", "in"))


def leaf_by_hand(text, row):
    """The line of the leaf, as its number, its class, its count and its errors."""
    depth = 0
    for number, line in enumerate(text.splitlines()):
        branch = re.fullmatch(r"((?:\|   )*)(\w+) (.*?)(?:: (\w+) \(([\d.]+)/?(.*)\))?", line)
        is_next = branch and branch[2] in row and len(branch[1]) == 4 * depth
        if is_next and meets(branch[3], row[branch[2]]):
            if branch[4]:
                return number, branch[4], float(branch[5]), float(branch[6] or 0)
            depth += 1
    raise AssertionError(f"no branch takes {row}")


def test_the_printed_tree_predicts_and_counts_the_real_rows():
    X, y = loans(0)
    tree = loan_tree()
    text = tree.to_text()
    assert " or missing" in text
    assert " in {" in text
    leaves = pd.DataFrame(
        [leaf_by_hand(text, row) for row in X.to_dict("records")],
        columns=["line", "predicted", "count", "errors"],
    )
    assert leaves.predicted.tolist() == tree.predict(X).tolist()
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
    assert "x0 <= 9: yes (10.0/10.0)\nx0 > 9: no (10.0/8.0)" in tree.to_text()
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
    texts = {name: DistilledJ48(name).fit(X, y).to_text() for name in CRITERIA}
    # With two branches, these three rank all splits alike.
    assert texts["cami"] == texts["conditional_entropy"] == texts["effcami"]
    assert texts["cami"] != texts["gain_ratio"] != texts["cair"]
    assert DistilledJ48(seed=2).fit(X, y).to_text() != texts["cami"]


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


@pytest.mark.long
def test_a_long_fit_shows_its_progress_on_a_terminal():
    code = """if True:
        import numpy as np
        from pyweka_lpdisc import DistilledJ48
        X = np.random.default_rng(0).normal(size=(100_000, 10))
        DistilledJ48().fit(X, X.sum(axis=1) > 0)
    """
    screen, terminal = pty.openpty()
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


def test_relative_weights_shift_the_predictions_and_their_scale_does_not():
    X, y = loans(0, 400)
    weights = np.where(y == "bad", 0.5, 4.0)
    tree = DistilledJ48().fit(X, y, weights)
    assert (tree.predict(X) == "good").mean() > (y == "good").mean() + 0.1
    assert tree.to_text() == DistilledJ48().fit(X, y, weights / 1024).to_text()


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
    tree = DistilledJ48().fit([[0], [0], [1], [1]], list("abab"), [9e12, 1e12, 2e12, 8e12])
    assert tree.rules()["count"].tolist() == [1e13, 1e13]
    np.testing.assert_allclose(tree.predict_proba([[0], [1]])[:, 0], [0.9, 0.2], atol=0.02)


def test_a_saved_tree_answers_the_same_and_holds_no_teacher_and_no_row(tmp_path):
    X, _ = loans(1)
    path = tmp_path / "tree.model"
    tree = loan_tree()
    tree.save(path)
    loaded = DistilledJ48.load(path)
    assert (loaded.teacher_, loaded.fidelity_) == (None, tree.fidelity_)
    assert loaded.get_params() == tree.get_params()
    for other in (loaded, WekaClassifier.load(path), pickle.loads(pickle.dumps(tree))):
        assert other.to_text() == tree.to_text()
        assert other.rules().equals(tree.rules())
        assert np.array_equal(other.predict_proba(X), tree.predict_proba(X))

    content = path.read_bytes()
    assert not re.search(rb"sklearn|DenseInstance|SparseInstance|distilled\.(Column|Node)", content)
    numbers = loans(0)[0].noise.to_numpy(">f8")
    assert not any(number.tobytes() in content for number in numbers[:, None])


def test_each_class_loads_only_its_own_models():
    with pytest.raises(InputError, match=r"use DistilledJ48\.load"):
        J48Classifier.load(FIXTURES / "distilled-version-4.model")
    with pytest.raises(InputError, match="not a distilled tree"):
        DistilledJ48.load(FIXTURES / "ages-version-4.model")


def test_a_stored_tree_still_opens():
    tree = DistilledJ48.load(FIXTURES / "distilled-version-4.model")
    X, y = loans(0)
    assert (tree.max_leaves, tree.n_leaves_) == (10, 10)
    assert tree.rules()["errors"].sum() == (tree.predict(X) != y).sum()
    assert [leaf_by_hand(tree.to_text(), row)[1] for row in X.to_dict("records")] == list(
        tree.predict(X)
    )


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_plain_weka_scores_it_with_only_the_jar(zone, write, tmp_path):
    X, y = loans(0)
    hours = pd.Timestamp("2024-03-01") + pd.to_timedelta(X.children * 5, "h")
    lines = [
        "@relation loans",
        '@attribute seen date "yyyy-MM-dd HH:mm:ss"',
        "@attribute region {a,b,c,d,e,f}",
        "@attribute income numeric",
        "@attribute class {good,bad}",
        "@data",
        *(f'"{t}",{r},{i},{c}' for t, r, i, c in zip(hours, X.region, X.income, y, strict=True)),
    ]
    arff = write("\n".join(lines).replace("nan", "?"), "loans.arff")
    data = read_dataset(arff)
    tree = DistilledJ48().fit(data.X, data.y)
    assert tree.feature_importances_.all()
    tree.save(tmp_path / "tree.model")
    printed = run_java(
        f"-Duser.timezone={zone}", FILTERED, "-l", tmp_path / "tree.model", "-T", arff, "-p", 0
    )
    assert re.findall(r"^ +\d+ +\d:\w+ +\d:(\w+)", printed, re.M) == tree.predict(data.X).tolist()


def test_weka_scores_it_but_refuses_to_train_it_without_its_teacher(iris):
    tree = DistilledJ48().fit(iris.X, iris.y)
    wrapped = to_weka(tree).jobject
    rows = weka_load(IRIS)
    answers = [list(wrapped.distributionForInstance(row)) for row in rows]
    np.testing.assert_allclose(answers, tree.predict_proba(iris.X))
    with pytest.raises(java("java.lang.UnsupportedOperationException"), match="needs its teacher"):
        wrapped.buildClassifier(rows)
    with pytest.raises(WekaError, match="needs its teacher"):
        WekaClassifier("weka.classifiers.trees.DistilledJ48").fit(iris.X, iris.y)


def test_behind_a_discretizer_its_rules_are_on_the_raw_values():
    X, y = loans(0)
    cutter, tree = make_pipeline(LPDiscretizer(n_intervals=4), DistilledJ48()).fit(X, y)
    explained = tree.explain(cutter.transform(X))
    assert any(f"income <= {cut:g}" in rule for cut in cutter.cuts_["income"] for rule in explained)
    for rule in explained[X.income.isna()]:
        assert "income" not in rule or "income is missing" in rule
    assert "stand for bins" in tree.to_text()


def test_the_commands_give_the_same_tree(breast_cancer, lpdisc, tmp_path):
    tree = DistilledJ48("cair", max_leaves=5).fit(breast_cancer.X, breast_cancer.y)
    flags = ["--distill", "--max-leaves", 5, "--criterion", "cair", "--test", BREAST_CANCER]
    printed = lpdisc("tree", BREAST_CANCER, *flags, "--save-model", tmp_path / "m.model").out
    assert printed.startswith(tree.to_text().expandtabs().strip())
    hits = (tree.predict(breast_cancer.X) == breast_cancer.y).sum()
    assert re.search(rf"Correctly Classified Instances +{hits} ", printed)
    assert lpdisc("sql", tmp_path / "m.model", "--table", "t").out.strip() == tree.to_sql("t")


@pytest.mark.parametrize(
    "flags",
    ["--raw", "--intervals 3", "--mode static", "-M 5", "--search", "--missing-bin", "--group x"],
)
def test_distill_takes_no_option_that_it_would_ignore(flags, lpdisc):
    assert "--distill finds" in lpdisc("tree", IRIS, "--distill", *flags.split(), status=1).err


@pytest.mark.parametrize("command", ["tree", "compare"])
def test_max_leaves_needs_distill_and_a_sound_number(command, lpdisc):
    assert "only with --distill" in lpdisc(command, IRIS, "--max-leaves", 4, status=1).err
    assert "from 1 to" in lpdisc(command, IRIS, "--distill", "--max-leaves", 0, status=1).err
