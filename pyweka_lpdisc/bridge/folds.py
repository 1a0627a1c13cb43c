"""Weka's own cross-validation folds, as row numbers."""

import jpype
import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.rows import instances
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


@in_java
def weka_folds(data: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and test rows of each fold, in the order that `weka -x count -s seed` uses."""
    classes = Attribute("class", "nominal", data.header.class_attribute.labels)
    numbered = Dataset(
        Header("folds", (Attribute("row"), classes), "class"),
        pd.DataFrame({"row": range(len(data.y)), "class": data.y.array}),
    )
    sets = jpype.JClass("lpdisc.Bulk").folds(instances(numbered), count, seed)
    rows = [np.array(each).astype(np.int64) for each in sets]
    return list(zip(rows[::2], rows[1::2], strict=True))
