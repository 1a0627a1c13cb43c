import tracemalloc

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, csv_to_arff
from tests.support import IRIS


def write_table(path, rows):
    """Labels, a class and missing values that first appear long after the first chunk."""
    rng = np.random.default_rng(0)
    y = np.sort(rng.integers(0, 3, rows))
    x = np.where(np.arange(rows) % 1700 == 1699, np.nan, (y + rng.normal(size=rows)).round(4))
    site = np.where(np.arange(rows) < 1200, "01", rng.choice(["a", "b", "b,c"], rows))
    pd.DataFrame({"x": x, "site": site, "w": rng.integers(0, 3, rows), "y": y}).to_csv(
        path, index=False
    )
    return path


@pytest.mark.parametrize(
    "options", [[], ["--resolution", 0.25, "--weights", "w", "--mode", "dynamic"]]
)
def test_chunks_give_the_same_files(options, lpdisc, tmp_path):
    source = write_table(tmp_path / "in.csv", 5000)
    outputs = []
    for chunks in ([], ["--chunk-rows", 333]):
        out, cuts, applied = (tmp_path / name for name in ("o.arff", "c.json", "a.arff"))
        printed = lpdisc("discretize", source, "-o", out, "--save-cuts", cuts, *options, *chunks)
        lpdisc("apply", cuts, source, "-o", applied, *options[2:4], *chunks)
        assert applied.read_text() == out.read_text()
        outputs.append((printed, out.read_text(), cuts.read_text()))
    assert outputs[0] == outputs[1]


@pytest.mark.long
def test_memory_does_not_grow_with_the_rows(tmp_path):
    # CAMI would add a table of logarithms, which grows up to a bound of 8 MB.
    options = {"resolution": 0.1, "objective": "inconsistency"}

    def peak(rows):
        source = write_table(tmp_path / "in.csv", rows)
        tracemalloc.start()
        try:
            csv_to_arff(source, tmp_path / "out.arff", chunk_rows=2000, **options)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(5000)  # loads the kernels
    assert peak(80_000) < 1.5 * peak(10_000)


def test_a_fault_in_a_late_chunk_is_named_and_leaves_no_output(lpdisc, tmp_path):
    source = write_table(tmp_path / "in.csv", 5000)
    lpdisc("discretize", source, "-o", tmp_path / "o.arff", "--save-cuts", tmp_path / "c.json")
    before = (tmp_path / "o.arff").read_text()
    source.write_text(source.read_text() + "oops,a,1,2\n")
    printed = lpdisc(
        "apply",
        tmp_path / "c.json",
        source,
        "-o",
        tmp_path / "o.arff",
        "--chunk-rows",
        100,
        status=1,
    )
    assert "line 5002, column 'x'" in printed.err
    assert (tmp_path / "o.arff").read_text() == before


def test_what_chunks_cannot_do(tmp_path):
    with pytest.raises(InputError, match="chunks need a CSV"):
        csv_to_arff(IRIS, tmp_path / "o.arff", chunk_rows=10)
    with pytest.raises(InputError, match="looks continuous"):
        csv_to_arff(
            write_table(tmp_path / "in.csv", 5000),
            tmp_path / "o.arff",
            class_column="x",
            chunk_rows=10,
        )
