"""What the cuts can optimise. A new objective is one entry in `OBJECTIVES`.

The command line reads its choices here, so NumPy is imported only once a cost is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyweka_lpdisc.arrays import Floats
    from pyweka_lpdisc.partition.targets import Target


@cache
def _module(name: str) -> Any:
    return import_module(f"pyweka_lpdisc.partition.{name}")


@dataclass(frozen=True)
class Objective:
    cost: Callable[["Floats"], "Floats"]
    """Of intervals, from their sums along the last axis. The cuts minimise the total."""
    score: Callable[["Floats"], float]
    """What users see, from the sums of a partition's intervals."""
    concave: bool = False
    """Whether the cost is concave, so that no optimum needs a cut between values that are alike."""
    kernel: str | None = None
    """The module in `kernels/` that solves it fast. Without one, the plain solver does."""
    target: Callable[[], "type[Target]"] = lambda: _module("targets").Classes
    """Gives the kind of target whose sums these are."""


OBJECTIVES = {
    "cami": Objective(
        cost=lambda sums: _module("measures").entropy_cost(sums),
        score=lambda table: _module("measures").cami(table),
        concave=True,
        kernel="entropy",
    ),
    "inconsistency": Objective(
        cost=lambda sums: sums.sum(axis=-1) - sums.max(axis=-1),
        score=lambda table: _module("measures").inconsistency_rate(table),
        concave=True,
        kernel="inconsistency",
    ),
    "squared_error": Objective(
        cost=lambda sums: _module("amounts").squared_error(sums),
        score=lambda table: _module("amounts").explained(table),
        concave=True,
        kernel="means",
        target=lambda: _module("amounts").Amounts,
    ),
    "poisson": Objective(
        cost=lambda sums: _module("amounts").poisson_deviance(sums),
        score=lambda table: _module("amounts").explained(table),
        concave=True,
        kernel="means",
        target=lambda: _module("amounts").Rates,
    ),
}
