"""The rows of a comparison."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from pyweka_lpdisc.bridge.commands import STOCK_J48, behind_filter, split_command
from pyweka_lpdisc.bridge.mdl_filter import MDL_FILTER
from pyweka_lpdisc.choices import CRITERIA
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.estimators.base import recipe_of
from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.j48 import J48Classifier
from pyweka_lpdisc.estimators.recipe import Recipe
from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier

STOCK = "stock"
WEKA_MDL = "weka_mdl"
_UNSUPERVISED = "weka.filters.unsupervised.attribute"


def default_methods(tree: J48Classifier) -> dict[str, Any]:
    """Weka's own supervised filter, and the same tree under each criterion."""
    variants = {name: clone(tree).set_params(criterion=name) for name in CRITERIA}
    return {WEKA_MDL: MDL_FILTER, **variants}


def _learner_methods(learner: WekaClassifier) -> dict[str, Any]:
    """One learner on raw values, behind Weka's three filters, and behind our two size rules."""
    command, cutter = recipe_of(learner).command, learner.discretizer or LPDiscretizer()
    # Bins are numbered (-Y), because Weka's labels of six decimals can collide.
    filters = {
        WEKA_MDL: f"{MDL_FILTER} -Y",
        "equal_frequency": f"{_UNSUPERVISED}.Discretize -F -Y",
        "pkid": f"{_UNSUPERVISED}.PKIDiscretize",
    }
    methods: dict[str, Any] = {"raw": Recipe(command)}
    methods |= {name: Recipe(behind_filter(line, command)) for name, line in filters.items()}
    for rule in ("auto", "joint"):
        methods[rule] = clone(learner).set_params(
            discretizer=clone(cutter).set_params(n_intervals=rule)
        )
    return methods


def with_stock(methods: Mapping[str, Any], learner: str | WekaClassifier | None) -> dict[str, Any]:
    """Stock J48 first, then the learner's rows if there is one, then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    ours: dict[str, Any] = {STOCK: STOCK_J48}
    if learner is not None:
        ours |= _learner_methods(
            learner if isinstance(learner, WekaClassifier) else WekaClassifier(learner)
        )
    if taken := [name for name in methods if name in ours]:
        raise InputError(f"the name {taken[0]!r} is kept for a row of our own; choose another")
    return ours | dict(methods)


def runnable(method: Any) -> Any:
    """A `Recipe` for what goes straight to Weka. Any other estimator stays as it is."""
    if isinstance(method, str):
        command = split_command(method)
        is_filter = "filters" in command[0].split(".")
        return Recipe(behind_filter(method, [STOCK_J48]) if is_filter else command)
    # A user's subclass may have a fit of its own.
    return recipe_of(method) if type(method) in (J48Classifier, WekaClassifier) else method
