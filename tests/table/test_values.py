"""One value gives one result, whichever way it comes."""

import csv
import json
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyweka_lpdisc import (
    DataWarning,
    InputError,
    J48Classifier,
    LPDiscretizer,
    Scorecard,
    WekaClassifier,
    apply_cuts,
    csv_to_arff,
    read_dataset,
    to_weka,
)
from tests.databases import plain_rows
from tests.support import BAYES, FIXTURES, INPUTS, PENGUINS, weka_load

RNG = np.random.default_rng(0)
STEP = RNG.integers(0, 3, 900)
Y = pd.Series(np.where(RNG.logistic(1.5 * STEP - 2) > 0, "yes", "no"), name="y")
LATER = 'region,n\nEU,1\nNA,1\n,1\nN/A,1\n"",1\nnull,1\nUS,1\n'


def regions(*labels):
    return pd.DataFrame({"region": np.array(labels, dtype=object)[STEP]})


@pytest.mark.parametrize("labels", [("EU", "US", "NA"), ("EU", "US", ""), ("EU", "US", "None")])
@pytest.mark.filterwarnings("ignore:.*is kept as a label")
def test_the_command_pandas_and_sql_give_the_same_points(labels, database, write, lpdisc, tmp_path):
    later, card, out = write(LATER, "later.csv"), tmp_path / "card.json", tmp_path / "out.csv"
    regions(*labels).assign(y=Y).to_csv(tmp_path / "in.csv", index=False)
    lpdisc("scorecard", tmp_path / "in.csv", "--save", card)
    lpdisc("predict", card, later, "-o", out)
    points = pd.read_csv(out)["points"].tolist()
    assert points[0] > points[-1] > points[1] and len(set(points[1:-1])) == 1
    for fitted in (Scorecard.load(card), Scorecard().fit(regions(*labels), Y)):
        for rows in (pd.read_csv(later), pd.read_csv(later, keep_default_na=False)):
            assert fitted.points(rows[["region"]]).tolist() == points
            database.load("t", {"region": "TEXT"}, plain_rows(rows[["region"]]))
            assert [
                row[0] for row in database.select(fitted.to_sql("t", database.dialect))[1]
            ] == points


def test_na_stays_apart_from_null_if_training_had_both():
    card = Scorecard().fit(regions(None, "EU", "NA"), Y)
    null, eu, na = card.points(pd.DataFrame({"region": [None, "EU", "NA"]}))
    assert null > eu > na


@pytest.mark.parametrize("options", [{}, {"group_labels": True}])
def test_a_null_gets_the_label_na_in_bins_sql_dask_and_weka(options, database, write):
    X, later = regions("EU", "US", "NA"), pd.DataFrame({"region": ["NA", None, "EU"]})
    bins = LPDiscretizer(encode="interval", **options).fit(X, Y)
    expected = [["NA"], ["NA"], ["EU"]]
    assert plain_rows(bins.transform(later)) == expected
    assert plain_rows(bins.fit(dd.from_pandas(X, 3), Y).transform(later)) == expected
    database.load("t", {"region": "TEXT"}, plain_rows(later))
    assert database.select(bins.to_sql("t", database.dialect))[1] == expected
    model = WekaClassifier(BAYES, discretizer=bins).fit(X, Y)
    text = "@relation r\n@attribute region {EU,NA,US}\n@attribute y {no,yes}\n@data\n?,?\n"
    in_weka = to_weka(model).jobject.distributionForInstance(weka_load(write(text, "a.arff"))[0])
    assert model.predict_proba(later)[:2].tolist() == [list(in_weka)] * 2


def test_a_stored_card_still_takes_na_for_an_unseen_label(tmp_path):
    Scorecard().fit(regions("EU", "US", None), Y).save(path := tmp_path / "card.json")
    content = json.loads(path.read_text())
    for key in ("na_is_missing", "left_out", "given_names"):  # as version 1 has it
        del content["bins"]["header"][key]
    path.write_text(json.dumps(content | {"version": 1}))
    for _ in range(2):
        card = Scorecard.load(path)
        na, new, null = card.points(pd.DataFrame({"region": ["NA", "new", None, "EU"]}))[:3]
        assert na == new != null
        card.save(path)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.filterwarnings("ignore:.*is kept as a label")
