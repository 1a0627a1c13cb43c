"""Find the bins of every attribute of a table."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.counting import Counter, counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.joint.search import joint_sizes
from pyweka_lpdisc.table.settings import Settings, Size
from pyweka_lpdisc.table.solving import Task


def fit_rows(data: Dataset, settings: Settings) -> Discretization:
    """It gives no notice about the weights, since it may run once for every fold."""
    data = data.with_usable_weights(True) if settings.relative_weights else data
    task = Task.of(data.header, counts := counter(data), settings)
    if any(plan.rule == "joint" for plan in task.plans.values()):
        return choose_bins(task, *joint_sizes(data, task))
    return _each_alone(task, counts)


def fit_counts(header: Header, counts: Counter, settings: Settings) -> Discretization:
    return _each_alone(Task.of(header, counts, settings), counts)


def _each_alone(task: Task, counts: Counter) -> Discretization:
    return choose_bins(task, replace(task, needs_every_size=False).solve(counts))


def choose_bins(
    task: Task, optima: Mapping[str, Optima], rules: Mapping[str, Size] | None = None
) -> Discretization:
    """By the task's own size rules, unless `rules` are given."""
    bins = {}
    for attribute in task.header.features:
        if best := optima.get(name := attribute.name):
            size = choose_size(best, task.plans[name].rule if rules is None else rules[name])
            bins[name] = _binning(task, attribute, best, size)
    return Discretization(task.header, task.settings, bins, task.classes)


def _binning(task: Task, attribute: Attribute, best: Optima, size: int) -> Binning:
    objective, missing_bin = OBJECTIVES[task.settings.objective], bool(task.settings.missing_bin)
    table, plan = best.table(size), task.plans[attribute.name]
    return Binning(
        attribute,
        cuts=best.cuts(size) if best.keys is None else (),
        groups=best.groups(size),
        special=plan.special,
        missing_bin=missing_bin,
        counts=np.concatenate([table, best.outside if missing_bin else best.outside[:-1]]),
        score=objective.score(table),
        gap=best.gap(plan.rule, size, objective),
    )


def note_nothing_to_cut(source: object, header: Header, has_groups: bool = False) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            "separate; name the real class with class_column="
        )
    elif not header.numeric_names and not has_groups:
        notify(f"{source} has no numeric attribute to discretize")
