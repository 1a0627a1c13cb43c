"""Flags do what the keywords of the same names do."""

import json

import pytest

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, compare
from tests.support import BREAST_CANCER, IRIS, run_python


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--objective inconsistency", {"objective": "inconsistency"}),
        ("--max-intervals 2", {"max_intervals": 2}),
        ("--solver highs --intervals 4", {"n_intervals": 4}),
        ("--jobs 2 --intervals 5", {"n_intervals": 5}),
    ],
)
def test_cutting_flags_do_what_their_keywords_do(flags, options, iris, lpdisc, tmp_path):
    saved = tmp_path / "cuts.json"
    lpdisc("discretize", IRIS, "-o", tmp_path / "o.arff", "--save-cuts", saved, *flags.split())
    expected, default = (LPDiscretizer(**each).fit(iris.X, iris.y) for each in (options, {}))
    assert LPDiscretizer.load(saved).cuts_ == expected.cuts_ != default.cuts_
    assert (LPDiscretizer.load(saved).solver == "highs") == ("highs" in flags)


def test_jobs_must_be_a_number_of_threads(lpdisc, iris, tmp_path):
    assert "--jobs" in lpdisc("discretize", IRIS, "-o", tmp_path / "o", "-j", 0, status=1).err
    with pytest.raises(InputError, match="n_jobs"):
        LPDiscretizer(n_jobs=0).fit(iris.X, iris.y)


def test_max_branches(iris, lpdisc):
    trees = [J48Classifier("effcami", max_branches=most).fit(iris.X, iris.y) for most in (2, 4)]
    printed = lpdisc("tree", IRIS, "--raw", "--criterion", "effcami", "--max-branches", 2).out
    assert printed.strip() == trees[0].to_text().expandtabs().strip()
    assert trees[0].to_text() != trees[1].to_text()


def test_seed(breast_cancer, lpdisc):
    printed = lpdisc("compare", BREAST_CANCER, "--folds", 3, "--seed", 4, "--format", "json").out
    seeded, default = (compare(breast_cancer, methods={}, folds=3, seed=n).summary for n in (4, 1))
    assert json.loads(printed)[0]["accuracy"] == seeded["accuracy"].item()
    assert seeded["accuracy"].item() != default["accuracy"].item()


def test_no_weka_starts_no_jvm():
    code = """
        import sys, jpype
        from pyweka_lpdisc.cli import main
        print(main(["explore", sys.argv[1], "--no-weka"]), jpype.isJVMStarted())
    """
    printed = run_python(code, IRIS).stdout
    assert printed.endswith("\n0 False\n")
    assert "petalwidth" in printed
    assert "mdl_cami" not in printed
