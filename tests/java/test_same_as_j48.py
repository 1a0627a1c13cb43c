import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from tests.support import (
    BREAST_CANCER,
    CRITERIA,
    CRITERION_J48,
    IRIS,
    J48,
    java,
    run_java,
    weka_distributions,
    weka_load,
    weka_train,
)

OPTIONS = ["", "-U", "-B", "-J", "-S", "-A", "-M 7", "-C 0.1"]
MORE_OPTIONS = ["-O -U -M 1", "-doNotMakeSplitPointActualValue", "-L"]


def to_six_decimals(text):
    """Our tree prints every digit of a threshold, and J48 only six."""

    def rounded(found):
        return f"{Decimal(found[0]).quantize(Decimal('1e-6'), ROUND_HALF_UP).normalize():f}"

    return re.sub(r"-?\d+\.\d{7,}", rounded, str(text))


def assert_same_as_stock(rows, options):
    stock = weka_train(J48, options, rows)
    ours = weka_train(CRITERION_J48, f"-criterion gain_ratio {options}", rows)
    assert to_six_decimals(ours.toString()) == to_six_decimals(stock.toString()), options
    assert np.array_equal(weka_distributions(ours, rows), weka_distributions(stock, rows))


def test_gain_ratio_builds_the_stock_tree(corpus_file):
    rows = weka_load(corpus_file)
    if not java(J48)().getCapabilities().test(rows):
        with pytest.raises(java("weka.core.UnsupportedAttributeTypeException")):
            weka_train(CRITERION_J48, "", rows)
        return
    for options in OPTIONS:
        assert_same_as_stock(rows, options)


@pytest.mark.parametrize("options", OPTIONS + MORE_OPTIONS)
def test_gain_ratio_builds_the_stock_tree_under_weights(options):
    rows = weka_load(BREAST_CANCER)
    for row, weight in zip(rows, np.random.default_rng(0).uniform(0.1, 3, 699), strict=True):
        row.setWeight(weight)
    assert_same_as_stock(rows, options)


def test_gain_ratio_goes_through_our_selector():
    root = java(J48).class_.getDeclaredField("m_root")
    selector = java("weka.classifiers.trees.j48.ClassifierTree").class_.getDeclaredField(
        "m_toSelectModel"
    )
    root.setAccessible(True)
    selector.setAccessible(True)
    tree = weka_train(CRITERION_J48, "", weka_load(IRIS))
    assert selector.get(root.get(tree)).getClass().getSimpleName() == "CriterionSelection"


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("options", [*OPTIONS, *MORE_OPTIONS, "-R", "-R -N 5 -Q 3 -B"])
def test_every_option_works_with_every_criterion(criterion, options):
    rows = weka_load(BREAST_CANCER)
    tree = weka_train(CRITERION_J48, f"-criterion {criterion} {options}", rows)
    right = weka_distributions(tree, rows).argmax(axis=1) == rows.attributeToDoubleArray(9)
    assert right.mean() > 0.92
    assert set(options.split()) <= set(tree.getOptions())


@pytest.mark.parametrize(
    ("options", "message"),
    [("-U -R", "cannot be selected"), ("-C 2", "Confidence"), ("-criterion twoing", "cami|cair")],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(java("java.lang.Exception")) as refusal:
        weka_train(CRITERION_J48, options, weka_load(IRIS))
    assert message in str(refusal.value)


def test_an_omitted_option_returns_to_its_default():
    tree = java(CRITERION_J48)()
    defaults = list(tree.getOptions())
    tree.setOptions(["-criterion", "cair"])
    tree.setOptions([])
    assert list(tree.getOptions()) == defaults


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.long
def test_check_classifier_finds_what_it_finds_for_j48(criterion):
    def verdicts(*command):
        report = run_java("weka.classifiers.CheckClassifier", "-W", *command)
        return [line for line in report.splitlines() if line.endswith(("...yes", "...no"))]

    stock = verdicts(J48)
    assert len(stock) > 20
    assert verdicts(CRITERION_J48, "--", "-criterion", criterion) == stock


@pytest.mark.parametrize(
    "command",
    [
        [CRITERION_J48, "--", "-criterion", "cair", "-U"],
        ["weka.filters.unsupervised.attribute.ApplyCuts", "--", "-cuts", "1:2.5", "-ordinal"],
    ],
)
def test_check_option_handler_passes(command):
    report = run_java("weka.core.CheckOptionHandler", "-W", *command)
    assert report.count("...yes") == 6
    assert "...no" not in report
