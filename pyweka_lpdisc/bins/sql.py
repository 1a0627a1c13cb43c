"""A SELECT that gives what `transform` gives."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import filterfalse

import numpy as np

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.saved import SavedCuts
from pyweka_lpdisc.databases.dates import in_utc, is_time, time_literal
from pyweka_lpdisc.databases.dialect import Dialect, case
from pyweka_lpdisc.databases.durations import as_seconds, has_durations
from pyweka_lpdisc.databases.labels import is_label
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.source import require_unused
from pyweka_lpdisc.table.header import Attribute, Header, marked_numbers
from pyweka_lpdisc.table.labels import (
    MISSING_ANYWHERE,
    MISSING_NUMBERS,
    UNSEEN_LABEL,
    by_unique_key,
    is_matched_exactly,
    label_key,
    missing_texts,
)
from pyweka_lpdisc.table.times import GAPS, value_text

Tests = list[tuple[str, int]]
"""In order, a condition and the bin that it leads to. The last always holds."""
NO_BIN = -1
UNSEEN = -2
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


def select_bins(
    saved: SavedCuts, table: str, dialect: str, encode: str, keep: Sequence[str] = ()
) -> str:
    sql = Dialect(dialect, table)
    outputs = saved.fitted.outputs(encode)
    features = saved.fitted.header.features
    names = [output.name for feature in features for output in outputs[feature.name]]
    if encode == "onehot":
        names = list(map(sql.allowed_name, names))
    require_unused(keep, names)
    kept = [(name, sql.column(name)) for name in dict.fromkeys(keep)]
    values = (value for attribute in features for value in _values(sql, saved, attribute, encode))
    return sql.select([*kept, *zip(names, values, strict=True)])


def _values(sql: Dialect, saved: SavedCuts, attribute: Attribute, encode: str) -> Iterator[str]:
    """Yield the expression of each column that the attribute becomes."""
    fitted = saved.fitted
    column = sql.column(attribute.name)
    binning = fitted.bins.get(attribute.name)
    if binning is None:
        known = _label_tests(sql, attribute, [attribute.labels])
        branches = [(known[0], column)]
        if attribute.null_label is not None:
            is_missing = _is_missing_label(sql, attribute, fitted.header)
            branches = [
                (known[0], sql.as_label(column)),
                (is_missing, sql.text(attribute.null_label)),
            ]
        yield case(branches, "NULL") if attribute.kind == "nominal" else column
        return
    tests = bin_tests(sql, binning, fitted.header)
    bins = range(len(binning.labels))
    if encode == "onehot":
        lists = [["1" if at == hot else "0" for at in bins] for hot in bins]
        otherwise = "0"
    elif encode in ("woe", "mean"):
        *values, neutral = map(sql.number, fitted.values(attribute.name, encode))
        lists = [values]
        otherwise = "NULL"
    else:
        is_text = encode == "interval"
        lists = [list(map(sql.text, binning.labels) if is_text else map(str, bins))]
        otherwise = "NULL"
    for results in lists:
        # A query cannot raise an error, so an unseen label that should be one gets no bin.
        if saved.unseen == "error":
            unseen = otherwise
        else:
            unseen = [*results, otherwise][binning.missing_number]
        if saved.unseen == "neutral" and encode in ("woe", "mean"):
            unseen = neutral
        yield by_bin(tests, [*results, unseen, otherwise])


def by_bin(tests: Tests, results: Sequence[str]) -> str:
    """Return the CASE that gives each bin's result.

    `results` has one for each bin, then one for an unseen label, then one for no bin.
    """
    *branches, (_, last) = tests
    return case([(test, results[number]) for test, number in branches], results[last])


def bin_tests(sql: Dialect, binning: Binning, header: Header) -> Tests:
    attribute = binning.attribute
    column = sql.column(binning.attribute.name)
    missing = binning.null_number
    marks = header.marks(attribute.name)
    if attribute.kind == "nominal":
        groups = _label_tests(sql, attribute, binning.members)
        tests = [(_is_missing_label(sql, attribute, header), missing)]
        other = attribute.stand_ins.get(UNSEEN_LABEL)
        unseen = UNSEEN if other is None else binning.groups[other]
        return [*tests, *zip(groups, range(len(groups)), strict=True), ("", unseen)]
    _require_readable(sql, attribute)
    # Going by its text finds NaN in every database, and serves a column of numbers kept as text.
    texts = [*MISSING_ANYWHERE, *MISSING_NUMBERS, "-nan", *marks, *(GAPS if attribute.unit else ())]
    words = [text for text in texts if isinstance(label_key(text), str | datetime)]
    tests = [(f"{column} IS NULL OR {is_label(sql, column, [], words)}", missing)]
    value, literal = _comparable(sql, attribute)
    if_unreadable = missing if attribute.is_blank else NO_BIN
    tests += [(test, if_unreadable) for test in _unreadable_tests(sql, attribute, value)]
    if attribute.unit:
        numbers = []
    else:
        numbers = list(filter(math.isfinite, marked_numbers(marks)))
    if _is_plain_number(attribute) and (is_single := sql.is_single(column)):
        tests += [
            (f"{value} = {literal(widened)} AND {is_single}", number)
            for widened, number in _misplaced_singles(binning, numbers)
        ]
    tests += [(f"{value} = {literal(mark)}", missing) for mark in numbers]
    tests += [
        (f"{value} = {literal(code)}", binning.n_ordinary + at)
        for code, at in binning.special.pairs
    ]
    tests += [(f"{value} <= {literal(cut)}", at) for at, cut in enumerate(binning.cuts)]
    return [*tests, ("", len(binning.cuts))]


def _require_readable(sql: Dialect, attribute: Attribute) -> None:
    """Refuse a column whose training values this database would not read as we did."""
    name = attribute.name
    is_duration = attribute.unit == "duration"
    is_odd_text = attribute.respelling is None
    if is_duration and not is_odd_text and not has_durations(sql):
        raise InputError(
            f"column {name!r} holds durations, for which {sql.name} has no type, so a number there "
            "could be in any unit; convert it to seconds, here and in the database, and fit again"
        )
    if is_odd_text and (sql.is_only_generated or not is_duration):
        kind = f"{attribute.unit or 'number'}s"
        raise InputError(
            f"column {name!r} had its {kind} as text in a form that a {sql.name} query cannot "
            f"read; convert it to real {kind}, here and in the database, and fit again"
        )


def _is_plain_number(attribute: Attribute) -> bool:
    return not (attribute.unit or attribute.respelling or attribute.is_blank)


def _unreadable_tests(sql: Dialect, attribute: Attribute, value: str) -> Iterator[str]:
    """Yield the tests that find a value which is not missing, and yet is in no interval."""
    column = sql.column(attribute.name)
    is_date = attribute.unit == "date"
    is_plain = _is_plain_number(attribute)
    if is_date and (test := is_time(sql, column)):
        yield f"NOT ({test})"
    if is_plain and sql.name in ("sqlite", "mysql"):  # These two take any other text for 0.
        yield f"NOT ({sql.is_number(column)})"
    # Amounts and durations are NULL if they cannot be read, and in some databases so is all else.
    if sql.is_only_generated or not (is_date or is_plain):
        yield f"{value} IS NULL"


def _is_missing_label(sql: Dialect, attribute: Attribute, header: Header) -> str:
    column = sql.column(attribute.name)
    known = by_unique_key(attribute.labels)
    texts = missing_texts(attribute.labels, header.label_marks(attribute))
    exact = [text for text in texts if label_key(text) in known or is_matched_exactly(text)]
    loose = [text for text in texts if text not in exact]
    return f"{column} IS NULL OR {is_label(sql, column, exact, loose)}"


def _misplaced_singles(binning: Binning, marks: list[float]) -> Iterator[tuple[float, int]]:
    """Yield the doubles that a 32-bit value widens to across a cut, with the bins meant.

    A 32-bit 0.3 means 0.3, but widens to more.
    """

    def bin_of(value: float) -> int:
        return int(binning.numbers(np.array([np.nan if value in marks else value]))[0])

    edges = [*binning.cuts, *(value for value, _ in binning.special.pairs), *marks]
    for single in dict.fromkeys(np.float32(edge) for edge in edges if abs(edge) < _LARGEST_SINGLE):
        if bin_of(float(single)) != (meant := bin_of(float(str(single)))):
            yield float(single), meant


def _comparable(sql: Dialect, attribute: Attribute) -> tuple[str, Callable[[float], str]]:
    """Return the column, and the way to write a cut beside it."""
    column = sql.column(attribute.name)
    if attribute.unit == "date":
        return in_utc(sql, attribute.name), lambda cut: time_literal(
            sql, value_text(cut, attribute)
        )
    if attribute.unit == "duration":
        return as_seconds(sql, column), lambda cut: sql.number(_seconds_above(cut))
    if _is_plain_number(attribute):
        return sql.as_number(column), sql.number
    if attribute.respelling:
        return sql.as_amount_or_null(column, attribute.respelling), sql.number
    return sql.as_number_or_null(column), sql.number


def _seconds_above(milliseconds: float) -> float:
    """Return a cut midway between two microseconds, where a database's rounding cannot cross it."""
    nearest = round(milliseconds * 1000)
    return (nearest + (0.5 if nearest / 1000 <= milliseconds else -0.5)) / 1e6


def _label_tests(sql: Dialect, attribute: Attribute, groups: Sequence[Sequence[str]]) -> list[str]:
    """Return the SQL test of each group of labels.

    A label whose key another shares must be spelled exactly.
    """
    numbers = by_unique_key(attribute.labels)
    column = sql.column(attribute.name)
    shared = {label for label in attribute.labels if numbers[label_key(label)] < 0}
    return [
        is_label(
            sql,
            column,
            filter(shared.__contains__, members),
            filterfalse(shared.__contains__, members),
        )
        for members in groups
    ]
