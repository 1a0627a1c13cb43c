"""Learners against each other, and the data sets and names that a comparison takes."""

import base64
import re

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from scipy import stats
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import (
    DistilledJ48,
    InputError,
    J48Classifier,
    WekaClassifier,
    compare,
    plot_ranks,
    study,
    to_weka,
)
from pyweka_lpdisc.display.figures import new_figure
from tests.experimenter import run_experiment
from tests.support import BAYES, BREAST_CANCER, IRIS, J48

LEARNERS = {
    "j48": J48,
    "grown": J48Classifier("gini", unpruned=True, collapse_tree=False, min_num_obj=1),
    "cart": DecisionTreeClassifier(max_leaf_nodes=3),
    "bayes": BAYES,
}
CANCER = BREAST_CANCER.stem


@pytest.fixture(scope="module")
def result():
    return study([IRIS, BREAST_CANCER], LEARNERS, ["raw", "auto"], repeats=2, folds=7)


def test_tables_are_the_experimenters(result):
    theirs = run_experiment(J48, BREAST_CANCER, folds=7, repeats=2)
    columns = {
        "accuracy": "Percent_correct",
        "kappa": "Kappa_statistic",
        "auc": "Weighted_avg_area_under_ROC",
        "tree_size": "measureTreeSize",
        "leaves": "measureNumLeaves",
    }
    for metric, column in columns.items():
        for comparison, method in [(result["j48"], "raw"), (result.across_learners(), "j48")]:
            cell = comparison.table(metric).loc[CANCER, method]
            assert cell == f"{theirs[column].mean():.{len(cell.partition('.')[2])}f}"
    on_iris = run_experiment(J48, IRIS, folds=7, repeats=2)
    for metric, column in columns.items():
        both = np.mean([theirs[column].mean(), on_iris[column].mean()])
        assert result.table(metric).loc["raw", "j48"] == pytest.approx(both, abs=1e-9)


def test_it_gives_what_compare_gives_for_the_same_learners(result):
    sets = {"iris": IRIS, CANCER: BREAST_CANCER}
    others = {name: LEARNERS[name] for name in ("grown", "cart", "bayes")}
    compared = compare(sets, methods=others, repeats=2, folds=7, metric="log_loss")
    learners = result.across_learners("raw", metric="log_loss")
    assert learners.table().to_numpy().tolist() == compared.table().to_numpy().tolist()
    assert learners.ranks.to_numpy().tolist()[1:] == compared.ranks.to_numpy().tolist()[1:]
    assert len(plot_ranks(learners, ax=new_figure((8, 3)).subplots()).texts) == 4


@pytest.mark.parametrize("metric", ["tree_size", "leaves"])
def test_the_smaller_tree_wins(metric, result):
    sizes = result.across_learners("auto", metric=metric)
    summary = sizes.summary.loc[CANCER]
    assert summary["versus_j48"].dropna().to_dict() == {"grown": "loss", "cart": "win"}
    folds = sizes.folds.loc[CANCER, metric]
    gaps = folds["grown"].to_numpy() - folds["j48"].to_numpy()
    statistic = gaps.mean() / np.sqrt((1 / 14 + 1 / 6) * gaps.var(ddof=1))
    assert summary.loc["grown", "p_value"] == pytest.approx(2 * stats.t.sf(statistic, 13))
    assert summary.loc["grown", metric] == folds["grown"].mean()
    with pytest.warns(match=f"leave out 'bayes', which has no {metric}"):
        assert sizes.ranks["mean_rank"].sort_values().index[-1] == "grown"
    assert re.search(r"Mean ranks by number of .* behind auto", sizes.to_latex())


def test_size_may_be_the_metric_of_any_comparison(iris, lpdisc):
    methods = {"grown": LEARNERS["grown"], "rep": "weka.classifiers.trees.REPTree"}
    summary = compare(iris, methods=methods, metric="tree_size").summary
    assert summary["versus_stock"].dropna().to_dict() == {"grown": "loss", "rep": "win"}
    assert "mean_leaves" in lpdisc("compare", IRIS, "--metric", "leaves", "--folds", 2).out


