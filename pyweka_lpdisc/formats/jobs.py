"""Whole jobs from one file to another."""

from pyweka_lpdisc.formats.arff_writer import write_arff
from pyweka_lpdisc.formats.files import FilePath, check_outputs
from pyweka_lpdisc.formats.reading import read_dataset
from pyweka_lpdisc.partition.cuts import Cuts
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
    write_arff(target, fitted.output_header(mode), [fitted.apply(data, mode)])
    return fitted
