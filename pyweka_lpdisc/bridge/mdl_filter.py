"""The cuts of Weka's own supervised Discretize filter: Fayyad and Irani's greedy MDL rule."""

import jpype
import numpy as np

from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.rows import instances
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.partition.cuts import Cuts

MDL_FILTER = "weka.filters.supervised.attribute.Discretize"


@in_java
def mdl_cuts(data: Dataset) -> dict[str, Cuts]:
    names, target = data.header.numeric_names, data.header.class_attribute
    # The filter would count a row without a class as a row of the first class.
    labelled = data.take(np.flatnonzero(data.classes >= 0))
    header = Header("numeric", (*map(Attribute, names), target), target.name)
    rows = instances(Dataset(header, labelled.columns, labelled.weights))
    discretize = jpype.JClass(MDL_FILTER)()
    discretize.setUseBinNumbers(True)  # its labels of six decimals can collide
    discretize.setInputFormat(rows)
    jpype.JClass("weka.filters.Filter").useFilter(rows, discretize)
    return {name: tuple(discretize.getCutPoints(at) or ()) for at, name in enumerate(names)}
