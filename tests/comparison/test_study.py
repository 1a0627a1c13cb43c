import subprocess
import sys
import time
import zipfile
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import DataWarning, InputError, LPDiscretizer, WekaClassifier, compare, study
from pyweka_lpdisc.table.folds import cross_validation
from pyweka_lpdisc.weka.jars import jars
from tests.latex import compiled, faults_of, read
from tests.support import (
    BAYES,
    BREAST_CANCER,
    FILTERED,
    IRIS,
    J48,
    MDL,
    java,
    run,
    run_python,
    weka_cross_validation,
    weka_load,
    weka_object,
)

FOREST = "weka.classifiers.trees.RandomForest -I 3"
ODD = "<b>&_ 5% 中"
TIMES = ["discretize_seconds", "learn_seconds"]


def median(x, y):
    return [np.median(x)]


@pytest.mark.parametrize("seed", [1, 77])
def test_the_folds_are_wekas(seed, breast_cancer):
    rows, random = weka_load(BREAST_CANCER), java("java.util.Random")(seed)
    for at, row in enumerate(rows):
        row.setValue(0, at)
    rows.randomize(random)
    rows.stratify(7)
    for at, split in enumerate(cross_validation(breast_cancer, 7, 1, seed)):
        assert split.train.tolist() == list(rows.trainCV(7, at, random).attributeToDoubleArray(0))
        assert split.test.tolist() == list(rows.testCV(7, at).attributeToDoubleArray(0))


@pytest.mark.parametrize(("command", "mode"), [(BAYES, None), (FOREST, None), (FOREST, "static")])
def test_cells_equal_those_of_compare_and_of_filtered_classifier(command, mode, breast_cancer):
    names = ["raw", "weka_mdl", "equal_frequency", "pkid", "auto", "joint"]
    learner = WekaClassifier(command, mode=mode)
    result = study(breast_cancer, {"first": J48, "it": learner}, names, folds=3)
    ours = result["it"].summary.loc["data"]
    assert ours["log_loss"].equals(
        compare(breast_cancer, learner=learner, folds=3).summary["log_loss"][1:]
    )
    if result.modes["it"] == "dynamic":  # Weka's own filter has no such mode.
        return
    name, _, options = command.partition(" ")
    theirs = weka_object(f'{FILTERED} -F "{MDL} -Y" -W {name} -- {options}')
    expected = weka_cross_validation(theirs, weka_load(BREAST_CANCER), 3).weightedAreaUnderROC()
    assert ours.loc["weka_mdl", "auc"] == pytest.approx(expected, abs=1e-12)
    assert list(result["it"].ranks.index) == names
    assert result.results.query("learner == 'first'")["model_size"].min() > 2


def test_compare_takes_the_classic_methods_of_a_study(iris, lpdisc):
    names = ["caim", "chimerge", "equal_width"]
    expected = study(iris, {"it": BAYES}, names, folds=3)["it"].summary.loc["data", "log_loss"]
    result = compare(iris, methods={name: name for name in names}, learner=BAYES, folds=3)
    assert result.summary.loc[names, "log_loss"].equals(expected)
    assert "\ncaim " in lpdisc("compare", IRIS, "--weka", "caim", "--folds", 2).out


def test_our_unsupervised_methods_score_as_wekas_filters_do(breast_cancer):
    filters = {
        "equal_width": "Discretize -Y",
        "equal_frequency": "Discretize -F -Y",
        "pkid": "PKIDiscretize",
    }
    theirs = {name: f"weka.filters.unsupervised.attribute.{line}" for name, line in filters.items()}
    ours, wekas = (
        study(breast_cancer, BAYES, methods, folds=3).results for methods in (list(filters), theirs)
    )
    assert ours["log_loss"].to_numpy() == pytest.approx(wekas["log_loss"].to_numpy(), abs=1e-12)


def test_methods_in_the_place_of_y_get_the_way_to_give_them(iris):
    with pytest.raises(InputError, match="methods="):
        compare(iris, {"bayes": BAYES})


