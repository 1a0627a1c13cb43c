"""Fitted bins as the two lists that our Weka filters apply. `ApplyCuts.java` describes them."""

from collections.abc import Iterable

from pyweka_lpdisc.partition.cuts import number_text
from pyweka_lpdisc.table.discretization import Discretization


def bin_lists(fitted: Discretization, numbers: Iterable[int] | None = None) -> tuple[str, str]:
    """`numbers` are Weka's for the header's attributes, if they are not 1, 2, and so on."""
    names = fitted.header.names
    number = dict(zip(names, numbers or range(1, len(names) + 1), strict=True))
    cuts = (
        f"{number[name]}:{','.join(map(number_text, each))}" for name, each in fitted.cuts.items()
    )
    return ";".join(cuts), ""
