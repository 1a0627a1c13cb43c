"""Java's SimpleDateFormat is the authority."""

import re

import numpy as np
import pandas as pd
import pytest

from pyweka_lpdisc import (
    InputError,
    J48Classifier,
    LPDiscretizer,
    apply_cuts,
    csv_to_arff,
    read_dataset,
)
from tests.support import INPUTS, java


def milliseconds(table):
    return table.to_numpy("datetime64[ms]").astype(np.int64).tolist()


def dates_file(pattern, rows):
    return f'@relation r\n@attribute d date "{pattern}"\n@attribute c {{a,b}}\n@data\n{rows}'


def test_the_sample_file():
    data = read_dataset(INPUTS / "yearless-dates.arff")
    day, _, at, zoned = milliseconds(data.X)[0]  # the century of its "55" moves with today
    assert [day, at, zoned] == [6220800000, 36000005, 1577901600000]


@pytest.mark.parametrize(
    "pattern",
    [
        *("MM-dd", "dd/MM/yy", "yyMMddHHmmss", "y-M-d", "HH:mm:ss.S", "ss.SSSSS", "yyyy-DDD"),
        *("EEE, d MMM yyyy HH:mm Z", "dMMMMyyyy h 'o''clock' a", "yyyy-MM-dd'T'kk:mmXXX", "K a z"),
    ],
)
def test_random_times_are_read_as_java_reads_them(pattern, write):
    rng = np.random.default_rng(0)
    writer, reader = (
        java("java.text.SimpleDateFormat")(pattern, java("java.util.Locale").US) for _ in range(2)
    )
    zone, texts, expected = java("java.util.TimeZone").getTimeZone, [], []
    for time in rng.integers(-2e13, 4e12, 200).tolist():
        zoned = pattern[-1] in "zZX"
        writer.setTimeZone(zone(rng.choice(["GMT+05:30", "GMT-08:00", "EST"]) if zoned else "UTC"))
        text = str(writer.format(java("java.util.Date")(time)))
        if pattern != "MM-dd" or text != "02-29":
            reader.setTimeZone(zone("UTC"))
            texts.append(text)
            expected.append([reader.parse(text).getTime()])
    path = write(dates_file(pattern, "".join(f'"{text}",a\n' for text in texts) + "{}"), "d.arff")
    assert milliseconds(read_dataset(path).X) == [*expected, [0]]


def test_an_ambiguous_zone_is_refused_when_a_number_is_needed(write):
    data = read_dataset(write(dates_file("HH z", '"10 IST",a\n"11 IST",b'), "d.arff"))
    with pytest.raises(InputError, match="'IST' is ambiguous"):
        J48Classifier().fit(data.X, data.y)


@pytest.mark.parametrize("rest", ["+05:00", ".5", " PM"])
def test_text_after_the_format_is_refused_where_java_would_drop_it(rest, write):
    pattern, text = "yyyy-MM-dd'T'HH:mm:ss", "2024-03-01T09:00:00"
    reader = java("java.text.SimpleDateFormat")(pattern)
    assert reader.parse(text + rest) == reader.parse(text)
    with pytest.raises(InputError, match=f"line .*{re.escape(repr(rest.strip()))} after its date"):
        read_dataset(write(dates_file(pattern, f'"{text}{rest}",a'), "d.arff"))


def test_saved_cuts_leave_the_dates_of_an_arff_file_as_spelled(write, tmp_path):
    texts = ["2024-3-1T21:00:00", "2024-03-01T6:0:0"]
    rows = f"{texts[0]},1,a\n{texts[1]},2,b\n"
    header = "@relation r\n@attribute d date\n@attribute x real\n@attribute c {a,b}\n@data\n"
    source = write(header + rows, "d.arff")
    csv_to_arff(source, tmp_path / "train.arff", save_cuts=(saved := tmp_path / "cuts.json"))
    apply_cuts(saved, source, out := tmp_path / "out.csv")
    assert pd.read_csv(out)["d"].tolist() == texts


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("rest", ["+05:00", "Z", ".5", ".250000", ".250-08:00"])
def test_later_iso_text_keeps_its_zone_and_its_fraction(rest, suffix, tmp_path):
    days = pd.date_range("2024-03-01", periods=4)
    train = pd.DataFrame({"at": days, "size": range(4), "c": list("aabb")})
    train.to_parquet(source := tmp_path / "train.parquet")
    csv_to_arff(source, tmp_path / "train.arff", save_cuts=(saved := tmp_path / "cuts.json"))
    later = train.assign(at=(text := f"2024-03-01T21:00:00{rest}"))
    write = {".csv": later.to_csv, ".parquet": later.to_parquet}[suffix]
    write(source := tmp_path / f"later{suffix}", index=False)
    apply_cuts(saved, source, out := tmp_path / "out.parquet")
    written = pd.to_datetime(pd.read_parquet(out)["at"], utc=True)
    assert written.tolist() == [pd.to_datetime(text, utc=True)] * 4


def test_a_zone_after_whole_seconds_is_not_dropped(write, tmp_path):
    X = pd.DataFrame({"at": pd.date_range("2024-03-01", periods=4), "size": range(4)})
    LPDiscretizer().fit(X, [0, 0, 1, 1]).save(saved := tmp_path / "cuts.json")
    later = write("at,size\n2024-03-01T21:00:00+05:00,1\n", "later.csv")
    apply_cuts(saved, later, out := tmp_path / "out.csv")
    assert pd.read_csv(out)["at"].tolist() == ["2024-03-01T16:00:00"]
