"""Find the bins of every attribute of a table."""

from dataclasses import replace

from pyweka_lpdisc.binning.classic import Classic
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.joint.search import joint_sizes
from pyweka_lpdisc.binning.parts import TableSums, label_rows, weighed
from pyweka_lpdisc.binning.per_attribute import constraints_by_name, header_for
from pyweka_lpdisc.binning.solving import solve_table
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.data.times import under_header
from pyweka_lpdisc.errors import ANOTHER_CLASS, notify
from pyweka_lpdisc.options import Settings


def fit_rows(data: Dataset, settings: Settings | Classic) -> Discretization:
    if isinstance(settings, Classic):
        return settings.fit(data)
    data = under_header(weighed(data, settings), header_for(settings, data.header))
    constraints = constraints_by_name(settings, data.header)
    if any(own.size == "joint" for own in constraints.values()):
        solved, sizes = joint_sizes(data, settings, constraints)
    else:
        solved, sizes = solve_table(data, settings, constraints, every_size=False), None
    return replace(solved.bins(sizes), label_rows=label_rows(data, solved.target, constraints))


def fit_sums(sums: TableSums, settings: Settings) -> Discretization:
    solved = solve_table(sums, settings, every_size=False)
    return replace(solved.bins(), label_rows=sums.label_rows)


def note_nothing_to_cut(source: object, header: Header, has_groups: bool = False) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            f"separate; {ANOTHER_CLASS}"
        )
    elif not header.numeric_names and not has_groups:
        notify(f"{source} has no numeric attribute to discretize")
