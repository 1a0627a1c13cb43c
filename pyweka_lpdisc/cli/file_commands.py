"""Commands that turn one file into another. None of them starts a JVM."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.flags import BinFlags
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import (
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
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import UNSEEN
from pyweka_lpdisc.text import listing, visible

if TYPE_CHECKING:
    from pyweka_lpdisc.table.header import Header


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
    folds: int | None = Option(
        None,
        metavar="N",
        help="Write a training and a test file for each fold, into the folder -o.",
    ),
    seed: int | None = Option(None, metavar="N", help="The seed of --folds. Default: 1."),
    jobs: Jobs = -1,
) -> None:
    """Find the optimal intervals, and write the discretized rows.

    The suffix of the output decides its format: ARFF, CSV, Parquet or Excel.
    """
    from pyweka_lpdisc import conversion
    from pyweka_lpdisc.bins.bin_tables import cuts_table
    from pyweka_lpdisc.bins.pictures import save_cuts_picture
    from pyweka_lpdisc.bins.saved import SavedCuts
    from pyweka_lpdisc.display.figures import check_picture
    from pyweka_lpdisc.display.tables import format_table
    from pyweka_lpdisc.file_bins import fit_file
    from pyweka_lpdisc.files.safe_writing import check_outputs

    bin_flags.require_no_group_with(folds)
    # These are the steps of csv_to_arff, taken singly so that the cuts print even if a file fails.
    settings = bin_flags.settings(jobs)
    options = reading.options(keep)
    encoding = conversion.encoding_of(mode, encode, default="interval")
    folding = conversion.folding_of(
        folds, seed, save_cuts=save_cuts, plot=plot, chunk_rows=chunk_rows
    )
    if folding:
        first, *_ = conversion.write_folds(source, target, options, settings, encoding, folding)
        print(visible(f"Wrote a training and a test file for each of {folds} folds to {target}"))
        print(_about_class(first.header), *conversion.about_event(first, encoding), sep="\n")
        return

    if plot and chunk_rows is not None:
        raise InputError("--plot needs all rows in memory, so it does not go with --chunk-rows")
    check_outputs([target, save_cuts, plot], [source])
    check_picture(plot)
    fitted, rows = fit_file(source, options, settings, chunk_rows)
    table = format_table(cuts_table(fitted))
    remarks = [*conversion.about_event(fitted, encoding), *fitted.remarks()]
    with printing_afterwards(table, _about_class(fitted.header), *remarks):
        conversion.write_results(target, save_cuts, SavedCuts(fitted, encoding), rows)
        if plot:
            save_cuts_picture(plot, rows.whole(), fitted)


def _about_class(header: "Header") -> str:
    classes = header.class_attribute
    if not classes.labels:
        return f"The target is {classes.name!r}."
    return f"The class is {classes.name!r}: {listing(classes.labels, 6)}"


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
    """Discretize new rows with cuts that you saved."""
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
    """Change a file's format, with nothing discretized."""
    pyweka_lpdisc.convert(source, target, **reading.keywords())
