"""Commands that measure."""

from typing import Literal

from typer import Option

from pyweka_lpdisc.cli.flags import BinFlags
from pyweka_lpdisc.cli.options import Format, Jobs, Plot, Reading, Source
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError, listing


def explore(
    source: Source,
    reading: Reading,
    bin_flags: BinFlags,
    attribute: str | None = Option(
        None, metavar="NAME", help="Only this one, with the class counts at the --intervals size."
    ),
    weka: bool = Option(True, help="Also run Weka's MDL filter, which needs Java."),
    format: Format = "text",
    plot: Plot = None,
    jobs: Jobs = -1,
) -> None:
    """Show every size of every attribute, with its measures."""
    from pyweka_lpdisc.binning.fitting import fit_rows
    from pyweka_lpdisc.experiments.exploration import size_table
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.exploration import exploration_report

    check_outputs([plot], [source])
    figures.check_picture(plot)
    settings = bin_flags.settings(jobs)
    named = bin_flags.named()
    if attribute is not None:
        named |= {attribute}
    data = reading.read(source, named)
    if attribute is not None and attribute not in data.header.numeric_names:
        known = listing(data.header.numeric_names)
        raise InputError(f"{attribute!r} is not among the numeric attributes: {known}")
    shows_counts = attribute is not None or "n_intervals" in bin_flags.given()
    chosen = fit_rows(data, settings) if shows_counts else None
    sizes = size_table(data, settings, weka, attribute)
    with printing_afterwards(exploration_report(sizes, chosen, format)):
        if plot:
            figures.save_scores(plot, sizes, settings.objective)


def reproduce(
    all_rows: bool = Option(
        False, "--all-rows", help="All 699 rows of Breast Cancer, not a sample of 349."
    ),
    discretize_first: bool = Option(
        False, "--discretize-first", help="The paper's order: cut before folding. Optimistic."
    ),
    seed: int = Option(1, help="The seed of the sample and of the folds."),
    format: Literal["text", "markdown", "csv"] = Option("text", help="How to print the tables."),
    jobs: Jobs = -1,
) -> None:
    """Compute Tables 3 and 4 of the paper."""
    from pyweka_lpdisc.experiments.paper import PaperSetup, paper_tables
    from pyweka_lpdisc.report.paper import paper_report

    setup = PaperSetup(seed, all_rows, discretize_first)
    print(paper_report(paper_tables(setup, jobs), setup, format))
