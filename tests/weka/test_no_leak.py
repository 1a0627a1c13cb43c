"""Every route to a cross-validation stays at chance on noise, or is refused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import (
    ClassicDiscretizer,
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    SizeSearch,
    WekaClassifier,
    apply_cuts,
    compare,
    csv_to_arff,
    from_weka,
    read_dataset,
    study,
    to_weka,
)
from tests.noise import CHANCE, noise, noise_file
from tests.support import (
    BAYES,
    FILTERED,
    FIXTURES,
    IRIS,
    J48,
    LP_FILTER,
    java,
    weka_cross_validation,
    weka_distributions,
    weka_filter,
    weka_load,
    weka_object,
    weka_train,
)

LOGISTIC = "weka.classifiers.functions.Logistic -R 1"
LEAK = "cuts that have seen their classes.*give the raw file"


@pytest.fixture
def rows(tmp_path, lpdisc):
    lpdisc("convert", noise_file(tmp_path), "-o", tmp_path / "noise.arff")
    return weka_load(tmp_path / "noise.arff")


def behind(front, learner=BAYES):
    model = java(FILTERED)()
    model.setFilter(front)
    model.setClassifier(java(learner)())
    return model


def from_options(model):
    """As the Explorer's editor and the Experimenter may copy it."""
    return weka_object(java("weka.core.Utils").toCommandLine(model))


@pytest.mark.parametrize("route", ["classifier", "filter", "saved", "options", "loaded"])
def test_weka_fits_new_cuts_in_each_fold(route, rows, tmp_path):
    bayes = WekaClassifier(BAYES, discretizer=LPDiscretizer(n_intervals=6)).fit(*noise())
    assert bayes.score(*noise()) > 0.9
    bayes.save(tmp_path / "model")
    saved = java("weka.core.SerializationHelper").read(str(tmp_path / "model"))
    model = {
        "classifier": to_weka(bayes).jobject,
        "filter": behind(to_weka(bayes.discretizer_).jobject),
        "saved": saved,
        "options": from_options(to_weka(bayes).jobject),
        "loaded": to_weka(WekaClassifier.load(tmp_path / "model")).jobject,
    }[route]
    honest = behind(weka_object(f"{LP_FILTER} -intervals 6"))
    accuracy = weka_cross_validation(model, rows, 4).pctCorrect()
    assert accuracy == weka_cross_validation(honest, rows, 4).pctCorrect() < CHANCE


def test_weka_searches_for_the_sizes_again(rows, tmp_path):
    X, y = noise()
    search = SizeSearch(J48Classifier("cami", min_num_obj=4), budget=12, folds=3)
    search.fit(X[:100], y[:100]).save(tmp_path / "model")
    first = search.best_sizes_
    model = to_weka(J48Classifier.load(tmp_path / "model")).jobject
    model.buildClassifier(rows)
    assert str(model) == search.fit(X, y).to_text() and search.best_sizes_ != first


def mixed_table(seed):
    random, n = np.random.default_rng(seed), 300
    X = pd.DataFrame(
        {
            "amount": np.where(random.random(n) < 0.1, -9, random.normal(50, 9, n).round(1)),
            "gap": np.where(random.random(n) < 0.2, np.nan, random.random(n)),
            "grade": pd.Categorical(random.choice(list("cbad"), n), list("cbad"), ordered=True),
            "site": random.choice(list("pqrst"), n),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 99, n), "D"),
            "wait": pd.to_timedelta(random.integers(0, 99, n), "h"),
        }
    )
    risk = (X.amount > 52) + X.grade.cat.codes % 2 + (X.day > "2024-02-15") + (X.wait > "40h")
    return X, pd.Series(np.where(risk + random.normal(size=n) > 2, "bad", "good"), name="outcome")


