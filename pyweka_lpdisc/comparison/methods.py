"""What a user may give for a learner or a discretizer, as the cells that are run."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sklearn.base import BaseEstimator, clone

from pyweka_lpdisc.bins.transformer import Discretizer
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.fingerprints import fingerprint
from pyweka_lpdisc.comparison.fold_bins import FoldDiscretizer
from pyweka_lpdisc.comparison.trials import Cell, runs_in_weka
from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import InputError, WekaError
from pyweka_lpdisc.options import (
    CLASSIC_METHODS,
    DISCRETIZERS,
    MODES,
    PAPER_CRITERIA,
    SUPERVISED_METHODS,
    Settings,
)
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.distilled import DistilledJ48
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.weka_classifier import ClassifierInWeka, WekaClassifier, WekaCommand
from pyweka_lpdisc.user_estimators import is_frozen, parts_of
from pyweka_lpdisc.weka.commands import (
    DISTILLED_J48,
    MDL_FILTER,
    STOCK_J48,
    is_filter,
    loads_model,
    suited_mode,
)

STOCK = "stock"
WEKA_MDL = "weka_mdl"

STOCK_FOR_NUMBERS = "weka.classifiers.trees.M5P"
# Bins are numbered (-Y), because Weka's labels of six decimals can collide.
NUMBERED_MDL_FILTER = f"{MDL_FILTER} -Y"
_ROWS_OF_A_LEARNER = ("raw", WEKA_MDL, "equal_frequency", "pkid", "auto", "joint")

Method = object
"""What a user gives for a learner or a discretizer: a name, a command line, or an object."""


def default_methods(tree: J48Classifier, has_costs: bool = False) -> dict[str, Method]:
    """Return Weka's own filter, the paper's trees, and for costs a distilled tree."""
    variants = {name: clone(tree).set_params(criterion=name) for name in PAPER_CRITERIA}
    return {
        WEKA_MDL: WEKA_MDL,
        **variants,
        **({"distilled": DistilledJ48()} if has_costs else {}),
    }


def modes_of(cells: Mapping[str, Cell | Exception]) -> dict[str, str]:
    modes = {}
    for name, cell in cells.items():
        if isinstance(cell, Cell) and cell.discretizer is not None:
            modes[name] = cell.learner._mode
    return modes


def same_trees(cells: Mapping[str, Cell | Exception], baseline: str) -> dict[str, str]:
    """Return a map from each method that only repeats another to that one.

    The baseline is no repeat.

    cami and conditional_entropy are two names for one split rule.
    """
    sound = {name: cell for name, cell in cells.items() if isinstance(cell, Cell)}
    if all(_with_cami(cell) is cell for cell in sound.values()):
        return {}
    prints = {name: _described(_with_cami(cell)) for name, cell in sound.items()}
    originals = {prints[name]: name for name, cell in sound.items() if _with_cami(cell) is cell}
    repeats: dict[str, str] = {}
    for name, cell in sound.items():
        if _with_cami(cell) is not cell and prints[name] in originals:
            original = originals[prints[name]]
            repeats |= {original: name} if name == baseline else {name: original}
    return repeats


def _with_cami(cell: Cell) -> Cell:
    """Return the same cell, or if it uses conditional_entropy, one with cami in its place."""
    if not isinstance(cell.learner, BaseEstimator):
        return cell
    changes = {}
    for name, value in cell.learner.get_params().items():
        is_text = isinstance(value, str) and name.endswith(("criterion", "command"))
        if is_text and "conditional_entropy" in value:
            changes[name] = value.replace("conditional_entropy", "cami")
    if not changes:
        return cell
    return replace(cell, learner=clone(cell.learner).set_params(**changes))


def _described(cell: Cell) -> str:
    """Return a text that is equal for cells that do the same.

    An estimator's own text leaves out the middle when it is long, so its parameters are used.
    """
    if isinstance(cell.learner, BaseEstimator):
        return repr((type(cell.learner), cell.learner.get_params(), cell.discretizer))
    return repr(cell)


def by_name(what: str, methods: Method) -> dict[str, Method]:
    """Return the methods by name. A list's entries are named after themselves."""
    if not isinstance(methods, Mapping):
        entries = methods if isinstance(methods, list | tuple) else [methods]
        names = [short_name(entry) for entry in entries]
        if len(set(names)) < len(names):
            raise InputError(f"two {what} would have one name; give them as a dict by name")
        methods = dict(zip(names, entries, strict=True))
    if not methods:
        raise InputError(f"a study needs one or more {what}")
    return dict(methods)


