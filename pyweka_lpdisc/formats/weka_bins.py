"""Fitted bins as the two lists that our Weka filters apply. `ApplyCuts.java` describes them."""

from collections.abc import Iterable
from urllib.parse import quote

from pyweka_lpdisc.partition.cuts import number_text
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.discretization import Discretization


def bin_lists(fitted: Discretization, numbers: Iterable[int] | None = None) -> tuple[str, str]:
    """`numbers` are Weka's for the header's attributes, if they are not 1, 2, and so on."""
    names = fitted.header.names
    number = dict(zip(names, numbers or range(1, len(names) + 1), strict=True))
    cuts = (
        f"{number[name]}:{','.join(map(number_text, each))}" for name, each in fitted.cuts.items()
    )
    more = (
        f"{number[name]}:{_lists(each)}"
        for name, each in fitted.bins.items()
        if each.groups or each.special or each.missing_bin
    )
    return ";".join(cuts), ";".join(more)


def _lists(binning: Binning) -> str:
    labels = (quote(label, safe="") for label in binning.labels)
    lists = map(number_text, binning.special), map(str, binning.groups), labels
    return ":".join(map(",".join, lists))
