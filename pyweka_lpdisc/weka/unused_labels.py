"""Take the labels of untested attributes out of a J48 tree. Call these inside `in_java`."""

from collections.abc import Sequence

import jpype

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.weka.commands import FILTERED
from pyweka_lpdisc.weka.exporting import (
    filtered_classifier,
    fitted_cuts,
    has_fitted_cuts,
    recipe_of,
)
from pyweka_lpdisc.weka.jvm import JavaObject
from pyweka_lpdisc.weka.recipe import Recipe, bin_lists, with_null_bins


def with_attributes(
    classifier: JavaObject,
    attributes: Sequence[JavaObject],
    fitted: Discretization | None,
    recipe: Recipe | None,
) -> JavaObject:
    """Return a copy of a tree and of our filter before it, with these attributes replaced."""
    has_filter = isinstance(classifier, jpype.JClass(FILTERED))
    learner = classifier.getClassifier() if has_filter else classifier
    tree = jpype.JClass("weka.classifiers.AbstractClassifier").makeCopy(learner)
    if not tree.getSaveInstanceData():  # With J48's -L, the user asks to keep the training rows.
        _replace(jpype.JClass("lpdisc.Outline")(tree, None).header, attributes)
    if not has_filter:
        return tree
    return filtered_classifier(
        FILTERED, _new_filter(classifier.getFilter(), attributes, fitted, recipe), tree
    )


def _new_filter(
    old: JavaObject,
    attributes: Sequence[JavaObject],
    fitted: Discretization | None,
    recipe: Recipe | None,
) -> JavaObject:
    """Return a filter that does the old one's work for all attributes but these."""
    header = header_with(old.getCopyOfInputFormat(), attributes)
    if fitted is None or recipe is None:
        return fitted_cuts(header)
    recipe = (recipe_of(old) or recipe).without_labels(
        [str(attribute.name()) for attribute in attributes]
    )
    numbers = [header.attribute(name).index() + 1 for name in fitted.header.names]
    lists = bin_lists(with_null_bins(fitted), numbers)
    return fitted_cuts(header, recipe, lists, "-ordinal" in list(map(str, old.getOptions())))


def header_with(header: JavaObject, attributes: Sequence[JavaObject]) -> JavaObject:
    """Return a copy of the header, with these attributes in the place of their namesakes."""
    copied = jpype.JClass("weka.core.Instances")(header, 0)
    _replace(copied, attributes)
    return copied


def header_for_file(header: JavaObject, classifier: JavaObject) -> JavaObject:
    """Return a form of the header under which Weka's command line takes labels that it lacks."""
    checker = classifier.getFilter() if has_fitted_cuts(classifier) else classifier
    if not isinstance(checker, jpype.JClass("lpdisc.HeaderCheck$Holder")):
        return header
    return jpype.JClass("lpdisc.SavedHeader").orPlain(header, checker)


def _replace(header: JavaObject, attributes: Sequence[JavaObject]) -> None:
    for attribute in attributes:
        header.replaceAttributeAt(attribute, header.attribute(attribute.name()).index())
