"""SQL that reads a column as dates in UTC, and writes a date to compare it with."""

from pyweka_lpdisc.databases.dialect import Dialect

_AT_UTC = " AT TIME ZONE 'UTC'"


def as_time(sql: Dialect, value: str) -> str:
    """Return a date, a timestamp or the text of one in a form to compare.

    None of them has a zone.
    """
    if sql.name == "sqlite":
        return f"JULIANDAY({value})"
    if sql.name == "mysql":
        return f"CAST({value} AS DATETIME(6))"
    if sql.vendor:
        return sql.vendor.time.format(value)
    return sql.cast(value, "timestamp")


def time_literal(sql: Dialect, text: str) -> str:
    """Return the literal for a day, with or without its time."""
    if not sql.vendor:
        return as_time(sql, sql.text(text))
    whole = text if " " in text else f"{text} 00:00:00"
    return as_time(sql, sql.vendor.time_literal.format(whole))


def is_time(sql: Dialect, column: str) -> str | None:
    """Return a test of whether the column's text is a time.

    A database would make something else of a text such as 03/04/23, or nothing.
    """
    if sql.name == "sqlite":
        return f"JULIANDAY({column}) IS NOT NULL"
    return sql.matches(sql.as_text(column), "^[[:space:]]*[0-9]{4}")


def in_utc(sql: Dialect, name: str) -> str:
    """Return the times of a column in UTC.

    With a zone, a plain cast would give them in that of the session.
    """
    column = sql.column(name)
    plain = as_time(sql, column)
    text = sql.as_text(column)
    if sql.name == "mysql":
        has_offset = sql.matches(text, ":[0-9.]+[+-][0-9]{2}:[0-9]{2}$")
        local = as_time(sql, f"LEFT({text}, CHAR_LENGTH({text}) - 6)")
        return (
            f"CASE WHEN {_is_mysql_timestamp(sql, name)} "
            f"THEN CONVERT_TZ({column}, @@session.time_zone, '+00:00') "
            f"WHEN {has_offset} THEN CONVERT_TZ({local}, RIGHT({text}, 6), '+00:00') "
            f"ELSE {plain} END"
        )
    has_zone = sql.matches(text, ":[0-9.]+ ?([+-][0-9]|Z|UTC)")
    if not has_zone:
        return plain
    moment = f"CAST({column} AS TIMESTAMPTZ)"
    by_dialect = {"duckdb": f"MAKE_TIMESTAMP(EPOCH_US({moment}))"}
    return (
        f"CASE WHEN {has_zone} THEN {by_dialect.get(sql.name, moment + _AT_UTC)} ELSE {plain} END"
    )


def _is_mysql_timestamp(sql: Dialect, name: str) -> str:
    """Return a test of whether the column has MySQL's type TIMESTAMP.

    That type follows the session's zone. DATETIME does not, and its values look the same.
    """
    *schema, table = map(sql.text, sql.table)
    return (
        "EXISTS (SELECT 1 FROM information_schema.columns WHERE data_type = 'timestamp' AND "
        f"table_schema = {schema[-1] if schema else 'DATABASE()'} AND table_name = {table} AND "
        f"column_name = {sql.text(name)})"
    )
