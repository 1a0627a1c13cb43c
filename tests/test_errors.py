"""A cure names an option only where that option would work."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, LPDiscretizer, csv_to_arff, read_dataset


def test_the_option_for_the_class_is_named_for_a_file_and_not_for_a_table(lpdisc, tmp_path):
    table = pd.DataFrame({"x": np.arange(50) % 7, "y": np.arange(50) / 3})
    table.to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(InputError, match=r"as the class$"):
        LPDiscretizer().fit(table[["x"]], table["y"])
    with pytest.raises(InputError, match=r"in.csv: .* as the class with class_column=$") as raised:
        csv_to_arff(tmp_path / "in.csv", tmp_path / "out.arff")
    copied = pickle.loads(pickle.dumps(raised.value))
    assert (str(copied), copied.option) == (str(raised.value), "class_column")
    printed = lpdisc("discretize", tmp_path / "in.csv", "-o", tmp_path / "out.arff", status=1)
    assert printed.err.endswith("as the class with --class\n")


def test_a_separator_is_suggested_only_for_text(tmp_path):
    table = pd.DataFrame({"only": ["a", "b", "c"]})
    table.to_csv(tmp_path / "in.csv", index=False)
    table.to_excel(tmp_path / "in.xlsx", index=False)
    with pytest.raises(InputError, match=r"name it with delimiter=$"):
        read_dataset(tmp_path / "in.csv")
    with pytest.raises(InputError, match=r"has only 'only'$"):
        read_dataset(tmp_path / "in.xlsx")
