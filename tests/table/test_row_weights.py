"""Whether weights are counts of rows, when nobody says."""

import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier

from pyweka_lpdisc import (
    ClassicDiscretizer,
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    WekaClassifier,
    compare,
    csv_to_arff,
    optimal_partitions,
    plot_bins,
    plot_tree,
    read_dataset,
    study,
)
from tests.support import BAYES, J48, LP_FILTER, weka_filter, weka_load, weka_train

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
        (np.full(300, 2), False),
        (np.arange(300) % 4 + 1e-13, False),
        (np.where(Y, 1, 10), True),
        (np.where(Y, 1, 10) * (1 + 1e-14 * np.arange(300)), True),
        (1.5 + np.arange(300) % 3, True),
        (1e-15 * (1 + np.arange(300) % 3), True),
    ],
)
def test_every_route_judges_them_alike_and_shows_them_as_given(weights, is_relative, tmp_path):
    X.assign(w=weights, y=Y).to_csv(path := tmp_path / "in.csv", index=False)
    cuts, counted = tmp_path / "cuts.json", "weights" if is_relative else "rows"
    csv_to_arff(path, tmp_path / "out.arff", weights="w", chunk_rows=50, save_cuts=cuts)
    fit = weights * weights.sum() / (weights @ weights) if is_relative else weights.round()
    expected = LPDiscretizer(relative_weights=False).fit(X, Y, fit).cuts_
    for bins in (
        LPDiscretizer().fit(X, Y, weights),
        LPDiscretizer().fit(dd.from_pandas(X, 2), Y, weights),
        LPDiscretizer.load(cuts),
        ClassicDiscretizer("chimerge").fit(X, Y, weights),
    ):
        assert bins.cuts_ == expected or isinstance(bins, ClassicDiscretizer)
        by_bin = np.bincount(np.searchsorted(bins.cuts_["x"], X["x"]), weights)
        for table in (bins.table("x"), bins.table("x", X, Y, weights)):
            assert table["count"].tolist() == pytest.approx(by_bin, rel=1e-9, abs=0)
            assert table["1"].sum() == pytest.approx(weights @ Y, rel=1e-9, abs=0)
            assert table.attrs["counts"] == counted
    Scorecard().fit(X, Y, weights).save(tmp_path / "card.json")
    card = Scorecard.load(tmp_path / "card.json")
    J48Classifier().fit(X, Y, weights).save(tmp_path / "tree.model")
    rules = J48Classifier.load(tmp_path / "tree.model").rules()
    for table in (card.table()[:1], card.table(X, Y, weights)[:1], rules):
        assert table["count"].sum() == pytest.approx(weights.sum(), rel=1e-9, abs=0)
        assert table.attrs["counts"] == counted


IN_DOUBT = {
    "equal": np.full(300, 10),
    "all but one": np.r_[11, np.full(299, 10)],
    "survey": RNG.integers(200, 2000, 300),
}


@pytest.mark.parametrize("weights", IN_DOUBT.values(), ids=IN_DOUBT)
def test_large_whole_weights_are_asked_about(weights, lpdisc, tmp_path):
    for estimator in (LPDiscretizer(), J48Classifier("cami"), Scorecard(), DistilledJ48()):
        with pytest.raises(InputError, match="relative_weights=False for counts"):
            estimator.fit(X, Y, weights)
    with pytest.raises(InputError, match="relative_weights"):
        compare(X, Y, sample_weight=weights, folds=2)
    X.assign(w=weights, y=Y).to_csv(path := tmp_path / "in.csv", index=False)
    flags = [path, "--weights", "w"]
    for command in (["tree"], ["discretize", "-o", tmp_path / "o.arff", "--chunk-rows", 50]):
        assert "--no-relative-weights" in lpdisc(*command, *flags, status=1).err
        lpdisc(*command, *flags, "--no-relative-weights")
    as_shares = J48Classifier("cami").fit(X, Y, weights / 999).rules()["rule"]
    tree = J48Classifier("cami", relative_weights=True).fit(X, Y, weights)
    assert tree.rules()["rule"].equals(as_shares)
    # It is enough to tell the discretizer.
    tree = J48Classifier(discretizer=LPDiscretizer(relative_weights=True)).fit(X, Y, weights)
    assert tree.n_leaves_ < 5


def test_four_rows_that_each_count_50(write):
    rows, y = [[1], [2], [8], [9]], [*"aabb"]
    assert LPDiscretizer(relative_weights=False).fit(rows, y, [50] * 4).cuts_ == {"x0": (5,)}
    lines = "".join(f"{x},{label},{{50}}\n" for (x,), label in zip(rows, y, strict=True))
    path = write("@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n" + lines, "a.arff")
    data = read_dataset(path)
    assert LPDiscretizer().fit(data.X, data.y, data.weights).cuts_ == {"x": (5,)}


