import json

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    LPDiscretizer,
    WekaClassifier,
    apply_cuts,
    csv_to_arff,
    read_dataset,
)
from tests.support import BREAST_CANCER, FIXTURES, INPUTS, weka_load

VERSION_1 = FIXTURES / "cuts-version-1.json"
VERSION_2 = FIXTURES / "cuts-version-2.json"


@pytest.fixture
def applied(write, tmp_path):
    """The data lines that the version 1 fixture gives for some new rows."""

    def apply(text, name="new.csv", **options):
        apply_cuts(VERSION_1, write(text, name), tmp_path / "new.out.arff", **options)
        return (tmp_path / "new.out.arff").read_text().partition("@data\n")[2].splitlines()

    return apply


@pytest.mark.parametrize("mode", ["static", "dynamic"])
def test_a_later_batch_gets_the_training_header(mode, lpdisc, tmp_path):
    train, test, cuts = (tmp_path / name for name in ("train.arff", "test.arff", "cuts.json"))
    lpdisc("discretize", INPUTS / "clean.csv", "-o", train, "--save-cuts", cuts, "--mode", mode)
    lpdisc("apply", cuts, INPUTS / "later-batch.csv", "-o", test)
    assert test.read_text().split("@data")[0] == train.read_text().split("@data")[0]
    assert weka_load(test).equalHeaders(weka_load(train))
    expected = ["(-inf-5],yes", "(5-inf),yes"] if mode == "static" else ["0,yes", "1,yes"]
    assert [str(row) for row in weka_load(test)] == expected


@pytest.mark.parametrize(
    "path", [BREAST_CANCER, INPUTS / "weka-only.arff", INPUTS / "hard-labels.csv"]
)
@pytest.mark.parametrize("options", [{}, {"class_column": -2, "nominal": -2}])
def test_cuts_saved_from_python_give_the_file_that_discretize_writes(path, options, tmp_path):
    data = read_dataset(path, **options)
    fitted = LPDiscretizer(n_intervals=np.int64(2), encode="interval")
    fitted.fit(data.X, data.y, data.weights)
    fitted.save(tmp_path / "cuts.json")
    csv_to_arff(path, tmp_path / "direct.arff", n_intervals=2, **options)
    apply_cuts(tmp_path / "cuts.json", path, tmp_path / "applied.arff")
    assert (tmp_path / "applied.arff").read_text() == (tmp_path / "direct.arff").read_text()
    loaded = LPDiscretizer.load(tmp_path / "cuts.json")
    assert (loaded.get_params(), loaded.scores_) == (fitted.get_params(), fitted.scores_)
    assert loaded.transform(data.X).equals(fitted.transform(data.X))


def test_version_1_loads_for_good(applied):
    assert LPDiscretizer.load(VERSION_1).cuts_ == {"dose": (5.0,)}
    assert applied("site;dose;cured\n01;5,5;yes\n1;-999;\n") == ["(5-inf),01,yes", "?,1,?"]


def test_the_class_may_be_absent_and_extra_columns_are_mentioned(applied):
    with pytest.warns(DataWarning, match="left out: 'note'"):
        assert applied("note,site,dose\nx,1,5\n") == ["(-inf-5],1,?"]
    arff = "@relation r\n@attribute site {1,north}\n@attribute dose real\n@data\nnorth,9,{2}\n"
    assert applied(arff, "new.arff") == ["(5-inf),north,?,{2}"]


def test_a_missing_attribute_or_an_unseen_label_is_an_error(applied):
    with pytest.raises(InputError, match=r"new.csv: the data lacks 'site', which"):
        applied("dose,cured\n1,no\n")
    new_site = "dose,site\n1,north\n2,south\n"
    with pytest.raises(InputError, match=r"line 3, column 'site': the label 'south'.*unseen="):
        applied(new_site)
    with pytest.warns(DataWarning, match="unseen labels are read as missing"):
        assert applied(new_site, unseen="missing")[1] == "(-inf-5],?,?"


@pytest.mark.parametrize(
    "change",
    [
        {"format": "other"},
        {"version": "1"},
        {"version": 0},
        {"cuts": {"dose": [5, 4]}},
        {"cuts": {"dose": ["5"]}},
        {"cuts": {"dose": [float("nan")]}},
        {"cuts": {}},
        {"header": None},
        {"header": {}},
        {"mode": "other"},
        {"settings": {"colour": 1}},
    ],
)
def test_a_damaged_file_is_refused(change, write):
    with pytest.raises(InputError, match=r"cuts.json is damaged"):
        LPDiscretizer.load(
            write(json.dumps(json.loads(VERSION_1.read_text()) | change), "cuts.json")
        )


