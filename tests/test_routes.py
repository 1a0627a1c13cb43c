"""Every route puts a row into the same bin."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    LPDiscretizer,
    Scorecard,
    ScorecardRegressor,
    WekaClassifier,
    apply_cuts,
    csv_to_arff,
    read_dataset,
    to_weka,
)
from tests.databases import plain_rows
from tests.support import BAYES, LP_FILTER, java, weka_filter, weka_load

LABELS = [
    "o'k",
    'say "x"',
    "a\\b",
    "a;b:c,d",
    "%+ é",
    "Missing",
    "a|b",
    "a",
    "b",
    "A",
    "--",
    "x\ny",
]
NUMBER, TEXT, PLAIN = 'a "b"; --', "select`", "t.left"
OPTIONS = {
    "missing_bin": True,
    "special_values": {NUMBER: [-9, 0]},
    "group_labels": [TEXT],
    "trend": "peak",
}
FLAGS = ["--missing-bin", "--special-values", f"{NUMBER}=-9,0", "--group", TEXT, "--trend", "peak"]


def random_table(seed, rows=150):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, rows)
    x = rng.normal(y).round(rng.choice([1, 17])) * 10.0 ** rng.choice([0, 0, -30, 12, 200])
    x[rng.permutation(rows)[:30]] = rng.choice([-9, 0, np.nan], 30)
    labels = np.array([*LABELS, None])[(rng.integers(0, 9, rows) + 4 * y)]
    return pd.DataFrame({NUMBER: x, TEXT: labels, PLAIN: rng.choice(["u", "v"], rows)}), pd.Series(
        y, name="y"
    )


def on_the_edges(X, cuts):
    """Rows with each cut, its two neighbours, and labels that training did not have."""
    edges = np.r_[cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), -0.0]
    return pd.concat([X, pd.DataFrame({NUMBER: edges, TEXT: "new", PLAIN: "w"})], ignore_index=True)


@pytest.mark.parametrize("encode", ["ordinal", "interval", "woe", "onehot"])
def test_files_chunks_and_dask(encode, lpdisc, tmp_path):
    X, y = random_table(1, rows=1500)
    source, cuts, out, again = (
        tmp_path / name for name in ("in.csv", "c.json", "o.arff", "a.arff")
    )
    X.assign(y=y).to_csv(source, index=False)
    expected = LPDiscretizer(encode=encode, **OPTIONS).fit_transform(X, y)
    with pytest.warns(UserWarning, match="kept as different labels"):
        csv_to_arff(source, out, encode=encode, save_cuts=cuts, **OPTIONS)
    assert plain_rows(read_dataset(out).X) == plain_rows(expected)
    assert weka_load(out).numAttributes() == expected.shape[1] + 1
    lpdisc("discretize", source, "-o", again, "--encode", encode, "--chunk-rows", 100, *FLAGS)
    assert again.read_text() == out.read_text()
    apply_cuts(cuts, source, again, chunk_rows=100)
    assert again.read_text() == out.read_text()
    assert plain_rows(LPDiscretizer.load(cuts).transform(X)) == plain_rows(expected)
    lazy = dd.from_pandas(X, 5)
    found = LPDiscretizer(encode=encode, **OPTIONS).fit(lazy, y).transform(lazy).compute()
    assert plain_rows(found) == plain_rows(expected)


@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_a_saved_model_and_the_filter_in_plain_weka(mode, lpdisc, tmp_path):
    X, y = random_table(2)
    X.assign(y=y).to_csv(tmp_path / "in.csv", index=False)
    lpdisc("convert", tmp_path / "in.csv", "-o", tmp_path / "in.arff")
    data, rows = read_dataset(tmp_path / "in.arff"), weka_load(tmp_path / "in.arff")
    model = WekaClassifier(
        BAYES, discretizer=LPDiscretizer(n_intervals="joint", **OPTIONS), mode=mode
    )
    model.fit(data.X, data.y).save(tmp_path / "model")
    inside = java("weka.core.SerializationHelper").read(str(tmp_path / "model")).getFilter()
    special = java("weka.core.Utils").joinOptions([f"{NUMBER}=-9,0"])
    line = f"{LP_FILTER} -R 1,2 -missing-bin -group-labels -trend peak -special-values {special}"
    for binned in (
        java("weka.filters.Filter").useFilter(rows, inside),
        weka_filter(line + " -ordinal" * (mode == "dynamic"), rows),
        java("weka.filters.Filter").useFilter(rows, to_weka(model.discretizer_, mode=mode).jobject),
    ):
        for at, name in enumerate([NUMBER, TEXT]):
            assert (
                list(binned.attributeToDoubleArray(at))
                == model.discretizer_.transform(data.X)[name].tolist()
            )
            if binned.attribute(at).isNominal():
                labels = java("lpdisc.Bulk").values(binned.attribute(at))
                assert list(labels) == model.discretizer_.table(name)["label"].tolist()


@pytest.mark.parametrize("kind", [Scorecard, ScorecardRegressor])
def test_a_card_scores_an_array_as_it_does_the_same_frame(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3)) * [1, 0, 1]  # The second column is dropped.
    amounts = X.sum(axis=1) + rng.normal(size=1500)
    y = amounts > 0 if kind is Scorecard else amounts
    X[::9, 0] = np.nan
    frame = pd.DataFrame(X).add_prefix("x")
    of_array, of_frame = kind().fit(X, y), kind().fit(frame, y)
    assert list(of_array.dropped_) == ["x1"]
    pd.testing.assert_frame_equal(of_array.contributions(X), of_frame.contributions(frame))
    pd.testing.assert_frame_equal(of_array.table(X, y), of_frame.table(frame, y))
