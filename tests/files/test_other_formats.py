"""ARFF under any name, KEEL, C4.5, XRFF and LibSVM."""

import gzip
import shutil

import pandas as pd
import pytest

from pyweka_lpdisc import DataWarning, InputError, convert, csv_to_arff, read_dataset
from tests.databases import plain_rows
from tests.support import INPUTS, IRIS, java, weka_load

KEEL = (INPUTS / "keel.dat").read_text()
XRFF = """<dataset name="r"><header><attributes>
<attribute name="y" class="yes" type="nominal">
<labels><label>no</label><label>guéri</label></labels></attribute>
<attribute name="x" type="numeric"/><attribute name="d" type="date" format="dd.MM.yyyy"/>
</attributes></header><body><instances>
<instance weight="2.5"><value>no</value><value>0.1234567890123</value><value>01.03.2024</value>
</instance>
<instance><value>guéri</value><value missing="yes"/><value>02.03.2024</value></instance>
</instances></body></dataset>"""


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a", "a.data", "a.names", "a.libsvm"])
def test_arff_under_any_name(name, lpdisc, tmp_path):
    shutil.copy(INPUTS / "arff-inside.txt", path := tmp_path / name)
    assert plain_rows(read_dataset(path).frame) == [[1, "no"], [2, "no"], [8, "yes"], [9, "yes"]]
    lpdisc("tree", path, "--intervals", 2, "--save-model", model := tmp_path / "tree.model")
    lpdisc("predict", model, path, "-o", out := tmp_path / "out.csv")
    assert pd.read_csv(out)["predicted"].tolist() == ["no", "no", "yes", "yes"]
    assert "chunks need" in lpdisc("discretize", path, "-o", out, "--chunk-rows", 2, status=1).err


@pytest.mark.parametrize("gap", ["<null>", "?"])
def test_keel(gap, write, tmp_path):
    data = read_dataset(path := write(KEEL.replace("<null>", gap), "keel.dat"))
    assert plain_rows(data.X) == [[1, 0], [None, 2], [8, 1], [9, 3]]
    assert (data.y.name, data.y.tolist()) == ("outcome", ["no", "no", "yes", "yes"])
    for write_out in (convert, csv_to_arff):
        write_out(path, out := tmp_path / "out.arff")
        assert weka_load(out).classAttribute().name() == "outcome"


def test_keel_learns_only_from_its_inputs(write):
    path = write(KEEL.replace("dose, visits", "dose"), "keel.dat")
    with pytest.warns(DataWarning, match="'visits' is left out"):
        assert list(read_dataset(path).X) == ["dose"]
    assert list(read_dataset(path, use="visits").X) == ["dose", "visits"]
    with pytest.raises(InputError, match="line 6: @outputs names 'result'"):
        read_dataset(write(KEEL.replace("@outputs outcome", "@outputs result"), "keel.dat"))


def test_a_declared_label_null_stays_one(write):
    text = "@relation r\n@attribute x real\n@attribute y {<null>,a}\n@data\n1,<null>\n2,a\n"
    assert read_dataset(write(text, "a.arff")).y.tolist() == ["<null>", "a"]


def test_c45(lpdisc, tmp_path):
    data = read_dataset(INPUTS / "c45.names")
    assert plain_rows(data.X) == [[1, "north"], [2, "south"], [None, "north"], [9, "south"]]
    assert (list(data.X), list(data.y.cat.categories)) == (["dose", "site"], ["no", "yes"])
    with pytest.warns(DataWarning, match="looks like data"):
        assert list(read_dataset(INPUTS / "c45.data").X) == ["column1", "column2"]
    names = shutil.copy(INPUTS / "c45.names", tmp_path)
    assert "there is no" in lpdisc("bins", names, status=1).err
    rows = shutil.copy(INPUTS / "c45.data", tmp_path)
    assert "would overwrite" in lpdisc("discretize", names, "-o", rows, status=1).err


