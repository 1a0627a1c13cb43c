"""Stated limits. Input beyond one is refused before the expensive work starts."""

from pyweka_lpdisc.errors import InputError

MAX_CLASSES = 1_000
MAX_INTERVALS = 1_000
MAX_LP_VARIABLES = 500_000
# Distinct values times classes, or times intervals, for one attribute. Solving holds about three
# tables of that many doubles: 12 GB at the limit.
MAX_TABLE_CELLS = 500_000_000
# Rows times columns of a file that can be far smaller than its table: 4 GB of doubles.
MAX_FILE_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
# A workbook may unpack to so many times its size. Real ones reach about 20.
MAX_UNPACKING = 100
MAX_LINE_LENGTH = 10_000_000
# A scorecard's fit holds a few square tables with a row for each cell of each attribute.
MAX_CARD_ATTRIBUTES = 500
MAX_CARD_CELLS = 8_000
MAX_POINTS = 1_000_000
MAX_REPEATS = 100_000
MAX_JAVA_INT = 2**31 - 1


def require_cells(n_rows: int, n_columns: int, most: int = MAX_FILE_CELLS) -> None:
    if n_rows * n_columns > most:
        raise InputError(
            f"{n_rows:,} or more rows of {n_columns:,} columns are past the limit of {most:,} "
            "cells; use fewer rows or columns"
        )
