"""Commands that turn one file into another. None of them starts a JVM."""

from typing import Annotated, Literal

from typer import Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.flags import BinFlags
from pyweka_lpdisc.cli.options import (
    CutsFile,
    Encode,
    Jobs,
    Keep,
    Mode,
    NewRows,
    Plot,
    Reading,
    SaveCuts,
    Source,
    Target,
)
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.options import UNSEEN

ChunkRows = Annotated[
    int | None, Option(metavar="N", help="Hold only N rows of CSV or Parquet, such as 100000.")
]
_MODE_HELP = "static: nominal intervals. dynamic: interval numbers, which keep their order."


def discretize(
    source: Source,
    target: Target,
    reading: Reading,
    bin_flags: BinFlags,
    mode: Mode = Option("static", help=_MODE_HELP),
    encode: Encode = None,
    save_cuts: SaveCuts = None,
    plot: Plot = None,
    keep: Keep = None,
    chunk_rows: ChunkRows = None,
    jobs: Jobs = -1,
) -> None:
    """Find the optimal bins, and write the rows in them as ARFF or another format."""
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.jobs.discretizing import about_event, as_saved, fit_file, write_results
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.cuts import cuts_table
    from pyweka_lpdisc.report.tables import format_table

    if plot and chunk_rows is not None:
        raise InputError("--plot needs all rows in memory, so it does not go with --chunk-rows")
    check_outputs([target, save_cuts, plot], [source])
    figures.check_picture(plot)
    fitted, rows = fit_file(source, reading.options(keep), bin_flags.settings(jobs), chunk_rows)
    saved = as_saved(fitted, mode, encode)
    classes = fitted.header.class_attribute
    about_class = f"The class is {classes.name!r}: {listing(classes.labels, 6)}"
    about_class = about_class if classes.labels else f"The target is {classes.name!r}."
    remarks = filter(None, [about_event(saved), *fitted.remarks()])
    with printing_afterwards(format_table(cuts_table(fitted)), about_class, *remarks):
        write_results(target, save_cuts, saved, rows)
        if plot:
            figures.save_cuts(plot, rows.whole(), fitted)


def apply(
    cuts_file: CutsFile,
    source: Source,
    target: Target,
    reading: NewRows,
    mode: Mode | None = Option(None, help=f"{_MODE_HELP} Default: as saved."),
    encode: Encode = None,
    unseen: Literal[UNSEEN] | None = Option(
        None, help="What becomes of a label that training did not have. Default: as saved."
    ),
    keep: Keep = None,
    chunk_rows: ChunkRows = None,
) -> None:
    """Give new rows the same cuts and the same header."""
    pyweka_lpdisc.apply_cuts(
        cuts_file,
        source,
        target,
        mode=mode,
        encode=encode,
        unseen=unseen,
        chunk_rows=chunk_rows,
        keep=keep or (),
        **reading.keywords(),
    )


def convert(source: Source, target: Target, reading: Reading) -> None:
    """Turn one format into another, with nothing discretized."""
    from pyweka_lpdisc.jobs.discretizing import convert_file

    convert_file(source, target, reading.options())