def test_a_file_cut_short_or_of_a_newer_version_is_refused(write):
    text = VERSION_1.read_text()
    for length in range(0, len(text) - 2, 7):
        with pytest.raises(InputError, match="is damaged"):
            LPDiscretizer.load(write(text[:length], "cuts.json"))
    with pytest.raises(InputError, match=r"format version 9.*upgrade"):
        LPDiscretizer.load(write('{"format": "lpdisc-cuts", "version": 9}', "cuts.json"))


def test_version_1_has_no_counts():
    with pytest.raises(InputError, match=r"'dose' has no counts.*version 1"):
        LPDiscretizer.load(VERSION_1).table("dose")


def test_version_2_loads_for_good():
    bins = LPDiscretizer.load(VERSION_2)
    assert bins.table("dose")[["label", "no", "yes"]].to_numpy().tolist() == [
        ["(-inf-5]", 9, 0],
        ["(5-inf)", 0, 9],
        ["Special -9", 2, 1],
        ["Missing", 1, 2],
    ]
    rows = pd.DataFrame({"dose": [5, -9, -999], "site": ["north", "west", None]})
    expected = [[np.log(19), np.log(25)], [np.log(2), -np.log(25)], [-np.log(2), 0]]
    assert bins.transform(rows).to_numpy() == pytest.approx(np.array(expected))
    model = WekaClassifier.load(FIXTURES / "trial-version-2.model")
    assert model.predict(rows).tolist() == ["no", "yes", "yes"]


def test_version_3_opens_whole():
    bins = LPDiscretizer.load(FIXTURES / "cuts-version-3.json")
    assert bins.table("dose")[["label", "no", "yes"]].to_numpy().tolist() == [
        ["(-inf-5]", 4, 0],
        ["(5-inf) or Missing", 0, 6],
        ["not asked", 1, 1],
    ]
    days = pd.to_datetime(["2024-01-04", "2024-01-05"])
    rows = pd.DataFrame({"dose": [5, None], "site": ["n", "new"], "day": days})
    pure = (4 + 5 / 12) / 5 / (7 / 12 / 7)
    odds = [[pure, 3 / 5 * 7, pure], [(5 / 12 / 5) / ((6 + 7 / 12) / 7), 1, 1 / 5]]
    assert bins.transform(rows).to_numpy() == pytest.approx(np.log(odds))
    model = WekaClassifier.load(FIXTURES / "trial-version-3.model")
    assert model.predict(rows.assign(site=["n", "s"])).tolist() == ["no", "yes"]


def test_cuts_that_are_edited_in_the_file_hold_and_lose_their_counts(write):
    content = json.loads(VERSION_2.read_text()) | {"cuts": {"dose": [4]}}
    bins = LPDiscretizer.load(write(json.dumps(content), "cuts.json"))
    assert bins.cuts_ == {"dose": (4,)}
    with pytest.raises(InputError, match="set by hand"):
        bins.table("dose")


@pytest.mark.parametrize(
    "change", [{"groups": [["north"]]}, {"counts": [[1, 2]]}, {"missing": 1}, {"special": "x"}]
)
def test_damaged_bins_are_refused(change, write):
    content = json.loads(VERSION_2.read_text())
    content["bins"]["site"] |= change
    with pytest.raises(InputError, match="is damaged"):
        LPDiscretizer.load(write(json.dumps(content), "cuts.json"))


def test_the_evidence_of_version_2_survives_being_saved_again(tmp_path):
    LPDiscretizer.load(VERSION_2).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["version"] == 5
    woe = LPDiscretizer.load(tmp_path / "again.json").table("dose")["woe"]
    assert woe[0] == pytest.approx(np.log(19))


def test_a_blank_line_of_a_single_column_stays_a_row_wherever_a_chunk_ends(write, tmp_path):
    LPDiscretizer().fit(pd.DataFrame({"x": [1, 2]}), ["a", "b"]).save(cuts := tmp_path / "c.json")
    later = write("x\n" + "1\n\n\n" * 2000 + "2\n\n")
    with pytest.warns(DataWarning, match=r"kept, as all missing \(4,000"):
        apply_cuts(cuts, later, tmp_path / "out.arff", chunk_rows=7)
    assert read_dataset(tmp_path / "out.arff").n_rows == 6001


def test_a_new_file_stores_one_encoding_and_damage_names_its_field(write, tmp_path):
    csv_to_arff(
        BREAST_CANCER, tmp_path / "out.arff", mode="dynamic", save_cuts=tmp_path / "new.json"
    )
    content = json.loads((tmp_path / "new.json").read_text())
    assert ("mode" in content, content["estimator"]["encode"]) == (False, "ordinal")
    content["header"]["attributes"][2]["name"] = 7
    with pytest.raises(InputError, match=r"is damaged.*header\.attributes\[2\]\.name"):
        LPDiscretizer.load(write(json.dumps(content), "cuts.json"))