def test_later_weights_in_doubt_can_be_settled_after_the_fit(lpdisc, tmp_path):
    weights = IN_DOUBT["survey"]
    X.assign(w=weights, y=Y).to_csv(path := tmp_path / "later.csv", index=False)
    for model in (LPDiscretizer().fit(X, Y), Scorecard().fit(X, Y)):
        model.save(saved := tmp_path / "saved.json")
        with pytest.raises(InputError, match="relative_weights"):
            model.stability(X, weights)
        assert model.set_params(relative_weights=True).stability(X, weights)["psi"].max() < 0.1
        command = ["bins", saved, "--on", path, "--weights", "w"]
        assert "--relative-weights" in lpdisc(*command, status=1).err
        assert "as they were given" in lpdisc(*command, "--relative-weights").out


def test_counts_stay_counts_in_a_fold_where_they_average_more_than_4():
    weights = np.r_[np.full(299, 3), 290]
    assert weights.mean() < 4
    summaries = (
        compare(X, Y, sample_weight=weights, relative_weights=said).summary["accuracy"]
        for said in (None, False)
    )
    assert next(summaries).equals(next(summaries))


def test_a_study_can_be_told_and_keeps_the_two_readings_apart(lpdisc, tmp_path):
    X.assign(w=IN_DOUBT["survey"], y=Y).to_csv(path := tmp_path / "in.csv", index=False)
    data, folder = read_dataset(path, weights="w"), tmp_path / "study"
    sizes = [
        study(data, [J48], ["raw"], folds=2, folder=folder, relative_weights=said)
        .results["model_size"]
        .mean()
        for said in (True, False)
    ]
    assert sizes[0] < sizes[1]
    command = ["study", path, "--weights", "w", "--learner", J48, "--discretizer", "raw"]
    command += ["--folds", 2, "-o", folder, "--jobs", 1]
    assert "--no-relative-weights" in lpdisc(*command, status=1).err
    lpdisc(*command, "--relative-weights")


def test_bagging_needs_no_option():
    bagged = BaggingClassifier(J48Classifier(discretizer=LPDiscretizer()), 3, random_state=0)
    assert bagged.fit(X.to_numpy(), Y).score(X.to_numpy(), Y) > 0.7


@pytest.mark.parametrize("total", [450, 1])
@pytest.mark.parametrize("tree", [J48Classifier("cami"), DistilledJ48()], ids=str)
def test_a_printed_tree_counts_in_the_units_of_its_weights(tree, total):
    weights = np.where(Y, 1, 5) * total / np.where(Y, 1, 5).sum()
    rules = tree.fit(X, Y, weights).rules()
    in_leaves = pd.Series(weights).groupby(tree.explain(X)).sum()
    assert rules.set_index("rule")["count"].to_dict() == pytest.approx(in_leaves.to_dict())
    for text in (tree.to_text(), tree.to_dot()):
        printed = np.array(re.findall(r"\(([\d.]+)/([\d.]+)\)", text), dtype=float)
        assert printed == pytest.approx(rules[["count", "errors"]].to_numpy(), rel=0.01)
        assert "sums of the row weights, as they were given" in text
    drawn = [text.get_text() for text in plot_tree(tree).texts]
    assert f"x\n{total} in weight" in drawn


def test_the_other_places_that_show_counts(tmp_path):
    weights = np.where(Y, 1, 5)
    total = int(weights.sum())
    assert (
        optimal_partitions(X["x"], Y, sample_weight=weights)[2].class_counts().sum().sum() == total
    )
    ax = plot_bins(LPDiscretizer().fit(X, Y, weights), "x")
    assert (ax.get_ylabel(), sum(bar.get_height() for bar in ax.patches)) == ("Weight", total)
    Scorecard().fit(X, Y, weights).report(page := tmp_path / "card.html", X, Y, 2 * weights)
    for weight in (total, 2 * total):
        assert f"300, with a weight of {weight:,} " in page.read_text("utf-8")
    assert "divided by" in WekaClassifier(BAYES).fit(X, Y, weights).to_text()
    for said in (None, True):
        methods = {"stump": J48Classifier(min_num_obj=1000)}
        result = compare(X, Y, methods, sample_weight=weights, folds=2, relative_weights=said)
        assert f"({total}.0/" in result.tree_diff("stump")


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
