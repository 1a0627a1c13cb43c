"""Commands that turn one file into another. None of them starts a JVM."""

from pyweka_lpdisc.cli.options import Cutting, Mode, Reading, Source, Target


def discretize(
    source: Source, target: Target, reading: Reading, cutting: Cutting, mode: Mode = "static"
) -> None:
    """Find the optimal intervals and write discretized ARFF."""
    from pyweka_lpdisc.formats.jobs import discretize_file
    from pyweka_lpdisc.report.cuts import cuts_table
    from pyweka_lpdisc.report.tables import format_table

    fitted = discretize_file(source, target, reading.class_column, cutting.settings(), mode)
    print(format_table(cuts_table(fitted)))