def test_the_report_has_the_learners(result, tmp_path):
    result.report(tmp_path)
    for name in ("accuracy", "tree_size", "ranks"):
        assert "behind auto" in (tmp_path / f"{name}-learners-auto.tex").read_text()
    assert (tmp_path / "critical-difference-learners-raw.pdf").exists()
    assert r"each learner against \emph{j48}" in (tmp_path / "study-methods.tex").read_text()
    assert "The learners behind raw" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize(
    "wrong", [{"discretizer": "caim"}, {"metric": "rmse"}, {"baseline": "raw"}], ids=str
)
def test_a_wrong_name_is_refused(wrong, result):
    with pytest.raises(InputError, match=f"{next(iter(wrong))} must be one of"):
        result.across_learners(**wrong)


@pytest.mark.parametrize("name", ["weka_mdl", "caim"])
def test_a_name_means_one_method(name, breast_cancer):
    def losses(method, **options):
        return compare(breast_cancer, folds=3, **options).folds.loc[method, "log_loss"].tolist()

    in_study = study(breast_cancer, [J48], [name], folds=3).results["log_loss"].tolist()
    assert losses("row", methods={"row": name}) == in_study
    assert losses("row", methods={"row": name}, learner=J48) == in_study
    if name == "weka_mdl":
        assert losses(name) == in_study


@pytest.mark.parametrize("name", ["weka_mdl", "caim"])
def test_stock_j48_on_interval_numbers_shows_the_real_cuts(name, iris):
    changes = compare(iris, methods={name: name}, folds=2).tree_diff(name)
    assert "+petallength <= 2.45: Iris-setosa (50.0)" in changes
    assert "+|   petalwidth > 1.75: Iris-virginica (46.0/1.0)" in changes


def test_subclasses_and_votes_get_the_mode_of_what_they_are_made_of(iris):
    class MyTree(J48Classifier):
        pass

    class MyLearner(WekaClassifier):
        pass

    vote = f"weka.classifiers.meta.Vote -B {J48} -B"
    learners = {
        "j48": J48,
        "subclass": MyTree(),
        "trees": f'{vote} "weka.classifiers.meta.Bagging -I 2"',
        "mixed": f"{vote} {BAYES}",
        "static": MyTree(mode="static"),
        "bayes": MyLearner(BAYES),
    }
    modes = study(iris, learners, ["auto"], folds=2).modes
    assert list(modes.values()) == ["dynamic"] * 3 + ["static"] * 3


def test_paths_and_instances_are_data_sets(iris):
    def figures(data, **more):
        return compare(data, methods={"nb": GaussianNB()}, **more).summary["log_loss"].tolist()

    sources = [str(IRIS), IRIS.with_suffix(".csv"), to_weka(iris)]
    for source in sources:
        assert figures(source, folds=3) == figures(iris, folds=3)
        assert figures(iris, test=source) == figures(iris, test=iris)
    results = study(dict(zip("abc", sources, strict=True)), [BAYES], "auto", folds=2).results
    assert results.groupby("fold")["log_loss"].nunique().tolist() == [1, 1]
    assert study(IRIS, [BAYES], "raw", folds=2).results["dataset"].unique().tolist() == ["iris"]
    with pytest.raises(FileNotFoundError):
        compare("absent.csv")


def test_a_notebook_shows_pictures_and_tables(result, iris):
    def shown(value):
        return DisplayFormatter().format(value)[0]["text/html"]

    for tree in (J48Classifier("cami"), DistilledJ48()):
        assert "<img" not in shown(tree)
        picture = re.search('base64,(.*)"', shown(tree.fit(iris.X, iris.y)))[1]
        assert base64.b64decode(picture).startswith(b"\x89PNG")
    rng = np.random.default_rng(0)
    large = LEARNERS["grown"].fit(rng.normal(size=(2000, 3)), rng.choice(["<a>", "b"], 2000))
    assert "<table" in shown(large) and "&lt;a&gt;" in shown(large)
    assert "WekaClassifier" in shown(WekaClassifier(BAYES).fit(iris.X, iris.y))
    assert "<table" in shown(result) and "<table" in shown(result.across_learners())
