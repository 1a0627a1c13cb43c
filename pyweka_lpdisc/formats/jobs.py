"""Whole jobs from one file to another."""

from collections.abc import Iterable

from pyweka_lpdisc.formats.arff_syntax import quote
from pyweka_lpdisc.formats.arff_writer import write_arff
from pyweka_lpdisc.formats.files import FilePath, check_outputs
from pyweka_lpdisc.formats.reading import read_dataset
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.fitting import counter, fit_cuts
from pyweka_lpdisc.table.settings import Settings, Sizes


def csv_to_arff(
    source: FilePath,
    target: FilePath,
    *,
    class_column: str | None = None,
    objective: str = "cami",
    n_intervals: Sizes = "auto",
    max_intervals: int = 10,
    solver: str = "network",
    mode: str = "static",
) -> dict[str, Cuts]:
    """Discretize a CSV or ARFF file into an ARFF file, and return each attribute's cuts."""
    settings = Settings(objective, n_intervals, max_intervals, solver)
    return discretize_file(source, target, class_column, settings, mode).cuts


def discretize_file(
    source: FilePath, target: FilePath, class_column: str | None, settings: Settings, mode: str
) -> Discretization:
    check_outputs([target], [source])
    data = read_dataset(source, class_column=class_column).with_nominal_class()
    fitted = fit_cuts(data.header, counter(data), settings)
    _write_intervals(target, fitted, mode, [data])
    return fitted


def _write_intervals(
    target: FilePath, fitted: Discretization, mode: str, chunks: Iterable[Dataset]
) -> None:
    # Interval numbers alone would not tell a reader of the file what they stand for.
    legend = [
        f"{quote(name)}: "
        + ", ".join(f"{number} is {label}" for number, label in enumerate(interval_labels(cuts)))
        for name, cuts in fitted.cuts.items()
        if mode == "dynamic"
    ]
    rows = (fitted.apply(chunk, mode) for chunk in chunks)
    write_arff(target, fitted.output_header(mode), rows, legend)
