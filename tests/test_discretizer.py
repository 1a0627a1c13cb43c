import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, optimal_partitions


@pytest.mark.parametrize(
    ("n_intervals", "sizes"),
    [(4, [4] * 4), ([3, 3, 4, 2], [3, 3, 4, 2]), ({"sepalwidth": 5}, [3, 5, 3, 3])],
)
@pytest.mark.parametrize("objective", ["cami", "inconsistency"])
def test_one_size_for_all_or_one_each(n_intervals, sizes, objective, iris):
    fitted = LPDiscretizer(objective, n_intervals).fit(iris.X, iris.y)
    for name, size in zip(iris.X, sizes, strict=True):
        best = optimal_partitions(iris.X[name], iris.y, objective=objective)[size]
        assert (fitted.cuts_[name], fitted.scores_[name]) == (best.cuts, best.score)


@pytest.mark.parametrize(
    ("n_intervals", "message"),
    [([3, 3], "2 sizes were given for 4"), ({"petal": 2}, "names 'petal'"), ("best", "'auto'")],
)
def test_wrong_sizes_are_explained(n_intervals, message, iris):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(n_intervals=n_intervals).fit(iris.X, iris.y)


def test_array_columns_are_x0_x1(iris):
    fitted = LPDiscretizer().fit(iris.X.to_numpy(), iris.y)
    assert list(fitted.cuts_) == ["x0", "x1", "x2", "x3"]
    assert fitted.transform([[4, 3, np.nan, 2]])[0] == pytest.approx([0, 1, np.nan, 2], nan_ok=True)


def test_labels_nominal_columns_and_missing_values():
    X = pd.DataFrame({"dose": [1, 2, 8, 9, None], "site": list("uvuvu")}, index=list("pqrst"))
    result = LPDiscretizer(n_intervals=2, encode="interval").fit_transform(X, list("aabba"))
    assert result["dose"].tolist()[:4] == ["(-inf-5]"] * 2 + ["(5-inf)"] * 2
    assert pd.isna(result.loc["t", "dose"])
    assert result["site"].equals(X["site"])


@pytest.mark.parametrize("in_place", [True, False])
def test_cuts_changed_by_hand_hold_everywhere(in_place, iris, tmp_path):
    fitted = LPDiscretizer(encode="interval").fit(iris.X, iris.y)
    if in_place:
        fitted.cuts_["petalwidth"] = [1]
    else:
        fitted.cuts_ = fitted.cuts_ | {"petalwidth": np.array([1])}
    fitted.save(tmp_path / "cuts.json")
    for each in (fitted, LPDiscretizer.load(tmp_path / "cuts.json")):
        counts = each.transform(iris.X)["petalwidth"].value_counts()
        assert counts.to_dict() == {"(-inf-1]": 57, "(1-inf)": 93}
        assert np.isnan(list(each.scores_.values())).tolist() == [False, False, False, True]


@pytest.mark.parametrize("change", [{"petalwidth": (2, 1)}, {"petalwidth": "1"}, {"other": (1,)}])
def test_cuts_that_cannot_hold_are_refused(change, iris):
    fitted = LPDiscretizer().fit(iris.X, iris.y)
    fitted.cuts_.update(change)
    with pytest.raises(InputError, match="cuts"):
        fitted.transform(iris.X)


def test_cuts_inside_a_trained_tree_cannot_be_changed(iris):
    tree = J48Classifier(discretizer=LPDiscretizer()).fit(iris.X, iris.y)
    tree.discretizer_.cuts_["petalwidth"] = (1,)
    with pytest.raises(InputError, match="fit again"):
        tree.predict(iris.X)


@pytest.mark.parametrize("missing_bin", [False, True, "nearest"])
@pytest.mark.parametrize("n_rows", [1, 2500])
def test_plain_numbers_get_the_same_bins_as_any_other_table(missing_bin, n_rows):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 2500)
    X = pd.DataFrame({"a": rng.normal(size=2500) + y, "b": rng.integers(0, 9, 2500) + y, "c": 1.0})
    X.loc[::7, "a"] = np.nan
    later = X[:n_rows].set_axis(np.arange(n_rows)[::-1]).rename_axis(index="row", columns="name")
    before = later.copy()
    cutter = LPDiscretizer(missing_bin=missing_bin).fit(X, y)
    assert len(cutter.cuts_["a"]) > 1
    # Columns in another order are matched by name, which the quick way leaves to the general one.
    expected = cutter.transform(later[["c", "b", "a"]])
    pd.testing.assert_frame_equal(cutter.transform(later), expected)
    pd.testing.assert_frame_equal(later, before)
    array = np.asfortranarray(later)
    np.testing.assert_array_equal(cutter.fit(X.to_numpy(), y).transform(array), expected)
    np.testing.assert_array_equal(array, before)
