"""Find the bins of a file, or count a later file in them, a chunk at a time if need be."""

from collections.abc import Iterable, Iterator

from pyweka_lpdisc.bins.chunks import PartSummer, TableSums, running_total
from pyweka_lpdisc.bins.discretization import Discretization, with_rare_labels_pooled
from pyweka_lpdisc.bins.fitting import fit_rows, fit_sums, note_nothing_to_cut
from pyweka_lpdisc.bins.monitoring import LaterCounts
from pyweka_lpdisc.checks import MAX_CLASSES
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ReadOptions, Settings, named_columns
from pyweka_lpdisc.reading import (
    note_rows_without_class,
    open_in_parts,
    open_source,
    ready_to_learn,
)
from pyweka_lpdisc.table.weights import WeightSums


def fit_file(
    path: FilePath, reading: ReadOptions, settings: Settings, chunk_rows: int | None = None
) -> tuple[Discretization, Source]:
    is_numeric = settings.has_numeric_target
    named = named_columns(vars(settings))
    request = Request(path, reading, chunk_rows, numeric_target=is_numeric, named=named)
    if chunk_rows is None:
        opened = open_source(request)
        data = ready_to_learn(path, opened.whole(), is_numeric)
        rows = Source(data.header, lambda: iter([data]), opened.kept)
        with about(path):
            fitted = fit_rows(data, settings)
    else:
        rows = open_source(request)
        fitted = _fit_in_chunks(path, rows, settings)
    note_nothing_to_cut(path, fitted.header, bool(fitted.bins))
    return with_rare_labels_pooled(fitted), rows


def _fit_in_chunks(path: FilePath, rows: Source, settings: Settings) -> Discretization:
    header = rows.header
    first = next(rows.chunks())
    with about(path):
        n_classes = len(header.class_attribute.labels)
        if not settings.has_numeric_target and not 0 < n_classes <= MAX_CLASSES:
            raise InputError(
                f"the class {header.class_name!r} looks continuous, is empty, or has more than "
                f"{MAX_CLASSES:,} labels; name the real class with class_column=, or if these are "
                "labels, confirm them with nominal="
            )
        weighted = rows.chunks() if first.weights is not None else ()
        weights = (chunk.weight_sums for chunk in weighted)
        summer = PartSummer(header, settings, first.classes, lambda: WeightSums.added(weights))

    def parts() -> Iterator[TableSums]:
        without_class = 0
        for chunk in rows.chunks():
            without_class += int((~chunk.has_target).sum())
            with about(path):
                part = summer(chunk)
            yield part
        note_rows_without_class(path, header, without_class)

    sums = running_total(parts())
    with about(path):
        return fit_sums(sums, settings, rows.chunks())


def count_file(
    counts: LaterCounts, path: FilePath, reading: ReadOptions, idle: Iterable[str] = ()
) -> None:
    """Add a later file's rows to the counts. `idle` columns are not needed, and are no surprise."""
    n_rows = 0
    for chunk in open_in_parts(path, reading, counts.fitted.header, idle=tuple(idle)).chunks():
        with about(path):
            chunk.require_known_classes(n_rows)
            counts.add(chunk)
        n_rows += chunk.n_rows
