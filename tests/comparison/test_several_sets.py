"""Discretizers under one learner, over several data sets."""

import json
import shutil
from itertools import permutations, product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.metrics import log_loss

from pyweka_lpdisc import InputError, LPDiscretizer, compare, format_table, plot_ranks, read_dataset
from pyweka_lpdisc.comparison.ranks import critical_difference
from tests.support import (
    BAYES,
    BREAST_CANCER,
    FILTERED,
    IRIS,
    J48,
    MDL,
    run,
    weka_cross_validation,
    weka_load,
    weka_object,
)

ROWS = ["stock", "raw", "weka_mdl", "equal_frequency", "pkid", "auto", "joint"]
ODD_NAME = "wine_1 & 5% [#]"


@pytest.fixture(scope="module")
def study(iris, breast_cancer):
    sets = {"iris": iris, "cancer": breast_cancer, ODD_NAME: load_wine(return_X_y=True)}
    methods = {"zero": "weka.classifiers.rules.ZeroR"}
    return compare(
        sets, methods=methods, learner=BAYES, baseline="raw", metric="log_loss", folds=4, repeats=2
    )


@pytest.mark.parametrize("command", [BAYES, J48, "weka.classifiers.rules.ZeroR"])
@pytest.mark.parametrize("path", [IRIS, BREAST_CANCER])
def test_auc_and_f_measure_are_wekas(path, command, write):
    head, rows = path.read_text().split("@data\n")
    weighted = (f"{row},{{{1 + at % 3 / 2}}}\n" for at, row in enumerate(rows.splitlines()))
    path = write(f"{head}@data\n{''.join(weighted)}", "weighted.arff")
    expected = weka_cross_validation(weka_object(command), weka_load(path), folds=3)
    row = compare(read_dataset(path), methods={"it": command}, folds=3).summary.loc["it"]
    assert [row["auc"], row["f_measure"]] == pytest.approx(
        [expected.weightedAreaUnderROC(), expected.weightedFMeasure()], nan_ok=True, abs=1e-12
    )


@pytest.mark.long
def test_the_learner_runs_behind_each_discretizer(study):
    rows = study.summary.loc["iris"]
    assert list(rows.index) == [*ROWS, "zero"]
    assert list(rows.columns[7:]) == [
        *(
            "p_value",
            "versus_stock",
            "error",
            "auc",
            "f_measure",
            "log_loss",
            "intervals",
            "versus_raw",
        )
    ]
    line = f"{FILTERED} -F {MDL} -W {BAYES}"
    runs = [weka_cross_validation(weka_object(line), weka_load(IRIS), 4, seed) for seed in (1, 2)]
    assert 100 * rows.loc["weka_mdl", "accuracy"] == pytest.approx(
        np.mean([run.pctCorrect() for run in runs])
    )
    assert rows.loc["equal_frequency", "intervals"] == 10
    assert rows["intervals"].isna().tolist() == [True, True, *[False] * 5, True]
    assert rows.loc["zero", "versus_raw"] == "loss"  # its log loss is higher


def test_out_of_fold_predictions(study, iris):
    table = study.predictions("joint", "iris")
    assert table["row"].tolist() == [*range(150)] * 2
    assert table["actual"].tolist() == iris.y.tolist() * 2
    row = study.summary.loc["iris", "joint"]
    assert (table["actual"] == table["predicted"]).mean() == pytest.approx(row["accuracy"])
    assert log_loss(table["actual"], table.iloc[:, -3:]) == pytest.approx(row["log_loss"])
    sizes = []
    for _, held_out in table.groupby(["repeat", "fold"]):
        X, y = (part.drop(held_out["row"]) for part in (iris.X, iris.y))
        sizes += [
            len(cuts) + 1 for cuts in LPDiscretizer(n_intervals="joint").fit(X, y).cuts_.values()
        ]
    assert row["intervals"] == pytest.approx(np.mean(sizes))


