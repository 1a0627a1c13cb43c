"""`rules`, `explain` and `feature_importances_` say what the tree does."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectFromModel
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    WekaClassifier,
    plot_tree,
)
from tests.support import BAYES, FILTERED, IRIS, J48, MDL
from tests.trees.exported import CASES, tree_and_rows
from tests.trees.test_true_rules import coded

pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def holds(rule, row):
    """With plain names and labels, a rule is all but a Python expression."""
    code = re.sub(r"\bs\d+\b", r"'\g<0>'", rule).replace(" = ", " == ")
    code = re.sub(r"(\w+) is missing", r"isna(\1)", code)
    code = re.sub(r"(\w+) is not missing", r"not isna(\1)", code)
    code = re.sub(r"(\w+) != (\S+?)(?=\)|$| )", r"(\1 != \2 and not isna(\1))", code)
    return eval(code, {"isna": pd.isna}, row)


def coded_bins(missing_bin=True):
    special = {"a": {"not asked": [-9, -8], "refused": [999]}}
    return LPDiscretizer(
        n_intervals=4, missing_bin=missing_bin, special_values=special, group_labels=True
    )


@pytest.mark.parametrize("missing_bin", [True, "nearest", False])
@pytest.mark.parametrize(
    "options", [{}, {"criterion": "effcami"}, {"mode": "static"}, {"binary_splits": True}]
)
def test_one_rule_holds_for_each_row_and_explain_names_it(missing_bin, options):
    X, y = coded(1)
    if not missing_bin:
        X, y = X.dropna(), y[X.a.notna()]
    cutter = coded_bins(missing_bin) if missing_bin or "mode" in options else None
    tree = J48Classifier(discretizer=cutter, **options).fit(X, y)
    rules = tree.rules().set_index("rule")
    held = [[rule for rule in rules.index if holds(rule, row)] for row in X.to_dict("records")]
    explained = tree.explain(X)
    assert held == [[rule] for rule in explained]
    assert explained.index.equals(X.index)
    assert explained.value_counts().to_dict() == rules["count"][rules["count"] > 0].to_dict()
    assert rules.errors.sum() == (tree.predict(X) != y).sum()


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_tree_has_a_rule_for_each_printed_leaf(case):
    tree, rows = tree_and_rows(case)
    rules = tree.rules()
    printed = re.findall(r" \(([\d.]+)(?:/[\d.]+)?\)(?:$| p\()", tree.to_text(), re.M)
    np.testing.assert_allclose(rules["count"], np.array(printed, dtype=float), atol=0.0051)

    whole = rows[~rows.isin(["new", "na"]).any(axis=1)].dropna()
    decided = rules.set_index("rule").loc[tree.explain(whole)]
    assert decided.predicted.tolist() == tree.predict(whole).tolist()
    np.testing.assert_allclose(decided.iloc[:, 3:], tree.predict_proba(whole), atol=1e-12)
    assert tree.feature_importances_.sum() == pytest.approx(int(len(rules) > 1))


def test_conditions_on_one_attribute_are_merged():
    X = pd.DataFrame({"age": np.repeat([10, 20, 30], [8, 4, 6])})
    tree = J48Classifier().fit(X, np.repeat([1, 2, 3], [8, 4, 6]))
    assert tree.rules().to_dict("list") == {
        "rule": ["age <= 10", "10 < age <= 20", "age > 20"],
        "predicted": [1, 2, 3],
        "count": [8, 4, 6],
        "errors": [0, 0, 0],
        "p(1)": [1, 0, 0],
        "p(2)": [0, 1, 0],
        "p(3)": [0, 0, 1],
    }


def test_a_row_with_a_missing_value_gets_the_rule_that_takes_most_of_it():
    X = pd.DataFrame({"age": np.repeat([10, 20, 30], [5, 7, 6])})
    tree = J48Classifier().fit(X, np.repeat([1, 2, 3], [5, 7, 6]))
    assert tree.explain(pd.DataFrame({"age": [None]})).tolist() == ["10 < age <= 20"]


def test_dates_and_durations_are_in_their_own_units():
    steps = np.arange(40)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(steps, "D")
    X = pd.DataFrame({"day": days, "wait": pd.to_timedelta(steps % 2 + 1, "h")})
    rules = J48Classifier().fit(X, (steps > 9) & (steps % 2 == 1)).rules()
    assert rules.rule.iloc[-1] == "wait > 0 days 01:00:00 and day > 2024-01-11"


def test_importances_are_those_of_the_same_tree_in_scikit_learn(iris):
    X = iris.X[["sepallength", "petalwidth"]].assign(small=iris.y == "Iris-setosa")[1:]
    X, y = X.astype(float).assign(petalwidth=X.petalwidth.clip(lower=1.4)), iris.y[1:]
    ours = J48Classifier("cami", min_num_obj=30).fit(X, y)
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0).fit(X, y)
    assert ours.n_leaves_ == theirs.get_n_leaves() == 3
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    assert SelectFromModel(ours).fit(X, y).get_support().tolist() == [False, True, True]


@pytest.mark.parametrize("encode", ["ordinal", "interval", "woe"])
def test_a_tree_in_a_pipeline_has_rules_on_raw_values_even_when_loaded(encode, tmp_path):
    X, y = coded(1)
    cutter, tree = make_pipeline(coded_bins().set_params(encode=encode), J48Classifier()).fit(X, y)
    tree.save(tmp_path / "tree.model")
    for model in (tree, J48Classifier.load(tmp_path / "tree.model")):
        explained = model.explain(cutter.transform(X))
        assert explained.nunique() > 3
        assert all(map(holds, explained, X.to_dict("records")))


def test_a_search_has_the_rules_of_its_best_tree(iris):
    search = SizeSearch(J48Classifier("cami"), budget=2).fit(iris.X, iris.y)
    pd.testing.assert_frame_equal(search.rules(), search.best_estimator_.rules())


@pytest.mark.parametrize(
    ("command", "message"),
    [(BAYES, "needs a J48 tree"), (f"{FILTERED} -F {MDL} -W {J48}", "only the filters of lpdisc")],
)
def test_a_model_that_is_no_tree_gets_a_clear_error(command, message, iris, lpdisc, tmp_path):
    model, path = WekaClassifier(command).fit(iris.X, iris.y), tmp_path / "other.model"
    for use in (
        model.rules,
        model.to_source,
        lambda: model.explain(iris.X),
        lambda: model.to_sql("flowers"),
        lambda: model.to_pmml(tmp_path / "out.pmml"),
        lambda: plot_tree(model),
    ):
        with pytest.raises(InputError, match=message):
            use()
    assert not hasattr(model, "feature_importances_")

    model.save(path)
    assert message in lpdisc("sql", path, "--table", "flowers", status=1).err
    assert message in lpdisc("pmml", path, "-o", tmp_path / "out.pmml", status=1).err
    assert "not a saved tree" in lpdisc("pmml", IRIS, "-o", tmp_path / "out.pmml", status=1).err
    assert not (tmp_path / "out.pmml").exists()
