import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    compare,
    read_dataset,
)
from pyweka_lpdisc.bins import table_optima
from pyweka_lpdisc.solver.optima import find_optima
from tests.support import (
    BREAST_CANCER,
    IRIS,
    J48,
    java,
    weka_cross_validation,
    weka_load,
    with_every_column,
)


@pytest.mark.parametrize(
    ("path", "accuracy", "nodes"), [(IRIS, 0.96, 9), (BREAST_CANCER, 0.945637, 27)]
)
def test_the_stock_row_is_what_wekas_command_line_prints(path, accuracy, nodes):
    data = read_dataset(path)
    summary = compare(data.X, data.y, {"ours": J48Classifier()}).summary
    assert summary["accuracy"].tolist() == pytest.approx([accuracy] * 2, abs=5e-7)
    assert summary["tree_size"].tolist() == [nodes] * 2


@pytest.mark.long
def test_the_stock_row_equals_wekas_evaluation(corpus_file):
    rows = weka_load(corpus_file)
    if not java(J48)().getCapabilities().test(rows):
        pytest.skip("J48 does not accept this file")
    expected = weka_cross_validation(java(J48)(), rows, folds=3, seed=5)
    data = read_dataset(corpus_file, **with_every_column(corpus_file))
    stock = compare(data.X, data.y, {}, folds=3, seed=5).summary.loc["stock"]
    assert stock["accuracy"] == pytest.approx(expected.pctCorrect() / 100, abs=1e-12)
    assert stock["kappa"] == pytest.approx(expected.kappa(), abs=1e-12)


def test_random_labels_give_chance_because_cuts_are_fitted_inside_each_fold():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 3)), rng.permutation(400) % 2
    discretizer = LPDiscretizer(n_intervals=40)
    honest = compare(X, y, {"tree": J48Classifier(discretizer=discretizer, mode="static")})
    assert honest.summary.loc["tree", "accuracy"] == pytest.approx(0.5, abs=0.06)

    seen_first = discretizer.set_params(encode="interval").fit_transform(X, y)
    with pytest.raises(InputError, match="cuts that have seen their classes"):
        compare(seen_first, y, {})
    assert compare(seen_first.copy(), y, {}).summary.loc["stock", "accuracy"] > 0.62


@pytest.fixture(scope="module")
def repeated(breast_cancer):
    methods = {
        "effcami": J48Classifier("effcami", discretizer=LPDiscretizer()),
        "same": J48Classifier(),
        "zero": "weka.classifiers.rules.ZeroR",
        "bayes": "weka.classifiers.bayes.NaiveBayes -K",
    }
    return compare(breast_cancer, methods=methods, folds=5, repeats=3)


def test_the_t_test_is_wekas(repeated):
    stock = repeated.folds.loc["stock"]
    ratio = stock["test_rows"].sum() / stock["train_rows"].sum()
    for method, row in repeated.summary.drop("stock").iterrows():
        paired = java("weka.experiment.PairedStatsCorrected")(0.05, ratio)
        for pair in zip(repeated.folds.loc[method, "accuracy"], stock["accuracy"], strict=True):
            paired.add(*pair)
        paired.calculateDerived()
        assert row["p_value"] == pytest.approx(paired.differencesProbability, abs=1e-9)
        assert row["accuracy_std"] == pytest.approx(paired.xStats.stdDev)
        assert row["versus_stock"] == ["tie", "win", "loss"][paired.differencesSignificance]
    assert set(repeated.summary["versus_stock"].dropna()) == {"win", "tie", "loss"}


def test_each_repeat_is_wekas_cross_validation_with_the_next_seed(repeated):
    runs = [weka_cross_validation(java(J48)(), weka_load(BREAST_CANCER), 5, n) for n in (1, 2, 3)]
    expected = sum(np.array(run.confusionMatrix()) for run in runs)
    assert repeated.confusion_matrix("stock").to_numpy().tolist() == expected.tolist()
    assert repeated.folds.loc["stock", "repeat"].tolist() == [1] * 5 + [2] * 5 + [3] * 5


def test_the_tree_diff(repeated):
    assert repeated.tree_diff("same") == ""
    assert repeated.tree_diff("effcami").startswith("--- stock\n+++ effcami")
    with pytest.raises(InputError, match="builds no J48 tree"):
        repeated.tree_diff("bayes")


def test_the_evaluation_text_is_wekas(breast_cancer):
    expected = weka_cross_validation(java(J48)(), weka_load(BREAST_CANCER))
    text = compare(breast_cancer, methods={}).evaluation_text("stock")
    assert expected.toSummaryString("", False) in text
    assert expected.toClassDetailsString() in text
    assert expected.toMatrixString() in text


