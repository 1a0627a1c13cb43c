"""The rows of a comparison."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from pyweka_lpdisc.bridge.commands import STOCK_J48, behind_filter, split_command
from pyweka_lpdisc.bridge.mdl_filter import MDL_FILTER
from pyweka_lpdisc.choices import CRITERIA
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.estimators.base import recipe_of
from pyweka_lpdisc.estimators.j48 import J48Classifier
from pyweka_lpdisc.estimators.recipe import Recipe

STOCK = "stock"


def default_methods(tree: J48Classifier) -> dict[str, Any]:
    """Weka's own supervised filter, and the same tree under each criterion."""
    variants = {name: clone(tree).set_params(criterion=name) for name in CRITERIA}
    return {"weka_mdl": MDL_FILTER, **variants}


def with_stock(methods: Mapping[str, Any]) -> dict[str, Any]:
    """Stock J48 first, then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    if STOCK in methods:
        raise InputError(f"the name {STOCK!r} is kept for Weka's own J48; choose another")
    return {STOCK: STOCK_J48, **methods}


def runnable(method: Any) -> Any:
    """A `Recipe` for what goes straight to Weka. Any other estimator stays as it is."""
    if isinstance(method, str):
        command = split_command(method)
        is_filter = "filters" in command[0].split(".")
        return Recipe(behind_filter(method, [STOCK_J48]) if is_filter else command)
    # A user's subclass may have a fit of its own.
    return recipe_of(method) if type(method) is J48Classifier else method
