"""The rows of a comparison."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from pyweka_lpdisc.bridge.mdl_filter import MDL_FILTER
from pyweka_lpdisc.bridge.model import STOCK_J48, Model, behind_filter, split_command
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.estimators.j48 import CRITERIA, J48Classifier
from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier
from pyweka_lpdisc.table.dataset import Dataset

STOCK = "stock"


class CommandClassifier(WekaClassifier):
    """Any Weka classifier by its command line, or any filter, which then feeds stock J48."""

    def __init__(self, line: str) -> None:
        self.line = line

    def _train(self, data: Dataset, named: bool) -> Model:
        command = split_command(self.line)
        if "filters" in command[0].split("."):
            command = behind_filter(self.line, [STOCK_J48])
        return Model.train(command, data)


def default_methods(tree: J48Classifier) -> dict[str, Any]:
    """Weka's own supervised filter, and the same tree under each criterion."""
    variants = {name: clone(tree).set_params(criterion=name) for name in CRITERIA}
    return {"weka_mdl": MDL_FILTER, **variants}


def as_estimators(methods: Mapping[str, Any]) -> dict[str, Any]:
    """Stock J48 first, then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    if STOCK in methods:
        raise InputError(f"the name {STOCK!r} is kept for Weka's own J48; choose another")
    return {
        name: CommandClassifier(method) if isinstance(method, str) else method
        for name, method in {STOCK: STOCK_J48, **methods}.items()
    }
