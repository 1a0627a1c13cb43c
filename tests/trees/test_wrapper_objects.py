"""from_weka and to_weka, with python-weka-wrapper3's own classes."""

import numpy as np
import pytest

from pyweka_lpdisc import (
    InputError,
    LPDiscretizer,
    WekaClassifier,
    from_weka,
    read_dataset,
    to_weka,
)
from tests.support import BAYES, BREAST_CANCER, IRIS, weka_load

TEXT = """@relation 'all kinds'
@attribute x numeric
@attribute c {z,'a a',unused}
@attribute note string
@attribute day date 'dd/MM/yyyy HH:mm:ss.SSS Z'
@data
1e-9,z,'it\\'s','01/02/2024 10:30:00.123 +0100',{2.5}
?,?,?,?
{1 'a a',2 plain}
"""


def wrapped(path, class_index=None):
    rows = weka_load(path)
    from weka.core.dataset import Instances

    rows.setClassIndex(rows.classIndex() if class_index is None else class_index)
    return Instances(rows)


def test_rows_go_there_and_back_unchanged(write):
    original = wrapped(path := write(TEXT, "data.arff"), class_index=1)
    data, expected = from_weka(original), read_dataset(path, class_column="c")
    assert data.header == expected.header
    assert data.X.astype({"day": expected.X["day"].dtype}).equals(expected.X)
    assert (data.y.equals(expected.y), data.weights.tolist()) == (True, [2.5, 1, 1])
    for again in (to_weka(data), to_weka(expected)):
        assert again.equal_headers(original) is None
        for old, new in zip(original.jobject, again.jobject, strict=True):
            assert [new.weight(), *(new.toString(at, 12) for at in range(4))] == [
                old.weight(),
                *(old.toString(at, 12) for at in range(4)),
            ]


@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_a_discretizer_becomes_a_filter(mode):
    data = from_weka(rows := wrapped(BREAST_CANCER))
    cutter = LPDiscretizer().fit(data.X, data.y)
    filtered = to_weka(cutter, mode=mode).filter(rows)
    assert filtered.attribute(0).is_nominal == (mode == "static")
    values = np.array([filtered.values(at) for at in range(9)]).T
    assert np.array_equal(values, cutter.transform(data.X), equal_nan=True)


def test_a_classifier_works_with_the_wrappers_evaluation(tmp_path):
    data = from_weka(rows := wrapped(BREAST_CANCER))
    from weka.classifiers import Evaluation

    bayes = WekaClassifier(BAYES, discretizer=LPDiscretizer()).fit(data.X, data.y)
    evaluation, classifier = Evaluation(rows), to_weka(bayes)
    evaluation.test_model(classifier, rows)
    assert evaluation.percent_correct == pytest.approx(100 * bayes.score(data.X, data.y))
    classifier.serialize(str(tmp_path / "model"), rows)
    assert WekaClassifier.load(tmp_path / "model").score(data.X, data.y) == bayes.score(
        data.X, data.y
    )


@pytest.mark.parametrize("carry", [from_weka, to_weka])
def test_anything_else_is_refused(carry):
    with pytest.raises(InputError, match="not list"):
        carry([])


def test_a_change_to_the_frame_of_a_dataset_goes_across():
    data = read_dataset(IRIS)
    data.X["sepallength"] *= 2
    del data.X["sepalwidth"]
    assert str(to_weka(data).get_instance(0)) == "10.2,1.4,0.2,Iris-setosa"