@pytest.mark.parametrize(
    "cutter",
    [
        LPDiscretizer("inconsistency", [2, 3, 4], min_interval_size=0.1),
        LPDiscretizer(n_intervals="joint", missing_bin="nearest", fixed_bins={"gap": [0.5]}),
        LPDiscretizer(
            n_intervals=2,
            group_labels=True,
            cut_dates=True,
            missing_bin=True,
            special_values={"amount": {"not asked": [-9]}},
            forced_cuts={"wait": ["1 days"], "day": ["2024-02-01"]},
        ),
        ClassicDiscretizer("caim", missing_bin=True),
        ClassicDiscretizer("equal_frequency"),
    ],
)
def test_new_cuts_have_the_same_options(cutter, tmp_path):
    def fitted(seed):
        return WekaClassifier(LOGISTIC, discretizer=cutter).fit(*mixed_table(seed))

    X, y = mixed_table(1)
    # Weka's header has the grades in another order, and a column that the first fit lacked.
    table = X.assign(grade=X.grade.astype(str), wait=X.wait.dt.total_seconds() * 1000, leak=y)
    table.assign(outcome=y).to_parquet(tmp_path / "later.parquet")
    rows = to_weka(read_dataset(tmp_path / "later.parquet")).jobject
    model = from_options(to_weka(fitted(0)).jobject)
    model.buildClassifier(rows)
    found = weka_distributions(model, rows)[:, rows.classAttribute().indexOfValue("bad")]
    assert found == pytest.approx(fitted(1).predict_proba(X)[:, 0], abs=1e-4)


def test_cuts_that_the_user_typed_stay(iris):
    cutter = LPDiscretizer(n_intervals={"*": 2, "x3": 4}).fit(iris.X[50:].to_numpy(), iris.y[50:])
    cutter.cuts_["x0"] = (6.0, 7.0)
    model = behind(to_weka(cutter).jobject)
    model.buildClassifier(weka_load(IRIS))
    cuts = [list(model.getFilter().getCutPoints(at)) for at in range(4)]
    assert (cuts[0], cuts[2], len(cuts[3])) == ([6, 7], [2.45], 3)
    typed = weka_filter("weka.filters.unsupervised.attribute.ApplyCuts -cuts 1:6", weka_load(IRIS))
    assert typed.attribute(0).value(0) == "(-inf-6]"


@pytest.mark.parametrize("name", ["iris-version-1", "trial-version-2", "trial-version-3"])
def test_an_earlier_model_is_not_trained_on_its_frozen_cuts_until_it_is_saved_again(name, tmp_path):
    path, read = FIXTURES / f"{name}.model", java("weka.core.SerializationHelper").readAll
    model, header = read(str(path))
    from_its_options = java(FILTERED)()
    from_its_options.setOptions(model.getOptions())
    copied = java("weka.classifiers.AbstractClassifier").makeCopy(model)
    for frozen in (model, copied, from_its_options):
        with pytest.raises(java("java.lang.Exception"), match="save it again"):
            frozen.buildClassifier(header)
    WekaClassifier.load(path).save(tmp_path / "model")
    assert "FittedCuts -recipe supervised:" in read(str(tmp_path / "model"))[0].getOptions()[1]


def test_typed_cuts_are_still_trained_on_after_weka_has_stored_them():
    rows = weka_load(IRIS)
    model = behind(weka_object("weka.filters.unsupervised.attribute.ApplyCuts -cuts 1:6"))
    model.buildClassifier(rows)
    stored = java("weka.classifiers.AbstractClassifier").makeCopy(model)
    stored.buildClassifier(rows)
    assert stored.getFilter().getOutputFormat().attribute(0).value(0) == "(-inf-6]"


@pytest.mark.parametrize("name", ["out.arff", "out.parquet", "out.csv", "out.tsv", "out.xlsx"])
def test_a_discretized_file_is_not_cross_validated(name, lpdisc, tmp_path):
    raw, out, cuts = noise_file(tmp_path), tmp_path / name, tmp_path / "cuts.json"
    lpdisc("discretize", raw, "-o", out, "--intervals", 6, "--mode", "dynamic", "--save-cuts", cuts)
    apply_cuts(cuts, raw, applied := tmp_path / "applied.arff")
    lpdisc("convert", out, "-o", converted := tmp_path / "converted.arff")
    for file in (out, applied, converted):
        assert "give the raw file" in lpdisc("compare", file, status=1).err
    assert "('noise')" in lpdisc("tree", applied, "--search", status=1).err
    lpdisc("discretize", out, "--folds", 2, "-o", tmp_path / "folds", status=1)
    data = read_dataset(out)
    for attempt in (
        lambda: compare(data.X[["a1", "a2"]], data.y),
        lambda: study(data, [BAYES]),
        lambda: SizeSearch().fit(data.X, data.y),
    ):
        with pytest.raises(InputError, match=LEAK):
            attempt()
    assert "stock" in lpdisc("compare", out, "--test", applied).out


