"""A trained Weka classifier, driven through python-weka-wrapper3."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.commands import CRITERION_J48, FILTERED, STOCK_J48, created
from pyweka_lpdisc.bridge.removal import behind_removal
from pyweka_lpdisc.bridge.rows import header_of, instances
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Header
from pyweka_lpdisc.errors import InputError

_SERIALIZATION = "weka.core.SerializationHelper"
_NOTE_KEY = "lpdisc.model"


class TreeNode(NamedTuple):
    depth: int
    rule: str
    """What leads here from the parent, such as "<= 5"."""
    text: str
    """The attribute that it splits on, or a leaf's class and counts."""
    label: int
    """A leaf's class number, or -1."""


class Model:
    def __init__(self, classifier: Any, header: Any) -> None:
        self._classifier = classifier
        self._header = header

    @staticmethod
    @in_java
    def train(
        command: Sequence[str], data: Dataset, fitted_cuts: bool = False, behind: Any = None
    ) -> "Model":
        """`command` is a class name followed by its options. `behind` is a `FittedFilter`."""
        from weka.classifiers import Classifier
        from weka.core.dataset import Instances

        learner = created("weka.classifiers.Classifier", command)
        classifier = Classifier(jobject=behind.shared.around(learner) if behind else learner)
        classifier.build_classifier(Instances(instances(data)))
        if fitted_cuts:  # ApplyCuts then warns whoever trains the model again
            learner.getFilter().setFitted(True)
        return Model(classifier.jobject, classifier.header.jobject)

    @in_java
    def distributions(self, data: Dataset) -> Floats:
        """Class probabilities, a column per label of the header's class."""
        cells = jpype.JClass("lpdisc.Bulk").distributions(self._classifier, instances(data))
        return np.array(cells).reshape(data.n_rows, self._header.numClasses())

    @in_java
    def text(self) -> str:
        return str(self._printable().toString())

    @in_java
    def dot(self) -> str:
        return str(self._printable().graph())

    @in_java
    def tree_nodes(self) -> list[TreeNode]:
        """Each node before its children."""
        if not isinstance(self._learner(), jpype.JClass(CRITERION_J48)):
            raise InputError("only a J48Classifier's tree can be drawn")
        nodes = jpype.JClass("lpdisc.Bulk").outline(self._learner().root())
        return [TreeNode(int(a), str(b).strip(), str(c), int(d)) for a, b, c, d in nodes]

    @in_java
    def tested_attributes(self) -> set[str] | None:
        """Those that a tree of ours splits on. None for any other classifier."""
        if not isinstance(self._learner(), jpype.JClass(CRITERION_J48)):
            return None
        return {node.text for node in self.tree_nodes() if node.label < 0}

    @in_java
    def to_bytes(self, note: str = "") -> bytes:
        """A model file as Weka writes it: the classifier, then the header, which holds our note."""
        stream = jpype.JClass("java.io.ByteArrayOutputStream")()
        objects = jpype.JArray(jpype.JObject)([self._classifier, _with_note(self._header, note)])
        jpype.JClass(_SERIALIZATION).writeAll(stream, objects)
        return bytes(stream.toByteArray())

    @staticmethod
    @in_java
    def from_bytes(content: bytes) -> tuple["Model", str | None]:
        """The model, and its note if `to_bytes` wrote it."""
        stream = jpype.JClass("java.io.ByteArrayInputStream")(content)
        try:
            classifier, header = [*jpype.JClass(_SERIALIZATION).readAll(stream), None, None][:2]
        except jpype.JClass("java.lang.ClassNotFoundException") as error:
            raise InputError(
                f"it needs a class that this Weka lacks ({error.getMessage()})"
            ) from None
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
        return Model(classifier, header), None if note is None else str(note)

    @in_java
    def wrapped(self, header: Header) -> Any:
        """A copy, so that training it again leaves this model as it is."""
        from weka.classifiers import Classifier

        copied = jpype.JClass("weka.classifiers.AbstractClassifier").makeCopy(self._classifier)
        if header.given_names:
            outer = jpype.JClass(FILTERED)()
            outer.setFilter(behind_removal(header))
            outer.setClassifier(copied)
            copied = outer
        return Classifier(jobject=copied)

    @in_java
    def header(self) -> Header:
        return header_of(self._header)

    @in_java
    def command(self, skip_filter: bool) -> str:
        learner = self._classifier.getClassifier() if skip_filter else self._classifier
        return str(jpype.JClass("weka.core.Utils").toCommandLine(learner)).strip()

    @in_java
    def filtered_header(self) -> Header | None:
        """What the classifier sees behind its filter, if it has one."""
        if not isinstance(self._classifier, jpype.JClass(FILTERED)):
            return None
        return header_of(self._classifier.getFilter().getOutputFormat())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_bytes(),)

    @in_java
    def tree_measures(self) -> tuple[int, int] | None:
        """The number of leaves and of nodes, or None if the classifier reports no such thing."""
        learner = self._learner()
        if not isinstance(learner, jpype.JClass(STOCK_J48)):
            return None
        return int(learner.measureNumLeaves()), int(learner.measureTreeSize())

    @in_java
    def size(self) -> float:
        """The number of nodes or of rules, or NaN if the classifier reports neither."""
        learner = self._learner()
        for measure in ("measureTreeSize", "measureNumRules"):
            if isinstance(learner, jpype.JClass("weka.core.AdditionalMeasureProducer")):
                with suppress(jpype.JClass("java.lang.IllegalArgumentException")):
                    return float(learner.getMeasure(measure))
        return float(learner.numNodes()) if hasattr(learner, "numNodes") else np.nan

    def _printable(self) -> Any:
        return jpype.JClass("lpdisc.Printable").copy(self._learner(), self._header)

    def _learner(self) -> Any:
        learner = self._classifier
        while isinstance(learner, jpype.JClass(FILTERED)):
            learner = learner.getClassifier()
        return learner


def _with_note(header: Any, note: str) -> Any:
    """As metadata of the class attribute: InputMappedClassifier refuses a third object."""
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


def _unpickle(content: bytes) -> Model:
    return Model.from_bytes(content)[0]
