"""The options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from pyweka_lpdisc import choices
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.objectives import OBJECTIVES

if TYPE_CHECKING:
    from pyweka_lpdisc.formats.options import ReadOptions
    from pyweka_lpdisc.table.dataset import Dataset
    from pyweka_lpdisc.table.header import Header
    from pyweka_lpdisc.table.settings import Settings

Mode = Literal[choices.MODES]
Source = Annotated[Path, Argument(metavar="IN", help="A CSV, TSV or ARFF file, or one in .gz.")]
Target = Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")]
Format = Annotated[Literal[choices.TABLE_FORMATS], Option(help="How to print the table.")]
Jobs = Annotated[int, Option("-j", "--jobs", metavar="N", help="Threads to use; -1 for all cores.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.")
]
Unseen = Annotated[
    Literal[choices.UNSEEN], Option(help="What becomes of a label that training did not have.")
]


@dataclass
class NewRows:
    """How to read a file whose class and column types are known from training."""

    no_header: bool = Option(False, "--no-header", help="The CSV has no row of names.")
    delimiter: str | None = Option(
        None, metavar="CHAR", help="The separator, or 'tab'. Default: detected."
    )
    decimal: str | None = Option(
        None, metavar="CHAR", help="The decimal mark, . or , Default: detected."
    )
    missing: list[str] | None = Option(
        None, metavar="TEXTS", help="Further marks of a missing value."
    )
    ignore: list[str] | None = Option(None, metavar="COLUMNS", help="Columns to leave out.")
    weights: str | None = Option(None, metavar="COLUMN", help="The column of row weights.")
    encoding: str = Option("utf-8", metavar="NAME", help="Such as cp1252 or utf-16.")

    def keywords(self) -> dict[str, Any]:
        """As `read_dataset` takes them."""
        return {
            "header": not self.no_header,
            "delimiter": self.delimiter,
            "decimal": self.decimal,
            "missing": [mark for marks in self.missing or () for mark in marks.split(",")],
            "ignore": self.ignore or (),
            "weights": self.weights,
            "encoding": self.encoding,
        }

    def options(self) -> "ReadOptions":
        from pyweka_lpdisc.formats.options import ReadOptions

        return ReadOptions(**self.keywords())

    def read_like(self, path: Path, trained: "Header", unseen: str) -> "Dataset":
        from pyweka_lpdisc.formats.reading import open_source
        from pyweka_lpdisc.formats.source import Request

        return open_source(Request(path, self.options(), None, trained, unseen)).whole()


@dataclass
class Reading(NewRows):
    class_column: str | None = Option(
        None, "--class", metavar="COLUMN", help="By name, or position from 1. Default: the last."
    )
    nominal: list[str] | None = Option(None, metavar="COLUMNS", help="Columns to keep as labels.")

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {
            "class_column": self.class_column,
            "nominal": self.nominal or (),
        }

    def read(self, path: Path) -> "Dataset":
        from pyweka_lpdisc.formats.reading import read_training_set

        return read_training_set(path, self.options())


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
        }
        return {name: value for name, value in options.items() if value is not None}

    def settings(self, jobs: int | None = None) -> "Settings":
        from pyweka_lpdisc.table.settings import Settings

        return Settings(**self.given(), relative_weights=self.relative_weights, n_jobs=jobs)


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