@pytest.mark.parametrize(("mark", "site"), [("", "NA"), ("n/a", "NA"), ("NA", None)])
def test_na_is_a_missing_label_where_it_is_a_missing_number(mark, site, quoting, tmp_path):
    table = pd.DataFrame({"x": ["1", mark, "3"], "site": ["a, b", "NA", "a, b"], "y": [0, 1, 1]})
    table.to_csv(tmp_path / "in.csv", index=False, quoting=quoting)
    assert plain_rows(read_dataset(tmp_path / "in.csv").X) == [
        [1, "a, b"],
        [None, site],
        [3, "a, b"],
    ]


@pytest.mark.parametrize("chunk_rows", [None, 50])
def test_a_file_from_r_without_quotes_has_the_missing_values_that_pandas_finds(
    chunk_rows, tmp_path
):
    csv_to_arff(PENGUINS, tmp_path / "out.arff", class_column="species", chunk_rows=chunk_rows)
    written = read_dataset(tmp_path / "out.arff", class_column="species").X
    assert written.isna().equals(pd.read_csv(PENGUINS).drop(columns="species").isna())
    assert list(written["sex"].cat.categories) == ["male", "female"]


@pytest.mark.filterwarnings("ignore:.*is kept as a label")
def test_na_stays_a_label_beside_a_place_or_in_a_declared_column(write):
    path = write("x,region,grade,y\n1,EU,A,0\nNA,NA,NA,1\n")
    assert plain_rows(read_dataset(path).X)[1] == [None, "NA", None]
    assert plain_rows(read_dataset(path, nominal="grade").X)[1] == [None, "NA", "NA"]


@pytest.mark.parametrize("kind", [object, "string", "category"])
def test_an_empty_text_is_missing(kind, tmp_path):
    X = regions("EU", "US", "").astype(kind)
    expected = Scorecard().fit(regions("EU", "US", None), Y).table()
    assert Scorecard().fit(X, Y).table().equals(expected)
    X.assign(y=Y).to_parquet(tmp_path / "in.parquet")
    assert read_dataset(tmp_path / "in.parquet").X["region"].isna().tolist() == list(STEP == 2)


@pytest.mark.filterwarnings("ignore:.*is read as")
@pytest.mark.parametrize(
    "spell", [str, " {:.2f} ".format, "${:,.2f}".format, lambda v: str(v).replace(".", ",")]
)
def test_numbers_as_text_are_read_as_in_a_csv_file(spell, tmp_path):
    X = pd.DataFrame({"x": (1000 * STEP + RNG.random(900) * 1500).round(2)})
    texts = X.map(spell)
    X.loc[:1, "x"], texts.loc[:1, "x"] = np.nan, ["NA", ""]
    expected = LPDiscretizer().fit(X, Y)
    for rows in (texts, pl.from_pandas(texts), dd.from_pandas(texts, 2)):
        assert LPDiscretizer().fit(rows, Y).cuts_ == expected.cuts_
    assert expected.transform(texts).equals(expected.transform(X))
    texts.assign(y=Y).to_parquet(tmp_path / "in.parquet")
    assert csv_to_arff(tmp_path / "in.parquet", tmp_path / "out.arff") == expected.cuts_
    assert LPDiscretizer().fit(texts[:20].astype("category"), Y[:20]).cuts_ == {}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "3", "oops"], "'oops' is not a number.*category"),
        (["1,234", "5,678", "7", "8"], "thousands separator"),
        ([f"{at} mg" for at in range(24)], "without units"),
        (2**53 + np.arange(4), "more digits than a double"),
        ([Decimal(2**70 + at) for at in range(4)], "more digits than a double"),
        (["1152921504606846976", "1152921504606847000"] * 2, "more digits"),
    ],
)
def test_what_cannot_be_read_as_numbers_is_refused(cells, message, tmp_path):
    table = pd.DataFrame({"x": cells, "y": np.arange(len(cells)) % 2})
    with pytest.raises(InputError, match=message):
        LPDiscretizer().fit(table[["x"]], table["y"])
    table.to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(InputError, match="'x'"):
        read_dataset(tmp_path / "in.csv")


