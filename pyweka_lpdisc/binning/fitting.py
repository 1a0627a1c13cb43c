"""Find the bins of every attribute of a table."""

from dataclasses import replace

from pyweka_lpdisc.binning.classic import Classic
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.joint.search import joint_sizes
from pyweka_lpdisc.binning.parts import TableSums, label_rows, weighed
from pyweka_lpdisc.binning.per_attribute import constraints_by_name, header_for
from pyweka_lpdisc.binning.solving import TableOptima, solve_table
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.data.times import under_header, unit_of
from pyweka_lpdisc.errors import ANOTHER_CLASS, notify
from pyweka_lpdisc.options import Settings

_RARE_ROWS, _MANY_LABELS = 20, 20


def fit_rows(data: Dataset, settings: Settings | Classic, notices: bool = True) -> Discretization:
    """The folds of a table are fitted without `notices`, which would only repeat each other."""
    if isinstance(settings, Classic):
        return settings.fit(data)
    data = under_header(weighed(data, settings, notices), header_for(settings, data.header))
    constraints = constraints_by_name(settings, data.header)
    if any(own.size == "joint" for own in constraints.values()):
        solved, sizes = joint_sizes(data, settings, constraints)
    else:
        solved, sizes = solve_table(data, settings, constraints, every_size=False), None
    fitted = replace(solved.bins(sizes), label_rows=label_rows(data, solved.target, constraints))
    return _with_notices(solved, fitted) if notices else fitted


def fit_sums(sums: TableSums, settings: Settings) -> Discretization:
    solved = solve_table(sums, settings, every_size=False)
    return _with_notices(solved, replace(solved.bins(), label_rows=sums.label_rows))


def _with_notices(solved: TableOptima, fitted: Discretization) -> Discretization:
    for each in solved.header.features:
        if each.labels and unit_of(each) == "duration":
            notify(
                f"{each.name!r} holds durations, which are taken as labels, so that any other will "
                "be unseen; cut them with cut_dates=True"
            )
    for name, best in solved.optima.items():
        is_chosen = best.constraints.label_keys is None and not best.constraints.min_label_size
        if (rows := best.label_rows) is not None and is_chosen and fitted.bins[name].n_ordinary > 1:
            rare = rows[(rows > 0) & (rows < _RARE_ROWS)]
            if len(rare) >= _MANY_LABELS and rare.sum() > rows.sum() / 10:
                notify(
                    f"{name!r} has {len(rare):,} labels of under {_RARE_ROWS} rows each. "
                    "Their groups overfit: they look far better in training than they will on new "
                    "rows. Pool them with min_label_size="
                )
    return fitted


def note_nothing_to_cut(source: object, header: Header, has_groups: bool = False) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            f"separate; {ANOTHER_CLASS}"
        )
    elif not header.numeric_names and not has_groups:
        notify(f"{source} has no numeric attribute to discretize")
