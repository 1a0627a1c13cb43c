from bisect import bisect_left

import numpy as np
import pytest

from pyweka_lpdisc.solver.cuts import cut_between, interval_labels, interval_numbers
from pyweka_lpdisc.text import number_text


@pytest.mark.parametrize(
    ("lower", "upper", "cut"),
    [(5.5, 5.6, 5.55), (0.1 + 0.2, 0.4, 0.35), (1e-9, 2e-9, 1.5e-9), (-1.7e308, 1.7e308, 0)],
)
def test_a_cut_is_the_midpoint_without_noise(lower, upper, cut):
    assert cut_between(lower, upper) == cut


def test_a_cut_separates_even_neighbouring_doubles_and_prints_exactly():
    rng = np.random.default_rng(0)
    for lower in (rng.normal(size=2000) * 10.0 ** rng.integers(-320, 300, 2000)).tolist():
        upper = lower
        for _ in range(rng.integers(1, 40)):
            upper = float(np.nextafter(upper, np.inf))
        cut = cut_between(lower, upper)
        assert lower <= cut < upper
        assert float(number_text(cut)) == cut


def test_labels_use_wekas_spelling():
    assert interval_labels([]) == ["All"]
    assert interval_labels([-2.0, 5.55]) == ["(-inf--2]", "(-2-5.55]", "(5.55-inf)"]


def test_a_value_equal_to_a_cut_goes_below_it():
    assert interval_numbers(np.array([5, 5.01, np.nan, -9]), [5.0]).tolist() == [0, 1, -1, 0]


@pytest.mark.parametrize("n_cuts", [0, 1, 9, 100, 101])
@pytest.mark.parametrize("n_values", [3, 1000, 1001, 2500])
def test_a_value_gets_the_interval_of_a_binary_search(n_values, n_cuts):
    rng = np.random.default_rng(0)
    cuts = np.arange(n_cuts) - 4.0
    values = rng.choice([*np.arange(-6, 99, 0.5), np.nan, np.inf, -np.inf], n_values)
    values.flags.writeable = False
    expected = [77 if np.isnan(value) else bisect_left(cuts, value) for value in values]
    assert interval_numbers(values[::-1], cuts, 77).tolist() == expected[::-1]
