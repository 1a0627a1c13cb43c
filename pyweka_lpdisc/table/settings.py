"""How to discretize a table, and what that means for each of its attributes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.table.header import Header

Size = int | str
Sizes = Size | Sequence[Size] | Mapping[str, Size]
Amounts = float | Mapping[str, float] | None
ForcedCuts = Sequence[float] | Mapping[str, Sequence[float]] | None

_ALL_OTHERS = "*"


@dataclass(frozen=True)
class Plan:
    """What the settings mean for one attribute."""

    rule: Size
    largest: int
    constraints: Constraints


@dataclass(frozen=True)
class Settings:
    objective: str = "cami"
    n_intervals: Sizes = "auto"
    max_intervals: int = 10
    solver: str = "network"
    min_interval_size: Amounts = None
    forced_cuts: ForcedCuts = None
    resolution: Amounts = None
    relative_weights: bool = False
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        require_choice("objective", self.objective, OBJECTIVES)
        require_choice("solver", self.solver, SOLVERS)
        require_count("max_intervals", self.max_intervals, 1, MAX_INTERVALS)
        require_flag("relative_weights", self.relative_weights)
        require_jobs(self.n_jobs)

    def plans(self, header: Header) -> dict[str, Plan]:
        rules, constraints = (
            self._size_rules(header.numeric_names),
            self._constraints(header.numeric_names),
        )
        return {
            name: Plan(
                rule, rule if isinstance(rule, int) else self.max_intervals, constraints[name]
            )
            for name, rule in rules.items()
        }

    def _size_rules(self, names: list[str]) -> dict[str, Size]:
        sizes: Any = self.n_intervals
        if not isinstance(sizes, Mapping) and np.ndim(sizes) == 1:
            if len(sizes) != len(names):
                raise InputError(
                    f"{len(sizes)} sizes were given for {len(names)} numeric attributes "
                    f"({listing(names)}); give one size for all, or one each"
                )
            sizes = dict(zip(names, sizes, strict=True))
        rules = _by_name("n_intervals", sizes, names, "auto")
        return {name: _checked_size(rule) for name, rule in rules.items()}

    def _constraints(self, names: list[str]) -> dict[str, Constraints]:
        least = _by_name("min_interval_size", self.min_interval_size, names, None)
        forced = _by_name("forced_cuts", self.forced_cuts, names, None)
        steps = _by_name("resolution", self.resolution, names, None)
        constraints = {}
        for name in names:
            with about(f"attribute {name!r}"):
                constraints[name] = Constraints.checked(least[name], forced[name], steps[name])
        return constraints


def _by_name(option: str, value: Any, names: list[str], default: Any) -> dict[str, Any]:
    """Spread one value over all attributes, or complete a mapping that names some of them."""
    if not isinstance(value, Mapping):
        return dict.fromkeys(names, value)
    given = {str(name): each for name, each in value.items()}
    if unknown := [name for name in given if name not in (*names, _ALL_OTHERS)]:
        raise InputError(
            f"{option} names {listing(unknown)}, but the numeric attributes are {listing(names)}"
        )
    return {name: given.get(name, given.get(_ALL_OTHERS, default)) for name in names}


def _checked_size(rule: Any) -> Size:
    if not isinstance(rule, str):
        return require_count("the number of intervals", rule, 1, MAX_INTERVALS)
    require_choice("the number of intervals, if not a number,", rule, SIZE_RULES)
    return rule
