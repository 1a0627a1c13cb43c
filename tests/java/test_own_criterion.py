"""A criterion by counts: a user's function, and the two that Java has."""

import pickle
import traceback

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    compare,
    read_dataset,
    study,
    to_weka,
)
from tests import own_rules
from tests.own_rules import gini, information
from tests.support import (
    CRITERION_J48,
    IRIS,
    J48,
    PENGUINS,
    java,
    run_python,
    weka_load,
    weka_train,
    with_every_column,
)

GROWN = {"unpruned": True, "collapse_tree": False}


def body(tree):
    return tree.to_text().partition("\n")[2]


@pytest.fixture(scope="module")
def penguins():
    return read_dataset(PENGUINS, class_column="species")


@pytest.mark.parametrize("name", ["gini", "hellinger"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"binary_splits": True},
        {"reduced_error_pruning": True},
        {"discretizer": LPDiscretizer(n_intervals=5), **GROWN},
        {"discretizer": LPDiscretizer(), "mode": "static"},
    ],
    ids=str,
)
def test_a_built_in_one_equals_its_formula(name, options, penguins, breast_cancer):
    for data in (penguins, breast_cancer):
        rules = name, getattr(own_rules, name)
        built_in, own = (J48Classifier(rule, **options).fit(data.X, data.y) for rule in rules)
        assert built_in.tree_size_ > 3
        assert body(own) == body(built_in)


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")
@pytest.mark.parametrize("name", ["gini", "hellinger"])
def test_so_it_does_on_the_corpus(name, corpus_file):
    data = read_dataset(corpus_file, **with_every_column(corpus_file))
    if data.header.class_attribute.labels:
        rules = name, getattr(own_rules, name)
        assert len({body(J48Classifier(rule).fit(data.X, data.y)) for rule in rules}) == 1


def test_ginis_root_is_scikit_learns():
    rng = np.random.default_rng(0)
    for _ in range(20):
        X = rng.normal(size=(120, 5)).round(2)
        y = (X @ rng.normal(size=(5, 3)) + rng.normal(size=(120, 3))).argmax(axis=1)
        # J48 wants a tenth of an average class on each side.
        peer = DecisionTreeClassifier(max_depth=1, min_samples_leaf=4).fit(X, y).tree_
        tree = J48Classifier("gini", actual_split_points=False, **GROWN).fit(X, y)
        name, _, threshold = tree.to_text().splitlines()[3].partition(":")[0].split()
        assert name == f"x{peer.feature[0]}"
        assert float(threshold) == pytest.approx(peer.threshold[0], abs=1e-6)


def test_information_gain_grows_the_tree_of_cami_without_its_mdl_term(iris):
    cami = J48Classifier("cami", use_mdl_correction=False, **GROWN).fit(iris.X, iris.y)
    assert body(J48Classifier(information, **GROWN).fit(iris.X, iris.y)) == body(cami)


@pytest.mark.parametrize("changed", [lambda s: s - 1, lambda s: s * 1e-20, lambda s: list(s * 1e9)])
def test_only_the_order_of_the_scores_counts(changed, penguins):
    tree = J48Classifier(lambda counts: changed(gini(counts))).fit(penguins.X, penguins.y)
    assert body(tree) == body(J48Classifier("gini").fit(penguins.X, penguins.y))


def test_it_picks_the_threshold_and_the_label_and_can_rule_a_split_out():
    def five_go_left(counts):
        return np.where(counts[:, 0].sum(axis=1) == 5, 1, -np.inf)

    y = list("aaaaaaabbbbb")
    by_number = J48Classifier(five_go_left, **GROWN).fit(np.arange(12)[:, None], y)
    assert by_number.rules()["count"].tolist() == [5, 5, 2]
    X = pd.DataFrame({"kind": list("pppqqqqrrrrr")})
    by_label = J48Classifier(five_go_left, binary_splits=True, **GROWN).fit(X, y)
    assert by_label.rules()["rule"].tolist() == ["kind = r", "kind != r"]


def test_what_it_sees_of_missing_values_empty_branches_and_classes():
    seen = []
    kinds = pd.Categorical([*"ppqqqqqq", None, None], categories=["p", "unused", "q"])
    y = pd.Categorical(list("bbaaaaabab"), categories=["b", "absent", "a"])
    tree = J48Classifier(lambda counts: seen.append(counts) or np.ones(len(counts)))
    tree.fit(pd.DataFrame({"kind": kinds}), y)
    # A quarter of each row without a value goes to p, and the rest to q.
    assert seen[0].tolist() == [[[0.25, 2.25], [5.75, 1.75]]]


def test_one_call_has_the_cuts_of_all_attributes(iris):
    shapes = []
    tree = J48Classifier(lambda counts: shapes.append(counts.shape) or gini(counts), **GROWN)
    tree.fit(iris.X, iris.y)
    assert shapes[0][0] > 90 and shapes[0][1:] == (2, 3)
    assert len(shapes) <= tree.tree_size_


def test_a_very_large_node_comes_in_several_calls():
    rng = np.random.default_rng(0)
    X, sizes = rng.normal(size=(30_000, 10)), []
    tree = J48Classifier(lambda counts: sizes.append(counts.size) or gini(counts))
    assert tree.fit(X, X[:, 9] > 1).rules()["rule"].str.startswith("x9").tolist() == [True, True]
    assert len(sizes) == 2 and max(sizes) == 1_000_000


