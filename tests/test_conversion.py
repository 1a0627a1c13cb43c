import arff
import numpy as np
import pytest

from pyweka_lpdisc import InputError, convert, csv_to_arff, read_dataset
from tests.support import BREAST_CANCER, IRIS, run_python, weka_load


def test_the_output_loads_in_weka_and_in_liac_arff(write, tmp_path):
    source = write("dose,site,cured\n5.4,a,0\n5.5,b,0\n5.6,a,1\n5.7,,1\n,b,1\n")
    assert csv_to_arff(source, tmp_path / "out.arff", n_intervals=2) == {"dose": (5.55,)}
    low, high = "(-inf-5.55]", "(5.55-inf)"
    loaded = arff.loads((tmp_path / "out.arff").read_text())
    assert dict(loaded["attributes"]) == {
        "dose": [low, high],
        "site": ["a", "b"],
        "cured": ["0", "1"],
    }
    assert loaded["data"][2:] == [[high, "a", "1"], [high, None, "1"], [None, "b", "1"]]
    rows = [str(row) for row in weka_load(tmp_path / "out.arff")]
    assert rows == [f"{low},a,0", f"{low},b,0", f"{high},a,1", f"{high},?,1", "?,b,1"]


def test_every_row_lands_in_the_interval_that_holds_its_value(breast_cancer, tmp_path):
    cuts = csv_to_arff(BREAST_CANCER, tmp_path / "out.arff", n_intervals=4)
    rows = weka_load(tmp_path / "out.arff")
    for index, name in enumerate(breast_cancer.X):
        x = breast_cancer.X[name].to_numpy()
        expected = np.where(np.isnan(x), np.nan, (x[:, None] > cuts[name]).sum(axis=1))
        assert np.array_equal(rows.attributeToDoubleArray(index), expected, equal_nan=True)


def test_discretizing_needs_neither_java_nor_scikit_learn(tmp_path):
    code = """
        import sys
        from pyweka_lpdisc.cli import main
        assert main(["discretize", sys.argv[1], "-o", sys.argv[2]]) == 0
        print("loaded:", *{"jpype", "weka", "sklearn"} & set(sys.modules))
    """
    assert run_python(code, IRIS, tmp_path / "out.arff").stdout.endswith("loaded:\n")


def test_convert_writes_what_weka_reads_and_what_the_command_writes(write, lpdisc, tmp_path):
    source = write("dose;site;note;cured\n5,5;1;a;no\n-9;2;b;yes\n")
    convert(source, tmp_path / "python.arff", missing=-9, nominal="site", ignore="note")
    rows = weka_load(tmp_path / "python.arff")
    assert [str(row) for row in rows] == ["5.5,1,no", "?,2,yes"]
    assert rows.attribute("site").isNominal()
    flags = ["--missing", "-9", "--nominal", "site", "--ignore", "note"]
    lpdisc("convert", source, "-o", tmp_path / "command.arff", *flags)
    assert (tmp_path / "command.arff").read_text() == (tmp_path / "python.arff").read_text()


def test_keep_is_refused_where_it_would_drop_the_column(tmp_path):
    with pytest.raises(InputError, match="takes no keep="):
        convert(IRIS, tmp_path / "out.csv", keep="sepalwidth")
    with pytest.raises(InputError, match="takes no keep="):
        read_dataset(IRIS, keep="sepalwidth")
