"""Fit a scorecard from a file, or show a saved one on later rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from typer import Option

from pyweka_lpdisc.cli.flags import given_options, with_flags
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import Format, Reading, Source
from pyweka_lpdisc.errors import InputError, about, notify, require_extra
from pyweka_lpdisc.options import ReadOptions, named_columns
from pyweka_lpdisc.scorecard.options import CARD_OPTIONS, card_options
from pyweka_lpdisc.text import listing

if TYPE_CHECKING:
    import pandas as pd

    from pyweka_lpdisc.scorecard.card import Card
    from pyweka_lpdisc.table.dataset import Dataset

# A card cannot be for so many classes, so a target with more numbers than this is an amount.
_MOST_GRADES = 20


@dataclass
@with_flags(CARD_OPTIONS, "Options for the card")
class CardFlags:
    regression: bool = Option(
        False,
        "--regression",
        help="The target is an amount or a count. One that looks continuous always is.",
    )


def scorecard(
    source: Source,
    reading: Reading,
    card_flags: CardFlags,
    test: Path | None = Option(None, metavar="LATER", help="Later rows to evaluate the card on."),
    show: Literal["card", "summary", "cutoffs"] = Option(
        "card", help="The table to print. The cut-offs are those of the later rows, if given."
    ),
    save: Path | None = Option(None, metavar="FILE", help="Save the card, for other commands."),
    report: Path | None = Option(None, metavar="FILE", help="Write an HTML page for a reviewer."),
    format: Format = "text",
) -> None:
    """Fit a scorecard to two classes or a numeric target."""
    from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table, sentence
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.prediction import open_for
    from pyweka_lpdisc.scorecard.flags import against_their_rates
    from pyweka_lpdisc.scorecard.performance import figures_table, samples_of
    from pyweka_lpdisc.scorecard.report import write_report
    from pyweka_lpdisc.scorecard.saved import save_card
    from pyweka_lpdisc.scorecard.sentences import how_to_read

    option_files = [getattr(card_flags, name) for name in ("fixed_bins", "fixed_points")]
    check_outputs([save, report], [path for path in (source, test, *option_files) if path])
    if report:
        require_extra("matplotlib", "plot", "a report")
    card = _fitted_card(source, reading.options(), card_flags)
    later = None
    if test:
        later = open_for(card, test, reading.options().for_later_rows()).whole()
    with about(test or source, is_file=True):
        if later:
            later.require_known_classes()
        figures = figures_table(card, samples_of(card, later))

    parts = [format_table(_shown_table(card, later, show), format)]
    if format in FOR_PROGRAMS:  # A program gets one table, so the rest goes beside it.
        _note_target(card)
        if later:
            listed = ", ".join(f"{name} {figure:.4f}" for name, figure in figures.iloc[-1].items())
            notify(f"on {test}: {listed}")
    else:
        texts = [how_to_read(card)]
        if show != "summary":
            texts += [f"Dropped {name!r}, because {why}." for name, why in card.dropped.items()]
        texts += [
            f"Check {name!r}, which runs against its own rates."
            for name in against_their_rates(card)
        ]
        parts.append("\n".join(sentence(text, format) for text in texts))
        parts.append(format_table(figures, format))
    with printing_afterwards(*parts):
        if save:
            save_card(save, card)
        if report:
            write_report(report, card, later)


def _fitted_card(source: Path, reading: ReadOptions, card_flags: CardFlags) -> "Card":
    from pyweka_lpdisc.reading import read_training_set
    from pyweka_lpdisc.scorecard.fitting.procedure import fit_card
    from pyweka_lpdisc.table.classes import numbers_among
    from pyweka_lpdisc.table.dataset import ready_for

    options = given_options(card_flags, CARD_OPTIONS)
    is_numeric = card_flags.regression or "objective" in options or None
    data = read_training_set(source, reading, is_numeric, named_columns(options))
    if len(numbers_among(data.header.class_attribute.labels)) > _MOST_GRADES:
        data = ready_for(data, data.header.class_name not in data.header.confirmed)
    declared = card_options(data.header.has_numeric_target)
    for_classes = [name for name in options if name not in declared]
    if for_classes:
        raise InputError(f"{for_classes[0]}= is for two classes, and the target is a number")
    with about(source, is_file=True):
        return fit_card(data, {name: option.default for name, option in declared.items()} | options)


def _shown_table(card: "Card", later: "Dataset | None", show: str) -> "pd.DataFrame":
    from pyweka_lpdisc.scorecard.performance import later_groups
    from pyweka_lpdisc.scorecard.tables import cutoff_table, summary_table, training_table

    if show == "card":
        return training_table(card)
    if show == "summary":
        return summary_table(card)
    if card.is_numeric:
        raise InputError("cut-offs are for two classes, and the target is a number")
    return cutoff_table(later_groups(card, later) if later else card.training)


def _note_target(card: "Card") -> None:
    if card.is_numeric:
        notify(f"the objective is {card.objective}")
    else:
        notify(f"the event is {card.fitted.event!r}")


def show_card(
    path: Path,
    content: bytes,
    attribute: str | None,
    on: Path | None,
    reading: ReadOptions,
    relative_weights: bool | None,
    format: str,
    save_cuts: Path | None,
    plot: Path | None,
) -> None:
    """Do for a saved card what `lpdisc bins` does for a table."""
    from pyweka_lpdisc.bins import saved
    from pyweka_lpdisc.bins.pictures import save_bins_picture
    from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table, sentence
    from pyweka_lpdisc.file_bins import count_file
    from pyweka_lpdisc.scorecard.monitoring import CardMonitor
    from pyweka_lpdisc.scorecard.saved import load_card
    from pyweka_lpdisc.scorecard.sentences import about_changes, how_to_read
    from pyweka_lpdisc.scorecard.tables import summary_table, training_table

    card = load_card(path, content)
    if attribute and attribute not in card.points:
        raise InputError(f"{attribute!r} is not on the card; these are: {listing(card.points)}")
    later = None
    if on:
        monitor = CardMonitor(card.judging_weights(relative_weights))
        count_file(monitor, on, reading, idle=card.dropped)
        overview = monitor.stability()
        table = monitor.table()
        later = monitor.counted("error")
        texts = [how_to_read(card, later), about_changes(card)]
    else:
        texts = [how_to_read(card)]
        overview = summary_table(card)
        table = training_table(card)
    if attribute:
        overview = overview.loc[[attribute]]
        table = table[table["attribute"] == attribute]

    if format in FOR_PROGRAMS:
        _note_target(card)
        parts = [format_table(table if attribute else overview, format)]
    else:
        # Without outcomes, some columns are empty.
        filled = table.dropna(axis="columns", how="all")
        parts = [format_table(overview, format), format_table(filled, format)]
        parts.append("\n".join(sentence(text, format) for text in texts))
    with printing_afterwards(*parts):
        if save_cuts:
            saved.save_cuts(save_cuts, saved.SavedCuts(card.fitted, "interval", "neutral"))
        if plot:
            save_bins_picture(
                plot, card.fitted, [attribute] if attribute else [*card.points], later
            )