def test_a_filter_runs_inside_filtered_classifier_and_weights_count(write):
    head, rows = BREAST_CANCER.read_text().split("@data\n")
    weighted = (f"{row},{{{1 + at % 3 / 2}}}\n" for at, row in enumerate(rows.splitlines()))
    path = write(f"{head}@data\n{''.join(weighted)}", "weighted.arff")
    line = "weka.filters.unsupervised.attribute.Discretize -B 3 -F"
    filtered = java("weka.classifiers.meta.FilteredClassifier")()
    filtered.setOptions(["-F", line, "-W", J48])
    expected = weka_cross_validation(filtered, weka_load(path))
    row = compare(read_dataset(path), methods={"bins": line}).summary.loc["bins"]
    assert (row["accuracy"], row["kappa"]) == pytest.approx(
        (expected.pctCorrect() / 100, expected.kappa())
    )


def test_a_test_file_is_matched_by_name_and_label(iris, lpdisc, tmp_path):
    iris.frame[::2].to_csv(tmp_path / "train.csv", index=False)
    iris.frame.iloc[::-2, ::-1].to_csv(tmp_path / "test.csv", index=False)
    tree = J48Classifier().fit(iris.X[::2], iris.y[::2])
    expected = tree.score(iris.X[1::2], iris.y[1::2])
    printed = lpdisc(
        "compare", tmp_path / "train.csv", "--test", tmp_path / "test.csv", "--format", "json"
    )
    stock = json.loads(printed.out)[0]
    assert (stock["accuracy"], stock["p_value"]) == (expected, None)
    test = (iris.X.iloc[::-2, ::-1], iris.y[::-2].astype(str))
    assert compare(iris.X[::2], iris.y[::2], {}, test=test).summary["accuracy"].item() == expected


def test_several_data_sets_give_the_same_on_any_number_of_threads(iris, breast_cancer):
    sets = {"iris": iris, "cancer": (breast_cancer.X, breast_cancer.y)}
    methods = {
        "zero": "weka.classifiers.rules.ZeroR",
        "cair": J48Classifier("cair", discretizer=LPDiscretizer()),
        "sklearn": DecisionTreeClassifier(random_state=0),
    }
    serial, parallel = (compare(sets, methods=methods, n_jobs=n) for n in (1, 3))
    assert serial.folds.drop(columns="seconds").equals(parallel.folds.drop(columns="seconds"))
    assert serial.wins_ties_losses.loc["zero"].to_dict() == {"wins": 0, "ties": 0, "losses": 2}
    assert serial.summary.loc[("iris", "stock"), "accuracy"] == 0.96
    assert serial.confusion_matrix("sklearn", "cancer").to_numpy().sum() == 699


def test_a_method_that_fails_is_reported_and_the_others_are_kept(iris, lpdisc):
    methods = {"regression": "weka.classifiers.functions.LinearRegression", "ours": J48Classifier()}
    with pytest.warns(DataWarning, match="'regression' failed: .*nominal class"):
        summary = compare(iris, methods=methods).summary
    assert summary["error"].notna().tolist() == [False, True, False]
    assert summary["accuracy"].dropna().tolist() == [0.96, 0.96]
    printed = lpdisc("compare", IRIS, "--folds", 2, "--weka", "weka.Absent", status=1)
    assert "weka_mdl" in printed.out
    assert "no class 'weka.Absent'" in printed.err


def test_the_command_shows_folds_evaluations_and_diffs(lpdisc):
    printed = lpdisc("compare", IRIS, "--raw", "--folds", 2, "--show-diff", "--show-evaluation").out
    assert "##### gain_ratio\n\nThe same tree as stock." in printed
    assert "+++ effcami" in printed
    assert printed.count("=== Confusion Matrix ===") == 7
    per_fold = lpdisc("compare", IRIS, "--folds", 2, "--per-fold", "--format", "csv").out
    assert len(per_fold.splitlines()) == 1 + 7 * 2


def test_the_criteria_share_the_cuts_of_a_fold(iris, monkeypatch):
    solves, solve = [], find_optima
    monkeypatch.setattr(
        table_optima, "find_optima", lambda *given: solves.append(1) or solve(*given)
    )
    compare(iris)
    assert len(solves) == 11


def test_settings_that_only_print_alike_get_their_own_cuts():
    rng, sizes = np.random.default_rng(0), pd.Series(np.ones(99, int))
    methods = {
        str(size): J48Classifier(
            discretizer=LPDiscretizer(n_intervals=sizes.mask(sizes.index == 50, size))
        )
        for size in (1, 2)
    }
    summary = compare(rng.normal(size=(40, 99)), np.arange(40) % 2, methods, folds=2).summary
    assert summary["intervals"].dropna().tolist() == pytest.approx([1, 100 / 99])
