"""The options that several commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from pyweka_lpdisc.errors import InputError

if TYPE_CHECKING:
    from pyweka_lpdisc.estimators.j48 import J48Classifier
    from pyweka_lpdisc.formats.options import ReadOptions
    from pyweka_lpdisc.table.dataset import Dataset
    from pyweka_lpdisc.table.header import Header
    from pyweka_lpdisc.table.settings import Settings

Source = Annotated[Path, Argument(metavar="IN", help="A CSV, TSV or ARFF file, or one in .gz.")]
Target = Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")]
Mode = Literal["static", "dynamic"]
Format = Annotated[
    Literal["text", "csv", "json", "markdown", "latex"], Option(help="How to print the table.")
]
Jobs = Annotated[int, Option("-j", "--jobs", metavar="N", help="Threads to use; -1 for all cores.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.")
]
Unseen = Annotated[
    Literal["error", "missing"], Option(help="What becomes of a label that training did not have.")
]
Criterion = Literal["gain_ratio", "conditional_entropy", "cami", "cair", "effcami"]


@dataclass
class NewRows:
    """How to read a file whose class and column types are known from training."""

    no_header: Annotated[bool, Option("--no-header", help="The CSV has no row of names.")] = False
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="The separator, or 'tab'. Default: detected.")
    ] = None
    decimal: Annotated[
        str | None, Option(metavar="CHAR", help="The decimal mark, . or , Default: detected.")
    ] = None
    missing: Annotated[
        list[str] | None, Option(metavar="TEXTS", help="Further marks of a missing value.")
    ] = None
    ignore: Annotated[list[str] | None, Option(metavar="COLUMNS", help="Columns to leave out.")] = (
        None
    )
    weights: Annotated[str | None, Option(metavar="COLUMN", help="The column of row weights.")] = (
        None
    )
    encoding: Annotated[str, Option(metavar="NAME", help="Such as cp1252 or utf-16.")] = "utf-8"

    def keywords(self) -> dict[str, Any]:
        """As `read_dataset` takes them."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        given["header"] = not given.pop("no_header")
        given["missing"] = [mark for marks in self.missing or () for mark in marks.split(",")]
        return given

    def options(self) -> "ReadOptions":
        from pyweka_lpdisc.formats.options import ReadOptions

        return ReadOptions(**self.keywords())

    def read_like(self, path: Path, trained: "Header", unseen: str) -> "Dataset":
        from pyweka_lpdisc.formats.reading import open_like

        return open_like(path, self.options(), trained, unseen).whole()


@dataclass
class Reading(NewRows):
    class_column: Annotated[
        str | None,
        Option("--class", metavar="COLUMN", help="By name, or position from 1. Default: the last."),
    ] = None
    nominal: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="Columns to keep as labels.")
    ] = None

    def read(self, path: Path) -> "Dataset":
        from pyweka_lpdisc.formats.reading import read_training_set

        return read_training_set(path, self.options())


@dataclass
class Cutting:
    objective: Annotated[
        Literal["cami", "inconsistency"] | None,
        Option(help="What the cuts optimise. Default: cami."),
    ] = None
    intervals: Annotated[
        str | None,
        Option(metavar="SIZE", help="auto (the default), effcami, N, or one each: 3,3,4,2."),
    ] = None
    max_intervals: Annotated[
        int | None, Option(metavar="N", help="The largest size to consider. Default: 10.")
    ] = None
    solver: Annotated[
        Literal["network", "highs"] | None,
        Option(help="Both find the same cuts; highs only on small data. Default: network."),
    ] = None

    min_interval_size: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]N", help="Fewest rows in an interval, or a fraction below 1."),
    ] = None
    forced_cuts: Annotated[
        list[str] | None, Option(metavar="[NAME=]CUTS", help="Cuts to include: age=18,65.")
    ] = None
    resolution: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]STEP", help="Cut only at multiples of this: 0.5, or income=1000."),
    ] = None

    def given(self) -> dict[str, Any]:
        """The options that the user set, as LPDiscretizer's arguments."""
        options = {name: value for name, value in asdict(self).items() if value is not None}
        if "intervals" in options:
            words = [word.strip() for word in options.pop("intervals").split(",")]
            sizes = [int(word) if word.isdecimal() else word for word in words]
            options["n_intervals"] = sizes if len(sizes) > 1 else sizes[0]
        for name in options.keys() & {"min_interval_size", "forced_cuts", "resolution"}:
            options[name] = _by_attribute(name, options[name])
        return options

    def settings(self, jobs: int | None = None) -> "Settings":
        from pyweka_lpdisc.table.settings import Settings

        return Settings(**self.given(), n_jobs=jobs)


