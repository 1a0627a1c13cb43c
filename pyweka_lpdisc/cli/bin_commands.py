"""Commands that show bins, or deploy them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pyweka_lpdisc.cli.card_commands import show_card
from pyweka_lpdisc.cli.flags import BinFlags, given_options, with_flags
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import (
    Contributions,
    Encode,
    Format,
    Jobs,
    Keep,
    Plot,
    Reading,
    SaveCuts,
    Source,
    Target,
)
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import OPTIONS, Settings
from pyweka_lpdisc.text import listing


def bins(
    source: Annotated[
        Path,
        Argument(
            metavar="IN|CUTS.json|CARD.json", help="A table to fit, saved cuts, or a saved card."
        ),
    ],
    reading: Reading,
    bin_flags: BinFlags,
    attribute: str | None = Option(None, metavar="NAME", help="Only the table of this one."),
    on: Path | None = Option(
        None,
        metavar="LATER",
        help="Count the bins on these rows instead, and show their stability.",
    ),
    save_cuts: SaveCuts = None,
    format: Format = "text",
    plot: Plot = None,
    jobs: Jobs = -1,
) -> None:
    """Show what each bin holds, or how later rows have shifted.

    For classes it shows counts, event rates, weights of evidence and information values. For a
    numeric target it shows means.
    """
    from pandas import DataFrame

    from pyweka_lpdisc.bins.bin_tables import bin_summary, bins_report
    from pyweka_lpdisc.bins.monitoring import LaterCounts
    from pyweka_lpdisc.bins.pictures import save_bins_picture
    from pyweka_lpdisc.bins.saved import SavedCuts, load_cuts
    from pyweka_lpdisc.bins.saved import save_cuts as write_cuts
    from pyweka_lpdisc.display.figures import check_picture
    from pyweka_lpdisc.display.tables import FOR_PROGRAMS
    from pyweka_lpdisc.file_bins import count_file, fit_file
    from pyweka_lpdisc.files.paths import plain_name, read_saved
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.files.saved_json import is_card

    check_outputs([save_cuts, plot], [source, *([on] if on else [])])
    check_picture(plot)
    later_reading = reading.options()
    relative = bin_flags.given(for_learner=True).get("relative_weights")
    if plain_name(source).suffix.lower() != ".json":
        fitted, _ = fit_file(source, reading.options(), bin_flags.settings(jobs))
        saved = SavedCuts(fitted, "interval")
        later_reading = later_reading.for_later_rows()
    else:
        if bin_flags.given() or (relative is not None and not on):
            raise InputError(
                "saved cuts are already fitted, so they take no option about intervals"
            )
        if not on and reading.keywords():
            notify("saved cuts are not a table, so the options for reading one do not apply")
        content = read_saved(source)
        if is_card(content):
            show_card(
                source, content, attribute, on, later_reading, relative, format, save_cuts, plot
            )
            return
        saved = load_cuts(source, content)
    fitted = saved.fitted
    later = None
    if on:
        counts = LaterCounts(fitted.judging_weights(relative))
        count_file(counts, on, later_reading)
        later = counts.counted(saved.unseen)
        summary = counts.stability()
        if attribute:
            summary = summary.loc[summary.index == attribute]
    else:
        summary = DataFrame() if attribute else bin_summary(fitted)
    # A table for programs has no room for the event.
    if format in FOR_PROGRAMS and fitted.event is not None:
        notify(f"the event is {fitted.event!r}")
    with printing_afterwards(bins_report(later or fitted, attribute, format, summary)):
        if save_cuts:
            as_now = SavedCuts(fitted, saved.file_encoding, saved.unseen)
            write_cuts(save_cuts, as_now)
        if plot:
            save_bins_picture(plot, fitted, [attribute] if attribute else list(fitted.bins), later)


def sql(
    saved_file: Annotated[
        Path,
        Argument(
            metavar="CUTS.json|CARD.json|MODEL",
            help="Saved cuts, a saved card, or a saved J48 tree that you trust.",
        ),
    ],
    table: Annotated[str, Option(metavar="NAME", help="The table, or schema.table.")],
    dialect: str = Option(
        "sqlite", metavar="NAME", help="Such as duckdb, postgres, mysql or spark."
    ),
    encode: Encode = None,
    keep: Keep = None,
    contributions: Contributions = False,
    leaf: bool = Option(False, "--leaf", help="With a tree, add the number of each row's leaf."),
    target: Target = Path("-"),
) -> None:
    """Print a tree, a card or saved cuts as an SQL query."""
    from pyweka_lpdisc.bins.saved import load_cuts
    from pyweka_lpdisc.bins.sql import select_bins
    from pyweka_lpdisc.files.paths import read_saved
    from pyweka_lpdisc.files.safe_writing import check_outputs, write_text
    from pyweka_lpdisc.files.saved_json import is_card, is_model
    from pyweka_lpdisc.scorecard.query import select_scores
    from pyweka_lpdisc.scorecard.saved import load_card

    check_outputs([target], [saved_file])
    kept = [name for names in keep or () for name in names.split(",")]
    content = read_saved(saved_file)
    if encode and (is_model(content) or is_card(content)):
        raise InputError("a tree or a card gives predictions and no bins, so it takes no --encode")
    if contributions and not is_card(content):
        raise InputError("--contributions needs a scorecard")
    if leaf and not is_model(content):
        raise InputError("--leaf needs a tree")
    if is_model(content):
        from pyweka_lpdisc.trees.model_files import load_for_export
        from pyweka_lpdisc.trees.sql import select_predictions

        query = select_predictions(load_for_export(saved_file, content), table, dialect, kept, leaf)
    elif is_card(content):
        query = select_scores(load_card(saved_file, content), table, dialect, kept, contributions)
    else:
        saved = load_cuts(saved_file, content)
        query = select_bins(saved, table, dialect, encode or saved.encode, kept)
    # In UTF-8 whatever the terminal's encoding, since a respelled label would match no row.
    write_text(target, [query, "\n"])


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
    """Show the best cuts for every number of intervals."""
    from pyweka_lpdisc.bins.fitting import fit_rows
    from pyweka_lpdisc.comparison.exploration import exploration_report, save_scores, size_table
    from pyweka_lpdisc.display.figures import check_picture
    from pyweka_lpdisc.files.safe_writing import check_outputs

    check_outputs([plot], [source])
    check_picture(plot)
    settings = bin_flags.settings(jobs)
    named = bin_flags.named()
    if attribute is not None:
        named |= {attribute}
    data = reading.read(source, named)
    if attribute is not None:
        _require_numeric(attribute, data.header.numeric_names)
    shows_counts = attribute is not None or "n_intervals" in bin_flags.given()
    chosen = fit_rows(data, settings) if shows_counts else None
    sizes = size_table(data, settings, weka, attribute)
    with printing_afterwards(exploration_report(sizes, chosen, format)):
        if plot:
            objective = settings.objective
            save_scores(plot, sizes, objective if isinstance(objective, str) else "cami")


_OF_THE_LP = {
    name: OPTIONS[name]
    for name in ("objective", "min_interval_size", "forced_cuts", "resolution", "relative_weights")
}


@dataclass
@with_flags(_OF_THE_LP)
class ProgramFlags:
    intervals: int = Option(..., metavar="N", help="How many intervals.")

    def settings(self) -> Settings:
        return Settings(n_intervals=self.intervals, **given_options(self, _OF_THE_LP))


def lp(
    source: Source,
    attribute: Annotated[str, Option(metavar="NAME", help="The numeric attribute to cut.")],
    target: Target,
    reading: Reading,
    program_flags: ProgramFlags,
) -> None:
    """Write one attribute's linear program, as .lp or .mps."""
    from pyweka_lpdisc.bins.lp_program import write_program
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.reading import read_training_set

    check_outputs([target], [source])
    settings = program_flags.settings()
    named = frozenset([attribute])
    data = read_training_set(source, reading.options(), settings.has_numeric_target, named)
    _require_numeric(attribute, data.header.numeric_names)
    write_program(target, data.with_columns([attribute]), settings)


def _require_numeric(attribute: str, numeric_names: list[str]) -> None:
    if attribute not in numeric_names:
        known = listing(numeric_names)
        raise InputError(f"{attribute!r} is not among the numeric attributes: {known}")
