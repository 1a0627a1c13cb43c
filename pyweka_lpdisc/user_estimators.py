"""Copy, seed and weight a scikit-learn estimator of any kind that a user has handed us."""

from collections.abc import Mapping
from inspect import signature

from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import has_fit_parameter


def is_ours(estimator: object) -> bool:
    return any(base.__module__.startswith("pyweka_lpdisc") for base in type(estimator).__mro__)


def parts_of(estimator: object) -> list[object]:
    """Return the estimator and its parameters at any depth, also in lists and a search's grid."""
    if isinstance(estimator, Mapping):
        inner = list(estimator.values())
    elif isinstance(estimator, list | tuple):
        inner = list(estimator)
    else:
        inner = list(_parameters(estimator, deep=False).values())
    return [estimator, *(part for value in inner for part in parts_of(value))]


def is_frozen(estimator: object) -> bool:
    """Return whether it keeps what it has learned elsewhere, whatever rows it is given."""
    if isinstance(estimator, type):
        return False
    if not hasattr(estimator, "fit"):
        return hasattr(estimator, "predict_proba")
    # This is how FrozenEstimator, and any wrapper like it, escapes being made anew.
    usual = BaseEstimator.__sklearn_clone__
    own = getattr(type(estimator), "__sklearn_clone__", usual)
    return own is not usual and own(estimator) is estimator


def _parameters(estimator: object, deep: bool = True) -> dict[str, object]:
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        return {}
    return dict(estimator.get_params(deep=deep))


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """Return an unfitted copy, with this seed wherever the user has left one open."""
    copied = clone(estimator, safe=False)
    for name, value in _parameters(copied).items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            copied.set_params(**{name: seed})
        elif hasattr(value, "split") and getattr(value, "random_state", 0) is None:
            vars(value)["random_state"] = seed  # The folds of a search have no set_params.
    return copied


def takes_weights(estimator: BaseEstimator) -> bool:
    """Return whether its last step names them, or passes any keyword on as a search does."""
    while hasattr(estimator, "steps"):
        estimator = estimator.steps[-1][1]
    parameters = signature(estimator.fit).parameters.values()
    return any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters)


def weight_keywords(method: BaseEstimator) -> list[str]:
    """Return the keywords under which `fit` takes weights.

    A Pipeline takes them step by step, and its last step must accept them.
    """
    if not hasattr(method, "steps") or get_config()["enable_metadata_routing"]:
        return ["sample_weight"]
    return [
        f"{name}__{keyword}"
        for name, step in method.steps
        if hasattr(step, "steps")
        or step is method.steps[-1][1]
        or (hasattr(step, "fit") and has_fit_parameter(step, "sample_weight"))
        for keyword in weight_keywords(step)
    ]
