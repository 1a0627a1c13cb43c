"""Commands that compare with stock Weka."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.comparison_flags import (
    CriterionFlags,
    ReadingSeveral,
    ScoringFlags,
    Tables,
    WeightFlags,
    named_commands,
    require_free,
)
from pyweka_lpdisc.cli.flags import CoreBinFlags, function_or_text
from pyweka_lpdisc.cli.messages import printing_afterwards
from pyweka_lpdisc.cli.shared_options import (
    CostFlags,
    Distilling,
    Format,
    Jobs,
    Plot,
    TreeFlags,
    Unseen,
)
from pyweka_lpdisc.errors import InputError, require_extra
from pyweka_lpdisc.options import DISCRETIZERS, NUMBER_METRICS, named_columns
from pyweka_lpdisc.text import visible

_DISCRETIZER_HELP = (
    "A built-in name, a function of yours, or NAME=a Weka filter. Repeat it for more. "
    f"Default: all of {', '.join(DISCRETIZERS)}."
)


def compare(
    sources: Tables,
    reading: ReadingSeveral,
    bin_flags: CoreBinFlags,
    tree_flags: TreeFlags,
    criterion_flags: CriterionFlags,
    distilling: Distilling,
    scoring: ScoringFlags,
    cost_flags: CostFlags,
    learners: list[str] | None = Option(
        None,
        "--learner",
        metavar="COMMAND",
        help="Run this Weka classifier behind each discretizer.",
    ),
    weka: list[str] | None = Option(
        None,
        metavar="[NAME=]COMMAND",
        help="A further row: a Weka classifier, or a filter or a classic method for the learner.",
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
    """Cross-validate the J48 variants beside stock J48.

    With --learner, it compares discretizers in front of that learner instead.
    """
    from pyweka_lpdisc.comparison.methods import default_methods
    from pyweka_lpdisc.comparison.report import (
        comparison_details,
        comparison_report,
        save_ranks,
        save_tradeoff,
    )
    from pyweka_lpdisc.display.figures import check_picture
    from pyweka_lpdisc.files.safe_writing import check_outputs
    from pyweka_lpdisc.reading import read_test_set

    distilling.require_distill()
    check_outputs([plot, plot_ranks], [*sources, *([test] if test else [])])
    check_picture(plot)
    check_picture(plot_ranks)
    if (show_evaluation or show_diff) and format != "text":
        raise InputError("--show-evaluation and --show-diff go only with --format text")
    if test and len(sources) > 1:
        raise InputError("--test goes with one training file")
    if plot_ranks and len(sources) < 2:
        raise InputError("--plot-ranks needs two or more files")
    if len(set(learners or ())) > 1:
        raise InputError("compare takes one --learner; for several, use lpdisc study")
    learner = learners[0] if learners else None
    tree = tree_flags.classifier(bin_flags)
    methods: dict[str, object] = {**named_commands(weka or [])}
    ours: dict[str, object] = {}
    if learner is None:
        ours = default_methods(tree, has_costs=bool(cost_flags.given()))
    elif tree_flags.raw or "n_intervals" in bin_flags.given() or tree_flags.given():
        raise InputError(
            "--learner sets the rows, so it takes no --raw, --intervals or tree option"
        )
    for name, further in criterion_flags.trees(tree).items():
        # One of the default rules has its row already.
        if name not in ours or name != further.criterion:
            require_free({name}, methods)
            methods[name] = further
    if distilling.distill:
        ours["distilled"] = distilling.classifier(bin_flags)
    require_free(methods, ours)
    methods = ours | methods
    is_numeric = scoring.metric in NUMBER_METRICS or bin_flags.settings().has_numeric_target
    if is_numeric and learner is None:
        raise InputError("J48 needs classes; for a numeric target, name a --learner such as M5P")
    named = bin_flags.named() | named_columns(distilling.given()) | scoring.named()
    sets = reading.read(sources, is_numeric or (None if learner else False), named)
    first = next(iter(sets.values()))
    result = pyweka_lpdisc.compare(
        sets if len(sets) > 1 else first,
        methods=methods,
        test=read_test_set(test, reading.options(), first.header, unseen) if test else None,
        n_jobs=jobs,
        learner=None if learner is None else tree_flags.learner(learner, bin_flags),
        baseline=baseline,
        **vars(scoring),
        **cost_flags.given(),
        **bin_flags.given(for_learner=True),
    )
    details = comparison_details(result, show_evaluation, show_diff)
    with printing_afterwards(comparison_report(result, per_fold, format), *details):
        if plot:
            save_tradeoff(plot, result.summary)
        if plot_ranks:
            save_ranks(plot_ranks, result)
    return int(result.summary["error"].notna().any())


def study(
    sources: Tables,
    folder: Annotated[
        Path,
        Option(
            "-o", "--output", metavar="FOLDER", help="Where the report and the finished folds go."
        ),
    ],
    reading: ReadingSeveral,
    scoring: ScoringFlags,
    cost_flags: CostFlags,
    weight_flags: WeightFlags,
    criterion_flags: CriterionFlags,
    learner: list[str] | None = Option(
        None,
        metavar="[NAME=]COMMAND",
        help="A Weka classifier, or DistilledJ48. Repeat it for more. The others are tested "
        "against the first.",
    ),
    discretizer: list[str] | None = Option(
        None, metavar="NAME[=FILE.py:FUNCTION]", help=_DISCRETIZER_HELP
    ),
    mode: list[str] | None = Option(
        None, metavar="[LEARNER=]MODE", help="static, or dynamic, which trees and rules get."
    ),
    baseline: str | None = Option(
        None, metavar="NAME", help="The discretizer to test against. Default: the first."
    ),
    jobs: Jobs = -1,
) -> int:
    """Test many learners and discretizers, and write up the results.

    Every learner is cross-validated behind every discretizer. The report has tables for LaTeX.
    """
    from pyweka_lpdisc.comparison.methods import short_name
    from pyweka_lpdisc.comparison.study_results import about_modes, rounded
    from pyweka_lpdisc.display.tables import format_table

    require_extra("matplotlib", "plot", "a study's report")
    named = (
        f"{short_name(command)}={command}" if command in named_commands([command]) else command
        for command in learner or ()
    )
    commands = named_commands(list(named))
    trees = criterion_flags.trees(pyweka_lpdisc.J48Classifier())
    require_free(trees, commands)
    learners = {**commands, **trees}
    if not learners:
        raise InputError("a study needs a --learner or a --criterion")
    entries = named_commands(discretizer or [])
    modes = {name: word for name, _, word in (entry.rpartition("=") for entry in mode or ())}
    if "" in modes:
        modes = dict.fromkeys(learners, modes.pop("")) | modes
    discretizers = {name: function_or_text(entry) for name, entry in entries.items()}
    result = pyweka_lpdisc.study(
        reading.read(sources, scoring.metric in NUMBER_METRICS or None, scoring.named()),
        learners,
        discretizers or None,
        baseline=baseline,
        mode=modes,
        n_jobs=jobs,
        folder=folder,
        **vars(scoring),
        **cost_flags.given(),
        **weight_flags.given(),
    )
    result.report(folder)
    print(format_table(rounded(result.table(), result.metric)))
    print(f"\nMean {result.metric} over the data sets. The report is {folder / 'index.html'}")
    print(visible(about_modes(result)))
    return int(result.results["error"].notna().any())


def reproduce(
    all_rows: bool = Option(
        False, "--all-rows", help="All 699 rows of Breast Cancer, not a sample of 349."
    ),
    discretize_first: bool = Option(
        False, "--discretize-first", help="The paper's order: cut before folding. Optimistic."
    ),
    seed: int = Option(1, metavar="N", help="The seed of the sample and of the folds."),
    format: Literal["text", "markdown", "csv"] = Option("text", help="How to print the tables."),
    jobs: Jobs = -1,
) -> None:
    """Compute Tables 3 and 4 of Bryson and Giles (2001)."""
    from pyweka_lpdisc.comparison.paper import PaperSetup, paper_report

    setup = PaperSetup(seed, all_rows, discretize_first)
    print(paper_report(pyweka_lpdisc.reproduce(**vars(setup), n_jobs=jobs), setup, format))
