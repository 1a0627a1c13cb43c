"""The bins for Weka's filter, which must give back every attribute and class that it was given."""

from dataclasses import replace

import numpy as np

from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.fitting import fit_rows
from pyweka_lpdisc.data.class_labels import settle_classes
from pyweka_lpdisc.data.dataset import Dataset, with_null_labels
from pyweka_lpdisc.data.identifiers import about_identifiers, find_identifiers
from pyweka_lpdisc.data.labels import MISSING
from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.options import Settings


def fit_for_filter(data: Dataset, settings: Settings, named: frozenset[str]) -> Discretization:
    """An identifier gets one bin for all its values, so that no learner can use it."""
    header = with_null_labels(data.header, lambda: [data])
    data = _with_one_spelling(data.under(header))
    identifiers = find_identifiers([each.name for each in header.features], data.with_gaps, named)
    if identifiers:
        notify(about_identifiers(identifiers, "name it in attributeIndices"))
    # With fixed bins, an identifier has no say in the joint rule.
    fixed = dict(settings.fixed_bins or {})
    for name in identifiers:
        labels = header.by_name[name].labels
        fixed[name] = [list(labels)] if labels else []
    fitted = fit_rows(data, replace(settings, fixed_bins=fixed))
    single = {name: _single_bin(fitted.bins[name]) for name in identifiers}
    return replace(fitted, bins=fitted.bins | single)


def _single_bin(binning: Binning) -> Binning:
    """Without the special and missing bins that the options give to all attributes."""
    return Binning(binning.attribute, groups=(0,) * len(binning.groups))


def _with_one_spelling(data: Dataset) -> Dataset:
    """Rows of a class that is spelled twice count as rows of its commoner spelling."""
    name, labels = data.header.class_name, data.header.class_attribute.labels
    if not labels:
        return data
    rows = np.bincount(data.classes + 1, minlength=len(labels) + 1)[1:].astype(np.float64)
    kept, numbers = settle_classes(labels, rows.copy, notify, are_declared=True)
    classes = np.append(np.array(kept)[numbers], MISSING)[data.classes]
    return replace(data, columns=data.columns | {name: classes})
