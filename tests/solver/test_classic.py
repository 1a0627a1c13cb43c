"""Each classic method against a slow reading of its paper in exact fractions, or against Weka."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chi2

from pyweka_lpdisc import ClassicDiscretizer, LPDiscretizer, WekaClassifier, plot_bins, read_dataset
from tests import oracles
from tests.support import BAYES, BREAST_CANCER, IRIS, java, weka_load, weka_object


def chi_square(table):
    total, columns = sum(map(sum, table)), [sum(each) for each in zip(*table, strict=True)]
    expected = [[Fraction(sum(row) * column, total) for column in columns] for row in table]
    pairs = zip(np.ravel(table).tolist(), np.ravel(expected), strict=True)
    return sum((seen - due) ** 2 / due for seen, due in pairs if due)


def fusinter_score(table):
    a, n, width = Fraction(975, 1000), sum(map(sum, table)), len(table[0])
    shares = [[Fraction(count + 1, sum(row) + width) for count in row] for row in table]
    return sum(
        a * sum(row) / n * sum(p * (1 - p) for p in own) + (1 - a) * width / sum(row)
        for row, own in zip(table, shares, strict=True)
    )


def slow_cuts(method, x, y):
    candidates, width = oracles.midpoints(x), len(set(y))

    def table(cuts):
        return oracles.class_table(x, y, sorted(cuts)).astype(int).tolist()

    def score(cuts):
        if method == "caim":
            return sum(Fraction(max(row) ** 2, sum(row)) for row in table(cuts)) / (len(cuts) + 1)
        if method == "ameva":
            return chi_square(table(cuts)) / ((len(cuts) + 1) * (width - 1))
        return -fusinter_score(table(cuts))

    if method == "chimerge":
        cuts = candidates
        while (values := [chi_square(pair) for pair in pairwise(table(cuts))]) and min(
            values
        ) < chi2.ppf(0.95, width - 1):
            del cuts[values.index(min(values))]
        return cuts
    cuts = []
    if method == "fusinter":
        pairs = zip(candidates, pairwise(table(candidates)), strict=True)
        cuts = [cut for cut, pair in pairs if np.count_nonzero(np.sum(pair, axis=0)) > 1]
    while moves := [
        sorted({*cuts} ^ {c}) for c in candidates if (c in cuts) == (method == "fusinter")
    ]:
        best = max(moves, key=score)
        if score(best) <= score(cuts) and not (method == "caim" and len(cuts) + 1 < width):
            break
        cuts = best
    return cuts


@pytest.mark.parametrize("method", ["caim", "ameva", "chimerge", "fusinter"])
def test_the_papers_rule(method):
    rng, sizes = np.random.default_rng(0), set()
    for _ in range(25):
        y = rng.permutation(np.arange(40) % rng.integers(2, 5))
        x = np.round(rng.normal(y * rng.uniform(0, 2)) * 3)
        cuts = ClassicDiscretizer(method).fit(x[:, None], y).cuts_["x0"]
        assert list(cuts) == slow_cuts(method, x, y)
        sizes.add(len(cuts))
    assert len(sizes) > 1


FILTERS = {
    "equal_width": "Discretize -Y",
    "equal_frequency": "Discretize -F -Y",
    "pkid": "PKIDiscretize",
}


def agree_with_weka(path):
    data, rows = read_dataset(path), weka_load(path)
    for method, line in FILTERS.items():
        theirs = weka_object(f"weka.filters.unsupervised.attribute.{line}")
        theirs.setInputFormat(rows)
        java("weka.filters.Filter").useFilter(rows, theirs)
        y = np.arange(data.n_rows) % 2
        for name, cuts in ClassicDiscretizer(method).fit(data.X, y, data.weights).cuts_.items():
            assert list(cuts) == list(theirs.getCutPoints(rows.attribute(name).index()) or ())


@pytest.mark.parametrize("path", [IRIS, BREAST_CANCER])
def test_the_unsupervised_methods_are_wekas_with_weights(path, write):
    head, rows = path.read_text().split("@data\n")
    weighted = (f"{row},{{{1 + at % 3 / 2}}}\n" for at, row in enumerate(rows.splitlines()))
    agree_with_weka(write(f"{head}@data\n{''.join(weighted)}", "weighted.arff"))


@pytest.mark.filterwarnings("ignore:.*is left out as a row identifier")
def test_the_unsupervised_methods_are_wekas_on_the_corpus(corpus_file):
    agree_with_weka(corpus_file)


def test_they_are_bins_like_any_other(iris, tmp_path):
    bins = ClassicDiscretizer("ameva").fit(iris.X, iris.y)
    bins.save(tmp_path / "cuts.json")
    loaded = ClassicDiscretizer.load(tmp_path / "cuts.json")
    assert (loaded.method, loaded.to_sql("t")) == ("ameva", bins.to_sql("t"))
    assert loaded.table("petalwidth")["count"].tolist() == [50, 54, 46]
    assert not loaded.summary()["exact"].any()
    assert LPDiscretizer.load(tmp_path / "cuts.json").cuts_ == bins.cuts_
    assert len(plot_bins(bins, "petalwidth").patches) == 9
    WekaClassifier(BAYES, discretizer=bins).fit(iris.X, iris.y).save(tmp_path / "model")
    assert WekaClassifier.load(tmp_path / "model").discretizer.method == "ameva"
