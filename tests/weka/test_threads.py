"""Java threads that score with one model get what a single thread gets."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pyweka_lpdisc import DistilledJ48, J48Classifier, LPDiscretizer, WekaClassifier, to_weka
from tests.support import (
    BAYES,
    FILTERED,
    FIXTURES,
    IRIS,
    LP_FILTER,
    java,
    weka_distributions,
    weka_load,
    weka_train,
)


def assert_safe(classifier):
    """JPype lets go of Python's lock in Java, so these threads really run there at once."""
    rows = weka_load(IRIS)
    for _ in range(5):
        rows.addAll(java("weka.core.Instances")(rows))
    expected = weka_distributions(classifier, rows)

    def score(number):
        if number % 2:
            return weka_distributions(classifier, rows)
        return np.array(classifier.distributionsForInstances(rows))

    with ThreadPoolExecutor(8) as threads:
        for result in threads.map(score, range(24)):
            assert np.array_equal(result, expected)


def read_by_weka(path):
    return java("weka.core.SerializationHelper").read(str(path))


@pytest.mark.parametrize(
    "model",
    [
        J48Classifier("cami", discretizer=LPDiscretizer()),
        J48Classifier(discretizer=LPDiscretizer(), mode="static"),
        DistilledJ48(),
        WekaClassifier(BAYES, discretizer=LPDiscretizer()),
    ],
)
def test_a_model_from_to_weka_or_save(model, iris, tmp_path):
    model.fit(iris.X, iris.y).save(tmp_path / "saved.model")
    assert_safe(to_weka(model).jobject)
    assert_safe(read_by_weka(tmp_path / "saved.model"))


@pytest.mark.parametrize("name", ["iris-version-1.model", "iris-filter-version-2.model"])
def test_a_model_of_an_earlier_release(name):
    assert_safe(read_by_weka(FIXTURES / name))


def test_a_model_that_weka_trained_behind_our_filter():
    assert_safe(weka_train(FILTERED, f"-F {LP_FILTER}", weka_load(IRIS)))