def test_weka_keeps_the_mark_and_its_supervised_filters_leave_one(rows, tmp_path):
    csv_to_arff(tmp_path / "noise.csv", tmp_path / "out.arff", n_intervals=2)
    remove = "weka.filters.unsupervised.attribute.Remove -R 1"
    cutter = to_weka(LPDiscretizer(n_intervals=2).fit(*noise())).jobject
    for leaky in (
        weka_filter(remove, weka_load(tmp_path / "out.arff")),
        weka_filter(LP_FILTER, rows),
        weka_filter("weka.filters.supervised.attribute.Discretize", rows),
        java("weka.filters.Filter").useFilter(rows, cutter),
    ):
        with pytest.raises(InputError, match=LEAK):
            compare(from_weka(leaky))


def test_cuts_that_never_saw_the_class_are_allowed(rows, tmp_path):
    raw, (X, y) = tmp_path / "noise.csv", noise()
    blind = ClassicDiscretizer("equal_width", encode="interval").fit(X, y)
    blind.save(tmp_path / "cuts.json")
    apply_cuts(tmp_path / "cuts.json", raw, tmp_path / "widths.arff")
    csv_to_arff(raw, tmp_path / "fixed.arff", fixed_bins=dict.fromkeys(X, (0,)))
    sets = {name: read_dataset(tmp_path / f"{name}.arff") for name in ("widths", "fixed")}
    sets["filter"] = from_weka(java("weka.filters.Filter").useFilter(rows, to_weka(blind).jobject))
    assert compare(sets, methods={"bayes": BAYES}).summary["accuracy"].max() < CHANCE / 100
    apply_cuts(tmp_path / "cuts.json", raw, tmp_path / "woe.arff", encode="woe")
    with pytest.raises(InputError, match=LEAK):
        compare(read_dataset(tmp_path / "woe.arff"))


def test_the_files_of_each_fold_give_what_wekas_own_cross_validation_gives(rows, lpdisc, tmp_path):
    folder, options = tmp_path / "new" / "folds", ["--intervals", 6, "--seed", 3]
    lpdisc("discretize", tmp_path / "noise.csv", "--folds", 10, "-o", folder, *options)
    assert len(list(folder.iterdir())) == 20
    found = []
    for fold in range(1, 11):
        train, test = (weka_load(folder / f"fold-{fold:02}-{n}.arff") for n in ("train", "test"))
        assert (train.size(), test.size(), train.equalHeaders(test)) == (180, 20, True)
        found += weka_distributions(weka_train(BAYES, "", train), test).tolist()
    honest = weka_cross_validation(behind(weka_object(f"{LP_FILTER} -intervals 6")), rows, 10, 3)
    expected = [list(each.distribution()) for each in honest.predictions()]
    assert np.allclose(found, expected) and honest.pctCorrect() < CHANCE


def test_folds_from_python_and_what_they_refuse(lpdisc, tmp_path):
    by_fold = csv_to_arff(IRIS, tmp_path, folds=3, mode="dynamic")
    assert len(by_fold) == 3 and by_fold[0] != by_fold[1]
    assert weka_load(tmp_path / "fold-3-test.arff").attribute(0).isNumeric()
    for flags, message in [
        (["--folds", 2], "fold-3-test.arff is from a run with another number of folds"),
        (["--folds", 1], "from 2 up"),
        (["--seed", 2], "--seed decides the folds, so it needs --folds"),
        (["--folds", 3, "--save-cuts", tmp_path / "c.json"], "takes no --save-cuts"),
    ]:
        assert message in lpdisc("discretize", IRIS, "-o", tmp_path, *flags, status=1).err
    assert "must be a folder" in lpdisc("discretize", IRIS, "-o", "-", "--folds", 3, status=1).err


