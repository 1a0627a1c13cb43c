"""Fitted bins as one SELECT. SQLGlot spells it, and quotes every name and label."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from pyweka_lpdisc.errors import InputError, listing, require_extra
from pyweka_lpdisc.formats.saved_cuts import SavedCuts
from pyweka_lpdisc.formats.source import require_unused
from pyweka_lpdisc.partition.cuts import number_text
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.header import Attribute, marked_numbers

require_extra("sqlglot", "sql", "SQL")

from sqlglot import Dialects, exp  # noqa: E402

_ALIAS = "t"
_HAVE_NAN = ("duckdb", "postgres", "spark", "databricks")
# What databases make of a boolean as text.
_BOOLEANS = {"true": ("true", "1"), "false": ("false", "0")}


def select(
    saved: SavedCuts, table: str, dialect: str, encode: str, keep: Sequence[str] = ()
) -> str:
    dialect = {"postgresql": "postgres"}.get(dialect.lower(), dialect.lower())
    if dialect not in (known := [each.value for each in Dialects if each.value]):
        raise InputError(f"the dialect must be one of {listing(known, 99)}, not {dialect!r}")
    writer, outputs = _Writer(saved, dialect, encode), saved.fitted.outputs(encode)
    features = saved.fitted.header.features
    require_unused(keep, (each.name for own in features for each in outputs[own.name]))
    columns = [_named(_column(name), name) for name in dict.fromkeys(keep)]
    for attribute in features:
        names = (each.name for each in outputs[attribute.name])
        columns += map(_named, writer.values(attribute), names)
    # Only plain words with dots between them are taken as schema.table.
    parts = table.split(".") if re.fullmatch(r"\w+(\.\w+){1,2}", table) else [table]
    quoted = [exp.to_identifier(part, quoted=True) for part in reversed(parts)]
    source = exp.Table(**dict(zip(("this", "db", "catalog"), quoted, strict=False))).as_(_ALIAS)
    query = exp.Select(expressions=columns).from_(source)
    # Some versions of SQLGlot indent the inside of a name that has a line break.
    has_breaks = any("\n" in each.name for each in query.find_all(exp.Identifier))
    return str(query.sql(dialect, pretty=not has_breaks))


class _Writer:
    def __init__(self, saved: SavedCuts, dialect: str, encode: str) -> None:
        self._fitted = saved.fitted
        self._unseen = saved.unseen
        self._dialect = dialect
        self._encode = encode

    def values(self, attribute: Attribute) -> Iterator[Any]:
        """The expression of each column that the attribute becomes."""
        name, binning = attribute.name, self._fitted.bins.get(attribute.name)
        if binning is None:
            is_nominal = attribute.kind == "nominal"
            yield (
                _case([(self._among(attribute, attribute.labels), _column(name))], exp.Null())
                if is_nominal
                else _column(name)
            )
        elif self._encode == "onehot":
            for number in range(len(binning.labels)):
                flags = [exp.Literal.number(int(at == number)) for at in range(len(binning.labels))]
                yield self._by_bin(binning, [*flags, exp.Literal.number(0)])
        elif self._encode == "woe":
            yield self._by_bin(
                binning, [*map(self._double, self._fitted.evidence(name)[0]), exp.Null()]
            )
        else:
            codes = binning.labels if self._encode == "interval" else range(len(binning.labels))
            yield self._by_bin(binning, [*map(exp.convert, codes), exp.Null()])

    def _by_bin(self, binning: Binning, results: list[Any]) -> Any:
        """`results` has one for each bin, and then one for a value that has no bin."""
        name, missing = binning.attribute.name, results[-1 - binning.missing_bin]
        tests = [(self._is_missing(binning.attribute), missing)]
        if binning.attribute.kind == "nominal":
            tests += zip(
                (self._among(binning.attribute, each) for each in binning.members),
                results,
                strict=False,
            )
            # A query cannot raise an error, so an unseen label that should be one gets no bin.
            return _case(tests, missing if self._unseen == "missing" else results[-1])
        for number, value in enumerate(binning.special, start=binning.n_ordinary):
            tests.append((_column(name).eq(self._double(value)), results[number]))
        tests += zip(
            (_column(name) <= self._double(cut) for cut in binning.cuts), results, strict=False
        )
        return _case(tests, results[len(binning.cuts)])

    def _is_missing(self, attribute: Attribute) -> Any:
        name, marks = attribute.name, self._fitted.header.marks(attribute.name)
        tests = [_column(name).is_(exp.Null())]
        if attribute.kind == "nominal":
            texts = [mark for mark in marks if mark not in attribute.labels]
            return exp.or_(*tests, *([self._among(attribute, texts)] if texts else []))
        if self._dialect in _HAVE_NAN:
            tests.append(_column(name).eq(exp.cast(exp.Literal.string("NaN"), "double")))
        finite = filter(math.isfinite, marked_numbers(marks))
        return exp.or_(*tests, *(_column(name).eq(self._double(mark)) for mark in finite))

    def _among(self, attribute: Attribute, labels: Sequence[str]) -> Any:
        column = _column(attribute.name)
        if _is_boolean(attribute):
            spellings = (each for label in labels for each in _BOOLEANS.get(label.lower(), ()))
            column, labels = exp.cast(column, "text"), [*dict.fromkeys([*labels, *spellings])]
        elif self._dialect == "mysql":  # it would ignore letter case, accents and trailing spaces
            column = exp.cast(column, "binary")
        return column.isin(*map(exp.Literal.string, labels)) if labels else exp.false()

    def _double(self, number: float) -> Any:
        text = number_text(number)
        if self._dialect == "sqlite" and _may_be_misread(number):
            return _from_powers_of_two(number)
        # With an exponent it is a double and not a decimal, which some databases would round.
        is_plain = "e" in text or (number % 1 == 0 and abs(number) < 2**31)
        return exp.Literal(this=text if is_plain else f"{text}e0", is_string=False)


def _is_boolean(attribute: Attribute) -> bool:
    words = sorted(label.lower() for label in attribute.labels)
    return words in (["false", "true"], ["false"], ["true"])


def _may_be_misread(number: float) -> bool:
    """SQLite's parser rounds twice, which can miss a double that the decimal is far from."""
    distance = abs(Fraction(repr(float(number))) - Fraction(number)) / Fraction(math.ulp(number))
    return bool(number) and (distance > 0.49 or not 1e-9 < abs(number) < 1e22)


def _from_powers_of_two(number: float) -> Any:
    mantissa, power = math.frexp(number)
    value: Any = exp.cast(exp.convert(int(mantissa * 2**53)), "double")
    power -= 53
    while step := min(abs(power), 62):
        operation = exp.Mul if power > 0 else exp.Div
        value = operation(this=value, expression=exp.convert(2**step))
        power -= int(math.copysign(step, power))
    return value


def _column(name: str) -> Any:
    """With its table, because SQLite takes an unknown name in quotes for a text."""
    return exp.Column(this=exp.to_identifier(name, quoted=True), table=exp.to_identifier(_ALIAS))


def _named(value: Any, name: str) -> Any:
    return exp.Alias(this=value, alias=exp.to_identifier(name, quoted=True))


def _case(tests: list[tuple[Any, Any]], otherwise: Any) -> Any:
    branches = [exp.If(this=test, true=result.copy()) for test, result in tests]
    return exp.Case(ifs=branches, default=otherwise.copy())
