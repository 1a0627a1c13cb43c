"""SQL for the seconds of a duration, which may be text such as 01:30:00 or -2 days +10:30:00.

In each template, {column} stands for the column, and {text} for its text.
"""

from pyweka_lpdisc.databases.dialect import Dialect

# A cast reads the number that a text starts with.
_SQLITE_DAYS = "CASE WHEN {text} GLOB '*[0-9] day*' THEN CAST({text} AS INTEGER) ELSE 0 END"
_SQLITE_CLOCK = "LTRIM(SUBSTR({text}, MAX(1, INSTR({text}, 'day'))), 'days, +')"
_SQLITE = (
    f"CASE WHEN {_SQLITE_CLOCK} GLOB '[0-9]*:[0-9][0-9]:[0-9][0-9]*' "
    f"THEN 86400 * {_SQLITE_DAYS} + 3600 * CAST({_SQLITE_CLOCK} AS INTEGER) "
    "+ 60 * CAST(SUBSTR({text}, INSTR({text}, ':') + 1, 2) AS INTEGER) "
    "+ CAST(SUBSTR({text}, INSTR({text}, ':') + 4) AS REAL) "
    f"WHEN {_SQLITE_CLOCK} = '' THEN 86400 * CAST({{text}} AS INTEGER) END"
)

# TIME_TO_SEC knows no days, and stops at 838 hours.
_MYSQL_DAYS = "IF({text} LIKE '%day%', CAST(REGEXP_SUBSTR({text}, '-?[0-9]+') AS DOUBLE), 0)"
_MYSQL_CLOCK = "REGEXP_SUBSTR({text}, '[0-9]+:[0-9:.]+')"
_MYSQL = (
    "CASE WHEN {text} REGEXP '(^|[ +])[0-9]+:[0-9][0-9]:[0-9][0-9]' "
    f"THEN 86400 * {_MYSQL_DAYS} + 3600 * SUBSTRING_INDEX({_MYSQL_CLOCK}, ':', 1) "
    f"+ 60 * SUBSTRING_INDEX(SUBSTRING_INDEX({_MYSQL_CLOCK}, ':', 2), ':', -1) "
    f"+ SUBSTRING_INDEX({_MYSQL_CLOCK}, ':', -1) "
    f"WHEN {{text}} REGEXP '[0-9] days? *$' THEN 86400 * {_MYSQL_DAYS} "
    "WHEN {text} REGEXP '^-[0-9]+:' THEN TIME_TO_SEC({column}) END"
)

_BY_INTERVAL = (
    "CASE WHEN {text} LIKE '%:__:__%' OR {text} LIKE '% day%' OR {text} LIKE '% mon%' "
    "OR {text} LIKE '% year%' "
    "THEN EXTRACT(EPOCH FROM CAST(TRIM(TRANSLATE({text}, ',+', '')) AS INTERVAL)) END"
)

_SECONDS = {"sqlite": _SQLITE, "mysql": _MYSQL, "postgres": _BY_INTERVAL, "duckdb": _BY_INTERVAL}


def has_durations(sql: Dialect) -> bool:
    """Return whether the database has a type for durations."""
    if sql.vendor:
        return sql.vendor.seconds is not None
    return sql.name != "sqlite"


def as_seconds(sql: Dialect, column: str) -> str:
    """Return the column's seconds.

    The dialects that we run also read text, and give NULL for the rest.
    """
    if sql.vendor and sql.vendor.seconds:
        return sql.vendor.seconds.format(column)
    if sql.is_only_generated:
        return f"EXTRACT(EPOCH FROM {column})"
    return _SECONDS[sql.name].format(column=column, text=sql.as_text(column))
