"""A trained Weka classifier, and its file: the classifier and the header, as Weka writes them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.text import visible
from pyweka_lpdisc.user_functions import CountsFunction
from pyweka_lpdisc.weka.commands import (
    COST_SENSITIVE,
    DISTILLED_J48,
    FILTERED,
    STOCK_J48,
    FittedFilter,
    new_weka_object,
)
from pyweka_lpdisc.weka.criteria import give_function
from pyweka_lpdisc.weka.exporting import (
    for_file,
    for_wrapper,
    has_fitted_cuts,
    needs_zones,
    recipe_of,
)
from pyweka_lpdisc.weka.jvm import JavaObject, WrapperObject, in_java
from pyweka_lpdisc.weka.outline import Outline, outline_of
from pyweka_lpdisc.weka.recipe import Recipe
from pyweka_lpdisc.weka.rows import BinnedColumns, header_of, instances, weka_header
from pyweka_lpdisc.weka.unused_labels import header_for_file, header_with, with_attributes

_NOTE_KEY = "lpdisc.model"


class WekaModel:
    """A classifier in the JVM. One from a pickle stays as bytes until it is used."""

    def __init__(self, classifier: JavaObject, header: JavaObject) -> None:
        self._opened = (classifier, header)

    def __getstate__(self) -> dict[str, bytes]:
        return {"_pickled": self._pickled}

    @cached_property
    @in_java
    def _pickled(self) -> bytes:
        return model_bytes(self._classifier, self._header, "")

    @cached_property
    def _opened(self) -> tuple[JavaObject, JavaObject]:
        """The classifier and its header.

        They are read with no filter on their classes, since a pickle can run any code already.
        """
        stream = jpype.JClass("java.io.ByteArrayInputStream")(self._pickled)
        classifier, header = jpype.JClass("weka.core.SerializationHelper").readAll(stream)
        return classifier, jpype.JClass("lpdisc.Dates").utcHeader(header)

    @property
    def _classifier(self) -> JavaObject:
        return self._opened[0]

    @property
    def _header(self) -> JavaObject:
        return self._opened[1]

    @staticmethod
    @in_java
    def train(
        command: Sequence[str],
        data: Dataset,
        behind: FittedFilter | None = None,
        binned: BinnedColumns | None = None,
        criterion: CountsFunction | None = None,
    ) -> "WekaModel":
        """Train a classifier in Weka. `command` is a class name followed by its options.

        `binned` says what the columns stand for, if an earlier step has put the rows in bins.
        """
        learner = new_weka_object("weka.classifiers.Classifier", command)
        if criterion:
            give_function(learner, criterion, data)
        classifier = behind.shared.around(learner) if behind else learner
        rows = instances(data, binned.attributes(data.header) if binned else ())
        header = rows.stringFreeStructure()
        classifier.buildClassifier(rows)
        return WekaModel(classifier, header)

    @in_java
    def distributions(self, data: Dataset) -> Floats:
        """Return class probabilities, a column per label of the header's class."""
        rows = instances(data.without_classes())  # A filter could otherwise pass the class on.
        cells = jpype.JClass("lpdisc.Bulk").distributions(self._classifier, rows)
        return np.array(cells).reshape(data.n_rows, self._header.numClasses())

    @in_java
    def text(self) -> str:
        return self._respelled(str(self._learner().toString()))

    @in_java
    def outline(self) -> Outline:
        """Return the tree as arrays. Any other model is refused."""
        return outline_of(self._classifier)

    @in_java
    def plain_data(self) -> str | None:
        """Return the JSON of the plain tree that this model was built from, if it was."""
        learner = self._innermost()
        if not isinstance(learner, jpype.JClass(STOCK_J48)):
            return None
        is_wrapped = learner is not self._classifier
        is_distilled = isinstance(learner, jpype.JClass(DISTILLED_J48))
        if is_wrapped and is_distilled and learner.wasTrainedInWeka():
            return None  # Its JSON knows nothing of what stands around it.
        text = jpype.JClass("lpdisc.GivenTree").plainDataOf(learner)
        return None if text is None else str(text)

    @in_java
    def recipe(self) -> Recipe | None:
        """Return the recipe of our filter in front of the classifier, if there is one."""
        return (
            recipe_of(self._classifier.getFilter()) if has_fitted_cuts(self._classifier) else None
        )

    @in_java
    def without_labels(
        self,
        names: Iterable[str],
        header: Header,
        fitted: Discretization | None,
        recipe: Recipe | None,
    ) -> "WekaModel":
        """Return a copy of this tree in which the attributes `names` are as bare as in `header`.

        The tree must not test them. `fitted` are the bins of the other attributes, if it has any.
        """
        as_given = weka_header(header)
        bare = [as_given.attribute(name) for name in names]
        classifier = with_attributes(self._classifier, bare, fitted, recipe)
        return WekaModel(classifier, header_with(self._header, bare))

    @in_java
    def to_bytes(self, note: str, recipe: Recipe | None) -> bytes:
        """Return a model file, which Weka reads too.

        The recipe is that of the bins inside the model.
        """
        return model_bytes(for_file(self._classifier, self._header, recipe), self._header, note)

    @staticmethod
    @in_java
    def from_bytes(content: bytes) -> tuple["WekaModel", str | None]:
        """Return the model, and its note if `to_bytes` wrote it."""
        classifier, header, note = read_model(content)
        if note is None and needs_zones(classifier, header):  # Weka trained it, in its own zone.
            classifier = for_file(classifier, header, None)
        return WekaModel(classifier, jpype.JClass("lpdisc.Dates").utcHeader(header)), note

    @in_java
    def wrapped(self, recipe: Recipe | None, refuses_unseen: bool) -> WrapperObject:
        from weka.classifiers import Classifier

        return Classifier(
            jobject=for_wrapper(self._classifier, self._header, recipe, refuses_unseen)
        )

    @in_java
    def header(self) -> Header:
        return header_of(self._header)

    @in_java
    def command(self, skip_filter: bool) -> str:
        learner = self._behind_our_filter(skip_filter)
        return str(jpype.JClass("weka.core.Utils").toCommandLine(learner)).strip()

    @in_java
    def filtered_header(self) -> Header | None:
        """Return what the classifier sees behind its filter, if it has one."""
        if not isinstance(self._classifier, jpype.JClass(FILTERED)):
            return None
        return header_of(self._classifier.getFilter().getOutputFormat())

    @in_java
    def tree_measures(self) -> tuple[int, int] | None:
        """Return the number of leaves and of nodes, or None if the classifier reports none."""
        learner = self._innermost()
        if not isinstance(learner, jpype.JClass(STOCK_J48)):
            return None
        return int(learner.measureNumLeaves()), int(learner.measureTreeSize())

    @in_java
    def size(self) -> float:
        """Return the number of nodes or of rules, or NaN if the classifier reports neither."""
        for name in ("measureTreeSize", "measureNumRules"):
            if not np.isnan(size := self._measure(name)):
                return size
        learner = self._innermost()
        return float(learner.numNodes()) if hasattr(learner, "numNodes") else np.nan

    def _measure(self, name: str) -> float:
        """Return one of the measures that Weka's Experimenter asks for, or NaN."""
        learner = self._innermost()
        if isinstance(learner, jpype.JClass("weka.core.AdditionalMeasureProducer")):
            with suppress(jpype.JClass("java.lang.IllegalArgumentException")):
                return float(learner.getMeasure(name))
        return np.nan

    @in_java
    def reported_sizes(self) -> tuple[float, float]:
        """Return the leaves and the nodes of a tree that is no J48, or NaN for what it lacks."""
        return self._measure("measureNumLeaves"), self._measure("measureTreeSize")

    def _respelled(self, printed: str) -> str:
        """Spell out the control characters of names and labels, so that they do not act."""
        spellings = {}
        for attribute in header_of(self._header).attributes:
            for text in (attribute.name, *attribute.labels):
                # A label of mere white space cannot be told from the layout.
                if visible(text) != text and text.strip("\n\t "):
                    spellings[text] = visible(text)
        if not spellings:
            return printed
        longest_first = sorted(spellings, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        return re.sub(pattern, lambda match: spellings[match[0]], printed)

    def _behind_our_filter(self, has_cuts: bool) -> JavaObject:
        """Return the classifier of the user's command, without a filter that we put before it."""
        whole = self._classifier
        if has_cuts or (has_fitted_cuts(whole) and not whole.getFilter().hasRecipe()):
            return whole.getClassifier()
        return whole

    def _learner(self) -> JavaObject:
        return self._inside(FILTERED)

    def _innermost(self) -> JavaObject:
        return self._inside(FILTERED, COST_SENSITIVE)

    def _inside(self, *wrappers: str) -> JavaObject:
        learner = self._classifier
        while any(isinstance(learner, jpype.JClass(name)) for name in wrappers):
            learner = learner.getClassifier()
        return learner


def model_bytes(classifier: JavaObject, header: JavaObject, note: str) -> bytes:
    saved = _with_note(jpype.JClass("lpdisc.Dates").headerToSave(header), note)
    stream = jpype.JClass("java.io.ByteArrayOutputStream")()
    objects = jpype.JArray(jpype.JObject)([classifier, header_for_file(saved, classifier)])
    jpype.JClass("weka.core.SerializationHelper").writeAll(stream, objects)
    return bytes(stream.toByteArray())


def read_model(content: bytes) -> tuple[JavaObject, JavaObject, str | None]:
    """Return the classifier, the header, and our note if there is one."""
    try:
        stream = jpype.JClass("lpdisc.ModelStream")(content)
        classifier = stream.next()
        header = stream.next()
    except jpype.JClass("lpdisc.ModelStream$Refused") as error:
        raise InputError(
            f"it holds an object of the class {str(error.getMessage())!r}, which is no part of "
            "Weka, its packages, lpdisc or a classifier of yours, so it is not loaded"
        ) from None
    except jpype.JClass("java.lang.ClassNotFoundException") as error:
        raise InputError(f"it needs a class that this Weka lacks ({error.getMessage()})") from None
    except jpype.JClass("java.lang.Exception"):
        classifier = header = None
    if not isinstance(classifier, jpype.JClass("weka.classifiers.Classifier")):
        raise InputError("it is damaged, or is not a model saved by lpdisc or by Weka")
    if not isinstance(header, jpype.JClass("weka.core.Instances")):
        raise InputError(
            "it is damaged, or is not a model saved with its header; save it from the "
            "Explorer, or with Weka's -d"
        )
    if header.classIndex() < 0 or not header.classAttribute().isNominal():
        raise InputError("its class is not nominal, and only classifiers are supported")
    metadata = header.classAttribute().getMetadata()
    note = None if metadata is None else metadata.getProperty(_NOTE_KEY)
    return classifier, header, None if note is None else str(note)


def _with_note(header: JavaObject, note: str) -> JavaObject:
    """Return the header with our note as metadata of the class attribute.

    InputMappedClassifier would refuse a third object.
    """
    metadata = jpype.JClass("java.util.Properties")()
    metadata.setProperty(_NOTE_KEY, note)
    old = header.classAttribute()
    labels = jpype.JClass("java.util.Collections").list(old.enumerateValues())
    protected = jpype.JClass("weka.core.ProtectedProperties")(metadata)
    noted = jpype.JClass("weka.core.Instances")(header, 0)
    noted.replaceAttributeAt(
        jpype.JClass("weka.core.Attribute")(old.name(), labels, protected), old.index()
    )
    return noted
