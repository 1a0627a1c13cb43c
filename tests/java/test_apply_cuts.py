import pytest

from tests.support import CRITERION_J48, IRIS, weka_filter, weka_load, weka_train

UNSUPERVISED = "weka.filters.unsupervised.attribute"


@pytest.mark.parametrize("ordinal", ["", "-ordinal"])
def test_attribute_weights_are_kept(ordinal):
    rows = weka_load(IRIS)
    rows.setAttributeWeight(1, 0.25)
    rows.setAttributeWeight(3, 2.0)
    cut = weka_filter(f"{UNSUPERVISED}.ApplyCuts -cuts 4:0.8 {ordinal}", rows)
    assert [cut.attribute(at).weight() for at in range(4)] == [1, 0.25, 1, 2]


@pytest.mark.parametrize(
    ("later", "rules"),
    [
        ("Remove -R 1", ["<= 0.8", "<= 1.75"]),
        ("Normalize", ["<= 0:", "<= 0.5:"]),
        ("MathExpression -E 2-A", ["<= 1\n", "<= 0:"]),
    ],
)
def test_a_tree_prints_cuts_only_while_the_numbers_are_those_of_intervals(later, rules):
    rows = weka_filter(f"{UNSUPERVISED}.Remove -R 2,3", weka_load(IRIS))
    rows = weka_filter(f"{UNSUPERVISED}.ApplyCuts -cuts 1:;2:0.8,1.75 -ordinal", rows)
    text = weka_train(CRITERION_J48, "", weka_filter(f"{UNSUPERVISED}.{later}", rows)).toString()
    assert [rule for rule in rules if f"petalwidth {rule}" not in text] == []


def test_it_takes_data_with_no_class():
    rows = weka_load(IRIS)
    rows.setClassIndex(-1)
    binned = weka_filter("weka.filters.unsupervised.attribute.ApplyCuts -cuts 4:0.8", rows)
    assert str(binned.get(0)).endswith("(-inf-0.8],Iris-setosa")
