"""The dialects that are only generated. Each entry is SQL in which {0} stands for a value."""

from dataclasses import dataclass, replace

from pyweka_lpdisc.table.labels import WHITE_SPACE

SPACE_CODES = tuple(map(ord, WHITE_SPACE))
_SECONDS_BY_PARTS = (
    "(EXTRACT(DAY FROM {0}) * 86400e0 + EXTRACT(HOUR FROM {0}) * 3600 "
    "+ EXTRACT(MINUTE FROM {0}) * 60 + EXTRACT(SECOND FROM {0})%s)"
)


@dataclass(frozen=True)
class Vendor:
    text: str
    """In a form that compares by code point."""
    trimmed: str
    number: str
    number_or_null: str
    time: str
    """In a type with a zone, since a cast to one without would drop a value's offset."""
    seconds: str | None = None
    """Of a duration, if there is a type for one."""
    time_literal: str = "'{0}'"
    unpadded: str = "{0}"
    """Keeps a comparison from ignoring spaces at the end."""
    text_prefix: str = ""
    longest_list: int | None = None
    """The most entries after IN."""
    empty_is_null: bool = False
    not_in_names: str = ""
    """Characters that the name of an output cannot have."""


def _characters(function: str, joiner: str) -> str:
    return joiner.join(f"{function}({code})" for code in SPACE_CODES)


_SQL_SERVER = Vendor(
    # The usual collations ignore letter case. Style 121 writes a date in ISO's order.
    text="CONVERT(NVARCHAR(4000), {0}, 121) COLLATE Latin1_General_100_BIN2",
    trimmed=f"TRIM({_characters('NCHAR', ' + ')} FROM {{0}})",
    number="CAST({0} AS FLOAT)",
    number_or_null="TRY_CAST({0} AS FLOAT)",  # The text of a float has only six digits.
    time="CAST({0} AS DATETIMEOFFSET)",
    unpadded="{0} + '|'",
    text_prefix="N",
)
_ORACLE_SPACES = "UNISTR('" + "".join(f"\\{code:04X}" for code in SPACE_CODES) + "')"
_ORACLE = Vendor(
    text="TO_NCHAR({0})",
    trimmed=f"LTRIM(RTRIM({{0}}, {_ORACLE_SPACES}), {_ORACLE_SPACES})",
    number="CAST({0} AS BINARY_DOUBLE)",  # Its DOUBLE PRECISION is a decimal type.
    number_or_null="CAST(TO_CHAR({0}) AS BINARY_DOUBLE DEFAULT NULL ON CONVERSION ERROR)",
    time="CAST({0} AS TIMESTAMP WITH TIME ZONE)",
    time_literal="TIMESTAMP '{0}'",  # A cast of a text would follow the session's date format.
    seconds=_SECONDS_BY_PARTS % "",
    text_prefix="N",  # On every text, since a CASE cannot mix the two character sets.
    longest_list=1000,
    empty_is_null=True,
    not_in_names='"',
)
_SNOWFLAKE = Vendor(
    text="CAST({0} AS VARCHAR)",
    trimmed=f"TRIM({{0}}, {_characters('CHR', ' || ')})",
    number="CAST({0} AS DOUBLE)",
    number_or_null="TRY_CAST(CAST({0} AS VARCHAR) AS DOUBLE)",
    time="CAST({0} AS TIMESTAMP_TZ)",
    longest_list=16384,
)
_BIGQUERY = Vendor(
    text="CAST({0} AS STRING)",
    trimmed="TRIM({0})",  # Here it takes off all white space.
    number="CAST({0} AS FLOAT64)",
    number_or_null="SAFE_CAST(CAST({0} AS STRING) AS FLOAT64)",
    time="CAST({0} AS TIMESTAMP)",
    seconds=_SECONDS_BY_PARTS % " + EXTRACT(MICROSECOND FROM {0}) / 1e6",
    not_in_names='!"$()*,./;?@[\\]^`{}~',
)
_SPARK = Vendor(
    text="CAST({0} AS STRING)",
    trimmed=r"REGEXP_REPLACE({0}, '^[\\s\\pZ]+|[\\s\\pZ]+$', '')",
    number="CAST({0} AS DOUBLE)",
    number_or_null="TRY_CAST(CAST({0} AS STRING) AS DOUBLE)",
    time="CAST({0} AS TIMESTAMP)",
    seconds=_SECONDS_BY_PARTS % "",
)
_TRINO = Vendor(
    text="CAST({0} AS VARCHAR)",
    trimmed=r"REGEXP_REPLACE({0}, '^[\s\p{{Z}}]+|[\s\p{{Z}}]+$', '')",
    number="CAST({0} AS DOUBLE)",
    number_or_null="TRY_CAST(CAST({0} AS VARCHAR) AS DOUBLE)",
    time="CAST({0} AS TIMESTAMP(6) WITH TIME ZONE)",  # It would otherwise round to milliseconds.
    seconds="TO_MILLISECONDS({0}) / 1e3",
)

VENDORS = {
    "tsql": _SQL_SERVER,
    "fabric": replace(
        _SQL_SERVER, text="CONVERT(VARCHAR(8000), {0}, 121) COLLATE Latin1_General_100_BIN2_UTF8"
    ),
    "oracle": _ORACLE,
    "snowflake": _SNOWFLAKE,
    "bigquery": _BIGQUERY,
    "spark": _SPARK,
    "databricks": _SPARK,
    "trino": _TRINO,
    "athena": _TRINO,
}
