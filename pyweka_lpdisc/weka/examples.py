"""Hand the examples of a distilled tree to Java, which grows the tree."""

from dataclasses import dataclass

import jpype
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.checks import MAX_JAVA_INT
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.weka.commands import DISTILLED_J48
from pyweka_lpdisc.weka.jvm import JavaObject, in_java
from pyweka_lpdisc.weka.model import Model
from pyweka_lpdisc.weka.rows import doubles, instances

_PACKAGE = "weka.classifiers.trees.distilled"


@dataclass(frozen=True)
class ExampleColumn:
    """As `Column.java` describes it."""

    name: str
    levels: NDArray[np.int32]
    bin_ends: Ints
    has_missing: bool
    numbers: Floats | None = None
    highest_spellings: Floats | None = None
    groups: Ints | None = None


@dataclass(frozen=True)
class Examples:
    columns: list[ExampleColumn]
    weights: sparse.csr_array
    """By row and class. The real rows come first."""
    classes: Ints
    """The header's number for each column of the weights."""
    n_real: int


@in_java
def distilled_model(
    examples: Examples, real: Dataset, criterion: str, price: float, max_leaves: int | None
) -> Model:
    """The `real` rows give the header, and the counts at the leaves."""
    rows = instances(real)
    columns = [
        jpype.JClass(f"{_PACKAGE}.Column")(
            rows.attribute(column.name).index(),
            _ints(column.levels),
            _ints(column.bin_ends),
            column.has_missing,
            None if column.numbers is None else doubles(column.numbers),
            None if column.highest_spellings is None else doubles(column.highest_spellings),
            None if column.groups is None else _ints(column.groups),
        )
        for column in examples.columns
    ]
    weights = examples.weights
    in_java_form = jpype.JClass(f"{_PACKAGE}.Examples")(
        columns,
        rows.numClasses(),
        examples.n_real,
        _ints(weights.indptr),
        _ints(examples.classes[weights.indices]),
        doubles(weights.data),
    )
    tree = jpype.JClass(DISTILLED_J48)()
    tree.distill(in_java_form, rows, criterion, price, max_leaves or MAX_JAVA_INT)
    return Model(tree, rows.stringFreeStructure())


def _ints(array: Values) -> JavaObject:
    return jpype.JArray(jpype.JInt)(np.ascontiguousarray(array, dtype=np.int32))
