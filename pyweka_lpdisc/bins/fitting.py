"""Find the bins of a table, from its rows or from their sums."""

import inspect
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.bins.attribute_options import constraints_by_name, header_for
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import TableSums, are_relative, label_rows, with_counts
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.joint import joint_sizes
from pyweka_lpdisc.bins.spellings import may_cut_at_values, with_both_spellings
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import require_flag
from pyweka_lpdisc.errors import InputError, about, notify, wrong_class
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import SUPERVISED_METHODS, Settings
from pyweka_lpdisc.solver import classic
from pyweka_lpdisc.solver.cuts import Cuts, checked_cuts
from pyweka_lpdisc.solver.sums import RowTerms, require_finite
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.times import under_header


def fit_rows(data: Dataset, settings: Settings) -> Discretization:
    """Find the bins of rows that are in memory."""
    fit = _fit_classic if settings.method else _fit_optimal
    fitted = fit(data, settings)
    return with_both_spellings(fitted, [data]) if may_cut_at_values(settings) else fitted


def _fit_optimal(data: Dataset, settings: Settings) -> Discretization:
    """Solve every attribute for all its sizes, and let its size rule pick one."""
    unit = data.weight_unit(are_relative(settings))
    data = with_counts(data, settings)
    data = under_header(data, header_for(settings, data.header))
    constraints = constraints_by_name(settings, data.header)
    if any(wanted.size == "joint" for wanted in constraints.values()):
        solved, sizes = joint_sizes(data, settings, constraints)
        fitted = solved.bins(sizes)
    else:
        solved = solve_table(data, settings, constraints, every_size=False)
        fitted = solved.bins()
    return replace(
        fitted, label_rows=label_rows(data, solved.target, constraints), weight_unit=unit
    )


def _fit_classic(data: Dataset, settings: Settings) -> Discretization:
    unit = data.weight_unit(settings.relative_weights, settings.method not in SUPERVISED_METHODS)
    if settings.method in SUPERVISED_METHODS:
        if not data.header.class_attribute.labels:
            raise InputError(f"{settings.method} needs classes, and the target is a number")
        data = data.with_weights_as_counts(settings.relative_weights)
    else:  # The others must give the cuts of Weka's filters.
        data = data.with_weights_for_weka(settings.relative_weights)
    missing_bin = require_flag("missing_bin", settings.missing_bin)
    bins = []
    for name in data.header.numeric_names:
        with about(f"attribute {name!r}"):
            cuts = _classic_cuts(settings, name, data)
        bins.append(Binning(data.header.by_name[name], cuts, missing_bin=missing_bin, gap=np.nan))
    objective = "squared_error" if data.header.has_numeric_target else "cami"
    fitted = Discretization.of(data, bins, replace(settings, objective=objective))
    return replace(fitted, weight_unit=unit)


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
    fitted = replace(solved.bins(), label_rows=sums.label_rows, weight_unit=sums.weight_unit)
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
