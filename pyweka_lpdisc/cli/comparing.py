"""The compare command."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from pyweka_lpdisc.cli.flags import BinFlags
from pyweka_lpdisc.cli.learners import TreeFlags
from pyweka_lpdisc.cli.options import USE_HELP, Format, Jobs, NewRows, Plot, Unseen
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import METRICS, NUMBER_METRICS

if TYPE_CHECKING:
    from pyweka_lpdisc import Dataset


@dataclass
class ReadingSeveral(NewRows):
    class_columns: list[str] | None = Option(
        None, "--class", metavar="[FILE=]COLUMN", help="For all files, or for one: wine=first."
    )
    nominal: list[str] | None = Option(None, metavar="COLUMNS", help="Columns to keep as labels.")
    use: list[str] | None = Option(None, metavar="COLUMNS", help=USE_HELP)

    def read(
        self, paths: list[Path], numeric_target: bool | None, used: frozenset[str] = frozenset()
    ) -> dict[str, "Dataset"]:
        from pyweka_lpdisc.formats.files import plain_name, readable
        from pyweka_lpdisc.formats.options import ReadOptions
        from pyweka_lpdisc.formats.reading import read_training_set

        own: dict[Path, str] = {}
        shared, sets = None, {}
        for entry in self.class_columns or ():
            file, _, column = entry.partition("=")
            named = [p for p in paths if column and file in (str(p), p.name, plain_name(p).stem)]
            own |= dict.fromkeys(named, column)
            shared = shared if named else entry
        distinct = len({path.stem for path in paths}) == len(paths)
        for path in paths:
            options = ReadOptions(
                own.get(path, shared),
                nominal=self.nominal or (),
                use=self.use or (),
                **self.keywords(),
            )
            sets[readable(path.stem if distinct else path)] = read_training_set(
                path, options, numeric_target, used
            )
        return sets


@dataclass
class ScoringFlags:
    metric: Literal[METRICS] = Option("accuracy", help="What the tests and the ranks use.")
    folds: int = Option(10, help="Folds of the cross-validation.")
    repeats: int = Option(1, help="Cross-validations, each with the next seed.")
    seed: int = Option(1, help="The seed of the folds, as Weka's -s.")


def compare(
    sources: Annotated[list[Path], Argument(metavar="IN...", help="One or more tables.")],
    reading: ReadingSeveral,
    bin_flags: BinFlags,
    tree_flags: TreeFlags,
    scoring: ScoringFlags,
    learners: list[str] | None = Option(
        None,
        "--learner",
        metavar="COMMAND",
        help="Run this Weka classifier behind each discretizer.",
    ),
    weka: list[str] | None = Option(
        None,
        metavar="[NAME=]COMMAND",
        help="A further row: a Weka classifier, or a filter for the learner.",
    ),
    baseline: str | None = Option(
        None,
        metavar="NAME",
        help="The row to test against. Default: stock, or weka_mdl with --learner.",
    ),
    test: Path | None = Option(
        None, metavar="FILE", help="Test on this file instead of cross-validating."
    ),
    unseen: Unseen = "error",
    per_fold: bool = Option(False, "--per-fold", help="Print each fold, not the summary."),
    show_evaluation: bool = Option(
        False, "--show-evaluation", help="Add Weka's evaluation text and confusion matrices."
    ),
    show_diff: bool = Option(
        False, "--show-diff", help="Add where each tree departs from the stock tree."
    ),
    format: Format = "text",
    plot: Plot = None,
    plot_ranks: Path | None = Option(None, metavar="FILE", help="Draw the mean ranks."),
    jobs: Jobs = -1,
) -> int:
    """Cross-validate discretizers under one learner, or the J48 variants, beside stock Weka."""
    from pyweka_lpdisc.experiments import comparison
    from pyweka_lpdisc.experiments.methods import default_methods
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.comparison import comparison_details, comparison_report

    check_outputs([plot, plot_ranks], [*sources, *([test] if test else [])])
    figures.check_picture(plot)
    figures.check_picture(plot_ranks)
    if (show_evaluation or show_diff) and format != "text":
        raise InputError("--show-evaluation and --show-diff go only with --format text")
    if test and len(sources) > 1:
        raise InputError("--test goes with one training file")
    if plot_ranks and len(sources) < 2:
        raise InputError("--plot-ranks needs two or more files")
    if len(set(learners or ())) > 1:
        raise InputError("compare takes one --learner; for several, use lpdisc study")
    learner = learners[0] if learners else None
    tree, methods = tree_flags.classifier(bin_flags), named_commands(weka or [])
    if learner is None:
        if taken := methods.keys() & (variants := default_methods(tree)):
            raise InputError(
                f"the name {taken.pop()!r} is kept for a row of our own; choose another"
            )
        methods = variants | methods
    elif tree_flags.raw or "n_intervals" in bin_flags.given() or tree_flags.given():
        raise InputError(
            "--learner sets the rows, so it takes no --raw, --intervals or tree option"
        )
    is_numeric = scoring.metric in NUMBER_METRICS or bin_flags.settings().has_numeric_target
    if is_numeric and learner is None:
        raise InputError("J48 needs classes; for a numeric target, name a --learner such as M5P")
    sets = reading.read(sources, is_numeric or (None if learner else False), bin_flags.named())
    first = next(iter(sets.values()))
    result = comparison.compare(
        sets if len(sets) > 1 else first,
        methods=methods,
        test=test and reading.open_like(test, first.header, unseen).whole(),
        n_jobs=jobs,
        learner=None if learner is None else tree_flags.learner(learner, bin_flags),
        baseline=baseline,
        **vars(scoring),
        **bin_flags.given(for_learner=True),
    )
    details = comparison_details(result, show_evaluation, show_diff)
    with printing_afterwards(comparison_report(result, per_fold, format), *details):
        if plot:
            figures.save_tradeoff(plot, result.summary)
        if plot_ranks:
            figures.save_ranks(plot_ranks, result)
    return int(result.summary["error"].notna().any())


def named_commands(entries: list[str]) -> dict[str, str]:
    """An equals sign among a command's own options gives it no name."""
    commands: dict[str, str] = {}
    for entry in entries:
        named = re.fullmatch(r"((?:(?! -)[^=])+)=(.*)", entry, re.DOTALL)
        name, command = (named[1].strip(), named[2].strip()) if named else (entry, entry)
        if commands.setdefault(name, command) != command:
            raise InputError(f"two commands are called {name!r}")
    return commands
