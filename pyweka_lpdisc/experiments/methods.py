"""The rows of a comparison."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from pyweka_lpdisc.bridge.model import STOCK_J48
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.estimators.j48 import CRITERIA, J48Classifier
from pyweka_lpdisc.estimators.weka_classifier import CommandClassifier

STOCK = "stock"


def variants(tree: J48Classifier) -> dict[str, Any]:
    """The same tree under each criterion."""
    return {name: clone(tree).set_params(criterion=name) for name in CRITERIA}


def with_stock(methods: Mapping[str, Any]) -> dict[str, Any]:
    if STOCK in methods:
        raise InputError(f"the name {STOCK!r} is kept for Weka's own J48; choose another")
    return {STOCK: CommandClassifier([STOCK_J48]), **methods}
