"""How to train one of our classifiers on a Dataset, with its options already checked."""

from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.bridge.commands import behind_cuts
from pyweka_lpdisc.bridge.model import Model
from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.settings import Settings


@dataclass(frozen=True)
class Recipe:
    command: list[str]
    """A Weka class name, and its options."""
    settings: Settings | None = None
    """How to discretize first, if at all."""
    mode: str = "dynamic"
    relative_weights: bool = False
    drops_weightless_rows: bool = False
    """scikit-learn wants a weight of zero to be no row, and some learners look at such rows."""

    def train(self, data: Dataset, fitted: Discretization | None) -> Model:
        """The caller fits the cuts, so that several models can share them."""
        require_learnable(data.header)
        command = self.command if fitted is None else behind_cuts(fitted, self.mode, self.command)
        if self.drops_weightless_rows and data.weights is not None:
            data = data.take(np.flatnonzero(data.weights))
        return Model.train(
            command, data.with_usable_weights(True) if self.relative_weights else data
        )


def require_learnable(header: Header) -> None:
    if strings := [each.name for each in header.features if each.kind == "string"]:
        raise InputError(
            f"a string attribute cannot be learned from; leave {listing(strings)} out with "
            "ignore=, or make it nominal with nominal=, when you read the file"
        )
    if len(header.class_attribute.labels) < 2:
        raise InputError(
            f"{header.class_name!r} has only one class, and a classifier needs two or more; "
            "name the real class with class_column="
        )
