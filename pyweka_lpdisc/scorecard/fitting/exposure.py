"""Whether a numeric target is a rate, and what its weights then mean."""

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.dataset import Dataset

# The log-likelihood by which counts must prefer to grow with their weights.
_CLEAR_NATS = 5.0


def is_rate(data: Dataset) -> bool:
    """Return whether the target is never negative, and is zero in a tenth of the rows or more."""
    y, weights = _used(data)
    rows = weights if weights_count_rows(data) else np.ones(len(y))
    is_often_zero = 10 * rows[y == 0].sum() >= rows.sum()
    return bool(is_often_zero and is_never_negative(data) and y.any())


def is_never_negative(data: Dataset) -> bool:
    return bool((_used(data)[0] >= 0).all())


def weights_count_rows(data: Dataset) -> bool:
    """Return whether the weights count rows, and are no exposure.

    Counts that were divided by whole exposures would not all be whole numbers.
    """
    sums = data.weight_sums
    if not (sums.are_whole and sums.vary_within_a_class):
        return False
    return not (_used(data)[0] % 1).any()


def require_divided(data: Dataset) -> None:
    """Refuse a target that is a count and not a rate.

    Counts beside their exposure would give wrong rates. They show it by growing with it.
    """
    y, weights = _used(data)
    if data.weights is None or (y % 1).any() or not y.any():
        return
    gain = y @ np.log(weights / weights.mean())
    dispersion = max(1.0, float(y.var() / y.mean()))
    if gain / dispersion > _CLEAR_NATS:
        raise InputError(
            f"{data.header.class_name!r} holds whole counts that grow with the weights, as if "
            "those were exposure; make the target the count divided by the exposure. For weights "
            "of another kind, say with relative_weights whether they are relative"
        )


def _used(data: Dataset) -> tuple[Floats, Floats]:
    is_used = data.has_target & (data.row_weights > 0)
    return np.asarray(data.classes[is_used], np.float64), data.row_weights[is_used]
