"""From one file to another: discretize it, apply saved cuts to it, or only change its format."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pyweka_lpdisc.bins.discretization import Discretization, with_rare_labels_pooled
from pyweka_lpdisc.bins.fitting import fit_rows, note_nothing_to_cut
from pyweka_lpdisc.bins.saved import SavedCuts, load_cuts, save_cuts
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.file_bins import fit_file
from pyweka_lpdisc.files.arff_syntax import quote
from pyweka_lpdisc.files.formats import WRITERS, write_table
from pyweka_lpdisc.files.paths import FilePath, plain_name
from pyweka_lpdisc.files.safe_writing import check_outputs, is_stdout, together
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import (
    ENCODING_OF_MODE,
    ENCODINGS,
    MODES,
    OPTIONS,
    ColumnId,
    ReadOptions,
    Settings,
    Sizes,
    named_columns,
)
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.reading import open_source, ready_to_learn
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import cross_validation
from pyweka_lpdisc.table.header import Attribute, marked_as_discretized


class Folding(NamedTuple):
    folds: int
    seed: int


def csv_to_arff(
    source: FilePath,
    target: FilePath,
    *,
    class_column: ColumnId | None = None,
    n_intervals: Sizes = "auto",
    mode: str = "static",
    save_cuts: FilePath | None = None,
    chunk_rows: int | None = None,
    n_jobs: int | None = -1,
    encode: str | None = None,
    folds: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> dict[str, Cuts] | list[dict[str, Cuts]]:
    """Find the optimal bins of a file, and write its rows in them.

    Parameters
    ----------
    source, target : str or path
        The file to read, and the file to write. The suffixes say the formats.
    class_column : str or int, optional
        The class, by its name or its index from 0. By default, the last column.
    n_intervals, n_jobs
        As in `LPDiscretizer`.
    mode : str, default="static"
        "static" writes nominal intervals, and "dynamic" interval numbers.
    encode : str, optional
        As in `LPDiscretizer`, in the place of the mode.
    save_cuts : str or path, optional
        A JSON file to write, for `apply_cuts` or `LPDiscretizer.load`.
    chunk_rows : int, optional
        Hold only so many rows of a CSV or Parquet file at once.
    folds, seed : int, optional
        Take `target` as a folder, and write a training and a test file for each of Weka's folds,
        cut on its training rows alone. The seed is 1 by default.
    **options
        The keywords of `read_dataset`; those of `LPDiscretizer` that decide the bins, such as
        `objective` and `trend`; and `keep`, for columns to carry through unchanged.

    Returns
    -------
    dict from str to tuple of float
        The cuts of each numeric attribute. With `folds`, a list with such a dict for each fold.
    """
    bin_options = {name: options.pop(name) for name in OPTIONS if name in options}
    settings = Settings(n_intervals=n_intervals, n_jobs=n_jobs, **bin_options)
    reading = ReadOptions(class_column, **options)
    encode = encoding_of(mode, encode, default="interval")

    folding = folding_of(folds, seed, save_cuts=save_cuts, chunk_rows=chunk_rows)
    if folding:
        by_fold = write_folds(source, target, reading, settings, encode, folding)
        return [dict(fitted.cuts) for fitted in by_fold]

    check_outputs([target, save_cuts], [source])
    fitted, rows = fit_file(source, reading, settings, chunk_rows)
    write_results(target, save_cuts, SavedCuts(fitted, encode), rows)
    return dict(fitted.cuts)


def encoding_of(mode: str | None, encode: str | None, default: str) -> str:
    """Return the encoding that the options ask for.

    A mode is another name for an encoding. From here on there is only the encoding.
    """
    if mode is not None:
        require_choice("mode", mode, MODES)
    if encode is None:
        return default if mode is None else ENCODING_OF_MODE[mode]
    require_choice("encode", encode, ENCODINGS)
    if mode == "dynamic" and encode != "ordinal":
        raise InputError("mode='dynamic' is the ordinal encoding, so it takes no other")
    return encode


def write_results(
    target: FilePath, cuts_file: FilePath | None, saved: SavedCuts, rows: Source
) -> None:
    with together():
        write_bins(target, saved.fitted, saved.encode, rows)
        if cuts_file is not None:
            save_cuts(cuts_file, saved)


def apply_cuts(
    cuts_file: FilePath,
    source: FilePath,
    target: FilePath,
    *,
    mode: str | None = None,
    unseen: str | None = None,
    chunk_rows: int | None = None,
    encode: str | None = None,
    **options: Any,
) -> None:
    """Put new rows into saved bins, and write them under exactly the header of the training file.

    Parameters
    ----------
    cuts_file : str or path
        From `csv_to_arff(save_cuts=...)` or `LPDiscretizer.save`.
    source, target : str or path
        The file to read, and the file to write. The suffixes say the formats.
    mode, encode, unseen : str, optional
        As in `csv_to_arff` and `LPDiscretizer`. By default, as they were saved.
    chunk_rows : int, optional
        Hold only so many rows of a CSV or Parquet file at once.
    **options
        The keywords of `read_dataset`, and `keep`, for columns to carry through unchanged.
    """
    check_outputs([target], [cuts_file, source])
    saved = load_cuts(cuts_file)
    unseen = unseen or saved.unseen
    request = Request(source, ReadOptions(**options), chunk_rows, saved.fitted.header, unseen)
    encoding = encoding_of(mode, encode, default=saved.file_encoding)
    write_bins(target, saved.fitted, encoding, open_source(request), unseen)


def convert(source: FilePath, target: FilePath, **options: Any) -> None:
    """Write a table in another format, with nothing discretized.

    Parameters
    ----------
    source, target : str or path
        The file to read, and the file to write. The suffixes say the formats.
    **options
        The keywords of `read_dataset`.
    """
    reading = ReadOptions(**options)
    reading.require_no_keep("convert")
    check_outputs([target], [source])
    if plain_name(target).suffix.lower() not in WRITERS and not is_stdout(target):
        raise InputError(f"the name {target} must end in one of {', '.join(WRITERS)}")
    rows = open_source(Request(source, reading, to_learn_from=False, keeps_codes=True))
    write_table(target, ".arff", rows.header, rows.chunks())


def write_bins(
    target: FilePath, fitted: Discretization, encode: str, rows: Source, unseen: str = "error"
) -> None:
    # Times that only pass through keep the zone of this file.
    features = rows.header.features
    zoned = [column for column in features if column.zone and column.name not in fitted.bins]
    header = rows.with_kept(fitted.output_header(encode).replacing(zoned))
    if fitted.has_seen_class(encode):
        header = marked_as_discretized(header)
    say_once = cache(notify)

    def binned(chunk: Dataset) -> Dataset:
        return replace(fitted.apply(chunk, encode, unseen, say_once), header=header)

    write_table(target, ".arff", header, map(binned, rows.chunks()), _legend(fitted, encode))


def _legend(fitted: Discretization, encode: str) -> list[str]:
    """Return comments that say which number stands for which bin.

    Numbers alone would not tell a reader of the file what they stand for.
    """
    lines = []
    if encode == "ordinal":
        for name, binning in fitted.bins.items():
            meanings = [f"{at} is {quote(label)}" for at, label in enumerate(binning.labels)]
            lines.append(f"{quote(name)}: {', '.join(meanings)}")
    return lines + about_event(fitted, encode)


def about_event(fitted: Discretization, encode: str) -> list[str]:
    """Return a sentence that names the event, if the bins or their values depend on it."""
    matters = encode in ("woe", "mean") or fitted.settings.trend is not None
    if matters and fitted.event is not None:
        return [f"The event is {fitted.event!r}."]
    return []


def folding_of(folds: int | None, seed: int | None, **for_one_file: object) -> Folding | None:
    if folds is None:
        if seed is not None:
            raise InputError("seed= decides the folds, so it needs folds=")
        return None
    for name, value in for_one_file.items():
        if value is not None:
            raise InputError(f"folds= gives each fold its own cuts, so it takes no {name}=")
    return Folding(folds, 1 if seed is None else seed)


def write_folds(
    source: FilePath,
    folder: FilePath,
    reading: ReadOptions,
    settings: Settings,
    encode: str,
    folding: Folding,
) -> list[Discretization]:
    """Write a training and a test file for each fold, and return the bins of each.

    Each pair is cut on its training rows alone.
    """
    if is_stdout(folder) or Path(folder).is_file():
        raise InputError(f"folds= writes many files, so the output must be a folder, not {folder}")
    is_numeric = settings.has_numeric_target
    named = named_columns(vars(settings))
    opened = open_source(Request(source, reading, numeric_target=is_numeric, named=named))
    data = ready_to_learn(source, opened.whole(), is_numeric)
    with about(source):
        splits = cross_validation(data, folding.folds, 1, folding.seed)
    pairs = _file_names(Path(folder), len(splits))
    with about(source), progress_bar("Finding cuts", len(splits)) as advance:
        by_fold = []
        for split in splits:
            by_fold.append(with_rare_labels_pooled(fit_rows(data.take(split.train), settings)))
            advance(1)
    note_nothing_to_cut(source, by_fold[0].header, bool(by_fold[0].bins))
    Path(folder).mkdir(parents=True, exist_ok=True)
    check_outputs([path for pair in pairs for path in pair], [source])
    with together():
        for split, fitted, (train, test) in zip(splits, by_fold, pairs, strict=True):
            write_bins(train, fitted, encode, _source(data.take(split.train), opened.kept))
            write_bins(test, fitted, encode, _source(data.take(split.test), opened.kept))
    return by_fold


def _source(rows: Dataset, kept: tuple[Attribute, ...]) -> Source:
    return Source(rows.header, lambda: iter([rows]), kept)


def _file_names(folder: Path, count: int) -> list[tuple[Path, Path]]:
    """Return the paths of each fold's training and test file.

    The numbers have one width, so that the names sort in the order of the folds.
    """
    stems = [f"fold-{number:0{len(str(count))}}" for number in range(1, count + 1)]
    pairs = [(folder / f"{stem}-train.arff", folder / f"{stem}-test.arff") for stem in stems]
    present = {*folder.glob("fold-*-train.arff"), *folder.glob("fold-*-test.arff")}
    others = sorted(present.difference(*pairs))
    if others:
        raise InputError(
            f"{others[0]} is from a run with another number of folds, and would be taken for one "
            "of these; remove those files, or choose another folder"
        )
    return pairs
