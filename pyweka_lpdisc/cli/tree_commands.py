"""Commands that train a tree or another Weka model, print it, and evaluate it as Weka does."""

import gc
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import pyweka_lpdisc
from pyweka_lpdisc.checks import require_jobs
from pyweka_lpdisc.cli.flags import BinFlags, function_or_text
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import (
    CostFlags,
    Distilling,
    Jobs,
    LearnerFlags,
    Reading,
    Source,
    TreeFlags,
)
from pyweka_lpdisc.cli.testing_flags import Fit, Testing
from pyweka_lpdisc.errors import InputError, notify, require_extra
from pyweka_lpdisc.options import ALL_DATES, CRITERIA, TREE_OPTIONS, named_columns
from pyweka_lpdisc.text import visible_lines

if TYPE_CHECKING:
    from pyweka_lpdisc.arrays import Values
    from pyweka_lpdisc.comparison.size_search import SizeSearch
    from pyweka_lpdisc.table.dataset import Dataset
    from pyweka_lpdisc.trees.distilled import DistilledJ48
    from pyweka_lpdisc.trees.fitted_model import FittedModel
    from pyweka_lpdisc.trees.weka_trainer import WekaTrainer


SaveModel = Annotated[
    Path | None,
    Option(metavar="FILE", help="Save the model: a tree as .json, or else a Weka model."),
]
_SMALL_FILE_BYTES = 5_000_000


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

    def __post_init__(self) -> None:
        if not self.search and (self.budget is not None or self.one_se or self.plot_search):
            raise InputError("--budget, --one-se and --plot-search go only with --search")

    def around(self, tree: "pyweka_lpdisc.J48Classifier", jobs: int) -> "SizeSearch":
        if getattr(tree.discretizer, "n_intervals", None) != "auto":
            raise InputError("--search picks the sizes, so it takes neither --raw nor --intervals")
        search = pyweka_lpdisc.SizeSearch(
            tree, select="one_se" if self.one_se else "best", n_jobs=jobs
        )
        if self.budget is not None:
            search.budget = self.budget
        return search


def tree(
    source: Source,
    reading: Reading,
    bin_flags: BinFlags,
    tree_flags: TreeFlags,
    testing: Testing,
    searching: Searching,
    distilling: Distilling,
    cost_flags: CostFlags,
    criterion: str | None = Option(
        None,
        metavar="RULE",
        callback=function_or_text,
        help=f"The split rule: {', '.join(CRITERIA)}, or your own as FILE.py:FUNCTION. "
        "Default: gain_ratio, or cami with --distill.",
    ),
    save_model: SaveModel = None,
    plot: Path | None = Option(
        None, metavar="FILE", help="Draw the tree: .png, .svg, .pdf or .dot."
    ),
    report: Path | None = Option(
        None, metavar="FILE", help="Write an HTML page for a reviewer, with the rows of any --test."
    ),
    jobs: Jobs = -1,
) -> None:
    """Grow J48 with CAMI, EffCAMI or CAIR, or distill a tree."""
    bin_flags.require_no_group_with(testing.folds)
    distilling.require_distill(but_for="max_depth")
    drawn_depth = None if distilling.distill else distilling.given().get("max_depth")
    if not distilling.distill:
        is_small = source.is_file() and source.stat().st_size < _SMALL_FILE_BYTES
        _warm_up_java(is_short_job=is_small and testing.folds is None and not searching.search)
    from pyweka_lpdisc.display.figures import DOT_SUFFIXES, check_picture
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.trees import model_files

    check_outputs([save_model, plot, report, searching.plot_search], testing.inputs(source))
    check_picture(plot, may_be_dot=True)
    check_picture(searching.plot_search)
    if report:
        require_extra("matplotlib", "plot", "a report")
    if drawn_depth is not None and (plot is None or plot.suffix.lower() in DOT_SUFFIXES):
        raise InputError(
            "--max-depth limits a tree with --distill. Otherwise it shortens a picture, so it "
            "needs --plot with an image"
        )
    search = None
    if distilling.distill:
        for_j48 = tree_flags.mode or tree_flags.raw or tree_flags.given() or searching.search
        distilling.require_no_intervals(bin_flags, has_others=bool(for_j48))
        require_jobs(jobs)
        distilled = distilling.classifier(bin_flags, criterion=criterion, **cost_flags.given())
        rows, _ = _training_rows(
            source, reading, named_columns(distilled.get_params()) | {ALL_DATES}
        )
        fit = _fit_of(distilled)
    elif cost_flags.given():
        raise InputError("--costs goes only with --distill")
    else:
        criterion = criterion or "gain_ratio"
        learner = _j48_learner(bin_flags, tree_flags, criterion, jobs)
        if searching.search:
            classifier = tree_flags.classifier(bin_flags, jobs).set_params(criterion=criterion)
            search = searching.around(classifier, jobs)
        rows, labels = _training_rows(source, reading, bin_flags.named())
        fit = _fit_of(search) if search else partial(learner.fit, labels=labels)

    testing.splits(rows)  # Wrong folds fail now, and not after the training.
    trained = fit(rows)
    _note_remarks(trained)
    results = search.results_ if search else None
    later = testing.later_rows(reading, trained)
    texts = [visible_lines(trained.text()), *testing.evaluation(rows, later, fit, trained)]
    if results is not None:
        from pyweka_lpdisc.comparison.report import save_tradeoff
        from pyweka_lpdisc.display.tables import format_table

        caution = "The chosen row's accuracy is optimistic: it was picked on these folds."
        texts = [format_table(results), caution, *texts]
    with printing_afterwards(*texts):
        if save_model:
            model_files.save_model(save_model, trained)
        if results is not None and searching.plot_search:
            save_tradeoff(searching.plot_search, results)
        if plot:
            from pyweka_lpdisc.trees.picture import save_tree

            save_tree(plot, trained, drawn_depth)
        if report:
            _write_report(report, trained, later)


