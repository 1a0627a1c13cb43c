"""Whole jobs from one file to another."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from pyweka_lpdisc.errors import InputError, about, require_choice
from pyweka_lpdisc.formats import saved_cuts
from pyweka_lpdisc.formats.arff.syntax import quote
from pyweka_lpdisc.formats.arff.writer import write_arff
from pyweka_lpdisc.formats.chunked import fit_in_chunks
from pyweka_lpdisc.formats.csv.writer import write_csv
from pyweka_lpdisc.formats.files import FilePath, check_outputs, is_arff, is_csv
from pyweka_lpdisc.formats.options import Column, ReadOptions
from pyweka_lpdisc.formats.reading import open_like, open_source, read_training_set
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels
from pyweka_lpdisc.table.counting import counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import MODES, Discretization
from pyweka_lpdisc.table.fitting import fit_cuts, note_nothing_to_cut
from pyweka_lpdisc.table.settings import Settings, Sizes


def csv_to_arff(
    source: FilePath,
    target: FilePath,
    *,
    class_column: Column | None = None,
    n_intervals: Sizes = "auto",
    mode: str = "static",
    save_cuts: FilePath | None = None,
    chunk_rows: int | None = None,
    n_jobs: int | None = -1,
    **options: Any,
) -> dict[str, Cuts]:
    """Discretize a CSV or ARFF file into an ARFF file, and return each attribute's cuts.

    `mode` is "static" for nominal intervals or "dynamic" for interval numbers. `save_cuts` names a
    JSON file for `apply_cuts`. With `chunk_rows`, only so many rows of a CSV file are in memory at
    once. `options` are the keywords of `read_dataset`, and those of `LPDiscretizer` that decide
    the cuts, such as `objective` and `resolution`.
    """
    cutting = {
        each.name: options.pop(each.name) for each in fields(Settings) if each.name in options
    }
    settings = Settings(n_intervals=n_intervals, n_jobs=n_jobs, **cutting)
    reading = ReadOptions(class_column, **options)
    return discretize_file(source, target, reading, settings, mode, save_cuts, chunk_rows).cuts


def discretize_file(
    source: FilePath,
    target: FilePath,
    reading: ReadOptions,
    settings: Settings,
    mode: str,
    cuts_file: FilePath | None,
    chunk_rows: int | None,
) -> Discretization:
    require_choice("mode", mode, MODES)
    check_outputs([target, cuts_file], [source])
    chunks: Iterable[Dataset]
    if chunk_rows is None:
        data = read_training_set(source, reading)
        with about(source):
            fitted, chunks = fit_cuts(data.header, counter(data), settings), [data]
    else:
        rows = open_source(source, reading, chunk_rows)
        fitted, chunks = fit_in_chunks(source, rows, settings), rows.chunks()
    note_nothing_to_cut(source, fitted.header)
    _write_intervals(target, fitted, mode, chunks)
    if cuts_file is not None:
        saved_cuts.save_cuts(cuts_file, saved_cuts.SavedCuts(fitted, mode))
    return fitted


def apply_cuts(
    cuts_file: FilePath,
    source: FilePath,
    target: FilePath,
    *,
    mode: str | None = None,
    unseen: str = "error",
    chunk_rows: int | None = None,
    **options: Any,
) -> None:
    """Discretize new rows with saved cuts, under exactly the header of the training file.

    `mode` defaults to the one saved with the cuts. `unseen` is "error" or "missing", for a label
    that training did not have. `chunk_rows` is as in `csv_to_arff`, and `options` are the keywords
    of `read_dataset`.
    """
    check_outputs([target], [cuts_file, source])
    saved = saved_cuts.load_cuts(cuts_file)
    rows = open_like(source, ReadOptions(**options), saved.fitted.header, unseen, chunk_rows)
    _write_intervals(target, saved.fitted, mode or saved.mode, rows.chunks())


def convert_file(source: FilePath, target: FilePath, reading: ReadOptions) -> None:
    check_outputs([target], [source])
    if not is_arff(target) and not is_csv(target):
        raise InputError(f"the name {target} must end in .arff, .csv or .tsv, to say what to write")
    rows = open_source(source, reading)
    (write_csv if is_csv(target) else write_arff)(target, rows.header, rows.chunks())


def write_table(target: FilePath, data: Dataset) -> None:
    """CSV, unless the name ends in .arff."""
    (write_arff if is_arff(target) else write_csv)(target, data.header, [data])


def _write_intervals(
    target: FilePath, fitted: Discretization, mode: str, chunks: Iterable[Dataset]
) -> None:
    header = fitted.output_header(mode)
    rows = (fitted.apply(chunk, mode) for chunk in chunks)
    if is_csv(target):
        write_csv(target, header, rows)
        return
    # Interval numbers alone would not tell a reader of the file what they stand for.
    legend = [
        f"{quote(name)}: "
        + ", ".join(f"{number} is {label}" for number, label in enumerate(interval_labels(cuts)))
        for name, cuts in fitted.cuts.items()
        if mode == "dynamic"
    ]
    write_arff(target, header, rows, legend)
