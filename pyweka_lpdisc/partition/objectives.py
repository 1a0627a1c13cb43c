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


@dataclass(frozen=True)
class Objective:
    cost: Callable[["Floats"], "Floats"]
    """Of intervals, from their class weights along the last axis. The cuts minimise the sum."""
    score: Callable[["Floats"], float]
    """What users see, from a partition's interval-by-class table."""
    concave: bool = False
    """Whether the cost is concave, so that no optimum needs a cut inside a run of one class."""
    kernel: str | None = None
    """The module in `network/` that solves it fast. Without one, `plain.py` does."""


@cache
def _measures() -> Any:
    return import_module("pyweka_lpdisc.partition.measures")


OBJECTIVES = {
    "cami": Objective(
        cost=lambda weights: _measures().entropy_cost(weights),
        score=lambda table: _measures().cami(table),
        concave=True,
        kernel="entropy",
    ),
    "inconsistency": Objective(
        cost=lambda weights: weights.sum(axis=-1) - weights.max(axis=-1),
        score=lambda table: _measures().inconsistency_rate(table),
        concave=True,
        kernel="inconsistency",
    ),
}
