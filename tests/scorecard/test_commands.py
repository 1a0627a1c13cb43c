"""From a CSV to a report, scores and SQL, on the command line."""

import pandas as pd
import pytest

from pyweka_lpdisc import Scorecard, ScorecardRegressor, format_table, reading
from tests.scorecard.loans import LATER, LATER_Y, OPTIONS, RISK, X, Y


def test_the_whole_job(lpdisc, tmp_path, monkeypatch):
    source, later, saved, out = (tmp_path / name for name in ("a.csv", "b.csv", "c.json", "d.csv"))
    X.assign(outcome=Y).to_csv(source, index=False)
    LATER.assign(outcome=LATER_Y).to_csv(later, index=False)
    flags = ["--pos-label", "bad", "--special-values", "months=not asked:-9", "--test", later]
    printed = lpdisc("scorecard", source, *flags, "--save", saved)
    card = Scorecard(pos_label="bad", **OPTIONS).fit(X, Y)
    assert Scorecard.load(saved).table().equals(card.table())
    assert f"later     {card.evaluate(LATER, LATER_Y)['auc']:.4f}" in printed.out
    assert "Dropped 'flat'" in printed.out
    assert printed.err.count("\n") == 1 and "labels that training did not have" in printed.err
    for_program = lpdisc("scorecard", source, *flags, "--format", "csv")
    assert len(for_program.out.splitlines()) == len(card.table()) + 1
    assert f"auc {card.evaluate(LATER, LATER_Y)['auc']:.4f}, auc_low" in for_program.err
    assert lpdisc("sql", saved, "--table", "t").out.strip() == card.to_sql("t")
    query = saved.with_suffix(".sql")
    assert lpdisc("sql", saved, "--table", "t", "-o", query).out == ""
    assert query.read_bytes() == f"{card.to_sql('t')}\n".encode()
    assert "would overwrite" in lpdisc("sql", saved, "--table", "t", "-o", saved, status=1).err

    LATER.drop(columns="flat").rename_axis("id").to_csv(later)
    monkeypatch.setattr(reading, "_CELLS_AT_ONCE", 500)
    lpdisc("predict", saved, later, "-o", out, "--keep", "id", "--reasons", 2)
    scores = pd.read_csv(out, index_col="id")
    assert scores["points"].tolist() == card.points(LATER).tolist()
    assert scores["probability"].tolist() == pytest.approx(card.predict_proba(LATER)[:, 0])
    assert (
        scores["reason_2"].fillna("").tolist()
        == card.reasons(LATER)["reason_2"].fillna("").tolist()
    )
    assert "unseen" in lpdisc("predict", saved, later, "-o", out, "--unseen", "error", status=1).err


def test_the_evidence_in_the_place_of_the_card(lpdisc, write):
    source = write(X.assign(outcome=Y).to_csv(index=False))
    later = write(LATER.assign(outcome=LATER_Y).to_csv(index=False), "later.csv")
    card = Scorecard().fit(X, Y)
    for show, table in (("summary", card.summary()), ("cutoffs", card.cutoffs(LATER, LATER_Y))):
        printed = lpdisc("scorecard", source, "--test", later, "--show", show)
        assert printed.out.startswith(format_table(table) + "\n\nThe class is")


def test_a_new_class_stops_only_the_commands_that_count_classes(lpdisc, tmp_path, monkeypatch):
    source, later, saved, out = (tmp_path / name for name in ("a.csv", "b.csv", "c.json", "d.csv"))
    X.assign(outcome=Y).to_csv(source, index=False)
    X[:250].assign(outcome=["bad"] * 249 + ["late"]).to_csv(later, index=False)
    monkeypatch.setattr(reading, "_CELLS_AT_ONCE", 500)
    for command, flag in (("scorecard", "--test"), ("bins", "--on")):
        assert "row 250, the class" in lpdisc(command, source, flag, later, status=1).err
    lpdisc("scorecard", source, "--save", saved)
    assert lpdisc("predict", saved, later, "-o", out).err == ""
    assert len(pd.read_csv(out)) == 250


def test_a_numeric_target(lpdisc, tmp_path):
    source, saved, out = (tmp_path / name for name in ("a.csv", "c.json", "d.csv"))
    X.assign(risk=RISK.round()).to_csv(source, index=False)
    lpdisc(
        "scorecard",
        source,
        "--regression",
        "--save",
        saved,
        "--test",
        source,
        "--report",
        tmp_path / "r.html",
    )
    lpdisc("predict", saved, source, "-o", out)
    assert pd.read_csv(out)["prediction"].tolist() == pytest.approx(
        ScorecardRegressor().fit(X, RISK.round()).predict(X)
    )
    assert (
        "--pdo is for two" in lpdisc("scorecard", source, "--regression", "--pdo", 9, status=1).err
    )


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.filterwarnings("ignore:.*looks like a leak")
def test_predict_says_that_a_label_is_new(suffix, lpdisc, tmp_path):
    sites = pd.DataFrame({"site": ["north", "south"] * 50})
    Scorecard().fit(sites, sites["site"] == "north").save(card := tmp_path / "card.json")
    later, path = pd.DataFrame({"site": ["north", "west"]}), tmp_path / f"later{suffix}"
    (later.to_csv if suffix == ".csv" else later.to_parquet)(path, index=False)
    printed = lpdisc("predict", card, path, "-o", tmp_path / "scores.csv")
    assert "column 'site': labels that training did not have add nothing" in printed.err


@pytest.mark.filterwarnings("ignore:.*looks like a leak")
def test_a_row_without_values_is_scored_with_a_notice(lpdisc, write, tmp_path):
    X = pd.DataFrame({"x": range(100), "z": 1})
    Scorecard().fit(X, X["x"] > 50).save(card := tmp_path / "card.json")
    printed = lpdisc("predict", card, write("x,z\n1,1\n,\n99,1\n"), "-o", out := tmp_path / "o.csv")
    assert "are kept, as all missing (1, the first on line 3)" in printed.err
    assert len(pd.read_csv(out)) == 3


def test_a_misspelled_class_is_named(lpdisc, write):
    path = write("x,c\n1,bad\n2,good\n3,good.\n")
    for command in (["scorecard"], ["bins", "--trend", "auto"]):
        assert "'good', 'good.'" in lpdisc(*command, path, status=1).err