def short_name(entry: Method) -> str:
    entry = _command_line(entry)
    if isinstance(entry, str):
        return entry.strip().partition(" ")[0].rpartition(".")[2]
    return str(getattr(entry, "__name__", type(entry).__name__))


def as_given(method: Method) -> str:
    """Return a method on one line, for the record of a study."""
    method = _command_line(method)
    text = getattr(method, "__name__", None) or " ".join(str(method).split())
    return re.sub(r" at 0x[0-9a-fA-F]+>", ">", text)  # An address would differ in every run.


def _command_line(entry: Method) -> Method:
    """Return the command line of an object of python-weka-wrapper3. Anything else stays."""
    if hasattr(entry, "to_commandline"):
        return entry.to_commandline()
    return entry


def names_for(is_numeric: bool, names: Iterable[str] = DISCRETIZERS) -> list[str]:
    """Return the names of the built-in discretizers that suit the target."""
    need_classes = (WEKA_MDL, "joint", *SUPERVISED_METHODS)
    return [name for name in names if not (is_numeric and name in need_classes)]


def as_learner(name: str, method: Method) -> BaseEstimator:
    """Return a method as an estimator.

    One that runs in Weka is a checked copy, which the caller may change.
    """
    method = _command_line(method)
    _require_unfitted(name, method)
    if isinstance(method, str):
        method = DistilledJ48() if names_distilled_tree(method) else WekaCommand(method)
    if runs_in_weka(method):
        method._check_parameters()
        return clone(method)
    if isinstance(method, type) or not hasattr(method, "fit"):
        raise InputError(
            f"the learner {name!r} must be a Weka command, a wrapper object or a scikit-learn "
            f"estimator, not {method!r}"
        )
    return method


def _require_unfitted(name: str, method: Method) -> None:
    """Refuse a method with any part that a fold cannot fit anew, such as a step or a teacher."""
    for part in parts_of(method):
        if loads_model(part) if isinstance(part, str) else is_frozen(part):
            raise InputError(
                f"{name!r} holds a model that is frozen, is read from a file, or has no fit, and "
                "so may have seen the rows that are tested; give one that each fold can fit"
            )


def names_distilled_tree(method: Method) -> bool:
    """Return whether it is the bare name of that tree, which is then fitted here without a JVM."""
    return isinstance(method, str) and method.strip() in (DistilledJ48.__name__, DISTILLED_J48)


def as_discretizer(name: str, method: Method, options: Settings) -> FoldDiscretizer:
    """Return a method as a discretizer for the folds.

    `options` are those with which the built-in size rules are run.
    """
    method = _command_line(method)
    _require_unfitted(name, method)
    if isinstance(method, str):
        if is_filter(method):
            return method
        return _built_in(method, options)
    if isinstance(method, Discretizer) and method.encode in ("ordinal", "interval"):
        return method._settings()
    if not isinstance(method, type):
        if hasattr(method, "transform"):
            return method
        if callable(method):
            return Settings(method=method)
    raise InputError(
        f"the discretizer {name!r} must be a built-in name, a function, a transformer or a Weka "
        f"filter, not {method!r}"
    )


def _built_in(name: str, options: Settings) -> FoldDiscretizer:
    require_choice("a discretizer that is not a Weka filter", name, DISCRETIZERS)
    if name == "raw":
        return None
    if name == WEKA_MDL:
        return NUMBERED_MDL_FILTER
    if name in CLASSIC_METHODS:
        return Settings(method=name, relative_weights=options.relative_weights)
    return replace(options, n_intervals=name)


def _suited_to_target(options: Settings, is_numeric: bool) -> Settings:
    if is_numeric and options.objective == "cami":
        return replace(options, objective="squared_error")
    return options


def _set_mode(learner: ClassifierInWeka, mode: str | None = None) -> None:
    """Give the learner the mode that was asked for, or else the one that suits it.

    In static mode a tree would lose most with many intervals, which would flatter ours.
    """
    learner.mode = mode or learner.mode or suited_mode(learner._command())


