"""Stated limits. Input beyond one is refused before the expensive work starts."""

MAX_CLASSES = 1_000
MAX_INTERVALS = 1_000
MAX_LP_VARIABLES = 500_000
# Distinct values times classes, or times intervals, for one attribute: 4 GB of doubles.
MAX_TABLE_CELLS = 500_000_000
MAX_LINE_LENGTH = 10_000_000
MAX_JAVA_INT = 2**31 - 1
