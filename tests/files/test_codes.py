"""A code that is only carried through is written as it came."""

import openpyxl
import pandas as pd
import pytest

from pyweka_lpdisc import convert, csv_to_arff, read_dataset
from tests.support import INPUTS, weka_load

SUFFIXES = ["csv", "tsv", "arff", "parquet", "xlsx"]
ZIP_CODES = ["02100", "10115", "00501"]


def first_column(path):
    """As a reader that is not ours finds it."""
    if path.suffix == ".arff":
        return [str(row.stringValue(0)) for row in weka_load(path)]
    if path.suffix == ".xlsx":
        return [cell.value for cell in openpyxl.load_workbook(path).active["A"][1:]]
    if path.suffix == ".parquet":
        return pd.read_parquet(path).iloc[:, 0].tolist()
    return pd.read_csv(path, sep=r"[,\t]", engine="python", dtype=str).iloc[:, 0].tolist()


@pytest.mark.parametrize("middle", SUFFIXES)
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_convert(middle, suffix, tmp_path):
    convert(INPUTS / "zip-codes.csv", first := tmp_path / f"first.{middle}")
    convert(first, second := tmp_path / f"second.{suffix}")
    assert first_column(second) == ZIP_CODES


@pytest.mark.filterwarnings("ignore:.*nothing")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_keep(suffix, lpdisc, tmp_path):
    out = tmp_path / f"out.{suffix}"
    lpdisc("discretize", INPUTS / "zip-codes.csv", "--keep", "zip", "-o", out)
    assert first_column(out) == ZIP_CODES


@pytest.mark.parametrize("code", ["008.45", "+4930123456", '"007"'])
def test_other_codes_far_down_a_file(code, write, tmp_path):
    path = write("code,x,y\n" + "".join(f"{at},+1.5,a\n" for at in range(3000)) + f"{code},0.5,b\n")
    convert(path, out := tmp_path / "out.arff")
    assert first_column(out)[-1] == code.strip('"')
    assert weka_load(out).attribute("x").isNumeric()


def test_zeros_that_a_sheet_keeps_in_the_format_of_its_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["zip", "dose", "outcome"])
    for at, code in enumerate(ZIP_CODES):
        book.active.append([int(code), at, "no" if at else "yes"])
        book.active.cell(at + 2, 1).number_format = "00000"
    book.save(path := tmp_path / "codes.xlsx")
    convert(path, tmp_path / "converted.csv")
    csv_to_arff(path, tmp_path / "kept.csv", keep="zip")
    assert first_column(tmp_path / "converted.csv") == ZIP_CODES
    assert first_column(tmp_path / "kept.csv") == ZIP_CODES
    assert read_dataset(path, ignore="zip").X.dose.tolist() == [0, 1, 2]