def study_cells(
    learners: Mapping[str, Method],
    discretizers: Mapping[str, Method],
    mode: str | Mapping[str, str] | None,
    is_numeric: bool,
) -> dict[tuple[str, str], Cell]:
    """Return a cell for every learner behind every discretizer."""
    modes: Mapping[str, str | None]
    if isinstance(mode, Mapping):
        modes = mode
    else:
        modes = dict.fromkeys(learners, mode)
    unknown = [name for name in modes if name not in learners]
    if unknown:
        raise InputError(f"mode names {listing(unknown)}, but the learners are {listing(learners)}")
    options = _suited_to_target(Settings(), is_numeric)
    ready = {name: as_discretizer(name, method, options) for name, method in discretizers.items()}

    cells = {}
    for learner_name, method in learners.items():
        learner_mode = modes.get(learner_name)
        if learner_mode is not None:
            require_choice("mode", learner_mode, MODES)
        learner = as_learner(learner_name, method)
        if runs_in_weka(learner) and learner.discretizer is not None:
            raise InputError(
                f"the learner {learner_name!r} has a discretizer; put it among the study's"
            )
        if isinstance(learner, ClassifierInWeka):  # A user's subclass gets its parent's mode.
            learner = clone(learner)
            _set_mode(learner, learner_mode)
            learner_mode = learner.mode
        for name, discretizer in ready.items():
            cells[learner_name, name] = Cell(learner, discretizer, learner_mode or "dynamic")
    return cells


def comparison_cells(
    methods: Mapping[str, Method], learner: Method | None, is_numeric: bool
) -> dict[str, Cell | Exception]:
    """Return the cells: stock Weka, any learner's rows, and then the given methods."""
    if not isinstance(methods, Mapping):
        raise InputError("methods must be a dict from a name to a classifier or a Weka command")
    stock = STOCK_FOR_NUMBERS if is_numeric else STOCK_J48
    rows: dict[str, Method] = {STOCK: stock}
    behind: WekaClassifier = WekaCommand(stock)
    if isinstance(learner, str | WekaClassifier):
        _require_unfitted(short_name(learner), learner)
        if isinstance(learner, str):
            behind = WekaClassifier(learner)
        else:
            behind = clone(learner)
        behind._check_parameters()
        _set_mode(behind)
        rows |= {name: name for name in names_for(is_numeric, _ROWS_OF_A_LEARNER)}
    elif learner is not None:
        if any(map(_is_discretizer, methods.values())):
            raise InputError("a Weka filter needs a Weka learner here; a study takes any learner")
        rows["raw"] = learner
    taken = [name for name in methods if name in rows]
    if taken:
        raise InputError(f"the name {taken[0]!r} is kept for a row of our own; choose another")

    cutter = behind.discretizer or LPDiscretizer()
    if not isinstance(cutter, LPDiscretizer):
        raise InputError("a learner's discretizer gives options to ours, so it is an LPDiscretizer")
    options = _suited_to_target(behind._bin_settings(cutter), is_numeric)

    cells: dict[str, Cell | Exception] = {}
    shared: dict[str, FoldDiscretizer] = {}
    for name, method in (rows | dict(methods)).items():
        try:
            cell = _comparison_cell(name, method, behind, options)
        except (InputError, WekaError) as error:  # The other methods still run.
            cells[name] = error
            continue
        # Equal discretizers become one object, so that a fold fits them once.
        key = fingerprint(cell.discretizer).digest or name
        discretizer = shared.setdefault(key, cell.discretizer)
        cells[name] = replace(cell, discretizer=discretizer)
    return cells


def _is_discretizer(method: Method) -> bool:
    return isinstance(method, str) and (is_filter(method) or method in DISCRETIZERS)


def _comparison_cell(name: str, method: Method, behind: WekaClassifier, options: Settings) -> Cell:
    """Return the cell of one method.

    A method is a learner, or else a discretizer with the learner `behind` it.
    """
    if _is_discretizer(method):
        discretizer = as_discretizer(name, method, options)
        # A name means what it does in a study. A filter's command before stock J48 is Weka's own.
        mode = behind.mode or ("dynamic" if method in DISCRETIZERS else "static")
        if isinstance(discretizer, Settings):
            return Cell(clone(behind).set_params(mode=mode), discretizer)
        # A row without our cuts must give just what Weka's own command line gives.
        return Cell(WekaCommand(behind.command, mode=mode), discretizer)
    learner = as_learner(name, method)
    if runs_in_weka(learner) and learner._cutter is not None:
        return Cell(learner, learner._bin_settings(learner._cutter))
    return Cell(learner)
