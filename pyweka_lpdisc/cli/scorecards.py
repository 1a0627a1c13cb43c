"""The scorecard command."""

from dataclasses import dataclass
from pathlib import Path

from typer import Option

from pyweka_lpdisc.cli.flags import given_options, with_flags
from pyweka_lpdisc.cli.options import Format, Reading, Source
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError, about_file, notify, require_extra
from pyweka_lpdisc.options import CARD_OPTIONS, card_options, named_columns

# A card cannot be for so many classes, so a target with more numbers than this is an amount.
_MOST_GRADES = 20


@dataclass
@with_flags(CARD_OPTIONS)
class CardFlags:
    regression: bool = Option(
        False, "--regression", help="The target is an amount. One that looks continuous always is."
    )


def scorecard(
    source: Source,
    reading: Reading,
    card_flags: CardFlags,
    test: Path | None = Option(None, metavar="LATER", help="Later rows to evaluate the card on."),
    save: Path | None = Option(None, metavar="FILE", help="Save the card, for predict and sql."),
    report: Path | None = Option(None, metavar="FILE", help="Write an HTML page for a reviewer."),
    format: Format = "text",
) -> None:
    """Fit a scorecard to two classes or a numeric target, and print it."""
    from pyweka_lpdisc.data.dataset import ready_for
    from pyweka_lpdisc.data.inputs import numbers_among
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.formats.reading import read_training_set
    from pyweka_lpdisc.formats.saved_card import save_card
    from pyweka_lpdisc.jobs.scoring import open_for
    from pyweka_lpdisc.report import card as card_report
    from pyweka_lpdisc.report.tables import FOR_PROGRAMS, format_table
    from pyweka_lpdisc.report.text import sentence
    from pyweka_lpdisc.scorecard.fitting import fit_card

    check_outputs([save, report], [source, *([test] if test else [])])
    if report:
        require_extra("matplotlib", "plot", "a report")
    given = given_options(card_flags, CARD_OPTIONS)
    is_numeric = card_flags.regression or None
    data = read_training_set(source, reading.options(), is_numeric, named_columns(given))
    if len(numbers_among(data.header.class_attribute.labels)) > _MOST_GRADES:
        data = ready_for(data, data.header.class_name not in data.header.confirmed)
    declared = card_options(data.header.has_numeric_target)
    if for_classes := [name for name in given if name not in declared]:
        raise InputError(f"{for_classes[0]}= is for two classes, and the target is a number")
    with about_file(source):
        card = fit_card(data, {name: each.default for name, each in declared.items()} | given)
    later = None
    if test:
        later = open_for(card, test, reading.for_later_rows()).whole()
        with about_file(test):
            later.require_known_classes()
    parts = [format_table(card.table(), format)]
    texts = [card_report.how_to_read(card)]
    texts += [f"Dropped {name!r}, because {why}." for name, why in card.dropped.items()]
    texts += [f"Check {name!r}, which runs against its own rates." for name in card.contrary()]
    figures = card_report.figures(card, later)
    if format not in FOR_PROGRAMS:
        parts += [
            "\n".join(sentence(text, format) for text in texts),
            format_table(figures, format),
        ]
    else:  # a program gets one table, so the rest goes beside it
        if card.fitted.event is not None:
            notify(f"the event is {card.fitted.event!r}")
        if later:
            listed = ", ".join(f"{name} {each:.4f}" for name, each in figures.iloc[-1].items())
            notify(f"on {test}: {listed}")
    with printing_afterwards(*parts):
        if save:
            save_card(save, card)
        if report:
            card_report.write_report(report, card, later)
