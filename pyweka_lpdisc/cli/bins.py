"""Commands that show bins, or deploy them."""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pyweka_lpdisc.cli.cutting import Cutting
from pyweka_lpdisc.cli.options import CutsFile, Encode, Format, Jobs, Keep, Plot, Reading, SaveCuts
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError


def bins(
    source: Annotated[
        Path, Argument(metavar="IN|CUTS.json", help="A table to fit, or saved cuts.")
    ],
    reading: Reading,
    cutting: Cutting,
    attribute: str | None = Option(None, metavar="NAME", help="Only the table of this one."),
    save_cuts: SaveCuts = None,
    format: Format = "text",
    plot: Plot = None,
    jobs: Jobs = -1,
) -> None:
    """Show each bin's counts, event rate, weight of evidence and information value."""
    from pyweka_lpdisc.formats import saved_cuts
    from pyweka_lpdisc.formats.files import plain_name
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.jobs.discretizing import fit_file
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.cuts import bins_report

    check_outputs([save_cuts, plot], [source])
    figures.check_picture(plot)
    if plain_name(source).suffix.lower() != ".json":
        saved = saved_cuts.SavedCuts(fit_file(source, reading.options(), cutting.settings(jobs))[0])
    elif cutting.given():
        raise InputError("saved cuts are already fitted, so they take no option about intervals")
    else:
        saved = saved_cuts.load_cuts(source)
    with printing_afterwards(bins_report(saved.fitted, attribute, format)):
        if save_cuts:
            saved_cuts.save_cuts(save_cuts, saved)
        if plot:
            figures.save_bins(
                plot, saved.fitted, [attribute] if attribute else list(saved.fitted.bins)
            )


def sql(
    cuts_file: CutsFile,
    table: Annotated[str, Option(metavar="NAME", help="The table, or schema.table.")],
    dialect: str = Option(
        "sqlite", metavar="NAME", help="Such as duckdb, postgres, mysql or spark."
    ),
    encode: Encode = None,
    keep: Keep = None,
) -> None:
    """Print a SELECT that puts a database's rows into the saved bins."""
    from pyweka_lpdisc.formats.saved_cuts import load_cuts
    from pyweka_lpdisc.formats.sql import select

    saved = load_cuts(cuts_file)
    kept = [name for names in keep or () for name in names.split(",")]
    query = select(saved, table, dialect, encode or saved.encode, kept)
    # In UTF-8 whatever the terminal's encoding, since a respelled label would match no row.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(query)
