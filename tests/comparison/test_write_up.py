"""The LaTeX has the right figures and words, and real LaTeX fits it on the page."""

import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from pyweka_lpdisc import DistilledJ48, InputError, J48Classifier, LPDiscretizer, compare, study
from pyweka_lpdisc.comparison.write_up.references import Bibliography, from_wekas_fields
from pyweka_lpdisc.comparison.write_up.result_tables import MARKS
from pyweka_lpdisc.display.latex import Number, PaperTable, latex_table
from pyweka_lpdisc.options import DISCRETIZERS
from pyweka_lpdisc.weka.citations import sources_of
from pyweka_lpdisc.weka.jars import weka_jars
from tests.latex import compiled, compiled_body, faults_of, read, rows_of, scales_of
from tests.support import BAYES, BREAST_CANCER, IRIS, J48, java

ZERO_R = "weka.classifiers.rules.ZeroR"


def made_up(seed):
    """The class is a band of one attribute, which a normal curve fits badly."""
    random = np.random.default_rng(seed)
    X = random.uniform(size=(90, 2))
    return X, (np.sin(14 * X[:, 0]) + random.normal(0, 0.3, 90) > 0).astype(int)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    sets = {f"heart.statlog{seed}": made_up(seed) for seed in range(22)}
    result = study(sets, {"bayes": BAYES}, folds=3, repeats=2, seed=4, n_jobs=-1)
    result.report(folder := tmp_path_factory.mktemp("large"))
    return result, folder


@pytest.mark.long
def test_22_sets_and_11_methods_fit_one_page(large, tmp_path):
    table = read(large[1] / "accuracy-bayes.tex")
    assert table.count(r"\caption") == 1
    assert len(rows_of(table)) == 22 + 3 and len(rows_of(table)["heart.statlog0"]) == 11
    for options in ("", "a4paper,twocolumn", "12pt"):
        log = compiled_body(table, tmp_path, options)
        assert faults_of(log) == [] and "(1 page" in log
    # Its type of 8 points is shrunk to no less than 6.
    assert min(scales_of(compiled_body(table, tmp_path))) > 0.75
    assert faults_of(compiled(large[1] / "study.tex")) == []


@pytest.mark.long
def test_each_cell_has_the_mean_the_deviation_and_the_verdict_of_the_folds(large):
    result, folder = large
    rows = rows_of(read(folder / "accuracy-bayes.tex"))
    folds = 100 * result.results.set_index(["dataset", "discretizer"])["accuracy"]
    by_cell = folds.groupby(level=[0, 1], sort=False)
    means = by_cell.mean().unstack()[list(DISCRETIZERS)]
    verdicts = result["bayes"].summary["versus_raw"]
    assert {"win", "tie"} <= set(verdicts)
    for (name, method), deviation in by_cell.std().items():
        mean = f"{means.loc[name, method]:.2f}"
        if mean == f"{means.loc[name].max():.2f}":
            mean = rf"\textbf{{{mean}}}"
        mark = MARKS.get(verdicts[name, method], "")
        assert rows[name][DISCRETIZERS.index(method)] == f"{mean}±{deviation:.2f}{mark}"
    ranks = means.round(9).rank(axis="columns", ascending=False).mean()
    for title, expected in (("Mean", means.mean()), ("Mean rank", ranks)):
        printed = [float(re.search(r"[\d.]+", cell)[0]) for cell in rows[title][::2]]
        assert printed == pytest.approx(expected.tolist(), abs=0.0051)


@pytest.mark.long
def test_headings_are_in_words_and_the_csv_keeps_its_names(large):
    folder = large[1]
    ranks = read(folder / "ranks-bayes.tex")
    assert r"\_" not in ranks and "$<$ 0.001" in ranks and "$p < 0.001$" in ranks
    assert "wilcoxon_holm_p_value" in pd.read_csv(folder / "ranks-bayes.csv")
    assert list(pd.read_csv(folder / "accuracy-bayes.csv")) == ["dataset", *DISCRETIZERS]
    table = read(folder / "accuracy-bayes.tex")
    assert "2 repeats of stratified 3-fold cross-validation" in table
    assert "against Raw, by the corrected resampled $t$-test" in table
    assert r"\label{tab:accuracy-bayes:2x3-fold:corrected-t}" in table
    assert "seeds 4 to 5" in read(folder / "study-methods.tex")


def test_the_marks_are_those_of_wekas_experimenter():
    theirs = java("weka.experiment.ResultMatrixLatex")()
    assert {"win": theirs.WIN_STRING, "loss": theirs.LOSS_STRING} == MARKS


def cited(folder):
    keys = set(re.findall(r"@\w+\{(\w+),", read(folder / "study.bib")))
    citations = re.findall(r"\\cite\{(.*?)\}", read(folder / "study-methods.tex"))
    assert keys == set(",".join(citations).split(","))
    return {re.match(r"[a-z]+\d*", key)[0] for key in keys}


def test_the_paragraph_has_the_settings_that_ran_and_cites_no_other_method(iris, tmp_path):
    discretizers = {
        "caim": "chimerge",
        "mine": LPDiscretizer("inconsistency", n_intervals=3, min_interval_size=5),
    }
    study(iris, [GaussianNB(var_smoothing=0.1)], discretizers, folds=4, seed=7).report(tmp_path)
    text = read(tmp_path / "study-methods.tex").replace(r"\allowbreak ", "")
    for words in (
        "one run of stratified 4-fold cross-validation, with Weka's folds for seed 7",
        r"lowest inconsistency rate~\cite{bryson2001attribute}, with 3 intervals",
        r"min\_interval\_size=5",
        r"GaussianNB(var\_smoothing=0.1)}, given the intervals as ordered numbers",
    ):
        assert words in text
    assert "Wilcoxon" not in text
    assert cited(tmp_path) == {"kerber1992", "bryson2001", "nadeau2003", "pedregosa2011"}