def test_its_own_error_comes_with_its_traceback_and_java_goes_on(iris):
    def broken(counts):
        return {}["absent"]

    with pytest.raises(KeyError, match="absent") as failure:
        J48Classifier(broken, discretizer=LPDiscretizer()).fit(iris.X, iris.y)
    assert traceback.extract_tb(failure.tb)[-1].name == "broken"
    assert J48Classifier(gini).fit(iris.X, iris.y).score(iris.X, iris.y) > 0.95


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda counts: counts.sum(axis=2), r"for each candidate.*shape \(\d+, 2\)"),
        (lambda counts: 1.0, r"float64 of shape \(\)"),
        (lambda counts: ["high"] * len(counts), "a number for each"),
        (lambda counts: np.full(len(counts), np.nan), r"NaN for the candidate with .*\[\["),
    ],
)
def test_a_wrong_result_is_named(rule, message, iris):
    with pytest.raises(InputError, match=message):
        J48Classifier(rule).fit(iris.X, iris.y)
    with pytest.warns(match="'mine' failed"):
        summary = compare(iris, methods={"mine": J48Classifier(rule)}, folds=2).summary
    assert summary["accuracy"].notna().tolist() == [True, False]


@pytest.mark.parametrize("suffix", ["json", "model", "pickle"])
def test_a_saved_tree_scores_without_it_and_is_not_trained_again(suffix, iris, tmp_path):
    tree = J48Classifier(lambda counts: gini(counts), binary_splits=True).fit(iris.X, iris.y)
    if suffix == "pickle":
        back = pickle.loads(pickle.dumps(tree))
    else:
        tree.save(tmp_path / f"tree.{suffix}")
        back = J48Classifier.load(tmp_path / f"tree.{suffix}")
    assert back.to_text() == tree.to_text()
    assert back.predict_proba(iris.X).tolist() == tree.predict_proba(iris.X).tolist()
    in_weka = to_weka(back).jobject
    assert str(in_weka).startswith("J48 pruned tree (function:lambda)\n")
    with pytest.raises(java("weka.core.WekaException"), match="only the name was saved"):
        in_weka.buildClassifier(weka_load(IRIS))
    with pytest.raises(InputError, match="only the name of the function 'lambda'"):
        back.fit(iris.X, iris.y)
    assert body(back.set_params(criterion=gini).fit(iris.X, iris.y)) == body(tree)


def test_the_title_names_the_criterion_unless_the_tree_is_j48s_own(iris):
    rows = weka_load(IRIS)
    for name in ("cami", "hellinger"):
        text = J48Classifier(name).fit(iris.X, iris.y).to_text()
        assert text.startswith(f"J48 pruned tree ({name})\n")
        assert text == str(weka_train(CRITERION_J48, f"-criterion {name}", rows))
    assert J48Classifier().fit(iris.X, iris.y).to_text() == str(weka_train(J48, "", rows))
    assert not compare(iris, methods={"same": J48Classifier("cair")}, folds=2).tree_diff("same")


def test_comparisons_searches_and_commands_take_it(penguins, lpdisc, tmp_path):
    trees = {"java": J48Classifier("gini"), "mine": J48Classifier(gini)}
    for costs in (None, {"Chinstrap": 5}):
        folds = compare(penguins, methods=trees, folds=3, n_jobs=2, costs=costs).folds
        assert folds.loc["mine", "log_loss"].tolist() == folds.loc["java", "log_loss"].tolist()
    searches = [SizeSearch(tree, budget=3).fit(penguins.X, penguins.y) for tree in trees.values()]
    assert body(searches[0]) == body(searches[1])

    rule = f"{own_rules.__file__}:gini"
    own = lpdisc("tree", IRIS, "--criterion", rule, "--folds", 3).out
    assert (
        own.replace("function:", "")
        == lpdisc("tree", IRIS, "--criterion", "gini", "--folds", 3).out
    )
    rules = ["--criterion", f"mine={rule}", "--criterion", "gini", "--folds", 3]
    printed = lpdisc("compare", IRIS, *rules, "--criterion", "cami", "--format", "csv").out
    mine, built_in = (line.split(",") for line in printed.splitlines()[-2:])
    assert (mine[0], built_in[0]) == ("mine", "gini") and mine[1:6] == built_in[1:6]
    lpdisc("study", IRIS, "--learner", J48, *rules, "--discretizer", "raw", "-o", tmp_path)
    table = pd.read_csv(tmp_path / "accuracy-learners-raw.csv")
    assert list(table) == ["dataset", "J48", "mine", "gini"] and table["mine"].equals(table["gini"])


def test_a_study_goes_on_where_it_stopped_unless_the_function_has_changed(iris, tmp_path):
    def run(power):
        own = J48Classifier(lambda counts: gini(counts) ** power)
        return study(iris, {"mine": own}, ["auto"], folds=4, n_jobs=2, folder=tmp_path).results

    first = run(1)
    assert run(1).equals(first)  # Even the seconds are those that were stored.
    run(2)
    assert len(list(tmp_path.glob("folds/*.json"))) == 8


@pytest.mark.long
def test_so_it_does_for_a_module_of_the_users_and_in_other_processes(tmp_path):
    code = """
        import sys, joblib, mine
        from pyweka_lpdisc import J48Classifier, study
        with joblib.parallel_config(backend="loky"):
            tree = J48Classifier(mine.rule)
            result = study(sys.argv[1], [tree], ["raw"], folds=3, n_jobs=2, folder="runs")
        assert result.results["error"].isna().all()
    """
    for factor, n_stored in [(1, 3), (1, 3), (22, 6)]:
        (tmp_path / "mine.py").write_text(f"def rule(c):\n    return {factor} * c.max(2).sum(1)\n")
        run_python(code, IRIS, cwd=tmp_path)
        assert len(list(tmp_path.glob("runs/folds/*.json"))) == n_stored
