"""Make figures equal that are equal as fractions but not as doubles, before they are tested."""

import numpy as np

from pyweka_lpdisc.arrays import Floats

# A figure is a sum over rows, and so may be off by this share of its size.
_ROUNDING_ERROR = 1e-13


def without_rounding_noise(figures: Floats) -> Floats:
    """Return the figures, with one value for those that differ only by rounding error."""
    return _merged(figures, _ROUNDING_ERROR * np.abs(figures))


def tied_differences(ours: Floats, theirs: Floats) -> Floats:
    """Return `ours - theirs`, with one size, or zero, for those that differ only by rounding."""
    differences = ours - theirs
    errors = _ROUNDING_ERROR * np.maximum(np.abs(ours), np.abs(theirs))
    sizes = np.where(np.abs(differences) <= errors, 0, np.abs(differences))
    return np.asarray(np.sign(differences) * _merged(sizes, np.where(sizes > 0, errors, 0)))


def _merged(values: Floats, errors: Floats) -> Floats:
    """Return each value as the lowest of the run of neighbours whose errors overlap."""
    order = np.argsort(values)
    ascending = values[order]
    starts_run = np.ones(len(values), dtype=bool)
    starts_run[1:] = np.diff(ascending) > errors[order][1:] + errors[order][:-1]
    merged = np.empty(len(values))
    merged[order] = ascending[starts_run][starts_run.cumsum() - 1]
    return merged
