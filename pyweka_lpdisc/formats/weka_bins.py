"""Fitted bins as the two lists that our Weka filters apply. `ApplyCuts.java` describes them."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.data.labels import number_text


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
        if each.groups or each.special or each.missing_number >= 0 or each.attribute.unit
    )
    return ";".join(cuts), ";".join(more)


def with_null_bins(fitted: Discretization) -> Discretization:
    """Labels that only pass through get a bin each, if a null must find its way to one of them."""
    passing = (a for a in fitted.header.features if a.null_label and a.name not in fitted.bins)
    singly = {a.name: Binning(a, groups=tuple(range(len(a.labels)))) for a in passing}
    return replace(fitted, bins=fitted.bins | singly)


def _lists(binning: Binning) -> str:
    labels = (quote(label, safe="") for label in binning.labels)
    pairs = [] if binning.groups else binning.special.pairs
    # Last come the bin of each special value, and that of missing values.
    bins = [*(binning.n_ordinary + at for _, at in pairs), binning.null_number]
    lists = (
        (number_text(value) for value, _ in pairs),
        map(str, binning.groups),
        labels,
        map(str, bins),
    )
    return ":".join(map(",".join, lists))
