"""The rows of a comparison."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import joblib
from sklearn.base import clone

from pyweka_lpdisc.bridge.commands import STOCK_J48, is_filter, split_command
from pyweka_lpdisc.bridge.mdl_filter import MDL_FILTER
from pyweka_lpdisc.errors import InputError, WekaError
from pyweka_lpdisc.estimators.base import learner_of
from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.j48 import J48Classifier
from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier
from pyweka_lpdisc.estimators.weka_learner import WekaLearner
from pyweka_lpdisc.experiments.trials import Cell
from pyweka_lpdisc.options import CRITERIA

STOCK = "stock"
WEKA_MDL = "weka_mdl"
_STOCK_FOR_NUMBERS = "weka.classifiers.trees.M5P"
_UNSUPERVISED = "weka.filters.unsupervised.attribute"
# Bins are numbered (-Y), because Weka's labels of six decimals can collide.
FILTERS = {
    WEKA_MDL: f"{MDL_FILTER} -Y",
    "equal_width": f"{_UNSUPERVISED}.Discretize -Y",
    "equal_frequency": f"{_UNSUPERVISED}.Discretize -F -Y",
    "pkid": f"{_UNSUPERVISED}.PKIDiscretize",
}


def default_methods(tree: J48Classifier) -> dict[str, Any]:
    """Weka's own supervised filter, and the same tree under each criterion."""
    variants = {name: clone(tree).set_params(criterion=name) for name in CRITERIA}
    return {WEKA_MDL: MDL_FILTER, **variants}


def cells_with_stock(
    methods: Mapping[str, Any], learner: Any, is_numeric: bool
) -> dict[str, Cell | Exception]:
    """Stock J48 first, then the learner's rows if there is one, then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    stock = _STOCK_FOR_NUMBERS if is_numeric else STOCK_J48
    ours: dict[str, Any] = {STOCK: stock}
    behind_filters = [stock]
    if not isinstance(learner, str | WekaClassifier | None):
        if any(isinstance(each, str) and is_filter(each) for each in methods.values()):
            raise InputError("a Weka filter needs a Weka learner here; a study takes any learner")
        ours["raw"] = learner
    elif learner is not None:
        classifier = learner if isinstance(learner, WekaClassifier) else WekaClassifier(learner)
        ours = ours | _learner_methods(classifier, is_numeric)
        behind_filters = learner_of(classifier).command
    if taken := [name for name in methods if name in ours]:
        raise InputError(f"the name {taken[0]!r} is kept for a row of our own; choose another")
    cells: dict[str, Cell | Exception] = {}
    shared: dict[Any, Any] = {}
    for name, method in (ours | dict(methods)).items():
        try:
            cell = _cell(method, behind_filters)
            same = shared.setdefault(joblib.hash(cell.discretizer), cell.discretizer)
            cells[name] = replace(cell, discretizer=same)
        except (InputError, WekaError) as error:  # the other methods still run
            cells[name] = error
    return cells


def _learner_methods(learner: WekaClassifier, is_numeric: bool) -> dict[str, Any]:
    """One learner on raw values, behind Weka's three filters, and behind our two size rules."""
    cutter = learner.discretizer or LPDiscretizer()
    if not isinstance(cutter, LPDiscretizer):
        raise InputError("a learner's discretizer gives options to ours, so it is an LPDiscretizer")
    methods: dict[str, Any] = {"raw": learner.command}
    methods |= {name: FILTERS[name] for name in (WEKA_MDL, "equal_frequency", "pkid")}
    if is_numeric:  # Weka's MDL filter and the joint rule need classes
        del methods[WEKA_MDL]
        if cutter.objective == "cami":
            cutter = clone(cutter).set_params(objective="squared_error")
    for rule in ["auto"] if is_numeric else ["auto", "joint"]:
        own = clone(cutter).set_params(n_intervals=rule)
        methods[rule] = clone(learner).set_params(discretizer=own)
    return methods


def _cell(method: Any, behind_filters: list[str]) -> Cell:
    if isinstance(method, str) and is_filter(method):
        return Cell(WekaLearner(behind_filters, mode="static"), method)
    if isinstance(method, str):
        return Cell(WekaLearner(split_command(method)))
    if type(method) in (J48Classifier, WekaClassifier):  # a subclass may have a fit of its own
        return Cell(learner := learner_of(method), learner.settings)
    return Cell(method)