def test_ranks_and_their_tests(study):
    losses = study.summary["log_loss"].to_numpy().reshape(3, 8)
    mean = stats.rankdata(losses, axis=1).mean(axis=0)
    assert study.ranks["mean_rank"].tolist() == pytest.approx(mean)
    assert study.friedman_p_value == pytest.approx(stats.friedmanchisquare(*losses.T).pvalue)
    plain = np.delete(2 * stats.norm.sf(abs(mean - mean[1]) / np.sqrt(8 * 9 / 18)), 1)
    # With so few sets, it is never below the chance that random pairs of ranks give.
    ranks = stats.rankdata(losses, axis=1)
    gaps = np.abs(
        np.sum(list(product(*([a - b for a, b in permutations(r, 2)] for r in ranks))), 1)
    )
    exact = [np.mean(gaps >= 3 * abs(each - mean[1]) - 1e-9) for each in np.delete(mean, 1)]
    plain = np.maximum(plain, exact)
    assert study.ranks["p_value"].drop("raw").tolist() == pytest.approx(plain)
    holm = [min(1, max(q * (plain >= q).sum() for q in plain if q <= p)) for p in plain]
    assert study.ranks["holm_p_value"].drop("raw").tolist() == pytest.approx(holm)
    assert critical_difference(14, 4) == pytest.approx(1.25, abs=0.005)  # Demšar's own example
    texts = [text.get_text() for text in plot_ranks(study, ax=Figure().subplots()).texts]
    assert len(texts) == 8
    assert f"({mean.min():.2f})" in texts[0]


def test_the_table_for_a_paper(study):
    table = study.table("accuracy")
    assert list(table.index) == ["iris", "cancer", ODD_NAME, "mean"]
    zero = (
        100 * study.folds["accuracy"].xs("zero", level="method").groupby(level=0, sort=False).mean()
    )
    assert table["zero"].tolist() == [*(f"{each:.2f} -" for each in zero), f"{zero.mean():.2f}"]
    assert r"| wine_1 \& 5% \[#\] |" in format_table(table, "markdown")
    assert "wine_1 &amp; 5%" in study._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(study, write, tmp_path):
    tables = "\n\n".join(format_table(each, "latex") for each in (study.table(), study.ranks))
    write(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}", "paper.tex")
    run("pdflatex", "-halt-on-error", "paper.tex", cwd=tmp_path, input="")
    assert (tmp_path / "paper.pdf").exists()


def test_the_command(iris, lpdisc, tmp_path):
    flowers, picture = tmp_path / "flowers.csv", tmp_path / "ranks.png"
    iris.frame.iloc[:, ::-1].to_csv(flowers, index=False)
    command = ["compare", flowers, IRIS, "--class", "flowers=1", "--learner", BAYES, "--folds", 2]
    rows = json.loads(lpdisc(*command, "--weka", f"tree={J48} -U", "--format", "json").out)
    assert [row["method"] for row in rows] == [*ROWS, "tree"] * 2
    assert rows[1]["accuracy"] == rows[9]["accuracy"]
    printed = lpdisc(*command, "--metric", "auc", "--baseline", "pkid", "--plot-ranks", picture).out
    assert all(text in printed for text in ("versus_pkid", "auc: + and -", "holm", "Friedman"))
    assert picture.exists()
    assert "tree option" in lpdisc(*command, "-U", status=1).err


@pytest.mark.parametrize("option", ["baseline", "metric"])
def test_a_wrong_name_fails_before_the_work(option, iris):
    with pytest.raises(InputError, match=f"{option} must be one of"):
        compare(iris, **{option: "other"})


def test_a_pattern_that_no_shell_expanded_names_its_files(lpdisc, tmp_path):
    for name in ("a.arff", "b.arff", "[ab].arff"):
        shutil.copy(IRIS, tmp_path / name)

    def sets_in(*patterns):
        paths = [tmp_path / pattern for pattern in patterns]
        printed = lpdisc("compare", *paths, "--folds", 2, "--format", "json").out
        return {row["dataset"] for row in json.loads(printed)}

    assert sets_in("?.arff") == {"a", "b"}
    assert sets_in("[ab].arff", "a.*") == {"[ab]", "a"}
    assert "*.csv" in lpdisc("compare", tmp_path / "*.csv", status=1).err