def train(
    source: Source,
    learner: Annotated[
        str, Option(metavar="COMMAND", help="A Weka classifier's class name, with its options.")
    ],
    reading: Reading,
    bin_flags: BinFlags,
    learner_flags: LearnerFlags,
    testing: Testing,
    save_model: SaveModel = None,
    jobs: Jobs = -1,
) -> None:
    """Train any Weka classifier on the optimal intervals."""
    bin_flags.require_no_group_with(testing.folds)
    _warm_up_java(is_short_job=False)
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.trees import model_files
    from pyweka_lpdisc.trees.weka_trainer import WekaTrainer
    from pyweka_lpdisc.weka.commands import split_command

    check_outputs([save_model], testing.inputs(source))
    settings = learner_flags.settings(bin_flags, jobs)
    parameters = {"command": learner, **learner_flags.parameters(bin_flags)}
    mode = learner_flags.mode or "static"
    chosen = WekaTrainer(
        split_command(learner), parameters, mode, settings, drops_weightless_rows=True
    )

    rows, labels = _training_rows(source, reading, bin_flags.named())
    fit = partial(chosen.fit, labels=labels)
    testing.splits(rows)  # Wrong folds fail now, and not after the training.
    trained = fit(rows)
    _note_remarks(trained)
    evaluation = testing.evaluation(rows, testing.later_rows(reading, trained), fit, trained)
    with printing_afterwards(visible_lines(trained.text()), *evaluation):
        if save_model:
            model_files.save_model(save_model, trained)


def _write_report(path: Path, trained: "FittedModel", later: "Dataset | None") -> None:
    from pyweka_lpdisc.trees.review_page import write_report
    from pyweka_lpdisc.trees.scorer import columns_of
    from pyweka_lpdisc.trees.tallies import Tally

    tally = None
    if later:
        columns = columns_of(trained.tree_on_inputs, later)
        tally = Tally.of(trained, columns, later, trained.relative_weights)
    write_report(path, trained, tally)


def _warm_up_java(is_short_job: bool) -> None:
    from pyweka_lpdisc.weka.jvm import warm_up

    warm_up(is_short_job)


def _j48_learner(
    bin_flags: BinFlags, tree_flags: TreeFlags, criterion: str, jobs: int
) -> "WekaTrainer":
    from pyweka_lpdisc.trees.weka_trainer import WekaTrainer, j48_command

    parameters = {
        **{name: declared.default for name, declared in TREE_OPTIONS.items()},
        **tree_flags.parameters(bin_flags),
        "criterion": criterion,
    }
    settings = tree_flags.settings(bin_flags, jobs)
    return WekaTrainer(j48_command(parameters), parameters, parameters["mode"], settings)


def _training_rows(
    source: Path, reading: Reading, named: frozenset[str]
) -> tuple["Dataset", "Values"]:
    """Return the rows and the classes that an estimator would make of the file's X and y."""
    from pyweka_lpdisc.table.training import training_set

    # Java has Python look for garbage, which among the modules alone takes a tenth of a second.
    gc.freeze()
    data = reading.read(source, named)
    return training_set(data.X, data.y, data.weights, named=named)


def _fit_of(estimator: "SizeSearch | DistilledJ48") -> Fit:
    return lambda part: estimator.fit(part.X, part.y, part.weights)._saved()


def _note_remarks(trained: "FittedModel") -> None:
    from pyweka_lpdisc.conversion import about_event

    if trained.cuts:
        fitted = trained.cuts.fitted
        for remark in [*about_event(fitted, trained.cuts.encode), *fitted.remarks()]:
            notify(remark)