def test_a_filter_does_not_get_the_class_of_a_test_row():
    copy = "weka.filters.unsupervised.attribute.Copy -R last"
    methods = {"filter": copy, "inside": f'{FILTERED} -F "{copy}" -W {J48}'}
    assert compare(*noise(), methods=methods, folds=4).summary["accuracy"].max() < CHANCE / 100
    learners = {"bayes": BAYES, "tree": J48Classifier()}
    assert study(noise(), learners, {"copy": copy}, folds=4).table().max(axis=None) < CHANCE


def frozen_learners():
    tree = FrozenEstimator(DecisionTreeClassifier().fit(*noise()))
    cutter = FrozenEstimator(LPDiscretizer(n_intervals=6, encode="woe").fit(*noise()))
    return [
        tree,
        make_pipeline(cutter, GaussianNB()),
        VotingClassifier([("tree", tree)]),
        GridSearchCV(Pipeline([("model", GaussianNB())]), [{"model": [tree]}]),
        "weka.classifiers.misc.SerializedClassifier -model tree.model",
        WekaClassifier("weka.classifiers.misc.InputMappedClassifier -L tree.model"),
        "weka.classifiers.meta.Vote -P tree.model",
    ]


def test_a_model_that_no_fold_can_fit_anew_is_refused():
    for learner in frozen_learners():
        with pytest.raises(InputError, match="may have seen the rows that are tested"):
            study(noise(), {"frozen": learner}, ["raw"])
        with pytest.warns(DataWarning, match="may have seen the rows that are tested"):
            summary = compare(*noise(), {"frozen": learner}, folds=2).summary
        assert np.isnan(summary.loc["frozen", "accuracy"])


def test_so_is_a_frozen_discretizer_or_a_frozen_learner_of_a_comparison():
    cutter = FrozenEstimator(LPDiscretizer(n_intervals=6).fit(*noise()))
    with pytest.raises(InputError, match="may have seen the rows that are tested"):
        study(noise(), [BAYES], {"frozen": cutter})
    tree, *_, in_weka = frozen_learners()
    with pytest.raises(InputError, match="may have seen the rows that are tested"):
        compare(*noise(), learner=in_weka)
    with pytest.warns(DataWarning, match="may have seen the rows that are tested"):
        assert np.isnan(compare(*noise(), learner=tree, folds=2).summary.loc["raw", "accuracy"])


@pytest.mark.parametrize("names", [["a", "b", "c"], ["1", "a b", "x,y"], ["é", "NA", "=c"]])
@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_the_mark_of_a_csv_file_is_unseen_by_other_readers(names, suffix, tmp_path):
    X, y = noise()
    raw = X.iloc[:, :2].assign(y=y).set_axis(names, axis="columns")
    raw.to_csv(tmp_path / "raw.csv", index=False)
    csv_to_arff(tmp_path / "raw.csv", out := tmp_path / f"out.{suffix}", n_intervals=3, header=True)
    theirs = pd.read_csv(out, sep="," if suffix == "csv" else "\t")
    assert [name.lstrip("'") for name in theirs] == names and len(theirs) == len(raw)
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    with pytest.raises(InputError, match=LEAK):
        compare(read_dataset(out, header=True))


@pytest.mark.parametrize("header", ['"a","b","c"', '"a a",b,c', 'a,b,"c c"', '1,"b","c"', "a,b,c"])
def test_the_quotes_of_other_programs_are_no_mark(header, write):
    rows = "".join(f"{at / 7},{at % 5},{'xy'[at % 2]}\n" for at in range(20))
    data = read_dataset(write(f"{header}\n{rows}"), header=True)
    assert "stock" in str(compare(data, folds=2))


def test_a_csv_file_that_could_not_have_the_mark_is_not_written(write, tmp_path):
    raw = write('"dose, mg",y\n1,a\n2,a\n8,b\n9,b\n')
    with pytest.raises(InputError, match="could not show that its cuts have seen"):
        csv_to_arff(raw, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("encode", ["ordinal", "interval", "woe"])
def test_the_result_of_fit_transform_is_not_cross_validated(encode):
    X, y = noise()
    binned = LPDiscretizer(n_intervals=4, encode=encode).fit_transform(X, y)
    for attempt in (lambda: compare(binned, y), lambda: study((binned, y), [BAYES])):
        with pytest.raises(InputError, match=LEAK):
            attempt()
