"""Weka command lines, as lists of words: a class name, then its options."""

from collections.abc import Sequence

import jpype

from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition.cuts import number_text
from pyweka_lpdisc.table.discretization import Discretization

STOCK_J48 = "weka.classifiers.trees.J48"
CRITERION_J48 = "weka.classifiers.trees.CriterionJ48"
FILTERED = "weka.classifiers.meta.FilteredClassifier"
_APPLY_CUTS = "weka.filters.unsupervised.attribute.ApplyCuts"


@in_java
def split_command(line: str) -> list[str]:
    """By Weka's rules for quotes."""
    if not line.strip():
        raise InputError("a Weka command line needs a class name")
    return list(map(str, jpype.JClass("weka.core.Utils").splitOptions(line)))


def behind_filter(filter_line: str, command: Sequence[str]) -> list[str]:
    return [FILTERED, "-F", filter_line, "-W", command[0], "--", *command[1:]]


def behind_cuts(fitted: Discretization, mode: str, command: Sequence[str]) -> list[str]:
    """A command for the same classifier with the cuts inside, so that it takes raw rows."""
    entries = [
        f"{number}:{','.join(map(number_text, fitted.bins[name].cuts))}"
        for number, name in enumerate(fitted.header.names, start=1)
        if name in fitted.bins
    ]
    ordinal = " -ordinal" if mode == "dynamic" else ""
    return behind_filter(f'{_APPLY_CUTS} -cuts "{";".join(entries)}"{ordinal}', command)
