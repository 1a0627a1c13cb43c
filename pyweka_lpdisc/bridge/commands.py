"""Weka command lines, as lists of words: a class name, then its options."""

import threading
from collections.abc import Sequence
from typing import Any

import jpype

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.weka_bins import bin_lists, with_null_bins

STOCK_J48 = "weka.classifiers.trees.J48"
CRITERION_J48 = "weka.classifiers.trees.CriterionJ48"
FILTERED = "weka.classifiers.meta.FilteredClassifier"
APPLY_CUTS = "weka.filters.unsupervised.attribute.ApplyCuts"

_creating = threading.Lock()


@in_java
def split_command(line: str) -> list[str]:
    """By Weka's rules for quotes."""
    if not line.strip():
        raise InputError("a Weka command line needs a class name")
    return list(map(str, jpype.JClass("weka.core.Utils").splitOptions(line)))


def created(kind: str, command: Sequence[str]) -> Any:
    """Call it inside `in_java`. The wrapper would print a failure, and return None."""
    with _creating:  # Weka's loader of packages fails if two threads ask it for one class
        return jpype.JClass("weka.core.Utils").forName(
            jpype.JClass(kind), command[0], list(command[1:])
        )


def is_filter(line: str) -> bool:
    return "filters" in line.strip().partition(" ")[0].split(".")


def _behind_filter(filter_line: str, command: Sequence[str]) -> list[str]:
    return [FILTERED, "-F", filter_line, "-W", command[0], "--", *command[1:]]


def apply_cuts_command(fitted: Discretization, mode: str) -> list[str]:
    cuts, more = bin_lists(with_null_bins(fitted))
    return [APPLY_CUTS, "-cuts", cuts, "-more-bins", more, *["-ordinal"] * (mode == "dynamic")]


def behind_cuts(fitted: Discretization, mode: str, command: Sequence[str]) -> list[str]:
    """A command for the same classifier with the cuts inside, so that it takes raw rows."""
    name, *options = apply_cuts_command(fitted, mode)
    return _behind_filter(" ".join([name, *(f'"{word}"' for word in options)]), command)
