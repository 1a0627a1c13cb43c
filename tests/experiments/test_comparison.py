import numpy as np
import pytest

from pyweka_lpdisc import J48Classifier, LPDiscretizer, compare, read_dataset
from pyweka_lpdisc.bundled import BREAST_CANCER, IRIS
from tests.support import J48, java, weka_cross_validation, weka_load


@pytest.mark.parametrize(
    ("path", "accuracy", "nodes"), [(IRIS, 0.96, 9), (BREAST_CANCER, 0.945637, 27)]
)
def test_the_stock_row_is_what_wekas_command_line_prints(path, accuracy, nodes):
    data = read_dataset(path)
    summary = compare(data.X, data.y, {"ours": J48Classifier()}).summary
    assert summary["accuracy"].tolist() == pytest.approx([accuracy] * 2, abs=5e-7)
    assert summary["tree_size"].tolist() == [nodes] * 2


def test_the_stock_row_equals_wekas_evaluation(corpus_file):
    rows = weka_load(corpus_file)
    if not java(J48)().getCapabilities().test(rows):
        pytest.skip("J48 does not accept this file")
    expected = weka_cross_validation(java(J48)(), rows, folds=3, seed=5)
    data = read_dataset(corpus_file)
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
    assert compare(seen_first, y, {}).summary.loc["stock", "accuracy"] > 0.62
