"""Find the bins of a table, of a file, or of a file that is read in chunks."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.bins.attribute_options import constraints_by_name, header_for
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import PartSummer, TableSums, label_rows, running_total, weighed
from pyweka_lpdisc.bins.discretization import Discretization, unlisted
from pyweka_lpdisc.bins.joint import joint_sizes
from pyweka_lpdisc.bins.spellings import may_cut_at_values, with_both_spellings
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import MAX_CLASSES, require_flag
from pyweka_lpdisc.errors import InputError, about, notify, wrong_class
from pyweka_lpdisc.files.formats import note_rows_without_class, open_source, ready_to_learn
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import SUPERVISED_METHODS, ReadOptions, Settings, named_columns
from pyweka_lpdisc.solver import classic
from pyweka_lpdisc.solver.cuts import Cuts, checked_cuts
from pyweka_lpdisc.solver.sums import RowTerms, require_finite
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.weights import WeightSums


def fit_rows(data: Dataset, settings: Settings) -> Discretization:
    """Find the bins of rows that are in memory."""
    fit = _fit_classic if settings.method else _fit_optimal
    fitted = fit(data, settings)
    return with_both_spellings(fitted, [data]) if may_cut_at_values(settings) else fitted


def _fit_optimal(data: Dataset, settings: Settings) -> Discretization:
    """Solve every attribute for all its sizes, and let its size rule pick one."""
    data = weighed(data, settings)
    data = under_header(data, header_for(settings, data.header))
    constraints = constraints_by_name(settings, data.header)
    if any(wanted.size == "joint" for wanted in constraints.values()):
        solved, sizes = joint_sizes(data, settings, constraints)
        fitted = solved.bins(sizes)
    else:
        solved = solve_table(data, settings, constraints, every_size=False)
        fitted = solved.bins()
    return replace(fitted, label_rows=label_rows(data, solved.target, constraints))


def _fit_classic(data: Dataset, settings: Settings) -> Discretization:
    if settings.method in SUPERVISED_METHODS:
        if not data.header.class_attribute.labels:
            raise InputError(f"{settings.method} needs classes, and the target is a number")
        data = data.with_usable_weights(settings.relative_weights)
    else:  # The others must give the cuts of Weka's filters.
        data = data.with_weights_for_weka(settings.relative_weights)
    missing_bin = require_flag("missing_bin", settings.missing_bin)
    bins = []
    for name in data.header.numeric_names:
        with about(f"attribute {name!r}"):
            cuts = _classic_cuts(settings, name, data)
        bins.append(Binning(data.header.by_name[name], cuts, missing_bin=missing_bin, gap=np.nan))
    objective = "squared_error" if data.header.has_numeric_target else "cami"
    return Discretization.of(data, bins, replace(settings, objective=objective))


def _classic_cuts(settings: Settings, name: str, data: Dataset) -> Cuts:
    method = settings.method
    values = data.columns[name]
    weights = data.row_weights
    require_finite(values)
    if callable(method):
        is_used = data.has_target & ~np.isnan(values) & (weights > 0)
        if not is_used.any():
            return ()
        keywords = {}
        if "sample_weight" in inspect.signature(method).parameters:
            keywords["sample_weight"] = weights[is_used]
        cuts = method(values[is_used], data.classes[is_used], **keywords)
        return checked_cuts(name, np.unique(cuts))
    if method in SUPERVISED_METHODS:
        target = Classes(data.header.class_attribute.labels)
        rows = RowTerms.of(target, data.classes, data.weights)
        return classic.supervised_cuts(method, values, rows, target)
    return classic.unsupervised_cuts(method, values[weights > 0], weights[weights > 0])


def fit_sums(sums: TableSums, settings: Settings, chunks: Iterable[Dataset]) -> Discretization:
    """Find the bins from the sums of these chunks, which are read again only in rare cases."""
    solved = solve_table(sums, settings, every_size=False)
    fitted = replace(solved.bins(), label_rows=sums.label_rows)
    return with_both_spellings(fitted, chunks) if may_cut_at_values(settings) else fitted


def note_nothing_to_cut(path: FilePath | None, header: Header, has_groups: bool = False) -> None:
    source = "the data" if path is None else path
    if len(header.class_attribute.labels) == 1:
        problem = wrong_class(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to separate"
        )
        notify(problem.message(names_option=path is not None))
    elif not header.numeric_names and not has_groups:
        notify(f"{source} has no numeric attribute to discretize")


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
    return unlisted(fitted), rows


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
