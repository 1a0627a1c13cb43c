"""What a user may give for a learner or a discretizer, as the cells that are run."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import joblib
from sklearn.base import BaseEstimator, clone

from pyweka_lpdisc.bins.fitting import Classic
from pyweka_lpdisc.bins.transformer import Discretizer
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.trials import Cell
from pyweka_lpdisc.discretizer import ClassicDiscretizer, LPDiscretizer
from pyweka_lpdisc.errors import InputError, WekaError
from pyweka_lpdisc.options import CLASSIC_METHODS, CRITERIA, DISCRETIZERS, MODES, Settings
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.weka_classifier import WekaClassifier, WekaLearner, learner_of
from pyweka_lpdisc.weka.commands import MDL_FILTER, STOCK_J48, is_filter, split_command, suited_mode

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


def with_suited_mode(learner: str | WekaClassifier) -> WekaClassifier:
    """In static mode a tree would lose most with many intervals, which would flatter ours."""
    classifier = WekaClassifier(learner) if isinstance(learner, str) else copy(learner)
    if classifier.mode is None:
        classifier.mode = suited_mode(learner_of(classifier).command)
    return classifier


def modes_of(cells: Mapping[str, Cell | Exception]) -> dict[str, str]:
    return {
        name: cell.learner.mode
        for name, cell in cells.items()
        if isinstance(cell, Cell) and cell.discretizer is not None
    }


def same_trees(cells: Mapping[str, Cell | Exception], baseline: str) -> dict[str, str]:
    """From each method that only repeats another, to that one. The baseline is no repeat.

    cami and conditional_entropy are two names for one split rule.
    """
    sound = {name: cell for name, cell in cells.items() if isinstance(cell, Cell)}
    if all(_with_cami(cell) is cell for cell in sound.values()):
        return {}
    prints = {name: _as_text(_with_cami(cell)) for name, cell in sound.items()}
    originals = {prints[name]: name for name, cell in sound.items() if _with_cami(cell) is cell}
    repeats: dict[str, str] = {}
    for name, cell in sound.items():
        if _with_cami(cell) is not cell and prints[name] in originals:
            original = originals[prints[name]]
            repeats |= {original: name} if name == baseline else {name: original}
    return repeats


def _with_cami(cell: Cell) -> Cell:
    """The same cell, or if it uses conditional_entropy, one with cami in its place."""
    learner = cell.learner
    if isinstance(learner, WekaLearner):
        command = [word.replace("conditional_entropy", "cami") for word in learner.command]
        if command == learner.command:
            return cell
        return replace(cell, learner=replace(learner, command=command))
    parameters = learner.get_params() if isinstance(learner, BaseEstimator) else {}
    changes = {
        name: "cami"
        for name, value in parameters.items()
        if name.endswith("criterion") and isinstance(value, str) and value == "conditional_entropy"
    }
    return replace(cell, learner=clone(learner).set_params(**changes)) if changes else cell


def _as_text(cell: Cell) -> str:
    """An estimator's own text leaves out the middle when it is long, so its parameters are used."""
    if isinstance(cell.learner, BaseEstimator):
        return repr((type(cell.learner), cell.learner.get_params()))
    return repr(cell)


def cells_with_stock(
    methods: Mapping[str, Any], learner: Any, is_numeric: bool
) -> dict[str, Cell | Exception]:
    """Stock J48 first, then the learner's rows if there is one, then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    stock = _STOCK_FOR_NUMBERS if is_numeric else STOCK_J48
    ours: dict[str, Any] = {STOCK: stock}
    behind_filters = WekaLearner([stock], mode="static")
    if not isinstance(learner, WekaClassifier | None):
        if any(isinstance(each, str) and is_filter(each) for each in methods.values()):
            raise InputError("a Weka filter needs a Weka learner here; a study takes any learner")
        ours["raw"] = learner
    elif learner is not None:
        ours = ours | _learner_methods(learner, is_numeric)
        behind_filters = WekaLearner(learner_of(learner).command, mode=learner.mode or "static")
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
    if learner.mode == "dynamic":  # Ours have the same cuts, and can give them as numbers.
        for name in ("equal_frequency", "pkid"):
            methods[name] = clone(learner).set_params(discretizer=ClassicDiscretizer(name))
    if is_numeric:  # Weka's MDL filter and the joint rule need classes
        del methods[WEKA_MDL]
        if cutter.objective == "cami":
            cutter = clone(cutter).set_params(objective="squared_error")
    for rule in ["auto"] if is_numeric else ["auto", "joint"]:
        own = clone(cutter).set_params(n_intervals=rule)
        methods[rule] = clone(learner).set_params(discretizer=own)
    return methods


def _cell(method: Any, behind_filters: WekaLearner) -> Cell:
    if isinstance(method, str) and is_filter(method):
        return Cell(behind_filters, method)
    if isinstance(method, str):
        return Cell(WekaLearner(split_command(method)))
    if type(method) in (J48Classifier, WekaClassifier):  # a subclass may have a fit of its own
        return Cell(learner := learner_of(method), learner.settings)
    return Cell(method)


def by_name(what: str, given: Any) -> dict[str, Any]:
    """A list's entries are named after themselves."""
    if not isinstance(given, Mapping):
        entries = given if isinstance(given, list | tuple) else [given]
        names = [short_name(each) for each in entries]
        if len(set(names)) < len(names):
            raise InputError(f"two {what} would have one name; give them as a dict by name")
        given = dict(zip(names, entries, strict=True))
    if not given:
        raise InputError(f"a study needs one or more {what}")
    return dict(given)