def test_every_kind_of_learner_and_discretizer_stays_at_chance_on_random_labels():
    from weka.classifiers import Classifier

    rng, calls = np.random.default_rng(0), []
    X = pd.DataFrame(rng.normal(size=(600, 2)), columns=["a", "b"]).assign(
        c=rng.choice(["u", "v"], 600)
    )
    java(J48)
    learners = {
        "wrapped": Classifier(BAYES),
        "ours": WekaClassifier(f"{J48} -U", mode="dynamic"),
        "sklearn": DecisionTreeClassifier(random_state=0),
    }
    discretizers = {
        "function": lambda x, y: calls.append(len(x)) or np.sort(x[y == 0])[::9],
        "configured": LPDiscretizer(n_intervals=40),
        "evidence": LPDiscretizer(n_intervals=40, encode="woe"),
        "transformer": KBinsDiscretizer(4, encode="ordinal", strategy="uniform"),
        "filter": "weka.filters.unsupervised.attribute.Discretize -B 7",
        "chimerge": "chimerge",
    }
    result = study((X, rng.permutation(600) % 2), learners, discretizers, folds=3)
    assert result.table().to_numpy() == pytest.approx(50, abs=7)
    assert calls == [400] * 6
    sizes = result.table("intervals").loc[["configured", "transformer", "filter"]]
    assert sizes.to_numpy().tolist() == [[40] * 3, [4] * 3, [7] * 3]


def test_an_estimator_gets_what_a_pipeline_would_give_it_and_the_inconsistency_is_the_tables(iris):
    result = study(
        iris,
        [DecisionTreeClassifier(random_state=0)],
        {"auto": "auto", "none": lambda x, y: []},
        folds=5,
    )
    steps = make_pipeline(LPDiscretizer(), DecisionTreeClassifier(random_state=0))
    expected = compare(iris, methods={"it": steps}, folds=5).summary.loc["it", "accuracy"]
    assert result.table().iloc[0, 0] == 100 * expected
    assert result.table("inconsistency").iloc[1, 0] == pytest.approx(2 / 3)


CALLS = []


def record(share):
    CALLS.append(share)


def test_only_what_is_new_or_changed_is_run(iris, tmp_path):
    def at(share):
        return lambda x, y: record(share) or [np.quantile(x, share)]

    def fits(data, discretizers, **options):
        """By share, the folds that ran. A stored function runs one of the two, as a check."""
        CALLS.clear()
        study(data, [GaussianNB()], discretizers, folds=2, folder=tmp_path, **options)
        return {share: CALLS.count(share) // 4 for share in CALLS}

    assert fits(iris, {"a": at(0.5)}) == {0.5: 2}
    assert fits(iris, {"renamed": at(0.5), "b": at(0.4)}) == {0.5: 1, 0.4: 2}
    assert fits(iris, {"a": lambda x, y, share=0.5: record(share) or [3]}) == {0.5: 2}
    assert fits(iris, {"a": at(0.5)}, seed=2) == {0.5: 2}
    assert fits((iris.X.replace(5.1, 5.2), iris.y), {"a": at(0.5)}) == {0.5: 2}
    assert fits(iris, {"a": at(0.5), "b": at(0.4)}) == {0.5: 1, 0.4: 1}


SLOW = """
import sys, time, jpype, numpy as np
from sklearn.tree import DecisionTreeClassifier
from pyweka_lpdisc import read_dataset, study
def slow(x, y):
    time.sleep(0.03)
    return [np.median(x)]
methods = {"slow": slow, "caim": "caim", "joint": "joint", "pkid": "pkid"}
tree = DecisionTreeClassifier(random_state=0)
result = study(read_dataset(sys.argv[1]), [tree], methods, folder=sys.argv[2])
print(result.results.filter(regex="(?<!seconds)$").to_csv(), jpype.isJVMStarted())
"""


@pytest.mark.long
def test_a_killed_run_resumes_and_needs_no_jvm(tmp_path):
    with subprocess.Popen([sys.executable, "-c", SLOW, IRIS, tmp_path / "a"]) as process:
        while len(list(tmp_path.glob("a/folds/*.json"))) < 6:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("a/folds/*.json")}
    resumed, fresh = (run_python(SLOW, IRIS, tmp_path / name).stdout for name in "ab")
    assert resumed == fresh and fresh.endswith("False\n")
    assert len(kept) < 40 and kept == {path: path.stat().st_mtime_ns for path in kept}


@pytest.mark.long
def test_a_dask_cluster_and_threads_give_the_same(iris):
    def results(n_jobs):
        learners = [DecisionTreeClassifier(random_state=0), BAYES]
        found = study(iris, learners, [median, "fusinter", "weka_mdl"], folds=3, n_jobs=n_jobs)
        return found.results.drop(columns=TIMES)

    with Client(n_workers=1, dashboard_address=None), joblib.parallel_config(backend="dask"):
        on_dask = results(-1)
    assert on_dask.equals(results(1)) and on_dask.equals(results(3))


