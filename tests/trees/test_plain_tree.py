"""A fitted tree is plain data: it gives Weka's scores without Weka, and goes back there."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator

from pyweka_lpdisc import (
    DataWarning,
    DistilledJ48,
    InputError,
    J48Classifier,
    LPDiscretizer,
    WekaClassifier,
    read_dataset,
    to_weka,
)
from pyweka_lpdisc.table.frames import align
from pyweka_lpdisc.table.sklearn_input import as_dataset
from pyweka_lpdisc.trees.model_files import in_weka
from tests.support import (
    BAYES,
    BREAST_CANCER,
    FILTERED,
    FIXTURES,
    IRIS,
    J48,
    LP_FILTER,
    java,
    run_python,
    weka_cross_validation,
    weka_distributions,
    weka_load,
    weka_train,
    with_every_column,
)
from tests.trees import exported
from tests.trees.distilling.loan_tables import loan_tree, loans
from tests.trees.exported import CASES, tree_and_rows

pytestmark = pytest.mark.filterwarnings("ignore::pyweka_lpdisc.DataWarning")


def scored_in_weka(tree, rows):
    """By the Java that Weka grew if the tree still has that, and otherwise by what we build."""
    model = in_weka(tree._saved())
    shares = model.weka_model.distributions(align(rows, model.header, "missing"))[:, model.shown]
    return shares / shares.sum(axis=1, keepdims=True) if model.tree.needs_rescaling else shares


def through_json(tree, folder):
    tree.save(folder / "tree.json")
    return type(tree).load(folder / "tree.json")


def assert_same_tree(other, tree, rows):
    assert np.array_equal(other.predict_proba(rows), tree.predict_proba(rows))
    assert other.predict(rows).tolist() == tree.predict(rows).tolist()
    assert other.explain(rows).equals(tree.explain(rows))
    assert other.rules().equals(tree.rules())
    assert other.to_text() == tree.to_text()
    assert other.to_sql("rows") == tree.to_sql("rows")


@pytest.mark.parametrize("case", CASES)
def test_json_a_pickle_and_wekas_format_hold_the_same_tree(case, tmp_path):
    tree, rows = tree_and_rows(case)
    plain = through_json(tree, tmp_path)
    plain.save(tmp_path / "built.model")
    built = type(tree).load(tmp_path / "built.model")
    for other in (plain, built, pickle.loads(pickle.dumps(tree))):
        assert_same_tree(other, tree, rows)


@pytest.mark.parametrize("case", [case for case in CASES if case != "costs"])
def test_weka_gives_the_same_scores_with_its_own_tree_and_with_ours(case, tmp_path):
    tree, rows = tree_and_rows(case)
    if case == "null label":  # Weka gets no unseen label here, and would take it for a null.
        rows = rows[rows.region != "new"]
    for model in (tree, through_json(tree, tmp_path)):
        np.testing.assert_allclose(
            scored_in_weka(model, rows), tree.predict_proba(rows), rtol=0, atol=1e-15
        )


@pytest.mark.parametrize("grown", [exported.deep_tree, exported.wide_tree])
def test_deep_and_wide_trees(grown, tmp_path):
    tree, rows = grown()
    plain = through_json(pickle.loads(pickle.dumps(tree)), tmp_path)
    assert_same_tree(plain, tree, rows)
    np.testing.assert_allclose(scored_in_weka(plain, rows), tree.predict_proba(rows), atol=1e-15)


@pytest.mark.long
def test_on_the_corpus_with_gaps_the_scores_are_wekas_to_the_last_bit(corpus_file, tmp_path):
    if corpus_file.stem == "airline":
        pytest.skip("it has no class")
    rows = weka_load(corpus_file)
    if corpus_file.stem == "wine":
        rows.setClassIndex(0)
    target = str(rows.classAttribute().name())
    data = read_dataset(corpus_file, class_column=target, **with_every_column(corpus_file))
    stock = weka_train(J48, "", rows)
    is_gap = np.random.default_rng(0).random(data.X.shape) < 0.2
    for row, column in np.argwhere(is_gap).tolist():
        rows.get(row).setMissing(rows.attribute(data.X.columns[column]))
    later = data.X.mask(is_gap)

    def by_label(tree):
        shares = pd.DataFrame(tree.predict_proba(later), columns=tree.classes_)
        return shares.reindex(columns=data.y.cat.categories, fill_value=0).to_numpy()

    raw = WekaClassifier(J48).fit(data.X, data.y)
    assert np.array_equal(by_label(raw), weka_distributions(stock, rows))
    assert (raw.to_text(), raw._trained.dot()) == (str(stock.toString()), str(stock.graph()))
    for tree in (J48Classifier("effcami", discretizer=LPDiscretizer()), DistilledJ48()):
        tree.fit(data.X, data.y)
        for model in (tree, through_json(tree, tmp_path)):
            assert np.array_equal(by_label(tree), weka_distributions(to_weka(model).jobject, rows))


def test_weka_trains_a_tree_from_json_as_it_trains_the_original(breast_cancer, tmp_path):
    cutter = LPDiscretizer(n_intervals=3)
    tree = J48Classifier("cair", discretizer=cutter, use_laplace=True, min_num_obj=5)
    tree.fit(breast_cancer.X, breast_cancer.y)
    rows = weka_load(BREAST_CANCER)
    built = to_weka(through_json(tree, tmp_path)).jobject
    assert str(built) == tree.to_text()
    first, second = (
        str(weka_cross_validation(model, rows, 3).toSummaryString())
        for model in (to_weka(tree).jobject, built)
    )
    assert first == second


@pytest.mark.parametrize("costs", [None, {"bad": 3}])
def test_the_explorer_can_read_the_graph_of_a_distilled_tree(costs, capfd):
    tree = DistilledJ48(costs=costs).fit(*loans(0, 300))
    graph = java("java.io.StringReader")(str(to_weka(tree).jobject.graph()))
    root = java("weka.gui.treevisualizer.TreeBuild")().create(graph)
    assert java("weka.gui.treevisualizer.Node").getCount(root, 0) == tree.tree_size_
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", [*exported.STORED, "distilled-version-4.model"])
def test_every_released_tree_becomes_json(name, tmp_path):
    stored = WekaClassifier.load(FIXTURES / name)
    plain = through_json(stored, tmp_path)
    assert plain.to_text() == stored.to_text()
    assert plain.rules().equals(stored.rules())


@pytest.mark.filterwarnings("error")
def test_a_released_tree_does_not_miss_the_columns_that_it_never_tests(lpdisc, write):
    path = FIXTURES / "ages-version-4.model"
    ages = pd.DataFrame({"age": [20, 40] * 20})
    assert J48Classifier.load(path).predict(ages).tolist() == ["no", "yes"] * 20
    printed = lpdisc("predict", path, write(ages.to_csv(index=False)), "-o", "-")
    assert printed.out.count("\nyes,") == 20


def test_a_tree_behind_wekas_own_filter_goes_back_only_from_its_model(iris, tmp_path):
    tree = WekaClassifier(f"{FILTERED} -F {LP_FILTER} -W {J48}").fit(iris.X, iris.y)
    pickle.loads(pickle.dumps(tree)).save(tmp_path / "tree.model")
    plain = through_json(WekaClassifier.load(tmp_path / "tree.model"), tmp_path)
    assert np.array_equal(plain.predict_proba(iris.X), tree.predict_proba(iris.X))
    with pytest.raises(InputError, match="which its JSON does not hold"):
        to_weka(plain)


def test_only_a_tree_is_saved_as_json(iris, tmp_path):
    with pytest.raises(InputError, match="only a J48 tree"):
        WekaClassifier(BAYES).fit(iris.X, iris.y).save(tmp_path / "bayes.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.long
def test_no_jvm_starts_to_distill_or_to_use_a_tree(iris, tmp_path):
    tree = J48Classifier("cami", discretizer=LPDiscretizer()).fit(iris.X, iris.y)
    tree.save(tmp_path / "j48.json")
    tree.save(tmp_path / "j48.model")
    (tmp_path / "j48.pickle").write_bytes(pickle.dumps(tree))
    code = """
        import pathlib, pickle, sys, jpype
        from pyweka_lpdisc import DistilledJ48, J48Classifier, plot_tree, read_dataset
        from pyweka_lpdisc.cli import main
        data = read_dataset(sys.argv[1])
        for tree in [
            J48Classifier.load("j48.json"),
            pickle.loads(pathlib.Path("j48.pickle").read_bytes()),
            DistilledJ48(costs={"Iris-virginica": 3}).fit(data.X, data.y),
        ]:
            tree.predict(data.X), tree.explain(data.X), tree.rules(), tree.feature_importances_
            tree.to_text(), tree.to_dot(), tree.to_sql("rows"), tree.to_source(), plot_tree(tree)
            tree.to_pmml("tree.pmml"), tree.save("again.json"), pickle.dumps(tree)
        for command in [
            ["tree", sys.argv[1], "--distill", "--save-model", "d.json", "--plot", "d.png"],
            ["predict", "d.json", sys.argv[1], "-o", "out.csv"],
            ["predict", "j48.json", sys.argv[1], "-o", "json.csv"],
            ["predict", "j48.model", sys.argv[1], "-o", "model.csv"],
            ["sql", "j48.json", "--table", "rows"],
            ["sql", "j48.model", "--table", "rows"],
            ["pmml", "j48.json", "-o", "out.pmml"],
        ]:
            assert main(command) == 0
        print("JVM:", jpype.isJVMStarted())
    """
    assert run_python(code, IRIS, cwd=tmp_path).stdout.endswith("JVM: False\n")
    assert (tmp_path / "model.csv").read_bytes() == (tmp_path / "json.csv").read_bytes()


COSTLY = "weka.classifiers.meta.CostSensitiveClassifier"
MATRIX = '-cost-matrix "[0 1 1; 1 0 1; 3 3 0]"'
QUOTED = f"{COSTLY} {MATRIX}".replace('"', '\\"')


@pytest.mark.parametrize(
    "model",
    [
        DistilledJ48(costs={"Iris-virginica": 3}),
        WekaClassifier(f"{COSTLY} {MATRIX} -W {J48}"),
        WekaClassifier(f"weka.classifiers.meta.Bagging -I 2 -W {COSTLY} -- {MATRIX}"),
        WekaClassifier(f'weka.classifiers.meta.Vote -B {J48} -B "{QUOTED}"'),
        WekaClassifier(f'weka.classifiers.meta.Stacking -B {J48} -M "{QUOTED}"'),
    ],
)
def test_a_model_with_costs_does_not_name_the_working_folder(model, iris, tmp_path):
    model.fit(iris.X, iris.y).save(tmp_path / "costly.model")
    folder = str(java("java.lang.System").getProperty("user.dir"))
    assert folder.encode() not in (tmp_path / "costly.model").read_bytes()


@pytest.mark.linux
@pytest.mark.long
def test_in_a_pool_a_tree_scores_and_another_learner_gives_an_error():
    code = f"""
        import multiprocessing, sys
        from pyweka_lpdisc import J48Classifier, WekaClassifier, WekaError, read_dataset
        data = read_dataset(sys.argv[1])
        models = [J48Classifier(), WekaClassifier("{BAYES}")]
        models = [model.fit(data.X, data.y) for model in models]
        def given(model):
            return model.score(data.X, data.y)
        def inherited(at):
            return given(models[at]), models[at]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.apply_async(given, [models[0]]).get(60))
            print(given(pool.apply_async(inherited, [0]).get(60)[1]))
            for work, argument in ((given, models[1]), (inherited, 1)):
                try:
                    pool.apply_async(work, [argument]).get(60)
                except WekaError as error:
                    print(error)
    """
    first, second, *errors = run_python(code, IRIS).stdout.splitlines()
    assert first == second == "0.98"
    assert len(errors) == 2
    assert all("does not survive a fork" in error for error in errors)


def test_a_pickle_holds_no_fitted_teacher():
    X, y = loans(0)
    numbers = X[["children", "ratio"]]
    forest = RandomForestClassifier(20).fit(numbers, y)
    assert len(pickle.dumps(loan_tree())) < 30_000 < len(pickle.dumps(loan_tree().teacher_))

    def unpickled(teacher):
        content = pickle.dumps(DistilledJ48(teacher=teacher, max_leaves=4).fit(numbers, y))
        assert len(content) < 10_000
        return pickle.loads(content)

    tree = unpickled(forest)
    assert tree.teacher_ is None
    assert tree.to_text() == tree.fit(numbers, y).to_text()
    with pytest.raises(InputError, match="leaves out its frozen FrozenEstimator"):
        unpickled(FrozenEstimator(forest)).fit(numbers, y)


@pytest.mark.parametrize("case", CASES)
def test_a_row_gets_one_answer_in_a_table_alone_and_as_a_record(case):
    tree, rows = tree_and_rows(case)
    expected = tree.predict_proba(rows)
    tested = rows[[attribute.name for attribute in tree._trained.tree.attributes]]
    records = tested.to_dict("records") or [{}] * len(rows)
    assert np.array_equal(tree.predict_proba(records), expected)
    for at in range(0, len(rows), 11):
        assert np.array_equal(tree.predict_proba([records[at]]), expected[[at]])
        assert np.array_equal(tree.predict_proba(rows[at : at + 1]), expected[[at]])
    assert tree.explain(records).tolist() == tree.explain(rows).tolist()


def test_only_the_tested_columns_are_needed(iris, lpdisc, tmp_path, write):
    tree = J48Classifier().fit(iris.X, iris.y)
    petals = iris.X[["petalwidth", "petallength"]]
    assert tree.predict(petals).tolist() == tree.predict(iris.X).tolist()
    assert tree.predict([{"petalwidth": 0.2, "petallength": None}]).tolist() == ["Iris-setosa"]
    with pytest.raises(InputError, match="record 1 lacks 'petallength'"):
        tree.predict([{"petalwidth": 1, "petallength": 1}, {"petalwidth": 1}])
    with pytest.raises(InputError, match="lacks 'petallength'"):
        tree.predict(petals[["petalwidth"]])
    with pytest.raises(InputError, match="a list with a dict for each row"):
        tree.predict({"petalwidth": 1, "petallength": 1})

    tree.save(tmp_path / "tree.json")
    for frame in (petals, iris.frame):
        printed = lpdisc(
            "predict", tmp_path / "tree.json", write(frame.to_csv(index=False)), "-o", "-"
        )
        assert re.findall(r"^Iris-\w+", printed.out, re.M) == tree.predict(iris.X).tolist()
        assert not printed.err


def test_another_learner_takes_records_too(iris):
    bayes = WekaClassifier(BAYES).fit(iris.X, iris.y)
    assert np.array_equal(
        bayes.predict_proba(iris.X.to_dict("records")), bayes.predict_proba(iris.X)
    )


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int32])
@pytest.mark.parametrize("order", "CF")
def test_an_array_of_any_type_is_scored_as_it_prints(dtype, order):
    random = np.random.default_rng(0)
    X = random.integers(0, 40, (9000, 6)) / 10
    tree = J48Classifier().fit(X[:900], X[:900].sum(axis=1) + random.normal(size=900) > 12)
    short = np.asarray(X, dtype, order)
    printed = short.astype(str).astype(float)
    in_java = scored_in_weka(tree, as_dataset(printed, np.arange(9000) % 2, None)[0].X)
    np.testing.assert_allclose(tree.predict_proba(short), in_java, atol=1e-15)


def test_a_blank_column_of_an_array_is_noticed(iris):
    tree = J48Classifier().fit(iris.X.to_numpy(), iris.y)
    with pytest.warns(DataWarning, match="'x3' is blank"):
        tree.predict(iris.X.assign(petalwidth=np.nan).to_numpy())