def short_name(entry: Any) -> str:
    if isinstance(entry := _command_line(entry), str):
        return entry.strip().partition(" ")[0].rpartition(".")[2]
    return str(getattr(entry, "__name__", type(entry).__name__))


def _command_line(entry: Any) -> Any:
    """An object of python-weka-wrapper3 as its command line. Anything else stays."""
    return entry.to_commandline() if hasattr(entry, "to_commandline") else entry


def study_cells(
    learners: dict[str, Any], discretizers: dict[str, Any], mode: Any, is_numeric: bool
) -> dict[tuple[str, str], Cell]:
    modes = mode if isinstance(mode, Mapping) else dict.fromkeys(learners, mode)
    if unknown := [name for name in modes if name not in learners]:
        raise InputError(f"mode names {listing(unknown)}, but the learners are {listing(learners)}")
    ready = {name: _discretizer(name, each, is_numeric) for name, each in discretizers.items()}
    cells = {name: _learner(name, each, modes.get(name)) for name, each in learners.items()}

    def before(cell: Cell, name: str) -> Any:
        """Weka's own filter has the same cuts, but its labels seed a learner such as a forest."""
        is_in_weka = isinstance(cell.learner, WekaLearner) and cell.mode == "static"
        given = discretizers[name]
        has_filter = isinstance(given, str) and given in FILTERS
        return FILTERS[given] if is_in_weka and has_filter else ready[name]

    return {
        (learner, name): replace(cell, discretizer=before(cell, name))
        for learner, cell in cells.items()
        for name in discretizers
    }


def _learner(name: str, given: Any, mode: str | None) -> Cell:
    if mode is not None:
        require_choice("mode", mode, MODES)
    if isinstance(given := _command_line(given), str):
        command = split_command(given)
        mode = mode or suited_mode(command)
        return Cell(WekaLearner(command, mode=mode), None, mode)
    if type(given) in (J48Classifier, WekaClassifier):
        if given.discretizer is not None:
            raise InputError(f"the learner {name!r} has a discretizer; put it among the study's")
        learner = learner_of(given)
        mode = mode or given.mode or suited_mode(learner.command)
        return Cell(replace(learner, mode=mode), None, mode)
    if isinstance(given, type) or not hasattr(given, "fit"):
        raise InputError(
            f"the learner {name!r} must be a Weka command, a wrapper object or a scikit-learn "
            f"estimator, not {given!r}"
        )
    return Cell(given, None, mode or "dynamic")


def _discretizer(name: str, given: Any, is_numeric: bool) -> Any:
    if isinstance(given := _command_line(given), str) and not is_filter(given):
        require_choice("a discretizer that is not a Weka filter", given, DISCRETIZERS)
        if given in CLASSIC_METHODS:
            return Classic(given)
        objective = "squared_error" if is_numeric else "cami"
        fixed = {"raw": None, WEKA_MDL: FILTERS[WEKA_MDL]}
        return fixed[given] if given in fixed else Settings(objective, given)
    if isinstance(given, Discretizer) and given.encode in ("ordinal", "interval"):
        return given._settings()
    if isinstance(given, str) or (hasattr(given, "transform") and not isinstance(given, type)):
        return given
    if callable(given) and not isinstance(given, type):
        return Classic(given)
    raise InputError(
        f"the discretizer {name!r} must be a built-in name, a function, a transformer or a Weka "
        f"filter, not {given!r}"
    )
