import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    WekaClassifier,
    WekaError,
)
from tests.support import (
    BAYES,
    BREAST_CANCER,
    FIXTURES,
    IRIS,
    java,
    run_java,
    weka_distributions,
    weka_load,
    weka_object,
)


@pytest.mark.parametrize("mode", ["static", "dynamic"])
@pytest.mark.parametrize("command", [BAYES, "weka.classifiers.lazy.IBk -K 5"])
def test_it_is_wekas_learner_on_the_discretized_file(
    command, mode, breast_cancer, lpdisc, tmp_path
):
    options = ["--intervals", "joint", "--mode", mode]
    path = tmp_path / "o.arff"
    model = tmp_path / "m"
    lpdisc("discretize", BREAST_CANCER, "-o", path, *options)
    (stock := weka_object(command)).buildClassifier(weka_load(path))
    expected = weka_distributions(stock, weka_load(path))
    printed = lpdisc("train", BREAST_CANCER, "--learner", command, "--save-model", model, *options)
    loaded = WekaClassifier.load(model)
    assert printed.out.strip() == loaded.to_text().strip() == str(stock).strip()
    assert (loaded.command, loaded.mode, loaded.discretizer.n_intervals) == (command, mode, "joint")
    assert np.array_equal(loaded.predict_proba(breast_cancer.X), expected)
    in_plain_weka = java("weka.core.SerializationHelper").read(str(model))
    assert np.array_equal(weka_distributions(in_plain_weka, weka_load(BREAST_CANCER)), expected)


def test_a_model_that_weka_saved_is_matched_by_name(iris, lpdisc, tmp_path):
    model, new, out = tmp_path / "weka.model.gz", tmp_path / "new.csv", tmp_path / "out.csv"
    run_java(BAYES, "-t", IRIS, "-no-cv", "-d", model, "-K")
    expected = WekaClassifier(f"{BAYES} -K").fit(iris.X, iris.y).predict_proba(iris.X)
    loaded = WekaClassifier.load(model)
    assert loaded.command == f"{BAYES} -K"
    assert np.array_equal(loaded.predict_proba(iris.X.iloc[:, ::-1]), expected)
    iris.frame.iloc[::-1, ::-1].to_csv(new, index=False)
    lpdisc("predict", model, new, "-o", out)
    assert pd.read_csv(out).iloc[::-1, 1:].to_numpy() == pytest.approx(expected)
    with pytest.raises(InputError, match=r"use WekaClassifier\.load"):
        J48Classifier.load(model)


def test_it_opens_a_released_tree(iris):
    loaded = WekaClassifier.load(FIXTURES / "iris-version-1.model")
    assert (
        loaded.fit(iris.X, iris.y).to_text()
        == J48Classifier.load(FIXTURES / "iris-version-1.model").to_text()
    )


def test_weights_are_never_ignored(iris):
    with pytest.raises(WekaError, match="OneR: Some instance weights"):
        WekaClassifier("weka.classifiers.rules.OneR").fit(iris.X, iris.y, np.arange(150) % 3)


def test_the_discretizer_must_be_ours(iris):
    with pytest.raises(InputError, match="must be an LPDiscretizer"):
        WekaClassifier(BAYES, discretizer=LPDiscretizer).fit(iris.X, iris.y)
