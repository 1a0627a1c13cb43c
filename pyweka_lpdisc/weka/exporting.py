"""Fitted models, bins and rows as objects of Weka and of python-weka-wrapper3.

There a model takes rows from any source, and Weka may train it again. So `FittedCuts` stands before
it, which finds columns by name, reads dates in any zone, and knows how to fit new cuts. Call a
function inside `in_java` unless it is marked with that itself.
"""

from collections.abc import Sequence
from urllib.parse import quote

import jpype

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.weka.commands import FILTERED, OUR_TREES, new_weka_object
from pyweka_lpdisc.weka.jvm import JavaObject, WrapperObject, in_java
from pyweka_lpdisc.weka.recipe import Recipe, bin_lists, with_null_bins
from pyweka_lpdisc.weka.rows import dataset_of, instances, weka_header

FITTED_CUTS = "weka.filters.supervised.attribute.FittedCuts"
_BY_NAME = "weka.classifiers.meta.ByName"


def fitted_cuts(
    header: JavaObject,
    recipe: Recipe | None = None,
    lists: tuple[str, str] = ("", ""),
    is_ordinal: bool = False,
) -> JavaObject:
    """Return a filter that is ready for use.

    Without a recipe it only finds the header's columns.
    """
    features = jpype.JClass("java.util.Collections").list(header.enumerateAttributes())
    columns = ",".join(quote(str(attribute.name()), safe="") for attribute in features)
    front = _unfitted_cuts(recipe, is_ordinal, columns)
    front.adopt(header, *lists)
    return front


def _unfitted_cuts(recipe: Recipe | None, is_ordinal: bool, columns: str = "") -> JavaObject:
    options = ["-recipe", recipe.as_word() if recipe else "", "-columns", columns]
    if is_ordinal:
        options.append("-ordinal")
    return new_weka_object("weka.filters.Filter", [FITTED_CUTS, *options])


def for_file(classifier: JavaObject, header: JavaObject, recipe: Recipe | None) -> JavaObject:
    """Return the classifier as a file is to hold it.

    Weka's command line wants a plain FilteredClassifier, or else the learner's own class.
    """
    # Only our filter gives a missing value the label NA, as Python does.
    has_null_label = jpype.JClass("lpdisc.Labels").hasNullLabel(header)
    if not (recipe or has_null_label or needs_zones(classifier, header)):
        return classifier
    return filtered_classifier(FILTERED, *_parts(classifier, header, recipe))


def for_wrapper(
    classifier: JavaObject, header: JavaObject, recipe: Recipe | None, refuses_unseen: bool
) -> JavaObject:
    """Return a copy for the wrapper, so that training it again leaves ours as it is."""
    copied = jpype.JClass("weka.classifiers.AbstractClassifier").makeCopy(classifier)
    front, learner = _parts(copied, header, recipe)
    front.refuseUnseen(refuses_unseen)
    return filtered_classifier(_BY_NAME, front, learner)


def needs_zones(classifier: JavaObject, header: JavaObject) -> bool:
    """Return whether it has dates, and would take their numbers as they come."""
    if isinstance(classifier, tuple(map(jpype.JClass, OUR_TREES))) or has_fitted_cuts(classifier):
        return False
    return bool(jpype.JClass("lpdisc.Dates").hasDates(header))


def has_fitted_cuts(classifier: JavaObject) -> bool:
    if not isinstance(classifier, jpype.JClass(FILTERED)):
        return False
    return isinstance(classifier.getFilter(), jpype.JClass(FITTED_CUTS))


def recipe_of(front: JavaObject) -> Recipe | None:
    """Return the recipe of a filter of ours, if it has one."""
    options = list(map(str, front.getOptions()))
    word = options[options.index("-recipe") + 1] if "-recipe" in options else ""
    return Recipe.from_word(word) if word else None


def _parts(
    classifier: JavaObject, header: JavaObject, recipe: Recipe | None
) -> tuple[JavaObject, JavaObject]:
    """Return the filter to put in front, and the learner behind it."""
    if has_fitted_cuts(classifier):
        return classifier.getFilter(), classifier.getClassifier()
    if recipe is None:
        return fitted_cuts(header), classifier
    frozen = classifier.getFilter()
    lists = str(frozen.getCuts()), str(frozen.getMoreBins())
    return fitted_cuts(header, recipe, lists, frozen.getOrdinal()), classifier.getClassifier()


def filtered_classifier(class_name: str, front: JavaObject, learner: JavaObject) -> JavaObject:
    """Return a FilteredClassifier of parts that are trained already.

    Only training gives a FilteredClassifier its header, so it first trains on no rows.
    """
    whole = jpype.JClass(class_name)()
    whole.setFilter(jpype.JClass("weka.filters.AllFilter")())
    whole.setClassifier(jpype.JClass("weka.classifiers.rules.ZeroR")())
    whole.buildClassifier(front.getOutputFormat())
    whole.setFilter(front)
    whole.setClassifier(learner)
    return whole


@in_java
def unwrapped_rows(instances: WrapperObject) -> Dataset:
    rows = getattr(instances, "jobject", instances)
    if not isinstance(rows, jpype.JClass("weka.core.Instances")):
        raise InputError(f"from_weka takes Weka's Instances, not {type(instances).__name__}")
    return dataset_of(rows)


@in_java
def wrapped_rows(data: Dataset) -> WrapperObject:
    from weka.core.dataset import Instances

    rows = instances(data)
    dates = jpype.JClass("lpdisc.Dates")
    # Dates move to the local zone, where Weka's loader would put them.
    return Instances(dates.moved(rows, dates.localHeader(rows)))


@in_java
def wrapped_filter(fitted: Discretization, mode: str, refuses_unseen: bool) -> WrapperObject:
    from weka.filters import Filter

    lists = bin_lists(with_null_bins(fitted))
    front = fitted_cuts(weka_header(fitted.header), Recipe.of(fitted), lists, mode == "dynamic")
    front.refuseUnseen(refuses_unseen)
    return Filter(jobject=front)


@in_java
def untrained(command: Sequence[str] | None, recipe: Recipe | None, mode: str) -> WrapperObject:
    """Return the learner of the command, the filter of the recipe, or the one behind the other."""
    from weka.classifiers import Classifier
    from weka.filters import Filter

    if command is None:
        return Filter(jobject=_unfitted_cuts(recipe, mode == "dynamic"))
    learner = new_weka_object("weka.classifiers.Classifier", command)
    if recipe is None:
        return Classifier(jobject=learner)
    whole = jpype.JClass(_BY_NAME)()
    whole.setFilter(_unfitted_cuts(recipe, mode == "dynamic"))
    whole.setClassifier(learner)
    return Classifier(jobject=whole)