@pytest.mark.parametrize("n_rows", [4, 3000])
def test_codes_with_and_without_a_zero_stay_apart(n_rows, tmp_path):
    table = pd.DataFrame({"code": ["1", "2"] * n_rows + ["01"], "y": [0, 1] * n_rows + [1]})
    table.to_csv(tmp_path / "in.csv", index=False)
    with pytest.warns(DataWarning, match="both of '1', '01'"):
        assert read_dataset(tmp_path / "in.csv").X["code"].tolist() == table["code"].tolist()
    assert LPDiscretizer().fit(table[["code"]], table["y"]).cuts_ == {}


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_durations_are_cut(suffix, lpdisc, tmp_path):
    X, y = pd.DataFrame({"wait": pd.to_timedelta([1, 2, 3, 50, 60, 70], "h")}), [*"aaabbb"]
    later, path = X - pd.Timedelta(1, "min"), tmp_path / f"in{suffix}"
    assert LPDiscretizer(n_intervals=2).fit(X, y).bins_ == {"wait": ["1 days"]}
    assert J48Classifier().fit(X, y).predict(later).tolist() == y
    getattr(X.assign(y=y), f"to_{suffix[1:]}")(path, index=False)
    lpdisc("tree", path, "--intervals", 2, "--save-model", model := tmp_path / "tree.model")
    getattr(later, f"to_{suffix[1:]}")(later_path := tmp_path / f"later{suffix}", index=False)
    lpdisc("predict", model, later_path, "-o", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["predicted"].tolist() == y
    assert read_dataset(path, nominal="wait").X["wait"].dtype == "category"


DAYS = pd.to_datetime(
    ["2023-01-03", "2023-02-17", "2023-03-28", "2023-09-02", "2023-10-19", "2023-11-30"]
)


@pytest.mark.parametrize(
    "format",
    [
        "%d %b %Y",
        "%B %d, %Y",
        "%d-%b-%y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y %H:%M",
        "%Y/%m/%d",
        "%m/%d/%y",
    ],
)
def test_dates_as_people_write_them_are_cut(format, tmp_path):
    X = pd.DataFrame({"opened": DAYS.strftime(format)})
    LPDiscretizer(n_intervals=2, cut_dates=True).fit(X, [*"aaabbb"]).save(tmp_path / "cuts.json")
    bins = LPDiscretizer.load(tmp_path / "cuts.json")
    assert bins.bins_ == {"opened": ["2023-06-15"]}
    # Alone, these leave day and month in doubt, but training has settled that.
    later = pd.DataFrame({"opened": pd.to_datetime(["2023-02-11", "2023-11-02"]).strftime(format)})
    assert bins.transform(later)["opened"].tolist() == [0, 1]
    later.to_csv(tmp_path / "later.csv", index=False)
    apply_cuts(tmp_path / "cuts.json", tmp_path / "later.csv", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["opened"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["03/04/2023", "05/06/2023", "01/01/2023"], "nothing tells the day from the month"),
        (["13/04/2023", "04/13/2023", "01/01/2023"], "starts with its day"),
        (["03 Jan 2023", "04 Jan 2023", "soon"], "'soon' is not a date"),
        (["03 Jan 2023", "04 Jan 2023", "31 Feb 2023"], "needs values such as"),
    ],
)
def test_dates_in_doubt_are_refused(dates, message):
    with pytest.raises(InputError, match=message):
        LPDiscretizer(cut_dates=True).fit(pd.DataFrame({"opened": dates}), [*"aab"])


def test_labels_that_are_no_dates_stay():
    X = pd.DataFrame(
        {"version": ["v1.2.10", "v1.3.11"], "month": ["May", "June"], "odds": ["1/2", "3/4"]}
    )
    assert LPDiscretizer(cut_dates=True).fit(X, [*"ab"]).cuts_ == {}


def test_the_shared_files_with_dates(lpdisc):
    printed = lpdisc("bins", INPUTS / "written-dates.csv", "--cut-dates", "--intervals", 2).out
    assert "(-inf to 2023-06-15]" in printed
    with pytest.raises(InputError, match=r"line 5: .*'AM' after its date"):
        read_dataset(INPUTS / "afternoon.arff")


@pytest.mark.parametrize("flags", [[], ["--mode", "dynamic"], ["--encode", "ordinal"], None])
def test_newly_saved_cuts_mean_one_thing(flags, database, lpdisc, tmp_path):
    source, cuts, out = INPUTS / "clean.csv", tmp_path / "cuts.json", tmp_path / "out.csv"
    data = read_dataset(source)
    if flags is None:
        LPDiscretizer(n_intervals=2).fit(data.X, data.y).save(cuts)
    else:
        lpdisc("discretize", source, "-o", out, "--intervals", 2, "--save-cuts", cuts, *flags)
    lpdisc("apply", cuts, source, "-o", out)
    expected = plain_rows(pd.read_csv(out)[["dose"]])
    assert expected[0] == ["(-inf-5]" if flags == [] else 0]
    assert plain_rows(LPDiscretizer.load(cuts).transform(data.X)) == expected
    database.load("t", {"dose": "DOUBLE"}, plain_rows(data.X))
    query = lpdisc("sql", cuts, "--table", "t", "--dialect", database.dialect).out
    assert database.select(query)[1] == expected