def test_wekas_learners_are_cited_once_with_those_inside_them(iris, tmp_path):
    learners = {
        "bag": f"weka.classifiers.meta.Bagging -I 2 -W {J48}",
        "ours": J48Classifier("cair"),
        "small": DistilledJ48(max_leaves=3),
        "broken": f"{BAYES} -no-such-option",
    }
    with pytest.warns(match="'broken' behind"):
        study(iris, learners, ["auto"], folds=2).report(tmp_path)
    assert "broken" not in read(tmp_path / "study-methods.tex")
    expected = {"breiman1996", "quinlan1993", "bryson2001", "boulle2006", "hall2009"}
    assert cited(tmp_path) == expected | {"nadeau2003"}
    titles = re.findall("  title = (.*)", read(tmp_path / "study.bib").lower())
    assert len(titles) == len(set(titles)) == 7
    assert faults_of(compiled(tmp_path / "study.tex")) == []


def wekas_classes(kind):
    (jar,) = (path for path in weka_jars() if path.endswith("weka.jar"))
    folders = {str(Path(name).parent) for name in zipfile.ZipFile(jar).namelist()}
    packages = [".".join(Path(folder).parts) for folder in folders]
    wanted = [name for name in packages if name.startswith(kind.rpartition(".")[0])]
    names = map(str, java("weka.core.ClassDiscovery").find(kind, wanted))
    # The others are parts of a model, which no command line can make.
    return [
        name
        for name in names
        if any(not maker.getParameterCount() for maker in java(name).class_.getConstructors())
    ]


@pytest.mark.long
def test_the_source_of_every_weka_learner_and_filter_compiles(tmp_path):
    bibliography = Bibliography()
    citations = []
    for kind in ("weka.classifiers.Classifier", "weka.filters.Filter"):
        for name in wekas_classes(kind):
            sources = sources_of(kind, [name])
            citations.append(bibliography.cite(map(from_wekas_fields, sources)))
    assert len(set(citations)) > 30
    (tmp_path / "all.bib").write_text(bibliography.bibtex(), encoding="utf-8")
    body = " ".join(citations) + r"\bibliographystyle{plain}\bibliography{all}"
    assert "undefined" not in compiled_body(body, tmp_path)


def test_a_report_does_not_cost_the_user_a_file(iris, tmp_path):
    (tmp_path / "study.bib").write_text("the user's")
    with pytest.raises(InputError, match=r"would overwrite .*study\.bib"):
        study(iris, [GaussianNB()], ["raw"], folds=2).report(tmp_path)
    assert read(tmp_path / "study.bib") == "the user's"


def test_where_lower_is_better_the_lowest_is_bold_and_small_errors_keep_their_digits():
    random = np.random.default_rng(0)
    x = random.uniform(size=(80, 1))
    y = x[:, 0] + random.normal(0, 0.01, 80)
    sets = {"tiny": (x, y / 1e6), "huge": (x, y * 1e7)}
    result = study(sets, [LinearRegression()], ["auto", "raw"], metric="rmse", folds=4)
    latex = result["LinearRegression"].to_latex()
    assert "stratified" not in latex
    rows = rows_of(latex)
    assert re.fullmatch(r"\\textbf\{0\.0{7,8}\d{4}\}±[\d.]+\$\\circ\$", rows["tiny"][1])
    assert re.fullmatch(r"\\textbf\{\d{5,6}\}±\d+\$\\circ\$", rows["huge"][1])


def test_the_command_prints_tables_for_a_paper(lpdisc, tmp_path):
    command = ["compare", "--folds", 3, "--weka", f"zero_r={ZERO_R}", "--format", "latex"]
    one = lpdisc(*command, IRIS).out
    several = lpdisc(*command, IRIS, BREAST_CANCER).out
    assert list(rows_of(one))[-4:] == ["CAMI", "CAIR", "EffCAMI", r"zero\_r"]
    accuracy, p_value = rows_of(one)[r"zero\_r"][:2]
    assert accuracy.endswith(r"$\bullet$") and p_value in ("$<$ 0.001", "0.001", "0.002")
    assert "Conditional entropy grows the same tree as CAMI" in several
    assert faults_of(compiled_body(one + several, tmp_path)) == []


def test_a_test_set_is_not_called_a_cross_validation(iris, tmp_path):
    halves = [(iris.X[start::2], iris.y[start::2]) for start in (0, 1)]
    latex = compare(*halves[0], {"dummy": DummyClassifier()}, test=halves[1]).to_latex()
    assert "a separate test set" in latex and "cross-validation" not in latex
    assert rows_of(latex)["dummy"][0] == "33.33"
    assert faults_of(compiled_body(latex, tmp_path)) == []


def test_a_table_that_no_page_holds_goes_on_and_loses_no_cell(tmp_path):
    rows = [
        [f"set {row}", *(Number(f"{row}.{column:02}", "10.00") for column in range(25))]
        for row in range(60)
    ]
    latex = latex_table(PaperTable(["Data set", *["Method"] * 25], rows, "Results.", "tab:all"))
    assert rows_of(latex) == {
        name: [f"{cell.value}±10.00" for cell in cells] for name, *cells in rows
    }
    log = compiled_body(latex, tmp_path)
    assert faults_of(log) == [] and min(scales_of(log)) > 0.7
