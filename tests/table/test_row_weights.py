"""Whether weights are counts of rows, when nobody says."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier

from pyweka_lpdisc import (
    ClassicDiscretizer,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    compare,
    csv_to_arff,
    read_dataset,
)
from tests.support import J48, LP_FILTER, weka_filter, weka_load, weka_train

RNG = np.random.default_rng(0)
X = pd.DataFrame({"x": RNG.normal(size=300).round(2)})
Y = (RNG.logistic(2 * X["x"]) > 0) * 1


def test_boosting_is_no_worse_than_one_tree(breast_cancer):
    X, y = breast_cancer.X.fillna(1).to_numpy(), breast_cancer.y.to_numpy()
    boosted = AdaBoostClassifier(J48Classifier("cami"), n_estimators=5, random_state=0)
    alone = J48Classifier("cami").fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert boosted.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > alone - 0.01 > 0.9


def test_weights_that_undo_a_sampling_let_no_noise_in_and_set_the_base():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(10_000, 10))).add_prefix("noise")
    y = (rng.random(10_000) < 0.3) * 1
    kept = (y == 1) | (rng.random(10_000) < 0.1)
    rows, weights = (table[kept], y[kept]), np.where(y[kept], 1, 10)
    card = Scorecard().fit(*rows, weights)
    assert card.bins_ == {}
    assert card.predict_proba(table)[:, 1].mean() == pytest.approx(0.3, abs=0.02)
    assert len(Scorecard(relative_weights=False).fit(*rows, weights).bins_) > 4


@pytest.mark.parametrize(
    ("weights", "is_relative"),
    [
        (1 + np.arange(300) % 3, False),
        (np.where(Y, 1, 1 + np.arange(300) % 2), False),
        (np.where(np.arange(300) < 150, 2, 5), False),
        (np.where(Y, 1, 10), True),
        (np.full(300, 1000), True),
        (1.5 + np.arange(300) % 3, True),
    ],
)
def test_every_route_judges_them_alike(weights, is_relative, tmp_path):
    total = weights.sum() ** 2 / (weights @ weights) if is_relative else weights.sum()
    X.assign(w=weights, y=Y).to_csv(path := tmp_path / "in.csv", index=False)
    cuts = tmp_path / "cuts.json"
    csv_to_arff(path, tmp_path / "out.arff", weights="w", chunk_rows=50, save_cuts=cuts)
    for bins in (
        LPDiscretizer().fit(X, Y, weights),
        LPDiscretizer().fit(dd.from_pandas(X, 2), Y, weights),
        ClassicDiscretizer("chimerge").fit(X, Y, weights),
        LPDiscretizer.load(cuts),
    ):
        assert bins.table("x")["count"].sum() == pytest.approx(total)
        assert bins.table("x", X, Y, weights)["count"].sum() == pytest.approx(total)
    assert Scorecard().fit(X, Y, weights).table()["count"][0] == pytest.approx(total)
    overruled = LPDiscretizer(relative_weights=not is_relative).fit(X, Y, weights)
    assert overruled.table("x")["count"].sum() != pytest.approx(total)


def test_exposure_stays_exposure():
    exposure = np.linspace(0.1, 1, 300)
    table = LPDiscretizer("poisson").fit(X, Y / exposure, exposure).table("x")
    assert table["exposure"].sum() == pytest.approx(exposure.sum())


def test_the_weights_of_an_arff_file_reach_weka_as_they_are(lpdisc, tmp_path):
    X.assign(w=np.linspace(0.01, 0.3, 300), y=Y).to_csv(tmp_path / "in.csv", index=False)
    lpdisc("convert", tmp_path / "in.csv", "--weights", "w", "-o", path := tmp_path / "in.arff")
    data, stock = read_dataset(path), str(weka_train(J48, "", weka_load(path)))
    assert J48Classifier().fit(data.X, data.y, data.weights).to_text() == stock
    assert lpdisc("tree", path, "--raw").out.strip() == stock.expandtabs().strip()
    assert compare(data, methods={}, folds=2).summary["tree_size"].item() == int(stock.split()[-1])
    shares = data.weights / data.weights.sum()
    assert J48Classifier().fit(data.X, data.y, shares).n_leaves_ > 1


def test_the_commands_and_the_filter_can_overrule(lpdisc, tmp_path):
    X.assign(w=1 / 300, y=Y).to_csv(tmp_path / "in.csv", index=False)
    lpdisc("convert", tmp_path / "in.csv", "--weights", "w", "-o", path := tmp_path / "in.arff")
    assert "All" not in lpdisc("bins", path).out
    assert "All" not in lpdisc("bins", "--relative-weights", path).out
    assert "All" in lpdisc("bins", path, "--relative-weights", "false").out
    assert "All" in lpdisc("bins", path, "--no-relative-weights").out
    line, rows = f"{LP_FILTER} -intervals auto", weka_load(path)
    assert weka_filter(line, rows).attribute(0).numValues() > 1
    assert weka_filter(f"{line} -relative-weights false", rows).attribute(0).numValues() == 1
