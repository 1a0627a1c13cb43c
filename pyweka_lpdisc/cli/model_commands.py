"""Commands that train a tree, another Weka model or a scorecard, or put one to use."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.flags import BinFlags, given_options, with_flags
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import (
    Format,
    Jobs,
    Keep,
    LearnerFlags,
    NewRows,
    Reading,
    Source,
    Target,
    TreeFlags,
)
from pyweka_lpdisc.errors import InputError, about, notify, require_extra
from pyweka_lpdisc.options import CARD_OPTIONS, CRITERIA, UNSEEN, card_options, named_columns
from pyweka_lpdisc.text import visible_lines

if TYPE_CHECKING:
    from pyweka_lpdisc.comparison.size_search import SizeSearch
    from pyweka_lpdisc.trees.j48 import J48Classifier


SaveModel = Annotated[
    Path | None, Option(metavar="FILE", help="Save a Weka model with the cuts inside.")
]

# A card cannot be for so many classes, so a target with more numbers than this is an amount.
_MOST_GRADES = 20


@dataclass
class Searching:
    search: bool = Option(False, "--search", help="Pick the sizes by an inner cross-validation.")
    budget: int | None = Option(
        None, metavar="N", help="With --search, the most tries. Default: 24."
    )
    one_se: bool = Option(
        False, "--one-se", help="With --search, the smallest tree within one standard error."
    )
    plot_search: Path | None = Option(
        None, metavar="FILE", help="With --search, draw accuracy against tree size."
    )

    def around(self, tree: "J48Classifier", jobs: int) -> "SizeSearch | None":
        if not self.search:
            if self.budget is not None or self.one_se or self.plot_search:
                raise InputError("--budget, --one-se and --plot-search go only with --search")
            return None
        if getattr(tree.discretizer, "n_intervals", None) != "auto":
            raise InputError("--search picks the sizes, so it takes neither --raw nor --intervals")
        search = pyweka_lpdisc.SizeSearch(
            tree, select="one_se" if self.one_se else "best", n_jobs=jobs
        )
        if self.budget is not None:
            search.budget = self.budget
        return search


def _note_remarks(classifier: object) -> None:
    from pyweka_lpdisc.bins.transformer import fitted_bins
    from pyweka_lpdisc.conversion import about_event

    cutter = getattr(classifier, "discretizer_", None)
    if cutter:
        fitted = fitted_bins(cutter)
        for remark in [*about_event(fitted, cutter.encode), *fitted.remarks()]:
            notify(remark)


def tree(
    source: Source,
    reading: Reading,
    bin_flags: BinFlags,
    tree_flags: TreeFlags,
    searching: Searching,
    criterion: Literal[CRITERIA] = Option("gain_ratio", help="The split rule."),
    save_model: SaveModel = None,
    plot: Path | None = Option(
        None, metavar="FILE", help="Draw the tree: .png, .svg, .pdf or .dot."
    ),
    jobs: Jobs = -1,
) -> None:
    """Discretize, train one tree in Weka, and print it."""
    from pyweka_lpdisc.comparison.report import save_tradeoff
    from pyweka_lpdisc.display.figures import check_picture
    from pyweka_lpdisc.display.tables import format_table
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.trees.picture import save_tree

    check_outputs([save_model, plot, searching.plot_search], [source])
    check_picture(plot, may_be_dot=True)
    check_picture(searching.plot_search)
    classifier = tree_flags.classifier(bin_flags, jobs).set_params(criterion=criterion)
    search = searching.around(classifier, jobs)
    data = reading.read(source, bin_flags.named())
    fitted = (search or classifier).fit(data.X, data.y, data.weights)
    report = [visible_lines(fitted.to_text())]
    _note_remarks(fitted)
    if search:
        caution = "The chosen row's accuracy is optimistic: it was picked on these folds."
        report = [format_table(search.results_), caution, *report]
    with printing_afterwards(*report):
        if save_model:
            fitted.save(save_model)
        if search and searching.plot_search:
            save_tradeoff(searching.plot_search, search.results_)
        if plot:
            save_tree(plot, fitted)


def train(
    source: Source,
    learner: Annotated[
        str, Option(metavar="COMMAND", help="A Weka classifier's class name, with its options.")
    ],
    reading: Reading,
    bin_flags: BinFlags,
    learner_flags: LearnerFlags,
    save_model: SaveModel = None,
    jobs: Jobs = -1,
) -> None:
    """Discretize, train any Weka classifier, and print it."""
    from pyweka_lpdisc.files.safe_writing import check_outputs

    check_outputs([save_model], [source])
    classifier = learner_flags.learner(learner, bin_flags, jobs)
    data = reading.read(source, bin_flags.named())
    _note_remarks(classifier.fit(data.X, data.y, data.weights))
    with printing_afterwards(visible_lines(classifier.to_text())):
        if save_model:
            classifier.save(save_model)


def predict(
    model: Annotated[
        Path,
        Argument(metavar="MODEL|CARD.json", help="A saved card, or a Weka model that you trust."),
    ],
    source: Source,
    target: Target,
    reading: NewRows,
    unseen: Literal[UNSEEN] | None = Option(
        None, help="What becomes of an unseen label. Default: as saved, or for a card neutral."
    ),
    keep: Keep = None,
    reasons: int = Option(
        0, metavar="N", min=0, max=1000, help="With a card, name the N attributes that cost most."
    ),
    allow_broken: bool = Option(
        False, "--allow-broken", help="Score even if a whole attribute is blank or unknown."
    ),
) -> None:
    """Write each row's class and its probabilities, or a card's points, as CSV."""
    pyweka_lpdisc.predict_file(
        model,
        source,
        target,
        unseen=unseen,
        reasons=reasons,
        allow_broken=allow_broken,
        keep=keep or (),
        **reading.keywords(),
    )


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
    from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table, sentence
    from pyweka_lpdisc.files.formats import read_training_set
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.prediction import open_for
    from pyweka_lpdisc.scorecard.exports import save_card
    from pyweka_lpdisc.scorecard.fitting import fit_card
    from pyweka_lpdisc.scorecard.report import card_figures, how_to_read, write_report
    from pyweka_lpdisc.table.classes import numbers_among
    from pyweka_lpdisc.table.dataset import ready_for

    check_outputs([save, report], [source, *([test] if test else [])])
    if report:
        require_extra("matplotlib", "plot", "a report")
    options = given_options(card_flags, CARD_OPTIONS)
    is_numeric = card_flags.regression or None
    data = read_training_set(source, reading.options(), is_numeric, named_columns(options))
    if len(numbers_among(data.header.class_attribute.labels)) > _MOST_GRADES:
        data = ready_for(data, data.header.class_name not in data.header.confirmed)
    declared = card_options(data.header.has_numeric_target)
    for_classes = [name for name in options if name not in declared]
    if for_classes:
        raise InputError(f"{for_classes[0]}= is for two classes, and the target is a number")
    with about(source, is_file=True):
        card = fit_card(data, {name: option.default for name, option in declared.items()} | options)
    later = None
    if test:
        later = open_for(card, test, reading.options().for_later_rows()).whole()
        with about(test, is_file=True):
            later.require_known_classes()
    parts = [format_table(card.table(), format)]
    texts = [how_to_read(card)]
    texts += [f"Dropped {name!r}, because {why}." for name, why in card.dropped.items()]
    texts += [f"Check {name!r}, which runs against its own rates." for name in card.contrary()]
    figures = card_figures(card, later)
    if format not in FOR_PROGRAMS:
        parts += [
            "\n".join(sentence(text, format) for text in texts),
            format_table(figures, format),
        ]
    else:  # A program gets one table, so the rest goes beside it.
        if card.fitted.event is not None:
            notify(f"the event is {card.fitted.event!r}")
        if later:
            listed = ", ".join(f"{name} {figure:.4f}" for name, figure in figures.iloc[-1].items())
            notify(f"on {test}: {listed}")
    with printing_afterwards(*parts):
        if save:
            save_card(save, card)
        if report:
            write_report(report, card, later)


def gui(
    reading: Reading,
    source: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to open.")] = None,
) -> int:
    """Open Weka's Explorer, with our filter and our tree in its lists."""
    return pyweka_lpdisc.open_explorer(source, **reading.keywords())


def weka_package(target: Target) -> None:
    """Write the zip that an installed Weka's package manager takes."""
    pyweka_lpdisc.write_weka_package(target)


def classpath() -> None:
    """Print the class path that plain Java needs to run our classes."""
    print(pyweka_lpdisc.classpath())
