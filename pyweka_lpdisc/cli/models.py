"""Commands that train a model or use one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from pyweka_lpdisc.choices import CRITERIA
from pyweka_lpdisc.cli import options
from pyweka_lpdisc.cli.cutting import Cutting
from pyweka_lpdisc.cli.learners import Feeding, Growing
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.report.text import visible_lines

if TYPE_CHECKING:
    from pyweka_lpdisc.estimators.j48 import J48Classifier
    from pyweka_lpdisc.experiments.size_search import SizeSearch

SaveModel = Annotated[
    Path | None, Option(metavar="FILE", help="Save a Weka model with the cuts inside.")
]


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
        from pyweka_lpdisc.experiments.size_search import SizeSearch

        if not self.search:
            if self.budget is not None or self.one_se or self.plot_search:
                raise InputError("--budget, --one-se and --plot-search go only with --search")
            return None
        if tree.discretizer is None or tree.discretizer.n_intervals != "auto":
            raise InputError("--search picks the sizes, so it takes neither --raw nor --intervals")
        search = SizeSearch(tree, select="one_se" if self.one_se else "best", n_jobs=jobs)
        search.budget = search.budget if self.budget is None else self.budget
        return search


def tree(
    source: options.Source,
    reading: options.Reading,
    cutting: Cutting,
    growing: Growing,
    searching: Searching,
    criterion: Literal[CRITERIA] = Option("gain_ratio", help="The split rule."),
    save_model: SaveModel = None,
    plot: Path | None = Option(
        None, metavar="FILE", help="Draw the tree: .png, .svg, .pdf or .dot."
    ),
    jobs: options.Jobs = -1,
) -> None:
    """Discretize, train one tree in Weka, and print it."""
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.tables import format_table

    check_outputs([save_model, plot, searching.plot_search], [source])
    figures.check_picture(plot, may_be_dot=True)
    figures.check_picture(searching.plot_search)
    classifier = growing.classifier(cutting, jobs).set_params(criterion=criterion)
    search = searching.around(classifier, jobs)
    data = reading.read(source)
    fitted = (search or classifier).fit(data.X, data.y, data.weights)
    report = [visible_lines(fitted.to_text())]
    if search:
        caution = "The chosen row's accuracy is optimistic: it was picked on these folds."
        report = [format_table(search.results_), caution, *report]
    with printing_afterwards(*report):
        if save_model:
            fitted.save(save_model)
        if search and searching.plot_search:
            figures.save_tradeoff(searching.plot_search, search.results_)
        if plot:
            figures.save_tree(plot, fitted)


def train(
    source: options.Source,
    learner: Annotated[
        str, Option(metavar="COMMAND", help="A Weka classifier's class name, with its options.")
    ],
    reading: options.Reading,
    cutting: Cutting,
    feeding: Feeding,
    save_model: SaveModel = None,
    jobs: options.Jobs = -1,
) -> None:
    """Discretize, train any Weka classifier, and print it."""
    from pyweka_lpdisc.formats.outputs import check_outputs

    check_outputs([save_model], [source])
    classifier, data = feeding.learner(learner, cutting, jobs), reading.read(source)
    classifier.fit(data.X, data.y, data.weights)
    with printing_afterwards(visible_lines(classifier.to_text())):
        if save_model:
            classifier.save(save_model)


def predict(
    model: Annotated[
        Path, Argument(metavar="MODEL", help="Saved by lpdisc or by Weka; only one that you trust.")
    ],
    source: options.Source,
    target: options.Target,
    reading: options.NewRows,
    unseen: options.Unseen = "error",
    keep: options.Keep = None,
) -> None:
    """Write each row's class and its probabilities as CSV."""
    from pyweka_lpdisc.estimators.saved_model import load_model
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.formats.registry import write_table
    from pyweka_lpdisc.report.predictions import predictions

    check_outputs([target], [model, source])
    saved = load_model(model)
    opened = reading.open_like(source, saved.header, unseen, keep)
    rows = opened.whole()
    table = predictions(opened, rows, saved.model.distributions(rows.without_classes()))
    write_table(target, ".csv", table.header, [table])
