import csv
import json

import pandas as pd
import pytest

from pyweka_lpdisc import format_table

NAME = "=a|b_c & 5% [x] \\ \x1b"
TABLE = pd.DataFrame({"accuracy": [2 / 3], "kappa": [None]}, pd.Index([NAME], name="method"))


def test_programs_get_every_digit_and_the_name():
    assert json.loads(format_table(TABLE, "json")) == [
        {"method": NAME, "accuracy": 2 / 3, "kappa": None}
    ]
    assert list(csv.reader(format_table(TABLE, "csv").splitlines()))[1] == [
        f"'{NAME}",
        repr(2 / 3),
        "",
    ]


@pytest.mark.parametrize(
    ("format", "row"),
    [
        ("text", r"=a|b_c & 5% [x] \ \x1b  66.6667%"),
        ("markdown", r"| =a\|b_c \& 5% \[x\] \\ \\x1b | 66.6667% |  |"),
        (
            "latex",
            r"=a\textbar{}b\_c \& 5\% {[}x{]} \textbackslash{} \textbackslash{}x1b"
            r" & 66.6667\% &  \\",
        ),
    ],
)
def test_names_are_escaped_for_their_medium(format, row):
    assert row in format_table(TABLE, format).splitlines()


def test_the_members_of_a_group_can_be_told_apart():
    table = pd.DataFrame({"members": [("north", "south west")]})
    assert format_table(table, "csv") == "members\nnorth 'south west'"
