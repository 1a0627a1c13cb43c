"""How a database spells names, texts and numbers, and reads a column of any type as either."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from importlib import import_module
from typing import Any

from pyweka_lpdisc.databases.vendors import SPACE_CODES, VENDORS
from pyweka_lpdisc.errors import InputError, notify, require_extra
from pyweka_lpdisc.table.labels import NUMBER
from pyweka_lpdisc.text import listing, number_text

_ALIASES = {"postgresql": "postgres", "mariadb": "mysql"}
_RUN_IN_TESTS = ("sqlite", "duckdb", "postgres", "mysql")
_NOT_SQL = ("prql", "dax", "tableau")
# A database cuts a longer name short, after which two may be one.
_LONGEST_NAME = {
    "postgres": 63,
    "redshift": 127,
    "mysql": 255,
    "tsql": 128,
    "fabric": 128,
    "oracle": 128,
    "snowflake": 255,
    "bigquery": 300,
}
# The size of a query that a vendor states as its limit, or as the default of that limit.
_MOST_BYTES = {
    "athena": 2**18,
    "clickhouse": 2**18,
    "presto": 10**6,
    "trino": 10**6,
    "bigquery": 2**20,
    "databricks": 2**24,
    "redshift": 2**24,
}
_TABLE = "t"
_NO_MERGING = {
    "sqlite": "\nLIMIT -1 OFFSET 0",
    "postgres": "\nOFFSET 0",
    "mysql": f"\nLIMIT {2**63 - 1}",
}
_SPACE_PATTERNS = {
    "postgres": r"[\t-\r \u00a0\u202f\u3000]",
    **dict.fromkeys(["duckdb", "mysql"], r"[\t-\r \x{a0}\x{202f}\x{3000}]"),
}


class Dialect:
    """One database's way to write a query. SQLGlot quotes every name and label."""

    def __init__(self, name: str, table: str) -> None:
        require_extra("sqlglot", "sql", "SQL")
        sqlglot = import_module("sqlglot")
        self.name = _ALIASES.get(name.lower(), name.lower())
        self._exp = sqlglot.exp
        if self.name in _NOT_SQL:
            raise InputError(f"{self.name!r} is not SQL, and cannot run the query; name a database")
        known = [
            dialect.value for dialect in sqlglot.Dialects if dialect.value not in ("", *_NOT_SQL)
        ]
        if self.name not in known:
            raise InputError(f"the dialect must be one of {listing(known, 99)}, not {name!r}")
        self.vendor = VENDORS.get(self.name)
        self._spell = sqlglot.Dialect.get_or_raise(self.name).generator().generate
        # Only plain words with dots between them are taken as schema.table.
        if re.fullmatch(r"\w+(\.\w+){1,2}", table):
            self.table = table.split(".")
        else:
            self.table = [table]

    @property
    def is_only_generated(self) -> bool:
        return self.name not in _RUN_IN_TESTS

    def select(self, columns: Iterable[tuple[str, str]], query: str | None = None) -> str:
        """Return a SELECT of these names and expressions, from the table or else from a query."""
        parts = map(self._quoted, self.table[::-1])
        table = self._exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False)))
        if query:
            source = f"(\n{query}\n) {_TABLE}"
        else:
            source = self._spell(table.as_(_TABLE))
        lines = (f"  {value} AS {self._output_name(name)}" for name, value in columns)
        statement = "SELECT\n" + ",\n".join(lines) + f"\nFROM {source}"
        if self.name in _MOST_BYTES and len(statement.encode()) > _MOST_BYTES[self.name]:
            raise InputError(
                f"the query would be longer than the {_MOST_BYTES[self.name]:,} bytes that "
                f"{self.name} takes; fit a model with fewer attributes, labels or leaves"
            )
        return statement

    def computed_once(self, query: str) -> str:
        """Return a subquery that is computed only once.

        Otherwise the database may copy its expressions into every use of its columns.
        """
        return query + _NO_MERGING.get(self.name, "")

    def greatest(self, values: Sequence[str]) -> str:
        if len(values) == 1:
            return values[0]
        if self.name == "tsql":  # SQL Server has had GREATEST only since 2022.
            rows = ", ".join(f"({value})" for value in values)
            return f"(SELECT MAX(v) FROM (VALUES {rows}) AS choices(v))"
        return f"{'MAX' if self.name == 'sqlite' else 'GREATEST'}({', '.join(values)})"

    def column(self, name: str) -> str:
        """Return a column's name with its table.

        SQLite would take an unknown name in quotes for a text.
        """
        return f"{_TABLE}.{self._spell(self._quoted(name))}"

    def allowed_name(self, name: str) -> str:
        """Return a name that the database allows for a column of ours.

        The wanted one may hold a label or an interval.
        """
        if not self.vendor or set(name).isdisjoint(self.vendor.not_in_names):
            return name
        notify(f"{name!r} is not a name that {self.name} takes, so it is changed")
        allowed = re.sub(f"[{re.escape(self.vendor.not_in_names)}]", "_", name)
        return f"{allowed}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"

    def text(self, text: str) -> str:
        literal = self._spell(self._exp.Literal.string(text))
        if self.vendor:
            return f"{self.vendor.text_prefix}{literal}"
        return str(literal)

    def number(self, number: float) -> str:
        if math.isnan(number):  # This is the mean of a column that had no value in training.
            return "NULL"
        if self.name == "sqlite" and _may_be_misread(number):
            return _from_powers_of_two(number)
        # With an exponent it is a double and not a decimal, which some databases would round.
        text = number_text(number)
        if "e" in text or (number % 1 == 0 and abs(number) < 2**31):
            return text
        return f"{text}e0"

    def cast(self, value: str, kind: str, safely: bool = False) -> str:
        cast = self._exp.TryCast if safely else self._exp.Cast
        to = self._exp.DataType.build(kind)
        return str(self._spell(cast(this=self._exp.Var(this=value), to=to)))

    def as_number(self, column: str) -> str:
        if self.vendor:
            return self.vendor.number.format(column)
        return self.cast(column, "double")

    def as_label(self, column: str) -> str:
        """Return the column as one result of a CASE whose others are our texts."""
        return self.as_text(column) if self.vendor else column

    def as_text(self, column: str) -> str:
        if self.vendor:
            return self.vendor.text.format(column)
        # The bytes would otherwise be those of the column's own character set.
        if self.name == "mysql":
            return f"CONVERT({column} USING utf8mb4)"
        return self.cast(column, "text")

    def trimmed(self, text: str) -> str:
        """Return the text without any white space around it. TRIM alone takes off only spaces."""
        if self.name == "sqlite":
            return f"TRIM({text}, CHAR({', '.join(map(str, SPACE_CODES))}))"
        if self.vendor:
            return self.vendor.trimmed.format(text)
        space = _SPACE_PATTERNS.get(self.name, r"\s")
        every = ", 'g'" if self.name in ("postgres", "duckdb") else ""
        return f"REGEXP_REPLACE({text}, {self.text(f'^{space}+|{space}+$')}, ''{every})"

    def matches(self, text: str, pattern: str) -> str | None:
        """Return a test of whether some part of the text matches.

        It is None for a database in which that is not tested.
        """
        if self.name == "duckdb":
            return f"REGEXP_MATCHES({text}, '{pattern}')"
        operator = {"postgres": "~", "mysql": "REGEXP"}.get(self.name)
        return operator and f"{text} {operator} '{pattern}'"

    def is_among(self, text: str, wanted: Iterable[str], is_trimmed: bool = False) -> str:
        texts = list(dict.fromkeys(wanted))
        literals = list(map(self.text, texts))
        if self.name == "mysql":  # MySQL would ignore letter case, accents and trailing spaces.
            text = f"CAST({text} AS BINARY)"
        if self.vendor and not is_trimmed:
            text = self.vendor.unpadded.format(text)
            literals = list(map(self.vendor.unpadded.format, literals))
        if self.vendor and self.vendor.empty_is_null and "" in texts:
            return f"{text} IS NULL OR {self.is_in(text, literals)}"
        return self.is_in(text, literals)

    def is_in(self, value: str, literals: list[str]) -> str:
        size = (self.vendor and self.vendor.longest_list) or len(literals)
        lists = (literals[start : start + size] for start in range(0, len(literals), size))
        return " OR ".join(f"{value} IN ({', '.join(part)})" for part in lists)

    def is_number(self, column: str) -> str | None:
        """Return a test for a number, in databases that cannot give NULL for other text."""
        if self.name == "sqlite":
            return f"CAST({column} AS NUMERIC) = {column}"
        if self.name == "duckdb":
            return None
        return self.matches(self.as_text(column), f"^[[:space:]]*{NUMBER}[[:space:]]*$")

    def as_number_or_null(self, column: str) -> str:
        if self.vendor:
            return self.vendor.number_or_null.format(column)
        test = self.is_number(column)
        if test:
            value = self.as_text(column) if self.name == "postgres" else column
            return f"CASE WHEN {test} THEN {self.cast(value, 'double')} END"
        text = self.as_text(column)
        if self.name == "duckdb":  # It would take 1_0 for 10.
            text = f"REPLACE({text}, '_', 'x')"
        return self.cast(text, "double", safely=True)

    def as_amount_or_null(self, column: str, replacements: Sequence[tuple[str, str]] = ()) -> str:
        """Return the column's number, or else that of its trimmed text after these replacements."""
        text = self.trimmed(self.as_text(column))
        for old, new in replacements:
            text = f"REPLACE({text}, {self.text(old)}, {self.text(new)})"
        return f"COALESCE({self.as_number_or_null(column)}, {self.as_number_or_null(text)})"

    def is_single(self, column: str) -> str | None:
        """Return a test for a column of 32-bit floats, whose text is not quite their value."""
        if self.name == "sqlite":  # SQLite has no such floats.
            return None
        # MariaDB would skip a conversion to text that is cast back at once.
        text = f"CONCAT({column})" if self.name == "mysql" else column
        printed = self.as_number_or_null(self.as_text(column) if self.vendor else text)
        return f"{printed} <> {self.as_number(column)}"

    def _quoted(self, name: str) -> Any:
        return self._exp.to_identifier(name, quoted=True)

    def _output_name(self, name: str) -> str:
        whole = name.encode()
        if len(whole) > (most := _LONGEST_NAME.get(self.name, len(whole))):
            start = whole[: most - 9].decode(errors="ignore")
            digest = hashlib.sha256(whole)
            notify(f"{name!r} is too long a name for {self.name}, so its end is replaced by a hash")
            name = f"{start}_{digest.hexdigest()[:8]}"
        return str(self._spell(self._quoted(name)))


def case(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    lines = "".join(f"    WHEN {test} THEN {result}\n" for test, result in branches)
    if branches:
        return f"CASE\n{lines}    ELSE {otherwise}\n  END"
    return otherwise


def _may_be_misread(number: float) -> bool:
    """Return whether SQLite might read this decimal as another double.

    SQLite's parser rounds twice, which can miss a double that the decimal is far from.
    """
    distance = abs(Fraction(repr(float(number))) - Fraction(number)) / Fraction(math.ulp(number))
    return bool(number) and (distance > 0.49 or not 1e-9 < abs(number) < 1e22)


def _from_powers_of_two(number: float) -> str:
    mantissa, power = math.frexp(number)
    value = f"CAST({int(mantissa * 2**53)} AS REAL)"
    power = power - 53
    while step := min(abs(power), 62):
        value += f" {'*' if power > 0 else '/'} {2**step}"
        power -= int(math.copysign(step, power))
    return value
