"""The bins of a whole table, and how they turn raw rows into binned ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.choices import ENCODINGS
from pyweka_lpdisc.errors import InputError, listing, require_choice
from pyweka_lpdisc.partition.cuts import Cuts, checked_cuts
from pyweka_lpdisc.partition.measures import weights_of_evidence
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.dataset import Columns, Dataset
from pyweka_lpdisc.table.header import Attribute, Header, distinct_names
from pyweka_lpdisc.table.settings import Settings


@dataclass(frozen=True)
class Discretization:
    header: Header
    """Of the raw training data."""
    settings: Settings
    bins: dict[str, Binning]
    classes: tuple[int, ...] = ()
    """The numbers of the classes that training had. Of two, the last is the event."""

    @cached_property
    def cuts(self) -> Mapping[str, Cuts]:
        return {name: self.bins[name].cuts for name in self.header.numeric_names}

    def with_cuts(self, cuts: Mapping[str, Any]) -> "Discretization":
        """The same with cuts that a user may have changed."""
        old, bins = self.cuts, {}
        if not isinstance(cuts, Mapping) or cuts.keys() != old.keys():
            raise InputError(f"cuts_ must be a dict with an entry for each of {listing(old)}")
        for name, given in cuts.items():
            if given is not old[name] and (new := checked_cuts(name, given)) != old[name]:
                bins[name] = replace(self.bins[name], cuts=new, counts=None, score=np.nan, gap=None)
        return replace(self, bins=self.bins | bins) if bins else self

    def counts(self, name: str) -> Floats:
        if name not in self.bins:
            raise InputError(f"{name!r} has no bins; these have: {listing(self.bins)}")
        if (counts := self.bins[name].counts) is None:
            raise InputError(
                f"{name!r} has no counts, because its cuts were set by hand or come from a file "
                "of version 1; fit again, with forced_cuts= to keep them"
            )
        return counts

    def evidence(self, name: str) -> tuple[Floats, Floats]:
        """Each bin's weight of evidence, and its part of the information value."""
        counts = self.counts(name)
        if len(self.classes) != 2:
            raise InputError(f"weight of evidence needs two classes, not {len(self.classes)}")
        return weights_of_evidence(counts[:, self.classes])

    def outputs(self, encode: str) -> dict[str, list[Attribute]]:
        """For each attribute and the class, the columns that it becomes."""
        require_choice("encode", encode, ENCODINGS)
        outputs = {each.name: [each] for each in self.header.attributes}
        if encode == "onehot":
            wanted = [
                f"{name}_{label}" for name, each in self.bins.items() for label in each.labels
            ]
            kept = [name for name in outputs if name not in self.bins]
            names = iter(distinct_names(kept + wanted)[len(kept) :])
        for name, binning in self.bins.items():
            if encode == "onehot":
                outputs[name] = [Attribute(next(names)) for _ in binning.labels]
            elif encode == "interval":
                outputs[name] = [Attribute(name, "nominal", binning.labels)]
            elif binning.attribute.kind != "numeric":
                outputs[name] = [Attribute(name)]
        return outputs

    def output_header(self, encode: str) -> Header:
        return self._header_of(self.outputs(encode))

    def _header_of(self, outputs: Mapping[str, list[Attribute]]) -> Header:
        attributes = tuple(each for part in outputs.values() for each in part)
        return replace(self.header, attributes=attributes)

    def apply(self, data: Dataset, encode: str) -> Dataset:
        """Bin rows that are already under the training header."""
        columns: Columns = dict(data.columns)
        outputs = self.outputs(encode)
        for name, binning in self.bins.items():
            numbers = binning.numbers(columns.pop(name))
            if encode == "onehot":
                for number, each in enumerate(outputs[name]):
                    columns[each.name] = (numbers == number).astype(np.float64)
            elif encode == "interval":
                columns[name] = numbers
            elif encode == "woe":
                columns[name] = np.append(self.evidence(name)[0], np.nan)[numbers]
            else:
                columns[name] = np.where(numbers < 0, np.nan, numbers)
        return Dataset(self._header_of(outputs), columns, data.weights)