def test_c45_as_people_type_it(write):
    path = write("no, yes.\r\n  \r\nx: continuous.\r\nsite: New York,\r\n  Zürich.\r\n", "a.names")
    write("\ufeff1, New York, no.\r\n2 , Zürich, yes.", "a.data")
    assert plain_rows(read_dataset(path).frame) == [[1, "New York", "no"], [2, "Zürich", "yes"]]
    for rows in ("1,Zürich\n2,Zürich,no\n", "1,Bern,no\n", "1,Zürich,no,7\n2,Zürich,no\n"):
        write(rows, "a.data")
        with pytest.raises(InputError, match=r"a\.names: Weka cannot read it.*only prose"):
            read_dataset(path)


def test_xrff(tmp_path, capfd):
    (path := tmp_path / "a.xrff.gz").write_bytes(gzip.compress(XRFF.encode()))
    data = read_dataset(path)
    assert plain_rows(data.frame) == [
        [0.1234567890123, "01.03.2024", "no"],
        [None, "02.03.2024", "guéri"],
    ]
    assert (data.y.name, data.weights.tolist(), capfd.readouterr().err) == ("y", [2.5, 1], "")
    convert(path, tmp_path / "out.arff")
    assert plain_rows(read_dataset(tmp_path / "out.arff").frame) == plain_rows(data.frame)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<value>no<", "<value>new<", "instance 1 .*not declared"),
        ("<value>02.03.2024</value>", "", "instance 2 lacks a value"),
        ("0.123", "x", "Weka cannot read it"),
        ("2.5", "-1", "not negative"),
        ("</body>", "", "not XML"),
        ("<dataset ", '<!DOCTYPE dataset [<!ENTITY a "b">]><dataset ', "entity"),
        ("<dataset ", '<!DOCTYPE dataset SYSTEM "own.dtd"><dataset ', "outside DTD"),
    ],
)
def test_bad_xrff(old, new, message, write):
    with pytest.raises(InputError, match=message):
        read_dataset(write(XRFF.replace(old, new), "a.xrff"))


@pytest.mark.parametrize(
    ("saver", "name"), [("XRFF", "a.xrff"), ("C45", "a.names"), ("LibSVM", "a.libsvm")]
)
def test_what_weka_saves_gets_the_cuts_of_its_arff(saver, name, tmp_path):
    saver = java(f"weka.core.converters.{saver}Saver")()
    saver.setInstances(weka_load(IRIS))
    saver.setFile(java("java.io.File")(str(tmp_path / name)))
    saver.writeBatch()
    out = tmp_path / "out.arff"
    assert [*csv_to_arff(tmp_path / name, out).values()] == [*csv_to_arff(IRIS, out).values()]


@pytest.mark.parametrize("name", ["dense.libsvm", "dense", "dense.txt"])
def test_libsvm(name, tmp_path):
    data = read_dataset(shutil.copy(INPUTS / "dense.libsvm", tmp_path / name))
    assert data.X.to_dict("list") == {"att_1": [1, 2, 8, 9], "att_2": [0.5, 0.25, 0.75, 0.5]}
    assert data.y.tolist() == ["-1", "-1", "1", "1"]


def test_a_later_libsvm_batch_may_leave_out_its_zeros(write, lpdisc, tmp_path):
    cuts, out = tmp_path / "cuts.json", tmp_path / "out.csv"
    lpdisc("bins", INPUTS / "dense.libsvm", "--intervals", 2, "--save-cuts", cuts)
    lpdisc("apply", cuts, write("+1 1:9\n-1\n", "later.libsvm"), "-o", out)
    found = pd.read_csv(out)
    assert (found["att_1"].tolist(), found["class"].tolist()) == (["(5-inf)", "(-inf-5]"], [1, -1])
    assert found["att_2"].str.startswith("(-inf").all()


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 2:1 1:2\n", "ascending pairs"), ("1 99999999:1\n", "limit"), ("# none\n", "no data rows")],
)
def test_bad_libsvm(text, message, write):
    with pytest.raises(InputError, match=message):
        read_dataset(write(text, "a.libsvm"))
