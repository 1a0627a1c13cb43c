"""The options that decide the bins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from typer import Option

from pyweka_lpdisc import choices
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.objectives import OBJECTIVES

if TYPE_CHECKING:
    from pyweka_lpdisc.table.settings import Settings


@dataclass
class Cutting:
    objective: Literal[tuple(OBJECTIVES)] | None = Option(
        None, help="What the cuts optimise. Default: cami."
    )
    intervals: str | None = Option(
        None, metavar="SIZE", help="auto (the default), joint, effcami, N, or one each: 3,3,4,2."
    )
    max_intervals: int | None = Option(
        None, metavar="N", help="The largest size to consider. Default: 10."
    )
    solver: Literal[choices.SOLVERS] | None = Option(
        None, help="Both find the same cuts; highs only on small data. Default: network."
    )

    min_interval_size: list[str] | None = Option(
        None, metavar="[NAME=]N", help="Fewest rows in an interval, or a fraction below 1."
    )
    forced_cuts: list[str] | None = Option(
        None, metavar="[NAME=]CUTS", help="Cuts to include: age=18,65."
    )
    resolution: list[str] | None = Option(
        None, metavar="[NAME=]STEP", help="Cut only at multiples of this: 0.5, or income=1000."
    )
    relative_weights: bool = Option(
        False, "--relative-weights", help="The weights are not counts of rows; scale them first."
    )
    trend: list[str] | None = Option(
        None, metavar="[NAME=]TREND", help=f"Of the event rate: {', '.join(choices.TRENDS)}."
    )
    pos_label: str | None = Option(
        None, metavar="CLASS", help="The event. Default: the last in sorted order."
    )
    missing_bin: bool = Option(False, "--missing-bin", help="Give missing values a bin.")
    special_values: list[str] | None = Option(
        None, metavar="[NAME=]CODES", help="Codes that each get a bin: months=-9,-8."
    )
    group_labels: bool = Option(
        False, "--group-labels", help="Group the labels of all nominal columns."
    )
    group: list[str] | None = Option(None, metavar="NAME", help="Group the labels of this column.")

    def given(self) -> dict[str, Any]:
        """The options about intervals that the user set, as LPDiscretizer's arguments."""
        words = [word.strip() for word in (self.intervals or "").split(",")]
        sizes = [int(word) if word.isdecimal() and len(word) < 18 else word for word in words]
        options = {
            "objective": self.objective,
            "n_intervals": self.intervals and (sizes if len(sizes) > 1 else sizes[0]),
            "max_intervals": self.max_intervals,
            "solver": self.solver,
            "min_interval_size": _by_attribute("min_interval_size", self.min_interval_size),
            "forced_cuts": _by_attribute("forced_cuts", self.forced_cuts, several=True),
            "resolution": _by_attribute("resolution", self.resolution),
            "trend": _trends(self.trend),
            "pos_label": self.pos_label,
            "missing_bin": self.missing_bin or None,
            "special_values": _by_attribute("special_values", self.special_values, several=True),
            "group_labels": self.group or self.group_labels or None,
        }
        return {name: value for name, value in options.items() if value is not None}

    def settings(self, jobs: int | None = None) -> "Settings":
        from pyweka_lpdisc.table.settings import Settings

        return Settings(**self.given(), relative_weights=self.relative_weights, n_jobs=jobs)


def _trends(entries: list[str] | None) -> dict[str, str] | None:
    pairs = (entry.rpartition("=") for entry in entries or ())
    return {name.strip() or "*": trend.strip() for name, _, trend in pairs} or None


def _by_attribute(
    option: str, entries: list[str] | None, several: bool = False
) -> dict[str, Any] | None:
    """From entries such as "0.5", for all attributes, and "income=1000"."""
    given: dict[str, list[float]] = {}
    for entry in entries or ():
        name, _, numbers = entry.rpartition("=")
        try:
            given.setdefault(name.strip() or "*", []).extend(map(float, numbers.split(",")))
        except ValueError:
            raise InputError(f"{option}= takes a number or NAME=number, not {entry!r}") from None
    if not several and any(len(numbers) > 1 for numbers in given.values()):
        raise InputError(f"{option}= takes one number for an attribute, with a point for decimals")
    return {name: numbers if several else numbers[0] for name, numbers in given.items()} or None
