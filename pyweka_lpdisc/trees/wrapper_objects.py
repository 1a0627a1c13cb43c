"""Carry data and estimators to and from a python-weka-wrapper3 script."""

from sklearn.base import BaseEstimator

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.transformer import Discretizer, fitted_bins
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import MODES
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.sklearn_input import with_edits
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.model_files import in_weka
from pyweka_lpdisc.trees.trained_classifier import TrainedClassifier
from pyweka_lpdisc.trees.weka_classifier import ClassifierInWeka
from pyweka_lpdisc.user_estimators import parts_of
from pyweka_lpdisc.user_functions import is_function
from pyweka_lpdisc.weka.commands import ONLY_IN_PYTHON
from pyweka_lpdisc.weka.exporting import untrained, unwrapped_rows, wrapped_filter, wrapped_rows
from pyweka_lpdisc.weka.jvm import WrapperObject
from pyweka_lpdisc.weka.recipe import Recipe

_ONLY_PYTHON_TRAINS_IT = (
    "Weka cannot be given your function, your teacher or your costs; fit this in Python first, or "
    "cross-validate it with compare"
)


def from_weka(instances: WrapperObject) -> Dataset:
    """Return python-weka-wrapper3's `Instances` as a `Dataset`.

    If no class is set, it is the last.
    """
    return unwrapped_rows(instances)


def to_weka(source: Dataset | BaseEstimator, *, mode: str = "static") -> WrapperObject:
    """Return python-weka-wrapper3's own object for one of ours.

    A `Dataset` becomes `Instances`. An `LPDiscretizer` becomes a `Filter`, which gives nominal
    bins, or their numbers if `mode` is "dynamic". A classifier becomes a `Classifier` with the cuts
    inside. Fitted ones find columns and labels by name, and are ready for use. Whenever Weka trains
    one, as `inputformat` or a cross-validation does, it fits new cuts. Weka cannot train one that
    needs your function, your teacher or your costs.

    Parameters
    ----------
    source : Dataset, discretizer or classifier
    mode : str, default="static"
        For a discretizer, "static" or "dynamic".

    Returns
    -------
    Instances, Filter or Classifier
    """
    require_choice("mode", mode, MODES)
    source = getattr(source, "best_estimator_", source)
    if mode != "static" and not isinstance(source, Discretizer):
        notify("mode= applies only to a discretizer; a classifier keeps the mode of its training")
    if isinstance(source, Dataset):
        return wrapped_rows(with_edits(source))
    is_fitted = hasattr(source, "n_features_in_")
    if isinstance(source, Discretizer | TrainedClassifier) and not is_fitted:
        return _unfitted(source, mode)
    if isinstance(source, Discretizer):
        fitted = _with_all_labels(fitted_bins(source))
        return wrapped_filter(fitted, mode, source.unseen == "error")
    if isinstance(source, TrainedClassifier):
        trained = in_weka(source._saved())
        return trained.weka_model.wrapped(trained.recipe, source.unseen == "error")
    raise InputError(
        "to_weka takes a Dataset, a discretizer or classifier of ours, or a fitted search, not "
        f"{type(source).__name__}"
    )


def _unfitted(source: Discretizer | TrainedClassifier, mode: str) -> WrapperObject:
    if any(map(is_function, parts_of(source))):
        raise InputError(_ONLY_PYTHON_TRAINS_IT)
    if isinstance(source, Discretizer):
        return untrained(None, Recipe.of_settings(source._settings()), mode)

    source._check_parameters()
    command = source._command()
    if ONLY_IN_PYTHON in command:
        raise InputError(_ONLY_PYTHON_TRAINS_IT)
    if isinstance(source, ClassifierInWeka) and (settings := source._trainer().settings):
        return untrained(command, Recipe.of_settings(settings), source._mode)
    return untrained(command, None, mode)


def _with_all_labels(fitted: Discretization) -> Discretization:
    if fitted.listed:
        return fitted.listed.with_cuts(fitted.cuts)
    pooled = [attribute.name for attribute in fitted.header.features if attribute.has_other]
    if pooled:
        raise InputError(
            f"the saved bins do not list the rare labels of {listing(pooled)}, which Weka needs; "
            "fit the discretizer again, or give Weka the result of transform"
        )
    return fitted
