"""A SELECT that gives what `transform` gives."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import filterfalse

from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.data.header import Attribute, marked_numbers
from pyweka_lpdisc.data.labels import (
    MISSING_ANYWHERE,
    MISSING_NUMBERS,
    by_unique_key,
    label_key,
    missing_texts,
)
from pyweka_lpdisc.data.times import value_text
from pyweka_lpdisc.formats.saved_cuts import SavedCuts
from pyweka_lpdisc.formats.source import require_unused
from pyweka_lpdisc.formats.sql.dialect import Dialect, case
from pyweka_lpdisc.formats.sql.labels import is_label

Tests = list[tuple[str, int]]
"""In order, a condition and the bin that it leads to. The last always holds."""
NO_BIN, UNSEEN = -1, -2


def select(
    saved: SavedCuts, table: str, dialect: str, encode: str, keep: Sequence[str] = ()
) -> str:
    sql = Dialect(dialect)
    outputs = saved.fitted.outputs(encode)
    features = saved.fitted.header.features
    names = [each.name for own in features for each in outputs[own.name]]
    require_unused(keep, names)
    kept = [(name, sql.column(name)) for name in dict.fromkeys(keep)]
    values = (value for each in features for value in _values(sql, saved, each, encode))
    return sql.select([*kept, *zip(names, values, strict=True)], table)


def _values(sql: Dialect, saved: SavedCuts, attribute: Attribute, encode: str) -> Iterator[str]:
    """The expression of each column that the attribute becomes."""
    fitted, column = saved.fitted, sql.column(attribute.name)
    if (binning := fitted.bins.get(attribute.name)) is None:
        known = _label_tests(sql, attribute, [attribute.labels])
        yield case([(known[0], column)], "NULL") if attribute.kind == "nominal" else column
        return
    tests = bin_tests(sql, binning, fitted.header.marks(attribute.name))
    bins = range(len(binning.labels))
    if encode == "onehot":
        lists, otherwise = [["1" if at == own else "0" for at in bins] for own in bins], "0"
    elif encode in ("woe", "mean"):
        *values, neutral = map(sql.number, fitted.values(attribute.name, encode))
        lists, otherwise = [values], "NULL"
    else:
        is_text = encode == "interval"
        lists = [list(map(sql.text, binning.labels) if is_text else map(str, bins))]
        otherwise = "NULL"
    for results in lists:
        # A query cannot raise an error, so an unseen label that should be one gets no bin.
        unseen = (
            otherwise if saved.unseen == "error" else [*results, otherwise][binning.missing_number]
        )
        if saved.unseen == "neutral" and encode in ("woe", "mean"):
            unseen = neutral
        yield by_bin(tests, [*results, unseen, otherwise])


def by_bin(tests: Tests, results: Sequence[str]) -> str:
    """`results` has one for each bin, then one for an unseen label, then one for no bin."""
    *branches, (_, last) = tests
    return case([(test, results[number]) for test, number in branches], results[last])


def bin_tests(sql: Dialect, binning: Binning, marks: Sequence[str]) -> Tests:
    attribute, column = binning.attribute, sql.column(binning.attribute.name)
    missing = binning.missing_number
    if attribute.kind == "nominal":
        groups = _label_tests(sql, attribute, binning.members)
        texts, known = missing_texts(attribute.labels, marks), by_unique_key(attribute.labels)
        exact = [text for text in texts if label_key(text) in known]
        is_missing = is_label(sql, column, exact, [text for text in texts if text not in exact])
        tests = [(f"{column} IS NULL OR {is_missing}", missing)]
        return [*tests, *zip(groups, range(len(groups)), strict=True), ("", UNSEEN)]
    # Going by its text finds NaN in every database, and serves a column of numbers kept as text.
    texts = [*MISSING_ANYWHERE, *MISSING_NUMBERS, "-nan", *marks]
    words = [text for text in texts if isinstance(label_key(text), str | datetime)]
    tests = [(f"{column} IS NULL OR {is_label(sql, column, [], words)}", missing)]
    if sql.name in ("sqlite", "mysql") and not attribute.unit:  # they take any other text for 0
        tests.append((f"NOT ({sql.is_number(column)})", NO_BIN))
    value, literal = _comparable(sql, attribute)
    numbers = () if attribute.unit else filter(math.isfinite, marked_numbers(marks))
    tests += [(f"{value} = {literal(mark)}", missing) for mark in numbers]
    tests += [
        (f"{value} = {literal(own)}", binning.n_ordinary + at) for own, at in binning.special.pairs
    ]
    tests += [(f"{value} <= {literal(cut)}", at) for at, cut in enumerate(binning.cuts)]
    return [*tests, ("", len(binning.cuts))]


def _comparable(sql: Dialect, attribute: Attribute) -> tuple[str, Callable[[float], str]]:
    """The column, and the way to write a cut beside it."""
    column = sql.column(attribute.name)
    if attribute.unit == "date":
        return sql.as_time(column), lambda cut: sql.as_time(sql.text(value_text(cut, attribute)))
    if attribute.unit == "duration":
        return sql.as_seconds(column), lambda cut: sql.number(cut / 1000)
    return sql.cast(column, "double"), sql.number


def _label_tests(sql: Dialect, attribute: Attribute, groups: Sequence[Sequence[str]]) -> list[str]:
    """A label whose key another shares must be spelled exactly."""
    numbers, column = by_unique_key(attribute.labels), sql.column(attribute.name)
    shared = {label for label in attribute.labels if numbers[label_key(label)] < 0}
    return [
        is_label(
            sql, column, filter(shared.__contains__, own), filterfalse(shared.__contains__, own)
        )
        for own in groups
    ]
