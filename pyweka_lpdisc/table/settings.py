"""How to discretize a table, and what that means for each of its attributes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyweka_lpdisc.choices import SIZE_RULES, SOLVERS
from pyweka_lpdisc.errors import (
    InputError,
    about,
    listing,
    require_choice,
    require_count,
    require_flag,
    require_jobs,
)
from pyweka_lpdisc.limits import MAX_INTERVALS
from pyweka_lpdisc.partition.constraints import Constraints, finite_numbers
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.table.header import Header

Size = int | str
Sizes = Size | Sequence[Size] | Mapping[str, Size]
Amounts = float | Mapping[str, float] | None
Numbers = Sequence[float] | Mapping[str, Sequence[float]] | None
Trends = str | Mapping[str, str | None] | None

_ALL_OTHERS = "*"


@dataclass(frozen=True, eq=False)
class Plan:
    """What the settings mean for an attribute. Those that are treated alike share one."""

    rule: Size
    largest: int
    constraints: Constraints
    special: tuple[float, ...] = ()
    n_labels: int | None = None
    """Of a nominal attribute, whose labels are to be grouped."""


@dataclass(frozen=True)
class Settings:
    objective: str = "cami"
    n_intervals: Sizes = "auto"
    max_intervals: int = 10
    solver: str = "network"
    min_interval_size: Amounts = None
    forced_cuts: Numbers = None
    resolution: Amounts = None
    relative_weights: bool = False
    trend: Trends = None
    pos_label: Any = None
    missing_bin: bool = False
    special_values: Numbers = None
    group_labels: bool | Sequence[str] = False
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        require_choice("objective", self.objective, OBJECTIVES)
        require_choice("solver", self.solver, SOLVERS)
        require_count("max_intervals", self.max_intervals, 1, MAX_INTERVALS)
        require_flag("relative_weights", self.relative_weights)
        require_flag("missing_bin", self.missing_bin)
        require_jobs(self.n_jobs)

    def plans(self, header: Header) -> dict[str, Plan]:
        """For the attributes that get bins, in the header's order."""
        numeric, grouped = header.numeric_names, self._grouped(header)
        names = [name for name in header.names if name in grouped] + numeric
        rules = _by_name("n_intervals", self._sizes(numeric), names, "auto")
        least = _by_name("min_interval_size", self.min_interval_size, names)
        only_numeric = (
            _by_name("forced_cuts", self.forced_cuts, numeric),
            _by_name("resolution", self.resolution, numeric),
            _by_name("trend", self.trend, numeric),
            _by_name("special_values", self.special_values, numeric),
        )
        plans: dict[str, Plan] = {}
        checked: dict[tuple[int, ...], Plan] = {}  # a wide table has few different plans
        names = [name for name in header.names if name in rules]
        options = (map(each.get, names) for each in (rules, least, *only_numeric))
        for name, given in zip(names, zip(*options, strict=True), strict=True):
            if (key := tuple(map(id, given))) not in checked:
                with about(f"attribute {name!r}"):
                    checked[key] = self._plan(*given)
            plans[name] = (
                replace(checked[key], n_labels=grouped[name]) if name in grouped else checked[key]
            )
        return plans

    def _plan(self, rule: Any, *given: Any) -> Plan:
        *constraints, special = given
        if isinstance(rule, str):
            require_choice("the number of intervals, if not a number,", rule, SIZE_RULES)
            largest = int(self.max_intervals)
        else:
            largest = rule = require_count("the number of intervals", rule, 1, MAX_INTERVALS)
        return Plan(
            rule,
            largest,
            Constraints.checked(*constraints),
            finite_numbers("a special value", special),
        )

    def _sizes(self, numeric: list[str]) -> Any:
        sizes: Any = self.n_intervals
        if isinstance(sizes, Mapping) or np.ndim(sizes) != 1:
            return sizes
        if len(sizes) != len(numeric):
            raise InputError(
                f"{len(sizes)} sizes were given for {len(numeric)} numeric attributes "
                f"({listing(numeric)}); give one size for all, or one each"
            )
        return dict(zip(numeric, sizes, strict=True))

    def _grouped(self, header: Header) -> dict[str, int]:
        nominal = {
            each.name: len(each.labels) for each in header.features if each.kind == "nominal"
        }
        given = self.group_labels
        if not isinstance(given, Iterable):
            require_flag("group_labels", given)
            return nominal if given else {}
        names = [given] if isinstance(given, str) else list(map(str, given))
        if unknown := [name for name in names if name not in nominal]:
            raise InputError(
                f"group_labels names {listing(unknown)}, but the nominal attributes are "
                f"{listing(nominal) or 'none'}"
            )
        return {name: nominal[name] for name in names}


def _by_name(option: str, value: Any, names: list[str], default: Any = None) -> dict[str, Any]:
    """Spread one value over all attributes, or complete a mapping that names some of them."""
    if not isinstance(value, Mapping):
        return dict.fromkeys(names, value)
    given, known = {str(name): each for name, each in value.items()}, {*names, _ALL_OTHERS}
    if unknown := [name for name in given if name not in known]:
        raise InputError(
            f"{option} names {listing(unknown)}, but the attributes that take it are "
            f"{listing(names)}"
        )
    return {name: given.get(name, given.get(_ALL_OTHERS, default)) for name in names}