@pytest.fixture(scope="module")
def reported(iris, breast_cancer, tmp_path_factory):
    def picky(x, y):
        return [1 / (y.max().item() - 1)]

    sets = {"iris": iris, ODD: breast_cancer, "half": (iris.X[::2], iris.y[::2])}
    with pytest.warns(DataWarning, match="behind 'picky' failed on .*division by zero"):
        result = study(sets, {ODD: BAYES}, {"auto": "auto", ODD: "caim", "picky": picky}, folds=2)
    result.report(folder := tmp_path_factory.mktemp("paper"))
    return result, folder


def test_a_cell_that_fails_is_recorded_and_left_out(reported):
    result, folder = reported
    assert result.table()[ODD].isna().tolist() == [False, False, True]
    assert result.results["error"].dropna().tolist() == ["ZeroDivisionError: division by zero"] * 2
    page = (folder / "index.html").read_text()
    assert "the ranks leave out &#x27;&lt;b&gt;" in page and "<b>&_" not in page
    assert all(word in page for word in ("seed 1", "sha256", "Weka", "Iman and Davenport"))
    assert pd.read_csv(folder / "accuracy.csv")[ODD][0] == pytest.approx(result.table().iloc[0, 0])
    assert len(list(folder.glob("*.pdf"))) == 2


def test_the_latex_compiles_with_odd_names_and_failures(reported):
    folder = reported[1]
    assert faults_of(compiled(folder / "study.tex")) == []
    for path in folder.glob("*.csv"):
        assert path.stem == "results" or rf"\input{{{path.stem}}}" in read(folder / "study.tex")
    assert "no result for one combination" in read(folder / "study-methods.tex")
    assert "the ranks cover 2 data sets" in read(folder / "accuracy-b-5.tex")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"discretizers": ["best"]}, "must be one of 'raw'"),
        ({"learners": {"x": 3}}, "must be a Weka command"),
        ({"mode": {"other": "static"}}, "mode names 'other'"),
        ({"baseline": "stock"}, "baseline must be"),
    ],
)
def test_a_wrong_name_fails_before_the_work(options, message, iris):
    with pytest.raises(InputError, match=message):
        study(iris, **{"learners": [GaussianNB()]} | options)


@pytest.mark.long
def test_the_command_with_a_function_and_a_learner_from_a_package(write, tmp_path):
    home = tmp_path / "home" / "packages" / "mine"
    home.mkdir(parents=True)
    source = write(
        "package mine; public class Own extends weka.classifiers.rules.OneR {}", "Own.java"
    )
    run(
        "javac",
        "-cp",
        next(jar for jar in jars() if Path(jar).name == "weka.jar"),
        "-d",
        tmp_path,
        source,
    )
    with zipfile.ZipFile(home / "mine.jar", "w") as jar:
        jar.write(tmp_path / "mine" / "Own.class", "mine/Own.class")
    (home / "Description.props").write_text(
        "PackageName=mine\nVersion=1.0.0\nDepends=weka (>=3.8.0)\n"
    )
    own = write(
        "import numpy as np\ndef cuts(x, y):\n    return np.quantile(x, [1 / 3, 2 / 3])\n", "own.py"
    )
    flags = [
        "--learner",
        "mine.Own",
        "--learner",
        "one=weka.classifiers.rules.OneR",
        "--mode",
        "dynamic",
    ]
    flags += [
        "--discretizer",
        f"thirds={own}:cuts",
        "--discretizer",
        "caim",
        "-o",
        tmp_path / "out",
    ]
    command = [sys.executable, "-m", "pyweka_lpdisc", "study", IRIS, *flags]
    printed = run(*command, env={"WEKA_HOME": str(tmp_path / "home")})
    name, first, second = printed.stdout.splitlines()[2].split()
    assert (name, first, printed.stderr) == ("thirds", second, "") and float(first) > 90
    assert (tmp_path / "out" / "index.html").exists()
    for words in (
        ["train", IRIS, "--learner", "mine.Own", "--save-model", tmp_path / "model"],
        ["predict", tmp_path / "model", IRIS, "-o", "-"],
    ):
        printed = run(*command[:3], *words, env={"WEKA_HOME": str(tmp_path / "home")})
    assert printed.stdout.splitlines()[1] == "Iris-setosa,1,0,0"


def test_a_scikit_learn_learner_takes_dates_as_numbers():
    days = np.r_[0:20, 100:120]
    X = pd.DataFrame({"day": pd.to_datetime(days, unit="D"), "flat": 1.0})
    result = study((X, days > 50), [DecisionTreeClassifier()], ["raw", "auto"], folds=2)
    assert result.results["accuracy"].tolist() == [1] * 4
