"""Trees of every kind, each with later rows that an export could get wrong."""

from functools import cache

import numpy as np
import pandas as pd

from pyweka_lpdisc import DistilledJ48, J48Classifier, LPDiscretizer, WekaClassifier, read_dataset
from pyweka_lpdisc.trees.tested_bins import binnings_of
from tests.support import CRITERIA, FIXTURES, IRIS, J48

NUMBER, TEXT = 'a "b"; -- <&> */ \\u000a', "select`é"
LABELS = ["o'k", 'say "x"', "a\\b", "<a>&amp;", "%+ é", "Missing", "a|b", " -- ", "x\ny", "*/ 😀"]
CLASSES = ["z'; DROP --", '<b>&"é"', "\\u0022 \\"]
START = pd.Timestamp("2024-01-01")


def awkward_table(seed, n=700):
    """The class follows every column, a special value, and the lack of a value."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            NUMBER: np.where(random.random(n) < 0.1, -9, random.normal(size=n) * 20),
            TEXT: random.choice(LABELS, n),
            "size": random.normal(size=n).round(1) * 1e-3,
            "plain": random.choice(["u", "v", "w"], n),
            "seen": START + pd.to_timedelta(random.integers(0, 9e9, n), "ms"),
        }
    )
    score = np.sin(X[NUMBER] / 10) + 2 * (X[NUMBER] == -9) + X[TEXT].isin(LABELS[::3])
    score += X["size"] * 700 + (X.plain == "u") + (X.seen > "2024-02-15")
    X = X.mask(random.random(X.shape) < 0.08)
    score += random.normal(size=n) / 2 - 2 * X[NUMBER].isna()
    return X, np.array(CLASSES)[pd.qcut(score, 3, labels=False)]


def _with_bins(**options):
    return {"discretizer": LPDiscretizer(n_intervals=5, cut_dates=True, **options)}


_CODED = {"special_values": {NUMBER: [-9]}, "group_labels": [TEXT]}
KINDS = {
    **{name: {"criterion": name, **_with_bins()} for name in CRITERIA},
    **{f"raw {name}": {"criterion": name} for name in CRITERIA},
    "static": {"mode": "static", **_with_bins()},
    "raw binary": {"binary_splits": True, "min_num_obj": 8},
    "raw dates behind bins": {"discretizer": LPDiscretizer()},
    "coded": {"criterion": "effcami", **_with_bins(missing_bin=True, **_CODED)},
    "coded nearest": _with_bins(missing_bin="nearest", **_CODED),
    "coded static": {"mode": "static", "binary_splits": True, **_with_bins(**_CODED)},
    "smoothed": {"use_laplace": True, "reduced_error_pruning": True},
    "one leaf": {"min_num_obj": 1000},
}


def on_the_cuts(tree, X):
    """Rows of X with a value replaced by each cut, or by its neighbour on either side."""
    parts = []
    for name, binning in binnings_of(tree._saved().tree).items():
        cuts = np.array(binning.cuts)
        if binning.attribute.unit == "date":
            values = pd.to_datetime(np.floor(np.r_[cuts - 1, cuts, cuts + 1]), unit="ms")
        else:
            values = np.r_[cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf)]
        if len(values):
            rows = X.sample(len(values) * 2, replace=True, random_state=0)
            parts.append(rows.assign(**{name: np.tile(values, 2)}))
    return parts


def later_rows(tree, X):
    blank = X[:60].mask(np.random.default_rng(0).random(X[:60].shape) < 0.5)
    texts = X.select_dtypes(exclude=["number", "datetime"])
    unseen = [X[:20].assign(**{name: "new"}) for name in texts]
    return pd.concat([X[:80], blank, *unseen, *on_the_cuts(tree, X)], ignore_index=True)


def _grown(kind):
    X, y = awkward_table(0)
    if kind == "smoothed":
        y = pd.Categorical(y, ["absent", *CLASSES])
    tree = J48Classifier(**KINDS[kind]).fit(X, y)
    assert (tree.n_leaves_ > 8) == (kind != "one leaf")
    return tree, awkward_table(1)[0]


def _stock():
    X, y = awkward_table(0)
    return WekaClassifier(J48).fit(X, y), X


def _distilled():
    """Two columns have no missing value in training, so later ones take both branches."""
    X, y = awkward_table(0, 1500)
    X = X.fillna({"size": 0, "plain": "v"})
    tree = DistilledJ48().fit(X, pd.Categorical(y, ["absent", *CLASSES]))
    assert tree.feature_importances_.all()
    return tree, awkward_table(1)[0]


def _with_costs():
    """The same rows, but a class is dear to miss, and another dear to predict."""
    X, y = awkward_table(0, 600)
    costs = pd.DataFrame([[0, 9, 2], [1, 0, 3], [1, 1, 0.5]], CLASSES, CLASSES)
    tree = DistilledJ48(costs=costs).fit(X.fillna({"size": 0}), pd.Categorical(y, ["no", *CLASSES]))
    X = awkward_table(1)[0]
    assert (tree.predict(X) != tree.classes_[tree.predict_proba(X).argmax(axis=1)]).mean() > 0.1
    return tree, X


def _null_label():
    """Training has the label NA and no missing value, so a later null is that label."""
    random = np.random.default_rng(0)
    X = pd.DataFrame({"region": random.choice(["NA", "EU", "AS"], 99), "x": random.random(99)})
    return J48Classifier().fit(X, np.where(X.region == "NA", X.x < 0.3, X.x > 0.6)), X


def _spellings():
    """Booleans, codes, words and dates, which later rows spell in other ways."""
    random = np.random.default_rng(0)
    labels = {"flag": [True, False], "code": [7, 80], "word": ["Été", "b"]}
    labels["day"] = ["2024-03-01", "2024-03-02 08:30:00"]
    X = pd.DataFrame({name: pd.Categorical(random.choice(two, 99)) for name, two in labels.items()})
    y = X.flag.astype(int) + (X.code == 7) * 2 + (X.word == "b") * 4 + (X.day == "2024-03-01") * 8
    others = {
        "flag": [True, "TRUE", 0, "1.0"],
        "code": [7.0, "80", " 7", "na"],
        "word": ["ÉTÉ ", "E\u0301te\u0301", "B", "NULL"],
        "day": ["2024-03-01 00:00:00", "2024-03-02T08:30:00", "2024-03-01T00:00:00", "2024-03-01"],
    }
    return J48Classifier().fit(X, y), pd.concat([X[:9].astype(object), pd.DataFrame(others)])


def _pooled():
    """Hundreds of rare labels share a branch."""
    random = np.random.default_rng(0)
    common = random.choice(["a", "b", None], 600)
    X = pd.DataFrame({"shop": [*common, *(f"r{number // 2}" for number in range(600))]})
    y = np.r_[np.where(common == "a", "x", "y"), ["z"] * 600]
    cutter = LPDiscretizer(group_labels=True, min_label_size=5)
    tree = J48Classifier(discretizer=cutter).fit(X, y)
    assert "r0|r1|" in tree.to_text()
    return tree, pd.concat([pd.DataFrame({"shop": ["na", "A"]}), X[::15]])


def _stored(name):
    random = np.random.default_rng(0)
    days = START + pd.to_timedelta(random.integers(-400, 9, 99), "D")
    columns = {
        "age": random.choice([20, 35, -9], 99).astype(float),
        "region": random.choice(["NA", "EU"], 99),
        "note": random.choice(["late", "paid"], 99),
        "loan_id": np.arange(99.0),
        **dict.fromkeys(["seen", "opened"], days),
    }
    X = pd.DataFrame(columns).join(
        read_dataset(IRIS).X.sample(99, random_state=0, ignore_index=True)
    )
    tree = J48Classifier.load(FIXTURES / name).set_params(unseen="missing")
    return tree, X[tree.feature_names_in_]


STORED = ["iris-version-1.model", "ages-version-4.model", "loans-version-4.model"]
_OTHERS = {
    "stock": _stock,
    "distilled": _distilled,
    "costs": _with_costs,
    "null label": _null_label,
    "spellings": _spellings,
    "pooled": _pooled,
}
CASES = [*KINDS, *_OTHERS, *STORED]


@cache
def tree_and_rows(case):
    if case in KINDS:
        tree, X = _grown(case)
    elif case in STORED:
        tree, X = _stored(case)
    else:
        tree, X = _OTHERS[case]()
    return tree, later_rows(tree, X)


@cache
def deep_tree():
    """Classes take turns along one attribute, so each split peels off one run."""
    X = pd.DataFrame({"x": np.arange(3900.0)})
    tree = J48Classifier(use_mdl_correction=False).fit(X, X.x // 26 % 2 == 0)
    assert "|   " * 140 in tree.to_text()
    return tree, later_rows(tree, X[::29])


@cache
def wide_tree():
    """One split with a branch for each of 900 labels."""
    X = pd.DataFrame({"code": [f"c{number % 900}" for number in range(3600)]})
    tree = J48Classifier().fit(X, np.arange(3600) % 900 % 40)
    assert tree.n_leaves_ == 900
    return tree, later_rows(tree, X[::13])


@cache
def large_tree(n=12_000):
    X, y = awkward_table(2, n)
    tree = J48Classifier(unpruned=True, min_num_obj=1, use_mdl_correction=False).fit(
        X.dropna(), y[X.notna().all(axis=1)]
    )
    assert tree.tree_size_ > n / 4
    return tree, X[:100]


def as_milliseconds(X):
    """Dates as PMML and Java take them."""
    dates = X.select_dtypes("datetime")
    since = {name: (X[name] - pd.Timestamp(0)) // pd.Timedelta("1ms") for name in dates}
    return X.assign(**since).astype(dict.fromkeys(dates, float))


def assert_same_answers(tree, rows, predicted, probabilities):
    np.testing.assert_allclose(probabilities, tree.predict_proba(rows), rtol=0, atol=1e-12)
    assert list(predicted) == [str(label) for label in tree.predict(rows)]
