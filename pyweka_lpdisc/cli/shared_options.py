"""The arguments and options that several commands take."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from pyweka_lpdisc.cli.flags import BinFlags, given_options, with_flags
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ENCODINGS, MODES, TABLE_FORMATS, TREE_OPTIONS, UNSEEN

if TYPE_CHECKING:
    from pyweka_lpdisc import J48Classifier, LPDiscretizer, WekaClassifier
    from pyweka_lpdisc.files.source import ReadOptions
    from pyweka_lpdisc.files.source import Source as OpenFile
    from pyweka_lpdisc.table.dataset import Dataset
    from pyweka_lpdisc.table.header import Header


USE_HELP = "Columns to learn from although they are row identifiers."

Mode = Literal[MODES]
Source = Annotated[Path, Argument(metavar="IN", help="A CSV, ARFF, Parquet or Excel file.")]
Target = Annotated[
    Path, Option("-o", "--output", metavar="FILE", help="The file to write; - is standard output.")
]
Format = Annotated[Literal[TABLE_FORMATS], Option(help="How to print the table.")]
Jobs = Annotated[int, Option("-j", "--jobs", metavar="N", help="Threads to use; -1 for all cores.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.")
]
CutsFile = Annotated[Path, Argument(metavar="CUTS.json", help="From --save-cuts.")]
SaveCuts = Annotated[Path | None, Option(metavar="FILE", help="Also save the bins as JSON.")]
Encode = Annotated[
    Literal[ENCODINGS] | None,
    Option(help="Bins as numbers, labels, weights of evidence, or columns of 0 and 1."),
]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMNS", help="Columns to carry through unchanged.")
]
Unseen = Annotated[
    Literal[UNSEEN], Option(help="What becomes of a label that training did not have.")
]


@dataclass
class NewRows:
    """How to read a file whose class and column types are known from training."""

    header: bool | None = Option(
        None, "--header/--no-header", help="Whether the CSV has a row of names. Default: detected."
    )
    delimiter: str | None = Option(
        None, metavar="CHAR", help="The separator, or 'tab'. Default: detected."
    )
    decimal: str | None = Option(
        None, metavar="CHAR", help="The decimal mark, . or , Default: detected."
    )
    missing: list[str] | None = Option(
        None, metavar="[NAME=]TEXTS", help="Further marks of a missing value: -99, or age=0."
    )
    ignore: list[str] | None = Option(None, metavar="COLUMNS", help="Columns to leave out.")
    weights: str | None = Option(None, metavar="COLUMN", help="The column of row weights.")
    encoding: str = Option("utf-8", metavar="NAME", help="Such as cp1252 or utf-16.")
    sheet: str | None = Option(
        None, metavar="NAME", help="Of a workbook. Default: the first visible."
    )
    no_skip_totals: bool = Option(
        False, "--no-skip-totals", help="Read a last row of totals as data."
    )

    def keywords(self) -> dict[str, Any]:
        """As `read_dataset` takes them."""
        return {
            "header": self.header,
            "delimiter": self.delimiter,
            "decimal": self.decimal,
            "missing": [mark for entry in self.missing or () for mark in _marks(entry)],
            "ignore": self.ignore or (),
            "weights": self.weights,
            "encoding": self.encoding,
            "sheet": self.sheet,
            "skip_totals": not self.no_skip_totals,
        }

    def options(self, keep: list[str] | None = None) -> "ReadOptions":
        from pyweka_lpdisc.files.source import ReadOptions

        return ReadOptions(**self.keywords(), keep=keep or ())

    def open_like(
        self, path: Path, trained: "Header", unseen: str, keep: list[str] | None = None
    ) -> "OpenFile":
        from pyweka_lpdisc.files.formats import open_source
        from pyweka_lpdisc.files.source import Request

        return open_source(Request(path, self.options(keep), None, trained, unseen))


@dataclass
class Reading(NewRows):
    class_column: str | None = Option(
        None, "--class", metavar="COLUMN", help="By name, or position from 1. Default: the last."
    )
    nominal: list[str] | None = Option(None, metavar="COLUMNS", help="Columns to keep as labels.")
    use: list[str] | None = Option(None, metavar="COLUMNS", help=USE_HELP)

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {
            "class_column": self.class_column,
            "nominal": self.nominal or (),
            "use": self.use or (),
        }

    def for_later_rows(self) -> "ReadOptions":
        """For a second file, whose class and column types are those of the first."""
        return replace(self, class_column=None, nominal=None, use=None).options()

    def read(self, path: Path, named: frozenset[str]) -> "Dataset":
        from pyweka_lpdisc.files.formats import read_training_set

        return read_training_set(path, self.options(), named=named)


def _marks(entry: str) -> list[str]:
    """In months=-9,-8 the name holds for both."""
    name, equals, marks = entry.partition("=") if entry.count("=") == 1 else ("", "", entry)
    return [name + equals + mark for mark in marks.split(",")]


@dataclass
class LearnerFlags:
    """What the classifier gets to see."""

    mode: Mode | None = Option(
        None,
        help="static: nominal intervals. dynamic: their numbers, the default for our trees, and "
        "in a comparison for any trees and rules.",
    )
    raw: bool = Option(False, "--raw", help="Do not discretize.")

    def discretizer(self, bin_flags: BinFlags, jobs: int | None) -> "LPDiscretizer | None":
        from pyweka_lpdisc import LPDiscretizer

        if self.raw and (self.mode or bin_flags.given()):
            raise InputError("--raw does not discretize, so it takes no option about intervals")
        bin_flags.settings()  # fail on a wrong option before reading the data
        return None if self.raw else LPDiscretizer(**bin_flags.given(), n_jobs=jobs)

    def learner(
        self, command: str, bin_flags: BinFlags, jobs: int | None = None
    ) -> "WekaClassifier":
        from pyweka_lpdisc import WekaClassifier

        return WekaClassifier(
            command,
            discretizer=self.discretizer(bin_flags, jobs),
            mode=self.mode,
            **bin_flags.given(for_learner=True),
        )


@dataclass
@with_flags(TREE_OPTIONS)
class TreeFlags(LearnerFlags):
    def given(self) -> dict[str, Any]:
        return given_options(self, TREE_OPTIONS)

    def classifier(self, bin_flags: BinFlags, jobs: int | None = None) -> "J48Classifier":
        from pyweka_lpdisc import J48Classifier

        return J48Classifier(
            discretizer=self.discretizer(bin_flags, jobs),
            mode=self.mode or "dynamic",
            **bin_flags.given(for_learner=True),
            **self.given(),
        )
