"""Weka's loader is the authority."""

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, csv_to_arff, read_dataset
from pyweka_lpdisc.files.arff import write_arff
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header
from tests.support import INPUTS, java, weka_load, with_every_column

HEAD = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
SPARSE = """@relation 'sparse rows'
@attribute x numeric
@attribute note string
@attribute day date 'dd/MM/yyyy HH:mm'
@attribute "it's \\"c\\"" {a,'b b'}
@data
{0 1e-8,1 'two\\nlines',2 '01/02/2024 10:30',3 'b b'},{3}
{0 ?, 1 plain}
{3 ?}
"""


def assert_as_weka_reads_it(data, path):
    rows = weka_load(path)
    assert data.header.relation == rows.relationName()
    assert data.header.names == [rows.attribute(at).name() for at in range(rows.numAttributes())]
    weights = np.ones(len(data.frame)) if data.weights is None else data.weights
    assert weights.tolist() == [row.weight() for row in rows]
    for at, ours in enumerate(data.header.attributes):
        theirs, values = rows.attribute(at), np.array(rows.attributeToDoubleArray(at))
        column = data.frame[ours.name]
        assert ours.kind == java("weka.core.Attribute").typeToString(theirs)
        if ours.kind == "numeric":
            assert np.array_equal(column, values, equal_nan=True)
        elif ours.kind == "date":
            assert ours.date_format == theirs.getDateFormat()
            parsed = [np.nan if pd.isna(text) else theirs.parseDate(text) for text in column]
            assert np.array_equal(parsed, values, equal_nan=True)
        else:
            labels = [theirs.value(number) for number in range(theirs.numValues())]
            assert ours.kind == "string" or list(ours.labels) == labels
            expected = [None if np.isnan(value) else labels[int(value)] for value in values]
            assert column.astype(object).where(column.notna(), None).tolist() == expected


def assert_read_and_written_as_weka_reads_it(path, folder):
    data = read_dataset(path, **with_every_column(path))
    assert_as_weka_reads_it(data, path)
    write_arff(folder / "copy.arff", data.header, [data])
    assert_as_weka_reads_it(data, folder / "copy.arff")


@pytest.mark.long
def test_the_corpus(corpus_file, tmp_path):
    assert_read_and_written_as_weka_reads_it(corpus_file, tmp_path)


def test_what_liac_arff_refuses(tmp_path):
    assert_read_and_written_as_weka_reads_it(INPUTS / "weka-only.arff", tmp_path)
    data = read_dataset(INPUTS / "weka-only.arff")
    assert (data.X["dose"].tolist(), data.weights.tolist()) == ([1.7, 8, 9], [2.5, 1, 1])


def test_sparse_rows_strings_and_dates(write, tmp_path):
    assert_read_and_written_as_weka_reads_it(write(SPARSE, "data.arff"), tmp_path)


def test_hard_names_labels_and_numbers_reach_weka_exactly(tmp_path):
    rng = np.random.default_rng(0)
    alphabet = [*"ab ,'\"\\%{}?@\t\n\r=-é漢😀", "\x01", "\x1b", "\x85", "\u2028", "\\n", "7"]

    def texts(count):
        found = ("".join(rng.choice(alphabet, rng.integers(0, 5))) for _ in range(9 * count))
        return list(dict.fromkeys(found))[:count]

    for _ in range(60):
        relation, *names = texts(4)
        nominal = Attribute(names[2], "nominal", tuple(texts(6)))
        header = Header(
            relation, (Attribute(names[0]), Attribute(names[1], "string"), nominal), names[2]
        )
        numbers = [*(rng.normal(size=5) * 10.0 ** rng.integers(-320, 300, 5)), np.nan, -np.inf]
        columns = map(np.array, [numbers, [*texts(6), None], range(-1, 6)])
        data = Dataset(header, dict(zip(names, columns, strict=True)), rng.random(7))
        write_arff(tmp_path / "hard.arff", header, [data])
        assert_as_weka_reads_it(data, tmp_path / "hard.arff")
        assert_as_weka_reads_it(read_dataset(tmp_path / "hard.arff"), tmp_path / "hard.arff")


@pytest.mark.filterwarnings("ignore:.*take no part in fitting")
def test_dates_and_strings_pass_through_discretize(write, tmp_path):
    source = write(SPARSE, "data.arff")
    csv_to_arff(source, tmp_path / "out.arff")
    before, after = weka_load(source), weka_load(tmp_path / "out.arff")
    for at in (1, 2):
        assert after.attribute(at).equals(before.attribute(at))
        assert [row.stringValue(at) for row in after] == [row.stringValue(at) for row in before]


def test_a_string_column_is_refused_by_j48_with_the_cure(write):
    path = write(SPARSE, "data.arff")
    with pytest.raises(InputError, match="leave 'note' out with ignore="):
        J48Classifier().fit(read_dataset(path).X, read_dataset(path).y)
    for cure in ("ignore", "nominal"):
        data = read_dataset(path, **{cure: "note"})
        assert J48Classifier().fit(data.X, data.y).tree_size_ == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("numeric", "relational"), "line 2: 'x' is a relational attribute"),
        (HEAD.replace("{a,b}", "{a,a}"), "line 3: duplicate label"),
        (HEAD.replace("c {", "x {"), "line 3: duplicate attribute name"),
        (HEAD + "1,a\n2,z\n", "line 6: column 'c': 'z' is not among"),
        (HEAD + "inf,a\n", "line 5: column 'x': 'inf' is not a number"),
        (HEAD + "1_0,a\n", "line 5"),
        (HEAD + "True,a\n", "line 5"),
        (HEAD + "1,a\n,a\n", "line 6: 1 values"),
        (HEAD + "1\n", "line 5: 1 values for 2"),
        (HEAD + "{1 a,0 2}\n", "line 5: a sparse row"),
        ("x,c\n1,a\n", "line 1: expected @relation"),
    ],
)
def test_what_weka_refuses_is_refused_with_its_line(text, message, write):
    path = write(text, "data.arff")
    with pytest.raises(java("java.lang.Exception")):
        weka_load(path)
    with pytest.raises(InputError, match=f"data.arff, {message}"):
        read_dataset(path)


@pytest.mark.parametrize(
    "rows",
    [
        "1 , 'x,y'",
        "?,'?'\n2, ?",
        "1,a % b,a",
        "'1',\"a\"",
        "1d,a,",
        "NaN,a",
        "1e999,a",
        "1,\ta\n\n2 a",
        "1,' a'",
    ],
)
def test_rows_that_look_like_csv_and_are_not_quite(rows, write):
    path = write(HEAD.replace("{a,b}", "{a,'x,y','?',' a'}") + rows, "data.arff")
    assert_as_weka_reads_it(read_dataset(path), path)
