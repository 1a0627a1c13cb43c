"""Weka's own cross-validation folds, as row numbers."""

import jpype
import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.rows import instances
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


@in_java
def weka_folds(data: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and test rows of each fold, in the order that `weka -x count -s seed` uses."""
    classes = Attribute("class", "nominal", data.header.class_attribute.labels)
    header = Header("folds", (Attribute("row"), classes), "class")
    numbered = Dataset(header, {"row": np.arange(data.n_rows), "class": data.classes})
    sets = jpype.JClass("lpdisc.Bulk").folds(instances(numbered), count, seed)
    rows = [np.array(each).astype(np.int64) for each in sets]
    return list(zip(rows[::2], rows[1::2], strict=True))
