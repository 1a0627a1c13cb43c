"""Commands that measure."""

from typing import Annotated

from typer import Option

from pyweka_lpdisc.cli.options import Cutting, Format, Growing, Reading, Source

Folds = Annotated[int, Option(help="Folds of the cross-validation.")]
Repeats = Annotated[int, Option(help="Cross-validations, each with the next seed.")]
Seed = Annotated[int, Option(help="The seed of the folds, as Weka's -s.")]


def compare(
    source: Source,
    reading: Reading,
    cutting: Cutting,
    growing: Growing,
    folds: Folds = 10,
    repeats: Repeats = 1,
    seed: Seed = 1,
    format: Format = "text",
) -> None:
    """Cross-validate the J48 variants beside stock Weka."""
    from pyweka_lpdisc.experiments import comparison
    from pyweka_lpdisc.experiments.methods import variants
    from pyweka_lpdisc.report.tables import format_table

    data = reading.read(source)
    methods = variants(growing.classifier(cutting))
    result = comparison.compare(
        data.X, data.y, methods, folds=folds, repeats=repeats, seed=seed, sample_weight=data.weights
    )
    print(format_table(result.summary, format))
