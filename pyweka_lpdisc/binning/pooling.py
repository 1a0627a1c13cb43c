"""Rare labels share one bin. They may be private, so what is shown and saved does not list them."""

from dataclasses import replace

from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.data.labels import OTHER
from pyweka_lpdisc.partition.special import SpecialBins


def unlisted(fitted: Discretization) -> Discretization:
    """The same bins with `OTHER` for the pooled labels, which any new label then gets too.

    Weka needs every label in its header, so the bins that go there are not changed like this.
    """
    changed = {name: _unlisted(each) for name, each in fitted.bins.items() if each.pooled}
    if not changed:
        return fitted
    header = fitted.header.replacing(each.attribute for each in changed.values())
    return replace(fitted, header=header, bins=fitted.bins | changed, listed=fitted)


def _unlisted(binning: Binning) -> Binning:
    old, pooled = binning.attribute, set(binning.pooled)
    kept = [at for at, label in enumerate(old.labels) if at not in pooled and label != OTHER]
    labels = (*(old.labels[at] for at in kept), OTHER)
    groups = (*(binning.groups[at] for at in kept), binning.groups[binning.pooled[0]])
    number = {old_number: float(at) for at, old_number in enumerate(kept)}
    special = tuple(tuple(number[int(at)] for at in own) for own in binning.special.members)
    null_label = old.null_label if old.null_label in labels else old.null_label and OTHER
    return replace(
        binning,
        attribute=replace(old, labels=labels, null_label=null_label, has_other=True),
        groups=groups,
        special=SpecialBins(binning.special.names, special),
        pooled=(),
    )
