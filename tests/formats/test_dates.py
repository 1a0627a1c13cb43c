"""Java's SimpleDateFormat is the authority."""

import numpy as np
import pytest

from pyweka_lpdisc import InputError, J48Classifier, read_dataset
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
