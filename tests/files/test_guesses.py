"""Good files that look like something else."""

import pandas as pd
import pytest

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    apply_cuts,
    convert,
    csv_to_arff,
    read_dataset,
)
from pyweka_lpdisc.table.identifiers import names_rows
from tests.support import INPUTS


def test_labels_with_an_open_end():
    with pytest.warns(DataWarning, match="read as labels"):
        children = read_dataset(INPUTS / "open-labels.csv").X["children"]
    assert list(children.cat.categories) == ["0", "1", "2", "3+"]


def test_a_label_that_starts_with_total():
    assert read_dataset(INPUTS / "total-knee.csv").n_rows == 4


def test_a_longer_title_above_the_true_sums(write):
    with pytest.warns(DataWarning, match="totals"):
        assert read_dataset(write("site,x,y\nn,1,a\ns,2,b\nn,4,a\nTotal sales,7,\n")).n_rows == 3


def test_the_numbers_that_pandas_gives_as_names():
    with pytest.raises(InputError, match=r"header=True.*header=False"):
        read_dataset(INPUTS / "numbered-header.csv")
    assert read_dataset(INPUTS / "numbered-header.csv", header=True).n_rows == 9


def test_years_with_a_gap_as_names(write):
    rows = "".join(f"land{at},{at},{900 * at},{1100 * at},{at % 2}\n" for at in range(9))
    assert list(read_dataset(write("land,1991,1992,1994,1995\n" + rows)).X)[1] == "1991"


@pytest.mark.filterwarnings("ignore:.*a column without a name")
@pytest.mark.parametrize("columns", [{"x": [1.5, 2.5, 7]}, {0: [0, 1, 1], 1: [1, 0, 1]}])
def test_a_header_whose_first_cell_is_an_index_without_a_name(columns, write, tmp_path):
    convert(write(pd.DataFrame(columns).to_csv()), out := tmp_path / "out.csv")
    assert pd.read_csv(out).iloc[:, 1:].to_dict("list") == {
        str(name): values for name, values in columns.items()
    }


def test_id_inside_a_name(tmp_path):
    cuts = csv_to_arff(INPUTS / "inner-diameter.csv", tmp_path / "out.arff", n_intervals=2)
    assert cuts == {"pipe_ID_mm": (36,)}
    assert all(map(names_rows, ["id", "id_number", "idCustomer", "Case ID", "user.id.1", "UserID"]))


@pytest.mark.filterwarnings("ignore:.*a column without a name")
@pytest.mark.parametrize("mark", [",", "\t", ";"])
def test_a_first_column_without_a_name_that_repeats(mark, write, lpdisc, tmp_path):
    path = write((INPUTS / "unnamed-class-first.csv").read_text().replace(",", mark))
    data = read_dataset(path, class_column="column1")
    assert data.y.tolist() == ["no", "no", "yes", "yes"]
    assert data.X.to_dict("list") == {"dose": [1, 2, 8, 9], "visits": [0, 1, 1, 3]}
    cuts, out = tmp_path / "cuts.json", tmp_path / "out.csv"
    lpdisc("bins", path, "--class", 1, "--save-cuts", cuts)
    # In a short batch it may well not repeat.
    apply_cuts(cuts, write("dose,visits\nno,1,0\nyes,9,3\n".replace(",", mark), "later.csv"), out)
    assert pd.read_csv(out)["column1"].tolist() == ["no", "yes"]


def test_a_second_header_among_few_numbers(write):
    with pytest.raises(InputError, match="line 12, column 'x'"):
        read_dataset(write(("x,y\n" + "0,a\n1,b\n" * 5) * 2))