def test_stored_cuts_keep_both_their_meanings(write, tmp_path):
    content = json.loads((FIXTURES / "cuts-version-1.json").read_text())
    assert (content["mode"], content["estimator"]["encode"]) == ("static", "ordinal")
    bins = LPDiscretizer.load(FIXTURES / "cuts-version-1.json")
    rows = pd.DataFrame({name: [None] for name in bins.feature_names_in_}).assign(dose=1.0)
    rows.to_csv(tmp_path / "in.csv", index=False)
    apply_cuts(FIXTURES / "cuts-version-1.json", tmp_path / "in.csv", tmp_path / "out.csv")
    assert bins.transform(rows)["dose"][0] == 0
    assert pd.read_csv(tmp_path / "out.csv")["dose"][0].startswith("(-inf")


def test_a_label_with_white_space_around_it_in_sql(database):
    bins = LPDiscretizer(group_labels=True).fit(regions("EU", "US", "JP"), Y)
    later = pd.DataFrame({"region": ["US\t", "JP\r", "\tEU\r\n", "US\xa0", " JP ", "\t"]})
    database.load("t", {"region": "TEXT"}, plain_rows(later))
    found = database.select(bins.to_sql("t", database.dialect))[1]
    assert found == plain_rows(bins.transform(later)) == [[1], [2], [0], [1], [2], [None]]


@pytest.mark.parametrize("is_single", [True, False])
def test_a_32_bit_number_on_a_cut_in_sql(is_single, database):
    options = {"fixed_bins": {"x": [0.1, 0.3, 0.7, 123456.7]}, "special_values": [0.2]}
    bins = LPDiscretizer(**options).fit(pd.DataFrame({"x": [0, 1]}), [0, 1])
    edges = np.float32([0.1, 0.2, 0.3, 0.7, 123456.7])
    values = np.r_[edges, np.nextafter(edges, np.inf), np.nextafter(edges, -np.inf)]
    is_single = is_single and database.dialect != "sqlite"
    kind = {"mysql": "FLOAT"}.get(database.dialect, "REAL") if is_single else "DOUBLE"
    database.load("t", {"x": kind}, [[value] for value in values.tolist()])
    expected = bins.transform(pd.DataFrame({"x": values if is_single else values.tolist()}))
    assert database.select(bins.to_sql("t", database.dialect))[1] == plain_rows(expected)
    assert expected["x"][2] == (1 if is_single else 2)


@pytest.mark.parametrize("kind", ["zoned", "plain", "text"])
def test_the_time_zone_of_a_database_changes_no_bin(kind, database):
    X = pd.DataFrame({"seen": pd.date_range("2024-02-29 12:00", periods=24, freq="h")})
    bins = LPDiscretizer(cut_dates=True, fixed_bins={"seen": ["2024-03-01"]})
    expected = plain_rows(bins.fit_transform(X, np.arange(24) % 2))
    is_mysql = database.dialect == "mysql"
    types = {"zoned": "TIMESTAMP", "plain": "DATETIME"} if is_mysql else {"plain": "TIMESTAMP"}
    times = X["seen"].dt.tz_localize("UTC").dt.tz_convert("America/Lima")
    has_offset = kind == "text" or (kind == "zoned" and not is_mysql)
    if is_mysql:
        database.run("SET time_zone = '+00:00'")
    rows = [[str(each)] for each in (times if has_offset else X["seen"])]
    database.load("t", {"seen": ({"zoned": "TIMESTAMPTZ", "text": "TEXT"} | types)[kind]}, rows)
    if database.dialect != "sqlite":
        database.run("SET time_zone = '+09:00'" if is_mysql else "SET TimeZone = 'Asia/Tokyo'")
    assert database.select(bins.to_sql("t", database.dialect))[1] == expected


def test_a_date_that_is_not_iso_gets_no_bin_in_sql(database):
    bins = LPDiscretizer(n_intervals=2, cut_dates=True).fit(pd.DataFrame({"d": DAYS}), [*"aaabbb"])
    database.load("t", {"d": "TEXT"}, [["2023-01-01"], ["03/04/23"], ["05 Mar 2023"]])
    assert database.select(bins.to_sql("t", database.dialect))[1] == [[0], [None], [None]]
