"""The arguments and options that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from pyweka_lpdisc.cli.flags import CoreBinFlags, given_options, with_flags
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import (
    COST_OPTIONS,
    DISTILLING_OPTIONS,
    ENCODINGS,
    MODES,
    READ_OPTIONS,
    TABLE_FORMATS,
    TREE_OPTIONS,
    UNSEEN,
    ReadOptions,
    Settings,
)

if TYPE_CHECKING:
    from pyweka_lpdisc import DistilledJ48, J48Classifier, LPDiscretizer, WekaClassifier
    from pyweka_lpdisc.table.dataset import Dataset


Mode = Literal[MODES]
Source = Annotated[Path, Argument(metavar="IN", help="A table, such as a CSV or an ARFF file.")]
Target = Annotated[
    Path, Option("-o", "--output", metavar="FILE", help="The file to write; - is standard output.")
]
Format = Annotated[Literal[TABLE_FORMATS], Option(help="How to print the table.")]
Jobs = Annotated[int, Option("-j", "--jobs", metavar="N", help="Threads to use; -1 for all cores.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.")
]
CutsFile = Annotated[Path, Argument(metavar="CUTS.json", help="A file that --save-cuts wrote.")]
SaveCuts = Annotated[Path | None, Option(metavar="FILE", help="Also save the bins as JSON.")]
Encode = Annotated[
    Literal[ENCODINGS] | None,
    Option(help="Write bins as numbers, labels, weights of evidence, or columns of 0 and 1."),
]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMNS", help="Columns to carry through unchanged.")
]
Contributions = Annotated[
    bool, Option("--contributions", help="With a card, add each attribute's points.")
]
Unseen = Annotated[
    Literal[UNSEEN], Option(help="What becomes of a label that training did not have.")
]


_SETTLED_BY_TRAINING = ("class_column", "nominal", "use")
_OF_ANY_FILE = [name for name in READ_OPTIONS if name not in _SETTLED_BY_TRAINING]
_ABOUT_READING = "Options for reading the file"
_ALSO_FOR_A_DISTILLED_TREE = ("trend", "pos_label")


@dataclass
@with_flags({name: READ_OPTIONS[name] for name in _OF_ANY_FILE}, _ABOUT_READING)
class NewRows:
    """How to read a file whose class and column types are known from training."""

    def keywords(self) -> dict[str, Any]:
        """Return the keywords for `read_dataset`."""
        return given_options(self, READ_OPTIONS)

    def options(self, keep: list[str] | None = None) -> ReadOptions:
        return ReadOptions(**self.keywords(), keep=keep or ())


@dataclass
@with_flags({name: READ_OPTIONS[name] for name in ("nominal", "use")}, _ABOUT_READING)
class TrainingRows(NewRows):
    """How to read a training file, but for its class."""


@dataclass
@with_flags({"class_column": READ_OPTIONS["class_column"]}, _ABOUT_READING)
class Reading(TrainingRows):
    def read(self, path: Path, named: frozenset[str]) -> "Dataset":
        from pyweka_lpdisc.reading import read_training_set

        return read_training_set(path, self.options(), named=named)


@dataclass
class LearnerFlags:
    """What the classifier gets to see."""

    mode: Mode | None = Option(
        None,
        help="static gives the learner intervals as labels, and dynamic gives their numbers. "
        "Our trees default to dynamic, as do all trees and rules in a comparison.",
    )
    raw: bool = Option(False, "--raw", help="Do not discretize.")

    def settings(self, bin_flags: CoreBinFlags, jobs: int | None) -> Settings | None:
        """Return the settings of the cuts, or None for raw values."""
        if self.raw and (self.mode or bin_flags.given()):
            raise InputError("--raw does not discretize, so it takes no option about intervals")
        settings = bin_flags.settings(jobs)
        return None if self.raw else settings

    def parameters(self, bin_flags: CoreBinFlags) -> dict[str, Any]:
        """Return the estimator's parameters that the flags give, but for its discretizer."""
        return {"mode": self.mode, **bin_flags.given(for_learner=True)}

    def discretizer(self, bin_flags: CoreBinFlags, jobs: int | None) -> "LPDiscretizer | None":
        from pyweka_lpdisc import LPDiscretizer

        if self.settings(bin_flags, jobs) is None:
            return None
        return LPDiscretizer(**bin_flags.given(), n_jobs=jobs)


@dataclass
@with_flags(TREE_OPTIONS, "Options for growing and pruning J48")
class TreeFlags(LearnerFlags):
    def given(self) -> dict[str, Any]:
        return given_options(self, TREE_OPTIONS)

    def parameters(self, bin_flags: CoreBinFlags) -> dict[str, Any]:
        return super().parameters(bin_flags) | {"mode": self.mode or "dynamic", **self.given()}

    def classifier(self, bin_flags: CoreBinFlags, jobs: int | None = None) -> "J48Classifier":
        from pyweka_lpdisc import J48Classifier

        cutter = self.discretizer(bin_flags, jobs)
        return J48Classifier(discretizer=cutter, **self.parameters(bin_flags))

    def learner(self, command: str, bin_flags: CoreBinFlags) -> "WekaClassifier":
        """Return the Weka learner that takes the place of the tree."""
        from pyweka_lpdisc import WekaClassifier

        cutter = self.discretizer(bin_flags, None)
        return WekaClassifier(command, discretizer=cutter, **super().parameters(bin_flags))


@dataclass
@with_flags(COST_OPTIONS)
class CostFlags:
    def given(self) -> dict[str, Any]:
        return given_options(self, COST_OPTIONS)


@dataclass
@with_flags(DISTILLING_OPTIONS)
class Distilling:
    distill: bool = Option(
        False, "--distill", help="Use DistilledJ48, a small tree that learns from an ensemble."
    )

    def given(self) -> dict[str, Any]:
        return given_options(self, DISTILLING_OPTIONS)

    def require_distill(self, but_for: str = "") -> None:
        """Refuse any of the options without --distill."""
        names = [name for name in self.given() if name != but_for]
        if names and not self.distill:
            raise InputError(f"{names[0]} goes only with --distill")

    def require_no_intervals(self, bin_flags: CoreBinFlags, has_others: bool = False) -> None:
        """Refuse the options that only other trees take."""
        if has_others or bin_flags.given().keys() - set(_ALSO_FOR_A_DISTILLED_TREE):
            raise InputError(
                "--distill finds its own cuts and its own size, so it takes no option about "
                "intervals or pruning, and no --search; limit its size with --max-leaves"
            )

    def classifier(self, bin_flags: CoreBinFlags, **parameters: object) -> "DistilledJ48":
        """Return the distilled tree that the flags describe.

        Parameters that are None keep their defaults.
        """
        from pyweka_lpdisc import DistilledJ48

        parameters |= {name: bin_flags.given().get(name) for name in _ALSO_FOR_A_DISTILLED_TREE}
        parameters |= self.given() | bin_flags.given(for_learner=True)
        stated: dict[str, Any] = {k: v for k, v in parameters.items() if v is not None}
        tree = DistilledJ48(**stated)
        tree._check_parameters()
        return tree
