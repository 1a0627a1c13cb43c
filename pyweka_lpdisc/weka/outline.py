"""Read a J48 tree, and the bins in front of it, out of Java. Call these inside `in_java`."""

from dataclasses import dataclass

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.weka.commands import APPLY_CUTS, DISTILLED_J48, FILTERED, OUR_TREES, STOCK_J48
from pyweka_lpdisc.weka.exporting import FITTED_CUTS
from pyweka_lpdisc.weka.jvm import JavaObject
from pyweka_lpdisc.weka.rows import doubles

_LP_FILTER = "weka.filters.supervised.attribute.LPDiscretize"


@dataclass(frozen=True)
class FilterBins:
    """What a filter does to one attribute before the tree sees it."""

    cuts: Cuts
    """The tree sees the number of a value's interval."""
    special: dict[float, int]
    """The bin of each special value."""
    groups: tuple[int, ...]
    """The bin of each label."""
    missing: int | None
    """The bin of missing values, if they have one."""


@dataclass(frozen=True)
class Outline:
    """An entry for each node and the branch that leads to it. A node comes before its children."""

    is_distilled: bool
    is_pruned: bool
    parents: Ints
    names: list[str]
    """The attribute that the branch tests."""
    texts: list[str]
    """What J48 prints after that name."""
    are_nominal: Flags
    """Whether the tree sees that attribute as labels."""
    values: Floats
    """The highest number that takes the branch, or the number of its label."""
    are_others: Flags
    """Whether the branch is for all labels but its own."""
    label_sets: dict[int, Flags]
    """For the branches that take a set of labels, whether they take each."""
    take_missing: Flags
    """Whether the branch takes missing values whole."""
    shares: Floats
    counts: Floats
    probabilities: Floats
    bins: dict[str, FilterBins]
    """Of the tested attributes that a filter changes."""


def is_j48(learner: JavaObject) -> bool:
    return _class_name(learner) in (STOCK_J48, *OUR_TREES)


def outline_of(classifier: JavaObject) -> Outline:
    filters = []
    learner = classifier
    while isinstance(learner, jpype.JClass(FILTERED)):
        filters.append(learner.getFilter())
        learner = learner.getClassifier()
    if not is_j48(learner):
        raise InputError(f"this needs a J48 tree, and the model is a {_class_name(learner)}")
    if jpype.JClass("lpdisc.GivenTree").plainDataOf(learner) is not None:
        raise InputError("Weka trained this distilled tree; for its rules, fit DistilledJ48 here")
    for front in filters:
        if _class_name(front) not in (APPLY_CUTS, FITTED_CUTS, _LP_FILTER):
            raise InputError(
                f"this tree is behind {_class_name(front)}, and only the filters of lpdisc say "
                "what its splits mean in raw values"
            )

    outline = jpype.JClass("lpdisc.Outline")(learner, _zones(filters))
    attributes = [outline.header.attribute(at) for at in range(outline.header.numAttributes())]
    all_names = [str(attribute.name()) for attribute in attributes]
    tested = np.array(outline.attributes)
    is_distilled = _class_name(learner) == DISTILLED_J48
    names = [all_names[index] for index in tested.tolist()]
    return Outline(
        is_distilled=is_distilled,
        is_pruned=not learner.getUnpruned(),
        parents=np.array(outline.parents, dtype=np.int64),
        names=names,
        texts=list(map(str, outline.texts)),
        are_nominal=np.array([bool(attribute.isNominal()) for attribute in attributes])[tested],
        values=np.array(outline.values),
        are_others=np.array(outline.areOthers, dtype=bool),
        label_sets={
            at: np.array(labels, dtype=bool)
            for at, labels in enumerate(outline.labelSets if is_distilled else ())
            if labels is not None
        },
        take_missing=np.array(outline.takeMissing, dtype=bool),
        shares=np.array(outline.shares),
        counts=np.array(outline.counts).reshape(len(names), -1),
        probabilities=np.array(outline.probabilities).reshape(len(names), -1),
        bins=_bins_of(filters, set(names[1:])),
    )


def _class_name(java_object: JavaObject) -> str:
    return str(java_object.getClass().getName())


def _zones(filters: list[JavaObject]) -> JavaObject:
    """Return a header with the time zones in which the tree gets its dates, or None for UTC."""
    moving = [front for front in filters if _class_name(front) != APPLY_CUTS]
    return moving[-1].getOutputFormat() if moving else None


def _bins_of(filters: list[JavaObject], names: set[str]) -> dict[str, FilterBins]:
    by_name = {}
    for front in filters:
        bins = front.bins()
        raw = front.getCopyOfInputFormat()
        output = front.getOutputFormat()
        for name in names:
            index = output.attribute(name).index()
            if not bins.hasBins(index):
                continue
            if name in by_name:
                raise InputError(f"two filters put {name!r} into bins, and only one can be read")
            source = raw.attribute(name)
            by_name[name] = _filter_bins(bins, index, 0 if source is None else source.numValues())
    return by_name


def _filter_bins(bins: JavaObject, index: int, n_labels: int) -> FilterBins:
    def bins_of(values: Floats) -> list[float]:
        return list(bins.binsOf(index, doubles(values)))

    special = np.array(bins.specialValues(index), dtype=np.float64)
    (missing,) = bins_of(np.array([np.nan]))
    return FilterBins(
        cuts=tuple(map(float, bins.cutPoints(index) or ())),
        special=dict(zip(special.tolist(), map(int, bins_of(special)), strict=True)),
        groups=tuple(map(int, bins_of(np.arange(n_labels, dtype=np.float64)))),
        missing=None if np.isnan(missing) else int(missing),
    )
