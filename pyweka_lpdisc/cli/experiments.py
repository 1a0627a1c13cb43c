"""Commands that measure."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from pyweka_lpdisc.cli.options import Cutting, Format, Growing, Jobs, Plot, Reading, Source, Unseen
from pyweka_lpdisc.cli.printing import printing_afterwards
from pyweka_lpdisc.errors import InputError, listing

Seed = Annotated[int, Option(help="The seed of the folds, as Weka's -s.")]


def explore(
    source: Source,
    reading: Reading,
    cutting: Cutting,
    attribute: str | None = Option(
        None, metavar="NAME", help="Only this one, with the class counts at the --intervals size."
    ),
    weka: bool = Option(True, help="Also run Weka's MDL filter, which needs Java."),
    format: Format = "text",
    plot: Plot = None,
    jobs: Jobs = -1,
) -> None:
    """Show every size of every attribute, with its measures."""
    from pyweka_lpdisc.experiments.exploration import size_table
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.exploration import exploration_report
    from pyweka_lpdisc.table.fitting import fit_rows

    check_outputs([plot], [source])
    figures.check_picture(plot)
    settings = cutting.settings(jobs)
    data = reading.read(source)
    if attribute is not None:
        if attribute not in data.header.numeric_names:
            known = listing(data.header.numeric_names)
            raise InputError(f"{attribute!r} is not among the numeric attributes: {known}")
        settings = settings.only(attribute, data.header.numeric_names)
        data = data.with_columns([attribute])
    chosen = fit_rows(data, settings) if attribute is not None or cutting.intervals else None
    sizes = size_table(data, settings, weka)
    with printing_afterwards(exploration_report(sizes, chosen, format)):
        if plot:
            figures.save_scores(plot, sizes, settings.objective)


def compare(
    sources: Annotated[list[Path], Argument(metavar="IN...", help="CSV, TSV or ARFF files.")],
    reading: Reading,
    cutting: Cutting,
    growing: Growing,
    weka: list[str] | None = Option(
        None,
        metavar="COMMAND",
        help="A further row: a Weka classifier, or a filter for J48, with its options.",
    ),
    folds: int = Option(10, help="Folds of the cross-validation."),
    repeats: int = Option(1, help="Cross-validations, each with the next seed."),
    seed: Seed = 1,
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
    jobs: Jobs = -1,
) -> int:
    """Evaluate the J48 variants beside stock Weka."""
    from pyweka_lpdisc.experiments import comparison
    from pyweka_lpdisc.experiments.methods import default_methods
    from pyweka_lpdisc.formats.files import readable
    from pyweka_lpdisc.formats.outputs import check_outputs
    from pyweka_lpdisc.report import figures
    from pyweka_lpdisc.report.comparison import comparison_details, comparison_report

    check_outputs([plot], [*sources, *([test] if test else [])])
    figures.check_picture(plot)
    if (show_evaluation or show_diff) and format != "text":
        raise InputError("--show-evaluation and --show-diff go only with --format text")
    if test and len(sources) > 1:
        raise InputError("--test goes with one training file")
    methods = default_methods(growing.classifier(cutting)) | {line: line for line in weka or []}
    distinct = len({path.stem for path in sources}) == len(sources)
    sets = {readable(path.stem if distinct else path): reading.read(path) for path in sources}
    first = next(iter(sets.values()))
    result = comparison.compare(
        sets if len(sets) > 1 else first,
        methods=methods,
        folds=folds,
        repeats=repeats,
        seed=seed,
        test=test and reading.read_like(test, first.header, unseen),
        n_jobs=jobs,
        relative_weights=cutting.relative_weights,
    )
    details = comparison_details(result, show_evaluation, show_diff)
    with printing_afterwards(comparison_report(result, per_fold, format), *details):
        if plot:
            figures.save_tradeoff(plot, result.summary)
    return int(result.summary["error"].notna().any())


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
