"""Find the bins of every attribute of a table."""

from collections.abc import Mapping

from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.counting import Counter, counter
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.joint.search import joint_sizes
from pyweka_lpdisc.table.settings import Settings, Size
from pyweka_lpdisc.table.solving import solve_attributes


def fit_rows(data: Dataset, settings: Settings) -> Discretization:
    """It gives no notice about the weights, since it may run once for every fold."""
    data = data.with_usable_weights(True) if settings.relative_weights else data
    if any(plan.rule == "joint" for plan in settings.plans(data.header).values()):
        return choose_bins(data.header, settings, *joint_sizes(data, settings))
    return fit_counts(data.header, counter(data), settings)


def fit_counts(header: Header, counts: Counter, settings: Settings) -> Discretization:
    optima = solve_attributes(header, counts, settings)
    rules = {name: plan.rule for name, plan in settings.plans(header).items()}
    return choose_bins(header, settings, optima, rules)


def choose_bins(
    header: Header, settings: Settings, optima: Mapping[str, Optima], rules: Mapping[str, Size]
) -> Discretization:
    bins = {}
    for name, best in optima.items():
        size = choose_size(best, rules[name])
        table = best.table(size)
        bins[name] = Binning(best.cuts(size), OBJECTIVES[settings.objective].score(table), table)
    return Discretization(header, settings, bins)


def note_nothing_to_cut(source: object, header: Header) -> None:
    if len(header.class_attribute.labels) == 1:
        notify(
            f"{source}: {header.class_name!r} has only one class, so there is nothing to "
            "separate; name the real class with class_column="
        )
    elif not header.numeric_names:
        notify(f"{source} has no numeric attribute to discretize")
