"""Any Weka filter, fitted once on training rows."""

from typing import Any

import jpype

from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.commands import created
from pyweka_lpdisc.bridge.rows import dataset_of, instances
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError


class FittedFilter:
    """A model that is trained behind it holds only until the next one is."""

    @in_java
    def __init__(self, command: list[str], train: Dataset) -> None:
        own = created("weka.filters.Filter", command)
        self.shared: Any = jpype.JClass("lpdisc.SharedFilter")(own, instances(train))

    @in_java
    def training_rows(self) -> Dataset:
        return dataset_of(self.shared.filteredRows())

    @in_java
    def apply(self, rows: Dataset) -> Dataset:
        use = jpype.JClass("weka.filters.Filter").useFilter
        result = dataset_of(use(instances(rows), self.shared.getFilter()))
        if result.n_rows != rows.n_rows:
            raise InputError("the filter adds or removes test rows, which then cannot be scored")
        return result
