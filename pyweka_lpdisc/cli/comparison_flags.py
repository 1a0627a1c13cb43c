"""The arguments and options of the commands that compare."""

import glob
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.flags import (
    function_or_text,
    given_options,
    with_flags,
)
from pyweka_lpdisc.cli.shared_options import (
    TrainingRows,
)
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import ALL_DATES, METRICS, OPTIONS

if TYPE_CHECKING:
    from pyweka_lpdisc import Dataset


def _with_patterns_expanded(paths: list[Path]) -> list[Path]:
    """Return the files that names such as *.arff stand for. Windows's shells leave that to us."""
    expanded = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        expanded += [Path(match) for match in matches] or [path]
    return expanded


Tables = Annotated[
    list[Path],
    Argument(metavar="IN...", help="One or more tables.", callback=_with_patterns_expanded),
]


@dataclass
class ReadingSeveral(TrainingRows):
    class_columns: list[str] | None = Option(
        None,
        "--class",
        metavar="[FILE=]COLUMN",
        help="The class, as in kind or, for one file, wine=kind. By default, the last column.",
    )

    def read(
        self, paths: list[Path], numeric_target: bool | None, named: frozenset[str] = frozenset()
    ) -> dict[str, "Dataset"]:
        from pyweka_lpdisc.comparison.data_sets import by_file_name
        from pyweka_lpdisc.reading import read_training_set

        class_of = self._class_by_file(paths)
        sets = {}
        for name, path in by_file_name(paths).items():
            options = replace(self.options(), class_column=class_of[path])
            # The comparison decides on dates, since it knows whether any method reads them.
            sets[name] = read_training_set(path, options, numeric_target, named | {ALL_DATES})
        return sets

    def _class_by_file(self, paths: list[Path]) -> dict[Path, str | None]:
        from pyweka_lpdisc.files.paths import plain_name

        for_all = None
        for_one: dict[Path, str] = {}
        for entry in self.class_columns or ():
            file, _, column = entry.partition("=")
            meant = [
                path for path in paths if file in (str(path), path.name, plain_name(path).stem)
            ]
            if column and meant:
                for_one |= dict.fromkeys(meant, column)
            else:
                for_all = entry
        return {path: for_one.get(path, for_all) for path in paths}


@dataclass
class ScoringFlags:
    metric: Literal[METRICS] | None = Option(
        None, help="What the tests and the ranks use. Default: accuracy, or cost with --costs."
    )
    folds: int = Option(10, metavar="N", help="Folds of the cross-validation.")
    repeats: int = Option(
        1, metavar="N", help="How many cross-validations, each with the next seed."
    )
    seed: int = Option(1, metavar="N", help="The seed of the folds, as Weka's -s.")
    groups: str | None = Option(
        None,
        "--group",
        metavar="COLUMN",
        help="Keep rows with one value of this column, such as a patient's, in one fold. No "
        "method learns from it.",
    )
    time: str | None = Option(
        None,
        metavar="COLUMN",
        help="Test each fold on a later period of this column, after training on all before it. "
        "No method learns from it.",
    )

    def named(self) -> frozenset[str]:
        return frozenset(name for name in (self.groups, self.time) if name is not None)


@dataclass
class CriterionFlags:
    criteria: list[str] | None = Option(
        None,
        "--criterion",
        metavar="[NAME=]RULE",
        help="Add J48 with this split rule: a name such as gini or hellinger, or your own as "
        "FILE.py:FUNCTION. Repeat it for more.",
    )

    def trees(
        self, like: "pyweka_lpdisc.J48Classifier"
    ) -> dict[str, "pyweka_lpdisc.J48Classifier"]:
        """Return a tree for each rule. Without a name, a function goes by its own."""
        from sklearn.base import clone

        named = [
            entry if "=" in entry else f"{entry.rpartition(':')[2]}={entry}"
            for entry in self.criteria or ()
        ]
        trees = {}
        for name, rule in named_commands(named).items():
            trees[name] = clone(like).set_params(criterion=function_or_text(rule))
            trees[name]._check_parameters()
        return trees


def require_free(names: Iterable[str], taken: Container[str]) -> None:
    for name in names:
        if name in taken:
            raise InputError(f"the name {name!r} is kept for another row; choose another")


def named_commands(entries: list[str]) -> dict[str, str]:
    """Return Weka commands by name.

    An equals sign among a command's own options gives it no name.
    """
    commands: dict[str, str] = {}
    for entry in entries:
        named = re.fullmatch(r"((?:(?! -)[^=])+)=(.*)", entry, re.DOTALL)
        name, command = (named[1].strip(), named[2].strip()) if named else (entry, entry)
        if commands.setdefault(name, command) != command:
            raise InputError(f"two commands are called {name!r}")
    return commands


_FOR_WEIGHTS = {"relative_weights": OPTIONS["relative_weights"]}


@dataclass
@with_flags(_FOR_WEIGHTS)
class WeightFlags:
    def given(self) -> dict[str, Any]:
        return given_options(self, _FOR_WEIGHTS)
