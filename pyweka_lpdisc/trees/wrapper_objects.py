"""Carry data and fitted estimators to and from a python-weka-wrapper3 script."""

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
from pyweka_lpdisc.weka.exporting import unwrapped_rows, wrapped_filter, wrapped_rows
from pyweka_lpdisc.weka.jvm import WrapperObject


def from_weka(instances: WrapperObject) -> Dataset:
    """python-weka-wrapper3's `Instances` as a `Dataset`. If no class is set, it is the last."""
    return unwrapped_rows(instances)


def to_weka(source: Dataset | BaseEstimator, *, mode: str = "static") -> WrapperObject:
    """python-weka-wrapper3's own object for one of ours.

    A `Dataset` becomes `Instances`. A fitted `LPDiscretizer` becomes a `Filter`, which gives
    nominal bins, or their numbers if `mode` is "dynamic". A fitted classifier becomes a
    `Classifier` with the cuts inside. These two find columns and labels by name, and are ready for
    use. If Weka trains one again, as `inputformat` or a cross-validation does, it fits new cuts.
    A `DistilledJ48` refuses that, since its teacher is not in Weka.

    Parameters
    ----------
    source : Dataset, or a fitted discretizer or classifier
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
    if isinstance(source, Discretizer):
        fitted = _with_all_labels(fitted_bins(source))
        return wrapped_filter(fitted, mode, source.unseen == "error")
    if isinstance(source, TrainedClassifier):
        trained = in_weka(source._saved())
        return trained.weka_model.wrapped(trained.recipe, source.unseen == "error")
    raise InputError(
        f"to_weka takes a Dataset, or a fitted estimator of ours, not {type(source).__name__}"
    )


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
