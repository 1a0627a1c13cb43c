"""A distilled tree is the same in a file, in plain Weka, in a pipeline and from the shell."""

import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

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
from tests.support import (
    BREAST_CANCER,
    FILTERED,
    FIXTURES,
    IRIS,
    java,
    run_java,
    weka_load,
)
from tests.trees.distilling.loan_tables import leaf_by_hand, loan_tree, loans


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


@pytest.mark.parametrize("own", [{"teacher": GaussianNB()}, {"costs": {"Iris-setosa": 1}}])
def test_weka_refuses_to_train_it_without_its_teacher_or_its_costs(own, iris):
    tree = DistilledJ48(**own).fit(iris.X, iris.y)
    wrapped = to_weka(tree).jobject
    rows = weka_load(IRIS)
    answers = [wrapped.classifyInstance(row) for row in rows]
    assert tree.classes_[np.int64(answers)].tolist() == tree.predict(iris.X).tolist()
    with pytest.raises(java("weka.core.WekaException"), match="needs its teacher"):
        wrapped.buildClassifier(rows)
    with pytest.raises(WekaError, match="needs its teacher"):
        WekaClassifier(tree._fitted().command).fit(iris.X, iris.y)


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


def test_the_constraints_give_one_tree_in_python_from_the_shell_and_in_weka(lpdisc, tmp_path):
    X, y = loans(0)
    X.rename(columns={"ratio": "debt ratio"}).assign(y=y).to_csv(
        csv := tmp_path / "l.csv", index=False
    )
    lpdisc("convert", csv, "-o", arff := tmp_path / "l.arff")
    data = read_dataset(arff)
    tree = DistilledJ48(
        max_depth=4,
        min_leaf_size=0.03,
        trend={"debt ratio": "decreasing", "income": "decreasing"},
        first_splits={"region": ["a", "b"], "children": 1},
        pos_label="good",
    ).fit(data.X, data.y)
    flags = ["--max-depth", 4, "--min-leaf-size", 0.03, "--first-splits", "region=a|b,children=1"]
    flags += [
        "--trend",
        "debt ratio=decreasing",
        "--trend",
        "income=decreasing",
        "--pos-label",
        "good",
    ]
    assert (
        lpdisc("tree", arff, "--distill", *flags).out.strip() == tree.to_text().expandtabs().strip()
    )
    in_weka = [re.sub("^--", "-", str(flag)) for flag in flags]
    assert tree.to_text() in run_java(
        "weka.classifiers.trees.DistilledJ48", "-t", arff, "-no-cv", *in_weka
    )

    tree.save(tmp_path / "tree.model")
    assert DistilledJ48.load(tmp_path / "tree.model").get_params() == tree.get_params()
    wrapped = to_weka(tree).jobject
    wrapped.buildClassifier(weka_load(arff))
    assert tree.to_text() in str(wrapped)


@pytest.mark.parametrize("name", ["ordered", "a,b"])
def test_weka_refuses_to_train_what_it_cannot_be_told(name):
    X, y = loans(0)
    X[name] = pd.Categorical(X.pop("region"), ordered=name == "ordered")
    tree = DistilledJ48(first_splits=[name]).fit(X, y)
    with pytest.raises(WekaError, match="only DistilledJ48 in Python"):
        WekaClassifier(tree._fitted().command).fit(X, y)


def test_a_comparison_gives_its_distilled_tree_the_constraints(lpdisc):
    flags = ["--distill", "--max-depth", 1, "--folds", 2, "--format", "csv"]
    table = pd.read_csv(io.StringIO(lpdisc("compare", IRIS, *flags).out), index_col="method")
    assert table.loc["distilled", "tree_size"] == 3
    assert "only with --distill" in lpdisc("compare", IRIS, *flags[1:], status=1).err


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