def _by_attribute(option: str, entries: list[str]) -> dict[str, Any]:
    """From entries such as "0.5", for all attributes, and "income=1000"."""
    flag, several = f"--{option.replace('_', '-')}", option == "forced_cuts"
    given: dict[str, list[float]] = {}
    for entry in entries:
        name, _, numbers = entry.rpartition("=")
        try:
            given.setdefault(name.strip() or "*", []).extend(map(float, numbers.split(",")))
        except ValueError:
            raise InputError(f"{flag} takes a number or NAME=number, not {entry!r}") from None
    if not several and any(len(numbers) > 1 for numbers in given.values()):
        raise InputError(f"{flag} takes one number for an attribute, with a point for decimals")
    return {name: numbers if several else numbers[0] for name, numbers in given.items()}


@dataclass
class Growing:
    mode: Annotated[
        Mode | None,
        Option(
            help="static: a branch per interval. dynamic (the default): splits between any two."
        ),
    ] = None
    raw: Annotated[bool, Option("--raw", help="Do not discretize.")] = False
    max_branches: Annotated[
        int | None,
        Option(metavar="N", help="Under effcami, the most branches of a split. Default: 4."),
    ] = None
    unpruned: Annotated[bool, Option("-U", "--unpruned", help="Do not prune.")] = False
    confidence_factor: Annotated[
        float, Option("-C", "--confidence-factor", help="Lower values prune more.")
    ] = 0.25
    min_num_obj: Annotated[int, Option("-M", "--min-num-obj", help="Fewest rows per leaf.")] = 2
    reduced_error_pruning: Annotated[
        bool, Option("-R", "--reduced-error-pruning", help="Prune on held-out rows.")
    ] = False
    num_folds: Annotated[
        int, Option("-N", "--num-folds", help="With -R, one fold of this many is held out.")
    ] = 3
    pruning_seed: Annotated[int, Option("-Q", "--pruning-seed", help="The seed of -R.")] = 1
    binary_splits: Annotated[bool, Option("-B", "--binary-splits", help="Always split in two.")] = (
        False
    )
    use_laplace: Annotated[
        bool, Option("-A", "--use-laplace", help="Smooth the probabilities at the leaves.")
    ] = False
    no_subtree_raising: Annotated[
        bool, Option("-S", "--no-subtree-raising", help="Prune without raising subtrees.")
    ] = False
    no_collapse_tree: Annotated[
        bool, Option("-O", "--no-collapse-tree", help="Keep splits that remove no training error.")
    ] = False
    no_use_mdl_correction: Annotated[
        bool, Option("-J", "--no-mdl-correction", help="Do not charge for numeric thresholds.")
    ] = False
    no_actual_split_points: Annotated[
        bool, Option("--no-actual-split-points", help="Leave thresholds midway between values.")
    ] = False

    def classifier(self, cutting: Cutting, jobs: int | None = None) -> "J48Classifier":
        from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
        from pyweka_lpdisc.estimators.j48 import J48Classifier

        if self.raw and (self.mode or cutting.given()):
            raise InputError("--raw does not discretize, so it takes no option about intervals")
        cutting.settings()  # fail on a wrong option before reading the data
        options: dict[str, Any] = {
            name.removeprefix("no_"): not value if name.startswith("no_") else value
            for name, value in asdict(self).items()
            if value is not None
        }
        options["seed"] = options.pop("pruning_seed")
        discretizer = None if options.pop("raw") else LPDiscretizer(**cutting.given(), n_jobs=jobs)
        return J48Classifier(discretizer=discretizer, **options)
